"""The teacher's tools. nbgrader is an extra, so it is imported only when one of them runs."""

from pathlib import Path

__all__ = ["assign"]


def assign(course: Path) -> list[Path]:
    """Generate every assignment of `course/solutions` into `course/exercises`, and fill in the gradebook.

    Return the notebooks written. Raise `CommandError`, with every student file and mark left as it was,
    if a source is faulty or if the student version of an assignment that has hand-ins would change.
    """
    from .release import release

    return release(course.resolve())
