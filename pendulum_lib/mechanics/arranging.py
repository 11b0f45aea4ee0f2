"""A sum of products, factored as a careful hand would."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, reduce

import sympy as sp

from .polynomials import FACTORS, Monomial, Number, Polynomial, product, without

MASS, INERTIA, CONSTANT, VARIABLE, RATE, ACCELERATION, FUNCTION = range(7)
LONGEST_SEARCH = 40  # terms, among which to look for a square


@cache
def role(factor: sp.Expr) -> int:
    """The place of a factor in a product. It is guessed from its name, and changes only how that reads."""
    base = factor.as_base_exp()[0]
    if not base.is_Symbol:
        return CONSTANT if base.is_number or base.is_Add else FUNCTION
    patterns = {
        ACCELERATION: r".*_ddot",
        RATE: r".*_dot",
        MASS: r"[mM](\d.*|_.*|[a-t])?",
        INERTIA: r"[A-FIJ](\d+|_.*)?",
        VARIABLE: r"(lambda|mu|theta|phi|varphi|psi|alpha|beta|[xyzq])(\d.*|_.*)?",
    }
    return next((found for found, pattern in patterns.items() if re.fullmatch(pattern, base.name)), CONSTANT)


def arranged(value: sp.Expr | Polynomial) -> sp.Expr:
    """The same value with each acceleration written once, and common factors and squares brought out.

    >>> m, R, L, J, a = sp.symbols("m R L J theta_ddot")
    >>> arranged(J * a + m * R**2 * a + 2 * m * R * L * a + m * L**2 * a)
    theta_ddot*(J + m*(L + R)**2)
    """
    terms = value if isinstance(value, Polynomial) else Polynomial.of(value)
    return _arranged(frozenset((monomial, number, type(number)) for monomial, number in terms))


def signed(value: sp.Expr) -> sp.Expr:
    """The same value, in which a bracket whose terms are all negative has given its sign to its product.

    >>> m, a, b = sp.symbols("m a b")
    >>> signed(1 - m * (-a - b))
    m*(a + b) + 1
    """
    if value.is_Add:
        terms = tuple(map(signed, value.args))
        return value if terms == value.args else sp.Add(*terms)
    sign, factors = 1, []
    for factor in sp.Mul.make_args(value):
        base, power = factor.as_base_exp()
        if base.is_Add and power.is_Integer:
            inside = signed(base)
            if all(term.as_coeff_Mul()[0] < 0 for term in sp.Add.make_args(inside)):
                sign, inside = sign * (-1) ** power, -inside
            factor = factor if inside == base else inside**power
        factors.append(factor)
    return value if tuple(factors) == sp.Mul.make_args(value) else sp.Mul(sign, *factors)


@lru_cache(maxsize=4096)
def _arranged(terms: frozenset[tuple[Monomial, Number, type]]) -> sp.Expr:
    whole = Polynomial((monomial, number) for monomial, number, _ in terms).simplified()
    accelerations = sorted((r for r in whole.factors if role(FACTORS[r]) == ACCELERATION), key=_order)
    if not accelerations:
        return _nested(whole)
    forms = [_factored(whole, _by_acceleration)]
    if len(whole) > LONGEST_SEARCH:
        return forms[0]
    # Leaving some accelerations inside a common factor may be shorter still.
    forms += [_nested(whole), *(_by_acceleration(whole, {rank}) for rank in accelerations)]
    return min((form for form in forms if _has_once(form, accelerations)), key=_length, default=forms[0])


def _has_once(form: sp.Expr, ranks: list[int]) -> bool:
    uses = Counter(sp.preorder_traversal(form))
    return all(uses[FACTORS[rank]] == 1 for rank in ranks)


def _length(expression: sp.Expr) -> int:
    return sum(map(_length, expression.args)) if expression.args else 1


def _by_acceleration(whole: Polynomial, only: set[int] | None = None) -> sp.Expr:
    groups = defaultdict(list)
    for monomial, number in whole:
        key = tuple(
            rank for rank in monomial if role(FACTORS[rank]) == ACCELERATION and rank in (only or monomial)
        )
        groups[key].append((monomial, number))
    return sp.Add(*(_nested(Polynomial(terms)) for terms in groups.values()))


def _nested(whole: Polynomial) -> sp.Expr:
    return _factored(whole, _split) if len(whole) > 1 else whole.expr


def _factored(whole: Polynomial, inside: Callable[[Polynomial], sp.Expr]) -> sp.Expr:
    """What all the terms share, times `inside` of the rest."""
    shared = tuple(reduce(Counter.__and__, map(Counter, whole.terms)).elements())
    numbers = list(whole.terms.values())
    content: Number = 1
    if shared and not any(isinstance(number, float) for number in numbers):
        exact = [Fraction(number) for number in numbers]
        below = math.gcd(*(n.denominator for n in exact))
        if below == 1 and 2 * sum(n.denominator == 2 for n in exact) > len(exact):
            below = 2  # the half of an energy
        content = Fraction(math.gcd(*(n.numerator for n in exact)), below)
    if shared and max(numbers) < 0:
        content = -content
    rest = Polynomial((without(m, shared), n if content == 1 else n / Fraction(content)) for m, n in whole)
    return product(shared, content, inside(rest))


def _split(whole: Polynomial) -> sp.Expr:
    """Take out squares, then the terms of one factor after another: a mass, or else the commonest."""
    cofactors: dict[sp.Expr, list[sp.Expr]] = defaultdict(list)
    while len(whole) > 1:
        if len(whole) <= LONGEST_SEARCH and (square := _square_in(whole)):
            weight, root = square
            part, whole = weight * _nested(root) ** 2, whole - root * root * weight
        else:
            counts = Counter(rank for monomial in whole.terms for rank in set(monomial))
            repeated = [
                rank for rank, count in counts.items() if count > 1 and not _ends_a_square(whole, rank, count)
            ]
            if not repeated:
                break
            best = min(repeated, key=lambda rank: (role(FACTORS[rank]) != MASS, -counts[rank], _order(rank)))
            part = _nested(Polynomial(term for term in whole if best in term[0]))
            whole = Polynomial(term for term in whole if best not in term[0])
        bracket = next((factor for factor in sp.Mul.make_args(part) if factor.is_Add), sp.S.One)
        cofactors[bracket].append(sp.Mul(*(factor for factor in sp.Mul.make_args(part) if factor != bracket)))
    return sp.Add(whole.expr, *(sp.Add(*factors) * bracket for bracket, factors in cofactors.items()))


def _ends_a_square(whole: Polynomial, rank: int, count: int) -> bool:
    """R² + l² − 2 R l sin θ reads better as it is than with R brought out."""
    return count == 2 and any(rank in m and m[::2] == m[1::2] for m in whole.terms)


@cache
def _order(rank: int) -> tuple[int, str]:
    return role(FACTORS[rank]), str(FACTORS[rank])


def _square_in(whole: Polynomial) -> tuple[Number, Polynomial] | None:
    """(k, a + b + …) if `whole` holds every term of k (a + b + …)²."""
    roots: list[Monomial] = [m[::2] for m in whole.terms if m[::2] == m[1::2]]
    roots.sort(key=lambda root: sorted(map(_order, root)))
    for i, first in enumerate(roots):
        weight = whole.terms[tuple(sorted(first * 2))]
        root = Polynomial([(first, 1)])
        for other in roots[i + 1 :]:
            cross = whole.terms.get(tuple(sorted(first + other)), 0)
            longer = root + Polynomial([(other, cross / Fraction(2) / weight)])
            if cross and all(whole.terms.get(m) == n for m, n in longer * longer * weight):
                root = longer
        if len(root) > 1:
            return weight, root
    return None
