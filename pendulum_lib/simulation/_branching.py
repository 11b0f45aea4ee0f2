"""Choose the branch of every switch at an instant."""

from dataclasses import replace

import numpy as np

from .. import french
from ._norms import fit_widths
from ._position import Position
from ._regime import BESIDE, SLIDES, Contact, Regime, scattered
from ._run import SimulationError
from .codegen import Array, Mask
from .tuning import ALIKE, LEAST_SWING


def choose(now: Position, ended_at: Array | None = None, left: Mask | bool = False) -> None:
    """Start a regime. If one has just ended, `left` tells the switches out of their bands at that state."""
    fit_widths(now)
    choice = Choice(now, now.y, ended_at, left)
    now.regime, now.chosen_at = choice.as_written() if now.fixed else choice.made(), now.t


def settles(now: Position, left: Mask, came_by: Array) -> bool:
    """Swings about a surface may shrink without end. Once they are negligible, put the motion on it."""
    if now.fixed or not left.any():
        return False
    index, surfaces = int(left.argmax()), now.regime.surfaces
    speed, (then, faster) = abs(surfaces(now.slopes(came_by))[index]), now.passes.get(index, (0, 0))
    now.passes[index] = now.t, speed
    if not speed < faster:
        return False
    least = LEAST_SWING * surfaces(now.blur())[index]
    if not speed * (now.t - then) < 4 * least:
        return False
    fit_widths(now)
    y, delay = Choice(now, now.y, ended_at=now.y).stilled(index)
    if not speed * delay < 4 * least:
        return False
    regime = Choice(now, y, ended_at=now.y).made()
    if not any(index in contact.members for contact in regime.clinging):
        return False
    now.y, now.regime, now.chosen_at = y, regime, now.t
    return True


class Choice:
    """The regime that starts now from the state `y`. The other arguments are those of `choose`."""

    def __init__(self, now: Position, y: Array, ended_at: Array | None, left: Mask | bool = False) -> None:
        self.code, self.p, self.t, self.y, self.doubt = now.code, now.regime.p, now.t, y, now.doubt()
        self.contacts: list[Contact] = []
        ended, self._surfaces = now.regime, now.regime.surfaces
        # For the switches that were on their surface: its value, and the way that the motion left it.
        self.reached, self.hints = ended.free, np.zeros(len(ended.free))
        if ended_at is not None:
            values = ended.values(self.t, ended_at)
            on_surface = (self._cells(values) != ended.cells) & ~np.isnan(ended.cells)
            for contact in ended.clinging:
                on_surface[contact.members] = True
            self.reached = np.where(on_surface, self._surfaces(values), np.nan)
            self.hints = np.where(
                left & (ended.cells % 1 == 0), np.sign(self._surfaces(values) - ended.cells), 0
            )

    def as_written(self) -> Regime:
        """For a fixed step, which takes the formulas at their word."""
        return Regime(self.code, self.p, self._cells(self._regime().values(self.t, self.y)))

    def made(self) -> Regime:
        """Decide each surface that the motion is on, inner ones first, then again until none changes."""
        if not self.code.periodic.size:
            return self._regime()
        touching, levels = self._touching()
        for index in range(len(levels)):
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
        if len(self.contacts) < 2:
            return self._held()
        for _ in range(4 * len(self.contacts) ** 2):
            if not any(map(self._decide, range(len(self.contacts)))):
                return self._held()
        raise self._undetermined()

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
        return Regime(self.code, self.p, contacts=self.contacts if contacts is None else contacts)

    def _cells(self, watched: Array) -> Array:
        surfaces = self._surfaces(watched)
        return np.where(self.code.periodic, np.floor(surfaces) + np.ceil(surfaces), np.sign(surfaces)) / 2

    def _touching(self) -> tuple[Mask, Array]:
        regime = self._regime()
        surfaces = self._surfaces(regime.values(self.t, self.y))
        blur = self._surfaces(regime.blur(self.t, self.y, self.doubt))
        levels = np.where(self.code.periodic, np.round(surfaces), 0)
        touching = (abs(surfaces - levels) <= blur) | (abs(surfaces - self.reached) <= blur)
        touching[self.code.norms] = False
        return touching, levels

    def _contact(self, index: int, touching: Mask, levels: Array) -> Contact:
        """Switches such as sign(v) and |m v| share a surface: their gradients are parallel."""
        regime, directions = self._regime(), (scattered(len(self.y) + 1, turn) for turn in (0, 1))
        a, b = (self._surfaces(regime.slopes(self.t, self.y, d[0], d[1:])) for d in directions)
        parallel = abs(a * b[index] - b * a[index]) < ALIKE * abs(a * b[index])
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
            self._cells(self.code.watched(self.t, self.y, self.p, c)) for c in (loose.cells, *loose.across)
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
        if (abs(excess) > ALIKE * (abs(base) + abs(jumps).sum(axis=0))).any():
            raise self._undetermined()

    def _undetermined(self) -> SimulationError:
        return SimulationError(
            f"À t = {french.number(self.t, 's')}, plusieurs sauts des équations agissent l'un sur "
            "l'autre, et le mouvement n'est plus déterminé : décrivez ce régime par un mode."
        )
