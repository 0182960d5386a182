"""The descriptors of the swarm paper, and how they are written."""

from swarmcy.plotting.words import quantity_title

SYMBOLS = {
    "nonlinearity": "NL",
    "hidden_complexity": "C",
    "angular_complexity": "A",
    "local_nematic": "S",
    "global_order": "ψ",
    "pair_nematic": "S₂",
}
NL, C, A, S, PSI, PAIR = SYMBOLS
DESCRIPTORS = (NL, C, A, S, PSI)
OF_CONTROLLERS = (NL, C)
ESTIMATORS = {"mean": "mean genome", "each": "genome by genome"}


def pair_name(x: str, y: str) -> str:
    return f"{SYMBOLS[x]}~{SYMBOLS[y]}"


def pair_title(x: str, y: str) -> str:
    return f"{quantity_title(x)}, {quantity_title(y).lower()}"


def descriptor_name(descriptor: str) -> str:
    return f"{quantity_title(descriptor)} {SYMBOLS[descriptor]}"
