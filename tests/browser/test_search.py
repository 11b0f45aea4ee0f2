"""The search, over HTTP and from disk."""

import html
import re
import unicodedata
from urllib.parse import urlencode

import pytest
from book_files import PAGES, cells
from driving import TYPESET, light
from playwright.sync_api import expect

from pendulum_lib import french


@pytest.fixture(scope="module")
def search(watch, site_url):
    """Gives the search page, with the results of a query."""
    with watch(f"{site_url}/search.html") as page:

        def results_of(query):
            field = page.locator(".bd-search-container").get_by_role("searchbox")
            field.fill(query)
            with page.expect_navigation():
                field.press("Enter")
            return page

        yield results_of


def pages_found(page):
    links = page.locator(".pl-results h2 a").evaluate_all("all => all.map((a) => a.getAttribute('href'))")
    return [link.partition(".html")[0] for link in links]


def prose(page):
    return " ".join(cell.source for cell in cells(page) if cell.cell_type == "markdown")


@pytest.mark.parametrize(
    "spellings",
    [
        ["énergie", "energie", "ÉNERGIE", unicodedata.normalize("NFD", "énergie")],
        ["équilibre", "equilibre"],
        ["lagrangien", "Làgrangién"],
    ],
    ids=lambda spellings: spellings[1],
)
def test_accents_and_capitals_do_not_count(search, spellings):
    found, *others = (pages_found(search(spelling)) for spelling in spellings)
    assert others == [found] * len(others)
    # Not the word in the address of a link.
    holding = {page for page in PAGES if re.search(rf"[ '’]{spellings[0]}\b", prose(page))}
    assert holding and holding <= set(found) < set(PAGES)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("schemas numeriques", "book/double-pendule/schemas"),
        ("l'echelle", "book/pfd/exercice-04-echelle"),
        ("cabestans", "book/pfd/exercice-08-cabestan"),
    ],
)
def test_a_title_comes_first(search, query, first):
    assert pages_found(search(query))[0] == first


def test_excerpts_mark_the_word_and_hold_only_prose(search, site):
    page = search("energie")
    assert "énergie" in page.locator(".pl-results p mark").all_inner_texts()
    texts = page.evaluate("searchIndex.pages.flatMap((p) => p.sections.flatMap((s) => [s.title, s.text]))")
    assert len(texts) > 2 * len(PAGES)
    # The assignments quote, as code, the LaTeX and the dictionaries that a student should type.
    for file in (site / "book/devoirs").glob("*.html"):
        for code in re.findall(r'<code class="docutils literal[^>]*>(.*?)</code>', file.read_text("utf-8")):
            if re.search(r'\$|\{"', quoted := html.unescape(re.sub("<[^>]+>", "", code))):
                texts = [text.replace(french.typeset(quoted), "") for text in texts]
    assert [text for text in texts if re.search(r'\\[a-z(\[]|\$|\{"|":|</|&\w+;', text)] == []


@pytest.mark.parametrize("query", ["zzyzx", "(*", "<img src=x onerror=zzyzx>"])
def test_a_query_with_no_answer_is_told_so(search, query):
    expect(search(query).get_by_role("status")).to_contain_text(f"Aucune page ne contient « {query} »")


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_a_result_opens_its_section_and_marks_the_word(visit, site, site_url, scheme):
    page = visit(f"{site_url if scheme == 'http' else site.as_uri()}/book/sources.html", width=390)
    page.locator(".search-button").click()
    page.keyboard.type("cylindre EQUATIONS\n")
    hit = page.locator('.pl-results p:has(a[href*="exercice-03"][href$="section=corrige"])')
    expect(hit.locator("mark", has_text="équation").first).to_be_visible()
    hit.get_by_role("link").click()
    page.wait_for_url("**/exercice-03-cylindre.html")
    page.evaluate(TYPESET)
    expect(light(page, "#corrige mark.pl-quoted")).to_be_in_viewport()
    light(page, ".pl-erase").click()
    expect(light(page, "mark")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "home", "passage"),
    [
        ("fractales", "chaos", "comme dans une fractale"),
        ("BATTEMENT", "chaos", "Des battements"),
        ("battements segments", "chaos", "Un segment"),  # in a fold
        ("accelerations coriolis", "glossaire", "Accélération de Coriolis"),
        ("glisse roule", "exercice-03", ""),
    ],
)
def test_a_result_lands_on_the_passage_that_it_quotes(visit, site, query, home, passage):
    page = visit(f"{site.as_uri()}/search.html?{urlencode({'q': query})}", width=390)
    hit = page.locator(f'.pl-results p:has(a[href*="{home}"])').first
    quoted = hit.inner_text()
    hit.get_by_role("link").click()
    page.wait_for_url(f"**/{home}*.html")
    page.evaluate(TYPESET)
    found = light(page, "mark.pl-quoted")
    expect(found).to_be_in_viewport(ratio=1)
    text = found.evaluate("mark => mark.closest('p').textContent").replace("\xa0", " ")
    assert passage in text and len(set(re.findall(r"\w{4,}", text)) & set(re.findall(r"\w+", quoted))) >= 4


def test_the_search_button_stays_in_view_at_every_width(visit, site_url):
    page = visit(f"{site_url}/book/sources.html")
    for width in (320, 800, 1000, 1920):
        page.set_viewport_size({"width": width, "height": 400})
        page.evaluate("scrollTo({ top: 600, behavior: 'instant' })")
        expect(page.locator(".search-button")).to_be_in_viewport(ratio=1)


def test_an_english_word_finds_its_entry_in_the_glossary(search):
    page = search("balancing")
    assert pages_found(page) == ["book/glossaire"]
    expect(page.locator(".pl-results p").first).to_contain_text(
        re.compile("^Équilibrage ?balancing Opération")
    )
