"""Let formgrader work in a folder such as « Cours [PSI] »."""

import glob
from pathlib import Path
from types import SimpleNamespace


def allow_brackets(folder: Path) -> None:
    """nbgrader takes them for a pattern, lists no assignment, and has no setting for it."""
    root = str(folder.absolute())
    if glob.escape(root) == root:
        return
    from nbgrader.apps import api

    def matches(pattern: str) -> list[str]:
        return glob.glob(pattern.replace(root, glob.escape(root), 1))  # noqa: PTH207

    api.glob = SimpleNamespace(glob=matches)
