"""Equations that are solved in numbers, as definitions of a `System`: they then run wherever it does."""

from collections.abc import Mapping, Sequence

import sympy as sp

from ..simulation import Linear
from ._algebra import partial
from ._elimination import linear_form

ITERATIONS = 24
TOLERANCE = 1e-12
TINY = 1e-300  # keeps 0/0 away from an exact root


class Roots:
    """Gathers the `definitions` and the `solves` that give its answers their meaning."""

    def __init__(self) -> None:
        self.definitions: dict[sp.Symbol, sp.Expr] = {}
        self.solves: list[Linear] = []
        self.count = 0

    def named(self, value: sp.Expr) -> sp.Symbol:
        self.definitions[symbol := self._symbol()] = value
        return symbol

    def solve(
        self, residuals: Sequence[sp.Expr], guesses: Mapping[sp.Symbol, sp.Expr]
    ) -> dict[sp.Symbol, sp.Expr]:
        """The values that cancel the residuals, or NaN. Newton's method starts from the `guesses`."""
        if not guesses:
            return {}
        unknowns, errors = list(guesses), sp.Matrix(residuals)
        slopes = sp.Matrix([[partial(residual, x) for x in unknowns] for residual in residuals])
        if all(linear_form(residual, unknowns) for residual in residuals):
            point = self._linear(slopes, -errors.xreplace(dict.fromkeys(unknowns, sp.S.Zero)))
        else:
            point = self._newton(errors, slopes, guesses)
        return dict(zip(unknowns, point, strict=True))

    def _newton(
        self, errors: sp.Matrix, slopes: sp.Matrix, guesses: Mapping[sp.Symbol, sp.Expr]
    ) -> sp.Matrix:
        """Written out, since a formula has no loop. A step shrinks when the next would be as long."""

        def at(formulas: sp.Matrix, point: sp.Matrix) -> sp.Matrix:
            return formulas.xreplace(dict(zip(guesses, point, strict=True)))

        point = sp.Matrix(list(guesses.values()))
        for _ in range(ITERATIONS):
            tangent = at(slopes, point)
            step = self._linear(tangent, at(errors, point))
            next_step = self._linear(tangent, at(errors, point - step))
            overshoot = self.named(next_step.dot(next_step) / (step.dot(step) + TINY))
            point = (point - step / (1 + sp.log(1 + overshoot**2) / 2)).applyfunc(self.named)
        misses = errors.applyfunc(lambda error: error**2 / (_squared_size(error) + TINY))
        converged = self.named(sum(at(misses, point))) < TOLERANCE**2
        return point.applyfunc(lambda x: sp.Piecewise((x, converged), (sp.nan, True)))

    def _linear(self, matrix: sp.Matrix, vector: sp.Matrix) -> sp.Matrix:
        if len(vector) == 1:
            return sp.Matrix([self.named(vector[0] / matrix[0])])
        self.solves.append(Linear([self._symbol() for _ in vector], matrix, vector))
        return sp.Matrix(self.solves[-1].unknowns)

    def _symbol(self) -> sp.Symbol:
        self.count += 1
        return sp.Symbol(f"#{self.count}")  # no name in a graph holds a #


def _squared_size(formula: sp.Expr) -> sp.Expr:
    """As if none of its terms cancelled: its round-off is in proportion."""
    if formula.is_Add or formula.is_Mul:
        return formula.func(*map(_squared_size, formula.args))
    return formula**2 + 1 if isinstance(formula, sp.log | sp.sin | sp.cos | sp.tan) else formula**2
