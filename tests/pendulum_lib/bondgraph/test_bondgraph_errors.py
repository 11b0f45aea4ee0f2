"""Each mistake gets a French error that says where it is and what to do."""

import random

import pytest
import sample_graphs

from pendulum_lib.bondgraph import BondGraph, CausalityError

parse = BondGraph.parse
BODY = "1:V[3] > I:m \n 1:w[3] > I:J \n 1:w > R:b \n"
DOUBLING = "a0 = x + 1\n" + "".join(f"a{i + 1} = a{i}*sin(a{i}) + a{i}\n" for i in range(25))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "aucun lien"),
        ("Se:F > 1:v > I:m \n 1:v > L:1/K", "Ligne 2.*« L » n'existe pas"),
        ("SE:F > I:m", "Vouliez-vous dire « Se »"),
        ("Se:F > 1:v > m", "type:étiquette"),
        ("Se:F > 1:v >", "pas d'extrémité"),
        ("Se:F > > I:m", "pas d'extrémité"),
        ("Se:F -> I:m", "« -> » ne se lit pas"),
        ("Se:F > I:m \n R:b", "Ligne 2.*relié à rien"),
        ("Se:F > 1:v I:m", "Manque-t-il un « > »"),
        ("Se:F > I", "pas d'étiquette"),
        ("Se:F > R(p):b", "pas d'état"),
        ("Se:F > 1:v > 1:v", "lui-même"),
        ("Se:F > 1:vx > I:m \n 1:Vx > R:b", "Ligne 2, 1:Vx.*qu'un lien.*1:vx"),
        ("Se:F > 1:v > I:m \n 1:v > TF:n", "Ligne 2, TF:n.*port de sortie"),
        ("TF:n > 1:v > I:m", "port d.entrée"),
        ("I:m > 1:v > R:b", "I:m.*pointer vers"),
        ("1:a > Se:F > 1:a \n 1:a > I:m", "qu'un port"),
        ("Se:2 m > I:m", "illisible.*\\*"),
        ("Se:2m > I:m", "illisible"),
        ("Se:F > I:0,5", "point, 0.5"),
        ("D(e) = max(e - 0,6, 0) \n Se:U > R:D", "0.5 pour un décimal"),
        ("Se:x² > I:m", "\\*\\*2"),
        ("Se:m(g + a) > I:m", "m\\*\\(…\\)"),
        ("Se:1/0 > I:m", "division par zéro"),
        ("Se:F/0 > I:m", "division par zéro"),
        ("Se:mod(t) > I:m", "mod\\(t, T\\)"),
        ("Se:mod(t, 0) > I:m", "période non nulle"),
        ("Se:step(t, 1) > I:m", "2 arguments"),
        ("Se:sqrt(-1) > I:m", "réel"),
        ("Se:F > I:0", "nulle"),
        ("Se:[a, b] > 1:V[3] > I:m", "Se:\\[a,b\\].*2 lien.*3"),
        ("Se:F > 1:V[3] > I:m", "Se:F.*1 lien.*3"),
        ("Se:[a, b] > 1:V[2] > 1:w > I:m", "dimension 2.*dimension 1"),
        ("Se:[a, b] > 1:V[2] > I:m \n 1:V[3] > R:b", "Ligne 2.*déjà la dimension 2"),
        ("Se:F > 1:a > TF:[[1, 2], [3, 4]] > (1:b, 1:c) > I:m", "TF.*2 lien.*entrée"),
        ("Se:F > 1:a > TF:k > (1:b, 1:c) > I:m", "il faut une matrice"),
        ("Se:[a, b] > I:[m, n]", "I:\\[m,n\\]"),
        ("Se:[a, b] > I:[[m, 1], [2, m]]", "pas symétrique"),
        ("Se:[a, b] > I:[[m, m], [m, m]]", "déterminant nul"),
        ("Se:[a, b] > I(p, q, r):m", "3 états : il en faut 2"),
        ("T = [[1, 2], [3]] \n Se:F > I:m", "Ligne 1.*2 et 1 termes"),
        ("Se:[a, b] + 1 > I:m", "vecteur de dimension 2 et un nombre"),
        ("Se:F > (1:a, R:b)", "que des jonctions"),
        ("E(q, x) = q*x \n Se:U > 1:i > C:E", "C:E.*2 lien"),
        ("E(q) = q**2 \n Se:E > I:m", "est une loi"),
        ("a = b \n b = a \n Se:a > I:m", "circulaire"),
        ("a = 1 \n a = 2 \n Se:a > I:m", "Ligne 2.*déjà défini ligne 1"),
        ("x = integral(v) \n Se:F > 1:v > TF:x > I:m", "TF:x.*dépend de x.*MTF"),
        ("Se:F > I:m*t", "dépend de t"),
        ("Se:F > 1:v > I(v):m", "Le nom v sert déjà"),
        ("Se:F > I(p):m \n Se:F > I(p):m", "Ligne 2.*Le nom p sert déjà"),
        ("Se:F > I(m):m", "dépend de m"),
        ("Q = attitude(v) \n Se:F > 1:v > I:m", "1:omega\\[3\\]"),
        ("Se:F > 1:v > EJS-C", "dimension"),
        (BODY + "1:V > EJS-F:omega", "vecteur rotation"),
        (BODY + "1:V > EJS-F", "pas d'étiquette"),
        ("Se:9**9**9**9 > I:m", "20000 termes"),
        (DOUBLING + "Se:a25 > I:m", "20000 termes"),
        ("Se:" + "(" * 400 + "1" + ")" * 400 + " > I:m", "illisible"),
        ("Se:" + "a+" * 600 + "a > I:m", "1000 caractères"),
        ("Se:F > 1:V[99] > I:m", "de 1 à 12"),
        ("#" * 200_001, "200 000 caractères"),
        ("Se:0 > 1:V[12] > I:m \n" + "1:V > R:b \n" * 900, "10 000 liens"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_in_the_text(text, words):
    with pytest.raises(ValueError, match=words):
        parse(text)


@pytest.mark.parametrize(
    "label",
    [
        "open('{}', 'w')",
        "__import__('pathlib').Path('{}').touch()",
        "m.__class__",
        "[x for x in y]",
        "a if b else c",
    ],
)
def test_a_label_is_never_run(label, tmp_path):
    with pytest.raises(ValueError, match="illisible"):
        parse(f"Se:{label.format(tmp_path / 'made')} > I:m")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Se:a > 0:u > R:R \n Se:b > 0:u", "0:u.*entre Se:a \\(ligne 1\\) et Se:b \\(ligne 2\\)"),
        ("Sf:a > 1:v > TF:n > 1:w > Sf:b", "entre Sf:a.* et Sf:b"),
        ("Se:a > GY:k > Sf:b", "entre Se:a.* et Sf:b"),
        ("Se:a > Se:b", "entre Se:a.* et Se:b"),
        ("Se:F > 1:v > R:0", "sources se contredisent"),
        ("drag(f) = f**3 \n Se:F > 1:v > R:drag", "non linéaire lie v .*implicit_equations"),
        ("dry(f) = sign(f) \n Se:F > 1:v > R:dry \n 1:v > R:b", "R:dry.*loi qui saute.*tanh"),
        ("E(x) = x**4 \n Se:F > C:E", "non linéaire lie x"),
        ("Se:0 > 1:v > R:0 \n x = integral(v)", "ne fixent pas la dérivée de x"),
    ],
)
def test_a_contradiction(text, words):
    graph = parse(text)
    with pytest.raises(CausalityError, match=words):
        graph.equations()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda graph: graph.causality(derivative=["I:M"]), "Vouliez-vous dire « I:m »"),
        (lambda graph: graph.causality(derivative=["R:b"]), "ne stocke rien"),
        (lambda graph: graph.causality(strokes={1: "Se:F"}), "choix imposé"),
        (lambda graph: graph.causality(strokes={1: "R:b"}), "ne touche pas R:b"),
        (lambda graph: graph.power(0), "de 1 à 4"),
        (lambda graph: graph.causality().draw(steps=9), "de 1 à 3"),
        (lambda graph: graph.system(F=1, m=1), "Il manque la valeur de K et b"),
        (lambda graph: graph.system(F=1, m=1, k=1, b=1), "Vouliez-vous dire « K »"),
        (lambda graph: graph.system(F=1, m=-2, K=1, b=1), "I:m.*positive.*−2"),
        (lambda graph: graph.system(F="1", m=1, K=1, b=1), "nombre réel"),
        (lambda graph: parse(graph.text, {"1:v": (0, 0), "I:m": (0, 0)}), "même endroit"),
        (lambda graph: parse(graph.text, {"1:v": "haut"}), "donnez \\(x, y\\)"),
        (lambda graph: parse(graph.text, "1:v I:n"), "« I:n » n'existe pas"),
        (lambda graph: parse(None), "dans un texte"),
        (lambda graph: parse(sample_graphs.chain(60)).draw(), "au plus 300"),
    ],
)
def test_a_mistake_in_a_call(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call(parse(sample_graphs.OSCILLATOR))


def test_a_damaged_text_is_solved_or_refused_in_french():
    dice, refused = random.Random(0), 0
    texts = [
        getattr(sample_graphs, name)
        for name in ("MOTOR", "ELASTIC_PENDULUM", "MULTIPORT_TF", "CAPACITOR", "PUSHED_BODY")
    ]
    for _ in range(600):
        text = dice.choice(texts)
        at = dice.randrange(len(text))
        text = (
            text[:at] + dice.choice(["", "", *"01>:()[],=*-\nICRt"]) + text[at + dice.choice([0, 1, 1, 4]) :]
        )
        try:
            parse(text).equations()
        except ValueError as error:
            assert str(error).startswith(("Ligne ", "Conflit", "Les ", "Une ")), (text, error)
            refused += 1
    assert 200 < refused < 550
