"""Labels for recorded groups, which are often too small for one frame to show anything.

Evidence is pooled over a window of frames, and a word that it cannot support is left out.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import scipy

from swarmcy.measures.order import directions_of
from swarmcy.measures.regimes import classify
from swarmcy.measures.regimes.basins import Basins
from swarmcy.measures.regimes.classify import AXES, COUNTS, MOTIONS, NO_WORD, ORDERS, SHAPES, TOO_FEW
from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.measures.sightings import Groups, Sightings

FEW = 20  # a larger group shows its order in one frame, so its pairs need not be followed over time


def label_recording(
    seen: Sightings,
    offsets: np.ndarray,
    windows: np.ndarray,
    basins: Basins,
    is_uniform: np.ndarray,
    speed: float,
    settings: RegimeSettings,
) -> list[str]:
    """Each frame's label. `offsets` are from the group's centre; `windows` and `is_uniform` are per frame."""
    pools = _Pools(seen, windows, settings)
    overall = pools.order(Groups(seen.frames, len(windows)), offsets)
    # The arcs of a ring can be basins of their own, and each of them is polarized.
    basins = basins.joined(overall == ORDERS.index("milling"), seen.frames, offsets)
    within = np.where(basins.sizes[basins.numbers] > 0, basins.positions, np.nan)
    within -= basins.members.shared(within)
    of_basins = pools.order(basins.members, within)
    by_basins = classify.order_by_vote(basins, of_basins, settings)
    orders = np.where(by_basins == NO_WORD, overall, by_basins)
    counts = np.where((basins.counts > 0) | is_uniform, basins.counts, NO_WORD)
    drifts = pools.stays.shared(seen.velocities) / (speed or 1)
    return classify.label_frames(seen, basins, orders, drifts, counts, settings, cautious=True)


def consensus(labels: Sequence[str]) -> tuple[str, float]:
    """The label that wins a vote on one word after another, order first; and its share of the classified frames.

    So a school whose shape keeps changing is not outvoted by a rarer state that has only one label.
    """
    tally = Counter(label for label in reversed(labels) if label != TOO_FEW)
    if not (total := tally.total()):
        return TOO_FEW, np.nan
    for words in (ORDERS, COUNTS, SHAPES, MOTIONS, AXES):
        parties: dict[frozenset[str], Counter[str]] = {}
        for label, count in tally.items():
            parties.setdefault(frozenset(label.split()) & {*words}, Counter())[label] = count
        tally = max(parties.values(), key=Counter.total)
    label, count = tally.most_common(1)[0]
    return label, count / total


class _Pools:
    """A stay is one individual's rows in one window. Pooling by stay needs no basin to be followed over time."""

    def __init__(self, seen: Sightings, windows: np.ndarray, settings: RegimeSettings) -> None:
        self.directions, self.settings = np.exp(1j * seen.headings), settings
        self.individuals, self.windows = seen.individuals, np.unique(windows, return_inverse=True)[1][seen.frames]
        self.stays = Groups(np.unique(seen.individuals * len(windows) + self.windows, return_inverse=True)[1])

    def order(self, groups: Groups, offsets: np.ndarray) -> np.ndarray:
        """Each group's place in ORDERS. Rows whose offset is NaN take no part."""
        directions = np.where(np.isnan(offsets), np.nan, self.directions)
        counts = groups.known(directions)
        size = self._pooled(groups, np.where(counts > 1, counts, np.nan))
        places = np.where(size >= self.settings.order_members / 2, 0, NO_WORD)
        undecided = places == 0
        for word in ("polarized", "nematic", "milling"):
            if word == "milling":  # the heading is measured from the way outwards
                values = (angles := directions * directions_of(offsets).conj()).imag
            else:
                values = angles = directions**2 if word == "nematic" else directions
            # The mean product over pairs estimates the order's square without the bias of small numbers.
            pairs = np.where(counts > 1, counts * (counts - 1), np.nan)
            squared = self._pooled(groups, (np.abs(groups.sum(values)) ** 2 - groups.sum(np.abs(values) ** 2)) / pairs)
            is_strong = undecided & (squared >= self.settings.order**2)
            is_proven = self._beats_chance((size - 1) * squared)
            if (is_strong & ~is_proven).any():
                is_proven |= groups.mean(self._is_proven_over_time(groups, angles, counts <= FEW)) > 0.5
            places[is_strong] = np.where(is_proven[is_strong], ORDERS.index(word), NO_WORD)
            undecided &= ~is_strong
        return places

    def _pooled(self, groups: Groups, values: np.ndarray) -> np.ndarray:
        """A value per group, averaged over what its members' groups have in the whole window."""
        return groups.mean(self.stays.shared(values[groups.numbers]))

    def _beats_chance(self, excess: np.ndarray) -> np.ndarray:
        """Rayleigh's test: for n random headings, n times the squared order is exponential with mean 1."""
        return 1 + excess >= -np.log(self.settings.order_chance)

    def _is_proven_over_time(self, groups: Groups, angles: np.ndarray, is_small: np.ndarray) -> np.ndarray:
        """For each row, whether its window or the whole recording shows that pairs keep the same angle.

        Each pair's exp i(θ - θ') is summed over the frames in which they share a group. Between independent
        individuals these sums point anywhere, however slowly each turns, so frames that repeat add no evidence.
        """
        rows = np.flatnonzero(is_small[groups.numbers] & ~np.isnan(angles))
        is_proven = np.full(len(angles), False)
        for columns, pools in ((self.stays.numbers, self.windows), (self.individuals, 0 * self.windows)):
            pool_of = np.zeros(columns.max() + 1, dtype=np.intp)
            pool_of[columns] = pools
            shape = (groups.count, len(pool_of))
            table = scipy.sparse.csr_array((angles[rows], (groups.numbers[rows], columns[rows])), shape=shape)
            sums = scipy.sparse.triu(table.T.conj() @ table, 1)
            pairs = Groups(pool_of[sums.row], pools.max() + 1)
            spread = np.sqrt(pairs.sum(np.abs(sums.data) ** 2) / 2)
            is_proven |= self._beats_chance(pairs.sum(sums.data.real) / np.where(spread > 0, spread, np.inf))[pools]
        return is_proven
