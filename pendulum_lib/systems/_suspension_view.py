"""The car of `_suspension.py`, lifted off its wheels to show its springs, and the layout of its graphs."""

from collections.abc import Sequence
from functools import partial

import sympy as sp

from .. import scene as sc
from ..bondgraph import Causality

g, M, a, b, version, x1, x2, Y, theta, F1, F2 = sp.symbols("g M a b version x1 x2 Y theta F1 F2")

POSITIONS = {
    "multiport_TF": """
        .       I:M   .     I:J      .
        Se:M*g  1:Vy  .     1:omega  .
        C:1/K1  1:V1  TF:T  1:V2     C:1/K2
        .       R:b1  .     R:b2     .
    """,
    "expanded": """
        .       Se:M*g  .        I:M   .
        C:1/K1  .       1:Vy     .     C:1/K2
        1:V1    0:F1    .        0:F2  1:V2
        R:b1    TF:1/a  1:omega  TF:b  R:b2
        .       .       I:J      .     .
    """,
    "inverse": """
        .       .       C:1/K1  .        .
        Se:M*g  TF:b/L  1:V1    TF:-1/L  .
        1:Vy    0:F     R:b1    .        .
        I:M     .       R:b2    0:Gamma  1:omega
        .       TF:a/L  1:V2    TF:1/L   I:J
        .       .       C:1/K2  .        .
    """,
    "multiport_I": """
        .       Se:M*g*b/L  .     Se:M*g*a/L  .
        C:1/K1  1:V1        I:Mx  1:V2        C:1/K2
        .       R:b1        .     R:b2        .
    """,
}
TYRE, SEAT, FLOOR = 0.3, 0.68, 1.75  # heights of the axles, of the springs' feet, of the unloaded body


def view(causalities: Sequence[Causality], rest: tuple[sp.Expr, sp.Expr]) -> sc.View:
    """`causalities` has one for each version, and `rest` is the compressions at rest."""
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
        still_time=0.2,
    )


def _scene(rest: tuple[sp.Expr, sp.Expr]) -> sc.Scene:
    return sc.Scene([sc.ground((-2, 0), (2, 0))], "Une voiture.", size=(5, 3))
