"""The actions that are known: weights, actuators, springs, dampers and loads."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp

from ..mechanics import dot
from ..mechanics.arranging import arranged
from ..mechanics.polynomials import Polynomial
from ._tree import GROUND, Link, MechanismError, Tree
from ._vectors import Mixed, Screw
from .parts import ZERO, Load, Part, Spring, Triple


class Push(NamedTuple):
    """One side of an action."""

    source: str
    target: str
    screw: Screw


@dataclass(frozen=True)
class Action:
    """`label` names it in French. It is reduced at `point`, and stores the energy `potential`."""

    label: str
    point: str
    pushes: tuple[Push, ...]
    potential: sp.Expr = ZERO

    def entering(self, solids: Collection[str]) -> list[Push]:
        return [push for push in self.pushes if push.target in solids and push.source not in solids]

    def effort(self, tree: Tree, link: Link) -> Polynomial:
        """Its power for a unit rate of this link's joint, the others being still."""
        return Polynomial.sum(push.screw.comoment(link.twist) for push in self.entering(tree.beyond(link)))

    def power(self, tree: Tree) -> Polynomial:
        return Polynomial.sum(
            self.effort(tree, link) * Polynomial.of(dot(q)) for q, link in tree.moved_by.items()
        )


def mutual(source: str, target: str, screw: Screw) -> tuple[Push, Push]:
    return Push(source, target, screw), Push(target, source, screw * -1)


def along_joint(link: Link, amount: sp.Expr) -> tuple[Push, Push]:
    """A torque about the joint's axis, or a force along a slider."""
    force = Mixed() if link.joint.turns else link.twist.moment
    return mutual(link.joint.first, link.name, Screw(force, link.twist.resultant, link.origin) * amount)


def known_actions(tree: Tree, parts: Sequence[Part], gravity: Triple) -> Iterator[Action]:
    for link in tree.moved_by.values():
        if link.joint.effort != 0:
            yield Action(link.joint.actuator, link.joint.point, along_joint(link, link.joint.effort))
    for body in tree.bodies.values():
        weight, center = tree.ground.basis.vector(gravity) * body.mass, tree.points[body.point]
        if weight and body.solid != GROUND:
            push = Push("", body.solid, Screw(weight, Mixed(), center))
            yield Action("pesanteur", body.point, (push,), -arranged(weight.dot(center)))
    for part in parts:
        if isinstance(part, Load):
            basis = tree.solid(part.basis).basis
            screw = Screw(basis.vector(part.force), basis.vector(part.torque), tree.position(part.point))
            yield Action("charge", part.point, (Push("", tree.solid(part.solid).name, screw),))
        elif isinstance(part, Spring):
            yield _between_points(tree, part) if isinstance(part.on, tuple | list) else _on_joint(tree, part)


def _on_joint(tree: Tree, spring: Spring) -> Action:
    link = tree.link_of(spring.on)
    pull, stored = _law(spring, link.joint.by, dot(link.joint.by))
    label = "ressort" if spring.damping == 0 else "frottement visqueux"
    return Action(label, link.joint.point, along_joint(link, -pull), stored)


def _between_points(tree: Tree, spring: Spring) -> Action:
    ends = [tree.position(point) for point in spring.on]
    solids = [tree.carriers[point] for point in spring.on]
    if len(ends) != 2 or not all(solids) or not ends[1] - ends[0]:
        raise MechanismError(f"Les extrémités valent {spring.on} : nommez deux points, chacun sur un solide.")
    span = ends[1] - ends[0]
    length = sp.sqrt(arranged(span.dot(span)))
    pull, stored = _law(spring, length, arranged(span.dot(tree.derivative(span))) / length)
    screw = Screw(span * -sp.expand_mul(pull / length, deep=False), Mixed(), ends[1])
    pushes = (
        Push(solids[0], solids[1], screw),
        Push(solids[1], solids[0], Screw(-screw.resultant, Mixed(), ends[0])),
    )
    return Action("ressort" if spring.damping == 0 else "amortisseur", spring.on[1], pushes, stored)


def _law(spring: Spring, length: sp.Expr, rate: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The pull, and the energy stored."""
    stretch = length - spring.rest
    return spring.stiffness * stretch + spring.damping * rate, spring.stiffness * stretch**2 / 2
