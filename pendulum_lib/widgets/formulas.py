"""Formulas in the quantities of a system, compiled to be read along its motion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import sympy as sp

from ..simulation import System
from ..simulation.codegen import Array
from ..simulation.routine import Routine, Solve, routine


@dataclass(frozen=True)
class Formulas:
    """Compiles formulas into functions of `v`, the vector of the values named `slots`."""

    translate: Callable[[Routine], Any]
    slots: Sequence[str] = ()
    definitions: Mapping[str, sp.Expr] = field(default_factory=dict)
    solves: Sequence[Solve] = ()

    def __call__(self, targets: Iterable[sp.Expr], **arguments: str | Sequence[str]) -> Any:
        return self.translate(routine({"v": self.slots, **arguments}, targets, self.definitions, self.solves))

    def knowing(self, definitions: Mapping[sp.Symbol, sp.Expr]) -> "Formulas":
        """The same, with a drawing's own definitions beside the system's."""
        named = {str(symbol): value for symbol, value in definitions.items()}
        if taken := named.keys() & {*self.slots, *self.definitions}:
            raise ValueError(f"« {min(taken)} » est déjà un nom du système : renommez-le dans le dessin.")
        return replace(self, definitions={**self.definitions, **named})


def formulas_of(system: System, translate: Callable[[Routine], Any]) -> Formulas:
    """A view's formulas read one vector: time, parameters, states, outputs, then results."""
    slots = ["t", *(quantity.name for quantity in (*system.parameters, *system.states, *system.outputs))]
    for result in system.declared_results:
        slots += [result.name, *(f"{result.name}[{i}]" for i in range(1, len(result.components)))]
    definitions = {str(symbol): value for symbol, value in system.definitions.items()}
    return Formulas(translate, slots, definitions, system.solves)


def history(system: System, times: Sequence[float] | Array, **scheme: Any) -> Array:
    """At each time, the vector that a view's formulas read."""
    run = system.simulate(times, **scheme)
    results = [x for value in system.results.values() for x in np.atleast_1d(value)]
    columns: list[Any] = [run.t, *system.values.values(), *run.values.values(), *results]
    return np.column_stack(np.broadcast_arrays(*columns))
