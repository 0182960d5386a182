"""A living swarm: advance it, read and write its state, save it."""

import math
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from swarmcy.core import load_kernel
from swarmcy.errors import UserError
from swarmcy.swarm import arena, start
from swarmcy.swarm.frames import has_network, kind_names
from swarmcy.swarm.functions import FitnessFunction, Functions, UserFunction, name_functions
from swarmcy.swarm.run import Run, new_provenance
from swarmcy.swarm.settings import MAX_RECORDED, SwarmSettings
from swarmcy.swarm.values import is_function_name

MAX_THREADS = 64
_PENDING = ("pending_positions", "pending_headings", "pending_neighbours")


class Swarm:
    """A swarm at step 0. Keywords override `settings`; `fitness` is a function of an `Interval`."""

    def __init__(
        self, settings: SwarmSettings | None = None, fitness: FitnessFunction | None = None, **overrides: Any
    ) -> None:
        overrides, functions = name_functions(overrides, fitness)
        s = settings.replace(**overrides) if settings else SwarmSettings.parse(overrides)
        self._prepare(s, functions)
        self._engine.pose[:] = start.random_pose(s)
        self._engine.genomes = start.starting_genomes(s)
        self._provenance = new_provenance(s.user_files())

    def _prepare(self, s: SwarmSettings, functions: Functions) -> None:
        self._settings, self._functions, self._kernel = s, functions, load_kernel("swarm")
        kinds = [kind for kind in s.each_kind() if kind.size]
        self._scorers, self._rules = (
            [UserFunction(name, kind, s, functions) for kind in kinds if is_function_name(getattr(kind.settings, name))]
            for name in ("fitness_function", "rule")
        )
        kept_frames = min(s.frames, MAX_RECORDED // (s.agents * (s.kappa + 3)))
        self._engine = self._kernel.Engine(s, start.swarm_key(s), arena.period(s), kept_frames)
        self._breeder = self._kernel.Breeder(self._engine)
        self._interval = self._kernel.Recording(s.interval if self._scorers else 0, s)
        self._moment = [_read_only(array[0]) for array in self._engine.moment.arrays]
        self._means: list[list[float]] = []  # of each breeding, and perhaps of one that an interrupt called off
        self._first_frame = 0  # frame n is the state after n × frame_every steps

    @classmethod
    def resume(cls, run: Run, fitness: FitnessFunction | None = None, **changes: Any) -> Self:
        """The swarm as it was saved. Only the frames to keep may change, since anything else would be another run."""
        changes, functions = name_functions(changes, fitness)
        settings = run.settings.replace(**changes)
        for name in changes.keys() - {"frames", "frame_every", "controller"}:
            old, new = getattr(run.settings, name), getattr(settings, name)
            if old != new and not (name != "genomes" and is_function_name(old) and is_function_name(new)):
                raise UserError(f"{name} cannot change in a continued run: replay its genomes instead")
        swarm = cls.__new__(cls)
        swarm.__setstate__((settings, functions, run))
        return swarm

    def __getstate__(self) -> tuple[SwarmSettings, Functions, Run]:
        """A copy or a pickle is a saved run, resumed."""
        return self._settings, self._functions, self.to_run()

    def __setstate__(self, state: tuple[SwarmSettings, Functions, Run]) -> None:
        settings, functions, run = state
        self._prepare(settings, functions)
        engine = self._engine
        engine.step, engine.generation, engine.genomes = run.settings.steps, len(run.fitness_curve), run.genomes
        for name in ("pose", "score", "total", "age"):
            getattr(engine, name)[:] = run.state[name]
        for name, array in zip(_PENDING, self._interval.arrays, strict=True):
            array[: len(run.state[name])] = run.state[name]
        of_kinds = run.fitness_curves.values() if settings.kinds else []
        self._means = np.column_stack([run.fitness_curve, run.shared_fitness_curve, *of_kinds]).tolist()
        self._restore_frames(run)
        self._provenance = new_provenance(continued=run.provenance)
        self._check_functions(run)

    def _restore_frames(self, run: Run) -> None:
        """Keep those that lead up to the present without a gap."""
        s, kept = self._settings, self._engine.kept_poses
        saved = {step: index for index, step in enumerate(run.frame_steps.tolist())}
        self._first_frame = math.ceil(self.step / s.frame_every)
        for frame in reversed(self._frame_numbers(0, self._first_frame)):
            if (index := saved.get(frame * s.frame_every)) is None:
                break
            kept[frame % len(kept), :2] = arena.to_counts(run.positions[index].T, arena.period(s))
            kept[frame % len(kept), 2] = arena.to_counts(run.headings[index], math.tau)
            self._first_frame = frame

    def _check_functions(self, run: Run) -> None:
        """Refuse users' functions that do not give what they gave when `run` was saved."""
        if not (self.step and self._settings.user_functions()):
            return
        # Only the steps since the last breeding are scored again, and they are a small part of a long life.
        tolerance = 1e-6 * self._recent_steps() / (self._engine.age + self._recent_steps())
        fitness, turns = self.fitness, self._present_turns()
        if np.allclose(fitness, run.final_fitness, tolerance, 0, equal_nan=True) and np.allclose(
            turns, run.state.get("turns", 0)
        ):
            return
        if np.array_equal(fitness, self.fitness, equal_nan=True) and np.array_equal(turns, self._present_turns()):
            raise UserError(
                f"{' or '.join(self._settings.user_functions())} no longer gives what it gave in this run, and cannot "
                "change midway: restore it, or replay the run's genomes instead"
            )
        self._provenance["from_seed"] = False  # it disagrees with itself, so it draws random numbers of its own

    def advance(self, steps: int, after_interval: Callable[["Swarm"], object] | None = None, threads: int = 1) -> Self:
        """Take `steps` more steps, breeding on the way. `after_interval` is called before each breeding.

        A swarm of over 512 agents can use several `threads`, which changes no bit.
        """
        s, engine, end = self._settings, self._engine, self.step + steps
        if threads not in range(1, MAX_THREADS + 1):
            raise UserError(f"threads = {threads!r} is not allowed: it must be from 1 to {MAX_THREADS}")
        if steps < 0:
            raise UserError(f"steps = {steps} is not allowed: a swarm cannot go back")
        if not isinstance(end, int) or end > s.steps:
            end = s.replace(steps=end).steps
        while engine.step < end:
            engine.use_threads(threads)
            if breeds := self._recent_steps() == s.interval:
                self._means[engine.generation :] = [self._breeder.breed(self._recent_scores())]
            engine.advance(
                min(end, (engine.step // s.interval + 1) * s.interval),
                self._breeder if breeds else None,
                self._interval if self._scorers else None,
                self._ask_rules if self._rules else None,
            )
            if after_interval and engine.step % s.interval == 0:
                after_interval(self)
        return self

    def to_run(self) -> Run:
        """Everything about the swarm so far, to measure or to save."""
        s, engine = self._settings, self._engine
        end = self.step // s.frame_every + 1
        steps = [frame * s.frame_every for frame in self._frame_numbers(self._first_frame, end)] or [self.step]
        positions, headings, neighbours = self._frames(steps)
        means = np.reshape(self._means[: engine.generation], (-1, 2 + len(s.kinds or ())))
        state = {name: getattr(engine, name) for name in ("pose", "score", "total", "age")}
        state |= dict(zip(_PENDING, self._recent_frames(), strict=True))
        if s.kinds:
            state["kind_curves"] = means[:, 2:]
        if self._rules:
            state["turns"] = self._present_turns()
        from_seed = (
            self._provenance["from_seed"]
            and self._first_frame <= self._frame_numbers(0, end).start
            and all(function.is_as_named() for function in self._scorers + self._rules)
        )
        return Run(
            settings=s.replace(steps=self.step),
            provenance=self._provenance | {"from_seed": from_seed},
            frame_steps=np.array(steps),
            positions=positions,
            headings=headings,
            neighbours=neighbours.astype(np.min_scalar_type(-s.agents)),
            genomes=engine.genomes,
            final_fitness=self.fitness,
            fitness_curve=means[:, 0],
            shared_fitness_curve=means[:, 1],
            state={name: array.copy() for name, array in state.items()},
        )

    @property
    def settings(self) -> SwarmSettings:
        return self._settings

    @settings.setter
    def settings(self, settings: SwarmSettings) -> None:
        raise UserError("a swarm's settings cannot change: use swarmcy.replay(swarm.to_run(), noise=...) or the like")

    @property
    def step(self) -> int:
        """The steps taken."""
        return self._engine.step

    @property
    def kinds(self) -> np.ndarray:
        """(agent,): the name of each agent's kind."""
        return kind_names(self._settings)

    @property
    def positions(self) -> np.ndarray:
        """(agent, xy), in [0, box). Assign a whole array to change them."""
        return self._present()[0]

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        counts = arena.checked_counts(self._settings, _checked("positions", positions, self._settings.agents, 2))
        self._provenance["from_seed"] = False
        self._engine.pose[:2] = counts.T

    @property
    def headings(self) -> np.ndarray:
        """(agent,), in [-π, π). Assign a whole array to change them."""
        return self._present()[1]

    @headings.setter
    def headings(self, headings: ArrayLike) -> None:
        counts = arena.to_counts(_checked("headings", headings, self._settings.agents), math.tau)
        self._provenance["from_seed"] = False
        self._engine.pose[2] = counts

    @property
    def genomes(self) -> np.ndarray:
        """(agent, gene): for each layer its weights, as (inputs, units), then its biases. Assign a whole array."""
        return _read_only(self._engine.genomes)

    @genomes.setter
    def genomes(self, genomes: ArrayLike) -> None:
        genomes = _checked("genomes", genomes, self._settings.agents, self._settings.genes)
        self._provenance["from_seed"] = False
        self._engine.genomes = np.where(has_network(self._settings)[:, None], genomes, 0)

    @property
    def neighbours(self) -> np.ndarray:
        """(agent, slot): the agent sensed, nearest first, or -1."""
        return self._present()[2]

    @property
    def fitness(self) -> np.ndarray:
        """(agent,): the mean score so far; missing before an agent's first step."""
        engine, steps = self._engine, self._recent_steps()
        try:
            scores = self._recent_scores() if steps else 0
        except Exception as error:
            # A function that needs several steps, for a displacement say, must not keep a run from being saved.
            if steps == self._settings.interval or (steps > 1 and not engine.generation):
                raise
            warnings.warn(f"the last {steps} steps are left out of the fitness: {error}", stacklevel=2)
            scores, steps = 0, 0
        with np.errstate(invalid="ignore"):
            return (engine.total + scores) / (engine.age + steps)

    def _recent_steps(self) -> int:
        """Since the last breeding."""
        return self._engine.step - self._engine.generation * self._settings.interval

    def _recent_frames(self) -> list[np.ndarray]:
        return [_read_only(array[: self._recent_steps()]) for array in self._interval.arrays]

    def _recent_scores(self) -> np.ndarray:
        """(agent,): summed over the recent steps."""
        scores, steps = self._engine.score.astype(float), self._recent_steps()
        for function in self._scorers:
            scores[function.kind.agents] = function(self._recent_frames(), self.step - steps) * steps
        return scores

    def _ask_rules(self) -> None:
        for rule in self._rules:
            self._engine.users_turns[rule.kind.agents] = rule(self._moment, self._engine.step)

    def _present_turns(self) -> np.ndarray:
        """What users' rules would answer now, one kind after another."""
        return np.concatenate([[], *(rule(self._present(), self.step) for rule in self._rules)])

    def _frame_numbers(self, first: int, end: int) -> range:
        """Those between `first` and `end` that the settings keep."""
        return range(max(first, end - self._settings.frames), end)

    def _frames(self, steps: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Positions, headings and neighbours after each of `steps`, which are kept frames or the present."""
        engine, frames = self._engine, self._kernel.Recording(len(steps), self._settings)
        for index, step in enumerate(steps):
            kept = engine.kept_poses[step // self._settings.frame_every % len(engine.kept_poses)]
            engine.record(engine.pose if step == engine.step else kept, frames, index)
        return frames.arrays

    def _present(self) -> list[np.ndarray]:
        return [_read_only(array[0]) for array in self._frames([self.step])]


def _checked(name: str, values: ArrayLike, *shape: int) -> np.ndarray:
    array = np.asarray(values, float)
    if array.shape != shape:
        raise UserError(f"{name} must have shape {shape}, not {array.shape}")
    if not (np.abs(array) < 1e9).all():
        raise UserError(f"{name} must be finite and below 1e9")
    return array


def _read_only(array: np.ndarray) -> np.ndarray:
    """So that writing into a copy fails rather than does nothing."""
    array.flags.writeable = False
    return array
