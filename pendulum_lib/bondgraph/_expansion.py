"""Rewrite a graph with scalar bonds only. Coupled I, C and R are the only multiports that remain."""

from collections import Counter
from dataclasses import replace

import sympy as sp

from .. import french
from ._assembly import as_matrix
from .structure import (
    EULER,
    JUNCTIONS,
    SOURCES,
    TWO_PORTS,
    Bond,
    Law,
    Node,
    Structure,
    component_names,
)

MOST_BONDS = 10_000


def expand(graph: Structure) -> Structure:
    """Each component of a written bond stays one bond, and keeps its number."""
    expansion = _Expansion(graph)
    ends: dict[tuple[Bond, Node], list[Node]] = {}
    for node in graph.nodes:
        entering, leaving = graph.sides(node)
        ports = iter(expansion.ports(node, sum(b.size for b in entering), sum(b.size for b in leaving)))
        ends |= {(bond, node): [next(ports) for _ in range(bond.size)] for bond in entering + leaving}
    bonds = [
        Bond(tail, head, bond.number)
        for bond in graph.bonds
        for tail, head in zip(ends[bond, bond.tail], ends[bond, bond.head], strict=True)
    ]
    return Structure(expansion.nodes, bonds + expansion.inner, graph.integrals)


class _Expansion:
    def __init__(self, graph: Structure) -> None:
        self.graph = graph
        self.nodes: list[Node] = []
        self.inner: list[Bond] = []
        self.bonds = sum(bond.size for bond in graph.bonds)

    def ports(self, node: Node, entering: int, leaving: int) -> list[Node]:
        """The scalar node behind each port: entering ones first."""
        if self.bonds + len(self.inner) > MOST_BONDS:
            raise ValueError(f"Le graphe dépasse {french.count(MOST_BONDS)} liens scalaires : scindez-le.")
        if node.kind in JUNCTIONS:
            labels = component_names(node.label, node.size) if node.label else [""] * node.size
            parts = [
                self._add(node, value=[x], label=label) for x, label in zip(node.value, labels, strict=True)
            ]
            return parts * len(self.graph.around[node])
        if node.kind in SOURCES:
            return self._each(node, entering + leaving, list(node.value) if node.value.is_Matrix else None)
        if node.kind in TWO_PORTS:
            return self._two_port(node, entering, leaving)
        return self._ring(node) if node.kind in EULER else self._field(node, entering)

    def _add(self, origin: Node, **changes: object) -> Node:
        self.nodes.append(replace(origin, size=1, origin=origin, **changes))  # type: ignore[arg-type]
        return self.nodes[-1]

    def _each(self, node: Node, size: int, values: list[sp.Expr] | None) -> list[Node]:
        if values is None:
            return [self._add(node) for _ in range(size)]
        return [self._add(node, value=value, label=str(value)) for value in values]

    def _junctions(self, origin: Node, kind: str, count: int) -> list[Node]:
        return [
            self._add(origin, kind=kind, label="", modulated=False, value=[sp.Dummy()]) for _ in range(count)
        ]

    def _join(self, origin: Node, tail: Node, kind: str, gain: sp.Expr, head: Node) -> None:
        modulated = bool(gain.free_symbols) and (origin.modulated or origin.kind in EULER)
        middle = self._add(origin, kind=kind, value=gain, label=str(gain), modulated=modulated)
        self.inner += [Bond(tail, middle), Bond(middle, head)]

    def _two_port(self, node: Node, entering: int, leaving: int) -> list[Node]:
        if not node.value.is_Matrix:
            return self._each(node, entering, None) * 2
        inputs = self._junctions(node, "1", entering)
        outputs = self._junctions(node, "0" if node.kind == "TF" else "1", leaving)
        for (row, column), gain in sorted(node.value.todok().items()):
            self._join(node, inputs[column], node.kind, gain, outputs[row])
        return inputs + outputs

    def _ring(self, node: Node) -> list[Node]:
        """The rings of ω ∧ Jω and of ω ∧ mV turn in opposite directions."""
        junction = self.graph.around[node][0].tail
        inertias = [as_matrix(b.head.value, 3) for b in self.graph.around[junction] if b.head.kind == "I"]
        rotates = node.kind == "EJS-C"
        moduli = sum(inertias, sp.zeros(3)) * (junction.value if rotates else node.value)
        axes = self._junctions(node, "1", 3)
        for k in (2, 0, 1):
            first, second = axes[k - 2], axes[k - 1]
            self._join(node, first if rotates else second, "GY", moduli[k], second if rotates else first)
        return axes

    def _field(self, node: Node, size: int) -> list[Node]:
        assert node.law
        law = node.law
        if not law.linear or (node.value.is_Matrix and not node.value.is_diagonal()):
            return [self._add(node)] * size
        parts = self._each(node, size, list(node.value.diagonal()) if node.value.is_Matrix else None)
        for part, x, value in zip(parts, law.arguments, law.values, strict=True):
            part.law = law if size == 1 else Law((x,), (value,), None if node.kind == "R" else x * value / 2)
        return parts


def simplified(scalar: Structure) -> Structure:
    """The expansion as a textbook draws it, without the junctions and unit gains that change nothing."""
    links = [[bond.tail, bond.head] for bond in scalar.bonds]
    removed = set()
    for node in scalar.nodes:
        is_added = node.kind in JUNCTIONS and node.written.kind not in JUNCTIONS
        if not (is_added or (node.kind == "TF" and node.value == 1 and node.written.value.is_Matrix)):
            continue
        entering, leaving = ([link for link in links if link[end] is node] for end in (1, 0))
        port = next(link for link in links if node in link)
        neighbour = port[port[0] is node]
        if len(entering) == len(leaving) == 1:
            # The bond that keeps its place in the list is the one whose rank tells a multiport's port.
            kept, dropped = (leaving[0], entering[0]) if port is leaving[0] else (entering[0], leaving[0])
            kept[:] = entering[0][0], leaving[0][1]
            links = [link for link in links if link is not dropped]
        elif neighbour.kind == node.kind and neighbour.written is not node.written:
            links = [
                [neighbour if end is node else end for end in link] for link in links if link is not port
            ]
        else:
            continue
        removed.add(node)

    mentions: Counter[str] = Counter()
    copies = {}
    for node in (node for node in scalar.nodes if node not in removed):
        name = "".join(f"{'M' * node.modulated}{node.kind}:{node.label}".split()).removesuffix(":")
        mentions[name] += 1
        value = sp.ImmutableMatrix(node.value) if node.kind in JUNCTIONS else node.value
        rank = f"#{mentions[name]}" * (mentions[name] > 1)
        copies[node] = replace(node, name=name + rank, value=value, origin=None)
    bonds = [Bond(copies[tail], copies[head], number) for number, (tail, head) in enumerate(links, 1)]
    return Structure(list(copies.values()), bonds, scalar.integrals)
