"""Lengths: from degrees to metres, and from the file's unit to the one that the user wants."""

from typing import Literal

import numpy as np

from swarmcy.errors import UserError
from swarmcy.tracks.cleaning import Rows
from swarmcy.tracks.settings import TrackSettings

METRES = {"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "km": 1e3}
EARTH_RADIUS = 6_371_008.8  # the mean one, in metres
FARTHEST = 2e6  # metres from the middle of a map, where it stretches lengths by 2.5%

FASTEST = 1e-3  # degrees a second, which is about 100 m/s


def are_degrees(rows: Rows, seconds: float | None) -> Literal["likely", "perhaps", "no"]:
    """Whether x and y are longitude and latitude, given the seconds in one unit of the rows' times if they are known.

    Likely if they keep to a spot that is tiny for its distance from 0,0, or if they change slowly enough for an
    animal on the globe. Perhaps if there is no clock to say so, and they keep away from 0, as an arena's seldom do.
    """
    part = rows.select(np.arange(min(len(rows.times), 10_000)))
    sizes, steps, durations = np.abs(part.positions), np.hypot(*part.steps().T)[:-1], np.diff(part.times)
    middle, moves = np.median(sizes, axis=0), (steps > 0) & (durations > 0)
    low, high = np.quantile(sizes, [0.01, 0.99], axis=0)
    if not (np.sort(middle) <= [90, 360]).all() or high.max() <= 1 or not moves.any():
        return "no"
    if np.median(steps[moves]) < 0.01 and np.median(np.hypot(*(sizes - middle).T)) < min(0.5, np.hypot(*middle) / 100):
        return "likely"
    if not (np.sort(high) <= [90, 360]).all():
        return "no"
    if seconds:
        return "likely" if np.quantile(steps[moves] / durations[moves], 0.9) < FASTEST * seconds else "no"
    return "perhaps" if (low > high / 5).any() and np.median(steps[moves]) < 0.5 else "no"


def project(degrees: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Metres east and north of the middle, on a stereographic map, which keeps angles; and that middle."""
    if np.any(np.abs(degrees) > [360, 90]):
        raise UserError(
            "a longitude is beyond ±360 or a latitude beyond ±90: give decimal degrees, name the longitude as x "
            "with --columns x=NAME,y=NAME, or give --geographic no if they are lengths"
        )
    longitude, latitude = np.radians(degrees).T
    centre = np.angle(np.median(np.cos(longitude)) + 1j * np.median(np.sin(longitude))), np.median(latitude)
    east, along = np.cos(latitude) * np.sin(longitude - centre[0]), np.cos(latitude) * np.cos(longitude - centre[0])
    north = np.cos(centre[1]) * np.sin(latitude) - np.sin(centre[1]) * along
    up = np.sin(centre[1]) * np.sin(latitude) + np.cos(centre[1]) * along
    return 2 * EARTH_RADIUS * np.c_[east, north] / np.maximum(1 + up, 1e-9)[:, None], np.degrees(centre)


def choose_unit(own: str | None, settings: TrackSettings) -> tuple[str | None, float]:
    """The unit of the results, and how many of it the file's `own` unit is."""
    unit = settings.unit or own
    if settings.pixels_per_unit:
        if settings.unit in (None, "px"):
            raise UserError("--pixels-per-unit needs the unit's name: add one like --unit cm")
        if own not in (None, "px"):
            raise UserError(f"the file's lengths are in {own}, not in pixels: leave out --pixels-per-unit")
        return unit, 1 / settings.pixels_per_unit
    if unit == own:
        return unit, 1
    if unit == "bl":
        if not settings.body_length:
            raise UserError(f"the file gives no body length: add --body-length, in {own or 'its own unit'}")
        return unit, 1 / settings.body_length
    if own in METRES and unit in METRES:
        return unit, METRES[own] / METRES[unit]
    if own == "px":
        raise UserError(f"the file's lengths are in pixels: say how many make one {unit} with --pixels-per-unit")
    if own:
        raise UserError(f"the file's lengths are in {own}, which cannot be turned into {unit}: leave out --unit")
    return unit, 1
