"""Every page of the built site, as a reader meets it."""

import re
from urllib.parse import unquote, urldefrag

import pytest
from book_files import NOTEBOOK_PAGES, PAGES
from driving import center, player, scrub, settled, slider
from playwright.sync_api import expect

RAW_LATEX = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("mjx-container, pre, code, script").forEach((element) => element.remove());
    return article.textContent.match(/.{0,30}(\\[(\[a-z]|\$).{0,30}/g);
}"""
SCROLLING_MATHS = """() => [...document.querySelectorAll(".pl-equations, .pl-apart, div.math")]
    .filter((formula) => formula.scrollWidth > formula.clientWidth + 1)
    .map((formula) => formula.textContent)"""


def opened(visit, address, **options):
    page = visit(address, **options)
    page.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }")
    page.evaluate("document.querySelectorAll('article details').forEach((folded) => (folded.open = true))")
    return page


@pytest.mark.parametrize("name", PAGES)
def test_page_fits_a_phone_and_its_maths_is_typeset(visit, site_url, name):
    page = opened(visit, f"{site_url}/{name}.html", width=390, color_scheme="dark")
    assert page.locator("mjx-merror").all_inner_texts() == []
    assert page.evaluate(RAW_LATEX) is None
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(SCROLLING_MATHS) == []


@pytest.mark.parametrize("name", [*PAGES, "search"])
def test_no_link_is_dead(visit, site_url, name):
    page = opened(visit, f"{site_url}/{name}.html")
    links = set(page.eval_on_selector_all("a[href], img[src]", "all => all.map((e) => e.href ?? e.src)"))
    assert len(links) > 3
    for link in links:
        assert link.startswith(site_url)
        address, fragment = urldefrag(link)
        response = page.request.get(address)
        assert response.ok, link
        if fragment:
            assert f'id="{unquote(fragment).partition("?")[0]}"' in response.text(), link


def picture(widget, control):
    """Taken a little after the start, since a mass or a step shows only once the mechanism has moved."""
    if control.get_attribute("name") and widget.get_by_label("Temps", exact=True).is_visible():
        scrub(widget, 0.1)
    seen = settled(widget)
    assert not re.search("NaN|Infinity|undefined", widget.locator(".pl-app").inner_text())
    return seen


@pytest.mark.parametrize("name", NOTEBOOK_PAGES)
def test_every_slider_and_handle_changes_the_picture_and_never_shows_nan(visit, site_url, name):
    page = opened(visit, f"{site_url}/{name}.html")
    for widget in page.locator("[data-player]").all():
        controls = widget.locator('input[type="range"]:visible').all()
        assert controls
        for control in controls:
            widget.get_by_label("Réinitialiser").click()
            pictures = {picture(widget, control)}
            for key in ("Home", "End"):
                control.press(key)
                pictures.add(picture(widget, control))
            assert len(pictures) > 1, f"{control.get_attribute('aria-label')} does nothing"
        for handle in widget.locator(".pl-handle").all():
            widget.get_by_label("Réinitialiser").click()
            widget.locator(".pl-scene").scroll_into_view_if_needed()
            before, (x, y) = settled(widget), center(handle)
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + 25, y - 25)
            page.mouse.up()
            assert settled(widget) != before, "a handle does nothing"


@pytest.mark.parametrize("name", NOTEBOOK_PAGES)
def test_the_player_follows_every_link_of_the_prose(visit, site_url, name):
    page = opened(visit, f"{site_url}/{name}.html")
    for link in page.locator("a.pl-link").all():
        target, _, query = link.get_attribute("href")[1:].partition("?")
        link.click()
        widget = page.locator(f'[data-player="{target}"]')
        expect(widget.locator(".pl-stage")).to_be_in_viewport()
        expect(widget.locator(".pl-notice")).to_be_empty()
        if method := re.search(r"method=(\w+)", query):
            expect(page).to_have_url(re.compile(rf"#{target}\?.*method={method[1]}&"))


def test_a_reader_finds_the_way_back_from_a_link(visit, site_url):
    page = opened(visit, f"{site_url}/book/double-pendule/lagrangien.html", width=390)
    link = page.locator("a.pl-link").nth(2)
    link.click()
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Revenir au texte").click()
    expect(link).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_a_reader_drags_the_pendulum_on_the_home_page(visit, site, serve, scheme):
    root = serve(site) if scheme == "http" else site.as_uri()
    page = visit(f"{root}/index.html")
    page.wait_for_url("**/book/index.html")
    widget = player(page, "pendule")
    settled(widget)
    first, second = (center(handle) for handle in widget.locator(".pl-handle").all())
    page.mouse.move(*second)
    page.mouse.down()
    page.mouse.move(first[0] - 80, first[1], steps=4)
    page.mouse.up()
    expect(slider(widget, "theta2_0")).to_have_value("-90")
    expect(slider(widget, "theta1_0")).to_have_value("115")


def test_choosing_the_point_drops_the_unknowns_of_a_pivot(visit, site_url):
    widget = player(visit(f"{site_url}/book/pfd/methode.html"), "projection")
    expect(widget.locator(".pl-regime")).to_contain_text("Il reste Y")
    widget.get_by_role("button", name="A", exact=True).click()
    expect(widget.locator(".pl-regime")).to_contain_text("Aucune inconnue")


def test_a_solution_is_folded_until_asked_for(visit, site_url):
    page = visit(f"{site_url}/book/pfd/exercice-03-cylindre.html")
    result = page.locator(".pl-folded .pl-boxed").first
    expect(result).to_be_hidden()
    page.get_by_text("Afficher le corrigé").click()
    expect(result).to_be_visible()


def test_a_reader_watches_euler_gain_energy(visit, site):
    widget = player(visit((site / "book/double-pendule/schemas.html").as_uri()), "euler")
    expect(widget.locator("output")).to_have_text("−13,41 J")
    scrub(widget, 1)
    expect(widget.locator("output")).to_have_text("126,6 J")
    expect(widget.locator(".pl-regime")).to_contain_text("a créé plus")
    widget.get_by_role("button", name="Gauss-Legendre").click()
    expect(widget.locator("output")).to_have_text("−13,41 J")


@pytest.mark.parametrize("reader", ["without JavaScript", "printing"])
def test_the_still_figure_stands_in(visit, site_url, reader):
    page = visit(f"{site_url}/book/index.html", java_script_enabled=reader == "printing")
    still = page.locator(".pl-still")
    if reader == "printing":
        expect(still).to_be_hidden()
        page.emulate_media(media="print")
    expect(page.locator(".pl-app")).to_be_hidden()
    still.scroll_into_view_if_needed()
    expect(still).to_have_js_property("naturalWidth", int(still.get_attribute("width")))
    assert "Double pendule" in still.get_attribute("alt")
