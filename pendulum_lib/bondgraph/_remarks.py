"""Why this graph has a derivative store or an algebraic loop, and what to do about it, in French."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .. import french
from ._explanation import bonds_named, numbers_of
from ._laws import Laws, depth_first, loops
from .strokes import derivative_stroke, receives_effort
from .structure import JUNCTIONS, SOURCES, STORES, Bond, Node, Structure

REMEDIES = {
    "I": "une liaison élastique (un C sur une jonction 0)",
    "C": "une résistance (un R sur une jonction 1)",
}


@dataclass(frozen=True)
class Remark:
    kind: str  # "derivative" or "loop"
    title: str
    text: str

    def __str__(self) -> str:
        return f"{self.title}. {self.text}"


def remarks(graph: Structure, strokes: Mapping[Bond, bool], laws: Laws) -> tuple[Remark, ...]:
    derivative: dict[Node, list[Bond]] = {}
    for bond in graph.bonds:
        if strokes[bond] == derivative_stroke(bond):
            derivative.setdefault(bond.head.written, []).append(bond)
    found = [_derivative(store, _imposing(bonds, strokes, laws)) for store, bonds in derivative.items()]
    looped = loops(laws)
    found += [_loop(bonds, strokes, bool(derivative)) for bonds in looped]
    for bond in (bond for bond in graph.bonds if not any(bond in bonds for bonds in looped)):
        law = bond.head.law
        if bond.head.kind == "R" and law and not law.linear and strokes[bond] != law.conducts:
            found.append(_inverted(bond.head.written, law.conducts))
    # The components of a vector bond would each tell the same story.
    return tuple(dict.fromkeys(found))


def _imposing(ports: Sequence[Bond], strokes: Mapping[Bond, bool], laws: Laws) -> list[Node]:
    """The sources and the stores at the far end of the causal paths that reach these ports of a store."""
    needs = {y: [x for x in law.free_symbols if x in laws.explicit] for y, law in laws.explicit.items()}
    received = [(laws.flow if bond.head.kind == "I" else laws.effort)[bond] for bond in ports]
    reached = set(depth_first([x for x in received if x in needs], needs, set()))
    givers = [
        bond.tail if at_head == is_effort else bond.head
        for bond, at_head in strokes.items()
        for is_effort, variables in ((True, laws.effort), (False, laws.flow))
        if variables[bond] in reached
    ]
    return list(dict.fromkeys(node.written for node in givers if node.kind in (*SOURCES, *STORES)))


def _derivative(store: Node, imposing: Sequence[Node]) -> Remark:
    others = [node for node in imposing if node is not store]
    variable = "Son flux" if store.kind == "I" else "Son effort"
    cause = f"{variable} lui est imposé par {_names(others) if others else 'les jonctions qui l’entourent'}"
    if others and all(node.kind in SOURCES for node in others):
        outcome = "il suit la source, dont un saut lui demanderait une puissance infinie."
    else:
        outcome = "son énergie n'est pas libre, et il n'apporte en général pas d'état de plus."
    merged = "regroupez-les en un seul élément équivalent, ou " * ({n.kind for n in others} == {store.kind})
    return Remark(
        "derivative",
        f"{store.name} est en causalité dérivée",
        f"{cause} : {outcome} Le calcul en tient compte. "
        f"Pour l'éviter, {merged}intercalez {REMEDIES[store.kind]}.",
    )


def _loop(bonds: Sequence[Bond], strokes: Mapping[Bond, bool], has_derivative: bool) -> Remark:
    nodes = list(dict.fromkeys(end for bond in bonds for end in (bond.tail, bond.head)))
    resistors = [node for node in nodes if node.kind == "R"]
    # Those that get their common variable from the loop: a store would give it to them instead.
    junctions = [
        end
        for bond in bonds
        for end in (bond.tail, bond.head)
        if end.written.kind in JUNCTIONS and receives_effort(end, bond, strokes[bond]) == (end.kind == "0")
    ]
    signals = {node.value[0] for node in nodes if node.kind in JUNCTIONS}
    nonlinear = [node for node in resistors if node.law and not node.law.linear]
    nonlinear += [node for node in nodes if node.modulated and node.value.free_symbols & signals]
    where = f" ({bonds_named(numbers)})" if 0 < len(numbers := numbers_of(bonds)) <= 8 else ""
    cause = (
        f"Ses efforts et ses flux{where} dépendent les uns des autres au même instant, sans I ni C entre eux."
    )
    if nonlinear:
        outcome = f"La loi de {_names(nonlinear)} n'est pas linéaire : la boucle est résolue numériquement."
    else:
        outcome = "Ses équations sont linéaires : elles sont résolues ensemble, exactement."
    remedies = ["regroupez les résistances"] * (len({node.written for node in resistors}) > 1)
    # Where a store is dependent already, one more might be too.
    spots = [f"{'CI'[int(n.kind)]} sur {n.written.name}" for n in junctions if not has_derivative]
    remedies += [f"ajoutez un petit {spots[0] if spots else 'I ou C'}"] * bool(resistors)
    remedy = f" Pour la rompre, {', ou '.join(remedies)}." if remedies else ""
    return Remark("loop", f"Boucle algébrique par {_names(resistors or nodes)}", f"{cause} {outcome}{remedy}")


def _inverted(resistor: Node, conducts: bool) -> Remark:
    given, taken, letter = ("le flux", "l'effort", "f") if conducts else ("l'effort", "le flux", "e")
    return Remark(
        "loop",
        f"La loi de {resistor.name} est à inverser",
        f"Elle donne {given}, mais c'est {taken} que le graphe lui demande : elle est résolue numériquement. "
        f"Pour avoir une formule, écrivez-la dans l'autre sens, {resistor.label}({letter}) = …",
    )


def _names(nodes: Iterable[Node]) -> str:
    return french.listed(dict.fromkeys(node.written.name for node in nodes), most=6)
