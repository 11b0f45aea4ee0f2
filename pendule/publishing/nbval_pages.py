"""A pytest plugin that hands the book's MyST pages to nbval, and fails the cells that nbval would let pass.

It is installed with the package, so that no page is ever skipped in silence.
"""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from .build import kernel_environment


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_page = _runs_nbval(parent) and file_path.suffix == ".md"
    if not (is_page and "{code-cell}" in file_path.read_text(encoding="utf-8")):
        return None

    import jupytext
    from nbval.plugin import IPyNbFile

    class Page(IPyNbFile):
        def collect(self) -> list[Any]:
            notebook = jupytext.read(self.path, fmt="md:myst")
            # nbval opens the file itself, and offers no other way in.
            with pytest.MonkeyPatch.context() as changes:
                changes.setattr("nbformat.read", lambda *_, **__: notebook)
                return list(super().collect())

    return Page.from_parent(parent, path=file_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    """The first cell of a file starts its kernel."""
    if not _is_cell(item):
        return (yield)
    with kernel_environment():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: Any) -> Generator[None, None, None]:
    """nbval looks for a traceback among the outputs. A misused magic has none: only the reply tells."""
    if not _is_cell(item) or item.options["check_exception"]:
        return (yield)
    receive, replies = item.parent.kernel.get_message, []

    def listen(stream: str, timeout: float | None = None) -> dict[str, Any]:
        if (message := receive(stream, timeout))["msg_type"] == "execute_reply":
            replies.append(message["content"])
        return message

    with pytest.MonkeyPatch.context() as changes:
        changes.setattr(item.parent.kernel, "get_message", listen)
        yield
    if replies and (reply := replies[-1])["status"] == "error":
        item.raise_cell_error(f"La cellule échoue ({reply['ename']}: {reply['evalue']}) : corrigez-la.")
    return None


def _runs_nbval(node: pytest.Item | pytest.Collector) -> bool:
    return any(getattr(node.config.option, flag, False) for flag in ("nbval", "nbval_lax"))


def _is_cell(item: pytest.Item) -> bool:
    if not _runs_nbval(item):
        return False
    from nbval.plugin import IPyNbCell

    return isinstance(item, IPyNbCell)
