"""The verdict on the reader's graph, and its response. questions/js/graph.js calls these functions."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...bondgraph import BondGraph, CausalityError
from ...bondgraph.structure import JUNCTIONS, Node, Structure
from ...live.shell import Emit
from ...widgets import animation
from ...widgets.formulas import formulas_of
from ..model import marks_of
from ._diagnosis import Finding, called, mended, spelled
from ._edits import is_editable, port_orders
from ._locating import Located, by_behaviour, by_elements, named_junction
from ._reading import graph_of
from ._symptoms import symptom
from .behaviour import Behaviour
from .task import DRAWS, Task
from .truth import UNRUNNABLE, Truth

NOTHING = 1e-12
RIGHT = "Votre graphe se comporte comme le système, pour toutes les valeurs essayées."
APART = "Le graphe est en plusieurs morceaux : reliez au reste ce qui est marqué, ou supprimez-le."
CONFLICT = "Votre graphe a un conflit de causalité."
PLAUSIBLE = "Ce graphe est peut-être juste, mais il ne se simule pas tel qu'il est écrit."
REWRITE = "Simplifiez-le, ou écrivez ses lois dans l'autre sens."
PORTS = "Dans l'atelier, il faudrait écrire les liens de {} dans l'ordre des arguments de sa loi."
BORROWED = "Votre graphe se passe de {}, ce qui est permis : l'animation y supplée par le modèle exact."
REVERSED = (
    "Attention : {junction} compte {letter} dans l'autre sens que l'énoncé, et porte donc −{letter}. Si vous "
    "ne l'avez pas voulu, c'est une erreur de signe : {remedy}."
)
REMEDIES = {
    "f": "cherchez une somme mise pour une différence, une source ou un module à l'envers",
    "e": "cherchez une source ou une demi-flèche à l'envers",
}
SUCTION = (
    "{0} porte −{1} : la pression y baisse quand celle du système monte. Le signe d'une pression ne se "
    "choisit pas. Cherchez une source ou une demi-flèche à l'envers."
)
GROUNDS = {
    "1": "{} représente le bâti, mais rien ne l'immobilise : reliez-la à une source Sf:0, ou retirez-la.",
    "0": "{} représente la référence des efforts, mais rien ne l'annule : reliez-la à Se:0, ou retirez-la.",
}
DIVISOR = re.compile(r"/ *(\w+(?: *\* *\w+)+)(?![\w(*^.])")
UNBRACKETED = "Il manque des parenthèses : /{0} ne divise que par le premier facteur. Écrivez /({0}) ou /{1}."
UNNAMED = "Pour que l'animation montre {}, nommez ainsi la jonction qui porte chaque grandeur."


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
    """The `outcome`, its `message`, the board's `marks`, the rank of a `mistake`, and what to play.

    A wrong graph also has a `cause`, which names the kind of its fault.
    """
    truth, trouble = truth_of(task), None
    try:
        graph, remark = _with_likeliest_ports(truth, graph_of(truth.task, text))
    except ValueError as error:
        return _uncounted(str(error), marks_of(error))
    try:
        if right := truth.matched(graph):
            return _right(truth, right, remark, plays)
        graph.causality()
    except UNRUNNABLE as error:
        trouble = error
    if apart := _apart(graph.written):
        return _uncounted(APART, {"nodes": [node.name for node in apart]})
    if divisor := _unbracketed(truth, text):
        return _uncounted(UNBRACKETED.format(divisor, divisor.replace("*", "/")), {})
    if loose := _loose_ground(truth, text, graph.written):
        return _told(Finding(GROUNDS[loose.kind].format(called(loose)), [loose.name], fault="ground"))
    if trouble and truth.may_match(graph.scalar):
        return _uncounted(f"{PLAUSIBLE} {_reason(trouble)}", marks_of(trouble))
    if isinstance(trouble, ValueError):
        return _refused(truth, graph, trouble)
    return _wrong(truth, graph, plays)


def _unbracketed(truth: Truth, text: str) -> str | None:
    """The b*c of a/b*c, if the graph is right with a/(b*c), which is what a/bc means on paper."""
    with suppress(ValueError):
        if (found := DIVISOR.search(text)) and truth.passes(
            graph_of(truth.task, DIVISOR.sub(r"/(\1)", text)).written
        ):
            return found[1]
    return None


def _loose_ground(truth: Truth, text: str, graph: Structure) -> Node | None:
    """The junction that the method gives the frame, if all that it lacks is to be held still."""
    for node in graph.nodes:
        if node.kind in JUNCTIONS and node.label and not any(b.head.law for b in graph.around[node]):
            with suppress(ValueError):
                held = graph_of(truth.task, f"{text}\n{node.name} > {'Sf' if node.kind == '1' else 'Se'}:0")
                if truth.may_match(held.scalar) and truth.passes(held.written):
                    return node
    return None


def _with_likeliest_ports(truth: Truth, graph: BondGraph) -> tuple[BondGraph, list[str]]:
    """Only the order of the lines tells which bond of a multiport is which, and that order is free."""
    others = list(port_orders(graph.written))
    tests: list[Callable[[Structure], object]] = [truth.passes, partial(mended, truth)]
    for test in tests if others else ():
        if test(graph.written):
            break
        if edit := next((edit for edit in others if test(edit.graph)), None):
            return BondGraph(edit.graph, None, None), [PORTS.format(called(edit.nodes[0]))]
    return graph, []


def _right(truth: Truth, mine: Behaviour, remarks: list[str], plays: bool) -> dict[str, Any]:
    located, turned = by_behaviour(truth, mine), _reversed(truth, mine)
    if name := next((name for name in truth.task.pressures if name in turned), None):
        junction = turned[name]
        return _uncounted(SUCTION.format(called(junction), spelled([name])), {"nodes": [junction.name]})
    message = " ".join([RIGHT, *remarks, *_remarks(truth, mine, located, turned), *_useless(mine)])
    return {"outcome": "right", "message": message} | (_played(mine, located, BORROWED) if plays else {})


def _uncounted(message: str, marks: dict[str, Any]) -> dict[str, Any]:
    return {"outcome": "unclear", "message": message, "marks": marks}


def _told(finding: Finding) -> dict[str, Any]:
    marks = {"nodes": list(finding.nodes), "bonds": list(finding.bonds)}
    return {"outcome": "wrong", "message": finding.message, "cause": finding.fault, "marks": marks}


def _reason(trouble: Exception) -> str:
    """The values of a draw would mean nothing to the reader."""
    return str(trouble).partition(" Valeurs reçues")[0] if isinstance(trouble, ValueError) else REWRITE


def _refused(truth: Truth, graph: BondGraph, trouble: ValueError) -> dict[str, Any]:
    """A graph with no equations is wrong if its causality is, or if an edit mends it."""
    is_conflict = isinstance(trouble, CausalityError) and bool(trouble.steps)
    if finding := mended(truth, graph.written):
        return _told(replace(finding, message=f"{CONFLICT} {finding.message}") if is_conflict else finding)
    verdict = _uncounted(_reason(trouble), marks_of(trouble))
    return verdict | {"outcome": "wrong", "cause": "conflict"} if is_conflict else verdict


def _wrong(truth: Truth, graph: BondGraph, plays: bool) -> dict[str, Any]:
    located = by_elements(truth, graph)
    verdict = _told(mended(truth, graph.written) or symptom(truth, graph, located))
    if (rank := truth.mistake_in(graph)) is not None:
        verdict["mistake"] = rank
    if plays:
        with suppress(ValueError):  # a store of negative value, say, has no motion
            verdict |= _played(
                Behaviour(truth.task, graph, truth.starts_of(graph.written)[0]), located, UNNAMED
            )
    return verdict


def _reversed(truth: Truth, mine: Behaviour) -> dict[str, Node]:
    """The junction that carries the opposite of an observed quantity: and has its name if any has."""
    graph, found = mine.graph.scalar, {}
    for name, variable in truth.behaviour.measured.items():
        signs = _carriers(truth, mine, name)
        named = named_junction(graph, name, variable[1])
        if named and named in signs:
            signs = {named: signs[named]}
        if set(signs.values()) == {-1}:
            found[name] = next(iter(signs))
    return found


def _carriers(truth: Truth, mine: Behaviour, name: str) -> dict[Node, int]:
    """The junctions whose common variable is this observed quantity, each with a sign."""
    graph, variable = mine.graph.scalar, truth.behaviour.measured[name]
    signs, kind = dict(mine.carrying(truth.behaviour, variable)), "0" if variable[1] == "e" else "1"
    common = {node: (graph.around[node][0], variable[1]) for node in graph.nodes if node.kind == kind}
    return {node: signs[each] for node, each in common.items() if each in signs}


def _remarks(truth: Truth, mine: Behaviour, located: Located, turned: dict[str, Node]) -> Iterator[str]:
    """Names are free, and so is the direction in which a velocity is counted. The reader is only told."""
    for name, (_, side) in truth.behaviour.measured.items():
        letter, junction = spelled([name]), named_junction(mine.graph.scalar, name, side)
        if name in turned:
            yield REVERSED.format(junction=called(turned[name]), letter=letter, remedy=REMEDIES[side])
        elif junction and junction not in _carriers(truth, mine, name):
            yield f"Un nom trompe toutefois : {called(junction)} ne porte pas le {letter} de l'énoncé."
        elif not junction and name in located and located[name][0][1] != side:
            yield f"Dans ce cours, toutefois, {letter} est {'un flux' if side == 'f' else 'un effort'}."


def _useless(mine: Behaviour) -> Iterator[str]:
    runs = [mine.run(draw) for draw in range(DRAWS)]
    for bond in mine.graph.scalar.bonds if is_editable(mine.graph.written) else ():
        effort, flow = (bond, "e"), (bond, "f")
        if bond.head.law and len(bond.head.law.arguments) == 1 and {effort, flow} <= mine.formulas.keys():
            shares = [run.variables[effort] * run.variables[flow] / run.size for run in runs]
            if np.abs(shares).max() < NOTHING:
                yield f"{called(bond.head)} ne reçoit jamais de puissance : vous pouvez le retirer."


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


def _played(mine: Behaviour, located: Located, lacks: str) -> dict[str, Any]:
    """The reader's equations, for the player to integrate. `slots` names the values that they give."""
    measured = {name: sign * mine.formulas[x] for name, (x, sign) in located.items() if x in mine.formulas}
    absent = [name for name in mine.task.measured if name not in measured]
    played: dict[str, Any] = {"note": lacks.format(spelled(absent))} if absent else {}
    if measured or lacks == BORROWED:
        system = mine.observing(measured)
        widget = animation(system, plots=[], sliders=[], readouts=[], duration=mine.task.duration)
        played["response"] = {"player": widget.data, "slots": list(formulas_of(system, repr).slots)}
    return played
