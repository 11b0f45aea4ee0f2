"""The workshop's document: a graph in the library's notation, the values of its parameters, its positions."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import sympy as sp

from .. import french
from ..bondgraph import BondGraph
from ..bondgraph.outline import Outline, outline
from ..bondgraph.structure import JUNCTIONS, TWO_PORTS, GraphError, Place
from .domains import Domains, domains_of
from .values import quantity

LONGEST_DOCUMENT = 20_000
MOST_NODES = 200
MOST_LISTED = 6
UNNAMED = "Pour retrouver une même jonction sur plusieurs lignes, donnez-lui un nom, comme 1:v."
VALUE = re.compile(r"\s*([^\W\d]\w*)\s*=(.*)")
POSITIONS = re.compile(r"\s*#\s*positions\s*:(.*)")
TOKENS = re.compile(r"m(?:in|ax) *\(|[0-9]+,[0-9]+(?![0-9.:])|[\w.]+|, |.")
# Python would end a line at these, where the reader sees none; and nobody sees the others at all.
FALSE_BREAKS, INVISIBLE = (
    re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]"),
    re.compile("[\ufeff\u200b-\u200f\u2060]"),
)


class Unfinished(GraphError):
    """Nothing is wrong yet: these nodes wait for a bond."""


@dataclass(frozen=True)
class Model:
    """`values` holds those that the graph uses, in SI units, and `units` the unit that each was typed in.

    `unused` names the others. A parameter with no value is in `unvalued`, and is 1 in `numbers`.
    """

    graph: BondGraph
    values: dict[str, float]
    units: dict[str, str]
    unused: tuple[str, ...] = ()
    unvalued: tuple[str, ...] = ()
    notation: str = ""  # the document, with its values blanked
    lettered: "Model | None" = None  # the one that `numeric` was asked of

    @property
    def is_numeric(self) -> bool:
        return self.lettered is not None

    @cached_property
    def domains(self) -> Domains:
        return self.lettered.domains if self.lettered else domains_of(self.graph.scalar, self.units)

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Those of the graph, with each state and its start in the words of its domain."""
        found = dict(self.graph.meanings())
        for name, measure in self.domains.measures.items():
            if measure.word and name in found:
                found[name] = f"{measure.word} {found[name].partition(' ')[2]}"
                found[f"{name}_0"] = f"{found[name]} au départ"
        return found

    @property
    def numbers(self) -> dict[str, float]:
        """A value for each parameter, and the starts that were given."""
        given = dict.fromkeys(self.unvalued, 1.0) | self.values
        return {name: x for name, x in given.items() if name in self._settable}

    @cached_property
    def numeric(self) -> "Model":
        """The same with its values written in, which is far quicker to solve. Only its starts can be set."""
        definitions = "".join(f"\n{name} = {self.numbers[name]!r}" for name in parameters_of(self.graph))
        places = {node.name: place for node, place in self.graph.positions.items()}
        return replace(self, graph=BondGraph.parse(self.notation + definitions, places), lettered=self)

    @cached_property
    def _settable(self) -> set[str]:
        return _names_to_value(self.graph)


def read(text: str, places: Mapping[str, Sequence[float]] | None = None) -> Model:
    """`places` stands in for the document's own positions.

    >>> read("Se:U > 1:i > I:L \\n 1:i > R:R \\n L = 5 mH").numbers
    {'U': 1.0, 'R': 1.0, 'L': 0.005}
    """
    if len(text) > LONGEST_DOCUMENT:
        raise ValueError(f"Le texte dépasse {french.count(LONGEST_DOCUMENT)} caractères : raccourcissez-le.")
    lines = re.split(r"\r\n?|\n", FALSE_BREAKS.sub(" ", INVISIBLE.sub("", text)))
    given = _values(lines)
    taken = {line for line, _, _ in given.values()}
    notation = "\n".join("" if number in taken else line for number, line in enumerate(lines, 1))
    sketch = outline(notation)
    _check(sketch, {name: line for name, (line, _, _) in given.items()})
    names = {node.name for node in sketch.nodes}
    graph = BondGraph.parse(notation, partial(_apart, names, _positions(lines) if places is None else places))
    known = _names_to_value(graph)
    used = {name: each for name, each in given.items() if name in known}
    return Model(
        graph,
        values={name: value for name, (_, value, _) in used.items()},
        units={name: unit for name, (_, _, unit) in used.items()},
        unused=tuple(name for name in given if name not in known),
        unvalued=tuple(name for name in parameters_of(graph) if name not in given),
        notation=notation,
    )


def marks_of(error: Exception) -> dict[str, Any]:
    """Where the board shows this error."""
    if not isinstance(error, GraphError):
        return {}
    line = {"line": error.line} if error.line else {}
    return {"nodes": list(error.nodes), "bonds": list(error.bonds), **line}


def states_of(graph: BondGraph) -> list[sp.Symbol]:
    return graph.written.states


def parameters_of(graph: BondGraph) -> list[str]:
    return graph.written.parameters


def _names_to_value(graph: BondGraph) -> set[str]:
    return {*parameters_of(graph), *(f"{state}_0" for state in states_of(graph))}


def _values(lines: Sequence[str]) -> dict[str, tuple[int, float, str]]:
    """For each name that is given a plain number: its line, its value and its unit."""
    given: dict[str, tuple[int, float, str]] = {}
    for number, line in enumerate(lines, 1):
        code = line.partition("#")[0]
        try:
            named = VALUE.fullmatch(code)
            if named and named[1] not in ("t", "pi") and (found := quantity(named[2].strip())):
                if named[1] in given:
                    raise ValueError(
                        f"{named[1]} a déjà une valeur, ligne {given[named[1]][0]} : gardez-en une."
                    )
                given[named[1]] = (number, *found)
            elif power := re.search(r"\d\.10 ?(?:\^|\*\*)", code):
                raise ValueError(f"« {power[0]} » se lit de deux façons : dans une formule, écrivez 2e3.")
            else:
                _check_commas(code)
        except ValueError as error:
            raise GraphError(f"Ligne {number}. {error}", line=number) from None
    return given


def _check_commas(code: str) -> None:
    """In `max(e - 0,6, 0)` or `[0,5, 1]`, a decimal comma would pass for one more separator."""
    opened: list[list[str]] = [[""]]
    for token in TOKENS.findall(code):
        if token[-1] in "([":
            opened.append([token])
        elif "," in token:
            opened[-1].append(token)
        elif token in ")]" and len(opened) > 1:
            start, *commas = opened.pop()
            decimal = next((each for each in commas if each[0] != ","), None)
            if decimal and (", " in commas or (start[0] == "m" and len(commas) > 1)):
                raise ValueError(
                    f"« {decimal:.20} » se lit de deux façons. Dans une formule, écrivez "
                    f"{decimal.replace(',', '.'):.20} pour un seul nombre, "
                    "ou mettez une espace après la virgule."
                )


def _check(sketch: Outline, valued: Mapping[str, int]) -> None:
    if len(sketch.nodes) > MOST_NODES:
        raise ValueError(f"Le graphe a {len(sketch.nodes)} éléments : l'atelier en accepte {MOST_NODES}.")
    for name, line in valued.items():
        if name in sketch.declared:
            message = f"{name} est aussi défini ligne {sketch.declared[name]} : gardez l'une des deux lignes."
            raise GraphError(f"Ligne {line}. {message}", line=line)
    if not sketch.nodes:
        raise Unfinished("Le graphe est vide. Posez une jonction et quelques éléments, puis reliez-les.")
    if sketch.loose:
        raise Unfinished(_remaining(sketch), nodes=[node.name for node in sketch.loose])


def _remaining(sketch: Outline) -> str:
    alone = [node.name for node, bonds in sketch.loose.items() if not any(bonds)]
    halves = {node: bonds for node, bonds in sketch.loose.items() if any(bonds)}
    junctions = [node.name for node in halves if node.kind in JUNCTIONS]
    sentences = [f"Il reste à relier {french.listed(alone, MOST_LISTED)}."] if alone else []
    if junctions:
        subject, verb = ("Les jonctions", "attendent") if len(junctions) > 1 else ("La jonction", "attend")
        sentences.append(f"{subject} {french.listed(junctions, MOST_LISTED)} {verb} un deuxième lien.")
    if sum(not node.label for node in halves if node.kind in JUNCTIONS) > 1:
        sentences.append(UNNAMED)
    for node in [node for node in halves if node.kind in TWO_PORTS][:MOST_LISTED]:
        sentences.append(f"{node.name} attend un lien qui {'en sorte' if halves[node][0] else 'y entre'}.")
    return " ".join(sentences)


def _positions(lines: Sequence[str]) -> dict[str, Place]:
    """An entry that cannot be read costs only its position: the node is then laid out like the others."""
    places = {}
    for found in filter(None, map(POSITIONS.fullmatch, lines)):
        for entry in found[1].split(";"):
            with suppress(ValueError):
                name, x, y = entry.split()
                places[name] = (float(x), float(y))
    return places


def _apart(names: set[str], places: Mapping[str, Sequence[float]]) -> dict[str, Place]:
    """The places that a drawing can use."""
    kept: dict[str, Place] = {}
    for name, (x, y) in places.items():
        is_free = all(math.dist((x, y), other) >= 0.4 for other in kept.values())
        if name in names and abs(x) <= 1000 and abs(y) <= 1000 and is_free:
            kept[name] = (x, y)
    return kept
