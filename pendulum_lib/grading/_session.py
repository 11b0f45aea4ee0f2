"""Inside a student's process: run cells, keep the answers, and serve the tests' calls."""

import ast
import io
import sys
import traceback
from collections.abc import Callable
from typing import IO, Any

from ._alarm import alarm
from ._wire import BrokenWire, Wire

MOST_PRINTED = 20_000_000
CELL = "<cellule>"


class TooMuchOutput(BaseException):
    pass


class _Sink(io.TextIOBase):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text) + 10  # a call costs as much as ten characters
        if self.written > MOST_PRINTED:
            raise TooMuchOutput
        return len(text)


class _Shell:
    """What magics become. Those that wrap code run it; the others, `!pip` among them, do nothing."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):
            exec(compile(cell, CELL, "exec"), self.namespace)

    def run_line_magic(self, name: str, line: str) -> None:
        self.run_cell_magic(name, "", line)

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *_, **__: None


class Session:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.wire, self.sink = Wire(reader, writer, self._callback), _Sink()
        self.namespace: dict[str, Any] = {"__name__": "__main__", "display": print, "exit": sys.exit}
        self.namespace |= {"quit": sys.exit, "get_ipython": lambda: _Shell(self.namespace)}
        self.answers: dict[str, Any] = {}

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
                frames = [
                    frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == CELL
                ]
                place = f"{frames[-1].name}, ligne {frames[-1].lineno}" if frames else ""
                kinds = [kind.__name__ for kind in type(error).__mro__]
                self.wire.send("error", kinds, str(error)[:300], place.replace("<module>, ", ""))
        return message

    def _callback(self, handle: int) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            self.wire.send("callback", handle, arguments, keywords)
            kind, content = self.serve()
            if kind == "error":
                raise ValueError(content)
            return content

        return call

    def run(self, source: str, answers: list[str], seconds: float) -> None:
        """Once its cell has run, an answer is kept safe from later cells that reuse its name."""
        for name in answers:
            self.answers.pop(name, None)
            if callable(self.namespace.get(name)):
                del self.namespace[name]
        alarm(seconds)
        try:
            self._run_statements(source, answers)
        finally:
            alarm(0)
            self.namespace |= self.answers

    def _run_statements(self, source: str, answers: list[str]) -> None:
        """An import that only the student's platform has, such as Colab's, does not cost the cell."""
        missing: Exception | None = None
        for statement in ast.parse(source, CELL).body:
            try:
                exec(compile(ast.Module([statement], []), CELL, "exec"), self.namespace)
            except Exception as error:
                if not (missing or isinstance(error, ImportError)):
                    raise
                missing = missing or error
            for name in self.namespace.keys() & set(answers):
                if callable(self.namespace[name]) or not callable(self.answers.get(name)):
                    self.answers[name] = self.namespace[name]
        if missing:
            raise missing

    def defined(self) -> list[str]:
        return list(self.answers)

    def fetch(self, name: str) -> Any:
        return self.answers[name]

    def call(self, function: str | int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        called = self.answers[function] if isinstance(function, str) else self.wire.handles[function]
        return called(*arguments, **keywords)
