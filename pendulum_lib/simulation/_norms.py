"""Dry friction in a plane, which goes as v/|v| and so is 0/0 at rest.

Within a tiny width w, the norm |v| is replaced by w, and the body sticks. The widths follow the parameters
in p, and a negative one says that the norm is outside. They are kept as narrow as rounding allows.
"""

import numpy as np

from . import tuning
from ._position import Position
from ._regime import Regime, scattered
from .codegen import Array, Mask
from .tuning import FINEST, NARROWEST, SMALLEST, TOLERANCE, WIDENING


def fit_widths(now: Position) -> None:
    """Tell the norms that stick from those that do not, and give each its width."""
    for slot, index in _norms_of(now):
        before, (norm, least) = now.regime.p[slot], _measured(now, index, _leeway(now, FINEST))
        if before > max(norm, least / WIDENING):
            continue
        width = WIDENING * least if norm < before else _measured(now, index, _leeway(now, TOLERANCE))[1]
        sticks = norm < before or norm < (tuning.STICKS_AGAIN if before > 0 else tuning.STICKS) * width
        if sticks and 0 < -before < 2 * norm:
            continue  # the next step finds where it goes in, and the events there
        now.regime = _with_width(now, width if sticks else -min(width, norm), slot)
        if sticks:
            now.size = np.clip(abs(now.y), SMALLEST * now.scale, now.size)


def outgrows(now: Position, y: Array) -> bool:
    """Whether a state is so large that its rounding would hide a norm that sticks."""
    p = now.regime.p
    return any(
        p[slot] > 0 and p[slot] < _measured(now, index, NARROWEST * y)[1] / tuning.OUTGROWN
        for slot, index in _norms_of(now)
    )


def blur_on_arrival(now: Position, left: Mask) -> Array:
    """`now.blur()`, or more if a norm is among the switches that `left`: its speed counts as zero."""
    if any(left[index] and now.regime.p[slot] < 0 for slot, index in _norms_of(now)):
        return np.fmax(now.blur(), now.regime.blur(now.t, now.y, 4 * _leeway(now, TOLERANCE)))
    return now.blur()


def _norms_of(now: Position) -> list[tuple[int, int]]:
    """The slot of each in p, and the index of its switch. A fixed step leaves them as written."""
    return [] if now.fixed else list(enumerate(now.code.norms, len(now.system.parameters)))


def _measured(now: Position, index: int, doubt: Array) -> tuple[float, float]:
    """A norm's value, and what this doubt on the state leaves uncertain in it."""
    plain, row = _with_width(now, 0), now.code.guard_count + index
    norm, *moved = (plain.values(now.t, y)[row] for y in (now.y, *(now.y + np.diag(doubt))))
    rounding = plain.blur(now.t, now.y, 0 * doubt)[row] * NARROWEST / tuning.JOLT
    return norm, max(*abs(np.subtract(moved, norm)), rounding, SMALLEST)


def _leeway(now: Position, share: float) -> Array:
    """What the state gains in this share of the time, with friction or without, and its rounding."""
    astir = now.y + TOLERANCE * now.size * scattered(len(now.y), 0)  # at rest, friction is 0/0
    pushes = np.nansum([abs(_with_width(now, width).rates(now.t, astir)) for width in (0, np.inf)], axis=0)
    return max(share * now.t, FINEST * tuning.FIRST_STEP) * pushes + NARROWEST * abs(now.y)


def _with_width(now: Position, width: float, slot: int | None = None) -> Regime:
    """For the norm of this slot, or for all."""
    p = now.regime.p.copy()
    p[slot if slot is not None else slice(len(now.system.parameters), None)] = width
    return Regime(now.code, p, now.regime.cells, now.regime.contacts)
