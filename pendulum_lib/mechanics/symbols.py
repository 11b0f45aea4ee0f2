"""Coordinates and their time derivatives.

A coordinate and its rate are independent plain symbols, as they are in L(q, q̇, t):
`theta`, `theta_dot`, `theta_ddot`. Time is the symbol named `t`.
"""

from collections.abc import Sequence
from typing import Any

import sympy as sp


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
