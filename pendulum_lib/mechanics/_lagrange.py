"""Euler-Lagrange equations."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from .symbols import derivative, distinct, dot, listed, time_derivative, unified


class Equations(NamedTuple):
    """The equations of motion M q̈ = f."""

    mass_matrix: sp.Matrix
    forcing: sp.Matrix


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
