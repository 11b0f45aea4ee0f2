"""What a solved graph becomes: a `System`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import sympy as sp

from .. import french
from ..simulation import Condition, Mode, Output, Parameter, System, t
from ..simulation.quantities import as_real
from ._algebra import Formulas
from ._equations import Solution
from ._jumps.events import events
from ._jumps.impulses import Motion
from ._jumps.roots import Roots
from ._jumps.start import initial_states, start_of
from ._meanings import meanings
from .structure import JUNCTIONS, Structure


def variables(graph: Structure, solution: Solution) -> Formulas:
    named = [node.value[0] for node in graph.nodes if node.kind in JUNCTIONS and not node.value[0].is_Dummy]
    return {symbol: solution.values[symbol] for symbol in (*named, *solution.dependent)}


def stored_energy(graph: Structure, solution: Solution) -> sp.Expr:
    return sp.Add(*(law.energy for law in graph.stores.values())).xreplace(solution.values)


def as_system(
    graph: Structure, motion: Motion, view: Callable[..., Any], values: Mapping[str, float]
) -> System:
    """`view` makes that of the system, from it and from the names of its constants and of its starts."""
    solution = motion.named
    defaults = {x: start for i in graph.integrals for x, start in zip(i.symbols, i.initial, strict=True)}
    meaning, conditions = meanings(graph), list(motion.apart)
    labels = {x: meaning[x.name] for x in defaults}
    for node, law in graph.stores.items():
        labels |= {x: meaning[x.name] for x in law.arguments}
        if law.linear and not node.value.is_Matrix and node.value.free_symbols:
            message = f"L'étiquette de {node.written.name} doit être strictement positive."
            conditions.append(Condition(node.value > 0, message))
    outputs = variables(graph, solution) | {sp.Symbol("energy"): stored_energy(graph, solution)}
    constants = _constants(graph, solution, [*outputs.values(), *(each.holds for each in conditions)], values)

    roots = Roots()
    initial, chosen = initial_states(solution, {x for x in labels if start_of(x).name in values}, roots)
    starts = {start_of(x).name: defaults.get(x, 0) for x in labels if x in chosen}
    states = motion.states(labels, initial)
    rates = {state.symbol: motion.written(motion.rates.get(state.symbol, sp.S.Zero)) for state in states}
    guesses = dict.fromkeys(motion.solved, sp.S.Zero)
    named = {} if motion.held else roots.solve(motion.residuals, guesses, in_rates=True)
    parameters = {
        name: _parameter(name, meaning.get(name, f"paramètre {name}"), values.get(name, starts.get(name)))
        for name in (*constants, *starts)
    }
    shown = {y: value for y, value in outputs.items() if y.name not in parameters and value is not sp.nan}
    system = System(
        name="bond_graph",
        title="Bond graph",
        parameters=list(parameters.values()),
        states=states,
        modes=[Mode(rates, events=list(events(motion, roots)))],
        outputs=[Output(y, y.name, "", motion.written(value)) for y, value in (named | shown).items()],
        definitions=roots.definitions,
        solves=roots.solves,
        conditions=conditions,
        view=lambda: view(system, constants, list(starts)),
    )
    return system


def _constants(
    graph: Structure, solution: Solution, formulas: Iterable[sp.Basic], values: Mapping[str, float]
) -> list[str]:
    """The names of the parameters. The `values` must give them all, and nothing else but starts."""
    used = sp.Tuple(*solution.rates.values(), *solution.values.values(), *solution.ties.values(), *formulas)
    constants = sorted(symbol.name for symbol in used.free_symbols - {t, *solution.rates})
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
