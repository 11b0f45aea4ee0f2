"""The reader places the causal strokes of a bond graph."""

import base64
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from ..authoring.prose import markdown, prose
from ..scene.diagram import Diagram
from ._question import Body, Question, Text

if TYPE_CHECKING:
    from ..bondgraph import BondGraph

USAGE = (
    "Touchez un lien près du bout où va son trait ; touchez-le encore pour le retourner, puis l'effacer. "
    "Au clavier : Tab, puis les flèches ou Entrée. Vous pouvez vérifier en cours de route."
)


def causality(
    id: str,
    title: str,
    statement: str,
    graph: "BondGraph",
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
    from ..views.graphs import readable  # pages that have no graph do not load them

    text = Text(id, title, statement, skill, hints, solution)
    written, answer, bare = graph.written, graph.causality(derivative), graph.draw(numbers=True)
    if len(graph.scalar.bonds) > len(written.bonds):
        raise ValueError(
            f"Le graphe de {id} a des liens vectoriels ou une matrice : donnez graph.expanded()."
        )
    imposed = written.all_named(derivative)
    rank = {node: i for i, node in enumerate(written.nodes)}
    at_head = [answer.strokes[bond.number] == bond.head.name for bond in written.bonds]
    spec = {
        "kind": "strokes",
        "nodes": [
            {"kind": node.kind, "name": readable(node.name), "derivative": node in imposed} for node in rank
        ],
        "bonds": [
            {"ends": [rank[bond.tail], rank[bond.head]], "start": channel.start, "end": channel.end}
            for bond, channel in zip(written.bonds, bare.channels, strict=True)
        ],
        "unavoidable": sum(
            stroke == (bond.head.kind == "C")
            for bond, stroke in zip(written.bonds, at_head, strict=True)
            if bond.head.kind in ("I", "C") and bond.head not in imposed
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
        answer=f'{steps}<span class="pl-board">{solved.svg()}</span>',
        asked_markdown=_image(bare),
        answer_markdown=f"Les traits se placent dans cet ordre.\n\n{listed}\n\n{_image(solved)}",
    )
    return Question(text, body)


def _image(diagram: Diagram) -> str:
    png = base64.b64encode(diagram._repr_png_()).decode()
    return f"![{markdown(diagram.description)}](data:image/png;base64,{png})"
