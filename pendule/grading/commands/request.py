"""What the teacher asks of `pendule grade`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    """The options of the command; docs/grading.md describes them. `seconds` is --timeout.

    A student is given by an id or a name. An empty `regrade` means all of them.
    """

    course: Path
    name: str
    copies: Path | None = None
    out: Path | None = None
    roster: Path | None = None
    worksheet: Path | None = None
    seconds: float | None = None
    sandbox: str = "auto"
    class_name: str = ""
    same_class: bool = False
    subject: Path | None = None
    regrade: Sequence[str] | None = None
    undo: Sequence[str] = ()
    keep: Sequence[Sequence[str]] = ()
    who: Sequence[Sequence[str]] = ()
    remove: Sequence[str] = ()
    history: Sequence[str] = ()
