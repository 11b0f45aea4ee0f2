"""Inside a student's process: run cells, keep the answers, and serve the tests' calls."""

import builtins
import io
import sys
import time
import traceback
from collections.abc import Callable
from typing import IO, Any

from ._alarm import alarm
from ._kernel import Kernel
from .wire import BrokenWire, Wire

MOST_PRINTED = 20_000_000
MOST_FRAMES = 50


class TooMuchOutput(BaseException):
    pass


class Absent(Exception):
    """The copy has no such answer, and no error explains it."""


class _Sink(io.TextIOBase):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text) + 10  # a call costs as much as ten characters
        if self.written > MOST_PRINTED:
            raise TooMuchOutput
        return len(text)


class Session:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.wire, self.sink, self.kernel = Wire(reader, writer, self._callback), _Sink(), Kernel()
        self.namespace = self.kernel.namespace
        self.answers: dict[str, Any] = {}
        self.stand_ins: dict[str, Any] = {}
        self._cell_deadline = 0.0

    def serve(self) -> list[Any]:
        """Answer requests, until the reply to a callback comes."""
        while (message := self.wire.receive())[0] not in ("value", "error"):
            self.sink.written = 0
            sys.stdout = sys.stderr = self.sink
            try:
                self.wire.send("value", getattr(self, message[0])(*message[1:]))
            except BrokenWire:
                raise
            except BaseException as error:
                self.wire.send("error", *_report(self.kernel.cause(error)), self.kernel.lacks_a_name(error))
        return message

    def _callback(self, handle: int) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            if self._cell_deadline:
                alarm(0)  # an interruption would leave the reply in the pipe
            try:
                self.wire.send("callback", handle, arguments, keywords)
                reply = self.serve()
            finally:
                if self._cell_deadline:
                    alarm(max(1e-3, self._cell_deadline - time.monotonic()))
            if reply[0] == "error":
                raise getattr(builtins, reply[1])(reply[2])
            return reply[1]

        return call

    def run(self, source: str, rank: int, answers: list[str], seconds: float, is_careful: bool) -> None:
        """Once its cell has run, an answer is kept safe from later cells that reuse its name."""

        def keep() -> None:
            for name in self.namespace.keys() & set(answers):
                value = self.namespace[name]
                is_own = name not in self.stand_ins or value is not self.stand_ins[name]
                if is_own and (callable(value) or not callable(self.answers.get(name))):
                    self.answers[name] = value
            self.namespace |= self.stand_ins

        for name in answers:
            self.answers.pop(name, None)
            if callable(self.namespace.get(name)) and name not in self.stand_ins:
                del self.namespace[name]
        self.kernel.import_helpers()
        self._cell_deadline = time.monotonic() + seconds
        alarm(seconds)
        try:
            self.kernel.execute(source, f"<cellule {rank}>", self.namespace, keep, is_careful)
        finally:
            alarm(0)
            self._cell_deadline = 0
            self.namespace |= self.answers | self.stand_ins

    def admit(self, stand_ins: dict[str, Any]) -> None:
        """From now on, the copy's code finds these in the place of its own answers."""
        for name in self.stand_ins:
            self.namespace.pop(name, None)
        self.stand_ins = stand_ins
        self.namespace |= self.answers | stand_ins

    def fetch(self, name: str) -> Any:
        if name in self.answers:
            return self.answers[name]
        star = self.kernel.lost.get("*")
        # The answer may lie in a file that was not handed in, but not in a library.
        is_helper = star and not str(getattr(star, "name", "")).startswith(("scipy", "matplotlib"))
        raise NameError(name=name) if name in self.kernel.lost or is_helper else Absent

    def call(self, function: str | int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        called = self.fetch(function) if isinstance(function, str) else self.wire.handles[function]
        return called(*arguments, **keywords)


def _report(error: BaseException) -> tuple[list[str], str, list[tuple[str, int, str]]]:
    """Its classes, its text, and the file, line and function of each frame in the copy."""
    frames = [
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    text = str(error)
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 0, ""))
        text = str(error.msg)
    own = [frame for frame in frames if frame[0].startswith(("<cellule ", "<fichier "))]
    return [kind.__name__ for kind in type(error).__mro__], text[:300], own[-MOST_FRAMES:]
