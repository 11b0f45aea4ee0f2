"""The state equations, what each state is, and the other variables in terms of the states."""

from collections.abc import Mapping, Sequence

import sympy as sp

from ...bondgraph.structure import JUNCTIONS, SOURCES, STORES
from ...views.graphs import readable
from ..model import Model, states_of
from ._blocks import Answer, Block, fold, formula, heading, legend, paragraph, unvalued
from ._collecting import collected
from ._typesetting import in_decimals, name_tex, size_of, tex

# In letters and numbers: for one formula, and for all that is shown at once.
LONGEST, LONGEST_IN_ALL = 150, 700
MOST_TIED, MOST_LOOPED = 3, 5  # elements that have a letter
CONSERVED = "combinaison d'états qui ne saute pas avec la source"
IN_NUMBERS = (
    "Avec des lettres, ces équations seraient trop longues : les voici avec vos valeurs, en unités SI."
)


def answer(model: Model) -> Answer:
    if not model.is_numeric and is_tangled(model):
        return answer(model.numeric)
    rates, variables = model.graph.equations(), model.graph.variables()
    sizes = [size_of(rate, LONGEST) for rate in rates.values() or variables.values()]
    if not model.is_numeric and (max(sizes, default=0) > LONGEST or sum(sizes) > LONGEST_IN_ALL):
        return answer(model.numeric)
    states = states_of(model.graph)
    dependent = {x: value for x, value in variables.items() if x in states}
    junctions = {y: value for y, value in variables.items() if y not in states}
    varying = {*rates, *variables, sp.Symbol("t"), *_inputs(model)}

    def rows(formulas: Mapping[sp.Symbol, sp.Expr], dotted: bool = False) -> list[Block]:
        return [_row(y, value, varying, dotted, model.is_numeric) for y, value in formulas.items()]

    blocks = [paragraph(IN_NUMBERS, "quiet"), *unvalued(model)] if model.is_numeric else []
    if rates:
        blocks += [*rows(rates, dotted=True), _meanings(model, [*rates, *dependent])]
    else:
        blocks.append(paragraph("Ce graphe n'a pas d'état : tout s'y déduit des sources, à chaque instant."))
    if dependent:
        blocks += [heading("États dépendants"), *rows(dependent)]
    if junctions:
        title, shown = "Variables des jonctions", rows(junctions)
        blocks += [fold(title, shown)] if len(rates) > 4 else [heading(title), *shown]
    return {"blocks": blocks}


def is_tangled(model: Model) -> bool:
    """Whether solving with letters would take long, for a result that nobody could read."""
    causality, written = model.graph.causality(), model.graph.written

    def lettered(names: Sequence[str]) -> int:
        return sum(
            node.kind in ("R", *STORES) and not node.value.is_number for node in written.all_named(names)
        )

    return lettered(causality.derivative) > MOST_TIED or any(
        lettered(x) > MOST_LOOPED for x in causality.loops
    )


def _row(name: sp.Symbol, value: sp.Expr, varying: set[sp.Symbol], dotted: bool, numeric: bool) -> Block:
    left = name_tex(name.name, dotted)
    if value is sp.nan:
        return legend([(left, "le graphe ne fixe pas cette grandeur")])
    if size_of(value, 4 * LONGEST) > 4 * LONGEST:
        return legend([(left, "formule trop longue pour être affichée")])
    value = collected(value, varying)
    return formula(f"{left} = {tex(in_decimals(value) if numeric else value, varying)}")


def _inputs(model: Model) -> set[sp.Symbol]:
    """The letters that only sources hold."""
    held: dict[bool, set[sp.Symbol]] = {True: set(), False: set()}
    for node in model.graph.written.nodes:
        if node.kind not in JUNCTIONS and node.label:
            held[node.kind in SOURCES and not node.modulated] |= node.value.free_symbols
    return held[True] - held[False]


def _meanings(model: Model, states: list[sp.Symbol]) -> Block:
    known = model.graph.meanings()
    return legend((name_tex(x.name), readable(known.get(x.name, CONSERVED))) for x in states)
