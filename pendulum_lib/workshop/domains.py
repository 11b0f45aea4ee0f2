"""The physical domain of each part of a graph, as far as the units of its values settle it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

import sympy as sp

from ..bondgraph.structure import JUNCTIONS, Bond, GraphError, Node, Structure
from .values import PREFIXED, PREFIXES, factors

kg, m, s, A, K = sp.symbols("kg m s A K")
N, J, V = kg * m / s**2, kg * m**2 / s**2, kg * m**2 / s**3 / A
SPELLINGS = {
    **{kg: "g t", m: "m", s: "s min mn h", A: "A", K: "K", 1 / s: "Hz rpm", m**3: "L l", kg * m: "kgm"},
    **{N: "N", J: "J Wh Nm", J / s: "W", N / m**2: "Pa bar bars", N * s: "Ns", J * s: "Nms"},
    **{V: "V", V / A: "Ω ohm ohms Ohm Ohms", A / V: "S", A * s: "C Ah", A * s / V: "F", V * s / A: "H"},
    **{V * s: "Wb", V * s / m**2: "T", sp.S.One: "1 rad ° deg tr tour tours"},
}
PLAIN = {name: size for size, names in SPELLINGS.items() for name in names.split()}
DIMENSIONS = {prefix + name: PLAIN[name] for prefix in PREFIXES for name in PREFIXED} | PLAIN
ROLES = {"Se": "un effort", "Sf": "un flux", "R": "une résistance", "I": "une inertie", "C": "une capacité"}
INVERSES = {"R": "une conductance", "I": "l'inverse d'une inertie", "C": "une raideur"}
# As in m*l**2/12. Any other number may hide a unit, as in 9.81*m.
PURE_NUMBERS = (1, 2, 3, 4, 12)


@dataclass(frozen=True)
class Measure:
    unit: str
    word: str = ""


@dataclass(frozen=True)
class Domain:
    effort: Measure
    flow: Measure
    momentum: Measure
    displacement: Measure

    def expects(self, kind: str) -> sp.Expr:
        """The dimension of the label of such an element."""
        e, f = (sp.sympify(_of_unit(each.unit)) for each in (self.effort, self.flow))
        return {"Se": e, "Sf": f, "R": e / f, "I": e * s / f, "C": f * s / e}[kind]


def _domain(*measures: str) -> Domain:
    return Domain(*(Measure(*each.split(" ", 1)) for each in measures))


# The flow of a pseudo bond graph is itself a power.
HEAT = _domain("K", "W", "K·s", "J chaleur")
DOMAINS = (
    _domain("N", "m/s", "kg·m/s quantité de mouvement", "m déplacement"),
    _domain("N·m", "rad/s", "kg·m²/s moment cinétique", "rad angle"),
    _domain("V", "A", "Wb flux magnétique", "C charge"),
    _domain("Pa", "m³/s", "Pa·s", "m³ volume"),
    _domain("K", "W/K", "K·s", "J/K entropie"),
    HEAT,
)


@dataclass
class Domains:
    """`measures` has the names of states and of junctions, and keys like `e(R:b)` and `f(R:b)`.

    Each of the `clashes` names elements that share a junction, and whose units fit no one domain.
    """

    measures: dict[str, Measure] = field(default_factory=dict)
    clashes: list[list[str]] = field(default_factory=list)
    is_pseudo: bool = False


def domains_of(graph: Structure, units: Mapping[str, str]) -> Domains:
    """For a graph of scalar bonds. A label that is given upside down is refused."""
    sizes = {node: size for node in graph.nodes if (size := _of_label(graph, node, units)) is not None}
    found = Domains()
    of_bond: dict[Bond, Domain] = {}
    for part in _parts(graph):
        telling = [node for node in sizes if graph.around[node][0] in part]
        for node in telling:
            _check_way_up(node, sizes[node])
        fitting = [each for each in DOMAINS if all(each.expects(n.kind) == sizes[n] for n in telling)]
        if len(fitting) == 1:
            of_bond |= dict.fromkeys(part, fitting[0])
        elif not fitting and len(names := list(dict.fromkeys(n.written.name for n in telling))) > 1:
            found.clashes.append(names)
    found.measures, found.is_pseudo = _measures(graph, of_bond), HEAT in of_bond.values()
    return found


def _parts(graph: Structure) -> Iterator[set[Bond]]:
    """The bonds that only junctions separate."""
    left = dict.fromkeys(graph.bonds)
    while left:
        part = [left.popitem()[0]]
        for bond in part:
            for node in (bond.tail, bond.head):
                if node.kind in JUNCTIONS:
                    part += [each for each in graph.around[node] if left.pop(each, True) is None]
        yield set(part)


def _measures(graph: Structure, of_bond: Mapping[Bond, Domain]) -> dict[str, Measure]:
    found, integrated = {}, {}
    for node, bonds in graph.around.items():
        if node in graph.stores:
            for x, bond in zip(graph.stores[node].arguments, bonds, strict=True):
                if domain := of_bond.get(bond):
                    found[x.name] = domain.momentum if node.kind == "I" else domain.displacement
        if not bonds or not (domain := of_bond.get(bonds[0])):
            continue
        if node.kind in JUNCTIONS:
            found[node.value[0].name] = domain.flow if node.kind == "1" else domain.effort
            integrated[node.value[0]] = domain.displacement if node.kind == "1" else domain.momentum
        else:
            found |= {f"e({node.written.name})": domain.effort, f"f({node.written.name})": domain.flow}
    for integral in graph.integrals:
        for x, rate in zip(integral.symbols, integral.rates, strict=True):
            if rate in integrated:
                found[x.name] = Measure(integrated[rate].unit)
    return found


def _check_way_up(node: Node, size: sp.Expr) -> None:
    if node.kind in INVERSES and any(each.expects(node.kind) == 1 / size for each in DOMAINS):
        name, inverse = node.written.name, "".join(str(1 / node.value).split())
        raise GraphError(
            f"Ligne {node.line}. L'étiquette d'un {node.kind} est {ROLES[node.kind]}. D'après ses unités, "
            f"celle de {name} est {INVERSES[node.kind]} : écrivez {node.kind}:{inverse}.",
            line=node.line,
            nodes=[name],
        )


def _of_label(graph: Structure, node: Node, units: Mapping[str, str]) -> sp.Expr | None:
    if node.kind not in ROLES or len(graph.around[node]) > 1 or node.value.is_Matrix:
        return None
    size = _of_formula(node.value, units)
    return None if size == 1 else size


def _of_formula(value: sp.Basic, units: Mapping[str, str]) -> sp.Expr | None:
    """None unless each of its letters has a unit."""
    if value.is_Symbol:
        return _of_unit(units.get(value.name, ""))
    if value.is_Rational:
        return sp.S.One if abs(value.p) in PURE_NUMBERS and value.q in PURE_NUMBERS else None
    if value is sp.pi or isinstance(value, sp.sin | sp.cos | sp.exp | sp.tanh | sp.sign | sp.Heaviside):
        return sp.S.One
    if value.is_Pow and value.exp.is_Integer:
        base = _of_formula(value.base, units)
        return None if base is None else base**value.exp
    if not (value.is_Mul or value.is_Add) or None in (sizes := [_of_formula(x, units) for x in value.args]):
        return None
    return sp.Mul(*sizes) if value.is_Mul else sizes[0] if len(set(sizes)) == 1 else None


@cache
def _of_unit(unit: str) -> sp.Expr | None:
    """None if it names no dimension, or could name two, as N/m/s."""
    size = sp.S.One if unit else None
    for name, power, after in factors(unit):
        part = _of_unit(name[1:-1]) if name.startswith("(") else DIMENSIONS.get(name)
        if part is None or after:
            return None
        size *= part**power
    return size
