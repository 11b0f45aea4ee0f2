"""Choose the branch of every switch at an instant, and say how long that choice holds."""

from dataclasses import replace

import numpy as np

from . import tuning
from ._regime import BESIDE, SLIDES, Contact, Regime, scattered
from .codegen import Array, Mask
from .program import ModeProgram


class Undetermined(Exception):
    """The equations do not say how the motion goes on."""


def cells_of(surfaces: Array, periodic: Mask) -> Array:
    return np.where(periodic, (np.floor(surfaces) + np.ceil(surfaces)) / 2, np.sign(surfaces) / 2)


def bounds_of(regime: Regime) -> tuple[Array, Array]:
    """The least and the greatest value that the regime allows each watched surface."""
    cells, periodic = regime.cells, np.array(regime.code.periodic, dtype=bool)
    low = np.where(periodic | (cells >= 0), np.floor(cells), -np.inf)
    high = np.where(periodic | (cells <= 0), np.ceil(cells), np.inf)
    low[np.isnan(cells)], high[np.isnan(cells)] = -np.inf, np.inf
    for contact in regime.sliding:
        low[contact.members], high[contact.members] = -np.inf, np.inf
        low[contact.members[0]], high[contact.members[0]] = 0, 1
    low[regime.code.norms], high[regime.code.norms] = 0, np.inf
    return low, high


class Choice:
    """The regime that starts at (t, y), where each state is known to within `doubt`."""

    def __init__(self, code: ModeProgram, p: Array, t: float, y: Array, doubt: Array) -> None:
        self.code, self.p, self.t, self.y, self.doubt = code, p, t, y, doubt
        self.periodic = np.array(code.periodic, dtype=bool)
        self.free = np.full(len(self.periodic), np.nan)
        self.contacts: list[Contact] = []
        # For the switches that were on their surface: its value, and the way that the motion left it.
        self.reached, self.hints = self.free, np.zeros(len(self.free))

    def after(self, regime: Regime, y: Array, left: Mask | bool = False) -> "Choice":
        """Take note of how `regime` ended, at the state `y`: `left` tells the switches out of their bands."""
        surfaces = self._surfaces(regime.values(self.t, y))
        on_surface = cells_of(surfaces, self.periodic) != regime.cells
        on_surface &= ~np.isnan(regime.cells)
        for contact in regime.contacts:
            on_surface[contact.members] |= contact.side in (0, SLIDES)
        self.reached = np.where(on_surface, surfaces, np.nan)
        self.hints = np.where(left & (regime.cells % 1 == 0), np.sign(surfaces - regime.cells), 0)
        return self

    def as_written(self) -> Regime:
        """For a fixed step, which takes the formulas at their word."""
        surfaces = self._surfaces(self._regime().values(self.t, self.y))
        return Regime(self.code, self.p, cells_of(surfaces, self.periodic))

    def made(self) -> Regime:
        if not self.free.size:
            return self._regime()
        touching, levels = self._touching()
        for index in range(len(self.free)):
            if touching[index] and not any(index in contact.members for contact in self.contacts):
                self.contacts.append(self._contact(index, touching, levels))
                self._decide(len(self.contacts) - 1)
                touching, levels = self._touching()
                # An outer surface may have jumped away with the inner branch.
                last = self.contacts[-1]
                kept = touching[last.members] | (last.members == index)
                self.contacts[-1] = replace(
                    last, members=last.members[kept], levels=last.levels[kept], ways=last.ways[kept]
                )
        for _ in range(4 * len(self.contacts) ** 2 if len(self.contacts) > 1 else 0):
            if not any(map(self._decide, range(len(self.contacts)))):
                break
        else:
            if len(self.contacts) > 1:
                raise Undetermined
        return self._held()

    def stilled(self, index: int) -> tuple[Array, float]:
        """The state once a switch's jump has stopped the motion across its surface, and the time it takes."""
        contact = replace(self._contact(index, *self._touching()), side=SLIDES, second_order=True)
        regime, y, delay = self._regime([contact]), self.y, 0.0
        for _ in range(2):  # by Newton's method
            base, (jump,), _ = regime.mixture(self.t, y)
            speed = self._surfaces(regime.slopes(self.t, y, 1, base))[index]
            lasts = speed / regime.slopes(self.t, y, 0, jump)[regime.slope_row(contact)]
            y, delay = y - lasts * jump, delay + abs(lasts)
        return y, delay

    def _regime(self, contacts: list[Contact] | None = None) -> Regime:
        return Regime(self.code, self.p, self.free, self.contacts if contacts is None else contacts)

    def _surfaces(self, watched: Array) -> Array:
        return watched[self.code.guard_count :][: len(self.free)]

    def _touching(self) -> tuple[Mask, Array]:
        regime = self._regime()
        surfaces = self._surfaces(regime.values(self.t, self.y))
        blur = self._surfaces(regime.blur(self.t, self.y, self.doubt))
        levels = np.where(self.periodic, np.round(surfaces), 0)
        touching = (abs(surfaces - levels) <= blur) | (abs(surfaces - self.reached) <= blur)
        touching[self.code.norms] = False
        return touching, levels

    def _contact(self, index: int, touching: Mask, levels: Array) -> Contact:
        """Switches such as sign(v) and |m v| share a surface: their gradients are parallel."""
        regime, directions = self._regime(), (scattered(len(self.y) + 1, turn) for turn in (0, 1))
        a, b = (self._surfaces(regime.slopes(self.t, self.y, d[0], d[1:])) for d in directions)
        parallel = abs(a * b[index] - b * a[index]) < tuning.ALIKE * abs(a * b[index])
        joins = touching & parallel
        for contact in self.contacts:
            joins[contact.members] = False
        members = np.array([index, *(i for i in np.flatnonzero(joins) if i != index)])
        return Contact(members, levels[members], np.where(a[members] * a[index] < 0, -1, 1), 0)

    def _decide(self, rank: int) -> bool:
        """Choose a contact's side by where each side would lead. Returns whether that is a change."""
        before = self.contacts[rank]
        for second_order in (False, True):
            contact = replace(before, second_order=second_order)
            pushes = {side: self._push(rank, replace(contact, side=side * BESIDE)) for side in (-1, 0, 1)}
            if any(pushes.values()):
                break
        index = contact.members[0]
        way = int(np.nan_to_num(pushes[0], nan=np.nan_to_num(pushes[1], nan=-1)) or self.hints[index])
        if not any(pushes.values()) and contact.side in (-1, 1):
            side = int(contact.side)  # other contacts hold this one too, and count on what it bears
        elif pushes[-1] > 0 > pushes[1]:
            side = SLIDES
        elif pushes[way] * way < 0:
            side = 0 if pushes[0] == 0 else -way
        else:
            side = way
        self.contacts[rank] = replace(contact, side=side, grazes=pushes.get(side) == 0)
        return side != contact.side

    def _push(self, rank: int, trial: Contact) -> float:
        """The way that the motion would go across the surface, with `trial` in place of a contact."""
        regime = self._regime([*self.contacts[:rank], trial, *self.contacts[rank + 1 :]])
        rates, row = regime.rates(self.t, self.y), regime.slope_row(trial)
        noise = regime.noise(self.t, self.y, rates, self.doubt) * scattered(len(rates), 0)
        push, unsure = (regime.slopes(self.t, self.y, *move)[row] for move in ((1, rates), (0, noise)))
        return 0 if abs(push) <= abs(unsure) else np.sign(push)

    def _held(self) -> Regime:
        """Hold the other switches, but for those that differ across a sliding surface."""
        loose = self._regime()
        cells = [
            cells_of(self._surfaces(self.code.watched(self.t, self.y, self.p, each)), self.periodic)
            for each in (loose.cells, *loose.across)
        ]
        if len(loose.sliding) > 1:
            self._check_independence(loose)
        held = np.where(np.ptp(cells, axis=0) == 0, cells[0], np.nan)
        return Regime(self.code, self.p, held, self.contacts)

    def _check_independence(self, regime: Regime) -> None:
        """If jumps do not add up, as in sign(x) sign(y), many mixtures keep the motion on the surfaces."""
        base, jumps, _ = regime.mixture(self.t, self.y)
        beyond = self._regime([replace(c, side=1) if c.side == SLIDES else c for c in self.contacts])
        excess = beyond.rates(self.t, self.y) - base - jumps.sum(axis=0)
        if (abs(excess) > tuning.ALIKE * (abs(base) + abs(jumps).sum(axis=0))).any():
            raise Undetermined
