"""Torsors on SymPy's vectors and points."""

from dataclasses import dataclass, replace

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from .printing import symbol_tex
from .writing import written

ZERO = Vector(0)


def as_vector(value: Vector | int, what: str) -> Vector:
    if isinstance(value, Vector):
        return value
    if value == 0:
        return ZERO
    raise TypeError(f"{what} vaut {value!r} : donnez un vecteur, comme -m * g * R0.y.")


def between(start: Point, end: Point) -> Vector:
    """The vector from one point to another."""
    for point in (start, end):
        if not isinstance(point, Point):
            raise TypeError(f'{point!r} n\'est pas un point : créez-le avec R0.O.locatenew("A", vecteur).')
    try:
        return end.pos_from(start)
    except ValueError:
        raise ValueError(
            f"Rien ne situe {end} par rapport à {start} : créez l'un à partir de l'autre."
        ) from None


@dataclass(frozen=True)
class Torsor:
    """A resultant, and a moment at `point`. Elsewhere, M(B) = M(A) + BA ∧ R.

    In a kinematic torsor the resultant is the rotation and the moment a velocity. `name` is LaTeX.
    """

    resultant: Vector
    moment: Vector
    point: Point
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "resultant", as_vector(self.resultant, "La résultante"))
        object.__setattr__(self, "moment", as_vector(self.moment, "Le moment"))
        between(self.point, self.point)

    def at(self, point: Point) -> "Torsor":
        """The same torsor, reduced at another point."""
        return replace(
            self, moment=self.moment + between(point, self.point).cross(self.resultant), point=point
        )

    def express(self, basis: ReferenceFrame) -> "Torsor":
        """The same torsor, with both vectors in one basis and simplified."""
        resultant, moment = (v.express(basis).applyfunc(tidied) for v in (self.resultant, self.moment))
        return replace(self, resultant=resultant, moment=moment)

    def subs(self, values: dict[sp.Symbol, sp.Expr | float]) -> "Torsor":
        """With these symbols replaced in both vectors. Its point and its bases stay as they are.

        >>> from pendulum_lib.mechanics import Galilean
        >>> R0, F = Galilean(), sp.Symbol("F")
        >>> pushed = Torsor(F * R0.x, 2 * F * R0.z, R0.O).subs({F: 3})
        >>> pushed.resultant.dot(R0.x), pushed.moment.dot(R0.z)
        (3, 6)
        """
        return replace(self, resultant=self.resultant.subs(values), moment=self.moment.subs(values))

    def comoment(self, other: "Torsor") -> sp.Expr:
        """R₁·M₂ + R₂·M₁, the same at every point: of an action and a motion, it is a power."""
        return tidied(self.resultant.dot(other.at(self.point).moment) + other.resultant.dot(self.moment))

    def __add__(self, other: "Torsor | int") -> "Torsor":
        if not isinstance(other, Torsor):
            if other == 0:  # where sum() starts
                return self
            raise TypeError(f"{other!r} ne s'ajoute pas à un torseur : écrivez force(point, vecteur).")
        return Torsor(self.resultant + other.resultant, self.moment + other.at(self.point).moment, self.point)

    __radd__ = __add__

    def __neg__(self) -> "Torsor":
        return Torsor(-self.resultant, -self.moment, self.point)

    def __sub__(self, other: "Torsor") -> "Torsor":
        return self + -other

    def _repr_latex_(self) -> str:
        rows = rf"{written(self.resultant)} \\[4pt] {written(self.moment)}"
        braces = rf"\begin{{Bmatrix}} {rows} \end{{Bmatrix}}_{{{symbol_tex(self.point.name)}}}"
        return rf"$$\left\{{{self.name}\right\}} = {braces}$$" if self.name else f"$${braces}$$"


def force(point: Point, vector: Vector) -> Torsor:
    """A force through a point."""
    return Torsor(vector, ZERO, point)


def couple(point: Point, vector: Vector) -> Torsor:
    """A pure moment. It is the same at every point, so any point of the problem will do."""
    return Torsor(ZERO, vector, point)


def tidied(expression: sp.Expr) -> sp.Expr:
    """Expanded, with sin² + cos² = 1 and the addition formulas applied. Much faster than trigsimp."""
    from sympy.simplify.fu import TR5, TR10i

    expanded = sp.expand(expression)
    return min(expanded, *(TR10i(e) for e in (expanded, sp.expand(TR5(expanded)))), key=sp.count_ops)
