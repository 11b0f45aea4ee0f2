"""Redraw the statement's figure and store it in the notebook: python solutions/dm2-hamilton/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import draw, figure

PULLEY, SPAN, CEILING, LENGTH, DROP = 0.14, 3.6, 0.65, 2.9, 2.1
DOWN, TILT = -sp.pi / 2, sp.rad(38)

along, across = sc.polar(1, DOWN + TILT), sc.polar(1, TILT)
ball = LENGTH * along
right = -PULLEY * across  # so that the wire leaves this pulley at the origin
left = right - sc.point(SPAN, 0)
rim = sc.point(0, PULLEY)
hook = left - sc.point(PULLEY, DROP)

scene = sc.Scene(
    [
        sc.ground((0.8, CEILING), (-SPAN - 1, CEILING), hatches=30),
        sc.Path([(0, 0), (0, -3.1)], width=1, dashed=True, color="muted"),
        [sc.Disc(center, PULLEY, fill=0.15, color="muted") for center in (left, right)],
        [sc.rod(center, (center[0], CEILING), "muted", 3) for center in (left, right)],
        [sc.Disc(center, pixels=2) for center in (left, right)],
        sc.Path([hook, left - sc.point(PULLEY, 0)]),
        sc.Path([left + rim, right + rim]),
        sc.Path([(0, 0), ball]),
        sc.body([(-0.33, 0), (0.33, 0), (0.33, -0.85), (-0.33, -0.85)], hook),
        sc.Label(hook - sc.point(0, 0.9), "contrepoids", (0, -1), color="solid1"),
        sc.Label(hook - sc.point(0, 0.42), "$M$", color="solid1"),
        sc.ball(ball, 0.2, "solid2"),
        sc.Label(ball - sc.point(0.2, 0), "$P$", (-1, 0)),
        sc.Label(ball - sc.point(0.2, 0.25), "bille", (0, -1), color="solid2"),
        sc.Label(ball - sc.point(0.2, 0.55), "$m$", (0, -1), color="solid2"),
        sc.Label((-0.12, -0.2), "$O$", (-1, -1)),
        sc.dimension((0, 0), ball, 0.45, "r", "ink"),
        sc.angle((0, 0), DOWN, DOWN + TILT, 1.5, r"\theta"),
        sc.basis(ball, [0.95 * along, 0.95 * across], [r"\vec{e}_r", r"\vec{e}_\theta"]),
        sc.vector((-1.9, -1.2), (0, -1), r"\vec{g}", "ink", side=(1, 0)),
    ],
    "",
    size=(8.2, 4.6),
    center=(-0.8, -1.35),
)

if __name__ == "__main__":
    figure(
        draw(scene, width=6), caption="", alt="La machine d'Atwood pendulaire et ses deux coordonnées."
    ).attach(Path(__file__).with_name("dm2-hamilton.ipynb"), "atwood.png")
