"""A glimpse of a graph's behaviour, quick enough to try a thousand edits of it. It gives no verdict.

It is one step of the implicit Euler method, on the laws as they are written: no causality and no algebra. For
a linear graph, that is its Laplace transform at p = 1/step.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy as sp

from ...bondgraph.structure import JUNCTIONS, SOURCES, TWO_PORTS, Bond, Node, Structure
from ...simulation import t
from ...simulation.codegen import Array
from ._starts import Starts

STEP = 0.43
ITERATIONS, HALVINGS = 25, 8
TOLERANCE = 1e-7
# What depends on time is averaged over so many steps, so that a late bump is seen too.
WEIGHTS = {steps: 0.3 * 0.7 ** (steps - 1) for steps in range(1, 10)}

Source = tuple[int, float, float]  # a varying symbol is: this unknown, times a gain, plus a start


class Term(NamedTuple):
    """In this row: gain × value, `times` an unknown."""

    row: int
    value: sp.Expr
    gain: float
    times: int | None


@dataclass(frozen=True)
class Glimpse:
    """The accounts of behaviour.py, after the step."""

    inertial: float
    elastic: float
    lost: float
    variables: dict[tuple[Bond, str], float]

    @property
    def accounts(self) -> tuple[float, float, float]:
        return self.inertial, self.elastic, self.lost

    def resembles(self, other: "Glimpse") -> bool:
        size = sum(map(abs, other.accounts))
        inertial, elastic = self.inertial - other.inertial, self.elastic - other.elastic
        margin = TOLERANCE * size
        stores_alike = abs(inertial + elastic) < margin or abs(inertial) < margin < abs(other.inertial)
        return stores_alike and abs(self.lost - other.lost) < margin


def glimpse(
    graph: Structure, values: Mapping[str, float], starts: Starts, step: float = STEP
) -> Glimpse | None:
    """Of a graph of scalar bonds. None if its laws contradict each other, or cannot be solved."""
    try:
        with np.errstate(all="ignore"):
            return _Step(graph, values, starts, step).made()
    except (ArithmeticError, KeyError, TypeError, ValueError):  # a label has no real value there
        return None


@lru_cache(maxsize=4096)
def _compiled(value: sp.Expr) -> tuple[tuple[sp.Symbol, ...], Callable[..., float]]:
    if value.is_Symbol:
        return (value,), float
    symbols = tuple(value.free_symbols)
    return symbols, sp.lambdify(symbols, value, "math", dummify=True, docstring_limit=0)


class _Step:
    """The unknowns are the effort and the flow of each bond, then the integrated signals.

    Each law is a row of `matrix` @ unknowns + `constants` + its nonlinear `terms` = 0.
    """

    def __init__(self, graph: Structure, values: Mapping[str, float], starts: Starts, step: float) -> None:
        self.graph, self.step = graph, step
        self.values = {sp.Symbol(name): value for name, value in values.items()}
        self.effort = {bond: 2 * rank for rank, bond in enumerate(graph.bonds)}
        self.sources: dict[sp.Symbol, Source] = {}
        self.starts = {state: self.number(value) for state, value in starts.items()}
        signals = [
            (x, *rest)
            for i in graph.integrals
            for x, *rest in zip(i.symbols, i.rates, i.initial, strict=True)
        ]
        size = 2 * len(graph.bonds) + len(signals)
        self.matrix, self.constants, self.row = np.zeros((size, size)), np.zeros(size), -1
        self.terms: list[Term] = []
        self.sources |= {x: (size - 1 - rank, 1, 0) for rank, (x, _, _) in enumerate(signals)}
        for node in graph.nodes:
            self._name_signals(node)
        for node in graph.nodes:
            self._write_laws(node)
        for x, rate, initial in signals:
            self._law(self.sources[x][0], rate, gain=step)
            self.constants[self.row] -= self.starts.get(x, float(initial))

    def made(self) -> Glimpse | None:
        if (found := self._solved()) is None:
            return None
        before = self.values | {x: self.starts.get(x, 0.0) for x in self.sources}
        energies = dict.fromkeys("IC", 0.0)
        for node, law in self.graph.stores.items():
            if law.linear and not node.value.is_Matrix:  # compiling the energy of each edit would be slow
                (state,) = law.arguments
                squares = self.number(state, found) ** 2 - before[state] ** 2
                energies[node.kind] += squares / (2 * self.number(node.value))
            else:
                symbols, energy = _compiled(law.energy)
                energies[node.kind] += self.number(law.energy, found) - energy(*map(before.get, symbols))
        lost = sum(found[e] * found[e + 1] for bond, e in self.effort.items() if bond.head.kind == "R")
        variables = {
            (bond, side): found[e + i] for bond, e in self.effort.items() for i, side in enumerate("ef")
        }
        return Glimpse(energies["I"], energies["C"], lost, variables)

    def number(self, value: sp.Expr, unknowns: list[float] | None = None) -> float:
        symbols, function = _compiled(value)

        def of(symbol: sp.Symbol, time: float) -> float:
            if symbol == t:
                return time
            if unknowns is None or symbol not in self.sources:
                return self.values[symbol]
            column, gain, start = self.sources[symbol]
            return start + gain * unknowns[column]

        weights = WEIGHTS if t in symbols else {0: 1.0}
        return sum(w * float(function(*(of(x, k * self.step) for x in symbols))) for k, w in weights.items())

    def _name_signals(self, node: Node) -> None:
        efforts = [self.effort[bond] for bond in self.graph.around[node]]
        if node.kind in JUNCTIONS:
            self.sources[node.value[0]] = (efforts[0] + (node.kind == "1"), 1, 0)
        elif node.law:
            takes_flow = node.kind == "C" or (node.kind == "R" and not node.law.conducts)
            for x, e in zip(node.law.arguments, efforts, strict=True):
                self.sources[x] = (
                    e + takes_flow,
                    1 if node.kind == "R" else self.step,
                    self.starts.get(x, 0),
                )

    def _write_laws(self, node: Node) -> None:
        bonds = self.graph.around[node]
        e = self.effort[bonds[0]]
        if node.kind in JUNCTIONS:
            self._junction(node, bonds)
        elif node.kind in SOURCES:
            self._law(e + (node.kind == "Sf"), node.value)
        elif node.kind in TWO_PORTS:
            e1, e2 = (self.effort[bond] for bond in sorted(bonds, key=lambda bond: bond.tail is node))
            for y, x in [(e2 + 1, e1 + 1), (e1, e2)] if node.kind == "TF" else [(e2, e1 + 1), (e1, e2 + 1)]:
                self._law(y, node.value, times=x)
        elif node.law and (not node.law.linear or node.value.is_Matrix):
            for bond, value in zip(bonds, node.law.values, strict=True):
                self._law(self.effort[bond] + (node.kind == "I" or node.law.conducts), value)
        elif node.kind == "R":
            self._law(e, node.value, times=e + 1)
        elif node.law:
            rate, _, start = self.sources[node.law.arguments[0]]
            self._law(rate, node.value, gain=1 / self.step, times=e + (node.kind == "I"))
            self.constants[self.row] += start / self.step

    def _junction(self, node: Node, bonds: list[Bond]) -> None:
        common, summed = (0, 1) if node.kind == "0" else (1, 0)
        for bond in bonds[1:]:
            self.row += 1
            self.matrix[self.row, self.effort[bond] + common] = 1
            self.matrix[self.row, self.effort[bonds[0]] + common] = -1
        self.row += 1
        for bond in bonds:
            self.matrix[self.row, self.effort[bond] + summed] = 1 if bond.head is node else -1

    def _law(self, column: int, value: sp.Expr, gain: float = 1, times: int | None = None) -> None:
        """The unknown of this column is gain × value, `times` another unknown."""
        self.row += 1
        self.matrix[self.row, column] = 1
        if not self.sources.keys().isdisjoint(_compiled(value)[0]):
            self.terms.append(Term(self.row, value, -gain, times))
        elif times is None:
            self.constants[self.row] -= gain * self.number(value)
        else:
            self.matrix[self.row, times] -= gain * self.number(value)

    def _value(self, term: Term, unknowns: list[float]) -> float:
        return (
            term.gain
            * self.number(term.value, unknowns)
            * (1 if term.times is None else unknowns[term.times])
        )

    def _errors(self, point: Array) -> Array:
        errors, unknowns = self.matrix @ point + self.constants, point.tolist()
        for term in self.terms:
            errors[term.row] += self._value(term, unknowns)
        return errors

    def _slopes(self, point: Array) -> Array:
        slopes, unknowns = self.matrix.copy(), point.tolist()
        for term in self.terms:
            here = self._value(term, unknowns)
            read = {self.sources[x][0] for x in _compiled(term.value)[0] if x in self.sources}
            for column in read if term.times is None else read | {term.times}:
                moved = list(unknowns)
                moved[column] += (nudge := 1e-7 * abs(moved[column]) + 1e-12)
                slopes[term.row, column] += (self._value(term, moved) - here) / nudge
        return slopes

    def _solved(self) -> list[float] | None:
        """By Newton's method, which starts away from zero: an orifice or a drag has no useful slope there."""
        point = np.full(len(self.constants), 0.1 if self.terms else 0.0)
        errors = self._errors(point)
        for _ in range(ITERATIONS if self.terms else 1):
            change = _divided(errors, self._slopes(point))
            for share in 0.5 ** np.arange(HALVINGS):
                following = self._errors(point - share * change)
                if following @ following <= 0.8 * errors @ errors:
                    break
            point, errors = point - share * change, following
            if np.abs(errors).max() <= 1e-11 * np.abs(point).max():
                return point.tolist()
        return None


def _divided(errors: Array, slopes: Array) -> np.ndarray:
    try:
        return np.linalg.solve(slopes, errors)
    except np.linalg.LinAlgError:  # a variable is free, as between two rigid paths
        return np.linalg.lstsq(slopes, errors)[0]
