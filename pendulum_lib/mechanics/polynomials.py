"""Sums of products, kept expanded, so that terms cancel as soon as they meet.

SymPy's expressions are some fifty times slower at this, and its rings must know every factor in advance.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

import sympy as sp

Number = int | Fraction | float
# The ranks of its factors in FACTORS, in order, a square counting twice.
Monomial = tuple[int, ...]
FACTORS: list[sp.Expr] = []
_RANKS: dict[sp.Expr, int] = {}
ROUND_OFF = 1e-13


def rank_of(factor: sp.Expr) -> int:
    if factor not in _RANKS:
        _RANKS[factor] = len(FACTORS)
        FACTORS.append(factor)
    return _RANKS[factor]


def without(monomial: Monomial, factors: Iterable[int]) -> Monomial:
    rest = list(monomial)
    for factor in factors:
        rest.remove(factor)
    return tuple(rest)


def product(monomial: Monomial, *more: sp.Expr | Number) -> sp.Expr:
    return sp.Mul(*(FACTORS[rank] for rank in monomial), *more)


class Polynomial:
    """Its factors are symbols, sines, inverses, or anything else that is neither a sum nor a product.

    >>> a, b = (Polynomial.of(symbol) for symbol in sp.symbols("a b"))
    >>> ((a + b) * (a - b)).expr
    a**2 - b**2
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, Number]] = ()) -> None:
        self.terms: dict[Monomial, Number] = {}
        for monomial, number in terms:
            total = self.terms.pop(monomial, 0) + number
            if total and not (type(total) is float and abs(total / number if number else 1) < ROUND_OFF):
                self.terms[monomial] = total

    @staticmethod
    @lru_cache(maxsize=8192, typed=True)
    def of(value: sp.Expr | int) -> "Polynomial":
        value = sp.sympify(value, strict=True)
        if value.is_Rational:
            return Polynomial([((), value.p if value.q == 1 else Fraction(value.p, value.q))])
        if value.is_Float:
            return Polynomial([((), float(value))])
        if value.is_Add:
            return Polynomial.sum(map(Polynomial.of, value.args))
        base, power = value.as_base_exp()
        if value.is_Mul:
            factors = value.args
        elif power.is_Integer and abs(power) > 1:
            factors = [base ** sp.sign(power)] * abs(power.p)
        else:
            return Polynomial([((rank_of(value),), 1)])
        result = Polynomial.of(factors[0])
        for factor in factors[1:]:
            result *= Polynomial.of(factor)
        return result

    @staticmethod
    def sum(parts: Iterable["Polynomial"]) -> "Polynomial":
        return Polynomial(term for part in parts for term in part)

    @property
    def expr(self) -> sp.Expr:
        return sp.Add(*(product(monomial, number) for monomial, number in self))

    @property
    def factors(self) -> set[int]:
        return {rank for monomial in self.terms for rank in monomial}

    def __iter__(self) -> Iterator[tuple[Monomial, Number]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.sum((self, other))

    def __neg__(self) -> "Polynomial":
        return self * -1

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial | Number") -> "Polynomial":
        if not isinstance(other, Polynomial):
            return Polynomial((monomial, number * other) for monomial, number in self)
        return Polynomial((tuple(sorted(a + b)), p * q) for a, p in self for b, q in other)

    def derived(self, rule: Callable[[sp.Expr], sp.Expr]) -> "Polynomial":
        """The derivative, where `rule` gives that of a factor."""
        slopes = {rank: Polynomial.of(rule(FACTORS[rank])) for rank in self.factors}
        return Polynomial(
            (tuple(sorted(monomial[:i] + monomial[i + 1 :] + inner)), number * slope)
            for monomial, number in self
            for i, rank in enumerate(monomial)
            for inner, slope in slopes[rank]
        )

    def simplified(self) -> "Polynomial":
        """With x/x = 1, and sin² + cos² = 1 wherever that saves a term."""
        shorter = self
        if any(FACTORS[rank].is_Pow for rank in self.factors):
            shorter = Polynomial.of(self.expr)
        trigonometric = [FACTORS[rank] for rank in shorter.factors if FACTORS[rank].func in (sp.sin, sp.cos)]
        angles = sorted({factor.args[0] for factor in trigonometric}, key=sp.default_sort_key)
        while True:
            count = len(shorter)
            for angle in angles:
                shorter = shorter._pythagoras(rank_of(sp.sin(angle)), rank_of(sp.cos(angle)))
            if len(shorter) == count:
                return shorter

    def _pythagoras(self, sine: int, cosine: int) -> "Polynomial":
        terms = dict(self.terms)
        rests = {without(m, (f, f)) for m in terms for f in (sine, cosine) if m.count(f) > 1}
        for rest in sorted(rests, key=lambda rest: (-len(rest), rest.count(sine), rest.count(cosine))):
            by_sine, by_cosine = (tuple(sorted((*rest, f, f))) for f in (sine, cosine))
            present = [monomial for monomial in (rest, by_sine, by_cosine) if monomial in terms]
            if len(present) < 2:
                continue
            plain, s, c = (terms.get(monomial, 0) for monomial in (rest, by_sine, by_cosine))
            forms = [
                Polynomial([(rest, plain), (rest, c), (by_sine, s), (by_sine, -c)]),
                Polynomial([(rest, plain), (rest, s), (by_cosine, c), (by_cosine, -s)]),
            ]
            if len(best := min(forms, key=len)) < len(present):
                for monomial in present:
                    del terms[monomial]
                terms |= best.terms
        return Polynomial(terms.items())
