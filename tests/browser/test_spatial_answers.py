"""The verdicts on vectors, torsors and matrices."""

import random

import pytest
import sympy as sp
from answering import misjudged_parts, spatial_verdicts
from rewriting_vectors import spatial_cases
from sample_questions import spec_of
from sample_solutions import PARTS, asked, solved

from pendulum_lib.mechanics import Galilean, Solid, dot
from pendulum_lib.mechanics.writing import written
from pendulum_lib.questions import torsor, vector

V = "V(G2/0) = λ' x1 + (L + λ) θ' y1"
# By question: what is typed, with | between its parts and @ before its point, and words of the verdict.
TYPED = {
    "arm-velocity": {
        "λ' x1 + (L+λ) θ' y1": "right",
        "λ'x1+(L+λ)θ'y1": "right",
        "λ̇.x_1 + (L+λ).θ̇.y_2": "right",
        "lambdap x2 + (L + lambda) thetap y2": "right",
        r"$\dot\lambda\,\vec{x}_1 + \left(L+\lambda\right)\dot{\theta}\,\vec y_1$": "right",
        r"\dot\lambda \overrightarrow{x_1} + \dot\theta \vec{z_0} \wedge (L+\lambda) \vec{x_1}": "right",
        "λ' vec(x1) + θ' z1 ^ (L+λ) x1": "right",
        "λ' x1 + θ'z0×(L+λ)x1": "right",
        "λ' x1 + θ' z0 x (L+λ) x1": "right",
        "λ' x1 - L x1 ∧ θ' z2 - λ x1^θ' z0": "right",
        "λ'(cosθx0 + sinθy0) + (L+λ)θ' y1": "right",
        "λ' (x1·x0) x0 + λ' x1.y0 y0 + (L+λ)θ' y1": "right",
        "λ' x1 + (L+λ)θ' (z0·x1∧y1) y1 + 0": "right",
        "(λ' ; (L+λ)θ' ; 0)_1": "right",
        "(λ', (L+λ)θ', 0) dans B2": "right",
        "(λ'; (L+λ)θ'; 0)_(x1,y1,z1)": "right",
        r"\begin{pmatrix} \dot\lambda \\ (L+\lambda)\dot\theta \\ 0 \end{pmatrix}_{B_1}": "right",
        "λ' x1 + θ' z0 (L+λ)^1^x1": "right",
        "λ' x1 + (L+λ)^1^z0 θ' y1": "unclear entre deux vecteurs",
        "(L+λ) θ' y1 + x1 (0,5 λ' + 0,5 λ')": "right",
        "λ' (1,0,0)_1 + (0,5 L + 0,5 λ, 0, 0)_2 ∧ (-2θ' z0)": "right",
        V: "right",
        V.replace("G2/0", "G∈2/R0"): "right",
        V.replace("V(G2/0)", r"\vec{V}_{G_2/0}"): "right",
        V.replace("V(G2/0)", "V"): "right",
        V.replace("=", "= λ' x2 + θ' z0 ∧ (L+λ) x2 ="): "right",
        V.replace("=", "= λ' x2 ="): "wrong Une de vos égalités",
        V.replace("G2", "B"): "unclear pas le vecteur demandé",
        V.replace("/0", "/1"): "unclear pas le vecteur demandé",
        V.replace("G2", "G2∈1"): "unclear pas le vecteur demandé",
        V.replace("V(", "Γ("): "unclear pas le vecteur demandé",
        V.replace("G2", "K"): "unclear pas de point « K »",
        "": "unclear Écrivez d’abord",
        "(L+λ) θ'": "unclear C’est un scalaire",
        "λ' x1·y1": "unclear C’est un scalaire",
        "λ' + (L+λ) θ' y1": "unclear scalaire à un vecteur",
        "λ' x1 (L+λ) θ' y1": "unclear sans signe",
        "θ' z0 ∧ z0 ∧ x1": "unclear parenthèses",
        "θ' ∧ x1": "unclear entre deux vecteurs",
        "Cm x1": "unclear ne doit pas contenir « Cm »",
        "x1²": "unclear pas de puissance",
        "L/x1": "unclear On ne divise pas",
        "cos(θ x1)": "unclear contient un vecteur",
        "λ' x7": "unclear pas de base 7",
        "2x7": "unclear pas de base 7",
        "λ' x": "unclear précisez la base",
        "L x1'": "unclear dérivée de ce vecteur",
        "(λ'; 0; 0)": "unclear Donnez la base",
        "(λ'; 0; 0)_5": "unclear pas de base",
        "θ' z0 ∧ AB": "unclear avec ceux des bases",
        "K θ' y1": "unclear « K » est inconnu",
        "λ' x1": "wrong mistake 0",
        "0": "wrong pas nul",
        "-λ' x1 - (L+λ) θ' y1": "wrong l’opposé",
        "λ' x1 + L θ' y1": "wrong Le terme en θ' est faux. L’erreur est selon y1.",
        "λ' x0 + (L+λ) θ' y1": "wrong Le terme en λ' est faux.",
        "λ' x1 + (L+λ) y1": "wrong dans son 2ᵉ terme : elle y donne une longueur, et l’on attend une vitesse",
        "(λ'; θ'; 0)_1": "wrong pas homogène",
        "λ' x1 + (L+λ) θ' y1 + 1e12 λ' z0 - 1e12 λ' z0 + λ' z0": "wrong selon z0",
        "|λ'| x1 + (L+λ) θ' y1": "wrong selon x1",
    },
    "arm-acceleration": {
        "λ'' x1 + ((L+λ)θ'' + 2λ'θ') y1": "wrong Il manque un terme en θ'². L’erreur est selon x1.",
        "(λ'' + (L+λ)θ'²) x1 + ((L+λ)θ'' + 2λ'θ') y1": "wrong en θ'² n’a pas le bon signe",
        "(λ'' - (L+λ)θ'²) x1 + ((L+λ)θ'' + 3λ'θ') y1": "wrong en θ' λ' n’a pas le bon coefficient",
        "(λ'' - (L+λ)θ'²) x1 + ((L+λ)θ'' + 2λ'θ') y1 + λ'²/L z0": "wrong en λ'² est en trop",
        "a(G2/0) = (λ'' - (L+λ)θ'²) x1 + ((L+λ)θ'' + 2λ'θ') y1": "right",
    },
    "cart-velocity": {
        "x'x0+Rφ'y2": "right",
        "xp x1 + R ϕ' y2": "right",
        "ẋ x_0 + R phip (cos phi y0 - sin phi x0)": "right",
        "x x0 + R φ' y2": "wrong pas homogène",
        "x' x0 + R²φ'/2R y2 + R φ'/2 y2": "right parenthèses",
    },
    "train-rotation": {
        "(θ2' + θ3') z0": "right",
        "-R1/(2 R2) θ1' z3": "right",
        "-(0,25 θ1' + 0,25 θ1') R1/R2 z0": "right",
        "R1/(2 R2) θ1' z0": "wrong l’opposé",
        "-R1/2R2 θ1' z0": "right",
    },
    "crank-velocity": {
        "R θ' y1 + L/2 φ' y2": "right",
        "(R θ' y1 + x' x0)/2": "right",
        "0,501 (R θ' y1 + x' x0)": "unclear arrondi",
        "R θ' y1": "wrong",
    },
    "measured-velocity": {
        "(x' - 0,5 θ') x1 + x θ' y1": "right",
        "(x' - θ') x1 + x θ' y1": "wrong terme en θ'",
    },
    "arm-kinematic": {
        "θ' z0 | λ' x1 + (L+λ) θ' y1": "right",
        "Ω(2/0) = θ' z2 | V(A∈2/0) = λ' x1 @A": "right",
        "θ' z0 | λ' x1 + λ θ' y1 @B": "right",
        "θ' z0 | V(A∈2/0) = λ' x1 + λ θ' y1 @B": "unclear le point choisi est B",
        "θ' z0 | λ' x1 + λ θ' y1": "wrong mistake 0",
        "θ' z0 | λ' x1 + (L+λ) θ' y1 @B": "wrong C’est celui du point G",
        "θ' z0 | λ' x1 - λ θ' y1 @B": "wrong La résultante est juste, mais pas le moment. Le terme en θ'",
        "-θ' z0 | λ' x1 @A": "wrong Le moment est juste, mais pas la résultante. C’est l’opposé",
        "θ' x0 | \\vec{0}": "wrong La résultante et le moment",
        "θ' z0 | ": "unclear Moment. Ce champ est vide",
        "θ' | λ' x1 @A": "unclear Résultante. C’est un scalaire",
    },
    "arm-inertia": {
        "A2|0|0|B2 + m2(L+λ)²|0|C2 + m2 L² + m2 λ(λ + 2L)": "right",
        "A2|0|0|B2|0|C2": "wrong mistake 0",
        "A2|0|0|B2 + m2 L²|0|C2 + m2(L+λ)²": "wrong Seul le terme de la ligne 2, colonne 2 est faux.",
        "A2|m2 L|0|B2|0|C2 + m2(L+λ)²": "wrong (1, 2) et (2, 2) sont faux. Ligne 1, colonne 2.",
        "A2||0|B2|0|C2": "unclear Ligne 1, colonne 2. Ce champ est vide",
        "A2 x1|0|0|B2|0|C2": "unclear « x1 » est inconnu",
    },
}
GENERATED = [f"{name}-{what}" for name in PARTS for what in ("acceleration", "kinematic")]
GENERATED += [
    f"{name}-{what}" for name in ("arm", "turret", "train", "crank") for what in ("inertia", "dynamic")
]


@pytest.fixture(scope="module")
def modules(watch, modules_url):
    with watch(modules_url) as page:
        yield page


def check_typed(modules, question, expected):
    answers = [typed.partition(" @") for typed in expected]
    several = spec_of(question)["kind"] != "vector"
    parts = [(text.split("|") if several else [text], at or None) for text, _, at in answers]
    verdicts = dict(zip(expected, spatial_verdicts(modules, spec_of(question), parts), strict=True))
    wanted = {typed: words.partition(" ") for typed, words in expected.items()}
    assert not {t: v for t, v in verdicts.items() if not v.startswith(wanted[t][0]) or wanted[t][2] not in v}


@pytest.mark.parametrize("id", TYPED)
def test_what_students_type_gets_its_verdict_and_a_true_explanation(modules, id):
    check_typed(modules, asked(id), TYPED[id])


@pytest.mark.parametrize("id", GENERATED)
def test_an_answer_survives_rewriting_and_not_mutation(modules, id):
    spec = spec_of(asked(id))
    assert misjudged_parts(modules, spec, spatial_cases(spec, random.Random(id), count=15)) == []


@pytest.mark.parametrize("id", [f"{name}-velocity" for name in PARTS])
def test_a_vector_is_right_as_sympy_projects_it_and_as_the_ties_reduce_it(modules, id):
    mechanism, value = solved(id).mechanism, solved(id).value
    forms = [value, mechanism.reduced(value), *(value.express(mechanism.basis(s)) for s in mechanism.solids)]
    check_typed(modules, asked(id), dict.fromkeys(map(written, forms), "right"))


@pytest.mark.parametrize("id", ["arm-dynamic", "turret-kinematic", "train-kinematic"])
def test_a_torsor_and_its_mistakes_are_known_at_every_point(modules, id):
    solution = solved(id)
    verdicts = ["right", *(f"wrong mistake {rank}" for rank in range(len(solution.mistakes)))]
    assert verdicts[1:]
    expected = {}
    for value, verdict in zip([solution.value, *dict(solution.mistakes)], verdicts, strict=True):
        for name in solution.mechanism.points:
            there = value.at(solution.mechanism.point(name))
            expected[f"{written(there.resultant)}|{written(there.moment)} @{name}"] = verdict
    check_typed(modules, asked(id), expected)


def test_a_galilean_frame_gives_its_bases_and_its_points(modules):
    m, R, theta, phi, x1 = sp.symbols("m R theta phi x1")
    R0 = Galilean(theta, phi, x1)
    B1 = R0.turned("1", theta, R0.z)
    B2 = R0.turned("2", phi, B1.x)
    G = R0.O.locatenew("G", x1 * B1.x)
    speed = vector("v", "", "", name=r"\vec{V}", answer=R0.velocity(G), units={"x1": "m"})
    expected = {
        "x1' x⃗1 + x1 θ' y1": "right",
        "x1' x2 + x1 θ' (cosφ y2 - sinφ z2)": "right",
        "x1' x1": "unclear Sans flèche, x1 est un scalaire",
        "x1' x2 + θ' y1": "wrong pas homogène",
    }
    check_typed(modules, speed, expected)
    A = G.locatenew("A", R * B2.y)
    twist = R0.kinematic(Solid("1", B1, G, m))
    question = torsor("t", "", "", answer=twist, mistakes=[(-twist.at(A), "Signe.")])
    expected = {
        "θ' z1 | x1' x2 @O": "right",
        "-θ' z1 | -x1' x2 @O": "wrong mistake 0",
        "θ' z1 | 0 @O": "wrong",
    }
    check_typed(modules, question, expected)
    null = vector(
        "n", "", "", name=r"\vec{V}", answer=0 * R0.x, mistakes={R * dot(phi) * B2.y: "Il est fixe."}
    )
    check_typed(modules, null, {"0": "right", "V = 0⃗": "right", "z0 ∧ z1": "right", "R y0": "wrong selon y0"})


def test_a_mechanisms_own_vector_knows_its_ties(modules):
    train = solved("train-rotation").mechanism
    question = vector("w", "", "", name=r"\vec{\Omega}(3/0)", answer=train.rotation("3"))
    check_typed(modules, question, {"R1/(2(R1+R2)) θ1' z0": "right", "θ1' z0": "wrong"})


def test_a_vector_may_refuse_products_and_give_a_symbol_a_second_name(modules):
    theta = sp.Symbol("theta")
    R0 = Galilean(theta)
    answer = dot(theta) * R0.turned("1", theta, R0.z).y
    question = vector("q", "", "", name="u", answer=answer, products=False, aliases={"theta_dot": "omega"})
    expected = {
        "θ' y1": "right",
        "ω y1": "right",
        "θ' z0 ∧ x1 = omega y1": "right",
        "ω x1": "wrong",
        "θ' z0 ∧ x1": "unclear Il reste un produit",
        "-(x1 ^ ω z0) + 0": "unclear Il reste un produit",
        "ω (x1·x1) y1": "unclear Il reste un produit",
    }
    verdicts = spatial_verdicts(modules, spec_of(question), [[[typed], None] for typed in expected])
    for (typed, start), verdict in zip(expected.items(), verdicts, strict=True):
        assert verdict.startswith(start), (typed, verdict)
    for aliases, words in [({"phi": "omega"}, "phi"), ({"theta_dot": "theta"}, "déjà un symbole")]:
        with pytest.raises(ValueError, match=words):
            vector("q", "", "", name="u", answer=answer, aliases=aliases)
