"""Interrupt a student's cell from inside its own process."""

import signal


class TooLong(BaseException):
    pass


def alarm(seconds: float) -> None:
    """Interrupting a long cell, where that can be done, keeps what it had already defined."""

    def interrupt(*_: object) -> None:
        raise TooLong

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
