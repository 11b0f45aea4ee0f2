"""Questions about a formula that are settled in numbers, at values with nothing special about them."""

import cmath
import math
import zlib
from collections.abc import Callable, Mapping
from functools import cache, reduce
from operator import mul

import numpy as np
import sympy as sp

TINY = 1e-10
# SymPy's own evaluation is a hundred times slower.
OPERATIONS: dict[type, Callable[[list[complex]], complex]] = {
    sp.Add: sum,
    sp.Mul: lambda factors: reduce(mul, factors),
    sp.Pow: lambda pair: pair[0] ** pair[1],
    sp.sin: lambda angle: cmath.sin(*angle),
    sp.cos: lambda angle: cmath.cos(*angle),
    sp.atan2: lambda pair: cmath.nan if any(x.imag for x in pair) else math.atan2(*(x.real for x in pair)),
}


@cache
def sample(name: str) -> float:
    """Between 0.4 and 1.4, and always the same."""
    return 0.4 + float(np.random.default_rng(zlib.crc32(name.encode())).random())


def value_of(expression: sp.Expr, values: Mapping[str, float] | None = None) -> complex:
    """Symbols that `values` leaves out take their sample."""
    if expression.is_Symbol:
        return (values or {}).get(expression.name, sample(expression.name))
    if expression.is_Number:
        return float(expression)
    if expression.func in OPERATIONS:
        return OPERATIONS[expression.func]([value_of(part, values) for part in expression.args])
    return complex(expression.xreplace({s: sp.sympify(value_of(s, values)) for s in expression.free_symbols}))


def vanishes(
    expression: sp.Expr, beside: sp.Expr | None = None, values: Mapping[str, float] | None = None
) -> bool:
    """Whether it is zero but for round-off, compared with its own terms or with `beside`."""
    if expression == 0:
        return True
    terms = [value_of(term, values) for term in sp.Add.make_args(expression)]
    scale = max(map(abs, terms)) if beside is None else abs(value_of(beside))
    return abs(sum(terms)) <= TINY * scale


def rank(rows: np.ndarray) -> int:
    """With rows and columns brought to one size first, so that units and large ratios do not matter."""
    for _ in range(8):
        for axis in (0, 1):
            sizes = np.sqrt(abs(rows).max(axis=axis, keepdims=True, initial=0))
            rows = rows / np.where(sizes > 0, sizes, 1)
    return int(np.linalg.matrix_rank(rows, tol=TINY)) if rows.size else 0
