"""The bead on its globe, and the two accelerations whose gap is the sphere's action."""

import sympy as sp

from .. import scene as sc
from ..systems.bead_on_sphere_model import (
    FASTEST,
    N,
    R,
    g,
    m,
    r,
    r_dot,
    speed,
    squared_speed,
    theta,
    theta_dot,
    theta_leave,
    v0,
    x,
    y,
)


def _globe(radius: sp.Expr, floor: sp.Expr) -> sc.Drawing:
    """A sphere on its plinth, with an equator and a meridian for relief."""
    turn = sp.pi * sc.u
    equator = sc.point(radius * sp.cos(turn), -0.22 * radius * sp.sin(turn))
    meridian = sc.point(-0.45 * radius * sp.sin(turn), radius * sp.cos(turn))
    plinth = [(-0.5 * R, floor), (0.5 * R, floor), (0.3 * R, -0.8 * R), (-0.3 * R, -0.8 * R)]
    return [
        sc.Path(plinth, fill=0.35, color="muted"),
        sc.Disc((0, 0), radius, fill=0.14, width=2, color="muted"),
        [sc.Path([line], 33, width=1, color="muted", opacity=0.4) for line in (equator, meridian)],
    ]


def _take_off() -> sc.Drawing:
    """The arc of contact, and the radius at which it ends."""
    end = sc.polar(R, sp.pi / 2 - theta_leave)
    return [
        sc.Path([sc.polar(0.93 * R, sp.pi / 2 - sc.u * theta_leave)], 25, width=4, color="solid2"),
        sc.Path([(0, 0), 1.25 * end], width=1, dashed=True, color="solid2"),
        sc.group(sc.Label(1.25 * end, r"$\theta_d$", end, color="solid2"), when=N <= 0),
    ]


def _scene() -> sc.Scene:
    M, outward, forward = sc.point(x, y), sc.polar(1, sp.pi / 2 - theta), sc.polar(1, -theta)
    # The sphere and the ground stand back by the bead's radius, so that its centre follows the model.
    size, per_newton, per_speed = 0.07 * R, 0.6 * R / (m * g), 0.35 * sp.sqrt(R / g)
    # The frame holds the longest flight of the slider, so that it keeps still during a drag.
    left, right = -1.2 * R, 2 * sp.Max(R, sp.Max(v0, FASTEST) * sp.sqrt(R / g)) * 1.1 + 0.3 * R
    floor, launch = -R - size, sc.point(v0 * per_speed, R)
    velocity = (r_dot * outward + r * theta_dot * forward) * per_speed
    forces = [
        sc.vector(M, (0, -m * g * per_newton), r"m\vec{g}", side=(-0.4, -1)),
        sc.group(sc.vector(M, N * per_newton * outward, r"\vec{N}", side=outward), when=N > 0),
    ]
    return sc.Scene(
        [
            _globe(R - size, floor),
            sc.ground((left, floor), (right, floor), 36),
            sc.Path([(0, 0), (0, R)], width=1, dashed=True, color="muted"),
            sc.group(_take_off(), when=v0 > 0),
            sc.group(sc.Path([(0, 0), M], width=1), when=N > 0),
            sc.group(
                sc.angle((0, 0), sp.pi / 2, sp.pi / 2 - theta, 0.35 * R, r"\theta"),
                when=sp.And(N > 0, theta > 0.2),
            ),
            sc.Disc((0, 0), pixels=2),
            sc.Label((0, 0), "$O$", (-1, 0)),
            sc.Trace(M, color="solid1", width=1.5),
            sc.Path([(0, R), launch], width=2, head=True, color="motion", opacity=0.5),
            sc.ball(M, size),
            sc.group(
                sc.vector(M, velocity, r"\vec{V}", "motion", (1, 0)),
                layer="vitesse",
                when=speed * per_speed > size,
            ),
            sc.group(forces, layer="forces"),
        ],
        "Une bille glisse du sommet d'une sphère, décolle quand l'action de contact s'annule, puis tombe.",
        size=(right - left + 0.1 * R, 3.9 * R),
        center=((left + right) / 2, 0),
        handles=[sc.Handle(launch, {v0: sp.Max(0, sp.Min(FASTEST, sc.pointer[0] / per_speed))})],
    )


def _supply_and_demand() -> sc.Plot:
    """The two sides of the radial equation: N is the gap between them."""
    angle = sc.u * sp.pi / 2
    gap = [(sp.deg(theta), speed**2 / R), (sp.deg(theta), g * sp.cos(theta))]
    return sc.Plot(
        [
            sc.Path([(90 * sc.u, g * sp.cos(angle))], 40, width=2, color="ink", legend=r"$g\,\cos\theta$"),
            sc.Path(
                [(90 * sc.u, squared_speed(angle) / R)],
                40,
                width=2,
                dashed=True,
                color="motion",
                legend="$v^2/R$",
            ),
            sc.Path(gap, width=4, color="force", legend="$N/m$", when=N > 0),
            sc.Disc((sp.deg(theta_leave), g * sp.cos(theta_leave)), pixels=3, color="solid2"),
        ],
        "L'accélération nécessaire pour suivre la sphère rejoint, au décollage, celle que donne le poids.",
        sc.Axis(r"$\theta$", "°", (0, 90)),
        sc.Axis("Accélérations", "m/s²"),
    )


def view() -> sc.View:
    # The slide lengthens as a logarithm when the push vanishes; the fall takes at most 2 √(R/g).
    slide = sp.Piecewise((sp.asinh(sp.sqrt(g * R) / v0), v0 > 0), (0, True))
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis("Action de la sphère", "N", (-0.05 * m * g, 1.1 * m * g)),
                "L'action de la sphère décroît jusqu'à zéro, puis reste nulle.",
                (N, "$N$", "force"),
            ),
            _supply_and_demand(),
        ],
        duration=sp.sqrt(R / g) * (slide + 2.1),
        speed=0.3,
        sliders=["v0", "R"],
        more_sliders=["m", "g"],
        readouts=["theta", "speed", "N", "theta_leave", "x_ground"],
        regimes=[
            (v0 <= 0, "Sans élan, la bille reste au sommet : les résultats valent pour une poussée infime."),
            (N > 0, "La bille glisse : la sphère la soutient encore."),
            (v0**2 >= g * R, "Trop rapide pour suivre la sphère, la bille vole dès le sommet."),
            (sp.true, "La bille a quitté la sphère : elle est en chute libre."),
        ],
        layers=[sc.Layer("forces", "Forces"), sc.Layer("vitesse", "Vitesse")],
        presets={
            "Au repos": {"v0": 0},
            "Pichenette": {"v0": 0.02},
            "Bien lancée": {"v0": 2},
            "Trop rapide": {"v0": 3.6},
        },
        still_time=1.15,
    )
