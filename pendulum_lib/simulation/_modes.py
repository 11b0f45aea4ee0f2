"""The regimes of a system, and the events that lead from one to another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

import sympy as sp
from sympy.logic.boolalg import Boolean

from .routine import Recipes, Solve


@dataclass(frozen=True)
class Linear:
    """Symbols defined by `matrix · unknowns = vector`, solved numerically at each evaluation.

    It holds accelerations behind a mass matrix, or joint forces.
    """

    unknowns: Sequence[sp.Symbol]
    matrix: sp.Matrix
    vector: sp.Matrix

    def __post_init__(self) -> None:
        object.__setattr__(self, "unknowns", tuple(self.unknowns))
        object.__setattr__(self, "matrix", sp.ImmutableMatrix(self.matrix))
        object.__setattr__(self, "vector", sp.ImmutableMatrix(self.vector))
        n = len(self.unknowns)
        if self.matrix.shape != (n, n) or len(self.vector) != n:
            raise ValueError(
                f"Pour les inconnues {self.unknowns}, il faut une matrice {n}×{n} et {n} seconds membres ; "
                f"reçu : {self.matrix.rows}×{self.matrix.cols} et {len(self.vector)}."
            )

    @property
    def recipes(self) -> Recipes:
        names = tuple(unknown.name for unknown in self.unknowns)
        return dict.fromkeys(names, (names, [*self.matrix, *self.vector]))


@dataclass(frozen=True)
class Event:
    """The instant at which `guard` crosses zero: upward if `direction` is 1, downward if −1, either if 0.

    The states in `reset` then jump, and the motion goes on in the mode `then` (by default the same),
    unless the event `stops` it. A guard that starts beyond zero has not crossed it. One that starts at zero
    crosses it by leaving in `direction`, if the event has one, and an effect: a ball on the floor bounces.
    """

    name: str
    guard: sp.Expr
    direction: int = 0
    then: str | None = None
    reset: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    stops: bool = False
    label: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reset", MappingProxyType(dict(self.reset)))
        if isinstance(self.guard, bool | Boolean) and not isinstance(self.guard, sp.Symbol):
            raise TypeError(
                f"La garde de l'événement {self.name} est la condition « {self.guard} » : "
                "donnez une expression qui change de signe, comme x − 1 pour x > 1."
            )
        if self.direction not in (-1, 0, 1):
            raise ValueError(f"Le sens de l'événement {self.name} vaut {self.direction} : donnez 1, −1 ou 0.")


@dataclass(frozen=True)
class Mode:
    """One set of equations: the rate of each state.

    `definitions` and `solves` give meaning to further symbols in this mode, outputs among them.
    A run starts in the first mode whose `starts_if` holds. `label` names the regime in the widget.
    """

    rates: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    name: str = "main"
    label: str = ""
    definitions: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    solves: Sequence[Solve] = ()
    events: Sequence[Event] = ()
    starts_if: sp.Basic = sp.true

    def __post_init__(self) -> None:
        object.__setattr__(self, "rates", MappingProxyType(dict(self.rates)))
        object.__setattr__(self, "definitions", MappingProxyType(dict(self.definitions)))
        object.__setattr__(self, "solves", tuple(self.solves))
        object.__setattr__(self, "events", tuple(self.events))
