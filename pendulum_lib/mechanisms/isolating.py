"""What each scalar equation of a mechanism holds, in numbers, fast enough to try them all.

An equation is the power of the actions in a motion of the isolated solids: a translation for the TRD,
a rotation for the TMD, their true motion for the TEC.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import sympy as sp

from ._actions import Push, along_joint
from ._mechanism import Mechanism
from ._probing import value_of
from ._strategy import unknown_actions
from ._tree import Link
from ._vectors import Mixed, Screw

TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Term:
    """A unit action. Its `kind` is a joint's or a contact's name, "moteur", "vérin" or "liberté".

    A freedom's is an effort along its joint, which shows in the equations that involve that coordinate's law.
    """

    symbol: sp.Symbol
    kind: str
    ends: tuple[str, str]
    pushes: Sequence[Push]

    def crosses(self, solids: Sequence[str]) -> bool:
        return any(push.target in solids and push.source not in solids for push in self.pushes)


class Balance:
    """The `unknowns` of joints and contacts, the `efforts` of actuators, and the `freedoms`."""

    def __init__(self, mechanism: Mechanism) -> None:
        self._model = model = mechanism._model
        tree = model.tree
        self.unknowns = [
            Term(c.unknown, c.action.label, _ends(c.action.pushes), c.action.pushes)
            for c in unknown_actions(model)
        ]
        self.efforts = list(_efforts(tree.links))
        self.freedoms = [_along(tree.moved_by[q], q, "liberté") for q in model.ties.free]
        self._terms = [*self.unknowns, *self.efforts, *self.freedoms]
        self._axes = {
            unit: np.array([self._number(axis.dot(u).expr) for u in tree.ground.basis.axes])
            for basis in {basis for link in tree.links for basis in link.basis.line}
            for unit, axis in zip(basis.units, basis.axes, strict=True)
        }
        self._actions = {solid: np.array([self._on(solid, t) for t in self._terms]) for solid in tree.solids}
        self._motions = {
            solid: np.roll(self._screw(tree.motion(link, Mixed())), 3) for solid, link in tree.solids.items()
        }

    def axis(self, solid: str, rank: int) -> np.ndarray:
        """A unit vector of this solid's basis, in basis 0."""
        return self._axes[self._model.tree.solid(solid).basis.units[rank]]

    def motion(self, axis: np.ndarray, point: str | None = None) -> np.ndarray:
        """The translation along `axis`, or the rotation about it at `point`."""
        if point is None:
            return np.concatenate([axis, np.zeros(3)])
        return np.concatenate([np.cross(self._vector(self._model.tree.position(point)), axis), axis])

    def held(self, solids: Sequence[str], motion: np.ndarray | None) -> list[Term]:
        """The terms of the equation of `solids` in this motion, or of their TEC if there is none."""
        motions = self._motions if motion is None else dict.fromkeys(solids, motion)
        powers = sum(self._actions[solid] @ motions[solid] for solid in solids)
        sizes = sum(abs(self._actions[solid]).sum(axis=1) for solid in solids)
        noise = TINY * sizes * max(abs(each).max() for each in motions.values())
        return [self._terms[rank] for rank in np.flatnonzero(abs(powers) > noise)]

    def _on(self, solid: str, term: Term) -> np.ndarray:
        return sum((self._screw(push.screw) for push in term.pushes if push.target == solid), np.zeros(6))

    def _screw(self, screw: Screw) -> np.ndarray:
        """Its resultant, then its moment at the origin."""
        resultant, moment, position = map(self._vector, (screw.resultant, screw.moment, screw.position))
        return np.concatenate([resultant, moment + np.cross(position, resultant)])

    def _vector(self, vector: Mixed) -> np.ndarray:
        return sum((self._axes[unit] * self._number(size.expr) for unit, size in vector), np.zeros(3))

    def _number(self, value: sp.Expr) -> float:
        return value_of(value, self._model.sample).real


def _ends(pushes: Sequence[Push]) -> tuple[str, str]:
    """A reducer pushes on two joints, and is said to join the solids that they move."""
    return pushes[2].target if pushes[2:] else pushes[0].source, pushes[0].target


def _efforts(links: Sequence[Link]) -> Iterator[Term]:
    """Those that are a symbol, but for a number. Any other is a known law."""
    for link in links:
        _, symbol = link.joint.effort.as_coeff_Mul()
        if symbol.is_Symbol:
            yield _along(link, symbol, "moteur" if link.joint.turns else "vérin")


def _along(link: Link, symbol: sp.Symbol, kind: str) -> Term:
    ends = link.joint.first, link.joint.second
    on_second, on_first = (push.screw for push in along_joint(link, sp.S.One))
    return Term(symbol, kind, ends, (Push(*ends, on_second), Push(ends[1], ends[0], on_first)))
