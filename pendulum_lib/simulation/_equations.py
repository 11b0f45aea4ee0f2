"""The functions that a declaration yields, in the language of the caller's choice."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

import sympy as sp

from .. import french
from ._modes import Mode
from ._routine import Routine, routine

if TYPE_CHECKING:
    from ._system import System

Code = TypeVar("Code")


@dataclass(frozen=True)
class ModeEquations(Generic[Code]):
    """Functions of (t, y, p). `resets` gives the state after each event, `next_modes` the mode's index."""

    rates: Code
    outputs: Code
    guards: Code
    resets: list[Code]
    next_modes: list[int]


@dataclass(frozen=True)
class Equations(Generic[Code]):
    """Functions of the parameters p, and the equations of each mode."""

    initial: Code
    starts: Code
    conditions: Code
    results: Code
    modes: list[ModeEquations[Code]]


def equations(system: "System", translate: Callable[[Routine], Code]) -> Equations[Code]:
    """Check the declaration and translate each of its formulas."""
    _check_names(system)
    parameters = [parameter.name for parameter in system.parameters]
    shared = _shared_definitions(system)

    def at_start(targets: Iterable[sp.Expr]) -> Code:
        initial = {"t": 0} | {state.name: state.initial for state in system.states}
        return translate(routine({"p": parameters}, targets, shared | initial, system.solves))

    def of_mode(mode: Mode) -> ModeEquations[Code]:
        def code(targets: Iterable[sp.Expr]) -> Code:
            return translate(moving(system, mode, targets))

        resets = [_by_name(event.reset) for event in mode.events]
        mode_names = [each.name for each in system.modes]
        return ModeEquations(
            rates=code(rates_of(system, mode)),
            outputs=code(output.symbol for output in system.outputs),
            guards=code(event.guard for event in mode.events),
            resets=[code(reset.get(s.name, s.symbol) for s in system.states) for reset in resets],
            next_modes=[mode_names.index(event.then or mode.name) for event in mode.events],
        )

    results = [component for result in system.declared_results for component in result.components]
    return Equations(
        initial=at_start(state.symbol for state in system.states),
        starts=at_start(mode.starts_if for mode in system.modes),
        conditions=at_start(condition.holds for condition in system.conditions),
        results=translate(routine({"p": parameters}, results, shared, system.solves)),
        modes=[of_mode(mode) for mode in system.modes],
    )


def moving(system: "System", mode: Mode, targets: Iterable[sp.Expr]) -> Routine:
    """Plan `targets` as a function of (t, y, p) in one mode."""
    arguments = {"t": "t", "y": [s.name for s in system.states], "p": [p.name for p in system.parameters]}
    definitions = _shared_definitions(system) | _by_name(mode.definitions)
    return routine(arguments, targets, definitions, [*system.solves, *mode.solves])


def rates_of(system: "System", mode: Mode) -> list[sp.Expr]:
    rates = _by_name(mode.rates)
    return [rates[state.name] for state in system.states]


def _shared_definitions(system: "System") -> dict[str, sp.Expr]:
    shared = _by_name(system.definitions)
    shared |= {output.name: output.value for output in system.outputs if output.value is not None}
    return shared | {r.name: r.components[0] for r in system.declared_results if len(r.components) == 1}


def _by_name(mapping: Mapping[sp.Symbol, sp.Expr]) -> dict[str, sp.Expr]:
    return {str(symbol): value for symbol, value in mapping.items()}


def _check_names(system: "System") -> None:
    quantities = [*system.parameters, *system.states, *system.outputs, *system.declared_results]
    modes = [mode.name for mode in system.modes]
    for names in (["t", *(quantity.name for quantity in quantities)], modes):
        for name, uses in Counter(names).items():
            if uses > 1:
                raise ValueError(
                    f"Le nom « {name} » sert {uses} fois dans {system.name} : renommez l'un d'eux."
                )
    states = [state.name for state in system.states]
    given = {"t", *states, *(parameter.name for parameter in system.parameters)}
    for mode in system.modes:
        solved = [unknown for linear in (*system.solves, *mode.solves) for unknown in linear.unknowns]
        if clashes := given & set(map(str, [*system.definitions, *mode.definitions, *solved])):
            raise ValueError(f"« {min(clashes)} » est déjà un paramètre ou un état : ne le redéfinissez pas.")
        if missing := set(states) - set(map(str, mode.rates)):
            raise ValueError(
                f"Le mode {mode.name} ne donne pas la dérivée de {min(missing)} : complétez rates."
            )
        for name in map(str, [*mode.rates, *(state for event in mode.events for state in event.reset)]):
            if name not in states:
                raise ValueError(french.unknown(f"État cité par le mode {mode.name}", name, states))
        for event in mode.events:
            if event.then not in (None, *modes):
                raise ValueError(french.unknown(f"Mode qui suit l'événement {event.name}", event.then, modes))
