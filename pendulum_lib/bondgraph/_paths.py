"""Jumps that no conserved quantity settles, followed along a ramp.

Time stands still while a step goes from one level to the next, so only the terms in its derivative move the
states: dx/ds = push(x, s). That is integrated within the reset, by the method of order 8 of Dormand-Prince.
"""

from collections.abc import Iterable

import sympy as sp
from scipy.integrate import DOP853

from ._gears import Formulas
from ._roots import TINY, TOLERANCE, Roots, squared_size

MOST_STRIDES = 10_000
LONGEST = 1 / 8  # of the ramp
SHORTEST = 1e-16  # of the way already made


def followed(pushes: Formulas, held: sp.Symbol, level: sp.Expr, roots: Roots, start: Formulas) -> Formulas:
    """The states once `held` has reached `level`, or NaN if they cannot follow it within the tolerance.

    They set out, and so does `held`, from their present values unless `start` gives others.
    """
    low, *first = (x.xreplace(start) for x in (held, *pushes))

    def total(weights: Iterable[float], slopes: list[sp.Matrix]) -> sp.Matrix:
        terms = (float(weight) * slope for weight, slope in zip(weights, slopes, strict=False))
        return sum(terms, sp.zeros(len(pushes), 1))

    def stride(point: sp.Matrix) -> sp.Matrix:
        s, wanted, x = point[0], point[1], point[2:, :]
        h, rise = roots.named(sp.Min(wanted, LONGEST, 1 - s, evaluate=False)), roots.named(level - low)
        slopes: list[sp.Matrix] = []
        for weights, share in zip(DOP853.A, DOP853.C, strict=True):
            stage = (x + h * rise * total(weights, slopes)).applyfunc(roots.named)
            here = dict(zip(pushes, stage, strict=True))
            here[held] = roots.named(low + (s + float(share) * h) * rise)
            slopes.append(sp.Matrix([roots.named(push.xreplace(here)) for push in pushes.values()]))
        ahead = (x + h * rise * total(DOP853.B, slopes)).applyfunc(roots.named)
        # Each state is its own scale, whatever its unit, down to the round-off of its push.
        sizes = [
            old**2 + new**2 + (h * rise) ** 2 * squared_size(push).xreplace(here) + TINY
            for old, new, push in zip(x, ahead, pushes.values(), strict=True)
        ]
        errors = h * rise * total(DOP853.E5, slopes) / TOLERANCE
        miss = roots.named(sum(error**2 / size for error, size in zip(errors, sizes, strict=True)))
        # A NaN fails each comparison: a stride that leaves the domain is tried again, shorter.
        return sp.Matrix(
            [
                sp.Piecewise((s + h, miss < 1), (s, h > SHORTEST * s), (sp.nan, True)),
                h * sp.Piecewise((0.9 * (miss + 1e-8) ** (-1 / 12), miss < 1e8), (0.2, True)),
                *(sp.Piecewise((new, miss < 1), (old, True)) for old, new in zip(x, ahead, strict=True)),
            ]
        )

    s, _, *ends = roots.repeated(MOST_STRIDES, stride, sp.Matrix([0, LONGEST, *first]), until_one=True)
    return {x: sp.Piecewise((end, s >= 1), (sp.nan, True)) for x, end in zip(pushes, ends, strict=True)}
