"""The strokes on the board, the steps that place them, and what there is to say of the outcome."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ... import french
from ...bondgraph import Causality, CausalityError
from ...views.graphs import readable, signals
from ..model import Model, marks_of
from ._blocks import Answer, fold, paragraph

MOST_REMARKS = 2
ALL_INTEGRAL = (
    "Chaque I et chaque C est en causalité intégrale, et apporte donc un état. "
    "Aucune boucle algébrique : les équations s'écrivent en suivant les traits."
)
NO_STORE = "Sans I ni C, le graphe ne stocke pas d'énergie : ses efforts et ses flux suivent les sources."


def answer(model: Model) -> Answer:
    read, fed = signals(model.graph.written)
    arrows = {
        key: {node.name: list(names) for node, names in found.items()}
        for key, found in (("reads", read), ("feeds", fed))
    }
    try:
        told = _assigned(model.graph.causality())
    except CausalityError as error:
        if not error.steps:
            raise
        told = _conflict(error)
    return told | {"marks": told["marks"] | arrows, "note": french.typeset(" ".join(_doubts(model)))}


def _assigned(causality: Causality) -> Answer:
    derivative, loops = causality.derivative, len(causality.loops)
    blocks = [paragraph(readable(each.text), each.kind, readable(each.title)) for each in causality.remarks]
    if len(blocks) > MOST_REMARKS + 1:
        blocks = [*blocks[:MOST_REMARKS], fold("Autres remarques", blocks[MOST_REMARKS:])]
    found = [f"{_counted(len(derivative), 'élément')} en causalité dérivée"] * bool(derivative)
    found += [f"{_counted(loops, 'boucle')} algébrique{'s' * (loops > 1)}"] * bool(loops)
    has_stores = bool(causality.graph.written.stores)
    plain = "Causalité intégrale, sans boucle" if has_stores else "Causalité sans conflit"
    return {
        "state": "sound",
        "summary": f"{french.listed(found).capitalize() or plain}.",
        "marks": {
            "strokes": _strokes(causality.ends),
            "looped": sorted(causality.looped - {0}),
            "derivative": list(derivative),
        },
        "steps": _steps(causality.steps),
        "blocks": blocks or [paragraph(ALL_INTEGRAL if has_stores else NO_STORE)],
    }


def _conflict(error: CausalityError) -> Answer:
    where, _, remedy = re.sub(r" \(ligne \d+\)", "", str(error)).partition(". ")
    steps = _steps(error.steps)
    return {
        "state": "conflict",
        "summary": french.typeset(readable(f"Conflit de causalité sur {error.nodes[0]}.")),
        "marks": {
            "strokes": {n: at for step in steps for n, at in step["strokes"].items()},
            "faulty": marks_of(error),
        },
        "steps": steps,
        "blocks": [paragraph(readable(f"{error.steps[-1]} {remedy}"), "alert", readable(where))],
    }


def _steps(steps: Sequence[Any]) -> list[Answer]:
    """A bond gets both strokes from components that disagree, or from a conflict."""
    placed: set[tuple[int, bool]] = set()
    told = []
    for step in steps:
        placed |= step.strokes
        ends = {n: [at for at in (False, True) if (n, at) in placed] for n in step.bonds}
        told.append({"text": french.typeset(readable(step.text)), "strokes": _strokes(ends)})
    return told


def _strokes(ends: Mapping[int, Collection[bool]]) -> dict[str, str]:
    return {str(n): "both" if len(at) > 1 else "head" if True in at else "tail" for n, at in ends.items()}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}s" if count > 1 else f"{'une' if noun == 'boucle' else 'un'} {noun}"


def _doubts(model: Model) -> Iterator[str]:
    if names := model.unused:
        verb = "ne sont pas des paramètres" if len(names) > 1 else "n'est pas un paramètre"
        yield f"Valeur ignorée : {french.listed(names, most=6)} {verb} du graphe."
    spelled = {_loosely(name): name for name in model.unvalued}
    if meant := [spelled[key] for key in map(_loosely, model.unused) if key in spelled]:
        yield f"Vouliez-vous dire {french.listed(meant, most=6)} ?"
    for clash in model.domains.clashes[:1]:
        yield readable(f"Les unités de {french.listed(clash, most=6)} ne vont pas ensemble : vérifiez-les.")


def _loosely(name: str) -> str:
    return name.lower().replace("_", "")
