"""The papers' claims, which are data, and the rules that turn a measurement into a verdict."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import yaml

REPRODUCED, SAME_DIRECTION, NOT_REPRODUCED = "reproduced", "same direction", "not reproduced"
NOT_TESTABLE, NOT_RUN = "not testable at this scale", "not run"
VERDICTS = (REPRODUCED, SAME_DIRECTION, NOT_REPRODUCED, NOT_TESTABLE, NOT_RUN)
TOLERANCE = 0.1
ONE_LINK = 0.01  # of neural simplicity, which is also the precision of the paper's table

RULES = (
    "A number's target is the paper's value ± 0.1, or ± 10% of a value above 1. A claim of no effect targets 0 ± 0.1. "
    "A claim of a sign alone targets everything on that side of 0.",
    "Neural simplicity counts links, so its margin is 10% of the paper's count, and at least one link (0.01).",
    "Reproduced: our value is on target, and our 95% interval excludes 0 if a sign is claimed. "
    "For a number, the interval must also be at most twice as wide as the target.",
    "Same direction: otherwise, if the interval lies wholly on the claimed side of 0.",
    "Not testable at this scale: otherwise, if the interval reaches the target, or if we have no value or no interval.",
    "Not reproduced: otherwise.",
)


@cache
def read_claims(study: str) -> list[dict[str, Any]]:
    return yaml.safe_load(Path(__file__).with_name(f"{study}_claims.yaml").read_bytes())


def named_regimes() -> dict[str, list[str]]:
    """For each of the paper's figures, a pattern for the label of each regime that it names."""
    return {claim["statistic"]: claim["regimes"] for claim in read_claims("swarm") if "regimes" in claim}


def judge(claim: dict[str, Any], value: float, low: float, high: float) -> str:
    """A claim's verdict, by the margin that suits its measure."""
    paper, margin = claim.get("paper"), None
    if claim.get("measure") in ("simplicity", "simplicity_change"):
        is_level = claim["measure"] == "simplicity" and "minus" not in claim
        links = 1 - claim["paper"] if is_level else abs(paper or 0)
        margin = max(ONE_LINK, TOLERANCE * links)
    return verdict(paper, claim.get("sign"), value, low, high, margin)


def verdict(
    paper: float | None, sign: int | None, value: float, low: float, high: float, margin: float | None = None
) -> str:
    """Apply `RULES`."""
    if any(map(math.isnan, (value, low, high))):
        return NOT_TESTABLE
    on_side = bool(sign) and (low > 0 if sign == 1 else high < 0)
    if paper is None and sign:
        reaches = high > 0 if sign == 1 else low < 0
        return REPRODUCED if on_side else NOT_TESTABLE if reaches else NOT_REPRODUCED
    target = paper or 0
    margin = (margin or TOLERANCE * max(1, abs(target))) + 1e-12
    if abs(value - target) <= margin and high - low <= 4 * margin and (on_side or not sign):
        return REPRODUCED
    if on_side:
        return SAME_DIRECTION
    return NOT_TESTABLE if low <= target + margin and high >= target - margin else NOT_REPRODUCED
