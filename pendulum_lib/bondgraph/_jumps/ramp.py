"""Jumps that no conserved quantity settles, followed along a ramp.

Time stands still while a step goes from one level to the next, so only the terms in its derivative move the
states: dx/ds = push(x, s), for s from 0 to 1. That curve is followed within the reset, with the coefficients
of the default integrator. Strides are measured along it: dx/ds is infinite where a flat store is at rest.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import sympy as sp

from ...simulation.tables import EXPLICIT
from .._algebra import Formulas
from .roots import NUDGE, TINY, TOLERANCE, Roots, is_flat, squared_size

MOST_STRIDES = 10_000
LONGEST = 1 / 8  # of the ramp
SHORTEST = 1e-16  # of the way already made
ARRIVAL = 1e-13  # from the end of the ramp, past which a law may not be defined
S = sp.Dummy("s")


def followed(
    pushes: Formulas, held: sp.Symbol, level: sp.Expr, ties: Formulas, roots: Roots, start: Formulas
) -> Formulas:
    """The states once `held` has reached `level`, or NaN if they cannot follow it within the tolerance.

    They set out, and so does `held`, from their present values unless `start` gives others.
    """
    # Each state is counted from where its store is flat: near there, its own digits would be too few.
    rests = {x: _rest(ties[x], x, pushes) if x in ties else sp.S.Zero for x in pushes}
    shifted = {x: x + rest for x, rest in rests.items()}
    pushes, ties = ({x: value.xreplace(shifted) for x, value in each.items()} for each in (pushes, ties))
    if any(rest != 0 for rest in rests.values()):
        pushes = {x: sp.cancel(push) for x, push in pushes.items()}
    low, first = held.xreplace(start), [x.xreplace(start) - rest for x, rest in rests.items()]
    tied, rise = [x for x in ties if x in pushes], roots.named(level - low)
    flat = [x for x in tied if is_flat([ties[x]], [x])]
    along = {x: x + NUDGE for x in flat} | {held: low + S * rise}
    slopes = {S: sp.S.One} | {x: rise * push.xreplace(along) for x, push in pushes.items()}
    outset = sp.Matrix([0, *first, *[0] * len(tied), LONGEST])
    last = roots.repeated(MOST_STRIDES, _Curve(slopes, tied, roots.named).stride, outset, until_one=True)
    ends = dict(zip(slopes, last, strict=False))
    # Near rest, a flat store magnifies the tolerance. If only that keeps it from rest, it goes there, and the
    # other states follow it along the tangent.
    lags = {x: roots.named((x / slopes[x]).xreplace(ends)) for x in flat}
    rested = {}
    for x in pushes:
        own = [lags[x]] if x in lags else lags.values()
        options = [((x - lag * slopes[x]).xreplace(ends), abs(lag) < TOLERANCE) for lag in own]
        rested[x] = sp.Piecewise(*options, (ends[x], True))
    return {x: sp.Piecewise((rested[x] + rests[x], ends[S] >= 1), (sp.nan, True)) for x in pushes}


def _rest(tie: sp.Expr, x: sp.Symbol, states: Iterable[sp.Symbol]) -> sp.Expr:
    """The c of a store whose energy is flat at x = c, as (x − c)⁴ is, and otherwise 0."""
    places = (x - way * total for total in sorted(tie.atoms(sp.Add), key=str) for way in (1, -1))
    flat = (c for c in places if not c.has(*states) and is_flat([tie.xreplace({x: x + c})], [x]))
    return sp.S.Zero if is_flat([tie], [x]) else next(flat, sp.S.Zero)


@dataclass(frozen=True)
class _Curve:
    """A point gives a value to s and to each state. Lengths count s and the `tied` states."""

    slopes: Formulas
    tied: Sequence[sp.Symbol]
    named: Callable[[sp.Expr], sp.Expr]

    def stride(self, carried: sp.Matrix) -> sp.Matrix:
        """One turn of the loop. It carries the point, the squared scale of each tied state, and a length."""
        s, *others, wanted = carried
        point = dict(zip(self.slopes, carried, strict=False))
        # A state is measured against the values that it has taken, whatever its unit.
        olds = zip(self.tied, others[len(point) - 1 :], strict=True)
        scales = {x: self.named(old + point[x] ** 2) for x, old in olds}
        weights = {x: self.named(sp.sqrt(scale) / (scale + TINY)) for x, scale in scales.items()}
        tangents = [first := self._tangent(point, weights)]
        h = self.named(sp.Min(wanted, LONGEST / first[S], (1 - s) / first[S], evaluate=False))
        for row in EXPLICIT.a[1 : EXPLICIT.result]:
            tangents.append(self._tangent(self._moved(point, h, row, tangents), weights))
        ahead = self._moved(point, h, EXPLICIT.a[EXPLICIT.result], tangents)
        miss, (reached, *states) = self._miss(point, ahead, h, tangents), ahead.values()
        # A NaN fails each comparison: a stride that leaves the domain is tried again, shorter.
        is_kept = (miss < 1) & (reached < 1 + ARRIVAL)
        growth = sp.Piecewise(
            ((1 - s) / (reached - s), (miss < 1) & ~is_kept),
            (0.9 * (miss + 1e-8) ** (-1 / 12), miss < 1e8),
            (0.2, True),
        )
        reached = self.named(sp.Piecewise((1, reached > 1 - ARRIVAL), (reached, True)))
        s = sp.Piecewise((reached, is_kept), (s, h > SHORTEST * s), (sp.nan, True))
        pairs = zip([*states, *scales.values()], others, strict=True)
        others = [sp.Piecewise((new, is_kept), (old, True)) for new, old in pairs]
        return sp.Matrix([s, *others, h * self.named(growth)])

    def _tangent(self, point: Formulas, weights: Formulas) -> Formulas:
        slopes = {
            x: slope if x == S else self.named(slope.xreplace(point)) for x, slope in self.slopes.items()
        }
        if not weights:
            return slopes
        pace = self.named(1 / sp.sqrt(1 + sum((weight * slopes[x]) ** 2 for x, weight in weights.items())))
        return {x: pace if x == S else self.named(pace * slope) for x, slope in slopes.items()}

    def _moved(
        self, point: Formulas, h: sp.Expr, row: Iterable[float], tangents: Sequence[Formulas]
    ) -> Formulas:
        terms = [(float(weight), tangent) for weight, tangent in zip(row, tangents, strict=False) if weight]
        return {x: self.named(point[x] + h * sp.Add(*(w * each[x] for w, each in terms))) for x in point}

    def _miss(self, point: Formulas, ahead: Formulas, h: sp.Expr, tangents: Sequence[Formulas]) -> sp.Expr:
        """The squared error over the tolerance. Each state is its own scale, down to its push's round-off."""
        errors = self._moved(dict.fromkeys(point, 0), h / TOLERANCE, EXPLICIT.estimates[-1], tangents)
        noises = {x: (h * tangents[-1][S]) ** 2 * squared_size(self.slopes[x]).xreplace(ahead) for x in point}
        return self.named(
            sum(errors[x] ** 2 / (point[x] ** 2 + ahead[x] ** 2 + noises[x] + TINY) for x in point)
        )
