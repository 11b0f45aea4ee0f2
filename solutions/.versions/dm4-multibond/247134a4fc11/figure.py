"""Redraw the statement's figure and store it in the notebook: python solutions/dm4-multibond/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import draw, figure

A, B, RADIUS = 1.5, 1.1, 0.62
# Number, position on the frame, and sense of rotation about z.
ROTORS = [(1, A, B, 1), (2, -A, B, -1), (3, -A, -B, 1), (4, A, -B, -1)]
COLOR = {1: "solid1", -1: "solid2"}
AXES = [sc.point(*row) for row in sp.eye(3).tolist()]


def in_flight() -> sc.Scene:
    """The tilted drone with its thrusts, the wind, gravity and the two bases."""
    Q = sp.rot_ccw_axis2(-0.12) * sp.rot_ccw_axis1(0.05)
    x, y, z = (Q * axis for axis in AXES)
    G, origin = sc.point(0, 0, 0), sc.point(-2, -2.2, -2.1)
    shapes: list[sc.Drawing] = [sc.box(G - 0.12 * z, (0.9, 0.5, 0.2), Q, color="muted")]
    for number, along, across, sense in ROTORS:
        foot = along * x + across * y
        hub = foot + 0.14 * z
        rim = hub + RADIUS * (sp.cos(2 * sp.pi * sc.u) * x + sp.sin(2 * sp.pi * sc.u) * y)
        at = hub + 0.95 * z if across > 0 else hub - 1.2 * RADIUS * y  # clear of the other rotors
        shapes += [
            sc.cylinder(0.24 * foot - 0.1 * z, 0.93 * foot - 0.1 * z, 0.045, color="muted"),
            sc.cylinder(foot - 0.16 * z, foot + 0.1 * z, 0.11, color="muted"),
            sc.Path([rim], samples=49, fill=0.2, color=COLOR[sense], opacity=0.8),
            sc.vector(hub, 0.95 * z),
            sc.Label(at, rf"$f_{number}\,\vec{{z}}$", across * z, color="force"),
        ]
    shapes += [
        sc.basis(G, [2.9 * x, 2.9 * y, 2.3 * z], [r"\vec{x}", r"\vec{y}", r"\vec{z}"], "ink"),
        sc.Disc(G, pixels=2.5),
        sc.Label(G - 0.4 * z, "$G$", -z),
        sc.basis(origin, [0.9 * axis for axis in AXES], [rf"\vec{{{name}}}_0" for name in "xyz"]),
        sc.Label(origin, "$O$", (-1, -1, -1)),
        sc.vector((2.6, 0.4, -1.2), (0, 0, -0.9), r"\vec{g}", "ink", side=(1, 0, 0)),
        [
            sc.vector((-3.2, -0.6, 2.5 - 0.25 * k), (0.9, 0, 0), "" if k else r"\vec{W}", "motion")
            for k in range(3)
        ],
    ]
    return sc.Scene(shapes, "Le drone en vol.", (7.4, 6.3), (0, 0, -0.25), sc.Camera(-1.2, 0.55))


def from_above() -> sc.Scene:
    """The numbers, places and senses of the rotors."""
    shapes: list[sc.Drawing] = []
    for number, along, across, sense in ROTORS:
        hub, outwards = sc.point(along, across), sp.atan2(across, along)
        arc = hub + sc.polar(RADIUS + 0.16, outwards + sense * (1.5 * sc.u - 0.75))
        shapes += [
            sc.Path([(0, 0), hub], width=5, color="muted"),
            sc.Disc(hub, RADIUS, fill=0.2, color=COLOR[sense]),
            sc.Disc(hub, pixels=2.5),
            sc.Label(hub, f"$A_{number}$", (0, 1)),
            sc.Path([arc], samples=25, width=2, head=True, color=COLOR[sense]),
        ]
    shapes += [
        sc.Path(
            [(-0.45, -0.25), (0.45, -0.25), (0.6, 0), (0.45, 0.25), (-0.45, 0.25)], fill=0.25, color="muted"
        ),
        sc.basis((0, 0), [(2.6, 0), (0, 2.1)], [r"\vec{x}", r"\vec{y}"], "ink"),
        sc.Disc((0, 0), pixels=2.5),
        sc.Label((0, 0), "$G$", (-1, 0)),
        sc.Label((2.1, 0), "avant", (0, -1), color="muted"),
        sc.dimension((A, -B), (-A, -B), 1.1, "2a"),
        sc.dimension((-A, -B), (-A, B), 1.1, "2b"),
        sc.Label((0, 2.85), "Vue de dessus", color="muted"),
    ]
    return sc.Scene(shapes, "Le drone vu de dessus.", (6.4, 6), (-0.1, 0.2))


if __name__ == "__main__":
    panels = draw(in_flight(), width=4.5), draw(from_above(), width=4)
    figure(*panels, caption="", alt="Le drone en vol, puis vu de dessus.").attach(
        Path(__file__).with_name("dm4-multibond.ipynb"), "drone.png"
    )
