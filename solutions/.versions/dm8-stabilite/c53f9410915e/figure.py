"""Redraw the statement's figures and store them in the notebook: python solutions/dm8-stabilite/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import draw, figure

YAW, HITCH = 0.2, sc.point(0, 1.15)


def on_caravan(x: float, y: float = 0) -> sp.Matrix:
    """The point of coordinates (x, y) in the caravan's axes, from the hitch."""
    return HITCH + sc.polar(x, YAW) + sc.polar(y, YAW + sp.pi / 2)


def slab(x: float, y: float, length: float, width: float, chamfer: float) -> list[tuple[float, float]]:
    """A rectangle centred on (x, y), with its corners cut."""
    a, b = length / 2, width / 2
    half = [(a - chamfer, -b), (a, chamfer - b), (a, b - chamfer), (a - chamfer, b)]
    return [(x + side * u, y + side * v) for side in (1, -1) for u, v in half]


def caravan() -> sc.Scene:
    centre, axle = on_caravan(-3), on_caravan(-4.2)
    car = [
        [sc.Path(slab(x, y, 0.6, 0.24, 0.05), fill=0.8) for x in (2.1, 4.1) for y in (-0.74, 0.74)],
        sc.Path([(1.4, -0.3), (-0.45, -0.3)], width=4, color="solid2"),
        sc.body(slab(3.1, 0, 3.4, 1.4, 0.22), color="solid2"),
        sc.Path([(3.4, -0.5), (3.8, -0.58), (3.9, 0), (3.8, 0.58), (3.4, 0.5)], fill=0.05, color="solid2"),
        sc.Label((2.5, 0.3), "voiture 2", color="solid2"),
        sc.vector((4.8, 0), (0.9, 0), r"V\,\vec{x}_0", "motion", (0, 1)),
        sc.spring((-0.25, -0.3), (-0.25, 0.95), 0.22, 5),
        sc.damper((0.25, -0.3), (0.25, 0.95), 0.22, 1.25),
        sc.Path([(-0.25, 0.95), (0.25, 0.95), (0, 0.95), HITCH]),
        sc.Label((-0.4, 0.35), "$k$", (-1, 0)),
        sc.Label((0.4, 0.35), "$c$", (1, 0)),
    ]
    trailer = [
        [sc.Path([on_caravan(*p) for p in slab(-4.2, y, 0.8, 0.3, 0.06)], fill=0.8) for y in (-1.1, 1.1)],
        sc.Path([on_caravan(-1.5, 0.45), HITCH, on_caravan(-1.5, -0.45)], width=3, color="solid1"),
        sc.body(slab(-3.6, 0, 4.2, 1.9, 0.25), HITCH, YAW),
        sc.Path([on_caravan(-4.2, -1.8), axle], width=1, color="muted"),
        sc.Label(on_caravan(-2.4, 0.55), "caravane 1", color="solid1"),
    ]
    marks = [
        sc.Path([(-7, 0), (4.8, 0)], width=1, dashed=True, color="muted"),
        sc.Path([on_caravan(-5.7), HITCH], width=1, dashed=True, color="solid1"),
        sc.Path([HITCH, HITCH + sc.point(2.9, 0)], width=1, dashed=True, color="muted"),
        sc.vector(HITCH, sc.polar(3, YAW), r"\vec{x}_1", "solid1"),
        sc.angle(HITCH, 0, YAW, 2.3, r"\psi"),
        sc.vector((1.05, 0), (0, 1.15), "", "ink"),
        sc.Label((1.05, 0.6), "$y$", (1, 0)),
        sc.Path([centre, on_caravan(-3, -1.8)], width=0.8, color="muted"),
        sc.dimension(on_caravan(-3, -1.5), on_caravan(0, -1.5), -0.45, "a"),
        sc.dimension(on_caravan(-4.2, -1.5), on_caravan(0, -1.5), -1.1, "L"),
        sc.vector(HITCH, (0, 1.1), r"Y_A\,\vec{y}_0"),
        sc.vector(axle, sc.polar(1.9, YAW + sp.pi / 2), r"Y_B\,\vec{y}_1"),
        sc.basis((-7, 0), [(0.8, 0), (0, 0.8)], ["", r"\vec{y}_0"], "ink"),
        sc.Label((-6.3, 0.1), r"$\vec{x}_0$", (0, 1)),
        sc.Label((-7, 0), "$O$", (-1, -1)),
        sc.pivot(HITCH),
        sc.Label(HITCH + sc.point(-0.05, 0.1), "$A$", (-1, 1)),
        sc.Disc(centre, pixels=2.5),
        sc.Label(centre, "$G$", (-1, 1)),
        sc.Disc(axle, pixels=2.5),
        sc.Label(on_caravan(-4.5, 0.3), "$B$"),
    ]
    return sc.Scene([car, trailer, marks], "", size=(13.8, 5.6), center=(-0.7, 0.1))


def gyrostat() -> sc.Scene:
    """The scene's axes (x, y, z) are (e3, e1, e2), so that the spin axis points up."""
    corners = [(0.7, 0.8), (-0.7, 0.8), (-0.7, -0.8), (0.7, -0.8), (0.7, 0.8)]
    shapes = [
        [sc.Path([(x, y, z) for x, y in corners], color="solid1") for z in (-0.7, 0.7)],
        [sc.Path([(x, y, -0.7), (x, y, 0.7)], color="solid1") for x, y in corners],
        [sc.Path([(0, 0.8 * s, 0), (0, 1.3 * s, 0)], width=3, color="solid1") for s in (1, -1)],
        [sc.box((0, s * y, 0), (0.02, 0.42, 0.8)) for s in (1, -1) for y in (1.5, 1.96)],
        sc.cone((0, 0, 0.7), (0, 0, 0.25), 0.36),
        sc.cylinder((0, 0, -0.5), (0, 0, -0.36), 0.48, color="solid2"),
        sc.basis(
            (0, 0, 0), [(0, 2.7, 0), (0, 0, 1.9), (2.3, 0, 0)], [rf"\vec{{e}}_{i}" for i in "123"], "ink"
        ),
        sc.vector((0, 0, 0), (0, 0.55, 1.6), r"\vec{\Omega}(1/0)", "motion"),
        sc.vector((0, 0, 1), (0, 0, 0.5), r"h\,\vec{e}_2", "solid2", (0, -1, 0)),
        sc.Label((0, -0.08, 0.1), "$G$", (0, -1, 0.5)),
        sc.Label((0, -1.1, 0.85), "corps 1", color="solid1"),
        sc.Path([(0, 0.45, -0.45), (0, 1.2, -0.85)], width=1, color="solid2"),
        sc.Label((0, 1.2, -0.85), "volant 2", (0, 1, 0), color="solid2"),
    ]
    return sc.Scene(shapes, "", size=(5.8, 3.7), center=(0, 0.25, 0.45), camera=sc.Camera(0.5, 0.3))


if __name__ == "__main__":
    notebook = Path(__file__).with_name("dm8-stabilite.ipynb")
    figure(draw(caravan(), width=8), caption="", alt="La caravane vue de dessus.").attach(
        notebook, "caravane.png"
    )
    figure(draw(gyrostat(), width=5.5), caption="", alt="Le satellite.").attach(notebook, "gyrostat.png")
