"""The four-bar, against Freudenstein's equation and the work–energy theorem."""

import numpy as np
import pytest

from pendulum_lib import systems

USUAL = systems.four_bar()
ENDS = [(p.name, end) for p in USUAL.parameters for end in p.slider]


def freudenstein(theta, psi, L0, L1, L2, L3, **_):
    constant = (L0**2 + L1**2 - L2**2 + L3**2) / (2 * L1 * L3)
    return L0 / L1 * np.cos(psi) - L0 / L3 * np.cos(theta) + constant - np.cos(theta - psi)


def pins(run, L0, L1, L3, **_):
    return L1 * np.exp(1j * run["theta"]), L0 + L3 * np.exp(1j * run["psi"])


def kinetic(run, L0, J1, m2, m3, **values):
    """A uniform bar whose ends move at v and w has m (v² + v·w + w²) / 6."""
    B, C = pins(run, L0, **values)
    v, w = 1j * B * run["theta_dot"], 1j * (C - L0) * run["psi_dot"]
    coupler = abs(v) ** 2 + (v * w.conjugate()).real + abs(w) ** 2
    return J1 * run["theta_dot"] ** 2 / 2 + m2 * coupler / 6 + m3 * abs(w) ** 2 / 6


@pytest.mark.parametrize(("name", "end"), ENDS)
def test_the_loop_and_the_work_of_the_torque_at_each_end_of_each_slider(name, end):
    system = systems.four_bar(**{"Cm": 0.05, name: end})
    run, values = system.simulate(np.linspace(0, 0.8, 9)), system.values
    assert np.ptp(run["theta"]) > 0.3
    assert freudenstein(run["theta"], run["psi"], **values) == pytest.approx(0, abs=1e-9)
    energy = kinetic(run, **values)
    assert energy - energy[0] == pytest.approx(values["Cm"] * (run["theta"] - values["theta0"]), abs=1e-9)
    assert run["kinetic"] == pytest.approx(energy, rel=1e-8, abs=1e-12)
    B, C = pins(run, **values)
    assert ((C - B) / (values["L0"] - B)).imag[0] > 0
    P = B + (values["a"] + 1j * values["b"]) * (C - B) / values["L2"]
    assert run["xP"] + 1j * run["yP"] == pytest.approx(P, abs=1e-9)
    assert run["mu"] == pytest.approx(abs(np.angle((C - values["L0"]) / (C - B))), abs=1e-8)


def test_a_crank_that_is_too_long_turns_back_where_the_other_bars_line_up():
    run = systems.four_bar(L1=0.24).simulate(np.linspace(0, 1, 2001))
    dead_point = np.arccos((0.3**2 + 0.24**2 - 0.5**2) / (2 * 0.3 * 0.24))
    assert run["theta"].max() == pytest.approx(dead_point, abs=1e-4)
    assert run["theta_dot"][-1] < 0


def test_the_presets_do_what_they_say():
    def motion(label):
        return systems.four_bar(**USUAL.view.presets[label]).simulate(np.linspace(0, 4, 101))

    line = motion("Ligne presque droite")
    stroke = np.cos(line["theta"]) < 0
    assert np.ptp(line["yP"][stroke]) < 0.005 * np.ptp(line["xP"][stroke])
    assert np.ptp(motion("Double manivelle")["psi"]) > 2 * np.pi


def test_bars_that_cannot_meet_are_refused():
    with pytest.raises(ValueError, match="ne se ferme pas en C"):
        systems.four_bar(L0=1)
