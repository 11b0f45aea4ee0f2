"""Outputs are computed for all times at once. One time after another must give the same."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from pendulum_lib.simulation import Linear, t
from pendulum_lib.simulation.codegen import to_columns
from pendulum_lib.simulation.routine import routine

x, y, a, u, w = sp.symbols("x y a u w")
ARGUMENTS = {"t": "t", "y": ["x", "y"], "p": ["a"]}
UNARY = [sp.sin, sp.Abs, sp.sign, sp.floor, sp.frac, sp.Heaviside, sp.erf, sp.atan, lambda f: sp.sqrt(f + x)]
BINARY = [
    sp.Add,
    sp.Mul,
    sp.Max,
    sp.Min,
    sp.atan2,
    lambda f, g: sp.Mod(f, 2 + g**2),
    lambda f, g: sp.Piecewise((f, (x > 0) & (a > 0)), (g, (a < 0) | (t > 1)), (3, True)),
    lambda f, g: sp.Piecewise((f, ~((y > 0) & (a < 1))), (g, x < t)),
]


def drawn(rng, depth):
    if not depth:
        return rng.choice([t, x, y, a, u, w, sp.pi])
    if rng.random() < 0.4:
        return rng.choice(UNARY)(drawn(rng, depth - 1))
    return rng.choice(BINARY)(drawn(rng, depth - 1), drawn(rng, depth - 1))


@pytest.mark.parametrize("seed", range(10))
def test_drawn_formulas_agree(seed):
    rng = np.random.default_rng(seed)
    formulas = [*(drawn(rng, 2) for _ in range(6)), a, sp.S.One]
    planned = routine(ARGUMENTS, formulas, solves=[Linear([u, w], [[x, 1], [a, 2]], [t, 1])])
    times, states, p = rng.uniform(0, 2, 30), rng.normal(size=(2, 30)), rng.normal(size=1)
    with np.errstate(all="ignore"):
        expected = [planned(time, state, p) for time, state in zip(times, states.T, strict=True)]
        assert_allclose(to_columns(planned)(times, states, p).T, expected, rtol=1e-12)


@pytest.mark.parametrize("n", range(1, 6))
def test_linear_systems_agree_with_lapack(n):
    rng = np.random.default_rng(n)
    entries, unknowns = sp.symbols(f"m:{n * n + n}"), sp.symbols(f"u:{n}")
    linear = Linear(unknowns, sp.Matrix(n, n, entries[:-n]), entries[-n:])
    planned = routine({"t": "t", "y": list(map(str, entries)), "p": []}, unknowns, solves=[linear])
    states = rng.normal(size=(len(entries), 20))
    if n > 1:
        states[0, ::2] = 0  # these need another pivot
    expected = [np.linalg.solve(column[:-n].reshape(n, n), column[-n:]) for column in states.T]
    assert_allclose(to_columns(planned)(np.zeros(20), states, np.zeros(0)).T, expected, rtol=1e-10)


def test_a_singular_matrix_spoils_its_own_column_only():
    planned = routine(ARGUMENTS, [u], solves=[Linear([u, w], [[x, 0], [0, x]], [x, 1])])
    with np.errstate(all="ignore"):
        solved = to_columns(planned)(np.zeros(3), np.array([[2, 0, 1e-200], [0, 0, 0]]), np.ones(1))
    assert_allclose(solved, [[1, np.nan, 1]])
