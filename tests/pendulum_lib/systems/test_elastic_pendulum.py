"""The five-state graph, against reference values and Lagrange's four-state polar equations."""

from math import asin, atan2, hypot, pi, sqrt

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Taylor integration of the four-state polar equations; the offset is a shorter free length.
TIMES = [0.5, 1, 2, 5]
CONSISTENT = {
    "energy": [-9.51085634456667] * 4,
    "x": [0.10979137705339256, -0.502798303109237, 0.25801799583730217, 0.4483907906035003],
    "y": [1.2503378419353106, 1.1864976882794547, 1.3376907220815228, 1.0838273381449726],
    "q": [0.25514894154069623, 0.2886360610746613, 0.3623471489010736, 0.1729177294288158],
}
INCONSISTENT = {
    "x": [0.06037939405212546, -0.5052064417715801, 0.293074224190793, 0.3216146106009482],
    "y": [1.1609739008993334, 1.1636329923512494, 1.2745802417343537, 1.1613884828214418],
}
OTHER = {"g": 3.7, "m": 2.3, "K": 55, "l0": 0.8, "x0": -0.5, "y0": 0.7, "vx0": 0.4, "vy0": -0.9}


def polar_motion(times, g, m, K, l0, x0, y0, vx0, vy0):
    """x, y and r, with theta counted from the downward vertical."""
    r, theta = sp.symbols("r theta")
    kinetic = m * (dot(r) ** 2 + r**2 * dot(theta) ** 2) / 2
    M, f = lagrange(kinetic + m * g * r * sp.cos(theta) - K * (r - l0) ** 2 / 2, [r, theta])
    rates = sp.lambdify([r, theta, dot(r), dot(theta)], [dot(r), dot(theta), *M.solve(f)])
    r0 = hypot(x0, y0)
    start = [r0, atan2(x0, y0), (x0 * vx0 + y0 * vy0) / r0, (y0 * vx0 - x0 * vy0) / r0**2]
    radius, angle, *_ = solve_ivp(
        lambda _, state: rates(*state), (0, times[-1]), start, "DOP853", times, rtol=1e-13, atol=1e-13
    ).y
    return radius * np.sin(angle), radius * np.cos(angle), radius


@pytest.mark.parametrize(("values", "expected"), [({}, CONSISTENT), ({"q_error": 0.05}, INCONSISTENT)])
def test_reference_values(values, expected):
    run = systems.elastic_pendulum(**values).simulate(TIMES)
    for name, reference in expected.items():
        assert run[name] == pytest.approx(reference, rel=1e-7, abs=1e-12), name


@pytest.mark.parametrize("error", [0, 0.2, -0.15])
def test_an_offset_never_decays_and_shortens_the_free_length(error):
    run = systems.elastic_pendulum(**OTHER, q_error=error).simulate(TIMES)
    free = OTHER["l0"] - error
    x, y, r = polar_motion(TIMES, **OTHER | {"l0": free})
    assert np.array([run["x"], run["y"], run["q"]]) == pytest.approx(np.array([x, y, r - free]), abs=1e-9)
    assert run["gap"] == pytest.approx(error, abs=1e-10)
    assert np.ptp(run["energy"]) < 1e-9


def test_three_integral_stores_and_two_signals_make_five_states():
    graph = systems.elastic_pendulum().graphs["pendulum"]
    (causality,) = graph.causalities()
    assert not causality.derivative and not causality.loops
    assert {state.name for state in graph.equations()} == {"p_x", "p_y", "q", "x", "y"}


def test_small_motions_have_the_declared_frequencies():
    still = systems.elastic_pendulum(**OTHER | {"vx0": 0, "vy0": 0})
    length, small = still.results["length"], 1e-5
    nudged = still.with_values(x0=small, y0=length + small)
    run = nudged.simulate([1.3])
    assert run["x"] / small == pytest.approx(np.cos(1.3 * still.results["omega_theta"]), abs=1e-4)
    assert (run["y"] - length) / small == pytest.approx(np.cos(1.3 * still.results["omega_r"]), abs=1e-4)


def test_a_vertical_bounce_ends_at_the_pivot():
    length, amplitude = 1 + 9.81 / 40, 1.5
    run = systems.elastic_pendulum(x0=0, y0=length + amplitude).simulate([2])
    assert run.stopped_by == "reaches_pivot"
    arrival = (pi / 2 + asin((length - 1e-3) / amplitude)) / sqrt(40)
    assert run.events["reaches_pivot"] == pytest.approx([arrival], rel=1e-8)


def test_the_mass_cannot_start_at_the_pivot():
    with pytest.raises(ValueError, match="partir du pivot"):
        systems.elastic_pendulum(x0=0, y0=0)
