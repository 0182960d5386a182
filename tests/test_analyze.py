"""What is measured of recordings and saved runs, from Python and by command."""

import json
import logging
import os
import re
import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scenes import along, anyhow, as_xy, disc, scene

import swarmcy
from swarmcy.cli import main
from swarmcy.errors import UserError
from swarmcy.measures.analyze import analyze
from swarmcy.measures.regimes.pooled import consensus
from swarmcy.measures.runs import classify_run, describe_run
from swarmcy.measures.settings import MeasureSettings
from swarmcy.plotting.summary import CONTROLLER, FIGURES, TABLES
from swarmcy.regimes.settings import RegimeSettings
from swarmcy.swarm.swarm import Swarm
from swarmcy.tracks.settings import TrackSettings
from swarmcy.tracks.sources import read_tracks

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def rng():
    return np.random.default_rng(2)


@pytest.fixture
def school(rng, tmp_path, monkeypatch):
    """Twelve fish over six frames, also as school.csv in the working folder."""
    monkeypatch.chdir(tmp_path)
    positions = moving(disc(rng, 12), along(rng, 12), frames=6)
    read_tracks(positions).to_csv("school.csv", index=False)
    return positions


def moving(positions, velocities, frames=4):
    return as_xy(positions + 0.01 * velocities * np.arange(frames)[:, None])


def command(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def test_unit_origin_row_order_and_names_do_not_matter(rng):
    pixels = (rng.normal(0, [6, 3], (30, 2)) + rng.normal(0.5, 1, (40, 30, 2)).cumsum(axis=0)).round()  # full of ties
    table = read_tracks(pixels).sample(frac=0.9, random_state=0)
    other = table.assign(x=table.x * 0.037 - 500, y=table.y * 0.037 + 20, id=[f"fish {7 * i % 31}" for i in table.id])
    one, two = analyze(table), analyze(other.sample(frac=1, random_state=1))
    powers = dict.fromkeys(["global_order_sigma", "speed", "nearest_distance", "correlation_length"], 1) | {"area": 2}
    scaled = {name: one.summary[name] * 0.037**power for name, power in powers.items()}
    assert two.summary == pytest.approx(one.summary | scaled)
    assert two.series.regime.equals(one.series.regime)


def test_the_origin_of_a_torus_does_not_matter(rng):
    positions = rng.normal(0, 3, (30, 2)) + rng.normal(0.1, 0.3, (40, 30, 2)).cumsum(axis=0)
    assert analyze((positions + 7.7) % 20, box=20).summary == pytest.approx(analyze(positions % 20, box=20).summary)


@pytest.mark.parametrize(
    "label",
    [
        "single round nematic stationary",
        "single elongated polarized flowing major",
        "single elongated polarized flowing minor",
        "multiple round polarized flowing",
    ],
)
def test_scenes_in_a_given_arena(rng, label):
    positions, headings, velocities = np.array(scene(label, rng)) * np.exp(1j)
    table = read_tracks(moving(positions, velocities)).assign(angle=np.tile(np.angle(headings), 4))
    assert analyze(table, arena="circle:0,0,12", heading="angle").summary["regime"] == label


@pytest.mark.parametrize("arena", [None, "circle:0,0,3", "rectangle:-3,-3,3,3", "polygon:-3,-3,3,-3,3,0,0,0,0,3,-3,3"])
def test_a_group_that_fills_a_known_arena_is_uniform(rng, arena):
    points = disc(rng, 100) if arena in (None, "circle:0,0,3") else rng.uniform(-3, 3, (130, 2)) @ [1, 1j]
    points = points[(points.real < 0) | (points.imag < 0)] if "polygon" in str(arena) else points
    analysis = analyze(moving(points, anyhow(rng, len(points))), arena=arena)
    assert analysis.summary["regime"] == ("uniform unpolarized" if arena else "unpolarized")
    assert any("depends on the arena" in note for note in analysis.notes) == (arena is None)


@pytest.mark.parametrize("size", [5, 8, 12])
def test_a_tight_school_in_a_large_arena_is_single(school, size):
    for space in ({"arena": "rectangle:-500,-500,500,500"}, {"arena": "circle:0,0,30"}, {"box": 100}):
        assert analyze(school[:, :size], **space).summary["regime"].startswith("single")
    with pytest.raises(UserError, match="100% of the positions lie outside"):
        analyze(school, arena="circle:500,500,20")


def test_a_mill_rotates_also_across_a_corner(rng):
    ring = np.exp(2j * np.pi * np.arange(40) / 40)
    mill = moving(3 * ring, 1j * ring, frames=2)
    for summary in (analyze(mill).summary, analyze(mill % 20, box=20).summary):
        assert [summary["rotation"], summary["polarization"]] == pytest.approx([1, 0], abs=1e-9)


def test_speed_spacing_and_area_in_real_units():
    lattice = 4.0 * (np.indices((3, 4)).reshape(2, -1).T @ [1, 1j])
    pixels = as_xy(lattice + (0.6 + 0.8j) * np.arange(9)[:, None])
    for options, length, time, units in [
        ({}, 1, 1, ("file unit", "frame")),
        ({"fps": 25, "lag": 3, "unit": "cm", "pixels_per_unit": 2}, 1 / 2, 1 / 25, ("cm", "s")),
        ({"unit": "bl", "body_length": 8}, 1 / 8, 1, ("bl", "frame")),
    ]:
        summary = analyze(pixels, **options).summary
        measured = [summary[name] for name in ("speed", "nearest_distance", "area", "schooling_share")]
        assert measured == pytest.approx([length / time, 4 * length, 96 * length**2, 1])
        assert (summary["length_unit"], summary["time_unit"]) == units
        assert np.isnan(summary["correlation_length"])  # nobody departs from the group's velocity


def test_time_spent_schooling_milling_and_swarming():
    ring = np.exp(2j * np.pi * np.arange(24) / 24)
    headings = np.angle([ring**0] * 5 + [1j * ring] * 3 + [ring] + [np.exp(1.2j * np.abs(np.angle(ring)))])
    table = read_tracks(as_xy(np.tile(ring, (10, 1)))).assign(angle=headings.ravel())
    summary = analyze(table, heading="angle").summary
    assert [summary[f"{state}_share"] for state in ("schooling", "milling", "swarming")] == [0.5, 0.3, 0.1]


@pytest.mark.parametrize("size", [300, 2500])
def test_the_correlation_length_of_a_wave_is_its_first_zero(rng, size):
    """Velocities that vary as cos kx have C(r) proportional to J0(kr), which is 0 at kr = 2.405."""
    points, k = rng.uniform(0, 20, (size, 2)), 2 * np.pi / 10
    frames = moving(points @ [1, 1j], 3 + 1j * np.cos(k * points[:, 0]), frames=2) % 20
    assert analyze(frames, box=20, only="correlation_length").summary["correlation_length"] == pytest.approx(
        2.405 / k, rel=0.06
    )


def test_missing_positions_and_jumps_are_counted(rng):
    positions = 50 + rng.normal(1, 0.1, (100, 10, 2)).cumsum(axis=0)
    positions[50:, 0] += 30
    positions[:20, 1] = positions[40:43, 2] = np.nan
    for source, options in [(positions, {}), (read_tracks(positions), {}), (positions, {"fill_gaps": 5})]:
        summary = analyze(source, only="jump_share", **options).summary
        assert [summary["missing_share"], summary["jump_share"]] == pytest.approx([0.023, 0.001], rel=0.04)
    positions[10:, 3] = np.nan  # it has left before another comes, so absence at the ends is no loss
    assert analyze(positions, only="speed").summary["missing_share"] == pytest.approx(3 / 890)
    passing = np.ones((100, 5, 2)).cumsum(axis=0) + np.arange(5)[:, None]
    for walker in range(5):  # each is there for 60 frames, and all of them for 20
        passing[: 10 * walker, walker] = passing[10 * walker + 60 :, walker] = np.nan
    assert analyze(passing, only="speed").summary["missing_share"] == 0
    lost = np.ones((100, 5, 2)).cumsum(axis=0) + np.arange(5)[:, None]
    lost[50:, 1:] = np.nan  # all start together, and the tracker loses most of them for good
    for recording in (lost, lost[::-1]):
        assert analyze(recording, only="speed").summary["missing_share"] == pytest.approx(0.4)


def test_jumps_are_counted_however_many_there_are(rng):
    positions = 500 + rng.normal(1, 0.1, (200, 10, 2)).cumsum(axis=0)
    wrong = rng.random((200, 10)) < 0.2
    positions[wrong] = rng.uniform(0, 2000, (wrong.sum(), 2))
    expected = (wrong[1:] | wrong[:-1]).mean()
    assert analyze(positions, only="jump_share").summary["jump_share"] == pytest.approx(expected, abs=0.005)


def test_maps_show_where_neighbours_are_and_the_turn_towards_them():
    """Two fish circle anticlockwise opposite each other, so each has the other 2 to its left, heading the other way."""
    circling = as_xy(np.exp(0.01j * np.arange(200))[:, None] * [1, -1])
    for positions, side in ((circling, 1), (circling * [1, -1], -1)):
        maps = analyze(positions, fps=10, only="speed").maps(reach=4.2).query("count > 0").groupby("map")
        (density,), (turn,) = (maps.get_group(name).itertuples() for name in ("density", "turn_by_place"))
        assert (density.x, density.y, density.value) == pytest.approx((2 * side, 0, 1 / 0.4**2))
        assert (turn.x, turn.y, turn.value) == pytest.approx((2 * side, 0, 0.1 * side))
        by_heading = maps.get_group("turn_by_heading")
        assert (set(by_heading.x), set(by_heading.y.abs())) == ({75 * side}, {165})


def test_random_points_have_a_flat_map_of_their_density(rng):
    density = analyze(rng.uniform(0, 20, (200, 100, 2)), box=20, only="speed").maps().query("map == 'density'")
    assert density.value.to_numpy() == pytest.approx(99 / 400, rel=0.25)
    assert density.value.mean() == pytest.approx(99 / 400, rel=0.02)


def wandering(rng, frames, size, turn):
    """Directions that each turn by themselves."""
    return anyhow(rng, size) * np.exp(1j * rng.normal(0, turn, (frames, size)).cumsum(axis=0))


def words(start, steps, **options):
    return analyze(as_xy(start + 0.01 * steps.cumsum(axis=0)), only="regime", **options).summary["regime"].split()


@pytest.mark.parametrize("lost", [0, 0.1])
def test_five_fish_that_school_are_polarized(rng, lost):
    steps = wandering(rng, 200, 1, 0.05) * np.exp(1j * rng.normal(0, 0.95, (200, 5)))
    assert np.abs(steps.mean(axis=1)).mean() == pytest.approx(0.7, abs=0.03)
    positions = as_xy(disc(rng, 5) + 0.01 * steps.cumsum(axis=0))
    positions[rng.random((200, 5)) < lost] = np.nan
    assert "polarized" in analyze(positions, only="regime").summary["regime"].split()


@pytest.mark.parametrize("turn", [0, 0.05, 0.5])
def test_five_fish_that_ignore_each_other_get_no_word_of_order(rng, turn):
    """Even if they never turn, so that one chance alignment lasts through every frame."""
    labels = [words(disc(rng, 5), wandering(rng, 50, 5, turn)) for _ in range(30)]
    assert sum(bool({"polarized", "nematic", "milling"} & {*label}) for label in labels) <= 1


def test_a_school_that_stays_in_place_is_not_called_uniform(rng):
    start, steps = disc(rng, 60), np.array([along(rng, 60) for _ in range(20)])
    assert words(start, steps) == ["polarized"]
    assert words(start, steps, arena="circle:0,0,15") == ["single", "round", "polarized", "flowing"]


@pytest.mark.parametrize("size", [8, 30, 100])
@pytest.mark.parametrize("space", [{}, {"arena": "circle:0,0,4"}, {"arena": "circle:0,0,20"}, {"box": 12}])
def test_a_mill_is_named_even_if_its_ring_has_gaps(rng, size, space):
    ring = np.exp(2j * np.pi * (np.arange(size) + rng.normal(0, 0.4, size)) / size) * rng.uniform(2.7, 3.3, size)
    mill = as_xy(ring * np.exp(0.03j * np.arange(50))[:, None])
    label = analyze(mill % 12 if "box" in space else mill, only="regime", **space).summary["regime"].split()
    assert "milling" in label and not {"multiple", "flowing"} & {*label}


def test_words_are_voted_on_one_at_a_time():
    school = ["single round polarized flowing"] * 3 + ["single elongated polarized flowing major"] * 2
    assert consensus([*school, *["uniform unpolarized"] * 4, "single polarized"]) == (school[0], 0.3)


def test_random_groups_are_at_their_chance_levels(rng):
    table = read_tracks(rng.random((1500, 12, 2))).assign(angle=rng.uniform(-np.pi, np.pi, 18_000))
    summary = analyze(table, heading="angle", arena="rectangle:0,0,1,1").summary
    for name in ("polarization", "nematic", "rotation", "local_nematic", "global_order", "global_order_robust"):
        assert summary[name] == pytest.approx(summary[f"{name}_chance"], rel=0.1 if "global" in name else 0.05)
    assert summary["angular_complexity"] < 5 * summary["angular_complexity_chance"]


def test_one_stray_does_not_move_the_robust_global_order(rng):
    group = (np.indices((7, 7)).reshape(2, -1).T @ [1, 1j]) + disc(rng, 49, 0.2, 0.2)
    alone = analyze(moving(group, 1)).summary
    for stray in (15, 1e6):
        joined = analyze(moving(np.r_[group, stray], 1)).summary
        assert joined["global_order"] > 5 * alone["global_order"]
        assert joined["global_order_robust"] == pytest.approx(alone["global_order"])


def test_long_recordings_are_labelled_window_by_window(rng):
    steps = np.r_[[along(rng, 40) for _ in range(20)], [anyhow(rng, 40) for _ in range(20)]]
    windows = analyze(as_xy(disc(rng, 40) + 0.01 * steps.cumsum(axis=0)), window=20, arena="circle:0,0,20").windows
    assert windows[["first_frame", "last_frame", "regime"]].to_numpy().tolist() == [
        [0, 19, "single round polarized flowing"],
        [20, 39, "single round unpolarized stationary"],
    ]


@pytest.mark.parametrize(
    ("positions", "regime", "note"),
    [
        (np.arange(8).reshape(4, 1, 2), "too few to classify", "fewer than 5"),
        (np.ones((1, 1, 2)), "too few to classify", "fewer than 5"),
        (np.indices((6, 6)).reshape(2, 1, -1).transpose(1, 2, 0), "undetermined", "no heading"),
        (np.ones((4, 9, 2)), "no area to classify", "--arena"),
        (moving(np.arange(9) * (0.3 + 0.7j), 0), "no area to classify", "--arena"),
    ],
    ids=["one individual", "one point", "one frame", "all equal", "on a line"],
)
def test_too_little_to_measure(positions, regime, note):
    analysis = analyze(positions)
    assert analysis.summary["regime"] == regime
    assert np.isnan(analysis.summary["polarization"])
    assert note in " ".join(analysis.notes)


def test_individuals_who_come_and_go_take_no_room_while_absent(rng):
    entry = np.repeat(np.arange(5000), 3)
    frames = entry + np.tile([0, 1, 2], 5000) + 10**9 * (entry > 2500)
    table = pd.DataFrame({"frame": frames, "id": entry, "x": frames - entry, "y": rng.random(15_000)})
    tracemalloc.start()
    summary = analyze(table.assign(x=table.x % 10**9)).summary
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (summary["individuals"], summary["group_size"]) == (5000, 3)
    assert peak < 60e6  # a dense array of positions would take 400 MB


def test_too_large_a_group_is_refused(rng):
    with pytest.raises(UserError, match=r"20,001 individuals.*20,000"):
        analyze(rng.random((1, 20_001, 2)))


def test_analyze_command(school):
    np.save("school.npy", school[:, :2])
    result = command("analyze school.csv school.npy --json --fps 10 -o out")
    twelve, two = map(json.loads, result.stdout.splitlines())
    assert twelve == pytest.approx({"name": "school"} | analyze(school, fps=10).summary)
    assert (two["name"], two["global_order"]) == ("school-2", None)
    assert "too small to classify" in result.stderr
    assert pd.read_csv("out/school_series.csv").time.tolist() == pytest.approx(np.arange(6) / 10)
    assert Path("out/school-2_summary.png").exists()
    assert re.search(r"polarization +0\.9\d+ +\(chance 0\.257", command("analyze school.csv").stdout)


def test_a_saved_run_gives_the_workflows_values(school):
    run = Swarm(agents=30, kappa=3, fov="pi", omega="pi", noise=0.1, reading="literal").advance(300).to_run()
    run.save("run.npz")
    printed = json.loads(command("analyze run.npz --json -o out").stdout)
    described = describe_run(run, MeasureSettings())
    assert printed.items() >= described.items()
    assert (printed["fitness"], printed["nonlinearity"]) == (run.fitness, described["nonlinearity_each"])
    assert printed["regime"] == classify_run(run, RegimeSettings())["regime"]
    assert printed["missing_share"] == 0
    assert {path.name for path in Path("out").glob("run*")} == {
        f"run_{end}" for end in (*TABLES, *FIGURES, *CONTROLLER)
    }


def test_a_run_is_measured_without_its_fitness_function(school):
    run = Swarm(agents=20).advance(30).to_run()
    replace(run, settings=run.settings.replace(fitness_function="gone:score")).save("run.npz")
    assert json.loads(command("analyze run.npz --json").stdout)["polarization"] == analyze(run).summary["polarization"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("analyze school.csv --kappa 0", "kappa = '0' is not allowed"),
        ("analyze school.csv --arena circle:1,2", "circle:X,Y,RADIUS"),
        ("analyze school.csv --arena polygon:0,0,1,1,2,2", "almost no area"),
        ("analyze school.csv --arena circle:0,0,9 --box 5", "no walls"),
        ("analyze school.csv --columns idd=a", "did you mean 'id'"),
        ("analyze school.csv --only polarisation", "did you mean 'polarization'"),
        ("analyze school.csv --frames 50:", "run from 0 to 5"),
        ("analyze school.csv school_series.csv -o . --force", "would be overwritten"),
    ],
)
def test_mistakes_exit_with_their_cause(school, line, message):
    shutil.copy("school.csv", "school_series.csv")
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_only_what_is_asked_for_is_computed(school):
    whole = analyze(school).summary
    for only in ("polarization", "speed, binder", "regime", "global_order_chance", "jump_share"):
        part = json.loads(command(f"analyze school.csv --json --only '{only}' -o out").stdout)
        assert part.keys() >= set(only.split(", ")) and "area" not in part
        assert part == pytest.approx({"name": "school"} | {name: whole[name] for name in list(part)[1:]})
    assert {path.name for path in Path("out").glob("s*")} == {f"school_{ending}" for ending in TABLES}


@pytest.mark.parametrize("ending", [*TABLES, *FIGURES, *CONTROLLER])
def test_a_foreign_file_is_not_replaced(school, ending):
    Swarm(agents=10).to_run().save("run.npz")
    (foreign := Path(f"run_{ending}")).write_text("mine")
    result = command("analyze run.npz -o .")
    assert (result.exit_code, foreign.read_text()) == (2, "mine")
    assert "--force" in result.stderr
    assert len(list(Path().glob("run_*"))) == 1


def test_the_callers_global_state_is_left_alone(school):
    def state():
        loggers = [(log.level, log.handlers.copy()) for log in (logging.root, logging.getLogger("swarmcy"))]
        numpy = np.geterr(), np.getbufsize(), np.random.get_state()[1].tolist()  # noqa: NPY002
        return loggers, numpy, dict(dict.items(matplotlib.rcParams)), os.environ.copy()

    run = Swarm(agents=10, frames=2).advance(400).to_run()
    before = state()
    swarmcy.show_maps({"fish": analyze("school.csv").maps(), "run": swarmcy.controller_map(run)}, "maps.svg")
    swarmcy.show_history(swarmcy.history(run, 2), "history.svg")
    analyze(run)
    assert state() == before


def test_two_inputs_never_share_an_output(school):
    def analysed(day, more=""):
        assert command(f"analyze {day}/tank.csv -o out --only speed {more}").exit_code == 0
        return {path.name: pd.read_csv(path).individuals[0] for path in Path("out").glob("*_summary.csv")}

    for day, size in (("day1", 12), ("day2", 7)):
        Path(day).mkdir()
        read_tracks(school[:, :size]).to_csv(f"{day}/tank.csv", index=False)
    analysed("day1")
    both = {"tank_summary.csv": 12, "tank-2_summary.csv": 7}
    assert analysed("day2") == analysed("day1") == analysed("day2", "--force") == both
    Path("out/tank_summary.csv").write_text("edited")
    assert analysed("day1", "--force") == both


@pytest.mark.parametrize(
    ("settings", "page"), [(MeasureSettings, "descriptors"), (RegimeSettings, "regimes"), (TrackSettings, "tracks")]
)
def test_every_setting_is_documented(settings, page):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    documented = {name.lstrip("-").replace("-", "_") for name in re.findall(r"`([\w-]+)`", text)}
    assert documented >= settings.model_fields.keys()
