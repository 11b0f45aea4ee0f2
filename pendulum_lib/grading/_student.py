"""The process that runs one student's cells. It starts afresh, and so has never held a test.

Run as a module, it serves one copy over its standard streams. Given a socket, it is a nursery instead: it
imports the scientific packages once, and forks a process for each copy.
"""

import ast
import io
import json
import os
import random
import signal
import socket
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import numpy as np

from ._confinement import confine
from ._wire import BrokenWire, Wire

MOST_PRINTED = 20_000_000
CELL = "<cellule>"


class TooMuchOutput(BaseException):
    pass


class TooLong(BaseException):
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


class _Session:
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
        _alarm(seconds)
        try:
            self._run_statements(source, answers)
        finally:
            _alarm(0)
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


def _alarm(seconds: float) -> None:
    """Interrupting a long cell, where that can be done, keeps what it had already defined."""

    def interrupt(*_: object) -> None:
        raise TooLong

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def serve_copy(reading: int, writing: int) -> None:
    with open(reading, "rb") as reader, open(writing, "wb") as writer, suppress(BrokenWire):
        with Path(os.devnull).open("r+b") as nothing:
            for standard in (0, 1, 2):
                os.dup2(nothing.fileno(), standard)
        session = _Session(reader, writer)
        scratch, seconds, confined = session.wire.receive()
        os.chdir(scratch)
        os.environ |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), scratch)
        sys.path.insert(0, scratch)
        sys.stdin, sys.dont_write_bytecode = io.StringIO(), True
        warnings.simplefilter("ignore")
        # Equal copies get equal marks, even if they draw at random.
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        session.wire.send(confine(Path(scratch), seconds) if confined else [])
        session.serve()


def nursery(control: socket.socket) -> None:
    while True:
        request, descriptors, *_ = socket.recv_fds(control, 4096, 2)
        if not request:
            return
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        for module in json.loads(request):
            with suppress(ImportError):
                import_module(module)
        if not (child := os.fork()):
            try:
                control.close()
                os.setsid()
                serve_copy(*descriptors)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
        control.sendall(child.to_bytes(4))


if __name__ == "__main__":
    if sys.argv[1:]:
        nursery(socket.socket(fileno=int(sys.argv[1])))
    else:
        serve_copy(os.dup(0), os.dup(1))
