"""Follow a system one step at a time, through its switches, its events and its modes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .. import french
from ._adaptive import AdaptiveSteps
from ._bands import bands_of, is_far
from ._branching import choose, settles
from ._guards import Arrivals, Guards
from ._norms import blur_on_arrival, fit_widths, outgrows
from ._position import Position
from ._run import SimulationError
from ._scan import Bands, Retaken, Sample, first_exit
from ._stepping import FixedSteps, Step
from .codegen import Array
from .tuning import FIRST_STEP, ROOT_AHEAD, SINGULAR_RUNAWAY

if TYPE_CHECKING:
    from ._system import System


class Walk(Position):
    """A position that moves on by `steps`. Nothing happens after the time `end`."""

    def __init__(self, system: "System", steps: AdaptiveSteps | FixedSteps, end: float) -> None:
        super().__init__(system, fixed=isinstance(steps, FixedSteps))
        self.steps, self.end = steps, end
        self.events: dict[str, list[float]] = {e.name: [] for mode in system.modes for e in mode.events}
        self.stopped_by: str | None = None
        self.check_roots()
        choose(self)
        self.guards = Guards(self, came_by=None, arrived={})

    def advance(self, record: Callable[[Step, float], None]) -> None:
        """Make one step, or its part before something happens. `record` is shown it, and where it is cut."""
        fit_widths(self)
        step = self.steps.step(self.field, self.t, self.y, self.sizes)
        if step is None:
            self._meet_singularity()
            return
        if self.fixed and not np.isfinite(step.y).all():
            self.check_roots(ahead=step.end - self.t)
        if outgrows(self, step.y) and self.steps.retakes_shorter(step):
            return
        found = None
        if self._may_hide_something(step):
            bands = bands_of(self, self.guards, step.end, step.y)
            try:
                found = first_exit(step, self.regime.watched, bands, self.steps.retakes_shorter)
            except Retaken:
                return
        if found and found.t <= self.end:
            record(step, found.t)
            self._cross(found, bands, span=step.end - step.start)
        else:
            record(step, step.end)
            self.reach(step.end, step.y)

    def _may_hide_something(self, step: Step) -> bool:
        if self.fixed:
            return bool(self.guards.events) and not is_far(self, self.guards, step)
        return bool(self.code.watched.returns)

    def _meet_singularity(self) -> None:
        """A tank that empties as √h ends within an error of zero. It may stay, or set off an event."""
        t, y = self.t, self.y
        emptied = np.where(abs(y) < self.doubt(), 0, y)
        bands = bands_of(self, self.guards, t, y)
        there = Sample(t, emptied, self.regime.watched(t, emptied))
        occurred = self._cross(there, bands, span=0, last_chance=True)
        stays = (emptied != y).any() and np.isfinite(self.field.rates(t, emptied)).all()
        if not occurred:
            self.check_roots(ahead=ROOT_AHEAD * (t or FIRST_STEP))
        if not stays and not occurred:
            self.check(t, y, SINGULAR_RUNAWAY)
            remedy = "Arrêtez-vous avant cet instant" if t else "Partez d'un autre état"
            raise SimulationError(
                f"Le calcul diverge à t = {french.number(t, 's')} : les équations y deviennent "
                f"singulières. {remedy}, ou changez les paramètres."
            )

    def _cross(self, found: Sample, bands: Bands, span: float, last_chance: bool = False) -> bool:
        """Go to where a quantity left its band, and choose the branches anew. Says if an event occurred."""
        guards = self.guards
        left, switches = np.split(bands.left(found.values), [len(guards.events)])
        self.reach(found.t, found.y)
        if not last_chance:
            self.check_roots()
        came_by, before = self.rates(), guards.values()
        reached = guards.reached(bands, left, before, blur_on_arrival(self, switches), last_chance)
        if not settles(self, switches, came_by):
            choose(self, ended_at=self.y, left=switches)
        arrived = guards.cross(reached, left, before)
        fired = [i for i, (way, _) in arrived.items() if guards.events[i].direction != -way]
        self.steps.restart(event=bool(fired))
        for i in fired:
            if guards.acts[i] and (times := self.events[guards.events[i].name]):
                guards.check_gap(i, times[-1], came_by, bands.noise[i], span)
        if fired:
            self._fire(fired, came_by, arrived)
        return bool(fired)

    def _fire(self, fired: list[int], came_by: Array, arrived: Arrivals) -> None:
        """Apply the events of one instant, in the order declared, until one leaves the mode."""
        before = y = self.y
        for index in fired:
            event = self.guards.events[index]
            self.events[event.name].append(self.t)
            y, mode = self.code.resets[index](self.t, y, self.regime.p), self.code.next_modes[index]
            if event.stops or mode != self.mode:
                break
        self.reach(self.t, y)
        if event.stops:
            self.stopped_by = event.name
        elif mode != self.mode:
            self.enter(mode)
            choose(self)
            self.guards = Guards(self, came_by, arrived={})
        elif (y != before).any():
            choose(self, ended_at=before)
            self.guards = Guards(self, came_by, arrived)
