"""A point mass launched from the top of a smooth sphere, on which it slides until it flies off.

The origin is the sphere's centre and y points up. The mass is at the distance r, at the angle theta from
the upward vertical towards x. The ground is at y = −R.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Event, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

g, m, R, v0, r, theta, x, y, speed, N = sp.symbols("g m R v0 r theta x y speed N")
theta_leave, speed_leave, x_ground = sp.symbols("theta_leave speed_leave x_ground")
r_dot, r_ddot, theta_dot, theta_ddot = dot(r), dot(dot(r)), dot(theta), dot(dot(theta))

FASTEST = 4  # m/s, the end of the slider


@takes(
    parameter(g, "pesanteur", "m/s²", (1.5, 25), POSITIVE, increment=0.01),
    parameter(m, "masse", "kg", (0.01, 0.5), POSITIVE, increment=0.01),
    parameter(R, "rayon de la sphère", "m", (0.5, 2), POSITIVE, increment=0.05),
    parameter(v0, "vitesse au sommet", "m/s", (0, FASTEST), NON_NEGATIVE, increment=0.02),
)
def bead_on_sphere(*, g: float = 9.81, m: float = 0.1, R: float = 1, v0: float = 0.1) -> System:
    """The bead of exercise 3.10.

    In a run: theta, r, their rates, x, y, speed, N, and the events leaves_sphere and hits_ground, which ends
    it. Results: theta_leave, speed_leave, x_ground.

    With v0 = 0 the bead stays on top, and the results are the limits for a vanishing push. With v0² ≥ gR it
    flies from the start: theta_leave is 0, and leaves_sphere does not occur.

    >>> round(bead_on_sphere().results["theta_leave"], 4)
    0.8406
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    return System(
        name="bead_on_sphere",
        title="Bille sur une sphère",
        parameters=parameters_of(bead_on_sphere),
        states=[
            State(theta, "angle avec la verticale", "rad", 0, shown_in="°"),
            State(theta_dot, "vitesse angulaire", "rad/s", v0 / R),
            State(r, "distance au centre", "m", R),
            State(r_dot, "vitesse radiale", "m/s", 0),
        ],
        modes=_modes(),
        outputs=[
            Output(x, "abscisse", "m", r * sp.sin(theta)),
            Output(y, "hauteur au-dessus du centre", "m", r * sp.cos(theta)),
            Output(speed, "vitesse", "m/s", sp.sqrt(r_dot**2 + (r * theta_dot) ** 2), tex="v"),
            Output(N, "action de la sphère", "N"),
        ],
        declared_results=_results(),
        view=partial(by_view, "bead_on_sphere:view"),
    )


def _modes() -> list[Mode]:
    R0 = Galilean(r, theta)
    B1 = R0.turned("1", -theta, R0.z)
    bead = Solid("1", B1, R0.O.locatenew("M", r * B1.y), m)
    balance = R0.pfd([bead], [bead.weight(-g * R0.y), force(bead.center, N * B1.y)])
    free = solve([balance.resultant(B1.x), balance.resultant(B1.y)], [theta_ddot, r_ddot])
    pressure = solve([free[r_ddot]], [N])[N]
    rates = {theta: theta_dot, theta_dot: free[theta_ddot], r: r_dot}
    sliding = Mode(
        rates | {r_dot: 0},
        name="sliding",
        definitions={N: pressure},
        events=[Event("leaves_sphere", N, -1, then="flying", label="La bille décolle.")],
        # The guard itself is tested too: rounded to zero, it would never be crossed.
        starts_if=sp.And(v0**2 < g * R, pressure > 0),
    )
    flying = Mode(
        rates | {r_dot: free[r_ddot]},
        name="flying",
        definitions={N: 0},
        events=[Event("hits_ground", y + R, -1, stops=True, label="La bille touche le sol.")],
    )
    return [sliding, flying]


def squared_speed(angle: sp.Expr) -> sp.Expr:
    """On the sphere, from the conservation of energy."""
    return v0**2 + 2 * g * R * (1 - sp.cos(angle))


def _results() -> list[Result]:
    leave = sp.acos(sp.Min(1, (2 + v0**2 / (g * R)) / 3))
    sin, cos = sp.sin(theta_leave), sp.cos(theta_leave)
    flight = (sp.sqrt((speed_leave * sin) ** 2 + 2 * g * R * (1 + cos)) - speed_leave * sin) / g
    return [
        Result(theta_leave, "angle de décollage", "rad", leave, shown_in="°", tex=r"\theta_d"),
        Result(speed_leave, "vitesse au décollage", "m/s", sp.sqrt(squared_speed(theta_leave)), tex="v_d"),
        Result(x_ground, "abscisse du point de chute", "m", R * sin + speed_leave * cos * flight, tex="x_s"),
    ]
