"""Which variable of the reader's graph stands for an observed quantity."""

import sympy as sp

from ...bondgraph import BondGraph
from ...bondgraph.structure import STORES, Node, Structure
from ._edits import one_ports
from ._elements import spelling, symbols_in
from ._glimpse import STEP, glimpse
from .behaviour import Behaviour, Variable
from .truth import Truth

Located = dict[str, tuple[Variable, int]]  # each with the sign that counts it as the statement does
SIDES = {"0": "e", "1": "f"}
# The share of the response over which a wrong graph is seen to set off.
OPENING = 0.05


def by_behaviour(truth: Truth, mine: Behaviour) -> Located:
    """In a right graph: any variable that has its values."""
    true = truth.behaviour
    found = {name: next(mine.carrying(true, variable), None) for name, variable in true.measured.items()}
    return {name: each for name, each in found.items() if each}


def by_elements(truth: Truth, graph: BondGraph) -> Located:
    """In a wrong graph: that of the store that has it in the answer, or else the junction of that name.

    The store comes first, since the editor names junctions by itself.
    """
    found = {}
    for name, (bond, side) in truth.behaviour.measured.items():
        twin = _twin(truth.graph.scalar, (bond, side), graph.scalar)
        if node := twin if twin and twin.kind in STORES else named_junction(graph.scalar, name, side) or twin:
            found[name] = (graph.scalar.around[node][0], side)
    signs = _signs(truth, graph, found)
    return {name: (variable, signs.get(name, 1)) for name, variable in found.items()}


def named_junction(graph: Structure, name: str, side: str) -> Node | None:
    junctions = (node for node in graph.nodes if SIDES.get(node.kind) == side)
    return next((node for node in junctions if spelling(node.label) == spelling(name)), None)


def _twin(answer: Structure, variable: Variable, graph: Structure) -> Node | None:
    bond, side = variable
    sharing = [end for end in (bond.tail, bond.head) if SIDES.get(end.kind) == side]
    near = [bond.tail, bond.head, *(b.other(end) for end in sharing for b in answer.around[end])]
    elements = [node for node in near if node in one_ports(answer) and symbols_in(node)]
    # A velocity is that of its mass, more surely than that of the damper beside it.
    for true in sorted(elements, key=lambda node: node.kind != ("I" if side == "f" else "C")):
        if twins := [node for node in one_ports(graph) if _holds(node, true)]:
            return min(twins, key=lambda node: node.kind != true.kind)
    return None


def _holds(node: Node, true: Node) -> bool:
    """Whether it has the letters of this true element, or adds others to it, as J1 + r²J2 does to J1."""
    letters = symbols_in(true)
    return symbols_in(node) == letters or (
        node.kind == true.kind and true.value in sp.Add.make_args(node.value)
    )


def _signs(truth: Truth, graph: BondGraph, found: dict[str, Variable]) -> dict[str, int]:
    """Each is counted so that it sets off in the same direction as the true one."""
    task, signs = truth.task, dict[str, int]()
    for values, step in ((task.draws[0], STEP), (task.typical, OPENING * task.duration)):
        mine, true = (
            glimpse(each.scalar, values, truth.starts_of(each.written)[0], step)
            for each in (graph, truth.graph)
        )
        for name, variable in found.items():
            if (
                mine
                and true
                and (both := mine.variables[variable] * true.variables[truth.behaviour.measured[name]])
            ):
                signs[name] = 1 if both > 0 else -1
    return signs
