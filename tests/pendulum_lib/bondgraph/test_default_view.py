"""`play(graph.system(…))` shows the whole of a transient, and little more, at any scale of time."""

import math

import numpy as np
import pytest

from pendulum_lib.bondgraph import BondGraph

RLC = "Se:1 > 1:i > I:L ; 1:i > R:R ; 1:i > 0:u > C:C"
RC = "Se:{} > 1:i > R:1000 ; 1:i > 0:u > C:1e-6"
POSITIONS = "x = integral(a) ; y = integral(b)"
TANK = "0:P > C(V):1e-3 ; 0:P > R:hole ; hole(e) = 1e-5*sign(e)*sqrt(abs(e))"


def system_of(text, **values):
    return BondGraph.parse(text.replace(";", "\n")).system(**values)


@pytest.mark.parametrize("scale", [1e-9, 1e-6, 1e-3, 1, 1e4])
@pytest.mark.parametrize("resistance", [0.4, 2, 300])
def test_a_circuit_has_just_settled_at_the_end(scale, resistance):
    system = system_of(RLC, L=scale * 50, C=scale / 50, R=resistance * 50)
    view = system.view
    gap = abs(system.simulate(np.linspace(0, view.duration, 101))["u"] - 1)
    assert gap[-10:].max() < 0.07 < gap[20:].max()
    assert 2 <= view.duration / view.speed <= 20


@pytest.mark.parametrize(
    ("text", "values", "needed"),
    [
        (f"Sf:2e-3 > 0:P ; {TANK}", {}, 3 * 2 * 40 / 2e-3),  # three time constants at its final volume
        (TANK, {"V_0": 10}, 2 * 10 / (1e-5 * math.sqrt(1e4))),  # Torricelli's time to drain
        ("Se:800 > 1:v > I:80 ; 1:v > R:d ; d(f) = f*abs(f)/4", {}, 2 * math.sqrt(3200) / 10),
        ("MSe:-1e4*sin(x) > 1:w > I:1 ; x = integral(w)", {"x_0": 3}, 4 * math.tau / 100),
        ("Se:1e4 > 1:Q > R:hole ; 1:Q > C:1e-3 ; hole(f) = 1e10*f*abs(f)", {}, 2e4),  # the same, solved for Q
        ("Se:[0.2, 0.1, 0] > 1:w[3] > I:diag(1, 2, 3) ; 1:w > EJS-C", {"p_w_z_0": 3}, 30),  # it spins up
        (RC.format("step(t - 0.05)"), {}, 0.055),
        (RC.format("step(t - 0.01) - step(t - 0.0101)"), {}, 0.015),
        (RC.format("sin(100*pi*t)"), {}, 3 / 50),
        (RC.format("step(1 - mod(t, 3))"), {}, 3 * 3),
        (RC.format("min(t/40, 1)"), {}, 41),
        ("Se:1 > 1:v > I:1e-9 ; 1:v > R:1 ; 1:v > C:60", {}, 3 * 60),  # a parasitic store changes nothing
        ("Se:1 > 1:v > I:1 ; 1:v > R:-100", {}, 0.02),
        (
            f"Se:1 > 1:a > I:1 ; MSe:x - y > 1:b > I:3 ; 1:a > MSe:x - y ; {POSITIONS}",
            {},
            20,
        ),
    ],
)
def test_the_duration_is_what_the_motion_needs(text, values, needed):
    assert needed <= system_of(text, **values).view.duration <= 3.5 * needed


def test_a_crank_makes_few_enough_turns_to_be_seen():
    system = system_of("Se:3 > 1:w > I:0.5 ; 1:w > R:0.1 ; 1:w > MTF:sin(x)/10 > 1:v > I:1 ; x = integral(w)")
    assert 3 < system.simulate([system.view.duration])["x"][0] / math.tau < 40


def test_the_wait_for_a_late_step_is_counted_once():
    assert system_of(RC.format("step(t - 100)")).view.duration == 150


def test_the_curves_and_the_sliders_say_what_they_are():
    system = system_of(
        "Se:U > 0:U > 1:i > R:R ; 1:i > GY:k > 1:w > I:J ; 1:w > C:1/K", U=1, R=1, k=1, J=1, K=1
    )
    assert [plot.shapes[0].legend for plot in system.view.plots] == ["flux de 1:i", "flux de 1:w"]
    labels = {parameter.name: parameter.label for parameter in system.parameters}
    assert [labels[name] for name in ("U", "k", "K", "p_w_0")] == [
        "effort de Se:U",
        "rapport de GY:k",
        "raideur de C:1/K",
        "moment initial de I:J",
    ]
