"""A paper's claim, and the rules that turn a measurement into a verdict on it."""

import math
from typing import Any, Literal

from swarmcy.settings import Settings, format_number

VERDICTS = ("reproduced", "inconclusive", "not reproduced", "not run")
REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, NOT_RUN = VERDICTS
COLUMNS = [
    *("claim", "reading", "paper", "ours", "low", "high", "verdict", "sign_holds", "fitted", "headline"),
    *("held", "held_low", "held_high"),  # ours with the swept settings held fixed
    *("study", "sweep", "paper_setup", "replicates", "source", "text", "note"),
]
RULES = (
    "A claim's target is the paper's value plus or minus a margin. A claim of no effect has the value 0, and the "
    "target of a claim of a sign alone is everything on that side of 0.",
    "The margin is 0.1 for a correlation or a score, a tenth of a count, and a quarter of a published gap between two "
    "methods. Neural simplicity is a count of links, and its margin is at least one link.",
    "A claim is reproduced if our whole 95% interval lies inside the target, and not reproduced if it lies wholly "
    "outside. It is inconclusive if the interval is partly inside, or if we have no interval.",
    "Apart from that, its sign holds if the whole interval lies on the claimed side of 0.",
)


class Claim(Settings):
    id: str
    text: str
    source: str
    """The part of the paper that makes it"""
    paper: float | None = None
    """The published value"""
    sign: Literal[-1, 0, 1] | None = None
    """The direction claimed, or 0 for no effect"""
    headline: bool = False
    """Whether it is one of the paper's main claims"""

    @property
    def margin(self) -> float:
        return 0.1 * max(1, abs(self.paper or 0))

    def verdict(self, low: float, high: float) -> str:
        if self.paper is None and self.sign:
            return {"yes": REPRODUCED, "no": NOT_REPRODUCED}.get(self.sign_holds(low, high), INCONCLUSIVE)
        least, most = ((self.paper or 0) + side * self.margin * (1 + 1e-9) for side in (-1, 1))
        if least <= low and high <= most:
            return REPRODUCED
        return NOT_REPRODUCED if high < least or most < low else INCONCLUSIVE

    def sign_holds(self, low: float, high: float) -> str:
        """`yes`, `no` or `unclear`; nothing if no sign is claimed."""
        if not self.sign:
            return ""
        nearer, farther = (low, high) if self.sign > 0 else (-high, -low)
        return "yes" if nearer > 0 else "no" if farther <= 0 else "unclear"

    def not_run(self) -> dict[str, Any]:
        """Its row in a scorecard, before anything is measured."""
        direction = {1: "positive", -1: "negative"}.get(self.sign or 0, "none")
        paper = direction if self.paper is None else format_number(self.paper)
        row = {"claim": self.id, "paper": paper, "text": self.text, "source": self.source}
        return row | {"verdict": NOT_RUN, "fitted": False, "headline": self.headline}

    def judged(self, value: float, low: float = math.nan, high: float = math.nan) -> dict[str, Any]:
        outcome = {"verdict": self.verdict(low, high), "sign_holds": self.sign_holds(low, high)}
        return self.not_run() | {"ours": value, "low": low, "high": high} | outcome
