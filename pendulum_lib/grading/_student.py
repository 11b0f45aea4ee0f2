"""The process that runs one student's cells. It starts afresh, and so has never held a test.

Run as a module, it serves one copy over its standard streams. Given a socket, it is a nursery instead: it
imports the scientific packages once, and forks a process for each copy.
"""

import io
import json
import os
import random
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from ._confinement import confine
from ._session import Session
from ._wire import BrokenWire


def serve_copy(reading: int, writing: int) -> None:
    with open(reading, "rb") as reader, open(writing, "wb") as writer, suppress(BrokenWire):
        with Path(os.devnull).open("r+b") as nothing:
            for standard in (0, 1, 2):
                os.dup2(nothing.fileno(), standard)
        session = Session(reader, writer)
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
