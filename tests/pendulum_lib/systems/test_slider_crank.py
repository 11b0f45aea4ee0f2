"""The slider-crank, against its closed-form kinematics and the work–energy theorem."""

import numpy as np
import pytest
from scipy.integrate import quad

from pendulum_lib import systems

USUAL = systems.slider_crank()
ENDS = [(p.name, end) for p in USUAL.parameters for end in p.slider]


def piston(theta, R, L, **_):
    return R * np.cos(theta) + np.sqrt(L**2 - (R * np.sin(theta)) ** 2)


def inertia(theta, R, L, J1, m2, J2, m3, **_):
    """Each ratio by a complex step, which is exact."""
    turned = theta + 1e-30j
    pin, x = (R * np.cos(turned), R * np.sin(turned)), piston(turned, R, L)
    moving = [(m2, (pin[0] + x) / 2), (m2, pin[1] / 2), (J2, np.arcsin(pin[1] / L)), (m3, x)]
    return J1 + sum(mass * (1e30 * position.imag) ** 2 for mass, position in moving)


@pytest.mark.parametrize(("name", "end"), ENDS)
def test_the_piston_and_the_work_of_the_torque_at_each_end_of_each_slider(name, end):
    system = systems.slider_crank(**{"Cm": 0.1, "theta0": 0.7, name: end})
    run, values = system.simulate(np.linspace(0, 0.25, 9)), system.values
    theta, Jeq = run["theta"], inertia(run["theta"], **values)
    assert np.ptp(theta) > 0.3
    assert run["x"] == pytest.approx(piston(theta, **values), rel=1e-9)
    assert run["Jeq"] == pytest.approx(Jeq, rel=1e-9)
    energy = Jeq[0] * values["omega0"] ** 2 / 2 + values["Cm"] * (theta - values["theta0"])
    assert Jeq * run["theta_dot"] ** 2 / 2 == pytest.approx(energy, rel=1e-8, abs=1e-12)
    assert run["kinetic"] == pytest.approx(energy, rel=1e-8, abs=1e-12)


def test_a_turn_takes_the_time_that_the_energy_gives():
    system = systems.slider_crank(Cm=0.3, m3=3, R=0.08, L=0.09)
    energy = inertia(0, **system.values) * 20**2 / 2
    time, _ = quad(lambda a: np.sqrt(inertia(a, **system.values) / (2 * (energy + 0.3 * a))), 0, 2 * np.pi)
    assert system.simulate([time])["theta"] == pytest.approx([2 * np.pi], rel=1e-7)


def test_a_flywheel_alone_accelerates_evenly():
    run = systems.slider_crank(m2=0, J2=0, m3=0, J1=0.01, Cm=0.2, omega0=3).simulate([0.5])
    assert run["theta"] == pytest.approx([3 * 0.5 + 20 * 0.5**2 / 2], rel=1e-9)


@pytest.mark.parametrize(
    ("values", "words"), [({"L": 0.05}, "bielle plus longue"), ({"J1": 0, "m2": 0}, "point mort")]
)
def test_a_mechanism_that_cannot_run_is_refused(values, words):
    with pytest.raises(ValueError, match=words):
        systems.slider_crank(**values)
