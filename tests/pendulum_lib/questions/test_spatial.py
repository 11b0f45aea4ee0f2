"""What Python makes of a vector, a torsor, a matrix or a worked solution."""

import math
import random
import re

import numpy as np
import pytest
import sympy as sp
from sample_questions import spec_of
from sample_solutions import asked, mechanism, solved

from pendulum_lib.mechanics import Galilean, Torsor, inertia
from pendulum_lib.mechanics.writing import written
from pendulum_lib.mechanisms.sampling import states
from pendulum_lib.questions import ask, markup, matrix, torsor, vector
from pendulum_lib.questions._notation import text_of
from pendulum_lib.questions._wrapping import WIDEST, pieces_of, width

a, b, theta = sp.symbols("a b theta")
R0 = Galilean(theta)
B1 = R0.turned("1", theta, R0.z)
A = R0.O.locatenew("A", a * B1.x)
WORDS = ("q", "Titre", "Énoncé.")


def drawn_formula(draw, depth=3):
    if not depth:
        return draw.choice([a, b, theta, sp.Rational(-2, 3), sp.Float(2.5e-7), sp.Integer(3), sp.pi])
    x, y = drawn_formula(draw, depth - 1), drawn_formula(draw, depth - 1)
    return draw.choice([x + y, x - y, x * y, -x / (y**2 + 1), sp.sin(x) * y, sp.sqrt(x**2 + a), x**3, abs(x)])


def test_the_text_of_a_formula_has_its_value():
    draw, values = random.Random(0), {"a": 0.7, "b": 1.3, "theta": -0.4}
    for formula in [sp.atan2(a, theta), b / sp.sign(theta), *(drawn_formula(draw) for _ in range(60))]:
        found = eval(text_of(formula), vars(math) | {"arctan": math.atan} | values)
        assert found == pytest.approx(float(formula.subs(values)), rel=1e-9)


def test_states_close_the_loop_and_take_both_signs():
    found = states(mechanism("crank"), 8)
    R, L, x, angle, speed, rate = np.array(
        [[s[n] for n in ["R", "L", "x", "theta", "x_dot", "theta_dot"]] for s in found]
    ).T
    reach = np.sqrt(L**2 - (R * np.sin(angle)) ** 2)
    assert x == pytest.approx(R * np.cos(angle) + reach)
    assert speed == pytest.approx(-R * rate * np.sin(angle) * x / reach)
    assert min(rate) < 0 < max(rate)


@pytest.mark.parametrize("id", ["turret-dynamic", "arm-dynamic", "turret-energy", "train-equation"])
def test_a_long_formula_is_cut_into_short_pieces_and_loses_nothing(id):
    value = solved(id).value
    tex = written(value.moment if isinstance(value, Torsor) else value)
    pieces = pieces_of(tex)

    def bare(text):
        return re.sub(r"\\left|\\right|\{\}|[ ()\[\]]", "", text)

    assert len(pieces) > 1 and max(map(width, pieces)) <= WIDEST
    assert bare("".join(pieces)) == bare(tex)


def test_a_long_fraction_goes_on_one_line():
    assert "".join(pieces_of(r"\frac{a + b + c}{d}", 7)).replace("{} ", "") == r"\frac{1}{d}(a + b+ c)"
    assert "".join(pieces_of(r"\frac{a}{b + c + d + e}", 7)).startswith(r"\left(a\right)/(b")


def test_ask_takes_all_from_the_solution_and_markup_is_its_html():
    solution, html = solved("arm-acceleration"), asked("arm-acceleration")._html
    assert html == markup("arm-acceleration", "Arm-acceleration", solution)
    assert html.count('class="pl-mistake"') == len(solution.mistakes) > 0
    assert html.count('class="pl-tip"') == len(solution.hints) > 0
    assert all(f"<b>{step.title}.</b>" in html for step in solution.steps if "$" not in step.title)
    other = ask("q", "Titre", solution, "Autre <énoncé>.", hints=[])._html
    assert "Autre &lt;énoncé&gt;." in other and "pl-tip" not in other


def test_the_keys_offer_more_than_the_answer_but_no_mass_for_a_velocity():
    names = {symbol["name"] for symbol in spec_of(asked("arm-rotation"))["symbols"]}
    assert names == {"theta", "λ", "L", "theta_dot", "lambda_dot"}


def test_a_metre_does_not_read_as_a_mass():
    html = ask("q", "", solved("arm-rotation"), r"En $m\,\mathrm{m}$.")._html
    assert re.search("<mi>m</mi><mspace[^>]*><mtext>m</mtext>", html)


def test_a_matrix_shows_its_point_and_its_basis():
    printed = asked("arm-inertia")._repr_mimebundle_()[0]["text/markdown"]
    assert r"Point et base : $A, (\vec{x}_{1}, \vec{y}_{1}, \vec{z}" in printed


def test_points_restrict_where_a_torsor_may_be_given():
    def offered(points):
        return [
            place["name"] for place in spec_of(ask("q", "", solved("arm-kinematic"), points=points))["places"]
        ]

    assert [offered(None), offered(["A"]), offered([])] == [["A", "B", "G2"], ["A", "G2"], ["G2"]]


@pytest.mark.parametrize(
    ("kind", "arguments", "words"),
    [
        (vector, {"name": "V", "answer": a}, "donnez un Vector"),
        (vector, {"name": "V", "answer": 0 * R0.x}, "donnez ses bases"),
        (vector, {"name": "V", "answer": R0.z, "mistakes": {B1.z: "Pareil."}}, "même chose que la réponse"),
        (vector, {"name": "V", "answer": R0.z, "mistakes": [R0.x]}, "avec leur indice"),
        (vector, {"name": "V", "answer": R0.z + Galilean().x}, "rien ne relie"),
        (vector, {"name": "V", "answer": a * b * R0.z, "units": {"a": "m"}}, "l'unité de b"),
        (vector, {"name": "V", "answer": sp.sqrt(a - b) * R0.z}, "donnez ranges"),
        (vector, {"name": "V", "answer": a * R0.z, "ranges": {"c": (0, 1)}}, "Plage de q"),
        (vector, {"name": "V", "answer": sp.floor(a) * R0.z}, "ne peut pas taper"),
        (
            vector,
            {"name": "V", "answer": sp.Symbol("a1") * sp.Symbol("a_1") * R0.z},
            "comme un autre symbole",
        ),
        (torsor, {"answer": Torsor(R0.z, R0.x, A)}, "n'a pas de nom"),
        (torsor, {"name": "T", "answer": Torsor(R0.z, R0.x, A), "points": ["K"]}, "Point de q"),
        (matrix, {"answer": sp.eye(2), "at": "A", "basis": "1"}, "3 × 3 symétrique"),
        (matrix, {"answer": sp.Matrix(3, 3, range(9)), "at": "A", "basis": "1"}, "3 × 3 symétrique"),
    ],
)
def test_an_authors_slip_is_named(kind, arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        kind(*WORDS, **arguments)


def test_ask_wants_a_solution():
    with pytest.raises(TypeError, match="donnez un corrigé"):
        ask("q", "Titre", R0.x)


def test_a_range_makes_an_answer_defined_and_a_mistake_may_be_a_mutable_matrix():
    spec = spec_of(vector(*WORDS, name="V", answer=sp.sqrt(a - b) * R0.z, ranges={"a": (4, 5)}))
    assert all(4 <= point[0] <= 5 for point in spec["points"])
    question = matrix(*WORDS, answer=inertia(a, a, b), at="A", basis="1", mistakes=[(a * sp.eye(3), "Non.")])
    assert spec_of(question)["mistakes"] == [["a", "0", "0", "a", "0", "a"]]
