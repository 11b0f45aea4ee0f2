"""Where the book is, and small books made for one test."""

import shutil
import subprocess
import sys
from pathlib import Path

import jupytext

from pendule.publishing.widgets import widget_script, widget_styles

ROOT = Path(__file__).parents[2]
PAGES = sorted(path.relative_to(ROOT).with_suffix("").as_posix() for path in (ROOT / "book").rglob("*.md"))
HEADER = "---\nfile_format: mystnb\nkernelspec: {name: python3, display_name: Python 3}\n---\n\n"


def source(page):
    return (ROOT / f"{page}.md").read_text(encoding="utf-8")


def cells(page):
    return jupytext.reads(source(page), fmt="md:myst").cells


NOTEBOOK_PAGES = [page for page in PAGES if "{code-cell}" in source(page)]


def pendule(*arguments, cwd):
    command = shutil.which("pendule", path=Path(sys.executable).parent)
    return subprocess.run([command, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")


def code_cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```\n\n"


def one_page_book(folder, text):
    (folder / "book").mkdir(exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    shutil.copy(ROOT / "book" / "logo.svg", folder / "book")
    (folder / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
    (folder / "book" / "page.md").write_text(text, encoding="utf-8")


def static_page(folder, *widgets):
    """A page that holds widgets as the site does, without Sphinx. Returns its address."""
    mounts = "".join(widget._repr_mimebundle_()[0]["text/html"] for widget in widgets)
    page = folder / "page.html"
    page.write_text(
        '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<style>{widget_styles()}</style><script>{widget_script()}</script>{mounts}",
        encoding="utf-8",
    )
    return page.as_uri()


def workshop_examples():
    """Those of the page « Atelier », by the first word of their title."""
    listed = source("book/bond-graphs/atelier").partition("```{atelier}\n")[2].partition("\n```")[0]
    return {text.split()[1]: text for text in listed.split("\n---\n")}
