"""From the files that a student handed in to the cells of the one that counts."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from .._python import definitions, plain, statements, unwrapped
from .._text import decoded, squeezed
from ..subjects.assignment import Assignment
from .helpers import beside, hides_python, is_material, modules_of, named_in

ATTACHED = "pièce jointe"
BLANK = "copie vierge"
MOST_CELLS = 2000
LONGEST_CELL = 200_000
# Copying a folder spreads the dates of its files.
SAME_DATE = 60
FINAL = re.compile(r"final|d[ée]finiti|termin|(?<![a-z])fini", re.IGNORECASE)
CELL_MARK = re.compile(r"^# (?:In\[[ \d]*\]:|%%.*)$", re.MULTILINE)


class Unmarkable(Exception):
    """Why a student gets no mark, in words for the status column."""


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    time: float = 0
    trouble: str = ""


@dataclass(frozen=True, eq=False)
class Written:
    """A cell of a copy. `names` are its nbgrader id and its Jupyter id, if it still has them.

    `brought` is what it defines by running a whole file of the student's.
    """

    is_code: bool
    text: str
    names: tuple[str, str] = ("", "")
    saved: dict[str, Any] = field(default_factory=dict)
    brought: dict[str, str] = field(default_factory=dict)

    @cached_property
    def code(self) -> str:
        return plain(self.text) if self.is_code else ""

    @cached_property
    def defines(self) -> dict[str, str]:
        return self.brought | definitions(self.code)


@dataclass(frozen=True)
class Copy:
    file: File
    cells: Sequence[Written]
    script: str = ""
    has_attachments: bool = False
    helpers: dict[str, bytes] = field(default_factory=dict)

    @property
    def is_script(self) -> bool:
        return bool(self.script)

    @property
    def digest(self) -> str:
        """Of what the student wrote: saving the notebook again does not change it."""
        return hashlib.sha256(json.dumps([cell.text for cell in self.cells]).encode()).hexdigest()

    def progress(self, assignment: Assignment) -> float:
        """How many answers it fills in. Prose alone counts a little."""
        handed_out = {squeezed(cell.handed_out) for cell in assignment.cells}
        new = [cell for cell in self.cells if squeezed(cell.text) not in handed_out | {""}]
        filled = {name for cell in new for name, kind in cell.defines.items() if kind != "stub"}
        return len(filled & assignment.answers.keys()) or 0.5 * any(not cell.is_code for cell in new)

    def fullness(self, assignment: Assignment) -> float:
        """Its progress, and the written answers that it has under their questions."""
        ranks = {
            key: rank
            for rank, cell in enumerate(assignment.cells)
            for key in (cell.released.get("id"), cell.name)
        }
        texts = {squeezed(cell.handed_out): rank for rank, cell in enumerate(assignment.cells)}
        answered, rank = set(), 0
        for cell in self.cells:
            text = squeezed(cell.text)
            rank = next((ranks[name] for name in cell.names if name in ranks), texts.get(text, rank))
            if text and text not in texts and not cell.is_code:
                answered |= {each.name for each in assignment.cells[rank : rank + 2] if each.role == "manual"}
        return self.progress(assignment) + len(answered)


def choose(files: Sequence[File], assignment: Assignment) -> tuple[Copy, list[str]]:
    """The latest copy that is filled in, and what to tell the teacher about the other files."""
    copies, refusals = [], []
    for file in files:
        try:
            copies.append(_of_this_assignment(_with_helpers(read(file), files), assignment))
        except Unmarkable as reason:
            refusals.append((file, f"« {_short(file)} » {reason}"))
    # What a copy imports is a part of it, even if it holds answers.
    imported = {file.name for copy in copies for file in _named(copy, files) if file.name.endswith(".py")}
    copies = [copy for copy in copies if copy.file.name not in imported] or copies
    if not copies:
        raise Unmarkable(" ; ".join(reason for _, reason in refusals[:3]) or "le dépôt est vide")
    progress = {id(copy): copy.progress(assignment) for copy in copies}
    furthest = max(progress.values())
    filled = [copy for copy in copies if furthest and progress[id(copy)] >= min(1, furthest)]
    # A script exported from the notebook beside it adds nothing, and has lost its written answers.
    in_notebooks = max((progress[id(copy)] for copy in filled if not copy.is_script), default=0)
    candidates = [
        copy for copy in filled if not copy.is_script or progress[id(copy)] > in_notebooks
    ] or copies
    latest = max(copy.file.time for copy in candidates)
    recent = [copy for copy in candidates if latest - copy.file.time < SAME_DATE]
    chosen = max(recent, key=lambda copy: _merit(copy, assignment)) if recent[1:] else recent[0]
    remarks = [] if filled else [BLANK]
    if filled and len(filled) < len(copies):
        remarks.append(f"sujet vierge ignoré, « {_short(chosen.file)} » retenu")
    if len({copy.digest for copy in filled}) > 1:
        fuller = ", mais une autre est plus complète" * (progress[id(chosen)] < furthest)
        remarks.append(f"{len(filled)} versions : « {_short(chosen.file)} » est retenue{fuller}")
    handed_out, named = {path.name for path in assignment.files}, _named(chosen, files)
    others = [
        (file, why) for file, why in refusals if file.trouble or not is_material(file.name, file in named)
    ]
    for file, why in others[:5]:
        if file.name.lower().endswith(".ipynb"):
            remarks.append(why)
        elif handed_out.isdisjoint(PurePosixPath(file.name).parts):
            remarks.append(f"{ATTACHED} « {_short(file)} »")
    return chosen, remarks + ["fichier .py"] * chosen.is_script


def _short(file: File) -> str:
    return PurePosixPath(file.name).name[:80]


def _merit(copy: Copy, assignment: Assignment) -> tuple[object, ...]:
    """Between files of one date: the fuller, then « dm (2) » after « dm (1) », then the one called final."""
    file = copy.file
    rank = int(found[1]) if (found := re.search(r"\((\d{1,4})\)[^/]*$", file.name)) else 0
    length = sum(len(cell.text) for cell in copy.cells)
    return copy.fullness(assignment), rank, len(FINAL.findall(file.name)), file.time, length, file.name


def _named(copy: Copy, files: Sequence[File]) -> list[File]:
    """The other files that its code imports or reads."""
    others = {file.name: file.content for file in files if file is not copy.file}
    names = named_in([cell.code for cell in copy.cells], others)
    return [file for file in files if file.name in names]


def _with_helpers(copy: Copy, files: Sequence[File]) -> Copy:
    named = _named(copy, files)
    # A data file's name may be computed.
    unnamed = [file for file in files if is_material(file.name) and not hides_python(file.name)]
    kept = [file for file in (*named, *unnamed) if file is not copy.file and not file.trouble]
    helpers = beside(copy.file.name, {file.name: file.content for file in kept})
    modules, cells = modules_of(helpers), []
    for cell in copy.cells:
        whole = re.findall(r"(?m)^(?:from +([\w.]+) +import +\*|%run +(?:-i +)?(\w+))", cell.text)
        sources = [modules.get(f"{''.join(name).replace('.', '/')}.py", "") for name in whole]
        brought = {name: kind for source in sources for name, kind in definitions(source).items()}
        cells.append(replace(cell, brought=brought) if brought and cell.is_code else cell)
    return replace(copy, cells=cells, helpers=helpers)


def as_copy(assignment: Assignment, sources: list[str]) -> Copy:
    """The student version, with these sources in its answer cells."""
    cells = [
        cell.released | ({"source": source} if cell.role in ("answer", "manual") else {})
        for cell, source in zip(assignment.cells, sources, strict=True)
    ]
    return read(File(f"{assignment.notebook}.ipynb", json.dumps({"cells": cells}).encode()))


def read(file: File) -> Copy:
    suffix = PurePosixPath(file.name).suffix.lower()
    if file.trouble or not file.content.strip():
        raise Unmarkable(file.trouble or "est un fichier vide")
    if file.content.startswith(b"%PDF"):
        raise Unmarkable("est un PDF, et non un notebook")
    text = decoded(file.content).replace("\r\n", "\n")
    if re.match(r'\s*\{\s*"(?:cells|metadata|nbformat)', text):
        copy = Copy(file, _notebook_cells(text))
    elif suffix == ".py" and len(text) <= 10 * LONGEST_CELL:
        parts = [part for cell in CELL_MARK.split(unwrapped(text)) for part in statements(plain(cell))]
        copy = Copy(file, [Written(True, part) for part in parts if part.strip()], text)
    elif re.match(r"\s*<(?:!doctype|html)", text, re.IGNORECASE):
        raise Unmarkable("est une page HTML, et non un notebook")
    else:
        raise Unmarkable("n'est ni un notebook ni un script Python")
    if len(copy.cells) > MOST_CELLS:
        raise Unmarkable(f"a plus de {MOST_CELLS} cellules")
    return copy


def _notebook_cells(text: str) -> list[Written]:
    """Without nbformat, which refuses notebooks that only break its schema."""
    try:
        cells = []
        for cell in json.loads(text, strict=False)["cells"]:
            metadata = cell.get("metadata") or {}
            names = (
                (metadata.get("nbgrader") or {}).get("grade_id", ""),
                cell.get("id") or metadata.get("id", ""),
            )
            source = "".join(cell.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode()
            is_code = cell["cell_type"] == "code"
            if is_code and len(source) > LONGEST_CELL:
                raise Unmarkable(f"a une cellule de plus de {LONGEST_CELL} caractères")
            cells.append(Written(is_code, source, (str(names[0]), str(names[1])), cell))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unmarkable("est un notebook tronqué ou abîmé (JSON illisible)") from None
    return cells


def _of_this_assignment(copy: Copy, assignment: Assignment) -> Copy:
    """Judged by the names of the answers, since assignments share their cell ids."""
    defined = {name for cell in copy.cells for name in cell.defines}
    ours = len(defined & assignment.answers.keys())
    statement = {squeezed(cell.handed_out) for cell in assignment.having("text")}
    has_statement = sum(squeezed(cell.text) in statement for cell in copy.cells) > len(statement) / 2
    rival = max(assignment.others, key=lambda name: len(defined & assignment.others[name]), default=None)
    if rival and len(defined & assignment.others[rival]) > ours and not has_statement:
        raise Unmarkable(f"répond à un autre devoir, {rival}")
    if not (ours or has_statement):
        raise Unmarkable(f"ne contient aucune réponse de {assignment.name} : est-ce un autre devoir ?")
    return copy
