"""The bank is made once, only for a course that shows it, and its failure is the build's."""

import sys

import pytest
from book_files import one_page_book

from pendule.errors import CommandError
from pendule.publishing import practice
from pendule.publishing.build import build, run_sphinx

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


def test_the_bank_is_made_once_and_only_where_it_is_shown(tmp_path, monkeypatch, capfd):
    runs, sheet = tmp_path / "runs.txt", tmp_path / "_build/html/_static/practice/ex-a.js"
    monkeypatch.setattr(practice, "COMMAND", (sys.executable, "-c", "raise SystemExit('en panne')"))
    one_page_book(tmp_path, PAGE)
    with pytest.raises(CommandError, match="a échoué"):
        build(tmp_path)
    assert "en panne" in capfd.readouterr().err

    monkeypatch.setattr(practice, "COMMAND", (sys.executable, "-c", WRITER, str(runs)))
    for ending in ("", "\nSuite.\n"):
        one_page_book(tmp_path, PAGE + ending)
        page = (build(tmp_path) / "book/page.html").read_text(encoding="utf-8")
        assert runs.read_text() == "run " and sheet.is_file()
        assert "Trier &lt;vite&gt;</option>" in page and '"ids":["ex-a-b"]' in page and "mathjax.js" in page

    one_page_book(tmp_path, "# Titre\n\n```{progression}\n```\n")
    assert '"practice":[]' in (build(tmp_path) / "book/page.html").read_text(encoding="utf-8")
    assert not sheet.exists()


def test_the_printed_book_has_neither_the_page_nor_its_bank(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "COMMAND", (sys.executable, "-c", "raise SystemExit(1)"))
    one_page_book(tmp_path, "# Titre\n\nAllez [vous exercer](gammes.md).\n")
    (tmp_path / "book/gammes.md").write_text("# Arpèges\n\n```{entrainement}\n```\n", encoding="utf-8")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/page\nchapters: [{file: book/gammes}]\n")
    folder = run_sphinx(tmp_path, "latex", extensions=["pendule.publishing.printing._extension"])
    text = "".join(file.read_text(encoding="utf-8") for file in folder.glob("*.tex"))
    assert "vous exercer" in text and "gammes" not in text and "Arpèges" not in text
