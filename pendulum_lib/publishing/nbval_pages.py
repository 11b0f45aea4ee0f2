"""A pytest plugin that hands the book's MyST pages to nbval, which reads only .ipynb files.

It is installed with the package, so that no page is ever skipped in silence.
"""

import os
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest

from .build import KERNEL_ENVIRONMENT


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    wanted = any(getattr(parent.config.option, flag, False) for flag in ("nbval", "nbval_lax"))
    if not (wanted and file_path.suffix == ".md" and "{code-cell}" in file_path.read_text(encoding="utf-8")):
        return None

    import jupytext
    from nbval.plugin import IPyNbFile

    class Page(IPyNbFile):
        def setup(self) -> None:
            with patch.dict(os.environ, KERNEL_ENVIRONMENT):
                super().setup()

        def collect(self) -> list[Any]:
            notebook = jupytext.read(self.path, fmt="md:myst")
            # nbval opens the file itself, and offers no other way in.
            with patch("nbformat.read", return_value=notebook):
                return list(super().collect())

    return Page.from_parent(parent, path=file_path)
