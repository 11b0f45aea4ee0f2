"""Jumps that no conserved quantity settles, followed along a ramp.

Time stands still while a step goes from one level to the next, so only the terms in its derivative move the
states: dx/ds = push(x, s), for s from 0 to 1. That curve is followed within the reset, with the coefficients
of the default integrator. Strides are measured along it: dx/ds is infinite where a flat store is at rest.
"""

from collections.abc import Iterable, Sequence

import sympy as sp

from ...simulation.tables import EXPLICIT
from .._algebra import Formulas
from .roots import NUDGE, TINY, TOLERANCE, Roots, is_flat, squared_size

MOST_STRIDES = 10_000
LONGEST = 1 / 8  # of the ramp
SHORTEST = 1e-16  # of the way already made
ARRIVAL = 1e-14  # from the end of the ramp

Point = Sequence[sp.Expr]  # s, then the states


def followed(
    pushes: Formulas,
    held: sp.Symbol,
    level: sp.Expr,
    ties: Formulas,
    roots: Roots,
    start: Formulas,
) -> Formulas:
    """The states once `held` has reached `level`, or NaN if they cannot follow it within the tolerance.

    They set out, and so does `held`, from their present values unless `start` gives others.
    """
    low, *first = (x.xreplace(start) for x in (held, *pushes))
    flat = [x for x, tie in ties.items() if x in pushes and is_flat([tie], [x])]
    s, rise = sp.Dummy(), roots.named(level - low)
    along = {x: x + NUDGE for x in flat} | {held: low + s * rise}
    curve = _Curve({s: sp.S.One} | {x: rise * push.xreplace(along) for x, push in pushes.items()}, roots)
    outset = sp.Matrix([0, *first, *[0] * len(first), LONGEST])
    end = roots.repeated(MOST_STRIDES, curve.stride, outset, until_one=True)[: len(curve.slopes)]
    ends = dict(zip(curve.slopes, end, strict=True))
    slopes = {x: roots.named(slope.xreplace(ends)) for x, slope in curve.slopes.items()}
    # Near rest, a flat store magnifies the tolerance. If that is all that keeps it from rest, it goes there.
    lags = [roots.named(ends[x] / slopes[x]) for x in flat]
    return {
        x: sp.Piecewise(
            *((ends[x] - lag * slopes[x], (ends[s] >= 1) & (abs(lag) < TOLERANCE)) for lag in lags),
            (ends[x], ends[s] >= 1),
            (sp.nan, True),
        )
        for x in pushes
    }


class _Curve:
    def __init__(self, slopes: Formulas, roots: Roots) -> None:
        self.slopes, self.named = slopes, roots.named

    def stride(self, carried: sp.Matrix) -> sp.Matrix:
        """One turn of the loop, which carries the point, the squared scale of each state, and a length."""
        *before, wanted = carried
        point, scales = before[: len(self.slopes)], before[len(self.slopes) :]
        # A state is measured against the values that it has taken, whatever its unit.
        scales = [self.named(scale + x**2) for scale, x in zip(scales, point[1:], strict=True)]
        weights = [sp.S.One, *(self.named(sp.sqrt(scale) / (scale + TINY)) for scale in scales)]
        s, tangents = point[0], [self._tangent(point, weights)]
        h = self.named(sp.Min(wanted, LONGEST / tangents[0][0], (1 - s) / tangents[0][0], evaluate=False))
        for row in EXPLICIT.a[1 : EXPLICIT.result]:
            tangents.append(self._tangent(self._moved(point, h, row, tangents), weights))
        ahead = self._moved(point, h, EXPLICIT.a[EXPLICIT.result], tangents)
        miss = self._miss(point, ahead, h, tangents)
        # A NaN fails each comparison: a stride that leaves the domain is tried again, shorter.
        is_kept = (miss < 1) & (ahead[0] < 1 + ARRIVAL)
        growth = sp.Piecewise(
            ((1 - s) / (ahead[0] - s), (miss < 1) & ~is_kept),
            (0.9 * (miss + 1e-8) ** (-1 / 12), miss < 1e8),
            (0.2, True),
        )
        reached = self.named(sp.Piecewise((1, ahead[0] > 1 - ARRIVAL), (ahead[0], True)))
        pairs = zip([*ahead[1:], *scales], before[1:], strict=True)
        return sp.Matrix(
            [
                sp.Piecewise((reached, is_kept), (s, h > SHORTEST * s), (sp.nan, True)),
                *(sp.Piecewise((new, is_kept), (old, True)) for new, old in pairs),
                h * self.named(growth),
            ]
        )

    def _miss(self, point: Point, ahead: Point, h: sp.Expr, tangents: Sequence[Point]) -> sp.Expr:
        """The squared error over the tolerance. Each state is its own scale, down to its push's round-off."""
        errors = self._moved([0] * len(point), h / TOLERANCE, EXPLICIT.estimates[-1], tangents)
        here, advance = dict(zip(self.slopes, ahead, strict=True)), h * tangents[-1][0]
        sizes = [
            old**2 + new**2 + advance**2 * squared_size(slope).xreplace(here) + TINY
            for old, new, slope in zip(point, ahead, self.slopes.values(), strict=True)
        ]
        return self.named(sum(error**2 / size for error, size in zip(errors, sizes, strict=True)))

    def _tangent(self, point: Point, weights: Point) -> Point:
        here = dict(zip(self.slopes, point, strict=True))
        slopes = [sp.S.One, *(self.named(slope.xreplace(here)) for slope in [*self.slopes.values()][1:])]
        squares = ((weight * slope) ** 2 for weight, slope in zip(weights, slopes, strict=True))
        pace = self.named(1 / sp.sqrt(sp.Add(*squares)))
        return [pace, *(self.named(pace * slope) for slope in slopes[1:])]

    def _moved(self, point: Point, h: sp.Expr, row: Iterable[float], tangents: Sequence[Point]) -> Point:
        terms = [(float(weight), tangent) for weight, tangent in zip(row, tangents, strict=False) if weight]
        return [
            self.named(x + h * sp.Add(*(w * tangent[i] for w, tangent in terms))) for i, x in enumerate(point)
        ]
