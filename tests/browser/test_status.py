"""What the status line remembers of a motion."""

import pytest
import sympy as sp

from pendulum_lib.scene import Once, View
from pendulum_lib.simulation import Mode, State, System
from pendulum_lib.widgets._spec import specification

SAID = """async ([described, times]) => {
    const { compile } = await import("./widgets/js/player/compile.js");
    const { Trajectory } = await import("./widgets/js/player/trajectory.js");
    const { regimeOf } = await import("./widgets/js/player/status.js");
    const spec = compile(described);
    const [motion, holding] = [new Trajectory(spec, [], "adaptive", null), regimeOf(spec)];
    motion.work(Infinity);
    return times.map((time) => Boolean(holding(motion, motion.at(time).values)));
}"""
x, v = sp.symbols("x v")


@pytest.fixture(scope="module")
def page(watch, modules_url):
    with watch(modules_url) as opened:
        yield opened


@pytest.mark.parametrize(
    ("condition", "happens"),
    [
        (x > 1 - 1e-6, True),
        ((abs(v) < 1e-5) | (x > 2), True),
        (x > 1 + 1e-6, False),
        (sp.Eq(x, 2), False),
    ],
)
def test_an_excursion_between_two_samples_is_remembered(page, condition, happens):
    """x = sin t peaks at π/2, and the samples are 0.05 s apart."""
    states = [State(x, "position", "", sp.S.Zero), State(v, "vitesse", "", sp.S.One)]
    system = System(name="sine", title="Sinus", states=states, modes=[Mode({x: v, v: -x})])
    described = specification(system, View(duration=100, regimes=[(Once(condition), "Oui.")]))
    assert page.evaluate(SAID, [described, [1.56, 1.58, 100]]) == [False, happens, happens]
