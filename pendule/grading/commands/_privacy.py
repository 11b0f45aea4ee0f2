"""Keep students' names and work out of a git repository, wherever the teacher has put them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def keep_from_git(course: Path, paths: Iterable[Path]) -> None:
    """In git's own list, which is never committed: a path may hold a student's name."""
    for path in (path.resolve() for path in paths):
        root = next((folder for folder in path.parents if (folder / ".git").is_dir()), None)
        if not root or course.resolve().is_relative_to(path):
            continue
        line = "/" + re.sub(r"([][*?\\ ])", r"\\\1", path.relative_to(root).as_posix())
        excluded = root / ".git" / "info" / "exclude"
        with suppress(OSError):  # someone else's repository
            excluded.parent.mkdir(exist_ok=True)
            with excluded.open("a+", encoding="utf-8", errors="surrogateescape") as file:
                file.seek(0)
                if line not in (text := file.read()).splitlines():
                    file.write(f"{line}\n" if text.endswith("\n") else f"\n{line}\n")
