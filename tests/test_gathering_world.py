import math
from random import Random

import gathering_twin as twin
import numpy as np
import pytest

from swarmcy.core import instruction_sets, load_kernel
from swarmcy.gathering.controller import build_controller
from swarmcy.gathering.genome import BIAS, KINDS, LEFT, RIGHT, Genome, Link, Sensor
from swarmcy.gathering.layouts import Layout, draw_layout, training_layouts, unseen_layouts
from swarmcy.gathering.operators import Breeder, Innovations
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.gathering.world import performance, run_trial, start_lifetime
from swarmcy.studies.gathering_paper.calibration import published_genome

DEFAULTS, TRUE_SENSORS = GatheringSettings(), GatheringSettings(sensor_faults=False)
# More than 32 of each, which is where the kernel's tables and bit sets go on into a second group.
CROWDED = GatheringSettings.parse(
    {"robots": 37, "blocks": {"small": 15, "large": {"count": 10, "speed": 0.1}, "medium": {"count": 15, "side": 2}}}
)


def tangled_genome(seed):
    """Many sensors, hidden nodes and loops, with a bias that keeps the robots moving."""
    breeder = Breeder(GatheringSettings(initial_links=1), Innovations(), Random(seed))
    genome = breeder.first_genome()
    for _ in range(5):
        genome = breeder.add_link(breeder.add_link(breeder.add_node(breeder.add_sensor(genome))))
    links = [link._replace(weight=0.8 if link.source == BIAS else link.weight / 4) for link in genome.links]
    return genome._replace(links=tuple(links))


def short_sighted(genome):
    return genome._replace(sensors=tuple(sensor._replace(range=0.01 * sensor.node) for sensor in genome.sensors))


def driver(left, right, sensor=None):
    """Constant drives, with a sensor that is read but has no effect."""
    biases = [Link(BIAS, wheel, math.atanh(0.999999 * drive) / 2.45) for wheel, drive in ((LEFT, left), (RIGHT, right))]
    return build_controller(Genome((sensor or Sensor(3, "zone"),), (*biases, Link(3, LEFT, 0))))


def block(x, y, side=0.4, team=1, angle=0):
    return x, y, angle, side, team, 0.04


TWIN_CASES = {
    "published": (published_genome("C"), DEFAULTS, 1200),
    "ten sensors": (tangled_genome(3), DEFAULTS.replace(environment="medium", robots=16), 200),
    "crowded, as the paper reads": (tangled_genome(4), CROWDED.replace(reading="paper"), 200),
    "crowded": (tangled_genome(2), CROWDED, 200),
    "collapsed sectors": (short_sighted(tangled_genome(3)), CROWDED, 200),
}


def state(lifetime):
    """Under the twin's names."""
    x, y, cos, sin, holds, velocity_x, velocity_y, spin = np.array(lifetime.robots()).T
    robots = {"place": x + 1j * y, "heading": cos + 1j * sin, "velocity": velocity_x + 1j * velocity_y, "spin": spin}
    x, y, cos, sin, in_zone = np.array(lifetime.blocks()).T
    blocks = {"centre": x + 1j * y, "facing": cos + 1j * sin, "in_zone": in_zone.astype(bool)}
    return robots | {"holds": holds.astype(int)} | blocks


def sensors_of(genome):
    return sorted(genome.mounted_sensors, key=lambda sensor: KINDS.index(sensor.kind))


@pytest.mark.parametrize("case", TWIN_CASES)
def test_every_step_agrees_with_the_twin(case):
    genome, settings, steps = TWIN_CASES[case]
    layout, sensors = draw_layout(settings, "twin"), sensors_of(genome)
    ours, theirs = start_lifetime(build_controller(genome), layout, settings), twin.World(layout, settings)
    errors = []
    for step in range(steps):
        sensed = np.array(ours.sensor_values()).T
        errors += [abs(sensed - [theirs.read(sensor) for sensor in sensors])[:, theirs.holds < 0].ravel()]
        theirs.step(*twin.wheels(genome, {sensor.node: row for sensor, row in zip(sensors, sensed, strict=True)}))
        ours.advance(1)
        for name, value in state(ours).items():
            assert abs(1.0 * value - getattr(theirs, name)).max() < 2e-4, (step, name)
            setattr(theirs, name, value)  # the motion is chaotic, so rounding must not add up
    assert np.mean(np.concatenate(errors) > 1e-3) < 2e-4  # single precision can tip a ray over a corner
    assert (theirs.in_zone if case == "published" else theirs.holds >= 0).any()


MOUNT = 20.15  # of a forward sensor on a robot at (20, 20) that faces along x
PEAK = 6.64 * 3**1.5 * math.exp(-1.5) / 7.52


@pytest.mark.parametrize(
    ("kind", "reach", "robots", "blocks", "expected"),
    [
        ("ultrasonic", 10, [], [], 0),
        ("ultrasonic", 10, [], [block(MOUNT + 4.2, 20)], 0.6 / 0.95),
        ("ultrasonic", 10, [], [block(MOUNT + 0.6, 20)], 1),
        ("ultrasonic", 10, [], [block(MOUNT + 4, 20, angle=math.pi / 4)], (0.6 + 0.02 * math.sqrt(2)) / 0.95),
        ("ultrasonic", 10, [], [block(MOUNT + 10.3, 20)], 0),
        ("ultrasonic", 10, [], [block(MOUNT + 4, 21)], 0),  # between two rays
        ("ultrasonic", 10, [], [block(MOUNT + 3.2, 20 + 3 * math.tan(0.5))], (1 - 0.3 / math.cos(0.5)) / 0.95),
        ("ultrasonic", 10, [(MOUNT + 4, 21)], [], (1 - (math.sqrt(17) - 0.15) / 10) / 0.95),  # robots need no ray
        ("ultrasonic", 10, [(MOUNT + 4, 23), (19, 20)], [], 0),
        ("ultrasonic", 25, [], [], (1 - (40 - MOUNT) / 25) / 0.95),
        ("infrared", 10, [], [block(MOUNT + 0.35, 20)], min(1, PEAK)),
        ("infrared", 10, [], [block(MOUNT + 0.7, 20)], 6.64 * 10**1.5 * math.exp(-5) / 7.52),
        ("infrared", 10, [], [block(MOUNT + 0.2, 20)], 0),
        ("colour", 10, [], [block(MOUNT + 4.2, 20)], 0.7),
        ("colour", 10, [(MOUNT + 2, 20.5)], [block(MOUNT + 4.2, 20)], 0),
        ("colour", 10, [(MOUNT + 6, 20.5)], [block(MOUNT + 4.2, 20)], 0.7),
        ("colour", 25, [], [], 0.5 * (40 - MOUNT) / 25),
        ("camera", 10, [], [], 0),
        ("camera", 10, [], [block(24, 20, team=3), block(28, 20, team=2)], 1 / 5),  # nothing is occluded
        ("camera", 10, [(23, 21), (33, 20)], [block(24, 20, team=3)], 2 / 3),
        ("camera", 10, [(23, 21)], [block(24, 20, team=2)], 1),
        ("camera", 10, [(23, 21)], [block(24, 20)], 0),
    ],
)
def test_true_sensors_in_known_scenes(kind, reach, robots, blocks, expected):
    layout = Layout([(20, 20, 0), *((x, y, 0) for x, y in robots)], blocks)
    lifetime = start_lifetime(driver(0, 0, Sensor(3, kind, 0, 0, reach, 1)), layout, TRUE_SENSORS)
    assert lifetime.sensor_values()[0][0] == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize(
    ("fov", "robots", "blocks", "true", "faulty"),
    [
        (1, [], [], 40 - MOUNT, math.hypot(40 - MOUNT, math.tan(0.5))),  # a wall, measured to one side of the axis
        (3, [], [], 40 - MOUNT, math.hypot(40 - MOUNT, math.tan(1.5))),
        (1, [], [block(MOUNT + 3.2, 20 + 3 * math.tan(0.5))], 3 / math.cos(0.5), 3),  # projected on the axis
        (3, [(MOUNT + 3, 16)], [], 4.85, 4.85),
        (3, [(MOUNT + 3, 24), (MOUNT + 6, 12)], [], 4.85, 9.85),  # the left of a wide sector is cut off
    ],
)
def test_the_authors_sensor_faults(fov, robots, blocks, true, faulty):
    layout = Layout([(20, 20, 0), *((x, y, 0) for x, y in robots)], blocks)
    controller = driver(0, 0, Sensor(3, "ultrasonic", 0, 0, 19.9, fov))
    for settings, distance in ((TRUE_SENSORS, true), (DEFAULTS, faulty)):
        value = start_lifetime(controller, layout, settings).sensor_values()[0][0]
        assert 19.9 * (1 - 0.95 * value) == pytest.approx(distance, abs=3e-3)


@pytest.mark.parametrize(
    ("reach", "fov", "collapses"),
    [(0.01, 2, True), (0.049, 2, True), (0.051, 2, False), (0.49, 0.1, True), (0.51, 0.1, False), (0.1, 0.52, False)],
)
def test_a_tiny_sector_collapses_into_a_square_as_in_the_authors_engine(reach, fov, collapses):
    """The robots look away from a wall, which the square of 2 m reaches with a side, with a corner, or not at all."""
    layout = Layout([(0.99, 10, 0), (1.4, 20, math.pi / 4), (1.01, 30, 0)], [])
    controller = driver(0, 0, Sensor(3, "colour", 0, 0, reach, fov))
    assert start_lifetime(controller, layout, DEFAULTS).sensor_values() == [[collapses / 2], [collapses / 2], [0]]
    assert start_lifetime(controller, layout, TRUE_SENSORS).sensor_values() == [[0], [0], [0]]


def test_bearing_places_a_sensor_and_orientation_turns_it():
    sensor = Sensor(3, "colour", math.pi / 2, -math.pi / 2, 10, 1)  # on the left side, looking ahead
    layout = Layout([(20, 20, math.pi / 2)], [block(19.7, 25.2), block(20.1, 22.2)])
    assert start_lifetime(driver(0, 0, sensor), layout, DEFAULTS).sensor_values() == [[pytest.approx(0.75)]]


def test_the_zone_detector_looks_just_ahead():
    layout = Layout([(20, 4.1, -math.pi / 2), (20, 3.9, math.pi / 2), (9.9, 2, 0), (29.9, 2, 0)], [])
    assert start_lifetime(driver(0, 0), layout, DEFAULTS).sensor_values() == [[1], [0], [1], [0]]


@pytest.mark.parametrize(
    ("left", "right", "advance", "turn"),
    [
        (1, 1, 0.0704, 0),
        (-1, -1, -0.0704, 0),
        (0.6, 0.6, 0.0352, 0),
        (0.1, 0.1, 0, 0),
        (-0.3, 0.3, 0, 0),
        (-0.5, 0.5, 0, 0.045),
        (-0.75, 0.75, 0, 0.262),
        (1, -1, 0, -1.33),
    ],
)
def test_mean_speeds_are_those_measured_in_the_authors_simulator(left, right, advance, turn):
    moves = []
    for noise in range(16):
        layout = Layout([(20, 20, noise * math.pi / 8)], [block(2, 2)], noise)
        lifetime = start_lifetime(driver(left, right), layout, DEFAULTS)
        for _ in range(200):
            lifetime.advance(1)
            _, _, cos, sin, _, velocity_x, velocity_y, spin = lifetime.robots()[0]
            moves.append((velocity_x * cos + velocity_y * sin, spin))
    assert np.mean(moves, axis=0) == pytest.approx([advance, turn], rel=0.1, abs=1e-3)


def after(steps, drive, robots, blocks, noise=0):
    lifetime = start_lifetime(driver(drive, drive), Layout(robots, blocks, noise), DEFAULTS)
    lifetime.advance(steps)
    return lifetime


@pytest.mark.parametrize(("team", "present"), [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)])
def test_a_full_team_carries_a_block_and_one_that_is_a_robot_short_creeps(team, present):
    robots = [(x, 20.42, -math.pi / 2) for x in (20, 19.65, 20.35)[:present]]  # deep enough in it to grip
    lifetime = after(800, 0, robots, [block(20, 20, 0.8, team)])
    x, y, *_, in_zone = lifetime.blocks()[0]
    crept = 800 * twin.CREEP + twin.JOLT * 0.13  # the last robot to grip was 0.13 deep
    assert (x, y) == pytest.approx((20, {0: 3.55, 1: 20 - crept, 2: 20}[team - present]), abs=0.06)
    assert in_zone == lifetime.over == (team == present) or team - present == 2
    assert [robot[4] for robot in lifetime.robots()] == [-1 if team == present else 0] * present


def test_a_robot_bounces_off_a_wall_and_one_that_turns_gently_stays_there():
    lifetime = start_lifetime(driver(0.2, 1), Layout([(39.5, 20, 0)], [block(2, 2)]), DEFAULTS)
    x, _, cos, _, _, velocity, *_ = np.array([lifetime.advance(1) or lifetime.robots()[0] for _ in range(1000)]).T
    assert 39.5 <= x.min() < x.max() <= 39.85
    assert velocity.min() < -0.03
    assert cos.min() > 0.8


def test_a_later_robot_grips_only_the_face_that_the_first_chose():
    lifetime = after(1, 0, [(19.58, 20, 0), (20.2, 20.42, -math.pi / 2), (19.8, 20.42, 0)], [block(20, 20, 0.8, 3)])
    assert [robot[4] for robot in lifetime.robots()] == [-1, 0, 0]


@pytest.mark.parametrize(("second", "joins"), [(19.9, True), (19.66, False)])
def test_a_later_robot_must_be_near_a_free_slot(second, joins):
    """The first robot hits the left half of the face and takes its slot, at 19.75. The other slot is at 20.25."""
    robots = [(19.75, 20.52, -math.pi / 2), (second, 20.52, -math.pi / 2)][::-1]  # the last is served first
    lifetime = after(1, 0, robots, [block(20, 20, 1, 2)])
    assert [robot[4] for robot in lifetime.robots()] == [0 if joins else -1, 0]


def test_a_block_in_the_zone_is_not_gripped_and_stops_counting_when_shoved_out():
    blocks = [block(20, 3.7), block(2, 30)]
    assert after(1, 1, [(20, 3, math.pi / 2)], blocks).blocks()[0][-1]
    assert not after(10, 1, [(20, 3, math.pi / 2)], blocks).blocks()[0][-1]


def test_a_lifetime_stops_early_only_if_nothing_would_move_again():
    settings = GatheringSettings(environment="difficult", robots=3)
    breeder, stopped = Breeder(settings, Innovations(), Random(0)), 0
    for layout in unseen_layouts(settings, 40):
        genome = breeder.first_genome()
        ours, theirs = start_lifetime(build_controller(genome), layout, settings), twin.World(layout, settings)
        ours.advance(settings.steps)
        if ours.over:
            stopped += 1
            vars(theirs).update(state(ours))
            for _ in range(12):
                theirs.step(*twin.wheels(genome, {each.node: theirs.read(each) for each in sensors_of(genome)}))
            free = theirs.holds < 0
            assert theirs.place[free] == pytest.approx(state(ours)["place"][free])
            assert theirs.heading == pytest.approx(state(ours)["heading"])
    assert stopped >= 2


@pytest.mark.parametrize("instruction_set", instruction_sets())
@pytest.mark.parametrize("settings", [DEFAULTS, TRUE_SENSORS, CROWDED], ids=["usual", "true sensors", "crowded"])
def test_instruction_sets_and_pauses_change_no_bit(instruction_set, settings):
    def outcome(build, genome, pauses):
        arguments = build_controller(genome), draw_layout(settings, "bits"), settings.zone, settings.sensor_faults
        lifetime = load_kernel("gathering", build).Lifetime(*arguments)
        values = [lifetime.advance(3000 // pauses) or lifetime.sensor_values() for _ in range(pauses)]
        return lifetime.robots(), lifetime.blocks(), values[-1]

    for genome in [*map(tangled_genome, range(4)), *map(published_genome, "AE")]:
        assert outcome(instruction_set, genome, 30) == outcome(None, genome, 1)


def test_the_score_counts_value_and_rewards_only_a_complete_delivery():
    assert performance([True] * 15, 10_000, DEFAULTS) == pytest.approx(100 / 110)
    assert performance([True] * 15, 4_400, DEFAULTS) == pytest.approx(0.96)
    assert performance([False] + [True] * 14, 10, DEFAULTS) == pytest.approx(90 / 110)
    assert performance([True] * 15, 5_000, GatheringSettings(reading="paper")) == pytest.approx(110 / 120)


def test_layouts_keep_bodies_apart_and_out_of_the_zone():
    world = twin.World(draw_layout(CROWDED, "any"), CROWDED)
    assert not world.pushes_from_blocks().any()
    assert not world.pushes_from_robots().any()
    bodies = np.concatenate([world.place, world.centre])
    assert not ((abs(bodies.real - 20) < 10) & (bodies.imag < 4)).any()


def test_layouts_are_new_each_generation_or_one_for_the_run():
    fixed = GatheringSettings(layouts="fixed")
    assert training_layouts(fixed, 7) == training_layouts(fixed, 0)
    assert len({each.robots[0] for each in training_layouts(fixed, 0)}) == 1
    assert len(set(run_trial(build_controller(published_genome("A")), training_layouts(fixed, 0), fixed)[0])) > 1
    layouts = [*training_layouts(DEFAULTS, 0), *training_layouts(DEFAULTS, 1), *unseen_layouts(DEFAULTS, 5)]
    assert len({layout.robots[0] for layout in layouts}) == 15
