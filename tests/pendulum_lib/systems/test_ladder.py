"""Exercise 3.4, against reference values, closed forms, Lagrange's equations and the energy."""

from math import pi

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Taylor integration of the Newton-Euler equations with both reactions; events by root finding.
TIMES = [0.1, 0.3, 0.5]
MOTION = {
    "theta": [1.0348916439003346, 0.9333221850138957, 0.7137043140290448],
    "N_wall": [31.834685286648426, 29.722269880581713, 12.89595265783245],
    "N_floor": [78.12990088184453, 64.65632797455606, 35.69276979219711],
}
EVENTS = {"leaves_wall": 0.5629696891781255, "hits_floor": 0.8403458529551173}
RESULTS = {
    "theta_leave": 0.615479708666597,
    "vx_after_leaving": 1.4573699951443975,
    "theta_dot_floor": -2.7906510787802565,
}
g, m, L = 3.7, 7, 4.5


@pytest.fixture(scope="module", params=[pi / 18, 0.8, 17 * pi / 36])
def fall(request):
    run = systems.ladder(g=g, m=m, L=L, theta0=request.param).simulate(np.linspace(0, 4, 401))
    assert run.stopped_by == "hits_floor"
    return request.param, run, np.array(run.modes) == "against_wall"


def test_reference_values():
    ladder = systems.ladder()
    run = ladder.simulate([*TIMES, 1])
    for name, expected in MOTION.items():
        assert run[name] == pytest.approx(expected, rel=1e-8)
    assert {name: run.events[name].item() for name in EVENTS} == pytest.approx(EVENTS, rel=1e-8)
    assert dict(ladder.results) == pytest.approx(RESULTS, rel=1e-8)


def test_the_motion_reaches_the_announced_results():
    run = systems.ladder().simulate([EVENTS["leaves_wall"], EVENTS["hits_floor"] - 1e-10])
    reached = [run["theta"][0], run["x_dot"][1], run["theta_dot"][1]]
    assert reached == pytest.approx(list(RESULTS.values()), rel=1e-8)


def test_reactions_against_the_wall(fall):
    theta0, run, held = fall
    s, c, s0 = np.sin(run["theta"][held]), np.cos(run["theta"][held]), np.sin(theta0)
    assert run["N_wall"][held] == pytest.approx(3 / 4 * m * g * c * (3 * s - 2 * s0), abs=1e-8)
    assert run["N_floor"][held] == pytest.approx(m * g / 4 * (1 + 9 * s**2 - 6 * s * s0), abs=1e-8)


def test_energy_is_conserved_about_the_instantaneous_centre(fall):
    theta0, run, _ = fall
    height = L / 2 * np.sin(run["theta"])
    J_I = m * (L**2 / 12 + (L / 2 * np.cos(run["theta"])) ** 2 + (run["y_I"] - height) ** 2)
    energy = J_I * run["theta_dot"] ** 2 / 2 + m * g * height
    assert energy == pytest.approx(m * g * L / 2 * np.sin(theta0), rel=1e-9)


def test_it_stays_on_the_floor_and_never_returns_to_the_wall(fall):
    _, run, held = fall
    gap = run["x"] - L / 2 * np.cos(run["theta"])
    assert gap[held] == pytest.approx(0, abs=1e-9)
    assert (np.diff(gap[~held]) > 0).all()
    assert (run["N_floor"] > 0).all()


@pytest.mark.parametrize("on_wall", [True, False])
def test_agrees_with_lagrange(fall, on_wall):
    _, run, held = fall
    theta = sp.Symbol("theta")
    # Off the wall, the horizontal motion is uniform and leaves the equation of theta.
    J = m * L**2 * (1 / 3 if on_wall else 1 / 12 + sp.cos(theta) ** 2 / 4)
    M, f = lagrange(J * dot(theta) ** 2 / 2 - m * g * L / 2 * sp.sin(theta), [theta])
    expected = sp.lambdify([theta, dot(theta)], f[0] / M[0])(run["theta"], run["theta_dot"])
    assert run["theta_ddot"][held == on_wall] == pytest.approx(expected[held == on_wall], rel=1e-9)


@pytest.mark.parametrize("theta0", [0, pi / 2])
def test_a_flat_or_upright_ladder_is_refused(theta0):
    with pytest.raises(ValueError, match="theta0"):
        systems.ladder(theta0=theta0)
