"""A drawn graph as a link of the workshop. docs/workshop.md gives the format."""

import zlib
from collections.abc import Mapping
from urllib.parse import quote

import sympy as sp

from ...bondgraph import BondGraph
from ...bondgraph.structure import JUNCTIONS, Node, Place
from ...bondgraph.writing import written_out
from ...simulation import System, t


def fragment(graph: BondGraph, places: Mapping[Node, Place], system: System | None) -> str:
    """With the values of the `system` that plays the graph, or else with those of its `sample`."""
    names = {node: node.name for node in graph.written.nodes}
    text, names = (graph.text, names) if graph.text else written_out(graph.written)
    cells = " ; ".join(f"{names[node]} {x + 0:g} {y + 0:g}" for node, (x, y) in places.items())
    values = [f"{name} = {value}" for name, value in _values(graph, system).items()]
    lines = [*map(str.strip, text.splitlines()), *[""] * bool(values), *values, f"# positions: {cells}"]
    document = "\n".join(lines).encode()
    return f"#graphe?somme={zlib.adler32(document):x}&texte={quote(document, safe='')}"


def _values(graph: BondGraph, system: System | None) -> dict[str, str]:
    """Those that the graph has a use for, each with its unit."""
    written = graph.written
    usual = {x: 0 for law in written.stores.values() for x in law.arguments}
    usual |= {x: at for each in written.integrals for x, at in zip(each.symbols, each.initial, strict=True)}
    formulas = [node.value for node in written.nodes if node.kind not in JUNCTIONS and node.label]
    formulas += [rate for each in written.integrals for rate in each.rates]
    signals = [x for node in written.nodes if node.kind in JUNCTIONS for x in node.value]
    wanted = {symbol.name for symbol in sp.Tuple(*formulas).free_symbols - {t, *usual, *signals}}
    wanted |= {f"{x}_0" for x in usual}
    starts = {f"{x}_0": str(at) for x, at in usual.items()}
    given = _quantities(graph.sample) | _quantities(system)
    if not graph.text:  # an attitude is then nine plain integrals
        given, starts = (
            {name: at for name, at in starts.items() if at != "0"} | given,
            dict.fromkeys(starts, "0"),
        )
    # Where stores are tied, a start of 0 holds, and one that is not given gives way.
    implied = {} if given and _is_tied(graph) else starts
    return {
        name: value
        for name, value in given.items()
        if name in wanted and value.split()[0] != implied.get(name)
    }


def _is_tied(graph: BondGraph) -> bool:
    try:
        return bool(graph.causality().derivative)
    except ValueError:
        return False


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
