"""The two systems of the first chapter on bond graphs, against closed forms."""

import numpy as np
import pytest
from scipy.linalg import expm

from pendulum_lib import systems


def test_the_oscillator_follows_its_step_response():
    F, m, K, b, x0 = 7, 1.5, 60, 3, -0.1
    system, t = systems.oscillator(F=F, m=m, K=K, b=b, x0=x0), np.linspace(0, 3, 13)
    decay, omega = b / (2 * m), np.sqrt(K / m - (b / (2 * m)) ** 2)
    x = F / K + (x0 - F / K) * np.exp(-decay * t) * (np.cos(omega * t) + decay / omega * np.sin(omega * t))
    np.testing.assert_allclose(system.simulate(t)["x"], x, atol=1e-11)
    assert system.results["xi"] == pytest.approx(b / (2 * np.sqrt(K * m)), rel=1e-12)


def test_the_winch_follows_kirchhoff_and_the_kinetic_energy_theorem():
    U, R, L, k, J, b, r, m, g = 18, 1.5, 0.03, 0.6, 0.004, 0.02, 0.05, 7, 9.81
    winch = systems.dc_motor(U=U, R=R, L=L, k=k, J=J, b=b, r=r, m=m, g=g)
    laws = np.array([[-R, -k, 0, U], [k, -b, 0, -m * g * r], [0, r, 0, 0], [0, 0, 0, 0]])
    rates = laws / np.array([[L], [J + m * r**2], [1], [1]])
    run = winch.simulate([0.01, 0.1, 0.5])
    expected = np.array([expm(rates * t)[:3, 3] for t in run.t]).T
    np.testing.assert_allclose([run["i"], run["omega"], run["z"]], expected, rtol=1e-9)
    steady = np.linalg.solve(laws[:2, :2], -laws[:2, 3])
    np.testing.assert_allclose([winch.results["i_end"], winch.results["omega_end"]], steady, rtol=1e-12)
