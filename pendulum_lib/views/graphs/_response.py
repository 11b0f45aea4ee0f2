"""The curves that the system of a graph can show, and those that it shows unless asked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import sympy as sp

from ...bondgraph import BondGraph
from ...bondgraph.structure import JUNCTIONS, SOURCES, STORES
from ...scene import Axis, Plot, View, time_plot
from ...simulation import System, t
from ._labels import label_tex, readable

COLORS = {"effort": "force", "flux": "motion"}


@dataclass(frozen=True)
class Curve:
    caption: str
    tex: str
    value: sp.Expr
    unit: str = ""

    @property
    def plot(self) -> Plot:
        color = "energy" if self.unit else COLORS.get(self.caption.split()[0], "solid1")
        description = f"Évolution au cours du temps : {self.caption}."
        return time_plot(Axis(f"${self.tex}$", self.unit), description, (self.value, self.caption, color))


@dataclass(frozen=True, kw_only=True)
class GraphView(View):
    """With the `curves` on offer, the keys of those `chosen`, and the `sizes` of the states."""

    curves: Mapping[str, Curve] = field(default_factory=dict)
    chosen: tuple[str, ...] = ()
    sizes: Mapping[str, float] = field(default_factory=dict)


def curves_of(
    graph: BondGraph, system: System, carried: Callable[[int], tuple[sp.Expr, sp.Expr]]
) -> dict[str, Curve]:
    """By name, or as `e(R:b)` and `f(R:b)`. `carried` gives the effort and the flow of a bond."""
    meanings, held = graph.meanings(), {q.name for q in (*system.outputs, *system.states)}
    curves = {
        name: Curve(_caption(meaning), label_tex(name, graph.tex), sp.Symbol(name))
        for name, meaning in meanings.items()
        if name in held
    }
    for node in graph.written.nodes:
        bond, *others = graph.written.around[node]
        if node.kind in ("R", *STORES, *SOURCES) and not others and bond.size == 1:
            for word, value in zip(COLORS, carried(bond.number), strict=True):
                if not value.has(sp.nan):
                    curves[f"{word[0]}({node.name})"] = Curve(
                        _caption(f"{word} de {node.name}"), word[0], value
                    )
    if graph.written.stores and "energy" in held and "energy" not in meanings:
        curves["energy"] = Curve("énergie stockée", "E", sp.Symbol("energy"), "J")
    return curves


def telling(graph: BondGraph, system: System, curves: Mapping[str, Curve]) -> tuple[str, ...]:
    """Two that differ: a position, the junctions at the two ends of the chain, then a C, then an R."""
    written = graph.written
    given = {t, *(parameter.symbol for parameter in system.parameters)}
    explicit = {y.name: y.value for y in system.outputs if system.states and y.value is not None}
    imposed = {name for name, value in explicit.items() if value.free_symbols <= given}
    junctions = [x.name for node in written.nodes if node.kind in JUNCTIONS for x in node.value]
    free = [name for name in junctions if name in curves and name not in imposed]
    positions = [each for each in written.integrals if len(each.symbols) == 1 and not each.rates[0].is_Add]
    signals = [each.symbols[0].name for each in positions]
    stored = [x.name for node, law in written.stores.items() if node.kind == "C" for x in law.arguments]
    unnamed = [f"{side}({node.name})" for node in written.nodes if node.kind == "R" for side in "fe"]
    distinct: dict[sp.Expr, str] = {}
    for name in (*(signals[:1] or free[:1]), *free[-1:], *stored, *unnamed, *curves):
        if name in curves:
            distinct.setdefault(explicit.get(name, curves[name].value), name)
    return tuple(distinct.values())[:2]


def _caption(meaning: str) -> str:
    """A legend would take what lies between dollars for a formula."""
    return readable(meaning).replace("$", "")
