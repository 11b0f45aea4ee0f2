"""Check the ports and the dimensions of a graph that was read, and give its elements their laws."""

from difflib import get_close_matches

import sympy as sp

from .. import french
from ._algebra import partial, vanishes
from ._formulas import inverse, shape_of
from ._meaning import Scope
from ._notation import at_line, read
from .structure import (
    EULER,
    JUNCTIONS,
    SOURCES,
    STORES,
    TWO_PORTS,
    Bond,
    GraphError,
    Law,
    Node,
    Structure,
    component_names,
)


def assemble(text: str) -> Structure:
    reading = read(text)
    scope = Scope(reading)
    integrals = scope.integrals()
    scope.evaluate_labels()
    bonds: list[Bond] = []
    received: dict[Node, int] = {}
    for tail, head in reading.links:
        sizes = (_port_size(tail, leaving=True), _port_size(head, leaving=False), received.get(tail), 1)
        size = head.size if head.kind in JUNCTIONS else next(filter(None, sizes))
        received[head] = received.get(head, 0) + size
        bonds.append(Bond(tail, head, len(bonds) + 1, size))
    graph = Structure(reading.nodes, bonds, integrals)

    chosen = {name for node in graph.nodes for name in _chosen_names(node, received.get(node, 0))}
    for node in graph.nodes:
        with at_line(node.line, node.name):
            (_check_junction if node.kind in JUNCTIONS else _check_element)(graph, node)
            if node.kind in STORES:
                node.law = _store_law(node, _states(scope, node, graph.around[node], chosen))
            elif node.kind == "R":
                node.law = _resistor_law(node, received[node])
    scope.check_modulation()
    return graph


def _port_size(node: Node, leaving: bool) -> int | None:
    """None where the label suits any dimension."""
    if node.kind in JUNCTIONS or node.kind in EULER:
        return 3 if node.kind in EULER else node.size
    if isinstance(node.value, sp.Lambda):
        return None
    if not node.value.is_Matrix:
        return 1 if node.kind in SOURCES and node.value != 0 else None
    return node.value.rows if leaving or node.kind in SOURCES else node.value.cols


def _check_junction(graph: Structure, node: Node) -> None:
    if len(graph.around[node]) == 1:
        others = {n.name.lower(): n.name for n in graph.nodes if n.kind in JUNCTIONS and n is not node}
        nearest = get_close_matches(node.name.lower(), others, n=1)
        guess = f" Vouliez-vous dire {others[nearest[0]]} ?" if nearest else ""
        raise ValueError(f"Cette jonction n'a qu'un lien : reliez-la à un autre élément.{guess}")
    for bond in graph.around[node]:
        if bond.size != node.size:
            raise GraphError(
                f"Cette jonction est de dimension {node.size}, mais {bond.other(node)} de dimension "
                f"{bond.size} : écrivez {node.name}[{bond.size}].",
                bonds=[bond.number],
            )


def _check_element(graph: Structure, node: Node) -> None:
    entering, leaving = graph.sides(node)
    if node.kind in TWO_PORTS and not (entering and leaving):
        raise ValueError(
            f"Son port {'de sortie' if entering else 'd’entrée'} n'est relié à rien : "
            f"écrivez A > {node.name} > B sur une même ligne."
        )
    if node.kind in SOURCES and entering and leaving:
        raise ValueError("Une source n'a qu'un port : placez-la au bout de la chaîne.")
    if node.kind not in (*TWO_PORTS, *SOURCES) and leaving:
        raise GraphError(
            f"La demi-flèche doit pointer vers cet élément : retournez le lien {leaving[0].number}, "
            f"ou finissez la chaîne par > {node.name}.",
            bonds=[bond.number for bond in leaving],
        )
    sizes = [sum(bond.size for bond in side) for side in (entering, leaving)]
    for is_leaving, size in enumerate(sizes):
        is_function = isinstance(node.value, sp.Lambda)
        wanted = len(node.value.variables) if is_function else _port_size(node, bool(is_leaving))
        if size and wanted not in (None, size):
            raise ValueError(
                f"Il faut {wanted} lien(s) scalaire(s) en {'sortie' if is_leaving else 'entrée'}, "
                f"et non {size} : vérifiez l'étiquette, les liens, et la dimension des jonctions (1:V[3])."
            )
    if node.kind in EULER:
        _check_euler(graph, node, entering[0].tail)
    elif node.kind in TWO_PORTS and not node.value.is_Matrix and sizes[0] != sizes[1]:
        raise ValueError(
            f"{sizes[0]} lien(s) entrent et {sizes[1]} sortent : il faut une matrice pour étiquette."
        )
    elif node.value.is_Matrix and node.kind not in TWO_PORTS:
        wanted_columns = 1 if node.kind in SOURCES else node.value.rows
        if node.value.cols != wanted_columns:
            needed = "un vecteur" if node.kind in SOURCES else "une matrice carrée, comme diag(a, b)"
            raise ValueError(f"L'étiquette est {shape_of(node.value)} : il faut {needed}.")


def _check_euler(graph: Structure, node: Node, junction: Node) -> None:
    inertias = [bond.head for bond in graph.around[junction] if bond.head.kind == "I"]
    if junction.kind != "1" or junction.size != 3 or not inertias:
        raise ValueError("Reliez-la à une jonction 1 de dimension 3, qui porte l'élément I du solide.")
    if any(isinstance(each.value, sp.Lambda) or len(graph.around[each]) > 1 for each in inertias):
        raise ValueError(f"Donnez à l'élément I de {junction.name} une matrice, et ce seul lien.")
    if node.kind == "EJS-F" and getattr(node.value, "shape", None) != (3, 1):
        raise ValueError("Son étiquette est le vecteur rotation : nommez sa jonction, déclarée 1:omega[3].")
    if node.kind == "EJS-F" and any(
        as_matrix(i.value, 3) != as_matrix(i.value, 3)[0] * sp.eye(3) for i in inertias
    ):
        raise ValueError(f"L'élément I de {junction.name} est une masse : donnez-lui un nombre, comme I:m.")


def as_matrix(value: sp.Expr, size: int) -> sp.Matrix:
    """On a vector bond, a number stands for itself on every component."""
    return value if value.is_Matrix else sp.ImmutableMatrix.diag(*[value] * size)


def _chosen_names(node: Node, size: int) -> list[str]:
    if node.kind in STORES and isinstance(node.value, sp.Lambda):
        return [variable.name for variable in node.value.variables]
    return (
        component_names(node.state_names[0], size) if len(node.state_names) == 1 else list(node.state_names)
    )


def _states(scope: Scope, node: Node, bonds: list[Bond], chosen: set[str]) -> tuple[sp.Symbol, ...]:
    size = sum(bond.size for bond in bonds)
    if node.state_names and isinstance(node.value, sp.Lambda):
        raise ValueError(f"Ses états sont les arguments de {node.label} : écrivez seulement {node.name}.")
    if names := _chosen_names(node, size):
        if len(names) != size:
            raise ValueError(f"{french.listed(names)} nomment {len(names)} états : il en faut {size}.")
        return scope.states(names)
    suffixes = [
        name
        for bond in bonds
        for name in component_names(f"_{bond.tail.label}" * _lends_its_name(bond.tail), bond.size)
    ]
    return scope.fresh_states("p" if node.kind == "I" else "q", suffixes, chosen)


def _lends_its_name(node: Node) -> bool:
    return node.kind in JUNCTIONS and node.label.replace("_", "").isalnum()


def _store_law(node: Node, states: tuple[sp.Symbol, ...]) -> Law:
    if isinstance(node.value, sp.Lambda):
        if (energy := node.value.expr).is_Matrix:
            raise ValueError(f"{node.label} est {shape_of(energy)} : donnez l'énergie stockée, un nombre.")
        return Law(states, tuple(partial(energy, state) for state in states), energy, linear=False)
    if not node.value.is_Matrix:
        if node.value == 0:
            raise ValueError("Son étiquette est nulle : donnez une valeur positive, ou retirez l'élément.")
        values = tuple(state / node.value for state in states)
    elif all(map(vanishes, node.value - node.value.T)):
        values = tuple(inverse(node.value) * sp.Matrix(states))
    else:
        raise ValueError("Sa matrice n'est pas symétrique, et ne dérive donc d'aucune énergie : corrigez-la.")
    return Law(states, values, sp.Add(*(x * value for x, value in zip(states, values, strict=True))) / 2)


def _resistor_law(node: Node, size: int) -> Law:
    # Dummies: the arguments of a law must not be taken for parameters of the same name.
    inputs = tuple(sp.Dummy() for _ in range(size))
    if not isinstance(node.value, sp.Lambda):
        products = (
            node.value * sp.Matrix(inputs) if node.value.is_Matrix else [node.value * f for f in inputs]
        )
        return Law(inputs, tuple(products))
    value = node.value(*inputs)
    values = tuple(value) if value.is_Matrix else (value,)
    if len(values) != size:
        raise ValueError(
            f"{node.label} donne {len(values)} valeur(s) pour {size} port(s) : écrivez [e1, e2]."
        )
    conducts = all(variable.name.rstrip("0123456789") == "e" for variable in node.value.variables)
    return Law(inputs, values, conducts=conducts, linear=False)
