"""The descriptors that the statistics are about, and how they are written."""

import math

SYMBOLS = {
    "nonlinearity": "NL",
    "hidden_complexity": "C",
    "angular_complexity": "A",
    "local_nematic": "S",
    "global_order": "ψ",
    "pair_nematic": "S₂",
}
TITLES = {
    "nonlinearity": "Nonlinearity",
    "hidden_complexity": "Hidden complexity",
    "angular_complexity": "Angular complexity",
    "local_nematic": "Local order",
    "global_order": "Global order",
    "pair_nematic": "Pair order",
}
NL, C, A, S, PSI, PAIR = SYMBOLS
DESCRIPTORS = (NL, C, A, S, PSI)
OF_CONTROLLERS = (NL, C)
MAIN_PAIRS = ((NL, S), (NL, C), (C, S), (C, PSI), (C, A), (NL, A))
UNBIASED_PAIRS = ((NL, PAIR), (C, PAIR))
ESTIMATORS = {"mean": "mean genome", "each": "genome by genome"}

RUNS, CLASSES, LARGE_CLASSES = "runs", "classes", "classes of 5 or more"  # samples
OTHERS, ALL_AXES = "all others", "all axes"  # what is given
SETTING_SYMBOLS = {"kappa": "κ", "fov": "FoV", "omega": "ω", "noise": "noise λ"}


def pair_name(x: str, y: str) -> str:
    return f"{SYMBOLS[x]}~{SYMBOLS[y]}"


def setting_name(setting: str) -> str:
    return SETTING_SYMBOLS.get(setting, setting.replace("_", " "))


def descriptor_name(descriptor: str) -> str:
    return f"{TITLES[descriptor]} {SYMBOLS[descriptor]}"


def signed(value: float, digits: int = 2) -> str:
    """With a true minus sign; a dash for a missing value."""
    return "–" if math.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")
