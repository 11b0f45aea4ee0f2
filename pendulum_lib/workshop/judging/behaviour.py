"""What a graph does, in terms that no convention changes, and whether two graphs do the same.

A graph keeps three accounts: the energy in its I, the energy in its C, and the power that its R dissipate.
The power of its sources follows from them. None depends on a name, on the direction of a bond, or on the
shaft at which an inertia is counted.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sympy as sp

from ...bondgraph import BondGraph
from ...bondgraph.structure import SOURCES, Bond, Structure
from ...simulation import Output, State, System, t
from ...simulation.codegen import Array
from ._elements import formulas_in, letters_in, symbols_in, varying_in
from ._starts import Starts
from .task import DRAWS, Task, formula

# No round number after the first, so that none falls on a jump.
INSTANTS = np.linspace(0, 4.0371, 24)
TOLERANCE = 1e-6
LATE = np.geomspace(INSTANTS[-1], 1e7, 400)

Variable = tuple[Bond, str]  # a scalar bond, and "e" or "f"


@dataclass(frozen=True)
class Accounts:
    """At each instant. The energies are counted from their start, since their zero is a convention."""

    inertial: Array
    elastic: Array
    lost: Array
    variables: dict[Variable, Array]

    @property
    def stored(self) -> Array:
        return self.inertial + self.elastic

    @property
    def size(self) -> float:
        return float(np.abs([self.inertial, self.elastic, self.lost]).max())


class Behaviour:
    """Raises ValueError if the graph has no equations. It runs at a draw only when that is asked for."""

    def __init__(self, task: Task, graph: BondGraph, starts: Starts) -> None:
        self.task, self.graph, self.starts = task, graph, starts
        values = {symbol.name: task.draws[0][symbol.name] for symbol in letters_in(graph.written)}
        self._bare = graph.system(**values, **{f"{state}_0": 1 for state in starts})
        self.formulas: dict[Variable, sp.Expr] = {
            (bond, side): value
            for bond, pair in graph.causality().on_bonds().items()
            for side, value in zip("ef", pair, strict=True)
            if not value.has(sp.nan)
        }
        self._runs: dict[int, Accounts] = {}

    def system(self, outputs: Mapping[str, sp.Expr], integrals: Mapping[str, str]) -> System:
        """With the letters of the question as its parameters, and only these outputs."""
        bare, task = self._bare, self.task
        starts = {p.symbol: sp.Rational(p.value) for p in bare.parameters if p.name not in task.letters}
        starts |= {sp.Symbol(f"{state}_0"): value for state, value in self.starts.items()}
        states = [State(sp.Symbol(x), x, "", task.start_formulas.get(x, sp.S.Zero)) for x in integrals]
        rates = {sp.Symbol(x): sp.Symbol(rate) for x, rate in integrals.items()}
        return replace(
            bare,
            parameters=task.parameters,
            states=[*bare.states, *states],
            modes=[replace(mode, rates={**mode.rates, **rates}) for mode in bare.modes],
            outputs=[Output(sp.Symbol(name), name, "", value) for name, value in outputs.items()],
            definitions={**bare.definitions, **starts, **{y.symbol: y.value for y in bare.outputs}},
            view=None,
        )

    def observing(self, measured: Mapping[str, sp.Expr]) -> System:
        """With these observed quantities, and those of the question that follow from them."""
        outputs, integrals = dict(measured), dict[str, str]()
        formulas = {name: formula(text) for name, text in self.task.formulas.items()}
        for _ in self.task.observed:  # one may follow from another
            known = {"t", *self.task.letters, *outputs, *integrals}
            integrals |= {x: rate for x, rate in self.task.integrals.items() if rate in known}
            outputs |= {
                y: value for y, value in formulas.items() if set(map(str, value.free_symbols)) <= known
            }
        return self.system(outputs, integrals)

    def run(self, draw: int) -> Accounts:
        """Raises ValueError or SimulationError where the graph has no motion."""
        if draw not in self._runs:
            self._runs[draw] = self.run_at(self.task.draws[draw])
        return self._runs[draw]

    def run_at(self, values: Mapping[str, float]) -> Accounts:
        run = self._probed.with_values(**values).simulate(INSTANTS)
        inertial, elastic, lost = (run[name] for name in ("#I", "#C", "#R"))
        variables = {variable: run[self._probes[value]] for variable, value in self.formulas.items()}
        return Accounts(inertial - inertial[0], elastic - elastic[0], lost, variables)

    def carrying(self, true: "Behaviour", variable: Variable) -> Iterator[tuple[Variable, int]]:
        """Its variables that equal this true one at every draw, each with a sign. Those of its kind first."""
        wanted = np.concatenate([true.run(draw).variables[variable] for draw in range(DRAWS)])
        for mine in sorted(self.formulas, key=lambda each: each[1] != variable[1]):
            found = np.concatenate([self.run(draw).variables[mine] for draw in range(DRAWS)])
            yield from ((mine, sign) for sign in (1, -1) if is_close(sign * found, wanted))

    @cached_property
    def measured(self) -> dict[str, Variable]:
        """For the true graph: the variable behind each observed quantity."""
        bonds = {bond.number: bond for bond in self.graph.scalar.bonds}
        return {name: (bonds[number], side) for name, (number, side) in self.task.measured.items()}

    @cached_property
    def _probes(self) -> dict[sp.Expr, str]:
        return {value: f"#bond{rank}" for rank, value in enumerate(dict.fromkeys(self.formulas.values()))}

    @cached_property
    def _probed(self) -> System:
        graph = self.graph.scalar
        accounts = {
            f"#{kind}": sp.Add(*(law.energy for node, law in graph.stores.items() if node.kind == kind))
            for kind in "IC"
        }
        dampers = [bond for bond in graph.bonds if bond.head.kind == "R"]
        powers = (self.formulas.get((b, "e"), 0) * self.formulas.get((b, "f"), 0) for b in dampers)
        probes = {name: value for value, name in self._probes.items()}
        return self.system(accounts | {"#R": sp.Add(*powers)} | probes, {})


def is_close(found: Array, wanted: Array, floor: float = 0) -> bool:
    return bool(np.abs(found - wanted).max() <= TOLERANCE * max(np.abs(wanted).max(), floor))


def behaves_like(mine: Behaviour, true: Behaviour) -> bool:
    """Whether their accounts agree.

    A weight may be a source or a C of energy mgz, and a modulated source may stand for any element. Where
    either graph can do that, it is enough that the motion agrees, with the accounts that this leaves alone.
    """
    graph, answer = mine.graph.scalar, true.graph.scalar
    same, active = {"inertial", "elastic", "stored", "lost"}, set()
    for draw in range(DRAWS):
        found, wanted = mine.run(draw), true.run(draw)
        floor = 1e-3 * wanted.size
        same = {name for name in same if is_close(getattr(found, name), getattr(wanted, name), floor)}
        active |= {name for name in same if np.abs(getattr(wanted, name)).max() > floor}
        if not same & {"inertial", "stored"}:
            return False
    # With no source, the stored energy follows from the losses, and so proves nothing more.
    is_driven = any(node.kind in SOURCES and node.value != 0 for node in answer.nodes)
    if {"stored", "lost"} <= same and (is_driven or "inertial" in same):
        return True
    if "inertial" not in same or not any(map(_may_hide_a_store, (graph, answer))):
        return False
    moves_alike = all(next(mine.carrying(true, each), None) for each in true.measured.values())
    if "lost" in same:
        return moves_alike or "inertial" in active
    return moves_alike and bool(same & active) and any(map(_has_feedback, (graph, answer)))


def _has_feedback(graph: Structure) -> bool:
    varying = set(varying_in(graph))
    return any(node.kind in SOURCES and symbols_in(node) & varying for node in graph.nodes)


def _may_hide_a_store(graph: Structure) -> bool:
    return _has_feedback(graph) or not all(law.linear for law in graph.stores.values())


def with_own_timing(task: Task, graph: Structure, answer: Structure) -> list[str]:
    """The elements that vary in time as nothing in the answer does. A run is too short to see all of that."""
    timed = [node for node in graph.nodes if any(map(_timed_parts, formulas_in(node)))]
    true = {part for node in answer.nodes for each in formulas_in(node) for part in _timed_parts(each)}
    if not true:
        return [node.name for node in timed]
    if any(_switches_late(part, task) for part in true):
        return []
    parts = {node: [part for each in formulas_in(node) for part in _timed_parts(each)] for node in timed}
    return [node.name for node in timed if any(_switches_late(part, task) for part in parts[node])]


def _timed_parts(value: sp.Expr) -> set[sp.Expr]:
    """Time, and the functions of it. `step(t)` is none: the motion starts at t = 0."""
    value = value.xreplace({sp.Heaviside(t, 1): sp.S.One})
    return {part for part in value.atoms(sp.Symbol, sp.Function, sp.Min, sp.Max) if part.has(t)}


def _switches_late(part: sp.Expr, task: Task) -> bool:
    """Whether it has a jump or a corner after the end of a run."""
    if isinstance(part, sp.floor):
        return True
    if not isinstance(part, sp.Heaviside | sp.sign | sp.Abs | sp.Min | sp.Max | sp.tanh):
        return False
    edge = part.args[0] - (part.args[1] if isinstance(part, sp.Min | sp.Max) else 0)
    edge = edge.xreplace({sp.Symbol(name): value for name, value in task.draws[0].items()})
    if edge.free_symbols != {t}:
        return False
    with np.errstate(all="ignore"):
        return bool(np.ptp(np.sign(sp.lambdify(t, edge, "numpy")(LATE))) > 0)
