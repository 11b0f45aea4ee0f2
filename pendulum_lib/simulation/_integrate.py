"""Run a system to the last of the times asked for, and record it at each."""

from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._adaptive import AdaptiveSteps
from ._position import fault_at
from ._run import Named, Run, SimulationError
from ._stepping import FixedSteps, Step
from ._walk import Walk
from .codegen import Array, Function
from .methods import MAX_STEPS, SCHEMES
from .tuning import TOLERANCE

if TYPE_CHECKING:
    from ._system import System

PACE_CHECK = 2_500  # steps between two estimates of the work left
HOPE = 100_000  # steps granted to a run that an event may yet stop
OUTPUTS_AT_ONCE = 4_096


class Integration:
    """One run, from t = 0 to the last of `times`."""

    def __init__(self, system: "System", times: Array, method: str, step: float | None) -> None:
        self.system, self.times, self.last = system, times, float(times[-1])
        # An event that falls on the last time counts, on whichever side of it rounding puts it.
        end = self.last * (1 + TOLERANCE)
        scale = np.array([state.scale for state in system.states], dtype=float)
        steps = FixedSteps(SCHEMES[method], float(step), scale, end) if step else AdaptiveSteps()
        self.walk = Walk(system, steps, end)
        self.steps_taken, self.last_pace_check, self.last_pace = 0, 0.0, 0.0
        self.motion = np.empty((len(system.states) + len(system.outputs), len(times)))
        self.modes = np.empty(len(times), dtype=int)
        self.lacks_outputs = np.ones(len(times), dtype=bool)
        self.recorded = 0

    def run(self) -> Run:
        walk = self.walk
        self._record(Step(0.0, 0.0, walk.y, lambda _: walk.y[None]), until=0.0)
        # Past the last time, only an event is of interest.
        while walk.t < walk.end and not walk.stopped_by and (self.recorded < len(self.times) or walk.events):
            self._advance()
        self._add_outputs()
        names = [quantity.name for quantity in (*self.system.states, *self.system.outputs)]
        columns = self.motion[:, : self.recorded]
        if not np.isfinite(columns).all():
            row, column = np.argwhere(~np.isfinite(columns.T))[0]
            code, t, y = (
                self.system.program.modes[self.modes[row]],
                self.times[row],
                columns[: len(walk.y), row],
            )
            if fault := fault_at(code, t, y, self.system._vector):
                raise SimulationError(f"À t = {french.number(t, 's')}, {fault}")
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

    def _advance(self) -> None:
        self.walk.advance(self._record)
        self._check_pace(1, MAX_STEPS)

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
        states = len(self.system.states)
        for first in range(0, self.recorded if self.system.outputs else 0, OUTPUTS_AT_ONCE):
            span = slice(first, min(first + OUTPUTS_AT_ONCE, self.recorded))
            modes, lacking = self.modes[span], self.lacks_outputs[span]
            for mode in range(modes.min(), modes.max() + 1):
                due = lacking & (modes == mode)
                if due.any():
                    some = span if due.all() else first + np.flatnonzero(due)
                    outputs = self._outputs(mode)(
                        self.times[some], self.motion[:states, some], self.system._vector
                    )
                    self.motion[states:, some] = outputs

    def _outputs(self, mode: int) -> Function:
        return self.system.program.modes[mode].output_columns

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
