"""Reading a student's bond graph, and putting numbers into its equations."""

import random

import numpy as np
import pytest
import sympy as sp

from pendule.checks import WrongAnswer, reads_graph, value_of

x, y = sp.symbols("x y")


def test_a_text_is_read_once_even_if_it_is_refused():
    read = []

    @reads_graph
    def rate(graph):
        read.append(graph)
        [(state, formula)] = graph.equations().items()
        return value_of(formula, {state.name: 6.0, "F": 10.0, "m": 2.0, "b": 0.5})

    for _ in range(2):
        assert rate("Se:F > 1:v > I:m\n1:v > R:b") == 10 - 0.5 * 6 / 2
        with pytest.raises(WrongAnswer, match="Le nom k n'est pas un paramètre"):
            value_of(sp.Symbol("k") * x, {"x": 1.0})
        for refused in ("Se:F >", "Se:F > 1:v > I:m\n1:v > C:b"):  # the second, by `rate` itself
            with pytest.raises(WrongAnswer, match=r"ne peut pas être mis en équations\. \S"):
                rate(refused)
    assert len(read) == 2


def expression(dice, depth, functions):
    if not depth:
        return dice.choice([x, y, x, y, sp.Rational(3, 7), sp.Float(1.25), sp.pi])
    a, b = (expression(dice, depth - 1, functions) for _ in "ab")
    return dice.choice([a + b, a * b, a / b, sp.sqrt(a) + b, dice.choice(functions)(a / (a + b)) * b])


@pytest.mark.parametrize("seed", range(25))
def test_values_are_sympys(seed):
    dice = random.Random(seed)
    one, other = expression(dice, 3, [sp.sin, sp.cos, sp.exp]), expression(dice, 3, [sp.exp])
    assert value_of(one, {"x": 0.7, "y": 1.9}) == pytest.approx(float(one.subs({x: 0.7, y: 1.9})))
    points = np.array([0.3, 1 + 0.2j])
    expected = [complex(other.subs({x: point, y: 1.9})) for point in points]
    np.testing.assert_allclose(value_of(other, {"x": points, "y": 1.9}), expected)
