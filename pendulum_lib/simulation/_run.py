"""What a simulation returns, or raises."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from .. import french
from .codegen import Array

Value = TypeVar("Value")


class SimulationError(RuntimeError):
    """The motion could not be computed up to the time asked for."""


class UnknownName(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would show the message's repr


class Named(Mapping[str, Value]):
    """A read-only mapping that answers a wrong name with the right ones."""

    def __init__(self, what: str, values: Mapping[str, Value]) -> None:
        self._what, self._values = what, dict(values)

    def __getitem__(self, name: str) -> Value:
        name = str(name)  # a SymPy symbol stands for its name
        if name not in self._values:
            raise UnknownName(french.unknown(self._what, name, self._values))
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A motion: `run["theta"]` is a state or an output at the times `run.t`.

    `events` gives the times of each event, and `modes` the name of the mode at each time. When an
    event stops the motion, `stopped_by` names it and `t` holds only the times reached.
    """

    t: Array
    values: Mapping[str, Array]
    events: Mapping[str, Array]
    modes: tuple[str, ...]
    stopped_by: str | None

    def __getitem__(self, name: str) -> Array:
        return self.values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __repr__(self) -> str:
        return f"<Mouvement en {len(self.t)} instant(s) : {', '.join(self.values)}>"
