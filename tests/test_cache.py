"""A build runs a page again when, and only when, its result may have changed."""

import gc
import shutil

import pytest
from book_files import HEADER, ROOT, code_cell, one_page_book

from pendulum_lib.publishing import cache
from pendulum_lib.publishing.build import build

CELL = """from importlib.metadata import version
from pathlib import Path
from pendulum_lib import french
with open("../runs.txt", "a") as runs:
    runs.write("x")
print(french.number(1.5), Path("mesures.csv").read_text(), version("capteur"), sep="|")"""


@pytest.fixture(autouse=True)
def earlier_objects_hidden():
    """sphinx-external-toc inspects every object, and trips on the dead proxies that numba leaves."""
    gc.freeze()
    yield
    gc.unfreeze()


def test_the_site_never_shows_a_stale_result(tmp_path, monkeypatch):
    assert cache.LIBRARY.samefile(ROOT / "pendulum_lib")
    library = shutil.copytree(cache.LIBRARY, tmp_path / "packages" / "pendulum_lib")
    monkeypatch.setattr(cache, "LIBRARY", library)
    monkeypatch.setenv("PYTHONPATH", str(library.parent))
    (package := tmp_path / "packages" / "capteur.dist-info").mkdir()
    (package / "METADATA").write_text("Name: capteur\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(library.parent)
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{code_cell(CELL)}")
    (data := tmp_path / "book" / "mesures.csv").write_text("avant")
    page = tmp_path / "_build/html/book/page.html"
    doctree = tmp_path / "_build/.doctrees/book/page.doctree"

    def runs_to_show(result):
        build(tmp_path)
        assert result in page.read_text(encoding="utf-8")
        return len((tmp_path / "runs.txt").read_text())

    def edit(file, old, new):
        file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    assert runs_to_show("1,5|avant|1.0") == 1
    read = doctree.stat().st_mtime_ns
    assert runs_to_show("1,5|avant|1.0") == 1 and doctree.stat().st_mtime_ns == read
    edit(library / "publishing" / "folding.py", "Afficher", "Voir")
    assert runs_to_show("1,5|avant|1.0") == 1 and doctree.stat().st_mtime_ns > read

    edit(library / "french.py", '.replace(".", ",")', '.replace(".", "·")')
    assert runs_to_show("1·5|avant|1.0") == 2
    edit(data, "avant", "après")
    assert runs_to_show("1·5|après|1.0") == 3
    edit(package / "METADATA", "1.0", "2.0")
    assert runs_to_show("1·5|après|2.0") == 4
    assert len(list((tmp_path / "_build" / ".jupyter_cache").iterdir())) == 1
