"""The fundamental principle of dynamics: the dynamic torsor equals that of the outer actions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame, Vector

from ._solids import Solid
from ._torsors import ZERO, Torsor, as_vector, between, tidied
from .symbols import distinct, listed, time_derivative


class Galilean:
    """A Galilean frame, of origin `O` and axes `x`, `y`, `z`, and the coordinates that vary in it.

    Any other symbol is a constant, except the time `t`.

    >>> m, g, L, theta = sp.symbols("m g L theta")
    >>> R0 = Galilean(theta)
    >>> B1 = R0.turned("1", theta, R0.z)
    >>> bob = Solid("1", B1, R0.O.locatenew("G", -L * B1.y), m)
    >>> R0.pfd([bob], [bob.weight(-g * R0.y)]).moment(R0.O, R0.z)
    Eq(L**2*m*theta_ddot, -L*g*m*sin(theta))
    """

    def __init__(self, *coordinates: sp.Symbol) -> None:
        self.coordinates = distinct(coordinates) if coordinates else []
        self.basis, self.O = _basis("0"), Point("O")
        self.x, self.y, self.z = self.basis.x, self.basis.y, self.basis.z

    def turned(self, name: str, angle: sp.Expr, axis: Vector) -> ReferenceFrame:
        """A new basis: the one that `axis` belongs to, turned about it by `angle`."""
        parent = axis.args[0][1] if isinstance(axis, Vector) and len(axis.args) == 1 else None
        if parent is None or axis.dot(axis) != 1:
            raise ValueError(f"L'axe de la base {name} vaut {axis} : donnez un vecteur de base, comme R0.z.")
        basis = _basis(name)
        basis.orient_axis(parent, axis, angle)
        basis.set_ang_vel(parent, time_derivative(angle, self.coordinates) * axis)
        return basis

    def rotation(self, basis: ReferenceFrame) -> Vector:
        """Ω(basis/0)."""
        try:
            return basis.ang_vel_in(self.basis)
        except (AttributeError, ValueError):
            raise ValueError(
                f"{basis} n'est pas une base de ce référentiel : créez-la avec R0.turned(…)."
            ) from None

    def derivative(self, vector: Vector) -> Vector:
        """The time derivative in this frame: that in each vector's own basis, plus Ω ∧ the vector."""
        total = ZERO
        for components, basis in as_vector(vector, "Le vecteur à dériver").args:
            turning = self.rotation(basis).express(basis).cross(Vector([(components, basis)]))
            total += Vector([(time_derivative(components, self.coordinates), basis)]) + turning
        return total

    def velocity(self, point: Point) -> Vector:
        """That of the geometric point, which need not belong to any solid."""
        return self.derivative(between(self.O, point))

    def acceleration(self, point: Point) -> Vector:
        return self.derivative(self.velocity(point))

    def kinematic(self, solid: Solid) -> Torsor:
        """Ω(S/0) and V(G∈S/0). Reduced at A, its moment is V(A∈S/0)."""
        name = rf"\mathcal{{V}}({solid.name}/0)"
        return Torsor(self.rotation(solid.basis), self.velocity(solid.center), solid.center, name)

    def kinetic(self, *solids: Solid) -> Torsor:
        """Momentum and angular momentum σ, at the centre of the first solid."""
        return _summed("C", solids, (self._kinetic(solid) for solid in solids))

    def dynamic(self, *solids: Solid) -> Torsor:
        """m Γ and the dynamic moment δ, at the centre of the first solid."""
        kinetic = (self._kinetic(solid) for solid in solids)
        rates = (Torsor(self.derivative(c.resultant), self.derivative(c.moment), c.point) for c in kinetic)
        return _summed("D", solids, rates)

    def kinetic_energy(self, *solids: Solid) -> sp.Expr:
        return sum(self._kinetic(solid).comoment(self.kinematic(solid)) for solid in solids) / sp.Integer(2)

    def pfd(self, solids: Sequence[Solid], actions: Sequence[Torsor]) -> "Balance":
        """Isolate `solids` together, under the `actions` of what is outside them."""
        # Checking an iterator would use it up, and leave the solids without any action.
        outer = tuple(actions) if isinstance(actions, Iterable) else (None,)
        if isinstance(solids, Solid) or not all(isinstance(action, Torsor) for action in outer):
            raise TypeError("Donnez une liste de solides, puis une liste de torseurs : R0.pfd([S], [poids]).")
        return Balance(self.dynamic(*solids), outer, self.basis)

    def _kinetic(self, solid: Solid) -> Torsor:
        spin = solid.inertia * self.rotation(solid.basis).to_matrix(solid.inertia_basis)
        return Torsor(
            solid.mass * self.velocity(solid.center), Vector([(spin, solid.inertia_basis)]), solid.center
        )


@dataclass(frozen=True)
class Balance:
    """The PFD for one isolation. Each equation has the dynamics on its left and the actions on its right."""

    dynamic: Torsor
    actions: tuple[Torsor, ...]
    basis: ReferenceFrame

    def resultant(self, axis: Vector) -> sp.Eq:
        """The resultant theorem, projected on `axis`."""
        return _projected(self.dynamic.resultant, [action.resultant for action in self.actions], axis)

    def moment(self, point: Point, axis: Vector) -> sp.Eq:
        """The moment theorem at `point`, which may be any point, projected on `axis`."""
        return _projected(self.dynamic.at(point).moment, [a.at(point).moment for a in self.actions], axis)

    def equations(self, point: Point, basis: ReferenceFrame | None = None) -> list[sp.Eq]:
        """All six: the resultant along x, y, z, then the moment."""
        basis = basis or self.basis
        axes = (basis.x, basis.y, basis.z)
        return [*map(self.resultant, axes), *(self.moment(point, axis) for axis in axes)]


def solve(equations: Sequence[sp.Eq], unknowns: Sequence[sp.Symbol]) -> dict[sp.Symbol, sp.Expr]:
    """Solve equations that are linear in the unknowns, or say what the isolation lacks.

    >>> a, T = sp.symbols("a T")
    >>> solve([sp.Eq(a, 3 - T), sp.Eq(a, 2 * T)], [a, T])
    {a: 2, T: 1}
    """
    unknowns = distinct(unknowns, "inconnues")
    # SymPy turns an equation between numbers into True or False.
    equations = [sp.S.One if e is sp.false else e for e in listed(equations, "équations")]
    balances = [e.lhs - e.rhs if isinstance(e, sp.Eq) else e for e in equations if e is not sp.true]
    try:
        matrix, vector = sp.linear_eq_to_matrix([_spread(each, unknowns) for each in balances], unknowns)
    except (ValueError, TypeError):
        raise ValueError(
            f"Ces équations ne sont pas linéaires en {unknowns} : changez d'inconnues."
        ) from None
    reduced, pivots = matrix.row_join(vector).applyfunc(sp.together).rref(simplify=_shortened)
    if len(unknowns) in pivots:
        raise ValueError(f"Aucune valeur de {unknowns} ne convient : il manque une inconnue ou une action.")
    if loose := [i for i in range(len(unknowns)) if i not in pivots]:
        tied = [i for row, i in enumerate(pivots) if any(sp.simplify(reduced[row, j]) != 0 for j in loose)]
        free = [unknowns[i] for i in sorted(loose + tied)]
        raise ValueError(
            f"Ces équations ne déterminent pas {', '.join(map(str, free))} : ajoutez une projection, "
            "un isolement ou une loi de frottement. Sinon, le modèle est hyperstatique."
        )
    return {unknown: _shortened(reduced[i, -1]) for i, unknown in enumerate(unknowns)}


def _spread(balance: sp.Expr, unknowns: Sequence[sp.Symbol]) -> sp.Expr:
    """Expanded but for its divisors: multiplied out, a few ratios of gears take minutes to gather."""
    divisors = {
        p: sp.Dummy() for p in sp.sympify(balance).atoms(sp.Pow) if p.exp.is_negative and not p.has(*unknowns)
    }
    return sp.expand(sp.sympify(balance).xreplace(divisors)).xreplace(
        {name: p for p, name in divisors.items()}
    )


def _shortened(value: sp.Expr) -> sp.Expr:
    return sp.factor(sp.trigsimp(sp.factor(value)))


def _basis(name: str) -> ReferenceFrame:
    if not isinstance(name, str):
        raise TypeError(f'Le nom de la base vaut {name!r} : écrivez R0.turned("1", angle, axe).')
    return ReferenceFrame(f"B{name}", latexs=[rf"\vec{{{axis}}}_{{{name}}}" for axis in "xyz"])


def _summed(letter: str, solids: Sequence[Solid], torsors: Iterable[Torsor]) -> Torsor:
    if not solids or not all(isinstance(solid, Solid) for solid in solids):
        raise TypeError(f"Reçu {solids!r:.60} : donnez au moins un Solid.")
    names = "+".join(solid.name for solid in solids)
    return replace(reduce(Torsor.__add__, torsors), name=rf"\mathcal{{{letter}}}({names}/0)")


def _projected(dynamic: Vector, actions: Sequence[Vector], axis: Vector) -> sp.Eq:
    if not isinstance(axis, Vector) or axis == 0:
        raise TypeError(f"L'axe de projection vaut {axis!r} : donnez un vecteur, comme R0.z.")
    return sp.Eq(tidied(dynamic.dot(axis)), tidied(sum(a.dot(axis) for a in actions)), evaluate=False)
