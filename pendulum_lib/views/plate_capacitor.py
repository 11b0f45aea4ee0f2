"""The capacitor with its gap magnified, beside its bond graph and its curve of equilibria."""

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..systems.plate_capacitor_model import (
    STOP,
    R,
    S,
    U,
    b,
    epsilon,
    holding_voltage,
    k,
    m,
    pull_in_gap,
    pull_in_voltage,
    q,
    u,
    x,
    x0,
)

signs, slots = sp.symbols("signs slots")
MOST_CHARGES = 12


def _scene() -> sc.Scene:
    rest, thick, ceiling = 0.5, 0.09, 1.12
    low = rest * x / x0  # the gap is magnified a hundredfold
    top = low + thick
    plate = [(-0.5, 0), (0.5, 0), (0.5, thick), (-0.5, thick)]
    drawn = sp.Min(MOST_CHARGES, sp.floor(4 * q * x0 / (epsilon * S * pull_in_voltage) + 0.5))
    return sc.Scene(
        [
            sc.ground((0.45, ceiling), (-0.45, ceiling), 14),
            sc.ground((-0.5, -thick), (0.5, -thick), 16),
            sc.spring((-0.22, ceiling), (-0.22, top), 0.13, 6),
            _dashpot(top, ceiling),
            sc.Label((-0.29, 0.9), "$k$", (-1, 0)),
            sc.Label((0.28, 0.9), "$b$", (1, 0)),
            _circuit(low + thick / 2, -thick / 2),
            [
                sc.body([(0, 0), (0.05, 0), (0.05, rest * STOP), (0, rest * STOP)], (edge, 0), color="solid3")
                for edge in (-0.5, 0.45)
            ],
            sc.body(plate, (0, -thick), color="muted"),
            sc.body(plate, (0, low)),
            sc.Label((0.42, top), "$m$", (0, 1), color="solid1"),
            _charges(low, thick),
            sc.Path([(-0.5, 2 * rest / 3), (0.74, 2 * rest / 3)], width=1, dashed=True, color="solid2"),
            sc.Label((0.74, 2 * rest / 3), "$x_c$", (1, 0), color="solid2"),
            sc.dimension((0.5, low), (0.5, 0), 0.13, "x"),
        ],
        "Une armature suspendue à un ressort et à un amortisseur, au-dessus d'une armature fixe munie de "
        "butées. Une source les charge à travers une résistance. L'écart est très exagéré.",
        size=(2.2, 1.45),
        center=(-0.16, 0.51),
        definitions={signs: drawn, slots: sp.Max(signs, 1)},
    )


def _dashpot(top: sp.Expr, ceiling: float) -> sc.Drawing:
    piston = top + 0.45
    return (
        sc.Path([(0.22, ceiling), (0.22, 1.08)]),
        sc.Path([(0.17, 0.62), (0.17, 1.08), (0.27, 1.08), (0.27, 0.62)]),
        sc.Path([(0.185, piston), (0.255, piston)], width=3),
        sc.Path([(0.22, piston), (0.22, top)]),
    )


def _circuit(upper: sp.Expr, lower: float) -> sc.Drawing:
    return (
        sc.wire((-0.5, lower), (-0.95, lower)),
        sc.voltage_source((-0.95, lower), (-0.95, 0.42), 0.17, "U"),
        sc.resistor((-0.95, 0.42), (-0.95, 0.8), 0.22, "R"),
        sc.wire((-0.95, 0.8), (-0.7, 0.8), (-0.7, upper), (-0.5, upper)),
        sc.current((-0.9, 0.8), (-0.81, 0.8), "i"),
    )


def _charges(low: sp.Expr, thick: float) -> sc.Drawing:
    """Pairs of signs, each with its line of field, in proportion to q: six of them at the threshold."""
    upper, lower, pairs = low + thick / 2, -thick / 2, []
    for rank in range(MOST_CHARGES):
        at = 0.86 * (rank + 0.5) / slots - 0.43
        shapes = (
            [sc.Path([(at - 0.022, y), (at + 0.022, y)]) for y in (upper, lower)],
            sc.Path([(at, upper - 0.022), (at, upper + 0.022)]),
            sc.Path([(at, low - 0.01), (at, 0.01)], width=1, head=True, color="energy", opacity=0.7),
        )
        pairs.append(sc.group(shapes, when=signs > rank))
    return pairs


def _equilibria() -> sc.Plot:
    def branch(gap: sp.Expr) -> list[sc.Point]:
        return [(holding_voltage(gap), 1e6 * gap)]

    return sc.Plot(
        [
            sc.Path([(U, 0), (U, 1.1e6 * x0)], width=1, color="muted"),
            sc.Path(branch(x0 * (1 - sc.u**2 / 3)), 40, width=2, color="solid2", legend="stable"),
            sc.Path(branch(pull_in_gap * sc.u), 40, width=2, dashed=True, color="solid2", legend="instable"),
            sc.Trace((u, 1e6 * x), width=1.5, color="solid1"),
            sc.Disc((u, 1e6 * x), pixels=4, color="solid1"),
        ],
        "La courbe des équilibres se replie à la tension de collage. Le point de fonctionnement rejoint sa "
        "branche haute, ou tombe sur la butée.",
        sc.Axis("$u$", "V", (0, 1.1 * sp.Max(U, pull_in_voltage))),
        sc.Axis("$x$", "µm", (0, 1.1e6 * x0)),
    )


def _duration() -> sp.Expr:
    """Past pull-in, enough to reach the stop. Just past it, the plate lingers where the equilibrium was.

    Near two thirds of the gap, the net force is k x0 (excess/3 + 9 ξ²/4), with ξ the distance over x0.
    """
    excess = sp.Max((U / pull_in_voltage) ** 2 - 1, 1e-8)
    lag = b / k + R * epsilon * S / pull_in_gap  # the resistor delays the charge, as a damper would
    crawl = lag * (2 * sp.pi / sp.sqrt(3 * excess) + 4) + 6 * sp.sqrt(m / k) / excess**0.25
    return sp.Piecewise((sp.Max(0.15, 1.2 * crawl), pull_in_voltage < U), (0.15, True))


def view(graph: BondGraph) -> sc.View:
    return sc.View(
        scene=_scene(),
        diagrams=[graph.causality().draw_power],
        plots=[
            _equilibria(),
            sc.time_plot(
                sc.Axis("$x$", "µm"), "L'écart oscille et se fixe, ou s'effondre.", (1e6 * x, "", "solid1")
            ),
        ],
        duration=_duration(),
        speed=0.02,
        sliders=["U", "b"],
        more_sliders=["charged", "k", "m", "R", "x0", "S"],
        readouts=["x", "q", "F", "pull_in_voltage"],
        regimes=[
            (
                pull_in_voltage < U,
                "Au-delà de la tension de collage, aucun équilibre : l'armature va tomber.",
            ),
            (sc.Once(x < pull_in_gap), "L'élan a entraîné l'armature au-delà du tiers de l'écart."),
            (sp.true, "Sous la tension de collage, le ressort peut équilibrer l'attraction."),
        ],
        presets={
            "Juste sous le seuil": {"U": 288, "b": 1},
            "Juste au-dessus": {"U": 295, "b": 1},
            "Sans amortisseur": {"U": 285, "b": 0},
        },
        still_time=0.012,
    )


def positions() -> str:
    """Where the nodes of the bond graph are drawn."""
    return """
        .     .    .    C:1/k  .
        Se:U  1:i  C:E  1:v    I:m
        .     R:R  .    R:b    .
    """
