"""The reader places the causal strokes of a bond graph."""

import base64
from collections.abc import Collection, Sequence
from typing import Any

from .. import french
from ..authoring.prose import markdown, prose
from ..bondgraph import BondGraph
from ..bondgraph.strokes import Rule, derivative_stroke, rules_at
from ..bondgraph.structure import SOURCES, Bond, Node, Structure
from ..paper import pdf_directive, takes_vectors
from ..scene.diagram import Diagram, openings
from ..views.graphs import readable
from ._question import Body, Question, Text

USAGE = (
    "Touchez un lien près du bout où va son trait ; touchez-le encore pour le retourner, puis l'effacer. "
    "Au clavier : Tab, puis les flèches ou Entrée. Vous pouvez vérifier en cours de route."
)
# What is said of a rule that is broken, by its name and the kind of its node.
FAULTS = {
    (
        "source",
        "Se",
    ): "Règle des sources : {name} impose l'effort. Sur {bonds}, le trait va donc loin d'elle.",
    ("source", "Sf"): "Règle des sources : {name} impose le flux. Sur {bonds}, le trait va donc contre elle.",
    ("TF", "TF"): "Règle du transformateur : {name} transmet un effort et renvoie un flux. "
    "Sur {bonds}, un trait et un seul va contre lui.",
    ("GY", "GY"): "Règle du gyrateur : {name} change un flux en effort. "
    "Sur {bonds}, les deux traits vont contre lui, ou aucun.",
    ("shares", "0"): "Règle des jonctions : la jonction {name} reçoit son effort par {bonds} à la fois. "
    "Un seul trait va contre elle.",
    ("shares", "1"): "Règle des jonctions : la jonction {name} reçoit son flux par {bonds} à la fois. "
    "Un seul trait va loin d'elle.",
    ("needs", "0"): "Règle des jonctions : aucun lien n'apporte son effort à la jonction {name}. "
    "Un seul trait va contre elle.",
    ("needs", "1"): "Règle des jonctions : aucun lien n'apporte son flux à la jonction {name}. "
    "Un seul trait va loin d'elle.",
}
IMPOSED = "L'énoncé impose la causalité dérivée à {name} : retournez son trait."
ADVICE = {
    "I": "Un I reçoit l'effort : le trait est contre lui.",
    "C": "Un C impose l'effort : le trait est loin de lui.",
}


def causality(
    id: str,
    title: str,
    statement: str,
    graph: BondGraph,
    *,
    skill: str = "causality",
    derivative: Collection[str] = (),
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """Any of `graph.causalities(derivative)` is right. A wrong stroke is told the rule that it breaks.

    >>> from pendulum_lib.bondgraph import BondGraph
    >>> causality("masse", "Une masse", "Placez les traits.", BondGraph.parse("Se:F > 1:v > I:m"))
    <Question : Une masse>
    """
    text = Text(id, title, statement, skill, hints, solution)
    written, answer, bare = graph.written, graph.causality(derivative), graph.draw(numbers=True)
    if len(graph.scalar.bonds) > len(written.bonds):
        raise ValueError(
            f"Le graphe de {id} a des liens vectoriels ou une matrice : donnez graph.expanded()."
        )
    imposed = written.all_named(derivative)
    stores = {node: _derivative(written, node) for node in written.stores if node not in imposed}
    rank = {node: i for i, node in enumerate(written.nodes)}
    at_head = [answer.strokes[bond.number] == bond.head.name for bond in written.bonds]
    spec = {
        "kind": "strokes",
        "nodes": [{"name": readable(node.name)} for node in rank],
        "bonds": [
            {"ends": [rank[bond.tail], rank[bond.head]], "start": channel.start, "end": channel.end}
            for bond, channel in zip(written.bonds, bare.channels, strict=True)
        ],
        "rules": _rules(written, imposed),
        "stores": [
            {
                "strokes": _strokes(strokes),
                "name": readable(node.name),
                "advice": french.typeset(ADVICE[node.kind]),
            }
            for node, strokes in stores.items()
        ],
        "unavoidable": sum(
            at_head[b.number - 1] == at for strokes in stores.values() for b, at in strokes.items()
        ),
        "answer": list(map(int, at_head)),
    }
    steps = "".join(
        f"<span class='pl-step'>{i}. {prose(readable(step.text))}</span>"
        for i, step in enumerate(answer.steps, 1)
    )
    listed = "\n".join(f"{i}. {markdown(readable(step.text))}" for i, step in enumerate(answer.steps, 1))
    solved = answer.draw(numbers=True)
    body = Body(
        spec=spec,
        asked=f'<p class="pl-note pl-usage">{prose(USAGE)}</p><div class="pl-board">{bare.svg()}</div>',
        answer=f'{steps}<span class="pl-board">{solved.svg()}</span>{openings(solved)}',
        asked_markdown=image(bare),
        answer_markdown=f"Les traits se placent dans cet ordre.\n\n{listed}\n\n{image(solved)}",
    )
    return Question(text, body)


def _rules(graph: Structure, imposed: Collection[Node]) -> list[dict[str, Any]]:
    """In the order of the procedure: what the sources impose comes first."""
    nodes = sorted(graph.nodes, key=lambda node: node.kind not in SOURCES)
    told = [(node, rule, FAULTS[rule.name, node.kind]) for node in nodes for rule in rules_at(graph, node)]
    for node in (node for node in nodes if node in imposed):
        integral = {bond: not stroke for bond, stroke in _derivative(graph, node).items()}
        told.append((node, Rule("imposed", integral, most=0), IMPOSED))
    return [
        {
            "strokes": _strokes(rule.strokes),
            "most": rule.most,
            "message": [
                part.format(name=readable(node.name)) for part in french.typeset(fault).split("{bonds}")
            ],
        }
        for node, rule, fault in told
    ]


def _derivative(graph: Structure, store: Node) -> dict[Bond, bool]:
    return {bond: bool(derivative_stroke(bond)) for bond in graph.around[store]}


def _strokes(strokes: dict[Bond, bool]) -> list[tuple[int, int]]:
    return [(bond.number - 1, int(stroke)) for bond, stroke in strokes.items()]


def image(diagram: Diagram) -> str:
    if takes_vectors():
        return pdf_directive([diagram.figure], alt="Le graphe")
    png = base64.b64encode(diagram.png()).decode()
    return f"![{markdown(diagram.description)}](data:image/png;base64,{png})"
