"""Run ruff on the code cells of the book, which it cannot read in a MyST page."""

import subprocess
import sys
from pathlib import Path

import jupytext


def is_clean(page: Path) -> bool:
    notebook = jupytext.writes(jupytext.read(page, fmt="md:myst"), fmt="ipynb")
    # A cell that is shown repeats the imports that it needs, so that a reader can copy it.
    command = ["ruff", "check", "--quiet", "--ignore", "F811", "--stdin-filename", f"{page}.ipynb"]
    return subprocess.run([sys.executable, "-m", *command], input=notebook.encode()).returncode == 0


if __name__ == "__main__":
    pages = [page for page in Path("book").rglob("*.md") if "{code-cell}" in page.read_text(encoding="utf-8")]
    sys.exit(not all([is_clean(page) for page in sorted(pages)]))  # noqa: C419, to report every page
