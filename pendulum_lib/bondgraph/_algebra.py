"""Questions about a formula, answered without simplifying it."""

import zlib
from functools import lru_cache

import sympy as sp

Formulas = dict[sp.Symbol, sp.Expr]

DIGITS = 120
ZERO = 1e-90
SATURATED = 10  # for the argument of exp or tanh
STEPS = (sp.sign, sp.Heaviside, sp.floor)
KINKS = (*STEPS, sp.Max, sp.Min)


class _Abs(sp.Function):
    """SymPy's own takes the root or the logarithm of a real symbol for a complex number."""

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.sign(self.args[0])


@lru_cache(maxsize=20_000)
def partial(expression: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
    """A derivative in which every symbol is real. It leaves out the impulses, which `jumps` gives."""
    if symbol not in expression.free_symbols:
        return sp.S.Zero
    # Term by term, so that the cache serves: SymPy's diff is slow to start.
    parts = expression.args
    if expression.is_Add:
        return sp.Add(*(partial(term, symbol) for term in parts))
    if expression.is_Mul:
        slopes = enumerate(partial(factor, symbol) for factor in parts)
        return sp.Add(*(sp.Mul(*parts[:i], slope, *parts[i + 1 :]) for i, slope in slopes if slope != 0))
    if expression.is_Pow and expression.exp.is_Integer:
        return sp.Mul(
            expression.exp, expression.base ** (expression.exp - 1), partial(expression.base, symbol)
        )
    if not expression.has(sp.Abs, sp.re, *STEPS):
        return expression.diff(symbol)
    real = {each: sp.Dummy(real=True) for each in expression.atoms(sp.Symbol, *STEPS) | {symbol}}
    slope = expression.xreplace(real).replace(sp.Abs, _Abs).diff(real[symbol]).replace(_Abs, sp.Abs)
    return slope.xreplace({dummy: each for each, dummy in real.items()})


def jumps(expression: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """The steps that make it jump, and its derivative by each. x*sign(x) has none, and x/abs(x) has one."""
    if not expression.has(sp.Abs, *STEPS):
        return {}
    expression = expression.replace(sp.Abs, lambda x: x * sp.sign(x))
    held = {step: sp.Dummy(real=True) for step in sp.ordered(expression.atoms(*STEPS))}
    frozen, released = expression.xreplace(held), {dummy: step for step, dummy in held.items()}
    found = {}
    for step, dummy in held.items():
        slope = partial(frozen, dummy)
        if not (slope == 0 or _vanishes_at_its_edge(slope, step.args[0].xreplace(held), step)):
            found[step] = slope.xreplace(released)
    return found


def _vanishes_at_its_edge(slope: sp.Expr, argument: sp.Expr, step: sp.Expr) -> bool:
    if isinstance(step, sp.floor):
        return False
    edges = [(argument, 0)]
    for x in argument.free_symbols:
        if (gain := partial(argument, x)) != 0 and not gain.has(x):
            edges.append((x, -argument.xreplace({x: sp.S.Zero}) / gain))
    return any(vanishes(slope.subs(*edge)) for edge in edges)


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
        return _arbitrary(expression.name, getattr(expression, "dummy_index", 0))
    arguments = [_sample(each) for each in expression.args]
    # step(t - 5), or a narrow pulse, is zero at this point but not at all of them.
    is_flat = isinstance(expression, sp.exp | sp.tanh) and abs(complex(arguments[0])) > SATURATED
    if is_flat or isinstance(expression, KINKS):
        return _arbitrary(type(expression).__name__, sp.Add(*arguments))
    if isinstance(expression, sp.Abs):
        return arguments[0] * _arbitrary("sign", arguments[0])
    return expression.func(*arguments) if arguments else expression


def _arbitrary(name: str, seed: sp.Expr) -> sp.Expr:
    return 1 + sp.sin(sp.Float(zlib.crc32(name.encode()), DIGITS) + seed) / 2


@lru_cache(maxsize=20_000)
def size_of(expression: sp.Expr) -> int:
    """The nodes of its tree."""
    return 1 + sum(map(size_of, expression.args))
