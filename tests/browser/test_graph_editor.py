"""The bond-graph editor under a mouse, a finger and a keyboard."""

import itertools
import random
from xml.etree import ElementTree

import pytest
from auditing import english, faults
from graph_editing import BOOK, editor_page, machine
from playwright.sync_api import expect

from pendulum_lib.workshop import model

OSCILLATOR = "Se:F > 1:v > I:m\n1:v > C:1/K\n1:v > R:b\n"
MARKS = {
    "strokes": {"1": "head"},
    "derivative": ["I:m"],
    "faulty": {"nodes": ["R:b"], "bonds": [4], "line": 3},
}
# The ink of each label: a font's box is taller than its letters.
LABELS = """() => [...document.querySelectorAll(".pl-bg-plane text")].map((text) => {
    const { x, width } = text.getBBox();
    const [y, size] = [+text.getAttribute("y"), +text.firstChild.getAttribute("font-size")];
    return { text: text.textContent, x: [x, x + width], y: [y - 0.65 * size, y] };
})"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return editor_page(tmp_path_factory.mktemp("editor"))


@pytest.fixture(scope="module")
def laptop(watch, address):
    with watch(address) as page:
        yield page


@pytest.fixture(scope="module")
def phone(watch, address):
    with watch(address, width=390, has_touch=True, is_mobile=True) as page:
        yield page


def start(page, text="", **options):
    page.evaluate(
        "async (o) => { start(o); for (const _ of 'ab') await new Promise(requestAnimationFrame) }",
        {"text": text, **options},
    )


def text_of(page):
    return page.evaluate("editor.text()")


def node(page, name):
    return page.locator(f'[data-node="{name}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    points = [
        {"x": start[0] + (end[0] - start[0]) * n / 4, "y": start[1] + (end[1] - start[1]) * n / 4}
        for n in range(5)
    ]
    for kind, touches in [("Start", points[:1]), *(("Move", [p]) for p in points[1:]), ("End", [])]:
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


def test_five_taps_and_a_value_make_an_oscillator(phone):
    start(phone)
    expect(phone.get_by_text("Commencez par une jonction")).to_be_visible()
    for kind in ("1", "Se", "I", "C", "R"):
        phone.locator(f'[data-add="{kind}"]').tap()
    assert (text_of(phone), phone.evaluate("changes")) == (OSCILLATOR, 5)
    expect(phone.get_by_role("status")).to_have_text("Ajout de R:b, avec un lien depuis 1:v.")
    phone.get_by_label("Valeur de b").fill("0,5 kN·s/m")
    node(phone, "C:1/K").tap()
    phone.get_by_label("au départ").fill("2 cm")
    phone.keyboard.press("Enter")
    assert model.read(text_of(phone)).values == {"b": 500, "q_v_0": 0.02}
    assert not phone.evaluate("submitted")
    sizes = phone.evaluate(
        """[...document.querySelectorAll(".pl-bg :is(button, input, select, summary):not([hidden])")]
            .map((each) => Math.min(each.offsetWidth, each.offsetHeight))"""
    )
    assert min(sizes) >= 44
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_a_finger_joins_and_moves_nodes_and_still_scrolls_the_page(phone):
    start(phone, "Se:F > 1:v\nI:m\nR:b")
    node(phone, "R:b").tap()
    phone.get_by_role("button", name="Relier").tap()
    node(phone, "1:v").tap()
    swipe(phone, middle(node(phone, "I:m")), middle(node(phone, "1:v")))
    expect(phone.locator("[data-bond]")).to_have_count(3)
    assert text_of(phone) == "Se:F > 1:v > I:m\n1:v > R:b"
    before, (x, y) = phone.evaluate("editor.places()"), middle(node(phone, "Se:F"))
    swipe(phone, (x, y), (x, y + 90))
    expect(phone.get_by_role("status")).to_contain_text("Déplacement")
    assert phone.evaluate("editor.places()") == before | {"Se:F": [before["Se:F"][0], before["Se:F"][1] - 1]}
    assert phone.evaluate("scrollY") == 0
    swipe(phone, (20, 390), (20, 190))
    phone.wait_for_function("scrollY > 100")


def test_moved_nodes_are_saved_until_the_graph_is_tidied(laptop):
    start(laptop, OSCILLATOR)
    automatic, (x, y) = laptop.evaluate("editor.places()"), middle(node(laptop, "Se:F"))
    laptop.mouse.move(x, y)
    laptop.mouse.down()
    laptop.mouse.move(x, y - 90, steps=3)
    laptop.mouse.up()
    document, places = laptop.evaluate("[editor.text(), editor.places()]")
    assert places != automatic
    assert document.startswith(OSCILLATOR + "\n# positions: Se:F ")
    expect(laptop.locator("textarea")).to_have_value(OSCILLATOR)
    start(laptop, document)
    node(laptop, "1:v").dblclick()
    laptop.keyboard.type("w\n")
    assert laptop.evaluate("editor.places()") == {
        name.replace("1:v", "1:w"): at for name, at in places.items()
    }
    press(laptop, "Ranger")
    assert text_of(laptop) == OSCILLATOR.replace("1:v", "1:w")
    for _ in range(2):
        press(laptop, "Annuler")
    assert laptop.evaluate("[editor.text(), editor.places()]") == [document, places]


def test_the_keyboard_does_everything(laptop):
    start(laptop)
    laptop.locator(".pl-bg-board").focus()

    def keys(*names):
        for name in names:
            laptop.keyboard.press(name)
        return text_of(laptop)

    assert keys("1", "e", "i", "Enter", "J", "Enter", "Escape") == "Se:F > 1:v > I:J\n"
    expect(node(laptop, "I:J")).to_be_focused()
    assert keys("Escape", "r", "l", "PageUp", "PageUp", "Enter") == "Se:F > 1:v > I:J\n1:v > R:b\n"
    assert keys("ArrowLeft", "Enter") == "1:v > Se:F\n1:v > I:J\n1:v > R:b\n"
    assert keys("t") == "1:v > TF:r > Se:F\n1:v > I:J\n1:v > R:b\n"
    expect(laptop.get_by_text("Flux côté Se:F = rapport × flux côté 1:v.")).to_be_visible()
    assert "# positions" in keys("Shift+ArrowUp")
    assert keys("Control+z", "Delete") == "Se:F\n1:v > I:J\n1:v > R:b\n"
    assert keys("Control+z", "Control+z", "Control+Shift+Z").startswith("1:v > TF:r > Se:F")
    assert not laptop.evaluate("submitted")


def test_arrows_and_signs_may_be_typed_as_on_paper(laptop):
    start(laptop)
    field = laptop.get_by_label("Texte du graphe")
    field.fill("Se:m·g → 1:v --> I:m×r²  # a → b\nr = 2 cm²\n")
    field.press_sequentially("1:v -> R:b")
    assert text_of(laptop) == "Se:m*g > 1:v > I:m*r**2  # a → b\nr = 2 cm²\n1:v > R:b"
    expect(node(laptop, "R:b")).to_be_visible()


def test_one_history_holds_the_text_and_the_board(laptop):
    start(laptop, "Se:F > 1:v")
    field = laptop.locator("textarea")
    field.click()
    laptop.keyboard.press("Control+End")
    laptop.keyboard.insert_text(" > I:m > ")
    expect(laptop.locator("[data-node]")).to_have_count(3)
    expect(laptop.locator("[data-mark=unreadable]")).to_have_count(1)
    node(laptop, "1:v").click()
    laptop.locator('[data-add="R"]').click()
    expect(laptop.locator("[data-mark=chosen]")).to_have_text("1:v > R:b")
    field.focus()
    for key, text in [("z", "Se:F > 1:v > I:m > "), ("z", "Se:F > 1:v"), ("y", "Se:F > 1:v > I:m > ")]:
        laptop.keyboard.press(f"Control+{key}")
        expect(field).to_have_value(text)
    assert laptop.evaluate("changes") == 5


def test_a_question_s_letters_make_a_label(laptop, axe):
    start(laptop, "1:v", labels=["m", "g", "K", "omega_0"], values=False)
    node(laptop, "1:v").click()
    laptop.locator('[data-add="C"]').click()
    assert text_of(laptop) == "1:v > C:?"
    for name in ("Lettre K", "1/□, prendre l’inverse"):
        press(laptop, name)
    laptop.locator('[data-add="Se"]').click()
    for name in ("Lettre m", "Multiplier par", "Lettre g", "Changer le signe"):
        press(laptop, name)
    assert text_of(laptop) == "1:v > C:1/K\nSe:-m*g > 1:v"
    expect(laptop.get_by_label("Valeur de")).to_have_count(0)
    assert faults(laptop, axe, themes=["light"], scope=".pl-bg") == []


@pytest.mark.parametrize(
    ("label", "shown"),
    [("S/a*g", "(S/a)g"), ("S/(a*g)", "S/(ag)"), ("x/a/b*c", "(x/a/b)c"), ("sin(a/b*t)", "sin((a/b)t)")],
)
def test_a_quotient_that_is_multiplied_is_drawn_in_brackets(laptop, label, shown):
    start(laptop, f"1:v > MSe:{label}")
    expect(laptop.locator(".pl-bg svg text").filter(has_text=shown)).to_have_count(1)


def test_marks_are_told_in_words_and_go_when_stale(laptop, axe):
    start(laptop, OSCILLATOR)
    laptop.evaluate("(marks) => editor.mark(marks)", MARKS)
    node(laptop, "I:m").click()
    expect(node(laptop, "I:m")).to_have_accessible_name("I:m, inertie, en causalité dérivée")
    expect(node(laptop, "R:b")).to_have_accessible_name("R:b, résistance, en défaut")
    expect(laptop.locator("[data-mark=faulty]")).to_have_text("1:v > R:b")
    laptop.get_by_text("Mode d’emploi").click()
    assert faults(laptop, axe, scope=".pl-bg") == english(laptop) == []
    first = laptop.locator('[data-bond="1"]')
    laptop.locator("textarea").fill(OSCILLATOR + "m = 2 kg")
    expect(first).to_have_accessible_name("Lien 1, de Se:F vers 1:v, trait causal à la pointe")
    expect(laptop.locator("[data-mark=faulty]")).to_have_count(0)
    laptop.locator("textarea").fill(OSCILLATOR + "1:v > I:M")
    expect(first).to_have_accessible_name("Lien 1, de Se:F vers 1:v")


def test_what_is_too_large_is_refused_and_nothing_is_lost(laptop):
    start(laptop, OSCILLATOR)
    for text, limit in [("#" * 20_001, "20.000"), ("I:m\n" * 201, "200"), ("1:a>0:b>" * 400, "600")]:
        assert laptop.evaluate("(text) => editor.setText(text)", text) is False
        laptop.locator("textarea").fill(text)
        assert laptop.get_by_role("status").evaluate(f"(e) => /en accepte {limit}/.test(e.textContent)")
        expect(laptop.locator("textarea")).to_have_value(OSCILLATOR)
    assert laptop.evaluate("[editor.text(), changes]") == [OSCILLATOR, 0]


def test_text_stays_text_in_the_page_and_in_the_file(laptop):
    start(laptop, 'Se:a&amp"\x01 > 1:v > I:omega_1 # <img src=x>\n<img src=x onerror=alert(1)>')
    assert laptop.locator("img").count() == 0
    picture = ElementTree.fromstring(file := laptop.evaluate("editor.svg()"))
    assert "I:ω1" in ["".join(text.itertext()) for text in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert "var(" not in file


def test_no_two_labels_overlap(laptop):
    for text in [*BOOK, machine(random.Random(0), 30)]:
        start(laptop, text)
        labels = laptop.evaluate(LABELS)
        assert len(labels) > 5
        for a, b in itertools.combinations(labels, 2):
            assert any(a[k][1] <= b[k][0] + 1 or b[k][1] <= a[k][0] + 1 for k in "xy"), (a, b)
