"""Say between which values each guard and each surface must stay, for a step to hold."""

import numpy as np

from . import tuning
from ._guards import Guards
from ._position import Position
from ._regime import Regime
from ._scan import Bands
from ._stepping import Step
from .codegen import Array


def bands_of(now: Position, guards: Guards, end: float, y: Array) -> Bands:
    """For a step that reaches the state `y` at the time `end`."""
    regime, sides, count = now.regime, guards.sides, len(guards.sides)
    doubt = now.doubt() + tuning.ROUNDING * abs(
        y
    )  # the step's polynomial is rounded as its largest values are
    if any(contact.grazes for contact in regime.contacts):
        doubt += (end - now.t) * now.noise()
    blur = regime.blur(now.t, now.y, doubt)
    blur[[*regime.sliding_rows, *(count + index for index in now.code.norms)]] = 0
    values, (low, high) = regime.watched(now.t, now.y)[: len(blur)], _bounds(regime)
    floor = np.concatenate([np.where(sides < 0, -np.inf, sides * tuning.JUST_OVER_ZERO), low])
    ceiling = np.concatenate([np.where(sides > 0, np.inf, sides * tuning.JUST_OVER_ZERO), high])

    # What creeps up to its edge may never get there: it must pass by more than its error.
    creeps = np.minimum(values - floor, ceiling - values) < tuning.CREEPING * blur
    creeps[:count] &= ~guards.armed & (sides != 0)
    creeps[count:] &= now.t > tuning.CALM * now.chosen_at
    for contact in regime.contacts:
        creeps[count + contact.members] = False
    if creeps.any():
        creeps &= end * abs(now.slopes(now.rates())[: len(blur)]) < tuning.CREEPING_TRAVEL * blur
    room = np.where(creeps, tuning.CREEPING_ROOM * blur, 0)
    return Bands(floor - room, ceiling + room, values, blur, now.code.limits)


def _bounds(regime: Regime) -> tuple[Array, Array]:
    """The least and the greatest value that the regime allows each surface, or the share of its jump."""
    cells, periodic = regime.cells, regime.code.periodic & ~np.isnan(regime.cells)
    low = np.where(periodic | (cells >= 0), np.floor(cells), -np.inf)
    high = np.where(periodic | (cells <= 0), np.ceil(cells), np.inf)
    for contact in regime.sliding:
        low[contact.members], high[contact.members] = -np.inf, np.inf
        low[contact.members[0]], high[contact.members[0]] = 0, 1
    low[regime.code.norms], high[regime.code.norms] = 0, np.inf
    return low, high


def is_far(now: Position, guards: Guards, step: Step) -> bool:
    """Whether all that is watched moves too little to matter, as in most steps of a fixed grid."""
    middle, periodic, limits = (step.start + step.end) / 2, now.code.periodic, now.code.limits
    points = (step.start, now.y), (middle, step.at(np.array([middle]))[0]), (step.end, step.y)
    first, second, last = (now.regime.watched(*point) for point in points)
    surfaces, gauges = now.regime.surfaces(first), first[len(first) - len(limits) :]
    room = [
        guards.sides * first[: len(guards.sides)],
        abs(surfaces - np.round(surfaces) * periodic),
        limits[:, 0] + limits[:, 1] * abs(gauges),
    ]
    return bool((np.concatenate(room) > tuning.FAR * (abs(second - first) + abs(last - first))).all())
