"""Where a graph starts. The question says it of the true one, whose states another may not share."""

from itertools import islice, product

import sympy as sp

from ...bondgraph.structure import Node, Structure
from ._elements import letters_in, spelling, symbols_in
from .task import Task

MOST_READINGS = 16

Starts = dict[sp.Symbol, sp.Expr]


def readings(task: Task, answer: Structure, graph: Structure) -> list[Starts]:
    """The ways to give the statement's starts to this graph, the likeliest first.

    A start may be counted the other way, as a velocity may.
    """
    true_states, states = _states(answer), _states(graph)
    choices = []
    for name, start in task.start_formulas.items():
        if true := next((x for x in true_states if spelling(x.name) == spelling(name)), None):
            options = _options(true, true_states[true], start, states)
            # The reader may have written it in a formula: theta = theta0 + …
            is_written = start.free_symbols & (letters_in(graph).keys() - letters_in(answer).keys())
            choices.append([{}, *options] if is_written or not options else options)
    merged = ({x: value for each in chosen for x, value in each.items()} for chosen in product(*choices))
    return list(islice(merged, MOST_READINGS))


def _states(graph: Structure) -> dict[sp.Symbol, Node | None]:
    """Each with its store. An integrated signal has none."""
    states: dict[sp.Symbol, Node | None] = {x: None for each in graph.integrals for x in each.symbols}
    return states | {x: node for node, law in graph.stores.items() for x in law.arguments}


def _options(
    true: sp.Symbol, store: Node | None, start: sp.Expr, states: dict[sp.Symbol, Node | None]
) -> list[Starts]:
    letters, kind = (symbols_in(store), store.kind) if store else (set(), "C")
    stores = {x: node for x, node in states.items() if node and letters & symbols_in(node)}
    twins = [x for x, node in stores.items() if symbols_in(node) >= letters]
    namesakes = [x for x in states if spelling(x.name) == spelling(true.name)]
    others = [x for x, node in states.items() if (node.kind if node else "C") == kind]
    options = []
    if len(stores) > 1:  # it may have been split, as two springs side by side
        signed = islice(product((start, -start), repeat=len(stores)), MOST_READINGS // 2)
        options += [dict(zip(stores, each, strict=True)) for each in signed]
    for x in twins or namesakes or others:
        values = [start]
        if store and x in twins and _is_simple(store) and _is_simple(stores[x]):
            # Seen through a ratio, a store starts with the same energy.
            values.insert(0, start * sp.sqrt(stores[x].value / store.value))
        options += [{x: sign * value} for value in dict.fromkeys(values) for sign in (1, -1)]
    # The true graph reads its own starts in the first way.
    return sorted(options, key=lambda option: list(option) != namesakes)


def _is_simple(store: Node) -> bool:
    return bool(store.law and store.law.linear and not store.value.is_Matrix)
