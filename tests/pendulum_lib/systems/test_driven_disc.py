"""Exercise 3.2, against reference values, the closed form and Lagrange's equation."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

OTHER = {"m": 7, "R": 0.13, "Cm": -1.2, "f": 0.08, "omega0": 25}
TIMES = np.array([0.1, 0.9, 4])


def test_reference_values():
    # Inertia by quadrature over rings, speed by numerical Laplace inversion.
    disc = systems.driven_disc()
    assert dict(disc.results) == pytest.approx({"J": 0.08, "tau": 1.6, "omega_final": 40}, rel=1e-8)
    expected = [10.735374842134329, 25.284822353142307, 38.2425226550637]
    assert disc.simulate([0.5, 1.6, 5])["omega"] == pytest.approx(expected, rel=1e-8)


def test_speed_relaxes_from_any_start():
    m, R, Cm, f, omega0 = OTHER.values()
    expected = Cm / f + (omega0 - Cm / f) * np.exp(-2 * f * TIMES / (m * R**2))
    assert systems.driven_disc(**OTHER).simulate(TIMES)["omega"] == pytest.approx(expected, rel=1e-9)


def test_acceleration_agrees_with_lagrange():
    theta, (m, R, Cm, f, _) = sp.Symbol("theta"), OTHER.values()
    M, forcing = lagrange(m * R**2 * dot(theta) ** 2 / 4, [theta], [Cm - f * dot(theta)])
    run = systems.driven_disc(**OTHER).simulate(TIMES)
    expected = [float((forcing[0] / M[0]).subs(dot(theta), omega)) for omega in run["omega"]]
    assert run["omega_dot"] == pytest.approx(expected, rel=1e-9)


def test_without_friction_there_is_no_limit_speed():
    disc = systems.driven_disc(f=0)
    assert np.isnan([disc.results["tau"], disc.results["omega_final"]]).all()
    assert disc.simulate(TIMES)["omega"] == pytest.approx(25 * TIMES, rel=1e-9)


def test_friction_cannot_drive():
    with pytest.raises(ValueError, match="positive ou nulle"):
        systems.driven_disc(f=-0.1)
