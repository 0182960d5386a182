"""What becomes of positions once they are read: clocks, false points, gaps, smoothing and units."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from track_files import POSITIONS, TABLE, advice, assert_reads, load, without, write

from swarmcy.errors import UserError
from swarmcy.tracks.sources import read_tracks

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def walks():
    rng = np.random.default_rng(1)
    return rng.uniform(-100, 100, (6, 2)) + rng.normal(0, 1, (50, 6, 2)).cumsum(axis=0)


def timed(times):
    return TABLE.drop(columns="frame").assign(time=np.repeat(times, 3))


def test_headings_skip_gaps_and_standstills():
    table = pd.DataFrame({"frame": [0, 1, 2, 4, 5], "id": 1, "x": [0, 0, 1, 1, 1], "y": [0, 0, 0, 1, 9.0]})
    assert_allclose(read_tracks(table).heading, [np.nan, 0, np.nan, np.pi / 2, np.nan])
    assert_allclose(read_tracks(table, lag=2).heading, [0, np.nan, np.pi / 2, np.nan, np.nan])
    assert read_tracks(table, box=10).heading[3] == -np.pi / 2


def test_frames_and_individuals_can_be_chosen():
    assert_reads(TABLE, POSITIONS[1:3, [0, 2]], frames="1:2", leave_out="1")
    assert_reads(TABLE.assign(kind=np.where(TABLE.id, "fish", "robot")), POSITIONS[:, 1:], leave_out=["robot"])
    with pytest.raises(UserError, match="unknown individual '7': choose from 0, 1, 2"):
        load(TABLE, leave_out=7)


@pytest.mark.parametrize(
    ("times", "fps"),
    [
        ([f"2024-03-01T10:00:0{second}.5+02:00" for second in (0, 2, 4, 6)], 0.5),
        (["2024-03-31T01:59:58+01:00", "2024-03-31T01:59:59+01:00", "2024-03-31T01:00:00Z", "2024-03-31 01:00:01Z"], 1),
        (["23:59:59", "23:59:59.5", "0:00:00", "0:00:00.5"], 2),
        (["00:59.6", "00:59.8", "01:00.0", "01:00.2"], 5),
        ([f"01/02/2024 10:{minute}" for minute in (10, 11, 12, 13)], 1 / 60),
        ([f"{day}.01.2024" for day in (11, 12, 13, 14)], 1 / 86_400),
        ([f"1/{day}/2024 1:00:00 PM" for day in (11, 12, 13, 14)], 1 / 86_400),
        (pd.date_range("2024-01-01", periods=4, freq="40ms"), 25),
        (pd.to_timedelta(range(4), unit="min"), 1 / 60),
        (1.7e9 + np.array([0, 0.25, 0.5, 0.75]), 4),
        (["31-Dec-2023 23:59:58", "31-Dec-2023 23:59:59", "01-Jan-2024 00:00:00", "01-Jan-2024 00:00:01"], 1),
        (["11:59:59 AM", "12:00:00 PM", "12:00:01 PM", "12:00:02 PM"], 1),
    ],
)
def test_dates_and_times(tmp_path, times, fps):
    for source in (timed(times), write(tmp_path / "a.csv", timed(times).to_csv(index=False))):
        assert assert_reads(source).fps == pytest.approx(fps, rel=1e-5)


@pytest.mark.parametrize("times", [[3, 4, 5, 6], [0, 33.3, 66.7, 100], 45_316 + np.arange(4) / 86_400])
def test_times_that_may_be_frames_milliseconds_or_days_give_no_frame_rate(times):
    assert assert_reads(timed(times)).fps is None


def test_a_date_beside_a_time_in_a_workbook(tmp_path):
    stamps = pd.date_range("2024-01-01 23:59:58", periods=4, freq="s")
    timed(stamps.time).assign(date=np.repeat(stamps.date, 3)).to_excel(tmp_path / "a.xlsx")
    assert assert_reads(tmp_path / "a.xlsx").fps == 1


def test_day_and_month_are_not_guessed():
    table = timed([f"0{day}/02/2024 10:00" for day in (1, 2, 3, 4)])
    assert assert_reads(table, **advice(table, "before the month")).fps == pytest.approx(1 / 86_400, rel=1e-5)
    assert_reads(table, date_order="dmy")


def test_a_loggers_slips_are_dropped():
    table = timed([f"2024-01-01 7:00:0{second}" for second in range(4)])
    slips = pd.DataFrame({"id": 0, "x": 700.0, "y": 700.0, "time": ["2024-01-01 25:00:00", table.time[3]]})
    assert sum(assert_reads(pd.concat([table, slips])).dropped.values()) == 2


@pytest.mark.parametrize("step", [None, 0.7])
def test_loggers_that_tick_at_their_own_times_are_put_on_one_clock(step):
    rng = np.random.default_rng(0)
    times = rng.uniform(0.7, 1.3, (4, 60)).cumsum(axis=1)
    times[0, 30:] += 20
    speeds = np.repeat([1, 2, 3, 4], 60)
    table = pd.DataFrame({"id": speeds, "time (s)": times.ravel(), "x": speeds * times.ravel(), "y": 10 * speeds})
    tracks = load(table, time_step=step)
    found = tracks.to_table()
    clock = times.min() + found.frame / tracks.fps
    assert_allclose(found.x, found.id * clock, rtol=1e-5)
    assert 1 / tracks.fps == pytest.approx(step or 1, rel=0.05)
    assert not clock[found.id == 1].between(times[0, 29] + 1e-3, times[0, 30] - 1e-3).any()  # a gap stays a gap
    assert np.isnan(found.heading).sum() == 5


def test_a_row_that_is_there_twice_does_not_disturb_the_clock():
    table = timed([0, 0.5, 1, 2.5])
    tracks = load(pd.concat([table, table[:1]]))
    assert (tracks.frame_numbers.tolist(), tracks.fps) == ([0, 1, 2, 5], 2)
    with pytest.raises(UserError, match=r"individual 1 is twice at time 0\.5"):
        load(pd.concat([table, table[4:5].assign(x=900)]))


def test_rounded_times_keep_their_frames_across_a_long_gap():
    frames = np.r_[0:100, 400:500]
    table = pd.DataFrame({"t": (frames / 30).round(2), "id": 1, "x": frames, "y": 1})
    tracks = load(table)
    assert_array_equal(tracks.frame_numbers, frames)
    assert tracks.fps == pytest.approx(30, rel=1e-3)


@pytest.mark.parametrize("placeholder", [0, -1, -999, 65535, (0, 2048)])
@pytest.mark.parametrize("centre", [0, 500])
def test_placeholders_are_gaps(walks, placeholder, centre):
    positions = walks + centre
    positions[np.random.default_rng(0).random((50, 6)) < 0.1] = np.nan
    positions[:20, 0] = np.nan
    written = np.where(np.isnan(positions), placeholder, positions)
    assert list(assert_reads(written, positions).dropped.values()) == [np.isnan(positions).sum() / 2]
    assert len(load(written, placeholder="off", max_step=1e9).positions) == 300


def test_an_animal_that_is_never_found_and_a_placeholder_of_ones_own(walks):
    positions = walks + 500
    positions[:, 2] = np.nan
    assert_reads(np.nan_to_num(positions), positions)
    assert_reads(np.nan_to_num(positions, nan=512), positions, placeholder=512)


def test_an_animal_can_really_be_at_the_origin(walks):
    for positions in (walks - walks[25, 0], walks - walks[0], np.abs(walks - walks[0])):
        assert_reads(positions, positions, axes="frame,individual,xy")


def test_a_wild_fix_is_a_gap(walks):
    wild, expected = walks.copy(), walks.copy()
    for place in ((0, 0), (20, 1), (49, 2)):
        wild[place], expected[place] = walks[place] + 1e5, np.nan
    assert_reads(wild, expected)
    walks[30, 3] += 50
    wild[30, 3], expected[30, 3] = walks[30, 3], np.nan
    assert_reads(wild, expected, max_step=20)
    walks[30:, 3] += 1e5  # it does not come back, so there is no telling which side is wrong
    assert not load(walks).dropped
    dash = np.r_[np.tile([[1, 1], [1, 1.01]], (200, 1)), [[5, 1], [10, 1], [15, 1]]][:, None]
    assert not load(dash).dropped


def test_short_gaps_are_filled_as_pandas_would(walks):
    walks[:2, 0] = walks[10:12, 1] = walks[20:23, 2] = walks[30] = np.nan
    expected = (
        pd.DataFrame(walks.reshape(50, -1)).interpolate(limit_area="inside").to_numpy(copy=True).reshape(50, 6, 2)
    )
    expected[20:23, 2] = np.nan
    table = read_tracks(walks)
    assert assert_reads(table.assign(frame=table.frame * 5), expected, fill_gaps=2).filled.sum() == 8


def test_smoothing_is_a_centred_mean_that_keeps_a_steady_walk(walks):
    rolled = pd.DataFrame(walks.reshape(50, -1)).rolling(5, center=True).mean().to_numpy().reshape(50, 6, 2)
    assert_allclose(load(walks, smooth=5).positions.reshape(6, 50, 2)[:, 2:-2], rolled[2:-2].swapaxes(0, 1))
    steady = walks[0] + np.arange(50)[:, None, None] * [0.1, 0.3]
    steady[7, 0] = steady[20:22] = np.nan
    assert_reads(steady, steady, smooth=9)
    assert np.isnan(load(np.tile(walks[0], (9, 1, 1)), smooth=5).headings).all()


def test_filling_and_smoothing_cross_the_edge_of_a_torus(walks):
    walks[10:12, 1] = np.nan
    plane, torus = load(walks, fill_gaps=2, smooth=5), load(walks % 20, box=20, fill_gaps=2, smooth=5)
    assert_allclose(torus.steps(), plane.steps(), atol=1e-9)


def test_a_stored_heading_is_filled_the_short_way_round():
    table = pd.DataFrame({"frame": [0, 2, 3], "id": 1, "x": [1, 2, 3], "y": 5, "angle": [3, -3, -3]})
    assert np.cos(load(table, heading="angle", fill_gaps=1).headings[1]) == pytest.approx(-1)


@pytest.mark.parametrize("place", [(15.7, -22.4), (180, 65), (-0.0001, 51.5)])
def test_longitude_and_latitude_become_metres(place):
    degrees = place + (POSITIONS - POSITIONS.mean(axis=(0, 1))) * 1e-5
    table = TABLE.assign(x=(degrees[..., 0].ravel() + 180) % 360 - 180, y=degrees[..., 1].ravel())
    longitude, latitude = np.radians(degrees).T
    haversines = np.sin(np.diff(latitude) / 2) ** 2
    haversines += np.cos(latitude[:, 1:]) * np.cos(latitude[:, :-1]) * np.sin(np.diff(longitude) / 2) ** 2
    named = table.rename(columns={"x": "Longitude", "y": "lat"})
    for tracks in (load(named), load(named, columns="x=lat,y=longitude"), load(table, **advice(table, "look like"))):
        lengths = np.hypot(*tracks.steps().T).reshape(3, 4)[:, :3]
        assert_allclose(lengths, 2 * 6_371_009 * np.arcsin(np.sqrt(haversines)), rtol=1e-5)
        assert_array_equal(np.sign(tracks.steps()[0]), np.sign(POSITIONS[1, 0] - POSITIONS[0, 0]))
        assert tracks.unit == "m"
    assert load(table, geographic="no").positions[0, 1] == degrees[0, 0, 1]


def test_movebank():
    table = timed([f"2024-01-01 0{hour}:00:00.000" for hour in range(4)]).assign(x=TABLE.x / 1e4, y=TABLE.y / 1e4)
    table.columns = ["individual-local-identifier", "location-long", "location-lat", "timestamp"]
    tracks = load(table.assign(visible=table.index != 4, **{"tag-local-identifier": 1, "event-id": table.index}))
    assert (len(tracks.names), len(tracks.positions), tracks.unit) == (3, 11, "m")


@pytest.mark.parametrize(
    ("own", "options", "unit", "scale"),
    [
        ("mm", {"unit": "Metres"}, "m", 1e-3),
        ("px", {"unit": "cm", "pixels_per_unit": 20}, "cm", 1 / 20),
        ("", {"unit": "cm", "pixels_per_unit": 20}, "cm", 1 / 20),
        ("", {"unit": "cm"}, "cm", 1),
        ("cm", {"unit": "bl"}, "bl", 1 / 4),
    ],
)
def test_units(own, options, unit, scale):
    table = TABLE.rename(columns={"x": f"x ({own})"})
    tracks = assert_reads(table, POSITIONS * scale, arena="rectangle:0,0,2000,10", body_length=4, **options)
    assert (tracks.unit, tracks.outline.max(), tracks.body_length) == pytest.approx((unit, 2000 * scale, 4 * scale))
    again = load(tracks.to_table().assign(**tracks.option_columns()))
    if unit == "cm":
        assert_reads(tracks.to_table().assign(**tracks.option_columns()), POSITIONS * scale * 10, unit="mm")
    assert (again.unit, again.outline.max(), again.body_length) == pytest.approx((unit, 2000 * scale, 4 * scale))


@pytest.mark.parametrize(
    ("own", "options", "message"),
    [
        ("px", {"unit": "cm"}, "--pixels-per-unit"),
        ("px", {"unit": "bl"}, "--body-length, in px"),
        ("px", {"pixels_per_unit": 3}, "--unit cm"),
        ("mm", {"unit": "cm", "pixels_per_unit": 3}, "leave out --pixels-per-unit"),
        ("mm", {"unit": "px"}, "leave out --unit"),
        ("mm", {"unit": "furlong"}, "choose from px"),
    ],
)
def test_a_unit_is_never_guessed(own, options, message):
    with pytest.raises(UserError, match=message):
        load(TABLE.rename(columns={"x": f"x_{own}"}), **options)


def test_a_frame_in_which_nobody_is_seen_is_still_a_frame():
    assert load(without(0, 2)).present.tolist() == [0, 3, 0, 3]


@pytest.mark.parametrize("seed", range(25))
def test_any_way_to_write_a_table_gives_the_same_tracks(tmp_path, seed):
    rng = np.random.default_rng(seed)
    positions = (rng.uniform(100, 900, (5, 2)) + rng.normal(0, 5, (30, 5, 2)).cumsum(axis=0)).round(2)
    positions[rng.random((30, 5)) < rng.uniform(0, 0.3)] = np.nan
    frames, names = np.indices((30, 5)).reshape(2, -1)
    clocks = {
        "frame": 7 + 5 * frames,
        "time": (frames / 29.97).round(3),
        "timestamp": pd.Timestamp("2024-02-28 23:59:50") + pd.to_timedelta(frames, "s"),
    }
    clock, (x, y) = rng.choice(list(clocks)), positions.reshape(-1, 2).T
    table = pd.DataFrame({clock: clocks[clock], "id": [f"fish {3 * name}" for name in names], "x": x, "y": y})
    table = [table, table.dropna(), table.fillna(0)][rng.integers(3)].sample(frac=1, random_state=seed)
    separator, decimal = [(",", "."), (";", ","), ("\t", ",")][rng.integers(3)]
    text = table[rng.permutation(table.columns)].to_csv(index=False, sep=separator, decimal=decimal)
    assert_reads(write(tmp_path / "a.csv", text), positions)


def pair(style, frames=400):
    """Two animals: (frame, individual, xy)."""
    rng = np.random.default_rng(0)
    course = rng.normal(0, 0.2, (frames, 1 if "together" in style else 2)).cumsum(axis=0)
    speeds = rng.exponential(1, (frames, 2)) ** 2 if "bursts" in style else 1
    places = np.cumsum(speeds * np.exp(1j * rng.normal(course, 0.2, (frames, 2))), axis=0) + 200j + np.array([300, 320])
    return np.dstack([places.real, places.imag])


@pytest.mark.parametrize("style", ["steady", "steady together", "bursts", "bursts together"])
def test_two_animals_are_told_from_two_coordinates(style):
    positions = pair(style)
    assert not assert_reads(positions, positions).notes
    swapped = positions.swapaxes(1, 2)
    assert not assert_reads(swapped, positions, **advice(swapped, "second axis")).notes


def test_a_pair_whose_motion_says_nothing_of_its_axes_gets_a_note(walks):
    rigid = walks[:, :1] + [[0, 0], [40, 70]]
    for positions in (walks[:, :2], rigid, POSITIONS[:, :2]):
        assert "--axes frame,xy,individual" in assert_reads(positions + 500, positions + 500).notes[0]


def test_three_animals_in_the_last_axis_are_not_called_a_third_dimension():
    positions = np.concatenate([pair("steady"), pair("bursts")[:, :1]], axis=1)
    assert_reads(positions.swapaxes(1, 2), positions, **advice(positions.swapaxes(1, 2), "second axis"))


def test_degrees_over_a_wide_area(walks):
    storks = read_tracks(walks / 20 + (10, 50), geographic=False).drop(columns="heading")
    stamps = pd.Timestamp("2024-09-01") + pd.to_timedelta(storks.frame, "h")
    for clock in ({"timestamp": stamps}, {"time (h)": storks.frame}):
        table = storks.drop(columns="frame").assign(**clock)
        assert load(table, **advice(table, "look like")).unit == "m"
    assert "--geographic yes" in load(storks).notes[0]
    # As degrees, these steps would be kilometres a second.
    assert not load(storks, fps=25).notes
    assert not load(storks.rename(columns={"frame": "time (s)"})).notes
    assert not load(walks / 3).notes


@pytest.mark.parametrize("layout", ["long", "wide", "a score"])
def test_a_likelihood_is_known_by_what_it_marks(walks, layout):
    rng = np.random.default_rng(0)
    is_false = rng.random((50, 6)) < 0.15
    written = np.where(is_false[..., None], rng.uniform(-200, 200, (50, 6, 2)), walks)
    quality = np.where(is_false, 0.15, 0.8) + rng.uniform(0, 0.2, (50, 6))

    def table(positions):
        if layout == "wide":
            names = [f"{name}{number}" for number in range(1, 7) for name in "xyq"]
            return pd.DataFrame(np.dstack([positions, quality]).reshape(50, -1), columns=names)
        name = "score" if layout == "a score" else "Güte"
        return read_tracks(positions).assign(roundness=rng.random(300), **{name: quality.ravel()})

    expected = np.where(is_false[..., None], np.nan, walks)
    assert_reads(table(written), expected, **advice(table(written), "'(Güte|q1|score)' is low"))
    assert_reads(table(written), written, likelihood=0)
    assert_reads(table(walks), walks)


def test_a_share_that_is_low_while_an_animal_runs_is_no_likelihood(walks):
    rests = np.repeat(np.random.default_rng(0).random((10, 6)) < 0.6, 5, axis=0)
    positions = walks[0] + np.where(rests[..., None], 0.01, [5, 1]).cumsum(axis=0)
    assert_reads(read_tracks(positions).assign(resting=rests.ravel() * 1), positions)


def test_a_likelihood_in_per_cent():
    assert_reads(TABLE.assign(likelihood=np.where(TABLE.index == 4, 5, 98)), without((1, 1)))
