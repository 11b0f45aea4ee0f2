"""« S'entraîner », as a student uses it."""

import json
import re
import shutil

import pytest
from answering import check_question
from auditing import faults
from book_files import ROOT
from driving import answer, light
from playwright.sync_api import expect

SPEED, SPEED_ANSWER = "ex-rt-telescopique-vitesse-b", "λ' x1 + λ θ' y1"
NEXT = """async ([records, seen]) => {
    const { next } = await import("./choosing.js");
    const pool = [..."abcde"].map((id) => ({ id, sheet: id }));
    const offered = seen.map((id) => pool.find((each) => each.id === id));
    return next(pool, records, offered).id;
}"""


@pytest.fixture
def opened(visit, site_url):
    return lambda address="", **options: visit(f"{site_url}/book/entrainement.html{address}", **options)


def asked(page, id=None):
    found = light(page, ".pl-exercise [data-question]")
    expect(found).to_have_attribute("data-question", id or re.compile("^ex-"))
    return found


def another(page):
    before = asked(page).get_attribute("data-question")
    page.get_by_role("button", name="Exercice suivant").press("Enter")
    expect(asked(page)).not_to_have_attribute("data-question", before)
    return asked(page).get_attribute("data-question")


def test_a_journey_on_a_phone(opened, site_url):
    page = opened(width=390)
    page.get_by_label("Niveau").select_option(label="Entraînement")
    page.get_by_label("Mécanisme").select_option("rt")
    page.get_by_role("button", name="Tirer un exercice").press("Enter")
    first = asked(page).get_attribute("data-question")
    assert re.match("ex-rt-.*-(vitesse|acceleration|cinematique)", first) and page.url.endswith(f"#{first}")
    expect(light(page, ".pl-exercise")).to_be_focused()
    expect(light(page, ".pl-given svg.pl-diagram")).to_have_count(3)
    diagram, field = light(page, ".pl-schematic svg").bounding_box(), asked(page).locator("input").first
    assert field.bounding_box()["y"] - diagram["y"] - diagram["height"] < 300

    for field in asked(page).get_by_role("textbox").all():
        field.fill("0")
    field.press("Enter")
    expect(asked(page).locator(".pl-verdict")).to_have_attribute("data-outcome", "wrong")
    expect(light(page, ".pl-chooser")).to_contain_text("À reprendre : 1")
    second = another(page)
    assert another(page) == first
    page.go_back()
    asked(page, second)
    page.go_forward()
    check_question(page, json.loads(asked(page, first).locator("script").text_content()))
    expect(asked(page).locator(".pl-steps")).to_contain_text("Vérification")

    page.goto(f"{site_url}/book/progression.html")
    total = page.locator(".pl-gauge", has_text="Exercices d’entraînement réussis")
    expect(total.locator("b")).to_have_text(re.compile(r"^1 sur \d{4}$"))
    expect(total).to_be_in_viewport()
    total.get_by_role("link").click()
    # A chapter may bear the name of a skill.
    training = page.get_by_role("region", name="Entraînement")
    line = training.locator(".pl-gauge", has_text="Vitesses et accélérations")
    expect(line).to_be_in_viewport()
    expect(line.locator("b")).to_have_text(re.compile(r"1 sur \d{3}"))
    assert page.locator(f'a[href*="{first}"]').count() == 0
    training.get_by_role("link", name="Lois entrée-sortie").click()
    asked(page, re.compile("-rapport-"))
    page.go_back()
    expect(line).to_be_visible()


@pytest.mark.parametrize(
    "id",
    [
        "ex-rr3d-radar-liaison-2",
        "ex-solide-agitateur-matrice-ensemble-a",
        "ex-boucle-table-vibrante-loi-1",
        "ex-epi-visseuse-inertie-1",
        "ex-tr-tamis-demarche-1",
    ],
)
def test_each_kind_fits_a_phone_with_its_solution(opened, axe, id):
    page = opened(f"#{id}", width=390)
    check_question(page, json.loads(asked(page, id).locator("script").text_content()))
    assert light(page, "mjx-merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    if "liaison" in id:
        assert faults(page, axe) == []


def test_it_works_from_disk_and_loads_one_mechanism(visit, site):
    page = visit(f"{(site / 'book/entrainement.html').as_uri()}")
    requests = []
    page.on("request", lambda request: "/practice/" in request.url and requests.append(request.url))
    page.evaluate(f"location.hash = '{SPEED}'")
    expect(answer(asked(page, SPEED), SPEED_ANSWER)).to_have_attribute("data-outcome", "right")
    assert len(requests) == 1


def test_an_unknown_address_is_explained_and_stays_text(opened):
    page = opened("#ex-<b>perdu</b>")
    notice = light(page, ".pl-practice > .pl-verdict")
    expect(notice).to_contain_text(re.compile("perdu.*ne désigne aucun exercice"))
    assert notice.locator("b").count() == 0
    page.get_by_role("button", name="Tirer un exercice").click()
    asked(page)
    expect(notice).to_be_empty()


def test_a_mechanism_that_cannot_be_loaded_is_tried_again(opened):
    page = opened()
    page.route("**/practice/*", lambda route: route.fulfill(content_type="text/javascript", body=""), times=1)
    page.evaluate(f"location.hash = '{SPEED}'")
    expect(light(page, ".pl-practice > .pl-verdict")).to_contain_text("pas pu être chargé")
    page.evaluate("location.hash = 'ex-rt-telescopique-energie'")
    asked(page, "ex-rt-telescopique-energie")


def test_no_choice_leaves_the_student_without_an_exercise(opened):
    page = opened()
    page.get_by_label("Mécanisme").select_option("rt")
    page.get_by_label("Compétence").select_option("C2-06")
    expect(page.get_by_label("Mécanisme")).to_have_value("")
    assert page.locator('option[value="rt"]').get_attribute("disabled") is not None


def test_what_was_missed_comes_first_then_what_is_new(visit, serve, tmp_path):
    shutil.copy(ROOT / "pendulum_lib/practice/js/choosing.js", tmp_path)
    (tmp_path / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    page = visit(f"{serve(tmp_path)}/index.html")
    statuses = {"a": "tried", "b": "tried", "c": "solved", "d": "helped"}
    records = {id: {"status": statuses[id], "updated": f"2026-01-0{9 - i}"} for i, id in enumerate(statuses)}
    seen = []
    for _ in range(7):
        seen.append(page.evaluate(NEXT, [records, seen]))
    assert "".join(seen) == "babaedc"


def test_the_results_of_the_whole_bank_can_be_exported_and_imported(visit, site_url):
    page, other = (visit(f"{site_url}/book/progression.html") for _ in range(2))
    count = page.evaluate(
        """() => {
            const { practice, chapters } = JSON.parse(document.querySelector("[data-progress] script").text);
            const book = chapters.flatMap(({ questions }) => questions.map(({ id }) => id));
            const ids = [...book, ...practice.flatMap((skill) => skill.ids)];
            const now = new Date().toISOString();
            const record = JSON.stringify({ version: 1, status: "helped", updated: now, seen: now });
            for (const id of ids) localStorage.setItem(`pendule:question:${id}`, record);
            return ids.length;
        }"""
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="Exporter").click()
    other.locator("input[type=file]").set_input_files(download.value.path())
    expect(other.locator(".pl-progress").get_by_role("status")).to_contain_text(f"importés : {count}.")
    assert count > 1000 and download.value.path().stat().st_size < 500_000
