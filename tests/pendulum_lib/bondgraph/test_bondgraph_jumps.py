"""Stores that are tied together, under sources and moduli that jump. No order of the lines may matter."""

import itertools
import json
import math
import random
import re
import shutil
import subprocess
from contextlib import nullcontext

import numpy as np
import pytest
import sympy as sp
from random_graphs import all_laws, lines_of, random_bonds
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from pendulum_lib.bondgraph import BondGraph, CausalityError
from pendulum_lib.simulation import Mode, SimulationError, State, System
from pendulum_lib.widgets._javascript import to_javascript

DIVIDER = "Se:{} > 1:i > C(q1):1 ; 1:i > 0:u > C(q2):3 ; 0:u > R:1"
# A step of 10 shares itself as 1/(1 + 3), then decays in (1 + 3)·1 s.
AFTER_THE_STEP = 2.5 * math.exp(-1 / 4)

DIFFERENTIAL = "1:a > MTF:1 + 2*S1 > 0:F > 1:b ; 0:F > 1:c"
READING = "Se:{} > 1:i > C(q):1 ; 1:i > 0:u > C:2 ; 0:u > MTF:1 + q**2 > 0:w > C:3"
A, B, C = "A(p_a) = p_a**2/2 + p_a**4/4", "B(p_b) = exp(p_b) - p_b", "C(p_c) = p_c**2 + p_c**4"


def in_orders(text, most=3):
    """The graph with its lines, which semicolons separate, in several orders."""
    lines, dice = tuple(text.split(";")), random.Random(0)
    orders = dict.fromkeys([lines, lines[::-1], *(tuple(dice.sample(lines, len(lines))) for _ in range(50))])
    return [BondGraph.parse("\n".join(order)) for order in list(orders)[:most]]


def assert_always(text, times, expected, most=3, **values):
    for graph in in_orders(text, most):
        run = graph.system(**values).simulate(times)
        for name, value in expected.items():
            np.testing.assert_allclose(run[name], value, rtol=1e-8, atol=1e-9, err_msg=graph.text)


@pytest.mark.parametrize(
    "step", ["10*step(t - 1)", "5 + 5*sign(t - 1)", "10*max(0, sign(t - 1))", "10*min(floor(t), 1)"]
)
def test_a_step_on_two_capacitors(step):
    assert round(AFTER_THE_STEP, 3) == 1.947
    expected = {"u": [0, AFTER_THE_STEP], "q1": [0, 10 - AFTER_THE_STEP], "q2": [0, 3 * AFTER_THE_STEP]}
    assert_always(DIVIDER.format(step), [0.5, 2], expected, most=6 if step.startswith("10*step") else 2)


@pytest.mark.parametrize(
    "text",
    [
        "Sf:10*step(t - 1) > 0:F > I:1 ; 0:F > 1:u > I:3 ; 1:u > R:1",
        "Se:20*step(t - 1) > TF:2 > 1:i > C:1 ; 1:i > 0:u > TF:2 > C:12 ; 0:u > R:1",
        "Sf:5*step(t - 1) > GY:2 > 1:i > C:1 ; 1:i > 0:u > GY:2 > I:12 ; 0:u > R:1",
        "Se:10*step(t - 1) > 1:i > C:2 ; 1:i > C:2 ; 1:i > 0:u > C:1 ; 0:u > C:2 ; 0:u > R:1",
        "x = integral(2) ; MSe:10*step(x - 2) > 1:i > C:1 ; 1:i > 0:u > C:3 ; 0:u > R:1",
        "1:i > MTF:step(t - 1) > Se:-10 ; 1:i > C:1 ; 1:i > 0:u > C:3 ; 0:u > R:1",
        "Sf:10 > MGY:step(t - 1) > 1:i > C:1 ; 1:i > 0:u > C:3 ; 0:u > R:1",
    ],
)
def test_the_same_step_in_disguise(text):
    assert_always(text, [2], {"u": [AFTER_THE_STEP]})


def test_a_pulse_as_a_source():
    text = "Se:step(t - 5) - step(t - 6) > 1:v > I:1 ; 1:v > C(x):1 ; 1:v > R:0"
    assert_always(text, [10], {"x": [math.cos(4) - math.cos(5)]}, most=2)


def test_a_square_wave_as_a_source():
    """Each of the twenty pulses leaves 1 − exp(−0.01), which then decays."""
    v = sum(-math.expm1(-0.01) * math.exp(k / 10 + 0.01 - 2) for k in range(20))
    text = "Se:step(T/10 - mod(t, T)) > 1:i > R:1 ; 1:i > 0:v ; 0:v > C:1"
    assert_always(text, [2], {"v": [v]}, most=2, T=0.1)


def test_a_signal_integrates_an_impulse():
    assert_always("Se:10*step(t - 1) > 1:i > C:2 ; x = integral(i)", [0.5, 2], {"x": [0, 20]})


def divided(source, times, corners=()):
    """The u of DIVIDER, by the charge 4u − U of its middle node."""
    charge, u = 0, []
    for start, end in itertools.pairwise(edges := sorted({0, *times, *corners})):
        run = solve_ivp(lambda t, y: -(y + source(t)) / 4, (start, end), [charge], rtol=1e-12, atol=1e-13)
        charge = run.y[0, -1]
        u.append((charge + source(end)) / 4)
    return [u[edges.index(time) - 1] for time in times]


@pytest.mark.parametrize(
    ("label", "source"),
    [
        ("abs(t - 1)", lambda t: abs(t - 1)),
        ("min(t, 1) + max(t - 2, 0)", lambda t: min(t, 1) + max(t - 2, 0)),
        ("abs(sqrt(t + 3) - 2)", lambda t: abs(math.sqrt(t + 3) - 2)),
        ("abs(exp(-t)*sin(pi*t))", lambda t: abs(math.exp(-t) * math.sin(math.pi * t))),
        ("(t - 1)*step(t - 1) + t*sign(t - 2)", lambda t: max(t - 1, 0) + t * np.sign(t - 2)),
        ("(t - 1)/abs(t - 1)", lambda t: np.sign(t - 1)),
        ("mod(t, 1)", lambda t: t % 1),
        ("exp(-(t - 1)**2/0.1) + exp(-(t - 50)**2)", lambda t: math.exp(-((t - 1) ** 2) / 0.1)),
        ("sqrt(t)", math.sqrt),
        ("tanh(1e9*(t - 1))", lambda t: np.sign(t - 1)),
    ],
)
def test_corners_and_steep_sources(label, source):
    times = [0.7, 1.3, 2.6]
    assert_always(DIVIDER.format(label), times, {"u": divided(source, times, [1, 2])}, most=2)


def by_hand(graph, times):
    """As the docs say to declare a system, from rest."""
    states = [State(x, "état", "", sp.S.Zero) for x in graph.equations()]
    system = System(name="a", title="A", states=states, modes=[Mode(graph.equations())])
    run = system.simulate(times)
    point = {sp.Symbol(name): run[name][-1] for name in run} | {sp.Symbol("t"): times[-1]}
    return {str(name): float(value.subs(point)) for name, value in graph.variables().items()}


@pytest.mark.parametrize("step", ["10*step(t - 1)", "5 + 5*(t - 1)/abs(t - 1)"])
def test_the_equations_keep_the_impulse(step):
    for graph in in_orders(DIVIDER.format(step)):
        assert list(map(str, graph.equations())) in (["q1_c"], ["q2_c"])
        found = by_hand(graph, [2])
        expected = np.array([1, -1, 3, 1 / 4]) * AFTER_THE_STEP + [0, 10, 0, 0]
        np.testing.assert_allclose([found[name] for name in ("u", "q1", "q2", "i")], expected, rtol=1e-8)


@pytest.mark.parametrize("ramp", ["max(t - 1, 0)", "(t - 1)*step(t - 1)", "(abs(t - 1) + t - 1)/2"])
def test_a_corner_leaves_the_states_their_names(ramp):
    for graph in in_orders(DIVIDER.format(ramp), most=2):
        assert list(map(str, graph.equations())) in (["q1"], ["q2"])
        assert by_hand(graph, [2])["u"] == pytest.approx(1 - math.exp(-1 / 4), rel=1e-8)


def test_the_name_of_a_conserved_state_is_a_free_one():
    assert list(BondGraph.parse(DIVIDER.format("q1_c*step(t - 1)").replace(";", "\n")).equations()) == [
        sp.Symbol("q1_cc")
    ]


@pytest.mark.parametrize(
    ("given", "u"),
    [({}, 2.5), ({"q2_0": 3}, 1), ({"q1_0": 4}, 6), ({"q2_0": 0}, 0), ({"q1_0": 1, "q2_0": 7}, 4)],
)
def test_where_tied_stores_start(given, u):
    assert_always(DIVIDER.format("U"), [0, 4], {"u": [u, u / math.e]}, most=6, U=10, **given)


def test_a_start_follows_the_values_that_change():
    system = BondGraph.parse(DIVIDER.format("U").replace(";", "\n")).system(U=10)
    assert system.with_values(U=20).simulate([0])["u"] == pytest.approx([5])
    assert system.with_values(q1_0=4).simulate([0])["u"] == pytest.approx([6])


def test_an_ensemble_and_gauss_take_the_step():
    system = BondGraph.parse(DIVIDER.format("U*step(t - 1)").replace(";", "\n")).system(U=10)
    assert system.simulate([2], method="gauss")["u"] == pytest.approx([AFTER_THE_STEP], rel=1e-8)
    runs = system.ensemble([2], {"U": [10, 20]}, progress=False)
    assert runs["u"].ravel() == pytest.approx([AFTER_THE_STEP, 2 * AFTER_THE_STEP], rel=1e-8)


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


def test_a_change_of_gear_leaves_a_nonlinear_store_at_rest():
    text = "E(p) = p**2/2 + p**4/4 ; 1:a > I:E ; 1:a > MTF:1 + step(t - 1) > 1:b > I:3"
    assert_always(text, [2], {"a": [0], "b": [0]}, most=2)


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


def test_a_change_of_gear_keeps_the_energy():
    """(J1 + n²·J2)·ω² is constant, even from n = 0, where ω2 says nothing of ω1."""
    text = "1:a > I:2 ; 1:a > MTF:n*step(t - 1) > TF:k > 1:b ; 1:b > I:3"
    speed = math.sqrt(2 / (2 + 9 * 3))
    assert_always(text, [0.5, 2], {"a": [1, speed], "b": [0, 3 * speed]}, n=1.5, k=2, p_a_0=2)


def test_a_crank_passes_its_dead_centres():
    text = "x = integral(w) ; 1:w > I:1 ; 1:w > MTF:sin(x) > 1:v ; 1:v > I:3"
    angle = solve_ivp(lambda _, x: 2 / np.sqrt(1 + 3 * np.sin(x) ** 2), (0, 5), [0], rtol=1e-12, atol=1e-13)
    assert_always(text, [5], {"x": angle.y[:, -1]}, p_w_0=2)


@pytest.mark.parametrize(
    "text",
    [
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2 ; Sf:2 + t > 0:F ; 1:c > C:1",
        "1:a > I:1 ; 1:a > MGY:1 - 3*S1 > 0:b > C:3 ; 0:b > R:2 ; 1:a > MTF:2*S2 > 1:c > I:1",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2 ; Sf:2*S2 > 0:F",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 1:c > MTF:1 - 3*S2 > 0:F ; 1:c > I:2",
        "1:a > I:E ; 1:a > MTF:1 + 2*S1 > 1:b > I:3 ; 1:b > 1:c > R:1 ; E(p_a) = p_a**2/2 + p_a**4/4",
        "x = integral(a) ; 1:a > I:1 ; 1:a > MTF:1 + SX > 1:b > I:3 ; Se:2 > 1:a ; 1:b > 1:c > C:9",
        # One ratio, beside nonlinear stores with several freedoms.
        f"{DIFFERENTIAL} ; 1:a > I(p_a):1 ; 1:b > I:B ; 1:c > I:2 ; Sf:2 + t > 0:F ; {B}",
        f"1:a > I:A ; 1:a > MTF:1 - 4*S1 > 0:F > 1:b > I:B ; 0:F > 1:c > I:C ; Se:1 > 1:c ; {A} ; {B} ; {C}",
        # Changes at one instant, whose order is of no account.
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 1:b > I:3 ; 1:a > MTF:1 - 3*S1 > 1:c > I:2",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > MTF:2 - 3*S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2",
        # Flat at rest.
        f"{DIFFERENTIAL} ; 1:a > I:A ; 1:b > I:B ; 1:c > I:2 ; A(p_a) = p_a**4/4 ; B(p_b) = p_b**4",
    ],
)
def test_a_jump_is_the_limit_of_steeper_and_steeper_steps(text):
    def written(step):
        edges = {"S1": "t - 1", "S2": "t - 1.5", "SX": "x - 1"}
        return re.sub("S[12X]", lambda edge: step.format(edges[edge[0]]), text)

    ramped = in_orders(written("(1 + tanh(({})/width))/2"), most=1)[0].system(p_a_0=1, width=1)

    def smooth(width):
        run = ramped.with_values(width=width).simulate([2])
        return np.array([run[name][-1] for name in "abc"])

    # The error is linear in the width, then quadratic.
    limit = (8 * smooth(0.005) - 6 * smooth(0.01) + smooth(0.02)) / 3
    for graph in in_orders(written("step({})"), most=2):
        run = graph.system(p_a_0=1).simulate([2])
        np.testing.assert_allclose([run[name][0] for name in "abc"], limit, atol=1e-5, err_msg=graph.text)


# The energy of a store, and its slope.
LAWS = {
    "a": ("a**2/2 + a**4/4", lambda a: a + a**3),
    "b": ("exp(b) - b", lambda b: np.exp(b) - 1),
    "c": ("c**2 + c**4", lambda c: 2 * c + 4 * c**3),
    "d": ("d**2/4", lambda d: d / 2),
}


def along_a_ramp(ties, names, start):
    """By Lagrange's multipliers, as S goes from 0 to 1. The `ties` hold the flows of I, the efforts of C."""
    nudges = 1e-30j * np.eye(len(start))  # derivatives by a complex step

    def slopes(x):
        return np.array([LAWS[name][1](each) for name, each in zip(names, x, strict=True)])

    def rates(S, x):
        pushes = np.imag([ties(S, *(slopes(x) + nudge)) for nudge in nudges]) * 1e30
        gains = np.imag([ties(S, *slopes(x + nudge)) for nudge in nudges]).T
        return -pushes @ np.linalg.solve(gains @ pushes, np.imag(ties(S + 1e-30j, *slopes(x))))

    return solve_ivp(rates, (0, 1), start, method="DOP853", rtol=1e-12, atol=1e-13).y[:, -1]


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        # The effort of B is above −1: it cannot follow the flow that A had before.
        ("1:u > I:A ; 1:u > MGY:1 - 3*S > C:B", lambda S, a, b: [(1 - 3 * S) * a - b]),
        (
            "1:u > I:A ; 1:u > MTF:1 + S > I:B ; 1:u > MTF:1 - 3*S > I:D",
            lambda S, a, b, d: [(1 + S) * a - b, (1 - 3 * S) * a - d],
        ),
        (
            "1:u > I:A ; 1:u > MTF:1 + S > MTF:2 - 3*S > 0:F > I:B ; 0:F > I:C",
            lambda S, a, b, c: [(1 + S) * (2 - 3 * S) * a - b - c],
        ),
        (
            "1:v > MTF:1 - 4*S > I:C ; 1:u > MTF:1 - 3*S > 1:v > I:D ; 1:u > I:A",
            lambda S, a, c, d: [(1 - 3 * S) * a - d, (1 - 4 * S) * d - c],
        ),
        (
            "1:u > I:A ; 1:u > MTF:1 - 3*S > I:B ; Sf:1 + S > 0:F > I:C ; 0:F > I:D",
            lambda S, a, b, c, d: [(1 - 3 * S) * a - b, 1 + S - c - d],
        ),
    ],
)
def test_nonlinear_stores_jump_as_along_a_ramp(text, ties):
    names = [name for name in LAWS if f":{name.upper()}" in text]
    laws = "".join(f" ; {name.upper()}({name}) = {LAWS[name][0]}" for name in names)
    graph = BondGraph.parse((re.sub(r"S\b", "step(t - 1)", text) + laws).replace(";", "\n"))
    run = graph.system(a_0=0.5).simulate([0, 2])
    before, after = np.transpose([run[name] for name in names])
    np.testing.assert_allclose(after, along_a_ramp(ties, names, before), rtol=1e-9)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("MSe:sign(q2 - 1) > 1:i > C:1 ; 1:i > 0:u > C(q2):3 ; 0:u > R:1", "la grandeur qui le déclenche"),
        (DIVIDER.format("step(t - 1)") + "; x = integral(i**2)", "ne fixe la valeur de x"),
        # Two sources, on either side of a ratio that reads what they move.
        (
            READING.format("step(t - 1)") + " ; Se:step(t - 1) > 1:j ; 1:j > C:1 ; 1:j > 0:w",
            "dépend de l.ordre",
        ),
    ],
)
def test_a_jump_that_is_refused(text, words):
    for graph in in_orders(text, most=2):
        for derive in (graph.equations, graph.system):
            with pytest.raises(CausalityError, match=words):
                derive()


@pytest.mark.parametrize(
    "text",
    [
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; Sf:2*S2 > 0:F",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2 ; Sf:2*S2 > 0:F",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 1:c > MTF:1 - 3*S2 > 0:F ; 1:c > I:2",
        f"1:a > I:A ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; Sf:2*S2 > 0:F ; {A}",
    ],
)
def test_changes_whose_order_matters_are_refused_together(text):
    def written(second):
        return in_orders(text.replace("S1", "step(t - 1)").replace("S2", second), most=2)

    system = written("step(t - T)")[0].system(p_a_0=1, T=2)
    before, after = (system.with_values(T=T).simulate([2])["a"][0] for T in (1 - 1e-6, 1 + 1e-6))
    assert abs(before - after) > 0.01
    with pytest.raises(ValueError, match=r"dépend de l.ordre"):
        system.with_values(T=1).simulate([2])
    for graph in (*written("step(t - 1)"), *written("sign(2 - 2*t)")):
        with pytest.raises(CausalityError, match=r"MTF.*dépend de l.ordre.*décalez"):
            graph.system()


@pytest.mark.parametrize(
    ("wave", "meets"),
    [
        ("floor(t)", True),
        ("sign(sin(pi*t))", True),
        ("step(0.6 - mod(t, 1))", True),
        ("min(floor(t), 1)", False),
    ],
)
def test_a_wave_may_not_meet_a_change_of_gear(wave, meets):
    graph = BondGraph.parse(f"1:a > I:1 \n 1:a > MTF:1 + step(t - 2) > 0:F > I:3 \n Sf:{wave} > 0:F")
    with pytest.raises(CausalityError, match=r"dépend de l.ordre") if meets else nullcontext():
        graph.system()


def test_parameters_may_make_a_wave_meet_a_change_of_gear():
    graph = BondGraph.parse("1:a > I:1 \n 1:a > MTF:1 + step(t - T) > 0:F > I:3 \n Sf:floor(10*t) > 0:F")
    system = graph.system(T=0.25)
    with pytest.raises(ValueError, match=r"dépend de l.ordre"):
        system.with_values(T=0.3)


def reset_in_node(system):
    """The states after the first event, at t = 1, if nothing has moved until then."""
    if not shutil.which("node"):
        pytest.skip("Node is missing.")
    reset, initial = map(to_javascript, (system.program.modes[0].resets[0], system.program.initial))
    p = list(system.values.values())
    script = f"console.log(JSON.stringify(({reset})(1, ({initial})({p}), {p})))"
    after = subprocess.run(["node"], input=script, text=True, capture_output=True, check=True).stdout
    return dict(zip((state.name for state in system.states), json.loads(after), strict=True))


def test_an_ensemble_and_the_browser_solve_for_nonlinear_stores():
    """q + (q + q³) = U, at the start and after the step."""
    graph = BondGraph.parse("E(q) = q**2/2 + q**4/4 \n Se:U + 9*step(t - 1) > 1:i > C:1 \n 1:i > C:E")
    system = graph.system(U=3)
    runs = system.ensemble([0, 2], {"U": [3, -12]}, progress=False)
    np.testing.assert_allclose(runs["q"], [[1, 2], [-2, -1]], rtol=1e-9)
    assert reset_in_node(system) == pytest.approx({"q": 2, "palier1": 1}, rel=1e-9)


def assert_everywhere(text, name, values, expected, **given):
    """After a step at t = 1, for two `values` of a parameter. `expected` maps one to the states."""
    wanted = [expected(value) for value in values]
    first, other = (graph.system(**{name: values[0]}, **given) for graph in in_orders(text, most=2))
    runs = first.ensemble([2], {name: values}, progress=False)
    alone = [first.simulate([2], method="gauss"), other.simulate([2])]
    for x in wanted[0]:
        np.testing.assert_allclose(runs[x].ravel(), [each[x] for each in wanted], rtol=1e-10)
        np.testing.assert_allclose([run[x][0] for run in alone], wanted[0][x], rtol=1e-10)
    after = reset_in_node(first)
    assert after.pop("palier1") == 1
    assert after == pytest.approx({x: wanted[0][x] for x in after}, rel=1e-10)


def read_charge(U):
    """The q of READING. With n = 1 + q² and u = U − q, dq = 2 du + 3 d(u/n)/n."""

    def slope(u, q):
        return (2 + 3 / (1 + q**2) ** 2) / (1 + 6 * u * q / (1 + q**2) ** 3)

    def rate(source, q):
        return 1 / (1 + 1 / slope(source - q, q))

    return solve_ivp(rate, (0, U), [0], method="DOP853", rtol=1e-13, atol=1e-15).y[0, -1]


def test_a_ratio_reads_a_state_that_jumps():
    """The first step is the start, which takes its impulse by the same way."""
    text = READING.format("U*(1 + 3*step(t - 1))/4")
    assert_everywhere(text, "U", [1, -30], lambda U: {"q": read_charge(U)})


def test_a_ratio_that_reads_a_state_follows_steps_both_ways_in_any_unit():
    text = "Se:step(t - 1) > 1:i > C(q):c ; 1:i > 0:u > C:2*c ; 0:u > MTF:1 + (q/c)**2 > C:3*c"
    system = in_orders(text.replace("t - 1", "-cos(t)"), most=1)[0].system(c=1e-12)
    np.testing.assert_allclose(system.simulate([2, 5])["q"] / 1e-12, [read_charge(1), 0], rtol=0, atol=1e-11)


@pytest.mark.parametrize("given", [{}, {"q_0": 0.4}])
def test_a_start_follows_a_ratio_that_reads_a_state(given):
    assert_always(READING.format(2), [0], {"q": [given.get("q_0", read_charge(2))]}, most=2, **given)


def test_a_signal_weighs_an_impulse_by_a_state():
    """dx/dq = q² + x, up to q³ = 8. The store is flat, so q sets out at an infinite rate."""
    text = "E(q) = q**4/4 ; Se:8*step(t - 1) > 1:i > C:E ; x = integral(q**2*i + x*i)"
    x = 2 * math.exp(2) - 2**2 - 2 * 2 - 2
    assert_always(text, [2], {"q": [2], "x": [x]}, most=1)


COUPLED = "1:a[2] > I(p):[[2, 1], [1, 2]] ; 1:a > MTF:{} > 1:b[2] > I:diag(1, 3)"


def coupled_momenta(turn):
    """Those of COUPLED, from p = (1, 0). With b = T·a and T = 1 + s·turn, M·da + Tᵀ·J·db = 0."""
    M, J = np.array([[2, 1], [1, 2]]), np.diag([1, 3])

    def rates(s, a):
        T = np.eye(2) + s * turn
        return -np.linalg.solve(M + T.T @ J @ T, T.T @ J @ turn @ a)

    run = solve_ivp(rates, (0, 1), np.linalg.solve(M, [1, 0]), method="DOP853", rtol=1e-13, atol=1e-15)
    return dict(zip(["p_1", "p_2"], M @ run.y[:, -1], strict=True))


def test_a_ratio_jumps_on_coupled_components():
    text = COUPLED.format("1 + n*step(t - 1)")
    assert_everywhere(text, "n", [1, -20], lambda n: coupled_momenta(n * np.eye(2)), p_1_0=1, p_2_0=0)


def test_a_matrix_with_one_step_is_one_ratio():
    text = COUPLED.format("[[1, step(t - 1)], [-2*step(t - 1), 1]]")
    assert_always(text, [2], coupled_momenta(np.array([[0, 1], [-2, 0]])), most=1, p_1_0=1, p_2_0=0)


def test_a_state_that_diverges_within_a_jump_is_an_error():
    """x = tan(q), and q passes π/2."""
    text = "Se:2*step(t - 1) > 1:i > C(q):1 ; x = integral((1 + x**2)*i)"
    with pytest.raises(SimulationError):
        in_orders(text, most=1)[0].system().simulate([2])


@pytest.mark.parametrize("n", [-100, 0])
def test_a_large_change_of_gear_keeps_the_energy_and_the_direction(n):
    def energy(p, n):
        return p**2 / 2 + p**4 / 4 + 3 * (n * (p + p**3)) ** 2 / 2

    p = brentq(lambda p: energy(p, n) - energy(-1, 1), -9, 0, xtol=1e-15)
    text = f"{A} ; 1:a > I:A ; 1:a > MTF:1 + (n - 1)*step(t - 1) > 1:b > I:3"
    assert_always(text, [2], {"p_a": [p]}, most=2, n=n, p_a_0=-1)


def test_a_reverse_gear_turns_back_the_store_that_it_drives():
    def energy(p, n):
        return p**2 / 2 + p**4 / 4 + ((p + p**3) / n) ** 2 / 2

    p = brentq(lambda p: energy(p, -3) - energy(1, 1), -9, 0, xtol=1e-15)
    text = "E(p) = p**2/2 + p**4/4 ; 1:a > I:1 ; 1:a > MTF:1 - 4*step(t - 1) > 1:b ; 1:b > I:E"
    assert_always(text, [2], {"p": [p]}, most=2, p_0=1)


@pytest.mark.parametrize("late", ["step(t - 5)", "1 + tanh(100*(t - 5))", "exp(-100*(t - 5)**2)"])
def test_a_coefficient_is_not_zero_for_being_so_at_first(late):
    with pytest.raises(CausalityError, match="sources se contredisent"):
        BondGraph.parse(f"Se:{late} > 1:v > R:0").equations()
    graph = BondGraph.parse(f"Se:1 > 1:v > I(p):1 \n 1:v > MTF:{late} > I:3")
    assert graph.variables()[sp.Symbol("p2")].subs("t", 5) != 0


SHAPES = {
    "1": lambda t: 1,
    "step(t - 0.5)": lambda t: t >= 0.5,
    "sign(t - 0.75)": lambda t: np.sign(t - 0.75),
    "min(t, 1)": lambda t: min(t, 1),
    "(step(t - 0.25) - step(t - 1))": lambda t: 0.25 <= t < 1,
    "step(0.25 - mod(t, 0.5))": lambda t: t % 0.5 < 0.25,
    "cos(2*t)*floor(2*t + 1)": lambda t: math.cos(2 * t) * math.floor(2 * t + 1),
}
END, STEPS = 1.375, 550


def acausal(bonds, values, shapes, before):
    """The states at END, by Radau's method on all the laws at once: E·ż + A·z = b(t), for every e and f."""
    A, _ = all_laws(bonds, values, 0)
    E = all_laws(bonds, values, 1)[0] - A
    drives = {
        label: all_laws(bonds, values | {other: 0 for other in shapes if other != label}, 0)[1]
        for label in shapes
    }
    nodes = np.array([(4 - 6**0.5) / 10, (4 + 6**0.5) / 10, 1])
    powers = nodes[:, None] ** np.arange(1, 4)
    slopes = (np.arange(1, 4) * powers / nodes[:, None]) @ np.linalg.inv(powers) * STEPS / END
    inverse = np.linalg.inv(np.kron(slopes, E) + np.kron(np.eye(3), A))
    # The state of a store is its label times the effort of a C, or the flow of an I.
    stores = {
        head[2:]: i + len(bonds) * (head[0] == "I") for i, (_, head) in enumerate(bonds) if head[0] in "IC"
    }
    z = np.zeros(len(A))
    for label, value in before.items():
        z[stores[label]] = value / float(values[label])
    inverse, memory = inverse[-len(z) :], np.kron(slopes.sum(axis=1)[:, None], E)
    columns = np.reshape([drives[c] for c in shapes], (len(shapes), len(z)))
    for step in range(STEPS):
        times = (step + nodes) * END / STEPS - 1e-13
        levels = np.array([[SHAPES[shapes[c]](time) for c in shapes] for time in times], dtype=float)
        z = inverse @ (np.ravel(levels @ columns) + memory @ z)
    return {label: z[i] * float(values[label]) for label, i in stores.items()}


def tied_graphs(seeds):
    """Those that have one solution, and a derivative store. Each state is named after its label."""
    for seed in seeds:
        bonds, values = random_bonds(seed, junctions=2 + seed % 4)
        dice = random.Random(seed)
        # Chance seldom ties a source to two stores.
        junctions = sorted({end for bond in bonds for end in bond if end[0] in "01"})
        for k, junction in enumerate(dice.sample(junctions, dice.choice([1, 1, 2]))):
            source, series, store = ("Se", f"1:k{k}", "C") if junction[0] == "0" else ("Sf", f"0:k{k}", "I")
            labels = [f"c{len(values) + i}" for i in range(3)]
            values |= {label: sp.Rational(dice.randint(5, 30), 10) for label in labels}
            bonds += [(f"{source}:{labels[0]}", series), (series, junction)]
            bonds += [(series, f"{store}:{labels[1]}"), (junction, f"{store}:{labels[2]}")]
        if np.linalg.cond(all_laws(bonds, values, 0.7 + 1.3j)[0]) > 1e9:
            continue
        shapes = {end[3:]: dice.choice(list(SHAPES)) for bond in bonds for end in bond if end[0] == "S"}
        labels = values | {label: f"{values[label]}*{shape}" for label, shape in shapes.items()}
        lines = lines_of(bonds)
        lines = [re.sub(r"\b([IC]):(c\d+)", r"\1(x_\2):\2", line) for line in lines]
        lines = [re.sub(r"(?<=:)c\d+", lambda c, of=labels: str(of[c[0]]), line) for line in lines]
        graphs = [
            BondGraph.parse("\n".join(order))
            for order in (lines, lines[::-1], dice.sample(lines, len(lines)))
        ]
        if graphs[0].causality().derivative:
            yield bonds, values, shapes, graphs


@pytest.fixture(scope="module")
def tied():
    """Shared, since a graph keeps what it has derived."""
    return list(tied_graphs(range(24)))


def test_random_graphs_move_as_all_their_laws_say_in_any_order(tied):
    tried = jumping = 0
    dice = random.Random(0)
    for bonds, values, shapes, graphs in tied:
        stores = [head[2:] for _, head in bonds if head[0] in "IC"]
        before = {label: dice.uniform(-1, 1) for label in stores * (tried % 2)}
        expected = acausal(bonds, values, shapes, before)
        for graph in graphs:
            run = graph.system(**{f"x_{label}_0": x for label, x in before.items()}).simulate([END])
            found = [run[f"x_{label}"][0] for label in expected]
            np.testing.assert_allclose(
                found, list(expected.values()), rtol=1e-7, atol=1e-8, err_msg=graph.text
            )
        tried += 1
        jumping += any(state.name.endswith("_c") for state in graphs[0].equations())
    assert tried > 15 and jumping > 8


def test_a_few_given_values_start_random_graphs_alike_in_any_order(tied):
    held, dice = 0, random.Random(0)
    for rank, (bonds, _, _, graphs) in enumerate(tied):
        stores = [f"x_{head[2:]}" for _, head in bonds if head[0] in "IC"]
        independent = [{state.name.removesuffix("_c") for state in graph.equations()} for graph in graphs]
        # Chance seldom picks values that can all hold.
        pool = stores if rank % 2 else sorted(independent[-1]) or stores
        given = {x: dice.uniform(-1, 1) for x in dice.sample(pool, dice.randint(1, min(len(pool), 3)))}
        runs = [
            graph.system(**{f"{x}_0": value for x, value in given.items()}).simulate([0]) for graph in graphs
        ]
        starts = [[run[x][0] for x in stores] for run in runs]
        np.testing.assert_allclose(starts[1:], [starts[0]] * 2, atol=1e-11, err_msg=graphs[0].text)
        if any(given.keys() <= states for states in independent):
            assert {x: runs[0][x][0] for x in given} == pytest.approx(given, abs=1e-12), graphs[0].text
            held += 1
    assert held > 10
