"""Tell when the guard of an event has crossed zero."""

import numpy as np

from .. import french
from ._position import Position
from ._run import SimulationError
from ._scan import Bands
from .codegen import Array, Mask
from .tuning import EARLY, INSTANT, LOWEST_BOUNCE

Arrivals = dict[int, tuple[float, float]]  # for each guard that has just crossed zero, its way and its value


class Guards:
    """Those of the current mode. `sides` tells from which side each may next cross zero, if from any.

    A guard at zero is `armed` to cross it, unless it is passing through: a ball on the floor can bounce.
    `came_by` is the rates before the instant, if there was a before.
    """

    def __init__(self, now: Position, came_by: Array | None, arrived: Arrivals) -> None:
        self.now, self.events = now, now.system.modes[now.mode].events
        self.acts = [
            event.stops or bool(event.reset) or then != now.mode
            for event, then in zip(self.events, now.code.next_modes, strict=True)
        ]
        values, blur = (self.values(), now.blur()) if self.events else np.zeros((2, 0))
        self.sides, self.armed = np.nan_to_num(np.sign(values)), np.zeros(len(values), dtype=bool)
        for i, event in enumerate(self.events):
            way, depth = arrived.get(i, (event.direction, 0.0))
            if abs(values[i]) <= blur[i] or values[i] == depth:
                if came_by is not None and all(way * now.slopes(k)[i] > 0 for k in (came_by, now.rates())):
                    self.sides[i] = way
                else:
                    self.armed[i] = self.acts[i] or i in arrived
                    self.sides[i] = -way if self.armed[i] else 0

    def values(self) -> Array:
        return self.now.regime.values(self.now.t, self.now.y)[: len(self.events)]

    def reached(self, bands: Bands, left: Mask, values: Array, blur: Array, last_chance: bool) -> Mask:
        """Those at zero or past it. Within the blur is enough, for the next branch might hold one there."""
        count = len(self.events)
        was_clear = np.where(self.sides > 0, bands.low[:count], -bands.high[:count]) > 0
        was_clear |= last_chance & ~self.armed
        return (left & (self.sides * values <= 0)) | (was_clear & (abs(values) <= blur[:count]))

    def cross(self, reached: Mask, left: Mask, before: Array) -> Arrivals:
        """Change sides once the branches are chosen anew, which may make a guard jump from `before`."""
        after, blur, arrived = self.values(), self.now.blur(), {}
        for i, (side, event) in enumerate(zip(self.sides.tolist(), self.events, strict=True)):
            jumped = not abs(after[i] - before[i]) <= blur[i]
            if side and (reached[i] or (jumped and side * after[i] <= blur[i])):
                arrived[i], self.sides[i] = (-side, before[i]), -side
            if jumped and abs(after[i]) <= blur[i]:  # as a sawtooth lands on zero
                fires = i in arrived and event.direction != side
                self.sides[i] = -event.direction if self.acts[i] and not fires else 0
            elif jumped or (left[i] and not side):
                self.sides[i] = np.nan_to_num(np.sign(after[i]))
        return arrived

    def check_gap(self, index: int, last: float, came_by: Array, blur: float, span: float) -> None:
        """Refuse an event that follows its `last` occurrence too closely to be told from it."""
        t = self.now.t
        height = (t - last) * abs(self.now.slopes(came_by)[index])
        bounces = self.armed[index] and 0 < height < LOWEST_BOUNCE * blur
        if bounces or t - last < INSTANT * max(t, EARLY * span):
            raise SimulationError(
                f"L'événement {self.events[index].name} se répète sans fin vers "
                f"t = {french.number(t, 's')} : arrêtez-vous avant, "
                "ou ajoutez un mode pour le contact permanent."
            )
