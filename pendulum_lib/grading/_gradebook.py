"""Marks in nbgrader's own gradebook, where formgrader reads and writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    MissingEntry,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)

from .. import french
from ..errors import CommandError
from ._assignment import Assignment
from ._records import Record


@dataclass(frozen=True)
class Marks:
    """By cell. A score is None while it awaits the teacher; `automatic` ignores what the teacher changed."""

    scores: dict[str, float | None]
    automatic: dict[str, float]
    comments: dict[str, str]
    flagged: bool
    excessive: list[str]


class Book:
    def __init__(self, gradebook: Gradebook, assignment: Assignment) -> None:
        self.gradebook, self.db, self.assignment = gradebook, gradebook.db, assignment

    def is_current(self) -> bool:
        """Whether it has the source's cells, tests and points. Once marking has begun, cells are fixed."""
        name = self.assignment.name
        try:
            entry = self.gradebook.find_assignment(name)
            notebook = self.gradebook.find_notebook(self.assignment.notebook, name)
        except MissingEntry:
            if any(each.name == name and each.submissions for each in self.gradebook.assignments):
                raise CommandError(
                    f"Le notebook de {name} a changé de nom après la correction : rendez-lui le sien."
                ) from None
            return False
        cells = {cell.name: cell for cell in self.assignment.cells if "nbgrader" in cell.released["metadata"]}
        cells = {
            n: cell for n, cell in cells.items() if cell.released["metadata"]["nbgrader"].get("grade_id")
        }
        stored = {cell.name: cell.source for cell in notebook.source_cells}
        points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
        graded = {cell.name: cell.points for cell in self.assignment.having("test", "manual", "task")}
        added = sorted((cells.keys() - stored.keys()) | (graded.keys() - points.keys()))
        removed = sorted((stored.keys() - cells.keys()) | (points.keys() - graded.keys()))
        if entry.submissions and (added or removed):
            changes = [
                f"{verb} {french.listed(names)}"
                for verb, names in (("ajouté", added), ("retiré", removed))
                if names
            ]
            raise CommandError(
                f"La correction de {name} a commencé, et vous avez {', puis '.join(changes)}. "
                "Annulez ce changement : "
                "on peut modifier un test ou ses points, mais ni ajouter ni retirer une cellule."
            )
        same_tests = all(stored.get(cell.name) == cell.source for cell in self.assignment.having("test"))
        return not (added or removed) and same_tests and points == graded

    def student_ids(self) -> list[str]:
        return [id for (id,) in self.db.query(Student.id)]

    def submissions(self) -> dict[str, str]:
        """For each student who has one, the id of the submitted notebook."""
        rows = (
            self.db.query(SubmittedAssignment.student_id, SubmittedNotebook.id)
            .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
            .filter(
                SubmittedAssignment.assignment_id == self.gradebook.find_assignment(self.assignment.name).id
            )
        )
        return dict(map(tuple, rows))

    def save(self, record: Record, is_new_copy: bool) -> None:
        """In one transaction, so that a submission never exists without its marks. Manual marks stay."""
        notebook, cells = self._notebook(record), {cell.name: cell for cell in self.assignment.cells}
        for name, grade in self._rows(Grade, notebook.id):
            cell = cells[name]
            if cell.role == "test":
                verdict = record.verdicts[name]
                grade.auto_score = cell.points if verdict["passed"] else verdict.get("points", 0)
            else:
                grade.auto_score = 0 if record.answers.get(name) == cell.handed_out else None
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
            notebook.flagged |= is_new_copy and (grade.manual_score, grade.extra_credit) != (None, None)
        notebook.flagged |= bool(record.doubts)
        for name, comment in self._rows(Comment, notebook.id):
            comment.auto_comment = (
                "Pas de réponse." if record.answers.get(name) == cells[name].handed_out else None
            )
        self.db.commit()

    def _notebook(self, record: Record) -> SubmittedNotebook:
        source = self.gradebook.find_notebook(self.assignment.notebook, self.assignment.name)
        found = (
            self.db.query(SubmittedNotebook)
            .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
            .filter(SubmittedAssignment.student_id == record.id, SubmittedNotebook.notebook_id == source.id)
            .first()
        )
        if found:
            return found
        if not self.db.query(Student.id).filter(Student.id == record.id).first():
            # Formgrader puts names into its pages as they are.
            self.db.add(Student(id=record.id, last_name=re.sub(r"[^\w '.-]", " ", record.name)[:120]))
        submission = SubmittedAssignment(assignment_id=source.assignment_id, student_id=record.id)
        notebook = SubmittedNotebook(notebook_id=source.id, assignment=submission, flagged=False)
        self.db.add(notebook)
        self.db.flush()
        for kind, cells in ((Grade, source.grade_cells), (Comment, source.solution_cells)):
            self.db.add_all(
                kind(cell_id=cell.id, notebook_id=notebook.id) for cell in (*cells, *source.task_cells)
            )
        self.db.flush()
        return notebook

    def _rows(self, kind: type, notebook: str) -> Iterator[tuple[str, Grade]]:
        query = self.db.query(BaseCell.name, kind).join(BaseCell, BaseCell.id == kind.cell_id)  # type: ignore[attr-defined]
        return iter(query.filter(kind.notebook_id == notebook).all())  # type: ignore[attr-defined]

    def marks(self, notebook: str) -> Marks:
        tests, scores = {cell.name for cell in self.assignment.having("test")}, {}
        automatic: dict[str, float] = {}
        maximum, excessive = {cell.name: cell.points for cell in self.assignment.cells}, []
        for name, grade in self._rows(Grade, notebook):
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            if score is not None and not 0 <= score <= maximum[name]:
                excessive.append(name)
                score = None
            scores[name] = None if score is None else score + (grade.extra_credit or 0)
            automatic |= {name: grade.auto_score or 0} if name in tests else {}
        comments = {
            name: each.manual_comment for name, each in self._rows(Comment, notebook) if each.manual_comment
        }
        (flagged,) = self.db.query(SubmittedNotebook.flagged).filter(SubmittedNotebook.id == notebook).one()
        return Marks(scores, automatic, comments, bool(flagged), excessive)
