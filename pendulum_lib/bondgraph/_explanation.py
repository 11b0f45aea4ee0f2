"""The steps of a causality assignment, in French."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .. import french
from .strokes import Move, derivative_stroke, receives_effort
from .structure import Bond, Node

SENTENCES = {
    "source": "{node} impose {given} ({bonds}).",
    "imposed": "Choix imposé : {node} reçoit {received} ({bonds}).",
    "integral": "{node} prend la causalité intégrale et impose {given} ({bonds}).",
    "law": "La loi de {node} donne {given} ({bonds}).",
    "free": "Rien ne décide pour {node} : on choisit de lui faire imposer {given} ({bonds}).",
    "otherwise": "L'autre option : {node} impose {given} ({bonds}).",
    "shares": "La jonction {node} a reçu {given} commun : elle le transmet ({bonds}).",
    "needs": "La jonction {node} attend encore {received} commun : un seul lien peut l'apporter ({bonds}).",
    "TF": "{node} reçoit {given} d'un côté, et transmet donc {given} de l'autre ({bonds}).",
    "GY": "{node} reçoit {received} d'un côté, et donne donc {given} de l'autre ({bonds}).",
}
CLASHES = {
    "taken": "{node} doit imposer {given}, mais l'autre bout du lien l'impose déjà ({bonds}).",
    "shares": "La jonction {node} reçoit {received} commun de plusieurs liens à la fois ({bonds}).",
    "needs": "Tous les liens de {node} attendent {given} commun, et aucun ne l'apporte ({bonds}).",
    "TF": "{node} reçoit {received} des deux côtés, alors qu'un côté fixe l'autre ({bonds}).",
    "GY": "{node} reçoit l'effort d'un côté et le flux de l'autre, alors que l'un fixe l'autre ({bonds}).",
}


@dataclass(frozen=True)
class Step:
    """A sentence, and the strokes that it places: the number of a bond, and whether at its head."""

    text: str
    strokes: frozenset[tuple[int, bool]]

    @property
    def bonds(self) -> tuple[int, ...]:
        return tuple(sorted({number for number, _ in self.strokes}))

    def __str__(self) -> str:
        return self.text


def steps(moves: Sequence[Move]) -> tuple[Step, ...]:
    """What happens inside a multiport is left out, and the components of a vector bond go together."""
    told: dict[Step, None] = {}
    for move in moves:
        strokes = {bond: stroke for bond, stroke in move.strokes.items() if bond.number}
        if not strokes:
            continue
        inside = move.node.kind != move.node.written.kind
        text = _filled(
            "{node} donne {given} ({bonds})." if inside else SENTENCES[move.why], move.node, strokes
        )
        for name in dict.fromkeys(b.head.written.name for b in strokes if strokes[b] == derivative_stroke(b)):
            text += f" {name} est donc en causalité dérivée."
        told[Step(text, _numbered(strokes))] = None
    return tuple(told)


def clash_step(clash: Move) -> Step:
    """The last step of a procedure that fails."""
    node, strokes = clash.node, _numbered(clash.strokes)
    if node.kind != node.written.kind or not strokes:
        return Step(f"Les traits se contredisent à l'intérieur de {node.written.name}.", strokes)
    return Step(_filled(CLASHES[clash.why], node, clash.strokes), strokes)


def numbers_of(bonds: Iterable[Bond]) -> tuple[int, ...]:
    """Those that the written graph has."""
    return tuple(sorted({bond.number for bond in bonds} - {0}))


def bonds_named(numbers: Sequence[int]) -> str:
    return f"lien{'s' * (len(numbers) > 1)} {french.listed(numbers)}"


def _numbered(strokes: Mapping[Bond, bool]) -> frozenset[tuple[int, bool]]:
    return frozenset((bond.number, at_head) for bond, at_head in strokes.items() if bond.number)


def _filled(sentence: str, node: Node, strokes: Mapping[Bond, bool]) -> str:
    given, received = "l'effort", "le flux"
    if receives_effort(node, *next(iter(strokes.items()))):
        given, received = received, given
    bonds = bonds_named(numbers_of(strokes))
    return sentence.format(node=node.written.name, given=given, received=received, bonds=bonds)
