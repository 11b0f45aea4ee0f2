"""Rules that the pages keep, and proof that their checks can fail."""

import re
import subprocess
import sys

import jupytext
import nbformat
import pytest
from book_files import HEADER, NOTEBOOK_PAGES, PAGES, ROOT, cells, code_cell, one_page_book, pendule, source

DECIMAL = re.compile(r"(?<![\w.])\d+(?:,|\{,\})\d+")


def nbval(folder, stop="-x"):
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "-q", stop, "-p", "no:cacheprovider", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def code_of(page):
    return [cell for cell in cells(page) if cell.cell_type == "code"]


def test_a_widget_waits_where_the_text_asks_for_a_bet():
    tried = re.compile(
        r"^play\(((?:(?!```).)*)```\s+:+\{admonition\} À essayer(.*?)^2\. ", re.MULTILINE | re.DOTALL
    )
    bets = [
        (page, call)
        for page in NOTEBOOK_PAGES
        for call, first_prompt in tried.findall(source(page))
        if re.search("Pariez|Avant de lancer|À votre avis", first_prompt)
    ]
    assert bets and [page for page, call in bets if "waits=True" not in call] == []


def test_every_page_is_in_the_table_of_contents():
    assert sorted(re.findall(r"(?:file|root): (\S+)", (ROOT / "_toc.yml").read_text())) == PAGES


@pytest.mark.parametrize("page", NOTEBOOK_PAGES)
def test_no_cell_can_fail_unseen(page):
    """`make test` trusts the build to run each of them, and to stop on an error."""
    metadata = jupytext.reads(source(page), fmt="md:myst").metadata
    assert "kernelspec" in metadata and not {"mystnb", "execution"} & metadata.keys()
    assert len(code_of(page)) == source(page).count("{code-cell}"), "a nested cell is never run"
    for cell in code_of(page):
        assert set(cell.metadata.get("tags", [])) <= {"remove-input", "remove-cell", "hide-input"}
        assert "nbval" not in cell.source.lower()


def test_no_solution_cell_is_allowed_to_fail():
    notebooks = list((ROOT / "solutions").rglob("*.ipynb"))
    assert notebooks
    for notebook in notebooks:
        assert not any(
            "raises-exception" in c.metadata.get("tags", []) for c in nbformat.read(notebook, 4).cells
        )


@pytest.mark.parametrize("page", PAGES)
def test_every_decimal_of_the_prose_is_checked(page):
    """Steps and other values that the reader is asked to set, after "h =" or in the workshop, are inputs."""
    prose = " ".join(cell.source for cell in cells(page) if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)\]\(#[^)]*\)|h = \d+\{,\}\d+|```\{atelier\}.*?```", "", prose)
    written = {number.replace("{,}", ",") for number in DECIMAL.findall(prose)}
    checks = " ".join(cell.source for cell in code_of(page) if "check_numbers(" in cell.source)
    assert written <= set(DECIMAL.findall(checks))


@pytest.mark.parametrize("page", PAGES)
def test_no_box_is_typed_by_hand(page):
    assert r"\boxed" not in source(page)


def test_flipping_a_sign_in_a_boxed_result_fails_the_page(tmp_path):
    right, flipped = "- m2*r1*r2*c/d*p1*p2", "+ m2*r1*r2*c/d*p1*p2"
    text = source("book/double-pendule/hamiltonien")
    assert text.count(right) == 1
    (tmp_path / "page.md").write_text(text.replace(right, flipped), encoding="utf-8")
    done = nbval(tmp_path)
    assert done.returncode == 1
    assert "Résultat faux" in done.stdout and flipped in done.stdout


def test_nbval_runs_a_page_anywhere_and_stops_at_the_broken_cell(tmp_path):
    (tmp_path / "page.md").write_text(HEADER + code_cell("x = 0") + code_cell("1 / x"))
    assert "1 failed, 1 passed" in nbval(tmp_path).stdout


@pytest.mark.parametrize("name", ["page.md", "page.ipynb"])
def test_nbval_fails_the_cells_that_fail_with_no_traceback(tmp_path, name):
    failing = ["%tim x = 1\n1 / 0", "%%tim\n1 / 0", "%timeit -z 1", "%%time\n%tim 1", "%%capture\n%tim 1"]
    passing = ["%time x = 1", "%%capture out\nprint(x)", "assert out.stdout.split() == ['1']"]
    passing.append(":tags: [raises-exception]\n%tim x")
    text = HEADER + "".join(map(code_cell, failing + passing))
    jupytext.write(notebook := jupytext.reads(text, fmt="md:myst"), tmp_path / "page.ipynb")
    assert notebook.cells[-1].metadata.tags == ["raises-exception"]
    (tmp_path / "page.md").write_text(text)
    next(file for file in tmp_path.iterdir() if file.name != name).unlink()
    report = nbval(tmp_path, stop="--maxfail=0").stdout
    assert re.findall(r"FAILED \S+::Cell (\d)", report) == list("01234")
    assert "5 failed, 4 passed" in report and "`%tim` not found" in report


@pytest.mark.parametrize("cell", ["%tim x = 1\n1 / 0", "%%capture\n%tim 1"])
def test_the_build_fails_on_them_too(tmp_path, cell):
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{code_cell(cell)}")
    done = pendule("build", cwd=tmp_path)
    assert done.returncode == 1 and "`%tim` not found" in done.stdout + done.stderr


def test_a_hidden_cell_that_fails_stops_the_build_and_the_next_one(tmp_path):
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n" + code_cell(":tags: [remove-cell]\n1 / 0"))
    for _ in ("from nothing", "with its cache"):
        done = pendule("build", cwd=tmp_path)
        assert done.returncode == 1 and "ZeroDivisionError" in done.stdout + done.stderr
