"""Equations that are solved in numbers, as definitions of a `System`: they then run wherever it does."""

from collections.abc import Mapping, Sequence

import sympy as sp

from ..simulation import Linear
from ._algebra import partial
from ._elimination import linear_form

ITERATIONS = 30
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
        """Written out, as a formula has no loop. A step shrinks near a pole, or if the tangent misleads."""

        def at(formulas: sp.Basic, point: sp.Matrix) -> sp.Basic:
            return formulas.xreplace(dict(zip(guesses, point, strict=True)))

        ahead = sp.Matrix([sp.Dummy() for _ in guesses])
        nearness = _nearness_of_poles(errors, dict(zip(guesses, ahead, strict=True)))
        point = start = sp.Matrix(list(guesses.values()))
        for _ in range(ITERATIONS):
            tangent = at(slopes, point)
            whole = self._linear(tangent, at(errors, point))
            danger = nearness.xreplace(dict(zip([*guesses, *ahead], [*point, *whole], strict=True)))
            step = whole if danger == 0 else (whole / sp.sqrt(1 + 4 * danger)).applyfunc(self.named)
            surprise = self._linear(tangent, at(errors, point - step)) - (whole - step)
            overshoot = self.named(surprise.dot(surprise) / (step.dot(step) + TINY))
            point = (point - step / (1 + sp.log(1 + overshoot**2) / 2)).applyfunc(self.named)
        miss = sum(error**2 / (_squared_size(error) + TINY) for error in errors)
        first, last = (self.named(at(miss, each)) < TOLERANCE**2 for each in (start, point))
        # At rest the slope may be zero, but then there is nothing to solve.
        return sp.Matrix(
            [sp.Piecewise((a, first), (b, last), (sp.nan, True)) for a, b in zip(start, point, strict=True)]
        )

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


def _nearness_of_poles(errors: sp.Matrix, step: Mapping[sp.Symbol, sp.Symbol]) -> sp.Expr:
    """The square of how many times the step covers the way to a pole, where a store saturates."""

    def along(formula: sp.Expr) -> sp.Expr:
        return sp.Add(*(partial(formula, x) * dx for x, dx in step.items()))

    edges = {power.base for power in errors.atoms(sp.Pow) if power.exp.is_negative}
    edges |= {call.args[0] for call in errors.atoms(sp.log)}
    edges |= {sp.cos(call.args[0]) for call in errors.atoms(sp.tan)}
    real = {x: sp.Dummy(real=True) for x in errors.free_symbols}
    edges = {edge for edge in edges if not edge.xreplace(real).is_positive}
    return sp.Add(*(sp.sqrt((along(edge) / edge) ** 4 + (along(along(edge)) / edge) ** 2) for edge in edges))
