"""When a copy may be right on its student's computer, though it fails here."""

import re
from collections.abc import Sequence

from ..intake.copies import Unmarkable, Written
from ..running.faults import StudentError, exists
from ..subjects.assignment import Cell
from ._plan import Plan
from ._verdicts import Run

MOST_DOUBTS = 3


class NeedsInstalledModule(Unmarkable):
    """The teacher's Python has it, and the sandbox does not."""


def check_modules(error: StudentError | None) -> None:
    """An answer that lacks a module gets no mark, rather than a wrong one."""
    if error and error.module:
        raise lacking(error.module)


def lacking(module: str) -> Unmarkable:
    need = f"une réponse a besoin du module {module}"
    if exists(module):
        return NeedsInstalledModule(f"{need}, absent du bac à sable")
    return Unmarkable(f"{need}, qui n'est ni installé ni rendu : installez-le, ou joignez-le à la copie")


def doubts(tests: Sequence[tuple[Cell, Run]], plan: Plan) -> list[str]:
    """One a question. An endless loop is remembered, so it may fail a visible test from a hidden one."""
    doubts, met = dict[str, str](), set[StudentError | None]()
    for cell, run in tests:
        if run.verdict.passed or not cell.points or (run.error and run.error in met):
            continue
        met |= {run.error} if run.is_hidden else set()
        if run.error and run.error.doubt:
            doubts.setdefault(cell.question, run.error.doubt)
        elif not run.is_hidden and cell.name in plan.tests and _shows_success(plan.tests[cell.name], cell):
            reason = f"le test « {cell.title} » est réussi dans la copie enregistrée, mais échoue ici"
            doubts.setdefault(cell.question, f"{reason} ({run.verdict.mistake[:200].rstrip('.')})")
    return list(dict.fromkeys(doubts.values()))[:MOST_DOUBTS]


def _shows_success(saved: Written, test: Cell) -> bool:
    """Whether the copy was saved after running this test, to the end."""
    outputs = saved.saved.get("outputs")
    outputs = [each for each in outputs if isinstance(each, dict)] if isinstance(outputs, list) else []
    for output in outputs:
        if output.get("output_type") == "error":
            return False
        if output.get("output_type") == "execute_result" and isinstance(data := output.get("data"), dict):
            shown = re.sub(r"[\[\]']|np\.\w+\(|np\.|\)|_", "", str(data.get("text/plain")))
            if shown in ("False", "nan") or (
                re.fullmatch(r"-?\d+\.?\d*", shown) and float(shown) < test.points
            ):
                return False
    is_silent = not re.search(r"(?m)^print\(", test.handed_out)
    return bool(outputs or (is_silent and saved.saved.get("execution_count")))
