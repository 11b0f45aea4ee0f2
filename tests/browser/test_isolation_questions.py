"""An isolation in a page: by touch, by keyboard and in print."""

import pytest
from answering import check_question
from auditing import faults
from book_files import static_page
from driving import question
from playwright.sync_api import expect
from sample_questions import isolated_arm, spec_of


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return static_page(tmp_path_factory.mktemp("isolation"), isolated_arm())


@pytest.fixture
def phone(visit, address):
    return visit(address, width=390, has_touch=True)


def test_each_hint_is_given_and_all_fits_a_phone(phone, axe):
    check_question(phone, spec_of(isolated_arm()))
    assert [fault for fault in faults(phone, axe) if "pl-" in fault] == []


def test_the_unknowns_follow_each_touch(phone):
    asked = question(phone, "bras")
    left = asked.locator("[data-unknown]:visible")
    asked.get_by_label("Isoler 1").tap()
    expect(left).to_have_count(12)
    asked.get_by_label("Isoler 2").tap()
    expect(asked.locator(".pl-border")).to_contain_text("pivot 0–1, moteur 0–1, pesanteur sur 2.")
    expect(asked.locator(".pl-crossing")).to_have_count(3)
    asked.get_by_label("TMD").tap()
    asked.get_by_role("button", name="Vérifier").tap()
    expect(asked.locator(".pl-verdict")).to_contain_text("Choisissez un point et un axe")
    assert phone.evaluate("localStorage.length") == 0
    asked.get_by_label("z0 ou z1").tap()
    asked.get_by_label("G", exact=True).tap()
    expect(left).to_have_text(["X01", "Y01", "C"])
    asked.get_by_label("O", exact=True).tap()
    expect(left).to_have_text(["C"])
    asked.get_by_role("button", name="Vérifier").tap()
    stored = phone.evaluate("JSON.parse(localStorage['pendule:question:bras'])")
    assert (stored["version"], stored["status"]) == (1, "solved")
    asked.get_by_role("button", name="Recommencer").tap()
    expect(asked.locator(":checked, [aria-checked=true], .pl-crossing")).to_have_count(0)


def test_the_keyboard_alone_answers(phone):
    asked = question(phone, "bras")
    asked.get_by_label("Isoler 1").focus()
    solids, theorem, point = ["Space", "Tab", "Enter"], ["Tab", "ArrowRight"], ["Tab", "Space"]
    for key in [*solids, *theorem, *point, "Tab", "ArrowRight", "ArrowRight", "Enter"]:
        phone.keyboard.press(key)
    expect(asked.locator(".pl-verdict")).to_have_attribute("data-outcome", "right")


def test_print_keeps_the_graph_the_choices_and_the_solution(phone):
    asked = question(phone, "bras")
    asked.get_by_label("Isoler 1").tap()
    phone.emulate_media(media="print")
    expect(asked.locator(".pl-board svg:visible, .pl-chips:visible")).to_have_count(4)
    expect(asked.locator(".pl-remaining")).to_be_hidden()
    expect(asked.get_by_text("Pourquoi ce choix")).to_be_visible()
