"""A uniform ladder released from rest between a smooth wall (x = 0) and a smooth floor (y = 0).

Its top A is on the wall and its foot B on the floor. theta is its angle from the floor, so it turns at
−theta_dot about z. x is the abscissa of its centre G, which is free once the wall stops pushing.
"""

from functools import cache
from math import pi

import sympy as sp

from .. import scene as sc
from ..mechanics import Galilean, Solid, dot, force, inertia
from ..simulation import POSITIVE, Domain, Event, Linear, Mode, Output, Parameter, Result, State, System

g, m, L, theta0, theta, x = sp.symbols("g m L theta0 theta x")
N_wall, N_floor, y_I = sp.symbols("N_wall N_floor y_I")
theta_leave, vx_after_leaving, theta_dot_floor = sp.symbols("theta_leave vx_after_leaving theta_dot_floor")
theta_dot, theta_ddot, x_dot, x_ddot = dot(theta), dot(dot(theta)), dot(x), dot(dot(x))

FLATTEST, STEEPEST = pi / 18, 17 * pi / 36


def ladder(**values: float) -> System:
    """The ladder of exercise 3.4.

    Parameters: g, m, L, theta0. In a run: theta, theta_dot, theta_ddot, x, x_dot, N_wall, N_floor, y_I (the
    height of the instantaneous centre), and the events leaves_wall and hits_floor, which ends it.
    Results: theta_leave, vx_after_leaving, theta_dot_floor.

    >>> ladder().simulate([1]).events["leaves_wall"].round(3)
    array([0.563])
    """
    return _declaration().with_values(**values)


@cache
def _declaration() -> System:
    upright = Domain(0, pi / 2, strict=True)
    return System(
        name="ladder",
        title="Échelle qui glisse",
        parameters=[
            Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), POSITIVE, increment=0.01),
            Parameter(m, "masse", "kg", 10, (2, 30), POSITIVE, increment=0.5),
            Parameter(L, "longueur", "m", 3, (1, 6), POSITIVE, increment=0.1),
            Parameter(
                theta0, "angle initial", "rad", pi / 3, (FLATTEST, STEEPEST), upright, pi / 180, shown_in="°"
            ),
        ],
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
        view=_view(),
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


def _held_speed(angle: sp.Expr) -> sp.Expr:
    """The horizontal speed of G while A stays on the wall, from the conservation of energy."""
    return sp.sin(angle) / 2 * sp.sqrt(3 * g * L * sp.Max(sp.sin(theta0) - sp.sin(angle), 0))


def _results() -> list[Result]:
    leave = sp.asin(2 * sp.sin(theta0) / 3)
    landing = -sp.sqrt(3 * (g * L * sp.sin(theta0) - vx_after_leaving**2)) / L
    return [
        Result(theta_leave, "angle de décollement", "rad", leave, shown_in="°", tex=r"\theta_d"),
        Result(vx_after_leaving, "vitesse horizontale finale", "m/s", _held_speed(theta_leave), tex="v_d"),
        Result(theta_dot_floor, "vitesse angulaire au sol", "rad/s", landing, tex=r"\dot{\theta}_f"),
    ]


def _rails(A: sp.Matrix, B: sp.Matrix, radius: sp.Expr) -> sc.Drawing:
    """Two rails and their rungs, on a roller at each end."""
    across = sc.polar(radius, sp.pi / 2 - theta)
    rung = A + (B - A) * (1 + 8 * sc.u) / 10
    return [
        sc.Path([A + across, B + across, B - across, A - across], fill=0.12, width=1, color="solid1"),
        sc.Path([rung + across, rung - across, rung + across], 9, width=2, color="solid1"),
        [sc.rod(A + side * across, B + side * across, width=3) for side in (1, -1)],
        [(sc.ball(end, radius), sc.Disc(end, pixels=1.5)) for end in (A, B)],
    ]


def _centre(A: sp.Matrix, B: sp.Matrix, G: sp.Matrix) -> sc.Drawing:
    """The instantaneous centre, where the normals to the velocities meet."""
    centre = sc.point(B[0], y_I)
    velocity = sc.point(x_dot, L / 2 * sp.cos(theta) * theta_dot) * 0.3 * sp.sqrt(L / g)
    return [
        sc.Trace(centre, color="energy", width=1.5),
        [sc.Path([end, centre], width=1, dashed=True, color="energy") for end in (A, B, G)],
        sc.Disc(centre, pixels=3.5, color="energy"),
        sc.Label(centre + sc.point(0.015 * L, 0), "$I$", (1, 0.3), color="energy"),
        sc.group(sc.vector(G, velocity, r"\vec{V}", "motion", (1, 0)), when=theta < theta0 - 0.03),
    ]


def _scene() -> sc.Scene:
    G, half = sc.point(x, L / 2 * sp.sin(theta)), sc.polar(L / 2, -theta)
    A, B = G - half, G + half
    # The wall and the floor stand back by the rollers' radius, so that A and B follow the model exactly.
    gap, scale = 0.026 * L, 0.3 * L / (m * g)
    corner, top, end = sc.point(-gap, -gap), sc.point(-gap, 1.08 * L), sc.point(1.2 * L, -gap)
    forces = [
        sc.vector(G, (0, -m * g * scale), r"m\vec{g}", side=(-1, 0)),
        sc.vector(B, (0, N_floor * scale), r"N_B", side=(1, 0)),
        sc.group(sc.vector(A, (N_wall * scale, 0), r"N_A", side=(1, 1)), when=N_wall > 0),
    ]
    released = [(0, L * sp.sin(theta0)), (L * sp.cos(theta0), 0)]
    parting = L * sp.sin(theta_leave)
    dragged = sp.acos(sp.Max(sp.cos(STEEPEST), sp.Min(sp.cos(FLATTEST), sc.pointer[0] / L)))
    return sc.Scene(
        [
            sc.ground(top, corner, 22),
            sc.ground(corner, end, 24),
            sc.Path(released, width=5, color="muted", opacity=0.2),
            sc.Path([(-gap, L * sp.sin(theta0)), (-gap, parting)], width=5, color="force", opacity=0.6),
            sc.Trace(G, color="solid2", width=1.5),
            sc.group(
                sc.angle(B, sp.pi, sp.pi - theta, 0.16 * L, r"\theta"),
                when=sp.And(theta > 0.4, B[0] > 0.25 * L),
            ),
            _rails(A, B, gap),
            sc.group(_centre(A, B, G), layer="cir"),
            sc.group(forces, layer="forces"),
            sc.Disc(G, pixels=3, color="solid2"),
            sc.Label(G + sc.polar(gap, sp.pi / 2 - theta), "$G$", (0.3, 1)),
            sc.Label((-3 * gap, A[1]), "$A$", (-1, 0)),
            sc.Label((B[0], -3 * gap), "$B$", (0, -1)),
        ],
        "Une échelle glisse entre un mur et le sol, avec leurs actions et son centre instantané de rotation.",
        size=(1.5 * L, 1.6 * L),
        center=(0.55 * L, 0.32 * L),
        handles=[sc.Handle(B, {theta0: dragged})],
    )


def _view() -> sc.View:
    angle = theta0 * (1 - sc.u**2)  # dense near the release, where the speed grows as a square root
    held = sc.Path(
        [(sp.deg(angle), _held_speed(angle))], 60, dashed=True, color="muted", legend="si le mur retenait A"
    )
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis("Actions", "N"),
                "L'action du mur s'annule avant la fin de la chute ; celle du sol reste positive.",
                (N_wall, "$N_A$", "force"),
                (N_floor, "$N_B$", "solid1"),
            ),
            sc.Plot(
                [held, sc.Trace((sp.deg(theta), x_dot), color="motion", legend="réelle")],
                "La vitesse horizontale de G croît jusqu'au décollement, puis reste constante.",
                sc.Axis(r"$\theta$", "°", (0, 90)),
                sc.Axis(r"$\dot{x}$", "m/s"),
            ),
        ],
        # A little more than the fall, which lengthens as a logarithm near the vertical.
        duration=1.1 * sp.sqrt(L / g) * sp.acosh(1 / (1 - 2 * theta0 / sp.pi)),
        speed=0.2,
        sliders=["theta0", "L"],
        more_sliders=["m", "g"],
        readouts=["theta", "N_wall", "N_floor", "theta_leave", "vx_after_leaving"],
        layers=[sc.Layer("forces", "Forces"), sc.Layer("cir", "Centre instantané")],
        presets={
            "Presque debout": {"theta0": STEEPEST},
            "Très inclinée": {"theta0": pi / 6},
            "Sur la Lune": {"g": 1.62},
        },
        still_time=0.35,
    )
