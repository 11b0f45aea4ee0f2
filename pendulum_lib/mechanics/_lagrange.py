"""Euler-Lagrange equations.

A coordinate and its rate are independent plain symbols, as they are in L(q, q̇, t):
`theta`, `theta_dot`, `theta_ddot`. Time is the symbol named `t`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


def formula(value: Any) -> sp.Expr:
    """`value` as a SymPy object, a list becoming a column. Text is refused, never evaluated."""
    if isinstance(value, sp.MatrixBase):
        return value
    if isinstance(value, list):
        return sp.Matrix([formula(entry) for entry in value])
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(
            f"{value!r} n'est pas une expression : donnez un nombre ou une formule SymPy."
        ) from None


def listed(values: Any, what: str) -> list[sp.Expr]:
    """`values` as a list. The usual slip is to give a lone one without its brackets."""
    if isinstance(values, str) or not hasattr(values, "__len__"):
        raise TypeError(f"Donnez les {what} dans une liste, comme [{values}].")
    return list(values)


def distinct(symbols: Any, what: str = "coordonnées") -> list[sp.Symbol]:
    """`symbols` as a list: at least one, and no name twice."""
    symbols = listed(symbols, what)
    if not symbols or len(set(map(str, symbols))) < len(symbols):
        raise ValueError(f"Les {what} valent {symbols} : donnez un ou plusieurs symboles, tous différents.")
    return symbols


def unified(expression: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Expr:
    """Identify symbols by name: to SymPy, `x` and `x` declared real are strangers, with derivative 0."""
    wanted = {s.name: s for q in coordinates for s in (dot(dot(q)), dot(q), q)} | {"t": sp.Symbol("t")}
    expression = formula(expression)
    return expression.xreplace({s: wanted.get(s.name, s) for s in expression.free_symbols})


def derivative(expression: sp.Expr, q: sp.Symbol) -> sp.Expr:
    """∂/∂q with every symbol real: SymPy takes them for complex under the |…| that `norm` brings."""
    if not expression.has(sp.Abs, sp.sign):
        return expression.diff(q)
    real = {s: sp.Dummy(real=True) for s in {q, *expression.free_symbols}}
    return expression.xreplace(real).diff(real[q]).xreplace({dummy: s for s, dummy in real.items()})


def time_derivative(expression: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Expr:
    """The total derivative of a function (or matrix of functions) of q, q̇, q̈ and t.

    >>> theta = sp.Symbol("theta")
    >>> time_derivative(sp.sin(theta), [theta])
    theta_dot*cos(theta)
    """
    coordinates = listed(coordinates, "coordonnées")
    expression = unified(expression, coordinates)
    rates = [dot(q) for q in coordinates]
    moving = dict.fromkeys([*coordinates, *rates, *map(dot, rates)])
    return sum((derivative(expression, q) * dot(q) for q in moving), derivative(expression, sp.Symbol("t")))


def mass_matrix(L: sp.Expr, coordinates: Sequence[sp.Symbol]) -> sp.Matrix:
    """The matrix of the second derivatives of L with respect to the rates."""
    rates = [dot(q) for q in coordinates]
    M = sp.Matrix([[derivative(derivative(L, u), v) for v in rates] for u in rates]).applyfunc(sp.trigsimp)
    for i, q in enumerate(coordinates):
        if L.has(dot(dot(q))):
            raise ValueError(
                f"Le lagrangien contient l'accélération {dot(dot(q))} : "
                "écrivez-le avec les coordonnées, les vitesses et le temps."
            )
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
    coordinates = distinct(coordinates)
    forces = [0] * len(coordinates) if forces is None else listed(forces, "efforts")
    if len(forces) != len(coordinates):
        raise ValueError(
            f"{len(forces)} effort(s) pour {len(coordinates)} coordonnée(s) : "
            "donnez un effort généralisé par coordonnée, 0 au besoin."
        )
    L = unified(L, coordinates)
    unaccelerated = {dot(dot(q)): 0 for q in coordinates}
    forcing = [
        unified(Q, coordinates)
        + derivative(L, q)
        - time_derivative(derivative(L, dot(q)), coordinates).subs(unaccelerated)
        for q, Q in zip(coordinates, forces, strict=True)
    ]
    return Equations(mass_matrix(L, coordinates), sp.Matrix([sp.trigsimp(sp.expand(f)) for f in forcing]))
