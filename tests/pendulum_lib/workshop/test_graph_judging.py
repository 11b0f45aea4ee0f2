"""The judge of graph questions. browser/test_graph_questions.py tries it on those of the book."""

import json

import numpy as np
import pytest
from graph_questions import SAMPLES, check_mutants, check_rewritings, made, task_in, task_of, verdict

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.workshop.judging._glimpse import glimpse
from pendulum_lib.workshop.judging._locating import by_elements
from pendulum_lib.workshop.judging._reading import graph_of
from pendulum_lib.workshop.judging.behaviour import Behaviour
from pendulum_lib.workshop.judging.verdict import truth_of

BOB = "1:w > R:b ; 1:w > MTF:L*cos(a) > 1:vx > I:m ; 1:w > MTF:L*sin(a) > 1:vy > I:m ; a = integral(w)"
SWING = "1:w > I:m*L**2 ; 1:w > R:b"
ON_THE_MOTOR = (
    "Se:U > 1:i > GY:k > 1:w > Se:r*Cr ; 1:i > I:L ; 1:i > R:R ; 1:w > I:Jm+J*r**2 ; 1:w > R:f*r**2"
)


def judged(name, change, plays=False):
    """`change` is a graph with ; between its lines, or pairs of texts to replace in the answer."""
    task = task_of(name)
    text = change.replace(";", "\n") if isinstance(change, str) else task["answer"]
    for old, new in () if isinstance(change, str) else zip(change[::2], change[1::2], strict=True):
        assert old in text
        text = text.replace(old, new.replace(";", "\n"))
    return verdict(task, text, plays)


@pytest.mark.parametrize(
    ("name", "change", "remark"),
    [
        ("chariot", "Se:F*step(t) > 1:v > I:M ; 1:v > R:b ; 1:v > C:c ; c = 1/k ; M = 3 kg", ""),
        ("chariot", "MSe:F - K*x - b*v > 1:v > I:m ; x = integral(v)", ""),
        ("chariot", ("Se:F", "Se:-F"), "Attention : 1:v compte v dans l'autre sens"),
        ("chariot", ("Se:F", "Se:-F", "1:v", "1:f"), "Attention : 1:f compte v dans l'autre sens"),
        ("chariot", ("Se:F > 1:v", "Se:F > 0:F > C:1/b ; 0:F > 1:v"), "C:1/b ne reçoit jamais de puissance"),
        ("deux-masses", ("m1", "m₁", "m2", "m_2"), ""),
        ("moteur", ON_THE_MOTOR, "1:w ne porte pas le w de l'énoncé"),
        ("filtre", "0:g > 1:s > 0:a > 1:r > 0:b > 1:c > 0:g ; Se:U > 1:s ; 1:r > R:R ; 1:c > C:C", ""),
        ("filtre", "Sf:U > 0:i > R:1/R ; 0:i > I:C", "u est un effort"),
        ("chute", ("air(f) = c*f*abs(f)", "air(e) = sign(e)*sqrt(abs(e)/c)"), ""),
        ("cuve", ("sign(e)*sqrt(abs(e))", "sqrt(e)"), ""),
        ("pendule", f"{SWING} ; 1:w > C:E ; E(a) = -m*g*L*cos(a)", ""),
        ("pendule", "MSe:-m*g*L*sin(θ) > 1:ω > I:m*L**2 ; 1:ω > R:b ; θ = integral(omega)", ""),
        ("pendule", f"{SWING} ; MSe:-m*g*L*sin(theta0 + a) > 1:w ; a = integral(w)", ""),
        ("pendule", f"{BOB} ; 1:vy > Se:m*g", ""),
        ("lacher", "1:v > I:m ; 1:v > C:2/K ; 1:v > C:2/K", ""),
        ("lacher", "1:v > I:m ; 1:v > TF:3 > C:9/K", ""),
        ("lame", ("E(q, x)", "E(x, q)"), "dans l'ordre des arguments"),
    ],
)
def test_a_graph_that_behaves_rightly_passes(name, change, remark):
    said = judged(name, change)
    assert said["outcome"] == "right", said
    added = said["message"].partition(". ")[2]
    assert remark in added and bool(remark) == bool(added)


@pytest.mark.parametrize(
    ("name", "change", "words", "marked"),
    [
        ("chariot", ("1:v", "0:v"), "il y faut une jonction 1", ["0:v"]),
        (
            "chariot",
            ("1:v > R:b", "1:v > 0:a > 1:sol ; 0:a > R:b", "1:v > C", "1:v > 0:c > 1:sol ; 0:c > C"),
            "représente le bâti",
            ["1:sol"],
        ),
        ("chariot", ("R:b", "R:-b"), "doit être positive", ["R:-b"]),
        ("chariot", ("R:b", "R:-b", "I:m", "I:2*m"), "doit être positive", ["R:-b"]),
        ("chariot", ("I:m", "I:2*m", "C:1/K", "TF:0 > C:1/K"), "K ne change rien", ["C:1/K"]),
        ("deux-masses", "Se:F > 1:a > I:m1 ; 1:a > I:m2 ; 1:a > C:2/K", "n'en a que 2", ["I:m2"]),
        ("moteur", ("Se:Cr", "Se:Cr/2", "I:L", "I:2*L"), "en régime permanent est non nulle", []),
        ("chariot", ("I:m", "I:-m"), "doit être positive", ["I:-m"]),
        ("chariot", ("C:1/K", "C:K", "1:v", "0:v"), "pas la seule erreur", ["C:K"]),
        ("chariot", ("I:m", "I:2", "1/K", "0.02"), "m (masse) et K (raideur)", ["I:2", "C:0.02"]),
        ("chariot", ("C:1/K", "C:c ; c = 0,02"), "avec les lettres de l'énoncé", ["C:c"]),
        ("chariot", ("Se:F", "Se:F*step(1e4 - t)"), "au cours du temps", ["Se:F*step(1e4-t)"]),
        ("chariot", ("Se:F >", "Sf:m > 1:v ; Sf:F >"), "Conflit de causalité", ["1:v", "Sf:m", "Sf:F"]),
        # The second mass moves the same way in both.
        ("deux-masses", ("m1", "M", "m2", "m1", "M", "m2"), "ont été échangés", ["I:m2", "I:m1"]),
        ("filtre", "Se:U > 1:i > R:C ; 1:i > C:R", "ont été échangées", ["R:C", "C:R"]),
        ("filtre", "Sf:U/R > 0:u > R:R ; 0:u > C:C", "la bonne réponse pour u", []),
        ("moteur", ("1:i > I:L", ""), "Il manque un élément I", ["1:i"]),
        ("moteur", ("TF:r", "TF:1/r"), "Le rapport de TF:1/r est à l'envers", ["TF:1/r"]),
        ("moteur", ("GY:k", "TF:k"), "un gyrateur GY", ["TF:k"]),
        (
            "moteur",
            ("1:w > Se:Cr", "1:w ; Se:Cr > 1:w"),
            "Un signe est faux",
            ["Se:U", "GY:k", "TF:r", "Se:Cr"],
        ),
        ("moteur", ("1:omega > TF:r > 1:w", "1:omega > 1:w"), "Il manque un transformateur", []),
        ("chute", ("f*abs(f)", "f**2"), "sa loi est fausse", ["R:air"]),
        ("butee", "Se:F > 1:v > I:m ; 1:v > C:1/K ; 1:v > C:1/a", "sont linéaires", []),
        ("pendule", f"{BOB} ; 1:vy > Se:-m*g", "Un signe est faux", ["MTF:L*sin(a)", "Se:-m*g"]),
        ("pendule", f"{SWING} ; MSe:-m*g*L*a > 1:w ; a = integral(w)", "pas le comportement", []),
        ("lacher", "1:v > I:m ; 1:v > C:K", "L'étiquette de C:K est à l'envers", ["C:K"]),
        ("lame", ("(2*(C + a*x))", "(C + a*x)", "E(q, x)", "E(x, q)"), "sa loi est fausse", ["C:E"]),
        ("demi-voiture", ("1/K1", "K1", "1/K2", "K2"), "sont à l'envers", ["C:K1", "C:K2"]),
        ("demi-voiture", ("0:FA > 1:v >", "0:FA ; 1:v > 0:FA ; 1:v >"), "la demi-flèche du lien marqué", []),
        (
            "demi-voiture",
            ("V2*sin", "step(99 - t)*V2*sin"),
            "au cours du temps",
            ["Sf:step(99-t)*V2*sin(omega*t)"],
        ),
    ],
)
def test_a_wrong_graph_is_told_what_differs_and_where(name, change, words, marked):
    said = judged(name, change)
    assert said["outcome"] == "wrong" and words in said["message"], said
    assert said["marks"]["nodes"] == marked


@pytest.mark.parametrize(
    ("name", "change", "words", "marked"),
    [
        ("chariot", "", "Le graphe est vide", []),
        ("chariot", "Se:F > 1:v > I:m ; R:b", "Il reste à relier R:b", ["R:b"]),
        ("chariot", "Se:F > 1:v > I:? ; 1:v > I:?", "Il reste des « ? »", ["I:?", "I:?#2"]),
        (
            "chariot",
            "Se:F > 1:v > I:m ; 1:v > R:b ; 1:w > R:b ; 1:w > C:1/K",
            "morceaux",
            ["1:w", "R:b#2", "C:1/K"],
        ),
        ("chariot", ("1/K", "c"), "Écrivez les étiquettes avec F, m, K et b", ["C:c"]),
        ("chariot", ("R:b", "R:k"), "« k » n'est pas une lettre", ["R:k"]),
        ("chariot", ("1/K", "1/c ; c = 0"), "divise par zéro", ["C:1/c"]),
        ("pendule", ("m*g", "mg"), "comme m*g", ["Se:mg"]),
        ("pendule", ("theta = integral(omega)", ""), "theta = integral(", ["MTF:L*sin(theta)"]),
    ],
)
def test_what_is_not_yet_a_graph_of_the_question_is_not_counted(name, change, words, marked):
    said = judged(name, change)
    assert said["outcome"] == "unclear" and words in said["message"], said
    assert said["marks"].get("nodes", []) == marked


def test_a_foreseen_mistake_gets_its_hint_however_it_is_written():
    assert judged("chariot", "1:a > I:m ; 1:a > TF:2 > C:4*K ; 1:a > R:b ; 1:a > Se:F")["mistake"] == 0
    assert "mistake" not in judged("chariot", ("C:1/K", "C:2*K"))


@pytest.mark.parametrize("name", ["pendule", "lacher", "butee"])
def test_generated_graphs_with_starts_and_laws(name):
    check_rewritings(task_of(name), name)
    wrong, exact = check_mutants(task_of(name), name, 4)
    assert exact == wrong > 0


def test_a_glimpse_of_a_linear_graph_is_its_laplace_transform():
    graph, step = BondGraph.parse(SAMPLES["chariot"]["answer"]).scalar, 0.3
    seen = glimpse(graph, {"F": 10, "m": 2, "K": 50, "b": 3}, {}, step)
    v = 10 / (2 / step + 3 + 50 * step)
    assert seen.accounts == pytest.approx((2 * v**2 / 2, 50 * (v * step) ** 2 / 2, 3 * v**2))


def test_the_response_of_a_wrong_graph_is_counted_as_the_statement_does():
    """With no name, no spring and v backwards, it still goes forwards: x = (F/b)(t − 1 + exp(−t))."""
    truth = truth_of(task_of("chariot"))
    graph = graph_of(truth.task, "1:a > Se:F \n 1:a > I:m \n 1:a > R:b")
    mine, ((variable, sign),) = Behaviour(truth.task, graph, {}), by_elements(truth, graph).values()
    system = mine.observing({"v": sign * mine.formulas[variable]}).with_values(**truth.task.typical)
    assert system.simulate([2])["x"] == pytest.approx(5 * (1 + np.exp(-2)))


def test_a_quantity_that_a_graph_lacks_is_named():
    right = judged("moteur", ON_THE_MOTOR, plays=True)
    assert "se passe de w" in right["note"] and "w" not in right["response"]["slots"]
    wrong = judged("deux-masses", "Se:F > 1:a > I:m1*m2 ; 1:a > C:1/K", plays=True)
    assert "montre v2" in wrong["note"] and "response" not in wrong
    json.dumps([right, wrong], allow_nan=False)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"data": "F m b"}, "« K » n'est pas une lettre"),
        ({"answer": "1:v > I:m \n 1:v > C:1/K", "mistakes": {}}, "Rien ne bouge"),
        ({"answer": "Se:F > 1:v > I:m - K", "mistakes": {}}, "donnez ranges"),
        ({"answer": "Se:F > 0:a > C:1/K \n 0:a > 1:v > I:m", "mistakes": {}}, "K ne change ni"),
        ({"answer": "Se:F > 0:a > C:m \n 0:a > 1:v > I:m", "mistakes": {}}, "passe aussi sans C:m"),
        ({"mistakes": {("Se:F", "Se:-F"): ""}}, "se comporte comme la réponse"),
        ({"mistakes": {("1/K", "K"): "", ("C:1/K", "TF:1 > C:K"): ""}}, "comme la n° 1"),
        ({"observed": "w"}, "« w » n'existe pas"),
        ({"starts": {"y": "F"}}, "« y » n'existe pas"),
        ({"data": {"F": ("force", 10)}}, r"donnez \(sens, unité"),
    ],
)
def test_a_faulty_question_is_refused(changes, words):
    with pytest.raises(ValueError, match=words):
        made("chariot", **changes)


def test_in_print_it_has_its_figure_and_its_data_then_its_answer():
    printed = made("chariot")._repr_mimebundle_()[0]["text/markdown"]
    asked, _, answer = printed.partition("> *Réponse.*")
    assert "![Un chariot" in asked and "(raideur)" in asked and "1/K" not in asked
    assert "![Bond graph" in answer and "Tout va" in answer


def test_a_divisor_that_only_lacks_its_brackets_is_not_counted():
    said = judged("chariot", ("C:1/K", "C:m/K*m"))
    assert said["outcome"] == "unclear" and "Écrivez /(K*m)" in said["message"]
    assert judged("chariot", ("C:1/K", "C:b/K*m"))["outcome"] == "wrong"


def test_a_pressure_of_the_wrong_sign_does_not_pass():
    task = task_in(made("cuve", observed={"P": ("pression", "Pa")}))
    assert verdict(task, task["answer"])["outcome"] == "right"
    said = verdict(task, task["answer"].replace("Sf:", "Sf:-"))
    assert said["outcome"] == "unclear" and "signe d'une pression" in said["message"]
