"""Marks for a spreadsheet, and for Moodle."""

import csv
import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font

from ._assignment import Assignment
from ._names import Directory
from ._results import Result, questions
from ._tables import Worksheet

COLUMNS = ("Élève", "Statut", "Points automatiques", "Maximum automatique", "Note sur 20", "Identifiant")
WIDTHS = (28, 60, 13, 13, 9, 24)
Table = list[list[str | float | None]]


def table(assignment: Assignment, results: Sequence[Result]) -> Table:
    titles, maximum = list(questions(assignment)), round(sum(c.points for c in assignment.having("test")), 6)
    rows: Table = [[*COLUMNS, *titles]]
    for line in results:
        marks = [line.automatic, maximum if line.marks else None, line.grade]
        rows.append(
            [
                line.name,
                line.status,
                *marks,
                line.record.id if line.record else "",
                *map(line.by_question.get, titles),
            ]
        )
    return [[re.sub(r"[\x00-\x1f]", " ", x) if isinstance(x, str) else x for x in row] for row in rows]


def as_csv(rows: Table) -> bytes:
    def written(value: str | float | None) -> str:
        if isinstance(value, str):
            # A spreadsheet would take the text for a formula.
            return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
        return "" if value is None else f"{value:g}".replace(".", ",")

    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([map(written, row) for row in rows])
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: Table) -> bytes:
    book, file = Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Notes", "B2"
    for row in rows:
        sheet.append(row)
    for row in sheet.iter_rows():
        for cell in row:
            cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for rank, cell in enumerate(sheet[1]):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = WIDTHS[rank] if rank < len(WIDTHS) else 16
    book.save(file)
    return file.getvalue()


def filled_worksheet(sheet: Worksheet, results: Sequence[Result]) -> tuple[bytes, int, list[str]]:
    """The file with each final mark, scaled to its maximum; how many; and the students that it lacks."""
    header, *rows = [list(row) for row in sheet.rows]
    copies = [line for line in results if line.record]
    names = Directory(line.record.name for line in copies if line.record)
    in_sheet = Directory(sheet.get(row, "name") for row in rows)
    used, filled = set(), 0
    for row in rows:
        number, name = re.sub(r"\D", "", sheet.get(row, "id")), sheet.get(row, "name")
        # The name must agree too: a team has a number of its own, which may be some student's.
        own = {*names.matches(name), *names.matches(f"Participant {number}")}
        numbered = [i for i in own if (record := copies[i].record) and record.mark == number]
        unnumbered = [i for i in own if (record := copies[i].record) and not record.moodle]
        is_plain = len(own) == len(in_sheet.matches(name)) == 1
        found = numbered or (unnumbered if is_plain else []) or names.matches(sheet.get(row, "group"))
        if len(found) == 1:
            used.add(found[0])
            marks, fraction = copies[found[0]].marks, copies[found[0]].fraction
            if marks and not marks.flagged and fraction is not None:
                mark = f"{min(max(fraction, 0), 1) * sheet.maximum(row):.2f}"
                has_point = "." in sheet.get(row, "maximum") or (
                    "," not in sheet.get(row, "maximum") and "Grade" in header
                )
                row[sheet.columns["grade"]] = mark if has_point else mark.replace(".", ",")
                filled += 1
    text = io.StringIO()
    csv.writer(text, delimiter=sheet.separator).writerows([header, *rows])
    absent = [line.name for rank, line in enumerate(copies) if line.marks and rank not in used]
    return text.getvalue().encode("utf-8-sig"), filled, absent
