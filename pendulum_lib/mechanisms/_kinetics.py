"""Momentum, its rate and the kinetic energy of the solids."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

import sympy as sp

from ..mechanics import dot, huygens
from ..mechanics.polynomials import Polynomial
from ..mechanics.symbols import derivative
from ._tree import Tree
from ._vectors import Basis, Mixed, Screw
from .parts import Body


def inertia_basis(tree: Tree, body: Body) -> Basis:
    """The simplest basis in which the matrix holds: a solid of revolution ignores its spin."""
    basis, matrix = tree.solids[body.solid].basis, body.inertia
    while basis.parent and matrix.is_diagonal():
        i, j = (basis.axis + 1) % 3, (basis.axis + 2) % 3
        if matrix[i, i] != matrix[j, j]:
            break
        basis = basis.parent
    return basis


def kinetic(tree: Tree, body: Body) -> Screw:
    """At the centre."""
    center, basis = tree.points[body.point], inertia_basis(tree, body)
    rotation = tree.rotation(tree.solids[body.solid].basis)
    spin = Mixed.sum(basis.vector(body.inertia.col(i)) * rotation.dot(u) for i, u in enumerate(basis.axes))
    return Screw(tree.derivative(center) * body.mass, spin, center)


def dynamic(tree: Tree, body: Body) -> Screw:
    """At the centre."""
    momentum = kinetic(tree, body)
    return Screw(tree.derivative(momentum.resultant), tree.derivative(momentum.moment), momentum.position)


def energy(tree: Tree, bodies: Iterable[Body]) -> Polynomial:
    doubled = []
    for body in bodies:
        momentum = kinetic(tree, body)
        doubled.append(momentum.resultant.dot(tree.derivative(momentum.position)))
        doubled.append(momentum.moment.dot(tree.rotation(tree.solids[body.solid].basis)))
    return Polynomial.sum(doubled).simplified() * Fraction(1, 2)


def inertia_matrix(tree: Tree, body: Body, position: Mixed, basis: Basis) -> sp.Matrix:
    """Huygens' theorem, after a change of basis if need be."""
    passage = sp.Matrix([[u.dot(v).expr for v in inertia_basis(tree, body).axes] for u in basis.axes])
    offset = [(tree.points[body.point] - position).dot(u).expr for u in basis.axes]
    return passage * body.inertia * passage.T + huygens(body.mass, offset)


def inertial_efforts(tree: Tree) -> dict[sp.Symbol, Polynomial]:
    """For each joint, the dynamic torsor of all that it carries, projected on its motion.

    Lagrange's formula gives the same value, and sooner.
    """
    total = energy(tree, tree.bodies.values())

    def slope(by: sp.Symbol) -> Polynomial:
        return total.derived(lambda factor: _slope(factor, by))

    return {q: tree.rate(slope(dot(q))) - slope(q) for q in tree.coordinates}


@cache
def _slope(factor: sp.Expr, by: sp.Symbol) -> sp.Expr:
    return derivative(factor, by)
