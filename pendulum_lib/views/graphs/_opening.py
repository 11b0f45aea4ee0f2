"""A drawn graph as a document of the workshop. docs/workshop.md gives the format."""

from collections.abc import Mapping

import sympy as sp

from ...bondgraph import BondGraph
from ...bondgraph.structure import Node, Place
from ...bondgraph.writing import written_out
from ...simulation import System


def document(graph: BondGraph, places: Mapping[Node, Place], system: System | None) -> str:
    """With the values of the `system` that plays the graph, or else with those of its `sample`."""
    names = {node: node.name for node in graph.written.nodes}
    text, names = (graph.text, names) if graph.text else written_out(graph.written)
    cells = " ; ".join(f"{names[node]} {x + 0:g} {y + 0:g}" for node, (x, y) in places.items())
    values = [f"{name} = {value}" for name, value in _values(graph, system).items()]
    return "\n".join(
        [*map(str.strip, text.splitlines()), *[""] * bool(values), *values, f"# positions: {cells}"]
    )


def _values(graph: BondGraph, system: System | None) -> dict[str, str]:
    """Those that the graph has a use for, each with its unit."""
    wanted = {*graph.written.parameters, *(f"{x}_0" for x in graph.written.states)}
    # Written out, an attitude is nine integrals that would start at 0.
    integrals = () if graph.text else graph.written.integrals
    given = {f"{x}_0": str(at) for i in integrals for x, at in zip(i.symbols, i.initial, strict=True) if at}
    given |= _quantities(graph.sample) | _quantities(system)
    return {name: value for name, value in given.items() if name in wanted}


def _quantities(source: System | str | None) -> dict[str, str]:
    if not isinstance(source, System):
        pairs = (line.partition("=") for line in (source or "").splitlines())
        return {name.strip(): value.strip() for name, _, value in pairs if value}
    quantities = {each.name: _quantity(each.value, each.unit) for each in source.parameters}
    for state in source.states:
        start = sp.sympify(state.initial)
        start = start.subs({x: source.values[x.name] for x in start.free_symbols if x.name in source.values})
        if start.is_number:
            quantities.setdefault(f"{state.name}_0", _quantity(float(start), state.unit))
    return quantities


def _quantity(value: float, unit: str) -> str:
    """
    >>> _quantity(0.25, "m"), _quantity(1e7, "Ω"), _quantity(-8.854e-12, "")
    ('0,25 m', '10000000 Ω', '-8,854e-12')
    """
    number = f"{value + 0.0:.12g}".replace(".", ",")
    return f"{number} {unit}".strip()
