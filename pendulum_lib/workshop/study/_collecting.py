"""A formula as one term for each state or source, each with its coefficient in lowest terms."""

from collections.abc import Set

import sympy as sp

from ._typesetting import size_of

LONGEST_REDUCED = 80  # letters and numbers: a longer coefficient would take too long to reduce


def collected(value: sp.Expr, varying: Set[sp.Symbol]) -> sp.Expr:
    """
    >>> E, R, C, q = sp.symbols("E R C q")
    >>> collected((E - q / C) / R, {E, q})
    E/R - q/(C*R)
    """
    return sp.Add(*(reduced(size) * part for part, size in _terms(value, varying).items()))


def reduced(coefficient: sp.Expr) -> sp.Expr:
    """With no fraction inside a sum."""
    is_nested = any(
        power.exp.is_negative for total in coefficient.atoms(sp.Add) for power in total.atoms(sp.Pow)
    )
    if not is_nested or size_of(coefficient, LONGEST_REDUCED) > LONGEST_REDUCED:
        return coefficient
    number, top, bottom = sp.cancel(coefficient.as_numer_denom())
    return min(
        number * sp.factor_terms(top) / sp.factor_terms(bottom), coefficient, key=lambda x: size_of(x, 999)
    )


def _terms(value: sp.Expr, varying: Set[sp.Symbol]) -> dict[sp.Expr, sp.Expr]:
    terms: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(value):
        size, part = term.as_independent(*varying, as_Add=False)
        for inner, inner_size in _terms(part, varying).items() if part.is_Add else [(part, sp.S.One)]:
            terms[inner] = terms.get(inner, 0) + size * inner_size
    return terms
