"""The Legendre transform and Hamilton's equations."""

from collections.abc import Sequence

import sympy as sp

from ._lagrange import mass_matrix
from .symbols import derivative, distinct, dot, listed, unified


def legendre(L: sp.Expr, coordinates: Sequence[sp.Symbol], momenta: Sequence[sp.Symbol]) -> sp.Expr:
    """H(q, p) = p·q̇ − L, for a Lagrangian of degree two in the rates.

    With L = ½ q̇ᵀM q̇ + aᵀq̇ + L₀, it is H = ½ (p − a)ᵀ M⁻¹ (p − a) − L₀.

    >>> m, k, x, p = sp.symbols("m k x p")
    >>> legendre(m * dot(x) ** 2 / 2 - k * x**2 / 2, [x], [p])
    k*x**2/2 + p**2/(2*m)
    """
    _require_pairs(coordinates, momenta)
    L = unified(L, coordinates)
    at_rest = {dot(q): 0 for q in coordinates}
    M = mass_matrix(L, coordinates)
    if M.has(*at_rest):
        raise ValueError(f"Le lagrangien doit être de degré 2 en les vitesses ; ici ∂²L/∂q̇² = {M.tolist()}.")
    determinant = sp.factor(sp.trigsimp(M.det()))
    if determinant == 0:
        raise ValueError(
            "La matrice de masse n'est pas inversible : choisissez des coordonnées indépendantes."
        )
    pairs = zip(coordinates, momenta, strict=True)
    shifted = sp.Matrix([p - derivative(L, dot(q)).subs(at_rest) for q, p in pairs])
    return sp.expand(shifted.dot(M.adjugate() * shifted)) / (2 * determinant) - L.subs(at_rest)


def hamilton(
    H: sp.Expr, coordinates: Sequence[sp.Symbol], momenta: Sequence[sp.Symbol]
) -> dict[sp.Symbol, sp.Expr]:
    """The rate of each coordinate, q̇ = ∂H/∂p, then of each momentum, ṗ = −∂H/∂q.

    >>> x, p = sp.symbols("x p")
    >>> hamilton((p**2 + x**2) / 2, [x], [p])
    {x: p, p: -x}
    """
    _require_pairs(coordinates, momenta)
    H = unified(H, [*coordinates, *momenta])
    for rate in filter(H.has, map(dot, coordinates)):
        raise ValueError(
            f"Le hamiltonien contient la vitesse {rate} : "
            "exprimez-la avec les moments, comme le fait legendre."
        )
    pairs = list(zip(coordinates, momenta, strict=True))
    return {q: derivative(H, p) for q, p in pairs} | {p: -derivative(H, q) for q, p in pairs}


def _require_pairs(coordinates: Sequence[sp.Symbol], momenta: Sequence[sp.Symbol]) -> None:
    if len(distinct(coordinates)) != len(listed(momenta, "moments")):
        raise ValueError(
            f"{len(momenta)} moment(s) pour {len(coordinates)} coordonnée(s) : "
            "donnez un moment conjugué par coordonnée."
        )
    distinct([*coordinates, *momenta], "coordonnées et moments")
