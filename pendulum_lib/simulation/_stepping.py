"""What a step is, and the steps of a fixed grid."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ._schemes import Scheme
from .codegen import Array

TOLERANCE = 1e-12
SMALLEST = 1e-60  # of a state's scale: under this size, its error is no longer relative
NOISIEST = 1e-7  # of a state's scale: more round-off in a step is a singularity


class Sizes(NamedTuple):
    """Each state's error is measured against the greatest size that it has had, up to its scale."""

    reached: Array
    scale: Array
    tolerance: float = TOLERANCE

    def allowed(self, y: Array, noise: Array) -> Array:
        return self.tolerance * (self.reached + y) + np.minimum(noise, NOISIEST * (self.scale + y))


class Singular(Exception):
    """No step is short enough."""


class Field(Protocol):
    sticks: bool  # a norm is within its width, which makes the equations stiff

    def rates(self, t: float, y: Array) -> Array: ...

    def jacobian(self, t: float, y: Array) -> Array | None:
        """Of the rates, where finite differences would not do."""

    def noise(self, t: float, y: Array, rates: Array) -> Array:
        """What rounding leaves uncertain in the `rates` at (t, y)."""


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
        self.origin, self.count = 0.0, 0
        self.current: Step | None = None

    def step(self, field: Field, t: float, y: Array, sizes: Sizes) -> Step:
        if self.current and t < self.current.end:
            return self.current._replace(start=t)
        if not self.current:
            self.origin, self.count = t, 0
        self.count += 1
        end = min(self.origin + self.count * self.h, self.end)

        def at(times: Array) -> Array:
            return np.array([self.scheme.advance(field.rates, t, y, time - t, self.scale) for time in times])

        self.current = Step(t, end, self.scheme.advance(field.rates, t, y, end - t, self.scale), at)
        return self.current

    def retakes_shorter(self, step: Step) -> bool:
        return False

    def restart(self, event: bool) -> None:
        if event:
            self.current = None
