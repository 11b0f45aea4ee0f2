"""What can be said of a graph that no small edit mends. Each sentence states a fact about it."""

import numpy as np
import sympy as sp

from ... import french
from ...bondgraph import BondGraph
from ...bondgraph.structure import STORES, TWO_PORTS, Node, Structure
from ...simulation import t
from ._diagnosis import POSITIVE, ROLES, Finding, called, spelled, upside_down, users_of
from ._elements import is_linear, symbols_in
from ._glimpse import glimpse
from ._locating import Located
from .behaviour import Variable, is_close
from .truth import Truth

# In durations of the response: steps so long that only the steady state is left.
AGES = (1e6, 1e8)
STEADY = "Dans ce régime, un I ne subit aucun effort et un C ne reçoit aucun flux : suivez ce qui reste."
UNLIKE = (
    "Votre graphe a toutes les lettres, mais pas le comportement du système. Relisez chaque étiquette, puis "
    "chaque jonction : quels éléments ont le même flux, et lesquels le même effort ?"
)
LINEAR = "Toutes les lois de votre graphe sont linéaires, et celles du système ne le sont pas."
MORE = " Il reste sans doute une autre erreur."


def symptom(truth: Truth, graph: BondGraph, located: Located) -> Finding:
    return (
        _lacking(truth, graph.written)
        or _negative(truth, graph.scalar)
        or _miscast(truth, graph.written)
        or _too_linear(truth, graph.written)
        or _same_curves(truth, graph, located)
        or _idle(truth, graph)
        or _order(truth, graph)
        or _steady_state(truth, graph, located)
        or Finding(UNLIKE, fault="unlike")
    )


def _lacking(truth: Truth, graph: Structure) -> Finding | None:
    if not (letters := truth.lacking(graph)):
        return None
    listed = french.listed(f"{spelled([letter])} ({truth.task.letters[letter][0]})" for letter in letters)
    said = f"La réponse du système dépend de {listed}, que votre graphe n'utilise pas."
    numbers = [node.name for node in graph.nodes if node.kind in STORES and not symbols_in(node)]
    advice = " Remplacez par des lettres les nombres qui sont marqués." if numbers else ""
    return Finding(said + advice, numbers, fault="lacking")


def _negative(truth: Truth, graph: Structure) -> Finding | None:
    values = {sp.Symbol(name): sp.Float(value) for name, value in truth.task.typical.items()}
    for node in graph.nodes:
        if (
            node.law
            and node.law.linear
            and not node.value.is_Matrix
            and node.value.xreplace(values).is_negative
        ):
            return Finding(POSITIVE.format(name=called(node)) + MORE, [node.written.name], fault="sign")
    return None


def _miscast(truth: Truth, graph: Structure) -> Finding | None:
    """An element whose label is that of a true one of another kind, or its inverse."""
    true = [node for node in truth.answer.nodes if _is_lettered(node)]
    for node in filter(_is_lettered, graph.nodes):
        twins = [each for each in true if node.value in (each.value, 1 / each.value)]
        kinds = {each.kind for each in twins}
        if len(twins) == 1 and node.kind in STORES and kinds == {node.kind} and twins[0].value != node.value:
            return Finding(upside_down(called(node), node.kind) + MORE, [node.name], fault="inverse")
        # Through a gyrator, an I is rightly seen as a C.
        if len(kinds) == 1 and node.kind not in kinds and not kinds | {node.kind} <= set(STORES):
            said = f"{called(node)} n'est pas du bon type : cette étiquette décrit {ROLES[twins[0].kind]}."
            return Finding(said + MORE, [node.name], fault="kind")
    return None


def _is_lettered(node: Node) -> bool:
    return node.kind in ROLES and bool(symbols_in(node)) and node.value.is_Atom | node.value.is_Pow


def _too_linear(truth: Truth, graph: Structure) -> Finding | None:
    has_law = any(node.law and not node.law.linear for node in truth.answer.nodes)
    has_ratio = any(node.modulated and node.kind in TWO_PORTS for node in truth.answer.nodes)
    return Finding(LINEAR, fault="linear") if is_linear(graph) and (has_law or has_ratio) else None


def _same_curves(truth: Truth, graph: BondGraph, located: Located) -> Finding | None:
    mine, true = (next(truth.glimpses(each.scalar), None) for each in (graph, truth.graph))
    if not (mine and true and is_linear(graph.written)) or len(located) < len(truth.task.measured):
        return None
    found = [mine.variables[variable] for variable, _ in located.values()]
    wanted = [true.variables[truth.behaviour.measured[name]] for name in located]
    said = (
        f"Votre graphe donne la bonne réponse pour {spelled(located)}, mais il ne stocke pas, ou ne dissipe "
        "pas, la même énergie que le système. Chaque élément doit recevoir le flux et l'effort du vrai."
    )
    return Finding(said, fault="energy") if is_close(np.abs(found), np.abs(wanted)) else None


def _idle(truth: Truth, graph: BondGraph) -> Finding | None:
    """A letter that changes nothing in this graph."""
    values = truth.task.draws[0]
    if not is_linear(graph.written) or not (before := next(truth.glimpses(graph.scalar), None)):
        return None
    if not any(before.accounts):
        return Finding("Rien ne bouge dans votre graphe : aucune puissance n'y circule.", fault="still")
    for letter in sorted(truth.letters):
        user = users_of(graph.written, letter)[:1]
        after = next(truth.glimpses(graph.scalar, values | {letter: 1.3 * values[letter]}), None)
        is_idle = after and np.allclose(after.accounts, before.accounts, rtol=1e-10, atol=1e-14)
        if user and is_idle and t not in symbols_in(user[0]):
            said = (
                f"Dans votre graphe, {spelled([letter])} ne change rien, alors que le système en "
                f"dépend. Revoyez à quoi se rattache {called(user[0])}."
            )
            return Finding(said, [user[0].name], fault="idle")
    return None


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


def _steady_state(truth: Truth, graph: BondGraph, located: Located) -> Finding | None:
    mine, true = _steady(truth, graph), _steady(truth, truth.graph)
    for name, (variable, _) in located.items():
        found, wanted = mine.get(variable), true.get(truth.behaviour.measured[name])
        if found is not None and wanted is not None and abs(found - wanted) > 0.01 * max(found, wanted):
            how = "trop grande" if found > wanted else "trop petite"
            how = "nulle, à tort" if not found else how if wanted else "non nulle, à tort"
            said = f"Avec votre graphe, la valeur de {spelled([name])} en régime permanent est {how}."
            return Finding(f"{said} {STEADY}", fault="steady")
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
