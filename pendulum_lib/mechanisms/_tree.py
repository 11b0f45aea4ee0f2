"""Where the solids are, and how they move.

A joint that closes a loop carries a massless twin of its solid, so that all the joints make a tree.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import sympy as sp

from .. import french
from ..mechanics import dot, time_derivative
from ..mechanics.polynomials import Polynomial
from ._vectors import Basis, Mixed, Screw, Unit
from .parts import Body, Joint, Mark, Part, Triple

GROUND = "0"


class MechanismError(ValueError):
    """A mechanism that cannot be assembled or cannot move. The message says where, and what to change."""


@dataclass(frozen=True, eq=False)
class Link:
    """A solid in place. `twist` is its motion on its parent, for a unit rate of its joint's coordinate."""

    name: str
    basis: Basis
    origin: Mixed
    twist: Screw
    joint: Joint
    ancestors: tuple["Link", ...]

    @property
    def line(self) -> tuple["Link", ...]:
        """From the ground, which is left out, to itself."""
        return (*self.ancestors, self)[1:]

    def place(self, at: Triple) -> Mixed:
        return self.origin + self.basis.vector(at)


class Tree:
    def __init__(self, parts: Sequence[Part], names: Iterable[str]) -> None:
        """`names` are those of the declaration's symbols."""
        self._owners: dict[str, object] = dict.fromkeys(names)
        joints = [part for part in parts if isinstance(part, Joint)]
        self.coordinates: list[sp.Symbol] = [joint.by for joint in joints if joint.moves]
        _check_distinct([q.name for q in self.coordinates], "La coordonnée")
        if not self.coordinates:
            raise MechanismError(
                "Ce mécanisme n'a aucune liaison mobile : ajoutez un pivot ou une glissière."
            )
        at_rest = Screw(Mixed(), Mixed(), Mixed())
        self.ground = Link(GROUND, Basis(GROUND), Mixed(), at_rest, joints[0], ())
        self.solids = {GROUND: self.ground}
        self.twins: list[Link] = []
        self.points: dict[str, Mixed] = {}
        self.carriers: dict[str, str] = {}
        self._rate: Callable[[sp.Expr], sp.Expr] = cache(lambda f: time_derivative(f, self.coordinates))
        self._unit_rates: dict[tuple[Unit, Basis], Mixed] = {}
        self._assemble(joints)
        self.links = [*list(self.solids.values())[1:], *self.twins]
        self.moved_by = {link.joint.by: link for link in self.links if link.joint.moves}
        bodies = [part for part in parts if isinstance(part, Body)]
        _check_distinct([body.solid for body in bodies], "La masse du solide")
        self.bodies = {body.solid: body for body in bodies}
        for body in bodies:
            self.mark(body.point, self.solid(body.solid).place(body.center), body.solid)
        for mark in (part for part in parts if isinstance(part, Mark)):
            self.mark(mark.point, self.solid(mark.solid).place(mark.at), mark.solid)
        self.origin = next((name for name, position in self.points.items() if not position), "")
        if not self.origin:
            self.origin = "O0" if "O" in self.points else "O"
            self.mark(self.origin, Mixed(), GROUND)

    def solid(self, name: str) -> Link:
        if not isinstance(name, str) or name not in self.solids:
            raise MechanismError(french.unknown("Solide relié au bâti", repr(name).strip("'"), self.solids))
        return self.solids[name]

    def position(self, point: str) -> Mixed:
        if not isinstance(point, str) or point not in self.points:
            raise MechanismError(french.unknown("Point", point, self.points))
        return self.points[point]

    def link_of(self, coordinate: sp.Symbol) -> Link:
        by_name = {q.name: link for q, link in self.moved_by.items()}
        if str(coordinate) not in by_name:
            raise MechanismError(french.unknown("Coordonnée", coordinate, by_name))
        return by_name[str(coordinate)]

    def mark(self, point: str, position: Mixed, solid: str = "") -> None:
        """`solid` is the one that carries the point; a point of contact has none."""
        if self.points.setdefault(point, position) - position:
            raise MechanismError(f"Le nom « {point} » désigne deux points différents : renommez l'un d'eux.")
        self.carriers.setdefault(point, solid)

    def unknown(self, name: str, owner: object) -> sp.Symbol:
        """A symbol for an action of `owner`: F12, or F12b if something else has that name."""
        while self._owners.setdefault(name, owner) is not owner:
            name += "b"
        return sp.Symbol(name)

    def beyond(self, link: Link) -> list[str]:
        """The solids that move when this link's joint does, itself included."""
        return [other.name for other in self.links if link in other.line]

    def rate(self, scalar: Polynomial) -> Polynomial:
        return scalar.derived(self._rate)

    def derivative(self, vector: Mixed, frame: Basis | None = None) -> Mixed:
        """Bour's formula, term by term."""
        frame = frame or self.ground.basis
        stretching = Mixed((unit, self.rate(component)) for unit, component in vector)
        return Mixed.sum(
            [stretching, *(self.unit_rate(unit, frame) * component for unit, component in vector)]
        )

    def unit_rate(self, unit: Unit, frame: Basis) -> Mixed:
        if (unit, frame) not in self._unit_rates:
            turning = self.rotation(unit.basis) - self.rotation(frame)
            self._unit_rates[unit, frame] = turning.cross(unit.basis.axes[unit.axis])
        return self._unit_rates[unit, frame]

    def rotation(self, basis: Basis) -> Mixed:
        """Ω(basis/0)."""
        return Mixed((each.units[each.axis], self.rate(Polynomial.of(each.angle))) for each in basis.line[1:])

    def motion(self, link: Link, position: Mixed) -> Screw:
        """The kinematic torsor on the ground, as the sum of those of the joints."""
        twists = [each.twist * dot(each.joint.by) for each in link.line if each.joint.moves]
        velocity = Mixed.sum(twist.moment_at(position) for twist in twists)
        return Screw(Mixed.sum(twist.resultant for twist in twists), velocity, position)

    def _assemble(self, joints: Iterable[Joint]) -> None:
        waiting = list(joints)
        while waiting:
            joint = next((joint for joint in waiting if joint.first in self.solids), None)
            if joint is None:
                raise MechanismError(_disconnected(waiting, self.solids))
            waiting.remove(joint)
            self._attach(joint)
        for twin in self.twins:
            if twin.joint.point not in self.points:
                self.mark(twin.joint.point, twin.origin, twin.joint.first if twin.joint.turns else "")

    def _attach(self, joint: Joint) -> None:
        if joint.first == joint.second:
            raise MechanismError(
                f"La liaison en {joint.point} relie {joint.first} à lui-même : changez un nom."
            )
        parent, closes = self.solids[joint.first], joint.second in self.solids
        if any(joint.to) and not closes:
            raise MechanismError(
                f"La liaison en {joint.point} place l'origine du solide {joint.second} : retirez son « to », "
                "qui ne sert qu'à fermer une boucle."
            )
        name = f"{joint.second}'{len(self.twins)}" if closes else joint.second
        basis, axis = parent.basis, parent.basis.vector(joint.axis)
        if joint.turns and joint.by != 0:
            basis, axis = _turned(name, parent.basis, joint)
        normal = parent.basis.vector(joint.normal) * joint.radius
        slide = axis * (joint.pitch / (2 * sp.pi) if joint.turns else 1) + axis.cross(normal)
        origin = parent.place(joint.at) + slide * joint.by
        twist = Screw(axis if joint.turns else Mixed(), slide, origin)
        link = Link(name, basis, origin, twist, joint, (*parent.ancestors, parent))
        if closes:
            self.twins.append(link)
        else:
            self.solids[name] = link
            self.mark(joint.point, origin, name)
        if joint.contact:
            self.mark(joint.contact, origin - normal)


def _turned(name: str, parent: Basis, joint: Joint) -> tuple[Basis, Mixed]:
    """The basis of the second solid, and the joint's axis."""
    x, y, z = joint.axis
    along = [i for i, component in enumerate(joint.axis) if component != 0]
    if len(along) == 1 and joint.axis[along[0]].is_number:
        sign = sp.sign(joint.axis[along[0]])
        return Basis(name, parent, along[0], sign * joint.by), parent.axes[along[0]] * sign
    # A slanting axis: bring z onto it, turn, and come back.
    azimuth, tilt = sp.atan2(y, x), sp.acos(z)
    slanted = Basis(f"{name}b", Basis(f"{name}a", parent, 2, azimuth), 1, tilt)
    back = Basis(f"{name}d", Basis(f"{name}c", slanted, 2, joint.by), 1, -tilt)
    return Basis(name, back, 2, -azimuth), slanted.axes[2]


def _disconnected(joints: Sequence[Joint], placed: Iterable[str]) -> str:
    for joint in joints:
        if joint.second in placed:
            return (
                f"Rien ne place le solide {joint.first} avant sa liaison en {joint.point} : écrivez d'abord "
                f'le solide le plus proche du bâti, soit ("{joint.second}", "{joint.first}", …).'
            )
    names = sorted({name for joint in joints for name in (joint.first, joint.second)})
    return f'Aucune liaison ne relie les solides {french.listed(names)} au bâti "0" : ajoutez-en une.'


def _check_distinct(names: Sequence[str], what: str) -> None:
    for name in names:
        if names.count(name) > 1:
            raise MechanismError(f"{what} {name} est déclarée deux fois : renommez ou retirez l'une d'elles.")
