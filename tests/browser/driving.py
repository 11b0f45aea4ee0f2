"""What a reader does to a player or a question, and what the reader sees."""

SNAPSHOT = """player => [
    ...[...player.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
    ...[...player.querySelectorAll("output")].map((output) => output.textContent),
].join()"""
FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def player(page, name):
    found = page.locator(f'[data-player="{name}"]')
    found.locator(".pl-app").scroll_into_view_if_needed()
    return found


def settled(widget):
    """All that a paused player draws and measures, once it has finished computing."""
    seen = None
    for _ in range(300):
        widget.page.evaluate(FRAMES)
        seen, before = widget.evaluate(SNAPSHOT), seen
        if seen == before:
            return seen
    raise AssertionError("The player never holds still.")


def slider(widget, name):
    return widget.locator(f'input[type="range"][name="{name}"]')


def scrub(widget, fraction):
    settled(widget)
    widget.get_by_label("Temps", exact=True).fill(str(round(1000 * fraction)))


def type_value(widget, label, text):
    field = widget.get_by_label(f"{label}, valeur")
    field.fill(text)
    field.press("Enter")


def clock(widget):
    return float(widget.locator(".pl-clock").inner_text().split()[0].replace(",", "."))


def center(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def question(page, id):
    return page.locator(f'[data-question="{id}"]')


def answer(asked, typed):
    """Types an answer, and gives the verdict."""
    field = asked.get_by_role("textbox")
    field.fill(typed)
    field.press("Enter")
    return asked.locator(".pl-verdict")


def tick(asked, options):
    for rank, box in enumerate(asked.locator(".pl-option input").all()):
        if rank in options or box.get_attribute("type") == "checkbox":
            box.set_checked(rank in options)
    asked.get_by_role("button", name="Vérifier").click()
    return asked.locator(".pl-verdict")
