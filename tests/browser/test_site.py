"""Every page of the built site, as a reader meets it on a phone."""

import json
import re
from functools import cache
from urllib.parse import unquote, urldefrag

from answering import check_question
from auditing import english, faults, fetched
from driving import SETTLED, center, light, settled

RAW_LATEX = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("mjx-container, pre, code, script").forEach((element) => element.remove());
    return article.textContent.match(/.{0,30}(\\[(\[a-z]|\$).{0,30}/g);
}"""
SCROLLING_MATHS = """() => [...document.querySelectorAll(".pl-equations, .pl-apart, div.math")]
    .filter((formula) => formula.scrollWidth > formula.clientWidth + 1)
    .map((formula) => formula.textContent)"""
# In the page, since a round trip for each of some two hundred sliders would take minutes.
SWEEP = f"""async (player) => {{
    const settled = () => ({SETTLED})(player);
    const time = player.querySelector('[aria-label="Temps"]');
    const move = (slider, value) => {{
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
    }};
    const faults = [];
    for (const slider of player.querySelectorAll('input[type="range"]:not([hidden])')) {{
        const pictures = new Set();
        player.querySelector('[aria-label="Réinitialiser"]').click();
        // A periodic motion ends as it began, so the clock is also tried on the way.
        for (const value of [slider === time ? 130 : null, slider.min, slider.max]) {{
            if (value !== null) move(slider, value);
            // A little after the start: a mass or a step shows only once the mechanism has moved.
            if (slider !== time && !time.hidden) move(time, 130);
            pictures.add(await settled());
            const text = player.querySelector(".pl-app").textContent;
            // Only too long a step may stop a run: that is what its page shows.
            const stops = text.includes("Le calcul s’arrête") && slider.name !== "step";
            if (stops || /NaN|Infinity|undefined/.test(text)) {{
                faults.push(`${{slider.ariaLabel}} at ${{value}}: ${{text.slice(0, 300)}}`);
            }}
        }}
        if (pictures.size < 2) faults.push(`${{slider.ariaLabel}} does nothing`);
    }}
    return faults;
}}"""
FOLLOW = f"""async (link) => {{
    const player = document.getElementById(link.getAttribute("href").slice(1).split("?")[0]);
    link.click();
    await new Promise(requestAnimationFrame);
    await ({SETTLED})(player);
    const {{ top, bottom }} = player.querySelector(".pl-stage").getBoundingClientRect();
    const notice = player.querySelector(".pl-notice").textContent;
    return {{ inSight: top < innerHeight && bottom > 0, notice }};
}}"""

ALTERNATIVES = """() => [...document.querySelectorAll("article :is(img, canvas, svg, [role=img])")]
    .filter((each) => !each.parentElement.closest("[role=img], svg, button, summary"))
    .filter((each) => !each.closest("[aria-hidden=true], .pl-formula"))
    .map((each) => each.alt ?? each.ariaLabel ?? "")"""
MOST_BYTES = 750_000


@cache
def content(file):
    return file.read_text(encoding="utf-8")


def test_it_fits_a_phone_and_its_maths_is_typeset(book_page):
    assert book_page.locator("mjx-merror").all_inner_texts() == []
    assert book_page.evaluate(RAW_LATEX) is None
    assert book_page.evaluate("document.documentElement.scrollWidth") <= 390
    assert book_page.evaluate(SCROLLING_MATHS) == []


def test_no_link_is_dead(book_page, site, site_url):
    links = set(book_page.eval_on_selector_all("a[href], img[src]", "all => all.map((e) => e.href ?? e.src)"))
    assert len(links) > 3
    for link in links:
        assert link.startswith(f"{site_url}/")
        address, fragment = urldefrag(link)
        file = site / unquote(address.removeprefix(f"{site_url}/"))
        assert file.is_file(), link
        anchor = unquote(fragment).partition("?")[0]
        if anchor and f'id="{anchor}"' not in content(file):  # only this page's script may make it
            assert address == urldefrag(book_page.url).url, link
            assert book_page.evaluate("id => Boolean(document.getElementById(id))", anchor), link


def test_every_slider_changes_the_picture_and_survives_both_its_ends(book_page):
    for widget in light(book_page, "[data-player]").all():
        widget.locator(".pl-stage").scroll_into_view_if_needed()
        assert widget.locator('input[type="range"]:visible').count()
        assert widget.evaluate(SWEEP) == []


def test_every_handle_changes_the_picture(book_page):
    for widget in light(book_page, "[data-player]").all():
        for handle in widget.locator(".pl-handle").all():
            widget.get_by_label("Réinitialiser").dispatch_event("click")
            handle.evaluate("handle => handle.scrollIntoView({ block: 'center' })")
            before, (x, y) = settled(widget), center(handle)
            book_page.mouse.move(x, y)
            book_page.mouse.down()
            book_page.mouse.move(x + 25, y - 25)
            book_page.mouse.up()
            assert settled(widget) != before


def test_the_player_follows_every_link_of_the_prose(book_page):
    for link in light(book_page, "a.pl-link").all():
        assert link.evaluate(FOLLOW) == {"inSight": True, "notice": ""}, link.get_attribute("href")


def test_each_right_answer_passes_and_each_mistake_gets_its_hint(book_page):
    for spec in book_page.locator("[data-question] > script").all_text_contents():
        check_question(book_page, json.loads(spec))
    assert book_page.locator("mjx-merror").count() == 0


# These come last: by now the page also shows verdicts, hints and solutions, and has fetched their fonts.
def test_it_is_light(book_page, site, site_url, record_property):
    sizes = fetched(book_page, site, site_url)
    record_property("gzipped_bytes", sum(sizes.values()))
    assert "_static/pendule.js" in sizes and sum(sizes.values()) <= MOST_BYTES, sizes
    stills = light(book_page, ".pl-still").evaluate_all("all => all.map((still) => still.src)")
    assert not [name for name in sizes if f"{site_url}/{name}" in stills]
    assert not [name for name in sizes if "fontawesome" in name], "An icon is missing from assets.ICONS."


def test_its_labels_are_french(book_page):
    assert english(book_page) == []


def test_its_figures_are_described_in_words(book_page):
    for text in book_page.evaluate(ALTERNATIVES):
        assert len(text.split()) >= 3 and not re.search(r"\.(png|svg|jpe?g)\b|[0-9a-f]{16}|[\\$]", text), text


def test_it_is_accessible(axe, book_page):
    assert faults(book_page, axe) == []
