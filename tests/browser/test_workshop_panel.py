"""The panel of « Atelier », with the real Python behind it. Its tests share one page, and so one Python."""

import pytest
from auditing import faults
from coding import press
from driving import light, player, slider, type_value
from playwright.sync_api import expect

OSCILLATOR = "Se:F > 1:v > I:m\n1:v > C:1/K\n1:v > R:b\nm = 250 g\nK = 50"
RLC = "Se:1 > 1:i > I:L\n1:i > R:2\n1:i > 0:u > C:C\nL = 5 µH\nC = 100 nF"
# Counts the calls, and gives Python next to no time while `hurried`.
WATCH = """
    window.calls = [];
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (call) {
        if (call.target?.endsWith("report")) calls.push([call.values.stage, call.values.text]);
        const isHurried = window.hurried && call.values.stage !== "causality";
        postMessage.call(this, isHurried ? { ...call, seconds: 0.001 } : call);
    };
"""


@pytest.fixture(scope="module")
def page(watch, site_url):
    with watch(f"{site_url}/book/bond-graphs/atelier.html", width=390, before=WATCH) as page:
        yield page


def studied(page, text, tab):
    panel = light(page, ".pl-study")
    light(page, ".pl-bg textarea").fill(text)
    panel.get_by_role("tab", name=tab).click()
    expect(panel).to_have_attribute("aria-busy", "false")
    return panel.get_by_role("tabpanel")


def stroked(page):
    return light(page, '[data-bond][aria-label*="causal"]')


def test_edits_made_while_python_starts_are_answered_once(page):
    held = []
    page.route("**/python.json", lambda route: held.append(route))
    for count in (3, 2, 1, 0):
        light(page, ".pl-bg textarea").fill(OSCILLATOR + "\n1:v > R:c" * count)
        expect(light(page, ".pl-study progress")).to_be_visible()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    page.unroute("**/python.json")
    expect(light(page, ".pl-study mjx-container")).to_have_count(5)
    assert page.evaluate("calls") == [["causality", OSCILLATOR], ["equations", OSCILLATOR]]


def test_the_steps_go_both_ways_on_the_board_up_to_a_conflict(page):
    shown = studied(page, "Sf:a > 1:v > R:r\nSf:b > 1:v", "Causalité")
    expect(shown).to_contain_text("entre Sf:a et Sf:b")
    for name, strokes in (("Pas à pas", 1), ("Suivant", 3), ("Précédent", 1), ("Suivant", 3), ("Suivant", 3)):
        press(shown, name)
        expect(stroked(page)).to_have_count(strokes)
        expect(light(page, '[data-node="1:v"]')).to_be_in_viewport()
    expect(shown.get_by_role("status")).to_contain_text("Étape 3 sur 3")
    assert "en défaut" in light(page, '[data-bond="3"]').get_attribute("aria-label")


def test_a_slider_survives_an_edit_until_its_own_value_changes(page):
    studied(page, OSCILLATOR, "Simulation")
    type_value(player(page, "simulation"), "inertie de I:m", "400")
    studied(page, f"{OSCILLATOR}\nR:c", "Simulation")
    studied(page, f"{OSCILLATOR}\n1:v > R:c", "Simulation")
    expect(page.get_by_label("inertie de I:m, valeur")).to_have_value("400")
    expect(slider(player(page, "simulation"), "c")).to_have_count(1)
    studied(page, OSCILLATOR.replace("250 g", "2 kg"), "Simulation")
    expect(page.get_by_label("inertie de I:m, valeur")).to_have_value("2")


def test_the_transfer_tells_of_a_moved_slider_whose_value_can_enter_the_text(page):
    studied(page, f"{OSCILLATOR} # raideur", "Simulation")
    type_value(player(page, "simulation"), "raideur de C:1/K", "62,5")
    type_value(player(page, "simulation"), "résistance de R:b", "2")
    shown = studied(page, f"{OSCILLATOR} # raideur", "Transfert")
    expect(notice := shown.locator(".pl-study-moved")).to_contain_text("K = 62,5 ; b = 2")
    press(shown, "Reporter dans le texte")
    expect(light(page, ".pl-bg textarea")).to_have_value(
        OSCILLATOR.replace("K = 50", "K = 62,5 # raideur\nb = 2")
    )
    expect(notice).to_be_hidden()


def test_a_circuit_plays_in_microseconds_for_the_duration_chosen(page):
    shown = studied(page, RLC, "Simulation")
    shown.get_by_label("Durée").fill("40 µs")
    shown.get_by_label("Courbe 2").select_option(label="effort de I:L")
    page.keyboard.press("Tab")
    expect(shown.locator(".pl-legend").last).to_contain_text("effort de I:L")
    expect(light(page, ".pl-study")).to_have_attribute("aria-busy", "false")
    expect(player(page, "simulation").locator(".pl-app")).to_have_attribute("aria-busy", "false")
    shown.get_by_label("Temps", exact=True).fill("1000")
    expect(shown.locator(".pl-clock")).to_have_text("40,0\u00a0µs")


def test_a_slow_graph_is_stopped_and_the_next_edit_works(page):
    page.evaluate("window.hurried = true")
    expect(studied(page, f"{RLC}\n0:u > R:R", "Transfert")).to_contain_text("arrêté au bout de 15")
    page.evaluate("window.hurried = false")
    expect(studied(page, RLC, "Transfert")).to_contain_text("Stable")


def test_a_fold_is_filled_when_opened_and_follows_the_edits(page):
    shown = studied(page, RLC, "Transfert")
    shown.locator("summary").press("Enter")
    expect(matrix := shown.locator('[data-tex*="A ="] mtable mtr')).to_have_count(2)
    expect(shown.locator("summary")).to_be_focused()
    studied(page, f"{RLC}\n0:u > I:M", "Transfert")
    expect(matrix).to_have_count(3)


def test_each_tab_fits_a_phone_and_keeps_a_strangers_words_as_text(page, axe):
    junction = "1:$\\href{//x}{y}$`\"'&lt{{"
    text = f"Se:F > {junction} > I:__proto__\n{junction} > I:n\n{junction} > R:a__b # <img src=x> \\(x\\)"
    for tab in ("Causalité", "Équations", "Simulation", "Transfert"):
        shown = studied(page, text, tab)
        expect(shown.locator("mjx-merror, a, img, [data-tone=alert]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert faults(page, axe, scope=".pl-study") == []
    shown = studied(page, "Se:F > 1:v > I:\\(x\\)&lt$a$", "Équations")
    expect(shown).to_contain_text("« \\(x\\)&lt$a$ » est illisible")
