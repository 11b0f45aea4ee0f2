"""Redraw the statement's figure and store it in the notebook: python solutions/dm3-bond-graphs/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as s
from pendulum_lib.authoring import draw, figure

BACK, TOP, BOTTOM, WALL, RIM = 6.4, 2.6, -4.2, 0.2, 2.0
VENT_TOP, VENT_BOTTOM, VENT_END = -2.75, -3.45, 3.0


def block(left: float, right: float, low: float, high: float, color: str, fill: float = 0.35) -> s.Path:
    return s.Path([(left, low), (right, low), (right, high), (left, high)], fill=fill, color=color, width=1)


def callout(text: str, at: tuple[float, float], target: tuple[float, float], side: s.Point) -> s.Drawing:
    return s.Path([at, target], width=0.7, color="muted"), s.Label(at, text, side)


def half_driver(up: int) -> s.Drawing:
    """The basket, the suspension and the coil's turns, on one side of the axis."""
    turn = sp.pi * s.u
    return [
        s.Path([(0.1, up * RIM), (1.2, up * 1.8), (2.1, up * 1.0)], color="muted", dashed=True, width=1),
        s.Path([(-0.25 * sp.sin(turn), up * (RIM - 0.2 + 0.2 * sp.cos(turn)))], 20, 2.5, color="energy"),
        [s.Disc((2.0 + 0.17 * n, up * 0.53), 0.075, color="solid2") for n in range(5)],
    ]


POLE = [(2.1, 0.33), (3.2, 0.33), (3.2, 0.72), (2.1, 0.72), (2.1, 1.1), (3.7, 1.1)]
CONE = [(2.8, 0.43), (1.5, 0.43), (0, RIM - 0.4)]
SHAPES = [
    # Box and vent
    block(0, BACK + WALL, TOP, TOP + WALL, "solid3"),
    block(0, BACK + WALL, BOTTOM - WALL, BOTTOM, "solid3"),
    block(BACK, BACK + WALL, BOTTOM, TOP, "solid3"),
    [block(0, WALL, *ends, "solid3") for ends in [(RIM, TOP), (VENT_TOP, -RIM), (BOTTOM, VENT_BOTTOM)]],
    block(0, VENT_END, VENT_BOTTOM, VENT_TOP, "motion", 0.15),
    [block(0, VENT_END, y, y + 0.1, "solid3") for y in (VENT_TOP, VENT_BOTTOM - 0.1)],
    s.dimension((0, VENT_TOP + 0.1), (VENT_END, VENT_TOP + 0.1), 0.25, "h"),
    s.Label((1.5, -3.1), "évent"),
    s.Label((VENT_END, -3.1), "section σ", (1, 0)),
    s.vector((0, -3.1), (-1.2, 0), "w", "motion"),
    s.Label((5, -1.5), "volume V"),
    s.Label((5, -2.0), "surpression P", color="force"),
    # Driver
    s.Path(POLE + [(x, -y) for x, y in reversed(POLE)], fill=0.35, color="muted"),
    [s.Path([(x, up * y) for x, y in CONE], width=3, color="solid1") for up in (1, -1)],
    s.Path([(1.5 - 0.3 * sp.sin(sp.pi * s.u), 0.43 * sp.cos(sp.pi * s.u))], 20, 3, color="solid1"),
    half_driver(1),
    half_driver(-1),
    s.vector((-0.4, 0), (1.3, 0), color="motion"),
    s.Label((-0.4, 0), "$x,\\ v$", (-1, 0), color="motion"),
    callout("suspension (K, b)", (-0.7, 2.2), (-0.25, 1.88), (-1, 0)),
    callout("membrane (m, S)", (-0.7, -1.0), (0.6, -1.08), (-1, 0)),
    callout("bobine (R, L)", (2.3, 1.8), (2.35, 0.6), (0.6, 1)),
    callout("aimant", (3.0, -1.45), (3.0, -1.0), (0, -1)),
    # Amplifier
    s.Path([(2.72, 0.53), (3.0, 0.53), (4.2, 0.53), (4.2, 0.9), (7.6, 0.9), (7.6, 0.4)], color="solid2"),
    s.Path([(2.72, -0.53), (4.2, -0.53), (4.2, -0.9), (7.6, -0.9), (7.6, 0.4)], color="solid2"),
    s.Disc((7.6, 0), 0.4, fill=None, color="solid2"),
    s.vector((5.7, 0.9), (-0.7, 0), "i", "motion", side=(0, 1)),
    s.vector((8.3, -0.6), (0, 1.2), "U", side=(1, 0)),
]

if __name__ == "__main__":
    ALT = "Coupe d'une enceinte : l'amplificateur, le haut-parleur, la caisse et l'évent."
    scene = s.Scene(SHAPES, ALT, size=(12.8, 7.6), center=(2.6, -0.8))
    notebook = Path(__file__).with_name("dm3-bond-graphs.ipynb")
    figure(draw(scene, width=7), caption="", alt=ALT).attach(notebook, "enceinte.png")
