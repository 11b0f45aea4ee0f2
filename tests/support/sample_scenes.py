"""Widgets that use the parts of the scene vocabulary which the double pendulum does not."""

import sample_systems
import sympy as sp

from pendulum_lib import play
from pendulum_lib import scene as sc

t, x, L, theta, N_wall, N_floor = sp.symbols("t x L theta N_wall N_floor")


def ladder():
    center = sc.point(x, L / 2 * sp.sin(theta))
    foot, top = center + sc.polar(L / 2, -theta), center - sc.polar(L / 2, -theta)
    shapes = [
        sc.ground((0, 0), (1.2 * L, 0)),
        sc.ground((0, L), (0, 0)),
        sc.rod(foot, top),
        sc.vector(foot, (0, N_floor / 100), r"\vec{N}"),
        sc.group(sc.vector(top, (N_wall / 50, 0), r"\vec{R}"), when=N_wall > 0),
    ]
    reactions = sc.time_plot(
        sc.Axis("Réactions", "N"), "Les réactions.", (N_floor, "sol", "solid1"), (N_wall, "mur", "force")
    )
    scene = sc.Scene(shapes, "Une échelle.", size=(1.4 * L, 1.2 * L), center=(0.55 * L, 0.45 * L))
    return play(sample_systems.ladder(), scene=scene, plots=[reactions], duration=2, readouts=["N_wall"])


def car():
    lift = 0.95 + 0.12 * x
    outline = [(-2, 0), (2, 0), (1.95, 0.45), (1.1, 0.55), (0.5, 1.05), (-1.2, 1.05), (-1.9, 0.5)]
    shapes = [
        sc.ground((-2.6, 0), (2.6, 0), 30),
        [sc.wheel((axle, 0.33), 0.33, -3 * t) for axle in (-1.3, 1.3)],
        sc.spring((-1.3, 0.33), (-1.3, lift), 0.2, 4),
        sc.damper((1.3, 0.33), (1.3, lift), 0.18, 0.62),
        sc.body(outline, (0, lift)),
        sc.dimension((-1.3, 0), (1.3, 0), -0.45, "L"),
    ]
    scene = sc.Scene(shapes, "Une voiture.", size=(5.4, 3.2), center=(0, 0.7))
    return play(sample_systems.oscillator(), name="car", scene=scene, plots=[])


def platform():
    """Six jacks under a turning plate, with a block, a ball and a cone on it."""
    turn = sp.rot_ccw_axis3(0.4 * x)
    top = sc.point(0, 0, 1.1)
    jacks = [
        sc.cylinder(sc.polar(1.2, a), top + turn * sc.polar(0.7, a + 0.5 * (-1) ** i), 0.04, color="solid2")
        for i, a in enumerate(sp.pi / 3 * k for k in range(6))
    ]
    shapes = [
        jacks,
        sc.cylinder(top, top + sc.point(0, 0, 0.06), 0.8, color="solid3"),
        sc.box(top + sc.point(0, 0, 0.35), (0.7, 0.4, 0.25), turn * sp.rot_ccw_axis1(0.3 * x)),
        sc.sphere((0, 0, 0.25), 0.2, color="motion"),
        sc.cone((1.3, 0.9, 0), (0, 0, 0.7), 0.25, color="force", opacity=0.4),
        sc.basis((0, 0, 0), [(1.8, 0, 0), (0, 1.8, 0), (0, 0, 2.1)], [r"\vec{x}", r"\vec{y}", r"\vec{z}"]),
    ]
    scene = sc.Scene(shapes, "Une plate-forme.", size=(3.8, 3.2), center=(0, 0, 0.8), camera=sc.Camera())
    return play(sample_systems.oscillator(), name="platform", scene=scene, plots=[])


def every_style(camera=None):
    """Each option of each shape, over a band that shows what lets the background through."""
    orbit = sc.polar(0.8, 3 * t)
    shapes = [
        sc.Path([(-4, 1.8), (4, 1.8), (4, 2.2), (-4, 2.2)], fill=1, color="solid2"),
        sc.Disc((-3.2, 2), 0.3, pixels=12, fill=0.3, color="solid1"),
        sc.Disc((-2, 2), pixels=14, fill=0.3, color="force"),
        sc.Disc((-1, 2), pixels=14, opacity=0.4),
        sc.Disc((0, 2), 0.4, fill=None, width=4),
        sc.Disc((0, 0), -0.4),
        sc.Path([(1, 1.5), (2, 1.5), (1.5, 2.6)], fill=0.1, opacity=0.7, color="motion"),
        sc.Path([(2.5, 1.5), (3.5, 1.5), (3, 2.6)], fill=0.5, dashed=True),
        sc.Path([(-3.5, 1), (3.5, 1.2)], dashed=True, width=4),
        sc.Path([(-3.5, 0.5), (-2, 0.5)], head=True, width=5, color="force"),
        sc.Path([(-3.5, 0), (-3.4, 0)], head=True, width=3),
        sc.Path([(-3.5, -0.5), (-2, -0.5)], head=True, dashed=True, width=3, opacity=0.6),
        sc.Path([sc.point(-3, -2) + sc.polar(0.6, 4 * sc.u)], 40, head=True),
        sc.Path([(2 + 2 * sc.u, sp.sqrt(sp.cos(9 * sc.u)) - 0.5)], 60, width=3),
        sc.Path([(-1.5, -1, -1), (0, 0, 0.9), (1.5, 0.5, -1)], width=6, color="energy"),
        sc.Disc((0, 0, 0), 0.5, fill=0.5, color="solid3"),
        sc.Trace(sc.point(0, -2) + orbit, seconds=0.5, width=5, color="solid1"),
        sc.Trace(sc.point(2.5, -2) + orbit, width=3, when=abs(t - 0.3) > 0.1),
        sc.Surface([(sc.u - 1.8, -1, 0), (sc.u - 1.8, -0.3, sc.u**2)], 4, color="motion"),
        sc.Label((1, 0), "ici", (1, -1), color="force"),
        sc.group(sc.Disc((0, 0), 3), sc.Label((0, 0), "caché"), when=t < 0),
    ]
    scene = sc.Scene(shapes, "Tous les styles.", size=(8, 6), camera=camera)
    return play(sample_systems.oscillator(), name="styles", scene=scene, plots=[])
