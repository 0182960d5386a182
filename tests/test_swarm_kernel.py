"""The compiled swarm against its NumPy twin, and against itself on every instruction set."""

import json

import numpy as np
import pytest
import swarm_twin as twin
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import KDTree
from swarm_variants import (
    BREEDING_KINDS,
    BREEDING_VARIANTS,
    CROWDS,
    GOLDEN,
    MECHANISMS,
    VARIANTS,
    allocentric,
    follow_nearest,
    outcomes,
    random_settings,
)

from swarmcy import Moment
from swarmcy.core import instruction_sets, load_kernel
from swarmcy.swarm import swarm as swarm_module
from swarmcy.swarm.start import swarm_key
from swarmcy.swarm.swarm import Swarm
from swarmcy.swarm.version import MODEL_VERSION


def users_turns(s, *frame):
    turns = np.zeros(s.agents)
    for _, agents, own in s.each_kind():
        if ":" in own.rule:
            turns[agents] = follow_nearest(Moment(*frame, s, 0, agents, own.rule_parameters))[agents]
    return turns


def assert_step_agrees(swarm):
    """Take one step, and check each phase given the kernel's outcome of the phase before.

    Return the share of agents that were checked: rounding may decide for one that has another at the edge of its view.
    """
    s, step = swarm.settings, swarm.step
    frame = positions, headings, neighbours = swarm.positions, swarm.headings, swarm.neighbours
    before = swarm.fitness * step if step else 0
    swarm.advance(1)

    edge_gaps = np.abs(twin.bearings(twin.as_chosen_on(s, positions), headings) - s.fov / 2)
    clear = (edge_gaps.min(1) > 1e-4) | (s.fov == 2 * np.pi)
    np.testing.assert_array_equal(neighbours[clear], twin.sense(s, positions, headings)[clear])
    scores = swarm.fitness * (step + 1) - before
    np.testing.assert_allclose(scores, twin.score(s, *frame), rtol=1e-5, atol=1e-4)

    wanted = twin.wanted_turns(s, *frame, swarm.genomes, users_turns(s, *frame))
    errors = np.abs(twin.wrap(swarm.headings - twin.turn(s, swarm_key(s), step, headings, wanted), 2 * np.pi))
    if (built_in := np.isin(twin.per_agent(s, "rule"), ["vicsek", "zones"])).any():
        # These sum 16-bit vectors, so a short sum has a rough direction; and turning about may go either way.
        lengths = np.abs(twin.rule_directions(s, *frame))
        errors *= np.where(built_in, np.minimum(lengths, 1) * (np.abs(wanted) < 3.14), 1)
    assert errors.max() < 2e-4

    moved, room = twin.move(s, positions, swarm.headings)
    decided = np.abs(room) > 1e-6 + s.box * (3e-7 if s.boundary == "disc" else 1e-9)
    assert np.abs(twin.wrap(swarm.positions - moved, s.box))[decided].max() < 2e-6
    return clear.mean()


@pytest.mark.parametrize("variant", VARIANTS + MECHANISMS, ids=str)
def test_steps_agree_with_the_twin(variant):
    swarm = Swarm(**allocentric(variant), interval=1000).advance(60)
    assert np.mean([assert_step_agrees(swarm) for _ in range(12)]) > 0.9


@pytest.mark.parametrize("instruction_set", instruction_sets())
def test_random_combinations_agree_with_the_twin(instruction_set, monkeypatch):
    monkeypatch.setattr(swarm_module, "load_kernel", lambda name: load_kernel(name, instruction_set))
    for seed in range(60):
        swarm = Swarm(**random_settings(seed) | {"interval": 1000}).advance(25)
        assert_step_agrees(swarm)


@pytest.mark.parametrize("instruction_set", instruction_sets())
@pytest.mark.parametrize(("agents", "moving", "kappa"), [(99, 1, 10), (99, 7, 6), (99, 30, 1), (301, 12, 3)])
def test_a_few_that_move_among_many_that_stand_agree_with_the_twin(instruction_set, agents, moving, kappa, monkeypatch):
    monkeypatch.setattr(swarm_module, "load_kernel", lambda name: load_kernel(name, instruction_set))
    kinds = {"a": {"speed": 0}, "b": {"count": moving, "speed": 4}}
    swarm = Swarm(agents=agents, kinds=kinds, kappa=kappa, box=10, fov=4)
    for _ in range(8):
        assert_step_agrees(swarm)
    swarm.positions = swarm.positions[[40, *range(1, 40), 0, *range(41, agents)]]
    assert_step_agrees(swarm)


@pytest.mark.parametrize("rule", ["vicsek", "zones"])
def test_a_rule_follows_hundreds_in_range_across_many_cells(rule):
    assert_step_agrees(Swarm(agents=900, box=12, rule=rule, sensing_range=3.5, repulsion_radius=0.1).advance(11))


@pytest.mark.parametrize("crowd", CROWDS, ids=str)
def test_a_crowd_on_either_side_of_the_scan_limit_agrees_with_the_twin(crowd):
    swarm = Swarm(**allocentric(crowd)).advance(30)
    for _ in range(4):
        assert_step_agrees(swarm)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 300), st.integers(1, 32), st.floats(0.05, 6.28), st.sampled_from([0.3, 2, 9]), st.booleans())
def test_any_size_and_view_agrees_with_the_twin(agents, kappa, fov, spacing, collisions):
    swarm = Swarm(
        agents=agents,
        kappa=min(kappa, agents - 1),
        fov=fov,
        neighbours="in_view",
        box=1 + spacing * agents**0.5,
        collisions=collisions,
    )
    assert_step_agrees(swarm.advance(15))


@pytest.mark.parametrize("fov", ["pi/2", "pi", "3pi/2", "2pi"])
def test_a_dense_cluster_across_a_corner_and_its_strays_agree_with_the_twin(fov):
    swarm = Swarm(agents=630, fov=fov, box=200, neighbours="in_view")
    lattice = np.indices((25, 25)).reshape(2, -1).T * 0.23 - 3
    jitter = np.random.default_rng(0).uniform(0, 0.02, lattice.shape)
    swarm.positions = np.vstack([lattice + jitter, swarm.positions[:5]])
    for _ in range(3):
        assert_step_agrees(swarm)


def test_a_large_swarm_that_the_user_spreads_out_finds_neighbours_beyond_its_last_ones():
    swarm = Swarm(agents=600, box=100)
    spread = swarm.positions
    swarm.positions = 0.3 * np.indices((24, 25)).reshape(2, -1).T
    swarm.advance(2).positions = spread
    assert_step_agrees(swarm)


@pytest.mark.parametrize("fov", [0.5, np.pi, 2 * np.pi])
def test_thousands_in_clusters_far_apart_sense_the_nearest_in_view_and_never_overlap(fov):
    swarm, random = Swarm(agents=4900, fov=fov, box=400, neighbours="in_view"), np.random.default_rng(1)
    lattice = np.indices((35, 35)).reshape(2, -1).T * 0.3 + random.uniform(0, 0.09, (4, 1225, 2))
    corners = np.array([[-5, -5], [60, 20], [200, 205], [330, 100]])
    swarm.positions = (lattice + corners[:, None]).reshape(-1, 2)
    positions, sample = swarm.advance(7).positions, random.choice(4900, 500, replace=False)
    apart = twin.offsets(positions[sample], positions, 400)
    in_view = (twin.bearings(apart, swarm.headings[sample]) <= fov / 2) & (apart != 0)
    expected = np.sort(np.where(in_view, np.abs(apart), np.inf))[:, :6]
    neighbours = swarm.neighbours[sample]
    sensed = np.where(neighbours < 0, np.inf, np.take_along_axis(np.abs(apart), neighbours, 1))
    np.testing.assert_allclose(sensed, expected, rtol=1e-6)
    assert not KDTree(positions, boxsize=400).query_pairs(0.2)


@pytest.mark.parametrize(("agents", "place"), [(5, 1), (100, 0), (600, 1)])
def test_ties_go_to_the_lower_index_and_coincident_agents_are_neighbours(agents, place):
    swarm = Swarm(agents=agents, kappa=3, box=16, fov="pi/2", collisions=False)
    swarm.positions = np.full((agents, 2), place)
    assert swarm.neighbours[[0, 2, 4]].tolist() == [[1, 2, 3], [0, 1, 3], [0, 1, 2]]
    np.testing.assert_allclose(swarm.advance(1).fitness, 5, rtol=1e-6)


@pytest.mark.parametrize("variant", BREEDING_VARIANTS + BREEDING_KINDS, ids=str)
def test_breeding_agrees_with_the_twin(variant):
    swarm = Swarm(interval=4, **allocentric(variant)).advance(4)
    s, age = swarm.settings, 4
    for generation in range(1, 25):
        genomes, fitness = swarm.genomes, swarm.fitness
        expected, shared, replaced = twin.breed(s, swarm_key(s), generation, genomes, fitness)
        scores = twin.score(s, swarm.positions, swarm.headings, swarm.neighbours)
        run = swarm.advance(1).to_run()
        np.testing.assert_allclose(swarm.genomes, expected, atol=1e-5)
        np.testing.assert_allclose(run.fitness_curve[-1], fitness.mean())
        np.testing.assert_allclose(run.shared_fitness_curve[-1], shared.mean(), rtol=1e-4)
        for name in set(run.kinds):
            np.testing.assert_allclose(run.fitness_curves[name][-1], fitness[run.kinds == name].mean())
        age = np.where(np.isin(np.arange(s.agents), replaced) | (s.fitness_since == "breeding"), 0, age)
        np.testing.assert_allclose(swarm.fitness, (fitness * age + scores) / (age + 1), rtol=1e-5)
        swarm.advance(3)
        age += 4


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"reading": "egocentric", "fov": "pi/2"},
        {"agents": 530, "box": 15},
        {"box": 2.6},
        {"kinds": {"fast": {"speed": 6}, "slow": {"count": 50, "speed": 0.5}}, "boundary": "box", "box": 5},
    ],
    ids=str,
)
def test_no_two_agents_ever_overlap(variant):
    run = Swarm(kappa=2, noise=0, frames=1000, frame_every=1, **allocentric(variant)).advance(10_000).to_run()
    period = run.settings.box if run.settings.boundary == "torus" else None
    gaps = [KDTree(frame, boxsize=period).query(frame, k=2)[0][:, 1].min() for frame in run.positions]
    assert 0.2 <= min(gaps) < 0.201


@pytest.mark.parametrize("instruction_set", instruction_sets())
def test_every_instruction_set_gives_the_bits_of_this_model_version(instruction_set, monkeypatch):
    """If bits are meant to change, change MODEL_VERSION. Record them, or new variants, with tests/swarm_variants.py."""
    monkeypatch.setattr(swarm_module, "load_kernel", lambda name: load_kernel(name, instruction_set))
    assert json.loads(GOLDEN.read_text()) == {"version": MODEL_VERSION, "outcomes": outcomes()}


def test_threefry_gives_the_published_answers():
    assert [int(w[0]) for w in twin.threefry(0x03707344_13198A2E, 0x243F6A88, 0x85A308D3)] == [0xC4923A9C, 0x483DF7A0]
    assert load_kernel("swarm").draw(0, 0, 1)[0][:, 0].tolist() == [0x6B200159, 0x99BA4EFE]


def test_normal_numbers_are_normal_and_independent():
    raw, normal = load_kernel("swarm").draw(12345, 7, 200_000)
    np.testing.assert_allclose(normal, twin.normal_pair(*raw), atol=5e-6)
    assert stats.kstest(normal.ravel(), "norm").pvalue > 0.01
    assert abs(np.corrcoef(normal)[0, 1]) < 0.01


def test_a_rules_angle_is_accurate_all_round():
    swarm = Swarm(
        agents=2000, kappa=1, box=400, rule="zones", alignment_radius=9, repulsion_radius=9, noise=0, omega=99
    )
    angles, centres = np.linspace(-np.pi, np.pi, 1000), np.indices((40, 25)).reshape(2, -1).T * 10
    swarm.positions = np.vstack([centres + np.column_stack([np.cos(angles), np.sin(angles)]), centres])
    assert np.abs(twin.wrap(swarm.advance(1).headings[:1000] - angles, 2 * np.pi)).max() < 6e-5


def test_tanh_is_accurate():
    swarm = Swarm(agents=2000, kappa=1, hidden=[], noise=0, output="turn", omega=1000)
    biases = np.linspace(-12, 12, 2000, dtype=np.float32)
    swarm.genomes, swarm.headings = np.outer(biases, [0, 0, 1]), np.zeros(2000)
    assert np.abs(twin.wrap(swarm.advance(1).headings / np.pi - np.tanh(biases), 2)).max() < 1e-6


@pytest.mark.parametrize("instruction_set", instruction_sets())
@pytest.mark.parametrize("seed", range(8))
def test_threads_change_no_bit(seed, instruction_set, monkeypatch):
    monkeypatch.setattr(swarm_module, "load_kernel", lambda name: load_kernel(name, instruction_set))
    settings = random_settings(seed) | {"agents": 600 + 37 * seed, "box": 20, "interval": 3, "hidden": [5, 3]}
    if seed % 2:
        settings |= {"rule": "network"}
    threaded = Swarm(**settings).advance(4, threads=2).advance(3, threads=3).advance(1)
    np.testing.assert_equal(threaded.to_run().arrays(), Swarm(**settings).advance(8).to_run().arrays())
