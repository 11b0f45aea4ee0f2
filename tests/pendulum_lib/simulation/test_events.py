"""Modes, events, resets and stops, against closed forms."""

from dataclasses import replace
from math import asin, pi, sin, sqrt

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from sample_systems import bouncing_ball, ladder, oscillator

from pendulum_lib.simulation import Event, Mode, Output, Parameter, SimulationError, State, System, t

x, y, v, p, h, x0 = sp.symbols("x y v p h x0")

# From a Taylor integration of Newton-Euler with both reactions, and root finding for the events.
LADDER_TIMES = [0.1, 0.3, 0.5]
LADDER = {
    "theta": [1.0348916439003346, 0.9333221850138957, 0.7137043140290448],
    "N_wall": [31.834685286648426, 29.722269880581713, 12.89595265783245],
    "N_floor": [78.12990088184453, 64.65632797455606, 35.69276979219711],
}
T_LEAVE, THETA_LEAVE, VX_AFTER_LEAVING = 0.5629696891781255, 0.615479708666597, 1.4573699951443975
T_FLOOR, THETA_DOT_FLOOR = 0.8403458529551173, -2.7906510787802565

FALL = sqrt(2 / 9.81)  # the ball's first, from 1 m


def methods(**steps):
    """Run a test with the default method, then with each scheme at its step."""
    settings = [{}, *({"method": method, "step": step} for method, step in steps.items())]
    return pytest.mark.parametrize("method", settings, ids=["adaptive", *steps])


def conveyor(*modes):
    """A point that starts at x0, and whose speed each mode sets."""
    return System(
        name="conveyor",
        title="Tapis roulant",
        parameters=[Parameter(x0, "départ", "m", 0, (-5, 5))],
        states=[State(x, "position", "m", x0)],
        modes=modes,
    )


def with_events(system, *events):
    return replace(system, modes=[replace(system.modes[0], events=events)])


@methods(rk4=0.002, gauss=0.002)
def test_the_ladder_matches_the_taylor_integration(method):
    run = ladder().simulate([*LADDER_TIMES, 1], **method)
    for name, expected in LADDER.items():
        assert_allclose(run[name], expected, rtol=1e-8)
    assert_allclose(run.events["leaves_wall"], [T_LEAVE], rtol=1e-8)
    assert_allclose(run.events["hits_floor"], [T_FLOOR], rtol=1e-8)

    late = ladder().simulate([T_LEAVE, T_FLOOR - 1e-9], **method)
    assert_allclose(late["theta"][0], THETA_LEAVE, rtol=1e-8)
    assert_allclose(late["vx"][1], VX_AFTER_LEAVING, rtol=1e-8)
    assert_allclose(late["theta_dot"][1], THETA_DOT_FLOOR, rtol=1e-8)


@pytest.mark.parametrize("theta0", [0.2, 0.8, 1.5])
def test_the_ladder_leaves_the_wall_at_two_thirds_of_its_height(theta0):
    system = ladder().with_values(theta0=theta0, L=2, m=7)
    leaves = system.simulate(10).events["leaves_wall"]
    assert_allclose(system.simulate(leaves)["theta"], [asin(2 * sin(theta0) / 3)], rtol=1e-9)


@methods(euler=0.01, midpoint=0.01)
def test_a_stop_keeps_only_the_times_reached_each_with_its_mode(method):
    run = ladder().simulate([0, 0.5, 0.7, 0.9, 5], **method)
    assert run.stopped_by == "hits_floor"
    assert run.t.tolist() == [0, 0.5, 0.7]
    assert run.modes == ("against_wall", "against_wall", "sliding")
    assert (run["N_wall"] > 0).tolist() == [True, True, False]


def test_a_stop_before_the_first_time_leaves_the_events_alone():
    run = ladder().simulate(1e6)
    assert run.t.shape == run["theta"].shape == (0,)
    assert_allclose(run.events["hits_floor"], [T_FLOOR], rtol=1e-8)


def test_an_event_that_did_not_occur_has_no_times():
    run = ladder().simulate(0.5)
    assert run.stopped_by is None
    assert {name: len(times) for name, times in run.events.items()} == {"leaves_wall": 0, "hits_floor": 0}


# These schemes are exact on a parabola. The last flights are far shorter than their step.
@methods(midpoint=0.1, rk4=0.1, gauss=0.1)
def test_bounces_form_a_geometric_series(method):
    e, end = 0.8, 4.0
    bounces = FALL * (1 + 2 * e * (1 - e ** np.arange(100)) / (1 - e))
    bounces = bounces[bounces < end]
    run = bouncing_ball().simulate(end, **method)
    assert_allclose(run.events["bounce"], bounces, rtol=1e-10)
    flight, speed = end - bounces[-1], e ** len(bounces) * 9.81 * FALL
    assert_allclose(run["y"], speed * flight - 9.81 * flight**2 / 2, atol=1e-10)


@methods(rk4=0.1)
@pytest.mark.parametrize("e", [0, 1e-3, 0.1, 0.8])
def test_endless_bounces_are_reported_and_the_ball_never_falls_through(method, e):
    at_rest = f"{FALL * (1 + e) / (1 - e):.6f}"[:5].replace(".", ",")
    with pytest.raises(SimulationError, match=f"bounce se répète sans fin vers t = {at_rest}"):
        bouncing_ball().with_values(e=e).simulate(10, **method)


@methods(rk4=0.1)
def test_a_reset_may_halt_the_motion_away_from_the_guard(method):
    dropped_again = with_events(bouncing_ball(), Event("lands", y, -1, reset={y: h, v: 0}))
    assert_allclose(dropped_again.simulate(1.5, **method).events["lands"], FALL * np.arange(1, 4), rtol=1e-10)


@methods(rk4=0.1)
def test_a_reset_may_let_the_motion_through_the_guard(method):
    slowed = with_events(bouncing_ball(), Event("tears_net", y, -1, reset={v: v / 2}))
    run = slowed.simulate(FALL + 1, **method)
    assert_allclose(run["y"], -9.81 * (FALL + 1) / 2, rtol=1e-10)


@methods(rk4=0.002)
@pytest.mark.parametrize(("direction", "quarters"), [(-1, [1, 5]), (1, [3, 7]), (0, [1, 3, 5, 7])])
def test_the_direction_selects_the_crossings(method, direction, quarters):
    """x = cos 2t vanishes at the odd multiples of π/4."""
    run = with_events(oscillator(), Event("centre", x, direction)).simulate(6, **method)
    assert_allclose(run.events["centre"], pi / 4 * np.array(quarters), rtol=1e-10)
    assert_allclose(run["x"], np.cos(12), rtol=1e-9)


@methods(rk4=0.002)
def test_a_guard_that_starts_at_zero_has_not_crossed_it(method):
    run = with_events(oscillator(), Event("turns", p)).simulate(2, **method)
    assert_allclose(run.events["turns"], [pi / 2], rtol=1e-10)


def test_a_brief_excursion_is_seen_although_the_motion_needs_no_small_steps():
    gate = Event("gate", (x - 5) ** 2 - sp.Rational(1, 100))
    assert_allclose(conveyor(Mode({x: 1}, events=[gate])).simulate(10).events["gate"], [4.9, 5.1])


@methods(euler=10)
def test_of_two_crossings_in_one_step_the_earlier_wins(method):
    events = [Event("far", x - 1.0001, stops=True), Event("near", x - 1, stops=True)]
    run = conveyor(Mode({x: 1}, events=events)).simulate(3, **method)
    assert (run.stopped_by, len(run.events["far"])) == ("near", 0)


@methods(euler=0.3)
def test_simultaneous_events_apply_in_order_until_one_leaves_the_mode(method):
    events = [
        Event("adds", t - 1, reset={x: x + 2}),
        Event("triples", t - 1, reset={x: 3 * x}, then="still"),
        Event("too_late", t - 1, stops=True),
    ]
    run = conveyor(Mode({x: 1}, events=events), Mode({x: 0}, name="still")).simulate([1, 2], **method)
    # At the very instant of an event, the run holds the state and the mode from before it.
    assert_allclose(run["x"], [1, (1 + 2) * 3])
    assert run.modes == ("main", "still")
    assert len(run.events["too_late"]) == 0


def test_all_the_states_of_a_reset_jump_at_once():
    swap = Event("swap", t - 1, reset={x: p, p: x}, then="still")
    modes = [replace(oscillator().modes[0], events=[swap]), Mode({x: 0, p: 0}, name="still")]
    run = replace(oscillator(), modes=modes).simulate(2)
    assert_allclose([run["x"][0], run["p"][0]], [-2 * np.sin(2), np.cos(2)], rtol=1e-10)


@methods(euler=0.3)
@pytest.mark.parametrize(("start", "first_mode", "turns"), [(0, "right", [1, 2, 5]), (3, "left", [2, 5])])
def test_two_modes_alternate_from_the_one_that_the_start_selects(method, start, first_mode, turns):
    """Between walls at ±1, at 1 m/s to the right and 2 m/s to the left."""
    shuttle = conveyor(
        Mode({x: 1}, name="right", events=[Event("turn", x - 1, 1, then="left")], starts_if=x < 1),
        Mode({x: -2}, name="left", events=[Event("turn", x + 1, -1, then="right")]),
    )
    run = shuttle.with_values(x0=start).simulate([0, 5.5], **method)
    assert run.modes[0] == first_mode
    assert_allclose(run.events["turn"], sorted([*turns, 4]), rtol=1e-12)


def test_a_start_that_no_mode_accepts_is_reported():
    with pytest.raises(SimulationError, match="Aucun mode de conveyor ne convient"):
        conveyor(Mode({x: 1}, starts_if=x > 1)).simulate(1)


def test_a_reset_to_an_undefined_value_is_reported():
    broken = conveyor(Mode({x: 1}, events=[Event("jump", x - 1, reset={x: sp.sqrt(-x)})]))
    with pytest.raises(SimulationError, match="à t = 1 s, x vaut NaN"):
        broken.simulate(2)


def test_a_system_with_no_state_still_has_events():
    modes = [
        Mode(name="ramp", definitions={y: t}, events=[Event("full", y - 2, then="held")]),
        Mode(name="held", definitions={y: 2}),
    ]
    run = System(name="lift", title="Levage", modes=modes, outputs=[Output(y, "cote", "m")]).simulate([1, 3])
    assert run["y"].tolist() == [1, 2]
    assert_allclose(run.events["full"], [2])
