"""What the names of a graph stand for: parameters, definitions, states and signals."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import sympy as sp

from ._formulas import NAME, cross, evaluate, shape_of
from ._notation import Declaration, Reading, at_line
from .structure import EULER, JUNCTIONS, SOURCES, STORES, Integral, Node, component_names

INTEGRATED = re.compile(r"(integral|attitude)\s*\((.*)\)")
DEEPEST = 30


class Scope:
    """Gives each node its `value`, each store its states, and lists the integrated signals.

    The name of a junction is the signal of its common variable, unless an element uses it as a parameter,
    as in `Se:U > 0:U`. The signal is then `e_U`, or `f_…` for a 1-junction.
    """

    def __init__(self, reading: Reading) -> None:
        self.declarations = reading.declarations
        self.known: dict[str, tuple[Any, int]] = {}
        self.opened: list[str] = []
        self.integrated = {
            name: call
            for name, each in self.declarations.items()
            if (call := INTEGRATED.fullmatch(each.formula))
        }
        self.elements = [node for node in reading.nodes if node.kind not in JUNCTIONS]
        self.constants = self._names_in(
            n.label for n in self.elements if not (n.modulated or n.kind in EULER)
        )
        self.taken = {"t", *self.constants, *self.declarations}
        self.varying: set[sp.Symbol] = set()
        self._name_junctions([node for node in reading.nodes if node.kind in JUNCTIONS])
        self.taken |= self._names_in([*self.declarations, *(node.label for node in self.elements)])

    def _names_in(self, texts: Iterable[str]) -> set[str]:
        """Those of the definitions that the texts use included, but not what an integral reads."""
        names: set[str] = set()
        waiting = [name for text in texts for name in NAME.findall(text)]
        while waiting:
            if (name := waiting.pop()) not in names:
                names.add(name)
                if (declared := self.declarations.get(name)) and name not in self.integrated:
                    waiting += set(NAME.findall(declared.formula)) - set(declared.arguments)
        return names

    def _name_junctions(self, junctions: list[Node]) -> None:
        uses = Counter(node.label for node in junctions)
        for node in junctions:
            plain = NAME.fullmatch(node.label) and node.label not in self.taken and uses[node.label] == 1
            prefixed = "_".join(["ef"[int(node.kind)], *re.findall(r"\w+", node.label)])
            name = node.label if plain else prefixed
            names = component_names(name, node.size)
            if node.label and self.taken.isdisjoint(names):
                node.value = sp.ImmutableMatrix(self._vary(names))
                self.known[name] = (node.value if node.size > 1 else node.value[0], 1)
            else:
                node.value = sp.ImmutableMatrix([sp.Dummy(each) for each in names])

    def _vary(self, names: Iterable[str]) -> list[sp.Symbol]:
        symbols = [sp.Symbol(name) for name in names]
        self.taken |= {symbol.name for symbol in symbols}
        self.varying.update(symbols)
        return symbols

    def meaning(self, name: str) -> tuple[Any, int]:
        if name not in self.known and name in self.declarations:
            declared = self.declarations[name]
            if declared.arguments:
                raise ValueError(f"{name} est une loi : elle sert seule d'étiquette à un R, un C ou un I.")
            if name in self.integrated:
                self.known[name] = (self._integral_symbols(declared), 1)
            else:
                self.known[name] = self._evaluated(declared, declared.formula)
        return self.known.get(name) or (sp.Symbol(name), 1)

    def _evaluated(self, declared: Declaration, formula: str) -> tuple[Any, int]:
        if declared.name in self.opened:
            circle = " → ".join([*self.opened, declared.name])
            raise ValueError(f"Définition circulaire : {circle}. Pour un état, écrivez x = integral(…).")
        if len(self.opened) > DEEPEST:
            raise ValueError(f"Plus de {DEEPEST} définitions s'emboîtent : regroupez-les.")
        self.opened.append(declared.name)
        with at_line(declared.line):
            value = evaluate(
                formula,
                lambda name: (sp.Symbol(name), 1) if name in declared.arguments else self.meaning(name),
            )
        self.opened.pop()
        return value

    def _integral_symbols(self, declared: Declaration) -> Any:
        name, (kind, rate) = declared.name, self.integrated[declared.name].groups()
        if kind == "attitude":
            return sp.ImmutableMatrix(3, 3, self._vary(f"{name}_{i}{j}" for i in "123" for j in "123"))
        # A rate may use its own integral. That one is then taken for a number, which a vector would refuse.
        self.known[name] = (sp.Symbol(name), 1)
        value = self._evaluated(declared, rate)[0]
        symbols = self._vary(component_names(name, len(value) if value.is_Matrix else 1))
        return sp.ImmutableMatrix(*value.shape, symbols) if value.is_Matrix else symbols[0]

    def integrals(self) -> list[Integral]:
        integrals = []
        for name, declared in self.declarations.items():
            value = None if declared.arguments else self.meaning(name)[0]
            if value is not None and name in self.integrated:
                rate = self._evaluated(declared, self.integrated[name][2])[0]
                symbols = tuple(value) if value.is_Matrix else (value,)
                initial = (0,) * len(symbols)
                with at_line(declared.line):
                    if self.integrated[name][1] == "attitude":
                        if getattr(rate, "shape", None) != (3, 1):
                            raise ValueError(
                                f"attitude reçoit {shape_of(rate)} : déclarez sa jonction 1:omega[3]."
                            )
                        rate, initial = value * cross(rate), tuple(sp.eye(3))
                rates = tuple(rate) if rate.is_Matrix else (rate,)
                integrals.append(Integral(name, symbols, rates, initial))
        return integrals

    def evaluate_labels(self) -> None:
        for node in self.elements:
            with at_line(node.line, node.name):
                declared = self.declarations.get(node.label)
                if declared and declared.arguments and node.kind in ("R", *STORES):
                    formula = self._evaluated(declared, declared.formula)[0]
                    node.value = sp.Lambda(tuple(map(sp.Symbol, declared.arguments)), formula)
                elif node.label:
                    node.value = evaluate(node.label, self.meaning)[0]

    def states(self, names: list[str]) -> tuple[sp.Symbol, ...]:
        """States with the names that the author chose."""
        if clash := next((n for n in names if sp.Symbol(n) in self.varying or n in self.declarations), None):
            raise ValueError(f"Le nom {clash} sert déjà à un état, un signal ou une jonction : changez-le.")
        return tuple(self._vary(names))

    def fresh_states(self, letter: str, suffixes: list[str], chosen: set[str]) -> tuple[sp.Symbol, ...]:
        """p_v for the first I on 1:v, then p2_v, p3_v…"""
        names, rank = [], 1
        for suffix in suffixes:
            while (name := f"{letter}{rank if rank > 1 else ''}{suffix}") in self.taken or name in chosen:
                rank += 1
            names += self._vary([name])
        return tuple(names)

    def check_modulation(self) -> None:
        """Only an element that says so, with its M, may depend on the motion."""
        for node in self.elements:
            if node.modulated or node.kind in EULER:
                continue
            forbidden = self.varying if node.kind in SOURCES else self.varying | {sp.Symbol("t")}
            if used := node.value.free_symbols & forbidden:
                remedy = (
                    "donnez-lui une énergie, E(q) = …" if node.kind in STORES else f"écrivez M{node.kind}"
                )
                with at_line(node.line, node.name):
                    raise ValueError(f"L'étiquette dépend de {min(map(str, used))}, qui varie : {remedy}.")
