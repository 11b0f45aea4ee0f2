"""A question in a page, as a student uses it."""

import re
from math import radians, sin

import pytest
from book_files import static_page
from driving import answer, question
from playwright.sync_api import expect
from sample_questions import acceleration, moment, race


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return static_page(tmp_path_factory.mktemp("questions"), acceleration(), moment(), race(several=True))


def test_an_unreadable_answer_is_not_counted_and_a_wrong_one_is(visit, address):
    asked = question(visit(address), "acceleration")
    expect(answer(asked, "2/3 g sin(beta)")).to_contain_text("non comptée")
    expect(asked.locator(".pl-badge")).to_be_hidden()
    expect(answer(asked, "g sin α")).to_have_text("Pas encore. Il roule : il ne glisse pas.")
    expect(asked.locator(".pl-badge")).to_have_text("À reprendre")
    expect(answer(asked, "2g sin α/3")).to_contain_text("Juste")
    asked.page.reload()
    expect(asked.locator(".pl-badge")).to_have_text("Réussie")
    answer(asked, "g")
    expect(asked.locator(".pl-badge")).to_have_text("Réussie")


def test_hints_come_one_at_a_time_then_the_solution(visit, address):
    asked = question(visit(address), "acceleration")
    solution = asked.locator(".pl-solution")
    for shown, label in enumerate(["Indice 1/2", "Indice 2/2", "Solution"]):
        expect(asked.locator(".pl-tip:visible")).to_have_count(shown)
        expect(solution).to_be_hidden()
        asked.get_by_role("button", name=label).click()
    expect(solution).to_be_focused()
    answer(asked, "2/3 g sinα")
    expect(asked.locator(".pl-badge")).to_have_text("Réussie avec aide")
    asked.get_by_role("button", name="Recommencer").click()
    expect(solution).to_be_hidden()
    answer(asked, "2/3 g sinα")
    expect(asked.locator(".pl-badge")).to_have_text("Réussie")


def test_other_values_have_another_answer(visit, address):
    asked = question(visit(address), "moment")
    expect(answer(asked, "224 mN·m")).to_contain_text("Juste")
    for _ in range(3):
        before = asked.locator(".pl-datum").all_inner_texts()
        asked.get_by_role("button", name="Autres valeurs").click()
        data = asked.locator(".pl-datum").all_inner_texts()
        assert data != before
        g, m, R, alpha = (float(re.match(r"[\d,]+", text)[0].replace(",", ".")) for text in data)
        torque = m * g * R / 100 * sin(radians(alpha)) / 3
        expect(answer(asked, f"{3 * torque} Nm")).to_contain_text("Il accélère")
        expect(answer(asked, f"{torque} Nm")).to_contain_text("Juste")
        shown = asked.locator(".pl-expected").inner_text().split()[0]
        assert float(shown.replace(",", ".")) == pytest.approx(torque, rel=1e-3)


def test_a_finger_writes_a_formula_with_the_keys_and_sees_how_it_is_read(visit, address):
    asked = question(visit(address, width=390, has_touch=True, is_mobile=True), "acceleration")
    field = asked.get_by_role("textbox")
    field.fill("2")
    for key in ("g, pesanteur", "sin, sinus", "α, pente"):
        asked.get_by_role("button", name=key, exact=True).tap()
    expect(field).to_be_focused()
    field.press("End")
    field.press_sequentially("/3")
    expect(field).to_have_value("2 g sin(α)/3")
    parts = asked.locator(".pl-preview mfrac > *").all_text_contents()
    assert ["".join(part.split()) for part in parts] == ["2gsin(α)", "3"]


def test_all_of_it_works_by_keyboard_and_verdicts_are_announced(visit, address):
    page = visit(address)
    for key in ("Tab", "2", "Tab", "Enter", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(question(page, "acceleration").get_by_role("textbox")).to_have_value("2 g m")

    asked = question(page, "course")
    asked.get_by_role("checkbox").first.focus()
    for key in ("Tab", "Space", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    announced = asked.get_by_role("status").first
    expect(announced).to_contain_text("Il reste au moins une bonne réponse")
    expect(asked.locator(".pl-why:visible")).to_have_text(["Oui. Sa masse est près."])
    for key in ("Shift+Tab", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(announced).to_contain_text("Juste")
    expect(asked.locator(".pl-why:visible")).to_have_count(3)


@pytest.mark.parametrize("name", ["acceleration", "moment"])
def test_what_is_typed_stays_text(visit, address, name):
    asked = question(visit(address), name)
    for typed in ("<img src=x onerror='window.ran=1'>", "1 <img>", "window.ran=1", "open()"):
        expect(answer(asked, typed)).not_to_contain_text("Juste")
        assert asked.locator("img").count() == 0
    assert asked.page.evaluate("window.ran") is None


def test_in_print_the_controls_give_way_to_the_solution(visit, address):
    page = visit(address)
    page.emulate_media(media="print")
    expect(page.locator("button:visible")).to_have_count(0)
    expect(page.locator(".pl-solution:visible")).to_have_count(3)


def test_without_javascript_the_solution_unfolds(visit, address):
    asked = question(visit(address, java_script_enabled=False), "moment")
    expect(asked.locator(".pl-solution")).to_be_hidden()
    asked.get_by_text("Voir la solution").click()
    expect(asked.locator(".pl-expected")).to_be_visible()
