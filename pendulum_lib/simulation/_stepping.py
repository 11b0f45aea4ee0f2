"""What a step is, and the steps of a fixed grid."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import french
from . import tuning
from ._regime import Regime
from ._run import SimulationError
from .codegen import Array
from .methods import Scheme


class Sizes(NamedTuple):
    """Each state's error is measured against the greatest size that it has had, up to its scale."""

    reached: Array
    scale: Array
    tolerance: float

    def allowed(self, y: Array, noise: Array) -> Array:
        return self.tolerance * (self.reached + y) + np.minimum(noise, tuning.NOISIEST * (self.scale + y))


class Step(NamedTuple):
    """The state `y` at the time `end`. `at` gives a row of state for each of some times within the step."""

    start: float
    end: float
    y: Array
    at: Callable[[Array], Array]


def fractions_of(start: float, h: float, times: Array) -> Array:
    return np.where(times < start + h, (times - start) / h, 1.0)


class Attempt(NamedTuple):
    """A step is good if its `error`, which goes as its length to the power `order`, is under 1."""

    step: Step
    error: float
    order: int
    stiffness: float = 0.0


class FixedSteps:
    """Steps on a grid that starts afresh at each event. A time between two points is a side step."""

    stiff = False

    def __init__(self, scheme: Scheme, h: float, scale: Array, end: float) -> None:
        self.scheme, self.h, self.scale, self.end = scheme, h, scale, end
        self.a, self.b = np.array(scheme.a, dtype=float), np.array(scheme.b)
        self.c, self.implicit = self.a.sum(axis=1), np.triu(self.a).any()
        self.origin, self.count = 0.0, 0
        self.current: Step | None = None

    def step(self, field: Regime, t: float, y: Array, sizes: Sizes) -> Step:
        if self.current and t < self.current.end:
            return self.current._replace(start=t)
        if not self.current:
            self.origin, self.count = t, 0
        self.count += 1
        end = min(self.origin + self.count * self.h, self.end)

        def at(times: Array) -> Array:
            return np.array([self.advance(field, t, y, time - t) for time in times])

        self.current = Step(t, end, self.advance(field, t, y, end - t), at)
        return self.current

    def advance(self, field: Regime, t: float, y: Array, h: float) -> Array:
        """The state after a time h. Implicit stages are iterated to round-off, which symplecticity needs."""
        k = np.zeros((len(self.b), len(y)))
        for _ in range(tuning.FIXED_ITERATIONS):
            before = k.copy()
            for i in range(len(k)):
                k[i] = field.rates(t + self.c[i] * h, y + h * (self.a[i] @ k))
            if not self.implicit or (h * abs(k - before) <= tuning.FINEST * (self.scale + abs(y))).all():
                return y + h * (self.b @ k)
        raise SimulationError(
            f"À t = {french.number(t, 's')}, l'équation implicite du schéma « {self.scheme.label} » "
            f"ne converge pas avec un pas de {french.number(h, 's')} : réduisez step."
        )

    def retakes_shorter(self, step: Step) -> bool:
        return False

    def restart(self, event: bool) -> None:
        if event:
            self.current = None
