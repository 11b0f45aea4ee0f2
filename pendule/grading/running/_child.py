"""A process that runs a student's code, watched from outside."""

import math
import os
import threading
import time
from contextlib import suppress
from itertools import count
from typing import IO

import psutil

from ..guest.confinement import MEMORY

WATCH_EVERY = 0.05
# Listing a process's descendants reads the whole table of processes.
ROUNDS_BETWEEN_LISTINGS = 10


class Child:
    """It is killed at its `deadline` or when it grows too large: `fate` then says which."""

    def __init__(self, pid: int, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.process, self.reader, self.writer = psutil.Process(pid), reader, writer
        self.deadline, self.fate = math.inf, "exit"
        self.guarded: list[str] = []
        self._over = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        descendants: list[psutil.Process] = []
        with suppress(psutil.Error):
            for round in count(1):
                if self._over.wait(WATCH_EVERY):
                    return
                # On Windows, a virtual environment's python.exe only starts the real one.
                if round % ROUNDS_BETWEEN_LISTINGS == 0:
                    descendants = self.process.children(recursive=True)
                memory = self.process.memory_info().rss + sum(map(_memory, descendants))
                if time.monotonic() > self.deadline or memory > 1.2 * MEMORY:
                    self.fate = "time" if time.monotonic() > self.deadline else "memory"
                    break
        # If it is dead already, what it started may still hold the pipe open.
        self._kill()

    def _kill(self) -> None:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.process.pid, 9)
        else:
            kill_tree(self.process)

    def stop(self) -> None:
        self._over.set()
        self._kill()
        for stream in (self.reader, self.writer):
            with suppress(OSError):
                stream.close()


def kill_tree(root: psutil.Process) -> None:
    with suppress(psutil.Error):
        for process in (*root.children(recursive=True), root):
            with suppress(psutil.Error):
                process.kill()


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
