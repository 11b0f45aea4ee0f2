"""The state equations, what each state is, and the other variables in terms of the states."""

from collections.abc import Sequence
from functools import partial

import sympy as sp

from ...bondgraph.structure import JUNCTIONS, SOURCES, STORES
from ...simulation import t
from ...views.graphs import readable
from ..model import Model, states_of
from ._blocks import Answer, Block, fold, formula, heading, legend, paragraph, unvalued
from ._collecting import collected
from ._typesetting import in_decimals, name_tex, size_of, tex

# In letters and numbers: for one formula, and for all that is shown at once.
LONGEST, LONGEST_IN_ALL = 150, 700
MOST_TIED, MOST_LOOPED = 3, 5  # elements that have a letter
MOST_UNFOLDED = 4
NO_STATE = "Ce graphe n'a pas d'état : tout s'y déduit des sources, à chaque instant."
SOLVED = "À chaque instant, la simulation résout numériquement :"
JUMPING = "Ces équations valent entre deux sauts. À chaque saut, la simulation recalcule les états."
CONSERVED = "combinaison d'états qui ne saute pas avec la source"
IN_NUMBERS = (
    "Avec des lettres, ces équations seraient trop longues : les voici avec vos valeurs, en unités SI."
)


def answer(model: Model, junctions: str = "") -> Answer:
    if not model.is_numeric and is_tangled(model):
        return answer(model.numeric, junctions)
    found, states = model.graph.implicit_equations(), states_of(model.graph)
    rates, unknowns = found.rates, found.unknowns
    variables = {y: value for y, value in model.graph.variables().items() if y != value}
    sizes = [size_of(each, LONGEST) for each in [*rates.values(), *found.constraints] or variables.values()]
    if not model.is_numeric and (max(sizes, default=0) > LONGEST or sum(sizes) > LONGEST_IN_ALL):
        return answer(model.numeric, junctions)
    row = partial(_row, {*rates, *variables, *unknowns, t, *_inputs(model)}, model.is_numeric)
    dependent = [x for x in variables if x in states]
    named = [y for y in variables if y not in states]

    blocks = [paragraph(IN_NUMBERS, "quiet"), *unvalued(model)] if model.is_numeric else []
    blocks += [row(x, rate, dotted=True) for x, rate in rates.items()] or [paragraph(NO_STATE)]
    if found.constraints:
        blocks += [paragraph(SOLVED, "quiet"), *(row(*equation.args) for equation in found.constraints)]
    if meanings := _meanings(model, [*rates, *dependent]) | unknowns:
        blocks.append(legend((name_tex(x.name), readable(meaning)) for x, meaning in meanings.items()))
    blocks += [paragraph(JUMPING, "quiet")] * bool(found.jumping)
    if dependent:
        blocks += [heading("États dépendants"), *(row(x, variables[x]) for x in dependent)]
    is_folded = len(named) > MOST_UNFOLDED
    rows = [row(y, variables[y]) for y in named if junctions or not is_folded]
    if named:
        title = "Variables des jonctions"
        blocks += [fold(title, rows, asks="junctions")] if is_folded else [heading(title), *rows]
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


def _row(
    varying: set[sp.Symbol], numeric: bool, left: sp.Expr, right: sp.Expr, dotted: bool = False
) -> Block:
    def written(value: sp.Expr) -> str:
        if size_of(value, LONGEST_IN_ALL) > LONGEST_IN_ALL:
            return r"\text{formule trop longue}"
        value = collected(value, varying)
        return tex(in_decimals(value) if numeric else value, varying)

    name = name_tex(left.name, dotted) if left.is_Symbol else written(left)
    if right is sp.nan:
        return legend([(name, "le graphe ne fixe pas cette grandeur")])
    return formula(f"{name} = {written(right)}")


def _inputs(model: Model) -> set[sp.Symbol]:
    """The letters that only sources hold."""
    held: dict[bool, set[sp.Symbol]] = {True: set(), False: set()}
    for node in model.graph.written.nodes:
        if node.kind not in JUNCTIONS and node.label:
            held[node.kind in SOURCES and not node.modulated] |= node.value.free_symbols
    return held[True] - held[False]


def _meanings(model: Model, states: list[sp.Symbol]) -> dict[sp.Symbol, str]:
    known = model.meanings
    return {x: known.get(x.name, CONSERVED) for x in states}
