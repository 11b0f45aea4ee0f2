"""Typed answers to the book's own questions: as students write them, then generated for every question."""

import json
import random
import re
from pathlib import Path

import pytest
from answering import SPATIAL, misjudged_parts, specs_in
from book_files import PAGES
from rewriting import formula_cases, number_cases
from rewriting_vectors import spatial_cases
from sample_questions import spec_of
from sample_solutions import asked, mechanism

from pendulum_lib.mechanisms import solutions
from pendulum_lib.questions import ask, formula

JUDGE = """async (json) => {
    const [spec, variant, answers] = JSON.parse(json);
    const { Unreadable, attempt } = await import("./questions/js/reading.js");
    const { judgeFormula } = await import("./questions/js/formula.js");
    const { judgeNumber } = await import("./questions/js/number.js");
    const data = spec.variants?.[variant];
    const judge = (typed) => (data ? judgeNumber(spec, data, typed) : judgeFormula(spec, typed));
    return answers.map((typed) => {
        const verdict = attempt(() => judge(typed));
        if (verdict instanceof Unreadable) return `unclear ${verdict.message}`;
        return `${verdict.outcome} ${"mistake" in verdict ? `mistake ${verdict.mistake}` : verdict.message}`;
    }).join("\\n");
}"""
KEYS = """async (json) => {
    const spec = JSON.parse(json);
    const { spelling } = await import("./questions/js/letters.js");
    const { tokensOf } = await import("./questions/js/tokens.js");
    return [...spec.symbols, spec.unknown].map((letter) =>
        tokensOf(spelling(letter), spec).map(({ leaf }) => leaf?.index ?? leaf?.type));
}"""
MAX_LENGTH = 300


def written_cases():
    """By question: the verdict, the answer and words of the explanation."""
    cases = {}
    for line in Path(__file__).with_name("typed_answers.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rows = cases[line[1:-1]] = []
        elif line and not line.startswith("#"):
            rows.append(re.fullmatch(r"(\w+) +(.*?)(?:  # (.*))?", line).groups(""))
    return cases


WRITTEN = written_cases()


@pytest.fixture(scope="module")
def specs(site):
    found = (spec for page in PAGES for spec in specs_in(site, page))
    return {spec["id"]: spec for spec in found if spec["kind"] in ("formula", "number")}


@pytest.fixture(scope="module")
def modules(watch, modules_url):
    with watch(modules_url) as page:
        yield page


def judged(page, spec, answers, variant=0):
    # As text: Playwright is slow to carry thousands of small values.
    said = page.evaluate(JUDGE, json.dumps([spec, variant, answers]))
    return [line.replace("\u00a0", " ").split(" ", 1) for line in said.split("\n")]


def misjudged(page, spec, cases, variant=0):
    cases = {typed: right for typed, right in cases if len(typed) <= spec.get("longest", MAX_LENGTH)}
    assert sum(cases.values()) >= 10 and len(cases) - sum(cases.values()) >= 10
    verdicts = judged(page, spec, list(cases), variant)
    return [
        (spec["id"], typed, outcome, message)
        for (typed, right), (outcome, message) in zip(cases.items(), verdicts, strict=True)
        if (outcome == "right") != right or not (right or message) or re.search("NaN|undefined", message)
    ]


@pytest.mark.parametrize("id", WRITTEN)
def test_what_students_type_gets_its_verdict_and_a_true_explanation(modules, specs, id):
    verdicts = judged(modules, specs[id], [typed for _, typed, _ in WRITTEN[id]])
    for (expected, typed, words), (outcome, message) in zip(WRITTEN[id], verdicts, strict=True):
        assert outcome == expected and words in message, (typed, outcome, message)


def test_every_formula_survives_rewriting_and_not_mutation(modules, specs):
    formulas = [spec for spec in specs.values() if spec["kind"] == "formula"]
    faults = [misjudged(modules, spec, formula_cases(spec, random.Random(spec["id"]))) for spec in formulas]
    assert formulas and [fault for each in faults for fault in each] == []


def test_every_number_survives_rewriting_and_not_mutation(modules, specs):
    numbers, faults = [spec for spec in specs.values() if spec["kind"] == "number"], []
    for spec in numbers:
        draw = random.Random(spec["id"])
        for rank in (0, draw.randrange(len(spec["variants"]))):
            faults += misjudged(modules, spec, number_cases(spec, spec["variants"][rank], draw), rank)
    assert numbers and faults == []


def test_every_vector_torsor_and_matrix_survives_rewriting_and_not_mutation(modules, site):
    found = [spec for page in PAGES for spec in specs_in(site, page) if spec["kind"] in SPATIAL]
    for spec in [spec_of(asked("arm-velocity")), *found]:
        spec.pop("products", None)  # the rewritings bring in ∧, which a question may forbid
        assert misjudged_parts(modules, spec, spatial_cases(spec, random.Random(spec["id"]), count=4)) == []


@pytest.mark.parametrize(
    "id",
    [
        "arm-energy",
        "arm-equation",
        "cart-equation",
        "wheel-equation",
        "train-equivalent",
        "train-equation",
        "jack-equivalent",
        "crank-equivalent",
        "measured-energy",
    ],
)
def test_a_formula_from_a_mechanism_survives_rewriting_and_not_mutation(modules, id):
    spec = spec_of(asked(id))
    assert misjudged(modules, spec, formula_cases(spec, random.Random(id))) == []
    ranks = [["wrong", f"mistake {rank}"] for rank in range(len(spec["mistakes"]))]
    assert judged(modules, spec, spec["mistakes"]) == ranks


@pytest.mark.parametrize(
    ("id", "typed", "verdict"),
    [
        ("cart-energy", "Ec(1+2/0) = ½ m1 x'² + ½ m2 (x'² + R²φ'² - 2R x' φ' sinφ)", "right"),
        ("cart-energy", "Ec(2/0) = ½ m1 x'² + ½ m2 (x'² + R²φ'² - 2R x' φ' sinφ)", "unclear"),
        ("arm-equation", "Cm - m2 g (L+λ) cosθ = (C2 + m2 (L+λ)²) θ'' + 2 m2 (L+λ) λ' θ'", "right"),
        ("arm-equation", "m2 g", "wrong Votre formule n’est pas homogène"),
        (
            "arm-equation",
            "C2 θ'' + 2 m2 (L+λ) λ' θ' + m2 g (L+λ) cosθ",
            "wrong Le terme en θ'' est faux",
        ),
        ("jack-equivalent", "Jeq = J1 + m2 (p/(2π))²", "right"),
        ("jack-equation", "(J1 + m2 p²/(4π²)) θ'' - m2 g p/(2π)", "right"),
        ("jack-equivalent", "J1 + m2 (p/2π)²", "right"),
        ("jack-equivalent", "J1 + m2 p²/4pi^2", "right"),
        ("jack-equivalent", r"J_1 + m_2 (p/2\pi)^2", "right"),
        ("jack-equivalent", "J1 + m2 (p/2 π)²", "unclear"),
        ("jack-equivalent", "J1 + m2 (p/2*π)²", "unclear"),
        ("jack-equivalent", "J1 + m2 (½π p)²", "wrong"),
        ("jack-equivalent", r"J1 + m2 (\frac{p}{2}\pi)²", "wrong"),
        ("jack-equivalent", "J1 + m2 (p/4π)²", "wrong"),
        ("jack-equation", "(J1 + m2 (p/2π)²) θ'' - m2gp/2π", "right"),
        ("jack-equation", "(J1 + m2 (p/2π)²) θ'' + m2 g λ'/θ'", "unclear Le résultat ne doit pas"),
        ("jack-equivalent", "J1 + m2 (λ'/θ')²", "unclear Le résultat ne doit pas contenir « λ' »"),
        ("jack-equivalent", "J1 + m2 (λ/θ)²", "unclear Le résultat ne doit pas contenir « λ »"),
        ("jack-equivalent", "Cm/θ''", "unclear Le résultat ne doit pas contenir « Cm »"),
        ("jack-equivalent", "Jeq = J1 + m2 (λ'/θ')² = J1 + m2 (p/2π)²", "unclear Votre résultat est juste"),
    ],
)
def test_what_students_type_for_a_formula_from_a_mechanism(modules, id, typed, verdict):
    assert " ".join(judged(modules, spec_of(asked(id)), [typed])[0]).startswith(verdict)


@pytest.mark.parametrize("name", ["train", "jack", "crank", "linkage"])
def test_a_ratio_or_a_law_that_keeps_a_tied_rate_is_not_counted(modules, name):
    machine = mechanism(name)
    ratios = {f"{q}_dot": solutions.transmission(machine, q) for q in machine.tied}
    specs = {rate: spec_of(ask("q", "", solution)) for rate, solution in ratios.items()}
    laws = [spec_of(asked(f"{name}-equation"))] if name in ("train", "jack") else []
    for spec in [*specs.values(), *laws, spec_of(asked(f"{name}-equivalent"))]:
        assert judged(modules, spec, [spec["answer"]])[0][0] == "right"
        for rate in specs.keys() - {spec["unknown"]["name"]}:
            kept = f"({spec['answer']}) * {rate} / ({specs[rate]['answer']})"
            [(outcome, message)] = judged(modules, spec, [kept])
            assert outcome == "unclear" and "ne doit pas contenir" in message, kept
            # A joint's coordinate that has no name of its own, as theta21, is on no figure.
            if spec in specs.values() and not re.search(r"\d\d", rate):
                assert judged(modules, spec, [f"{kept} = {spec['answer']}"])[0][0] == "right", kept


def test_each_key_types_its_own_symbol(modules, specs):
    for id, spec in specs.items():
        expected = [[rank] for rank in range(len(spec["symbols"]))] + [["unknown"]]
        assert modules.evaluate(KEYS, json.dumps(spec)) == expected, id


# Questions that have only an answer: what is typed, and how its verdict begins.
UNDECLARED = {
    "T = 2*pi*sqrt(l/g)": {"2π√l/√g": "right", "T² = 4π²l/g": "right", "2π√(g/l)": "wrong Votre formule ne"},
    "F = -k*x": {"F + kx = 0": "right", "kx": "wrong", "-k|x|": "unclear Cela ne vaut que pour x positif"},
    "d = abs(x)*v": {"v√(x²)": "right", "xv": "unclear", "|xv|": "unclear"},
    "n = sqrt(x**2*k)": {"|x|√k": "right", "x√k": "unclear"},
    "w = sqrt(k/m)*R/L": {"√(kR²/(mL²))": "right"},
    "u = a - b": {"|a - b|": "wrong", "u² = (a - b)²": "unclear"},
    "N = m*g*cos(alpha)": {"mg√(1 - sin²α)": "wrong", "9,81 m cos α": "unclear Gardez la lettre g"},
    "v = sqrt(v0**2 - 2*g*h)": {"√(v0² + 2gh)": "wrong", "√(2gh - v0²)": "wrong"},
    "v = v0*(1 - exp(-t/tau))": {"v(t) = v0 - v0 exp(-t/τ)": "right", "v0 t/τ": "wrong"},
    "E = p**2/(2*m)": {"p²/2m": "unclear", "E = p²/(2m) = 3,5 J": "unclear", "Em = p": "wrong La bonne"},
}


@pytest.mark.parametrize("answer", UNDECLARED)
def test_a_formula_with_no_units_or_ranges_is_judged_soundly(modules, answer):
    spec, expected = spec_of(formula("q", "", "", answer=answer)), UNDECLARED[answer]
    for typed, verdict in zip(expected, judged(modules, spec, list(expected)), strict=True):
        assert " ".join(verdict).startswith(expected[typed]), (typed, verdict)
    if "abs" not in answer:  # SymPy would write it Abs
        assert misjudged(modules, spec, formula_cases(spec, random.Random(answer))) == []


def test_units_alone_bring_the_check_of_homogeneity(modules):
    spec = spec_of(formula("q", "", "", answer="E = p**2/(2*m)", units={"p": "kg·m/s", "m M": "kg"}))
    handwritten, crooked, other = judged(modules, spec, ["p²/2m", "p/m", "p²/(2M)"])
    assert handwritten[0] == "right" and "elle donne une vitesse" in crooked[1] and other[0] == "wrong"
