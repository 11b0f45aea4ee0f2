"""A motion in plain numbers, to check each line of a solution.

Solids are placed by rotation matrices, and every derivative is a finite difference of those places.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import prod

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from ...mechanics import dot
from ...mechanics.polynomials import FACTORS, Polynomial
from .._actions import Push
from .._model import Model
from .._probing import value_of
from .._tree import Link
from .._vectors import Basis, Mixed
from ..parts import Body

Array = NDArray[np.float64]
# A value at each instant, counted in steps from now.
History = Callable[[int], Array]
STEP = 3e-3  # of the time that the fastest joint takes to turn by a radian


def _wedge(a: Array) -> Array:
    return np.array([[0, -a[2], a[1]], [a[2], 0, -a[0]], [-a[1], a[0], 0]])


def cross(a: Array, b: Array) -> Array:
    """NumPy's own takes ten times as long on two vectors."""
    return _wedge(a) @ b


def rotation_matrix(axis: Array, angle: float) -> Array:
    wedge = _wedge(axis)
    return np.eye(3) + np.sin(angle) * wedge + (1 - np.cos(angle)) * wedge @ wedge


class Witness:
    def __init__(self, model: Model, held: Iterable[sp.Symbol] = ()) -> None:
        self.tree = model.tree
        self.values = model.sample | {rate.name: 0.0 for q in held for rate in (dot(q), dot(dot(q)))}
        self.number: Callable[[sp.Expr], float] = cache(lambda value: value_of(value, self.values).real)
        self._states = {q: self.numbers([q, dot(q), dot(dot(q))]) for q in self.tree.coordinates}
        self._step = STEP / max(1, *(abs(v) + abs(a) ** 0.5 for _, v, a in self._states.values()))
        self.pose = cache(self._pose)
        self.matrix = cache(self._matrix)
        self.spin = cache(self._spin)
        self.path = cache(self._path)
        self.center = cache(self._center)
        self._share = cache(self._shares)
        self._coordinates = cache(self._coordinates_at)

    def numbers(self, values: Iterable[sp.Expr]) -> Array:
        return np.array([self.number(value) for value in values])

    def scalar(self, value: Polynomial) -> float:
        return sum(float(n) * prod(self.number(FACTORS[rank]) for rank in m) for m, n in value)

    def vector(self, vector: Mixed, component: Callable[[Polynomial], float] | None = None) -> Array:
        """In basis 0, now."""
        size = component or self.scalar
        return sum((size(c) * self.matrix(u.basis)[:, u.axis] for u, c in vector), np.zeros(3))

    def rate(self, history: History) -> History:
        def slope(k: int) -> Array:
            return (8 * (history(k + 1) - history(k - 1)) - history(k + 2) + history(k - 2)) / (
                12 * self._step
            )

        return cache(slope)

    def carried(self, solid: str, place: Array) -> History:
        """The point of this solid that is now at `place`."""
        link = next(link for link in (self.tree.ground, *self.tree.links) if link.name == solid)
        origin, attitude = self.pose(link, 0)
        local = attitude.T @ (place - origin)
        return cache(lambda k: self.pose(link, k)[0] + self.pose(link, k)[1] @ local)

    def _path(self, point: str) -> History:
        place = self.tree.points[point]
        if self.tree.carriers[point]:
            return self.carried(self.tree.carriers[point], self.vector(place))
        return cache(lambda k: self.moved(place, k))

    def _center(self, body: Body) -> History:
        link, local = self.tree.solids[body.solid], self.numbers(body.center)
        return cache(lambda k: self.pose(link, k)[0] + self.pose(link, k)[1] @ local)

    def inertia(self, body: Body, k: int = 0) -> Array:
        attitude = self.pose(self.tree.solids[body.solid], k)[1]
        return attitude @ self.numbers(body.inertia.flat()).reshape(3, 3) @ attitude.T

    def momentum(self, bodies: Sequence[Body]) -> History:
        return lambda k: sum((self._share(body, k)[0] for body in bodies), np.zeros(3))

    def angular_momentum(self, bodies: Sequence[Body], place: Array) -> History:
        """About a point that stays at `place`, so that its rate is the dynamic moment there."""

        def about(body: Body, k: int) -> Array:
            momentum, own, _ = self._share(body, k)
            return own + cross(self.center(body)(k) - place, momentum)

        return lambda k: sum((about(body, k) for body in bodies), np.zeros(3))

    def energy(self, bodies: Sequence[Body]) -> History:
        return lambda k: sum((self._share(body, k)[2] for body in bodies), np.zeros(()))

    def moment(self, pushes: Iterable[Push], place: Array) -> Array:
        arms = ((self.vector(p.screw.position) - place, p.screw) for p in pushes)
        return sum(
            (self.vector(s.moment) + cross(arm, self.vector(s.resultant)) for arm, s in arms), np.zeros(3)
        )

    def power(self, pushes: Iterable[Push]) -> float:
        links = {link.name: link for link in (self.tree.ground, *self.tree.links)}
        return sum(
            float(self.vector(s.resultant) @ self.rate(self.carried(target, self.vector(s.position)))(0))
            + float(self.vector(s.moment) @ self.spin(links[target], 0))
            for _, target, s in pushes
        )

    def resultant(self, pushes: Iterable[Push]) -> Array:
        return sum((self.vector(push.screw.resultant) for push in pushes), np.zeros(3))

    def _shares(self, body: Body, k: int) -> tuple[Array, Array, Array]:
        """Its momentum, its angular momentum at its centre, and its energy."""
        velocity, spin = self.rate(self.center(body))(k), self.spin(self.tree.solids[body.solid], k)
        momentum, own = self.number(body.mass) * velocity, self.inertia(body, k) @ spin
        return momentum, own, (momentum @ velocity + own @ spin) / 2

    def _coordinates_at(self, k: int) -> Mapping[str, float]:
        t = k * self._step
        return self.values | {q.name: x + v * t + a * t**2 / 2 for q, (x, v, a) in self._states.items()}

    def _pose(self, link: Link, k: int) -> tuple[Array, Array]:
        if not link.ancestors:
            return np.zeros(3), np.eye(3)
        (origin, attitude), joint = self.pose(link.ancestors[-1], k), link.joint
        q, axis = value_of(joint.by, self._coordinates(k)).real, self.numbers(joint.axis)
        shift = axis * self.number(joint.pitch) / (2 * np.pi) if joint.turns else axis
        shift = shift + self.number(joint.radius) * cross(axis, self.numbers(joint.normal))
        origin = origin + attitude @ (self.numbers(joint.at) + q * shift)
        return origin, attitude @ rotation_matrix(axis, q if joint.turns else 0)

    def _spin(self, link: Link, k: int) -> Array:
        wedge = self.rate(lambda j: self.pose(link, j)[1])(k) @ self.pose(link, k)[1].T
        return np.array([wedge[2, 1], wedge[0, 2], wedge[1, 0]])

    def _matrix(self, basis: Basis, k: int = 0) -> Array:
        if basis.parent is None:
            return np.eye(3)
        angle = value_of(basis.angle, self._coordinates(k)).real
        return self.matrix(basis.parent, k) @ rotation_matrix(np.eye(3)[basis.axis], angle)

    def moved(self, vector: Mixed, k: int) -> Array:
        at = self._coordinates(k)
        return sum(
            (value_of(c.expr, at).real * self.matrix(u.basis, k)[:, u.axis] for u, c in vector), np.zeros(3)
        )
