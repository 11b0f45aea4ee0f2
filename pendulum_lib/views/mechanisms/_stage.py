"""The mechanism in the coordinates of a live scene, and the frame that keeps it in sight."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import sympy as sp

from ... import scene as sc
from ...mechanisms.parts import Joint
from ...mechanisms.placing import Placement
from ._kits import Flat, Solid
from ._lens import ELEVATION, azimuth_for
from ._skeleton import Skeleton, frame_of
from ._trial import Trial

GRAIN = 30  # the parts' thickness, `size`, is the extent of the motion over this
ARROW = 6.5  # sizes: the longest vector, and the margin that holds it


class Stage:
    """`placed` holds names, whose formulas are in `definitions`. In space, z is up."""

    def __init__(self, skeleton: Skeleton, trial: Trial) -> None:
        self.skeleton, self.trial, self.is_flat = skeleton, trial, skeleton.normal is not None
        self.definitions: dict[sp.Symbol, sp.Expr] = {}
        screen = skeleton.screen(skeleton.normal)
        self.turn = (screen if self.is_flat else screen[[2, 0, 1]]).astype(int)
        exact = skeleton.mechanism.placed()
        axes, origins, points = (
            {name: self.named(self.turn @ value) for name, value in each.items()}
            for each in (exact.axes, exact.origins, exact.points)
        )
        self.placed = Placement(exact.value, axes, origins, points)
        self.low, self.high = (
            np.array([sign * trial.largest(self._furthest(sign * way)) for way in self.turn])
            for sign in (-1, 1)
        )
        at_first = {parameter.symbol: parameter.value for parameter in trial.system.parameters}
        extent = sp.Max(*(self.high - self.low))
        usual = max(float(extent.xreplace(at_first)), 0)
        self.size = self.name(sp.Max(extent, usual / 5) / GRAIN if usual > 1e-12 else sp.Float(1 / GRAIN))
        self.kit = Flat(self.size) if self.is_flat else Solid(self.size)

    def name(self, formula: Any) -> sp.Expr:
        formula = sp.sympify(formula)
        if formula.is_Atom:
            return formula
        symbol = next((s for s, known in self.definitions.items() if known == formula), None)
        symbol = symbol or sp.Symbol(f"_drawn{len(self.definitions)}")
        self.definitions[symbol] = formula
        return symbol

    def named(self, formulas: np.ndarray) -> np.ndarray:
        return np.vectorize(self.name, otypes=[object])(formulas)

    def frame(self, joint: Joint, solid: str | None = None) -> np.ndarray:
        """As `frame_of`, by default for the joint's first solid."""
        return self.named(frame_of(joint, solid or joint.first, self.placed))

    def span(self, measure: Callable[[Placement], Any]) -> tuple[sp.Expr, sp.Expr]:
        """The least and the most of a length: over the first run, and now."""
        now = measure(self.placed)
        least = -self.trial.largest(lambda placed: -measure(placed))
        return self.name(least_of([least, now])), self.name(most_of([self.trial.largest(measure), now]))

    def scene(self, shapes: sc.Drawing, description: str, handles: Iterable[sc.Handle]) -> sc.Scene:
        balls, margin = self._balls(self.placed), (ARROW + 0.5) * self.size
        low = [least_of([self.low[i], *(center[i] - r for center, r in balls)]) for i in range(3)]
        high = [most_of([self.high[i], *(center[i] + r for center, r in balls)]) for i in range(3)]
        center = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
        width, depth, height = (b - a for a, b in zip(low, high, strict=True))
        if self.is_flat:
            size = (width + 2 * margin, depth + 2 * margin)
            return sc.Scene(shapes, description, size, center[:2], None, list(handles), self.definitions)
        camera = sc.Camera(azimuth_for(self.skeleton, self.trial.start), ELEVATION * 0.8)
        across = most_of([width, depth])
        size = (across + 2 * margin, most_of([0.92 * height + 0.2 * across, 0.5 * across]) + 2 * margin)
        return sc.Scene(shapes, description, size, center, camera, definitions=self.definitions)

    def _balls(self, placed: Placement) -> list[tuple[np.ndarray, Any]]:
        """Centres and radii that hold all that is drawn."""
        skeleton, points = self.skeleton, placed.points
        balls = [(point, 0) for point in points.values()]
        balls += [(wheel.center(placed), placed.value(wheel.radius)) for wheel in skeleton.wheels]
        # A rack starts as far on one side of its pinion as it will end on the other.
        racks = filter(skeleton.is_rack, skeleton.roads)
        return balls + [(2 * points[road.contact] - placed.origins[road.solid], 0) for road in racks]

    def _furthest(self, way: np.ndarray) -> Callable[[Placement], float]:
        return lambda placed: max(center @ way + radius for center, radius in self._balls(placed))


def most_of(values: Iterable[Any]) -> sp.Expr:
    return _extreme(sp.Max, values)


def least_of(values: Iterable[Any]) -> sp.Expr:
    return _extreme(sp.Min, values)


def _extreme(kind: Any, values: Iterable[Any]) -> sp.Expr:
    """Only the numbers are compared: SymPy would take long to find that it cannot order the rest."""
    numbers, formulas = sp.sift(dict.fromkeys(map(sp.sympify, values)), lambda v: v.is_number, binary=True)
    kept = [*formulas, kind(*numbers)] if numbers else formulas
    return kind(*kept, evaluate=False) if kept[1:] else kept[0]
