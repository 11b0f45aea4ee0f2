"""What readers come to the site to do."""

import pytest
from driving import center, player, scrub, settled, slider
from playwright.sync_api import expect


def test_a_reader_finds_the_way_back_from_a_link(visit, site_url):
    page = visit(f"{site_url}/book/pfd/exercice-03-cylindre.html", width=390)
    page.evaluate("MathJax.startup.promise.then(() => null)")
    link = page.locator("a.pl-link").last
    link.click()
    expect(link).not_to_be_in_viewport()
    page.get_by_role("button", name="Revenir au texte").click()
    expect(link).to_be_in_viewport()


def test_every_page_names_its_icon(site):
    """Or the browser asks the host for one, and now and then gets its refusal before the page is left."""
    pages = [site / "index.html", *(site / "book").rglob("*.html")]
    assert [page for page in pages if 'rel="icon"' not in page.read_text(encoding="utf-8")] == []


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
