"""An implicit step for stiff equations: collocation at Radau's points, solved by Newton's method."""

import math

import numpy as np

from . import tuning
from ._regime import Regime
from ._stepping import Attempt, Sizes, Step, fractions_of
from .codegen import Array
from .tables import IMPLICIT

STAGES = len(IMPLICIT.nodes)


def radau(field: Regime, t: float, y: Array, h: float, sizes: Sizes) -> Attempt:
    """A step of order 19. Its error is that of its polynomial of degree 10, anywhere within it."""
    gains = np.zeros((STAGES, len(y)))

    def rates(fractions: Array, gains: Array) -> Array:
        return np.array([field.rates(*point) for point in zip(t + h * fractions, y + gains, strict=True)])

    def at(times: Array) -> Array:
        angles = np.arccos(np.minimum(2 * fractions_of(t, h, times) - 1, 1))
        waves = np.cos(np.outer(angles, np.arange(STAGES + 1))) - (-1.0) ** np.arange(STAGES + 1)
        return y + waves @ (IMPLICIT.fit @ gains)

    def attempt(error: float) -> Attempt:
        return Attempt(Step(t, t + h, y + gains[-1], at), error, order=STAGES + 1)

    first, nudges = field.rates(t, y), tuning.NUDGE * (tuning.LEAST_NUDGED * sizes.reached + abs(y))
    nudges = np.where(y < 0, -nudges, nudges)  # away from zero, where a law such as a diode's has its corner
    exact = field.jacobian(t, y)
    jacobian = (rates(np.zeros(len(y)), np.diag(nudges)) - first).T / nudges if exact is None else exact
    shifts = h * np.append(IMPLICIT.eigenvalues, tuning.REACH)
    try:
        inverses = np.linalg.inv(np.eye(len(y)) - shifts[:, None, None] * jacobian)
    except np.linalg.LinAlgError:
        return attempt(math.nan)
    # A fast mode forgets an error of slope at once.
    damping, before = tuning.REACH * inverses[-1].real, math.inf
    noise = h * abs(damping) @ field.noise(t, y, first)
    for _ in range(tuning.NEWTON_ITERATIONS):
        residual = IMPLICIT.into @ (h * IMPLICIT.table @ rates(IMPLICIT.nodes, gains) - gains)
        correction = (IMPLICIT.back @ (inverses[:-1] @ residual[..., None])[..., 0]).real
        gains += correction
        allowed = sizes.allowed(abs(gains).max(axis=0) + abs(y), noise)
        moved = abs(correction / allowed).max()
        if moved < tuning.NEWTON_SETTLED or not moved < before:
            break
        before = moved
    if not moved < 1:
        return attempt(math.nan)
    probed = IMPLICIT.gains @ gains
    changes = h * rates(IMPLICIT.probes, probed)
    defects = changes - IMPLICIT.slopes @ gains
    errors = defects @ damping.T
    lengths = abs(errors / allowed).max(axis=1, keepdims=True)
    if exact is None and lengths.max() < 1:
        # The mode may no longer be fast, as when a diode opens: a small shift must really cancel each defect.
        shifts = np.nan_to_num(tuning.SURE * errors / lengths)
        reliefs = shifts / tuning.REACH + changes - h * rates(IMPLICIT.probes, probed + shifts)
        if (abs(defects / allowed).max(axis=1) > abs(reliefs / allowed).max(axis=1)).any():
            return attempt(math.nan)
    return attempt(lengths.max())
