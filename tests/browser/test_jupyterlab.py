"""Widgets in a real JupyterLab, with a real kernel."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from book_files import ROOT
from driving import answer, question, slider, type_value
from playwright.sync_api import expect

SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A server of its own, which reads none of the user's settings. Gives its folder and address."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    for plugin, values in SETTINGS.items():
        file = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    folders |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command = [sys.executable, "-m", "jupyterlab", *options, "--LabApp.extension_manager=readonly"]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, cwd=home, env=environment, stderr=log) as lab,
    ):
        try:
            deadline = time.monotonic() + 90
            while "/lab" not in (home / "log").read_text().partition("is running at")[2]:
                assert lab.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
                time.sleep(0.2)
            address = json.loads(next((home / "RUNTIME").glob("jpserver-*.json")).read_text())["url"]
            yield home, lambda name: f"{address}lab/workspaces/{name}/tree/{name}.ipynb?token={token}"
        finally:
            lab.terminate()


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
