"""The car, lifted off its wheels to show its springs, beside the bond graph that gives its motion."""

from collections.abc import Sequence
from functools import partial

import sympy as sp

from .. import scene as sc
from ..bondgraph import Causality
from ..systems.suspension_model import F1, F2, M, Y, a, b, g, theta, version, x1, x2

POSITIONS: dict[str, str | dict[str, tuple[float, float]]] = {
    "multiport_TF": {
        **{"1:Vy": (-1.3, 0.5), "I:M": (-2.3, 0.5), "Se:M*g": (-1.3, 1.5)},
        **{"1:omega": (-1.3, -0.5), "I:J": (-2.3, -0.5), "TF:T": (0, 0)},
        **{"1:V1": (0, 1), "C:1/K1": (0, 2), "R:b1": (1.2, 1)},
        **{"1:V2": (0, -1), "C:1/K2": (0, -2), "R:b2": (1.2, -1)},
    },
    "expanded": """
        C:1/K1  .       Se:M*g   .     C:1/K2
        1:V1    0:F1    1:Vy     0:F2  1:V2
        R:b1    .       I:M      .     R:b2
        .       TF:1/a  1:omega  TF:b  .
        .       .       I:J      .     .
    """,
    "inverse": {
        **{"1:Vy": (-2.1, 0), "0:F": (-1.1, 0), "Se:M*g": (-2.1, 1), "I:M": (-2.1, -1)},
        **{"1:omega": (2.1, 0), "0:Gamma": (1.1, 0), "I:J": (2.1, -1)},
        **{"1:V1": (0, 1.3), "C:1/K1": (0, 2.3), "R:b1": (0, 0.3)},
        **{"1:V2": (0, -1.3), "C:1/K2": (0, -2.3), "R:b2": (0, -0.3)},
        **{"TF:b/L": (-1.1, 1.3), "TF:-1/L": (1.1, 1.3), "TF:a/L": (-1.1, -1.3), "TF:1/L": (1.1, -1.3)},
    },
    "multiport_I": {
        **{"1:V1": (-1.4, 0), "Se:M*g*b/L": (-1.4, 1), "C:1/K1": (-1.95, -1), "R:b1": (-0.75, -1)},
        **{"1:V2": (1.4, 0), "Se:M*g*a/L": (1.4, 1), "C:1/K2": (1.95, -1), "R:b2": (0.75, -1)},
        "I:Mx": (0, 0),
    },
}
TYRE = 0.36
# A strut as drawn: its unloaded length, and the most that it shortens.
STRUT, TRAVEL = 1.06, 0.42
gain = sp.Symbol("gain")


def view(causalities: Sequence[Causality], rest: Sequence[sp.Expr]) -> sc.View:
    """`causalities` has one for each version, and `rest` the two compressions at rest."""
    return sc.View(
        scene=_scene(rest),
        diagrams=[partial(each.draw_power, when=sp.Eq(version, k)) for k, each in enumerate(causalities)],
        plots=[
            sc.time_plot(
                sc.Axis("Écrasements", "cm"),
                "Les deux écrasements oscillent, puis se fixent à leur valeur de repos.",
                (100 * x1, "$x_1$", "solid1"),
                (100 * x2, "$x_2$", "solid2"),
            )
        ],
        duration=2,
        speed=0.25,
        sliders=["version", "start", "J"],
        more_sliders=["M", "a", "b", "K1", "K2", "b1", "b2", "g"],
        readouts=["Y", "theta", "F1", "F2"],
        regimes=[
            (sc.Once(sp.Min(F1, F2) < -1), "Un appui a tiré sur la caisse : une vraie roue aurait décollé.")
        ],
        layers=[sc.Layer("forces", "Forces", shown=False)],
        still_time=0.2,
    )


def _on_body(x: sp.Expr, y: sp.Expr) -> sp.Matrix:
    """A point given from G. The rotation is to first order, as in the model, so the struts stay upright."""
    return sc.point(x + gain * theta * y, TYRE + STRUT + y - gain * (Y + theta * x))


def _panel(corners: list[tuple[float, float]], fill: float, color: str, width: float = 1.2) -> sc.Path:
    """Corners are those of a car with axles at ±1.3: each end follows its axle, and the middle stretches."""

    def fitted(x: float) -> sp.Expr:
        if abs(x) > 0.8:
            return x + 1.3 - a if x < 0 else x - 1.3 + b
        return (b - a) / 2 + x * (a + b - 1) / 1.6

    return sc.Path([_on_body(fitted(x), y) for x, y in corners], fill=fill, width=width, color=color)


def _body() -> sc.Drawing:
    arch = [(0.46, -0.58), (0.45, -0.36), (0.37, -0.18), (0.22, -0.08)]
    arch += [(-x, y) for x, y in reversed(arch)]
    nose = [(-2.1, -0.58), (-2.2, -0.46), (-2.2, -0.2), (-2.12, -0.02), (-1.75, 0.12), (-0.95, 0.22)]
    roof = [(-0.35, 0.62), (-0.05, 0.7), (0.8, 0.7), (1.35, 0.62), (1.9, 0.26)]
    tail = [(2.05, 0.16), (2.05, -0.16), (2.12, -0.24), (2.1, -0.48), (1.98, -0.58)]
    arches = [(axle + x, y) for axle in (1.3, -1.3) for x, y in arch]
    return [
        _panel([*nose, *roof, *tail, *arches], 0.28, "solid1", 2),
        _panel([(-0.77, 0.23), (-0.3, 0.56), (-0.03, 0.62), (0.28, 0.62), (0.25, 0.24)], 0.04, "solid1"),
        _panel([(0.36, 0.24), (0.39, 0.62), (0.8, 0.62), (1.25, 0.55), (1.52, 0.27)], 0.04, "solid1"),
        _panel([(-2.16, -0.13), (-2.1, -0.02), (-1.83, 0.06), (-1.9, -0.1)], 0.3, "solid2"),
        _panel([(2.05, 0.15), (1.8, 0.15), (1.86, 0.01), (2.05, -0.02)], 0.8, "force"),
    ]


def _support(x: sp.Expr) -> sc.Drawing:
    """A wheel, and in front of it the spring and the damper that join its hub to the body."""
    hub, top, half = sc.point(x, TYRE), _on_body(x, 0), sc.point(0.13, 0)
    return [
        sc.Disc(hub, TYRE, fill=0.45, color="muted"),
        sc.Disc(hub, 0.7 * TYRE, fill=0, width=1, color="muted"),
        sc.spring(hub - half, top - half, 0.17, 5),
        sc.damper(hub + half, top + half, 0.13, STRUT - TRAVEL / 2),
        [(sc.Path([end - half, end + half], width=2.5), sc.Disc(end, pixels=2.5)) for end in (hub, top)],
    ]


def _notation() -> sc.Drawing:
    """The lengths, and the positive direction of each coordinate."""
    G = _on_body(0, 0)
    return [
        sc.dimension((-a, -0.12), (0, -0.12), -0.2, "a"),
        sc.dimension((0, -0.12), (b, -0.12), -0.2, "b"),
        sc.Label((-a - TYRE, 0.2), "$K_1, b_1$", (-1, 0)),
        sc.Label((b + TYRE, 0.2), "$K_2, b_2$", (1, 0)),
        sc.vector((-a, 2.55), (0, -0.38), "x_1", "motion", side=(-1, 0)),
        sc.vector((b, 2.55), (0, -0.38), "x_2", "motion", side=(1, 0)),
        sc.vector(G, (0, -0.42), "Y", "motion", side=(1, 0)),
        sc.angle(G, 1.9, sp.pi - 1.9, 0.9, r"\theta", "motion"),
    ]


def _scene(rest: Sequence[sp.Expr]) -> sc.Scene:
    G = _on_body(0, 0)
    forces = [
        sc.vector(G, (0, -0.8), r"M\vec{g}", side=(-1, 0)),
        sc.vector(_on_body(-a, 0), (0, 0.8 * sp.Min(F1 / (M * g), 1.3)), r"\vec{F}_1", side=(1, 0)),
        sc.vector(_on_body(b, 0), (0, 0.8 * sp.Min(F2 / (M * g), 1.3)), r"\vec{F}_2", side=(-1, 0)),
    ]
    return sc.Scene(
        [
            sc.ground((-a - 1.05, 0), (b + 1.05, 0), 40),
            _body(),
            _support(-a),
            _support(b),
            _notation(),
            sc.group(forces, layer="forces"),
            sc.Disc(G, pixels=3),
            sc.Label(G - sc.point(0.04, 0), "$G$", (-1, 0)),
        ],
        "Une voiture vue de côté, l'avant à gauche. Sa caisse repose sur chaque essieu par un ressort et un "
        "amortisseur.",
        size=(a + b + 2.3, 3.35),
        center=((b - a) / 2, 1.02),
        # The motion is magnified by 1.5, or less if twice the compression at rest would overrun the struts.
        definitions={gain: sp.Min(1.5, TRAVEL / (2 * sp.Max(*rest)))},
    )


def positions(graph: str) -> str | dict[str, tuple[float, float]]:
    """Where the nodes of the bond graph of this name are drawn."""
    return POSITIONS[graph]
