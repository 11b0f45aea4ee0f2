"""What a solved graph becomes: equations to read, or a `System`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from .. import french
from ..simulation import Condition, Mode, Output, Parameter, System, t
from ..simulation.quantities import as_real
from ._algebra import Formulas, size_of
from ._equations import Solution
from ._jumps.events import events
from ._jumps.impulses import Motion
from ._jumps.roots import Roots
from ._jumps.start import initial_states, start_of
from ._meanings import meanings
from ._solving import as_solve
from .structure import JUNCTIONS, Structure

LONGEST_SHOWN = 20  # nodes of a formula in a message


@dataclass(frozen=True)
class ImplicitEquations:
    """The `rates` of the states hold `unknowns`, each with its meaning, which the `constraints` give.

    The states in `jumping` have those rates only between two jumps.
    """

    rates: Formulas
    unknowns: dict[sp.Symbol, str]
    constraints: tuple[sp.Eq, ...]
    jumping: tuple[sp.Symbol, ...]


def implicit_equations(graph: Structure, solution: Solution) -> ImplicitEquations:
    labels = _labels(graph)
    unknowns = {x: labels[x] for x in solution.ties}
    constraints = [_balanced(tie, [x]) for x, tie in solution.ties.items()]
    for loop in solution.loops:
        unknowns |= dict(zip(loop.unknowns, loop.meanings, strict=True))
        constraints += [_balanced(residual, loop.unknowns) for residual in loop.residuals]
    rates = {x: rate for x, rate in solution.rates.items() if x not in solution.ties}
    jumping = tuple(x for x in rates if solution.reduction and x in solution.reduction.jumping)
    return ImplicitEquations(rates, unknowns, tuple(constraints), jumping)


def _balanced(residual: sp.Expr, unknowns: Sequence[sp.Symbol]) -> sp.Eq:
    """With the terms that hold an unknown on the left."""
    right, left = residual.as_independent(*unknowns, as_Add=True)
    way = -1 if all(term.could_extract_minus_sign() for term in sp.Add.make_args(left)) else 1
    return sp.Eq(way * left, -way * right, evaluate=False)


def variables(graph: Structure, solution: Solution) -> Formulas:
    named = [node.value[0] for node in graph.nodes if node.kind in JUNCTIONS and not node.value[0].is_Dummy]
    return {symbol: solution.values[symbol] for symbol in (*named, *solution.dependent)}


def stored_energy(graph: Structure, solution: Solution) -> sp.Expr:
    return sp.Add(*(law.energy for law in graph.stores.values())).xreplace(solution.values)


def as_system(
    graph: Structure,
    motion: Motion,
    view: Callable[..., Any],
    values: Mapping[str, float],
    required: Sequence[Condition],
) -> System:
    """`view` makes that of the system, from it and from the names of its constants and of its starts."""
    solution = motion.named
    defaults = {x: start for i in graph.integrals for x, start in zip(i.symbols, i.initial, strict=True)}
    meaning, labels = meanings(graph), _labels(graph)
    conditions = [*required, *motion.apart, *_positive_stores(graph)]
    outputs = variables(graph, solution) | {sp.Symbol("energy"): stored_energy(graph, solution)}
    constants = _constants(graph, solution, [*outputs.values(), *(each.holds for each in conditions)], values)

    letters = set(map(sp.Symbol, constants))
    conditions += _regular(graph, [*motion.rates.values(), *outputs.values(), *_residuals(solution)], letters)
    loops = [as_solve(loop, list(map(motion.written, loop.residuals)), letters) for loop in solution.loops]
    unknowns = {x: x for loop in loops for x in loop.unknowns}

    roots = Roots()
    initial, chosen = initial_states(solution, {x for x in labels if start_of(x).name in values}, roots)
    starts = {start_of(x).name: defaults.get(x, 0) for x in labels if x in chosen}
    states = motion.states(labels, initial)
    rates = {state.symbol: motion.written(motion.rates.get(state.symbol, sp.S.Zero)) for state in states}
    guesses = dict.fromkeys(motion.solved, sp.S.Zero)
    named = {} if motion.held else roots.solve(motion.residuals, guesses)
    parameters = {
        name: _parameter(name, meaning.get(name, f"paramètre {name}"), values.get(name, starts.get(name)))
        for name in (*constants, *starts)
    }
    shown = {y: value for y, value in outputs.items() if y.name not in parameters and value is not sp.nan}
    system: System = System(
        name="bond_graph",
        title="Bond graph",
        parameters=list(parameters.values()),
        states=states,
        modes=[Mode(rates, events=list(events(motion, roots)))],
        outputs=[
            Output(y, y.name, "", None if y in unknowns else motion.written(value))
            for y, value in (named | shown | unknowns).items()
        ],
        definitions=roots.definitions,
        solves=[*roots.solves, *loops],
        conditions=conditions,
        view=lambda: view(system, constants, list(starts)),
    )
    return system


def _labels(graph: Structure) -> dict[sp.Symbol, str]:
    groups = [*(each.symbols for each in graph.integrals), *(law.arguments for law in graph.stores.values())]
    meaning = meanings(graph)
    return {x: meaning[x.name] for states in groups for x in states}


def _positive_stores(graph: Structure) -> list[Condition]:
    return [
        Condition(node.value > 0, f"L'étiquette de {node.written.name} doit être strictement positive.")
        for node, law in graph.stores.items()
        if law.linear and not node.value.is_Matrix and node.value.free_symbols
    ]


def _regular(graph: Structure, formulas: Sequence[sp.Expr], parameters: set[sp.Symbol]) -> list[Condition]:
    """Solving the graph divides by some formulas of the parameters. None may vanish."""

    def divisors(values: Iterable[sp.Basic]) -> set[sp.Expr]:
        return {power.base for power in sp.Tuple(*values).atoms(sp.Pow) if power.exp.is_negative}

    elements = [node for node in graph.nodes if node.kind not in JUNCTIONS]
    declared = divisors(node.value for node in elements) | {node.value for node in graph.stores}
    conditions = []
    for divisor in sp.ordered(divisors(formulas) - declared):
        if divisor.free_symbols and divisor.free_symbols <= parameters:
            names = (node.written.name for node in elements if node.value.free_symbols & divisor.free_symbols)
            written = divisor if size_of(divisor) <= LONGEST_SHOWN else "un déterminant"
            message = (
                f"Les équations divisent par {written}, qui s'annule : elles ne fixent plus ce qui passe par "
                f"{french.listed(dict.fromkeys(names))}. Changez une valeur, ou retirez un élément nul."
            )
            conditions.append(Condition(sp.Ne(divisor, 0, evaluate=False), message))
    return conditions


def _residuals(solution: Solution) -> list[sp.Expr]:
    return [*solution.ties.values(), *(residual for loop in solution.loops for residual in loop.residuals)]


def _constants(
    graph: Structure, solution: Solution, formulas: Iterable[sp.Basic], values: Mapping[str, float]
) -> list[str]:
    """The names of the parameters. The `values` must give them all, and nothing else but starts."""
    used = sp.Tuple(*solution.rates.values(), *solution.values.values(), *_residuals(solution), *formulas)
    unknowns = [x for loop in solution.loops for x in loop.unknowns]
    constants = sorted(symbol.name for symbol in used.free_symbols - {t, *solution.rates, *unknowns})
    known = [*constants, *(start_of(x).name for x in (*solution.rates, *solution.dependent))]
    # A letter may have no effect, as that of a damper on the ground.
    labels = [node.value for node in graph.nodes if node.kind not in JUNCTIONS]
    written = sp.Tuple(*labels, *(integral.rates for integral in graph.integrals)).free_symbols
    idle = {symbol.name for symbol in written - {t, *solution.rates, *solution.values}}
    for name in values:
        if name not in known and name not in idle:
            raise TypeError(french.unknown("Paramètre du graphe", name, known))
    if missing := [name for name in constants if name not in values]:
        raise TypeError(f"Il manque la valeur de {french.listed(missing)} : écrivez system({missing[0]}=…).")
    return constants


def _parameter(name: str, label: str, value: Any) -> Parameter:
    size = as_real(value) or 0
    low, high = sorted((size / 10, 3 * size)) if 0 < abs(size) < 1e300 else (-1, 1)
    return Parameter(sp.Symbol(name), label, "", value, (low, high))
