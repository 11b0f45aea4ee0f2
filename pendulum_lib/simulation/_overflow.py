"""Rewrite products of exponentials, so that a sigmoid's slope or 1/cosh² is not ∞/∞ in its tails."""

from functools import reduce

import sympy as sp

HUGE = 20  # the logarithm of a factor that belongs in an exponent


class exp(sp.Function):
    """Prints as SymPy's own, which turns exp(5000.0 − t) into a factor that no float can hold."""


class Shift(sp.Function):
    """The greater of two exponents. It is added and taken away again, so its corner is of no account."""


def without_overflow(value: sp.Expr) -> sp.Expr:
    if not value.has(sp.exp, sp.sinh, sp.cosh):
        return value
    return value.replace(lambda part: part.is_Mul, _gathered)


def _gathered(product: sp.Mul) -> sp.Expr:
    exponents = [_split(factor)[1] for factor in product.args]
    growing = [factor for factor, exponent in zip(product.args, exponents, strict=True) if exponent != 0]
    first = product.args[0]
    if growing and first.is_Float and abs(size := sp.log(abs(first))) > HUGE:
        return sp.sign(first) * _joined(*_split(product / first), size)
    if len(growing) > 1 and any(factor.is_Pow and factor.exp.is_negative for factor in growing):
        return _joined(*_split(product))
    return product


def _joined(rest: sp.Expr, *exponents: sp.Expr) -> sp.Expr:
    exponent = sp.Add(*exponents)
    return rest if exponent == 0 else rest * exp(exponent)


def _split(value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """a and u, such that `value` is a·exp(u) and a does not grow exponentially."""
    if isinstance(value, exp | sp.exp):
        return sp.S.One, value.args[0]
    if isinstance(value, sp.cosh | sp.sinh):
        u = value.args[0]
        rest, exponent = _split((exp(u) + exp(-u)) / 2)
        return (rest if isinstance(value, sp.cosh) else rest * sp.tanh(u)), exponent
    if value.is_Pow and value.exp.is_number:
        rest, exponent = _split(value.base)
        return rest**value.exp, exponent * value.exp
    if not ((value.is_Mul or value.is_Add) and value.has(exp, sp.exp, sp.sinh, sp.cosh)):
        return value, sp.S.Zero
    rests, exponents = zip(*map(_split, value.args), strict=True)
    if value.is_Mul:
        return sp.Mul(*rests), sp.Add(*exponents)
    top = reduce(Shift, dict.fromkeys(exponents))
    return sp.Add(*(_joined(rest, each - top) for rest, each in zip(rests, exponents, strict=True))), top
