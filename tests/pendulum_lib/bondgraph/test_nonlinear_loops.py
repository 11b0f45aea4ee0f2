"""Nonlinear algebraic loops, and laws that their causality inverts: in Python and in the player."""

import re

import numpy as np
import pytest
import sympy as sp
from looped_graphs import assert_kirchhoff, circuit, in_player, text_of
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.optimize import brentq, fsolve
from scipy.special import wrightomega
from tied_graphs import in_orders

from pendulum_lib.bondgraph import BondGraph, CausalityError
from pendulum_lib.simulation import SimulationError

ORIFICES = "A(f) = a*f*abs(f) ; B(f) = b*f*abs(f)"
NOZZLES = "A(e) = sign(e)*sqrt(abs(e)/a) ; B(e) = sign(e)*sqrt(abs(e)/b)"
MIXED = "A(f) = a*f*abs(f) ; B(e) = e/sqrt(b*abs(e))"
TANK = "{} ; Se:{} > 1:Q > R:A ; 1:Q > R:B ; 1:Q > C:c"
DIODE = "D(e) = 1e-12*(exp(e/0.026) - 1)"
BRIDGE = (
    "{} ; Se:{} > 1:s > 0:a ; 1:s > R:2 ; 0:a > 1:i1 > 0:p ; 1:i1 > R:D ; 0:n > 1:i2 > 0:a ; 1:i2 > R:D ;"
    "0:p > TF:-1 > R:D ; 0:n > R:D ; 0:p > 1:load > 0:n ; 1:load > 0:u > C(q):0.01 ; 0:u > R:100"
)


def parse(text):
    return BondGraph.parse(text.replace(";", "\n"))


def through_diodes(voltage, resistance, count=1):
    """Lambert's W, for so many diodes in series with a resistor."""
    ratio = 1e-12 * resistance / (count * 0.026)
    return 1e-12 * (wrightomega(np.log(ratio) + ratio + voltage / (count * 0.026)) / ratio - 1)


def integrated(rate, times):
    """Of one state, from zero."""
    span, rates = (0, times[-1]), lambda t, y: [rate(t, y[0])]
    return solve_ivp(rates, span, [0], "DOP853", times, rtol=1e-12, atol=1e-14, max_step=times[-1] / 50).y[0]


def root(function):
    return brentq(function, -1e3, 1e3, xtol=1e-16, maxiter=500)


def assert_both(system, times, expected, tolerance=1e-9):
    """In Python and in the player, within this share of the greatest value."""
    (motion,) = in_player((system, times))
    assert not motion["ending"] and motion["sound"]
    for run in (system.simulate(times), motion["values"]):
        for name, value in expected.items():
            assert_allclose(run[name], value, rtol=0, atol=tolerance * np.max(np.abs(value)), err_msg=name)


@pytest.mark.parametrize(
    ("laws", "values"),
    [
        (ORIFICES, {"a": 1, "b": 3, "c": 1, "P": 1}),
        (ORIFICES, {"a": 2e12, "b": 5e13, "c": 1e-11, "P": -2e7}),
        (NOZZLES, {"a": 1e9, "b": 1e-3, "c": 1e-8, "P": 1e5}),
        (MIXED, {"a": 3, "b": 1, "c": 2, "P": 1}),
    ],
)
def test_a_tank_fills_through_two_orifices_in_a_finite_time_then_empties(laws, values):
    """The flow falls linearly, and stays at zero until the source is cut."""
    flow = np.sign(values["P"]) * np.sqrt(abs(values["P"]) / (values["a"] + values["b"]))
    filled = 2 * values["c"] * values["P"] / flow
    system = parse(TANK.format(laws, "P*step(T - t)")).system(T=2 * filled, **values)
    shares = np.array([0, 0.3, 0.9, 1.5, 2.3, 2.9, 3.5, 50])
    levels = np.array([0, 1 - 0.7**2, 1 - 0.1**2, 1, 0.7**2, 0.1**2, 0, 0])
    assert_both(system, filled * shares, {"q_Q": values["c"] * values["P"] * levels}, tolerance=1e-11)


def test_the_flow_through_two_orifices_reverses():
    times = np.linspace(0, 3, 7)
    charge = integrated(lambda t, q: np.sign(np.cos(t) - q) * np.sqrt(abs(np.cos(t) - q) / 4), times)
    assert charge[-1] < charge[-2]
    assert_both(parse(TANK.format(ORIFICES, "cos(t)")).system(a=1, b=3, c=1), times, {"q_Q": charge})


def test_a_shut_valve_does_not_leak():
    text = TANK.format("A(e) = sign(e)*sqrt(abs(e)) ; B(e) = step(1 - t)*sign(e)*sqrt(abs(e))", "9.7")
    for graph in in_orders(text.replace("R:B", "MR:B"), most=2):
        run = graph.system(c=3).simulate([1.5, 1e6])
        assert_allclose(run["q_Q"], np.sqrt(9.7 / 2) - 1 / 24, rtol=1e-11)


@pytest.mark.parametrize(("law", "left"), [("A(f) = f**3", (2 / 3) ** 1.5), ("A(f) = f*abs(f)", 0.75**2)])
def test_an_inverted_law_empties_its_store_for_good(law, left):
    system = parse(f"{law} ; 0:u > C(q):1 ; 0:u > R:A").system(q_0=1)
    assert_allclose(system.simulate([0.5, 3, 1e3])["q"], [left, 0, 0], atol=1e-11)


def test_a_law_may_be_undefined_past_an_empty_tank():
    system = parse("A(e) = sqrt(e) ; B(f) = 3*f*abs(f) ; 0:u > C(q):1 ; 0:u > 1:Q > R:A ; 1:Q > R:B").system(
        q_0=1
    )
    assert_both(system, [0, 2, 10], {"q": [1, 0.25, 0]})


def test_a_diode_and_a_resistor_from_picoamps_to_amps():
    system = parse(f"{DIODE} ; Se:E > 1:i > R:D ; 1:i > R:r").system(E=1, r=100)
    for E in (-400, -0.05, 0.01, 0.3, 0.7, 5, 1e4):
        assert_allclose(system.with_values(E=E).simulate([1])["i"], through_diodes(E, 100), rtol=1e-11)


def test_a_rectifier():
    times = np.linspace(0, 0.03, 7)
    charge = integrated(lambda t, q: through_diodes(10 * np.sin(314 * t) - 1e4 * q, 10) - 10 * q, times)
    text = f"{DIODE} ; Se:10*sin(314*t) > 1:i > R:D ; 1:i > R:10 ; 1:i > 0:u > C(q):1e-4 ; 0:u > R:1000"
    assert_both(parse(text).system(), times, {"q": charge})


def test_a_narrow_pulse_through_an_ideal_diode_is_not_missed():
    text = "D(f) = min(f, 1e15*f) ; Se:sin(t) - 0.9999 > 1:i > R:D ; q = integral(i)"
    half = np.arccos(0.9999)
    assert_both(parse(text).system(), [0, 3], {"q": [0, 2 * (np.sin(half) - 0.9999 * half)]}, tolerance=1e-7)


def test_a_bridge_of_four_diodes_on_the_mains():
    """Two diodes conduct at a time. When none does, they share the voltage equally."""
    times = np.array([0, 0.1, 2.5, 3.3])
    charge = integrated(lambda t, q: through_diodes(abs(325 * np.sin(t)) - 100 * q, 2, count=2) - q, times)
    system = parse(BRIDGE.format(DIODE, "325*sin(t)")).system()
    (motion,) = in_player((system, times))
    assert_allclose(motion["values"]["q"], charge, rtol=1e-9)
    assert_allclose(motion["values"]["n"][-1], (325 * np.sin(3.3) - 100 * charge[-1]) / 2, rtol=1e-9)
    assert_allclose(system.simulate(times[:2])["q"], charge[:2], rtol=1e-9)


def through_a_coil(drive, time):
    """0.1·di/dt = drive(t, i), from zero at the last instant at which the drive turned positive."""
    grid = np.linspace(0, time, 500)
    start = np.flatnonzero(np.diff(np.sign(drive(grid, 0))) > 0)[-1]
    start = brentq(drive, *grid[start : start + 2], args=(0,), xtol=1e-15)
    span = (start, time)
    return solve_ivp(lambda t, i: drive(t, i.clip(0)) / 0.1, span, [0], "LSODA", rtol=1e-12, atol=1e-13).y[
        0, -1
    ]


@pytest.mark.parametrize(
    ("law", "drop", "way"),
    [
        ("max(e - 0.6, 0)/0.01", lambda i: 0.6 + 0.01 * i, 1),
        ("(e - 0.6)*step(e - 0.6)/0.01", lambda i: 0.6 + 0.01 * i, 1),
        ("min(e + 0.6, 0)/0.01", lambda i: 0.6 + 0.01 * i, -1),
        ("2*sqrt(max(e, 0))", lambda i: i**2 / 4, 1),
        ("1e-12*(exp(e/0.026) - 1)", lambda i: 0.026 * np.log(1e12 * (i + 1e-10)), 1),
    ],
)
def test_a_diode_stops_the_current_of_a_coil_and_lets_it_pass_again(law, drop, way):
    text = f"D(e) = {law} ; Se:{5 * way}*sin(t) > 1:i > 0:u > R:D ; 1:i > I:0.1 ; 1:i > R:1"
    current = way * through_a_coil(lambda t, i: 5 * np.sin(t) - drop(i) - i, 7)
    blocked, passing = way * 5 * np.sin(5), way * drop(abs(current))
    system = parse(text).system()
    for run in (system.simulate([5, 7]), in_player((system, [5, 7]))[0]["values"]):
        assert_allclose(run["i"], [0, current], rtol=1e-9, atol=1e-11)
        assert_allclose(run["u"], [blocked, passing], rtol=1e-6)


def test_a_diode_opens_again_however_slight_its_leak():
    """An implicit step still has the slopes of the blocked diode, with which nothing seems to move."""
    text = f"{DIODE} + e/1e14 ; Se:100*sin(300*t) > 1:i > R:D ; 1:i > I:0.2 ; 1:i > R:100"
    (motion,) = in_player((parse(text).system(), [0.005, 0.005 + np.pi / 150]))
    first, second = motion["values"]["i"]
    assert first > 0.5 and second == pytest.approx(first, rel=1e-9)
    system = parse(
        text.replace(f"{DIODE} + e/1e14", "D(f) = ln(1 + 1e12*max(f, 0))/40 - 1e9*step(-f)")
    ).system()
    first, second = system.simulate([0.005, 0.005 + np.pi / 150])["i"]
    assert first > 0.5 and second == pytest.approx(first, rel=1e-9)


@pytest.mark.parametrize(("leak", "values"), [("e/1e15", {}), ("G*e", {"G": 1e-18})])
def test_a_leak_that_the_clock_cannot_follow_is_refused(leak, values):
    graph = parse(f"D(e) = 100*max(e, 0) + {leak} ; Se:10*sin(300*t) > 1:i > R:D ; 1:i > I:0.02 ; 1:i > R:10")
    with pytest.raises(ValueError, match="La fuite de R:D est trop faible"):
        graph.system(**values)


def test_a_bridge_of_ideal_diodes_feeds_a_capacitor_or_a_motor():
    times, text = np.array([0, 1, 3.3, 4.5]), BRIDGE.format("D(e) = max(e - 0.6, 0)/r", "10*sin(t)")
    charge = integrated(lambda t, q: max(abs(10 * np.sin(t)) - 1.2 - 100 * q, 0) / 2.02 - q, times)
    current = through_a_coil(lambda t, i: abs(10 * np.sin(t)) - 7.2 - 2.02 * i, 4.5)
    motor = text.replace("0:u > C(q):0.01 ; 0:u > R:100", "I:0.1 ; 1:load > Se:6")
    smoothed, driven = in_player(*((parse(each).system(r=0.01), times) for each in (text, motor)))
    assert_allclose(smoothed["values"]["q"], charge, rtol=1e-9)
    assert_allclose(driven["values"]["load"][2:], [0, current], atol=1e-8)


def test_two_blocked_diodes_share_the_voltage():
    system = parse("D(e) = max(e, 0) ; Se:1 - t > 1:i > 0:u > R:D ; 1:i > R:D").system()
    assert_both(system, [0, 3], {"i": [0.5, 0], "u": [0.5, -1]})


def test_a_law_written_with_a_step_may_be_continuous():
    system = parse("D(e) = e*step(e) ; Se:1 - t > 1:i > R:D ; 1:i > R:3").system()
    assert_allclose(system.simulate([0, 2])["i"], [0.25, 0])


def test_a_wheatstone_bridge_of_orifices():
    arms = {"a": 1, "b": 2, "c": 5, "d": 3, "m": 0.5}
    text = (
        "Se:P > 0:top ; 0:top > 1:fa > 0:x ; 0:top > 1:fc > 0:y ; 0:x > 1:fm > 0:y ; 0:x > R:B ; 0:y > R:D ;"
    )
    text += "1:fa > R:A ; 1:fc > R:C ; 1:fm > R:M" + "".join(
        f" ; {k.upper()}(f) = {k}*f*abs(f)" for k in arms
    )

    def flow(arm, drop):
        return np.sign(drop) * np.sqrt(abs(drop) / arms[arm])

    def balance(x, y):
        return flow("a", 6 - x) - flow("b", x) - flow("m", x - y), flow("c", 6 - y) - flow("d", y) + flow(
            "m", x - y
        )

    x, y = fsolve(lambda point: balance(*point), [3.5, 3], xtol=1e-13)
    for graph in in_orders(text):
        assert len(graph.implicit_equations().unknowns) == 3
        system = graph.system(P=6, **arms)
        run = system.simulate([1])
        assert_allclose([run["x"][0], run["y"][0], run["fm"][0]], [x, y, flow("m", x - y)], rtol=1e-10)
        balanced = system.with_values(d=10).simulate([1])
        assert_allclose([balanced["x"][0], balanced["y"][0], balanced["fm"][0]], [4, 4, 0], atol=1e-12)


def test_an_amplifier_reads_its_own_output():
    times = np.linspace(0, 4, 5)

    def output(t, q):
        return root(lambda u: u - (20 * 1.5 * np.tanh(1e6 * (np.sin(t) - u)) + 10 * q) / 32)

    charge = integrated(lambda t, q: (output(t, q) - q) / 2, times)
    text = "MSe:1.5*tanh(1e6*(sin(t) - u)) > 1:i > R:1 ; 1:i > 0:u > R:10 ; 0:u > 1:j > R:2 ; 1:j > C(q):1"
    assert_both(parse(text).system(), times, {"q": charge}, tolerance=1e-8)


def test_a_resistor_modulated_by_its_own_flow():
    assert_allclose(parse("Se:t - 4 > 1:v > MR:abs(v)").system().simulate([0, 4, 13])["v"], [-2, 0, 3])


def test_a_loop_beside_a_derivative_store_and_a_step():
    """Two masses on one shaft, behind a stiff friction in series with a damper."""
    times = np.array([0.5, 1.5, 4])

    def friction(speed):
        return np.tanh(1e3 * root(lambda f: f + np.tanh(1e3 * f) / 2 - speed))

    momentum = integrated(lambda _, p: 2 - friction(p / 3), times[1:] - 1)
    text = "A(f) = tanh(1000*f) ; Se:2*step(t - 1) > 1:v > I:1 ; 1:v > I:2 ; 1:v > 0:F > R:A ; 0:F > R:2"
    for graph in in_orders(text):
        assert_allclose(graph.system().simulate(times)["v"], [0, *momentum / 3], rtol=1e-9)


def test_a_loop_beside_tied_stores_that_jump():
    """The capacitors share the step at once. Then 4·du/dt = −√u."""
    text = "A(f) = f*abs(f) ; Se:4*step(t - 1) > 1:i > C:1 ; 1:i > 0:u > C:3 ; 0:u > R:A"
    for graph in in_orders(text, most=2):
        assert_allclose(graph.system().simulate([0.5, 5, 20])["u"], [0, 0.25, 0], atol=1e-10)
        found = graph.implicit_equations()
        (conserved,), (equation,) = found.rates, found.constraints
        assert conserved.name.endswith("_c") and equation.rhs.has(conserved)


def test_every_causality_and_every_method_agree():
    graph = parse("A(f) = f + f**3 ; Se:2 > 1:v > R:A ; 1:v > R:1 ; 1:v > C(q):1")
    expected = integrated(lambda _, q: root(lambda f: 2 * f + f**3 + q - 2), [1])
    forced = graph.causality(derivative=["C:1"])
    for causality in (*graph.causalities(), forced):
        assert_allclose(causality.system().simulate([1])["q"], expected, rtol=1e-10)
    system = graph.system()
    for run in (system.simulate([1], "rk4", 0.01), system.simulate([1], "gauss")):
        assert_allclose(run["q"], expected, rtol=1e-9)
    assert_allclose(system.ensemble([1], {"q_0": [0, 2]})["q"][:, 0], [*expected, 2], rtol=1e-10)


UNITS = [(1, 1), (1e-5, 1e4), (1, 1e-12)]


@pytest.mark.parametrize("seed", range(6))
def test_made_up_circuits_obey_kirchhoff_in_any_order_and_any_units(seed):
    branches, units, sources = circuit(seed), UNITS[seed % 3], np.array([5, -5, 0, 1e-6, -300, 300, 0.7])
    system = BondGraph.parse(text_of(branches, "E", seed, *units)).system(E=1)
    runs = [system.with_values(E=E).simulate([0]) for E in sources]
    assert_kirchhoff(branches, sources, {y: np.hstack([run[y] for run in runs]) for y in runs[0]}, *units)


def test_made_up_circuits_in_the_player():
    times, seeds = np.linspace(0, 7, 12), range(6, 9)
    texts = [text_of(circuit(seed), "3*sin(t)", seed, *UNITS[seed % 3]) for seed in seeds]
    motions = in_player(*((BondGraph.parse(text).system(), times) for text in texts))
    for seed, motion in zip(seeds, motions, strict=True):
        assert not motion["ending"] and motion["sound"]
        assert_kirchhoff(circuit(seed), 3 * np.sin(times), motion["values"], *UNITS[seed % 3])


def test_the_equations_name_their_unknowns():
    graph = parse(TANK.format(ORIFICES, "P") + f" ; {DIODE} ; Se:E > 1:i > R:D ; 1:i > R:r")
    Q, e_6, q, a, b, c, P, E, r = sp.symbols("Q e_6 q_Q a b c P E r")
    found = graph.implicit_equations()
    assert found.rates == {q: Q} and not found.jumping
    assert found.unknowns == {Q: "flux de 1:Q", e_6: "effort de R:D"}
    current = (sp.exp(500 * e_6 / 13) - 1) / 10**12
    sides = {Q: ((a + b) * Q * abs(Q), P - q / c), e_6: (e_6 + r * current, E)}
    for x, equation in zip(found.unknowns, found.constraints, strict=True):
        assert sp.expand(equation.lhs - equation.rhs - sides[x][0] + sides[x][1]) == 0
    assert [len(solve.unknowns) for solve in graph.system(a=1, b=1, c=1, P=1, E=1, r=1).solves] == [1, 1]
    assert graph.flow(6) == current and graph.energy() == q**2 / (2 * c)
    with pytest.raises(CausalityError, match="implicit_equations"):
        graph.equations()
    with pytest.raises(ValueError, match="R:A"):
        graph.state_space()


def test_the_power_of_the_source_is_stored_or_lost():
    graph = parse(TANK.format(MIXED, "P"))
    values = {"a": 3, "b": 1, "c": 2, "P": 1}
    run = graph.system(**values).simulate([0.7])
    point = {sp.Symbol(name): x for name, x in (values | {y: run[y][0] for y in run}).items()}
    given, *taken = (float(graph.power(bond).xreplace(point)) for bond in graph.bonds)
    assert min(taken) > 0 and sum(taken) == pytest.approx(given, rel=1e-13)


def test_tied_nonlinear_stores_have_such_equations_too():
    found = parse("A(a) = a**4 ; B(b) = b**4 ; Sf:Q > 0:u > C:A ; 0:u > C:B").implicit_equations()
    a, b, Q = sp.symbols("a b Q")
    assert found.unknowns == {b: "déplacement de C:B"} and list(found.rates) == [a]
    assert sp.solve(found.constraints[0].subs(a, 2), b)[0] == 2
    assert found.rates[a].subs(b, a) == Q / 2
    linear = parse("Se:F > 1:v > I:m")
    assert (
        linear.implicit_equations().rates == linear.equations() and not linear.implicit_equations().unknowns
    )


def fold(gain):
    """The least input at which u = tanh(gain·(u + input)) has a single root."""
    u = np.sqrt(1 - 1 / gain)
    return u - np.arctanh(u) / gain


FAULTS = [
    ("A(f) = 2*tanh(100*f) ; Se:t > 1:v > R:A ; x = integral(v)", "R:A", "n'a pas de solution", 2),
    ("A(f) = 2*tanh(f) ; Se:3*step(t - 1) > 1:v > R:A", "R:A", "n'a pas de solution", 1),
    ("A(f) = tanh(f) ; Se:1.001*sin(t) > 1:v > R:A", "R:A", "n'a pas de solution", np.arcsin(1 / 1.001)),
    (f"{DIODE} ; Sf:1 - 2*t > 0:u > R:D", "R:D", "n'a pas de solution", 0.5),
    ("A(f) = f**2 ; Se:4 > 1:v > R:A ; 1:v > C:1", "R:A", "a plusieurs solutions", 0),
    ("MSe:tanh(5*(u + 2 - t)) > 0:u > R:1", "MSe:tanh", "a plusieurs solutions", 2 - fold(5)),
    ("A(f) = f**3 - 3*f ; Se:t - 3 > 1:v > R:A", "R:A", "a plusieurs solutions", 1),
    ("D(e) = min(e, 1) ; Se:1 + t > 1:i > R:D ; 1:i > R:D", r"R:D \(.* et R:D#2", "a plusieurs solutions", 1),
]


def test_no_solution_or_several_stop_the_run_and_say_where_and_when():
    systems = [parse(text).system() for text, *_ in FAULTS]
    motions = in_player(*((system, [0, 4]) for system in systems))
    for (text, who, what, when), system, motion in zip(FAULTS, systems, motions, strict=True):
        with pytest.raises(SimulationError, match=f"{who}.*{what}") as error:
            system.simulate([4])
        said = float(re.match(r"À t = ([\d,]+)", str(error.value))[1].replace(",", "."))
        assert said == pytest.approx(when, abs=1e-4), text
        assert motion["end"] == pytest.approx(when, abs=1e-4), text
        assert what.replace("'", "’") in motion["ending"] and (motion["sound"] or not when), text


def test_a_law_that_turns_back_is_followed_where_it_has_one_solution():
    system = parse("A(f) = f**3 - 3*f ; Se:18 + t > 1:v > R:A").system()
    assert_both(system, [0, 34], {"v": [3, 4]})


@pytest.mark.parametrize("law", ["sign(f)", "f/abs(f)", "step(f - 1)", "floor(f)"])
def test_a_law_that_jumps_in_a_loop_is_refused(law):
    with pytest.raises(CausalityError, match=r"R:A \(ligne 2\).*saute.*tanh") as error:
        parse(f"A(f) = {law} ; Se:F > 1:v > R:A ; 1:v > R:b").system(F=1, b=1)
    assert error.value.nodes == ("R:A",)


@pytest.mark.parametrize(
    ("text", "values", "words"),
    [
        ("Se:1 > 1:v > R:a ; 1:v > C:1", {"a": 0}, "par a, .*R:a.*a = 0"),
        ("Se:1 > 1:v > R:a ; 1:v > R:b", {"a": 1, "b": -1}, r"par a \+ b, .*R:a et R:b"),
        ("MSe:1 + k*u > 0:u > R:1", {"k": 1}, r"MSe:1\+k\*u.*k = 1"),
    ],
)
def test_a_linear_loop_that_some_values_make_singular(text, values, words):
    with pytest.raises(ValueError, match=words):
        parse(text).system(**values)
