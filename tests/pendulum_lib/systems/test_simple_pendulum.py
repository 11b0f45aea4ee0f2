"""Exercise 3.1, against reference values, Jacobi's solution and Lagrange's equation."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from scipy.special import ellipj, ellipk

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

OTHER = {"g": 3.7, "m": 2.5, "L": 0.6}
g, m, L = OTHER.values()
TIMES = np.array([0.3, 1.1, 4.0])


def test_reference_values():
    # From the Jacobi elliptic solution.
    pendulum = systems.simple_pendulum()
    assert pendulum.results["period"] == pytest.approx(2.152874666880516, rel=1e-8)
    assert pendulum.results["small_angle_period"] == pytest.approx(2.0060666807106475, rel=1e-8)
    expected = [0.11941891044235496, -1.0224384778737279, 0.9488989775042391, -0.4697013854287745]
    assert pendulum.simulate([0.5, 1, 2, 5])["theta"] == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("theta0", [0.01, -1.2, 3.05])
def test_motion_period_and_tension_have_their_closed_forms(theta0):
    pendulum, k, omega = systems.simple_pendulum(**OTHER, theta0=theta0), np.sin(theta0 / 2), np.sqrt(g / L)
    run = pendulum.simulate(TIMES)
    theta = 2 * np.arcsin(k * ellipj(ellipk(k**2) - omega * TIMES, k**2)[0])
    assert run["theta"] == pytest.approx(theta, rel=1e-8)
    assert run["N"] == pytest.approx(m * g * (3 * np.cos(theta) - 2 * np.cos(theta0)), rel=1e-8)
    assert pendulum.results["period"] == pytest.approx(4 * ellipk(k**2) / omega, rel=1e-12)


def test_the_linear_model_is_the_limit_of_small_angles():
    pendulum = systems.simple_pendulum(**OTHER, theta0=1e-3)
    run = pendulum.simulate(TIMES)
    assert run["theta"] == pytest.approx(run["theta_linear"], abs=1e-9)
    assert pendulum.results["excess"] == pytest.approx(1e-6 / 16, rel=1e-6)


def test_agrees_with_lagrange():
    theta = sp.Symbol("theta")
    M, f = lagrange(m * L**2 * dot(theta) ** 2 / 2 + m * g * L * sp.cos(theta), [theta])
    rate = sp.lambdify(theta, f[0] / M[0], "math")
    other = solve_ivp(
        lambda _, y: [y[1], rate(y[0])], (0, 4), [2, 0], "DOP853", TIMES, rtol=1e-12, atol=1e-12
    )
    run = systems.simple_pendulum(**OTHER, theta0=2).simulate(TIMES)
    assert run["theta"] == pytest.approx(other.y[0], rel=1e-8)


def test_the_upright_position_has_no_period_and_is_refused():
    with pytest.raises(ValueError, match="theta0"):
        systems.simple_pendulum(theta0=np.pi)
