"""Interrupt a student's cell from inside its own process."""

import signal
from threading import Timer

_timers: list[Timer] = []


class TooLong(BaseException):
    pass


def alarm(seconds: float) -> None:
    """Interrupting a long cell keeps what it had already defined. 0 cancels."""

    def interrupt(*_: object) -> None:
        raise TooLong

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return
    # Windows has no such timer.
    while _timers:
        _timers.pop().cancel()
    if seconds:
        signal.signal(signal.SIGINT, interrupt)
        _timers.append(timer := Timer(seconds, signal.raise_signal, [signal.SIGINT]))
        timer.daemon = True
        timer.start()
