"""Where the solids and the points are, in basis 0: what a drawing needs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from ._loops import Positions, assembled
from ._model import Model
from ._probing import value_of
from ._vectors import Basis


@dataclass(frozen=True)
class Placement:
    """The columns of `axes[solid]` are its unit vectors. `value` gives a formula its number."""

    value: Callable[[sp.Expr], Any]
    axes: Mapping[str, np.ndarray]
    origins: Mapping[str, np.ndarray]
    points: Mapping[str, np.ndarray]

    def vector(self, solid: str, components: Iterable[sp.Expr]) -> np.ndarray:
        return self.axes[solid] @ np.array([self.value(component) for component in components])

    def place(self, solid: str, at: Iterable[sp.Expr]) -> np.ndarray:
        return self.origins[solid] + self.vector(solid, at)


class Placer:
    """Prepared once, since a drawing tries many values."""

    def __init__(self, model: Model) -> None:
        self._model, self._solids = model, model.tree.solids
        self._points = {
            name: [(unit, component.expr) for unit, component in position]
            for name, position in model.tree.points.items()
        }

    def placed(self, values: Mapping[str, float] | None) -> Placement:
        def value(formula: sp.Expr) -> Any:
            return formula if values is None else value_of(formula, values).real

        @cache
        def attitude(basis: Basis) -> np.ndarray:
            turn = np.eye(3, dtype=object if values is None else float)
            if basis.parent is None:
                return turn
            angle, i, j = value(sp.sympify(basis.angle)), (basis.axis + 1) % 3, (basis.axis + 2) % 3
            cos, sin = (sp.cos(angle), sp.sin(angle)) if values is None else (np.cos(angle), np.sin(angle))
            turn[i, i], turn[i, j], turn[j, i], turn[j, j] = cos, -sin, sin, cos
            return attitude(basis.parent) @ turn

        axes = {name: attitude(link.basis) for name, link in self._solids.items()}
        zero = 0 * axes["0"][0]
        points = {
            name: sum((attitude(unit.basis)[:, unit.axis] * value(length) for unit, length in terms), zero)
            for name, terms in self._points.items()
        }
        origins = {name: points[k.joint.point] if k.ancestors else zero for name, k in self._solids.items()}
        return Placement(value, axes, origins, points)

    def closed(self, values: Mapping[str, float]) -> list[dict[str, float]]:
        found = []
        for positions in self._ways:
            numbers = dict(values)
            try:
                for q, formula in positions.items():
                    position = value_of(formula, numbers)
                    numbers[q.name] = np.nan if position.imag else position.real
            except ZeroDivisionError:  # two sliders are parallel
                continue
            if np.isfinite(list(numbers.values())).all():
                found.append(numbers)
        return found

    @cached_property
    def _ways(self) -> list[Positions]:
        def way(picks: list[int]) -> Positions:
            tree, ties = self._model.tree, self._model.ties
            return assembled(tree, ties, lambda _, ways: ways[picks.pop() % len(ways)]).positions

        return [way(list(picks)) for picks in product((0, 1), repeat=len(self._model.loops))]
