"""The law of each element, turned the way that its causality asks, and the loops that these laws form."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import sympy as sp

from ._algebra import Formulas
from .strokes import receives_effort
from .structure import JUNCTIONS, SOURCES, STORES, TWO_PORTS, Bond, Node, Structure


@dataclass
class Rules:
    """Each effort, flow and signal is either `explicit`, or an unknown that comes with a residual to cancel.

    Those of `implicit` invert a law; those of `derivative` are the rates of stores in derivative causality.
    """

    effort: dict[Bond, sp.Symbol]
    flow: dict[Bond, sp.Symbol]
    explicit: dict[sp.Symbol, sp.Expr] = field(default_factory=dict)
    implicit: dict[sp.Symbol, sp.Expr] = field(default_factory=dict)
    derivative: dict[sp.Symbol, sp.Expr] = field(default_factory=dict)
    rates: Formulas = field(default_factory=dict)
    sources: dict[sp.Symbol, Node] = field(default_factory=dict)

    def relate(self, y: sp.Symbol, gain: sp.Expr, x: sp.Symbol, forward: bool, modulated: bool) -> None:
        """y = gain·x. A modulated gain may pass through zero, so nothing is divided by it."""
        if forward:
            self.explicit[y] = gain * x
        elif modulated or gain == 0:
            self.implicit[x] = y - gain * x
        else:
            self.explicit[x] = y / gain


def rules_of(graph: Structure, strokes: Mapping[Bond, bool]) -> Rules:
    rules = Rules(*({bond: sp.Dummy(letter) for bond in graph.bonds} for letter in "ef"))
    for node in graph.nodes:
        fed = {bond: receives_effort(node, bond, strokes[bond]) for bond in graph.around[node]}
        if node.kind in JUNCTIONS:
            _junction(rules, node, fed)
        elif node.kind in SOURCES:
            imposed = (rules.effort if node.kind == "Se" else rules.flow)[next(iter(fed))]
            rules.explicit[imposed], rules.sources[imposed] = node.value, node
        elif node.kind in TWO_PORTS:
            _two_port(rules, node, fed)
        else:
            (_store if node.kind in STORES else _resistor)(rules, node, fed)
    for integral in graph.integrals:
        rules.rates |= dict(zip(integral.symbols, integral.rates, strict=True))
    return rules


def _junction(rules: Rules, node: Node, fed: dict[Bond, bool]) -> None:
    common, summed = (rules.effort, rules.flow) if node.kind == "0" else (rules.flow, rules.effort)
    strong = next(bond for bond, effort in fed.items() if effort == (node.kind == "0"))
    others = [bond for bond in fed if bond is not strong]
    rules.explicit |= dict.fromkeys([node.value[0], *(common[bond] for bond in others)], common[strong])
    same_side = {bond: (bond.head is node) == (strong.head is node) for bond in others}
    rules.explicit[summed[strong]] = sp.Add(*(-summed[b] if same_side[b] else summed[b] for b in others))


def _two_port(rules: Rules, node: Node, fed: dict[Bond, bool]) -> None:
    one, two = sorted(fed, key=lambda bond: bond.tail is node)
    e1, f1, e2, f2 = rules.effort[one], rules.flow[one], rules.effort[two], rules.flow[two]
    for y, x in [(f2, f1), (e1, e2)] if node.kind == "TF" else [(e2, f1), (e1, f2)]:
        rules.relate(y, node.value, x, not fed[one], node.modulated)


def _store(rules: Rules, node: Node, fed: dict[Bond, bool]) -> None:
    assert node.law
    rate, result = (rules.effort, rules.flow) if node.kind == "I" else (rules.flow, rules.effort)
    for bond, state, value in zip(fed, node.law.arguments, node.law.values, strict=True):
        rules.rates[state] = rate[bond]
        if fed[bond] == (node.kind == "I"):
            rules.explicit[result[bond]] = value
        else:
            rules.derivative[rate[bond]] = result[bond] - value


def _resistor(rules: Rules, node: Node, fed: dict[Bond, bool]) -> None:
    assert node.law
    inputs, results = (rules.effort, rules.flow) if node.law.conducts else (rules.flow, rules.effort)
    arguments = dict(zip(node.law.arguments, (inputs[bond] for bond in fed), strict=True))
    for bond, law in zip(fed, node.law.values, strict=True):
        forward = fed[bond] == node.law.conducts
        if node.law.linear and not node.value.is_Matrix:
            rules.relate(results[bond], node.value, inputs[bond], forward, node.modulated)
        elif forward:
            rules.explicit[results[bond]] = law.xreplace(arguments)
        else:
            rules.implicit[inputs[bond]] = results[bond] - law.xreplace(arguments)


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


def loops(rules: Rules) -> list[list[Bond]]:
    """The bonds of each set of variables that all depend on one another, by Kosaraju's method."""
    laws = rules.explicit | rules.implicit
    needs = {y: [x for x in law.free_symbols if x in laws] for y, law in laws.items()}
    users: dict[sp.Symbol, list[sp.Symbol]] = {x: [] for x in laws}
    for y, needed in needs.items():
        for x in needed:
            users[x].append(y)
    order, seen = list(depth_first(laws, needs, set())), set[sp.Symbol]()
    leaders = {x: leader for leader in reversed(order) for x in depth_first([leader], users, seen)}
    members: dict[sp.Symbol, dict[Bond, None]] = {}
    for bond in rules.effort:
        for variable in (rules.effort[bond], rules.flow[bond]):
            members.setdefault(leaders.get(variable, variable), {})[bond] = None
    # A loop among junctions shows twice, once in the efforts and once in the flows.
    return [list(bonds) for bonds in dict.fromkeys(map(tuple, members.values())) if len(bonds) > 1]
