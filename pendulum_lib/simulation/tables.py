"""The coefficients of the default method. The browser's copy of it is handed them too."""

from types import SimpleNamespace

import numpy as np
from numpy.polynomial import chebyshev, legendre

from . import _dop853


def _radau(stages: int) -> SimpleNamespace:
    """Collocation at Radau's points, for the state's gains at the `nodes`."""
    # Recent versions of NumPy give roots as complex numbers, even if all are real.
    nodes = (np.sort(legendre.legroots([0] * (stages - 1) + [-1, 1]).real) + 1) / 2
    nodes[-1] = 1.0
    # From the gains to their polynomial, in Chebyshev's basis.
    fit = np.linalg.inv(chebyshev.chebvander(2 * np.append(0, nodes) - 1, stages))[:, 1:]
    slope = 2 * chebyshev.chebder(fit)
    table = np.linalg.inv(chebyshev.chebval(2 * nodes - 1, slope).T)
    # In the table's eigenvectors, the stages come apart. They go in conjugate pairs: one of each is enough.
    values, vectors = np.linalg.eig(table)
    vectors *= np.sign(vectors[-1].real)  # each LAPACK has its own signs
    kept = values.imag > 0
    # The polynomial is checked between nodes: near the start, for a transient, and in the widest gap.
    # At the last node, a defect means that Newton's method only seemed to settle.
    probes = np.array([nodes[0] / 2, nodes[stages // 2 - 1 : stages // 2 + 1].mean(), nodes[-1]])
    return SimpleNamespace(
        nodes=nodes,
        fit=fit,
        table=table,
        eigenvalues=values[kept],
        into=np.linalg.inv(vectors)[kept],
        back=2 * vectors[:, kept],
        probes=probes,
        gains=chebyshev.chebvander(2 * probes - 1, stages) @ fit,
        slopes=chebyshev.chebval(2 * probes - 1, slope).T,
    )


def _scan(degree: int) -> SimpleNamespace:
    """Where a step is sampled, and how the samples give a polynomial."""
    powers = np.arange(degree + 1)
    nodes = (1 - np.cos(np.pi * powers / degree)) / 2
    # From the sizes of its terms: how far it strays from its mean, and how much its slope varies.
    bounds = np.array([powers > 0, np.where(powers > 1, powers**2, 0)], dtype=float)
    bounds[:, -2:] *= 3  # for the terms that the samples miss
    fit = np.linalg.inv(chebyshev.chebvander(2 * nodes - 1, degree))
    return SimpleNamespace(nodes=nodes, fit=fit, bounds=bounds)


EXPLICIT = SimpleNamespace(
    a=[np.array(row, dtype=float) for row in _dop853.STAGES],
    c=_dop853.FRACTIONS,
    d=np.array(_dop853.INTERPOLANT),
    estimates=np.array(_dop853.ESTIMATES),
    caution=0.01,  # the weight of the coarser estimate
    result=12,  # the row that gives the end of the step
    order=8,
)
IMPLICIT = _radau(stages=10)
SCAN = _scan(degree=8)
# Two ways to shake a formula. Signs alternate, so that a difference of two equal terms always feels them.
PATTERNS = np.random.default_rng(0).uniform(0.5, 1, (2, 7)) * (-1.0) ** np.arange(7)
