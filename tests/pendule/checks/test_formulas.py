"""Cases and formulas, against the same quantities written out by hand."""

import math
import subprocess
import sys

import numpy as np
import pylab
import pytest
import sympy

from pendule import checks
from pendule.checks import Case, Draws, Formula, WrongAnswer, not_zero

CASES = Draws({"a b": (-3, 3), "m": (1, 2), "v": (-1, 1, 3)}, seed=4, count=30)
F = Formula(lambda c: c.m * np.sin(c.a) + c.a * c.b**2)
V = Formula(lambda c: [c.a, c.b, c.m])


@pytest.mark.parametrize(
    ("formula", "by_hand"),
    [
        (1 - 2 * F / 3, lambda c: 1 - 2 * (c.m * math.sin(c.a) + c.a * c.b**2) / 3),
        (np.sqrt(abs(-V[0])) ** 3, lambda c: abs(c.a) ** 1.5),
        (2 * V, lambda c: [2 * c.a, 2 * c.b, 2 * c.m]),
        (np.array([1, 0, -1]) * V, lambda c: [c.a, 0, -c.m]),
        (V[1:] @ V[:2], lambda c: c.b * c.a + c.m * c.b),
        (V[0] + (lambda c: c.m), lambda c: c.a + c.m),
        (Formula(lambda c, k, *, n: k * c.a**n, 5, n=2), lambda c: 5 * c.a**2),
        (F.at(b=1, m=lambda c: c.b), lambda c: c.b * math.sin(c.a) + c.a),
        (F.without("m"), lambda c: c.a * c.b**2),
        (Formula(lambda c: c.v + c.a).without("v"), lambda c: [c.a] * 3),
        (F.due_to("b"), lambda c: c.a * c.b**2),
        (V.flipping("a", "m"), lambda c: [-c.a, c.b, -c.m]),
        (V.swapping("a", "m"), lambda c: [c.m, c.b, c.a]),
        (F.derivative("a"), lambda c: c.m * math.cos(c.a) + c.b**2),
        (V.derivative("b"), lambda c: [0, 1, 0]),
        (V.not_zero().if_equal(V[0], lambda c: c.a), lambda c: [c.a, c.b, c.m]),
    ],
)
def test_a_formula_gives_what_it_reads_like(formula, by_hand):
    for case in CASES:
        assert np.shape(formula(case)) == np.shape(by_hand(case))
        np.testing.assert_allclose(formula(case), by_hand(case), atol=1e-8)


def test_a_case_is_never_changed_and_a_mistyped_parameter_is_refused():
    case = Case(theta=1.0, c=2.0, self=3.0)
    assert case.at(c=0, self=1) == Case(theta=1.0, c=0, self=1) and case.c == 2
    with pytest.raises(ValueError, match=r"« teta » n'existe pas\. Vouliez-vous dire « theta »"):
        case.at(teta=0)


@pytest.mark.parametrize("formula", [(0 * V).not_zero(), F.if_equal(V[0], V[1]), F.if_equal(V, 0)])
def test_a_condition_that_does_not_hold_fails(formula):
    for case in CASES:
        with pytest.raises(WrongAnswer):
            formula(case)


def test_round_off_is_zero_and_one_component_is_enough():
    assert not_zero([0, 1e-4]) == [0, 1e-4]
    with pytest.raises(WrongAnswer, match="nulle"):
        not_zero([0, 1e-9])


@pytest.mark.parametrize(
    "slip", [lambda: bool(F > 0), lambda: list(V), lambda: np.sum(V), lambda: Formula(2)]
)
def test_a_formula_does_not_pass_for_its_value(slip):
    with pytest.raises(TypeError):
        slip()


def test_a_students_star_import_hides_no_name():
    assert set(checks.__all__).isdisjoint([*dir(np), *dir(sympy), *dir(pylab), *dir(math)])


def test_the_checks_load_neither_the_grader_nor_sympy():
    """Stock nbgrader imports them in each copy's kernel."""
    script = "import sys, pendule.checks; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "pendule.checks" in loaded.split()
    assert {"pendule.grading", "sympy", "scipy", "matplotlib"}.isdisjoint(loaded.split())
