"""From the text of a graph to its nodes and bonds. What the labels mean is left to _meaning.py."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise, product

from .. import french
from ..simulation.quantities import as_real
from ._formulas import LARGEST_MATRIX, NAME
from .structure import EULER, JUNCTIONS, SOURCES, STORES, TWO_PORTS, GraphError, Node, Place, Structure

Positions = Mapping[str, Place] | str | Callable[[], Mapping[str, Place] | str]

LONGEST_TEXT = 200_000
MODULATED = ("MSe", "MSf", "MR", "MTF", "MGY")
KINDS = (*JUNCTIONS, *SOURCES, "R", *STORES, *TWO_PORTS, *MODULATED, *EULER)
MENTION = re.compile(r"([^:(]*)(?:\(([^)]*)\))?\s*(?::(.*))?")
JUNCTION_LABEL = re.compile(r"([^\s,:()\[\]]*)\s*(?:\[(\d{1,6})\])?")
DECLARATION = re.compile(rf"({NAME.pattern})\s*(?:\(([^)]*)\))?")


@dataclass(frozen=True)
class Declaration:
    """`name = formula`, or `name(arguments) = formula` for an energy or the law of an R."""

    name: str
    arguments: tuple[str, ...]
    formula: str
    line: int


@dataclass
class Reading:
    nodes: list[Node] = field(default_factory=list)
    links: list[tuple[Node, Node]] = field(default_factory=list)
    declarations: dict[str, Declaration] = field(default_factory=dict)
    shared: dict[str, Node] = field(default_factory=dict)
    mentions: Counter[str] = field(default_factory=Counter)


@contextmanager
def at_line(line: int, subject: str = "") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if getattr(error, "line", None):
            raise
        place, nodes = (f"Ligne {line}, {subject}", [subject]) if subject else (f"Ligne {line}", [])
        bonds = getattr(error, "bonds", ())
        raise GraphError(f"{place}. {error}", line=line, nodes=nodes, bonds=bonds) from None


def read(text: str, unfinished: bool = False) -> Reading:
    """In an `unfinished` graph, an element may stand alone on its line."""
    if not isinstance(text, str):
        raise TypeError(f'Un bond graph se lit dans un texte, pas dans {text!r:.40} : écrivez "Se:F > I:m".')
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"Le texte dépasse {french.count(LONGEST_TEXT)} caractères : scindez le modèle.")
    lines = [line.partition("#")[0].strip() for line in text.removeprefix("\ufeff").splitlines()]
    reading = Reading()
    # Declarations first: whether two mentions of C:E are one element depends on what E is.
    for number, line in sorted(enumerate(lines, 1), key=lambda each: "=" not in each[1]):
        with at_line(number):
            if arrow := re.search("[-=]>|[<→⇀;]", line):
                raise ValueError(f"« {arrow[0]} » ne se lit pas : écrivez une chaîne par ligne, A > B > C.")
            if "=" in line:
                _declare(reading, line, number)
            elif line and _chain(reading, line, number) == 1 and not unfinished:
                raise ValueError(f"« {line} » n'est relié à rien : ajoutez un lien avec « > ».")
    if not (reading.links or unfinished):
        raise ValueError("Le texte ne contient aucun lien : écrivez par exemple « Se:F > 1:v > I:m ».")
    return reading


def _declare(reading: Reading, text: str, line: int) -> None:
    left, _, formula = (part.strip() for part in text.partition("="))
    if not (declared := DECLARATION.fullmatch(left)) or not formula:
        raise ValueError(f"« {text} » est illisible : écrivez « nom = formule », seul sur sa ligne.")
    if (name := declared[1]) in reading.declarations:
        raise ValueError(f"{name} est déjà défini ligne {reading.declarations[name].line} : renommez-le.")
    if name in ("t", "pi"):
        raise ValueError(f"Le nom {name} est réservé : choisissez-en un autre.")
    reading.declarations[name] = Declaration(name, _names(declared[2]), formula, line)


def _names(listed: str | None) -> tuple[str, ...]:
    names = () if listed is None else tuple(name.strip() for name in listed.split(","))
    if not all(map(NAME.fullmatch, names)) or len(set(names)) < len(names):
        raise ValueError(
            f"« ({listed}) » est illisible : donnez des noms distincts, séparés par des virgules."
        )
    return names


def _chain(reading: Reading, text: str, line: int) -> int:
    """Add its nodes and links, and return its length."""
    parts = [part.strip() for part in text.split(">")]
    if not all(parts):
        raise ValueError(f"Dans « {text} », un lien n'a pas d'extrémité : complétez-le, ou retirez ce « > ».")
    groups = [_group(reading, part, line) for part in parts]
    for tails, heads in pairwise(groups):
        if len(tails + heads) > 2 and all(node.kind in JUNCTIONS for node in tails + heads):
            raise ValueError("Un groupe de jonctions se relie à un élément : intercalez un TF.")
        for tail, head in product(tails, heads):
            if tail is head:
                raise ValueError(f"{tail.name} est relié à lui-même : changez l'un des deux noms.")
            reading.links.append((tail, head))
    return len(groups)


def _group(reading: Reading, text: str, line: int) -> list[Node]:
    if not (text.startswith("(") and text.endswith(")")):
        return [_node(reading, text, line)]
    members = [member.strip() for member in text[1:-1].split(",")]
    if any(member[:1] not in JUNCTIONS for member in members):
        raise ValueError(f"Le groupe {text} doit ne réunir que des jonctions, comme (1:a, 1:b).")
    return [_node(reading, member, line) for member in members]


def _node(reading: Reading, text: str, line: int) -> Node:
    mention = MENTION.fullmatch(text)
    if not mention or (kind := mention[1].strip()) not in KINDS:
        unknown = french.unknown("Type d'élément", mention[1].strip() if mention else text, KINDS)
        raise ValueError(f"{unknown} Un élément s'écrit type:étiquette, comme I:m.")
    label, state_names, size = (mention[3] or "").strip(), _names(mention[2]), None
    if kind in JUNCTIONS:
        label, size = _junction_label(label)
    elif (kind == "EJS-C") == bool(label):
        raise ValueError(
            "EJS-C lit l'inertie sur sa jonction : retirez son étiquette."
            if label
            else f"{kind} n'a pas d'étiquette : écrivez {kind}:{'omega' if kind in EULER else 'k'}."
        )
    if state_names and kind not in STORES:
        raise ValueError(f"{kind} n'a pas d'état : retirez « ({mention[2]}) », réservé à I et à C.")

    name = "".join(f"{kind}:{label}".split()).removesuffix(":")
    if name not in reading.shared:
        reading.mentions[name] += 1
        rank = f"#{reading.mentions[name]}" * (reading.mentions[name] > 1)
        modulated = kind in MODULATED
        node = Node(kind[modulated:], label, name + rank, line, modulated, state_names=state_names)
        reading.nodes.append(node)
        has_energy = (
            kind in STORES and label in reading.declarations and reading.declarations[label].arguments
        )
        if not (has_energy or (kind in JUNCTIONS and label)):
            node.size = size or 1
            return node
        reading.shared[name] = node
    node = reading.shared[name]
    if size and node.size not in (1, size):
        raise ValueError(f"{node} a déjà la dimension {node.size} : retirez « [{size}] ».")
    node.size = size or node.size
    return node


def _junction_label(text: str) -> tuple[str, int | None]:
    if not (label := JUNCTION_LABEL.fullmatch(text)):
        raise ValueError(
            f"« {text} » ne peut pas nommer une jonction : donnez un seul mot, comme 1:v ou 1:V[3]. "
            "Manque-t-il un « > » ?"
        )
    if label[2] and not 1 <= int(label[2]) <= LARGEST_MATRIX:
        raise ValueError(f"La dimension vaut {label[2]} : donnez un entier de 1 à {LARGEST_MATRIX}.")
    return label[1], int(label[2]) if label[2] else None


def given_places(graph: Structure, positions: Positions) -> dict[Node, Place]:
    """From {name: (x, y)}, or from a grid of names in which a dot is an empty cell."""
    pairs: Iterable[tuple[str, Place]]
    positions = positions() if callable(positions) else positions
    if isinstance(positions, str):
        rows = [line.split() for line in positions.strip().splitlines()]
        pairs = [(name, (x, -y)) for y, row in enumerate(rows) for x, name in enumerate(row) if name != "."]
    else:
        pairs = positions.items()
    places: dict[Node, Place] = {}
    for name, place in pairs:
        numbers = [as_real(x) for x in place] if isinstance(place, tuple | list) else []
        if len(numbers) != 2 or not all(x is not None and abs(x) <= 1000 for x in numbers):
            raise ValueError(
                f"La position de {name} vaut {place!r} : donnez (x, y), en cases, de −1000 à 1000."
            )
        if (node := graph.named(name)) in places:
            raise ValueError(f"{name} est placé deux fois : son homonyme s'appelle {name}#2.")
        if twin := next((other for other in places if math.dist(places[other], place) < 0.4), None):
            raise ValueError(f"{name} et {twin.name} sont au même endroit : écartez-les d'une case.")
        places[node] = (float(place[0]), float(place[1]))
    return places
