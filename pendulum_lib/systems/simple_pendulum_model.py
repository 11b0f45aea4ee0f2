"""A point mass on a massless rod, released from rest.

x0 points down and y0 to the right, so theta counts anticlockwise from the downward vertical. The rod
lies along x1, and its force N counts positive in tension.
"""

from functools import cache, partial
from math import pi, radians

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, joint, solve
from ..simulation import POSITIVE, Domain, Mode, Output, Result, State, System, t
from ._signature import parameter, parameters_of, takes
from .elliptic import elliptic_k

g, m, L, theta0, theta, theta_linear, N = sp.symbols("g m L theta0 theta theta_linear N")
omega0, period, small_angle_period, excess = sp.symbols("omega0 period small_angle_period excess")
K = sp.Symbol("K")
theta_dot = dot(theta)

WIDEST = radians(175)
BELOW_THE_TOP = Domain(-pi, pi, strict=True)


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
    parameter(m, "masse", "kg", (0.2, 5), POSITIVE, increment=0.1),
    parameter(L, "longueur de la tige", "m", (0.2, 3), POSITIVE, increment=0.05),
    parameter(theta0, "angle de lâcher", "rad", (-WIDEST, WIDEST), BELOW_THE_TOP, pi / 180, shown_in="°"),
)
def simple_pendulum(*, g: float = 9.81, m: float = 1, L: float = 1, theta0: float = pi / 3) -> System:
    """The pendulum of exercise 3.1.

    In a run: theta, theta_dot, theta_linear (the small-angle motion), N.
    Results: period, small_angle_period, excess (of the first over the second, as a fraction).

    >>> round(simple_pendulum().results["period"], 4)
    2.1529
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    R0 = Galilean(theta)
    B1 = R0.turned("1", theta, R0.z)
    bob = Solid("1", B1, R0.O.locatenew("G", L * B1.x), m)
    pin = joint("pivot", "01", R0.O, B1, "z")
    balance = R0.pfd([bob], [bob.weight(g * R0.x), pin])
    solution = solve(balance.equations(R0.O, B1), [dot(theta_dot), *pin.unknowns])

    return System(
        name="simple_pendulum",
        title="Pendule simple",
        parameters=parameters_of(simple_pendulum),
        states=[
            State(theta, "angle", "rad", theta0, shown_in="°"),
            State(theta_dot, "vitesse angulaire", "rad/s", 0),
        ],
        modes=[Mode({theta: theta_dot, theta_dot: solution[dot(theta_dot)]})],
        definitions={omega0: sp.sqrt(g / L), **elliptic_k(K, sp.cos(theta0 / 2))},
        outputs=[
            Output(N, "traction de la tige", "N", -pin.resultant.dot(B1.x).subs(solution)),
            Output(
                theta_linear,
                "angle du modèle linéaire",
                "rad",
                theta0 * sp.cos(omega0 * t),
                shown_in="°",
                tex=r"\theta_{\mathrm{lin}}",
            ),
        ],
        declared_results=[
            Result(period, "période", "s", 4 * K / omega0, tex="T"),
            Result(small_angle_period, "période aux petits angles", "s", 2 * sp.pi / omega0, tex="T_0"),
            Result(excess, "écart relatif", "", 2 * K / sp.pi - 1, shown_in="%", tex="T/T_0 - 1"),
        ],
        view=partial(by_view, "simple_pendulum:view"),
    )
