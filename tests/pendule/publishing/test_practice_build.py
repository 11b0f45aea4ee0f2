"""The bank is made once, only for a course that shows it, and its failure is the build's."""

import subprocess
import sys

from book_files import one_page_book

PAGE = "# Titre\n\n```{entrainement}\n```\n\n```{progression}\n```\n"
# Stands for the library's command, which tests/browser/test_practice_bank.py judges by its output.
WRITER = """
import json, pathlib, sys
folder = pathlib.Path(sys.argv[2])
folder.mkdir()
with open(sys.argv[1], "a") as runs:
    runs.write("run ")
(folder / "ex-a.js").write_text("")
sheets = [{"name": "ex-a", "family": "a", "exercises": [["b", "X", 1]]}]
labels = {"skills": {"X": "Trier <vite>"}, "levels": {1: "Un"}, "families": {"a": "A"}}
(folder / "catalogue.json").write_text(json.dumps(labels | {"sheets": sheets}))
"""


def build(course, bank, call="build(course)"):
    """In a new process: an extension of Sphinx walks every live object, and trips on those of other tests."""
    script = (
        "import pathlib, sys; from pendule.publishing import practice\n"
        "from pendule.publishing.build import build, run_sphinx\n"
        f"practice.COMMAND, course = (sys.executable, '-c', *sys.argv[2:]), pathlib.Path(sys.argv[1]); {call}"
    )
    return subprocess.run(
        [sys.executable, "-c", script, course, *bank], capture_output=True, encoding="utf-8"
    )


def built_page(course, bank):
    done = build(course, bank)
    assert done.returncode == 0, done.stderr
    return (course / "_build/html/book/page.html").read_text(encoding="utf-8")


def test_the_bank_is_made_once_and_only_where_it_is_shown(tmp_path):
    runs, sheet = tmp_path / "runs.txt", tmp_path / "_build/html/_static/practice/ex-a.js"
    one_page_book(tmp_path, PAGE)
    failed = build(tmp_path, ["raise SystemExit('en panne')"])
    assert failed.returncode and "a échoué" in failed.stderr and "en panne" in failed.stderr

    for ending in ("", "\nSuite.\n"):
        one_page_book(tmp_path, PAGE + ending)
        page = built_page(tmp_path, [WRITER, runs])
        assert runs.read_text() == "run " and sheet.is_file()
        assert "Trier &lt;vite&gt;</option>" in page and '"ids":["ex-a-b"]' in page and "mathjax.js" in page

    one_page_book(tmp_path, "# Titre\n\n```{progression}\n```\n")
    assert '"practice":[]' in built_page(tmp_path, [WRITER, runs])
    assert not sheet.exists()


def test_the_printed_book_has_neither_the_page_nor_its_bank(tmp_path):
    one_page_book(tmp_path, "# Titre\n\nAllez [vous exercer](gammes.md).\n")
    (tmp_path / "book/gammes.md").write_text("# Arpèges\n\n```{entrainement}\n```\n", encoding="utf-8")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/page\nchapters: [{file: book/gammes}]\n")
    call = "run_sphinx(course, 'latex', extensions=['pendule.publishing.printing._extension'])"
    done, folder = build(tmp_path, ["raise SystemExit(1)"], call), tmp_path / "_build/latex"
    assert done.returncode == 0, done.stderr
    text = "".join(file.read_text(encoding="utf-8") for file in folder.glob("*.tex"))
    assert "vous exercer" in text and "gammes" not in text and "Arpèges" not in text
