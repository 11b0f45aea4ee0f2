"""What a bond graph is made of. The same classes hold the graph as written and its scalar expansion.

Drawings and questions read a graph through this module.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy as sp

from .. import french

JUNCTIONS = ("0", "1")
SOURCES = ("Se", "Sf")
STORES = ("I", "C")
TWO_PORTS = ("TF", "GY")
EULER = ("EJS-C", "EJS-F")

Place = tuple[float, float]  # in a drawing, with y up


class GraphError(ValueError):
    """An error that knows where it lies: on a `line` of the text, on named `nodes`, on numbered `bonds`."""

    def __init__(
        self, message: str, *, line: int | None = None, nodes: Iterable[str] = (), bonds: Iterable[int] = ()
    ) -> None:
        super().__init__(message)
        self.line, self.nodes, self.bonds = line, tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(bonds))


class CausalityError(GraphError):
    """The graph is well written, but its elements ask for things that contradict each other.

    After a conflict of strokes, it has the `steps` made so far. The last one says what clashes.
    """

    steps: Sequence[Any] = ()


class TooLarge(ValueError):
    """With letters, a formula grows out of bounds. With numbers, it might not."""


@dataclass(frozen=True)
class Law:
    """For I and C, the gradient of `energy` in the states `arguments`. For R, efforts from flows.

    An R that `conducts` gives flows from efforts instead.
    """

    arguments: tuple[sp.Symbol, ...]
    values: tuple[sp.Expr, ...]
    energy: sp.Expr | None = None
    conducts: bool = False
    linear: bool = True


@dataclass(eq=False)
class Node:
    """An element or a junction. Reading the text fills it in; nothing changes it afterwards.

    `value` is that of the label: a formula, a matrix or a function. For a junction it is the column of the
    symbols of its common variable. `origin` is the written node that a scalar one comes from.
    """

    kind: str
    label: str
    name: str
    line: int
    modulated: bool = False
    size: int = 1
    value: Any = None
    law: Law | None = None
    state_names: tuple[str, ...] = ()
    origin: "Node | None" = None

    @property
    def written(self) -> "Node":
        return self.origin or self

    def __str__(self) -> str:
        return f"{self.written.name} (ligne {self.line})"


@dataclass(frozen=True, eq=False)
class Bond:
    """Positive power goes from `tail` to `head`. A bond inside an expanded multiport has the number 0."""

    tail: Node
    head: Node
    number: int = 0
    size: int = 1

    def other(self, node: Node) -> Node:
        return self.tail if node is self.head else self.head


@dataclass(frozen=True)
class Integral:
    """A signal that is integrated, and so is a state: its `symbols` have these `rates`."""

    name: str
    symbols: tuple[sp.Symbol, ...]
    rates: tuple[sp.Expr, ...]
    initial: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Structure:
    nodes: Sequence[Node]
    bonds: Sequence[Bond]
    integrals: Sequence[Integral] = field(default=())

    @cached_property
    def around(self) -> Mapping[Node, list[Bond]]:
        """The bonds of each node, in the order of its ports."""
        around: dict[Node, list[Bond]] = {node: [] for node in self.nodes}
        for bond in self.bonds:
            around[bond.tail].append(bond)
            around[bond.head].append(bond)
        return around

    @cached_property
    def _names(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def stores(self) -> dict[Node, Law]:
        return {node: node.law for node in self.nodes if node.law and node.kind in STORES}

    @cached_property
    def states(self) -> list[sp.Symbol]:
        """Those of all the stores, dependent or not, then the integrated signals."""
        stored = [state for law in self.stores.values() for state in law.arguments]
        return stored + [state for integral in self.integrals for state in integral.symbols]

    @cached_property
    def parameters(self) -> list[str]:
        """In the order of the text."""
        signals = [x for node in self.nodes if node.kind in JUNCTIONS for x in node.value]
        varying = {sp.Symbol("t"), *self.states, *signals}
        formulas = [n.value for n in self.nodes if n.kind not in JUNCTIONS and n.value is not None]
        formulas += [rate for integral in self.integrals for rate in integral.rates]
        return list(dict.fromkeys(x for f in formulas for x in sorted(map(str, f.free_symbols - varying))))

    def sides(self, node: Node) -> tuple[list[Bond], list[Bond]]:
        """The bonds that point to the node, and those that leave it."""
        bonds = self.around[node]
        return [b for b in bonds if b.head is node], [b for b in bonds if b.tail is node]

    def named(self, name: str) -> Node:
        if (compact := "".join(str(name).split())) not in self._names:
            raise ValueError(french.unknown("Élément du graphe", name, self._names))
        return self._names[compact]

    def all_named(self, names: Collection[str]) -> list[Node]:
        return [self.named(name) for name in ([names] if isinstance(names, str) else names)]

    def numbered(self, number: int) -> Bond:
        if number not in range(1, len(self.bonds) + 1):
            raise ValueError(f"Le lien {number!r} n'existe pas : donnez un numéro de 1 à {len(self.bonds)}.")
        return self.bonds[int(number) - 1]


def component_names(name: str, size: int) -> list[str]:
    """A scalar keeps its name; a vector V has V_x, V_y, V_z in space, and V_1, V_2… otherwise."""
    suffixes = "xyz" if size == 3 else range(1, size + 1)
    return [name] if size == 1 else [f"{name}_{suffix}" for suffix in suffixes]
