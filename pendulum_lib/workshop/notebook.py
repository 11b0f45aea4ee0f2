"""A graph as a notebook, which does the workshop's study again with the library's public names."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from textwrap import dedent
from typing import Any

from ..bondgraph.structure import TooLarge
from ..live.shell import Emit
from .model import POSITIONS, Model, read
from .study.linear import usual_ends
from .study.simulation import PSEUDO, played

Cell = tuple[str, str]  # "markdown" or "code", and its source

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
OPENING = """\
# Un bond graph

Ce notebook vient de l’atelier des bond graphs. Il demande `pendulum_lib`, la bibliothèque du cours : \
le mode d’emploi des devoirs dit comment l’installer. Exécutez toutes les cellules (menu Run, Run All \
Cells), puis modifiez le texte du graphe ou ses valeurs."""
IMPORTS = """\
import numpy as np
import sympy as sp
from IPython.display import display

from pendulum_lib import play
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.mechanics import dot, show"""
EQUATIONS = """\
equations = graphe.equations()
for etat, taux in equations.items():
    display(show(sp.Eq(dot(etat), taux, evaluate=False)))"""
IMPLICIT = """\
implicites = graphe.implicit_equations()
for etat, taux in implicites.rates.items():
    display(show(sp.Eq(dot(etat), taux, evaluate=False)))
for contrainte in implicites.constraints:
    display(show(contrainte))"""
MATRICES = """\
modele = graphe.state_space()
print("x =", modele.states, "; u =", modele.inputs, "; y =", modele.outputs)
display(modele.A, modele.B, modele.C, modele.D)"""


def export(_: Emit, text: str, places: Mapping[str, Sequence[float]] | None = None) -> dict[str, Any]:
    """For js/sharing.js: the content of the file, or why there is none."""
    try:
        model = read(text, places)
    except ValueError as error:
        return {"fault": {"advice": f"Le notebook demande un graphe que Python sait lire. {error}"}}
    with suppress(ValueError):
        try:
            model.graph.implicit_equations()
        except TooLarge:
            model = model.numeric
    return {"notebook": json.dumps(_notebook(list(_cells(model))), ensure_ascii=False, indent=1)}


def _notebook(cells: Sequence[Cell]) -> dict[str, Any]:
    """Format 4.5, written here because a page has no nbformat."""
    written: list[dict[str, Any]] = [
        {"cell_type": kind, "id": f"cellule-{rank}", "metadata": {}, "source": source}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for rank, (kind, source) in enumerate(cells)
    ]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cells(model: Model) -> Iterator[Cell]:
    """Each part that the graph allows. No word of the reader's is ever in a text cell."""
    yield from (
        ("markdown", OPENING),
        ("code", IMPORTS),
        ("markdown", "## Le graphe"),
        ("code", _graph(model)),
    )
    yield "markdown", "## La causalité"
    try:
        model.graph.causality()
    except ValueError:
        yield from _refused(
            "Ce graphe a un conflit : corrigez-le pour aller plus loin.", "graphe.causality()"
        )
        return
    yield "code", "causalite = graphe.causality()\nprint(causalite.explain())\ncausalite.draw(numbers=True)"
    yield "markdown", "## Les équations d’état"
    yield from _equations(model)
    yield (
        "markdown",
        "## La simulation\n\nLes valeurs sont en unités SI. `x_0` est la valeur initiale de `x`.",
    )
    try:
        yield from _simulation(model)
    except ValueError:
        yield "code", _values(model, {})
        yield from _refused("Avec ces valeurs, le graphe ne se simule pas.", "graphe.system(**valeurs)")
        return
    with suppress(ValueError):
        yield from list(_linear(model))


def _refused(sentence: str, call: str) -> Iterator[Cell]:
    yield "markdown", sentence
    yield "code", f"try:\n    {call}\nexcept ValueError as refus:\n    print(refus)"


def _graph(model: Model) -> str:
    lines = [line for line in model.graph.text.split("\n") if not POSITIONS.fullmatch(line)]
    text = re.sub(r"\n\s*\n", "\n\n", "\n".join(lines)).strip()
    places = "".join(
        f"    {node.name!r}: ({x:g}, {y:g}),\n" for node, (x, y) in model.graph.positions.items()
    )
    parsing = "graphe = BondGraph.parse(texte, positions)\ngraphe.draw()"
    return f'texte = """\n{_escaped(text)}\n"""\npositions = {{\n{places}}}\n{parsing}'


def _escaped(text: str) -> str:
    r"""For a string in triple quotes.

    >>> print(_escaped('# "a" \\ \0'))
    # \"a\" \\ \x00
    """
    return "".join(c if c == "\n" else '\\"' if c == '"' else repr(c)[1:-1] for c in text)


def _equations(model: Model) -> Iterator[Cell]:
    try:
        if model.graph.implicit_equations().unknowns:
            yield "markdown", "Les dernières équations définissent des inconnues, calculées numériquement."
            yield "code", IMPLICIT
        else:
            model.graph.equations()
            yield "code", EQUATIONS
    except ValueError:
        yield from _refused("Ce graphe n’a pas d’équations explicites.", "graphe.equations()")


def _values(model: Model, added: dict[str, float]) -> str:
    notes = dict.fromkeys(model.unvalued, "valeur par défaut") | dict.fromkeys(added, "sinon, rien ne bouge")
    lines = (
        f"    {name!r}: {value!r}," + (f"  # {notes[name]}" if name in notes else "")
        for name, value in (model.numbers | added).items()
    )
    return "\n".join(["valeurs = {", *lines, "}"])


def _simulation(model: Model) -> Iterator[Cell]:
    system, added = played(model)
    playing = "play(systeme)"
    if model.domains.is_pseudo:
        yield "markdown", f"{PSEUDO} L’animation ne montre donc ni puissance, ni énergie."
        playing = "play(systeme, diagrams=[])"
    yield "code", f"{_values(model, added)}\nsysteme = graphe.system(**valeurs)\n{playing}"
    if names := [each.name for each in (*system.outputs, *system.states) if each.name != "energy"]:
        yield "markdown", "Pour calculer avec les résultats, demandez-les aux instants voulus."
        code = f"""\
            temps = np.linspace(0, {float(system.view.duration):g}, 501)
            mouvement = systeme.simulate(temps)
            mouvement[{names[0]!r}][-1]  # sa valeur au dernier instant"""
        yield "code", dedent(code)


def _linear(model: Model) -> Iterator[Cell]:
    output, source = usual_ends(model)
    yield (
        "markdown",
        "## L’étude linéaire\n\nLes matrices de $\\dot x = A\\,x + B\\,u$ et $y = C\\,x + D\\,u$ :",
    )
    yield "code", MATRICES
    yield "markdown", "Les pôles, qui sont les valeurs propres de $A$ :"
    yield "code", "poles = graphe.poles(**valeurs)\npoles"
    if output and source and model.graph.linear.transfer(output, source, model.numbers).gain != 0:
        yield (
            "markdown",
            "La fonction de transfert d’une entrée vers une sortie, puis son diagramme de Bode :",
        )
        ends = f"entree, sortie = {source!r}, {output!r}"
        yield "code", f"{ends}\nH = graphe.transfer_function(sortie, entree, **valeurs)\nH"
        yield "code", "graphe.bode(sortie, entree, **valeurs)"
