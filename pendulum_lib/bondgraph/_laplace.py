"""The laws of a linear graph, with p in place of d/dt, solved for one output.

No state equation is needed, so a store in derivative causality or an algebraic loop is no special case.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import reduce

import sympy as sp
from sympy.polys.rings import PolyElement, PolyRing

from .. import french
from ..simulation import t
from ..simulation.quantities import as_real
from ._algebra import Formulas, vanishes
from ._elimination import linear_form
from ._inputs import driven
from ._jumps.start import start_of
from ._polynomials import Row, common_factor, eliminated, quotient, times
from ._zeros import Roots, roots
from .structure import JUNCTIONS, Bond, Structure
from .transfer import RENAMED_P, Transfer, missing_values, p, rational

LAPLACE = sp.Dummy("p")  # a state or a parameter may be named p
INPUT = "input"

Equation = Mapping[Hashable, sp.Expr]
Fraction = tuple[PolyElement, PolyElement]


class LinearModel:
    """`inputs` and `outputs` are names. `parameters` are those on which the poles may depend."""

    def __init__(self, graph: Structure, strokes: Mapping[Bond, bool]) -> None:
        self._driven = driven(graph, strokes)
        laws, signals = self._driven.laws, self._driven.signals
        residuals = [
            *(y - law for y, law in laws.explicit.items()),
            *(laws.implicit | laws.derivative).values(),
            *(LAPLACE * x - rate for x, rate in laws.rates.items()),
        ]
        columns = self._driven.unknowns | signals.keys()
        self._equations = [form[0] for each in residuals if (form := linear_form(each, columns))]
        junctions = {node: node.value[0] for node in graph.nodes if node.kind in JUNCTIONS}
        named = {x.name: x for x in (*junctions.values(), *laws.rates) if not x.is_Dummy}
        aliases = [(name, x) for node, x in junctions.items() for name in (node.label, node.written.name)]
        uses = Counter(name for name, _ in aliases)
        self._outputs = {name: x for name, x in aliases if name and uses[name] == 1} | named
        self.inputs, self.outputs = tuple(self._driven.labels), tuple(named)
        self.parameters = _names(c for row in self._equations for x, c in row.items() if x not in signals)
        everything = (c for row in (*self._equations, signals) for c in row.values())
        self._known = [*_names(everything), *(start_of(x).name for x in laws.rates)]

    def transfer(self, output: str, input: str | None = None, values: Mapping[str, float] = {}) -> Transfer:
        """From the first input, if none is named. A parameter that has no value stays a letter."""
        if not (y := self._outputs.get("".join(str(output).split()))):
            raise ValueError(french.unknown("Sortie du graphe", output, self.outputs))
        if input is None and not self.inputs:
            raise ValueError("Ce graphe n'a pas d'entrée : ajoutez-lui une source, Se ou Sf.")
        input = self.inputs[0] if input is None else str(input)
        rows = _rows(self._driven_by(self._driven.named(input)), self._exact(values))
        ties, _ = eliminated(rows, kept={y, INPUT})
        relation = next((row for row in ties if y in row.entries), None)
        for row in ties:
            if relation and row is not relation and y in row.entries:
                row.cancel(y, relation)
            if row.entries and row is not relation:
                raise ValueError(
                    f"Le reste du graphe empêche {input} de varier : cherchez une valeur nulle ou deux "
                    "sources qui se contredisent, et ajoutez-y un élément R."
                )
        if relation is None:
            raise ValueError(f"Le graphe ne détermine pas {output} : choisissez une autre sortie.")
        bottom = relation.entries[y]
        return _canonical(str(output), input, -relation.entries.get(INPUT, bottom.ring.zero), bottom)

    def poles(self, values: Mapping[str, float] = {}) -> Roots:
        """Those of the whole graph: the eigenvalues of A."""
        exact = self._exact(values)
        if missing := [name for name in self.parameters if name not in values]:
            raise missing_values(missing)
        _, factors = eliminated(_rows(self._driven_by({}), exact), kept=set())
        ring = PolyRing([LAPLACE], sp.ZZ)
        top, bottom = (
            math.prod(
                (f.primitive()[1] ** (sign * n) for f, n in factors.items() if sign * n > 0), start=ring.one
            )
            for sign in (1, -1)
        )
        return roots([sp.Integer(each) for each in reversed(top.exquo(bottom).to_dense())])

    def _driven_by(self, shares: Formulas) -> list[Equation]:
        """The other inputs are zero."""
        return [
            {x: slope for x, slope in row.items() if x not in self._driven.signals}
            | {INPUT: sp.Add(*(slope * shares[x] for x, slope in row.items() if x in shares))}
            for row in self._equations
        ]

    def _exact(self, values: Mapping[str, float]) -> Formulas:
        exact = {}
        for name, value in values.items():
            if name not in self._known:
                raise TypeError(french.unknown("Paramètre du graphe", name, self._known))
            if (number := as_real(value)) is None or not math.isfinite(number):
                raise ValueError(f"Le paramètre {name} vaut {value!r} : donnez un nombre réel fini.")
            exact[sp.Symbol(name)] = value if isinstance(value, sp.Rational) else _as_typed(number)
        return exact


def _as_typed(number: float) -> sp.Rational:
    """0.1 is one tenth, and 1/3 one third."""
    decimal = sp.Rational(repr(number))
    simple = decimal.limit_denominator(10**6)
    return simple if simple.p / simple.q == number and decimal.q > 10**12 else decimal


def _names(formulas: Iterable[sp.Expr]) -> tuple[str, ...]:
    return tuple(sorted({x.name for formula in formulas for x in formula.free_symbols - {LAPLACE, t}}))


def _leaves(formula: sp.Expr) -> Iterator[sp.Expr]:
    """What it is a rational function of."""
    if formula.is_Add or formula.is_Mul or (formula.is_Pow and formula.exp.is_Integer):
        for part in formula.args:
            yield from _leaves(part)
    else:
        yield formula


def _rows(equations: list[Equation], values: Formulas) -> list[Row]:
    """Each is multiplied by its denominators, so a resistance may be zero whatever its causality."""
    leaves = {x: x.xreplace(values) for row in equations for c in row.values() for x in _leaves(c)}
    for leaf, value in leaves.items():
        if value.is_number and not value.is_real:
            raise ValueError(f"Avec ces valeurs, {leaf} n'est pas un nombre réel fini : changez-les.")
    if all(value.is_number or value is LAPLACE for value in leaves.values()):
        leaves = {x: value if value is LAPLACE else rational(value) for x, value in leaves.items()}
    letters = {value for value in leaves.values() if not value.is_Rational} - {LAPLACE}
    ring = PolyRing([LAPLACE, *sp.ordered(letters)], sp.ZZ)
    generators = dict(zip(ring.symbols, ring.gens, strict=True))
    known = {
        x: (ring(value.p), ring(value.q)) if value.is_Rational else (generators[value], ring.one)
        for x, value in leaves.items()
    }
    rows = []
    for equation in equations:
        fractions = {x: _fraction(slope, known) for x, slope in equation.items()}
        bottoms = dict.fromkeys(bottom for _, bottom in fractions.values())
        entries = {
            x: reduce(times, (other for other in bottoms if other != bottom), top)
            for x, (top, bottom) in fractions.items()
        }
        if not all(bottoms) and not all(top or bottom for top, bottom in fractions.values()):
            raise ValueError("Avec ces valeurs, une étiquette vaut 0/0 : changez celles qui sont nulles.")
        rows.append(Row(entries))
    return rows


def _fraction(formula: sp.Expr, leaves: Mapping[sp.Expr, Fraction]) -> Fraction:
    if formula in leaves:
        return leaves[formula]
    if formula.is_Pow:
        parts = [_fraction(formula.base, leaves)[:: 1 if formula.exp > 0 else -1]] * abs(formula.exp.p)
    else:
        parts = [_fraction(part, leaves) for part in formula.args]
    top, bottom = parts[0]
    for above, below in parts[1:]:
        top = times(top, below) + times(above, bottom) if formula.is_Add else times(top, above)
        bottom = times(bottom, below)
    return top, bottom


def _canonical(output: str, input: str, top: PolyElement, bottom: PolyElement) -> Transfer:
    above, below = _by_power(top), _by_power(bottom)
    if not above:
        return Transfer(output, input, sp.S.Zero, 0, (sp.S.One,), (sp.S.One,))
    numerator, denominator = (
        tuple(_ratio(side.get(n, top.ring.zero), side[min(side)]) for n in range(min(side), max(side) + 1))
        for side in (above, below)
    )
    gain = _ratio(above[min(above)], below[min(below)])
    return Transfer(output, input, gain, min(below) - min(above), numerator, denominator)


def _by_power(polynomial: PolyElement) -> dict[int, PolyElement]:
    """Its coefficients in p. Those that a relation such as cos² + sin² = 1 cancels are left out."""
    coefficients = {n: polynomial.coeff_wrt(0, n) for n in {monomial[0] for monomial in polynomial}}
    if all(letter.is_Symbol for letter in polynomial.ring.symbols):
        return coefficients
    return {n: each for n, each in coefficients.items() if not vanishes(each.as_expr())}


def _ratio(top: PolyElement, bottom: PolyElement) -> sp.Expr:
    """In lowest terms, with the letters that a whole sum shares taken out of it."""
    if not top:
        return sp.S.Zero
    factor = common_factor([top, bottom])
    sides = [quotient(side, factor) for side in (top, bottom)]
    if sides[1].LC < 0:
        sides = [-side for side in sides]
    outside = [common_factor(side.ring.term_new(*term) for term in side.items()) for side in sides]
    letters = [letter.xreplace({p: RENAMED_P}) for letter in top.ring.symbols]
    a, b, c, d = (each.as_expr(*letters) for each in (*outside, *map(quotient, sides, outside)))
    number, rest = (a / b).as_coeff_Mul()
    rest = sp.Mul(rest, c, 1 / d)
    # SymPy would share the number among the terms of a sum.
    return sp.Mul(number, rest, evaluate=not rest.is_Add or abs(number) == 1)
