"""Where stores that are tied together start, whichever of them the strokes make dependent.

A value that is given holds. The other stores are empty just before t = 0, and take the impulse that the
sources and the given values ask of them. Given values that contradict each other exchange an impulse too.
"""

from collections.abc import Set

import sympy as sp

from ..simulation import t
from ._algebra import vanishes
from ._elimination import Row
from ._equations import Solution
from ._roots import Roots


def start_of(state: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(f"{state}_0")


def initial_states(
    solution: Solution, given: Set[sp.Symbol], roots: Roots
) -> tuple[dict[sp.Symbol, sp.Expr], set[sp.Symbol]]:
    """The value at t = 0 of each state that remains, and the states whose start is a parameter."""
    initial = {x: start_of(x) for x in solution.rates}
    if not (reduction := solution.reduction):
        return initial, set(initial)
    rows = {x: dict(form[0]) for x, form in reduction.exchanges.items() if x in reduction.rank}
    unknowns = [*rows, *solution.ties]
    for d in (*solution.dependent, *solution.ties):
        if d in given:
            _exchange(rows, d, given)
    chosen = {*given, *rows, *initial.keys() - unknowns}
    residuals = list(solution.ties.values())
    for x, row in rows.items():
        if x in given:
            impulse = sp.Add(*(c * (d - start_of(d)) for d, c in row.items() if d in given))
        else:
            # A slider, or with_values, gives a start by moving it from 0.
            is_free = roots.named(1 - sp.sign(start_of(x)) ** 2)
            impulse = is_free * sp.Add(*(c * d for d, c in row.items()))
        residuals.append(reduction.between_jumps(reduction.final(x - start_of(x) - impulse)))
    at_start = {t: sp.S.Zero} | {x: value for x, value in initial.items() if x not in unknowns}
    guesses = {x: start_of(x) if x in chosen else sp.S.Zero for x in unknowns}
    return initial | roots.solve([each.xreplace(at_start) for each in residuals], guesses), chosen


def _exchange(rows: dict[sp.Symbol, Row], d: sp.Symbol, given: Set[sp.Symbol]) -> None:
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
