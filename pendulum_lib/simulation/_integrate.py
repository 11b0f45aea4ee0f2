"""Run a system to the last of the times asked for, and record it at each."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._adaptive import FIRST_STEP, AdaptiveSteps, is_stiff
from ._calculus import JOLT
from ._compiled import WORTH_A_TRY
from ._kernels import FINISHED, STAGES, TIRED
from ._request import ADAPTIVE, MAX_COMPILED_STEPS, MAX_STEPS
from ._run import Named, Run, SimulationError
from ._schemes import SCHEMES
from ._stepping import TOLERANCE, FixedSteps, Step
from ._walk import Walk
from .codegen import Array

if TYPE_CHECKING:
    from ._system import System

PACE_CHECK = 2_500  # steps between two estimates of the work left
HOPE = 100_000  # steps granted to a run that an event may yet stop
OUTPUTS_AT_ONCE = 4_096


class Integration:
    """One run, from t = 0 to the last of `times`."""

    def __init__(self, system: "System", times: Array, method: str, step: float | None) -> None:
        self.system, self.times, self.last = system, times, float(times[-1])
        self.leaps = method == "gauss" and step is None and bool(system.states)
        # An event that falls on the last time counts, on whichever side of it rounding puts it.
        end = self.last * (1 + TOLERANCE)
        scale = np.array([state.scale for state in system.states], dtype=float)
        fixed = method != ADAPTIVE and step and FixedSteps(SCHEMES[method], float(step), scale, end)
        self.walk = Walk(system, fixed or AdaptiveSteps(), end)
        self.steps_taken, self.last_pace_check, self.last_pace = 0, 0.0, 0.0
        self.handed_over = 0.0  # the last span that the kernel left to the default method
        self.motion = np.empty((len(system.states) + len(system.outputs), len(times)))
        self.modes = np.empty(len(times), dtype=int)
        self.lacks_outputs = np.ones(len(times), dtype=bool)
        self.recorded = 0

    def run(self) -> Run:
        walk, resume = self.walk, 0.0
        self._record(Step(0.0, 0.0, walk.y, lambda _: walk.y[None]), until=0.0)
        # Past the last time, only an event is of interest.
        while walk.t < walk.end and not walk.stopped_by and (self.recorded < len(self.times) or walk.events):
            smooth = not (walk.regime.clings or walk.steps.stiff)
            if self.leaps and smooth and resume <= walk.t < self.last:
                resume = self._leap()
            else:
                walk.advance(self._record)
                self._check_pace(1, MAX_STEPS)
        self._add_outputs()
        names = [quantity.name for quantity in (*self.system.states, *self.system.outputs)]
        columns = self.motion[:, : self.recorded]
        if not np.isfinite(columns).all():
            column, row = np.argwhere(~np.isfinite(columns))[0]
            raise SimulationError(
                f"La grandeur {names[column]} n'est pas définie à t = "
                f"{french.number(self.times[row], 's')} : le modèle y est singulier, changez les paramètres."
            )
        events = {name: np.minimum(times, self.last) for name, times in walk.events.items()}
        mode_names = np.array([mode.name for mode in self.system.modes], dtype=object)
        return Run(
            t=self.times[: self.recorded],
            values=Named("Grandeur", dict(zip(names, columns, strict=True))),
            events=Named("Événement", events),
            modes=tuple(mode_names[self.modes[: self.recorded]].tolist()),
            stopped_by=walk.stopped_by,
        )

    def _leap(self) -> float:
        """Go on by the kernel of order 16. Returns the time up to which the default method takes over."""
        walk, states = self.walk, len(self.system.states)
        kernel, origin = self.system._blocks.gauss(walk.mode), walk.t
        work = np.concatenate([walk.y, 0 * walk.y, walk.size, walk.p, [0]])[:, None].repeat(STAGES, axis=1)
        clock = np.array([walk.t, max(self.handed_over, FIRST_STEP)])
        for budget in itertools.chain([40, 400], itertools.repeat(2 * PACE_CHECK)):
            # A state that is still near zero takes its size from what the terms of its rate add in a step.
            terms = walk.regime.noise(walk.t, walk.y, walk.regime.rates(walk.t, walk.y)) / JOLT
            size = np.minimum(walk.size + clock[1] * terms, walk.scale)
            work[2 * states : 3 * states], first = size[:, None], self.recorded
            outcome, self.recorded = kernel.run(work, clock, self.times, self.motion, first, budget)
            self.modes[first : self.recorded] = walk.mode
            walk.reach(float(clock[0]), work[:states, 0].copy())
            if outcome != TIRED:
                break
            # Times that crowd together slow the run only for a while.
            if self.recorded - first < budget / 2:
                slow = self.last - walk.t > WORTH_A_TRY[kernel.compiled] * clock[1]
                if slow and is_stiff(walk.regime, walk.t, walk.y, walk.sizes, 5 * clock[1]):
                    return walk.t + 1000 * clock[1]
                self._check_pace(budget, MAX_COMPILED_STEPS if kernel.compiled else MAX_STEPS)
        # Round-off about a corner stops the kernel again and again, so the span grows while it gains little.
        stalled = walk.t - origin < self.handed_over
        self.handed_over = max(clock[1], 2 * self.handed_over * stalled, np.spacing(walk.t))
        return walk.end if outcome == FINISHED else walk.t + self.handed_over

    def _record(self, step: Step, until: float) -> None:
        if self.recorded == len(self.times) or self.times[self.recorded] > until:
            return
        walk, states = self.walk, len(step.y)
        span = slice(self.recorded, int(self.times.searchsorted(until, side="right")))
        self.motion[:states, span], self.modes[span] = step.at(self.times[span]).T, walk.mode
        self.recorded = span.stop
        # On a surface, an output such as a friction force is not what its formula gives.
        if walk.field.clings and self.system.outputs:
            self.lacks_outputs[span] = False
            for i in range(span.start, span.stop):
                self.motion[states:, i] = walk.field.outputs(self.times[i], self.motion[:states, i])

    def _add_outputs(self) -> None:
        states, outputs = len(self.system.states), [output.symbol for output in self.system.outputs]
        for first in range(0, self.recorded if outputs else 0, OUTPUTS_AT_ONCE):
            span = slice(first, min(first + OUTPUTS_AT_ONCE, self.recorded))
            modes, lacking = self.modes[span], self.lacks_outputs[span]
            for mode in range(modes.min(), modes.max() + 1):
                due = lacking & (modes == mode)
                if due.any():
                    some = span if due.all() else first + np.flatnonzero(due)
                    function = self.system._blocks.function(mode, *outputs)
                    self.motion[states:, some] = function(
                        self.times[some], self.motion[:states, some], self.walk.p
                    )

    def _check_pace(self, steps: int, most: int) -> None:
        """Judge by the latest steps, and not while they lengthen, as they do when a fast mode dies out."""
        self.steps_taken += steps
        if self.steps_taken % PACE_CHECK >= steps:
            return
        time = self.walk.t
        pace = (time - self.last_pace_check) / max(steps, PACE_CHECK)
        hopeful = pace > 1.02 * self.last_pace or self.steps_taken < 2 * PACE_CHECK
        hopeful |= self.steps_taken < HOPE and any(e.stops for mode in self.system.modes for e in mode.events)
        self.last_pace_check, self.last_pace = time, pace
        left = 1.01 * most - self.steps_taken
        if left < 0 or (not hopeful and self.last - time > left * pace):
            raise SimulationError(
                f"Après {french.count(self.steps_taken)} pas, le calcul n'en est qu'à t = "
                f"{french.number(time, 's', digits=3)} : il en faudrait plus de {french.count(most)} "
                f"pour atteindre {french.number(self.last, 's')}. Réduisez la durée, les vitesses ou les "
                "fréquences du système ; si un effort change sans cesse de sens, décrivez cela par un mode."
            )
