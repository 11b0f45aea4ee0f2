"""An assignment as the grader sees it: its source and its student version, cell by cell."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .._python import definitions, plain, words

HEADING = re.compile(r"^#+ +(.+?)(?: *\([^()]*points?\))? *$", re.MULTILINE)
TITLE = re.compile(r"# *(?:Test *\([^)]*\) *: *)?(.*)")


@dataclass(frozen=True)
class Cell:
    """Its `role` is "text", "given" (code), "answer", "test", "manual" (marked by hand) or "task"."""

    name: str
    role: str
    source: str
    released: dict[str, Any]
    points: float
    question: str

    @cached_property
    def handed_out(self) -> str:
        return "".join(self.released["source"])

    @property
    def is_code(self) -> bool:
        return self.released["cell_type"] == "code"

    @property
    def title(self) -> str:
        comment = TITLE.match(self.handed_out) if self.role == "test" else None
        return comment[1] if comment and comment[1] else self.name


@dataclass(frozen=True)
class Assignment:
    """`files` go beside the student's notebook. `others` has the answers of the other assignments."""

    name: str
    notebook: str
    folder: Path
    cells: tuple[Cell, ...]
    metadata: dict[str, Any]
    files: tuple[Path, ...]
    others: dict[str, set[str]]

    @property
    def is_solved(self) -> bool:
        """False for an old subject that was rebuilt without its solution."""
        return bool(self.metadata.get("pendule", {}).get("solved", True))

    def having(self, *roles: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    @cached_property
    def answers(self) -> dict[str, tuple[Cell, bool]]:
        """The names that tests take from answer cells, each with its cell and whether it is a function."""
        used = words(*(cell.source for cell in self.having("test")))
        given = {name for cell in self.having("given") for name in definitions(plain(cell.source))}
        return {
            name: (cell, kind != "value")
            for cell in self.having("answer", "manual")
            if cell.is_code
            for name, kind in definitions(plain(cell.source)).items()
            if name in used and (kind != "value" or name not in given)
        }

    @property
    def every_file(self) -> list[Path]:
        """`files`, with folders opened."""
        return [file for path in self.files for file in (path, *sorted(path.rglob("*"))) if file.is_file()]

    @cached_property
    def digest(self) -> str:
        content = json.dumps(
            [(cell.name, cell.role, cell.source, cell.points) for cell in self.cells]
        ).encode()
        files = (file.read_bytes() for file in self.every_file)
        return hashlib.sha256(b"".join([content, *files])).hexdigest()


def load(source: Path, released: Path) -> Assignment:
    """`released` is what nbgrader has just made of `source`."""
    original, student = (json.loads(path.read_text(encoding="utf-8")) for path in (source, released))
    by_name = {_name(cell): "".join(cell["source"]) for cell in original["cells"] if _name(cell)}
    cells, question = [], ""
    for rank, cell in enumerate(student["cells"]):
        text, role = "".join(cell["source"]), _role(cell)
        if role in ("text", "task") and (headings := HEADING.findall(text)):
            question = headings[-1]
        name = _name(cell) or f"cellule-{rank + 1}"
        points = float(cell["metadata"].get("nbgrader", {}).get("points") or 0)
        cells.append(Cell(name, role, by_name.get(name, text), cell, points, question or name))
    files = tuple(
        source.with_name(path.name) for path in sorted(released.parent.iterdir()) if path != released
    )
    others = {
        path.parent.name: _answer_names(path)
        for path in source.parents[1].glob("[!.]*/[!.]*.ipynb")
        if path.parent != source.parent
    }
    return Assignment(
        source.parent.name, source.stem, source.parent, tuple(cells), student["metadata"], files, others
    )


def _name(cell: dict[str, Any]) -> str | None:
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def _role(cell: dict[str, Any]) -> str:
    flags = cell["metadata"].get("nbgrader", {})
    if flags.get("task"):
        return "task"
    if flags.get("solution"):
        return "manual" if flags.get("grade") else "answer"
    if flags.get("grade"):
        return "test" if cell["cell_type"] == "code" else "task"
    return "given" if cell["cell_type"] == "code" else "text"


def _answer_names(source: Path) -> set[str]:
    try:
        cells = json.loads(source.read_text(encoding="utf-8"))["cells"]
        return {
            name for cell in cells if _role(cell) == "answer" for name in definitions("".join(cell["source"]))
        }
    except (ValueError, LookupError, TypeError):  # another assignment's trouble
        return set()
