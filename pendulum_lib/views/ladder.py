"""The ladder between its wall and its floor, with their actions and the instantaneous centre."""

from math import pi

import sympy as sp

from .. import scene as sc
from ..systems.ladder_model import (
    FLATTEST,
    STEEPEST,
    L,
    N_floor,
    N_wall,
    g,
    held_speed,
    m,
    theta,
    theta0,
    theta_dot,
    theta_leave,
    x,
    x_dot,
    y_I,
)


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


def view() -> sc.View:
    angle = theta0 * (1 - sc.u**2)  # dense near the release, where the speed grows as a square root
    held = sc.Path(
        [(sp.deg(angle), held_speed(angle))], 60, dashed=True, color="muted", legend="si le mur retenait A"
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
