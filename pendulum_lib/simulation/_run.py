"""What a simulation returns, or raises."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from .. import french
from .codegen import Array, Mask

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
class _Record:
    t: Array
    values: Mapping[str, Array]

    def __getitem__(self, name: str) -> Array:
        return self.values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)


@dataclass(frozen=True, eq=False, repr=False)
class Run(_Record):
    """A motion: `run["theta"]` is a state or an output at the times `run.t`.

    `events` gives the times of each event, and `modes` the name of the mode at each time. When an
    event stops the motion, `stopped_by` names it and `t` holds only the times reached.
    """

    events: Mapping[str, Array]
    modes: tuple[str, ...]
    stopped_by: str | None

    def __repr__(self) -> str:
        return f"<Mouvement en {len(self.t)} instant(s) : {', '.join(self.values)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(_Record):
    """Motions side by side: `ensemble["theta"]` has the shape of the values given, then an axis for `t`.

    `stopped_at` is the time at which each was stopped, or infinity. `failed` marks those that diverged or
    needed too many steps; their `stopped_at` is NaN. Past either, the values of a motion are NaN.
    """

    stopped_at: Array
    failed: Mask

    def __repr__(self) -> str:
        return f"<{self.failed.size} mouvement(s) en {len(self.t)} instant(s) : {', '.join(self.values)}>"
