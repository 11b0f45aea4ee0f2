"""The reader's main paths in Firefox and in WebKit. Each starts once, and its tests share its storage."""

import json

import pytest
from answering import FILL, ISOLATE, PLACE_STROKES, specs_in
from assignments import filled_in
from course_folder import NAME
from other_browsers import Reader, firefox, webkit, witnessed
from selenium.webdriver import Keys

CHAPTER = "book/pfd/exercice-03-cylindre"
WIDGET, SHEET = "[data-player=cylindre]", "#feuille .pl-pad"
IN_VIEW = (
    "const { top, bottom } = arguments[0].getBoundingClientRect(); return top >= 0 && bottom <= innerHeight"
)
COLOURS = """const { width, height } = arguments[0];
    const { data } = arguments[0].getContext("2d").getImageData(0, 0, width, height);
    return new Set(new Uint32Array(data.buffer)).size"""


@pytest.fixture(scope="module", params=[firefox, webkit])
def session(request, site):
    with witnessed(site) as (address, faults), request.param() as driver:
        yield Reader(driver, address), faults


@pytest.fixture
def reader(session):
    reader, faults = session
    faults.clear()
    yield reader
    assert not reader.script("return document.querySelectorAll('.pl-failed, mjx-merror').length")
    assert faults == []


def first(site, page, kind):
    spec = next(spec for spec in specs_in(site, page) if spec["kind"] == kind)
    return spec, f"#question-{spec['id']}"


def judged(reader, asked, how, *values):
    """With one of the scripts that answer in Chromium."""
    return reader.script(f"return ({how})(...arguments)", reader.reach(asked), *values)


def test_a_chapter_has_its_maths_and_a_widget_that_plays_slides_and_follows_links(reader):
    reader.open(f"{CHAPTER}.html#cylindre?alpha=15deg")
    reader.see("article p mjx-container")
    field = reader.reach(f"{WIDGET} [aria-label='pente, valeur']")
    reader.until(lambda: field.get_property("value") == "15")
    reader.click("a.pl-link", "Un degré de plus")
    reader.until(lambda: field.get_property("value") == "42")
    reader.reach(f"{WIDGET} input[type=range][name=alpha]").send_keys(Keys.HOME)
    reader.see(f"{WIDGET} .pl-regime", "roule sans glisser")
    reader.type(f"{WIDGET} [aria-label='pente, valeur']", "30\n")
    reader.see(f"{WIDGET} output", "3,270")  # 2 g sin α / 3
    reader.reach(f"{WIDGET} [aria-label=Temps]").send_keys(Keys.HOME)
    start = (clock := reader.see(f"{WIDGET} .pl-clock")).text
    reader.click(f"{WIDGET} .pl-play", "Lecture")
    reader.until(lambda: clock.text != start)
    scene = reader.see(f"{WIDGET} canvas")
    assert scene.size["height"] > 150 and reader.script(COLOURS, scene) > 50


def test_questions_of_each_kind_then_one_whose_code_drives_its_widget(reader, site):
    reader.open(f"{CHAPTER}.html")
    asked = "#question-cylindre-acceleration"
    reader.type(f"{asked} input", "g sin α\n")
    reader.see(f"{asked} .pl-verdict[data-outcome=wrong]", "glaçon")
    reader.type(f"{asked} input", "2g sin(alpha)/3\n")
    reader.see(f"{asked} .pl-verdict[data-outcome=right]")
    reader.see(f"{asked} .pl-preview mjx-mfrac")
    spec, asked = first(site, CHAPTER, "number")
    reader.type(
        f"{asked} input", judged(reader, asked, "(e) => e.querySelector('.pl-expected').textContent") + "\n"
    )
    reader.see(f"{asked} .pl-verdict[data-outcome=right]")
    spec, asked = first(site, CHAPTER, "choice")
    for box, is_right in zip(
        reader.reach(asked).find_elements("css selector", ".pl-option"), spec["correct"], strict=True
    ):
        if is_right:
            box.click()
    reader.click(f"{asked} .pl-check")
    reader.see(f"{asked} .pl-verdict[data-outcome=right]")
    for kind in ("vector", "torsor"):
        spec, asked = first(site, CHAPTER, kind)
        assert [judged(reader, asked, FILL, parts) for parts in (spec["mistakes"][0], spec["answer"])] == [
            "wrong",
            "right",
        ]
    spec, asked = first(site, CHAPTER, "isolation")
    right = next(
        [row + 1, column]
        for row, outcomes in enumerate(spec["table"])
        for column, outcome in enumerate(outcomes)
        if spec["outcomes"][outcome]["mistake"] is None
    )
    assert judged(reader, asked, ISOLATE, [*right, spec["axes"]]) == "right"

    asked = "#question-cylindre-code-coulomb"
    rolls = "    a = 2 * g * np.sin(alpha) / 3\n    return [a, a / R, m * a / 2]"
    reader.run(f"{asked} .pl-pad", f"def cylindre(alpha, m, R, fs, fk, g):\n{rolls}")
    reader.see(f"{asked} .pl-verdict", "roule toujours")
    reader.reach(f"{asked} .pl-player canvas")
    reader.see(f"{asked} .pl-player output", "5,010 m/s² (exact : 5,938 m/s²)")


def test_search_lands_on_its_passage_and_workers_draw_the_map(reader):
    reader.open("book/sources.html")
    reader.click(".search-button")
    reader.type("dialog[open] input", "fractales")
    reader.leave("document.activeElement.form.requestSubmit()")
    reader.leave("document.querySelector('.pl-results p a[href*=chaos]').click()")
    found = reader.see("mark.pl-quoted", "fractale")
    reader.until(lambda: reader.script(IN_VIEW, found))
    canvas = reader.reach("[data-player=carte] canvas.pl-choosable")
    reader.until(
        lambda: (
            reader.reach("[data-player=carte] canvas.pl-choosable") and reader.script(COLOURS, canvas) > 100
        )
    )
    reader.see("[data-player=carte] .pl-survey strong", "Retournement : 2,2 s")


def test_a_sheet_is_hidden_and_causal_strokes_are_placed(reader, site):
    reader.open(f"{(page := 'book/revisions/bond-graphs')}.html")
    reader.click(".pl-hiding button")
    reader.click(".pl-cover")
    reader.see(".pl-hiding", "Encore")
    spec, asked = first(site, page, "strokes")
    assert judged(reader, asked, PLACE_STROKES, spec["answer"])[-2:] == ["wrong", "right"]


def test_python_runs_explains_stops_and_keeps_the_code(reader):
    reader.open("book/brouillon.html")
    reader.run(SHEET, "import numpy as np\nprint(np.linalg.det([[1, 2], [3, 5]]).round())")
    reader.see(f"{SHEET} .pl-screen", "-1.0")
    reader.run(SHEET, "import sympy as sp\nsp.diff(sp.sin(sp.Symbol('x')) ** 2)")
    reader.see(f"{SHEET} .pl-screen mjx-container", "2sin")
    reader.run(SHEET, "x = 1.5\ny = x^2")
    reader.see(f"{SHEET} .pl-fault", "la puissance s'écrit **")
    reader.see(f"{SHEET} .pl-faulty", "y = x^2")
    reader.run(SHEET, "def f(): return f()\nf()")
    reader.see(f"{SHEET} .pl-fault", "sans fin")
    reader.run(SHEET, code := "print('parti')\nwhile True: pass")
    reader.see(f"{SHEET} .pl-screen", "parti")
    reader.click(f"{SHEET} button", "Arrêter")
    reader.see(f"{SHEET} .pl-fault", "Vous avez arrêté")
    reader.leave("location.reload()")
    reader.until(lambda: reader.see(f"{SHEET} textarea").get_property("value") == code)


def test_the_workshop_opens_a_link_and_keeps_an_edit(reader):
    reader.open("book/bond-graphs/atelier.html#graphe?texte=Se%3AF%20%3E%201%3Av%20%3E%20I%3Am")
    reader.click('[data-node="1:v"]')
    reader.click('[data-add="R"]')
    reader.see(".pl-workshop .pl-kept", "Enregistré")
    reader.leave("location.reload()")
    reader.see('[data-node="R:b"]')


def test_an_assignment_is_checked_in_its_page_and_downloaded(reader):
    [answer] = (cell.source for cell in filled_in(NAME).cells if cell.get("id") == "q1-reponse")
    reader.open(f"book/devoirs/{NAME}.html")
    reader.run(f"#{NAME}-q1-reponse .pl-pad", answer)
    reader.see(f"#{NAME}-q1-verticale .pl-mark", "Réussi")
    reader.click(f"#{NAME}--copie button", "Télécharger ma copie")
    assert answer in ["".join(cell["source"]) for cell in json.loads(reader.saved())["cells"]]


def practise(reader):
    """Gets one exercise right, then opens « Ma progression », which must show it."""
    reader.open("book/entrainement.html#ex-rt-telescopique-vitesse-b")
    reader.see(".pl-given svg")
    reader.type(".pl-exercise input", "λ' x1 + λ θ' y1\n")
    reader.see(".pl-exercise .pl-verdict[data-outcome=right]")
    reader.open("book/progression.html")
    return reader.see(".pl-gauge", "Exercices d’entraînement réussis1 sur")


def test_practice_counts_and_an_export_brings_back_what_was_cleared(reader, tmp_path):
    practise(reader)
    reader.click(".pl-progress button", "Exporter")
    (file := tmp_path / "progression.json").write_text(reader.saved(), encoding="utf-8")
    reader.script("window.confirm = () => true")
    reader.click(".pl-progress button", "Tout effacer")
    reader.see(".pl-gauge", "Exercices d’entraînement réussis0 sur")
    reader.driver.find_element("css selector", ".pl-progress input").send_keys(str(file))
    reader.see(".pl-gauge", "Exercices d’entraînement réussis1 sur")


def test_from_disk_results_and_code_reach_the_report_and_a_cleared_result_stays_so(reader, site):
    reader = Reader(reader.driver, site.as_uri())
    reader.open("book/brouillon.html")
    reader.run(SHEET, "print('sur disque')")
    reader.see(f"{SHEET} .pl-fault", "depuis le disque")
    reader.see(f"{SHEET} .pl-kept", "Enregistré")
    if reader.driver.name == "firefox":  # the shared file's database takes a moment to create
        reader.driver.switch_to.frame(0)
        reader.until(lambda: reader.script("return window.eval('$live_work').versionsUnder('scratch')"))
        reader.driver.switch_to.default_content()
    practise(reader)
    reader.see(".pl-progress details", "sur disque")
    reader.script("window.confirm = () => true")
    reader.click(".pl-progress button", "Tout effacer")
    reader.open("book/entrainement.html")
    reader.see(".pl-chooser", "Réussis : 0 sur")
    reader.open("book/progression.html")
    reader.see(".pl-progress details", "sur disque")
    reader.see(".pl-gauge", "Exercices d’entraînement réussis0 sur")
