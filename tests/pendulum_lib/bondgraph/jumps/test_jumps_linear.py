"""Linear stores that are tied together, under sources that jump, and where they start."""

import itertools
import math

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from tied_graphs import DIVIDER, assert_always, in_orders

from pendulum_lib.bondgraph import BondGraph, CausalityError
from pendulum_lib.simulation import Mode, State, System

# A step of 10 shares itself as 1/(1 + 3), then decays in (1 + 3)·1 s.
AFTER_THE_STEP = 2.5 * math.exp(-1 / 4)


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


@pytest.mark.parametrize("late", ["step(t - 5)", "1 + tanh(100*(t - 5))", "exp(-100*(t - 5)**2)"])
def test_a_coefficient_is_not_zero_for_being_so_at_first(late):
    with pytest.raises(CausalityError, match="sources se contredisent"):
        BondGraph.parse(f"Se:{late} > 1:v > R:0").equations()
    graph = BondGraph.parse(f"Se:1 > 1:v > I(p):1 \n 1:v > MTF:{late} > I:3")
    assert graph.variables()[sp.Symbol("p2")].subs("t", 5) != 0
