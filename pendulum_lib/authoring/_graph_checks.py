"""A bond graph, held against equations that were written without it."""

import re
from typing import Any

import sympy as sp

from ..bondgraph import BondGraph
from ..simulation import t
from ._checks import checked


def check_graph(graph: BondGraph | str, *equations: str) -> None:
    """Check that a graph, or its text, obeys equations written by hand, in the syntax of `boxed`.

    They may name its states and its junctions, and the time derivative of either as `NAME_dot`.

    >>> check_graph("Se:F > 1:v > I:m \\n 1:v > C(x):1/K", "m*v_dot = F - K*x", "x_dot = v")
    """
    if isinstance(graph, str):
        graph = BondGraph.parse(graph)
    rates = {t: sp.S.One} | graph.equations()
    known = {str(state): state for state in rates}
    known |= {str(name): value for name, value in graph.variables().items()}
    named = set(re.findall(r"\w+", " ".join(equations)))
    derivatives: dict[str, Any] = {
        f"{name}_dot": sum(value.diff(state) * rate for state, rate in rates.items())
        for name, value in known.items()
        if f"{name}_dot" in named
    }
    checked(*equations, **{name: known[name] for name in named & known.keys()}, **derivatives)
