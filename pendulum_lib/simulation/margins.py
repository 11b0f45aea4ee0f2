"""Quantities whose sign tells where a condition holds."""

from functools import lru_cache
from typing import Any

import sympy as sp

from ._switches import Fold


class Strict(sp.Function):
    """Its argument, but just under zero where that is zero."""


def margin(condition: Any, exact: bool = False) -> sp.Expr:
    """A continuous quantity that is positive where inequalities, joined by | and &, hold.

    An `exact` one is positive or zero there and nowhere else.
    """
    if isinstance(condition, sp.Or | sp.And):
        join = sp.Min if isinstance(condition, sp.And) else sp.Max
        return join(*(margin(part, exact) for part in condition.args), evaluate=False)
    if isinstance(condition, sp.Lt | sp.Le | sp.Gt | sp.Ge):
        excess = condition.gts - condition.lts
        return Strict(excess) if exact and isinstance(condition, sp.Lt | sp.Gt) else excess
    raise TypeError(
        f"until contient {condition!r:.60} : donnez des inégalités SymPy reliées par | ou &, "
        "comme (abs(theta1) > pi) | (abs(theta2) > pi)."
    )


@lru_cache(maxsize=64)
def margins(condition: sp.Basic, exact: bool = False) -> tuple[sp.Expr, ...]:
    """The condition first holds when the first of these rises through zero. One may be NaN meanwhile."""
    alternatives = sp.Or.make_args(sp.to_dnf(condition))
    # In |u| > a, the corner is the point furthest from holding.
    return tuple(
        margin(each.func(*(Fold(*u.args) if u is each.gts else u for u in each.args)), exact)
        if isinstance(each, sp.Rel) and isinstance(each.gts, sp.Abs)
        else margin(each, exact)
        for each in alternatives
    )
