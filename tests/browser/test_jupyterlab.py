"""Widgets in a real JupyterLab, with a real kernel."""

import nbformat
import pytest
from book_files import ROOT
from driving import answer, question, slider, type_value
from lab_server import jupyterlab
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(home := tmp_path_factory.mktemp("lab")) as address:
        yield home, lambda name: address(f"lab/workspaces/{name}/tree/{name}.ipynb")


@pytest.fixture
def notebook(lab, browser, request):
    """Opens a notebook of these cells. Gives the page, and a function that runs one cell."""
    home, address = lab
    name = request.node.name.replace("_", "")[:40]
    page = browser.new_page(viewport={"width": 1280, "height": 2000}, reduced_motion="reduce")
    page.set_default_timeout(60_000)

    def run(index):
        page.locator(".jp-Notebook .jp-Cell .jp-InputPrompt").nth(index).click()
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell').then(() => null)")
        return page.locator(".jp-Notebook .jp-Cell").nth(index)

    def open_notebook(*cells):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=kernel), home / f"{name}.ipynb")
        page.goto(address(name))
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        return page, run

    yield open_notebook
    page.close()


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


def test_a_question_checks_itself(notebook):
    imports = f"import sys\nsys.path.append({str(ROOT / 'tests')!r})\nimport sample_questions\n"
    page, run = notebook(nbformat.v4.new_code_cell(f"{imports}sample_questions.acceleration()"))
    run(0)
    asked = question(page, "acceleration")
    # Key by key: in JupyterLab, m and a are also shortcuts.
    asked.get_by_role("textbox").press_sequentially("m g sin(alpha)/m\n")
    expect(asked.locator(".pl-verdict")).to_contain_text("Il roule")
    expect(asked.locator(".pl-preview mfrac")).to_be_visible()
    expect(answer(asked, "2g sin α/3")).to_contain_text("Juste")
