"""Python in the page, as a reader meets it: the blank sheet, the cells of a page, and saved work."""

import json
import os
import shutil
import signal
from urllib.parse import urlencode

import psutil
import pytest
from auditing import faults
from coding import code_of, pad_of, press, run, write
from driving import light, settled
from playwright.sync_api import expect

SCRATCH, CHAPTER = "book/brouillon.html", "book/double-pendule/schemas.html"


@pytest.fixture(scope="module")
def scratch(watch, site_url):
    with watch(f"{site_url}/{SCRATCH}", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.asked = []
        page.context.on("request", lambda request: page.asked.append(request.url.rpartition("/")[2]))
        yield page


@pytest.fixture
def sheet(scratch):
    return pad_of(scratch, "#feuille")


def test_python_loads_at_the_first_edit_and_sympy_at_its_first_import(scratch, sheet):
    def packs():
        return sorted(name.partition("-")[0] for name in scratch.asked if name.endswith(".pack"))

    assert not scratch.workers and not packs()
    sheet.get_by_role("textbox").click()
    expect(sheet.get_by_role("progressbar")).to_be_visible()
    expect(sheet.locator(".cm-editor.cm-focused")).to_be_visible()
    expect(run(sheet).locator("svg").first).to_be_visible()
    assert packs() == ["library", "numpy", "python"]
    shown = run(sheet, "print('once')\nimport sympy as sp\nsp.diff(sp.sin(sp.Symbol('x')) ** 2)")
    expect(shown.locator("mjx-container")).to_contain_text("2sin")
    assert shown.locator("pre").inner_text() == "once\n" and packs() == [
        "library",
        "numpy",
        "python",
        "sympy",
    ]


def test_all_of_numpy_is_imported_and_sympy_computes_with_it(sheet):
    code = "import sympy as sp\nx = sp.Symbol('x')\nprint(sp.lambdify(x, sp.cos(x))([0, 0]))"
    expect(run(sheet, f"{code}\nfrom numpy import *\nprint(sqrt(4))")).to_have_text("[1. 1.] 2.0")


def test_integers_are_as_wide_as_on_a_computer(sheet):
    code = "import numpy as np\nprint(np.array([50_000]) ** 2, np.prod(np.arange(1, 15)))"
    expect(run(sheet, code)).to_have_text("[2500000000] 87178291200")


def test_pasted_code_gets_plain_spaces_and_signs_outside_its_texts(scratch, sheet):
    write(sheet, "")
    pasted = "if\xa01:\r\n\ta = 3\u202f\u2212 1\u200b  # l'un\xa0!\n\xa0 \xa0 print('a\xa0\u2212', a)"
    scratch.evaluate("text => navigator.clipboard.writeText(text)", pasted)
    scratch.keyboard.press("ControlOrMeta+v")
    assert code_of(sheet) == "if 1:\n    a = 3 - 1  # l'un\xa0!\n    print('a\xa0\u2212', a)"


def test_a_mechanism_that_the_reader_changes_gives_its_equations_and_its_widget(scratch):
    light(scratch, "#cellule-1").get_by_role("button", name="Modifier").click()
    pad = pad_of(scratch, "#cellule-1")
    code = (
        code_of(pad)
        .replace("slider\n", "slider, spring\n")
        .replace("    gravity", "    spring(x, 30),\n    gravity")
    )
    shown = run(pad, code)
    expect(shown.locator("mjx-container").first).to_contain_text("30")
    widget = shown.locator(".pl-player")
    widget.scroll_into_view_if_needed()
    before = settled(widget)
    widget.get_by_label("Temps", exact=True).fill("300")
    assert settled(widget) != before
    expect(light(scratch, "#cellule-1 > .cell_output")).to_be_hidden()


def test_an_error_is_marked_at_its_line(sheet, scratch, axe):
    run(sheet, "x = 1.5\nprint('<img src=x>')\ny = x^2")
    expect(sheet.locator(".pl-fault")).to_contain_text(
        "Ligne 3\xa0: y = x^2En Python, la puissance s'écrit **"
    )
    expect(sheet.locator(".pl-faulty")).to_have_text("y = x^2")
    expect(sheet.locator(".pl-screen")).to_have_text("<img src=x>")
    assert faults(scratch, axe) == []


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import matplotlib.pyplot as plt", "tracez avec plot"),
        ("from scipy.integrate import odeint", "SciPy n'existe pas"),
        ("while True: print(1)", "50 000 caractères"),
        ("import numpy as np\nnp.ones(200_000_000)", "trop de mémoire"),
        ("def f(): return f()\nf()", "sans fin"),
    ],
)
def test_what_cannot_work_is_stopped_and_explained(sheet, code, said):
    run(sheet, code)
    expect(sheet.locator(".pl-fault")).to_contain_text(said)


def test_a_loop_is_stopped_by_its_deadline_by_force_or_by_the_reader(scratch, sheet):
    # The same requests, with less patience.
    scratch.evaluate("""() => {
        const { postMessage } = Worker.prototype;
        Worker.prototype.postMessage = function (request) {
            const seconds = request.values.source?.includes("hasty") ? 0.3 : 60;
            postMessage.call(this, { ...request, seconds });
        };
    }""")
    run(sheet, "print('hasty')\nwhile True: pass")
    expect(sheet.locator(".pl-fault")).to_contain_text("Ligne 2\xa0: while True: passLe calcul a été arrêté")
    expect(sheet.locator(".pl-screen")).to_have_text("hasty")
    run(sheet, "import itertools  # hasty\nsum(itertools.repeat(0))")
    expect(sheet.locator(".pl-fault")).to_contain_text("ne répondait plus")
    write(sheet, "print('begun')\nwhile True: pass")
    press(sheet, "Exécuter")
    expect(sheet.locator(".pl-screen")).to_have_text("begun")
    press(sheet, "Arrêter")
    expect(sheet.locator(".pl-fault")).to_have_text("Vous avez arrêté le calcul.")
    expect(run(sheet, "6 * 7")).to_have_text("42")


def test_the_keyboard_indents_runs_and_is_never_trapped(scratch, sheet):
    keys = scratch.keyboard
    write(sheet, "")
    keys.type("if 1:\nprint(5)")
    keys.press("Shift+Enter")
    expect(sheet.locator(".pl-screen")).to_have_text("5")
    keys.press("Tab")
    assert code_of(sheet) == "if 1:\n        print(5)"
    for key in ("Escape", "Tab"):
        keys.press(key)
    expect(sheet.get_by_role("button", name="Exécuter")).to_be_focused()
    for key in ("Shift+Tab", "Tab"):
        keys.press(key)
    expect(sheet.get_by_role("button", name="Exécuter")).to_be_focused()


def test_code_from_a_link_or_a_file_waits_and_loses_nothing(scratch, sheet, tmp_path):
    write(sheet, "mine = 'é & +'")
    press(light(scratch, "#feuille"), "Copier le lien")
    link = scratch.evaluate("navigator.clipboard.readText()")
    scratch.evaluate("hash => (location.hash = hash)", "brouillon?" + urlencode({"code": "print('theirs')"}))
    expect(sheet.get_by_role("status")).to_contain_text("n’a pas été exécuté")
    assert code_of(sheet) == "print('theirs')" and not sheet.locator(".pl-screen").inner_text()
    press(sheet, "Rétablir mon texte")
    assert code_of(sheet) == "mine = 'é & +'"
    (file := tmp_path / "td.py").write_bytes("\ufeffa = 'é'\r\nb = 2".encode())
    light(scratch, "#feuille input[type=file]").set_input_files(file)
    expect(sheet.get_by_role("status")).to_contain_text("d’un fichier")
    assert code_of(sheet) == "a = 'é'\nb = 2"
    scratch.goto(link)
    expect(sheet.get_by_role("textbox")).to_have_text("mine = 'é & +'")


def test_a_cell_runs_after_the_earlier_ones_with_their_edits(visit, site_url):
    page = visit(f"{site_url}/{CHAPTER}", width=390, has_touch=True, is_mobile=True)
    cells = light(page, "div.cell:has(> .cell_input)")
    first, second = (
        f"#{cells.filter(has_text=text).first.get_attribute('id')}" for text in ("def F(y)", "def simuler")
    )
    built = light(page, f"{second} > .cell_output").inner_text().strip()
    for cell in (first, second):
        press(light(page, cell), "Modifier et exécuter")
    model, scheme = pad_of(page, first), pad_of(page, second)
    assert run(scheme).inner_text().strip() == built
    write(model, code_of(model).replace("9.8,", "0.0,"))
    assert "au départ : +" in run(scheme).inner_text() and "au départ : -" in built
    write(model, code_of(model) + "\ng = ")
    for key in ("np.", "()"):
        model.get_by_label(f"Taper {key}", exact=True).tap()
    run(scheme)
    expect(model.locator(".pl-faulty")).to_have_text("g = np.()")
    expect(scheme.locator(".pl-fault")).to_contain_text("cellule 1")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def stored(page, text):
    """Waits until the database has this text."""
    page.wait_for_function(
        """(text) => { indexedDB.open("pendule").onsuccess = ({ target }) => {
            target.result.transaction("versions").objectStore("versions").getAll().onsuccess = (event) =>
                (window.texts = event.target.result.map((version) => version.text)); };
            return window.texts?.includes(text); }""",
        arg=text,
        polling=50,
    )


@pytest.fixture(scope="module")
def offline_url(site, serve, tmp_path_factory):
    """The site as a build with no network and no cache leaves it."""
    from pendule.publishing.python import FOLDER, write_python

    folder = tmp_path_factory.mktemp("offline") / "html"
    shutil.copytree(site, folder, copy_function=os.symlink, ignore=shutil.ignore_patterns("python"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PENDULE_CACHE", str(folder.parent / "cache"))
        patch.setattr("pendule.runtime._deno.executable", lambda: str(folder / "no-deno"))
        write_python(folder / FOLDER)
    return serve(folder)


def test_work_survives_a_reload_two_tabs_a_reset_and_another_device(visit, offline_url, tmp_path):
    page = visit(f"{offline_url}/{SCRATCH}")
    sheet = pad_of(page, "#feuille")
    original = code_of(sheet)
    write(sheet, "")
    page.keyboard.type("if x:\ny = 1")
    page.reload()
    expect(sheet.get_by_role("textbox")).to_have_value("if x:\n    y = 1")
    expect(sheet.locator(".pl-kept")).to_contain_text("dans ce navigateur seulement")
    run(sheet)
    expect(sheet.locator(".pl-fault")).to_contain_text("construite sans Python")

    (other := page.context.new_page()).goto(page.url)
    write(pad_of(other, "#feuille"), "second = 2")
    expect(sheet.get_by_role("textbox")).to_have_value("second = 2")
    press(sheet, "Réinitialiser")
    stored(page, None)
    page.reload()
    assert code_of(sheet) == original
    press(sheet, "Versions")
    expect(sheet.locator(".pl-version summary")).to_contain_text(["second = 2", "if x: (2 lignes)"])
    expect(sheet.locator(".pl-version pre")).to_have_text(["second = 2", "if x:\n    y = 1"])
    sheet.locator("summary").last.click()
    press(sheet, "Reprendre cette version")
    expect(pad_of(other, "#feuille").get_by_role("textbox")).to_have_value("if x:\n    y = 1")

    page.goto(f"{offline_url}/book/progression.html")
    expect(page.get_by_text("n’existe que dans ce navigateur")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Exporter")
    expect(page.get_by_text("n’existe que dans ce navigateur")).to_be_hidden()
    content = json.loads(download.value.path().read_text(encoding="utf-8"))
    # As if an earlier edition had had another cell.
    content["work"] += [
        content["work"][0] | {"id": "cell:book/brouillon:0", "text": "<b>gone</b>"},
        {"id": 3},
    ]
    (file := tmp_path / "progression.json").write_text(json.dumps(content))

    away = visit(f"{offline_url}/{SCRATCH}")
    write(pad_of(away, "#feuille"), "newer = 3")
    stored(away, "newer = 3")
    away.goto(f"{offline_url}/book/progression.html")
    away.locator("input[type=file]").set_input_files(file)
    expect(away.get_by_text("Textes illisibles, laissés dans le fichier\xa0: 1")).to_be_visible()
    away.goto(f"{offline_url}/{SCRATCH}")
    expect(light(away, ".pl-stray pre")).to_have_text("<b>gone</b>")
    expect(pad_of(away, "#feuille").get_by_role("textbox")).to_have_value("newer = 3")
    press(pad_of(away, "#feuille"), "Versions")
    expect(pad_of(away, "#feuille").locator(".pl-version")).to_have_count(2)


def test_work_survives_the_death_of_the_browser(browser, offline_url, tmp_path):
    def opened():
        context = browser.browser_type.launch_persistent_context(
            tmp_path / "profile",
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
        )
        context.pages[0].goto(f"{offline_url}/{SCRATCH}")
        return context.pages[0]

    write(pad_of(page := opened(), "#feuille"), "kept = True")
    stored(page, "kept = True")
    ours = [p for p in psutil.Process().children(recursive=True) if str(tmp_path) in " ".join(p.cmdline())]
    for process in ours:
        process.send_signal(signal.SIGKILL)
    assert ours and not psutil.wait_procs(ours, 30)[1]
    expect(pad_of(page := opened(), "#feuille").get_by_role("textbox")).to_have_value("kept = True")
    page.context.close()


def test_an_export_holds_the_work_after_the_browser_has_closed_its_database(visit, offline_url):
    """As Safari does to a tab that sleeps."""
    spy = """const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
        return transaction.apply((window.database = this), given);
    };"""
    page = visit(f"{offline_url}/{SCRATCH}", before=spy)
    write(pad_of(page, "#feuille"), "x = 1")
    stored(page, "x = 1")
    page.goto(f"{offline_url}/book/progression.html")
    expect(page.get_by_text("Textes enregistrés")).to_be_visible()
    page.evaluate("database.close()")
    with page.expect_download() as download:
        press(page, "Exporter")
    assert [each["text"] for each in json.loads(download.value.path().read_bytes())["work"]] == ["x = 1"]


def test_a_browser_that_refuses_to_store_says_so(visit, offline_url):
    refusing = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }"
    sheet = pad_of(visit(f"{offline_url}/{SCRATCH}", before=refusing), "#feuille")
    write(sheet, "x = 1")
    expect(sheet.locator(".pl-kept")).to_contain_text("refuse d’enregistrer")


def test_from_disk_the_editor_works_and_the_page_says_how_to_serve_the_book(visit, site):
    sheet = pad_of(visit((site / SCRATCH).as_uri()), "#feuille")
    sheet.get_by_role("textbox").click()
    expect(sheet.locator(".cm-editor")).to_be_visible()
    run(sheet, "1 + 1")
    expect(sheet.locator(".pl-fault")).to_contain_text("python3 -m http.server")
