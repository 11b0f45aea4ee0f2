"""The process that runs one student's cells, in WebAssembly. The runtime has set its guards already."""

import signal
from contextlib import suppress
from pathlib import Path
from typing import IO

from ._session import Session
from ._surroundings import settle_in
from .wide_integers import widen_integers
from .wire import BrokenWire

HOME = "/home/copie"


def main(reader: IO[bytes], writer: IO[bytes]) -> None:
    with suppress(BrokenWire):
        session = Session(reader, writer)
        _, seconds, _ = session.wire.receive()
        Path(HOME).mkdir(parents=True, exist_ok=True)
        settle_in(HOME)
        widen_integers()
        # Should the grader be killed, an endless loop still ends.
        signal.setitimer(signal.ITIMER_PROF, 2 * seconds)
        session.wire.send(["files", "network", "processes"])
        session.serve()
