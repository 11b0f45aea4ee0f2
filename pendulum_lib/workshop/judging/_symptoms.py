"""What can be said of a graph that no small edit mends. Each sentence states a fact about it."""

from collections.abc import Mapping

import numpy as np

from ... import french
from ...bondgraph import BondGraph
from ...bondgraph.structure import STORES, Node, Structure
from ...simulation import t
from ._diagnosis import LAWS, ROLES, Finding, called, spelled, users_of
from ._elements import is_linear, symbols_in
from ._glimpse import glimpse
from .behaviour import Variable
from .truth import Truth

# In durations of the response: steps so long that only the steady state is left.
AGES = (1e6, 1e8)
UNLIKE = (
    "Votre graphe a toutes les lettres, mais pas le comportement du système. Reprenez ses jonctions une à "
    "une : quels éléments ont le même flux, et lesquels le même effort ?"
)


def symptom(truth: Truth, graph: BondGraph, located: Mapping[str, tuple[Variable, int]]) -> Finding:
    return (
        _lacking(truth, graph.written)
        or _miscast(truth, graph.written)
        or _idle(truth, graph)
        or _order(truth, graph)
        or _steady_state(truth, graph, located)
        or Finding(UNLIKE, fault="unlike")
    )


def _lacking(truth: Truth, graph: Structure) -> Finding | None:
    if not (letters := truth.lacking(graph)):
        return None
    listed = french.listed(f"{spelled([letter])} ({truth.task.letters[letter][0]})" for letter in letters)
    return Finding(
        f"La réponse du système dépend de {listed}, que votre graphe n'utilise pas.", fault="lacking"
    )


def _miscast(truth: Truth, graph: Structure) -> Finding | None:
    """An element whose label is that of a true one of another kind, or its inverse."""
    true = [node for node in truth.answer.nodes if _is_lettered(node)]
    for node in filter(_is_lettered, graph.nodes):
        twins = [each for each in true if node.value in (each.value, 1 / each.value)]
        kinds = {each.kind for each in twins}
        if len(twins) == 1 and node.kind in STORES and kinds == {node.kind} and twins[0].value != node.value:
            said = f"{called(node)} : cette valeur est à l'envers. {LAWS[node.kind]}"
            return Finding(said, [node.name], fault="inverse")
        # Through a gyrator, an I is rightly seen as a C.
        if len(kinds) == 1 and node.kind not in kinds and not kinds | {node.kind} <= set(STORES):
            said = f"{called(node)} n'est pas du bon type : cette étiquette décrit {ROLES[twins[0].kind]}."
            return Finding(said, [node.name], fault="kind")
    return None


def _is_lettered(node: Node) -> bool:
    return node.kind in ROLES and bool(symbols_in(node)) and node.value.is_Atom | node.value.is_Pow


def _idle(truth: Truth, graph: BondGraph) -> Finding | None:
    """A letter that changes nothing in this graph."""
    values = truth.task.draws[0]
    if not is_linear(graph.written) or not (before := next(truth.glimpses(graph.scalar), None)):
        return None
    if not any((before.inertial, before.elastic, before.lost)):
        return Finding("Rien ne bouge dans votre graphe : aucune puissance n'y circule.", fault="still")
    for letter in values:
        users = users_of(graph.written, letter)
        after = next(truth.glimpses(graph.scalar, values | {letter: 1.3 * values[letter]}), None)
        is_timed = any(t in symbols_in(node) for node in users)
        if users and users_of(truth.answer, letter) and not is_timed and after and _same(after, before):
            said = f"Dans votre graphe, {spelled([letter])} n'a aucun effet, alors que le système en dépend."
            return Finding(
                f"{said} Revoyez à quoi se rattache {called(users[0])}.", [users[0].name], fault="idle"
            )
    return None


def _same(after: object, before: object) -> bool:
    accounts = [[getattr(each, name) for name in ("inertial", "elastic", "lost")] for each in (after, before)]
    return bool(np.allclose(*accounts, rtol=1e-10, atol=1e-14))


def _order(truth: Truth, graph: BondGraph) -> Finding | None:
    """Stores that the reader's junctions tie together, and the true ones do not."""
    tied, true_tied = graph.causality().derivative, truth.graph.causality().derivative
    mine, true = len(graph.written.stores) - len(tied), len(truth.answer.stores) - len(true_tied)
    if mine >= true or not tied:
        return None
    names = french.listed(called(graph.written.named(name)) for name in tied)
    said = (
        f"Le système a {true} éléments de stockage indépendants, et votre graphe n'en a que {mine} : "
        f"vos jonctions y imposent la causalité dérivée à {names}."
    )
    return Finding(said, tied, fault="order") if true > 1 else None


def _steady_state(
    truth: Truth, graph: BondGraph, located: Mapping[str, tuple[Variable, int]]
) -> Finding | None:
    mine, true = _steady(truth, graph), _steady(truth, truth.graph)
    for name, (variable, _) in located.items():
        found, wanted = mine.get(variable), true.get(truth.behaviour.measured[name])
        if found is not None and wanted is not None and abs(found - wanted) > 0.01 * max(found, wanted):
            how = "trop grande" if found > wanted else "trop petite"
            how = "nulle, à tort" if not found else how if wanted else "non nulle, à tort"
            said = f"Avec votre graphe, la valeur de {spelled([name])} en régime permanent est {how}."
            advice = "Dans ce régime, un I ne subit aucun effort et un C ne reçoit aucun flux : suivez ce qui reste."
            return Finding(f"{said} {advice}", (), [variable[0].number], "steady")
    return None


def _steady(truth: Truth, graph: BondGraph) -> dict[Variable, float]:
    """At the typical values, the size of each variable that has a steady value."""
    task = truth.task
    if not is_linear(graph.written) or any(t in symbols_in(node) for node in graph.written.nodes):
        return {}
    late, later = (glimpse(graph.scalar, task.typical, {}, age * task.duration) for age in AGES)
    if task.starts or not late or not later:
        return {}
    pairs = {variable: (abs(x), abs(later.variables[variable])) for variable, x in late.variables.items()}
    return {variable: 0 if b <= 0.1 * a else b for variable, (a, b) in pairs.items() if b <= 1.001 * a}
