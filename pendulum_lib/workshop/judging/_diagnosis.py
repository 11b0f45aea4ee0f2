"""What differs in a wrong graph, told by the edit that mends it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ... import french
from ...bondgraph.structure import SOURCES, STORES, TWO_PORTS, Node, Structure
from ...views.graphs import readable, readable_name
from ._edits import Edit, edits, is_editable, slips
from ._elements import is_linear, letters_in, symbols_in
from .behaviour import with_own_timing
from .truth import Truth

# The edits that are glimpsed, times the bonds of the graph: a linear graph takes a fifth of the time.
WORK, NONLINEAR_WORK = 40_000, 8_000
MOST_RUNS = 3

LAWS = {
    "C": "Un C porte une souplesse ou une capacité : son effort vaut q divisé par elle.",
    "I": "Un I porte une inertie : son flux vaut p divisé par elle.",
    "R": "L'effort d'un R vaut son étiquette fois son flux.",
    "TF": "Le flux qui sort d'un TF, dans le sens des demi-flèches, vaut son rapport fois celui qui y entre.",
    "GY": "L'effort d'un côté d'un GY vaut son rapport fois le flux de l'autre côté.",
}
ROLES = {
    "Se": "une source d'effort Se",
    "Sf": "une source de flux Sf",
    "I": "un élément I, qui stocke de l'énergie comme une masse ou une bobine",
    "C": "un élément C, qui stocke de l'énergie comme un ressort ou un condensateur",
    "R": "un élément R, qui dissipe de l'énergie",
    "TF": "un transformateur TF, qui lie un flux à un flux",
    "GY": "un gyrateur GY, qui lie un effort à un flux",
}
JUNCTION = {
    "0": "Les liens de {name} ont en commun leur flux, et non leur effort : il y faut une jonction 1.",
    "1": "Les liens de {name} ont en commun leur effort, et non leur flux : il y faut une jonction 0.",
}
SENTENCES = {
    "direction": "Un signe est faux : la demi-flèche du lien marqué change une différence en somme, ou "
    "l'inverse. Écrivez le bilan de la jonction 0 : ce qui entre d'un côté, ce qui sort de l'autre.",
    "swap": "{name} ont été échangés : chacun doit prendre la place de l'autre.",
    "labels": "Les étiquettes de {name} ont été échangées.",
    "extra": "{name} est de trop : rien ne lui correspond à cet endroit du système.",
    "place": "{name} n'est pas au bon endroit. Quel flux le traverse, et quel effort subit-il ?",
    "unjoined": "Il manque un lien entre {name}.",
    "joined": "Le lien marqué est de trop : aucune puissance ne passe directement par là.",
    "end": "Le lien marqué ne doit pas aboutir à {name}, mais à une autre jonction.",
}
POSITIVE = "L'étiquette de {name} doit être positive : la demi-flèche et la jonction portent déjà le signe."
NEW_JUNCTION = "Il faut pour cela une jonction de plus, au milieu du lien marqué."
ANOTHER = " Ce n'est pas la seule erreur : corrigez-la, puis vérifiez de nouveau."


@dataclass(frozen=True)
class Finding:
    """A sentence, and the names and numbers that the board marks."""

    message: str
    nodes: Sequence[str] = ()
    bonds: Sequence[int] = ()
    fault: str = ""


def mended(truth: Truth, graph: Structure) -> Finding | None:
    """What one edit, or two slips, would mend. The edited graph is run: it does pass."""
    if names := with_own_timing(truth.task, graph, truth.answer):
        said = (
            f"{readable(french.listed(names))} : cette variation au cours du temps n'est pas dans l'énoncé."
        )
        return Finding(said, names, fault="time")
    if not is_editable(graph):
        return None
    tries = (WORK if is_linear(graph) else NONLINEAR_WORK) // len(graph.bonds)
    if edit := _first_right(truth, islice(edits(graph, truth.answer), tries)):
        return _told(truth, graph, edit)
    if not truth.lacking(graph) and (edit := _first_right(truth, islice(_two_slips(graph), tries // 2))):
        finding = _told(truth, graph, edit, alone=False)
        return replace(finding, message=finding.message + ANOTHER)
    return None


def _first_right(truth: Truth, tried: Iterable[Edit]) -> Edit | None:
    promising = islice((edit for edit in tried if truth.may_match(edit.graph)), MOST_RUNS)
    return next((edit for edit in promising if truth.passes(edit.graph)), None)


def _two_slips(graph: Structure) -> Iterator[Edit]:
    """Each is told by its first."""
    done: set[object] = set()
    for first in filter(_is_common, slips(graph)):
        done.add(_identity(first))
        for second in filter(_is_common, slips(first.graph)):
            if _identity(second) not in done:
                yield replace(first, graph=second.graph)


def _is_common(slip: Edit) -> bool:
    kinds = {slip.kind, *(node.kind for node in slip.nodes)}
    return "R" not in kinds and not (slip.fault == "sign" and kinds & set(STORES))


def _identity(slip: Edit) -> object:
    return slip.fault, *(node.name for node in slip.nodes), *(bond.number for bond in slip.bonds)


def _told(truth: Truth, graph: Structure, edit: Edit, alone: bool = True) -> Finding:
    if edit.fault == "sign" and alone:
        # A sign is wrong only with respect to another: name each one whose change would do.
        signs = [
            each for each in slips(graph) if each.fault == "sign" and each.kind in (*SOURCES, *TWO_PORTS)
        ]
        edit = replace(edit, nodes=[e.nodes[0] for e in signs if truth.may_match(e.graph)] or edit.nodes)
    names, numbers = [node.name for node in edit.nodes], [bond.number for bond in edit.bonds]
    return Finding(_sentence(truth, graph, edit), names, numbers, edit.fault)


def _sentence(truth: Truth, graph: Structure, edit: Edit) -> str:
    name, several = french.listed(map(called, edit.nodes)), len(edit.nodes) > 1
    kind = edit.nodes[0].kind if edit.nodes else ""
    match edit.fault:
        case "junction" if several:
            return "Vos jonctions 0 et 1 sont échangées. Une 1 a un flux commun, et une 0 un effort commun."
        case "junction":
            return JUNCTION[kind].format(name=name)
        case "inverse":
            return upside_down(name, kind, several)
        case "kind":
            return f"{name} n'est pas du bon type : il faut ici {ROLES[edit.kind]}."
        case "sign":
            return _wrong_sign(name, kind, several)
        case "label":
            return _wrong_label(truth, graph, edit.nodes[0])
        case "missing":
            new = "Il s'insère dans le lien marqué." if edit.kind in TWO_PORTS else NEW_JUNCTION
            return f"Il manque {ROLES[edit.kind]}. {f'Cherchez du côté de {name}.' if name else new}"
    return SENTENCES[edit.fault].format(name=name)


def upside_down(name: str, kind: str, several: bool = False) -> str:
    what = "rapport" if kind in TWO_PORTS else "étiquette"
    subject = f"Les {what}s" if several else "Le rapport" if kind in TWO_PORTS else "L'étiquette"
    return f"{subject} de {name} {'sont' if several else 'est'} à l'envers. {LAWS[kind]}"


def _wrong_sign(name: str, kind: str, several: bool) -> str:
    if several:
        return (
            f"Un signe est faux : ceux de {name} ne s'accordent pas, et il suffirait d'en changer un. "
            "Tenez compte du sens des demi-flèches qui les relient."
        )
    if kind in SOURCES:
        return f"Un signe est faux : {name} agit dans le mauvais sens, par rapport au reste du graphe."
    if kind in TWO_PORTS:
        return f"Un signe est faux : celui de {name} ne s'accorde pas avec le sens de vos demi-flèches."
    return POSITIVE.format(name=name)


def _wrong_label(truth: Truth, graph: Structure, node: Node) -> str:
    if not symbols_in(node):
        return (
            f"{called(node)} est à sa place, mais son étiquette doit s'écrire avec les lettres de l'énoncé."
        )
    what = "sa loi" if node.law and not node.law.linear else "son étiquette"
    lacking = truth.lacking(graph)
    more = f" : il y manque {spelled(lacking)}" if lacking else ""
    return f"{called(node)} est à sa place, mais {what} est fausse{more}."


def called(node: Node) -> str:
    return readable(node.name) if node.label else f"la jonction {node.kind} marquée"


def spelled(letters: Iterable[str]) -> str:
    return french.listed(map(readable_name, letters))


def users_of(graph: Structure, letter: str) -> list[Node]:
    return next((nodes for symbol, nodes in letters_in(graph).items() if symbol.name == letter), [])
