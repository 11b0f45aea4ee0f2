"""The verdict on the reader's graph, and its response. questions/js/graph.js calls these functions."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ...bondgraph import BondGraph
from ...bondgraph.structure import Node, Structure
from ...live.shell import Emit
from ...widgets import animation
from ...widgets.formulas import formulas_of
from ..model import marks_of
from ._diagnosis import Finding, called, mended, spelled
from ._locating import Located, by_behaviour, by_name, named_junction
from ._reading import graph_of
from ._symptoms import symptom
from .behaviour import Behaviour
from .task import DRAWS, Task
from .truth import Truth

RIGHT = "Votre graphe se comporte comme le système, pour toutes les valeurs essayées."
APART = "Le graphe est en plusieurs morceaux : reliez au reste ce qui est marqué, ou supprimez-le."
CONFLICT = "Votre graphe a un conflit de causalité."


def truth_of(task: dict[str, Any]) -> Truth:
    return _truth(json.dumps(task))


@lru_cache(maxsize=16)
def _truth(task: str) -> Truth:
    return Truth(Task(**json.loads(task)))


def prepare(emit: Emit, task: dict[str, Any]) -> dict[str, Any]:
    """Runs the true graph, while the reader is still drawing."""
    for draw in range(DRAWS):
        truth_of(task).behaviour.run(draw)
    return {}


def judge(emit: Emit, task: dict[str, Any], text: str, plays: bool = True) -> dict[str, Any]:
    """The `outcome`, its `message`, the board's `marks`, the rank of a `mistake`, and the `response` to play."""
    truth = truth_of(task)
    try:
        graph = graph_of(truth.task, text)
    except ValueError as error:
        return {"outcome": "unclear", "message": str(error), "marks": marks_of(error)}
    try:
        if right := truth.matched(graph):
            located = by_behaviour(truth, right)
            message = " ".join([RIGHT, *_remarks(truth, right, located)])
            return {"outcome": "right", "message": message, "response": plays and _response(right, located)}
        graph.causality()
        trouble = None
    except ValueError as error:
        trouble = error
    if apart := _apart(graph.written):
        return {"outcome": "unclear", "message": APART, "marks": {"nodes": [node.name for node in apart]}}
    return _wrong(truth, graph, trouble, plays)


def _wrong(truth: Truth, graph: BondGraph, trouble: ValueError | None, plays: bool) -> dict[str, Any]:
    finding, located = mended(truth, graph.written), by_name(truth, graph)
    if trouble and not finding:
        marks = marks_of(trouble)
        finding = Finding(str(trouble), marks.get("nodes", ()), marks.get("bonds", ()), "conflict")
    finding = finding or symptom(truth, graph, located)
    is_conflict = finding.fault != "conflict" and str(trouble).startswith("Conflit")
    verdict = {
        "outcome": "wrong",
        "message": f"{CONFLICT} {finding.message}" if is_conflict else finding.message,
        "fault": finding.fault,
        "marks": {"nodes": list(finding.nodes), "bonds": list(finding.bonds)},
    }
    if not trouble and (rank := truth.mistake_in(graph)) is not None:
        verdict["mistake"] = rank  # type: ignore[assignment]
    if plays and not trouble:
        with suppress(ValueError):  # a store of negative value, say, has no motion
            mine = Behaviour(truth.task, graph, truth.starts_of(graph.written)[0])
            verdict["response"] = _response(mine, located)
    return verdict


def _remarks(truth: Truth, mine: Behaviour, located: Located) -> Iterator[str]:
    """Names are free, and so is the direction in which a velocity is counted. The reader is only told."""
    graph = mine.graph.scalar
    for name, variable in truth.behaviour.measured.items():
        junction, side = named_junction(graph, name, variable[1]), variable[1]
        signs = dict(mine.carrying(truth.behaviour, variable))
        if junction and (graph.around[junction][0], side) not in signs:
            yield f"Un nom trompe toutefois : {called(junction)} ne porte pas le {spelled([name])} de l'énoncé."
        elif junction and signs[graph.around[junction][0], side] < 0 and not truth.task.starts:
            yield f"Vous comptez {spelled([name])} dans l'autre sens que le corrigé, ce qui est permis."
        elif name in located and located[name][0][1] != side:
            usual = "un flux" if side == "f" else "un effort"
            yield f"Dans ce cours, toutefois, {spelled([name])} est {usual} : vous avez pris l'analogie inverse."


def _apart(graph: Structure) -> list[Node]:
    """The nodes outside its largest piece, unless signals may join the pieces."""
    pieces = {node: [node] for node in graph.nodes}
    for bond in graph.bonds:
        if pieces[bond.tail] is not pieces[bond.head]:
            joined = pieces[bond.tail] + pieces[bond.head]
            pieces |= dict.fromkeys(joined, joined)
    largest = max(pieces.values(), key=len)
    is_signalled = any(node.modulated for node in graph.nodes)
    return [] if is_signalled else [node for node in graph.nodes if pieces[node] is not largest]


def _response(mine: Behaviour, located: Located) -> dict[str, Any]:
    """The reader's equations, for the player to integrate. `slots` names the values that they give."""
    measured = {name: sign * mine.formulas[x] for name, (x, sign) in located.items() if x in mine.formulas}
    system = mine.observing(measured)
    widget = animation(system, plots=[], sliders=[], readouts=[], duration=mine.task.duration)
    return {"player": widget.data, "slots": list(formulas_of(system, repr).slots)}
