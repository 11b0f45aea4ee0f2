"""From what the reader typed to a graph in the question's own letters."""

from collections import Counter
from collections.abc import Collection, Mapping

import sympy as sp

from ... import french
from ...bondgraph import BondGraph
from ...bondgraph.structure import GraphError, Node, Structure
from ..model import read
from ._elements import formulas_in, letters_in, renamed, spelling, varying_in
from .task import Task

MOST_BONDS = 100
LONGEST_PRODUCT = 12
UNLABELLED = "Il reste des « ? » : choisissez chaque élément marqué, et donnez-lui son étiquette."


def graph_of(task: Task, text: str) -> BondGraph:
    """Raises ValueError if the text is no graph, or has a letter that the question lacks."""
    _check_labelled(text)
    model = read(text)
    if (count := len(model.graph.scalar.bonds)) > MOST_BONDS:
        raise ValueError(f"Le graphe a {count} liens : une question en accepte {MOST_BONDS}. Simplifiez-le.")
    written = model.graph.written
    names = _set_apart(written, {*task.letters, *task.observed, "energy"})
    signals = {x.name: names.get(x, x) for x in varying_in(written) if not x.is_Dummy}
    used = letters_in(written)
    for symbol, nodes in used.items():
        if letter := _letter(symbol.name, task.letters, [each.name for each in used]):
            names[symbol] = sp.Symbol(letter)
        elif symbol.name in model.values:
            names[symbol] = sp.Rational(repr(model.values[symbol.name]))
        elif all(node.modulated for node in nodes) and (signal := _letter(symbol.name, signals, ())):
            names[symbol] = signals[signal]
        else:
            raise GraphError(_unknown(task, symbol.name, nodes), nodes=[node.name for node in nodes])
    graph = renamed(written, names)
    for node in graph.nodes:
        if sp.Tuple(*formulas_in(node), *(node.law.values if node.law else ())).has(sp.zoo, sp.nan):
            raise GraphError(f"{node.name} divise par zéro : revoyez son étiquette.", nodes=[node.name])
    return BondGraph(graph, None, None)


def _check_labelled(text: str) -> None:
    """The editor writes « ? » for a letter that is still to choose."""
    lines = [line.partition("#")[0] for line in text.splitlines()]
    if number := next((number for number, line in enumerate(lines, 1) if "?" in line), 0):
        parts = ("".join(part.split()) for line in lines if "=" not in line for part in line.split(">"))
        counts = Counter(part for part in parts if "?" in part)
        names = [name + f"#{rank}" * (rank > 1) for name, n in counts.items() for rank in range(1, n + 1)]
        raise GraphError(UNLABELLED, line=number, nodes=names)


def _set_apart(graph: Structure, reserved: set[str]) -> dict[sp.Symbol, sp.Expr]:
    """Other names for the states and junctions that are called like a quantity of the question."""
    taken = reserved | {symbol.name for symbol in varying_in(graph)}
    names = {}
    for symbol in varying_in(graph):
        if not symbol.is_Dummy and reserved & {name := symbol.name, f"{name}_0"}:
            while taken & {name, f"{name}_0"}:
                name += "_"
            taken.add(name)
            names[symbol] = sp.Symbol(name)
    return names


def _letter(typed: str, letters: Collection[str], all_typed: Collection[str]) -> str | None:
    """Case may differ, unless the question or the reader tells the two cases apart."""
    if typed in letters:
        return typed
    word = spelling(typed)
    if same := [letter for letter in letters if spelling(letter) == word]:
        return same[0]
    near = [letter for letter in letters if spelling(letter).lower() == word.lower()]
    return near[0] if len(near) == 1 and spelling(near[0]) not in map(spelling, all_typed) else None


def _unknown(task: Task, typed: str, nodes: list[Node]) -> str:
    said = f"« {typed} » n'est pas une lettre de l'énoncé"
    word = spelling(typed)
    factors = _factors(word, {spelling(each): each for each in task.letters})
    if factors:
        return f"{said} : un produit s'écrit avec *, comme {'*'.join(factors)}."
    if word in map(spelling, task.integrals):
        return (
            f"{said}, et votre graphe ne dit pas ce qu'elle vaut. Nommez la jonction qui porte sa dérivée, "
            f"puis ajoutez au texte la ligne « {typed} = integral(nom de cette jonction) »."
        )
    if word in map(spelling, task.measured) and all(node.modulated for node in nodes):
        return f"{said} : pour lire cette grandeur, donnez le nom {typed} à la jonction qui la porte."
    return f"{said}. Écrivez les étiquettes avec {french.listed(task.letters)}."


def _factors(word: str, letters: Mapping[str, str]) -> list[str]:
    """The letters that, run together, make this word."""
    if word in letters:
        return [letters[word]]
    for cut in range(1, len(word) if len(word) <= LONGEST_PRODUCT else 0):
        if word[:cut] in letters and (rest := _factors(word[cut:], letters)):
            return [letters[word[:cut]], *rest]
    return []
