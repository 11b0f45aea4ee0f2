"""The actions that are unknown: those of gears, belts, rolling and joints.

A perfect contact does no work. So each unknown action that could work forbids a motion: it ties coordinates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from ..mechanics.arranging import arranged
from ._actions import Action, Push, along_joint, mutual
from ._probing import vanishes
from ._tree import Link, MechanismError, Tree
from ._vectors import Mixed, Screw
from .parts import ZERO, Drive, Part, Reducer, Rolling


@dataclass(frozen=True)
class Contact:
    """`action` is that for a unit value of `unknown`. `gap` is its opening when all is at zero."""

    unknown: sp.Symbol
    unit: str
    action: Action
    gap: sp.Expr = ZERO
    twin: Link | None = None
    # For an action in proportion to the size of another unknown, as a gear's radial force is.
    value: sp.Expr | None = None


def transmissions(tree: Tree, parts: Sequence[Part]) -> Iterator[Contact]:
    for part in parts:
        if isinstance(part, Drive):
            yield from _drive(tree, part)
        elif isinstance(part, Rolling):
            yield from _rolling(tree, part)
        elif isinstance(part, Reducer):
            driver, driven = tree.link_of(part.driver), tree.link_of(part.driven)
            pushes = (*along_joint(driven, sp.S.One), *along_joint(driver, -part.ratio))
            letter, unit = ("C", "N·m") if driven.joint.turns else ("F", "N")
            unknown = tree.unknown(f"{letter}{driver.joint.second}{driven.joint.second}", part)
            yield Contact(unknown, unit, Action("réducteur", driven.joint.point, pushes))


def welds(tree: Tree, twin: Link) -> Iterator[Contact]:
    """The six components of the action that holds a twin on its solid, and so closes a loop."""
    joint, solid = twin.joint, tree.solids[twin.joint.second]
    base = [link for link in (tree.ground, *solid.line) if link in twin.ancestors][-1]
    here, there = twin.origin, solid.place(joint.to)
    at_zero = dict.fromkeys(tree.coordinates, 0)
    for i, axis in enumerate(base.basis.axes):
        angles = [sum(_fixed_angle(link, i) for link in end.line) for end in (solid, twin)]
        gaps = (there - here).dot(axis).expr.xreplace(at_zero), angles[0] - angles[1]
        units = [("XYZ", "N", (axis, Mixed())), ("LMN", "N·m", (Mixed(), axis))]
        for (letters, unit, vectors), gap in zip(units, gaps, strict=True):
            pushes = (
                Push(twin.name, solid.name, Screw(*vectors, there)),
                Push(solid.name, twin.name, Screw(*vectors, here) * -1),
            )
            unknown = tree.unknown(f"{letters[i]}{joint.first}{joint.second}", joint)
            yield Contact(unknown, unit, Action(joint.label, joint.point, pushes), sp.sympify(gap), twin)


def joint_unknowns(tree: Tree, link: Link) -> Iterator[Contact]:
    """The five components that a joint transmits, or six, in the basis of its first solid."""
    joint, basis = link.joint, link.ancestors[-1].basis
    axis = link.twist.resultant if joint.turns else link.twist.moment
    while joint.turns and len(axis) == 1 and basis.units.count(next(iter(axis.terms))) == 0:
        basis = next(iter(axis.terms)).basis
    position = link.origin - link.ancestors[-1].basis.vector(joint.normal) * joint.radius
    for letters, unit in (("XYZ", "N"), ("LMN", "N·m")):
        directions = basis.axes
        if joint.moves and joint.turns == (letters == "LMN"):
            free = next(i for i, u in enumerate(directions) if u.dot(axis))
            directions = [Mixed() if i == free else u - axis * u.dot(axis) for i, u in enumerate(directions)]
        for letter, u in zip(letters, directions, strict=True):
            thread = axis * u.dot(axis) * (-joint.pitch / (2 * sp.pi))
            screw = Screw(u, thread, position) if letters == "XYZ" else Screw(Mixed(), u, position)
            action = Action(
                joint.label, joint.contact or joint.point, mutual(joint.first, joint.second, screw)
            )
            if u:
                yield Contact(tree.unknown(f"{letter}{joint.first}{joint.second}", joint), unit, action)


def _fixed_angle(link: Link, axis: int) -> sp.Expr:
    return ZERO if link.joint.moves else link.joint.by * link.joint.axis[axis]


def shaft(tree: Tree, name: str, other: str) -> Link:
    """The link whose pivot is this wheel's axis. A ring that carries the whole train has its carrier's."""
    wheel = tree.solid(name)
    line = tree.solid(other).line
    carried = line[len(wheel.line) :] if wheel is tree.ground or wheel in line else ()
    pivots = [link for link in carried if link.joint.moves]
    if len(pivots) < 2:
        pivots = [link for link in wheel.line[::-1] if link.joint.moves]
    if not pivots or pivots[0].joint.kind != "pivot":
        raise MechanismError(f"La roue {name} n'a pas d'axe : montez-la sur un pivot.")
    return pivots[0]


def _drive(tree: Tree, drive: Drive) -> Iterator[Contact]:
    first, second = shaft(tree, drive.first, drive.second), shaft(tree, drive.second, drive.first)
    axis, (R1, R2), pair = first.twist.resultant, drive.radii, f"{drive.first} et {drive.second}"
    span = second.origin - first.origin
    span -= axis * span.dot(axis)
    square, skew = arranged(span.dot(span)), axis.cross(second.twist.resultant)
    if not vanishes(skew.dot(skew).expr) or square == 0 or square.has(*tree.coordinates):
        raise MechanismError(
            f"Les axes des roues {pair} doivent être parallèles, distincts et à distance constante. "
            "Sinon, déclarez leur rapport avec reducer(…)."
        )
    center, suffix = first.origin + axis * drive.shift, drive.first + drive.second

    def contact(letter: str, screw: Screw, value: sp.Expr | None = None) -> Contact:
        action = Action(
            drive.kind, drive.point or second.joint.point, mutual(drive.first, drive.second, screw)
        )
        return Contact(tree.unknown(letter + suffix, drive), "N", action, value=value)

    if drive.kind == "courroie":
        # F is the difference between the tensions of the two strands. Their sum, T, is set by the fitter.
        yield contact("F", Screw(axis.cross(span) * ((R1 - R2) / square), axis * R2, center + span))
        yield contact("T", Screw(_divided(span, -sp.sqrt(square)), Mixed(), center + span))
        return
    distance = next((d for d in (R1 + R2, R1 - R2) if vanishes(square - d**2, square)), None)
    if distance is None:
        raise MechanismError(
            f"Les axes des roues {pair} sont à la distance {sp.sqrt(square)} : il faut la somme des rayons, "
            f"{R1 + R2}, ou leur différence pour une couronne."
        )
    radial = _divided(span, distance)
    tree.mark(drive.point, center + radial * R1)
    tangential = contact("F", Screw(axis.cross(radial), Mixed(), tree.points[drive.point]))
    yield tangential
    if drive.pressure_angle != 0:
        # The teeth push the second wheel away from the contact: outward if it is a ring.
        away = 1 if distance == R1 + R2 else sp.sign(R2 - R1)
        size = away * abs(tangential.unknown) * sp.tan(drive.pressure_angle)
        yield contact("N", Screw(radial, Mixed(), tree.points[drive.point]), size)


def _divided(vector: Mixed, by: sp.Expr) -> Mixed:
    return Mixed.sum(
        unit.basis.axes[unit.axis] * sp.cancel(component.expr / by) for unit, component in vector
    )


def _rolling(tree: Tree, rolling: Rolling) -> Iterator[Contact]:
    pivot = shaft(tree, rolling.second, rolling.second)
    axis, normal = pivot.twist.resultant, tree.solid(rolling.first).basis.vector(rolling.normal)
    if not vanishes(axis.dot(normal).expr):
        raise MechanismError(
            f"En {rolling.point}, la normale {rolling.normal} n'est pas perpendiculaire à l'axe de la roue "
            f"{rolling.second} : corrigez « normal »."
        )
    tree.mark(rolling.point, pivot.origin + axis * rolling.shift - normal * rolling.radius)
    for letter, direction in (("T", normal.cross(axis)), ("N", normal)):
        pushes = mutual(rolling.first, rolling.second, Screw(direction, Mixed(), tree.points[rolling.point]))
        action = Action("roulement sans glissement", rolling.point, pushes)
        yield Contact(tree.unknown(letter + rolling.first + rolling.second, rolling), "N", action)
