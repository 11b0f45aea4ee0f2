"""A graph while it is being built: its nodes, and those that still wait for a bond."""

from collections import Counter
from dataclasses import dataclass

from ._notation import read
from .structure import JUNCTIONS, TWO_PORTS, Node


@dataclass(frozen=True)
class Outline:
    """`declared` gives the line that defines each name. `loose` gives the bonds that a node has so far."""

    nodes: list[Node]
    declared: dict[str, int]
    loose: dict[Node, tuple[int, int]]  # entering, leaving


def outline(text: str) -> Outline:
    """Quick, for no label is evaluated."""
    reading = read(text, unfinished=True)
    leaving, entering = (Counter(link[end] for link in reading.links) for end in (0, 1))
    loose = {
        node: (entering[node], leaving[node])
        for node in reading.nodes
        if entering[node] + leaving[node] < (2 if node.kind in (*JUNCTIONS, *TWO_PORTS) else 1)
    }
    return Outline(reading.nodes, {name: each.line for name, each in reading.declarations.items()}, loose)
