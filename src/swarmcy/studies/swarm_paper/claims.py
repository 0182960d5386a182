"""The swarm paper's claims, and where each finds our value."""

from functools import cache
from pathlib import Path

import pandas as pd

from swarmcy.files import read_yaml
from swarmcy.stats.claims import Claim

PAPER_RUNS = 3024


class SwarmClaim(Claim):
    correlation: dict[str, str] = {}
    """Ours is this row of bootstrap.csv,"""
    statistic: str = ""
    """or this row of summary.csv,"""
    difference: str = ""
    """or this column of runs.csv, less its value in the control"""
    control: str = "main"
    """The sweep that ours comes from"""
    regimes: list[str] = []
    """A pattern for the label of each regime that the paper names"""
    whole_grid: bool = False
    """A count that can be compared only on a grid of the paper's size"""
    fitted: bool = False
    """Readings were compared with this figure before one was chosen, so it is no test of any but `literal`"""

    @property
    def is_plain_pair(self) -> bool:
        """A correlation over runs, with nothing given."""
        return self.correlation.keys() == {"x", "y"}

    @property
    def whole(self) -> int:
        """What a count is out of, and 1 for anything else."""
        return len(self.regimes) or (PAPER_RUNS if self.statistic == "disordered_runs" else 1)


@cache
def read_claims() -> list[SwarmClaim]:
    return [SwarmClaim.parse(claim) for claim in read_yaml(Path(__file__).with_suffix(".yaml"))]


def main_claims() -> list[SwarmClaim]:
    return [claim for claim in read_claims() if claim.headline]


def fitted_claims() -> list[SwarmClaim]:
    return [claim for claim in read_claims() if claim.fitted]


def ten_correlations() -> list[SwarmClaim]:
    """The paper's four main correlations, and the six of its Table 1."""
    return [claim for claim in read_claims() if claim.headline or claim.source == "Table 1"]


def mean_error(ours: pd.DataFrame, claims: list[SwarmClaim]) -> pd.Series:
    """Of each row, over the claims that have a published number. `ours` has a column for each; counts are shares."""
    published = {claim.id: claim.paper / claim.whole for claim in claims if claim.paper is not None}
    return (ours[list(published)] - list(published.values())).abs().mean(axis=1, skipna=False)
