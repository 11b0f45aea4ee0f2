"""Find in a routine the functions that could hide a narrow peak between two samples."""

from collections.abc import Callable
from typing import NamedTuple

import sympy as sp

from ._overflow import exp
from .routine import Routine

WAVES = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc, sp.besselj, sp.bessely)
STEEP = 4  # a higher power makes a peak out of a gentle curve


class Gauge(NamedTuple):
    """Over a step, `value` may stray from its mean by `slack` plus `share` of that mean, and no further.

    It is the argument of a function. A Gaussian may be zero wherever it is sampled, but its exponent is a
    plain parabola, which tells that a peak is near.
    """

    value: sp.Expr
    slack: float
    share: float


def gauges_of(routine: Routine, rates: list[sp.Expr], crossable: list[sp.Expr]) -> list[Gauge]:
    """A wave in the rates needs none, since the error of a step shows it. One that is watched does."""
    moving, timed = routine.depending_on("t", "y"), routine.depending_on("t")
    bounded = _bounded(routine, moving, timed)
    gauges = [
        gauge
        for part in routine.returning(rates).parts()
        if not (isinstance(part, WAVES) or (part.is_Pow and part.exp.is_negative and bounded(part.base)))
        for gauge in _of_part(part, moving)
    ]
    watched = routine.returning([*crossable, *(gauge.value for gauge in gauges)])
    gauges += [gauge for part in watched.parts() for gauge in _of_part(part, moving)]
    return [gauge for gauge in dict.fromkeys(gauges) if gauge.value.free_symbols & moving]


def _of_part(part: sp.Basic, moving: set[sp.Symbol]) -> list[Gauge]:
    if part.is_Pow:
        base, exponent = part.args
        if exponent.free_symbols & moving:
            return [Gauge(exponent * sp.log(base), 2, 0.5)]
        poles = [] if exponent.is_positive else [Gauge(base, 0, 0.5)]
        gentle = exponent.is_number and exponent <= STEEP
        return poles if gentle else [Gauge(exponent * (base**2 - 1) / 2, 2, 0.5)]
    if isinstance(part, WAVES):
        return [Gauge(part.args[-1], 3, 0)]
    if isinstance(part, sp.log):
        return [Gauge(part.args[0], 0, 0.5)]
    if isinstance(part, exp | sp.exp | sp.sinh | sp.cosh | sp.tanh | sp.sech | sp.atan | sp.erf | sp.erfc):
        return [Gauge(part.args[0], 2, 0.5)]
    return []


def _bounded(routine: Routine, moving: set[sp.Symbol], timed: set[sp.Symbol]) -> Callable[[sp.Basic], bool]:
    """Tells the formulas that move only through sines and cosines of the state, as a mass matrix does."""
    recipes = routine.recipes

    def bounded(part: sp.Basic) -> bool:
        if not part.free_symbols & moving or isinstance(part, sp.sin | sp.cos):
            return not part.free_symbols & timed
        return bounded(recipes[part]) if part in recipes else bool(part.args) and all(map(bounded, part.args))

    return bounded
