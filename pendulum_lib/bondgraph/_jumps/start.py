"""Where stores that are tied together start, whichever of them the strokes make dependent.

A value that is given holds. The other stores are empty just before t = 0, and take the impulse that the
sources and the given values ask of them. Given values that contradict each other exchange an impulse too.
"""

from collections.abc import Callable, Set
from dataclasses import replace

import sympy as sp

from ...simulation import t
from .._algebra import Formulas, partial, vanishes
from .._elimination import solved_for
from .._equations import Reduction, Solution, solve
from ..structure import TWO_PORTS
from .ramp import followed
from .roots import Roots, off_rest

LEVEL = sp.Symbol("#level")  # from 0 to 1, as the sources and the given values rise together


def start_of(state: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(f"{state}_0")


def initial_states(
    solution: Solution, given: Set[sp.Symbol], roots: Roots
) -> tuple[Formulas, set[sp.Symbol]]:
    """The value at t = 0 of each state that remains, and the states whose start is a parameter."""
    initial = {x: start_of(x) for x in solution.rates}
    if not solution.reduction:
        return initial, set(initial)
    reduction = _rising(solution.reduction)
    rows = {x: dict(form[0]) for x, form in reduction.exchanges.items() if x in reduction.rank}
    unknowns = [*rows, *solution.ties]
    for d in (*solution.dependent, *solution.ties):
        if d in given:
            _exchange(rows, d, given)
    chosen = {*given, *rows, *initial.keys() - unknowns}
    at_start = {t: sp.S.Zero} | {x: value for x, value in initial.items() if x not in unknowns}

    def residuals(gain: Callable[[sp.Expr], sp.Expr]) -> list[sp.Expr]:
        found = [gain(reduction.final(tie)) for tie in reduction.ties.values()]
        for x, row in rows.items():
            gains = {y: gain(reduction.final(y)) for y in (x, *row)}
            if x in given:
                impulse = sp.Add(*(c * (gains[d] - start_of(d)) for d, c in row.items() if d in given))
            else:
                # A slider, or with_values, gives a start by moving it from 0.
                is_free = roots.named(1 - sp.sign(start_of(x)) ** 2)
                impulse = is_free * sp.Add(*(c * gains[d] for d, c in row.items()))
            found.append(gains[x] - start_of(x) - impulse)
        return [reduction.between_jumps(each).xreplace(at_start) for each in found]

    if not any(c.has(LEVEL, *unknowns) for x in rows.keys() - given for c in rows[x].values()):
        guesses = {x: start_of(x) if x in chosen else sp.S.Zero for x in unknowns}
        whole = [each.xreplace({LEVEL: sp.S.One}) for each in residuals(lambda value: value)]
        return initial | roots.solve(whole, guesses), chosen

    # The shares change on the way, so the same balance holds only for each bit of the impulse.
    slopes, empty = {x: sp.Dummy() for x in unknowns}, dict.fromkeys([*unknowns, LEVEL], sp.S.Zero)

    def slope(value: sp.Expr) -> sp.Expr:
        # What it holds when all is empty comes in little by little, as a source does.
        return sum(partial(value, x) * dx for x, dx in (slopes | {LEVEL: 1}).items()) + value.xreplace(empty)

    solved = solved_for(slopes.values(), residuals(slope))
    pushes = {x: off_rest(solved[dx], unknowns) for x, dx in slopes.items()}
    return initial | followed(pushes, LEVEL, sp.S.One, solution.ties, roots, start=empty), chosen


def _rising(reduction: Reduction) -> Reduction:
    """The same with each source times LEVEL, if a ratio may read what the impulse moves."""
    graph, laws = reduction.graph, reduction.laws
    moved = [y for x, (row, _) in reduction.exchanges.items() if x in reduction.rank for y in (x, *row)]
    if not any(node.kind in TWO_PORTS and node.value.has(*moved, *laws.explicit) for node in graph.nodes):
        return reduction
    sources = {imposed: LEVEL * node.value for imposed, node in laws.sources.items()}
    return solve(graph, replace(laws, explicit=laws.explicit | sources), steady=True).reduction or reduction


def _exchange(rows: dict[sp.Symbol, Formulas], d: sp.Symbol, given: Set[sp.Symbol]) -> None:
    """Each row says Δx = Σ c·Δd. Give d the row of a store that has no given value, if one follows it."""
    if (x := next((x for x, row in rows.items() if x not in given and d in row), None)) is None:
        return
    row = rows.pop(x)
    pivot = row.pop(d)
    row = {x: 1 / pivot} | {other: -c / pivot for other, c in row.items()}
    for y, old in rows.items():
        if d in old:
            weight = old.pop(d)
            sums = old | {other: old.get(other, 0) + weight * c for other, c in row.items()}
            rows[y] = {other: c for other, c in sums.items() if not vanishes(c)}
    rows[d] = row
