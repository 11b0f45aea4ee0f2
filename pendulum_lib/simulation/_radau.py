"""An implicit step for stiff equations: collocation at Radau's points, solved by Newton's method."""

import math

import numpy as np
from numpy.polynomial import chebyshev, legendre

from ._stepping import Attempt, Field, Sizes, Step, fractions_of
from .codegen import Array

STAGES = 10
MOST_ITERATIONS = 12
REACH = 0.05  # of a step: how long an error of slope builds up between two nodes

NODES = (np.sort(legendre.legroots([0] * (STAGES - 1) + [-1, 1])) + 1) / 2
NODES[-1] = 1.0
# From the state's gains at the nodes to its polynomial, in Chebyshev's basis.
FIT = np.linalg.inv(chebyshev.chebvander(2 * np.append(0, NODES) - 1, STAGES))[:, 1:]


def _slopes_at(fractions: Array) -> Array:
    return np.transpose(2 * chebyshev.chebval(2 * fractions - 1, chebyshev.chebder(FIT))).astype(float)


TABLE = np.linalg.inv(_slopes_at(NODES))
# In the table's eigenvectors, the stages come apart. They go in conjugate pairs, and one of each is enough.
_values, _vectors = np.linalg.eig(TABLE)
_kept = _values.imag > 0
EIGENVALUES, INTO, BACK = _values[_kept], np.linalg.inv(_vectors)[_kept], 2 * _vectors[:, _kept]
# The polynomial is checked between nodes: near the start, for a transient, and in the widest gap.
PROBES = np.array([NODES[0] / 2, NODES[STAGES // 2 - 1 : STAGES // 2 + 1].mean()])
PROBED_GAINS, PROBED_SLOPES = chebyshev.chebvander(2 * PROBES - 1, STAGES) @ FIT, _slopes_at(PROBES)


def radau(field: Field, t: float, y: Array, h: float, sizes: Sizes) -> Attempt:
    """A step of order 19. Its error is that of its polynomial of degree 10, anywhere within it."""
    gains = np.zeros((STAGES, len(y)))

    def rates(fractions: Array, gains: Array) -> Array:
        return np.array([field.rates(*point) for point in zip(t + h * fractions, y + gains, strict=True)])

    def at(times: Array) -> Array:
        angles = np.arccos(np.minimum(2 * fractions_of(t, h, times) - 1, 1))
        waves = np.cos(np.outer(angles, np.arange(STAGES + 1))) - (-1.0) ** np.arange(STAGES + 1)
        return y + waves @ (FIT @ gains)

    def attempt(error: float) -> Attempt:
        return Attempt(Step(t, t + h, y + gains[-1], at), error, order=STAGES + 1)

    first, nudges = field.rates(t, y), 1e-7 * (1e-4 * sizes.reached + abs(y))
    if (jacobian := field.jacobian(t, y)) is None:
        jacobian = (rates(np.zeros(len(y)), np.diag(nudges)) - first).T / nudges
    try:
        inverses = np.linalg.inv(np.eye(len(y)) - h * np.append(EIGENVALUES, REACH)[:, None, None] * jacobian)
    except np.linalg.LinAlgError:
        return attempt(math.nan)
    # A fast mode forgets an error of slope at once.
    damping, before = REACH * inverses[-1].real, math.inf
    noise = h * abs(damping) @ field.noise(t, y, first)
    for _ in range(MOST_ITERATIONS):
        residual = INTO @ (h * TABLE @ rates(NODES, gains) - gains)
        correction = (BACK @ (inverses[:-1] @ residual[..., None])[..., 0]).real
        gains += correction
        allowed = sizes.allowed(abs(gains).max(axis=0) + abs(y), noise)
        moved = abs(correction / allowed).max()
        if moved < 0.1 or not moved < before:
            break
        before = moved
    if not moved < 1:
        return attempt(math.nan)
    defects = h * rates(PROBES, PROBED_GAINS @ gains) - PROBED_SLOPES @ gains
    return attempt(abs(defects @ damping.T / allowed).max())
