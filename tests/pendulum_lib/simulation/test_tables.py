"""The coefficients of the default method, against the conditions that define them."""

from functools import cache
from itertools import product
from math import prod

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate

from pendulum_lib.simulation.tables import EXPLICIT, IMPLICIT

A = np.array([np.pad(row, (0, len(EXPLICIT.a) - len(row))) for row in EXPLICIT.a])
B = A[EXPLICIT.result]


@cache
def trees(size):
    """Butcher's rooted trees. Each is the sorted tuple of its branches."""
    if size == 1:
        return {()}
    pairs = (pair for k in range(1, size) for pair in product(trees(k), trees(size - k)))
    return {tuple(sorted((branch, *trunk))) for branch, trunk in pairs}


def size_of(tree):
    return 1 + sum(map(size_of, tree))


def density(tree):
    return size_of(tree) * prod(map(density, tree))


def at_stages(tree):
    return prod((A @ at_stages(branch) for branch in tree), start=np.ones(len(A)))


def order_of(weights, fraction=1):
    """The weights have order n if they give xᵏ/density for each tree of k ≤ n nodes, at the fraction x."""
    for size in range(1, 10):
        if any(
            abs(weights @ at_stages(tree) - fraction**size / density(tree)) > 1e-12 for tree in trees(size)
        ):
            return size - 1
    return np.inf


def test_the_trees_are_all_there():
    assert [len(trees(size)) for size in range(1, 9)] == [1, 1, 2, 4, 9, 20, 48, 115]


def test_a_step_has_order_eight():
    assert order_of(B) == EXPLICIT.order == 8
    assert_allclose(A.sum(axis=1), EXPLICIT.c, rtol=0, atol=1e-14)


def test_the_estimates_have_orders_three_and_five():
    assert [order_of(B - np.pad(row, (0, 3))) for row in EXPLICIT.estimates] == [3, 5]


@pytest.mark.parametrize("x", [0.2, 0.5, 0.9])
def test_the_interpolant_has_order_seven(x):
    first, last = np.eye(len(A))[[0, EXPLICIT.result]]
    terms = [B, first - B, 2 * B - first - last, *EXPLICIT.d]
    assert order_of(np.cumprod([x, 1 - x, x, 1 - x, x, 1 - x, x]) @ terms, x) == 7


def test_scipy_holds_the_same_numbers():
    theirs = integrate.DOP853
    if not all(hasattr(theirs, name) for name in ("A", "B", "C", "D", "E3", "E5", "A_EXTRA", "C_EXTRA")):
        pytest.skip("This SciPy no longer shows its table, which it never promised to.")
    assert_array_equal(A[:13, :12], np.vstack([theirs.A, theirs.B]))
    assert_array_equal(A[13:], theirs.A_EXTRA)
    assert_array_equal(EXPLICIT.c, [*theirs.C, 1, *theirs.C_EXTRA])
    assert_array_equal(EXPLICIT.estimates, [theirs.E3, theirs.E5])
    assert_array_equal(EXPLICIT.d, theirs.D)


def test_the_implicit_step_integrates_every_power_up_to_eighteen():
    powers = np.arange(19)
    assert_allclose(IMPLICIT.table[-1] @ IMPLICIT.nodes[:, None] ** powers, 1 / (powers + 1), rtol=1e-12)
