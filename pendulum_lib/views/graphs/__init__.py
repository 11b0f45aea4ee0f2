"""The drawings of bond graphs. The methods of `BondGraph` and `Causality` reach them through `by_view`."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import sympy as sp

from ...bondgraph import BondGraph, Causality, CausalityError
from ...bondgraph.structure import Node, Place
from ...paper import printed_form
from ...scene.diagram import Diagram
from ...simulation import System
from ._drawing import Marks, drawing
from ._labels import label_tex, readable, readable_name, signals
from ._layout import MOST_NODES, layout
from ._opening import document
from ._pace import pace, speed_for
from ._response import Curve, GraphView, curves_of, telling

__all__ = [
    "Curve",
    "GraphView",
    "bare",
    "causal",
    "in_notebook",
    "label_tex",
    "readable",
    "readable_name",
    "signals",
    "speed_for",
    "system_view",
    "with_power",
]


def bare(graph: BondGraph, numbers: bool, only: Collection[str] | None) -> Diagram:
    shown = None if only is None else graph.written.all_named(only)
    return _drawn(graph, Marks(numbers=numbers, only=shown))


def causal(causality: Causality, numbers: bool, steps: int | None) -> Diagram:
    if steps is None:
        derivative = causality.graph.written.all_named(causality.derivative)
        marks = Marks(causality.ends, looped=causality.looped, derivative=derivative, numbers=numbers)
    elif steps in range(1, len(told := causality.steps) + 1):
        settled = {number: causality.ends[number] for step in told[:steps] for number in step.bonds}
        marks = Marks(settled, newest=told[steps - 1].bonds, numbers=numbers)
    else:
        raise ValueError(f"steps vaut {steps!r} : donnez un entier de 1 à {len(told)}.")
    return _drawn(causality.graph, marks)


def with_power(
    causality: Causality, power: Callable[[int], sp.Expr], numbers: bool = False, when: sp.Basic = sp.true
) -> Diagram:
    """`power` gives that of a bond from its number."""
    diagram = causality.draw(numbers)
    channels = [replace(each, power=power(number)) for number, each in enumerate(diagram.channels, 1)]
    return replace(diagram, channels=channels, when=when)


def system_view(
    causality: Causality,
    power: Callable[[int], sp.Expr],
    carried: Callable[[int], tuple[sp.Expr, sp.Expr]],
    system: System,
    constants: list[str],
    starts: list[str],
) -> GraphView:
    """That of `graph.system()`: two curves, for the time of its transient, and the power on each bond."""
    graph = causality.graph
    curves, paced = curves_of(graph, system, carried), pace(system, graph.scalar)
    chosen = telling(graph, system, curves)
    is_small = len(graph.written.nodes) <= MOST_NODES
    return GraphView(
        plots=[curves[name].plot for name in chosen],
        duration=paced.duration,
        speed=speed_for(paced.duration),
        sliders=constants or starts,
        more_sliders=[name for name in starts if constants and name not in constants],
        diagrams=[partial(with_power, causality, power)] if is_small else [],
        curves=curves,
        chosen=chosen,
        sizes=paced.sizes,
    )


def in_notebook(shown: BondGraph | Causality) -> dict[str, Any]:
    """A graph shows its causality, if it has one."""
    with suppress(CausalityError):
        shown = shown.causality() if isinstance(shown, BondGraph) else shown
    try:
        diagram = shown.draw()
    except ValueError:  # too large to draw: the notebook prints its summary
        return {}
    return {"text/html": diagram._repr_html_(), **printed_form(diagram)}


def _drawn(graph: BondGraph, marks: Marks) -> Diagram:
    drawn = drawing(graph.written, _places(graph), graph.tex, marks)
    return replace(drawn, opening=partial(document, graph, _places(graph)))


@lru_cache(maxsize=64)
def _places(graph: BondGraph) -> dict[Node, Place]:
    return layout(graph.written, graph.positions)
