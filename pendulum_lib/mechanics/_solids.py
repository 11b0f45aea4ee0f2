"""Rigid bodies and their inertia, in the French convention [A −F −E; −F B −D; −E −D C]."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from ._torsors import Torsor, as_vector, between

POINT_MASS = sp.ImmutableMatrix.zeros(3)


def inertia(A: sp.Expr, B: sp.Expr, C: sp.Expr, D: sp.Expr = 0, E: sp.Expr = 0, F: sp.Expr = 0) -> sp.Matrix:
    """The matrix of the moments A, B, C and of the products D = ∫yz dm, E = ∫xz dm, F = ∫xy dm."""
    return sp.ImmutableMatrix([[A, -F, -E], [-F, B, -D], [-E, -D, C]])


def huygens(mass: sp.Expr, offset: Sequence[sp.Expr]) -> sp.Matrix:
    """What to add to the matrix at G to get it at a point `offset` away: that of a point mass.

    >>> huygens(sp.Symbol("m"), (2, 1, 0))
    Matrix([
    [   m, -2*m,   0],
    [-2*m,  4*m,   0],
    [   0,    0, 5*m]])
    """
    x, y, z = offset
    return mass * inertia(y**2 + z**2, x**2 + z**2, x**2 + y**2, y * z, x * z, x * y)


@dataclass(frozen=True)
class Solid:
    """A body fixed in `basis`, with its matrix of inertia at its `center` of mass (none for a point mass).

    The matrix is in `basis`, or in `inertia_basis` if given: a solid of revolution has the same matrix
    in any basis that holds its axis.
    """

    name: str
    basis: ReferenceFrame
    center: Point
    mass: sp.Expr
    inertia: sp.Matrix = POINT_MASS
    inertia_basis: ReferenceFrame | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.basis, ReferenceFrame):
            raise TypeError(
                f"La base du solide {self.name} vaut {self.basis!r} : donnez R0.basis ou R0.turned(…)."
            )
        between(self.center, self.center)
        matrix = self.inertia
        if not (isinstance(matrix, sp.MatrixBase) and matrix.shape == (3, 3) and matrix.is_symmetric()):
            raise ValueError(f"L'inertie du solide {self.name} vaut {matrix} : donnez inertia(A, B, C).")
        object.__setattr__(self, "inertia_basis", self.inertia_basis or self.basis)

    def inertia_at(self, point: Point) -> sp.Matrix:
        """The matrix at another point, in the same basis."""
        return self.inertia + huygens(self.mass, between(self.center, point).to_matrix(self.inertia_basis))

    def weight(self, gravity: Vector) -> Torsor:
        resultant = self.mass * as_vector(gravity, "La pesanteur")
        return Torsor(resultant, 0, self.center, rf"\mathcal{{T}}(\mathrm{{pes}} \to {self.name})")
