"""Vectors, torsors and matrices in a page: on a phone, by keyboard, in print, and mounted on demand."""

import pytest
from answering import check_question
from auditing import faults
from book_files import static_page
from driving import question
from playwright.sync_api import expect
from sample_questions import spec_of
from sample_solutions import asked, solved

from pendulum_lib.questions import markup

IDS = ["arm-velocity", "turret-dynamic", "arm-inertia", "turret-inertia", "crank-equation", "cart-equation"]
STICKING_OUT = """() => [...document.querySelectorAll(".pl-solution math, .pl-preview math")]
    .filter((formula) => formula.getBoundingClientRect().right
        > formula.closest(".pl-rows, .pl-solution, .pl-preview").getBoundingClientRect().right + 1)
    .map((formula) => formula.textContent)"""
MOUNT = """async (markups) => {
    const { mountQuestion } = await import("./questions/js/question.js");
    window.events = [];
    document.body.addEventListener("pl-progress", ({ detail }) => events.push(detail));
    return markups.map((markup) => mountQuestion(document.body, markup).dataset.kind);
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return static_page(tmp_path_factory.mktemp("spatial"), *map(asked, IDS))


@pytest.fixture
def phone(visit, address):
    return visit(address, width=390, has_touch=True)


def test_each_is_answered_and_its_solution_fits_a_phone(phone, axe):
    for id in IDS:
        check_question(phone, spec_of(asked(id)))
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.evaluate(STICKING_OUT) == []
    assert phone.locator(".pl-wide").evaluate_all("all => all.every(w => w.scrollWidth <= w.clientWidth + 1)")
    expect(question(phone, "arm-inertia").locator(".pl-phone").first).to_be_visible()
    expect(question(phone, "arm-inertia").locator(".pl-page").first).to_be_hidden()
    assert [fault for fault in faults(phone, axe) if "pl-" in fault] == []


def test_a_vector_is_written_with_the_keys_alone(phone):
    velocity = question(phone, "arm-velocity")
    for name in ["λ',", "x1,", "plus", "θ',", "z0,", "vectoriel", "parenthèses", "L,", "plus", "λ,"]:
        velocity.locator(f'.pl-keys [aria-label^="{name}"]').tap()
    field = velocity.get_by_role("textbox")
    field.press("End")
    velocity.get_by_label("x1,").tap()
    expect(field).to_have_value("λ' x1+θ' z0 ∧ (L+λ)x1")
    expect(velocity.locator(".pl-preview")).to_contain_text("∧")
    velocity.get_by_role("button", name="Vérifier").tap()
    expect(velocity.locator(".pl-verdict")).to_have_attribute("data-outcome", "right")
    stored = phone.evaluate("JSON.parse(localStorage['pendule:question:arm-velocity'])")
    assert (stored["version"], stored["status"]) == (1, "solved")


def test_a_matrix_is_filled_by_keyboard_and_mirrors_its_entries(phone):
    matrix = question(phone, "arm-inertia")
    matrix.get_by_label("ligne 1, colonne 1").focus()
    phone.keyboard.type("A2")
    for entry in ["-L", "m2", "B2 + m2(L+lambda)^2", "0", "C2 + m2(L+lambda)^2"]:
        phone.keyboard.press("Tab")
        phone.keyboard.type(entry)
    expect(matrix.locator(".pl-mirror")).to_have_text(["-L", "m2", "0"])
    expect(matrix.locator(".pl-preview msup")).to_have_count(2)
    phone.keyboard.press("Enter")
    expect(matrix.locator(".pl-verdict")).to_contain_text("(1, 2) et (1, 3) sont faux")
    matrix.get_by_label("ligne 1, colonne 2").focus()
    matrix.get_by_label("au carré").tap()
    expect(matrix.locator(".pl-mirror").first).to_contain_text("²")


def test_an_unreadable_answer_is_no_try_and_a_restart_gives_back_the_point(phone):
    torsor = question(phone, "turret-dynamic")
    torsor.get_by_label("Point de réduction").select_option("G2")
    torsor.get_by_label("résultante").fill("m2 x1 y1")
    torsor.get_by_label("résultante").press("Enter")
    expect(torsor.locator(".pl-verdict")).to_have_attribute("data-outcome", "unclear")
    assert phone.evaluate("localStorage.length") == 0
    for _ in range(len(solved("turret-dynamic").hints) + 1):
        torsor.locator(".pl-actions button").nth(1).click()
    torsor.get_by_role("button", name="Recommencer").click()
    expect(torsor.get_by_label("Point de réduction")).to_have_value("A")
    expect(torsor.get_by_label("résultante")).to_have_value("")


@pytest.mark.parametrize("script", [True, False])
def test_in_print_each_part_has_a_line_and_the_steps_show(visit, address, script):
    page = visit(address, width=720, java_script_enabled=script)
    page.emulate_media(media="print")
    matrix = question(page, "arm-inertia")
    expect(matrix.locator(".pl-slot:visible")).to_have_count(6)
    expect(matrix.locator(".pl-steps")).to_be_visible()
    expect(page.locator(":is(.pl-keys, .pl-previews):visible")).to_have_count(0)


def test_markup_is_mounted_on_demand_and_reports_each_try(visit, modules_url):
    page = visit(modules_url)
    ids = ["arm-inertia", "arm-energy", "arm-kinematic", "arm-velocity"]
    kinds = page.evaluate(MOUNT, [markup(id, "", solved(id)) for id in ids])
    assert kinds == ["matrix", "formula", "torsor", "vector"]
    for typed in ("L", "0", "λ' x1 + (L+λ) θ' y1"):
        page.get_by_role("textbox").fill(typed)
        page.get_by_role("textbox").press("Enter")
    assert page.evaluate("events") == [{"id": "arm-velocity", "status": each} for each in ("tried", "solved")]
