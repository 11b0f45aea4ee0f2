"""Follow a system one step at a time, through its switches, its events and its modes."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .. import french
from . import tuning
from ._adaptive import AdaptiveSteps
from ._branching import Choice, Undetermined, bounds_of
from ._regime import SLIDES, Regime, scattered
from ._run import SimulationError
from ._scan import Bands, Exit, first_exit
from ._stepping import FixedSteps, Singular, Sizes, Step
from .codegen import Array, Mask

if TYPE_CHECKING:
    from ._system import System

Arrivals = dict[int, tuple[float, float]]  # for each guard that has just crossed zero, its way and its value
Recorder = Callable[[Step, float], None]


class Walk:
    """The motion at the time `t`. `sides` tells from which side each guard may next cross zero."""

    def __init__(self, system: "System", steps: AdaptiveSteps | FixedSteps, end: float) -> None:
        self.system, self.steps, self.end = system, steps, end
        self.equations = system.program
        self.fixed = isinstance(steps, FixedSteps)
        self.t, self.y = 0.0, self.equations.initial(system._vector)
        self.scale = np.array([state.scale for state in system.states], dtype=float)
        self.size = tuning.SMALLEST * self.scale
        starts = np.flatnonzero(self.equations.starts(system._vector))
        if not starts.size:
            raise SimulationError(f"Aucun mode de {system.name} ne convient à t = 0 : revoyez les starts_if.")
        self.events: dict[str, list[float]] = {e.name: [] for mode in system.modes for e in mode.events}
        self.stopped_by: str | None = None
        self.sides: Array = np.zeros(0)
        self.armed: Mask = np.zeros(0, dtype=bool)
        self._enter(int(starts[0]))
        # A state that starts at zero says nothing of its size: the other states and the rates do.
        sizes = abs(np.array([self.y, self.as_written.rates(0.0, self.y)])) / self.scale
        self.usual = self.scale * np.nanmax(sizes, initial=1.0)
        self.reach(0.0, self.y)
        self.regime = self._chosen(self._choice())
        self._take_sides(came_by=None, arrived={})

    @property
    def field(self) -> Regime:
        return self.as_written if self.fixed else self.regime

    @property
    def sizes(self) -> Sizes:
        # What is left of a speed that sticks tells the friction, however small it is.
        return Sizes(self.size, self.scale, tuning.FINEST if self.regime.sticks else tuning.TOLERANCE)

    def reach(self, t: float, y: Array) -> None:
        """Move there. Errors are measured against the size that each state has had, whatever its unit."""
        self._check(t, y, tuning.FIXED_RUNAWAY if self.fixed else tuning.RUNAWAY)
        self.t, self.y, self.size = t, y, np.maximum(self.size, np.minimum(abs(y), self.scale))

    def advance(self, record: Recorder) -> None:
        """Make one step, or its part before something happens. `record` is shown it, and where it is cut."""
        self._fit_widths()
        try:
            step = self.steps.step(self.field, self.t, self.y, self.sizes)
        except Singular:
            self._meet_singularity()
            return
        if self._outgrows(step) and self.steps.retakes_shorter(step):
            return
        found, retaken = None, False

        def gives_up() -> bool:
            nonlocal retaken
            return (retaken := self.steps.retakes_shorter(step))

        if (self.declared and not self._is_far(step)) if self.fixed else self.code.watched.returns:
            bands = self._bands(step)
            found = self._scan(step, bands, gives_up)
        if retaken:
            return
        if found and found.t <= self.end:
            record(step, found.t)
            self._cross(found, bands, step.end - step.start)
        else:
            record(step, step.end)
            self.reach(step.end, step.y)

    def _meet_singularity(self) -> None:
        """A tank that empties as √h ends within an error of zero. It may stay, or set off an event."""
        t, y, occurred = self.t, self.y, sum(map(len, self.events.values()))
        emptied = np.where(abs(y) < self._doubt(), 0, y)
        bands = self._bands(Step(t, t, y, lambda _: y[None]))
        self._cross(Exit(t, emptied, self.regime.watched(t, emptied)), bands, span=0, last_chance=True)
        stays = (emptied != y).any() and np.isfinite(self.field.rates(t, emptied)).all()
        if not stays and sum(map(len, self.events.values())) == occurred:
            self._check(t, y, 1e6)
            remedy = "Arrêtez-vous avant cet instant" if t else "Partez d'un autre état"
            raise SimulationError(
                f"Le calcul diverge à t = {french.number(t, 's')} : les équations y deviennent "
                f"singulières. {remedy}, ou changez les paramètres."
            ) from None

    def _is_far(self, step: Step) -> bool:
        """Whether all that is watched moves too little to matter, as in most steps of a fixed grid."""
        middle, guards = (step.start + step.end) / 2, len(self.declared)
        points = (step.start, self.y), (middle, step.at(np.array([middle]))[0]), (step.end, step.y)
        first, second, last = (self.regime.watched(*point) for point in points)
        surfaces, gauges = first[guards:][: len(self.code.periodic)], first[len(first) - len(self.limits) :]
        room = [
            self.sides * first[:guards],
            abs(surfaces - np.round(surfaces) * self.code.periodic),
            self.limits[:, 0] + self.limits[:, 1] * abs(gauges),
        ]
        return bool((np.concatenate(room) > 10 * (abs(second - first) + abs(last - first))).all())

    def _scan(self, step: Step, bands: Bands, gives_up: Callable[[], bool]) -> Exit | None:
        def sample(times: Array) -> tuple[Array, Array]:
            states = step.at(times)
            return states, np.array([self.regime.watched(*each) for each in zip(times, states, strict=True)])

        return first_exit(sample, step.start, step.end, bands, gives_up)

    def _enter(self, mode: int) -> None:
        self.mode, self.code, self.declared = mode, self.equations.modes[mode], self.system.modes[mode].events
        self.p = np.append(self.system._vector, np.zeros(len(self.code.norms)))
        self.regime = self.as_written = Regime(self.code, self.p)
        self.passes: dict[int, tuple[float, float]] = {}  # when each surface was last crossed, and how fast
        self.limits = self.code.limits

    def _doubt(self) -> Array:
        """What is uncertain in the state. One that friction has held at zero has no size to go by."""
        doubt, regime = tuning.TOLERANCE * self.size, self.regime
        if regime.clings:
            doubt += tuning.INSTANT * self.t * regime.noise(self.t, self.y, regime.rates(self.t, self.y))
        return doubt

    def _fit_widths(self) -> None:
        """Tell the norms that stick from those that do not, and give each its width."""
        for slot, index in enumerate([] if self.fixed else self.code.norms, len(self.system.parameters)):
            before, (norm, width) = self.p[slot], self._norm(index, self._leeway(tuning.FINEST))
            if before > max(norm, width / 3):
                continue
            if sticks := norm < before:
                width *= 3
            else:
                width = self._norm(index, self._leeway(tuning.TOLERANCE))[1]
                # One that lets go sticks again only if its width was far too narrow.
                sticks = norm < (0.1 if before > 0 else 0.6) * width
            if sticks and 0 < -before < 2 * norm:
                continue  # the next step finds where it goes in, and the events there
            self.regime = self._with_width(width if sticks else -min(width, norm), slot)
            self.p = self.regime.p
            if sticks:
                self.size = np.clip(abs(self.y), tuning.SMALLEST * self.scale, self.size)

    def _outgrows(self, step: Step) -> bool:
        """Whether the states grow so much that their rounding would hide a norm that sticks."""
        return any(
            self.p[slot] < self._norm(index, tuning.NARROWEST * step.y)[1] / 10
            for slot, index in enumerate(self.code.norms, len(self.system.parameters))
            if self.p[slot] > 0
        )

    def _norm(self, index: int, doubt: Array) -> tuple[float, float]:
        """Its value, and what this doubt on the state leaves uncertain in it."""
        plain, row = self._with_width(0), len(self.declared) + index
        norm, *moved = (plain.values(self.t, y)[row] for y in (self.y, *(self.y + np.diag(doubt))))
        rounding = plain.blur(self.t, self.y, 0 * doubt)[row] * tuning.NARROWEST / tuning.JOLT
        return norm, max(*abs(np.subtract(moved, norm)), rounding, tuning.SMALLEST)

    def _leeway(self, share: float) -> Array:
        """What the state gains in this share of the time, with friction or without, and its rounding."""
        astir = self.y + tuning.TOLERANCE * self.size * scattered(len(self.y), 0)  # at rest, friction is 0/0
        pushes = np.nansum([abs(self._with_width(w).rates(self.t, astir)) for w in (0, np.inf)], axis=0)
        return max(share * self.t, tuning.FINEST * tuning.FIRST_STEP) * pushes + tuning.NARROWEST * abs(
            self.y
        )

    def _with_width(self, width: float, slot: int | None = None) -> Regime:
        """For the norm of this slot, or for all."""
        p = self.p.copy()
        p[slot if slot is not None else slice(len(self.system.parameters), None)] = width
        return Regime(self.code, p, self.regime.cells, self.regime.contacts)

    def _settled(self, index: int, came_by: Array) -> Regime | None:
        """Swings about a surface may shrink without end. Once they are negligible, the motion stays on it."""
        t, row = self.t, len(self.declared) + index
        speed = abs(self.regime.slopes(t, self.y, 1, came_by)[row])
        (then, faster), self.passes[index] = self.passes.get(index, (0, 0)), (t, speed)
        if not speed < faster or not speed * (t - then) / 4 < (
            least := tuning.LEAST_SWING * self._blur()[row]
        ):
            return None
        y, delay = self._choice().after(self.regime, self.y).stilled(index)
        if not speed * delay < 4 * least:
            return None
        regime = self._chosen(Choice(self.code, self.p, t, y, self._doubt()).after(self.regime, self.y))
        if not any(index in each.members and each.side in (0, SLIDES) for each in regime.contacts):
            return None
        self.y = y
        return regime

    def _choice(self) -> Choice:
        self._fit_widths()
        return Choice(self.code, self.p, self.t, self.y, self._doubt())

    def _chosen(self, choice: Choice) -> Regime:
        self.chosen_at = self.t
        try:
            return choice.as_written() if self.fixed else choice.made()
        except Undetermined:
            raise SimulationError(
                f"À t = {french.number(self.t, 's')}, plusieurs sauts des équations agissent l'un sur "
                "l'autre, et le mouvement n'est plus déterminé : décrivez ce régime par un mode."
            ) from None

    def _guards(self) -> tuple[Array, Array]:
        """Their values, and what is uncertain in them."""
        values, blur = self.regime.values(self.t, self.y), self._blur()
        return values[: len(self.declared)], blur[: len(self.declared)]

    def _blur(self) -> Array:
        return self.regime.blur(self.t, self.y, self._doubt())

    def _bands(self, step: Step) -> Bands:
        values, count = self.regime.watched(self.t, self.y), len(self.declared)
        # The step's polynomial is rounded as its largest values are.
        doubt, regime = self._doubt() + 1e-15 * abs(step.y), self.regime
        if any(contact.grazes for contact in regime.contacts):
            doubt += (step.end - step.start) * regime.noise(self.t, self.y, regime.rates(self.t, self.y))
        blur = regime.blur(self.t, self.y, doubt)
        blur[[*regime.sliding_rows, *(count + index for index in self.code.norms)]] = 0
        low, high = bounds_of(regime)
        floor = np.concatenate([np.where(self.sides < 0, -np.inf, self.sides * tuning.JUST_OVER_ZERO), low])
        ceiling = np.concatenate([np.where(self.sides > 0, np.inf, self.sides * tuning.JUST_OVER_ZERO), high])
        # What creeps up to its edge may never get there: it must pass by more than its error.
        creeps = (
            np.minimum(values[: len(floor)] - floor, ceiling - values[: len(floor)]) < tuning.CREEPING * blur
        )
        creeps[:count] &= ~self.armed & (self.sides != 0)
        creeps[count:] &= self.t > 1.01 * self.chosen_at  # amid quick switches, nothing creeps
        for contact in regime.contacts:
            creeps[count + contact.members] = False
        if creeps.any():
            slopes = regime.slopes(self.t, self.y, 1, self.field.rates(self.t, self.y))[: len(floor)]
            room = np.where(creeps & (step.end * abs(slopes) < 100 * tuning.CREEPING * blur), 10 * blur, 0)
            floor, ceiling = floor - room, ceiling + room
        return Bands(floor, ceiling, values[: len(floor)], blur, self.limits)

    def _cross(self, found: Exit, bands: Bands, span: float, last_chance: bool = False) -> None:
        """Go to where a quantity left its band, choose the branches anew, and apply the events."""
        count, left = len(self.declared), bands.left(found.values)
        self.reach(found.t, found.y)
        came_by, (before, blur) = self.field.rates(self.t, self.y), self._guards()
        for slot, index in enumerate(self.code.norms, len(self.system.parameters)):
            if left[count + index] and self.p[slot] < 0:  # a speed that sticks has reached zero
                blur = np.fmax(
                    blur, self.regime.blur(self.t, self.y, 4 * self._leeway(tuning.TOLERANCE))[:count]
                )
        # A guard that comes within its blur crosses now: the next branch might hold it there.
        was_clear = np.where(self.sides > 0, bands.low[:count], -bands.high[:count]) > 0
        was_clear |= last_chance & ~self.armed
        reached = (left[:count] & (self.sides * before <= 0)) | (was_clear & (abs(before) <= blur))
        passed = [] if self.fixed else np.flatnonzero(left[count:]).tolist()
        settled = self._settled(passed[0], came_by) if passed else None
        self.regime = settled or self._chosen(self._choice().after(self.regime, self.y, left[count:]))
        after, blur = self._guards()
        jumped = ~(abs(after - before) <= blur)
        crossed = (self.sides != 0) & (reached | (jumped & (self.sides * after <= blur)))
        fired = [
            i for i, event in enumerate(self.declared) if crossed[i] and event.direction != self.sides[i]
        ]
        arrived = {int(i): (-self.sides[i], before[i]) for i in np.flatnonzero(crossed)}
        moved_off = jumped | (left[:count] & (self.sides == 0))
        self.sides = np.where(moved_off, np.nan_to_num(np.sign(after)), self.sides * (1 - 2 * crossed))
        for i in np.flatnonzero(jumped & (abs(after) <= blur)).tolist():  # as a sawtooth lands on zero
            self.sides[i] = -self.declared[i].direction if self._acts(i) and i not in fired else 0
        self.steps.restart(event=bool(fired))
        if fired:
            for index in fired:
                self._check_gap(index, came_by, bands.noise[index], span)
            self._fire(fired, came_by, arrived)

    def _fire(self, fired: list[int], came_by: Array, arrived: Arrivals) -> None:
        """Apply the events of one instant, in the order declared, until one leaves the mode."""
        mode, y_before, y = self.mode, self.y, self.y
        next_mode = mode
        for index in fired:
            event = self.declared[index]
            self.events[event.name].append(self.t)
            y, next_mode = self.code.resets[index](self.t, y, self.p), self.code.next_modes[index]
            self.stopped_by = event.name if event.stops else None
            if event.stops or next_mode != mode:
                break
        self.reach(self.t, y)
        if next_mode != mode and not self.stopped_by:
            self._enter(next_mode)
            self.regime = self._chosen(self._choice())
            self._take_sides(came_by, arrived={})
        elif (y != y_before).any() and not self.stopped_by:
            self.regime = self._chosen(self._choice().after(self.regime, y_before))
            self._take_sides(came_by, arrived)

    def _acts(self, index: int) -> bool:
        event = self.declared[index]
        return event.stops or bool(event.reset) or self.code.next_modes[index] != self.mode

    def _check_gap(self, index: int, came_by: Array, blur: float, span: float) -> None:
        """Refuse an event that follows its last occurrence too closely to be told from it."""
        name = self.declared[index].name
        if not (self.events[name] and self._acts(index)):
            return
        gap = self.t - self.events[name][-1]
        height = gap * abs(self.regime.slopes(self.t, self.y, 1, came_by)[index])
        if (self.armed[index] and 0 < height < tuning.LOWEST_BOUNCE * blur) or gap < tuning.INSTANT * max(
            self.t, span / 1000
        ):
            raise SimulationError(
                f"L'événement {name} se répète sans fin vers t = {french.number(self.t, 's')} : "
                "arrêtez-vous avant, ou ajoutez un mode pour le contact permanent."
            )

    def _take_sides(self, came_by: Array | None, arrived: Arrivals) -> None:
        """A guard at zero is armed to cross it, unless it is passing through: a ball on the floor can bounce.

        `came_by` is the rates before the instant, if there was a before.
        """
        values, blur = self._guards() if self.declared else np.zeros((2, 0))
        self.sides, self.armed = np.nan_to_num(np.sign(values)), np.zeros(len(values), dtype=bool)
        for i, event in enumerate(self.declared):
            way, depth = arrived.get(i, (event.direction, 0.0))
            if abs(values[i]) <= blur[i] or values[i] == depth:
                passes = came_by is not None and all(
                    way * self.regime.slopes(self.t, self.y, 1, rates)[i] > 0
                    for rates in (came_by, self.field.rates(self.t, self.y))
                )
                self.armed[i] = not passes and (self._acts(i) or i in arrived)
                self.sides[i] = way if passes else -way if self.armed[i] else 0

    def _check(self, t: float, y: Array, growth: float) -> None:
        sound = abs(y) <= np.minimum(growth * self.usual, np.finfo(float).max)
        if not sound.all():
            index = int(np.argmin(sound))
            state = self.system.states[index]
            remedy = "réduisez step ou changez de méthode" if self.fixed else "vérifiez les paramètres"
            raise SimulationError(
                f"Le calcul diverge : à t = {french.number(t, 's')}, {state.name} vaut "
                f"{french.number(y[index], state.unit, digits=3)}. Pour y remédier, {remedy}."
            )
