"""A uniform ladder released from rest between a smooth wall (x = 0) and a smooth floor (y = 0).

Its top A is on the wall and its foot B on the floor. theta is its angle from the floor, so it turns at
−theta_dot about z. x is the abscissa of its centre G, which is free once the wall stops pushing.
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, inertia
from ..simulation import POSITIVE, Domain, Event, Linear, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

g, m, L, theta0, theta, x = sp.symbols("g m L theta0 theta x")
N_wall, N_floor, y_I = sp.symbols("N_wall N_floor y_I")
theta_leave, vx_after_leaving, theta_dot_floor = sp.symbols("theta_leave vx_after_leaving theta_dot_floor")
theta_dot, theta_ddot, x_dot, x_ddot = dot(theta), dot(dot(theta)), dot(x), dot(dot(x))

FLATTEST, STEEPEST = pi / 18, 17 * pi / 36
UPRIGHT = Domain(0, pi / 2, strict=True)


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
    parameter(m, "masse", "kg", (2, 30), POSITIVE, increment=0.5),
    parameter(L, "longueur", "m", (1, 6), POSITIVE, increment=0.1),
    parameter(theta0, "angle initial", "rad", (FLATTEST, STEEPEST), UPRIGHT, pi / 180, shown_in="°"),
)
def ladder(*, g: float = 9.81, m: float = 10, L: float = 3, theta0: float = pi / 3) -> System:
    """The ladder of exercise 3.4.

    In a run: theta, theta_dot, theta_ddot, x, x_dot, N_wall, N_floor, y_I (the height of the instantaneous
    centre), and the events leaves_wall and hits_floor, which ends it.
    Results: theta_leave, vx_after_leaving, theta_dot_floor.

    >>> ladder().simulate([1]).events["leaves_wall"].round(3)
    array([0.563])
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    return System(
        name="ladder",
        title="Échelle qui glisse",
        parameters=parameters_of(ladder),
        states=[
            State(theta, "angle avec le sol", "rad", theta0, shown_in="°"),
            State(theta_dot, "vitesse angulaire", "rad/s", 0),
            State(x, "abscisse de G", "m", L / 2 * sp.cos(theta0)),
            State(x_dot, "vitesse horizontale de G", "m/s", 0),
        ],
        modes=_modes(),
        outputs=[
            Output(theta_ddot, "accélération angulaire", "rad/s²"),
            Output(N_wall, "action du mur", "N", tex="N_A"),
            Output(N_floor, "action du sol", "N", tex="N_B"),
            Output(y_I, "hauteur du centre instantané de rotation", "m"),
        ],
        declared_results=_results(),
        view=partial(by_view, "ladder:view"),
    )


def _modes() -> list[Mode]:
    R0 = Galilean(x, theta)
    B1 = R0.turned("1", -theta, R0.z)
    G = R0.O.locatenew("G", x * R0.x + L / 2 * sp.sin(theta) * R0.y)
    A, B = G.locatenew("A", -L / 2 * B1.x), G.locatenew("B", L / 2 * B1.x)
    bar = Solid("1", B1, G, m, inertia(0, m * L**2 / 12, m * L**2 / 12))
    balance = R0.pfd([bar], [bar.weight(-g * R0.y), force(A, N_wall * R0.x), force(B, N_floor * R0.y)])
    pfd = [balance.resultant(R0.x), balance.resultant(R0.y), balance.moment(G, R0.z)]
    rates = {theta: theta_dot, theta_dot: theta_ddot, x: x_dot, x_dot: x_ddot}

    def solved(equations: list[sp.Expr], unknowns: list[sp.Symbol]) -> list[Linear]:
        return [Linear(unknowns, *sp.linear_eq_to_matrix(equations, unknowns))]

    against_wall = Mode(
        rates,
        name="against_wall",
        label="L'échelle glisse le long du mur, qui pousse G vers la droite.",
        definitions={y_I: L * sp.sin(theta)},
        solves=solved([*pfd, R0.acceleration(A).dot(R0.x)], [theta_ddot, x_ddot, N_wall, N_floor]),
        events=[Event("leaves_wall", N_wall, -1, then="off_wall", label="L'échelle quitte le mur.")],
    )
    off_wall = Mode(
        rates,
        name="off_wall",
        label="L'échelle a quitté le mur : G garde sa vitesse horizontale.",
        definitions={N_wall: 0, y_I: L / 2 * sp.sin(theta) - x_dot / theta_dot},
        solves=solved(pfd, [theta_ddot, x_ddot, N_floor]),
        events=[
            Event("hits_floor", theta, -1, stops=True, label="L'échelle touche le sol, à l'écart du mur.")
        ],
    )
    return [against_wall, off_wall]


def held_speed(angle: sp.Expr) -> sp.Expr:
    """The horizontal speed of G while A stays on the wall, from the conservation of energy."""
    return sp.sin(angle) / 2 * sp.sqrt(3 * g * L * sp.Max(sp.sin(theta0) - sp.sin(angle), 0))


def _results() -> list[Result]:
    leave = sp.asin(2 * sp.sin(theta0) / 3)
    landing = -sp.sqrt(3 * (g * L * sp.sin(theta0) - vx_after_leaving**2)) / L
    return [
        Result(theta_leave, "angle de décollement", "rad", leave, shown_in="°", tex=r"\theta_d"),
        Result(vx_after_leaving, "vitesse horizontale finale", "m/s", held_speed(theta_leave), tex="v_d"),
        Result(theta_dot_floor, "vitesse angulaire au sol", "rad/s", landing, tex=r"\dot{\theta}_f"),
    ]
