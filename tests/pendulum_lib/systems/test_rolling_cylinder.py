"""Exercise 3.3, against reference values, Lagrange's equations and the balance of energy."""

from math import atan, cos, pi, sin

import pytest
import sympy as sp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Newton-Euler equations solved as a linear system at 30 digits; the limit angle by root finding.
REFERENCE = {
    pi / 6: {"x_ddot": 3.27, "omega_dot": 32.7, "T": 3.27, "N": 16.991418422250685},
    pi / 3: {"x_ddot": 7.269459211125343, "omega_dot": 24.525, "T": 2.4525, "N": 9.81},
}
OTHER = {"g": 3.7, "m": 7, "R": 0.23, "fs": 0.45, "fk": 0.2}


@pytest.mark.parametrize("alpha", REFERENCE)
def test_reference_values(alpha):
    expected = REFERENCE[alpha] | {"alpha_limit": 0.7328151017865066}
    assert dict(systems.rolling_cylinder(alpha=alpha).results) == pytest.approx(expected, rel=1e-9)


def test_rolling_agrees_with_lagrange():
    x, (g, m, R, *_), alpha = sp.Symbol("x"), OTHER.values(), 0.8
    M, f = lagrange(m * dot(x) ** 2 / 2 + m * R**2 / 4 * (dot(x) / R) ** 2 + m * g * x * sin(alpha), [x])
    run = systems.rolling_cylinder(**OTHER, alpha=alpha).simulate([2])
    assert run["x"][0] == pytest.approx(float(f[0] / M[0]) * 2**2 / 2, rel=1e-9)
    assert run["x"][0] == pytest.approx(R * run["phi"][0], rel=1e-9)


def test_slipping_turns_the_lost_energy_into_heat():
    (g, m, R, fs, fk), alpha = OTHER.values(), 1.0
    assert alpha > atan(3 * fs)
    x, v, phi, omega = (
        values[0] for values in systems.rolling_cylinder(**OTHER, alpha=alpha).simulate([2]).values.values()
    )
    heat = fk * m * g * cos(alpha) * (x - R * phi)
    assert heat > 0
    assert m * v**2 / 2 + m * R**2 * omega**2 / 4 + heat == pytest.approx(m * g * x * sin(alpha), rel=1e-9)


def test_kinetic_friction_cannot_exceed_static():
    with pytest.raises(ValueError, match="fk = 0,5"):
        systems.rolling_cylinder(fk=0.5)
