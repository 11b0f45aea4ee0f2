"""What a reader does to a player or a question, and what the reader sees."""

import csv

import numpy as np

from pendulum_lib.workshop.values import quantity

FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
TYPESET = "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }"
SETTLED = """async (player) => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    do await frame();
    while (player.querySelector(".pl-app").ariaBusy === "true");
    const digest = (canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        let sum = 0;
        for (const x of new Int32Array(data.buffer)) sum = (Math.imul(sum ^ (sum >>> 15), 31) + x) | 0;
        return sum;
    };
    const readouts = [...player.querySelectorAll("output")].map((output) => output.textContent);
    return [...[...player.querySelectorAll("canvas")].map(digest), ...readouts].join();
}"""


def light(page, selector):
    """Leaves out shadow trees: at each action, Playwright would look for one in every glyph of the page."""
    return page.locator(f"css:light={selector}")


def player(page, name):
    page.evaluate(TYPESET)  # or the player would move under the pointer, or out of sight, where it sleeps
    found = light(page, f'[data-player="{name}"]')
    found.locator(".pl-app").scroll_into_view_if_needed()
    return found


def settled(widget):
    """All that a paused player draws and measures, once it has finished computing."""
    return widget.evaluate(SETTLED)


def slider(widget, name):
    return widget.locator(f'input[type="range"][name="{name}"]')


def scrub(widget, fraction):
    settled(widget)
    widget.get_by_label("Temps", exact=True).fill(str(round(1000 * fraction)))


def type_value(widget, label, text):
    field = widget.get_by_label(f"{label}, valeur")
    field.fill(text)
    field.press("Enter")


def use_tool(widget, label):
    """One of those in the menu."""
    widget.get_by_label("Comparer, partager, enregistrer").click()
    widget.get_by_role("button", name=label, exact=True).click()


def clock(widget):
    return quantity(widget.locator(".pl-clock").inner_text())[0]


def center(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def question(page, id):
    return light(page, f'[data-question="{id}"]')


def answer(asked, typed):
    """Types an answer, and gives the verdict."""
    field = asked.get_by_role("textbox")
    field.fill(typed)
    field.press("Enter")
    return asked.locator(".pl-verdict")


def tick(asked, options):
    boxes = asked.locator(".pl-option input")
    states = boxes.evaluate_all("all => all.map((box) => [box.type, box.checked])")
    for rank, (kind, checked) in enumerate(states):
        if rank in options or (checked and kind == "checkbox"):
            boxes.nth(rank).set_checked(rank in options)
    asked.get_by_role("button", name="Vérifier").click()
    return asked.locator(".pl-verdict")


def saved_table(widget):
    """The columns of its CSV, by their titles."""
    with widget.page.expect_download() as download:
        use_tool(widget, "Enregistrer les courbes (CSV)")
    rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines(), delimiter=";")
    return {
        title: np.array([float(cell.replace(",", ".")) for cell in cells if cell])
        for title, *cells in zip(*rows, strict=True)
    }
