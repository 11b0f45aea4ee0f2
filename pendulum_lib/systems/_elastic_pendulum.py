"""A point mass on a massless spring that turns freely about a pivot, in a vertical plane.

x points to the right and y down, from the pivot, where the potential of gravity is zero. q is the stretch
of the spring, and F_r its tension. The graph integrates five states for an order of four: q − r is
constant, and the free length l0 enters only through q(0) = r(0) − l0 + q_error.
"""

from functools import cache

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..simulation import POSITIVE, Condition, Event, Mode, Output, Parameter, Result, State, System, t

g, m, K, l0, x0, y0, vx0, vy0, q_error = sp.symbols("g m K l0 x0 y0 vx0 vy0 q_error")
p_x, p_y, q, x, y, r, F_r, v_r = sp.symbols("p_x p_y q x y r F_r v_r")
energy, gap, length, omega_r, omega_theta, ratio = sp.symbols("energy gap length omega_r omega_theta ratio")

GRAPH = """
    1:v_x > I(p_x):m
    Se:m*g > 1:v_y > I(p_y):m
    1:v_x > MTF:x/r > 0:F_r
    1:v_y > MTF:y/r > 0:F_r
    0:F_r > 1:v_r > C(q):1/K
    x = integral(v_x)
    y = integral(v_y)
    r = sqrt(x**2 + y**2)
"""
POSITIONS = {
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

r0 = sp.sqrt(x0**2 + y0**2)
# The moduli x/r and y/r have no limit at the pivot: the run ends this close to it.
NEAREST = l0 / 1000


def elastic_pendulum(**values: float) -> System:
    """The pendulum of variable length, whose graph is `graphs["pendulum"]`.

    Parameters: g, m, K, l0, x0, y0, vx0, vy0, and q_error, which makes the initial stretch inconsistent
    unless it is 0, its default. In a run: p_x, p_y, q, x, y, r, F_r, energy, gap (q − r + l0), and the
    event reaches_pivot, which ends it. Results, for the consistent spring: length (at equilibrium),
    omega_r and omega_theta (small bounces and swings), and their ratio.

    >>> round(elastic_pendulum(m=1, g=10, K=30, l0=1).results["ratio"], 9)
    2.0
    """
    return _declaration().with_values(**values)


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, POSITIONS)
    return System(
        name="elastic_pendulum",
        title="Pendule de longueur variable",
        graphs={"pendulum": graph},
        parameters=_parameters(),
        conditions=[Condition(r0 > NEAREST, "La masse ne peut pas partir du pivot : changez x0 ou y0.")],
        states=[
            State(p_x, "quantité de mouvement horizontale", "kg·m/s", m * vx0),
            State(p_y, "quantité de mouvement verticale", "kg·m/s", m * vy0),
            State(q, "allongement", "m", r0 - l0 + q_error, shown_in="cm"),
            State(x, "abscisse", "m", x0),
            State(y, "profondeur", "m", y0),
        ],
        modes=[
            Mode(
                graph.equations(),
                events=[
                    Event(
                        "reaches_pivot",
                        r - NEAREST,
                        direction=-1,
                        stops=True,
                        label="La masse atteint le pivot : le ressort n'a plus de direction.",
                    )
                ],
            )
        ],
        definitions=graph.variables(),
        outputs=[
            Output(r, "longueur du ressort", "m", sp.sqrt(x**2 + y**2)),
            Output(F_r, "tension du ressort", "N"),
            Output(energy, "énergie mécanique", "J", graph.energy() - m * g * y, tex="E"),
            Output(gap, "écart entre les deux allongements", "m", q - r + l0, shown_in="cm", tex="q-(r-l_0)"),
        ],
        declared_results=[
            Result(length, "longueur à l'équilibre", "m", l0 + m * g / K, tex="l_e"),
            Result(omega_r, "pulsation du rebond", "rad/s", sp.sqrt(K / m)),
            Result(omega_theta, "pulsation du balancement", "rad/s", sp.sqrt(g / length)),
            Result(ratio, "rapport des pulsations", "", omega_r / omega_theta, tex=r"\omega_r/\omega_\theta"),
        ],
        view=_view(graph),
    )


def _parameters() -> list[Parameter]:
    return [
        Parameter(g, "pesanteur", "m/s²", 9.81, (5, 15), POSITIVE, increment=0.01),
        Parameter(m, "masse", "kg", 1, (0.5, 2), POSITIVE, increment=0.05),
        Parameter(K, "raideur", "N/m", 40, (15, 80), POSITIVE, increment=0.5),
        Parameter(l0, "longueur à vide", "m", 1, (0.7, 1.4), POSITIVE, increment=0.01),
        Parameter(x0, "abscisse initiale", "m", 0.6, (-0.9, 0.9), increment=0.01),
        Parameter(y0, "profondeur initiale", "m", 1.1, (0.6, 1.9), increment=0.01),
        Parameter(vx0, "vitesse horizontale initiale", "m/s", 0, (-2, 2), increment=0.1, tex="v_{x0}"),
        Parameter(vy0, "vitesse verticale initiale", "m/s", 0, (-2, 2), increment=0.1, tex="v_{y0}"),
        Parameter(
            q_error,
            "erreur sur l'allongement initial",
            "m",
            0,
            (-0.3, 0.3),
            shown_in="cm",
            increment=0.01,
            tex=r"\delta",
        ),
    ]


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


def _view(graph: BondGraph) -> sc.View:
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
