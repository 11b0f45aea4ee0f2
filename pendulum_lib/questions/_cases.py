"""Sets of data for a question, each with the values that the model gives."""

import ast
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from .. import french
from ..authoring.formulas import by_name, expression, spelled, value
from ..simulation import Parameter, Result, SimulationError, System
from ..simulation.codegen import Array, to_numpy
from ..simulation.quantities import Quantity, t
from ..widgets.formulas import formulas_of, history

DRAWS = 400


class Model:
    """A system, with the quantities that one question adds and what it binds other names to."""

    def __init__(
        self, system: System | None, given: Sequence[Parameter | Result], bindings: Mapping[str, Any] | None
    ) -> None:
        self.system = system or System(name="question", title="")
        if given:
            parameters = [*self.system.parameters, *(q for q in given if isinstance(q, Parameter))]
            results = [*self.system.declared_results, *(q for q in given if isinstance(q, Result))]
            self.system = replace(self.system, parameters=parameters, declared_results=results)
        self.bindings = {name: by_name(bound) for name, bound in (bindings or {}).items()}
        declared = (
            self.system.parameters,
            self.system.states,
            self.system.outputs,
            self.system.declared_results,
        )
        self._quantities = {quantity.name: quantity for group in declared for quantity in group}

    def members(self, answer: str) -> list[ast.expr]:
        """The members of `a = b`, or the name alone, typeset as the system's quantities are."""
        tex = {name: quantity.tex for name, quantity in self._quantities.items()}
        return [spelled(expression(member), tex) for member in answer.split("=")]

    def quantity(self, name: str) -> Quantity:
        if name == t.name:
            return Quantity(t, "temps", "s")
        if name not in self._quantities:
            raise ValueError(french.unknown("Grandeur de la question", name, self._quantities))
        return self._quantities[name]

    def scalars(self) -> list[Quantity]:
        return [q for q in self._quantities.values() if not (isinstance(q, Result) and len(q.components) > 1)]

    def parameter(self, name: str) -> Parameter:
        parameters = {parameter.name: parameter for parameter in self.system.parameters}
        if name not in parameters:
            raise ValueError(french.unknown("Donnée de la question", name, parameters))
        return parameters[name]

    def evaluator(self, formulas: Sequence[Any]) -> Callable[[Mapping[str, float], float], Array | None]:
        """The formulas at an instant of the motion for some data; None where the system refuses these."""
        targets = [f if isinstance(f, sp.Basic) else value(f, self.bindings) for f in formulas]
        function = formulas_of(self.system, to_numpy)(targets)

        def evaluate(data: Mapping[str, float], time: float) -> Array | None:
            try:
                rows = history(self.system.with_values(**data), [time])
            except (ValueError, SimulationError):
                return None
            with np.errstate(all="ignore"):
                return function(rows[0]) if len(rows) else None

        return evaluate


def draws(ranges: Mapping[str, Sequence[float]]) -> Iterator[dict[str, float]]:
    """Seeded values within each (low, high), or on the grid (low, high, step)."""
    generator = random.Random(0)

    def draw(low: float, high: float, step: float | None = None) -> float:
        if step is None:
            return generator.uniform(low, high)
        value = low + step * generator.randint(0, int((high - low) / step + 1e-9))
        return value if abs(value) > 1e-9 * step else 0.0  # -0.3 + 3 * 0.1 is not quite zero

    for name, bounds in ranges.items():
        if len(bounds) not in (2, 3) or bounds[0] > bounds[1] or min(bounds[2:], default=1) <= 0:
            raise ValueError(f"La plage de {name} vaut {bounds} : donnez (minimum, maximum, pas).")
    for _ in range(DRAWS):
        yield {name: draw(*bounds) for name, bounds in ranges.items()}


def same(a: Any, b: Any) -> bool:
    """Equal to round-off, judged against the typical size of the values."""
    return bool(np.all(abs(a - b) <= 1e-9 * (abs(a) + np.median(abs(a)))))
