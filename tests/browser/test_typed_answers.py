"""Typed answers to the book's own questions: as students write them, then generated for every question."""

import json
import random
import re
from pathlib import Path

import pytest
from answering import specs_in
from book_files import PAGES
from rewriting import formula_cases, number_cases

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
    cases = {typed: right for typed, right in cases if len(typed) <= MAX_LENGTH}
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


def test_each_key_types_its_own_symbol(modules, specs):
    for id, spec in specs.items():
        expected = [[rank] for rank in range(len(spec["symbols"]))] + [["unknown"]]
        assert modules.evaluate(KEYS, json.dumps(spec)) == expected, id
