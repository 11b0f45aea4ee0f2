"""What the elements of a graph depend on, and the same elements with other names."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

import sympy as sp

from ...bondgraph.structure import JUNCTIONS, SOURCES, Bond, Node, Structure
from ...simulation import t

ONE_PORTS = ("R", "I", "C", *SOURCES)
GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")


def spelling(name: str) -> str:
    """The same for all the ways to type a letter.

    >>> [spelling(name) for name in ("ω_m", "m₁", "Ω", "λ")]
    ['omegam', 'm1', 'Omega', 'lambda']
    """

    def spelled(character: str) -> str:
        if not (greek := GREEK.fullmatch(unicodedata.name(character, ""))):
            return character
        word = greek[2].lower().replace("lamda", "lambda")
        return word if greek[1] == "SMALL" else word.capitalize()

    return "".join(map(spelled, unicodedata.normalize("NFKC", name))).replace("_", "")


def formulas_in(node: Node) -> tuple[sp.Expr, ...]:
    if node.kind in JUNCTIONS or node.value is None:
        return ()
    if node.law and not node.law.linear:
        return node.law.values
    return tuple(node.value) if node.value.is_Matrix else (node.value,)


def symbols_in(node: Node) -> set[sp.Symbol]:
    """Letters, time and signals, but not the arguments of its own law."""
    found = {symbol for each in formulas_in(node) for symbol in each.free_symbols}
    return found.difference(node.law.arguments if node.law else ())


def varying_in(graph: Structure) -> list[sp.Symbol]:
    """The integrated signals, the states of the stores, and the variables of the junctions."""
    return [
        *(symbol for integral in graph.integrals for symbol in integral.symbols),
        *(state for law in graph.stores.values() for state in law.arguments),
        *(symbol for node in graph.nodes if node.kind in JUNCTIONS for symbol in node.value),
    ]


def letters_in(graph: Structure) -> dict[sp.Symbol, list[Node]]:
    """Each with the elements that use it. One that only an integral reads has none."""
    users: dict[sp.Symbol, list[Node]] = {}
    for node in graph.nodes:
        for symbol in sorted(symbols_in(node), key=str):
            users.setdefault(symbol, []).append(node)
    for integral in graph.integrals:
        for symbol in sorted(sp.Tuple(*integral.rates).free_symbols, key=str):
            users.setdefault(symbol, [])
    varying = {t, *varying_in(graph)}
    return {symbol: nodes for symbol, nodes in users.items() if symbol not in varying}


def is_linear(graph: Structure) -> bool:
    """With constant coefficients. Its sources may depend on time."""
    varying = set(varying_in(graph))
    return not any(
        (node.law and not node.law.linear)
        or symbols_in(node) & (varying if node.kind in SOURCES else varying | {t})
        or node.kind.startswith("EJS")
        for node in graph.nodes
    )


def renamed_node(node: Node, names: Mapping[sp.Symbol, sp.Expr]) -> Node:
    law = node.law and replace(
        node.law,
        arguments=tuple(each.xreplace(names) for each in node.law.arguments),
        values=tuple(each.xreplace(names) for each in node.law.values),
        energy=None if node.law.energy is None else node.law.energy.xreplace(names),
    )
    if law and not law.linear:  # made anew, since an argument may share its name with a letter
        value = sp.Lambda(law.arguments, sp.Tuple(*law.values) if law.energy is None else law.energy)
    else:
        value = None if node.value is None else node.value.xreplace(names)
    return replace(node, value=value, law=law)


def renamed(graph: Structure, names: Mapping[sp.Symbol, sp.Expr]) -> Structure:
    nodes = {node: renamed_node(node, names) for node in graph.nodes}
    bonds = [Bond(nodes[bond.tail], nodes[bond.head], bond.number, bond.size) for bond in graph.bonds]
    integrals = [
        replace(each, symbols=sp.Tuple(*each.symbols).xreplace(names).args, rates=rates)
        for each in graph.integrals
        for rates in [tuple(rate.xreplace(names) for rate in each.rates)]
    ]
    return Structure(list(nodes.values()), bonds, integrals)
