"""The mass as a carriage tied to a wall, beside its bond graph."""

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..systems.oscillator_model import F, K, m, p, v, x, x0


def _scene() -> sc.Scene:
    swing = sp.Abs(x0 - F / K)
    # The free length leaves room for the deepest compression, and the frame for the farthest reach.
    free = sp.Max(0.55, 0.3 + swing - F / K)
    reach = free + F / K + swing + 0.5 + 0.02 * abs(F)
    left = free + x
    wheels = [sc.wheel((left + dx, 0.055), 0.055, -x / 0.055) for dx in (0.08, 0.32)]
    return sc.Scene(
        [
            sc.ground((0, 0), (reach, 0), 24),
            sc.ground((0, 0.62), (0, 0), 10),
            sc.Path([(free, 0), (free, 0.62)], width=1, dashed=True, color="muted"),
            sc.spring((0, 0.41), (left, 0.41), 0.1),
            _dashpot(left, free + F / K - swing),
            sc.body([(0, 0.11), (0.4, 0.11), (0.4, 0.5), (0, 0.5)], (left, 0)),
            wheels,
            sc.Label((left + 0.2, 0.31), "$m$", color="solid1"),
            sc.Label((0.2, 0.46), "$K$", (0, 1)),
            sc.Label((0.14, 0.15), "$b$", (0, -1)),
            sc.group(sc.vector((free, 0.58), (x, 0), "x", "muted", side=(0, 1)), when=abs(x) > 0.02),
            sc.group(sc.vector((left + 0.4, 0.31), (0.02 * F, 0), r"\vec{F}"), when=abs(F) > 0),
            sc.Disc((left, 0.58), pixels=2, color="muted"),
        ],
        "Un chariot tiré par une force, retenu au mur par un ressort et un amortisseur.",
        size=(reach + 0.2, 0.85),
        center=(reach / 2, 0.32),
        handles=[sc.Handle((left + 0.2, 0.31), {x0: sc.pointer[0] - free - 0.2})],
    )


def _dashpot(left: sp.Expr, nearest: sp.Expr) -> sc.Drawing:
    """A piston in a tube that stops short of the carriage. It nears the mouth, but never leaves."""
    mouth = nearest - 0.03
    piston = mouth - (mouth - 0.1) * nearest / left * sp.exp(nearest - left)
    return (
        sc.Path([(0, 0.2), (0.07, 0.2)]),
        sc.Path([(mouth, 0.245), (0.07, 0.245), (0.07, 0.155), (mouth, 0.155)]),
        sc.Path([(piston, 0.17), (piston, 0.23)], width=3),
        sc.Path([(piston, 0.2), (left, 0.2)]),
    )


def view(graph: BondGraph) -> sc.View:
    return sc.View(
        scene=_scene(),
        diagrams=[graph.causality().draw_power],
        plots=[
            sc.time_plot(
                sc.Axis("Énergies", "J"),
                "L'énergie passe de la masse au ressort et revient, de moins en moins.",
                (p**2 / (2 * m), "dans I", "motion"),
                (K * x**2 / 2, "dans C", "force"),
            )
        ],
        duration=6,
        speed=0.25,
        sliders=["F", "b"],
        more_sliders=["m", "K", "x0"],
        readouts=["x", "v", "energy"],
        regimes=[
            (abs(v) < 1e-3, "À l'arrêt, aucune puissance ne circule, même si des forces s'exercent."),
            (x * v >= 0, "Le ressort reçoit de la puissance : il stocke."),
            (sp.true, "Le ressort rend ce qu'il avait stocké."),
        ],
        presets={"Sans amortisseur": {"b": 0}, "Régime critique": {"b": 20}, "Lâché": {"F": 0, "x0": 0.2}},
        still_time=0.2,
    )


def positions() -> str:
    """Where the nodes of the bond graph are drawn."""
    return """
        .     C:1/K  .
        Se:F  1:v    I:m
        .     R:b    .
    """
