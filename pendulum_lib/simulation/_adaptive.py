"""The default method: it chooses its own steps, and turns implicit where the equations are stiff."""

import math
from functools import cache

import numpy as np

from . import tuning
from ._radau import radau
from ._regime import Regime
from ._stepping import Attempt, Sizes, Step, fractions_of
from .codegen import Array
from .tables import EXPLICIT


def dormand_prince(field: Regime, t: float, y: Array, h: float, sizes: Sizes) -> Attempt:
    """A step of order 8, with its interpolant of degree 7."""
    a, c, result = EXPLICIT.a, EXPLICIT.c, EXPLICIT.result
    k, reached = np.empty((len(a), len(y))), y
    for i in range(result + 1):
        last, reached = reached, y + h * (a[i] @ k[:i])
        k[i] = field.rates(t + c[i] * h, reached)
    allowed = sizes.allowed(abs(reached), h * field.noise(t + h, reached, k[result]))
    estimates = [*(EXPLICIT.estimates @ k[: result + 1]), k[result] - k[result - 1], reached - last]
    coarse, fine, pull, gap = np.square(estimates / allowed).sum(axis=1)

    @cache
    def coefficients() -> Array:
        for i in range(result + 1, len(a)):
            k[i] = field.rates(t + c[i] * h, y + h * (a[i] @ k[:i]))
        # Beside the edge of a domain, these last stages may fall outside it.
        change, higher = reached - y, np.nan_to_num(h * EXPLICIT.d @ k, posinf=0, neginf=0)
        return np.array([change, h * k[0] - change, 2 * change - h * (k[0] + k[result]), *higher])

    def at(times: Array) -> Array:
        x = fractions_of(t, h, times)
        return y + np.array([x, 1 - x, x, 1 - x, x, 1 - x, x]).cumprod(axis=0).T @ coefficients()

    error = h * fine / np.sqrt((fine + EXPLICIT.caution * coarse) * len(y)) if fine else 0.0
    return Attempt(Step(t, t + h, reached, at), error, EXPLICIT.order, stiffness=h * np.sqrt(pull / gap))


def is_stiff(field: Regime, t: float, y: Array, sizes: Sizes, step: float) -> bool:
    """Whether an implicit step can be far longer than an explicit `step`."""
    return bool(radau(field, t, y, tuning.LEAP * step, sizes).error < 1)


class AdaptiveSteps:
    """Dormand and Prince's method, or Radau's for as long as its steps are the longer."""

    def __init__(self) -> None:
        self.wanted = self.last = tuning.FIRST_STEP
        self.explicit_step: float | None = None  # while the steps are implicit
        self.suspicion, self.patience, self.retakes, self.instants = 0, tuning.PATIENCE, 0, 0

    @property
    def stiff(self) -> bool:
        return self.explicit_step is not None

    def step(self, field: Regime, t: float, y: Array, sizes: Sizes) -> Step | None:
        """The next step, or None if none is short enough."""
        if self.suspicion >= self.patience:
            self.suspicion, self.patience = 0, min(2 * self.patience, tuning.MOST_PATIENCE)
            if is_stiff(field, t, y, sizes, self.wanted):
                self.explicit_step, self.wanted = self.wanted, tuning.LEAP * self.wanted
        growth = tuning.WARY_GROWTH if self.retakes else tuning.MOST_GROWTH
        self.retakes = max(self.retakes - 1, 0)
        while self.wanted and self.instants < tuning.MOST_INSTANTS:
            # A transient may be over before the clock can tick.
            brief = self.wanted < tuning.ROUNDING * t
            h = self.wanted if brief else (t + self.wanted) - t
            self.instants = self.instants + 1 if brief else 0
            if self.explicit_step and self.wanted < 2 * self.explicit_step:
                self.explicit_step = None
            attempt = (radau if self.stiff or field.sticks else dormand_prince)(field, t, y, h, sizes)
            factor = tuning.SAFETY * max(attempt.error, 1e-30) ** (-1 / attempt.order)
            self.last = self.wanted
            self.wanted *= min(factor, growth) if factor > tuning.MOST_SHRINKING else tuning.MOST_SHRINKING
            if attempt.error < 1:
                self.suspicion += bool(attempt.stiffness > tuning.STIFF)
                return attempt.step
            growth = 1.0
            undefined_nearby = math.isnan(attempt.error) and h < tuning.EDGE_STEP * t
            if undefined_nearby and ((y != 0) & (abs(y) < tuning.TOLERANCE * sizes.reached)).any():
                break  # a state is within its error of zero, which may be the edge of its domain
        self.wanted, self.instants = tuning.FIRST_STEP * t, 0
        return None

    def retakes_shorter(self, step: Step) -> bool:
        """Give up `step` for one of half its length, unless it is hopeless, as at a pole."""
        if self.retakes > tuning.MOST_RETAKES or step.end - step.start < tuning.SHORTEST_RETAKE * step.end:
            return False
        self.wanted, self.retakes = self.last / 2, self.retakes + 2
        return True

    def restart(self, event: bool) -> None:
        """The last step was cut short. A jump wakes the fast modes of a stiff system."""
        self.wanted = min(self.wanted, tuning.AFTER_CUT * self.last, self.explicit_step or math.inf)
        self.explicit_step, self.suspicion, self.patience = None, 0, tuning.PATIENCE
