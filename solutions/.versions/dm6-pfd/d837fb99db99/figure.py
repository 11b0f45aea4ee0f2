"""Redraw the statement's figures and store them in the notebook: python solutions/dm6-pfd/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import basis_change, draw, figure, structure_graph

R, LENGTH, CENTRE, FLOOR = 3.0, 4.0, 3.1, -4.8


def overview() -> sc.Scene:
    """The twelve gondolas at cruising speed."""
    up, turn = sc.point(0, 0, 1), 2 * sp.pi * sc.u
    shapes: list[sc.Drawing] = [
        sc.cylinder(FLOOR * up, (FLOOR + 0.25) * up, 2.2, color="muted"),
        sc.cylinder((FLOOR + 0.25) * up, -0.1 * up, 0.3, color="muted"),
        sc.cone(1.5 * up, -1.5 * up, R, color="solid1"),
        sc.Path([sc.polar(R, turn)], 49, color="solid1", width=2.5),
        sc.vector(1.5 * up, 2.2 * up, r"\vec{z}_0", "ink"),
        sc.Path([2.5 * up + sc.polar(1.2, 0.8 * turn - 2.2)], 31, head=True, color="motion"),
        sc.Label((0, 1.3, 2.6), r"$\omega$", (0, 1, 0), color="motion"),
    ]
    for k in range(12):
        out = sc.polar(1, 0.26 + k * sp.pi / 6).evalf()
        arm = 0.643 * up - 0.766 * out
        seat, axes = R * out - LENGTH * arm, sp.Matrix.hstack(out.cross(up), arm.cross(out.cross(up)), arm)
        shapes += [
            sc.Path([R * out, seat], color="solid2", width=2),
            sc.box(seat, (0.8, 0.8, 0.15), axes, color="solid2"),
            sc.box(seat + 0.4 * axes[:, 0] + 0.35 * arm, (0.1, 0.8, 0.7), axes, color="solid2"),
        ]
    return sc.Scene(shapes, "", size=(14, 11), center=(0, 0, -0.6), camera=sc.Camera(0, 0.25))


def section() -> sc.Scene:
    """One gondola, in the plane that turns with it."""
    theta, rest, hinge = sp.rad(50), sp.rad(10), sc.point(R, 0)
    down, across = sc.polar(1, theta - sp.pi / 2), sc.polar(1, theta)
    centre, seat = hinge + CENTRE * down, hinge + LENGTH * down
    resting = sc.polar(1, rest - sp.pi / 2)
    stop = hinge + 1.3 * resting
    thin = {"width": 1, "dashed": True, "color": "muted"}
    shapes = [
        sc.ground((-1.1, -3.9), (1.5, -3.9), 12),
        sc.body([(-0.14, -3.9), (0.14, -3.9), (0.14, -0.4), (-0.14, -0.4)], color="muted"),
        sc.Path([(1.6, 0), (2, -1.7), (2.8, -1.7), stop - sc.point(0.12, 0)], color="solid1", width=3),
        sc.Disc(stop - sc.point(0.12, 0), 0.12, color="solid1"),
        sc.body(
            [
                (-0.9, 0.1),
                (R, 0.1),
                (R, -0.1),
                (0.3, -0.1),
                (0.3, -0.8),
                (-0.3, -0.8),
                (-0.3, -0.1),
                (-0.9, -0.1),
            ]
        ),
        sc.Path([hinge, hinge + sc.point(0, -3.7)], **thin),
        sc.Path([hinge, hinge + 3.7 * resting], width=1.2, dashed=True, color="solid2"),
        sc.angle(hinge, -sp.pi / 2, rest - sp.pi / 2, 3.3, r"\theta_b"),
        sc.angle(hinge, -sp.pi / 2, theta - sp.pi / 2, 2.2, r"\theta"),
        sc.rod(hinge, seat, "solid2"),
        sc.body([(-0.55, -0.2), (0.55, -0.2), (0.55, -0.3), (-0.55, -0.3)], seat, theta, "solid2"),
        sc.ball(seat, 0.2, "solid3"),
        sc.basis((0, 0), [(0, 1.6)], [r"\vec{z}_0"], "ink"),
        sc.vector((0, 0), (1.3, 0), color="ink"),
        sc.Label((1.2, 0.15), r"$\vec{y}_1$", (0, 1)),
        sc.basis(hinge, [1.9 * across, -1.1 * down], [r"\vec{y}_2", r"\vec{z}_2"], "solid2"),
        sc.dimension((0, 0), hinge, 1.25, "R"),
        sc.dimension(hinge, centre, 0.75, "L"),
        sc.dimension(hinge, seat, 1.35, r"\ell"),
        sc.dimension(hinge, stop, -0.4, "d"),
        sc.pivot(hinge),
        [sc.Disc(place, pixels=2.5) for place in [(0, 0), centre, seat, stop]],
        sc.Label((-0.05, 0.1), "$O$", (-1, 1)),
        sc.Label(hinge + sc.point(0.15, 0), "$K$", (1, 0)),
        sc.Label(centre - 0.08 * across, "$G$", -across),
        sc.Label(seat - 0.22 * across - 0.1 * down, "$P$", -across),
        sc.Label(stop + sc.point(0.05, 0), "$D$", (1, 0)),
        sc.Label((2.3, -1.75), "butée", (0, -1), color="solid1"),
        sc.Label((0.95, -0.15), "rotor 1", (0, -1), color="solid1"),
        sc.Label((0.2, -3.4), "bâti 0", (1, 0), color="muted"),
        sc.Label(seat + sc.point(0, -0.8), "nacelle 2", (0, -1), color="solid2"),
        sc.vector((1, -1.4), (0, -1), r"\vec{g}"),
    ]
    return sc.Scene(shapes, "", size=(8.6, 6.4), center=(3, -1.05))


if __name__ == "__main__":
    notebook = Path(__file__).with_name("dm6-pfd.ipynb")
    ride = draw(overview(), width=3.4), draw(section(), width=5.4)
    figure(*ride, caption="", alt="Le manège, et une nacelle dans son plan.").attach(notebook, "manege.png")
    figure(
        basis_change(r"\psi", [r"\vec{x}_0", r"\vec{y}_0"], [r"\vec{x}_1", r"\vec{y}_1"], r"\vec{z}_0"),
        basis_change(
            r"\theta", [r"\vec{y}_1", r"\vec{z}_0"], [r"\vec{y}_2", r"\vec{z}_2"], r"\vec{x}_1", "solid2"
        ),
        caption="",
        alt="Les deux changements de base.",
    ).attach(notebook, "bases.png")
    graph = structure_graph(
        {"0": (0, 0), "1": (2.4, 0), "2": (4.8, 0)},
        [
            ("0", "1", "pivot\n" r"$(O, \vec{z}_0)$"),
            ("0", "1", "moteur"),
            ("1", "2", "pivot\n" r"$(K, \vec{x}_1)$"),
            ("1", "2", "butée, si contact\n" r"$(D, \vec{y}_2)$"),
        ],
        [("1", "pesanteur", 90), ("2", "pesanteur", 90)],
    )
    figure(graph, caption="", alt="Le graphe de structure.").attach(notebook, "graphe.png")
