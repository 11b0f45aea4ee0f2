"""Run an assignment's tests on a copy. The tests run here, and the student's code in a sandbox."""

import io
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import CodeType
from typing import Any

from ._assignment import Assignment, Cell
from ._copies import Unmarkable
from ._plan import Plan
from ._processes import Launcher
from ._python import definitions, plain, words
from ._sandbox import TEST_CELL, OutOfTime, Sandbox, StudentError
from ._wire import BrokenWire

PREFIX = "<sujet>"


@dataclass(frozen=True)
class Verdict:
    """`message` and `notes` may go to the student. `detail` is for the teacher alone."""

    passed: bool
    message: str = ""
    notes: str = ""
    detail: str = ""


class _TestTooLong(BaseException):
    pass


class Examiner:
    def __init__(self, assignment: Assignment, seconds: float, sandbox: str = "auto") -> None:
        self.assignment, self.seconds, self.launcher = assignment, seconds, Launcher(sandbox)
        # Of the last copy.
        self.guarded: list[str] = []
        self.overran = False
        self._code: dict[str, CodeType] = {}
        used: set[str] = set()
        for cell in reversed(assignment.having("test", "given")):
            if cell.role == "test" or used & definitions(plain(cell.source)).keys():
                self._code[cell.name] = compile(plain(cell.source), PREFIX + cell.name, "exec")
                used |= (
                    words(cell.source) - definitions(plain(cell.source)).keys() - assignment.answers.keys()
                )

    def close(self) -> None:
        self.launcher.close()

    def examine(self, plan: Plan) -> dict[str, Verdict]:
        assignment, verdicts = self.assignment, {}
        sandbox = Sandbox(self.launcher, plan.cells, assignment.files, self.seconds)
        namespace: dict[str, Any] = {"__name__": "__main__"}
        with closing(sandbox), chdir(assignment.folder), warnings.catch_warnings(action="ignore"):
            try:
                for cell in assignment.cells:
                    if cell.role == "test":
                        sandbox.run_until(plan.before[cell.name])
                        verdicts[cell.name] = self._test(cell, namespace, sandbox)
                    elif cell.name in self._code:
                        self._run(cell, namespace, sandbox)
            except OutOfTime as limit:
                raise Unmarkable(f"la copie dépasse {limit} de calcul : relancez avec --timeout") from None
            except (BrokenWire, OSError, StudentError) as error:
                raise Unmarkable(f"son exécution a échoué ({error!r}) : relancez la commande") from None
        self.guarded, self.overran = sandbox.guarded, sandbox.overran
        return verdicts

    def _test(self, cell: Cell, namespace: dict[str, Any], sandbox: Sandbox) -> Verdict:
        """A helper further down worked in the student's kernel, so a missing name gets a second try."""
        sandbox.lacked_a_name = False
        verdict = self._run(cell, namespace, sandbox)
        if verdict.passed or sandbox.has_run_all or not sandbox.lacked_a_name:
            return verdict
        sandbox.run_until(len(sandbox.cells))
        return self._run(cell, namespace, sandbox)

    def _run(self, cell: Cell, namespace: dict[str, Any], sandbox: Sandbox) -> Verdict:
        sandbox.test_deadline = time.monotonic() + TEST_CELL * self.seconds
        missing = {}
        for name, (_, is_function) in self.assignment.answers.items():
            try:
                namespace[name] = sandbox.function(name) if is_function else sandbox.value(name)
            except StudentError as error:
                missing[name] = error
        printed = io.StringIO()
        try:
            with (
                redirect_stdout(printed),
                redirect_stderr(io.StringIO()),
                _at_most(4 * TEST_CELL * self.seconds),
            ):
                exec(self._code[cell.name], namespace)
        except _TestTooLong:
            return Verdict(False, "L'examen de votre réponse prend trop de temps : simplifiez-la.")
        except Exception as error:
            cause = missing.get(error.name or "", error) if type(error) is NameError else error
            return _failure(cell, cause, traceback.extract_tb(error.__traceback__))
        return Verdict(True, notes=printed.getvalue()[:2000].strip())


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """For what a test computes itself from an answer, such as the equations of a huge bond graph."""

    def interrupt(*_: object) -> None:
        raise _TestTooLong

    can_interrupt = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if can_interrupt:
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        if can_interrupt:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _failure(cell: Cell, error: Exception, frames: traceback.StackSummary) -> Verdict:
    """From a hidden test, only the words that the teacher wrote get out: others could hold its values."""
    line = next((f.lineno for f in frames if f.filename == PREFIX + cell.name), None) or 1
    above = "\n".join(cell.source.split("\n")[:line])
    is_hidden = above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS")
    detail = error.detail if isinstance(error, StudentError) else f"{type(error).__name__}: {error}"[:1000]
    if isinstance(error, StudentError):
        message = f"{error} {'' if is_hidden else error.detail}"
    elif isinstance(error, AssertionError) and frames[-1].filename.startswith(PREFIX) and str(error):
        message, detail = str(error)[:1000], ""
    elif isinstance(error, AssertionError):
        message = f"Le résultat est faux sur un test {'caché' if is_hidden else 'visible'}."
    else:
        message = "Le test ne peut pas utiliser votre résultat : vérifiez sa nature et sa forme."
    return Verdict(False, message.strip(), detail=detail)
