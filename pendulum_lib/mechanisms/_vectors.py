"""Vectors in mixed bases. Nothing is projected until a product needs it, and then as little as possible."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import sympy as sp

from ..mechanics.polynomials import Number, Polynomial

ONE = Polynomial.of(1)


class Unit(NamedTuple):
    """A unit vector, in the first basis that holds it: z1 is z0 when basis 1 turns about z0."""

    basis: "Basis"
    axis: int


class Basis:
    """Turned from its `parent` by `angle`, about their common `axis`: 0, 1 or 2."""

    def __init__(self, name: str, parent: "Basis | None" = None, axis: int = 0, angle: sp.Expr = 0) -> None:
        self.name, self.parent, self.axis, self.angle = name, parent, axis, angle
        self.units: list[Unit] = [
            parent.units[i] if parent and i == axis else Unit(self, i) for i in range(3)
        ]
        self.line: list[Basis] = [*(parent.line if parent else []), self]
        self.products: dict[tuple[Unit, Unit], tuple[Polynomial, Mixed]] = parent.products if parent else {}

    def vector(self, components: Iterable[sp.Expr]) -> "Mixed":
        return Mixed(zip(self.units, map(Polynomial.of, components), strict=True))

    @property
    def axes(self) -> list["Mixed"]:
        return [Mixed([(unit, ONE)]) for unit in self.units]


class Mixed:
    """A sum of components along unit vectors of any bases."""

    def __init__(self, terms: Iterable[tuple[Unit, Polynomial]] = ()) -> None:
        parts: dict[Unit, list[Polynomial]] = {}
        for unit, component in terms:
            parts.setdefault(unit, []).append(component)
        self.terms = {unit: total for unit, each in parts.items() if (total := Polynomial.sum(each))}

    @staticmethod
    def sum(vectors: Iterable["Mixed"]) -> "Mixed":
        return Mixed(term for vector in vectors for term in vector)

    def __iter__(self) -> Iterator[tuple[Unit, Polynomial]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: "Mixed") -> "Mixed":
        return Mixed.sum((self, other))

    def __neg__(self) -> "Mixed":
        return self * -1

    def __sub__(self, other: "Mixed") -> "Mixed":
        return self + -other

    def __mul__(self, scalar: Polynomial | sp.Expr | Number) -> "Mixed":
        factor = Polynomial.of(scalar) if isinstance(scalar, sp.Expr) else scalar
        return Mixed((unit, component * factor) for unit, component in self)

    def dot(self, other: "Mixed") -> Polynomial:
        return Polynomial.sum(
            a * Polynomial.sum(b * _products(u, v)[0] for v, b in other) for u, a in self
        ).simplified()

    def cross(self, other: "Mixed") -> "Mixed":
        pairs = ((_products(u, v)[1], a, b) for u, a in self for v, b in other)
        total = Mixed.sum(unit * (a * b) for unit, a, b in pairs if unit)
        return Mixed((unit, component.simplified()) for unit, component in total)

    def expressed(self, basis: Basis) -> "Mixed":
        return Mixed(zip(basis.units, map(self.dot, basis.axes), strict=True))

    @property
    def size(self) -> int:
        """How many factors it takes to write it."""
        return sum(len(monomial) + 1 for _, component in self for monomial, _ in component)


@dataclass(frozen=True)
class Screw:
    """A torsor whose point is given by its position."""

    resultant: Mixed
    moment: Mixed
    position: Mixed

    def moment_at(self, position: Mixed) -> Mixed:
        return self.moment + (self.position - position).cross(self.resultant)

    def comoment(self, motion: "Screw") -> Polynomial:
        return self.resultant.dot(motion.moment_at(self.position)) + self.moment.dot(motion.resultant)

    def __mul__(self, scalar: Polynomial | sp.Expr | Number) -> "Screw":
        return Screw(self.resultant * scalar, self.moment * scalar, self.position)


def reduced_at(position: Mixed, screws: Iterable[Screw]) -> Screw:
    """Their sum."""
    screws = list(screws)
    moment = Mixed.sum(screw.moment_at(position) for screw in screws)
    return Screw(Mixed.sum(screw.resultant for screw in screws), moment, position)


def _products(u: Unit, v: Unit) -> tuple[Polynomial, Mixed]:
    """u·v and u∧v, the second by whichever change of basis gives the shorter result."""
    known = u.basis.products
    if (u, v) not in known:
        route = _route(u, v)
        if len(route) == 1:
            third = route[0].axes[(3 - u.axis - v.axis) % 3] * (1 if (v.axis - u.axis) % 3 == 1 else -1)
            known[u, v] = (ONE, Mixed()) if u == v else (Polynomial(), third)
        else:
            U, V = Mixed([(u, ONE)]), Mixed([(v, ONE)])
            nearer_u, nearer_v = _stepped(u, route), _stepped(v, route[::-1])
            crosses = nearer_u.cross(V), U.cross(nearer_v)
            known[u, v] = min(nearer_u.dot(V), U.dot(nearer_v), key=len), min(crosses, key=lambda w: w.size)
    return known[u, v]


def _route(u: Unit, v: Unit) -> list[Basis]:
    """The bases from the last that holds u to the first that holds v."""
    shared = sum(a is b for a, b in zip(u.basis.line, v.basis.line, strict=False))
    route = [*u.basis.line[: shared - 1 : -1], *v.basis.line[shared - 1 :]]
    while len(route) > 1 and u in route[1].units:
        route.pop(0)
    while len(route) > 1 and v in route[-2].units:
        route.pop()
    return route


def _stepped(unit: Unit, route: list[Basis]) -> Mixed:
    """`unit` further along the route, past all the rotations about one axis: their angles add."""
    turns = [(b.axis, b.angle) if b.parent is a else (a.axis, -a.angle) for a, b in pairwise(route)]
    axis = turns[0][0]
    count = next((i for i, (other, _) in enumerate(turns) if other != axis), len(turns))
    angle = sp.Add(*(angle for _, angle in turns[:count]))
    other = 3 - axis - unit.axis
    sine = sp.sin(angle) * (-1 if (other - unit.axis) % 3 == 1 else 1)
    units = route[count].units
    return Mixed([(units[unit.axis], Polynomial.of(sp.cos(angle))), (units[other], Polynomial.of(sine))])
