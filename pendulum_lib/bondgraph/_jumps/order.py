"""Whether changes that happen at the same instant have one outcome, whichever comes first.

Each change moves the states along a vector field, and two changes commute if their Lie bracket is zero.
Two gearboxes on one shaft do, and two sources unless a ratio or a signal reads what they move.
A gearbox and a source that loads it do not.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from itertools import combinations

import sympy as sp

from ...simulation import Condition, t
from .._algebra import jumps, partial, vanishes
from .._elimination import linear_form
from .._equations import solve
from .._laws import laws_of
from ..structure import SOURCES, TWO_PORTS, Bond, CausalityError, Law, Node, Structure

# An element as it was written, the value of one of its components, and a step in that value.
Change = tuple[Node, sp.Expr, sp.Expr]
INSTANT = sp.Rational(1, 10**14)  # of a date, for its round-off


def one_at_a_time(graph: Structure, strokes: Mapping[Bond, bool]) -> Iterator[Condition]:
    """Refuses changes that must not come together. If parameters set their times, it gives conditions."""
    graph, strokes = deepcopy((graph, strokes))
    levels = _name_levels(graph)
    states = {x for node in graph.nodes if node.law for x in node.law.arguments}
    states |= {x for integral in graph.integrals for x in integral.symbols}
    is_read = graph.integrals or any(node.kind in TWO_PORTS and node.modulated for node in graph.nodes)
    pairs = [
        (a, b, apart)
        for a, b in combinations(levels, 2)
        if a[:2] != b[:2] and levels[a] != levels[b]
        if is_read or a[0].kind in TWO_PORTS or b[0].kind in TWO_PORTS
        if (apart := _apart(a, b, states)) != sp.true
    ]
    if not pairs:
        return
    for rank, node in enumerate(graph.nodes):
        if node in graph.stores and not graph.stores[node].linear:
            node.law = _linear_stand_in(graph.stores[node], rank)
    speeds = {level: sp.Dummy() for level in levels.values()}
    rates = solve(graph, laws_of(graph, strokes), speeds).rates
    fields = {
        change: {x: partial(rate, speeds[level]) for x, rate in rates.items()} | {level: sp.S.One}
        for change, level in levels.items()
    }

    def along(a: Change, b: Change, x: sp.Symbol) -> sp.Expr:
        return sp.Add(*(partial(fields[b][x], y) * push for y, push in fields[a].items()))

    for a, b, apart in pairs:
        if not all(vanishes(along(a, b, x) - along(b, a, x)) for x in rates):
            who = f"Deux coefficients de {a[0]}" if a[0] is b[0] else f"{a[0]} et {b[0]}"
            message = (
                f"{who} sautent au même instant, et le résultat dépend de l'ordre des deux sauts : "
                "décalez l'un d'eux, même très peu, ou donnez leur forme avec tanh."
            )
            if apart == sp.false:
                raise CausalityError(message)
            yield Condition(apart, message)


def _name_levels(graph: Structure) -> dict[Change, sp.Symbol]:
    """Puts a symbol of its own in place of each step of each source and ratio, be it a matrix."""
    levels: dict[Change, sp.Symbol] = {}
    symbols: dict[tuple[Node, sp.Expr], sp.Symbol] = defaultdict(sp.Dummy)
    for node in graph.nodes:
        if node.kind in (*SOURCES, *TWO_PORTS) and (steps := jumps(value := node.value)):
            own = {step: symbols[node.written, step] for step in steps}
            levels |= {(node.written, value, step): level for step, level in own.items()}
            node.value = value.replace(sp.Abs, lambda x: x * sp.sign(x)).xreplace(own)
    return levels


def _apart(a: Change, b: Change, states: set[sp.Symbol]) -> sp.Basic:
    """That two steps do not meet. True too if only the motion tells, or if one is made before the start."""
    dates = {}
    for change in (a, b):
        form = linear_form((step := change[2]).args[0], {t})
        if form and form[0] and not (isinstance(step, sp.floor) or step.free_symbols & states):
            dates[change] = -form[1] / form[0][t]
    if any(date.is_nonpositive for date in dates.values()):
        return sp.true
    if len(dates) == 2:
        return sp.Ne(dates[a] - dates[b], 0)
    if a[2].free_symbols & {t, *states} and sp.cancel(a[2].args[0] / b[2].args[0]).is_number:
        return sp.false
    _, value, step = b if a in dates else a
    if not dates or step.free_symbols & states:
        return sp.true
    # The other follows the clock. Its value is the better witness: min(floor(t), 1) jumps only once.
    (date,) = dates.values()
    witness = value if value.has(step) and not value.free_symbols & states else step
    levels = (step.subs(t, date * (1 + side)) for side in (-INSTANT, INSTANT))
    return sp.Eq(*(witness.xreplace({step: level}).subs(t, date) for level in levels))


def _linear_stand_in(law: Law, rank: int) -> Law:
    """A store on the same ports, with no coincidence in its coefficients: the graph alone decides."""
    total = sp.Add(*law.arguments)
    values = tuple(total + sp.Rational(101 + 7 * rank + i, 97) * x for i, x in enumerate(law.arguments))
    return replace(law, values=values)
