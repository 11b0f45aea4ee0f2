"""From the files that a student handed in to the cells of the one that counts."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from ._assignment import Assignment
from ._python import definitions, plain, statements, unwrapped
from ._text import decoded

ATTACHED = "pièce jointe"
BLANK = "copie vierge"
MOST_CELLS = 2000
LONGEST_CELL = 200_000
CELL_MARK = re.compile(r"^# (?:In\[[ \d]*\]:|%%.*)$", re.MULTILINE)
PICTURE = re.compile(r"\]\((?:attachment:|data:image/)[^()]*\)")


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
    """A cell of a copy. `names` are its nbgrader id and its Jupyter id, if it still has them."""

    is_code: bool
    text: str
    names: tuple[str, str] = ("", "")
    saved: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def code(self) -> str:
        return plain(self.text) if self.is_code else ""

    @cached_property
    def defines(self) -> dict[str, str]:
        return definitions(self.code)


@dataclass(frozen=True)
class Copy:
    file: File
    cells: Sequence[Written]
    script: str = ""
    has_attachments: bool = False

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


def squeezed(text: str) -> str:
    """The same whatever its spacing, and whether its pictures are attached or embedded."""
    return PICTURE.sub("]()", "".join(text.split()))


def choose(files: Sequence[File], assignment: Assignment) -> tuple[Copy, list[str]]:
    """The latest copy that is filled in, and what to tell the teacher about the others."""
    copies, refusals = [], []
    for file in files:
        try:
            copies.append(_of_this_assignment(read(file), assignment))
        except Unmarkable as reason:
            refusals.append((file, f"« {_short(file)} » {reason}"))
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
    chosen = max(candidates, key=lambda copy: (copy.file.time, _download_rank(copy.file), copy.file.name))
    remarks = [] if filled else [BLANK]
    if filled and len(filled) < len(copies):
        remarks.append(f"sujet vierge ignoré, « {_short(chosen.file)} » retenu")
    if len({copy.digest for copy in filled}) > 1:
        fuller = ", mais une autre est plus complète" * (progress[id(chosen)] < furthest)
        remarks.append(f"{len(filled)} versions : « {_short(chosen.file)} » est retenue{fuller}")
    handed_out = {path.name for path in assignment.files}
    for file, why in refusals[:5]:
        if file.name.lower().endswith(".ipynb"):
            remarks.append(why)
        elif handed_out.isdisjoint(PurePosixPath(file.name).parts):
            remarks.append(f"{ATTACHED} « {_short(file)} »")
    return chosen, remarks + ["fichier .py"] * chosen.is_script


def _short(file: File) -> str:
    return PurePosixPath(file.name).name[:80]


def _download_rank(file: File) -> int:
    """Between files of one date, « dm (2) » came after « dm (1) »."""
    return int(rank[1]) if (rank := re.search(r"\((\d{1,4})\)[^/]*$", file.name)) else 0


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
