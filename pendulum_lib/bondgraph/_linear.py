"""The matrices of a linear graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp

from ..simulation import t
from ._algebra import Formulas, partial
from ._elimination import linear_form
from ._equations import solve
from ._inputs import driven
from ._models import variables
from .structure import Bond, Structure


@dataclass(frozen=True)
class StateSpace:
    """ẋ = A x + B u and y = C x + D u, where x holds the `states`, u the `inputs` and y the `outputs`.

    If ẋ needs the derivative of a source, that derivative is one more input.
    """

    A: sp.Matrix
    B: sp.Matrix
    C: sp.Matrix
    D: sp.Matrix
    states: tuple[sp.Symbol, ...]
    inputs: tuple[sp.Expr, ...]
    outputs: tuple[sp.Symbol, ...]


def state_space(graph: Structure, strokes: Mapping[Bond, bool]) -> StateSpace:
    model = driven(graph, strokes)
    inputs = {symbol: signal for symbol, signal in model.signals.items() if signal != 0}
    model.laws.explicit |= {
        y: sp.S.Zero for y, law in model.laws.explicit.items() if model.signals.get(law) == 0
    }
    # Each store in derivative causality may differentiate an input once more.
    chains = {u: [u, *(sp.Dummy() for _ in range(len(model.laws.derivative) + 1))] for u in inputs}
    solution = solve(graph, model.laws, dict(pair for chain in chains.values() for pair in pairwise(chain)))
    derivatives = {
        symbol: sp.Derivative(inputs[u], (t, order))
        for u, chain in chains.items()
        for order, symbol in enumerate(chain[1:], 1)
    }

    def needed(formula: sp.Expr) -> set[sp.Symbol]:
        return {u for u in formula.free_symbols & derivatives.keys() if partial(formula, u) != 0}

    in_rates = set().union(*map(needed, solution.rates.values()))
    inputs |= {u: derivative for u, derivative in derivatives.items() if u in in_rates}
    # The force that drags a mass along with a source needs the derivative of that source.
    outputs = {
        y: value
        for y, value in variables(graph, solution).items()
        if not value.has(sp.nan) and needed(value) <= in_rates
    }
    columns = tuple(solution.rates), tuple(inputs)
    A, B, C, D = (matrix for rows in (solution.rates, outputs) for matrix in _matrices(rows, *columns))
    return StateSpace(A, B, C, D, columns[0], tuple(inputs.values()), tuple(outputs))


def _matrices(formulas: Formulas, *columns: tuple[sp.Symbol, ...]) -> list[sp.Matrix]:
    unknowns = {x for each in columns for x in each}
    rows = [form[0] for formula in formulas.values() if (form := linear_form(formula, unknowns))]
    return [
        sp.ImmutableMatrix(len(formulas), len(each), [row.get(x, 0) for row in rows for x in each])
        for each in columns
    ]
