"""Exercise 3.7, against reference values, Lagrange's equations and a vector product in NumPy."""

import numpy as np
import pytest
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

OTHER = {"A": 0.05, "C": 0.03, "spin": 4, "omega_z": -7, "theta": 2.1}


def test_reference_values():
    # Numerical derivative of the angular momentum in the fixed frame.
    results = systems.gyroscope().results
    assert results["delta"] == pytest.approx([20.79846609728708, 0, 0], rel=1e-9)
    assert results["delta_gyro"] == pytest.approx(20.784609690826528, rel=1e-9)
    assert results["gap"] == pytest.approx(20.79846609728708 / 20.784609690826528 - 1, rel=1e-9)


def test_the_angular_momentum_turns_with_the_frame():
    A, C, spin, omega_z, theta = OTHER.values()
    vertical = Rotation.from_euler("x", theta).inv().apply([0, 0, 1])
    sigma = np.diag([A, A, C]) @ (omega_z * vertical + [0, 0, spin])
    results = systems.gyroscope(**OTHER).results
    assert [0, results["sigma_y"], results["sigma_z"]] == pytest.approx(sigma, rel=1e-9)
    assert results["delta"] == pytest.approx(np.cross(omega_z * vertical, sigma), rel=1e-9)


def test_the_moment_is_the_one_that_holds_theta_in_lagrange():
    A, C, spin, omega_z, tilt = OTHER.values()
    psi, theta, phi = sp.symbols("psi theta phi")
    transverse = dot(theta) ** 2 + (dot(psi) * sp.sin(theta)) ** 2
    _, f = lagrange(
        A * transverse / 2 + C * (dot(phi) + dot(psi) * sp.cos(theta)) ** 2 / 2, [psi, theta, phi]
    )
    held = -f[1].subs({theta: tilt, dot(theta): 0, dot(psi): omega_z, dot(phi): spin})
    assert systems.gyroscope(**OTHER).results["delta_x"] == pytest.approx(float(held), rel=1e-9)


def test_a_locked_rotor_needs_a_moment_that_the_approximation_misses():
    results = systems.gyroscope(spin=0, theta=np.pi / 4).results
    assert results["delta_x"] == pytest.approx((0.02 - 0.012) * 2**2 / 2, rel=1e-9)
    assert results["delta_gyro"] == 0
    assert np.isnan(results["gap"])


def test_the_inertia_must_be_that_of_a_solid():
    with pytest.raises(ValueError, match="2A"):
        systems.gyroscope(C=0.03)


@pytest.mark.parametrize("values", [{"theta": np.pi}, {"omega_z": 0}, {"spin": 0}], ids=str)
def test_there_is_no_relative_gap_to_a_moment_of_zero(values):
    assert np.isnan(systems.gyroscope(**values).results["gap"])
