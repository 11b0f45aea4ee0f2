"""The moving-plate capacitor, against reference values, Lagrange's equations and the balance of energy."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import simpson, solve_ivp

from pendulum_lib import systems
from pendulum_lib.mechanics import dot, lagrange

# Taylor integration with the voltage, not the charge, as a state.
TIMES = [0.002, 0.01, 0.03, 0.06]
MOTION = {
    "q": [2.39717723564495e-08, 3.667078876238294e-08, 3.918048644753702e-08, 3.892159043838485e-08],
    "x": [0.0004996873221811937, 0.00047268657829889206, 0.0004560223589474155, 0.0004553073102402938],
    "v": [-0.0005304604118392702, -0.005165521671138521, 0.002051050534048956, 0.0003239960374787083],
}
# Pull-in as the maximum of the equilibrium voltage.
RESULTS = {
    "pull_in_gap": 0.0003333333333333333,
    "pull_in_voltage": 289.2433327278762,
    "equilibrium_gap": 0.0004577433063284902,
}
OTHER = {"epsilon": 2e-11, "S": 0.004, "x0": 3e-4, "m": 0.002, "k": 350, "b": 0.15, "R": 4e6, "U": 170}


def test_reference_motion():
    run = systems.plate_capacitor().simulate(TIMES)
    for name, expected in MOTION.items():
        np.testing.assert_allclose(run[name], expected, rtol=1e-7)


def test_reference_results():
    assert dict(systems.plate_capacitor().results) == pytest.approx(RESULTS, rel=1e-7, abs=0)


def test_reference_port_laws():
    """The expected efforts are numerical derivatives of the work of charging."""
    system = systems.plate_capacitor()
    graph, point = system.graphs["capacitor"], {**system.values, "q": 3e-8, "x": 4e-4, "p": 0, "s": 0}
    point = {sp.Symbol(name): value for name, value in point.items()}
    found = [float(law.subs(point)) for law in (graph.energy(), graph.effort(3), graph.effort(4))]
    expected = [2.0329794443189518e-06, 135.5319629545968, 0.0050824486107973795]
    np.testing.assert_allclose(found, expected, rtol=1e-7)


@pytest.mark.parametrize("charged", [0, 1])
def test_it_agrees_with_lagrange_at_a_given_voltage(charged):
    """The coenergy C(x) u²/2 enters the Lagrangian, and the voltage is the electrical state."""
    epsilon, S, x0, m, k, b, R, U = OTHER.values()
    x, u = sp.symbols("x u")
    C = epsilon * S / x
    M, f = lagrange(m * dot(x) ** 2 / 2 - k * (x - x0) ** 2 / 2 + C * u**2 / 2, [x])
    u_dot = ((U - u) / R - C.diff(x) * dot(x) * u) / C
    rates = sp.lambdify(["t", (x, dot(x), u)], [dot(x), (f[0] - b * dot(x)) / M[0], u_dot])
    times = [0.001, 0.008, 0.02]
    expected = solve_ivp(rates, (0, 0.02), [x0, 0, charged * U], "DOP853", times, rtol=1e-12, atol=1e-16).y
    run = systems.plate_capacitor(**OTHER, charged=charged).simulate(times)
    np.testing.assert_allclose([run["x"], run["v"], run["u"]], expected, rtol=1e-7)


def test_what_the_source_gives_is_stored_or_dissipated():
    run = systems.plate_capacitor(**OTHER).simulate(np.linspace(0, 0.02, 4001))
    heat = simpson(OTHER["R"] * run["i"] ** 2 + OTHER["b"] * run["v"] ** 2, x=run.t)
    assert run["energy"][-1] + heat == pytest.approx(OTHER["U"] * run["q"][-1], rel=1e-7, abs=0)


def test_a_damped_plate_settles_below_pull_in_and_hits_the_stop_above():
    damped = systems.plate_capacitor(**OTHER | {"b": 2})
    below, above = (damped.with_values(U=share * damped.results["pull_in_voltage"]) for share in (0.99, 1.01))
    assert below.simulate([0.5])["x"][0] == pytest.approx(below.results["equilibrium_gap"], rel=1e-7, abs=0)
    run = above.simulate(np.linspace(0, 0.5, 501))
    assert run.stopped_by == "hits_stop"
    assert run["x"].min() >= above.results["equilibrium_gap"] == pytest.approx(OTHER["x0"] / 5)


@pytest.mark.parametrize(("share", "ending"), [(0.99, None), (1.01, "hits_stop")])
def test_a_step_without_losses_pulls_in_early(share, ending):
    """By conservation of energy, it reaches the unstable gap x0/2 at √(27/32) of the threshold."""
    lossless = systems.plate_capacitor(b=0, R=2e5, charged=1)
    U = share * np.sqrt(27 / 32) * lossless.results["pull_in_voltage"]
    assert lossless.with_values(U=U).simulate([0.04]).stopped_by == ending
