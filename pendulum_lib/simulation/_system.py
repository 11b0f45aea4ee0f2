"""A physical system: its declaration, with a value for each parameter."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from .. import french
from ._integrate import Integration
from ._modes import Mode
from ._request import checked_times
from ._run import Ensemble, Named, Run
from .codegen import Array
from .methods import ADAPTIVE, check_method
from .program import Program
from .quantities import Condition, Output, Parameter, Result, State
from .routine import Solve


class _MadeWhenRead:
    """A field that holds its value, or a function that gives it when it is first read."""

    def __get__(self, system: "System | None", _: type) -> Any:
        return system and vars(system)["view"]()

    def __set__(self, system: "System", value: Any) -> None:
        vars(system)["view"] = cache(value) if callable(value) else lambda: value


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class System:
    """An immutable system, from which come its simulation, its widget and its still figure.

    `definitions` and `solves` define intermediate symbols for all modes. A system may have no state:
    it then has results, and outputs that depend on time alone. `graphs` are the bond graphs, if any, that
    its equations come from. `view` is a `scene.View`, or a function that makes one when it is needed.

    >>> k, x, x_0 = sp.symbols("k x x_0")
    >>> decay = System(
    ...     name="decay",
    ...     title="Décroissance",
    ...     parameters=[Parameter(k, "taux", "1/s", 1, (0, 5)), Parameter(x_0, "départ", "m", 1, (0, 2))],
    ...     states=[State(x, "position", "m", initial=x_0)],
    ...     modes=[Mode({x: -k * x})],
    ... )
    >>> decay.with_values(k=2).simulate([1])["x"].round(6)
    array([0.135335])
    """

    name: str
    title: str
    parameters: Sequence[Parameter] = ()
    states: Sequence[State] = ()
    modes: Sequence[Mode] = (Mode(),)
    outputs: Sequence[Output] = ()
    declared_results: Sequence[Result] = ()
    definitions: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    solves: Sequence[Solve] = ()
    conditions: Sequence[Condition] = ()
    view: Any = _MadeWhenRead()
    graphs: Mapping[str, Any] = field(default_factory=dict)
    program: Program = field(init=False)

    def __post_init__(self) -> None:
        for name in ("parameters", "states", "modes", "outputs", "declared_results", "solves", "conditions"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        for name in ("definitions", "graphs"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))
        object.__setattr__(self, "program", Program(self))
        self._check_conditions()
        for graph in self.graphs.values():
            graph.sample = graph.sample or self

    @property
    def values(self) -> Mapping[str, float]:
        """The value of each parameter."""
        return Named(f"Paramètre de {self.name}", {p.name: p.value for p in self.parameters})

    @property
    def results(self) -> Mapping[str, Any]:
        """What needs no integration, by name: a float, or an array for a vector. NaN where none exists."""
        with np.errstate(all="ignore"):
            numbers = iter(self.program.results(self._vector).tolist())
        results = {
            r.name: np.array([next(numbers) for _ in r.value])
            if isinstance(r.value, tuple)
            else next(numbers)
            for r in self.declared_results
        }
        return Named(f"Résultat de {self.name}", results)

    def with_values(self, /, **values: float) -> "System":
        """The same system with other parameter values, in SI units. Nothing is derived again."""
        known = self.values
        for name in values:
            if name not in known:
                raise TypeError(french.unknown(f"Paramètre de {self.name}", name, known))
        return self.with_parameters(lambda p: replace(p, value=values[p.name]) if p.name in values else p)

    def with_parameters(self, change: Callable[[Parameter], Parameter]) -> "System":
        """Likewise, with any change to each parameter but that of its symbol: its unit, its slider…"""
        changed = copy.copy(self)
        object.__setattr__(changed, "parameters", tuple(map(change, self.parameters)))
        changed._check_conditions()
        return changed

    def simulate(self, times: ArrayLike, method: str = ADAPTIVE, step: float | None = None) -> Run:
        """Integrate from t = 0 and return the motion at `times`, in seconds and in increasing order.

        The default method keeps its local error under 1e-12 of each state's size, stops at every jump and
        corner of the equations, and turns implicit where they are stiff. "euler", "rk4", "midpoint" and
        "gauss" (Gauss-Legendre, two stages) take a fixed `step`, whose grid does not depend on `times`.
        With no step, "gauss" has eight stages and is accurate to round-off; numba compiles it, if installed.
        """
        checked = checked_times(times)
        with np.errstate(all="ignore"):
            if isinstance(method, str) and method == "gauss" and step is None:
                from ._compiled.leaps import Leaps

                return Leaps(self, checked).run()
            check_method(method, step, checked[-1])
            return Integration(self, checked, method, step).run()

    def ensemble(
        self,
        times: ArrayLike,
        values: Mapping[Any, ArrayLike],
        *,
        until: sp.Basic | None = None,
        tolerance: float = 1e-12,
        threads: int | None = None,
        progress: bool = True,
    ) -> Ensemble:
        """One motion for each set of `values`: arrays by parameter name, which are broadcast together.

        Each takes its own steps of order 8, with a local error under `tolerance`, and stops once the
        inequalities of `until` hold. A progress bar appears after a second.

        >>> from pendulum_lib import systems
        >>> past_the_bottom = sp.Symbol("theta") < 0
        >>> falls = systems.simple_pendulum().ensemble([0, 1], {"theta0": [0.1, 3]}, until=past_the_bottom)
        >>> falls["theta"].shape, falls.stopped_at.round(2)
        ((2, 2), array([0.5, inf]))
        """
        from ._compiled.ensemble import Members

        return Members(self, times, values, until, tolerance, threads).run(progress)

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{name}={value:g}' for name, value in self.values.items())})"

    @property
    def _vector(self) -> Array:
        return np.array([parameter.value for parameter in self.parameters], dtype=float)

    def _check_conditions(self) -> None:
        with np.errstate(all="ignore"):
            verdicts = self.program.conditions(self._vector)
        for condition, holds in zip(self.conditions, verdicts, strict=True):
            if not holds:
                names = {symbol.name for symbol in sp.sympify(condition.holds).free_symbols}
                involved = [p for p in self.parameters if p.name in names] or self.parameters
                received = " ; ".join(f"{p.name} = {french.number(p.value, p.unit)}" for p in involved)
                raise ValueError(f"{condition.message} Valeurs reçues : {received}.")
