"""Problem 3.1, against reference values, closed forms, Lagrange's equation and the balance of power."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Rotor, gear and antenna kept as separate equations; Taylor integration.
RESULTS = {
    "Cm_no_rotor": 10.477941176470589,
    "Cm": 11.477941176470589,
    "Cm_backdriven": 6.375,
    "tau": 0.041976744186046515,
    "poles_real": [-27.590746931776742, -172.68626137847255],
    "poles_imag": [0, 0],
}
TIMES = np.array([0.02, 0.1, 0.5, 1])
MOTION = {
    "theta": [0.00342421133943761, 0.0518265362613925, 0.3864910300548245, 0.8339210402011377],
    "theta_dot": [0.3173181619514516, 0.7600844973636196, 0.858636713342682, 0.9418927780069848],
    "i": [44.134091902427414, 21.995775131819023, 17.0681643328659, 12.90536109965076],
}
OTHER = {"Ja": 70, "r": 0.02, "eta": 0.7, "Jm": 0.012, "fa": 55, "k": 0.6, "R": 1.1, "u": 40}


@pytest.mark.parametrize("name", RESULTS)
def test_reference_results(name):
    assert systems.radar_antenna().results[name] == pytest.approx(RESULTS[name], rel=1e-8)


@pytest.mark.parametrize("name", MOTION)
def test_reference_motion(name):
    assert systems.radar_antenna().simulate(TIMES)[name] == pytest.approx(MOTION[name], rel=1e-8)


@pytest.mark.parametrize("sign", [1, -1])
def test_without_wind_the_response_is_of_first_order(sign):
    Ja, r, eta, Jm, fa, k, R, u = OTHER.values()
    Je, fe = Ja + eta * Jm / r**2, fa + eta * k**2 / (r**2 * R)
    expected = sign * eta * k * u / (r * R * fe) * (1 - np.exp(-TIMES * fe / Je))
    run = systems.radar_antenna(**OTHER | {"u": sign * u}, C0=0).simulate(TIMES)
    assert run["theta_dot"] == pytest.approx(expected, rel=1e-9)


def test_a_lossless_reducer_agrees_with_lagrange():
    theta, (Ja, r, _, Jm, fa, k, *_) = sp.Symbol("theta"), OTHER.values()
    run = systems.radar_antenna(**OTHER | {"eta": 1}, C0=300).simulate([0.1])
    lagrangian = (Ja + Jm / r**2) * dot(theta) ** 2 / 2 - 300 * sp.sin(theta)
    M, f = lagrange(lagrangian, [theta], [k * run["i"][0] / r - fa * dot(theta)])
    expected = (f[0] / M[0]).subs({theta: run["theta"][0], dot(theta): run["theta_dot"][0]})
    assert (run["Cs"] - run["Cv"] - fa * run["theta_dot"]) / Ja == pytest.approx([float(expected)], rel=1e-9)


@pytest.mark.parametrize(("u", "signs"), [(48, {1, -1}), (3, {-1})])
def test_the_reducer_loses_power_whichever_way_it_flows(u, signs):
    # Past the zenith, the wind helps the antenna along.
    run = systems.radar_antenna(u=u).simulate([0.02, 0.5, 2.2])
    acceleration = (run["Cs"] - run["Cv"] - 20 * run["theta_dot"]) / 45
    taken = (0.5 * run["i"] - 0.005 * 80 * acceleration) * run["omega_m"]
    given = run["Cs"] * run["theta_dot"]
    assert set(np.sign(given)) == signs
    assert given == pytest.approx(np.where(given > 0, 0.85 * taken, taken / 0.85), rel=1e-9)


@pytest.mark.parametrize(("u", "direction"), [(10.1, -1), (10.3, 0), (14.1, 0), (14.2, 1)])
def test_the_antenna_sticks_between_two_voltages(u, direction):
    assert np.sign(systems.radar_antenna(u=u).simulate([0.5])["theta"][0]) == direction


def test_a_weakly_driven_antenna_swings_then_sticks():
    run = systems.radar_antenna(u=40, R=20, k=0.5, fa=0).simulate([29, 30])
    assert len(run.events["halts"]) > 1
    assert list(run["theta_dot"]) == [0, 0]
    assert 0.85 * 80 <= run["Cv"][-1] <= 80 / 0.85


def test_a_large_inductance_gives_complex_poles():
    (Ja, r, eta, Jm, fa, k, R, _), L = OTHER.values(), 0.2
    Je = Ja + eta * Jm / r**2
    expected = np.linalg.eigvals([[-fa / Je, eta * k / (r * Je)], [-k / (r * L), -R / L]])
    results = systems.radar_antenna(**OTHER, L=L).results
    assert results["poles_imag"][0] > 0
    assert results["poles_real"] + 1j * results["poles_imag"] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("eta", [0, 1.2])
def test_an_impossible_efficiency_is_refused(eta):
    with pytest.raises(ValueError, match="rendement"):
        systems.radar_antenna(eta=eta)
