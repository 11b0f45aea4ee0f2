"""Jumps, corners, narrow pulses, sliding, stiffness and brief crossings, by every method."""

import numpy as np
import pytest
import sympy as sp
from hard_motions import (
    CASES,
    CONTACTS,
    CROSSINGS,
    POLES,
    a,
    drawn_machine,
    left_open,
    relay,
    stacked_blocks,
    system_of,
    v,
    x,
    y,
)
from numpy.testing import assert_allclose, assert_array_equal
from sample_systems import bouncing_ball
from test_compiled import without_numba

from pendulum_lib import SimulationError
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.simulation import Event, t

# Compiling takes seconds, so numba gets one case of each kind. NumPy runs the same code on all.
COMPILED = ["narrow Gaussian", "square wave by Mod", "dry friction sticks", "motor of 1 nH", "ball in a bowl"]
COMPILED += ["puck that stops, then is pushed away", "super-twisting"]


def assert_right(case, system, method):
    if method == "ensemble":
        motions = system.ensemble([case.end], {"a": [1]}, progress=False)
        values, stop = {name: motions[name][0] for name in motions}, motions.stopped_at[0]
    else:
        values = system.simulate([case.end], method=method)
        stop = values.events["stop"][0] if values.stopped_by else np.inf
    assert stop == pytest.approx(np.inf if case.stop is None else case.stop, rel=0, abs=1e-10)
    for name, expected in case.expected.items():
        assert_allclose(values[name], [expected], rtol=1e-9)


@pytest.mark.parametrize("method", ["adaptive", "gauss", "ensemble"])
@pytest.mark.parametrize("name", CASES)
def test_the_closed_form_is_met(name, method):
    assert_right(CASES[name], without_numba(CASES[name].system), method)


@pytest.mark.parametrize("method", ["gauss", "ensemble"])
@pytest.mark.parametrize("name", COMPILED)
def test_the_closed_form_is_met_once_compiled(name, method):
    assert_right(CASES[name], CASES[name].system, method)


@pytest.mark.parametrize("name", CROSSINGS)
def test_a_fixed_step_misses_no_crossing(name):
    run = CASES[name].system.simulate([10], method="rk4", step=0.7)
    assert_allclose(run.events["stop"], [CASES[name].stop], rtol=0, atol=1e-10)


@pytest.mark.parametrize("method", [{}, {"method": "gauss"}, {"method": "euler", "step": 0.5}], ids=str)
def test_every_upward_zero_of_the_mains_is_found(method):
    mains = system_of({x: 1}, events=[Event("rises", sp.sin(100 * sp.pi * t), 1)])
    rises = without_numba(mains).simulate([10], **method).events["rises"]
    assert_allclose(rises, np.arange(1, 501) / 50, rtol=1e-13)


@pytest.mark.parametrize(
    ("until", "stop"),
    [
        ((x > 52.3) & (x < 52.31), 2.615),
        (abs(x - 52.3) < 1e-3, 2.61495),
        (((x - 52.3) ** 2 < 0.01) | (x > 1000), 2.61),
        ((sp.sin(1000 * t) > 0.5) & (t > 1.002), (320 + 1 / 6) * np.pi / 1000),
    ],
    ids=["window", "corner", "alternative", "wave"],
)
def test_an_ensemble_sees_a_brief_condition(until, stop):
    line = without_numba(system_of({x: 20 * a}))
    assert_allclose(line.ensemble([10], {"a": [1]}, until=until).stopped_at, [stop], rtol=1e-10)


def test_an_ensemble_keeps_its_condition_for_the_motions_that_stick():
    """Friction holds the block until t = a; then v = (t − a)²/2."""
    block = without_numba(system_of({v: t - a * sp.sign(v)}))
    motions = block.ensemble([1.5, 4], {"a": [0, 1, 2, 5]}, until=v > 0.5)
    assert_allclose(motions.stopped_at, [1, 2, 3, np.inf], rtol=1e-10)
    assert_allclose(motions["v"], [[np.nan] * 2, [0.125, np.nan], [0, np.nan], [0, 0]], atol=1e-12)


def test_a_picofarad_charges_as_a_farad_does():
    circuit = BondGraph.parse("Se:E > 1:i > R:R \n 1:i > 0:u > C:C").system(E=1, R=1e3, C=1e-12)
    times = np.array([0, 1e-10, 1e-9, 5e-9, 1e-6, 1])
    assert_allclose(circuit.simulate(times)["u"], 1 - np.exp(-times / 1e-9), rtol=0, atol=1e-11)


def test_a_run_is_not_refused_for_a_ringing_that_dies_out():
    ringing = system_of({x: v, v: 1e12 * (1 - x) - 2e4 * v})
    assert_allclose(ringing.simulate([100])["x"], 1, rtol=1e-11)


@pytest.mark.parametrize("method", [{}, {"method": "gauss"}, {"method": "rk4", "step": 0.1}], ids=str)
@pytest.mark.parametrize("floor", [0, 1])
def test_a_ball_on_the_floor_bounces_or_is_reported(method, floor):
    def ball(speed):
        bounce = Event("bounce", y - floor, -1, reset={v: -v / 2})
        return without_numba(system_of({y: v, v: -10}, {y: floor, v: speed}, [bounce]))

    assert_allclose(ball(-10).simulate([1.2], **method).events["bounce"], [0, 1], atol=1e-10)
    assert_allclose(ball(5).simulate([1.2], **method).events["bounce"], [1], atol=1e-10)
    with pytest.raises(SimulationError, match="bounce se répète sans fin"):
        ball(0).simulate([2], **method)


@pytest.mark.parametrize(("direction", "first"), [(0, 1), (-1, 1), (1, 0)])
def test_a_sawtooth_guard_fires_at_every_period(direction, first):
    clock = system_of({x: 0}, events=[Event("tick", sp.Mod(t, 0.1), direction, reset={x: x + 1})])
    assert_allclose(clock.simulate([1.05]).events["tick"], np.arange(first, 11) / 10, atol=1e-11)


def test_an_emptied_tank_sets_off_its_event():
    """The level is (1 − t/2)², so an error of 1e-12 on it is one of 2e-6 on the time."""
    tank = without_numba(system_of({x: -sp.sqrt(x)}, {x: 1}))
    assert_allclose(tank.ensemble([3], {"a": [1]}, until=x <= 0).stopped_at, [2], atol=2e-6)
    stopping = system_of({x: -sp.sqrt(x)}, {x: 1}, [Event("empty", x, -1, stops=True)])
    assert_allclose(stopping.simulate([3]).events["empty"], [2], atol=2e-6)


def test_a_wall_with_no_direction_is_hit_once():
    wall = system_of({x: v, v: 0}, {v: 3}, [Event("wall", x - 1, reset={v: -v})])
    assert_allclose(wall.simulate([2])["x"], [-4])


def test_bounces_may_come_a_nanosecond_apart():
    ball = bouncing_ball().with_values(g=2e18, h=1, e=1)
    assert_allclose(ball.simulate([1e-8]).events["bounce"], np.arange(1, 10, 2) * 1e-9, rtol=1e-10)


def test_two_modes_that_hand_the_motion_back_and_forth_are_reported():
    with pytest.raises(SimulationError, match="se répète sans fin vers t = 1 s"):
        relay().simulate([2])


def test_jumps_that_leave_the_motion_open_are_reported():
    with pytest.raises(SimulationError, match=r"À t = 2 s, .* n'est plus déterminé"):
        left_open().simulate([3])


@pytest.mark.parametrize("rate", POLES, ids=str)
def test_a_pole_is_not_stepped_over(rate):
    system = without_numba(system_of({x: rate}))
    with pytest.raises(SimulationError):
        system.simulate([2])
    with pytest.warns(RuntimeWarning, match="n'ont pas abouti"):
        system.ensemble([2], {"a": [1]}, tolerance=1e-8)


@pytest.mark.parametrize("tolerance", [1e-12, 1e-7])
@pytest.mark.parametrize("until", [x >= 1, x > 1], ids=str)
def test_a_condition_that_is_only_approached_stops_nothing(until, tolerance):
    """x = a (1 − exp(−t))."""
    charge = without_numba(system_of({x: a - x}))
    stopped = charge.ensemble([1000], {"a": [1, 2]}, until=until, tolerance=tolerance).stopped_at
    assert_allclose(stopped, [np.inf, np.log(2)], rtol=100 * tolerance)


@pytest.mark.parametrize("method", ["adaptive", "gauss", "ensemble"])
@pytest.mark.parametrize("seed", range(8))
def test_units_change_nothing(seed, method):
    metre, second = 10 ** np.random.default_rng([seed, 1]).uniform([-12, -9], [12, 6])
    plain, exact = drawn_machine(np.random.default_rng(seed))
    scaled, _ = drawn_machine(np.random.default_rng(seed), metre, second)
    if method == "ensemble":
        reached = scaled.ensemble([10 * second], {"k": scaled.values["k"]})["x"]
    else:
        run = scaled.simulate([10 * second], method=method)
        assert_allclose(run.events["passes"] / second, plain.simulate([10]).events["passes"], rtol=1e-9)
        reached = run["x"]
    assert_allclose(reached / metre, [exact], rtol=0, atol=1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_the_times_asked_for_change_nothing(seed):
    random = np.random.default_rng(seed)
    system, times = drawn_machine(random)[0], np.sort(random.uniform(0, 10, 5))
    short = system.simulate(times)
    long = system.simulate([*times, 10 * random.uniform(1, 5)])
    assert_allclose(long["x"][:5], short["x"], rtol=1e-14)
    passes = long.events["passes"]
    assert_array_equal(passes[passes <= times[-1]], short.events["passes"])
    for end in (times[-1], 50):
        gauss = system.simulate([*times, end], method="gauss")["x"]
        ensemble = system.ensemble([*times, end], {"k": system.values["k"]})["x"]
        assert_allclose([gauss[:5], ensemble[:5]], [short["x"]] * 2, rtol=0, atol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_stick_and_slip_agree_with_moreaus_time_stepping(seed):
    """Each small step finds the impulses of friction by projection, and knows nothing of modes."""
    random, h = np.random.default_rng(seed), 1e-3
    masses, frictions, pulls = random.uniform(0.5, 2, 3), random.uniform(0.1, 1, 4), random.uniform(-2, 2, 3)
    speeds, impulses, history = np.zeros(3), np.zeros(4), []
    effects = CONTACTS / masses
    for step in range(4000):
        speeds = speeds + h * pulls * np.sin(np.arange(1, 4) * (step + 0.5) * h) / masses + impulses @ effects
        for i in [0, 1, 2, 3] * 3:
            wanted = impulses[i] - CONTACTS[i] @ speeds / (CONTACTS[i] @ effects[i])
            change = min(max(wanted, -h * frictions[i]), h * frictions[i]) - impulses[i]
            impulses[i], speeds = impulses[i] + change, speeds + change * effects[i]
        history.append(speeds)
    blocks = stacked_blocks()
    values = dict(zip(blocks.values, [*masses, *frictions, *pulls], strict=True))
    run = blocks.with_values(**values).simulate(h * np.arange(100, 4001, 100))
    assert_allclose(np.transpose([run[name] for name in run]), history[99::100], rtol=0, atol=h)
