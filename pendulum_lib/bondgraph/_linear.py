"""The matrices of a linear graph."""

from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from ..simulation import t
from ._algebra import Formulas
from ._elimination import linear_form
from ._equations import solve
from ._laws import laws_of
from ._models import variables
from .structure import Bond, Structure


@dataclass(frozen=True)
class StateSpace:
    """ẋ = A x + B u and y = C x + D u, where x holds the `states`, u the `inputs` and y the `outputs`."""

    A: sp.Matrix
    B: sp.Matrix
    C: sp.Matrix
    D: sp.Matrix
    states: tuple[sp.Symbol, ...]
    inputs: tuple[sp.Expr, ...]
    outputs: tuple[sp.Symbol, ...]


def state_space(graph: Structure, strokes: Mapping[Bond, bool]) -> StateSpace:
    laws = laws_of(graph, strokes)
    inputs: Formulas = {}
    for variable, node in laws.sources.items():
        if node.value != 0 and not node.modulated:
            laws.explicit[variable] = sp.Dummy()
            inputs[laws.explicit[variable]] = node.value
    input_rates = {symbol: sp.Dummy() for symbol in inputs}
    solution = solve(graph, laws, input_rates)
    for state in solution.ties:
        raise ValueError(f"L'équation de {state} contient un terme non linéaire : utilisez system().")
    states, derivatives = tuple(solution.rates), set(input_rates.values())

    def rows(formulas: Mapping[sp.Symbol, sp.Expr]) -> tuple[sp.Matrix, sp.Matrix]:
        slopes = []
        for name, formula in formulas.items():
            form = linear_form(formula, {*states, *inputs})
            if form is None or form[1] != 0 or t in formula.free_symbols:
                cause = (
                    "la dérivée d'une source"
                    if formula.free_symbols & derivatives
                    else "un terme non linéaire"
                )
                raise ValueError(f"L'équation de {name} contient {cause} ou variable : utilisez equations().")
            slopes.append(form[0])
        on_states, on_inputs = (
            sp.ImmutableMatrix(len(slopes), len(columns), [row.get(x, 0) for row in slopes for x in columns])
            for columns in (states, inputs)
        )
        return on_states, on_inputs

    # The force that drags a mass along with a source needs the derivative of that source.
    outputs = {
        y: value for y, value in variables(graph, solution).items() if not value.has(sp.nan, *derivatives)
    }
    return StateSpace(*rows(solution.rates), *rows(outputs), states, tuple(inputs.values()), tuple(outputs))
