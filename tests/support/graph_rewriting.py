"""Rewritings of a bond graph that keep its behaviour, and mutations that should change it.

They work on the text, and share nothing with the judge's own edits.
"""

import copy
import random
import re
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np
import sympy as sp

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.workshop.model import parameters_of, states_of

JUNCTIONS, SOURCES, TWO_PORTS = ("0", "1"), ("Se", "Sf"), ("TF", "GY")
RESPELT = {"omega": "ω", "theta": "θ", "rho": "ρ", "alpha": "α"}


@dataclass(eq=False)
class Part:
    kind: str
    label: str
    modulated: bool = False
    states: str = ""
    has_law: bool = False

    def __str__(self):
        return f"{'M' * self.modulated}{self.kind}{self.states}:{self.label}"

    @property
    def name(self):
        return "".join(f"{'M' * self.modulated}{self.kind}:{self.label}".split())


class Sketch:
    def __init__(self, text):
        graph, self.names = BondGraph.parse(text).written, count(1)
        parts = {}
        for node in graph.nodes:
            states = f"({', '.join(node.state_names)})" * bool(node.state_names)
            has_law = bool(node.law and not node.law.linear)
            parts[node] = Part(node.kind, node.label or self.fresh(), node.modulated, states, has_law)
        self.parts = list(parts.values())
        self.bonds = [[parts[bond.tail], parts[bond.head]] for bond in graph.bonds]
        lines = (line.partition("#")[0].strip() for line in text.splitlines())
        self.definitions = [line for line in lines if "=" in line]

    def fresh(self):
        return f"zz{next(self.names)}"

    def text(self, chance=None):
        lines = list(self.definitions)
        for tail, head in self.bonds:
            chain = [tail, head]
            while chain[-1].kind in TWO_PORTS:
                chain.append(next(b[1] for b in self.bonds if b[0] is chain[-1]))
            lines += [" > ".join(map(str, chain))] * (tail.kind not in TWO_PORTS)
        if chance:
            chance.shuffle(lines)
        return "\n".join(lines)

    def of(self, *kinds):
        return [part for part in self.parts if part.kind in kinds]

    def plain(self, *kinds):
        """Those with a label, and whose state no formula reads."""
        return [
            p
            for p in self.of(*kinds)
            if not p.has_law and p.label != "0" and not self.is_read(p.states[1:-1])
        ]

    def around(self, part):
        return [bond for bond in self.bonds if part in bond]

    def neighbour(self, part):
        tail, head = self.around(part)[0]
        return head if tail is part else tail

    def is_read(self, name):
        formulas = [*self.definitions, *(part.label for part in self.parts if part.modulated)]
        return bool(name) and any(re.search(rf"\b{re.escape(name)}\b", each) for each in formulas)

    def add(self, kind, label=None, modulated=False):
        self.parts.append(Part(kind, label or self.fresh(), modulated))
        return self.parts[-1]

    def insert(self, bond, *part):
        middle = self.add(*part)
        self.bonds.append([middle, bond[1]])
        bond[1] = middle
        return middle


def _pick(chance, items):
    return chance.sample(items, min(1, len(items)))


def _renamed(sketch, chance):
    for junction in sketch.of(*JUNCTIONS):
        junction.label = junction.label if sketch.is_read(junction.label) else sketch.fresh()


def _redundant_junction(sketch, chance):
    sketch.insert(chance.choice(sketch.bonds), chance.choice(JUNCTIONS))


def _split_junction(sketch, chance):
    for junction in _pick(chance, sketch.of(*JUNCTIONS)):
        twin, bonds = sketch.add(junction.kind), sketch.around(junction)
        for bond in chance.sample(bonds, max(1, len(bonds) // 2)):
            bond[bond.index(junction)] = twin
        sketch.bonds.append(chance.sample([junction, twin], 2))


def _counted_the_other_way(sketch, chance):
    for junction in _pick(chance, [each for each in sketch.of(*JUNCTIONS) if not sketch.is_read(each.label)]):
        for bond in sketch.around(junction):
            other = bond[bond[0] is junction]
            if other.kind in (*SOURCES, *TWO_PORTS):
                other.label = f"-({other.label})"
            elif other.kind in JUNCTIONS and other.kind != junction.kind:
                bond.reverse()
            elif other not in sketch.plain("R", "I", "C"):
                sketch.insert(bond, "TF", "-1")


def _grounded(sketch, chance):
    for part in _pick(chance, [p for p in sketch.of("R", "C") if sketch.neighbour(p).kind in JUNCTIONS]):
        kind = sketch.neighbour(part).kind
        across, ground = sketch.insert(sketch.around(part)[0], str(1 - int(kind))), sketch.add(kind)
        sketch.bonds += [[across, ground], [sketch.add("Sf" if kind == "1" else "Se", "0"), ground]]


def _split_ratio(sketch, chance):
    for part in _pick(chance, sketch.of(*TWO_PORTS)):
        part.label = f"2*({part.label})"
        entering = next(bond for bond in sketch.bonds if bond[1] is part)
        sketch.insert(entering, "TF", "1/2")


def _reflected(sketch, chance):
    for part in _pick(chance, sketch.plain("I", "C", "R")):
        sketch.insert(sketch.around(part)[0], "TF", "3")
        part.label = f"({part.label}){'*' if part.kind == 'C' else '/'}9"


def _halved(sketch, chance):
    for part in _pick(chance, [p for p in sketch.plain("I", "R", "Se") if not p.states]):
        is_outward = sketch.around(part)[0][1] is part
        junction, part.label = sketch.insert(sketch.around(part)[0], "1"), f"({part.label})/2"
        half = sketch.add(part.kind, part.label, part.modulated)
        sketch.bonds.append([junction, half] if is_outward else [half, junction])


def _defined(sketch, chance):
    for part in _pick(chance, sketch.plain("I", "C", "R", *TWO_PORTS, *SOURCES)):
        if re.search("[A-Za-z]", part.label):
            sketch.definitions.append(f"{(name := sketch.fresh())} = 1*({part.label})")
            part.label = name


def _watched(sketch, chance):
    junction = sketch.insert(chance.choice([b for b in sketch.bonds if b[1].kind in "RIC"]), "1")
    sketch.definitions.append(f"{sketch.fresh()} = integral({junction.label})")


REWRITINGS = [
    *(_renamed, _redundant_junction, _split_junction, _counted_the_other_way, _grounded),
    *(_split_ratio, _reflected, _halved, _defined, _watched),
]


def rewritten(task, chance, rewritings):
    sketch = Sketch(task["answer"])
    for rewrite in rewritings:
        rewrite(sketch, chance)
    text = sketch.text(chance)
    for letter in chance.sample(sorted(task["letters"]), len(task["letters"]) // 2):
        typed = RESPELT.get(letter) or re.sub(r"(?<=^[A-Za-z])(?=[a-z0-9]$)", "_", letter)
        text = re.sub(rf"(?<!\w){letter}(?![\w:(])", typed, text)
    return text


@dataclass(frozen=True)
class Mutant:
    """The judge must name this `fault`, and mark one of these nodes, if any are given."""

    fault: str
    text: str
    nodes: tuple[str, ...]


def mutants(task):
    true = Sketch(task["answer"])

    def mutant(fault, change, *parts):
        sketch, *copies = copy.deepcopy((true, *parts))
        marked = change(sketch, *copies)
        return Mutant(
            fault, sketch.text(), tuple(part.name for part in (copies if marked is None else marked))
        )

    def setting(**changes):
        return lambda sketch, part: vars(part).update(changes)

    for part in true.of(*JUNCTIONS):
        yield mutant("junction", setting(kind=str(1 - int(part.kind))), part)
        yield mutant("extra", _with_extra(task), part)
    for part in true.plain("C", *TWO_PORTS):
        yield mutant("inverse", setting(label=f"1/({part.label})"), part)
    for a, b in [("TF", "GY"), ("GY", "TF"), ("Se", "Sf"), ("Sf", "Se"), ("I", "C"), ("C", "I")]:
        yield from (mutant("kind", setting(kind=b), part) for part in true.plain(a))
    for part in true.plain(*SOURCES, *TWO_PORTS):
        yield mutant("sign", setting(label=f"-({part.label})"), part)
    for part in true.plain("I", "C", "R"):
        yield mutant("label", setting(label="2"), part)
    for part in true.plain(*SOURCES):
        yield mutant("time", setting(label=f"({part.label})*step(100 - t)"), part)
    for a, b in combinations(true.plain("I", "C", "R"), 2):
        if a.kind == b.kind and a.label != b.label:
            yield mutant("swap", _swapped, a, b)
    for part in true.of("I", "C", "R", *SOURCES):
        home = true.neighbour(part)
        is_single = len(true.around(part)) == 1
        if (
            is_single
            and home.kind in JUNCTIONS
            and len(true.around(home)) > 2
            and not true.is_read(part.states[1:-1])
        ):
            yield mutant("missing", _removed, part)
            others = [each for each in true.of(home.kind) if each is not home]
            yield from (mutant("place", _moved, part, other) for other in others)


def _with_extra(task):
    def change(sketch, junction):
        extra = sketch.add("C" if junction.kind == "1" else "I", f"3*{next(iter(task['letters']))}**2")
        sketch.bonds.append([junction, extra])
        return [extra]

    return change


def _swapped(sketch, a, b):
    a.label, b.label, a.modulated, b.modulated = b.label, a.label, b.modulated, a.modulated


def _removed(sketch, part):
    sketch.bonds.remove(sketch.around(part)[0])
    return []


def _moved(sketch, part, junction):
    bond = sketch.around(part)[0]
    bond[bond[0] is part] = junction
    return [part]


def move_alike(task, text):
    """By a route of its own: the library's stored energy, at other values and instants than the judge's."""
    chance = random.Random(text)
    values = {name: chance.uniform(*bounds) for name, (_, _, bounds) in task["letters"].items()}
    symbols = {name: sp.Symbol(name) for name in values}
    energies = []
    for graph in map(BondGraph.parse, (task["answer"], text)):
        given = {name: values[name] for name in parameters_of(graph)}
        for state in {x.name for x in states_of(graph)} & task["starts"].keys():
            given[f"{state}_0"] = float(sp.sympify(task["starts"][state], symbols).subs(values))
        energies.append(graph.system(**given).simulate([0.7, 1.9, 5.3])["energy"])
    return np.allclose(*energies, rtol=1e-8, atol=0)
