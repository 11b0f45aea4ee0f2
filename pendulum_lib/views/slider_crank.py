"""A flywheel, its rod, and a piston in a finned cylinder; the speed, which the inertia makes uneven."""

import sympy as sp

from .. import scene as sc
from ..mechanics import dot
from ..systems.slider_crank_model import J1, Cm, Jeq, L, R, m2, m3, omega0, phi, theta, theta0, x
from ._common import block, link

ORIGIN, A, B = sc.point(0, 0), sc.polar(R, theta), sc.point(x, 0)
SIZE = (2 * R + L) / 25
RIM, BORE = R + 2.4 * SIZE, 2.3 * SIZE + 0.25 * R**2 / L
SKIRT, CROWN = 1.4 * SIZE, 2.4 * SIZE  # the piston, on each side of its pin
HEAD = R + L + CROWN + 0.8 * SIZE


def _flywheel() -> sc.Drawing:
    """Its rim thickens with its inertia."""
    inside = RIM * (0.94 - 0.3 * J1 / (J1 + 0.02))
    counterweight = sc.polar(0.58 * RIM * sp.sign(sc.u * (1 - sc.u)), theta + sp.pi * (0.68 + 0.64 * sc.u))
    return [
        sc.Disc(ORIGIN, RIM, fill=0.45, width=2, color="solid1"),
        sc.Disc(ORIGIN, inside, fill=0.06, width=1, color="solid1"),
        sc.Path(
            [ORIGIN, sc.polar(inside, theta + sp.pi / 3 + sc.u * 4 * sp.pi / 3), ORIGIN],
            3,
            width=4,
            color="solid1",
        ),
        sc.Path([counterweight], 31, fill=0.45, color="solid1"),
        link(ORIGIN, theta, R, (1.2 * SIZE, SIZE), "solid1"),
    ]


def _cylinder() -> sc.Drawing:
    mouth, wall = sp.Max(L - R - SKIRT / 2, RIM + SIZE / 2), BORE + 0.7 * SIZE
    fin = sc.point(mouth + SIZE / 2 + (HEAD - mouth) * sc.u, 0)
    fins = [[fin + sc.point(0, side * y) for y in (wall, wall + 1.2 * SIZE, wall)] for side in (1, -1)]
    half = [(mouth, BORE), (mouth, wall), (HEAD + SIZE, wall)]
    return [
        [sc.Path(points, 9, width=2.5, color="muted") for points in fins],
        sc.Path(
            [*half, *((a, -b) for a, b in half[::-1]), (HEAD, -BORE), (HEAD, BORE)], fill=0.3, color="muted"
        ),
    ]


def _piston() -> sc.Drawing:
    radius = BORE - 0.1 * SIZE
    rings = [x + CROWN - k * SIZE for k in (0.45, 0.9)]
    return [
        block(x - SKIRT, x + CROWN, radius, "solid3"),
        [sc.Path([(at, -radius), (at, radius)], color="solid3") for at in rings],
    ]


def _vectors() -> sc.Drawing:
    # The crank pin's speed cannot grow without the arrows shrinking to match.
    scale = 4 * SIZE / (R * sp.Max(abs(omega0), abs(dot(theta)), 10))
    at_A = sc.vector(A, sc.polar(R * dot(theta) * scale, theta + sp.pi / 2), r"\vec{V}(A)", "motion")
    at_B = sc.vector(B, (dot(x) * scale, 0), r"\vec{V}(B)", "motion", side=(0, -1))
    return (
        sc.group(at_A, layer="velocities", when=abs(dot(theta)) > 1),
        sc.group(at_B, layer="velocities", when=abs(dot(x)) * scale > SIZE / 2),
    )


def _scene() -> sc.Scene:
    floor, below = -RIM - SIZE, -RIM - 3 * SIZE
    arc = sc.polar(RIM + SIZE, 2.3 + sp.sign(Cm) * (sc.u - 0.5) * 0.8)
    torque = sc.Path([arc], 17, width=2.5, head=True), sc.Label(arc.subs(sc.u, 0.5), "$C_m$", (-1, 1))
    turned = sp.atan2(-sp.sin(theta), -sp.cos(theta)) + sp.pi
    return sc.Scene(
        [
            sc.Path(
                [(-SIZE, 0), (SIZE, 0), (0.6 * RIM, floor), (-0.6 * RIM, floor)], fill=0.15, color="muted"
            ),
            block(HEAD - 4 * SIZE, HEAD - SIZE, -floor / 2 - BORE / 2, "muted", (floor - BORE) / 2),
            sc.ground((-RIM, floor), (HEAD + 2 * SIZE, floor), 40),
            _flywheel(),
            _cylinder(),
            _piston(),
            sc.Path([ORIGIN, (HEAD, 0)], width=1, dashed=True, color="muted"),
            link(A, phi, L, (0.8 * SIZE, 0.55 * SIZE), "solid2"),
            [sc.pivot(at) for at in (ORIGIN, A, B)],
            sc.group(
                sc.angle(ORIGIN, 0, turned, 0.55 * R, r"\theta"), when=sp.And(turned > 0.3, turned < 6.2)
            ),
            [sc.Label(at + sc.point(0, 0.7 * SIZE), name, (0, 1)) for at, name in ((A, "$A$"), (B, "$B$"))],
            sc.Label((0, -SIZE), "$O$", (0, -1)),
            sc.vector((0, below), B, "", "ink"),
            sc.Path([(0, below + SIZE / 2), (0, below - SIZE / 2)], width=1),
            sc.Label((x / 2, below), "$x$", (0, -1)),
            sc.group(torque, color="force", when=abs(Cm) > 0),
            _vectors(),
        ],
        "Un volant entraîne, par une bielle, un piston qui va et vient dans son cylindre.",
        size=(RIM + HEAD + 6 * SIZE, 2 * RIM + 9 * SIZE),
        center=((HEAD - RIM - SIZE) / 2, -SIZE),
        handles=[sc.Handle(A, {theta0: sp.atan2(sc.pointer[1], sc.pointer[0])})],
    )


def view() -> sc.View:
    # About three turns, at the mean inertia.
    pull = 12 * sp.pi * abs(Cm) / (J1 + (m2 + m3) * R**2 / 2)
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis(r"$\dot{\theta}$", "rad/s"),
                "La vitesse de la manivelle, qui baisse deux fois par tour.",
                (dot(theta), "", "motion"),
            ),
            sc.time_plot(
                sc.Axis("$J_{eq}$", "kg·m²"),
                "L'inertie équivalente, minimale aux points morts.",
                (Jeq, "", "solid1"),
            ),
        ],
        duration=12 * sp.pi / sp.Max(4 * sp.pi, abs(omega0) + sp.sqrt(omega0**2 + pull)),
        speed=0.15,
        sliders=["J1", "m3", "Cm", "omega0"],
        more_sliders=["R", "L", "m2", "J2", "theta0"],
        readouts=["theta_dot", "x", "x_dot", "Jeq", "kinetic"],
        regimes=[
            (abs(dot(theta)) < 1e-9, "Le mécanisme est à l'arrêt."),
            (abs(sp.sin(theta)) < 0.12, "Point mort : le piston s'arrête et repart en sens inverse."),
            (dot(x) * dot(dot(x)) > 0, "Le piston prend de la vitesse : il reçoit de l'énergie."),
            (sp.true, "Le piston ralentit : il rend son énergie."),
        ],
        layers=[sc.Layer("velocities", "Vitesses")],
        presets={
            "Gros volant": {"J1": 0.05},
            "Piston lourd": {"m3": 4},
            "Bielle courte": {"R": 0.07, "L": 0.1},
            "Démarrage": {"Cm": 0.2, "omega0": 0},
        },
        still_time=0.055,
    )
