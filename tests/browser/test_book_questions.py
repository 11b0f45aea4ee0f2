"""The book's questions as a whole. test_site.py answers each in its page."""

from pathlib import Path

import pytest
from answering import specs_in
from book_files import PAGES, source

# The fewest questions, by the first of these marks that a page bears.
FEWEST = {"## Énoncé": 3, "## Quiz": 10, "Objectifs": 5}
ASKING = [page for page in PAGES if any(mark in source(page) for mark in FEWEST)]
ALL_VARIANTS = """async (spec) => {
    const { judgeNumber } = await import("./questions/js/number.js");
    const typed = (value) => `${(value * spec.factor).toPrecision(3)} ${spec.unit}`;
    const judge = (variant, value) => judgeNumber(spec, variant, typed(value));
    return spec.variants.map((variant) => [
        judge(variant, variant.expected).outcome,
        variant.mistakes.map((value) => judge(variant, value).mistake),
    ]);
}"""


@pytest.mark.parametrize("name", ASKING)
def test_a_page_asks_enough(site, name):
    assert len(specs_in(site, name)) >= next(FEWEST[mark] for mark in FEWEST if mark in source(name))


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
