"""The process that runs one student's cells. It starts afresh, and so has never held a test.

Run as a module, it serves one `copy` over its standard streams. As a `nursery`, it is given a socket: it
imports the scientific packages once, and forks a process for each copy.
"""

import json
import os
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from ._session import Session
from ._surroundings import settle_in
from .confinement import confine
from .wire import BrokenWire


def preload(modules: Iterable[str]) -> None:
    """Before the copy's time is counted."""
    for module in modules:
        with suppress(ImportError):
            import_module(module)


def serve_copy(reading: int, writing: int, modules: Iterable[str] = ()) -> None:
    with open(reading, "rb") as reader, open(writing, "wb") as writer, suppress(BrokenWire):
        with Path(os.devnull).open("r+b") as nothing:
            for standard in (0, 1, 2):
                os.dup2(nothing.fileno(), standard)
        preload(modules)
        session = Session(reader, writer)
        scratch, seconds, confined = session.wire.receive()
        settle_in(scratch)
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
        preload(json.loads(request))
        if not (child := os.fork()):
            try:
                control.close()
                os.setsid()
                serve_copy(descriptors[0], descriptors[1])
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
        control.sendall(child.to_bytes(4))


if __name__ == "__main__":
    if sys.argv[1] == "nursery":
        nursery(socket.socket(fileno=int(sys.argv[2])))
    else:
        serve_copy(os.dup(0), os.dup(1), sys.argv[2:])
