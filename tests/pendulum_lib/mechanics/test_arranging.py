"""Factoring and typesetting never change a value."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib.mechanics.arranging import arranged, signed
from pendulum_lib.mechanics.polynomials import Polynomial
from pendulum_lib.mechanics.symbols import derivative

m1, m2, R, L, theta, phi, rate, acceleration = sp.symbols("m1 m2 R L theta phi theta_dot theta_ddot")
FACTORS = [
    m1,
    m2,
    R,
    L,
    1 / R,
    rate,
    sp.sin(theta),
    sp.cos(theta),
    sp.cos(theta + phi),
    sp.sqrt(R + L),
    sp.pi,
]
NUMBERS = [1, 1, -1, 2, sp.Rational(-1, 2), sp.Rational(1, 12), 0.3]


def random_formula(random, depth):
    if not depth:
        return NUMBERS[random.integers(len(NUMBERS))] * FACTORS[random.integers(len(FACTORS))]
    a, b = (random_formula(random, depth - 1) for _ in range(2))
    return [a + b, a - b, a * b, (a + b) ** 2 if depth < 3 else a + b][random.integers(4)]


@pytest.mark.parametrize("seed", range(60))
def test_generated_formulas_keep_their_value_and_their_slope(seed):
    random = np.random.default_rng(seed)
    formula = random_formula(random, 3) + acceleration * random_formula(random, 2)
    values = {symbol: random.uniform(0.5, 2) for symbol in sorted(formula.free_symbols, key=str)}
    slope = Polynomial.of(formula).derived(lambda factor: derivative(factor, theta))
    pairs = (arranged(formula), formula), (signed(formula), formula), (slope.expr, formula.diff(theta))
    for found, expected in pairs:
        assert float(found.xreplace(values)) == pytest.approx(float(expected.xreplace(values)), rel=1e-9)
    assert arranged(formula).count(acceleration) <= 1


@pytest.mark.parametrize(
    "by_hand",
    [
        m1 * (R + L * sp.cos(phi)) ** 2 * acceleration,
        m1 * (R**2 + L**2 - 2 * R * L * sp.sin(theta)),
        (m1 + m2) * (R - L) * rate,
        -m1 * L * (rate + sp.Symbol("phi_dot") - sp.Symbol("psi_dot")) ** 2,
    ],
)
def test_what_a_hand_has_factored_comes_back(by_hand):
    assert sp.count_ops(arranged(sp.expand(by_hand))) <= sp.count_ops(by_hand)


def test_squares_of_sines_and_cosines_meet():
    assert arranged(m1 * sp.sin(theta) ** 2 + m1 * sp.cos(theta) ** 2 + R * L / R) == m1 + L
    assert arranged(0.1 * R + 0.2 * R * (1 + L) - 0.3 * R) == 0.2 * R * L
