"""Follow a system through its modes and events, and record it at the times asked for."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._codegen import Array
from ._request import ADAPTIVE, MAX_STEPS
from ._run import Named, Run, SimulationError
from ._schemes import SCHEMES
from ._stepping import FIRST_STEP, Step, adaptive_steps, fixed_steps

if TYPE_CHECKING:
    from ._system import System

RUNAWAY = 1e12  # times the size of the motion at its start
CHATTER = 1e-7  # seconds between two occurrences of one event
GUARD_CHECKS = 200  # at least, over a run: a polynomial motion would be crossed in one step
PACE_CHECK = 5_000  # steps between two estimates of the work left


class Integration:
    """One run, from t = 0 to the last of `times`."""

    def __init__(self, system: "System", times: Array, method: str, step: float | None) -> None:
        self.system, self.times, self.method, self.step = system, times, method, step
        self.equations, self.p = system._numpy, system._vector
        self.t, self.y = 0.0, self.equations.initial(self.p)
        self.scale = np.array([state.scale for state in system.states], dtype=float)
        starts = np.flatnonzero(self.equations.starts(self.p))
        if not starts.size:
            raise SimulationError(f"Aucun mode de {system.name} ne convient à t = 0 : revoyez les starts_if.")
        self.mode = int(starts[0])
        # A state that starts at zero says nothing of its size: the other states and the rates do.
        sizes = abs(np.array([self.y, self._rates(0.0, self.y)])) / self.scale
        self.bound = RUNAWAY * self.scale * np.nanmax(sizes, initial=1.0)
        self.events: dict[str, list[float]] = {e.name: [] for mode in system.modes for e in mode.events}
        self.stopped_by: str | None = None
        self.steps_taken, self.last_pace_check = 0, 0.0
        self.rows: list[Array] = []
        self.row_modes: list[str] = []

    def run(self) -> Run:
        self._check_state(0.0, self.y)
        self._record(Step(0.0, 0.0, self.y, lambda _: self.y), until=0.0)
        while self.t < self.times[-1] and not self.stopped_by:
            self._follow_mode()
        names = [quantity.name for quantity in (*self.system.states, *self.system.outputs)]
        columns = np.array(self.rows).reshape(len(self.rows), len(names)).T
        for column, row in np.argwhere(~np.isfinite(columns))[:1]:
            raise SimulationError(
                f"La grandeur {names[column]} n'est pas définie à t = "
                f"{french.number(self.times[row], 's')} : le modèle y est singulier, changez les paramètres."
            )
        return Run(
            t=self.times[: len(self.rows)],
            values=Named("Grandeur", dict(zip(names, columns, strict=True))),
            events=Named("Événement", {name: np.array(times) for name, times in self.events.items()}),
            modes=tuple(self.row_modes),
            stopped_by=self.stopped_by,
        )

    def _follow_mode(self) -> None:
        """Go on until the first event, or the end."""
        guards = self.equations.modes[self.mode].guards
        events = self.system.modes[self.mode].events
        before = guards(self.t, self.y, self.p)
        for step in self._steps():
            self._check_state(step.end, step.y)
            self._check_pace(step.end)
            after = guards(step.end, step.y, self.p)
            crossings = sorted(
                (self._locate(step, i, before[i]), i)
                for i, event in enumerate(events)
                if before[i] * event.direction <= 0 and before[i] != 0 and np.sign(before[i]) * after[i] <= 0
            )
            if crossings:
                time = crossings[0][0]
                self._record(step, until=time)
                self._switch(time, step.at(time), [i for when, i in crossings if when == time])
                return
            self._record(step, until=step.end)
            before = after
        self.t = self.times[-1]

    def _rates(self, time: float, y: Array) -> Array:
        return self.equations.modes[self.mode].rates(time, y, self.p)

    def _steps(self) -> Iterator[Step]:
        end = float(self.times[-1])
        start = (self._rates, self.t, self.y, end, self.scale)
        if self.method != ADAPTIVE and self.step:
            return fixed_steps(*start, SCHEMES[self.method], float(self.step))
        longest = max(end / GUARD_CHECKS, FIRST_STEP) if self.system.modes[self.mode].events else math.inf
        if not self.y.size:
            return fixed_steps(*start, SCHEMES["euler"], min(longest, end))
        return adaptive_steps(*start, longest)

    def _locate(self, step: Step, index: int, before: float) -> float:
        """Bisect to the first float past the crossing, so that the event cannot fire again at once."""
        guards = self.equations.modes[self.mode].guards
        low, high = step.start, step.end
        while low < (middle := (low + high) / 2) < high:
            if np.sign(before) * guards(middle, step.at(middle), self.p)[index] > 0:
                low = middle
            else:
                high = middle
        return high

    def _switch(self, time: float, y: Array, fired: list[int]) -> None:
        """Apply the events of one instant, in the order declared, until one leaves the mode."""
        mode, equations = self.mode, self.equations.modes[self.mode]
        for index in fired:
            event = self.system.modes[mode].events[index]
            earlier = self.events[event.name]
            y_before, y = y, equations.resets[index](time, y, self.p)
            self.mode = equations.next_modes[index]
            goes_on = self.mode == mode and not event.stops
            repeats = earlier and time - earlier[-1] < CHATTER
            if repeats or (goes_on and event.reset and self._sinks(index, time, y_before, y)):
                raise SimulationError(
                    f"L'événement {event.name} se répète sans fin vers t = {french.number(time, 's')} : "
                    "arrêtez-vous avant, ou ajoutez un mode pour le contact permanent."
                )
            earlier.append(time)
            self.stopped_by = event.name if event.stops else None
            if not goes_on:
                break
        self._check_state(time, y)
        self.t, self.y = time, y

    def _sinks(self, index: int, time: float, y_before: Array, y: Array) -> bool:
        """Whether a reset halts or turns back its guard, which yet goes deeper within CHATTER.

        Such a bounce is too short to be seen: unchecked, the ball would fall through the floor.
        """
        guards = self.equations.modes[self.mode].guards

        def later(start: Array, method: str) -> float:
            end = SCHEMES[method].advance(self._rates, time, start, CHATTER, self.scale)
            return guards(time + CHATTER, end, self.p)[index]

        # Euler's step follows the guard's slope alone; the other also feels its curvature.
        inward = np.sign(later(y_before, "euler") - guards(time, y_before, self.p)[index])
        depth = inward * guards(time, y, self.p)[index]
        return inward * later(y, "euler") <= depth and inward * later(y, "rk4") > max(depth, 0)

    def _record(self, step: Step, until: float) -> None:
        outputs = self.equations.modes[self.mode].outputs
        while len(self.rows) < len(self.times) and (time := self.times[len(self.rows)]) <= until:
            y = step.y if time == step.end else step.at(time)
            self.rows.append(np.concatenate([y, outputs(time, y, self.p)]))
            self.row_modes.append(self.system.modes[self.mode].name)

    def _check_state(self, time: float, y: Array) -> None:
        sound = np.isfinite(y) & (abs(y) <= self.bound)
        if not sound.all():
            index = int(np.argmin(sound))
            state = self.system.states[index]
            remedy = (
                "vérifiez les paramètres"
                if self.method == ADAPTIVE
                else "réduisez step ou changez de méthode"
            )
            raise SimulationError(
                f"Le calcul diverge : à t = {french.number(time, 's')}, {state.name} vaut "
                f"{french.number(y[index], state.unit, digits=3)}. Pour y remédier, {remedy}."
            )

    def _check_pace(self, time: float) -> None:
        """Judge by the latest steps, since a run can start well and then stall, as on a sign(v)."""
        self.steps_taken += 1
        if self.steps_taken % PACE_CHECK:
            return
        covered, self.last_pace_check = time - self.last_pace_check, time
        if PACE_CHECK * (self.times[-1] - time) > (1.01 * MAX_STEPS - self.steps_taken) * covered:
            raise SimulationError(
                f"Après {french.count(self.steps_taken)} pas, le calcul n'en est qu'à t = "
                f"{french.number(time, 's', digits=3)} : il en faudrait plus de {french.count(MAX_STEPS)} "
                f"pour atteindre {french.number(self.times[-1], 's')}. Réduisez la durée, les vitesses ou la "
                "raideur du système ; si un effort change brusquement de signe, déclarez un événement."
            )
