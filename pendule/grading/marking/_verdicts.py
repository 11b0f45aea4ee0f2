"""What a test earns, and what its student is told."""

import ast
import math
import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from pendulum_lib import french

from ...checks import PHRASES, WrongAnswer
from .._python import plain
from ..running.faults import StudentError
from ..subjects.assignment import Cell

PREFIX = "<sujet>"


class TooLongTest(BaseException):
    pass


@dataclass(frozen=True)
class Verdict:
    """`message` and `notes` may go to the student. `detail` is for the teacher alone.

    A test that has not `passed` may still earn `points`. `mistake` is the message without what is proper to
    one copy or one test, such as a line or a pointer to another test: it is what a class's report counts.
    """

    passed: bool
    message: str = ""
    notes: str = ""
    detail: str = ""
    points: float = 0
    mistake: str = ""


@dataclass(frozen=True)
class Run:
    """`error` is the copy's, if that is what failed. `is_hidden` is whether it failed in a hidden part."""

    verdict: Verdict
    error: StudentError | None = None
    is_hidden: bool = False
    admitted: Sequence[str] = ()


def share(value: Any, points: float) -> float:
    """What a test earns by ending on this value. As in nbgrader, what is no number earns everything."""
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool):
        return points if value else 0
    if not isinstance(value, Real):
        return points
    number: Any = value
    if not 0 < number < math.inf:
        return 0
    # Ten shares of 0.1 make a point.
    return points if number >= points or math.isclose(number, points) else float(number)


def shortfall(cell: Cell, points: float, notes: str, error: StudentError | None) -> Run:
    """For a test that ends on less than its points. Such a test often catches the copy's errors."""
    message = "Ce test n'est réussi qu'en partie." if points else "Le résultat est faux."
    verdict = Verdict(False, f"{error or message} {notes}".strip(), points=points, mistake=message)
    return Run(verdict, error, "BEGIN HIDDEN TESTS" in cell.source)


def failure(
    cell: Cell, error: BaseException, frames: traceback.StackSummary, told: Callable[[str], str]
) -> Run:
    """Only the words that the teacher wrote get out: others could hold a hidden test's values."""
    line = next((f.lineno for f in frames if f.filename == PREFIX + cell.name), None) or 1
    above = "\n".join(cell.source.split("\n")[:line])
    is_hidden = above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS")
    if isinstance(error, StudentError):
        verdict = Verdict(False, str(error), detail=error.detail, mistake=error.mistake or str(error))
        return Run(verdict, error, is_hidden)
    detail = f"{type(error).__name__}: {error}"[:1000]
    is_teachers = isinstance(error, WrongAnswer) or frames[-1].filename.startswith(PREFIX)
    if isinstance(error, TooLongTest):
        message = "L'examen de votre réponse prend trop de temps : simplifiez-la."
    elif isinstance(error, AssertionError) and is_teachers and str(error):
        message, detail = told(str(error)[:1000].strip()), ""
    elif isinstance(error, AssertionError):
        message = f"Le résultat est faux sur un test {'caché' if is_hidden else 'visible'}."
    else:
        message = "Le test ne peut pas utiliser votre résultat : vérifiez sa nature et sa forme."
    return Run(Verdict(False, message, detail=detail, mistake=message), None, is_hidden)


def said_once(tests: Sequence[tuple[Cell, Run]]) -> dict[str, Verdict]:
    """An error is explained under the first test that meets it. Each test says what it took as admitted."""
    verdicts, first = {}, dict[str, Cell]()
    for cell, run in tests:
        message, notes = run.verdict.message, run.verdict.notes
        # Feedback does not show a test that is worth nothing.
        place = run.error.place if run.error and cell.points else ""
        if place and first.setdefault(place, cell) is not cell:
            message = f"Même erreur qu'au test « {first[place].title} »."
        if run.admitted:
            note = f"Résultat admis : ce test utilise la version juste de {french.listed(run.admitted)}."
            message, notes = (f"{message} {note}", notes) if message else ("", f"{notes}\n{note}".strip())
        verdicts[cell.name] = replace(run.verdict, message=message, notes=notes)
    return verdicts


def teachers_words(cells: Iterable[Cell]) -> re.Pattern[str]:
    """Matches the phrases that these cells or the checks spell out, and their labels before a colon."""
    literals = {
        node.value.strip()
        for cell in cells
        for node in ast.walk(ast.parse(plain(cell.source)))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    # A single word, or a bond graph, could be a part of the solution.
    patterns = [
        re.escape(text) if re.search(r"[^\W\d]{2} +[^\W\d]", text) else rf"^{re.escape(text)}(?= :)"
        for text in sorted({*literals, *PHRASES} - {""}, key=len, reverse=True)
    ]
    return re.compile(f"({'|'.join(patterns) or '(?!)'})", re.MULTILINE)


def masked(text: str, allowed: re.Pattern[str], subject: str) -> str:
    """Without what a test computed, which may come from an admitted result, unless the `subject` has it."""

    def hidden(found: re.Match[str]) -> str:
        return found[0] if re.search(rf"(?<![\w.,]){re.escape(found[0])}(?![.,]?\w)", subject) else "…"

    parts = allowed.split(text)
    return "".join(
        part if rank % 2 else re.sub(r"\w(?:.*\w)?", hidden, part) for rank, part in enumerate(parts)
    )
