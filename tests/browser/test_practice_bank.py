"""Every exercise of « S'entraîner », as the library derives it and as the site publishes it."""

import hashlib
import json
import re
from collections import Counter
from itertools import product

import pytest

from pendulum_lib.mechanics.writing import name_tex
from pendulum_lib.mechanisms import solutions
from pendulum_lib.practice import FAMILIES, exercises
from pendulum_lib.practice._asks import ACTIONS, MASSES, SKILLS
from pendulum_lib.practice._exercises import LEVELS, fields_of

# Readers' progress and links hold these ids. By family: how many are published, and their digest.
# A new variant goes last in its family, and needs no change here until it is published in its turn.
PUBLISHED = {
    "t": (76, "54d9dc802c72"),
    "r": (80, "eb4bb84affd4"),
    "rr": (92, "8289aa89b10d"),
    "rt": (98, "a0876fae1293"),
    "tr": (101, "d5a2e23749c2"),
    "rr3d": (122, "f6563b655c90"),
    "bras": (119, "6134096907b1"),
    "roue": (63, "8f88ea7b3a4b"),
    "vehicule": (30, "75e2cc11ed06"),
    "train": (48, "d4ab426737ff"),
    "epi": (47, "3a606fd273a2"),
    "vis": (37, "ac8e555a12ad"),
    "cremaillere": (46, "eeed88537dba"),
    "boucle": (49, "827a56e50e18"),
    "solide": (66, "e893e1801359"),
}
JUDGE = """async (json) => {
    const { attempt } = await import("./questions/js/reading.js");
    const { judgeFormula } = await import("./questions/js/formula.js");
    const { judgeSpatial } = await import("./questions/js/spatial.js");
    return JSON.parse(json).flatMap(([spec, printed]) => {
        const isFormula = spec.kind === "formula";
        const judge = (parts) =>
            attempt(() => (isFormula ? judgeFormula(spec, parts[0]) : judgeSpatial(spec, parts)));
        const faults = judge(printed).outcome === "right" ? [] : [[printed, judge(printed).message]];
        spec.mistakes.forEach((wrong, rank) => {
            const verdict = judge(isFormula ? [wrong] : wrong);
            if (verdict.mistake !== rank) faults.push([wrong, verdict.message]);
        });
        return faults.map((fault) => [spec.id, ...fault]);
    });
}"""


@pytest.fixture(scope="module")
def bank():
    return {family: list(exercises(family)) for family in FAMILIES}


@pytest.fixture(scope="module")
def everything(bank):
    return [exercise for family in bank.values() for exercise in family]


@pytest.fixture(scope="module")
def sheets(site):
    scripts = (file.read_text() for file in (site / "_static/practice").glob("*.js"))
    return [json.loads(re.fullmatch(r".*?\{detail:(.*)\}\)\);\n", script)[1]) for script in scripts]


@pytest.fixture(scope="module")
def specs(sheets):
    questions = (each["question"] for sheet in sheets for each in sheet["exercises"].values())
    found = (json.loads(re.search(r"<script[^>]*>(.*?)</script>", markup)[1]) for markup in questions)
    return {spec["id"]: spec for spec in found}


def digest(ids):
    return hashlib.sha256(" ".join(ids).encode()).hexdigest()[:12]


def test_no_published_id_is_lost(bank):
    found = {family: [each.id for each in bank[family][:count]] for family, (count, _) in PUBLISHED.items()}
    now = {family: (len(its), digest(each.id for each in its)) for family, its in bank.items()}
    assert PUBLISHED and {family: (len(ids), digest(ids)) for family, ids in found.items()} == PUBLISHED, now


def test_a_variant_that_is_added_changes_no_id(bank, monkeypatch):
    longer = FAMILIES["t"]._replace(variants=(*FAMILIES["t"].variants, FAMILIES["r"].variants[0]))
    monkeypatch.setitem(FAMILIES, "t", longer)
    before, after = [each.id for each in bank["t"]], [each.id for each in exercises("t")]
    assert after[: len(before)] == before and len(after) > len(before)


def test_there_are_a_thousand_at_every_level_of_every_skill(bank, everything, specs):
    assert len(bank) >= 12 and min(map(len, bank.values())) >= 20
    assert len(everything) == len(specs) >= 1000 and specs.keys() == {each.id for each in everything}
    counts = Counter((each.ask.skill, each.level) for each in everything)
    assert min(counts[pair] for pair in product(SKILLS, LEVELS)) >= 8


def test_no_two_have_the_same_statement_and_question(sheets):
    """Neither the name of the machine nor its story counts as a difference."""
    texts = Counter(
        (
            sheet["statements"][str(each["statement"])],
            re.search("</div><p>(.*?)</p><form", each["question"])[1],
        )
        for sheet in sheets
        for each in sheet["exercises"].values()
    )
    assert max(texts.values()) == 1, [re.sub("<.*?>", "", "".join(k)) for k, n in texts.items() if n > 1]


def test_no_answer_is_zero_or_too_long_for_a_phone(specs):
    for spec in (spec for spec in specs.values() if spec["kind"] != "choice"):
        parts = [spec["answer"]] if spec["kind"] == "formula" else spec["answer"]
        short = [
            re.sub(r"theta|phi|psi|alpha|mu|_dot|\*\*", "?", part.replace("_ddot", "''")) for part in parts
        ]
        sizes = [len(re.sub("[*_\u20d7]", "", part)) for part in short]
        assert set(parts) != {"0"} and max(sizes) <= 130 and sum(sizes) <= 180, spec["id"]


def test_each_accepts_its_printed_answer_and_knows_each_of_its_mistakes(
    everything, specs, visit, modules_url
):
    cases = [(specs[each.id], fields_of(each.solution)) for each in everything if each.ask.strategy is None]
    assert sum(len(spec["mistakes"]) for spec, _ in cases) > 2 * len(cases)
    assert visit(modules_url).evaluate(JUDGE, json.dumps(cases)) == []


def test_the_right_strategy_alone_is_to_be_ticked(everything, specs):
    for each in (each for each in everything if each.ask.strategy is not None):
        assert each.mechanism.unknowns(*each.mechanism.strategy(each.ask.strategy)) == [], each.id
        assert sum(specs[each.id]["correct"]) == 1 and len(specs[each.id]["correct"]) >= 3, each.id


def letters(tex):
    bare = re.sub(r"\\(vec|overrightarrow)\{.*?\}(_\{\w+\})?", "", tex)
    return set(re.findall(r"(?:\\[a-zA-Z]+|[a-zA-Z])(?:_\{\w+\})?", bare))


def test_every_letter_of_an_answer_is_in_its_statement(everything):
    for each in everything:
        steps = solutions.statement(each.mechanism, each.ask.needs >= MASSES, each.ask.needs == ACTIONS)
        parts = [part if isinstance(part, str) else f"${' '.join(part)}$" for s in steps for part in s.body]
        given = letters(" ".join(re.findall(r"\$(.*?)\$", " ".join(parts))))
        data = {name_tex(name) for name in each.mechanism.quantities}
        assert letters(" ".join(fields_of(each.solution))) & data <= given, each.id
