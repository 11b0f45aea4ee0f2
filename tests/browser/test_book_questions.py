"""Every question of the book: the right answer passes, and each foreseen mistake gets its own hint."""

import json
import re
from pathlib import Path

import pytest
from book_files import PAGES, source
from driving import answer, tick
from playwright.sync_api import expect

CHAPTERS = [page for page in PAGES if "Objectifs" in source(page)]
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


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_question_of_a_chapter(visit, site, site_url, modules_url, name):
    specs = specs_in(site, name)
    assert len(specs) >= 5
    page, modules = visit(f"{site_url}/{name}.html", width=390), visit(modules_url)
    page.evaluate("MathJax.startup.promise.then(() => null)")
    for spec in specs:
        asked = page.locator(f'[data-question="{spec["id"]}"]')
        if spec["kind"] == "choice":
            check_choice(asked, spec)
        elif spec["kind"] == "formula":
            check_typed(asked, spec["answer"], spec["mistakes"])
        else:
            first = spec["variants"][0]
            printed = asked.locator(".pl-expected").text_content()
            check_typed(
                asked, printed, [f"{value * spec['factor']} {spec['unit']}" for value in first["mistakes"]]
            )
            verdicts = modules.evaluate(ALL_VARIANTS, spec)
            assert verdicts == [["right", list(range(len(first["mistakes"])))]] * len(spec["variants"])
        expect(asked.locator(".pl-solution")).to_be_visible()
        assert asked.evaluate("asked => asked.scrollWidth <= asked.clientWidth"), spec["id"]
    assert page.locator("mjx-merror").count() == 0


def test_no_question_escapes_and_no_published_id_is_lost(site):
    """Readers' progress is stored under these ids: add a line for a new question, never change one."""
    published = Path(__file__).with_name("published_questions.txt").read_text().split()
    for pages in (PAGES, CHAPTERS):
        assert sorted(spec["id"] for page in pages for spec in specs_in(site, page)) == sorted(published)
