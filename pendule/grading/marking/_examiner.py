"""Run an assignment's tests on a copy. The tests run here, and the student's code in a sandbox."""

import ast
import io
import re
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property
from types import CodeType
from typing import Any

from .._python import definitions, plain, words
from ..guest.wire import BrokenWire
from ..intake.copies import Unmarkable, as_copy
from ..running.absent import adapted
from ..running.faults import Code, StudentError
from ..running.processes import Launcher
from ..running.sandbox import TEST_CELL, OutOfTime, Refused, Sandbox
from ..subjects.assignment import Assignment, Cell
from ._doubts import check_modules, doubts, lacking
from ._plan import Plan, plan
from ._stand_ins import Answers, Order
from ._verdicts import (
    PREFIX,
    Run,
    TooLongTest,
    Verdict,
    failure,
    masked,
    said_once,
    share,
    shortfall,
    teachers_words,
)

VALUE = "<valeur>"


@dataclass(frozen=True)
class Outcome:
    """`doubts` are the reasons for the teacher to look at the copy."""

    verdicts: dict[str, Verdict]
    doubts: list[str]
    guarded: list[str]
    overran: bool


class Examiner:
    def __init__(self, assignment: Assignment, seconds: float, sandbox: str = "auto") -> None:
        self.assignment, self.launcher = assignment, Launcher(sandbox)
        self.seconds = seconds * self.launcher.slowness
        self._code: dict[str, CodeType] = {}
        used: set[str] = set()
        for cell in reversed(assignment.having("test", "given")):
            if cell.role == "test" or used & definitions(plain(cell.source)).keys():
                self._code[cell.name] = _compiled(cell)
                used |= (
                    words(cell.source) - definitions(plain(cell.source)).keys() - assignment.answers.keys()
                )

    def close(self) -> None:
        self.launcher.close()

    @cached_property
    def _order(self) -> Order:
        return Order(self.assignment)

    @cached_property
    def _solution(self) -> Plan:
        whole = plan(
            as_copy(self.assignment, [cell.source for cell in self.assignment.cells]), self.assignment
        )
        return replace(whole, cells=self._adapted(whole)[0])

    def _adapted(self, plan: Plan) -> tuple[list[Code], dict[str, str]]:
        return adapted(plan.cells) if self.launcher.sandbox == "wasm" else (plan.cells, {})

    @cached_property
    def _teachers_words(self) -> re.Pattern[str]:
        return teachers_words(cell for cell in self.assignment.cells if cell.name in self._code)

    def examine(self, plan: Plan) -> Outcome:
        assignment, runs = self.assignment, {}
        cells, needs = self._adapted(plan)
        sandbox = Sandbox(self.launcher, cells, assignment.files, self.seconds, plan.helpers)
        answers = Answers(assignment, self._order, sandbox, lambda: self._solution)
        namespace: dict[str, Any] = {"__name__": "__main__"}
        with (
            closing(sandbox),
            closing(answers),
            chdir(assignment.folder),
            warnings.catch_warnings(action="ignore"),
        ):
            try:
                for cell in assignment.cells:
                    if cell.role == "test":
                        answers.prepare(cell, plan.before[cell.name])
                        runs[cell.name] = self._test(cell, namespace, answers)
                    elif cell.name in self._code:
                        self._run(cell, namespace, answers)
            except OutOfTime as limit:
                raise Unmarkable(f"la copie dépasse {limit} de calcul : relancez avec --timeout") from None
            except (BrokenWire, OSError, StudentError, Refused) as error:
                raise Unmarkable(f"son exécution a échoué ({error!r}) : relancez la commande") from None
        tests = [(cell, runs[cell.name]) for cell in assignment.having("test")]
        for cell, run in tests:
            # The copy may have caught the error, or a loop that it cut short may have left a wrong value.
            asked = (name for name, (home, _) in assignment.answers.items() if home.question == cell.question)
            used = [name for name in asked if name in needs and name in words(cell.source)]
            if used and cell.points and not run.verdict.passed:
                raise lacking(needs[used[0]])
        return Outcome(said_once(tests), doubts(tests, plan), sandbox.guarded, sandbox.overran)

    def _test(self, cell: Cell, namespace: dict[str, Any], answers: Answers) -> Run:
        """A test that passes as the copy stands is never run again: the other tries can only add points."""
        run, sandbox = self._run(cell, namespace, answers), answers.sandbox
        admitted: set[str] = set()
        while not run.verdict.passed:
            lacked_a_name = sandbox.lacked_a_name and not sandbox.has_run_all
            if obstacles := answers.obstacles():
                answers.admit(obstacles)
                admitted |= obstacles
            elif lacked_a_name:  # a helper further down worked in the student's kernel
                sandbox.run_until(len(sandbox.cells))
            else:
                break
            again = self._run(cell, namespace, answers)
            run = again if again.verdict.points >= run.verdict.points else run
        admitted_here = answers.admitted_here()
        if not run.verdict.passed and cell.points:
            check_modules(run.error)
            answers.blame(run.error, run.is_hidden)
            answers.withdraw(admitted)
        return replace(run, admitted=admitted_here)

    def _run(self, cell: Cell, namespace: dict[str, Any], answers: Answers) -> Run:
        answers.sandbox.test_deadline = time.monotonic() + TEST_CELL * self.seconds
        missing, printed = answers.bind(namespace), io.StringIO()
        answers.sandbox.lacked_a_name = False

        def told(text: str) -> str:
            if not answers.has_told:
                return text
            return masked(text, self._teachers_words, "\n".join(c.handed_out for c in self.assignment.cells))

        try:
            with (
                redirect_stdout(printed),
                redirect_stderr(io.StringIO()),
                _at_most(4 * TEST_CELL * self.seconds),
            ):
                exec(self._code[cell.name], namespace)
        except (Exception, TooLongTest) as error:
            cause: BaseException = error
            if type(error) is NameError and error.name in missing:
                cause = answers.trace.errors[error.name] = missing[error.name]
                answers.sandbox.lacked_a_name |= isinstance(cause, NameError)
            elif not isinstance(error, StudentError | TooLongTest):
                cause = answers.slip() or error
            return failure(cell, cause, traceback.extract_tb(error.__traceback__), told)
        points, notes = (
            share(namespace.pop(VALUE, None), cell.points),
            told(printed.getvalue()[:2000].strip()),
        )
        if points == cell.points:
            return Run(Verdict(True, notes=notes, points=points))
        return shortfall(cell, points, notes, answers.slip())


def _compiled(cell: Cell) -> CodeType:
    """It keeps the value that a notebook would display, which a final semicolon hides."""
    source = plain(cell.source)
    tree = ast.parse(source, PREFIX + cell.name)
    if cell.role == "test" and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        rest = source.split("\n")[(last.end_lineno or 1) - 1].encode()[last.end_col_offset :]
        if not rest.strip().startswith(b";"):
            tree.body[-1] = ast.copy_location(ast.Assign([ast.Name(VALUE, ast.Store())], last.value), last)
    return compile(ast.fix_missing_locations(tree), PREFIX + cell.name, "exec")


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """For what a test computes itself from an answer, such as the equations of a huge bond graph."""

    def interrupt(*_: object) -> None:
        raise TooLongTest

    can_interrupt = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    if can_interrupt:
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        if can_interrupt:
            signal.setitimer(signal.ITIMER_REAL, 0)
