"""The three bars on their two bearings, and the curve that a point of the coupler draws."""

import sympy as sp

from .. import scene as sc
from ..mechanics import dot
from ..systems.four_bar_model import L0, L1, L2, L3, a, b, mu, omega0, phi, psi, theta, theta0, xP, yP
from ._common import link

A, D, P = sc.point(0, 0), sc.point(L0, 0), sc.point(xP, yP)
B, C = sc.polar(L1, theta), D + sc.polar(L3, psi)
SIZE = (L0 + L1 + L3) / 55
# The distance BD goes from |L0 − L1| to L0 + L1, and the two other bars must span it all the way.
TURNS = sp.And(L0 + L1 < L2 + L3, abs(L0 - L1) > abs(L2 - L3))


def _frame() -> tuple[tuple[sp.Expr, sp.Expr], sc.Point]:
    """P stays within PB of the crank's circle, and within PC of the rocker's."""
    from_A, from_D = L1 + sp.sqrt(a**2 + b**2), L3 + sp.sqrt((L2 - a) ** 2 + b**2)
    # A rocker that only swings stays above its bearing.
    depth = sp.Piecewise((sp.Max(L1, L1 - b), sp.And(TURNS, L1 < L0)), (sp.Max(L1, L3), True))
    left = sp.Min(-L1, sp.Max(-from_A, L0 - from_D), xP, C[0])
    right = sp.Max(L0, sp.Min(L0 + L3, L1 + L2), sp.Min(from_A, L0 + from_D), xP)
    bottom, top = sp.Min(-depth, yP, C[1]), sp.Max(L1, L3, sp.Min(from_A, from_D))
    return (right - left + 9 * SIZE, top - bottom + 9 * SIZE), ((left + right) / 2, (top + bottom) / 2)


def _scene() -> sc.Scene:
    size, center = _frame()
    names = [(A, "A", (-1, 0.2)), (B, "B", sc.polar(1, theta + 1)), (C, "C", C - D), (D, "D", (1, 0.2))]
    dragged = sc.pointer - B
    along, left = sc.polar(1, theta + phi), sc.polar(1, theta + phi + sp.pi / 2)
    return sc.Scene(
        [
            sc.Disc(A, L1, fill=None, width=1, color="grid"),
            sc.Path([A, D], width=1, dashed=True, color="muted"),
            [sc.fixed_pivot(at, 2.6 * SIZE, -sp.pi / 2) for at in (A, D)],
            sc.Path([B, P, C], fill=0.12, color="solid2"),
            link(A, theta, L1, (1.2 * SIZE, SIZE), "solid1"),
            link(D, psi, L3, (1.2 * SIZE, SIZE), "solid3"),
            link(B, theta + phi, L2, (0.85 * SIZE, 0.85 * SIZE), "solid2"),
            sc.Trace(P, color="energy", layer="curve"),
            [sc.pivot(at) for at in (A, B, C, D)],
            sc.Disc(P, pixels=3.5, color="energy"),
            sc.Label(P, "$P$", 2 * P - B - C + SIZE * left, color="energy"),
            [sc.Label(at + sc.point(way).normalized() * SIZE, f"${name}$", way) for at, name, way in names],
        ],
        "Une manivelle fait osciller un balancier par une bielle, dont un point trace une courbe fermée.",
        size=size,
        center=center,
        handles=[
            sc.Handle(B, {theta0: sp.atan2(sc.pointer[1], sc.pointer[0])}),
            sc.Handle(P, {a: dragged.dot(along), b: dragged.dot(left)}),
        ],
    )


def view() -> sc.View:
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis("Vitesses", "rad/s"),
                "Les vitesses de la manivelle et du balancier.",
                (dot(theta), r"$\dot{\theta}$", "solid1"),
                (dot(psi), r"$\dot{\psi}$", "solid3"),
            ),
            sc.time_plot(
                sc.Axis(r"$\mu$", "°", (0, 180)),
                "L'angle de transmission, entre la bielle et le balancier.",
                (mu * 180 / sp.pi, "", "solid2"),
            ),
        ],
        duration=24 / sp.Max(3, abs(omega0)),
        sliders=["L1", "L2", "L3", "L0"],
        more_sliders=["a", "b", "omega0", "theta0", "Cm", "J1", "m2", "m3"],
        readouts=["theta_dot", "psi_dot", "mu", "kinetic"],
        regimes=[
            (sp.Not(TURNS), "Pas de tour complet : la manivelle recule quand B, C et D s'alignent."),
            (L1 > L0, "La manivelle fait des tours complets, et le balancier aussi."),
            (sp.true, "La manivelle fait des tours complets, et le balancier oscille."),
        ],
        layers=[sc.Layer("curve", "Courbe de P")],
        presets={
            "Ligne presque droite": {"L0": 0.2, "L1": 0.1, "L2": 0.25, "L3": 0.25, "a": 0.5, "b": 0},
            "Double manivelle": {"L0": 0.2, "L1": 0.24, "L2": 0.26, "L3": 0.25},
            "Double balancier": {"L1": 0.24},
        },
        still_time=1.95,
    )
