"""The functions that a declaration yields, in the language of the caller's choice."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

import sympy as sp

from .. import french
from ._calculus import shaken, slopes
from ._modes import Mode
from ._switches import Plan, planned
from .routine import Routine, routine

if TYPE_CHECKING:
    from ._system import System

Code = TypeVar("Code")


class ModeEquations(Generic[Code]):
    """Functions of (t, y, p, c): c holds the cells of the switches, and p ends with the widths of norms.

    `resets` gives the state after each event, from (t, y, p), and `next_modes` the mode's index.
    """

    def __init__(self, system: "System", mode: Mode, translate: Callable[[Routine], Code]) -> None:
        guards, outputs = [e.guard for e in mode.events], [o.symbol for o in system.outputs]
        plan = plan_of(system, mode, guards, outputs, widths=len(system.parameters))
        self.plan, self._translate = plan, translate
        self.guard_count, self.watches = len(plan.guards), bool(plan.watched)
        self.periodic = [switch.periodic for switch in plan.switches]
        self.norms = plan.norms
        self.limits = [[gauge.slack, gauge.share] for gauge in plan.gauges]
        self.rates, self.outputs, self.watched = (
            translate(plan.routine.returning(values)) for values in (plan.rates, plan.outputs, plan.watched)
        )
        self.resets = [
            translate(moving(system, mode, (reset.get(s.name, s.symbol) for s in system.states)))
            for reset in (_by_name(event.reset) for event in mode.events)
        ]
        names = [each.name for each in system.modes]
        self.next_modes = [names.index(event.then or mode.name) for event in mode.events]

    @cached_property
    def shaken_rates(self) -> Code:
        return self._translate(shaken(self.plan.routine.returning(self.plan.rates)))

    @cached_property
    def shaken_watched(self) -> Code:
        return self._translate(shaken(self.plan.routine.returning(self.plan.crossable)))

    @cached_property
    def slopes(self) -> Code:
        return self._translate(slopes(self.plan))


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
    results = [component for result in system.declared_results for component in result.components]
    return Equations(
        initial=translate(at_start(system, (state.symbol for state in system.states))),
        starts=translate(at_start(system, (mode.starts_if for mode in system.modes))),
        conditions=translate(at_start(system, (condition.holds for condition in system.conditions))),
        results=translate(routine({"p": parameters}, results, _shared_definitions(system), system.solves)),
        modes=[ModeEquations(system, mode, translate) for mode in system.modes],
    )


def at_start(system: "System", targets: Iterable[sp.Expr]) -> Routine:
    """Plan `targets` at t = 0, as a function of p."""
    initial = {"t": 0} | {state.name: state.initial for state in system.states}
    parameters = [parameter.name for parameter in system.parameters]
    return routine({"p": parameters}, targets, _shared_definitions(system) | initial, system.solves)


def moving(system: "System", mode: Mode, targets: Iterable[sp.Expr]) -> Routine:
    """Plan `targets` as a function of (t, y, p) in one mode."""
    arguments = {"t": "t", "y": [s.name for s in system.states], "p": [p.name for p in system.parameters]}
    definitions = _shared_definitions(system) | _by_name(mode.definitions)
    return routine(arguments, targets, definitions, [*system.solves, *mode.solves])


def rates_of(system: "System", mode: Mode) -> list[sp.Expr]:
    rates = _by_name(mode.rates)
    return [rates[state.name] for state in system.states]


def plan_of(
    system: "System",
    mode: Mode,
    guards: Sequence[sp.Expr],
    outputs: Sequence[sp.Expr] = (),
    widths: int | None = None,
) -> Plan:
    targets = [*rates_of(system, mode), *guards, *outputs]
    return planned(moving(system, mode, targets), len(system.states), len(guards), widths)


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
