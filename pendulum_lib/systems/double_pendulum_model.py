"""Two point masses on massless rods, with no friction.

The y axis points down from the pivot, where the potential energy is zero. Both angles are counted
from the downward vertical and are not wrapped. The state is (θ1, θ2, p1, p2).
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import dot, hamilton, lagrange, legendre, time_derivative
from ..simulation import NON_NEGATIVE, POSITIVE, Linear, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

g, m1, m2, r1, r2 = sp.symbols("g m1 m2 r1 r2")
theta1, theta2, p1, p2 = sp.symbols("theta1 theta2 p1 p2")
theta1_0, theta2_0, p1_0, p2_0 = sp.symbols("theta1_0 theta2_0 p1_0 p2_0")
energy, kinetic, potential, T1, T2 = sp.symbols("energy kinetic potential T1 T2")
initial_energy, normal_mode_omega = sp.symbols("initial_energy normal_mode_omega")

MOMENTUM = "kg·m²/s"


@takes(
    parameter(g, "pesanteur", "m/s²", (0, 25), NON_NEGATIVE),
    parameter(m1, "masse en A", "kg", (0.1, 5), POSITIVE, increment=0.1),
    parameter(m2, "masse en B", "kg", (0.1, 5), POSITIVE, increment=0.1),
    parameter(r1, "longueur de la tige 1", "m", (0.5, 2.5), POSITIVE),
    parameter(r2, "longueur de la tige 2", "m", (0.5, 2.5), POSITIVE),
    parameter(theta1_0, "angle initial 1", "rad", (-pi, pi), shown_in="°", increment=pi / 180),
    parameter(theta2_0, "angle initial 2", "rad", (-pi, pi), shown_in="°", increment=pi / 180),
    parameter(p1_0, "moment initial 1", MOMENTUM, (-15, 15), increment=0.1),
    parameter(p2_0, "moment initial 2", MOMENTUM, (-15, 15), increment=0.1),
)
def double_pendulum(
    *,
    g: float = 9.8,
    m1: float = 2,
    m2: float = 1,
    r1: float = 1,
    r2: float = 2,
    theta1_0: float = pi / 2,
    theta2_0: float = pi / 4,
    p1_0: float = 1.5,
    p2_0: float = 0,
) -> System:
    """The double pendulum of Part I.

    In a run: theta1, theta2, p1, p2, theta1_dot, theta2_dot, energy, kinetic, potential, and the
    tensions T1 and T2 of the rods. Results: initial_energy, normal_mode_omega.

    >>> double_pendulum(m2=1).simulate([0, 20])["energy"].round(6)
    array([-13.409293, -13.409293])
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    angles, momenta = [theta1, theta2], [p1, p2]
    u1, u2 = (sp.Matrix([sp.sin(angle), sp.cos(angle)]) for angle in angles)
    A, B = r1 * u1, r1 * u1 + r2 * u2
    V_A, V_B = time_derivative(A, angles), time_derivative(B, angles)
    E_p = -g * (m1 * A[1] + m2 * B[1])
    L = (m1 * V_A.dot(V_A) + m2 * V_B.dot(V_B)) / 2 - E_p
    H = legendre(L, angles, momenta)
    rates = hamilton(H, angles, momenta)
    M, forcing = lagrange(L, angles)

    # What each rod must add to the weight to give the masses below it their acceleration.
    gravity = sp.Matrix([0, g])
    load_B = m2 * (gravity - time_derivative(V_B, angles))
    load_A = m1 * (gravity - time_derivative(V_A, angles)) + load_B
    start = {theta1: theta1_0, theta2: theta2_0, p1: p1_0, p2: p2_0}

    return System(
        name="double_pendulum",
        title="Double pendule",
        parameters=parameters_of(double_pendulum),
        states=[
            State(theta1, "angle de la tige 1", "rad", theta1_0, shown_in="°"),
            State(theta2, "angle de la tige 2", "rad", theta2_0, shown_in="°"),
            State(p1, "moment conjugué 1", MOMENTUM, p1_0),
            State(p2, "moment conjugué 2", MOMENTUM, p2_0),
        ],
        modes=[Mode(rates)],
        solves=[Linear([dot(dot(angle)) for angle in angles], M, forcing)],
        outputs=[
            Output(dot(theta1), "vitesse angulaire 1", "rad/s", rates[theta1]),
            Output(dot(theta2), "vitesse angulaire 2", "rad/s", rates[theta2]),
            Output(energy, "énergie mécanique", "J", H, tex="H"),
            Output(kinetic, "énergie cinétique", "J", H - E_p, tex="E_c"),
            Output(potential, "énergie potentielle", "J", E_p, tex="E_p"),
            Output(T1, "tension de la tige 1", "N", load_A.dot(u1)),
            Output(T2, "tension de la tige 2", "N", load_B.dot(u2)),
        ],
        declared_results=[
            Result(initial_energy, "énergie initiale", "J", H.xreplace(start), tex="H(0)"),
            Result(normal_mode_omega, "pulsations propres", "rad/s", _normal_modes(M, E_p), tex=r"\omega"),
        ],
        view=partial(by_view, "double_pendulum:view"),
    )


def _normal_modes(M: sp.Matrix, E_p: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The roots of det(K − ω² M) = 0 at the lower equilibrium, the slow one first."""
    hanging = {theta1: 0, theta2: 0}
    dynamics = M.subs(hanging).inv() * sp.hessian(E_p, [theta1, theta2]).subs(hanging)
    mean = sp.factor(dynamics.trace() / 2)
    spread = sp.sqrt(sp.factor(mean**2 - dynamics.det()))
    return sp.sqrt(mean - spread), sp.sqrt(mean + spread)
