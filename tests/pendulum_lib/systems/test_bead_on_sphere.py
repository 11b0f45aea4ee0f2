"""Exercise 3.10, against reference values, closed forms, Lagrange's equation and the parabola."""

from math import sqrt

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Taylor integration of Newton's Cartesian equations; root of the constraint force.
T_LEAVE, THETA_LEAVE, SPEED_LEAVE = 1.2703469892716102, 0.8406127023485168, 2.5579940057266226
THETA_LEAVE_FROM_REST = 0.8410686705679302
g, m, R = 3.7, 0.3, 1.6


def bead(v0):
    return systems.bead_on_sphere(g=g, m=m, R=R, v0=v0)


def test_reference_values():
    system = systems.bead_on_sphere()
    run = system.simulate([T_LEAVE, 2])
    assert run.events["leaves_sphere"] == pytest.approx([T_LEAVE], rel=1e-8)
    assert [run["theta"][0], system.results["theta_leave"]] == pytest.approx([THETA_LEAVE] * 2, rel=1e-8)
    assert [run["speed"][0], system.results["speed_leave"]] == pytest.approx([SPEED_LEAVE] * 2, rel=1e-8)


def test_at_rest_it_stays_on_top_and_the_result_is_the_limit():
    run = bead(0).simulate([5])
    assert (run["theta"][0], run["N"][0]) == pytest.approx((0, m * g))
    assert not run.events["leaves_sphere"].size
    assert bead(0).results["theta_leave"] == pytest.approx(THETA_LEAVE_FROM_REST, rel=1e-8)


@pytest.mark.parametrize("v0", [0.02, 1.3, sqrt(g * R) * (1 - 1e-15), sqrt(g * R), 4])
def test_contact_force_energy_and_landing(v0):
    run = bead(v0).simulate(np.linspace(0, 6, 301))
    pressure = m * (g * (3 * np.cos(run["theta"]) - 2) - v0**2 / R)
    assert run["N"] == pytest.approx(np.maximum(pressure, 0), abs=1e-9)
    assert run["speed"] ** 2 / 2 + g * run["y"] == pytest.approx(v0**2 / 2 + g * R, rel=1e-9)
    assert (run["r"] >= R - 1e-12).all()
    end = bead(v0).simulate(run.events["hits_ground"] - 1e-10)
    assert end["x"] == pytest.approx([bead(v0).results["x_ground"]], rel=1e-8)


@pytest.mark.parametrize("v0", [sqrt(g * R), 4])
def test_a_fast_bead_follows_a_parabola_from_the_top(v0):
    run = bead(v0).simulate([0.1, 0.5, 1])
    assert bead(v0).results["theta_leave"] == pytest.approx(0, abs=1e-7)
    assert run["x"] == pytest.approx(v0 * run.t, rel=1e-9)
    assert run["y"] == pytest.approx(R - g * run.t**2 / 2, rel=1e-9)


def test_sliding_agrees_with_lagrange():
    theta, step = sp.Symbol("theta"), 1e-4
    M, f = lagrange(m * R**2 * dot(theta) ** 2 / 2 - m * g * R * sp.cos(theta), [theta])
    run = bead(0.5).simulate([0.7 - step, 0.7, 0.7 + step])
    acceleration = (run["theta_dot"][2] - run["theta_dot"][0]) / (2 * step)
    assert acceleration == pytest.approx(float((f[0] / M[0]).subs(theta, run["theta"][1])), rel=1e-7)


def test_a_backward_launch_is_refused():
    with pytest.raises(ValueError, match="v0"):
        systems.bead_on_sphere(v0=-1)
