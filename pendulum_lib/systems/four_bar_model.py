"""A crank AB, a coupler BC and a rocker DC, driven by a constant torque on the crank, with no gravity.

D lies at L0 from A, along x0. The angles of the crank, theta, and of the rocker, psi, count anticlockwise
from x0, and the coupler's, phi, from the crank. C starts on the left of the line from B to D. The coupler
and the rocker are uniform bars. The coupler carries the point P, at a along BC and b to its left.
"""

from dataclasses import replace
from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import dot, inertia
from ..mechanisms import Mechanism, body, pivot, point
from ..simulation import NON_NEGATIVE, POSITIVE, Output, System
from ._signature import parameter, parameters_of, takes

L0, L1, L2, L3, a, b, J1, m2, m3, Cm = sp.symbols("L0 L1 L2 L3 a b J1 m2 m3 Cm")
theta0, omega0, theta, phi, psi, xP, yP, mu = sp.symbols("theta0 omega0 theta phi psi xP yP mu")


@takes(
    parameter(L0, "distance entre les appuis", "m", (0.2, 0.36), POSITIVE, 0.01, shown_in="cm"),
    parameter(L1, "longueur de la manivelle", "m", (0.04, 0.24), POSITIVE, 0.01, shown_in="cm"),
    parameter(L2, "longueur de la bielle", "m", (0.2, 0.36), POSITIVE, 0.01, shown_in="cm"),
    parameter(L3, "longueur du balancier", "m", (0.16, 0.32), POSITIVE, 0.01, shown_in="cm"),
    parameter(a, "position de P, le long de la bielle", "m", (-0.1, 0.5), increment=0.01, shown_in="cm"),
    parameter(b, "position de P, en travers", "m", (-0.2, 0.2), increment=0.01, shown_in="cm"),
    parameter(J1, "inertie de la manivelle", "kg·m²", (0.005, 0.1), POSITIVE, 0.005),
    parameter(m2, "masse de la bielle", "kg", (0.1, 2), POSITIVE, 0.1),
    parameter(m3, "masse du balancier", "kg", (0, 2), NON_NEGATIVE, 0.1),
    parameter(Cm, "couple moteur", "N·m", (-0.2, 0.2), increment=0.01, tex="C_m"),
    parameter(theta0, "angle initial", "rad", (-pi, pi), increment=pi / 180, shown_in="°"),
    parameter(omega0, "vitesse initiale", "rad/s", (0, 10), increment=0.5),
)
def four_bar(
    *,
    L0: float = 0.3,
    L1: float = 0.1,
    L2: float = 0.28,
    L3: float = 0.22,
    a: float = 0.14,
    b: float = 0.12,
    J1: float = 0.02,
    m2: float = 0.5,
    m3: float = 0.4,
    Cm: float = 0,
    theta0: float = pi / 3,
    omega0: float = 4,
) -> System:
    """The four-bar linkage. A crank that is too long for a whole turn swings between its dead points.

    In a run: theta, phi and psi, their rates and accelerations (theta_dot, psi_ddot…), kinetic, xP and yP,
    and mu, the angle BCD through which the coupler drives the rocker.

    >>> square = four_bar(L0=0.3, L1=0.2, L2=0.3, L3=0.2, theta0=pi / 2)
    >>> round(float(square.simulate([0])["mu"][0]) / pi, 6)
    0.5
    """
    return _declaration().with_values(**locals())


@cache
def mechanism() -> Mechanism:
    """For its diagrams and its worked solutions."""
    return Mechanism(
        "Mécanisme à quatre barres",
        pivot("0", "1", "A", by=theta, effort=Cm),
        pivot("1", "2", "B", at=(L1, 0, 0), by=phi),
        pivot("0", "3", "D", at=(L0, 0, 0), by=psi),
        pivot("2", "3", "C", at=(L2, 0, 0), to=(L3, 0, 0)),
        point("2", "P", (a, b, 0)),
        body("1", inertia=inertia(0, 0, J1)),
        body("2", m2, center=(L2 / 2, 0, 0), inertia=inertia(0, 0, m2 * L2**2 / 12)),
        body("3", m3, center=(L3 / 2, 0, 0), inertia=inertia(0, 0, m3 * L3**2 / 12)),
    )


@cache
def _declaration() -> System:
    start = {theta: theta0, dot(theta): omega0, psi: sp.pi / 2}
    system = mechanism().system(*parameters_of(four_bar), name="four_bar", start=start)
    x, y, _ = mechanism().placed().points["P"]
    opening = psi - theta - phi
    transmission = sp.atan2(abs(sp.sin(opening)), sp.cos(opening))
    outputs = [
        Output(xP, "abscisse de P", "m", x, shown_in="cm", tex="x_P"),
        Output(yP, "ordonnée de P", "m", y, shown_in="cm", tex="y_P"),
        Output(mu, "angle de transmission", "rad", transmission, shown_in="°"),
    ]
    return replace(system, outputs=[*system.outputs, *outputs], view=partial(by_view, "four_bar:view"))
