"""A first run with the declared values, from which a widget takes its duration, its frame and its scales."""

import math
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import sympy as sp

from ...mechanisms.placing import Placement
from ...simulation import Run, SimulationError, System
from ._skeleton import Skeleton

SAMPLES, POSES, MOST_RUNS = 121, 40, 8
LONGEST = 10  # seconds
TURNS, SWINGS, TRAVEL = 4, 10, 1.5  # enough to see: turns, changes of direction, or a slide in arm's lengths
NUDGE = 1e-3


class Trial:
    def __init__(self, skeleton: Skeleton, system: System) -> None:
        self.skeleton, self.system, mechanism = skeleton, system, skeleton.mechanism
        self.moving = list(skeleton.moved_by.values())
        start = system.simulate([0])
        self.start = mechanism.placed(self._values(start, 0))
        spans = [np.linalg.norm(self.start.vector(arm.solid, arm.at)) for arm in skeleton.arms]
        spans += [2 * self.start.value(wheel.radius) for wheel in skeleton.wheels]
        self.reach = float(max(spans))
        self.duration, self.run = self._long_enough(start)
        instants = np.unique(np.linspace(0, len(self.run.t) - 1, POSES).astype(int))
        self._poses = [self._values(self.run, i) for i in instants]
        self.last = mechanism.placed(self._poses[-1])
        self._poses += self._swept()
        self._placed = [mechanism.placed(pose) for pose in self._poses]
        self._nudged = cache(self._nudge)
        geometry = [
            *(length for arm in skeleton.arms for length in arm.at),
            *(w.radius for w in skeleton.wheels),
        ]
        used = {symbol.name for length in geometry for symbol in length.free_symbols}
        self._lengths = [p for p in system.parameters if p.name in used and p.unit == "m" and p.value]

    def largest(self, measure: Callable[[Placement], float]) -> sp.Expr:
        """Over all the poses, as a formula that follows the lengths to the first order."""
        index = int(np.argmax([measure(placed) for placed in self._placed]))
        value = measure(self._placed[index])
        slopes = {
            p.symbol: round((measure(self._nudged(index, p.name)) - value) / (NUDGE * p.value), 3)
            for p in self._lengths
        }
        rest = value - sum(slope * self.system.values[symbol.name] for symbol, slope in slopes.items())
        return sp.Add(float(f"{rest:.4g}"), *(slope * symbol for symbol, slope in slopes.items()))

    def peak(self, formulas: list[np.ndarray]) -> float:
        """The largest norm of these vectors during the run."""
        names = {"t": self.run.t, **self.system.values, **self.run.values}
        squares = sp.Tuple(*(vector @ vector for vector in formulas))
        symbols = list(squares.free_symbols)
        found = sp.lambdify(symbols, squares, cse=True)(*(names[symbol.name] for symbol in symbols))
        return math.sqrt(max((float(np.nanmax(square)) for square in found), default=0))

    def _values(self, run: Run, index: int) -> dict[str, float]:
        return {**self.system.values, **{j.by.name: float(run[j.by.name][index]) for j in self.moving}}

    def _long_enough(self, run: Run) -> tuple[float, Run]:
        """From a guess that the start gives, so that a fast machine is not run for ten seconds."""
        paces = [abs(run[f"{q}_dot"][0]) / enough for q, enough in self._enough.items()]
        paces += [math.sqrt(abs(run[f"{q}_ddot"][0]) / enough / 2) for q, enough in self._enough.items()]
        wanted = 0.6 / max(*paces, 0.6)
        for _ in range(MOST_RUNS):
            duration = float(f"{min(wanted, LONGEST):.2g}")
            try:
                run = self.system.simulate(np.linspace(0, duration, SAMPLES))
            except SimulationError:  # the player shows it as far as it goes, and says why
                break
            progress = self._progress(run)
            if progress.max() > 1.3:
                wanted = run.t[np.argmax(progress > 1)]
            elif progress.max() > 0.75 or run.stopped_by or duration == LONGEST:
                break
            else:
                wanted = duration / max(0.15, progress.max()) ** 0.75
        return duration, run

    @cached_property
    def _enough(self) -> dict[sp.Symbol, float]:
        """How far each coordinate that counts must go. A rotor that something carries may spin on."""
        skeleton, free, enough = self.skeleton, self.skeleton.mechanism.coordinates, {}
        for joint in (joint for joint in self.moving if joint not in skeleton.closing):
            if joint.contact:
                enough[joint.by] = math.tau
            elif joint.turns and joint.by in free:
                spins = skeleton.is_rotor(joint.second) and joint.first not in skeleton.still
                enough[joint.by] = math.tau * TURNS * (8 if spins else 1)
            elif not joint.turns and (joint.by in free or not skeleton.has_loop):
                enough[joint.by] = TRAVEL * (self.reach or 1)
        return enough or {free[0]: math.tau * TURNS}

    def _progress(self, run: Run) -> np.ndarray:
        """It reaches 1 when there has been enough to see."""
        shares = []
        for q, enough in self._enough.items():
            position, rate = run[q.name], run[f"{q}_dot"]
            moves = np.where(abs(rate) > 1e-6 * enough, rate, 0)
            shares += [
                abs(position - position[0]) / enough,
                np.cumsum([0, *(moves[1:] * moves[:-1] < 0)]) / SWINGS,
            ]
        return np.max(shares, axis=0)

    def _swept(self) -> list[dict[str, float]]:
        """The free pivots at any angle: the reader may start them anywhere."""
        mechanism, random = self.skeleton.mechanism, np.random.default_rng(0)
        free = [j.by.name for j in self.moving if j.kind == "pivot" and j.by in mechanism.coordinates]
        poses = []
        for i in range(POSES if free else 0):
            angles = [math.tau * i / POSES, *(random.uniform(0, math.tau, len(free)) * (i % 5 > 0))]
            pose = self._poses[i % len(self._poses)]
            poses += self._closed(pose | dict(zip(free, angles, strict=False)), pose)
        return poses

    def _closed(self, values: dict[str, float], near: dict[str, float]) -> list[dict[str, float]]:
        if not self.skeleton.has_loop:
            return [values]
        ways = self.skeleton.mechanism.closed(values)
        return sorted(ways, key=lambda way: self._distance(way, near))[:1]

    def _distance(self, pose: dict[str, float], other: dict[str, float]) -> float:
        gaps = [(pose[joint.by.name] - other[joint.by.name], joint.turns) for joint in self.moving]
        return sum(
            abs(math.remainder(gap, math.tau) if turns else gap / (self.reach or 1)) for gap, turns in gaps
        )

    def _nudge(self, index: int, name: str) -> Placement:
        pose = self._poses[index]
        closed = self._closed(pose | {name: pose[name] * (1 + NUDGE)}, pose)
        return self.skeleton.mechanism.placed(closed[0] if closed else pose)
