"""Exact elimination on sparse rows of polynomials, in p and in the parameters that have no value.

No fraction is ever formed and nothing is rounded, so a pole at zero is at zero, and a common factor cancels.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from sympy.polys.densebasic import dup_strip
from sympy.polys.euclidtools import dup_gcd
from sympy.polys.rings import PolyElement

MOST_TERMS = 500
MOST_PRODUCTS = 20_000  # of two terms, in one multiplication
MOST_LETTERS = 10  # SymPy's gcd takes two or three times longer with each


class TooManyTerms(ValueError):
    def __init__(self) -> None:
        super().__init__(
            f"En lettres, le calcul de cette fonction de transfert dépasse {MOST_TERMS} termes : "
            "donnez leurs valeurs aux paramètres pour l'obtenir en nombres."
        )


@dataclass(eq=False)
class Row:
    """The equation Σ entry·unknown = 0. Since it was written, it was divided by each factor to its power."""

    entries: dict[Hashable, PolyElement]
    divisors: Counter[PolyElement] = field(default_factory=Counter)

    def divide_out(self) -> None:
        self.entries = {x: entry for x, entry in self.entries.items() if entry}
        if self.entries and (factor := common_factor(self.entries.values())) != 1:
            self.entries = {x: quotient(entry, factor) for x, entry in self.entries.items()}
            self.divisors[factor] += 1

    def cancel(self, x: Hashable, pivot: "Row") -> None:
        mine, its, zero = self.entries[x], pivot.entries[x], pivot.entries[x].ring.zero
        self.entries = {
            y: times(its, self.entries.get(y, zero)) - times(mine, pivot.entries.get(y, zero))
            for y in self.entries | pivot.entries
            if y != x
        }
        self.divisors[its] -= 1
        self.divide_out()


def eliminated(rows: Sequence[Row], kept: set[Hashable]) -> tuple[list[Row], Counter[PolyElement]]:
    """The rows that tie the `kept` unknowns alone, and the factors of the determinant of the others."""
    holders: dict[Hashable, dict[Row, None]] = defaultdict(dict)
    determinant: Counter[PolyElement] = Counter()
    costs: dict[Row, tuple[int, int]] = {}

    def enter(row: Row) -> None:
        for x in (unknowns := [x for x in row.entries if x not in kept]):
            holders[x][row] = None
        if unknowns:
            costs[row] = len(unknowns), sum(map(len, row.entries.values()))

    def leave(row: Row) -> None:
        del costs[row]
        for x in row.entries:
            holders[x].pop(row, None)

    for row in rows:
        row.divide_out()
        enter(row)
    # The shortest row first: along a tree, this combines impedances from the leaves, as one does by hand.
    while costs:
        leave(pivot := min(costs, key=costs.__getitem__))
        x = min((x for x in pivot.entries if x not in kept), key=lambda x: len(holders[x]))
        for row in list(holders[x]):
            leave(row)
            row.cancel(x, pivot)
            enter(row)
        determinant.update(pivot.divisors)
        determinant[pivot.entries[x]] += 1
        pivot.entries = {}
    return [row for row in rows if row.entries], determinant


def times(first: PolyElement, second: PolyElement) -> PolyElement:
    has_letters = first.ring.ngens > 1
    if has_letters and len(first) * len(second) > MOST_PRODUCTS:
        raise TooManyTerms
    if len(product := first * second) > MOST_TERMS and has_letters:
        raise TooManyTerms
    return product


def quotient(multiple: PolyElement, factor: PolyElement) -> PolyElement:
    return multiple.quo_term(factor.LT) if len(factor) == 1 else multiple.exquo(factor)


def common_factor(polynomials: Iterable[PolyElement]) -> PolyElement:
    """Their greatest common divisor. None is zero."""
    given = sorted(polynomials, key=len)
    ring = given[0].ring
    powers = tuple(map(min, zip(*(monomial for each in given for monomial in each), strict=True)))
    term = ring.term_new(powers, math.gcd(*(number for each in given for number in each.values())))
    if len(given[0]) == 1 or not (shared := _shared_letters(given)):
        return term
    # The divisor has no other letter, so it divides what multiplies each product of the others.
    parts: dict[Hashable, dict[tuple[int, ...], int]] = defaultdict(dict)
    for rank, each in enumerate(given):
        for monomial, number in each.items():
            others = tuple(n for i, n in enumerate(monomial) if i not in shared)
            parts[rank, others][tuple(n * (i in shared) for i, n in enumerate(monomial))] = number
    divisor, *multiples = (_bare(ring(part)) for part in sorted(parts.values(), key=len))
    for multiple in multiples:
        if multiple.rem(divisor):
            if len(shared) > MOST_LETTERS:
                raise TooManyTerms
            divisor = divisor.gcd(multiple)
    return term * divisor


def _bare(polynomial: PolyElement) -> PolyElement:
    """Without the term that divides all of its own."""
    powers = tuple(map(min, zip(*polynomial, strict=True)))
    return polynomial.quo_term((powers, math.gcd(*polynomial.values())))


def _shared_letters(polynomials: Sequence[PolyElement]) -> set[int]:
    """The ranks of those in which they have a common factor, once the other letters are arbitrary numbers."""
    ring, bare = polynomials[0].ring, [_bare(each) for each in polynomials]
    if ring.ngens == 1:
        return {0}
    point = random.Random(0).sample(range(2**20, 2**30), ring.ngens)
    terms = [[(m, c * math.prod(map(pow, point, m))) for m, c in each.items()] for each in bare]
    shared = set()
    for i, degrees in enumerate(zip(*(each.degrees() for each in bare), strict=True)):
        if min(degrees) > 0:
            divisor: list[int] = []
            for degree, values in zip(degrees, terms, strict=True):
                image = [0] * (degree + 1)
                for monomial, value in values:
                    image[degree - monomial[i]] += value
                divisor = dup_gcd(divisor, dup_strip(image), ring.domain)
            shared |= {i} if len(divisor) > 1 else set()
    return shared
