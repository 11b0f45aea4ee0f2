"""One copy's answers, as the tests see them: functions that run in another process.

A process that dies is started again, with the cells that did no harm.
"""

import builtins
import math
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .. import french
from ._processes import Child, Launcher
from ._wire import BrokenWire, Wire

# As multiples of the time allowed to one call or one cell.
TEST_CELL, WHOLE_COPY = 3, 30
START_UP = 120
CAUGHT = (
    *(
        NotImplementedError,
        ZeroDivisionError,
        OverflowError,
        RecursionError,
        AssertionError,
        IndexError,
        KeyError,
    ),
    *(NameError, AttributeError, TypeError, ValueError, ImportError, SyntaxError, OSError, RuntimeError),
)
FATES = {
    "time": "dépasse le temps permis ({seconds}) : une boucle ne s'arrête-t-elle jamais ?",
    "memory": "dépasse la mémoire permise : un tableau est-il démesuré ?",
    "output": "affiche beaucoup trop de texte : un print tourne-t-il dans une boucle ?",
    "exit": "arrête Python : retirez exit() et ce qui y ressemble.",
    "input": "attend une saisie : retirez input(), les données sont dans les arguments.",
    "access": "tente d'ouvrir un fichier, le réseau ou un programme, ce que la correction interdit.",
}
FATAL = {"TooLong": "time", "MemoryError": "memory", "TooMuchOutput": "output", "SystemExit": "exit"}
FATAL |= {"EOFError": "input", "PermissionError": "access"}


class StudentError(Exception):
    """Its text is ours. `detail` comes from the student's code, and could repeat a hidden input."""

    detail = ""


class OutOfTime(BaseException):
    """The whole copy has taken too long. No test may catch it."""


@dataclass(frozen=True)
class Code:
    """A cell to run, and the answers that it is the one to define."""

    source: str
    answers: tuple[str, ...] = ()


@cache
def _error_class(name: str) -> type[StudentError]:
    """So that a test can expect a ValueError, as it would in a notebook."""
    return type(name, (StudentError, getattr(builtins, name)), {"__str__": Exception.__str__})


class Sandbox:
    def __init__(
        self, launcher: Launcher, cells: Sequence[Code], files: Sequence[Path], seconds: float
    ) -> None:
        self.launcher, self.cells, self.seconds = launcher, cells, seconds
        self.guarded: list[str] = []
        self.overran = self.lacked_a_name = False
        self.test_deadline, self._copy_deadline = math.inf, time.monotonic() + WHOLE_COPY * seconds
        self._scratch = TemporaryDirectory(prefix="pendule-", ignore_cleanup_errors=True)
        for file in files:
            (shutil.copytree if file.is_dir() else shutil.copyfile)(file, Path(self._scratch.name, file.name))
        self._child: Child | None = None
        self._ran: list[Code] = []
        self._lacking: list[Code] = []
        self._next, self._depth = 0, 0
        self._broken: dict[str, StudentError] = {}
        self._defined: list[str] = []

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._scratch.cleanup()

    def run_until(self, count: int) -> None:
        """Cells that lacked a name get another try, since a later one may have defined it."""
        if count > self._next:
            self._lacking += self.cells[self._next : count]
            self._next, waiting = count, math.inf
            while 0 < len(self._lacking) < waiting:
                waiting = len(self._lacking)
                self._lacking = [cell for cell in self._lacking if isinstance(self._run(cell), NameError)]

    @property
    def has_run_all(self) -> bool:
        return self._next >= len(self.cells)

    def _run(self, cell: Code) -> StudentError | None:
        error = None
        self._start()
        try:
            self._request("Votre cellule", "run", cell.source, cell.answers, self.seconds)
        except StudentError as raised:
            error = raised
        if self._child:
            self._ran.append(cell)
        if cell.answers:
            self._start()
            self._defined = self._request("Votre cellule", "defined")
        for name in cell.answers:
            self._broken.pop(name, None)
            if error and name not in self._defined:
                self._broken[name] = error
        return error

    def function(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            return self._use(name, "call", name, arguments, keywords)

        call.__name__ = name
        return call

    def value(self, name: str) -> Any:
        return self._use(name, "fetch", name)

    def _use(self, name: str, *request: Any) -> Any:
        if name in self._broken:
            self.lacked_a_name |= isinstance(self._broken[name], NameError)
            raise self._broken[name].with_traceback(None)
        if name not in self._defined:
            raise _error_class("NameError")(
                f"{name} est introuvable dans votre copie : gardez le nom du sujet."
            )
        self._start()
        try:
            if time.monotonic() > self.test_deadline:
                self.overran = True
                raise StudentError(f"{name} est trop lente : un test dispose de {self._time(TEST_CELL)}.")
            return self._request(name, *request)
        except StudentError as error:
            # Trying again would cost as much for each later test.
            if type(error) is StudentError and (self._child is None or time.monotonic() > self.test_deadline):
                self._broken[name] = error
            raise

    def _time(self, factor: float = 1) -> str:
        return french.number(factor * self.seconds, "s")

    def _start(self) -> None:
        while not self._child:
            started = time.monotonic()
            child = self.launcher.start(cell.source for cell in self.cells)
            child.deadline = started + START_UP
            self._wire = Wire(child.reader, child.writer, self._returned_function)
            self._wire.send(self._scratch.name, WHOLE_COPY * self.seconds, self.launcher.confined)
            (self.guarded,) = self._wire.receive()
            self._child = child
            # Loading Python is not the student's doing, nor is running cells again the next test's.
            self._copy_deadline += time.monotonic() - started
            for cell in list(self._ran):
                try:
                    self._request("", "run", cell.source, cell.answers, self.seconds)
                except StudentError:
                    if not self._child:
                        self._ran.remove(cell)
                        break
            self.test_deadline += time.monotonic() - started

    def _returned_function(self, handle: int) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self._start()
            return self._request("La fonction renvoyée", "call", handle, arguments, keywords)

        return call

    def _request(self, subject: str, *request: Any) -> Any:
        child, wire = self._child, self._wire
        assert child
        if time.monotonic() > self._copy_deadline:
            raise OutOfTime(self._time(WHOLE_COPY))
        if not self._depth:
            # A cell interrupts itself first, if it can.
            child.deadline = time.monotonic() + self.seconds + (request[0] == "run")
        self._depth += 1
        try:
            wire.send(*request)
            while True:
                match wire.receive():
                    case ["value", value]:
                        return value
                    case ["error", list(kinds), str(text), str(place)]:
                        raise self._error(subject, list(map(str, kinds)), text, place)
                    case ["callback", int(handle), tuple(arguments), dict(keywords)]:
                        _call_back(wire, handle, arguments, keywords)
                    case _:
                        raise BrokenWire
        except BaseException as error:
            if isinstance(error, StudentError):
                raise
            child.stop()
            self._child = None
            if isinstance(error, BrokenWire):
                raise self._fatal(subject, child.fate) from None
            raise
        finally:
            self._depth -= 1
            if not self._depth:
                child.deadline = math.inf

    def _fatal(self, subject: str, fate: str) -> StudentError:
        self.overran |= fate == "time"
        return StudentError(f"{subject} {FATES[fate].format(seconds=self._time())}")

    def _error(self, subject: str, kinds: list[str], text: str, place: str) -> StudentError:
        if fate := next((FATAL[kind] for kind in kinds if kind in FATAL), None):
            return self._fatal(subject, fate)
        kind = next((each.__name__ for each in CAUGHT if each.__name__ in kinds), "RuntimeError")
        self.lacked_a_name |= kind == "NameError"
        if kind == "NotImplementedError":
            return _error_class(kind)("Question non traitée, ou qui utilise une question non traitée.")
        error = _error_class(kind)(f"{subject} s'arrête sur une erreur ({kind}).")
        error.detail = f"{text[:300]} ({place[:80]})".removesuffix(" ()")
        return error


def _call_back(wire: Wire, handle: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    try:
        value = wire.handles[handle](*arguments, **keywords)
    except Exception as error:  # the test's function, called wrongly
        wire.send("error", f"La fonction reçue en argument est mal appelée ({type(error).__name__}).")
    else:
        wire.send("value", value)
