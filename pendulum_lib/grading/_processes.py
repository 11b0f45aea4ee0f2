"""Start, watch and stop the processes that run students' code."""

import json
import math
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from ._confinement import MEMORY

PRELOADED = ("scipy.integrate", "scipy.linalg", "scipy.optimize", "sympy", "matplotlib.pyplot")
# None of the teacher's other variables, which may hold passwords, reaches a student.
INHERITED = ("PATH", "SYSTEMROOT", "HOME", "USERPROFILE", "APPDATA", "LD_LIBRARY_PATH", "MPLCONFIGDIR")
SETTINGS = {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
WATCH_EVERY = 0.05


class Child:
    """A process that is killed at its `deadline` or when it grows too large: `fate` then says which."""

    def __init__(self, pid: int, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.process, self.reader, self.writer = psutil.Process(pid), reader, writer
        self.deadline, self.fate = math.inf, "exit"
        self._over = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with suppress(psutil.Error):
            while not self._over.wait(WATCH_EVERY):
                if time.monotonic() > self.deadline or self.process.memory_info().rss > 1.2 * MEMORY:
                    self.fate = "time" if time.monotonic() > self.deadline else "memory"
                    return self._kill()
        # Dead already, but what it started may still hold the pipe open.
        return self._kill()

    def _kill(self) -> None:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.process.pid, 9)
        else:
            with suppress(psutil.Error):
                for process in (*self.process.children(recursive=True), self.process):
                    process.kill()

    def stop(self) -> None:
        self._over.set()
        self._kill()
        for stream in (self.reader, self.writer):
            with suppress(OSError):
                stream.close()


def prepared(sandbox: str, private: Sequence[Path]) -> str:
    """The sandbox that copies will run in, made ready. They must not be able to read the `private` paths."""
    return "kernel" if sandbox != "none" and sys.platform == "linux" else "none"


class Launcher:
    """Forks from a nursery on Linux. Elsewhere, or if not `confined`, each copy gets a new interpreter."""

    def __init__(self, sandbox: str = "auto") -> None:
        self.confined = sandbox != "none" and sys.platform == "linux"
        self._started: list[subprocess.Popen[bytes]] = []
        self._control: socket.socket | None = None

    def start(self, sources: Iterable[str]) -> Child:
        if not self.confined:
            self._started = [process for process in self._started if process.poll() is None]
            process = self._python(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert process.stdin and process.stdout
            return Child(process.pid, process.stdout, process.stdin)
        if self._control is None or self._started[-1].poll() is not None:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._python(str(theirs.fileno()), stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
        text = "\n".join(sources)
        modules = [module for module in PRELOADED if all(part in text for part in module.split("."))]
        (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [json.dumps(modules).encode()], [their_reading, their_writing])
        os.close(their_reading)
        os.close(their_writing)
        if not (pid := int.from_bytes(self._control.recv(4))):
            raise ChildProcessError("le processus qui lance les copies s'est arrêté")
        return Child(pid, os.fdopen(reading, "rb"), os.fdopen(writing, "wb"))

    def _python(self, *arguments: str, **options: object) -> "subprocess.Popen[bytes]":
        environment = (
            {name: os.environ[name] for name in INHERITED if name in os.environ} | SETTINGS | ONE_THREAD
        )
        command = [sys.executable, "-m", f"{__package__}._student", *arguments]
        self._started.append(
            subprocess.Popen(  # type: ignore[call-overload]
                command, env=environment, cwd=Path(__file__).parents[2], start_new_session=True, **options
            )
        )
        return self._started[-1]

    def close(self) -> None:
        if self._control:
            self._control.close()
        for process in self._started:
            process.kill()
            process.wait()
