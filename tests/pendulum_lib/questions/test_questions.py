"""Writing a question: its values come from the model, and an author's mistake is refused."""

import random
import re
from dataclasses import replace
from math import radians, sin

import numpy as np
import pytest
import sample_systems
import sympy as sp
from sample_questions import CYLINDER, acceleration, alpha, moment, race, spec_of

from pendulum_lib.authoring import WrongResult
from pendulum_lib.questions import choice, formula, number, right, wrong
from pendulum_lib.simulation import Condition, Parameter


def test_each_set_of_data_has_its_own_answer_and_the_first_is_the_systems():
    variants = spec_of(moment())["variants"]
    assert variants[0]["data"] == [9.81, 2, 10, 20]
    assert len({tuple(variant["data"]) for variant in variants}) == 30
    for variant in variants:
        g, m, centimetres, degrees = variant["data"]
        assert variant["expected"] == pytest.approx(m * g * centimetres / 100 * sin(radians(degrees)) / 3)


def test_data_and_points_keep_to_the_conditions_of_the_system():
    gentle = replace(CYLINDER, conditions=[Condition(alpha < 0.5, "Il glisse.")])
    assert max(variant["data"][3] for variant in spec_of(moment(system=gentle))["variants"]) == 25
    assert 0.3 < max(point[3] for point in spec_of(acceleration(system=gentle))["points"]) < 0.5


def test_data_for_which_a_mistake_would_pass_are_left_out():
    question = moment(
        mistakes={"m*g*R*cos(alpha)/3": "Projetez."},
        data={"g": None, "m": None, "R": None, "alpha": (40, 50, 5)},
    )
    assert {variant["data"][3] for variant in spec_of(question)["variants"]} == {20, 40, 50}


def test_a_number_may_be_asked_along_the_motion():
    options = {"skill": "interpret", "system": sample_systems.oscillator(), "solution": "", "unit": "m"}
    question = number("x", "x", "", answer="x", at=1, data={"m": None, "k": None, "x0": None}, **options)
    assert spec_of(question)["variants"][0]["expected"] == pytest.approx(np.cos(2))


def test_a_formula_in_a_state_that_starts_at_rest_needs_a_range_of_time():
    options = {"skill": "model", "system": sample_systems.oscillator(), "solution": "", "symbols": "m k x p"}
    options["answer"] = "energy = p**2/(2*m) + k*x**2/2"
    with pytest.raises(ValueError, match="p ne varie pas"):
        formula("e", "e", "", **options)
    points = spec_of(formula("e", "e", "", ranges={"t": (0, 1)}, **options))["points"]
    assert np.ptp(points, axis=0)[:4].all()


@pytest.mark.parametrize(
    ("make", "changes"),
    [
        (acceleration, {"answer": "a = 3/4*g*sin(alpha)"}),
        (moment, {"answer": "torque = -m*g*R*sin(alpha)/3"}),
    ],
)
def test_an_answer_that_the_model_denies_is_refused(make, changes):
    with pytest.raises(WrongResult, match="Réponse fausse"):
        make(**changes)


@pytest.mark.parametrize(
    ("make", "changes", "message"),
    [
        (acceleration, {"skill": ["C2-08"]}, "donnez un code"),
        (acceleration, {"symbols": "m R alpha"}, "« g » n'existe pas"),
        (acceleration, {"symbols": "g alpha beta"}, "« beta » n'existe pas"),
        (acceleration, {"answer": "b = 2/3*g*sin(alpha)"}, "« b » n'existe pas"),
        (acceleration, {"answer": "g = g"}, "Rien ne relie"),
        (acceleration, {"mistakes": {"g*sin(alpha)*4/6": "Non."}}, "vaut la même chose"),
        (acceleration, {"hints": "Un seul texte"}, "dans une liste"),
        (acceleration, {"solution": "Un $x seul"}, "pas refermé"),
        (acceleration, {"solution": r"$\alpah$"}, r"\\alpah"),
        (acceleration, {"ranges": {"beta": (0, 1)}}, "« beta » n'existe pas"),
        (moment, {"data": {"g": None, "R": None, "alpha": None}}, "dépend de m"),
        (moment, {"data": {"mass": None}}, "« mass » n'existe pas"),
        (moment, {"data": {"g": None, "m": (9, 1, 1), "R": None, "alpha": None}}, "plage de m"),
        (moment, {"mistakes": {"1.001*torque": "Non."}}, "distincte"),
        (moment, {"shown_in": "km/h"}, "« km/h » n'existe pas"),
        (moment, {"tolerance": 5}, "tolerance vaut 5"),
        (moment, {"axis": r"\vec z_0"}, "comme z0"),
        (moment, {"of": "1/0"}, "comme A, 1/0"),
        (acceleration, {"variables": "beta"}, "« beta » n'existe pas"),
        (acceleration, {"positive": True, "ranges": {"alpha": (-1, 1)}}, "pas toujours positive"),
    ],
)
def test_an_authors_mistake_is_named(make, changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(**changes)


@pytest.mark.parametrize(
    ("id", "options", "message"),
    [
        ("Été", [right("a", "b"), wrong("c", "d")], "« Été »"),
        ("q", [wrong("a", "b"), wrong("c", "d")], "0 bonnes réponses"),
        ("q", [right("a", "b"), right("c", "d")], "several=True"),
        ("q", [right("a", "b"), wrong("c", "")], "chacune expliquée"),
    ],
)
def test_a_choice_must_be_answerable(id, options, message):
    with pytest.raises(ValueError, match=message):
        choice(id, "Titre", "Énoncé", *options, skill="model")


def test_an_authors_text_stays_text():
    text = r"</script><i>x</i> $a<b \text{<i>}$ `<i>`"
    markup = choice("q", text, text, right(text, text), wrong("c", "d"), skill="model", hints=[text])._html
    assert "<i>" not in markup and markup.count("</script>") == 1


@pytest.mark.parametrize(
    ("make", "asked", "answer"),
    [
        (race, "**B.** La boule", "cocher B"),
        (moment, "$R$ = 10\u00a0cm", "$C$ = 0,2237\u00a0N·m"),
        (acceleration, "$R$", r"\sin"),
    ],
)
def test_the_printed_form_has_the_question_then_its_answer(make, asked, answer):
    question, solution = re.split(r"\*Réponse\.\*", make()._repr_mimebundle_()[0]["text/markdown"])
    assert asked in question and answer in solution and answer not in question


def test_the_rest_of_the_model_has_its_values_for_the_steps_of_a_chain():
    spec = spec_of(acceleration())
    assert [other["tex"] for other in spec["others"]] == ["C"]
    for g, m, R, angle, torque in spec["points"]:
        assert torque == pytest.approx(m * g * R * sin(angle) / 3)
    first = spec_of(moment())["variants"][0]
    assert first["point"] == pytest.approx([9.81, 2, 0.1, radians(20), 6.54 * sin(radians(20))], rel=1e-5)


def test_a_binding_may_be_a_plain_number():
    question = moment(model={"k": 3}, answer="torque = m*g*R*sin(alpha)/k", mistakes={})
    assert spec_of(question)["variants"][0]["expected"] == pytest.approx(float(0.654 * sp.sin(radians(20))))


def doubling(value, drawn=None, **options):
    x = sp.Symbol("x")
    options |= {"given": [Parameter(x, "longueur", "m", value, (-1, 1))], "model": {"y": 2 * x}}
    return number("q", "", "", answer="y", unit="m", data={"x": drawn}, solution="", **options)


def read(shown):
    return float(
        shown.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹,", "--0123456789.", "\u00a0m")).replace("×10", "e")
    )


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (2e-5, "2 × 10⁻⁵ m"),
        (1 / 30, "0,0333 m"),
        (0.1 + 0.2, "0,3 m"),
        (1013.25, "1013,25 m"),
        (-25000, "−25 000 m"),
        (2e7 / 3, "6,67 × 10⁶ m"),
    ],
)
def test_data_are_written_as_in_a_french_statement(value, shown):
    outputs = doubling(value)._repr_mimebundle_()[0]
    shown = shown.replace(" ", "\u00a0")
    assert f">{shown}<" in outputs["text/html"] and f"= {shown}." in outputs["text/markdown"]


def test_the_answer_is_that_of_the_data_shown_and_the_solution_shown_is_right():
    draw = random.Random(0)
    for power in range(-8, 9, 2):
        size, tolerance = draw.uniform(1, 10) * 10.0**power, draw.choice([0.01, 1e-5])
        for variant in spec_of(doubling(size, (-size, size), tolerance=tolerance))["variants"]:
            assert variant["expected"] == pytest.approx(2 * read(variant["givens"][0]), rel=1e-14, abs=0)
            assert read(variant["answer"]) == pytest.approx(variant["expected"], rel=tolerance / 10, abs=0)


def test_a_formula_needs_only_its_answer():
    spec = spec_of(formula("q", "", "", answer="T = 2*pi*sqrt(l/g)", ranges={"l": (10, 20)}))
    assert [symbol["name"] for symbol in spec["symbols"]] == ["g", "l"]
    assert all(0.2 <= g <= 3 and 10 <= length <= 20 for g, length in spec["points"])


def test_a_model_checks_a_formula_whose_letters_are_not_declared():
    m, g, h = sp.symbols("m g h", positive=True)
    model = {"v": sp.sqrt(2 * (m * g * h + m) / m - 2)}
    assert len(spec_of(formula("q", "", "", answer="v = sqrt(2*g*h)", model=model))["symbols"]) == 2
    with pytest.raises(WrongResult):
        formula("q", "", "", answer="v = sqrt(g*h)", model=model)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"answer": "m*g"}, "grandeur = formule"),
        ({"answer": "P = 2"}, "aucune lettre"),
        ({"answer": "P = sqrt(-m*g)"}, "ranges"),
        ({"units": {"m": "kg"}}, "manque l'unité de g"),
        ({"ranges": {"m": (2, 1)}}, "plage de m"),
        ({"ranges": {"M": (1, 2)}}, "Vouliez-vous dire « m »"),
        ({"mistakes": {"M*g": "Non."}}, "Vouliez-vous dire « m »"),
        ({"model": {"p": sp.Symbol("m")}}, "« P » n'existe pas"),
        ({"system": CYLINDER, "units": {"m": "kg"}}, "a déjà son unité"),
    ],
)
def test_a_slip_in_a_short_formula_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        formula("q", "", "", **{"answer": "P = m*g"} | options)
