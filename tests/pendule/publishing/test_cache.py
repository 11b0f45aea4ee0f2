"""A build runs a page again when, and only when, its result may have changed."""

import gc
import multiprocessing
import os
import re
import shutil
import subprocess
import sys

import pytest
from book_files import HEADER, ROOT, code_cell, one_page_book
from jupyter_cache.cache.db import NbCacheRecord
from jupyter_cache.cache.main import JupyterCacheBase
from sqlalchemy import Engine, event

from pendule.publishing import cache
from pendule.publishing.build import build

pytestmark = pytest.mark.usefixtures("sphinx_in_process")

CELL = """from importlib.metadata import version
from pathlib import Path
from pendulum_lib import french
with open("../runs.txt", "a") as runs:
    runs.write("x")
print(french.number(1.5), Path("mesures.csv").read_text(), version("capteur"), sep="|")"""
PATIENCE = 120  # seconds, which only a failing test waits
needs_fork = pytest.mark.skipif(os.name != "posix", reason="Sphinx runs one page at a time there")


@pytest.fixture(autouse=True)
def earlier_objects_hidden():
    """sphinx-external-toc inspects every object, and trips on the dead proxies that numba leaves."""
    gc.freeze()
    yield
    gc.unfreeze()


def test_the_site_never_shows_a_stale_result(tmp_path, monkeypatch):
    assert cache.LIBRARY.samefile(ROOT / "pendulum_lib")
    library = shutil.copytree(cache.LIBRARY, tmp_path / "packages" / "pendulum_lib")
    publishing = shutil.copytree(cache.PUBLISHING, tmp_path / "publishing")
    monkeypatch.setattr(cache, "LIBRARY", library)
    monkeypatch.setattr(cache, "PUBLISHING", publishing)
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
    edit(publishing / "folding.py", "Afficher", "Voir")
    assert runs_to_show("1,5|avant|1.0") == 1 and doctree.stat().st_mtime_ns > read

    edit(library / "french.py", '.replace(".", ",")', '.replace(".", "·")')
    assert runs_to_show("1·5|avant|1.0") == 2
    edit(data, "avant", "après")
    assert runs_to_show("1·5|après|1.0") == 3
    edit(package / "METADATA", "1.0", "2.0")
    assert runs_to_show("1·5|après|2.0") == 4
    edit(publishing / "kernel_start.py", "100_000", "200_000")
    assert runs_to_show("1·5|après|2.0") == 5
    assert len(list((tmp_path / "_build" / ".jupyter_cache").iterdir())) == 1


def test_editing_the_grader_neither_runs_nor_reads_a_page_again(tmp_path):
    for package in ("pendule", "pendulum_lib"):
        shutil.copytree(ROOT / package, tmp_path / "packages" / package)
    (course := tmp_path / "cours").mkdir()
    one_page_book(course, f"{HEADER}# Titre\n\n{code_cell('import pendule; print(pendule.__file__)')}")

    def pages_read():
        command = [sys.executable, "-c", "from pendule.cli import main; raise SystemExit(main(['build']))"]
        variables = os.environ | {"PYTHONPATH": str(tmp_path / "packages")}
        done = subprocess.run(command, cwd=course, env=variables, capture_output=True, encoding="utf-8")
        assert (done.returncode, done.stderr) == (0, "")
        return re.findall(r"\] (book/.*)", done.stdout)

    assert pages_read() == ["book/page"]
    assert str(tmp_path / "packages") in (course / "_build/html/book/page.html").read_text(encoding="utf-8")
    for module in (tmp_path / "packages" / "pendule").rglob("*.py"):
        if "publishing" not in module.parts:
            module.write_bytes(module.read_bytes() + b"# edited\n")
    assert pages_read() == []


def parallel_book(folder, monkeypatch, first, second):
    """Two pages with these cells, which two processes run. Sphinx would run fewer than six pages in one."""
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    one_page_book(folder, "# Titre\n")
    pages = {"a/page": code_cell(first), "b": "", "c": "", "d": "", "e/page": code_cell(second)}
    for name, cell in pages.items():
        (page := folder / "book" / f"{name}.md").parent.mkdir(exist_ok=True)
        page.write_text(f"{HEADER * bool(cell)}# Page {name}\n\n{cell}", encoding="utf-8")
    with (folder / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n" + "".join(f"  - file: book/{name}\n" for name in pages))


def shown(folder, page):
    return (folder / f"_build/html/book/{page}/page.html").read_text(encoding="utf-8")


@needs_fork
def test_a_page_that_trims_the_cache_spares_the_record_that_another_is_writing(tmp_path, monkeypatch):
    """jupyter-cache lists the records to keep, then deletes the others: page e inserts in between."""
    listed, inserted, trimmed = (multiprocessing.Event() for _ in range(3))
    create_record, truncate_caches = NbCacheRecord.create_record, JupyterCacheBase.truncate_caches

    def create(uri, **details):
        if "/e/" not in uri:
            return create_record(uri, **details)
        assert listed.wait(PATIENCE)
        record = create_record(uri, **details)
        inserted.set()
        assert trimmed.wait(PATIENCE)
        return record

    def truncate(self):
        try:
            truncate_caches(self)
        finally:
            trimmed.set()

    def between_the_queries(connection, cursor, statement, *_):
        if "NOT IN" in statement:
            listed.set()
            assert inserted.wait(PATIENCE)

    monkeypatch.setattr(NbCacheRecord, "create_record", create)
    monkeypatch.setattr(JupyterCacheBase, "truncate_caches", truncate)
    parallel_book(tmp_path, monkeypatch, "print(6 * 7 * 1001)", "print(6 * 9 * 1001)")
    event.listen(Engine, "before_cursor_execute", between_the_queries)
    try:
        build(tmp_path)
    finally:
        event.remove(Engine, "before_cursor_execute", between_the_queries)
    assert inserted.is_set()
    assert "42042" in shown(tmp_path, "a") and "54054" in shown(tmp_path, "e")


@needs_fork
def test_two_pages_with_the_same_cells_store_their_own_results_at_once(tmp_path, monkeypatch):
    together, create_record = multiprocessing.Barrier(2), NbCacheRecord.create_record

    def create(**details):
        together.wait(PATIENCE)
        return create_record(**details)

    monkeypatch.setattr(NbCacheRecord, "create_record", create)
    cell = "from pathlib import Path\nprint(Path.cwd().name * 5)"
    parallel_book(tmp_path, monkeypatch, cell, cell)
    for _ in ("run", "read from the cache"):
        shutil.rmtree(tmp_path / "_build/.doctrees", ignore_errors=True)
        build(tmp_path)
        assert "aaaaa" in shown(tmp_path, "a") and "eeeee" in shown(tmp_path, "e")
