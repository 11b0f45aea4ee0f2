"""Every question of the book: the right answer passes, and each foreseen mistake gets its own hint."""

import json
import re
from pathlib import Path

import pytest
from book_files import PAGES, source
from driving import answer, question, tick
from playwright.sync_api import expect

ASKING = [page for page in PAGES if "## Énoncé" in source(page) or "Objectifs" in source(page)]
HINT = """(asked, rank) => {
    const hint = asked.querySelectorAll(".pl-mistake")[rank].content.cloneNode(true);
    const said = asked.querySelector(".pl-verdict").cloneNode(true);
    for (const part of [hint, said]) {
        part.querySelectorAll("b, math, mjx-container").forEach((element) => element.remove());
    }
    return [hint.textContent.trim(), said.textContent.trim()];
}"""
ALL_VARIANTS = """async (spec) => {
    const { judgeNumber } = await import("./questions/number.js");
    const typed = (value) => `${(value * spec.factor).toPrecision(3)} ${spec.unit}`;
    const judge = (variant, value) => judgeNumber(spec, variant, typed(value));
    return spec.variants.map((variant) => [
        judge(variant, variant.expected).outcome,
        variant.mistakes.map((value) => judge(variant, value).mistake),
    ]);
}"""


def specs_in(site, page):
    text = (site / f"{page}.html").read_text(encoding="utf-8")
    return [
        json.loads(spec) for spec in re.findall(r'data-question="[^>]*><script[^>]*>(.*?)</script>', text)
    ]


def check_choice(asked, spec):
    correct = {rank for rank, right in enumerate(spec["correct"]) if right}
    for rank in range(len(spec["correct"])):
        ticked = correct ^ {rank} if spec["several"] else {rank}
        if ticked and ticked != correct:
            expect(tick(asked, ticked)).to_have_attribute("data-outcome", "wrong")
            expect(asked.locator(".pl-why").nth(rank)).to_be_visible(visible=rank in ticked)
    expect(tick(asked, correct)).to_have_attribute("data-outcome", "right")


def check_typed(asked, right, mistakes):
    assert mistakes
    for rank, typed in enumerate(mistakes):
        expect(answer(asked, typed)).to_have_attribute("data-outcome", "wrong")
        hint, said = asked.evaluate(HINT, rank)
        assert hint and said == hint
    expect(answer(asked, right)).to_have_attribute("data-outcome", "right")


def check_question(page, spec):
    asked = question(page, spec["id"])
    if spec["kind"] == "choice":
        check_choice(asked, spec)
    elif spec["kind"] == "formula":
        check_typed(asked, spec["answer"], spec["mistakes"])
    else:
        mistakes = [f"{value * spec['factor']} {spec['unit']}" for value in spec["variants"][0]["mistakes"]]
        check_typed(asked, asked.locator(".pl-expected").text_content(), mistakes)
    expect(asked.locator(".pl-solution")).to_be_visible()
    assert asked.evaluate("asked => asked.scrollWidth <= asked.clientWidth"), f"{spec['id']} is too wide"


@pytest.mark.parametrize("name", ASKING)
def test_every_question_of_a_page(visit, site, site_url, name):
    specs = specs_in(site, name)
    assert len(specs) >= (3 if "## Énoncé" in source(name) else 5)
    page = visit(f"{site_url}/{name}.html", width=390)
    page.evaluate("MathJax.startup.promise.then(() => null)")
    for spec in specs:
        check_question(page, spec)
    assert page.locator("mjx-merror").count() == 0


def test_every_set_of_data(visit, site, modules_url):
    modules = visit(modules_url)
    for spec in (spec for page in ASKING for spec in specs_in(site, page) if spec["kind"] == "number"):
        ranks = list(range(len(spec["variants"][0]["mistakes"])))
        assert modules.evaluate(ALL_VARIANTS, spec) == [["right", ranks]] * len(spec["variants"]), spec["id"]


def test_no_question_escapes_and_no_published_id_is_lost(site):
    """Readers' progress is stored under these ids: add a line for a new question, never change one."""
    published = Path(__file__).with_name("published_questions.txt").read_text().split()
    for pages in (PAGES, ASKING):
        assert sorted(spec["id"] for page in pages for spec in specs_in(site, page)) == sorted(published)
