"""Widgets in a real JupyterLab, with a real kernel."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from coding import checked
from driving import answer, question, slider, type_value
from lab_server import jupyterlab, use_myst
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(home := tmp_path_factory.mktemp("lab")) as address:
        yield home, lambda name: address(f"lab/workspaces/{name}/tree/{name}.ipynb")


@pytest.fixture
def notebook(lab, browser, request):
    """Opens a notebook of these cells, or this file. Gives the page, and a function that runs one cell."""
    home, address = lab
    name = request.node.name.replace("_", "")[:40]
    page = browser.new_page(viewport={"width": 1280, "height": 2000}, reduced_motion="reduce")
    page.set_default_timeout(60_000)

    def run(index):
        page.locator(".jp-Notebook .jp-Cell .jp-InputPrompt").nth(index).click()
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => null)")
        return page.locator(".jp-Notebook .jp-Cell").nth(index)

    def open_notebook(*cells, file=None, myst=True):
        if file:
            shutil.copy(file, home / f"{name}.ipynb")
        else:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            made = nbformat.v4.new_notebook(cells=list(cells), metadata=kernel)
            nbformat.write(made, home / f"{name}.ipynb")
        use_myst(home, myst)
        page.goto(address(name))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        return page, run

    yield open_notebook
    page.close()


def test_jupyterlab_accepts_every_extension():
    listing = [sys.executable, "-m", "jupyterlab.labextensions", "list"]
    said = subprocess.check_output(listing, stderr=subprocess.STDOUT, text=True)
    assert "jupyterlab-myst" in said and "not compatible" not in said


def test_the_player_is_live_and_in_step_with_python(notebook):
    code, markdown = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    page, run = notebook(
        code(
            "import ipywidgets\nfrom pendulum_lib import play, systems\n"
            "player = play(systems.double_pendulum(), name='p')\n"
            "mass = ipywidgets.FloatText()\nipywidgets.link((player, 'm2'), (mass, 'value'))\n"
            "ipywidgets.VBox([mass, player])"
        ),
        code("print(player.m2, player.system.values['m2'], player.theta1_0)"),
        code("player.m2 = 1\nplayer.method, player.step = 'euler', 0.05\nplayer.time = 20"),
        markdown("[Tout en bas](#p?theta1_0=0&m2=2)"),
    )
    mass = run(0).locator("input[type=number]")
    widget = page.locator('[data-player="p"]')
    expect(widget.locator("output")).to_have_text("−13,41 J")

    type_value(widget, "masse en B", "8,5")
    expect(mass).to_have_value("8.5")
    slider(widget, "m2").fill("3.5")
    expect(mass).to_have_value("3.5")
    expect(run(1).locator(".jp-OutputArea-output")).to_contain_text("3.5 3.5 1.57")

    mass.fill("4")
    mass.press("Enter")
    expect(slider(widget, "m2")).to_have_value("4")

    run(2)
    expect(widget.locator("output")).to_have_text("126,6 J")

    page.get_by_role("link", name="Tout en bas").click()
    expect(mass).to_have_value("2")
    expect(run(1).locator(".jp-OutputArea-output")).to_contain_text("2.0 2.0 0.0")

    page.set_viewport_size({"width": 1366, "height": 680})
    widget.get_by_label("Plein écran").click()
    expect(widget).to_have_css("height", "680px")
    slider(widget, "m2").fill("3")
    page.keyboard.press("Escape")
    expect(mass).to_have_value("3")
    expect(page.locator('.jp-OutputArea [data-player="p"]')).to_be_visible()
    assert widget.bounding_box()["height"] < page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]


def test_a_torsor_is_typed_and_judged(notebook):
    page, run = notebook(
        nbformat.v4.new_code_cell(
            "from sympy import symbols\nfrom pendulum_lib.questions import ask\n"
            "from pendulum_lib.mechanisms import Mechanism, pivot, point, solutions\n"
            "a, theta = symbols('a theta')\n"
            "rod = Mechanism('', pivot('0', '1', 'A', by=theta), point('1', 'B', (a, 0, 0)))\n"
            "ask('tige', 'Tige', solutions.kinematic(rod, '1', 'B'))"
        )
    )
    run(0)
    asked = question(page, "tige")
    # Key by key: in JupyterLab, a, y, z and 0 are also shortcuts.
    asked.get_by_label("résultante").press_sequentially("thetap z0")
    asked.get_by_label("moment").press_sequentially("a thetap y1\n")
    expect(asked.locator(".pl-verdict")).to_contain_text("Juste")
    asked.get_by_label("Point de réduction").select_option("A")
    asked.get_by_label("moment").press("Enter")
    expect(asked.locator(".pl-verdict")).to_have_attribute("data-outcome", "wrong")
    expect(asked.locator(".pl-steps math").first).to_be_visible()


def test_an_isolation_is_chosen_and_judged(notebook):
    page, run = notebook(
        nbformat.v4.new_code_cell(
            "from sympy import Symbol\nfrom pendulum_lib.questions import isolation\n"
            "from pendulum_lib.mechanisms import Mechanism, pivot\n"
            "rod = Mechanism('', pivot('0', '1', 'A', by=Symbol('theta')))\n"
            "isolation('axe', 'Axe', 'Choisissez.', rod, wanted='Z01')"
        )
    )
    run(0)
    asked = question(page, "axe")
    asked.get_by_label("Isoler 1").press("Space")
    asked.get_by_label("TRD").click()
    asked.get_by_label("z0 ou z1").click()
    expect(asked.locator("[data-unknown]:visible")).to_have_count(1)
    asked.get_by_label("z0 ou z1").press("Enter")
    expect(asked.locator(".pl-verdict")).to_contain_text("Juste")


def test_a_graph_is_judged_by_the_kernel(notebook):
    support = Path(__file__).parents[1] / "support"
    source = (
        f"import sys\nsys.path.append({str(support)!r})\nfrom graph_questions import made\nmade('chariot')"
    )
    page, run = notebook(nbformat.v4.new_code_cell(source))
    run(0)
    asked = question(page, "chariot")
    asked.get_by_role("button", name="Construire le graphe").click()
    asked.get_by_label("Texte du graphe").fill("Se:F > 1:v > I:m\n1:v > C:K\n1:v > R:b")
    expect(checked(asked)).to_contain_text("souplesse")
    expect(asked.locator('[data-node="C:K"]')).to_have_accessible_name(re.compile("en défaut"))
    expect(asked.locator(".pl-regime")).to_contain_text("dépasse 10 fois")


def test_a_page_downloads_on_a_phone_and_runs_in_plain_jupyterlab(notebook, visit, site_url):
    site = visit(f"{site_url}/book/pfd/exercice-03-cylindre.html", width=390)
    with site.expect_download() as download:
        site.locator("css:light=.pl-notebook a").click()
    assert download.value.suggested_filename == "pfd-exercice-03-cylindre.ipynb"
    page, _ = notebook(file=download.value.path(), myst=False)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    expect(page.locator(".jp-MarkdownOutput mjx-container").first).to_be_visible()
    expect(page.locator(".pl-figure svg").first).to_be_visible()

    widget = page.locator('[data-player="cylindre"]')
    expect(widget).to_contain_text("roule sans glisser")
    page.get_by_role("link", name="Un degré de plus").click()
    expect(widget.get_by_label("pente, valeur")).to_have_value("42")

    asked = question(page, "cylindre-acceleration")
    # Key by key: in JupyterLab, m and a are also shortcuts.
    asked.get_by_role("textbox").press_sequentially("m g sin(alpha)/m\n")
    expect(asked.locator(".pl-verdict")).to_contain_text("glaçon")
    expect(asked.locator(".pl-preview mfrac")).to_be_visible()
    expect(answer(asked, "2g sin α/3")).to_contain_text("Juste")

    written = question(page, "cylindre-code-coulomb")
    expect(written.get_by_role("textbox")).to_have_value(re.compile("^def cylindre"))
    task = json.loads(written.locator("> script").text_content())["task"]
    expect(checked(written, task["mistakes"][0])).to_contain_text("roule toujours")
    expect(written.get_by_label("effort tangentiel")).to_have_text("5,010 N (exact : 3,153 N)")
    expect(checked(written, task["answer"])).to_contain_text("Juste")
    expect(written.get_by_label("effort tangentiel")).to_have_text("3,153 N (exact : 3,153 N)")

    seen, result = page.locator(".jp-MarkdownOutput details ol").first, page.locator(".pl-boxed").first
    for folded in (seen, result, page.locator(".jp-CodeCell .cm-content:visible").first):
        expect(folded).to_be_hidden()
    page.locator(".jp-MarkdownOutput summary").first.click()
    expect(seen).to_be_visible()
    solution = page.locator(".jp-MarkdownCell", has=page.get_by_role("heading", name="Corrigé"))
    solution.locator(".jp-showHiddenCellsButton").click()
    expect(result.locator("mjx-container").first).to_be_visible()
    expect(result).to_have_css("border-top-style", "solid")
    expect(page.locator('mjx-merror, .myst, [data-mime-type$="stderr"]')).to_have_count(0)
