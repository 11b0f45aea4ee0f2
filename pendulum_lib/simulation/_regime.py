"""The equations of a mode with every branch chosen, which makes them smooth.

Where the motion is pushed onto a surface from both sides, as dry friction pushes a speed to zero, it slides
along it: the two branches are mixed in the one proportion that keeps it there (Filippov's solution).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import tuning
from .codegen import Array, Function, solve
from .program import ModeProgram
from .tables import PATTERNS

FACTORS = 1 + tuning.JOLT * PATTERNS
SLIDES = 2  # a fourth side, after −1, 0 and 1
BESIDE = 0.5  # the branch of a side, taken on the surface itself: there, a `Cusp` is zero


@dataclass(frozen=True)
class Contact:
    """Switches on one surface, each at its level and turned its way, and the side that the motion takes."""

    members: NDArray[np.intp]
    levels: Array
    ways: Array
    side: float
    grazes: bool = False  # nothing but round-off moves the motion across the surface
    second_order: bool = False  # the jump acts on the surface's acceleration, not on its speed

    def cells(self, side: float) -> Array:
        return self.levels + self.ways * side / 2


class Regime:
    """`cells` holds the switches that no contact does. A cell that is NaN follows its surface."""

    def __init__(
        self,
        code: ModeProgram,
        p: Array,
        cells: Array | None = None,
        contacts: Sequence[Contact] = (),
    ) -> None:
        self.code, self.p, self.contacts, self.turn = code, p, contacts, 0
        self.free = np.full(len(code.periodic), np.nan)
        self.cells = (self.free if cells is None else cells).copy()
        self.sliding = [contact for contact in contacts if contact.side == SLIDES]
        for contact in contacts:
            self.cells[contact.members] = contact.cells(-BESIDE if contact.side == SLIDES else contact.side)
        self.across = [self.cells.copy() for _ in self.sliding]
        for contact, cells in zip(self.sliding, self.across, strict=True):
            cells[contact.members] = contact.cells(BESIDE)
        self.sliding_rows = [code.guard_count + contact.members[0] for contact in self.sliding]
        self.sticks = bool(code.norms) and bool((p[-len(code.norms) :] > 0).any())
        self.clinging = [contact for contact in contacts if contact.side in (0, SLIDES)]
        self.clings = self.sticks or bool(self.clinging)  # the motion stays on some surface

    def surfaces(self, watched: NDArray[Any]) -> NDArray[Any]:
        """Their rows, among the values, the slopes or the blur of all that is watched."""
        return watched[self.code.guard_count :][: len(self.cells)]

    def rates(self, t: float, y: Array) -> Array:
        if not self.sliding:
            return self._branch(t, y, self.cells)
        base, jumps, shares = self.mixture(t, y)
        rates = base + shares @ jumps
        return np.where(abs(rates) < tuning.CANCELLED * abs(jumps).sum(axis=0), 0, rates)

    def mixture(self, t: float, y: Array) -> tuple[Array, Array, Array]:
        """The rates under the sliding surfaces, their jump across each, and the share of it that applies."""
        base = self._branch(t, y, self.cells)
        jumps = np.array([self._branch(t, y, cells) - base for cells in self.across])
        rows = list(map(self.slope_row, self.sliding))
        effects = np.array([self.slopes(t, y, 0, jump)[rows] for jump in jumps])
        return base, jumps, solve(effects.T, -self.slopes(t, y, 1, base)[rows])

    def slope_row(self, contact: Contact) -> int:
        row = self.code.guard_count + int(contact.members[0])
        return row + len(self.cells) if contact.second_order else row

    def slopes(self, t: float, y: Array, dt: float, dy: Array) -> Array:
        """Of the guards, of the surfaces, then of the surfaces' speeds."""
        return self.code.slopes(t, y, self.p, self.cells, [dt, *dy])

    def jacobian(self, t: float, y: Array) -> Array | None:
        """Near zero, a norm turns too sharply for finite differences."""
        if not self.code.norms or self.sliding:
            return None
        matrix = np.transpose([self.slopes(t, y, 0, unit)[-len(y) :] for unit in np.eye(len(y))])
        return matrix if np.isfinite(matrix).all() else None

    def outputs(self, t: float, y: Array) -> Array:
        """Only the surfaces that the motion stays on are held, so that a jump takes its written value."""
        loose = Regime(self.code, self.p, contacts=self.clinging)
        held, free = (self.code.watched(t, y, self.p, each.cells) for each in (self, loose))
        stays = self.surfaces(held == free)  # unless it jumps with another, at this very instant
        loose = Regime(self.code, self.p, contacts=[each for each in self.clinging if stays[each.members[0]]])
        return loose._mixed(self.code.outputs, t, y)[0]

    def values(self, t: float, y: Array) -> Array:
        """The guards, the surfaces, then the gauges."""
        return self._mixed(self.code.watched, t, y)[0]

    def watched(self, t: float, y: Array) -> Array:
        """The same, with the share of a jump in place of its sliding surface."""
        if not self.sliding:
            return self.code.watched(t, y, self.p, self.cells)
        values, shares = self._mixed(self.code.watched, t, y)
        values[self.sliding_rows] = shares
        return values

    def noise(self, t: float, y: Array, rates: Array, doubt: Array | float = 0.0) -> Array:
        """What rounding, and a `doubt` on the state, leave uncertain in the `rates` at (t, y)."""
        rates = self._branch(t, y, self.cells) if self.sliding else rates
        self.turn = 1 - self.turn  # by chance, one pattern may cancel itself in a formula
        return self._shift(self.code.shaken_rates, t, y, rates, doubt, self.turn)

    def blur(self, t: float, y: Array, doubt: Array) -> Array:
        """The same for the guards and the surfaces."""
        values = self.code.watched(t, y, self.p, self.cells)[: self.code.guard_count + len(self.cells)]
        return np.maximum(*(self._shift(self.code.shaken_watched, t, y, values, doubt, i) for i in (0, 1)))

    def _shift(
        self, shaken: Function, t: float, y: Array, values: Array, doubt: Array | float, turn: int
    ) -> Array:
        moved = y + (tuning.JOLT * y + doubt) * scattered(len(y), turn)
        shift = abs(shaken(t + tuning.JOLT * t, moved, self.p, self.cells, FACTORS[turn]) - values)
        return np.where(shift < np.inf, shift, 0)

    def _branch(self, t: float, y: Array, cells: Array) -> Array:
        rates = self.code.rates(t, y, self.p, cells)
        if (len(cells) or not t) and not np.isfinite(rates).all():
            # A branch such as a square root cannot be carried on past its surface, nor sin(t)/t back to 0.
            return self.code.rates(t or tuning.JUST_AFTER, y, self.p, self.free)
        return rates

    def _mixed(self, function: Function, t: float, y: Array) -> tuple[Array, Array]:
        base = function(t, y, self.p, self.cells)
        if not self.sliding:
            return base, base[:0]
        shares = self.mixture(t, y)[2]
        return base + shares @ [function(t, y, self.p, cells) - base for cells in self.across], shares


def scattered(count: int, turn: int) -> Array:
    """Numbers of about 1 in size, with no pattern that a formula could share."""
    return PATTERNS[turn].take(np.arange(count), mode="wrap")
