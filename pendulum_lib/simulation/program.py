"""All the routines that an integrator needs, planned once from a system's declaration.

They are `system.program`. Python calls them as they are, and a widget prints them for the browser.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp

from .. import french
from ._calculus import shaken, slopes
from ._modes import Mode
from ._switches import Plan, planned
from .codegen import Function, to_columns
from .implicit import Implicit
from .routine import Routine, routine

if TYPE_CHECKING:
    from ._compiled.fitting import Blocks
    from ._system import System


class Program:
    """Routines of the parameters p, and the program of each mode."""

    def __init__(self, system: "System") -> None:
        _check_names(system)
        self._system = system
        self.initial = self.at_start(state.symbol for state in system.states)
        self.starts = self.at_start(mode.starts_if for mode in system.modes)
        self.conditions = self.at_start(condition.holds for condition in system.conditions)
        results = [component for result in system.declared_results for component in result.components]
        self.results = routine(
            {"p": list(system.values)}, results, _shared_definitions(system), system.solves
        )
        self.modes = [ModeProgram(system, mode) for mode in system.modes]
        _translate(self.initial, self.starts, self.conditions, self.results)

    def at_start(self, targets: Iterable[sp.Expr]) -> Routine:
        """Plan `targets` at t = 0, as a routine of p."""
        system = self._system
        initial = {"t": 0} | {state.name: state.initial for state in system.states}
        return routine(
            {"p": list(system.values)}, targets, _shared_definitions(system) | initial, system.solves
        )

    @cached_property
    def _blocks(self) -> "Blocks":
        from ._compiled.fitting import Blocks

        return Blocks(self._system)


class ModeProgram:
    """Routines of (t, y, p, c): c holds the cells of the switches, and p ends with the widths of norms.

    `watched` returns the guards, the surfaces of the switches, then the gauges (see `_switches`, `_gauges`).
    `resets` gives the state after each event, from (t, y, p), and `next_modes` the mode's index.
    `verdicts` tells, from the same, which of its faults each of the `implicit` solves has, if any.
    """

    def __init__(self, system: "System", mode: Mode) -> None:
        self._system, self._mode, self.guard_count = system, mode, len(mode.events)
        self.declared_rates = [_by_name(mode.rates)[state.name] for state in system.states]
        guards, self._outputs = [e.guard for e in mode.events], [o.symbol for o in system.outputs]
        self.implicit = [each for each in (*system.solves, *mode.solves) if isinstance(each, Implicit)]
        self.verdicts = self.routine(each.verdict for each in self.implicit)
        self._plan = plan = self.plan(guards, self._outputs, widths=len(system.parameters))
        self.periodic, self.norms = np.array([each.periodic for each in plan.switches], bool), plan.norms
        self.limits = np.reshape([[gauge.slack, gauge.share] for gauge in plan.gauges], (-1, 2))
        self.rates, self.outputs, self.watched = map(
            plan.routine.returning, (plan.rates, plan.outputs, plan.watched)
        )
        self.resets = [
            self.routine(_by_name(event.reset).get(state.name, state.symbol) for state in system.states)
            for event in mode.events
        ]
        names = [each.name for each in system.modes]
        self.next_modes = [names.index(event.then or mode.name) for event in mode.events]
        _translate(self.rates, self.outputs, self.watched, *self.resets)

    def routine(self, targets: Iterable[sp.Expr]) -> Routine:
        """Plan `targets` in this mode, as a routine of (t, y, p)."""
        system, mode = self._system, self._mode
        arguments = {"t": "t", "y": [state.name for state in system.states], "p": list(system.values)}
        definitions = _shared_definitions(system) | _by_name(mode.definitions)
        return routine(arguments, targets, definitions, [*system.solves, *mode.solves])

    def plan(
        self, guards: Sequence[sp.Expr], outputs: Sequence[sp.Expr] = (), widths: int | None = None
    ) -> Plan:
        """The rates and these formulas, with their switches found."""
        # A step ends where a root is lost, and at the corners of the laws that give it.
        hidden = [part for each in self.implicit for part in (sp.sign(each.verdict - 0.5), *each.residuals)]
        whole = self.routine([*self.declared_rates, *guards, *hidden, *outputs])
        return planned(whole, len(self.declared_rates), len(guards), len(hidden), widths)

    @cached_property
    def shaken_rates(self) -> Routine:
        return shaken(self.rates)

    @cached_property
    def shaken_watched(self) -> Routine:
        return shaken(self.watched.returning(self._plan.crossable))

    @cached_property
    def slopes(self) -> Routine:
        return slopes(self._plan)

    @cached_property
    def output_columns(self) -> Function:
        return to_columns(self.routine(self._outputs))


def _translate(*routines: Routine) -> list[Function]:
    """Done at once, so that a formula that NumPy cannot compute is refused where it is declared."""
    return [each.function for each in routines]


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
        solved = [unknown for solve in (*system.solves, *mode.solves) for unknown in solve.unknowns]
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
