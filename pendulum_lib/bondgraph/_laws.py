"""The law of each element, turned the way that its causality asks, and the loops that these laws form."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import sympy as sp

from ..simulation.routine import with_signs
from ._algebra import Formulas
from .strokes import receives_effort
from .structure import JUNCTIONS, SOURCES, STORES, TWO_PORTS, Bond, Node, Structure


@dataclass
class Laws:
    """Each effort, flow and signal is either `explicit`, or an unknown that comes with a residual to cancel.

    Those of `implicit` invert a law; those of `derivative` are the rates of stores in derivative causality.
    `owners` tells whose law gives each. `leaks` are the conductances that `_diodes.py` has added.
    """

    effort: dict[Bond, sp.Symbol]
    flow: dict[Bond, sp.Symbol]
    explicit: Formulas = field(default_factory=dict)
    implicit: Formulas = field(default_factory=dict)
    derivative: Formulas = field(default_factory=dict)
    rates: Formulas = field(default_factory=dict)
    sources: dict[sp.Symbol, Node] = field(default_factory=dict)
    owners: dict[sp.Symbol, Node] = field(default_factory=dict)
    leaks: dict[Node, sp.Expr] = field(default_factory=dict)

    def relate(self, y: sp.Symbol, gain: sp.Expr, x: sp.Symbol, forward: bool, modulated: bool) -> None:
        """y = gain·x. A modulated gain may pass through zero, so nothing is divided by it."""
        if forward:
            self.explicit[y] = gain * x
        elif modulated or gain == 0:
            self.implicit[x] = y - gain * x
        else:
            self.explicit[x] = y / gain


def laws_of(graph: Structure, strokes: Mapping[Bond, bool]) -> Laws:
    effort, flow = ({bond: sp.Dummy(letter) for bond in graph.bonds} for letter in "ef")
    laws = Laws(effort, flow)
    for node in graph.nodes:
        fed = {bond: receives_effort(node, bond, strokes[bond]) for bond in graph.around[node]}
        if node.kind in JUNCTIONS:
            _junction(laws, node, fed)
        elif node.kind in SOURCES:
            imposed = (laws.effort if node.kind == "Se" else laws.flow)[next(iter(fed))]
            laws.explicit[imposed], laws.sources[imposed] = node.value, node
        elif node.kind in TWO_PORTS:
            _two_port(laws, node, fed)
        else:
            (_store if node.kind in STORES else _resistor)(laws, node, fed)
        given = [(laws.flow if effort else laws.effort)[bond] for bond, effort in fed.items()]
        laws.owners |= dict.fromkeys([*given, *(node.value if node.kind in JUNCTIONS else ())], node)
    for integral in graph.integrals:
        laws.rates |= dict(zip(integral.symbols, integral.rates, strict=True))
    return laws


def _junction(laws: Laws, node: Node, fed: dict[Bond, bool]) -> None:
    common, summed = (laws.effort, laws.flow) if node.kind == "0" else (laws.flow, laws.effort)
    strong = next(bond for bond, effort in fed.items() if effort == (node.kind == "0"))
    others = [bond for bond in fed if bond is not strong]
    laws.explicit |= dict.fromkeys([node.value[0], *(common[bond] for bond in others)], common[strong])
    same_side = {bond: (bond.head is node) == (strong.head is node) for bond in others}
    laws.explicit[summed[strong]] = sp.Add(*(-summed[b] if same_side[b] else summed[b] for b in others))


def _two_port(laws: Laws, node: Node, fed: dict[Bond, bool]) -> None:
    one, two = sorted(fed, key=lambda bond: bond.tail is node)
    e1, f1, e2, f2 = laws.effort[one], laws.flow[one], laws.effort[two], laws.flow[two]
    for y, x in [(f2, f1), (e1, e2)] if node.kind == "TF" else [(e2, f1), (e1, f2)]:
        laws.relate(y, node.value, x, not fed[one], node.modulated)


def _store(laws: Laws, node: Node, fed: dict[Bond, bool]) -> None:
    assert node.law
    rate, result = (laws.effort, laws.flow) if node.kind == "I" else (laws.flow, laws.effort)
    for bond, state, value in zip(fed, node.law.arguments, node.law.values, strict=True):
        laws.rates[state] = rate[bond]
        if fed[bond] == (node.kind == "I"):
            laws.explicit[result[bond]] = value
        else:
            laws.derivative[rate[bond]] = result[bond] - value


def _resistor(laws: Laws, node: Node, fed: dict[Bond, bool]) -> None:
    assert node.law
    inputs, results = (laws.effort, laws.flow) if node.law.conducts else (laws.flow, laws.effort)
    arguments = dict(zip(node.law.arguments, (inputs[bond] for bond in fed), strict=True))
    for bond, law in zip(fed, map(with_signs, node.law.values), strict=True):
        forward = fed[bond] == node.law.conducts
        if node.law.linear and not node.value.is_Matrix:
            laws.relate(results[bond], node.value, inputs[bond], forward, node.modulated)
        elif forward:
            laws.explicit[results[bond]] = law.xreplace(arguments)
        else:
            laws.implicit[inputs[bond]] = results[bond] - law.xreplace(arguments)


def depth_first(
    starts: Iterable[sp.Symbol], following: Mapping[sp.Symbol, Iterable[sp.Symbol]], seen: set[sp.Symbol]
) -> Iterator[sp.Symbol]:
    """What the starts lead to and was not yet `seen`, each after all that it leads to.

    With a stack of its own: a long chain of junctions would overflow Python's, as it does in SymPy's walks.
    """
    path, branches = list[sp.Symbol](), [iter(starts)]
    while branches:
        if (x := next((x for x in branches[-1] if x not in seen), None)) is not None:
            seen.add(x)
            path.append(x)
            branches.append(iter(following[x]))
        else:
            branches.pop()
            if path:
                yield path.pop()


def knots(formulas: Formulas) -> dict[sp.Symbol, sp.Symbol]:
    """For each symbol, the leader of those that all depend on one another, by Kosaraju's method.

    A set comes before the sets that it depends on.
    """
    rank = {y: i for i, y in enumerate(formulas)}
    needs = {
        y: sorted((x for x in law.free_symbols if x in rank), key=rank.__getitem__)
        for y, law in formulas.items()
    }
    users: dict[sp.Symbol, list[sp.Symbol]] = {x: [] for x in needs}
    for y, needed in needs.items():
        for x in needed:
            users[x].append(y)
    order, seen = list(depth_first(needs, needs, set())), set[sp.Symbol]()
    return {x: leader for leader in reversed(order) for x in depth_first([leader], users, seen)}


def loops(laws: Laws) -> list[list[Bond]]:
    """The bonds of each set of variables that all depend on one another."""
    leaders = knots(laws.explicit | laws.implicit)
    members: dict[sp.Symbol, dict[Bond, None]] = {}
    for bond in laws.effort:
        for variable in (laws.effort[bond], laws.flow[bond]):
            members.setdefault(leaders.get(variable, variable), {})[bond] = None
    # A loop among junctions shows twice, once in the efforts and once in the flows.
    return [list(bonds) for bonds in dict.fromkeys(map(tuple, members.values())) if len(bonds) > 1]
