"""A rope that slips at constant speed round a fixed drum, from its slack side T1 to its taut side T2.

The angle is counted along the rope from the slack side. A rope too fast to press on the drum has no
friction, and its tension is then uniform.
"""

from functools import cache, partial
from math import pi, tau

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Result, System
from ._signature import parameter, parameters_of, takes

T1, f, alpha, linear_mass, speed = sp.symbols("T1 f alpha linear_mass speed")
T2, T2_static, ratio, speed_limit, theta = sp.symbols("T2 T2_static ratio speed_limit theta")

TURNS, FASTEST = 4, 20  # the ends of the sliders


@takes(
    parameter(T1, "tension du brin mou", "N", (20, 300), POSITIVE, increment=5),
    parameter(f, "coefficient de frottement", "", (0.05, 0.5), NON_NEGATIVE, increment=0.01),
    parameter(alpha, "enroulement", "rad", (pi / 2, TURNS * tau), NON_NEGATIVE, pi / 10, shown_in="tr"),
    parameter(linear_mass, "masse linéique", "kg/m", (0.05, 1), NON_NEGATIVE, increment=0.05, tex=r"\rho"),
    parameter(speed, "vitesse de la corde", "m/s", (0, FASTEST), NON_NEGATIVE, 0.5, tex="v"),
)
def capstan(
    *, T1: float = 100, f: float = 0.3, alpha: float = 2 * tau, linear_mass: float = 0.4, speed: float = 10
) -> System:
    """The capstan of exercise 3.8.

    Results: T2, T2_static (for a rope with no mass), ratio (T2/T1), speed_limit (where contact is lost; NaN
    with no mass).

    >>> round(capstan(speed=0).results["T2"])
    4338
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    T = sp.Symbol("T")
    slope = _slope(T)
    # The slope is affine in T, so the excess of T over its root grows exponentially.
    bending = solve([slope], [T])[T]
    tension = T1 + sp.Max(T1 - bending, 0) * (sp.exp(slope.diff(T) * theta) - 1)
    leaves = sp.Piecewise((sp.sqrt(T1 / bending.subs(speed, 1)), linear_mass > 0), (sp.nan, True))
    return System(
        name="capstan",
        title="Corde sur un cabestan",
        parameters=parameters_of(capstan),
        declared_results=[
            Result(T2, "tension du brin tendu", "N", tension.subs(theta, alpha)),
            Result(
                T2_static,
                "la même, à vitesse nulle",
                "N",
                tension.subs({theta: alpha, speed: 0}),
                tex=r"T_{2,\mathrm{stat}}",
            ),
            Result(ratio, "gain", "", T2 / T1, tex="T_2/T_1"),
            Result(speed_limit, "vitesse de décollement", "m/s", leaves, tex=r"v_{\mathrm{lim}}"),
        ],
        view=partial(by_view, "capstan:view", tension),
    )


def _slope(T: sp.Symbol) -> sp.Expr:
    """dT/dθ, from the PFD for a short arc of rope, to first order in its angle."""
    R, arc, slope, pressure = sp.symbols("R arc slope pressure")
    R0 = Galilean(theta)
    B = R0.turned("1", theta, R0.z)
    P = R0.O.locatenew("P", R * B.x)
    behind, ahead = (sp.cos(arc / 2) * B.y - side * sp.sin(arc / 2) * B.x for side in (-1, 1))
    actions = [-T * behind, (T + slope * arc) * ahead, pressure * R * arc * (B.x - f * B.y)]
    balance = R0.pfd([Solid("1", B, P, linear_mass * R * arc)], [force(P, action) for action in actions])
    steady = {arc: 0, dot(theta): speed / R, dot(dot(theta)): 0}
    pfd = [(e.lhs - e.rhs).diff(arc).subs(steady) for e in map(balance.resultant, (B.x, B.y))]
    return solve(pfd, [slope, pressure])[slope]
