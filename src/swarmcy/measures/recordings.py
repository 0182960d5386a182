"""What only a recording needs before it is measured: its sightings, their quality, and labels in its arena."""

import numpy as np

from swarmcy.errors import UserError
from swarmcy.measures.arena import Arena
from swarmcy.measures.geometry import as_complex, minimum_image
from swarmcy.measures.kinds import WHOLE, split_kinds
from swarmcy.measures.regimes.basins import find_basins
from swarmcy.measures.regimes.pooled import label_recording
from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.measures.sightings import Sightings, equal_frames
from swarmcy.tracks.tracks import Tracks

JUMP = 5  # a step this many times longer than a fast one is more likely the tracker's than the animal's


def sightings(tracks: Tracks, headings_only: bool = False) -> Sightings:
    """The rows by frame, in an order that owes nothing to the file's order or to names.

    `headings_only` spares the work that only neighbours and speeds need.
    """
    velocities = turns = np.full(len(tracks.frames), np.nan)
    rows = tracks.frames.argsort(kind="stable")
    if not headings_only:
        lag = tracks.settings.lag
        duration, later = lag * tracks.stride / (tracks.fps or 1), tracks.later_rows(lag)
        velocities = as_complex(tracks.steps(lag)) / duration
        turns = minimum_image(np.where(later >= 0, tracks.headings[later], np.nan) - tracks.headings, 2 * np.pi)
        turns /= duration
        for _, places in equal_frames(tracks.frames):
            keys = [column[rows[places]] for column in (tracks.headings, *tracks.positions.T)]
            rows[places] = np.take_along_axis(rows[places], np.lexsort(keys), axis=1)
    nobody = np.empty((len(rows), 0), dtype=np.intp)
    columns = (tracks.frames, tracks.individuals, tracks.positions, tracks.headings, velocities, turns, nobody)
    return Sightings(*columns).select(rows)


def kinds_of(seen: Sightings, tracks: Tracks) -> dict[str, Sightings]:
    """The WHOLE group, and each kind if there are several. A kind is still if it never moves while another does."""
    if tracks.kinds is None or len(names := np.unique(tracks.kinds).tolist()) < 2:
        return {WHOLE: seen}
    moving = set(tracks.kinds[np.unique(seen.individuals[np.abs(seen.velocities) > 0])].tolist())
    return split_kinds(seen, tracks.kinds, filter(None, names), {*names} - moving if moving else ())


def missing_share(tracks: Tracks) -> float:
    """The share of positions that the tracker lost, including those filled in since.

    All are expected in every frame if none leaves for good before the last has appeared, and half are seen in the
    recording's first tenth, or half in its last. Otherwise individuals come and go, and each is expected from its
    first frame to its last.
    """
    starts = np.flatnonzero(np.diff(tracks.individuals, prepend=-1))
    first, last = np.minimum.reduceat(tracks.frames, starts), np.maximum.reduceat(tracks.frames, starts)
    frames = len(tracks.frame_numbers)
    is_closed = first.max() <= last.min() and min(np.median(first), np.median(frames - 1 - last)) <= frames / 10
    expected = len(starts) * frames if is_closed else (last - first + 1).sum()
    return float(1 - (~tracks.filled).sum() / expected)


def jump_share(tracks: Tracks) -> float:
    """The share of steps over JUMP times as long as the 95th percentile of steady ones.

    A steady step is the shorter of two in a row that go the same way, so that jumps cannot set it, however many.
    """
    steps, later = as_complex(tracks.steps()), tracks.later_rows()
    goes_on = (steps * steps[later].conj()).real > 0
    steady, lengths = np.minimum(np.abs(steps), np.abs(steps[later]))[goes_on], np.abs(steps[~np.isnan(steps)])
    return float(np.mean(lengths > JUMP * np.quantile(steady, 0.95))) if len(steady) else np.nan


def reference_speed(seen: Sightings) -> float:
    """The 95th percentile of the speeds of those that move."""
    speeds = np.abs(seen.velocities)
    return float(np.quantile(speeds[speeds > 0], 0.95)) if (speeds > 0).any() else 0


def classify(
    seen: Sightings, tracks: Tracks, windows: np.ndarray, arena: Arena, settings: RegimeSettings
) -> tuple[list[str], float]:
    """Each frame's label, and the share of positions that were left out for lying outside the arena."""
    placed = arena.place(seen)
    inside = arena.holds(placed.positions)
    if (outside := 1 - inside.mean()) > 0.5:
        (left, bottom), (right, top) = seen.positions.min(axis=0), seen.positions.max(axis=0)
        raise UserError(
            f"{outside:.0%} of the positions lie outside the arena: "
            f"x runs from {left:g} to {right:g} and y from {bottom:g} to {top:g}. Correct --arena, or leave it out"
        )
    placed, count = placed.where(inside), round(seen.group_size)
    present = np.bincount(placed.frames, minlength=len(windows))
    chance = arena.chance_variation(count) * np.sqrt(count / np.maximum(present, 1))  # fewer points vary more
    basins = find_basins(placed, arena.grid, np.maximum(chance, settings.uniform_variation), settings)
    # Any group that stays in one place fills the hull of its own positions.
    is_uniform = (basins.variation < settings.uniform_variation) & (not arena.is_inferred)
    offsets, speed = placed.offsets(tracks.box), reference_speed(seen)
    return label_recording(placed, offsets, windows, basins, is_uniform, speed, settings), outside
