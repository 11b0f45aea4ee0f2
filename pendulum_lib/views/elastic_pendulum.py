"""The mass on its spring, beside its bond graph."""

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..simulation import t
from ..systems.elastic_pendulum_model import (
    F_r,
    K,
    g,
    l0,
    length,
    m,
    q,
    q_error,
    r,
    r0,
    v_r,
    vx0,
    vy0,
    x,
    x0,
    y,
    y0,
)


def _reach(error: sp.Expr) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """Bounds on |x|, y and −y, from the energy above that of the equilibrium."""
    rest = length - error
    excess = m * (vx0**2 + vy0**2) / 2 + K * (r0 - rest) ** 2 / 2 + m * g * sp.Abs(r0 - y0)
    longest = sp.Abs(rest) + sp.sqrt(2 * excess / K)
    rise = excess / (m * g)
    return (
        sp.Min(longest, sp.sqrt(2 * longest * rise)),
        longest,
        sp.Min(longest, rise - rest + m * g / (2 * K)),
    )


def _scene() -> sc.Scene:
    origin, G, radius = sc.point(0, 0), sc.point(x, -y), 0.085 * sp.cbrt(m)
    # Room for the consistent motion too, and a floor, so that the frame holds still under a moderate drag.
    side, below, above = (
        sp.Max(least, wrong + 0.15, right + 0.15)
        for least, wrong, right in zip((1, 2, 0.25), _reach(q_error), _reach(sp.S.Zero), strict=True)
    )
    scale, arc = 0.035 / m, -sp.pi / 2 + 1.5 * (sc.u - 0.5)
    pull = -F_r * scale * G / r
    return sc.Scene(
        [
            sc.Path([sc.polar(l0, arc)], 33, width=1, dashed=True, color="muted"),
            sc.Label(sc.polar(l0, arc.subs(sc.u, 0)), "$l_0$", (-1, 1), color="muted"),
            sc.Path([origin, (0, 0.1 - below)], width=1, color="grid"),
            sc.Trace(G, seconds=4, width=1.5, color="solid1", opacity=0.6),
            sc.fixed_pivot(origin, 0.13),
            sc.spring(origin, G, 0.13, coils=9),
            sc.ball(G, radius),
            sc.pivot(origin),
            sc.group(
                sc.vector(G, (0, -m * g * scale), r"m\vec{g}", side=(1, 0)),
                sc.vector(G, pull),
                sc.Label(G + pull + sc.point(y, x) * 0.08 / r, r"$\vec{F}$", (y, x), color="force"),
                layer="forces",
            ),
        ],
        "Une masse pend à un ressort qui tourne autour d'un pivot. Un arc marque la longueur à vide.",
        size=(2 * side, above + below),
        center=(0, (above - below) / 2),
        handles=[sc.Handle(G, {x0: sc.pointer[0], y0: -sc.pointer[1]})],
    )


def view(graph: BondGraph) -> sc.View:
    return sc.View(
        scene=_scene(),
        diagrams=[graph.causality().draw_power],
        plots=[
            sc.Plot(
                [
                    sc.Trace((t, r - length), width=1.2, color="solid2", legend="rebond"),
                    sc.Trace((t, x), width=2.4, color="solid1", legend="balancement"),
                ],
                "Le balancement x, et le rebond, écart de la longueur à sa valeur d'équilibre.",
                sc.Axis("$t$", "s"),
                sc.Axis("Écarts", "m"),
            )
        ],
        duration=30,
        sliders=["K", "x0", "y0", "q_error"],
        more_sliders=["m", "l0", "g", "vx0", "vy0"],
        readouts=["ratio", "q", "energy"],
        regimes=[
            (q * v_r > 0, "Le ressort reçoit de la puissance : il stocke."),
            (q * v_r < 0, "Le ressort rend ce qu'il avait stocké."),
            (sp.true, "Le ressort n'échange aucune puissance."),
        ],
        layers=[sc.Layer("forces", "Forces", False)],
        presets={
            "Résonance": {"K": 29.5, "x0": 0.03, "y0": 1.56},
            "Ressort raide": {"K": 60, "x0": 0.03, "y0": 1.39},
            "Grand écart": {"K": 40, "x0": 0.9, "y0": 0.6},
        },
        still_time=2.2,
    )


def positions() -> dict[str, tuple[float, float]]:
    """Where the nodes of the bond graph are drawn."""
    return {
        "I:m": (-2, 1),
        "I:m#2": (2, 1),
        "1:v_x": (-1, 1),
        "1:v_y": (1, 1),
        "Se:m*g": (1, 2),
        "MTF:x/r": (-1, 0),
        "MTF:y/r": (1, 0),
        "0:F_r": (0, 0),
        "1:v_r": (0, -1),
        "C:1/K": (0, -2),
    }
