"""A shaft that turns at constant speed in two bearings, with an eccentric mass and two counterweights.

z0 runs from bearing A to bearing B, x0 points up, and x1 turns with the shaft and points at the mass.
The counterweights m1 and m2 sit opposite the mass, at the same radius, on flanges at L/6 and 5L/6.
R_A and R_B are the rotating forces of the bearings ON the shaft, along x1. Weight, which only adds
fixed forces, is left out.
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Output, Result, System, t
from ._signature import parameter, parameters_of, takes

m, e, omega, L, z, m1, m2 = sp.symbols("m e omega L z m1 m2")
R_A, R_B, X_A, X_B, F = sp.symbols("R_A R_B X_A X_B F")

FLANGES = ((m1, L / 6), (m2, 5 * L / 6))
RPM = pi / 30


@takes(
    parameter(m, "masse excentrée", "kg", (0.01, 0.08), POSITIVE, 0.005, shown_in="g"),
    parameter(e, "excentricité", "m", (0.05, 0.12), NON_NEGATIVE, 0.005, shown_in="cm"),
    parameter(
        omega, "vitesse de rotation", "rad/s", (600 * RPM, 6000 * RPM), increment=100 * RPM, shown_in="tr/min"
    ),
    parameter(L, "distance entre paliers", "m", (0.55, 0.8), POSITIVE, 0.01, shown_in="cm"),
    parameter(z, "position du balourd", "m", (0.1, 0.5), NON_NEGATIVE, 0.02, shown_in="cm"),
    parameter(m1, "masselotte côté A", "kg", (0, 0.08), NON_NEGATIVE, 0.0025, shown_in="g"),
    parameter(m2, "masselotte côté B", "kg", (0, 0.08), NON_NEGATIVE, 0.0025, shown_in="g"),
)
def unbalanced_shaft(
    *,
    m: float = 0.05,
    e: float = 0.1,
    omega: float = 100 * pi,
    L: float = 0.6,
    z: float = 0.3,
    m1: float = 0,
    m2: float = 0,
) -> System:
    """The shaft of exercise 3.5.

    Results: R_A, R_B, and F = m e omega². In a run: X_A and X_B, the vertical parts of R_A and R_B.

    >>> round(unbalanced_shaft().results["R_A"], 2)
    -246.74
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    in_A, in_B = _reactions()
    return System(
        name="unbalanced_shaft",
        title="Arbre à balourd",
        parameters=parameters_of(unbalanced_shaft),
        conditions=[
            Condition(z <= L, "La masse excentrée n'est plus entre les paliers : rapprochez-la de A.")
        ],
        outputs=[
            Output(X_A, "part verticale de l'action tournante en A", "N", R_A * sp.cos(omega * t)),
            Output(X_B, "part verticale de l'action tournante en B", "N", R_B * sp.cos(omega * t)),
        ],
        declared_results=[
            Result(R_A, "action tournante du palier A", "N", _without_round_off(in_A)),
            Result(R_B, "action tournante du palier B", "N", _without_round_off(in_B)),
            Result(F, "charge due au balourd seul", "N", m * e * omega**2, tex=r"m e \omega^2"),
        ],
        view=partial(by_view, "unbalanced_shaft:view", in_A, in_B),
    )


def _reactions() -> tuple[sp.Expr, sp.Expr]:
    R0, torque = Galilean(), sp.Symbol("Cm")
    B1 = R0.turned("1", omega * t, R0.z)
    # The bare shaft is balanced and turns steadily, so its dynamic torsor is zero.
    places = [(m, e, z), *((mass, -e, along) for mass, along in FLANGES)]
    masses = [
        Solid(f"P{i}", B1, R0.O.locatenew(f"P{i}", radius * B1.x + along * B1.z), mass)
        for i, (mass, radius, along) in enumerate(places)
    ]
    at_A = joint("rotule", "A", R0.O, B1)
    at_B = joint("sphère-cylindre", "B", R0.O.locatenew("B", L * B1.z), B1, "z")
    balance = R0.pfd(masses, [at_A, at_B, couple(R0.O, torque * B1.z)])
    found = solve(balance.equations(R0.O, B1), [*at_A.unknowns, *at_B.unknowns, torque])
    return found[at_A.unknowns[0]], found[at_B.unknowns[0]]


def _without_round_off(reaction: sp.Expr) -> sp.Expr:
    """A balanced shaft should read 0 N, not 1e-14 N."""
    return sp.Piecewise((0, sp.Abs(reaction) <= 1e-13 * F), (reaction, True))
