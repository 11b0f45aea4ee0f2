"""The page « Atelier » of the built site: its links, its saved graph, its exports, and Python behind it."""

import json
import random
import zlib
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import pytest
from book_files import workshop_examples
from coding import press
from driving import light, player, type_value
from playwright.sync_api import expect

PAGE = "book/bond-graphs/atelier.html"
EXAMPLES = workshop_examples()
MINE, THEIRS = "Sf:V > 0:F > C:c\n0:F > R:mien", "Se:U > 1:i > I:L\n1:i > R:autre"
NO_PYTHON = "delete window.DecompressionStream"
# For each fragment: its text, null, or the refusal.
READ = """async (fragments) => {
    const { textOf } = await import("./widgets/js/graph_link.js");
    return fragments.map((each) => {
        try { return textOf(each) } catch (error) { return { refused: error.message } }
    });
}"""


def link_to(text):
    return f"#graphe?somme={zlib.adler32(text.encode()):x}&texte={quote(text, safe='')}"


def field(page):
    return light(page, ".pl-bg textarea")


def write(page, text):
    field(page).fill(text)
    expect(light(page, ".pl-kept")).to_contain_text("Enregistré")


def downloaded(page, name):
    with page.expect_download() as download:
        press(light(page, "#graphe"), name)
    return download.value.path().read_text(encoding="utf-8")


def test_a_graph_of_the_book_is_opened_changed_studied_and_exported(visit, site_url):
    page = visit(
        f"{site_url}/book/bond-graphs/langage.html", permissions=["clipboard-read", "clipboard-write"]
    )
    (cart := player(page, "chariot")).get_by_text("Autres réglages").click()
    type_value(cart, "masse", "3,5")
    type_value(cart, "allongement initial", "20")
    cart.get_by_role("link", name="Ouvrir ce graphe dans l’atelier").click()
    expect(light(page, ".pl-study-verdict")).to_contain_text("intégrale")
    assert {"F = 10 N", "m = 3,5 kg", "x_0 = 0,2 m"} <= set(field(page).input_value().splitlines())

    # The five gestures of the page.
    press(workshop := light(page, "#graphe"), "Nouveau")
    for kind in ("1", "Se", "I", "C"):
        light(page, f'[data-add="{kind}"]').click()
    light(page, '[data-node="I:m"]').click()
    workshop.get_by_label("Valeur de m").fill("2 kg")
    page.keyboard.press("Enter")
    expect(light(page, "[data-stage=equations] mjx-container").first).to_contain_text("=F−")
    light(page, '[data-add="R"]').click()
    workshop.get_by_role("tab", name="Transfert").click()
    expect(light(page, "[data-stage=linear]")).to_contain_text("Stable")
    workshop.get_by_role("tab", name="Simulation").click()
    expect(light(page, '[data-stage=simulation] input[type=range][name="m"]')).to_have_count(1)

    cells = json.loads(downloaded(page, "Notebook"))["cells"]
    assert any("'m': 2.0" in cell["source"] for cell in cells)
    drawing = ElementTree.fromstring(downloaded(page, "Image SVG"))
    assert drawing.tag == "{http://www.w3.org/2000/svg}svg" and len(list(drawing.iter())) > 20
    press(workshop, "Copier le lien")
    expect(light(page, ".pl-workshop-told")).to_contain_text("Lien copié")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == f"{site_url}/{PAGE}{link_to(field(page).input_value())}"


def test_nothing_that_is_opened_loses_the_readers_graph(visit, site_url):
    page = visit(f"{site_url}/{PAGE}", before=NO_PYTHON)
    expect(field(page)).to_have_value(EXAMPLES["Masse"])
    write(page, MINE)
    for rank in (2, 3):
        page.get_by_label("Ouvrir un exemple").select_option(index=rank)
    press(light(page, ".pl-bg"), "Annuler")
    expect(field(page)).to_have_value(EXAMPLES["Filtre"])
    page.goto(f"{site_url}/{PAGE}{link_to(THEIRS)}")
    page.reload()
    press(workshop := light(page, "#graphe"), "Revoir mon graphe")
    expect(field(page)).to_have_value(MINE)

    # Another tab follows the saved graph, unless it shows a link.
    other, visitor = (page.context.new_page() for _ in range(2))
    other.goto(f"{site_url}/{PAGE}")
    visitor.goto(f"{site_url}/{PAGE}{link_to(EXAMPLES['Deux'])}")
    page.goto(f"{site_url}/{PAGE}{link_to(THEIRS)}")
    expect(field(page)).to_have_value(THEIRS)
    write(page, edited := THEIRS + "\nL = 2 H")
    expect(field(other)).to_have_value(edited)
    expect(visitor.get_by_role("button", name="Revoir mon graphe")).to_be_visible()
    expect(field(visitor)).to_have_value(EXAMPLES["Deux"])
    assert not other.workers
    page.reload()
    expect(field(page)).to_have_value(edited)
    expect(workshop.get_by_role("button", name="Annuler")).to_be_disabled()

    press(workshop, "Versions")
    press(workshop, "Nouveau")
    light(page, ".pl-version summary").click()
    press(workshop, "Reprendre cette version")
    expect(field(other)).to_have_value(MINE)
    expect(field(page)).to_have_value(MINE)
    other.goto(f"{site_url}/book/progression.html")
    expect(light(other, ".pl-version")).to_contain_text(["Graphe de l’atelier"])


@pytest.mark.parametrize(
    ("fragment", "said"),
    [(link_to(THEIRS)[:-3], "coupé"), (link_to("1:v > R:b\n" * 200), "200\u00a0éléments")],
    ids=["cut", "too large"],
)
def test_a_refused_link_says_why_and_starts_nothing(visit, site_url, fragment, said):
    page = visit(f"{site_url}/{PAGE}{fragment}")
    expect(light(page, ".pl-workshop-said")).to_contain_text(said)
    expect(field(page)).to_have_value(EXAMPLES["Masse"])
    expect(page.get_by_role("button", name="Étudier ce graphe")).to_be_visible()
    assert not page.workers


def test_from_disk_it_draws_and_says_why_python_cannot_start(visit, site):
    page = visit((site / PAGE).as_uri() + link_to(THEIRS))
    expect(light(page, '[data-node="R:autre"]')).to_be_visible()
    expect(light(page, ".pl-study")).to_contain_text("depuis le disque")


def test_a_link_gives_its_own_text_or_none(visit, modules_url):
    page, dice = visit(modules_url), random.Random(0)
    texts = ["".join(dice.choices("a1:> \n+%&#=é€𝜔'\"(*).", k=dice.randrange(60))) + "x" for _ in range(50)]
    links = page.evaluate(
        "async (texts) => texts.map((await import('./widgets/js/graph_link.js')).fragmentOf)", texts
    )
    assert links == [link_to(text) for text in texts]
    by_hand = [f"#graphe?{urlencode({'texte': text})}" for text in texts]
    tracked = [f"{link}&utm_source=mail" for link in links]
    assert page.evaluate(READ, [*links, *by_hand, *tracked, "#graphe", "#autre?texte=a"]) == [
        *texts * 3,
        None,
        None,
    ]

    whole = link_to(EXAMPLES["Moteur"])
    damaged = [whole[:end] for end in range(len("#graphe?"), len(whole))]
    damaged += [whole.replace("%3D%2012", "%3D%2021"), whole.replace("%0A", "", 1), whole.replace("%", "%25")]
    assert all("coupé" in answer["refused"] for answer in page.evaluate(READ, damaged))

    sizes = [link_to("€" * 20_000), link_to("a" * 20_001), "#graphe?texte=" + "%" * 200_000]
    longest, *refused = page.evaluate(READ, sizes)
    assert len(longest) == 20_000 and all("20\u00a0000" in answer["refused"] for answer in refused)
