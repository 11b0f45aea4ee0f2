"""The course as this installation has it."""

from pathlib import Path

from ..errors import CommandError
from ..files import files_in

PACKAGE = Path(__file__).parents[1]
# A wheel holds the course inside the package; a checkout, beside it.
SOURCE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
# pyproject.toml packs these same names into the wheel.
CONTENTS = ("book", "exercises", "_config.yml", "_toc.yml", "nbgrader_config.py", ".gitignore")


def originals() -> dict[Path, bytes]:
    """By their paths in a course folder."""
    files = []
    for entry in (SOURCE / name for name in CONTENTS):
        if not entry.exists():
            raise CommandError(f"« {entry} » manque à cette installation : réinstallez le cours.")
        files += files_in(entry) if entry.is_dir() else [entry]
    return {file.relative_to(SOURCE): file.read_bytes() for file in files}
