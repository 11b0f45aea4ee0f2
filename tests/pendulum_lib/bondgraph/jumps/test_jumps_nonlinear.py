"""Nonlinear stores that are tied together, and those that are flat at rest."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from tied_graphs import assert_always, in_orders, reset_in_node

from pendulum_lib.bondgraph import BondGraph, CausalityError
from pendulum_lib.simulation import SimulationError


@pytest.mark.parametrize(
    ("energy", "effort", "U"),
    [
        ("q**2/2 + q**4/4", lambda q: q + q**3, 10),
        ("q**4/4", lambda q: q**3, 10_000),
        ("abs(q)**3/3", lambda q: q * abs(q), -10),
        ("q**2/2 + 4*max(q - 1, 0)**2", lambda q: q + 8 * max(q - 1, 0), 10),
        ("exp(q) - q", math.expm1, 100),
        ("30*sqrt(1 + q**2)", lambda q: 30 * q / math.sqrt(1 + q**2), 20),
    ],
)
def test_a_nonlinear_store(energy, effort, U):
    start = brentq(lambda q: q + effort(q) - U, -50, 50, xtol=1e-14)

    def charge(node):
        return brentq(lambda q: q + effort(q) - U - node, -50, 50, xtol=1e-14)

    node = solve_ivp(lambda _, y: [-effort(charge(y[0]))], (0, 0.5), [0], rtol=1e-12, atol=1e-13).y[0, -1]
    text = f"E(q) = {energy} ; Se:{U}*{{}} > 1:i > C:1 ; 1:i > 0:u > C:E ; 0:u > R:1"
    assert_always(text.format("step(t - 1)"), [0.5, 1 + 1e-13, 1.5], {"q": [0, start, charge(node)]}, most=2)
    assert_always(text.format(1), [0, 0.5], {"q": [start, charge(node)]}, most=2)
    with pytest.raises(CausalityError, match=r"non linéaire lie q .*system\(\)"):
        in_orders(text.format("step(t - 1)"))[0].equations()


@pytest.mark.parametrize(
    ("wave", "levels"),
    [
        ("sign(sin(pi*t))", [1, -1, 1]),
        ("2*step(-t) - 1 + 2*step(t - 2)", [-1, -1, 1]),
        ("2*step(0.6 - mod(t, 1)) - 1", [1, 1, 1]),
        ("floor(t) + floor(-t) + floor(2*floor(t/2) + 1/2)", [-1, -1, 1]),
    ],
)
def test_a_nonlinear_store_follows_a_square_wave(wave, levels):
    """With no R, both stores hold the q of q + (q + q³) = U."""
    text = f"E(q) = q**2/2 + q**4/4 ; Se:12*({wave}) > 1:i > C:1 ; 1:i > C:E ; x = integral(cos(9*t))"
    assert_always(text, [0.5, 1.5, 2.5], {"q": 2 * np.array(levels)}, most=2)


@pytest.mark.parametrize(
    ("energy", "flow", "edge", "V"),
    [("-ln(cos(p))", math.tan, 1.5707, 10), ("-ln(1 - p**2)/2", lambda p: p / (1 - p**2), 0.9999, -1000)],
)
def test_a_store_that_saturates_stays_short_of_its_pole(energy, flow, edge, V):
    text = f"E(p) = {energy} ; Sf:{V}*step(t - 1) > 0:F > I:1 ; 0:F > I:E"
    assert_always(text, [2], {"p": [brentq(lambda p: p + flow(p) - V, -edge, edge, xtol=1e-14)]}, most=2)


def test_two_nonlinear_stores():
    text = "A(a) = a**2/2 + a**4/4 ; B(b) = b**2 + b**4/2 ; Se:6 + 24*step(t - 1) > 1:i > C:A ; 1:i > C:B"
    assert_always(text, [0, 2], {"a": [1, 2], "b": [1, 2]}, most=2)


FLAT = "A(a) = a**4/4 ; B(b) = 2*b**4"


@pytest.mark.parametrize(
    "text", ["0:u > C:A ; 0:u > C:B ; 0:u > R:1", "Se:0 > 1:u > C:A ; 1:u > C:B", "1:u > I:A ; 1:u > I:B"]
)
def test_flat_stores_stay_at_rest(text):
    assert_always(f"{FLAT} ; {text}", [0, 1], {"a": [0, 0], "b": [0, 0], "u": [0, 0]}, most=2)


@pytest.mark.parametrize("size", [1e-9, 1])
def test_flat_stores_share_a_flow(size):
    """a³ = 8b³, so a takes two thirds of the charge, on both sides of zero."""
    times = np.array([0, 1, 3, 4, 7])
    for graph in in_orders(f"{FLAT} ; Sf:Q*cos(t) > 0:u > C:A ; 0:u > C:B", most=2):
        run = graph.system(Q=size).simulate(times)
        np.testing.assert_allclose(
            [run["a"], run["b"]], np.outer([2, 1], size * np.sin(times) / 3), rtol=1e-8
        )


@pytest.mark.parametrize(
    ("label", "source"),
    [
        ("9", lambda t: 9 + 0 * t),
        ("step(t - 1) - step(t - 3)", lambda t: (t > 1) & (t < 3)),
        ("sin(t)", np.sin),
    ],
)
def test_flat_stores_share_an_effort(label, source):
    """They hold the same charge: 9q³ = U, though the flow is infinite where U crosses zero."""
    times = np.array([0, 0.5, 2, 4])
    q = np.cbrt(source(times) / 9)
    assert_always(f"{FLAT} ; Se:{label} > 1:i > C:A ; 1:i > C:B", times, {"a": q, "b": q}, most=2)
    assert_always(f"B(b) = 9*b**4/4 ; Se:{label} > 1:i > C:B", times, {"b": q}, most=2)


@pytest.mark.parametrize(("label", "source"), [("step(t - 1)", lambda t: t >= 1), ("t", lambda t: t)])
def test_flat_stores_in_a_divider(label, source):
    def effort(node, time):
        return (
            brentq(lambda b: (b - node) ** 3 + 8 * b**3 - source(time), -9, 9, maxiter=999, xtol=1e-15) ** 3
            * 8
        )

    node = 0
    for span in ((0, 1 - 1e-14), (1, 2)):
        node = solve_ivp(lambda t, y: [-effort(y[0], t)], span, [node], rtol=1e-12, atol=1e-13).y[0, -1]
    text = f"{FLAT} ; Se:{label} > 1:i > C:A ; 1:i > 0:u > C:B ; 0:u > R:1"
    assert_always(text, [0, 2], {"u": [0, effort(node, 2)]}, most=2)


def test_flat_stores_of_different_powers_charge_through_a_resistor():
    def effort(charge):
        return brentq(lambda u: np.cbrt(u) + u**0.2 - charge, 0, 9, xtol=1e-300) if charge > 0 else 0

    charge = solve_ivp(lambda _, y: [2 - effort(y[0])], (0, 1), [0], rtol=1e-12, atol=1e-13).y[0, -1]
    text = "A(a) = a**4/4 ; B(b) = b**6/6 ; Se:2*step(t - 1) > 1:i > R:1 ; 1:i > 0:u > C:A ; 0:u > C:B"
    assert_always(text, [0.5, 2], {"u": [0, effort(charge)]}, most=2)


def test_two_contacts_of_hertz_share_a_flow():
    text = "A(a) = max(a, 0)**2.5 ; B(b) = 8*max(b, 0)**2.5 ; Sf:5*step(t - 1) > 0:u > C:A ; 0:u > C:B"
    assert_always(text, [0.5, 2], {"a": [0, 4], "b": [0, 1]}, most=2)


def test_a_charge_that_no_store_can_hold_is_an_error():
    graph = BondGraph.parse("E(q) = sqrt(1 + q**2) \n Se:2*step(t - 1) > 1:i > C:E")
    with pytest.raises(SimulationError):
        graph.system().simulate([2])


def test_an_ensemble_and_the_browser_solve_for_nonlinear_stores():
    """q + (q + q³) = U, at the start and after the step."""
    graph = BondGraph.parse("E(q) = q**2/2 + q**4/4 \n Se:U + 9*step(t - 1) > 1:i > C:1 \n 1:i > C:E")
    system = graph.system(U=3)
    runs = system.ensemble([0, 2], {"U": [3, -12]}, progress=False)
    np.testing.assert_allclose(runs["q"], [[1, 2], [-2, -1]], rtol=1e-9)
    assert reset_in_node(system) == pytest.approx({"q": 2, "palier1": 1}, rel=1e-9)
