"""Jumps that have no single outcome."""

from contextlib import nullcontext

import pytest
from tied_graphs import DIVIDER, READING, A, in_orders

from pendulum_lib.bondgraph import BondGraph, CausalityError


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
