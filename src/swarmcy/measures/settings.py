"""The choices that the paper's definitions of the descriptors leave open."""

from typing import Literal

from swarmcy.settings import Settings


class MeasureSettings(Settings):
    probes: Literal["unit", "box", "seen"] = "unit"
    """Inputs on which nonlinearity is measured: uniform in (-1, 1), uniform over the box, or those the agents saw."""
    angles: Literal["relative", "absolute"] = "relative"
    """Whether angular complexity bins a neighbour's heading relative to the agent's own, or as it is."""
    nematic_over: Literal["nearest", "sensed"] = "nearest"
    """Neighbours for local nematic order: the κ nearest, in view or not, or those the agent sensed."""
    self_weight: bool = False
    """Whether the graph behind global order links each agent to itself with weight 1."""
