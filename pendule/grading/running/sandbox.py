"""One copy's answers, as the tests see them: functions that run in another process.

A process that dies is started again, with the cells that did no harm.
"""

import math
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pendulum_lib import french

from .._python import definitions, words
from ..guest.wire import BrokenWire, Wire
from ..intake.helpers import modules_of, write_helpers
from ._child import Child
from .faults import Code, Program, StudentError, raised
from .processes import Launcher

# As multiples of the time allowed to one call or one cell.
TEST_CELL, WHOLE_COPY = 3, 30
ABSENT = "réponse introuvable"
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
# NumPy's ValueError for an array that no address could reach, which is 2 GB in WebAssembly.
TOO_BIG = ("array is too big", "Maximum allowed dimension exceeded", "Maximum allowed size exceeded")


class OutOfTime(BaseException):
    """The whole copy has taken too long. No test may catch it."""


class Refused(Exception):
    """A stand-in's error: the name of a built-in class, and a text that the copy may read."""


class Sandbox:
    def __init__(
        self,
        launcher: Launcher,
        cells: Sequence[Code],
        files: Sequence[Path],
        seconds: float,
        helpers: Mapping[str, bytes] | None = None,
    ) -> None:
        """`files` are the assignment's, and `helpers` the student's own, by path."""
        self.launcher, self.cells, self.seconds = launcher, cells, seconds
        self.program = Program(cells, modules_of(helpers or {}))
        self.guarded: list[str] = []
        self.overran = self.lacked_a_name = False
        self.test_deadline, self._copy_deadline = math.inf, time.monotonic() + WHOLE_COPY * seconds
        self._scratch = TemporaryDirectory(prefix="pendule-", ignore_cleanup_errors=True)
        for file in files:
            (shutil.copytree if file.is_dir() else shutil.copyfile)(file, Path(self._scratch.name, file.name))
        write_helpers(Path(self._scratch.name), helpers or {})
        self._child: Child | None = None
        self._ran: list[tuple[int, bool]] = []
        self._lacking: list[int] = []
        self._next, self._depth = 0, 0
        self._stand_ins: dict[str, Any] = {}
        # Answers that it would be costly to call again, and the errors of the cells that define answers.
        self._broken: dict[str, StudentError] = {}
        self._unmade: dict[str, StudentError | None] = {}

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._scratch.cleanup()

    def run_until(self, count: int) -> None:
        if count > self._next:
            ranks, self._next = range(self._next, count), count
            self._run_all([*self._lacking, *ranks])

    @property
    def has_run_all(self) -> bool:
        return self._next >= len(self.cells)

    def admit(self, stand_ins: dict[str, Any]) -> None:
        """Put these, and no others, in the place of the copy's answers, and redo what came of them."""
        changed, self._stand_ins = stand_ins.keys() ^ self._stand_ins.keys(), stand_ins
        self._start()
        with suppress(StudentError):  # if the process dies, the next one is told
            self._request("", "admit", stand_ins)
        stale = []
        for rank, cell in enumerate(self.cells[: self._next]):
            if rank in self._lacking or (changed & words(cell.source) and not cell.is_given):
                stale.append(rank)
                changed |= definitions(cell.source).keys() - {"*"}
        self._run_all(stale)

    def _run_all(self, ranks: list[int]) -> None:
        """Cells that lacked a name get another try, since a later one may have defined it."""
        self._lacking, waiting = ranks, math.inf
        while 0 < len(self._lacking) < waiting:
            waiting = len(self._lacking)
            self._lacking = [rank for rank in self._lacking if self._run(rank)]

    def _run(self, rank: int) -> bool:
        """Whether it lacked a name. If it kills the process, the functions that it defines are saved."""
        answers, self.lacked_a_name = self.cells[rank].answers, False
        error = self._execute(rank, is_careful=False)
        if answers and not self._child:
            self._execute(rank, is_careful=True)
        for name in answers:
            self._broken.pop(name, None)
            self._unmade[name] = error
        return self.lacked_a_name

    def _execute(self, rank: int, is_careful: bool) -> StudentError | None:
        self._start()
        error = self._send_cell(rank, is_careful)
        if self._child:
            self._ran.append((rank, is_careful))
        return error

    def _send_cell(self, rank: int, is_careful: bool) -> StudentError | None:
        cell = self.cells[rank]
        try:
            self._request("Votre cellule", "run", cell.source, rank, cell.answers, self.seconds, is_careful)
        except StudentError as error:
            return error
        return None

    def function(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            return self._use(name, "call", name, arguments, keywords)

        call.__name__ = name
        return call

    def error_beside(self, name: str) -> StudentError | None:
        """That of the cell that defines this answer."""
        return self._unmade.get(name)

    def value(self, name: str) -> Any:
        return self._use(name, "fetch", name)

    def _use(self, name: str, *request: Any) -> Any:
        if name in self._broken:
            raise self._broken[name].with_traceback(None)
        self._start()
        try:
            if time.monotonic() > self.test_deadline:
                self.overran = True
                raise StudentError(f"{name} est trop lente : un test dispose de {self._time(TEST_CELL)}.")
            return self._request(name, *request)
        except StudentError as error:
            if error.detail == ABSENT:
                raise (self._unmade.get(name) or error).with_traceback(None) from None
            # Trying again would cost as much for each later test.
            if error.is_fatal and (self._child is None or time.monotonic() > self.test_deadline):
                self._broken[name] = error
            raise

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """For what the grader does in the middle of a call."""
        child, started = self._child, time.monotonic()
        deadline = child.deadline if child else math.inf
        if child:
            child.deadline = math.inf
        try:
            yield
        finally:
            spent = time.monotonic() - started
            self.test_deadline += spent
            self._copy_deadline += spent
            if child:
                child.deadline = deadline + spent

    def _time(self, factor: float = 1) -> str:
        return french.number(factor * self.seconds, "s")

    def _start(self) -> None:
        while not self._child:
            started = time.monotonic()
            child = self.launcher.start(self.program.sources, self._scratch.name, WHOLE_COPY * self.seconds)
            self._wire = Wire(child.reader, child.writer, self._returned_function)
            self._child, self.guarded = child, child.guarded
            # Loading Python is not the student's doing, nor is running cells again the next test's.
            self._copy_deadline += time.monotonic() - started
            if self._stand_ins:
                self._request("", "admit", self._stand_ins)
            for step in list(self._ran):
                self._send_cell(*step)
                if not self._child:
                    self._ran.remove(step)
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
                    case ["error", list(kinds), str(text), list(frames), bool(lacked_a_name)]:
                        self.lacked_a_name |= lacked_a_name
                        raise self._error(subject, list(map(str, kinds)), text, frames[:100])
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
        error = StudentError(f"{subject} {FATES[fate].format(seconds=self._time())}")
        error.place = str(error)
        return error

    def _error(self, subject: str, kinds: list[str], text: str, frames: list[object]) -> StudentError:
        if fate := next((FATAL[kind] for kind in kinds if kind in FATAL), None):
            return self._fatal(subject, fate)
        if text.startswith(TOO_BIG):
            return self._fatal(subject, "memory")
        if "Absent" not in kinds:
            return self.program.error(subject, kinds, text, frames)
        error = raised("NameError", f"{subject} est introuvable dans votre copie : gardez le nom du sujet.")
        error.detail, error.place = ABSENT, str(error)
        return error


def _call_back(wire: Wire, handle: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    try:
        value = wire.handles[handle](*arguments, **keywords)
    except Refused as error:
        wire.send("error", *error.args)
    except Exception as error:  # the test's function, called wrongly
        wire.send(
            "error", "ValueError", f"La fonction reçue en argument est mal appelée ({type(error).__name__})."
        )
    else:
        wire.send("value", value)
