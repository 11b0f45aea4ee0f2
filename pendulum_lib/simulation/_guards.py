"""Quantities whose sign tells where a condition holds, or which branch of a formula applies."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import sympy as sp

from ._routine import Max, Min, Routine


class Either(sp.Function):
    """The largest of its arguments that is not NaN."""


class Strict(sp.Function):
    """Its argument, but just under zero where that is zero."""


def margin(condition: Any, exact: bool = False) -> sp.Expr:
    """A continuous quantity that is positive where inequalities, joined by | and &, hold.

    An `exact` one, which only blocks can compute, is positive or zero there and nowhere else.
    """
    if isinstance(condition, sp.Or | sp.And):
        join = sp.Min if isinstance(condition, sp.And) else Either if exact else sp.Max
        return join(*(margin(part, exact) for part in condition.args), evaluate=False)
    if isinstance(condition, sp.Lt | sp.Le | sp.Gt | sp.Ge):
        excess = condition.gts - condition.lts
        return Strict(excess) if exact and isinstance(condition, sp.Lt | sp.Gt) else excess
    raise TypeError(
        f"until contient {condition!r:.60} : donnez des inégalités SymPy reliées par | ou &, "
        "comme (abs(theta1) > pi) | (abs(theta2) > pi)."
    )


def corners(routine: Routine) -> list[sp.Expr]:
    """What changes sign where a formula of `routine` jumps or has a kink, in the routine's own variables."""
    values = [*(value for _, values in routine.steps for value in values), *routine.returns]
    parts = (part for value in values for part in sp.preorder_traversal(value))
    return list(dict.fromkeys(corner for part in parts for corner in _corners_of(part)))


def _corners_of(part: sp.Basic) -> Iterator[sp.Expr]:
    if isinstance(part, sp.Rel | Max | Min):
        yield from (a - b for a, b in combinations(part.args, 2))
    elif isinstance(part, sp.Abs | sp.sign | sp.Heaviside | sp.atan2):
        yield part.args[0]
    elif isinstance(part, sp.floor | sp.ceiling | sp.frac):
        yield sp.sin(sp.pi * part.args[0])
    elif isinstance(part, sp.Mod):
        yield sp.sin(sp.pi * part.args[0] / part.args[1])
