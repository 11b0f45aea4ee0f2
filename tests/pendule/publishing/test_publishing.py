"""The `pendule` command, and what the built site holds."""

import gzip
import html
import json
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from book_files import HEADER, ROOT, code_cell, one_page_book, pendule
from secret_lines import SECRETS, leaks, text_of

PLAYER = code_cell("from pendulum_lib import play, systems\nplay(systems.double_pendulum(), name='p')")
REMOVED = "\n:tags: [remove-input]\n"


def test_no_solution_or_hidden_test_is_published(site):
    files = [file for folder in (site, ROOT / "exercises") for file in folder.rglob("*") if file.is_file()]
    assert any(file.suffix == ".ipynb" for file in files if site in file.parents)
    assert leaks({file: readable(file) for file in files}) == []


def readable(file):
    """What a curious student would get out of it: a pack or a ZIP is opened, and escapes are undone."""
    if file.name.startswith("library-"):
        return gzip.decompress(file.read_bytes())
    if file.suffix == ".pack":  # too long to be searched for each secret in turn
        lines = {line.strip() for line in gzip.decompress(file.read_bytes()).splitlines()}
        return b"\n".join(lines & {line.encode() for some in SECRETS.values() for line in some})
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            return "".join(text_of(name, archive.read(name)) for name in archive.namelist()).encode()
    if file.parent.name == "sujets" or file.name == "search-index.js":
        texts = re.findall(r'"(?:[^"\\\n]++|\\["\\/bfnrtu])*+"', file.read_text(encoding="utf-8"))
        return "\n".join(json.loads(text, strict=False) for text in texts).encode()
    if file.suffix == ".html" and file.parent.name == "devoirs":
        return html.unescape(re.sub("</?span[^>]*>", "", file.read_text(encoding="utf-8"))).encode()
    return file.read_bytes()


def test_the_search_for_secrets_reads_what_a_page_gives_of_a_subject(site):
    """A line of a visible test stands for a secret one."""
    line = 'assert _w() > 0, "Une pulsation est strictement positive."'
    files = [*site.glob("**/dm1-lagrange.*")]
    found = {file.suffix for file in files if line in text_of(file, readable(file))}
    assert found == {".html", ".js", ".zip", ".ipynb"}
    assert b"def begin(" in readable(next(site.glob("_static/python/library-*.pack")))
    assert "Balancement résiduel" in readable(site / "_static/search-index.js").decode()


def test_each_assignment_has_a_page_with_its_zip(site):
    for folder in (ROOT / "exercises").glob("[!.]*"):
        page = site / "book" / "devoirs" / f"{folder.name}.html"
        (link,) = re.findall(r'href="([^"]*\.zip)"', page.read_text(encoding="utf-8"))
        with zipfile.ZipFile(page.parent / link) as archive:
            packed = {name: archive.read(name) for name in archive.namelist()}
        name = f"{folder.name}/{folder.name}.ipynb"
        assert packed == {name: (ROOT / "exercises" / name).read_bytes()}


def test_a_handout_leaves_out_what_python_and_jupyter_leave_behind(tmp_path):
    one_page_book(tmp_path, "# Titre\n\n```{sujet} dm\n```\n")
    for name in ("outils.py", "__pycache__/outils.pyc", ".ipynb_checkpoints/outils.py"):
        file = tmp_path / "exercises" / "dm" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    assert pendule("build", cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(next((tmp_path / "_build" / "html").rglob("dm.zip"))) as archive:
        assert archive.namelist() == ["dm/outils.py"]


def test_the_interface_is_french(site):
    page = (site / "book" / "index.html").read_text(encoding="utf-8")
    assert '<html lang="fr"' in page and "Contents" not in page


def test_pages_carry_no_kernel_machinery_and_no_local_path(site):
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert not re.search(r"thebe|widget-state|data:image/png", text, re.IGNORECASE), page
        assert str(ROOT) not in text, page


def test_each_letter_of_a_figure_has_one_outline_in_its_page(site):
    letters = 0
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        outlines = re.findall(r'<path id="([^"]*)" d="([^"]*)"', text)
        used = set(re.findall(r'<use [^>]*href="#([^"]*)"', text))
        assert len(outlines) == len(set(outlines)), page
        assert used <= set(re.findall(r' id="([^"]*)"', text)), page
        letters += len(used)
    assert letters > 1000


def test_a_warning_fails_the_build_until_it_is_mended(tmp_path):
    links = "[a](#p?m1=-1) [b](#q?m1=1) [c](#p?mass=1&t=2) [d](absent.md)\n\n"
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{links}{PLAYER}{PLAYER}")
    for _ in range(2):
        done = pendule("build", cwd=tmp_path)
        assert done.returncode == 1
        for fault in (
            "strictement positive",
            "« q » n'existe pas",
            "« mass »",
            "absent.md",
            "sert deux fois",
        ):
            assert fault in done.stderr

    one_page_book(tmp_path, f"{HEADER}# Titre\n\nL'*autre* : [a](#p?m1=1&t=2)\n\n{PLAYER}")
    assert pendule("build", cwd=tmp_path).returncode == 0
    page = (tmp_path / "_build/html/book/page.html").read_text(encoding="utf-8")
    assert "L’<em>autre</em>\u00a0: " in page and 'href="#p?m1=1&amp;t=2"' in page


def test_a_wrong_result_fails_the_build(tmp_path):
    cell = code_cell("from pendulum_lib.authoring import boxed\nboxed('y = -2', y=2)")
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{cell}")
    done = pendule("build", cwd=tmp_path)
    assert done.returncode == 1 and "Résultat faux" in done.stderr


def test_serve_builds_then_answers_on_loopback(tmp_path):
    one_page_book(tmp_path, "# Bonjour\n")
    command = [shutil.which("pendule", path=Path(sys.executable).parent), "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8") as serving:
        try:
            address = next(
                found[0] for line in serving.stdout if (found := re.search(r"http://127\S+", line))
            )
            assert b"Bonjour" in build_opener(ProxyHandler({})).open(f"{address}book/page.html").read()
        finally:
            serving.terminate()


def test_a_busy_port_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Le port {port} est occupé" in pendule("serve", "--port", port, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build"], "_config.yml est introuvable"),
        (["assign"], "Aucun devoir"),
        (["serve", "--port", "99999"], "Le port 99999 n'existe pas"),
        (["serve", "--port", "x"], "il faut un entier"),
        (["bild"], "choisissez parmi"),
        ([], "il manque COMMANDE"),
    ],
)
def test_a_wrong_command_gets_one_french_line(tmp_path, arguments, message):
    done = pendule(*arguments, cwd=tmp_path)
    assert done.returncode != 0
    assert message in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_question_reaches_the_latex_and_its_id_serves_once(tmp_path):
    options = "right('$x^2$', 'Oui.'), wrong('5 %', 'Non.'), skill='model', solution='Voilà tout.'"
    asked = code_cell(f"from pendulum_lib.questions import *\nchoice('q', 'Titre', 'Lequel ?', {options})")
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{asked.replace('ipython3', 'ipython3' + REMOVED)}")
    command = shutil.which("jupyter-book", path=Path(sys.executable).parent)
    subprocess.run([command, "build", ".", "--builder", "latex", "-W"], cwd=tmp_path, check=True)
    latex = next((tmp_path / "_build" / "latex").glob("*.tex")).read_text(encoding="utf-8")
    assert re.search(r"Lequel.*\\\(x\^2\\\).*5 \\%.*Réponse.*Voilà tout", latex, re.DOTALL)

    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{asked}{asked}")
    assert "La question « q » existe déjà" in pendule("build", cwd=tmp_path).stderr
