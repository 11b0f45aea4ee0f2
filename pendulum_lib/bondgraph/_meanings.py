"""What each name of a graph stands for, in a few French words."""

import sympy as sp

from ..simulation import t
from .structure import JUNCTIONS, SOURCES, Node, Structure

ROLES = {"I": "inertie", "C": "capacité", "R": "résistance", "Se": "effort", "Sf": "flux"}
ROLES |= {"TF": "rapport", "GY": "rapport"}
INVERSES = {"C": "raideur", "R": "conductance"}
LONGEST_NAME = 24


def meanings(graph: Structure) -> dict[str, str]:
    """For the parameters, junctions, states and starts of a graph of scalar bonds."""
    found: dict[str, str] = {}
    written = dict.fromkeys(node.written for node in graph.nodes)
    elements = [node for node in written if node.kind not in JUNCTIONS and node.label]
    # A letter that is a whole label somewhere takes its meaning from there.
    for node in sorted(elements, key=lambda node: len(node.value.free_symbols)):
        for symbol in node.value.free_symbols - {t}:
            found.setdefault(symbol.name, f"{_role(node, symbol)} de {_short(node)}")
    for node in graph.nodes:
        if node.kind in JUNCTIONS and not node.value[0].is_Dummy:
            found[node.value[0].name] = f"{'flux' if node.kind == '1' else 'effort'} de {_short(node)}"
    for node, law in graph.stores.items():
        what = "moment" if node.kind == "I" else "déplacement"
        for x in law.arguments:
            found |= {x.name: f"{what} de {_short(node)}", f"{x}_0": f"{what} initial de {_short(node)}"}
    for integral in graph.integrals:
        for x, rate in zip(integral.symbols, integral.rates, strict=True):
            found[x.name] = f"intégrale de {rate}" if rate.is_Symbol else "signal intégré"
            found[f"{x}_0"] = f"valeur initiale de {x}"
    return found


def _role(node: Node, symbol: sp.Symbol) -> str:
    value = node.value
    if node.kind in SOURCES and not value.is_Matrix:
        value = value.as_independent(t, as_Add=False)[0]
    if value in (symbol, -symbol) and node.kind in ROLES:
        return ROLES[node.kind]
    return INVERSES[node.kind] if value == 1 / symbol and node.kind in INVERSES else f"paramètre {symbol}"


def _short(node: Node) -> str:
    name = node.written.name
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 4]}…"
