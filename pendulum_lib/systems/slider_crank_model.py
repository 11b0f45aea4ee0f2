"""A crank, a rod and a piston, driven by a constant torque, with no gravity.

The piston slides on a line through the crank's axis. The crank's angle theta counts anticlockwise from
that line, and x is the piston's distance from the axis. The rod's angle phi counts from the same line.
"""

from dataclasses import replace
from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import dot, inertia
from ..mechanisms import Mechanism, body, pivot, slider
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Output, System
from ._signature import parameter, parameters_of, takes

R, L, J1, m2, J2, m3, Cm, theta0, omega0 = sp.symbols("R L J1 m2 J2 m3 Cm theta0 omega0")
theta, phi, x, Jeq = sp.symbols("theta phi x Jeq")


@takes(
    parameter(R, "rayon de la manivelle", "m", (0.02, 0.08), POSITIVE, 0.005, shown_in="cm"),
    parameter(L, "longueur de la bielle", "m", (0.09, 0.3), POSITIVE, 0.005, shown_in="cm"),
    parameter(J1, "inertie du volant", "kg·m²", (0.001, 0.05), NON_NEGATIVE, 0.001),
    parameter(m2, "masse de la bielle", "kg", (0, 2), NON_NEGATIVE, 0.1),
    parameter(J2, "inertie de la bielle", "kg·m²", (0, 0.005), NON_NEGATIVE, 0.0002),
    parameter(m3, "masse du piston", "kg", (0, 4), NON_NEGATIVE, 0.1),
    parameter(Cm, "couple moteur", "N·m", (-0.5, 0.5), increment=0.02, tex="C_m"),
    parameter(theta0, "angle initial", "rad", (-pi, pi), increment=pi / 180, shown_in="°"),
    parameter(omega0, "vitesse initiale", "rad/s", (0, 40), increment=1),
)
def slider_crank(
    *,
    R: float = 0.05,
    L: float = 0.15,
    J1: float = 0.004,
    m2: float = 0.4,
    J2: float = 0.001,
    m3: float = 1,
    Cm: float = 0,
    theta0: float = 0,
    omega0: float = 20,
) -> System:
    """The slider-crank of an engine or a pump. The rod has its centre at its middle, and J2 is taken there.

    In a run: theta, phi and x, their rates and accelerations (theta_dot, x_ddot…), kinetic, and Jeq, the
    inertia seen from the crank.

    >>> round(float(slider_crank(theta0=pi / 2).simulate([0])["x"][0]), 4)
    0.1414
    """
    return _declaration().with_values(**locals())


@cache
def mechanism() -> Mechanism:
    """For its diagrams and its worked solutions."""
    return Mechanism(
        "Système bielle-manivelle",
        pivot("0", "1", "O", by=theta, effort=Cm),
        slider("0", "3", "B", by=x),
        pivot("3", "2", "B", by=phi),
        pivot("1", "2", "A", at=(R, 0, 0), to=(-L, 0, 0)),
        body("1", inertia=inertia(0, 0, J1)),
        body("2", m2, center=(-L / 2, 0, 0), inertia=inertia(0, 0, J2)),
        body("3", m3),
    )


@cache
def _declaration() -> System:
    start = {theta: theta0, dot(theta): omega0}
    system = mechanism().system(*parameters_of(slider_crank), name="slider_crank", start=start)
    seen = Output(Jeq, "inertie équivalente", "kg·m²", mechanism().equivalent_inertia(), tex="J_{eq}")
    return replace(
        system,
        outputs=[*system.outputs, seen],
        conditions=[
            Condition(
                L > R, "La manivelle ne peut pas faire un tour : prenez une bielle plus longue qu'elle."
            ),
            Condition(J1 + m2 > 0, "Au point mort, rien n'a d'inertie : augmentez J1 ou m2."),
        ],
        view=partial(by_view, "slider_crank:view"),
    )
