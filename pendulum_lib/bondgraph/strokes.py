"""The rules of causality, as data. The procedure follows them, and so does the question that checks strokes.

A stroke is True when it lies at the head of its bond: the head then receives the effort.
"""

from dataclasses import dataclass

from .structure import JUNCTIONS, SOURCES, STORES, Bond, Node, Structure


@dataclass(frozen=True)
class Rule:
    """At `most` so many of these strokes may be placed together."""

    name: str
    strokes: dict[Bond, bool]
    most: int


@dataclass(frozen=True)
class Move:
    """`node` gives these bonds their strokes. `why` is a key of the sentences in _explanation.py."""

    node: Node
    why: str
    strokes: dict[Bond, bool]


def rules_at(graph: Structure, node: Node) -> list[Rule]:
    """Those of a source, a junction or a two-port, in a graph of scalar bonds. R, I and C take any stroke."""
    efforts = {bond: node is bond.head for bond in graph.around[node]}
    flows = {bond: not stroke for bond, stroke in efforts.items()}
    if node.kind in SOURCES:
        return [Rule("source", efforts if node.kind == "Se" else flows, most=0)]
    if node.kind in JUNCTIONS:
        # One bond, and one only, brings the common variable: the effort of a 0, the flow of a 1.
        common, other = (efforts, flows) if node.kind == "0" else (flows, efforts)
        return [Rule("shares", common, most=1), Rule("needs", other, most=len(other) - 1)]
    if node.kind == "TF":
        return [Rule("TF", efforts, most=1), Rule("TF", flows, most=1)]
    if node.kind == "GY":
        return [Rule("GY", dict.fromkeys(efforts, at_head), most=1) for at_head in (True, False)]
    return []


def receives_effort(node: Node, bond: Bond, stroke: bool) -> bool:
    return stroke == (node is bond.head)


def derivative_stroke(bond: Bond) -> bool | None:
    """The one that puts its head in derivative causality, if that is a store."""
    return bond.head.kind == "C" if bond.head.kind in STORES else None
