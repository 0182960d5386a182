"""From what a file says to `Tracks`: one plane, one clock and one unit, without the positions that are false."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.settings import format_number, refuse_unknown
from swarmcy.tracks import cleaning, clock, units
from swarmcy.tracks.cleaning import Rows
from swarmcy.tracks.reading import SCORE, Reading
from swarmcy.tracks.settings import TrackSettings, arena_corners
from swarmcy.tracks.tracks import Tracks, usual_stride

MOST_PRESENT = 20_000
SENSES = {"towards-y": (1, 0), "away-from-y": (-1, 0), "compass": (-1, np.pi / 2)}  # a factor, and then an offset


def assemble(reading: Reading, settings: TrackSettings) -> Tracks:
    return _Assembly(reading, settings).tracks()


def _numbered(identities: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place among the names, which are sorted so that fish2 comes before fish10."""
    places, found = pd.factorize(identities)
    names = np.asarray(found)
    padded = (re.sub(r"\d+", lambda number: number[0].zfill(20), str(name)) for name in names)
    order = np.argsort(names if names.dtype.kind in "iu" else list(padded))
    return order.argsort()[places], names[order]


class _Assembly:
    """The steps, in their order, and the notes that they leave."""

    def __init__(self, reading: Reading, settings: TrackSettings) -> None:
        exact = {"placeholder": "off", "geographic": False} if reading.is_simulated else {}
        self.reading, self.settings, self.notes = reading, settings.over(reading.defaults | exact), list(reading.notes)
        self.least_likely = settings.likelihood  # the user's own
        is_settled = reading.is_simulated or ("likelihood" in reading.table and self.least_likely is not None)
        self.scores = [] if is_settled else [name for name in reading.table if name.startswith(SCORE)]
        self.dropped: dict[str, int] = {}
        self.unit, self.names = reading.unit, np.empty(0)
        self.box = np.full(2, self.settings.box, dtype=float) if self.settings.box else None

    def tracks(self) -> Tracks:
        table = self.chosen_individuals(self.reading.table)
        individuals, self.names = _numbered(table.id)
        times = self.times(table)
        has_dates = "time" in table and table.time.dtype.kind != "f"
        seconds = 1 if has_dates else self.reading.seconds if "time" in table else None  # in one unit of `times`
        rows = self.without_doubtful(self.without_placeholders(self.sightings(table, individuals, times)))
        rows = self.without_leaps(self.on_a_map(rows, seconds))
        listed = np.sort(pd.unique(times[~np.isnan(times)]))  # also the times at which nobody is seen
        if "time" in table:
            rows, listed = self.on_a_clock(rows, listed, seconds, has_dates)
        rows, frame_numbers = self.chosen_frames(rows, listed)
        rows = self.with_true_headings(self.without_repeats(rows, "in frame"))

        stride, filled = usual_stride(frame_numbers), np.zeros(len(rows.times), dtype=bool)
        if self.settings.fill_gaps:
            rows, filled = cleaning.fill_gaps(rows, self.settings.fill_gaps, stride)
            frame_numbers = np.union1d(frame_numbers, rows.times[filled])
        if self.settings.smooth > 1:
            rows = cleaning.smooth(rows, self.settings.smooth, stride)
        kinds = table.kind.groupby(individuals).first().to_numpy(str) if "kind" in table else None
        return self.finished(rows, frame_numbers, filled, kinds)

    def finished(self, rows: Rows, frame_numbers: np.ndarray, filled: np.ndarray, kinds: np.ndarray | None) -> Tracks:
        settings, (unit, scale) = self.settings, units.choose_unit(self.unit, self.settings)
        if unit not in (self.unit, "bl") and not (self.unit or settings.pixels_per_unit):
            self.notes.append(f"The file names no unit, so its lengths are taken to be in {unit} already.")
        self.notes += [f"{count:,} position{'s' * (count > 1)} dropped: {why}." for why, count in self.dropped.items()]
        frames = pd.Index(frame_numbers).get_indexer(rows.times)
        if (present := np.bincount(frames).max()) > MOST_PRESENT:
            raise UserError(f"a frame has {present:,} individuals, and at most {MOST_PRESENT:,} can be analysed")
        is_seen = np.bincount(rows.individuals, minlength=len(self.names)) > 0
        return Tracks(
            frame_numbers=frame_numbers,
            names=self.names[is_seen],
            frames=frames,
            individuals=(is_seen.cumsum() - 1)[rows.individuals],
            positions=rows.positions * scale,
            stored_headings=rows.headings,
            filled=filled,
            kinds=None if kinds is None else kinds[is_seen],
            box=None if self.box is None else self.box * scale,
            is_unwrapped=self.reading.is_unwrapped,
            is_simulated=self.reading.is_simulated,
            outline=np.array(arena_corners(settings.arena)) * scale if settings.arena else None,
            body_length=1 if unit == "bl" else settings.body_length and settings.body_length * scale,
            unit=unit,
            scale=scale,
            settings=settings,
            dropped=self.dropped,
            notes=self.notes,
        )

    def drop(self, rows: Rows, wrong: np.ndarray, reason: str) -> Rows:
        if wrong.any():
            self.dropped[reason] = self.dropped.get(reason, 0) + int(wrong.sum())
        if wrong.all():
            raise UserError("there is no position in it" + "".join(f" but those {why}" for why in self.dropped))
        return rows.select(~wrong)

    def chosen_individuals(self, table: pd.DataFrame) -> pd.DataFrame:
        if not self.settings.leave_out:
            return table
        labels = [table[name].astype("category").cat.rename_categories(str) for name in ("id", "kind") if name in table]
        known = [name for column in labels for name in column.cat.categories]
        refuse_unknown(self.settings.leave_out, known, "individual")
        return table[~np.any([column.isin(self.settings.leave_out) for column in labels], axis=0)]

    def times(self, table: pd.DataFrame) -> np.ndarray:
        if "time" in table and table.time.dtype.kind != "f" and len(table):
            return clock.parse_dates(table.time, self.settings.date_order)
        self.settings.refuse("date_order")
        if "time" in table:
            return table.time.to_numpy(float)
        self.settings.refuse("time_step")
        return table.frame.to_numpy(np.int64)

    def sightings(self, table: pd.DataFrame, individuals: np.ndarray, times: np.ndarray) -> Rows:
        """The rows that have a likely position, in the chosen plane."""
        settings = self.settings
        if "z" not in table and settings.plane in ("xz", "yz"):
            raise UserError("it has no z: leave out --plane, or name that column with --columns z=NAME")
        x, y = (table[axis].to_numpy(float) for axis in settings.plane or "xy")
        headings = table.heading.to_numpy(float) if "heading" in table else None
        is_there, box = np.isfinite(x) & np.isfinite(y), None if self.reading.is_unwrapped else self.box
        scores = table[self.scores].to_numpy(float) if self.scores else None
        rows = Rows(individuals, times, np.stack([x, y], axis=1), headings, scores, box).select(is_there)
        if "z" in table and not settings.plane:
            self.refuse_depth(table.z.to_numpy(float)[is_there], rows)
        if "likelihood" in table and settings.likelihood is not None:
            rows = self.without_unlikely(rows, table.likelihood.to_numpy(float)[is_there])
        elif not self.scores:
            settings.refuse("likelihood")
        rows = self.drop(rows, np.isnan(rows.times), "at a time that cannot be read")
        if max(rows.positions.max(), -rows.positions.min()) > 1e100:
            raise UserError("some coordinates are beyond 1e100: leave a missing position empty")
        return rows.sorted()

    def without_unlikely(self, rows: Rows, chances: np.ndarray) -> Rows:
        least = self.settings.likelihood or 0
        return self.drop(rows, (chances < least) | (chances <= 0), f"less likely than {least:g} (--likelihood)")

    def without_doubtful(self, rows: Rows) -> Rows:
        """A column of any name is a likelihood if positions leap off their track where it is low."""
        if rows.scores is None:
            return rows
        columns, rows = dict(zip(self.scores, rows.scores.T, strict=True)), replace(rows, scores=None)
        cuts = {name: cut for name, values in columns.items() if (cut := cleaning.find_cut_off(rows, values))}
        if self.least_likely is None and cuts:
            name, cut = next(iter(cuts.items()))
            raise UserError(
                f"positions leap off their track where '{name.removeprefix(SCORE)}' is low, as if it were a "
                f"likelihood: drop them with --likelihood {cut:g}, or keep them with --likelihood 0"
            )
        if self.least_likely:
            if not cuts and len(columns) > 1:
                raise UserError("--likelihood does not know which column to use: rename it to 'likelihood'")
            name = next(iter(cuts or columns))
            self.notes.append(f"'{name.removeprefix(SCORE)}' is taken for the likelihood.")
            return self.without_unlikely(rows, columns[name])
        return rows

    def refuse_depth(self, z: np.ndarray, rows: Rows) -> None:
        """A z that each individual keeps as it moves is a height, such as a person's, and no third dimension."""
        heights = pd.Series(z).groupby(rows.individuals).agg(["min", "max", "count"])
        if heights["max"].max() - heights["min"].min() > (tiny := 1e-9 * np.abs(rows.positions).max(initial=0)):
            if (heights["max"] - heights["min"]).max() > tiny or heights["count"].max() == 1:
                raise UserError(
                    "the tracks have three dimensions, and only a plane can be analysed: "
                    "choose one with --plane xy, xz or yz"
                )
            self.notes.append("Each individual keeps its own z, which is taken for its height and ignored.")

    def without_placeholders(self, rows: Rows) -> Rows:
        if (given := self.settings.placeholder) == "off":
            return rows
        for point in cleaning.find_placeholders(rows) if given == "auto" else [given * (1 + 1j)]:
            reason = f"written as {point.real:g},{point.imag:g}, which stands for a lost point (--placeholder)"
            rows = self.drop(rows, (rows.positions == (point.real, point.imag)).all(axis=1), reason)
        return rows

    def on_a_map(self, rows: Rows, seconds: float | None) -> Rows:
        """Longitude and latitude are put on a map. Lengths stay as they are."""
        settings = self.settings
        if settings.geographic is None and not (self.unit or settings.box or settings.pixels_per_unit):
            answer = units.are_degrees(rows, seconds or (settings.fps and 1 / settings.fps))
            if answer == "likely":
                raise UserError(
                    "x and y look like longitude and latitude: add --geographic yes if they are, or --geographic no"
                )
            if answer == "perhaps" and not settings.arena:
                self.notes.append("x and y are taken for lengths. If they are degrees, add --geographic yes.")
        if not settings.geographic:
            return rows
        if settings.plane in ("xz", "yz") or settings.box:
            raise UserError("longitude and latitude make a map: leave out --box, and give no --plane but xy")
        positions, (longitude, latitude) = units.project(rows.positions)
        self.unit = "m"
        self.notes.append(f"Positions are metres east and north of longitude {longitude:.6f}, latitude {latitude:.6f}.")
        return replace(rows, positions=positions)

    def without_leaps(self, rows: Rows) -> Rows:
        rows = self.drop(rows, cleaning.find_spikes(rows, self.settings.max_step), "far off the track (--max-step)")
        if longest := self.reading.longest_step:
            rows = self.drop(rows, cleaning.find_crossings(rows, longest), "just across an edge of the box")
        if self.settings.geographic and np.abs(rows.positions).max() > units.FARTHEST:
            raise UserError("its positions lie over 2000 km from their middle, too far for one map: save a part of it")
        return rows

    def on_a_clock(
        self, rows: Rows, listed: np.ndarray, seconds: float | None, has_dates: bool
    ) -> tuple[Rows, np.ndarray]:
        """The rows, and the times that are listed, with frame numbers from 0 in place of times."""
        if self.settings.time_step or (has_dates and rows.repeats().sum() <= clock.few(len(rows.times))):
            rows = self.drop(rows, rows.repeats(), "at the same time as the one before")
        rows = self.without_repeats(rows, "at second" if has_dates else "at time")
        usual = clock.usual_step(rows.times, rows.individuals) or clock.usual_step(listed, 0 * listed) or 1
        step = self.settings.time_step / (seconds or 1) if self.settings.time_step else usual
        ticks = None if self.settings.time_step else clock.count_ticks(listed, step)
        if not seconds and not self.settings.fps and (self.settings.time_step or clock.look_like_seconds(listed, step)):
            seconds = 1
            self.notes.append("Its times name no unit, and are taken to be seconds (--fps).")
        if seconds and not self.settings.fps:
            self.settings = self.settings.model_copy(update={"fps": float(f"{1 / (step * seconds):.6g}")})
        if ticks is not None:
            rounded = replace(rows, times=ticks[pd.Index(listed).get_indexer(rows.times)])
            if not rounded.repeats().any():
                return rounded, np.unique(ticks)
        self.notes.append(f"Positions are interpolated to times {step * (seconds or 1):.4g} apart (--time-step).")
        rows = rows.between(*clock.ticks_between(rows.times, rows.individuals, step))
        return rows, np.unique(rows.times)

    def chosen_frames(self, rows: Rows, listed: np.ndarray) -> tuple[Rows, np.ndarray]:
        first, last = self.settings.frames or (None, None)
        first, last = listed[0] if first is None else first, listed[-1] if last is None else last
        chosen = (rows.times >= first) & (rows.times <= last)
        if not chosen.any():
            raise UserError(f"--frames leaves nothing: the frames run from {rows.times.min()} to {rows.times.max()}")
        return rows.select(chosen), listed[(listed >= first) & (listed <= last)]

    def without_repeats(self, rows: Rows, when: str) -> Rows:
        """A row that is there twice is harmless. Two positions of one individual at one time are not."""
        again = np.flatnonzero(repeats := rows.repeats())
        for row in again[(rows.positions[again] != rows.positions[again - 1]).any(axis=1)]:
            name, when = self.names[rows.individuals[row]], f"{when} {format_number(rows.times[row])}"
            if self.reading.is_by_file:
                advice = "" if "frame" in when else ", or thin them out with --time-step"
                raise UserError(f"it has several positions {when}: say whose they are with --columns id=NAME{advice}")
            raise UserError(
                f"individual {name} is twice {when}: name the right columns with --columns id=NAME,frame=NAME, "
                f"choose one recording's rows with --where NAME=VALUE, or give --leave-out {name}"
            )
        return rows.select(~repeats)

    def with_true_headings(self, rows: Rows) -> Rows:
        """Stored angles as ours, from x towards y. If the motion plainly follows another sense, the user must say."""
        if rows.headings is None:
            self.settings.refuse("angle_unit")
            return rows
        is_vector = "," in (self.settings.heading or "")
        if not (self.settings.angle_sense or is_vector):
            motion = rows.steps() @ [1, 1j]
            known = (np.abs(motion) > 0) & ~np.isnan(rows.headings)
            if known.sum() >= 20:
                angles, directions = rows.headings[known], np.angle(motion[known])
                fits = {name: np.cos(f * angles + offset - directions).mean() for name, (f, offset) in SENSES.items()}
                if fits[best := max(fits, key=fits.__getitem__)] > max(fits["towards-y"], 0.2) + 0.3:
                    raise UserError(
                        f"the motion follows '{self.settings.heading}' best with --angle-sense {best}: "
                        "give that, or --angle-sense towards-y to use the angle as it is"
                    )
        factor, offset = SENSES["towards-y" if is_vector else self.settings.angle_sense or "towards-y"]
        return replace(rows, headings=factor * rows.headings + offset)
