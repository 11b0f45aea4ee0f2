"""Redraw the statement's figures and store them: python solutions/dm7-actionneurs/figure.py"""

from pathlib import Path

import numpy as np

from pendulum_lib import scene as sc
from pendulum_lib.authoring import draw, figure

SLOPE, TILT = 0.16, 0.3


def jack(foot: sc.Point, head: sc.Point, width: float) -> sc.Drawing:
    barrel = sc.rod(foot, foot + 0.55 * (head - foot), "solid3", width)
    return [sc.rod(foot, head, "muted", 0.35 * width), barrel, sc.pivot(foot), sc.pivot(head)]


def robot() -> sc.Scene:
    def on(x: float, y: float) -> sc.Point:
        """A point of the chassis, from its coordinates along and across the ramp."""
        return sc.polar(x, SLOPE) + sc.polar(y, SLOPE + np.pi / 2)

    hub, rotor = on(-1, 0.55), on(0.25, 0.9)
    shapes = [
        sc.ground(on(-3.2, 0), on(3.4, 0), 34),
        sc.Path([on(-3.2, 0), on(-3.2, 0) + sc.point(4, 0)], width=0.8, dashed=True, color="muted"),
        sc.angle(on(-3.2, 0), 0, SLOPE, 3.7, r"\alpha"),
        sc.body([(-1.9, 0.4), (1.8, 0.4), (2, 0.7), (1.8, 1.4), (-1.9, 1.4)], angle=SLOPE),
        sc.body([(-1.2, 2.3), (1.2, 2.3), (1.6, 3.1), (-1.6, 3.1)], angle=SLOPE, color="energy"),
        [jack(on(b, 1.4), on(p, 2.3), 7) for b, p in ((-1.5, -1.05), (0.9, 0), (1.5, 1.05))],
        [sc.Path([rotor + on(0, 0.1 * k), hub + on(0, 0.4 * k)]) for k in (-1, 1)],
        sc.wheel(hub, 0.55, color="solid2"),
        sc.wheel(on(1.45, 0.28), 0.28),
        [sc.Disc(rotor, 0.3, fill=0.3, color="solid3"), sc.pivot(rotor)],
        sc.angle(hub, 3.3, 2.3, 0.72, r"\omega", "motion"),
        sc.vector(on(-1, 0), on(1.2, 0), "T", side=(0, 1)),
        sc.vector(on(2.15, 0.7), on(1, 0), r"V\vec{x}_1", "motion", (0, 1)),
        sc.dimension(on(-1, 0), hub, 1.35, "R"),
        sc.basis(on(-3, 1.8), [on(0.8, 0), on(0, 0.8)], [r"\vec{x}_1", r"\vec{y}_1"], "ink"),
        sc.vector((2.7, 3.4), (0, -0.8), r"\vec{g}"),
        sc.Label(on(1.9, 1.6), "châssis 1", (1, 0), color="solid1"),
        sc.Label(on(-1.5, -0.75), "roue motrice 2", color="solid2"),
        sc.Path([on(-1.5, -0.6), on(-1.25, 0.08)], width=0.8, color="solid2"),
        sc.Label(on(0.58, 0.85), "rotor 3", (1, 0), color="solid3"),
        sc.Label(on(0, 2.7), "benne 4", color="energy"),
        sc.Label(on(2.7, -0.45), "sol 0"),
    ]
    return sc.Scene(shapes, "", size=(7.4, 4.8), center=(0, 1.2))


def table() -> sc.Scene:
    origin, centre = sc.point(0, 0), sc.point(0, 2)
    along, across = sc.polar(1, TILT), sc.polar(1, TILT + np.pi / 2)
    feet = [sc.point(x, 0) for x in (-2.5, 1.5, 2.5)]
    heads = [centre + x * along for x in (-1.75, 0, 1.75)]
    load = centre + 0.9 * across
    shapes = [
        sc.body([(-3, -0.75), (3, -0.75), (3, 0), (-3, 0)]),
        sc.body([(-2, 0), (2, 0), (2.4, 1.4), (-2.4, 1.4)], centre, TILT, "energy"),
        sc.Path([(-3.3, 2), (3.3, 2)], width=0.8, dashed=True, color="muted"),
        [jack(foot, head, 10) for foot, head in zip(feet, heads, strict=True)],
        sc.basis(origin, [(0.8, 0), (0, 0.8)], ["", r"\vec{y}_1"], "ink"),
        sc.Label((0.7, -0.05), r"$\vec{x}_1$", (0, -1)),
        sc.basis(centre, [3.3 * along, 2 * across], [r"\vec{x}_4", r"\vec{y}_4"], "energy"),
        sc.angle(centre, 0, TILT, 2.8, r"\theta"),
        sc.vector(feet[0] + sc.point(-0.22, 0.4), 0.45 * (heads[0] - feet[0]), r"\vec{u}_1", "ink"),
        sc.dimension(origin, centre, 3.4, "H"),
        [sc.Label(foot - sc.point(0, 0.1), f"$B_{i}$", (0, -1)) for i, foot in enumerate(feet, 1)],
        [sc.Label(heads[i] + 0.1 * across, f"$P_{i + 1}$", (0, 1)) for i in (0, 2)],
        sc.Label(centre + sc.point(-0.35, -0.3), "$D = P_2$", (0, -1)),
        [sc.Disc(load, pixels=2.5), sc.Label(load, "$G$", (1, 0))],
        [sc.Disc(origin, pixels=2), sc.Label((0, -0.05), "$O$", (0, -1))],
        sc.Label((-1.2, -0.4), "châssis 1", color="solid1"),
        sc.Label(centre + 1.1 * along + 0.9 * across, "benne 4", color="energy"),
    ]
    return sc.Scene(shapes, "", size=(8, 5.5), center=(-0.05, 1.8))


if __name__ == "__main__":
    notebook = Path(__file__).with_name("dm7-actionneurs.ipynb")
    figure(draw(robot(), width=6), caption="", alt="Le robot sur une rampe.").attach(notebook, "robot.png")
    figure(draw(table(), width=5.6), caption="", alt="La benne et ses vérins.").attach(notebook, "benne.png")
