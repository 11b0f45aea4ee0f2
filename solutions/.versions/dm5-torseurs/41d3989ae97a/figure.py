"""Redraw the statement's figures and store them in the notebook: python solutions/dm5-torseurs/figure.py"""

from pathlib import Path

import sympy as sp

from pendulum_lib import scene as sc
from pendulum_lib.authoring import basis_change, draw, figure

# A blade's outline, as (distance from the rotor's axis, offset across), for a rotor of radius 1.
OUTLINE = [(0.06, 0.02), (0.13, 0.02), (0.22, 0.075), (0.3, 0.07), (0.98, 0.012), (1, 0), (0.98, -0.008)]
OUTLINE += [(0.24, -0.035), (0.13, -0.02), (0.06, -0.02)]


def blade(hub: sp.Matrix, along: sp.Matrix, across: sp.Matrix, radius: float) -> sc.Drawing:
    return sc.Path([hub + radius * (s * along + w * across) for s, w in OUTLINE], fill=0.3, color="solid2")


def turbine() -> sc.Scene:
    """A two-bladed turbine, projected here so that its parts are painted from back to front."""
    azimuth, elevation, psi, theta = -0.95, 0.33, 0.75, 0.45
    right = sc.point(-sp.sin(azimuth), sp.cos(azimuth), 0)
    depth = sc.point(sp.cos(azimuth), sp.sin(azimuth), 0)
    up = sp.cos(elevation) * sc.point(0, 0, 1) - sp.sin(elevation) * depth
    view = sp.Matrix([right.T, up.T, sp.zeros(1, 3)])
    x1, y1, z0 = (view[:, k] for k in range(3))
    x0 = view * sp.rot_ccw_axis3(-psi)[:, 0]
    y0 = view * sp.rot_ccw_axis3(-psi)[:, 1]
    y2, z2 = sp.cos(theta) * y1 + sp.sin(theta) * z0, sp.cos(theta) * z0 - sp.sin(theta) * y1
    origin, hub, foot = sc.point(0, 0), 2.6 * x1, -4.6 * z0
    yaw, spin = psi * sc.u, theta * sc.u
    thin = {"width": 0.9, "dashed": True, "color": "muted"}

    def face(*corners: tuple[float, float, float], fill: float) -> sc.Drawing:
        return sc.Path([x * x1 + y * y1 + z * z0 for x, y, z in corners], fill=fill, color="solid1")

    back, front, w = -0.9, 1.5, 0.36
    mast = [foot + sc.point(-0.3, 0), foot + sc.point(0.3, 0), (0.16, -0.3), (-0.16, -0.3)]
    shapes = [
        sc.Path(
            [foot + view * sc.polar(1.45, 2 * sp.pi * sc.u)],
            49,
            fill=0.08,
            color="muted",
        ),
        sc.Path(mast, fill=0.2, color="muted"),
        face((back, -w, -w), (front, -w, -w), (front, -w, w), (back, -w, w), fill=0.22),
        face((back, -w, w), (front, -w, w), (front, w, w), (back, w, w), fill=0.1),
        face((front, -w, -w), (front, w, -w), (front, w, w), (front, -w, w), fill=0.35),
        sc.Path([front * x1, hub], width=5, color="solid2"),
        [blade(hub, k * z2, k * y2, 2.9) for k in (1, -1)],
        sc.Disc(hub, 0.2, fill=0.5, color="solid2"),
        [sc.Path(ends, **thin) for ends in [(foot, origin), (origin, hub), (hub, hub + 3 * z0)]],
        sc.vector(origin, 2.2 * z0, r"\vec{z}_0", "muted"),
        sc.vector(hub, 2 * x1, r"\vec{x}_1 = \vec{x}_2", "solid1", side=(0.3, -1)),
        sc.vector(hub, 1.9 * y1, r"\vec{y}_1", "solid1"),
        sc.vector(hub + 2.9 * z2, 0.7 * z2, r"\vec{z}_2", "solid2"),
        sc.Path([hub + 2.3 * (sp.cos(spin) * z0 - sp.sin(spin) * y1)], 17, head=True),
        sc.Label(hub + 2.3 * z0 - 0.5 * y1, r"$\theta$", (0, 1)),
        sc.vector(foot, 2.7 * x0, r"\vec{x}_0", "muted"),
        sc.vector(foot, 2.7 * x1, r"\vec{x}_1", "solid1"),
        sc.Path([foot + 2 * (sp.cos(yaw) * x0 + sp.sin(yaw) * y0)], 17, head=True),
        sc.Label(foot + 1.1 * (x0 + x1), r"$\psi$", (0.6, -1)),
        [sc.Disc(point, pixels=2.5) for point in (origin, hub, foot)],
        sc.Label(origin, "$O$", (-1, -1)),
        sc.Label(hub + sc.point(-0.12, -0.2), "$G$", (-0.5, -1)),
        sc.Label(foot + sc.point(-0.1, -0.03), "$P$", (-1, -1)),
        sc.dimension(foot, origin, 1.4, "h"),
        sc.Label((-0.7, 0.75), "nacelle 1", (0, 1), color="solid1"),
        sc.Label((0.25, -2.8), "mât 0", (1, 0), color="muted"),
        sc.Label(hub - 2 * z2 + sc.point(0.2, 0), "rotor 2", (1, 0), color="solid2"),
        sc.Path([origin - 1.1 * z0, hub - 1.1 * z0], width=1, head=True, color="muted"),
        sc.Path([hub, hub - 1.3 * z0], **thin),
        sc.Label(hub / 2 - 1.1 * z0, "$d$", (0, -1), color="muted"),
    ]
    return sc.Scene(shapes, "", size=(7.2, 9), center=(1.4, -1.35))


def rotor() -> sc.Scene:
    """A three-bladed rotor, seen from the tip of x2."""
    hub, quarter, beta = sc.point(0, 0), sp.pi / 2, 2 * sp.pi / 3
    along = sc.polar(1, quarter + beta)
    center = 1.1 * along
    shapes = [
        [blade(hub, sc.polar(1, quarter + k * beta), sc.polar(1, k * beta), 2.7) for k in range(3)],
        sc.Disc(hub, 0.2, fill=0.5, color="solid2"),
        sc.vector((0, 2.7), (0, 0.6), r"\vec{z}_2", "solid2"),
        sc.vector((0.2, 0), (1.9, 0), r"\vec{y}_2", "solid2"),
        sc.vector(2.7 * along, 0.6 * along, r"\vec{u}", "ink"),
        sc.angle(hub, quarter, quarter + beta, 1.8, r"\beta"),
        sc.dimension(hub, center, 0.55, "b"),
        [sc.Disc(point, pixels=2.5) for point in (hub, center)],
        sc.Label((0.15, 0.15), "$G$", (1, 1)),
        sc.Label(center + sc.point(-0.05, 0.25), "$G_p$", (-0.5, 1)),
        sc.Label((-0.2, -2.7), "Rotor tripale, vu de face"),
    ]
    return sc.Scene(shapes, "", size=(6.4, 7.2), center=(-0.3, 0.4))


if __name__ == "__main__":
    notebook = Path(__file__).with_name("dm5-torseurs.ipynb")
    figure(draw(turbine(), width=4.2), draw(rotor(), width=3.4), caption="", alt="L'éolienne.").attach(
        notebook, "eolienne.png"
    )
    figure(
        basis_change(
            r"\psi", [r"\vec{x}_0", r"\vec{y}_0"], [r"\vec{x}_1", r"\vec{y}_1"], r"\vec{z}_0 = \vec{z}_1"
        ),
        basis_change(
            r"\theta",
            [r"\vec{y}_1", r"\vec{z}_1"],
            [r"\vec{y}_2", r"\vec{z}_2"],
            r"\vec{x}_1 = \vec{x}_2",
            "solid2",
        ),
        caption="",
        alt="Les deux figures de changement de base.",
    ).attach(notebook, "bases.png")
