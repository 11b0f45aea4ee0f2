"""The capstan from the side and from above, where a band widens with the rope's tension."""

from math import pi, tau

import sympy as sp

from .. import scene as sc
from ..systems.capstan_model import FASTEST, T2, TURNS, T2_static, alpha, ratio, speed, speed_limit, theta

DRUM, PITCH = 0.75, 0.27  # in the view from above


def _spiral(wound: sp.Expr, outward: sp.Expr = 0) -> sp.Matrix:
    """The rope from above, `wound` radians from its taut end, with the turns spread apart to be seen."""
    return sc.polar(DRUM + 0.12 + PITCH * wound / tau + outward, -sp.pi / 2 - wound)


def _from_above(tension: sp.Expr) -> tuple[sc.Drawing, sc.Handle]:
    leaving, taut = sc.polar(1, sp.pi - alpha), sc.point(1.75, _spiral(0)[1])
    hand = _spiral(alpha) + 0.8 * leaving
    # The band goes out along one side of the rope, and comes back along the other.
    wound = alpha * (1 - abs(2 * sc.u - 1))
    half_width = (0.04 + 0.17 * tension.subs(theta, alpha - wound) / T2_static) * sp.sign(sc.u - 0.5)
    forces = [
        sc.vector(taut, (0.9, 0), r"\vec{T}_2", side=(-0.5, -1.5)),
        sc.vector(hand, (0.25 + 0.65 / ratio) * leaving, r"\vec{T}_1"),
    ]
    shapes: list[sc.Drawing] = [
        sc.Disc((0, 0), DRUM, fill=0.28, width=2, color="solid1"),
        sc.Disc((0, 0), 0.5, fill=0.12, width=1, color="solid1"),
        [sc.Disc(sc.polar(0.33, k * pi / 3), 0.045, color="solid1") for k in range(6)],
        sc.Path([_spiral(wound, half_width)], 400, 0.5, fill=1, color="force", opacity=0.45, layer="forces"),
        sc.Path([_spiral(alpha * sc.u)], 200, width=3, color="solid2"),
        [sc.rod(*ends, "solid2", 3) for ends in ((_spiral(0), taut), (_spiral(alpha), hand))],
        sc.group(forces, layer="forces"),
        sc.group(sc.vector((1.95, -0.5), (0.04 * speed, 0), "v", "motion", (0, 1)), when=speed > 0),
    ]
    swept = sp.atan2(hand.cross(sc.pointer)[2], hand.dot(sc.pointer))
    return shapes, sc.Handle(hand, {alpha: alpha - swept})


def _from_the_side() -> sc.Drawing:
    foot, radius = sc.point(-2.9, 1.45), 0.5

    def rope(wound: sp.Expr) -> sp.Matrix:
        return foot + sc.point(-(radius + 0.04) * sp.sin(wound), 0.55 + 0.22 * wound / tau)

    def lathed(profile: list[tuple[float, float]]) -> sc.Drawing:
        return sc.body([*profile, *((-x, y) for x, y in reversed(profile))], foot)

    def near_half(turn: int) -> sc.Drawing:
        start, end = max(0, (turn - 0.25) * tau), sp.Min(alpha, (turn + 0.25) * tau)
        return sc.Path([rope(start + (end - start) * sc.u)], 12, width=4, color="solid2", when=alpha > start)

    slack = sc.rod(rope(alpha), rope(alpha) - sc.point(1.1 * sp.cos(alpha), 0), "solid2", 4)
    return [
        sc.ground(foot - sc.point(1.1, 0), foot + sc.point(1.1, 0), 14),
        slack,
        lathed([(0.8, 0.14), (0.6, 0.28), (radius, 0.45), (radius, 1.5), (0.58, 1.65), (0.75, 1.75)]),
        lathed([(0.9, 0), (0.9, 0.14)]),
        lathed([(0.78, 1.75), (0.78, 1.88), (0.55, 1.99), (0.2, 2.04)]),
        [near_half(turn) for turn in range(TURNS + 1)],
        sc.group(slack, when=sp.cos(alpha) > 0),
        sc.rod(rope(0), rope(0) + sc.point(1.1, 0), "solid2", 4),
        sc.Label(foot - sc.point(0, 0.3), "de côté", (0, -1), color="muted"),
    ]


def _plots(tension: sp.Expr) -> list[sc.Plot]:
    def along(value: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
        return [(alpha * sc.u / tau, value.subs(theta, alpha * sc.u) / 1000)]

    height = sc.Axis("$T$", "kN", (0, 1.1 * T2_static / 1000))
    at_speed = tension.subs({theta: alpha, speed: FASTEST * sc.u}) / 1000
    return [
        sc.Plot(
            [
                sc.Path(
                    along(tension.subs(speed, 0)), 80, dashed=True, color="muted", legend="vitesse nulle"
                ),
                sc.Path(along(tension), 80, width=2.5, color="force", legend="corde qui file"),
                sc.Disc((alpha / tau, T2 / 1000), pixels=4, color="force"),
            ],
            "La tension croît exponentiellement le long de la corde, du brin mou au brin tendu.",
            sc.Axis(r"$\theta$", "tr", (0, 1.04 * alpha / tau)),
            height,
        ),
        sc.Plot(
            [
                sc.Path([(FASTEST * sc.u, at_speed)], 120, width=2.5, color="force"),
                sc.Disc((speed, T2 / 1000), pixels=4, color="force"),
            ],
            "La tension du brin tendu baisse quand la vitesse croît, jusqu'à rejoindre celle du brin mou.",
            sc.Axis("$v$", "m/s", (0, FASTEST)),
            sc.Axis("$T_2$", "kN", height.limits),
        ),
    ]


def view(tension: sp.Expr) -> sc.View:
    above, handle = _from_above(tension)
    return sc.View(
        scene=sc.Scene(
            [_from_the_side(), above],
            "Une corde enroulée sur un cabestan, de côté et de dessus. Un ruban s'élargit avec sa tension.",
            size=(7, 6.5),
            center=(-0.6, 0.35),
            handles=[handle],
        ),
        plots=_plots(tension),
        duration=0,
        sliders=["alpha", "f", "speed", "T1"],
        more_sliders=["linear_mass"],
        readouts=["T2", "T2_static", "ratio", "speed_limit"],
        regimes=[
            (speed >= speed_limit, "La corde n'appuie plus sur le tambour : il ne retient rien."),
            (speed > 0, "La corde file : une part de sa tension sert à la faire tourner, sans appuyer."),
            (sp.true, "La corde est sur le point de glisser : toute sa tension sert à appuyer."),
        ],
        layers=[sc.Layer("forces", "Forces")],
        presets={
            "Un demi-tour": {"alpha": pi, "speed": 0},
            "Trois tours": {"alpha": 3 * tau, "speed": 0},
            "Trop vite": {"speed": 17},
        },
    )
