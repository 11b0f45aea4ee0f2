"""A feedback page for each student, and a report on the class. Each is one file, with no script."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .. import french
from ._assignment import Assignment
from ._records import Record
from ._results import SCALE, Result, questions

BARS, COMMONEST = 10, 12
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"points": lambda value: french.number(round(value, 2)), "typeset": french.typeset}


def _title(assignment: Assignment) -> str:
    first = assignment.cells[0].handed_out.strip().partition("\n")[0]
    return (
        first.lstrip("# ") if first.startswith("#") and not assignment.cells[0].is_code else assignment.name
    )


def _render(template: str, assignment: Assignment, **values: object) -> bytes:
    maximum = sum(cell.points for cell in assignment.having("test"))
    page = _templates.get_template(template).render(
        title=_title(assignment), questions=questions(assignment), maximum=maximum, **values
    )
    return page.encode(errors="replace")


def feedback(assignment: Assignment, result: Result, record: Record, notebook: Path) -> bytes:
    return _render("feedback.html", assignment, result=result, record=record)


def mistakes_of(assignment: Assignment, record: Record) -> set[tuple[str, str]]:
    """(question, message), once however many tests give it."""
    tests = (cell for cell in assignment.having("test") if cell.points and cell.name in record.verdicts)
    return {
        (c.question, record.verdicts[c.name]["message"])
        for c in tests
        if not record.verdicts[c.name]["passed"]
    }


def report(
    assignment: Assignment,
    results: Sequence[Result],
    mistakes: Counter[tuple[str, str]],
    has_roster: bool,
    warnings: Sequence[str],
) -> bytes:
    """Until every mark is final, the distribution is that of the automatic points."""
    marked = [line for line in results if line.marks]
    is_final = all(line.grade is not None for line in marked)
    top = SCALE if is_final else sum(cell.points for cell in assignment.having("test")) or 1
    values = [(line.grade if is_final else line.automatic) or 0 for line in marked]
    width = 1 if top <= BARS + 2 else -(-top // BARS)
    starts = [width * i for i in range(int(-(-top // width)))]
    counts = Counter(min(len(starts) - 1, max(0, int(value // width))) for value in values)
    success = {}
    for title, cells in questions(assignment).items():
        scores = [score for line in marked if (score := line.by_question.get(title)) is not None]
        # Until all are marked, a written question has only the zeros of those who skipped it.
        is_known = scores and len(scores) == len(marked)
        success[title] = statistics.mean(scores) / sum(cell.points for cell in cells) if is_known else None
    return _render(
        "report.html",
        assignment,
        results=results,
        marked=marked,
        unmarked=[line for line in results if line.record and not line.marks],
        missing=[line for line in results if line.status == "Non rendu"],
        has_roster=has_roster,
        warnings=warnings,
        is_final=is_final,
        top=top,
        summary={"moyenne": statistics.mean(values), "médiane": statistics.median(values)} if values else {},
        bars=[(start, min(top, start + width), counts[i]) for i, start in enumerate(starts)],
        tallest=max(counts.values(), default=1),
        success=success,
        mistakes=sorted(mistakes.items(), key=lambda each: (-each[1], each[0]))[:COMMONEST],
    )
