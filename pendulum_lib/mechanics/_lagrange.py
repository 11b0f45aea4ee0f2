"""Euler-Lagrange equations.

A coordinate and its rate are independent plain symbols, as they are in L(q, q̇, t):
`theta`, `theta_dot`, `theta_ddot`. Time is the symbol named `t`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp


class Equations(NamedTuple):
    """The equations of motion M q̈ = f."""

    mass_matrix: sp.Matrix
    forcing: sp.Matrix


def dot(q: sp.Symbol) -> sp.Symbol:
    """The symbol of the time derivative of `q`.

    >>> dot(sp.Symbol("x")), dot(dot(sp.Symbol("x")))
    (x_dot, x_ddot)
    """
    if not isinstance(q, sp.Symbol):
        raise TypeError(f"La coordonnée « {q} » n'est pas un symbole : créez-la avec sympy.symbols.")
    return sp.Symbol(q.name.removesuffix("_dot") + "_ddot" if q.name.endswith("_dot") else q.name + "_dot")


def unified(expression: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Expr:
    """Identify symbols by name: to SymPy, `x` and `x` declared real are strangers, with derivative 0."""
    wanted = {s.name: s for q in coordinates for s in (dot(dot(q)), dot(q), q)} | {"t": sp.Symbol("t")}
    expression = sp.sympify(expression, strict=not isinstance(expression, sp.MatrixBase))
    return expression.xreplace({s: wanted.get(s.name, s) for s in expression.free_symbols})


def time_derivative(expression: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Expr:
    """The total derivative of a function (or matrix of functions) of q, q̇ and t.

    >>> theta = sp.Symbol("theta")
    >>> time_derivative(sp.sin(theta), [theta])
    theta_dot*cos(theta)
    """
    expression = unified(expression, coordinates)
    moving = [*coordinates, *map(dot, coordinates)]
    return sum((expression.diff(q) * dot(q) for q in moving), expression.diff(sp.Symbol("t")))


def mass_matrix(L: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Matrix:
    """The matrix of the second derivatives of L with respect to the rates."""
    M = sp.hessian(L, [dot(q) for q in coordinates]).applyfunc(sp.trigsimp)
    for i, q in enumerate(coordinates):
        if M.row(i).is_zero_matrix:
            raise ValueError(
                f"Le lagrangien ne donne aucune inertie à la coordonnée {q} : "
                f"l'énergie cinétique doit contenir le carré de {dot(q)}."
            )
    return M


def lagrange(
    L: sp.Expr, coordinates: Sequence[sp.Symbol], forces: Sequence[sp.Expr] | None = None
) -> Equations:
    """Put d/dt(∂L/∂q̇) − ∂L/∂q = Q in the form M q̈ = f.

    `forces` holds the generalised forces Q that L leaves out, one for each coordinate.

    >>> m, k, x = sp.symbols("m k x")
    >>> lagrange(m * dot(x) ** 2 / 2 - k * x**2 / 2, [x])
    Equations(mass_matrix=Matrix([[m]]), forcing=Matrix([[-k*x]]))
    """
    forces = [0] * len(coordinates) if forces is None else forces
    if len(forces) != len(coordinates):
        raise ValueError(
            f"{len(forces)} effort(s) pour {len(coordinates)} coordonnée(s) : "
            "donnez un effort généralisé par coordonnée, 0 au besoin."
        )
    L = unified(L, coordinates)
    unaccelerated = {dot(dot(q)): 0 for q in coordinates}
    forcing = [
        unified(Q, coordinates) + L.diff(q) - time_derivative(L.diff(dot(q)), coordinates).subs(unaccelerated)
        for q, Q in zip(coordinates, forces, strict=True)
    ]
    return Equations(mass_matrix(L, coordinates), sp.Matrix([sp.trigsimp(sp.expand(f)) for f in forcing]))
