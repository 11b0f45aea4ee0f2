"""One fault costs one question: an answer that does not run is admitted, as a marker admits a result.

The right answer then stands in for it in later tests. It runs in a sandbox of its own, so only its results
reach the copy's process, and once they have, the answer itself is never called again.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._python import plain, reached, returns_a_value, used_names, uses
from ..running.faults import StudentError, raised
from ..running.sandbox import Refused, Sandbox
from ..subjects.assignment import Assignment, Cell
from ._plan import Plan


class Order:
    """Which answers each test is about, and which earlier ones it may take as admitted."""

    def __init__(self, assignment: Assignment) -> None:
        answers, tests = assignment.answers, assignment.having("test")
        rank = {name: rank for rank, name in enumerate(answers)}
        # Answers with no test between them are of one question.
        question = {
            name: sum(bool(c.points) for c in assignment.cells[: assignment.cells.index(cell)] if c in tests)
            for name, (cell, _) in answers.items()
        }
        tools = uses(plain(cell.source) for cell in tests)
        self.subjects: dict[str, set[str]] = {}
        self.admissible: dict[str, set[str]] = {}
        for test in tests:
            names = used_names(plain(test.source))
            subjects = self.subjects[test.name] = names & rank.keys() or reached(names, tools) & rank.keys()
            self.admissible[test.name] = {
                name
                for name in answers
                for later in subjects
                if assignment.is_solved and test.points and rank[name] < rank[later]
                if question[name] < question[later] or name not in subjects
            }
        self._tests = [test.name for test in tests if test.points]

    def is_about(self, name: str, test: str) -> bool:
        return name in self.subjects.get(test, ()) and name not in self.admissible[test]

    def is_examined(self, name: str, test: str) -> bool:
        """Whether no test from this one on is that answer's own."""
        later = self._tests[self._tests.index(test) :]
        return not any(self.is_about(name, each) for each in later)


@dataclass
class Trace:
    """What one run of a test asked of the copy, and which stand-ins were `called`.

    `last` is its latest call: the name, the arguments, the keywords, and the result or the error.
    """

    asked: set[str] = field(default_factory=set)
    errors: dict[str, StudentError] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    last: tuple[str, tuple[Any, ...], dict[str, Any], Any] | None = None


class Answers:
    """One copy's answers, for its tests. `has_told` is whether a result of the solution has gone out."""

    def __init__(
        self, assignment: Assignment, order: Order, sandbox: Sandbox, solution: Callable[[], Plan]
    ) -> None:
        self.assignment, self.order, self.sandbox, self._plan = assignment, order, sandbox, solution
        self.trace, self.has_told, self._test = Trace(), False, ""
        self._admitted: dict[str, Any] = {}
        self._faulty: dict[str, StudentError] = {}
        self._suspects: dict[str, tuple[tuple[Any, ...], dict[str, Any], Any]] = {}
        self._in_cells: set[str] = set()
        self._solution: Sandbox | None = None

    def close(self) -> None:
        if self._solution:
            self._solution.close()
        self._solution = None

    def prepare(self, test: Cell, count: int) -> None:
        """Run the cells that come before a test. An endless loop is admitted at once: it is slow to meet."""
        self._test, self.trace = test.name, Trace()
        self.admit({name for name in self._waiting() if name in self._faulty and self._faulty[name].is_fatal})
        self.sandbox.run_until(count)
        self._in_cells |= self.trace.called

    def bind(self, namespace: dict[str, Any]) -> dict[str, StudentError]:
        """Start a run of the test. Returns why values are missing from its namespace."""
        self.trace, missing = Trace(), {}
        for name, (_, is_function) in self.assignment.answers.items():
            try:
                namespace[name] = self._function(name) if is_function else self._own(name, self.sandbox.value)
            except StudentError as error:
                namespace.pop(name, None)
                missing[name] = error
        return missing

    def _own(self, name: str, get: Callable[[str], Any]) -> Any:
        if name not in self._admitted:
            return get(name)
        if name in self.order.admissible.get(self._test, ()):
            return self._admitted[name]
        error = self._faulty.get(name) or raised(
            "RuntimeError", f"{name} n'a pas pu être utilisée plus haut."
        )
        raise error.with_traceback(None)

    def _function(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self.trace.asked.add(name)
            try:
                result = self._own(name, self.sandbox.function)(*arguments, **keywords)
            except Refused as refusal:
                raise raised(*refusal.args) from None
            except StudentError as error:
                self.trace.errors[name], self.trace.last = error, (name, arguments, keywords, error)
                raise
            self.trace.last = name, arguments, keywords, result
            return result

        call.__name__ = name
        return call

    def slip(self) -> StudentError | None:
        """The slip in Python, if any, that explains why a test has rejected its latest call."""
        if not (self.trace.last and self.order.is_about(self.trace.last[0], self._test)):
            return None
        name, arguments, keywords, result = self.trace.last
        error, program = None, self.sandbox.program
        if isinstance(result, StudentError) and not isinstance(result, ValueError):  # which a test may expect
            error = result
        elif result is None and returns_a_value(self.assignment.answers[name][0].source, name):
            beside = self.sandbox.error_beside(name)  # such as a return that is not indented
            error = beside if isinstance(beside, SyntaxError) else program.no_return(name)
        elif not isinstance(result, StudentError) and (comma := program.comma(name)):
            error = comma if self._is_odd(name, arguments, keywords, result) else None
        self.trace.errors |= {name: error} if error else {}
        return error

    def blame(self, error: BaseException | None, is_hidden: bool) -> None:
        """After a test has failed for good, note which answer did not run, or may have returned nonsense."""
        for name, each in self.trace.errors.items():
            if each is error or each.is_fatal:
                self._faulty[name] = each
        if self.trace.last and not (is_hidden or self.trace.errors):
            self._suspects[self.trace.last[0]] = self.trace.last[1:]

    def _waiting(self) -> set[str]:
        return self.order.admissible.get(self._test, set()) - self._admitted.keys()

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        return uses(self.sandbox.program.sources)

    def _needed(self) -> set[str]:
        return reached(self.order.subjects[self._test], self._uses)

    def obstacles(self) -> set[str]:
        """The earlier answers that may have made this run fail."""
        met = {name for error in self.trace.errors.values() for name in error.through}
        met, found = met | self.trace.errors.keys(), set()
        for name in sorted(self._waiting()):
            is_examined = self.order.is_examined(name, self._test)
            is_suspect = is_examined and name in self._suspects and name in self._needed()
            if is_suspect and self._is_odd(name, *self._suspects.pop(name)):
                self._faulty[name] = raised("TypeError", f"{name} ne renvoie pas ce qui est demandé.")
            is_faulty = name in self._faulty and name in met | self.trace.asked | self._needed()
            # Or it ran in its own tests, but does not with these arguments.
            if is_faulty or (is_examined and name in met):
                found.add(name)
        return found

    def _is_odd(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any], result: Any) -> bool:
        """Whether a result is not even of the nature of the right one."""
        try:
            return self.assignment.is_solved and _nature(result) != _nature(
                self._right(name, arguments, keywords)
            )
        except Refused:
            return False

    def admit(self, names: set[str]) -> None:
        for name in sorted(names):
            if self.assignment.answers[name][1]:
                self._admitted[name] = self._stand_in(name)
            else:
                self._admitted[name] = self._right(name, None, {})
                self.has_told = True
                self._in_cells.add(name)
        if names:
            self.trace = Trace()
            self.sandbox.admit(dict(self._admitted))
            self._in_cells |= self.trace.called

    def withdraw(self, names: set[str]) -> None:
        """Those that run are the student's again, if admitting them did not help."""
        if running := names - self._faulty.keys():
            self._admitted = {name: each for name, each in self._admitted.items() if name not in running}
            self.sandbox.admit(dict(self._admitted))

    def admitted_here(self) -> list[str]:
        used = self.trace.called | (self._in_cells and self._in_cells & self._needed())
        return [name for name in self._admitted if name in used & self.order.admissible[self._test]]

    def _stand_in(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self.has_told = True
            self.trace.called.add(name)
            return self._right(name, arguments, keywords)

        return call

    def _right(self, name: str, arguments: tuple[Any, ...] | None, keywords: dict[str, Any]) -> Any:
        """What the solution's function returns or, with no `arguments`, its value."""
        copy, plan = self.sandbox, self._plan()
        with copy.clock_stopped():
            self._solution = self._solution or Sandbox(
                copy.launcher, plan.cells, self.assignment.files, copy.seconds
            )
            self._solution.run_until(plan.before[self._test])
        try:
            if arguments is None:
                return self._solution.value(name)
            return self._solution.function(name)(*arguments, **keywords)
        except StudentError as error:
            if error.is_fatal:
                self.close()
            # Its own text would quote the solution; its signature is public.
            count = re.match(rf"TypeError: {name}\(\) (?:missing|takes|got)", error.detail)
            text = "wrong positional arguments" if count else f"{name} est mal appelée."
            raise Refused(error.kind or "RuntimeError", text) from None


def _nature(value: Any) -> object:
    if isinstance(value, str | dict) or callable(value):
        return type(value)
    try:
        array = np.asarray(value)
    except ValueError:
        return "ragged"
    return array.shape, array.dtype.kind in "biuf" and bool(np.isfinite(array).all())
