"""Equations that are solved in numbers, as definitions of a `System`: they then run wherever it does."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import combinations

import sympy as sp

from ...simulation import Linear
from ...simulation.implicit import root
from ...simulation.loops import Item, loop
from .._algebra import Formulas, partial, vanishes
from .._elimination import eliminate, linear_form

DAMPED_ITERATIONS = 60
TOLERANCE = 1e-12
TINY = 1e-300  # keeps 0/0 away from an exact root
NUDGE = 1e-30  # from rest, to where a flat store has a slope


def is_flat(residuals: Sequence[sp.Expr], unknowns: Collection[sp.Symbol]) -> bool:
    """Whether their slopes leave the unknowns undetermined at zero, as that of q³ does."""
    rest = dict.fromkeys(unknowns, sp.S.Zero)
    slopes = sp.Matrix([[partial(residual, x).xreplace(rest) for x in unknowns] for residual in residuals])
    return slopes.is_square and vanishes(slopes.det(method="berkowitz"))


def off_rest(formula: sp.Expr, states: Collection[sp.Symbol]) -> sp.Expr:
    """The same, with a value where flat stores would make it 0/0."""
    if formula.xreplace(dict.fromkeys(states, sp.S.Zero)).has(sp.nan, sp.zoo):
        return formula.xreplace({x: x + NUDGE for x in states})
    return formula


class Roots:
    """Gathers the `definitions` and the `solves` that give its answers their meaning."""

    def __init__(self) -> None:
        self.names: dict[sp.Expr, sp.Symbol] = {}
        self.solves: list[Linear] = []
        self.count = 0
        self.in_loop = False

    def named(self, value: sp.Expr) -> sp.Symbol:
        if value not in self.names:
            self.names[value] = self._symbol()
        return self.names[value]

    @property
    def definitions(self) -> Formulas:
        return {symbol: value for value, symbol in self.names.items()}

    def solve(self, residuals: Sequence[sp.Expr], guesses: Mapping[sp.Symbol, sp.Expr]) -> Formulas:
        """The values that cancel the residuals, or NaN. Newton's method starts from the `guesses`."""
        if not guesses or all(residual.xreplace(guesses) == 0 for residual in residuals):
            return dict(guesses)
        if not is_flat(residuals, guesses):
            return self._solve(residuals, guesses, flat=False)
        # These roots may be sought at each instant: the fewer the unknowns, the faster.
        forms = [linear_form(residual, guesses) for residual in residuals]
        known, _ = eliminate(filter(None, forms))
        left = [residual.xreplace(known) for residual, form in zip(residuals, forms, strict=True) if not form]
        found = self._solve(left, {x: guess for x, guess in guesses.items() if x not in known}, flat=True)
        return {x: x.xreplace(known).xreplace(found) for x in guesses}

    def _solve(
        self, residuals: Sequence[sp.Expr], guesses: Mapping[sp.Symbol, sp.Expr], flat: bool
    ) -> Formulas:
        unknowns, errors = list(guesses), sp.Matrix(residuals)
        slopes = sp.Matrix([[partial(residual, x) for x in unknowns] for residual in residuals])
        if all(linear_form(residual, unknowns) for residual in residuals):
            rest = -errors.xreplace(dict.fromkeys(unknowns, sp.S.Zero))
            point = self._linear(slopes, rest) if len(rest) > 1 else [self.named(rest[0] / slopes[0])]
        else:
            point = self._from_flat(errors, guesses) if flat else self._newton(errors, slopes, guesses)
        return dict(zip(unknowns, point, strict=True))

    def _newton(
        self, errors: sp.Matrix, slopes: sp.Matrix, guesses: Mapping[sp.Symbol, sp.Expr]
    ) -> sp.Matrix:
        """A step shrinks near a pole, or if the tangent misleads."""
        at = _evaluation(guesses)
        ahead = sp.Matrix([sp.Dummy() for _ in guesses])
        nearness = _nearness_of_poles(errors, dict(zip(guesses, ahead, strict=True)))

        def improved(point: sp.Matrix) -> sp.Matrix:
            tangent = at(slopes, point)
            whole = self._linear(tangent, at(errors, point))
            danger = nearness.xreplace(dict(zip([*guesses, *ahead], [*point, *whole], strict=True)))
            step = whole if danger == 0 else (whole / sp.sqrt(1 + 4 * danger)).applyfunc(self.named)
            surprise = self._linear(tangent, at(errors, point - step)) - (whole - step)
            overshoot = self.named(surprise.dot(surprise) / (step.dot(step) + TINY))
            return point - step / (1 + sp.log(1 + overshoot**2) / 2)

        start = sp.Matrix(list(guesses.values()))
        point = self.repeated(DAMPED_ITERATIONS, improved, start)
        miss = sum(error**2 / (squared_size(error) + TINY) for error in errors)
        first = self.named(at(miss, start)) < TOLERANCE**2
        last = sp.And(*(self.named(at(slack, point)) > 0 for slack in _slacks(errors, slopes, guesses)))
        # At rest the slope may be zero, but then there is nothing to solve.
        return sp.Matrix(
            [sp.Piecewise((a, first), (b, last), (sp.nan, True)) for a, b in zip(start, point, strict=True)]
        )

    def _from_flat(self, errors: sp.Matrix, guesses: Mapping[sp.Symbol, sp.Expr]) -> list[sp.Expr]:
        """No tangent at rest tells the scale of the root, so it is bracketed, as that of a loop is."""
        moves = [sp.Dummy() for _ in guesses]
        moved = errors.xreplace({x: guesses[x] + move for x, move in zip(guesses, moves, strict=True)})
        found = self.named(root(moves, list(moved)))
        return [guess + self.named(Item(found, i)) for i, guess in enumerate(guesses.values())]

    def repeated(
        self, turns: int, turn: Callable[[sp.Matrix], sp.Matrix], point: sp.Matrix, until_one: bool = False
    ) -> sp.Matrix:
        start = {self._symbol(): value for value in point}
        outer, self.names, self.in_loop = self.names, {}, True
        following = list(turn(sp.Matrix(list(start))))
        inner, self.names, self.in_loop = self.definitions, outer, False
        last = self.named(loop(turns, start, following, inner, until_one))
        return sp.Matrix([self.named(Item(last, i)) for i in range(len(start))])

    def _by_rotations(self, rows: sp.Matrix) -> sp.Matrix:
        """Givens's method on a matrix and its right-hand side: a loop holds no `Linear`, and no pivoting."""
        rows = rows.applyfunc(lambda entry: entry if entry.is_Atom else self.named(entry))
        for k, i in combinations(range(rows.rows), 2):
            if (b := rows[i, k]) != 0:
                a = rows[k, k] + TINY**0.5
                length = self.named(sp.sqrt(a**2 + b**2))
                cos, sin = self.named(a / length), self.named(b / length)
                upper, lower = rows[k, :], rows[i, :]
                rows[k, :] = (cos * upper + sin * lower).applyfunc(self.named)
                rows[i, :] = (cos * lower - sin * upper).applyfunc(self.named)
        found = sp.zeros(rows.rows, 1)
        for i in reversed(range(rows.rows)):
            found[i] = self.named((rows[i, -1] - rows[i, :-1].dot(found)) / rows[i, i])
        return found

    def _linear(self, matrix: sp.Matrix, vector: sp.Matrix) -> sp.Matrix:
        if self.in_loop:
            return self._by_rotations(matrix.row_join(vector))
        self.solves.append(Linear([self._symbol() for _ in vector], matrix, vector))
        return sp.Matrix(self.solves[-1].unknowns)

    def _symbol(self) -> sp.Symbol:
        self.count += 1
        return sp.Symbol(f"#{self.count}")  # no name in a graph holds a #


def _evaluation(unknowns: Collection[sp.Symbol]) -> Callable[[sp.Basic, sp.Matrix], sp.Basic]:
    return lambda formulas, point: formulas.xreplace(dict(zip(unknowns, point, strict=True)))


def _slacks(errors: sp.Matrix, slopes: sp.Matrix, unknowns: Collection[sp.Symbol]) -> list[sp.Expr]:
    """Positive at a root. An unknown that should be zero keeps the round-off of the others."""
    size = sum(x**2 for x in unknowns)
    return [
        TOLERANCE**2 * (squared_size(error) + slopes[i, :].dot(slopes[i, :]) * size) + TINY - error**2
        for i, error in enumerate(errors)
    ]


def squared_size(formula: sp.Expr) -> sp.Expr:
    """As if none of its terms cancelled: its round-off is in proportion."""
    if formula.is_Add or formula.is_Mul:
        return formula.func(*map(squared_size, formula.args))
    if formula.is_Pow and formula.exp.is_positive:
        return squared_size(formula.base) ** formula.exp
    if isinstance(formula, sp.Abs):
        return squared_size(formula.args[0])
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
