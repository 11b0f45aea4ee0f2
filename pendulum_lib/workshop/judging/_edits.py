"""The graphs that are one edit away from the reader's, the likeliest faults first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations, islice, permutations, product

import sympy as sp

from ...bondgraph.structure import JUNCTIONS, SOURCES, STORES, TWO_PORTS, Bond, Law, Node, Structure
from ._elements import ONE_PORTS, letters_in, renamed_node, spelling, symbols_in, varying_in

MOST_ORDERS = 6
OTHER_KINDS = {"TF": ["GY"], "GY": ["TF"], "Se": ["Sf"], "Sf": ["Se"], "I": "CR", "C": "IR", "R": "IC"}

Place = Node | tuple[Bond, str]  # a junction, or a new one of that kind in the middle of a bond


@dataclass(frozen=True)
class Edit:
    """`fault` names what it mends, at these `nodes` and `bonds`. `kind` is that of what it brings."""

    fault: str
    graph: Structure
    nodes: Sequence[Node] = ()
    bonds: Sequence[Bond] = ()
    kind: str = ""


def is_editable(graph: Structure) -> bool:
    """Whether it has scalar bonds and labels only."""
    ports = dict.fromkeys(ONE_PORTS, 1) | dict.fromkeys(TWO_PORTS, 2)
    return all(bond.size == 1 for bond in graph.bonds) and all(
        len(graph.around[node]) == ports.get(node.kind) and not node.value.is_Matrix
        for node in filter(_has_label, graph.nodes)
    )


def one_ports(graph: Structure) -> list[Node]:
    return [node for node in _of_kinds(graph, ONE_PORTS) if len(graph.around[node]) == 1]


def port_orders(graph: Structure) -> Iterator[Edit]:
    """The other ways to share the arguments of a law among its bonds. They all have the same drawing."""
    for node in graph.nodes if is_editable(graph) else ():
        if law := node.law:
            for order in islice(permutations(zip(law.arguments, law.values, strict=True)), 1, MOST_ORDERS):
                arguments, values = zip(*order, strict=True)
                changed = replace(node, law=replace(law, arguments=arguments, values=values))
                yield Edit("ports", _changed(graph, {node: changed}), [node])


def edits(graph: Structure, answer: Structure) -> Iterator[Edit]:
    """The answer lends its elements. If the graph lacks a letter, only an edit that brings it can do."""
    lacking = letters_in(answer).keys() - letters_in(graph).keys()
    lent = [node for node in _lent(answer, graph) if symbols_in(node) >= lacking]
    if lacking:
        yield from _relabelled(graph, lent)
        yield from _completed(graph, lent)
        return
    for node in one_ports(graph):
        yield Edit("extra", without(graph, node), [node])
    # A wrong kind may also be made up for by a second one, as Sf for Se is by a GY for the TF beside it.
    true = {(node.kind, frozenset(symbols_in(node))) for node in answer.nodes}
    yield from sorted(
        slips(graph),
        key=lambda e: e.fault == "kind" and (e.kind, frozenset(symbols_in(e.nodes[0]))) not in true,
    )
    yield from _repeated_slips(graph)
    yield from _swaps(graph)
    for node in _of_kinds(graph, TWO_PORTS):
        yield Edit("extra", _changed(graph, {node: _element(node, "TF", sp.S.One)}), [node])
    yield from _relabelled(graph, lent)
    yield from _moves(graph)
    yield from _exchanges(graph)
    yield from _completed(graph, lent)
    yield from _rewirings(graph)


def slips(graph: Structure) -> Iterator[Edit]:
    """Those that change one node, or the direction of one bond."""
    for fault, change in SLIPS:
        for node in graph.nodes:
            for changed in change(node):
                yield Edit(fault, _changed(graph, {node: changed}), [node], kind=changed.kind)
    for bond in graph.bonds:
        if {bond.tail.kind, bond.head.kind} == set(JUNCTIONS):
            yield Edit(
                "direction", _with_bond(graph, bond, Bond(bond.head, bond.tail, bond.number)), (), [bond]
            )


def without(graph: Structure, node: Node) -> Structure:
    """A source of zero takes the place of this one-port, so that no junction is left with a single bond."""
    neighbour = graph.around[node][0].other(node)
    is_open = neighbour.kind == "0" or (neighbour.kind != "1" and node.kind in ("C", "Sf"))
    return _changed(graph, {node: _element(node, "Sf" if is_open else "Se", sp.S.Zero)})


def _other_junction(node: Node) -> list[Node]:
    return [replace(node, kind=str(1 - int(node.kind)))] if node.kind in JUNCTIONS else []


def _inverted(node: Node) -> list[Node]:
    is_ratio = _has_label(node) and node.kind not in SOURCES and node.value not in (0, 1)
    return [_element(node, node.kind, 1 / node.value)] if is_ratio else []


def _other_kind(node: Node) -> list[Node]:
    if not _has_label(node):
        return []
    values = [node.value] if node.kind in SOURCES or node.value == 0 else [node.value, 1 / node.value]
    return [_element(node, kind, value) for kind in OTHER_KINDS[node.kind] for value in values]


def _negated(node: Node) -> list[Node]:
    return [_element(node, node.kind, -node.value)] if _has_label(node) and node.value != 0 else []


SLIPS: list[tuple[str, Callable[[Node], list[Node]]]] = [
    ("inverse", _inverted),
    ("junction", _other_junction),
    ("kind", _other_kind),
    ("sign", _negated),
]


def _repeated_slips(graph: Structure) -> Iterator[Edit]:
    """A convention that is misunderstood is so everywhere."""
    groups = [("inverse", _inverted, [kind]) for kind in ("C", "TF")]
    for fault, change, kinds in [*groups, ("junction", _other_junction, list(JUNCTIONS))]:
        changes = {node: changed for node in _of_kinds(graph, kinds) for changed in change(node)}
        if len(changes) > 1:
            yield Edit(fault, _changed(graph, changes), list(changes))


def _swaps(graph: Structure) -> Iterator[Edit]:
    for a, b in combinations(filter(_has_label, graph.nodes), 2):
        if a.value != b.value and 0 not in (a.value, b.value):
            changes = {a: _element(a, a.kind, b.value, b), b: _element(b, b.kind, a.value, a)}
            yield Edit("swap" if a.kind == b.kind else "labels", _changed(graph, changes), [a, b])


def _exchanges(graph: Structure) -> Iterator[Edit]:
    for a, b in combinations([node for node in one_ports(graph) if node.law], 2):
        yield Edit("swap", _changed(graph, {a: b, b: a}), [a, b])


def _relabelled(graph: Structure, lent: Sequence[Node]) -> Iterator[Edit]:
    for node, true in product(graph.nodes, lent):
        if node.kind == true.kind and _arity(node) == _arity(true):
            for each in [true, *_either_way(true)]:
                changed = replace(each, name=node.name)
                if node.law and changed.law:  # a signal may read its states
                    changed = renamed_node(
                        changed, dict(zip(changed.law.arguments, node.law.arguments, strict=True))
                    )
                yield Edit("label", _changed(graph, {node: changed}), [node])


def _arity(node: Node) -> int:
    return len(node.law.arguments) if node.law else 1


def _moves(graph: Structure) -> Iterator[Edit]:
    for node in one_ports(graph):
        rest = without(graph, node)
        for place, moved in product(_places(rest), [node, *_either_way(node)]):
            yield Edit("place", _attached(rest, place, moved), [node])


def _completed(graph: Structure, lent: Sequence[Node]) -> Iterator[Edit]:
    for true in lent:
        for node in [true, *_either_way(true)]:
            for place in _places(graph) if true.kind in ONE_PORTS and _arity(true) == 1 else ():
                nodes, bonds = ([place], []) if isinstance(place, Node) else ([], [place[0]])
                yield Edit("missing", _attached(graph, place, node), nodes, bonds, true.kind)
            for bond in graph.bonds if true.kind in TWO_PORTS else ():
                yield Edit("missing", _inserted(graph, bond, node), (), [bond], true.kind)


def _rewirings(graph: Structure) -> Iterator[Edit]:
    junctions = _of_kinds(graph, JUNCTIONS)
    for tail, head in product(junctions, junctions):
        if tail.kind != head.kind:
            bonds = [*graph.bonds, Bond(tail, head)]
            yield Edit("unjoined", Structure(graph.nodes, bonds, graph.integrals), [tail, head])
    for bond in graph.bonds:
        ends = [end for end in (bond.tail, bond.head) if end.kind in JUNCTIONS and len(graph.around[end]) > 1]
        if len(ends) == 2:
            yield Edit("joined", _with_bond(graph, bond), (), [bond])
        for end, junction in product(ends, junctions):
            if junction not in (bond.tail, bond.head) and len(graph.around[bond.other(end)]) > 1:
                tail, head = (junction if each is end else each for each in (bond.tail, bond.head))
                moved = Bond(tail, head, bond.number)
                yield Edit("end", _with_bond(graph, bond, moved), [end], [bond])


def _lent(answer: Structure, graph: Structure) -> Iterator[Node]:
    """The elements of the answer, with states of their own, and reading the signals of this graph."""
    signals = {spelling(x.name): x for x in varying_in(graph)}
    names = {x: signals[spelling(x.name)] for x in varying_in(answer) if spelling(x.name) in signals}
    if len(answer.integrals) == len(graph.integrals) == 1:
        names[answer.integrals[0].symbols[0]] = graph.integrals[0].symbols[0]
    known = {*letters_in(answer), *names, sp.Symbol("t")}
    for node in answer.nodes:
        if (
            node.kind in OTHER_KINDS
            and not node.value.is_Matrix
            and node.value != 0
            and symbols_in(node) <= known
        ):
            states = node.law.arguments if node.law and node.kind in STORES else ()
            yield renamed_node(node, names | {x: sp.Symbol(f"#lent_{x}") for x in states})


def _either_way(node: Node) -> list[Node]:
    """The same element, for bonds that point the other way."""
    if node.kind in TWO_PORTS:
        return [
            *_negated(node),
            *(each for inverse in _inverted(node) for each in (inverse, *_negated(inverse))),
        ]
    return _negated(node) if node.kind in SOURCES else []


def _has_label(node: Node) -> bool:
    """As opposed to a law, or a junction's name."""
    return node.kind not in JUNCTIONS and not (node.law and not node.law.linear)


def _of_kinds(graph: Structure, kinds: Sequence[str]) -> list[Node]:
    return [node for node in graph.nodes if node.kind in kinds]


@lru_cache(maxsize=4096)
def _element(node: Node, kind: str, value: sp.Expr, like: Node | None = None) -> Node:
    """In the place of `node`. It is modulated if the one that it is `like` is."""
    law = None
    if kind == "R":
        law = Law((flow := sp.Dummy(),), (value * flow,))
    elif kind in STORES:
        state = node.law.arguments[0] if node.law and node.kind in STORES else sp.Symbol(f"#{node.name}")
        law = Law((state,), (state / value,), state**2 / (2 * value))
    return replace(node, kind=kind, value=value, law=law, modulated=(like or node).modulated)


@cache
def _new_junction(kind: str) -> Node:
    return Node(kind, "", kind, 0, value=sp.ImmutableMatrix([sp.Dummy()]))


def _changed(graph: Structure, changes: Mapping[Node, Node]) -> Structure:
    bonds = [Bond(changes.get(b.tail, b.tail), changes.get(b.head, b.head), b.number) for b in graph.bonds]
    return Structure([changes.get(node, node) for node in graph.nodes], bonds, graph.integrals)


def _with_bond(graph: Structure, old: Bond, *new: Bond) -> Structure:
    """At the same rank, which tells the ports of a multiport apart."""
    bonds = [each for bond in graph.bonds for each in (new if bond is old else [bond])]
    return Structure(graph.nodes, bonds, graph.integrals)


def _inserted(graph: Structure, bond: Bond, node: Node) -> Structure:
    halves = _with_bond(graph, bond, Bond(bond.tail, node, bond.number), Bond(node, bond.head))
    return replace(halves, nodes=[*graph.nodes, node])


def _places(graph: Structure) -> list[Place]:
    middles = [
        (b, kind) for b, kind in product(graph.bonds, JUNCTIONS) if kind not in (b.tail.kind, b.head.kind)
    ]
    return [*_of_kinds(graph, JUNCTIONS), *middles]


def _attached(graph: Structure, place: Place, node: Node) -> Structure:
    if not isinstance(place, Node):
        graph, place = _inserted(graph, place[0], _new_junction(place[1])), _new_junction(place[1])
    return Structure([*graph.nodes, node], [*graph.bonds, Bond(place, node)], graph.integrals)
