"""The default method: it chooses its own steps, and turns implicit where the equations are stiff."""

import math
from functools import cache

import numpy as np
from scipy.integrate import DOP853

from ._radau import radau
from ._stepping import TOLERANCE, Attempt, Field, Singular, Sizes, Step, fractions_of
from .codegen import Array

FIRST_STEP = 1e-6
STIFF = 0.7  # the step times the fastest rate of the equations; accuracy alone keeps it near 0.2
LEAP = 10  # an implicit step so much longer is worth its cost
PATIENCE, MOST_PATIENCE = 3, 200  # stiff-looking steps before an implicit one is tried
MOST_RETAKES, MOST_INSTANTS = 60, 500

# The stages, the result, then the interpolant's three stages.
ROWS = [row[:i] for i, row in enumerate([*DOP853.A, DOP853.B, *DOP853.A_EXTRA])]
FRACTIONS = [*DOP853.C.tolist(), 1.0, *DOP853.C_EXTRA.tolist()]
ESTIMATES = np.array([DOP853.E3, DOP853.E5])
INTERPOLANT, RESULT = DOP853.D, DOP853.n_stages


def dormand_prince(field: Field, t: float, y: Array, h: float, sizes: Sizes) -> Attempt:
    """A step of order 8, with its interpolant of degree 7."""
    k, reached = np.empty((len(ROWS), len(y))), y
    for i in range(RESULT + 1):
        last, reached = reached, y + h * (ROWS[i] @ k[:i])
        k[i] = field.rates(t + FRACTIONS[i] * h, reached)
    allowed = sizes.allowed(abs(reached), h * field.noise(t + h, reached, k[RESULT]))
    estimates = [*(ESTIMATES @ k[: RESULT + 1]), k[RESULT] - k[RESULT - 1], reached - last]
    coarse, fine, pull, gap = np.square(estimates / allowed).sum(axis=1)

    @cache
    def coefficients() -> Array:
        for i in range(RESULT + 1, len(ROWS)):
            k[i] = field.rates(t + FRACTIONS[i] * h, y + h * (ROWS[i] @ k[:i]))
        # Beside the edge of a domain, these last stages may fall outside it.
        change, higher = reached - y, np.nan_to_num(h * INTERPOLANT @ k, posinf=0, neginf=0)
        return np.array([change, h * k[0] - change, 2 * change - h * (k[0] + k[RESULT]), *higher])

    def at(times: Array) -> Array:
        x = fractions_of(t, h, times)
        return y + np.array([x, 1 - x, x, 1 - x, x, 1 - x, x]).cumprod(axis=0).T @ coefficients()

    error = h * fine / np.sqrt((fine + 0.01 * coarse) * len(y)) if fine else 0.0
    return Attempt(Step(t, t + h, reached, at), error, order=8, stiffness=h * np.sqrt(pull / gap))


def is_stiff(
    field: Field, t: float, y: Array, sizes: Sizes, step: float, tolerance: float = TOLERANCE
) -> bool:
    """Whether an implicit step can be far longer than an explicit `step` of that `tolerance`."""
    sizes = sizes._replace(reached=sizes.reached * (tolerance / TOLERANCE))
    return bool(radau(field, t, y, LEAP * step, sizes).error < 1)


class AdaptiveSteps:
    """Dormand and Prince's method, or Radau's for as long as its steps are the longer."""

    def __init__(self) -> None:
        self.wanted = self.last = FIRST_STEP
        self.explicit_step: float | None = None  # while the steps are implicit
        self.suspicion, self.patience, self.retakes, self.instants = 0, PATIENCE, 0, 0

    @property
    def stiff(self) -> bool:
        return self.explicit_step is not None

    def step(self, field: Field, t: float, y: Array, sizes: Sizes) -> Step:
        if self.suspicion >= self.patience:
            self.suspicion, self.patience = 0, min(2 * self.patience, MOST_PATIENCE)
            if is_stiff(field, t, y, sizes, self.wanted):
                self.explicit_step, self.wanted = self.wanted, LEAP * self.wanted
        growth = 1.5 if self.retakes else 10.0
        self.retakes = max(self.retakes - 1, 0)
        while self.wanted and self.instants < MOST_INSTANTS:
            # A transient may be over before the clock can tick.
            brief = self.wanted < 1e-15 * t
            h = self.wanted if brief else (t + self.wanted) - t
            self.instants = self.instants + 1 if brief else 0
            if self.explicit_step and self.wanted < 2 * self.explicit_step:
                self.explicit_step = None
            attempt = (radau if self.stiff or field.sticks else dormand_prince)(field, t, y, h, sizes)
            factor = 0.8 * max(attempt.error, 1e-30) ** (-1 / attempt.order)
            self.last = self.wanted
            self.wanted *= 0.2 if math.isnan(factor) else min(max(factor, 0.2), growth)
            if attempt.error < 1:
                self.suspicion += bool(attempt.stiffness > STIFF)
                return attempt.step
            growth = 1.0
            if (
                math.isnan(attempt.error)
                and h < 1e-7 * t
                and ((y != 0) & (abs(y) < TOLERANCE * sizes.reached)).any()
            ):
                break  # a state is within its error of zero, which may be the edge of its domain
        self.wanted, self.instants = FIRST_STEP * t, 0
        raise Singular

    def retakes_shorter(self, step: Step) -> bool:
        """Give up `step` for one of half its length, unless it is hopeless, as at a pole."""
        if self.retakes > MOST_RETAKES or step.end - step.start < 1e-13 * step.end:
            return False
        self.wanted, self.retakes = self.last / 2, self.retakes + 2
        return True

    def restart(self, event: bool) -> None:
        """The last step was cut short. A jump wakes the fast modes of a stiff system."""
        # Steps that are cut again and again shrink, until their samples fall within each swing.
        self.wanted = min(self.wanted, 0.9 * self.last, self.explicit_step or math.inf)
        self.explicit_step, self.suspicion, self.patience = None, 0, PATIENCE
