"""Follow a system through its modes and events, and record it at the times asked for."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._codegen import Array
from ._kernels import FINISHED, NEAR_EVENT, SINGULAR, STAGES
from ._request import ADAPTIVE, MAX_COMPILED_STEPS, MAX_STEPS
from ._run import Named, Run, SimulationError
from ._schemes import SCHEMES
from ._stepping import FIRST_STEP, Step, adaptive_steps, fixed_steps, singularity

if TYPE_CHECKING:
    from ._system import System

RUNAWAY = 1e12  # times the size of the motion at its start
CHATTER = 1e-7  # seconds between two occurrences of one event
GUARD_CHECKS = 200  # at least, over a run: a polynomial motion would be crossed in one step
PACE_CHECK = 5_000  # steps between two estimates of the work left
OUTPUTS_AT_ONCE = 4_096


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
        self.handed_over = 0.0  # the last span that the kernel left to the default method
        self.motion = np.empty((len(system.states) + len(system.outputs), len(times)))
        self.recorded_modes: list[str] = []

    def run(self) -> Run:
        self._check_state(0.0, self.y)
        self._record(Step(0.0, 0.0, self.y, lambda _: self.y), until=0.0)
        while self.t < self.times[-1] and not self.stopped_by:
            leaps = self.method == "gauss" and self.step is None and self.y.size
            self._follow_mode(self._leap() if leaps else float(self.times[-1]))
        names = [quantity.name for quantity in (*self.system.states, *self.system.outputs)]
        columns = self.motion[:, : len(self.recorded_modes)]
        for column, row in np.argwhere(~np.isfinite(columns))[:1]:
            raise SimulationError(
                f"La grandeur {names[column]} n'est pas définie à t = "
                f"{french.number(self.times[row], 's')} : le modèle y est singulier, changez les paramètres."
            )
        return Run(
            t=self.times[: len(self.recorded_modes)],
            values=Named("Grandeur", dict(zip(names, columns, strict=True))),
            events=Named("Événement", {name: np.array(times) for name, times in self.events.items()}),
            modes=tuple(self.recorded_modes),
            stopped_by=self.stopped_by,
        )

    def _leap(self) -> float:
        """Go on by the kernel of order 16. Returns the time up to which the default method takes over."""
        blocks, first, states = self.system._blocks, len(self.recorded_modes), len(self.y)
        kernel, origin = blocks.gauss(self.mode), self.t
        work = np.concatenate([self.y, 0 * self.y, self.scale, self.p, [0]])[:, None].repeat(STAGES, axis=1)
        clock, recorded, outcome = np.array([self.t, FIRST_STEP * max(self.t, 1)]), first, None
        most = MAX_COMPILED_STEPS if kernel.compiled else MAX_STEPS
        while outcome not in (FINISHED, NEAR_EVENT):
            before = recorded
            outcome, recorded = kernel.run(
                work, clock, self.times, self.motion, recorded, self._longest(), PACE_CHECK
            )
            self.t, self.y = float(clock[0]), work[:states, 0].copy()
            self._check_state(self.t, self.y)
            if outcome == SINGULAR:
                raise singularity(self.t)
            # Times that crowd together slow the run only for a while.
            if outcome not in (FINISHED, NEAR_EVENT) and recorded - before < PACE_CHECK / 2:
                self._check_pace(self.t, PACE_CHECK, most)
        for start in range(first, recorded, OUTPUTS_AT_ONCE):
            span = slice(start, min(start + OUTPUTS_AT_ONCE, recorded))
            outputs = blocks.equations.modes[self.mode].outputs
            self.motion[states:, span] = outputs(self.times[span], self.motion[:states, span], self.p)
        self.recorded_modes += [self.system.modes[self.mode].name] * (recorded - first)
        # Round-off about a corner stops the kernel again and again, so the span grows while it gains little.
        stalled = self.t - origin < self.handed_over
        self.handed_over = max(clock[1], 2 * self.handed_over * stalled)
        return min(max(self.t + self.handed_over, np.nextafter(self.t, np.inf)), float(self.times[-1]))

    def _follow_mode(self, end: float) -> None:
        """Go on until the first event, or `end`."""
        if self.t == end:
            return
        guards = self.equations.modes[self.mode].guards
        events = self.system.modes[self.mode].events
        before = guards(self.t, self.y, self.p)
        for step in self._steps(end):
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
        self.t, self.y = end, step.y

    def _rates(self, time: float, y: Array) -> Array:
        return self.equations.modes[self.mode].rates(time, y, self.p)

    def _longest(self) -> float:
        watchful = self.system.modes[self.mode].events
        return max(float(self.times[-1]) / GUARD_CHECKS, FIRST_STEP) if watchful else math.inf

    def _steps(self, end: float) -> Iterator[Step]:
        start = (self._rates, self.t, self.y, end, self.scale)
        if self.method != ADAPTIVE and self.step:
            return fixed_steps(*start, SCHEMES[self.method], float(self.step))
        if not self.y.size:
            return fixed_steps(*start, SCHEMES["euler"], min(self._longest(), end))
        return adaptive_steps(*start, self._longest())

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
        while (index := len(self.recorded_modes)) < len(self.times) and (time := self.times[index]) <= until:
            y = step.y if time == step.end else step.at(time)
            self.motion[:, index] = np.concatenate([y, outputs(time, y, self.p)])
            self.recorded_modes.append(self.system.modes[self.mode].name)

    def _check_state(self, time: float, y: Array) -> None:
        sound = np.isfinite(y) & (abs(y) <= self.bound)
        if not sound.all():
            index = int(np.argmin(sound))
            state = self.system.states[index]
            remedy = "réduisez step ou changez de méthode" if self.step else "vérifiez les paramètres"
            raise SimulationError(
                f"Le calcul diverge : à t = {french.number(time, 's')}, {state.name} vaut "
                f"{french.number(y[index], state.unit, digits=3)}. Pour y remédier, {remedy}."
            )

    def _check_pace(self, time: float, steps: int = 1, most: int = MAX_STEPS) -> None:
        """Judge by the latest steps, since a run can start well and then stall, as on a sign(v)."""
        self.steps_taken += steps
        if self.steps_taken % PACE_CHECK >= steps:
            return
        covered, self.last_pace_check = time - self.last_pace_check, time
        if PACE_CHECK * (self.times[-1] - time) > (1.01 * most - self.steps_taken) * covered:
            raise SimulationError(
                f"Après {french.count(self.steps_taken)} pas, le calcul n'en est qu'à t = "
                f"{french.number(time, 's', digits=3)} : il en faudrait plus de {french.count(most)} "
                f"pour atteindre {french.number(self.times[-1], 's')}. Réduisez la durée, les vitesses ou la "
                "raideur du système ; si un effort change brusquement de signe, déclarez un événement."
            )
