"""The steps of a causality assignment, in French."""

from collections.abc import Sequence
from dataclasses import dataclass

from .. import french
from ._assignment import Move
from .strokes import derivative_stroke, receives_effort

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


@dataclass(frozen=True)
class Step:
    """A sentence, and the numbers of the bonds that get their stroke from it."""

    text: str
    bonds: tuple[int, ...]

    def __str__(self) -> str:
        return self.text


def steps(moves: Sequence[Move]) -> tuple[Step, ...]:
    """What happens inside a multiport is left out, and the components of a vector bond go together."""
    told: dict[Step, None] = {}
    for move in moves:
        strokes = {bond: stroke for bond, stroke in move.strokes.items() if bond.number}
        if not strokes:
            continue
        node, numbers = move.node, tuple(sorted({bond.number for bond in strokes}))
        given, received = "l'effort", "le flux"
        if receives_effort(node, *next(iter(strokes.items()))):
            given, received = received, given
        inside = node.kind != node.written.kind
        sentence = "{node} donne {given} ({bonds})." if inside else SENTENCES[move.why]
        bonds = f"lien{'s' * (len(numbers) > 1)} {french.listed(numbers)}"
        text = sentence.format(node=node.written.name, given=given, received=received, bonds=bonds)
        for name in dict.fromkeys(b.head.written.name for b in strokes if strokes[b] == derivative_stroke(b)):
            text += f" {name} est donc en causalité dérivée."
        told[Step(text, numbers)] = None
    return tuple(told)
