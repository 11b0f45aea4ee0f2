"""Problem 3.4, against reference values, SciPy's root finding and Lagrange's equations."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Roots of the torque that holds the slip constant; lock-up by quadrature in the slip and the angular
# momentum about the contact; the ABS's switches by Taylor integration and root finding.
RESULTS = {
    "slip_optimum": 0.1511147913015358,
    "slip_critical": 0.15077873555701227,
    "torque_critical": 51466.69287143851,
    "mu_locked": 0.44171425177332724,
    "torque_unlock": 37698.98624609816,
    "distance_at_peak_mu": 407.7471967380224,
    "distance_locked": 553.8610471829618,
}
SLIP_STABLE, SLIP_UNSTABLE = 0.05623910236181123, 0.7288561087827908
T_LOCK, V_LOCK = 0.1371720223459642, 69.31248828631665
SWITCH_TIMES = [0.11921576666378211, 0.16272151025282341, 0.2575295140603646, 0.30079800457053496]
AT_SWITCHES = {
    "V": [69.4916708499114, 69.23947370872682, 68.73210162450424, 68.48128422250558],
    "Cf": [63549.35640001106, 26621.043135196553, 63486.907495594794, 26721.37730712253],
}
OTHER = {"g": 9.8, "M": 400, "J": 1.2, "R": 0.3, "B": 9, "C": 1.8, "D": 0.9, "E": 0.8}


def constant_torque(torque, **values):
    return systems.abs_wheel(regulated=0, C_max=torque, Cf0=torque, **values)


def other_friction(slip):
    z = OTHER["B"] * slip
    return OTHER["D"] * np.sin(OTHER["C"] * np.arctan(z - OTHER["E"] * (z - np.arctan(z))))


def test_reference_results():
    assert dict(systems.abs_wheel().results) == pytest.approx(RESULTS, rel=1e-7)


def test_reference_equilibria():
    def excess(slip):
        return systems.abs_wheel(slip0=slip).simulate([0])["holding_torque"][0] - 40000

    assert brentq(excess, 0.2, 0.99) == pytest.approx(SLIP_UNSTABLE, rel=1e-7)
    # Past the peak of friction, yet short of the unstable slip, the wheel recovers.
    assert constant_torque(40000, slip0=0.4).simulate([1.5])["slip"][0] == pytest.approx(
        SLIP_STABLE, rel=1e-7
    )
    assert constant_torque(40000, slip0=0.8).simulate([1.5])["slip"][0] == 1


def test_reference_lock_up():
    run = constant_torque(70000).simulate([T_LOCK, 0.5])
    assert run.events["lock"] == pytest.approx([T_LOCK], rel=1e-7)
    sliding = 9.81 * RESULTS["mu_locked"] * (0.5 - T_LOCK)
    assert run["V"] == pytest.approx([V_LOCK, V_LOCK - sliding], rel=1e-7)


def test_reference_switches():
    run = systems.abs_wheel().simulate([*SWITCH_TIMES, 0.31])
    assert run.events["release"] == pytest.approx(SWITCH_TIMES[::2], rel=1e-7)
    assert run.events["apply"] == pytest.approx(SWITCH_TIMES[1::2], rel=1e-7)
    for name, expected in AT_SWITCHES.items():
        assert run[name][:4] == pytest.approx(expected, rel=1e-7)


def test_a_slow_brake_locks_the_wheel_and_frees_it():
    run = systems.abs_wheel(tau=0.2, V0=15, slip_high=0.6).simulate(np.linspace(0, 3, 200))
    assert len(run.events["unlock"]) > 0
    assert run["omega"].min() == 0
    assert run.stopped_by == "slowed"


def test_peaks_agree_with_root_finding_for_a_car():
    _, M, J, R, *_ = OTHER.values()
    results = systems.abs_wheel(**OTHER).results
    curves = {
        "slip_optimum": other_friction,
        "slip_critical": lambda slip: other_friction(slip) * (M * R + J * (1 - slip) / R),
    }
    for name, curve in curves.items():
        peak = brentq(lambda slip, f=curve: f(slip + 1e-20j).imag * 1e20, 0.01, 1)
        assert results[name] == pytest.approx(peak, rel=1e-7)


def test_motion_agrees_with_lagrange():
    (g, M, J, R, *_), torque = OTHER.values(), 900
    x, theta = sp.symbols("x theta")
    mass = np.array(lagrange((M * dot(x) ** 2 + J * dot(theta) ** 2) / 2, [x, theta]).mass_matrix, float)

    def rates(_, speeds):
        friction = M * g * other_friction(1 - R * speeds[1] / speeds[0])
        return np.linalg.solve(mass, [-friction, R * friction - torque])

    expected = solve_ivp(rates, (0, 0.2), [70, 70 / R], "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
    run = constant_torque(torque, **OTHER).simulate([0.2])
    assert [run["V"][0], run["omega"][0]] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("values", [{"slip_low": 0.3}, {"V_end": 70}, {"B": 1}])
def test_inconsistent_parameters_are_refused(values):
    with pytest.raises(ValueError, match=r"augmentez|diminuez"):
        systems.abs_wheel(**values)
