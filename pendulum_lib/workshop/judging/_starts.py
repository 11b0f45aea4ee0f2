"""Where a graph starts. The question says it of the true one, whose states another may not share."""

from itertools import islice, product

import sympy as sp

from ...bondgraph.structure import Node, Structure
from ._elements import letters_in, spelling, symbols_in
from .task import Task

MOST_READINGS = 8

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
    twins = {
        # Seen through a ratio, a store starts with the same energy.
        x: start * sp.sqrt(node.value / store.value) if _is_simple(node) and _is_simple(store) else start
        for x, node in states.items()
        if node and store and symbols_in(store) and symbols_in(node) >= symbols_in(store)
    }
    namesakes = {x: start for x in states if spelling(x.name) == spelling(true.name)}
    kind = store.kind if store else "C"
    others = {x: start for x, node in states.items() if (node.kind if node else "C") == kind}
    return [{x: sign * value} for x, value in (twins or namesakes or others).items() for sign in (1, -1)]


def _is_simple(store: Node) -> bool:
    return bool(store.law and store.law.linear and not store.value.is_Matrix)
