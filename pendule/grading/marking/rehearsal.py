"""What `pendule assign` verifies before it hands anything out."""

import re
from contextlib import closing

from pendulum_lib import french

from ...errors import CommandError
from .._python import unknown_magics
from .._text import squeezed
from ..intake.copies import Unmarkable, as_copy
from ..subjects.assignment import Assignment
from ._doubts import NeedsInstalledModule
from ._examiner import Examiner, Verdict
from ._plan import plan

SECONDS = 10
REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[^\n]*\n(.*?)[^\n]*END \1", re.DOTALL)
MARKER = re.compile(r"\b(?:BEGIN|END)[ _-]*(?:SOLUTION|HIDDEN|MARK)", re.IGNORECASE)
# Shorter regions, such as `return 0`, may well appear in a statement.
SHORTEST_SECRET = 40


def check(assignment: Assignment) -> None:
    """Nothing leaks, the solution passes every test, and the blank notebook earns nothing."""
    _check_leaks(assignment)
    _check_magics(assignment)
    with closing(examiner_of(assignment, SECONDS)) as examiner:
        check_solution(examiner)
        blank = _verdicts(examiner, [cell.handed_out for cell in assignment.cells])
    if free := [cell.name for cell in assignment.having("test") if blank[cell.name].points]:
        raise _refusal(assignment, f"le sujet vierge réussit {french.listed(free)}. Testez-y une réponse.")


def check_solution(examiner: Examiner) -> None:
    assignment = examiner.assignment
    for name, verdict in _verdicts(examiner, [cell.source for cell in assignment.cells]).items():
        if not verdict.passed:
            cause = f"{verdict.message} {verdict.detail}".strip()
            raise _refusal(
                assignment, f"le corrigé échoue au test {name} ({cause}) : corrigez l'un ou l'autre."
            )


def examiner_of(assignment: Assignment, seconds: float) -> Examiner:
    try:
        return Examiner(assignment, seconds)
    except SyntaxError as error:
        place = f"{(error.filename or '').partition('>')[2]}, ligne {error.lineno}"
        raise _refusal(assignment, f"erreur de syntaxe dans {place} ({error.msg}). Corrigez-la.") from None


def _refusal(assignment: Assignment, reason: str) -> CommandError:
    return CommandError(f"« solutions/{assignment.name} » : {reason}")


def _verdicts(examiner: Examiner, sources: list[str]) -> dict[str, Verdict]:
    try:
        return examiner.examine(plan(as_copy(examiner.assignment, sources), examiner.assignment)).verdicts
    except NeedsInstalledModule as reason:
        remedy = "écrivez le corrigé avec NumPy et SymPy, ou lisez les copies puis ajoutez --sandbox none."
        raise _refusal(examiner.assignment, f"{reason} : {remedy}") from None
    except Unmarkable as reason:
        raise _refusal(examiner.assignment, str(reason)) from None


def _check_magics(assignment: Assignment) -> None:
    """The grader skips most magics, and so would not see that a mistyped one stops its cell in a kernel."""
    cells = [cell for cell in assignment.cells if cell.is_code]
    if any("%load_ext" in cell.source for cell in cells):  # it brings magics of its own
        return
    for cell in cells:
        for magic in unknown_magics(cell.source):
            raise _refusal(
                assignment,
                f"la commande « {magic} » de {cell.name} est inconnue. Corrigez-la, ou retirez-la.",
            )


def _check_leaks(assignment: Assignment) -> None:
    public = {f"la cellule {cell.name}": cell.handed_out for cell in assignment.cells}
    public |= {
        f"le fichier {file.name}": file.read_text(encoding="utf-8", errors="replace")
        for file in assignment.every_file
    }
    secrets = {
        squeezed(body): cell.name for cell in assignment.cells for _, body in REGION.findall(cell.source)
    }
    for place, text in public.items():
        if marker := MARKER.search(text):
            raise _refusal(
                assignment,
                f"« {marker[0]} » resterait dans {place}, que les élèves reçoivent. "
                "Écrivez exactement ### BEGIN SOLUTION ou ### BEGIN HIDDEN TESTS, ou retirez le fichier.",
            )
        content = squeezed(text)
        if leaked := [
            name for body, name in secrets.items() if len(body) >= SHORTEST_SECRET and body in content
        ]:
            raise _refusal(assignment, f"{place} répète la partie secrète de {leaked[0]}. Retirez-la.")
