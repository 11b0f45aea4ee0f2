"""The browser and Python compute the same motion. Python's own tests tie it to the physics."""

import numpy as np
import pytest
import sample_systems
import sympy as sp
from hard_motions import (
    CASES,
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

from pendulum_lib import play, systems
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.scene import View
from pendulum_lib.simulation import Event, t
from pendulum_lib.widgets._motion import motion_data
from pendulum_lib.widgets._spec import specification

MOTION = """async ([described, method, step, times]) => {
    const { compile } = await import("./widgets/js/player/compile.js");
    const { Trajectory } = await import("./widgets/js/player/trajectory.js");
    const spec = compile(described);
    const motion = new Trajectory(spec, spec.parameters.map(({ value }) => value), method, step);
    motion.work(0);
    const first = motion.knots.length - 1;
    motion.work(Infinity);
    const rows = times.map((time) => motion.at(time).values);
    const events = motion.events.map(({ t }) => t);
    return { first, rows, events, steps: motion.knots.length, ending: motion.ending };
}"""
SCHEMES = [("adaptive", None), ("euler", 0.05), ("rk4", 0.05), ("midpoint", 0.05), ("gauss", 0.05)]


@pytest.fixture(scope="module")
def page(watch, modules_url):
    with watch(modules_url) as opened:
        yield opened


@pytest.fixture
def in_browser(page):
    def motion(system, times, method="adaptive", step=None):
        described = specification(system, View(duration=times[-1]))
        return page.evaluate(MOTION, [described, method, step, list(times)])

    return motion


def assert_agreement(in_browser, system, duration, method="adaptive", step=None):
    times = np.linspace(0, duration, 38)  # mostly between the steps
    run, motion = system.simulate(times, method, step), in_browser(system, times, method, step)
    rows = np.array(motion["rows"])[: len(run.t), 1 + len(system.parameters) :]
    results = [x for value in system.results.values() for x in np.atleast_1d(value)]
    np.testing.assert_allclose(rows[0, len(run.values) :], results, rtol=1e-9, atol=1e-9)
    for column, name in enumerate(run):
        np.testing.assert_allclose(rows[:, column], run[name], atol=1e-8 * (1 + abs(run[name]).max()), rtol=0)
    events = sorted(time for times in run.events.values() for time in times)
    np.testing.assert_allclose(motion["events"], events, atol=1e-9, rtol=0)


@pytest.mark.parametrize(("method", "step"), SCHEMES)
@pytest.mark.parametrize(
    ("system", "duration"),
    [(systems.double_pendulum, 5), (sample_systems.ladder, 1.5), (sample_systems.bouncing_ball, 3.5)],
)
def test_states_outputs_and_events_agree(in_browser, system, duration, method, step):
    assert_agreement(in_browser, system(), duration, method, step)


@pytest.mark.parametrize("name", systems.__all__)
def test_every_system_of_the_book_agrees(in_browser, name):
    assert_agreement(in_browser, getattr(systems, name)(), duration=1.5)


@pytest.mark.parametrize("name", CASES)
def test_the_closed_form_of_a_hard_motion_is_met(in_browser, name):
    case = CASES[name]
    motion = in_browser(case.system, [case.end])
    names = ["t", "a", *(quantity.name for quantity in (*case.system.states, *case.system.outputs))]
    values = dict(zip(names, motion["rows"][0], strict=True))
    np.testing.assert_allclose(values["t"], case.end if case.stop is None else case.stop, rtol=0, atol=1e-10)
    for quantity, expected in case.expected.items():
        np.testing.assert_allclose(float(values[quantity]), expected, rtol=1e-9)


@pytest.mark.parametrize("name", CROSSINGS)
def test_a_fixed_step_misses_no_crossing(in_browser, name):
    events = in_browser(CASES[name].system, [10], "rk4", 0.7)["events"]
    np.testing.assert_allclose(events, [CASES[name].stop], rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    ("system", "time", "cause"), [(relay, 1, "sans fin"), (left_open, 2, "plus déterminé")]
)
def test_a_motion_with_no_single_answer_is_stopped(in_browser, system, time, cause):
    motion = in_browser(system(), [3])
    assert cause in motion["ending"] and f"t\u00a0=\u00a0{time}" in motion["ending"]


@pytest.mark.parametrize("rate", POLES, ids=str)
def test_a_pole_is_not_stepped_over(in_browser, rate):
    assert "Le calcul s’arrête à t\u00a0=\u00a01" in in_browser(system_of({x: rate}), [2])["ending"]


@pytest.mark.parametrize(("method", "step"), [("adaptive", None), ("euler", 0.5)])
def test_every_upward_zero_of_the_mains_is_found(in_browser, method, step):
    mains = system_of({x: 1}, events=[Event("rises", sp.sin(100 * sp.pi * t), 1)])
    np.testing.assert_allclose(in_browser(mains, [10], method, step)["events"], np.arange(1, 501) / 50)


def test_a_ball_that_starts_on_the_floor_does_not_fall_through(in_browser):
    ball = system_of({y: v, v: -10}, events=[Event("bounce", y, -1, reset={v: -v / 2})])
    motion = in_browser(ball, [2])
    assert "se répète sans fin" in motion["ending"]
    assert motion["rows"][0][2] > -1e-12


@pytest.mark.parametrize("direction", [-1, 0, 1])
def test_a_sawtooth_guard_agrees(in_browser, direction):
    clock = system_of({x: 0}, events=[Event("tick", sp.Mod(t, 0.1), direction, reset={x: x + 1})])
    assert_agreement(in_browser, clock, duration=1.05)


def test_an_emptied_tank_sets_off_its_event(in_browser):
    tank = system_of({x: -sp.sqrt(x)}, {x: 1}, [Event("empty", x, -1, stops=True)])
    np.testing.assert_allclose(in_browser(tank, [3])["events"], [2], atol=1e-5)


def test_a_stiff_motor_takes_few_steps(in_browser):
    motor = systems.dc_motor(L=1e-6)
    assert in_browser(motor, [10])["steps"] < 200
    assert_agreement(in_browser, motor, duration=1)


@pytest.mark.parametrize("seed", range(6))
def test_stick_and_slip_agree(in_browser, seed):
    values = np.random.default_rng(seed).uniform(0.3, 2, 10) * np.repeat([1, 0.5, 1.5], [3, 4, 3])
    blocks = stacked_blocks().with_values(**dict(zip(stacked_blocks().values, values, strict=True)))
    assert_agreement(in_browser, blocks, duration=6)


@pytest.mark.parametrize("seed", range(8))
def test_units_change_nothing(in_browser, seed):
    metre, second = 10 ** np.random.default_rng([seed, 1]).uniform([-12, -9], [12, 6])
    system, exact = drawn_machine(np.random.default_rng(seed), metre, second)
    position = in_browser(system, [10 * second])["rows"][0][-2]
    assert position / metre == pytest.approx(exact, rel=0, abs=1e-8)


@pytest.mark.parametrize("tolerance", [1e-7, 1e-9])
def test_a_map_sees_no_crossing_in_a_threshold_that_is_only_approached(page, tolerance):
    """x = a (1 − exp(−t)) never reaches a, and reaches a/2 at t = ln 2."""
    script = """async ([described, runs, tolerance]) => {
        const program = (await import("./widgets/js/player/compile.js")).compile(described);
        const { crossings } = await import("./widgets/js/player/worker.js");
        return runs.map((p) => crossings(program, p, { duration: 1000, tolerance, once: true }).flat());
    }"""
    runs = np.random.default_rng(0).uniform(0.1, 2, (20, 1)).tolist()

    def times(threshold):
        charge = system_of({x: a - x}, events=[Event("reached", x - threshold, 1, stops=True)])
        return page.evaluate(script, [motion_data(charge) | {"dot": {"js": "() => []"}}, runs, tolerance])

    assert times(a) == [[]] * 20
    np.testing.assert_allclose(times(a / 2), np.full((20, 1), np.log(2)), rtol=100 * tolerance)


def test_a_frame_out_of_time_makes_one_step_only(in_browser):
    assert in_browser(systems.double_pendulum(), [20])["first"] == 1


@pytest.mark.parametrize("restitution", [0, 0.5])
@pytest.mark.parametrize(("method", "step"), [("adaptive", None), ("rk4", 0.05)])
def test_endless_bounces_stop_on_the_floor(in_browser, restitution, method, step):
    ball = sample_systems.bouncing_ball().with_values(e=restitution)
    motion = in_browser(ball, [10], method, step)
    assert "se répète sans fin" in motion["ending"]
    assert motion["rows"][0][1 + len(ball.parameters)] > -1e-9


def test_curves_are_drawn_through_points_of_the_true_motion(visit, modules_url):
    """They are interpolated between the steps, unlike the instant that is shown."""
    pendulum = systems.double_pendulum()
    script = MOTION.replace("times.map((time) => motion.at(time).values)", "motion.samples")
    rows = np.array(
        visit(modules_url).evaluate(script, [play(pendulum, duration=5)._spec, "adaptive", None, []])["rows"]
    )
    assert len(rows) == 2001
    run = pendulum.simulate(rows[:, 0])
    for column, state in enumerate(pendulum.states, 1 + len(pendulum.parameters)):
        np.testing.assert_allclose(rows[:, column], run[state.name], atol=1e-8, rtol=0)


def test_a_thinned_curve_stays_within_half_a_pixel_and_keeps_its_gaps(visit, modules_url):
    time = np.linspace(0, 20, 2000)
    waves = np.c_[30 * time, 80 * np.sin(time) * np.cos(3 * time)]
    there_and_back = np.c_[100 * np.sin(time), np.full_like(time, 200)]
    curve = np.r_[waves, [[np.nan, np.nan]], there_and_back]
    thin = "async (points) => (await import('./widgets/js/player/strokes.js')).thinned(points)"
    kept = np.array(visit(modules_url).evaluate(thin, curve.tolist()))
    assert len(kept) < len(curve) / 4
    assert np.isnan(kept[:, 0]).sum() == 1
    start, chord = kept[:-1], np.diff(kept, axis=0)
    offset = np.r_[waves, there_and_back][:, None] - start
    along = np.clip((offset * chord).sum(-1) / (chord**2).sum(-1), 0, 1)
    distance = np.linalg.norm(offset - along[..., None] * chord, axis=-1)
    assert np.nanmin(distance, axis=1).max() < 0.5


@pytest.mark.parametrize(
    "stores",
    ["1:i > 0:u > C:3", "1:i > 0:u > C:E \n E(q) = q**2/2 + q**4/4", "1:i > MTF:1 + step(t - 2) > 0:u > C:3"],
)
def test_tied_stores_jump_alike(in_browser, stores):
    graph = BondGraph.parse(f"Se:2 + 10*step(mod(t, 1.7) - 1) > 1:i > C:1 \n {stores} \n 0:u > R:1")
    assert_agreement(in_browser, graph.system(), duration=3)
