"""Three questions about a formula, answered without simplifying it."""

import zlib
from functools import lru_cache

import sympy as sp

DIGITS = 120
ZERO = 1e-90


def partial(expression: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
    """A derivative in which every symbol is real, as abs and sign need. Jumps count for nothing."""
    if not expression.has(sp.Abs, sp.sign):
        return expression.diff(symbol)
    real = {each: sp.Dummy(real=True) for each in expression.free_symbols | {symbol}}
    smooth = expression.xreplace(real).diff(real[symbol]).replace(sp.DiracDelta, lambda *_: 0)
    return smooth.xreplace({dummy: each for each, dummy in real.items()})


def vanishes(expression: sp.Expr) -> bool:
    """Whether it is zero for all values, judged at one point with many digits."""
    if expression.is_Atom:
        return expression == 0
    magnitude = abs(_sample(expression).evalf(DIGITS))
    return bool(magnitude.is_finite and magnitude < ZERO)


# Cached, since the formulas of a graph share most of their terms.
@lru_cache(maxsize=20_000)
def _sample(expression: sp.Expr) -> sp.Expr:
    if expression.is_Symbol:
        seed = zlib.crc32(expression.name.encode()) + getattr(expression, "dummy_index", 0)
        return 1 + sp.sin(sp.Float(seed, DIGITS)) / 2
    return expression.func(*map(_sample, expression.args)) if expression.args else expression


@lru_cache(maxsize=20_000)
def size_of(expression: sp.Expr) -> int:
    """The nodes of its tree."""
    return 1 + sum(map(size_of, expression.args))
