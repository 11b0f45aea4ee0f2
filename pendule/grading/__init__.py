"""The teacher's tools. nbgrader is an extra, so it is imported only when one of them runs."""

from collections.abc import Sequence
from pathlib import Path

from ._brackets import allow_brackets
from ._figures import embed_figures

__all__ = ["allow_brackets", "assign", "embed_figures"]


def assign(course: Path, names: Sequence[str] = ()) -> list[Path]:
    """Check these assignments, or all, write their student versions, and fill in the gradebook.

    Return the notebooks written. Raise `CommandError`, with every student file and mark left as it was,
    if a source is faulty. A class that has handed an assignment in keeps the version that it was given.
    """
    from .commands.assign import release

    return release(course.resolve(), names)
