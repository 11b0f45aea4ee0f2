"""Tell the files of the activity, which lie among the copies, from the students' own."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from pendulum_lib import french

from ..subjects.assignment import Assignment
from .copies import Unmarkable, read
from .hand_ins import HandIn
from .names import Directory

COPIES = (".ipynb", ".zip")
# What a student may send in place of a notebook.
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".html", ".htm", ".json", ".7z", ".rar", "")
PICTURES = (".png", ".jpg", ".jpeg", ".heic")


def without_attachments(
    found: Sequence[HandIn], names: Sequence[str], assignment: Assignment
) -> tuple[list[HandIn], list[str]]:
    """The students, each with the activity's files at hand, and a line that names those files."""
    known = Directory(names)
    attached = [each for each in found if not known.matches(each.name) and _is_attached(each, assignment)]
    entries = [entry for each in attached for entry in each.entries]
    students = [each for each in found if all(each is not other for other in attached)]
    handed_out = {path.name for path in assignment.files}
    for student in students:
        student.shared = [entry for entry in entries if entry.parts[0] not in handed_out]
    listed = french.listed(entry.parts[0] for entry in entries[:20])
    return students, [f"Fichiers qui ne sont la copie de personne : {listed}."] * bool(entries)


def _is_attached(hand_in: HandIn, assignment: Assignment) -> bool:
    suffixes = {PurePosixPath(entry.parts[-1]).suffix.lower() for entry in hand_in.entries}
    is_loose = all(len(entry.parts) == 1 for entry in hand_in.entries)
    if not (suffixes and is_loose) or hand_in.moodle or suffixes & {*COPIES}:
        return False
    if hand_in.is_from_capytale:
        return True
    if suffixes & {*DOCUMENTS} or (suffixes & {*PICTURES} and " " in hand_in.name):
        return False
    try:
        cells = [cell for file in hand_in.files() for cell in read(file).cells]
    except Unmarkable:
        return True
    return not any(cell.defines.keys() & assignment.answers.keys() for cell in cells)
