"""Gaussian elimination on sparse symbolic rows. SymPy's solvers would simplify the right-hand sides too."""

from collections.abc import Collection, Iterable, Set
from functools import lru_cache

import sympy as sp

from ._algebra import KINKS, Formulas, partial, size_of, vanishes
from .structure import TooLarge

# The coefficient of each unknown, and the rest.
Form = tuple[Formulas, sp.Expr]

# In nodes of an expression's tree. Factoring is slow beyond the first, and all is beyond the last.
FACTORED, CANCELLED, LARGEST = 120, 600, 5000
MOST_LETTERS = 24


def linear_form(residual: sp.Expr, unknowns: Collection[sp.Symbol]) -> Form | None:
    """None if the residual is not linear in the unknowns."""
    terms: dict[sp.Symbol, list[sp.Expr]] = {}
    rest = []
    for term in sp.Add.make_args(residual):
        present = [x for x in term.free_symbols if x in unknowns]
        if present and any(call.has(*present) for call in term.atoms(sp.Function, *KINKS)):
            return None
        for x in present:
            slope = partial(term, x)
            if any(y in unknowns for y in slope.free_symbols):
                return None
            terms.setdefault(x, []).append(slope)
        rest.append(term.xreplace(dict.fromkeys(present, sp.S.Zero)))
    slopes = {x: sp.Add(*terms[x]) for x in sorted(terms, key=lambda x: getattr(x, "dummy_index", 0))}
    return {x: slope for x, slope in slopes.items() if not vanishes(slope)}, sp.Add(*rest)


def eliminate(forms: Iterable[Form], varying: Set[sp.Symbol] = frozenset()) -> tuple[Formulas, list[sp.Expr]]:
    """The unknowns that the rows determine, and the rows in which none is left.

    A coefficient that holds a `varying` symbol may pass through zero, and is the last choice for a pivot.
    """
    substitutions, core = _substitute(forms)
    solved, constraints = _invert(core, varying)
    for pivot, value in reversed(substitutions.items()):
        solved[pivot] = value.xreplace(solved)
    return solved, constraints


def solved_for(
    unknowns: Collection[sp.Symbol], residuals: Iterable[sp.Expr], varying: Set[sp.Symbol] = frozenset()
) -> Formulas:
    """The unknowns that the linear ones among the residuals determine."""
    return eliminate(filter(None, (linear_form(residual, unknowns) for residual in residuals)), varying)[0]


def _substitute(forms: Iterable[Form]) -> tuple[Formulas, list[Form]]:
    """First the pivots that are plain numbers: they bring no fraction, so nothing needs simplifying."""
    rows, substitutions = list(forms), {}
    while easy := [i for i, (slopes, _) in enumerate(rows) if any(x.is_Rational for x in slopes.values())]:
        slopes, rest = rows.pop(min(easy, key=lambda i: len(rows[i][0])))
        pivot = next(x for x in reversed(slopes) if slopes[x].is_Rational)
        factor = -1 / slopes.pop(pivot)
        substitutions[pivot] = factor * sp.Add(rest, *(slope * x for x, slope in slopes.items()))
        for i, (other, other_rest) in enumerate(rows):
            if pivot in other:
                weight = factor * other.pop(pivot)
                for x, slope in slopes.items():
                    other[x] = _bounded(other.get(x, 0) + weight * slope)
                    if vanishes(other[x]):
                        del other[x]
                rows[i] = other, other_rest + weight * rest
    return substitutions, rows


def _invert(forms: list[Form], varying: Set[sp.Symbol]) -> tuple[Formulas, list[sp.Expr]]:
    rests: Formulas = {}
    solved: dict[sp.Symbol, Formulas] = {}
    constraints = []

    def varies(*coefficients: sp.Expr) -> bool:
        return bool(varying) and not any(varying.isdisjoint(each.free_symbols) for each in coefficients)

    for slopes, rest in sorted(forms, key=lambda form: (varies(*form[0].values()), len(form[0]))):
        # The rest is a column of its own, so that only coefficients are ever simplified.
        rests[column := sp.Dummy()] = rest
        row = _reduced(slopes | ({column: sp.S.One} if rest != 0 else {}), solved)
        if candidates := [x for x in row if x not in rests]:
            pivot = min(reversed(candidates), key=lambda x: (varies(row[x]), size_of(row[x])))
            slope = row.pop(pivot)
            value = {x: lowest_terms(-coefficient / slope) for x, coefficient in row.items()}
            solved |= {x: _reduced(other, {pivot: value}) for x, other in solved.items() if pivot in other}
            solved[pivot] = value
        else:
            constraints.append(row)

    def total(row: Formulas) -> sp.Expr:
        return sp.Add(*(coefficient * rests.get(x, x) for x, coefficient in row.items()))

    return {x: total(row) for x, row in solved.items()}, [total(row) for row in constraints]


def _reduced(row: Formulas, solved: dict[sp.Symbol, Formulas]) -> Formulas:
    terms: dict[sp.Symbol, list[sp.Expr]] = {}
    for x, coefficient in row.items():
        for y, weight in solved.get(x, {x: sp.S.One}).items():
            terms.setdefault(y, []).append(coefficient * weight)
    sums = {y: sp.Add(*each) for y, each in terms.items()}
    return {y: lowest_terms(value) for y, value in sums.items() if len(terms[y]) == 1 or not vanishes(value)}


def _bounded(coefficient: sp.Expr) -> sp.Expr:
    if size_of(coefficient) > LARGEST:
        raise TooLarge(
            "Résoudre les boucles de ce graphe donne des formules démesurées : "
            "remplacez des étiquettes par des nombres, ou ouvrez la boucle avec un I ou un C."
        )
    return coefficient


@lru_cache(maxsize=4096)
def lowest_terms(coefficient: sp.Expr) -> sp.Expr:
    """So that no pivot that may vanish stays in a denominator."""
    if (
        size_of(_bounded(coefficient)) > CANCELLED
        or not coefficient.has(sp.Add)
        or len(coefficient.free_symbols) > MOST_LETTERS
    ):
        return coefficient
    # SymPy would expand exp(-(t - 50)**2) into a polynomial in exp(t), whose terms overflow.
    calls = coefficient.atoms(sp.exp, sp.Abs, *KINKS) | {
        x for x in coefficient.atoms(sp.Pow) if not x.exp.is_number
    }
    letters = {call: sp.Dummy() for call in sp.ordered(calls)}
    lowest = coefficient.xreplace(letters)
    # Factoring cancels too, and sooner, while the formula is short.
    lowest = sp.cancel(lowest) if size_of(lowest) > FACTORED else lowest
    lowest = sp.factor(lowest) if size_of(lowest) <= FACTORED else lowest
    return lowest.xreplace({letter: call for call, letter in letters.items()})


def tidy(expression: sp.Expr, by: Collection[sp.Symbol]) -> sp.Expr:
    """One term for each of the states `by`, if the formula is short and linear in them."""
    if size_of(expression) > CANCELLED or (form := linear_form(expression, by)) is None:
        return expression
    return sp.Add(*(lowest_terms(slope) * x for x, slope in form[0].items()), lowest_terms(form[1]))
