"""How gears, rolling and loops tie the coordinates together, and which of these remain free."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import sympy as sp
from sympy.simplify.fu import TR8

from .. import french
from ..mechanics import dot, time_derivative
from ..mechanics.arranging import arranged
from ..mechanics.polynomials import Polynomial
from ._contacts import Contact
from ._probing import rank, value_of, vanishes
from ._tree import MechanismError, Tree


class Ties:
    """Each contact of `working` has a row of `matrix`, whose product with the rates is zero.

    The others are `idle`: they do not show in the motion, and are hyperstatic unless they have a value.
    """

    def __init__(self, tree: Tree, contacts: Sequence[Contact], wanted: Sequence[sp.Symbol]) -> None:
        self._tree, self.coordinates = tree, tree.coordinates
        self.working: list[Contact] = []
        self.idle: list[Contact] = []
        self._led: dict[sp.Symbol, Ties] = {}
        rows = []
        for contact in contacts:
            efforts = (contact.action.effort(tree, tree.moved_by[q]).expr for q in tree.coordinates)
            row = [sp.S.Zero if vanishes(effort) else sp.factor(effort) for effort in efforts]
            (self.working if any(row) else self.idle).append(contact)
            rows += [row] if any(row) else []
        self.matrix = sp.Matrix(len(rows), len(tree.coordinates), lambda i, j: rows[i][j])
        numbers = np.array([value_of(entry) for entry in self.matrix]).reshape(self.matrix.shape)
        self._check_mobility(numbers)
        # Motors lead, and the joints that close loops follow.
        links = sorted(tree.moved_by.values(), key=lambda k: (k in tree.twins, k.joint.effort == 0))
        order = list(dict.fromkeys([*wanted, *(link.joint.by for link in links)]))
        self.tied = self._spanning(numbers, order[::-1])
        self.free = [q for q in tree.coordinates if q not in self.tied]
        if wanted and set(wanted) != set(self.free):
            raise MechanismError(
                f"Les coordonnées {french.listed(wanted)} ne repèrent pas ce mécanisme, de mobilité "
                f"{len(self.free)} : prenez par exemple {french.listed(self.free)}."
            )
        self.steady = [i for i, row in enumerate(rows) if not sp.Tuple(*row).has(*tree.coordinates)]
        self._proportional = self._spanning(numbers[self.steady], self.tied)

    @cached_property
    def positions(self) -> dict[sp.Symbol, sp.Expr]:
        """The coordinates that constant ratios give."""
        rows = [self.closure(i) for i in self.steady]
        matrix, vector = sp.linear_eq_to_matrix(rows, self._proportional) if rows else (sp.zeros(0), None)
        return dict(zip(self._proportional, _solved(matrix, vector), strict=True))

    @cached_property
    def ratios(self) -> sp.Matrix:
        """The rates of all the coordinates, a row each, for unit rates of the free ones."""
        columns = [_solved(self.columns(self.tied), -self.columns([q])) for q in self.free]
        return sp.Matrix(
            [
                [column[self.tied.index(q)] for column in columns]
                if q in self.tied
                else [int(q == free) for free in self.free]
                for q in self.coordinates
            ]
        ).xreplace(self.positions)

    @cached_property
    def named_ratios(self) -> sp.Matrix:
        """With a name for each that is not a number, so that factoring keeps it whole. See `meanings`."""
        ratios = self.ratios
        return sp.Matrix(
            *ratios.shape, lambda i, j: ratios[i, j] if ratios[i, j].is_Number else sp.Symbol(f"k#{i}#{j}")
        )

    @cached_property
    def named_rules(self) -> dict[sp.Symbol, sp.Expr]:
        """What replaces the tied coordinates, their rates and their accelerations."""
        rules = dict(self.positions)
        for i, q in enumerate(self.coordinates):
            if q in self.tied:
                ratios, varies = self.named_ratios.row(i), self.ratios.row(i).has(*self.coordinates)
                rules[dot(q)] = ratios.dot([dot(free) for free in self.free])
                rules[dot(dot(q))] = ratios.dot([dot(dot(free)) for free in self.free])
                rules[dot(dot(q))] += sp.Symbol(f"drift#{i}_dot") if varies else 0
        return rules

    @cached_property
    def meanings(self) -> dict[sp.Symbol, sp.Expr]:
        """The ratios by name, and each drift: the acceleration that a changing ratio gives."""
        meanings = {k: ratio for k, ratio in zip(self.named_ratios, self.ratios, strict=True) if k.is_Symbol}
        rates = self.ratios * sp.Matrix([dot(q) for q in self.free])
        moving = dict(zip(map(dot, self.coordinates), rates, strict=True))
        for i in range(len(rates)):
            if self.ratios.row(i).has(*self.coordinates):
                change = time_derivative(rates[i], self.coordinates).xreplace({dot(s): 0 for s in moving})
                meanings[sp.Symbol(f"drift#{i}_dot")] = sp.factor_terms(change.xreplace(moving))
        return meanings

    def led_by(self, q: sp.Symbol) -> "Ties":
        """The same ties with `q` free."""
        if q not in self.free and q not in self._led:
            self._led[q] = Ties(self._tree, self.working, [q])
        return self._led.get(q, self)

    def reduced(self, expression: sp.Expr, then: Mapping[sp.Symbol, int] | None = None) -> sp.Expr:
        """In the rates and accelerations of the free coordinates, some of which `then` replaces."""
        named = expression.xreplace(self.named_rules).xreplace(then or {})
        if len(self.steady) < len(self.working):
            return arranged(named).xreplace(self.meanings)
        return _with_whole_ratios(named.xreplace(self.meanings), self.ratios.free_symbols)

    def closure(self, row: int) -> sp.Expr:
        """Zero, for a row of `steady`."""
        return self.matrix.row(row).dot(self.coordinates) + self.working[row].gap

    def columns(self, coordinates: Sequence[sp.Symbol]) -> sp.Matrix:
        return self.matrix[:, [self.coordinates.index(q) for q in coordinates]]

    def unknowns(self, missing: Sequence[sp.Expr]) -> dict[sp.Symbol, sp.Expr]:
        """The working actions, from the effort that is `missing` on each tied coordinate."""
        holders = [sp.Dummy() for _ in missing]
        values = _solved(self.columns(self.tied).T, sp.Matrix(holders))
        given = dict(zip(holders, missing, strict=True))
        return {c.unknown: value.xreplace(given) for c, value in zip(self.working, values, strict=True)}

    def _spanning(self, numbers: np.ndarray, candidates: Sequence[sp.Symbol]) -> list[sp.Symbol]:
        """The first of `candidates` for which these rows can be solved."""
        chosen: list[int] = []
        for column in map(self.coordinates.index, candidates):
            if rank(numbers[:, [*chosen, column]]) > len(chosen):
                chosen.append(column)
        return [self.coordinates[column] for column in chosen]

    def _check_mobility(self, numbers: np.ndarray) -> None:
        # A coordinate is held if holding it adds nothing to what the rows impose.
        count, units = rank(numbers), np.eye(len(self.coordinates))
        held = [
            q for q, u in zip(self.coordinates, units, strict=True) if rank(np.vstack([numbers, u])) == count
        ]
        if len(held) == len(self.coordinates) or (held and count < len(self.working)):
            raise MechanismError(
                f"Ce mécanisme est bloqué : ses contacts "
                f"({french.listed(dict.fromkeys(map(_named, self.working)))}) "
                f"immobilisent {french.listed(held)}. Retirez-en un, ou ajoutez une liaison mobile."
            )
        for i, contact in enumerate(self.working):
            if rank(numbers[: i + 1]) <= i:
                raise MechanismError(
                    f"Ce contact est redondant : {_named(contact)}. Les précédents imposent déjà sa "
                    f"relation, "
                    "et les efforts restent indéterminés. Retirez-le ; de plusieurs satellites, gardez-en "
                    "un, "
                    "avec leur masse et leur inertie totales."
                )


def _with_whole_ratios(expression: sp.Expr, sizes: set[sp.Symbol]) -> sp.Expr:
    """Arranged, after gathering into one fraction all that the `sizes` of the wheels contribute to a term."""
    fractions: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(Polynomial.of(expression).simplified().expr):
        steady, rest = sp.sift(sp.Mul.make_args(term), lambda f: f.free_symbols <= sizes, binary=True)
        fractions[sp.Mul(*rest)] = fractions.get(sp.Mul(*rest), 0) + sp.Mul(*steady)
    names: dict[sp.Expr, sp.Symbol] = {}
    terms = []
    for rest, fraction in fractions.items():
        number, ratio = (sp.factor(fraction) if fraction.is_Add else fraction).as_coeff_Mul()
        terms.append(
            rest * number * (ratio if ratio == 1 else names.setdefault(ratio, sp.Symbol(f"k#{len(names)}")))
        )
    return arranged(sp.Add(*terms)).xreplace({name: ratio for ratio, name in names.items()})


def _named(contact: Contact) -> str:
    return f"{contact.action.label} en {contact.action.point}"


def _solved(matrix: sp.Matrix, vector: sp.Matrix) -> list[sp.Expr]:
    """By Cramer's rule: elimination would divide by sines that may vanish."""
    if not matrix.rows:
        return []
    below = determinant(matrix)
    replaced = (sp.Matrix.hstack(matrix[:, :j], vector, matrix[:, j + 1 :]) for j in range(matrix.cols))
    ratios = [determinant(each) / below for each in replaced]
    return [ratio if ratio.has(sp.sin, sp.cos, sp.Dummy) else sp.factor(ratio) for ratio in ratios]


def determinant(matrix: sp.Matrix) -> sp.Expr:
    """With cos a cos b + sin a sin b gathered, as in a planar loop."""
    expanded = sp.expand(matrix.det(method="laplace"))
    if expanded.has(sp.sin, sp.cos):
        return min(arranged(sp.expand(TR8(expanded))), arranged(expanded), key=sp.count_ops)
    return sp.factor(expanded) if expanded.is_Add else expanded
