"""What drives a linear graph: its sources, and the setpoints of its feedback laws."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy as sp

from .. import french
from ..simulation import t
from ._algebra import Formulas
from ._elimination import Form, linear_form
from ._laws import Laws, laws_of
from .structure import Bond, Structure


@dataclass
class Driven:
    """Laws that are linear in their `unknowns` and in one symbol for each input. `signals` gives its value.

    `sources` has those symbols by the name of their element, and `labels` by what the text calls the signal.
    """

    laws: Laws
    unknowns: set[sp.Symbol]
    signals: Formulas = field(default_factory=dict)
    sources: dict[str, list[sp.Symbol]] = field(default_factory=dict)
    labels: dict[str, sp.Symbol] = field(default_factory=dict)

    def add(self, signal: sp.Expr, label: str) -> sp.Symbol:
        self.signals[symbol := sp.Dummy()] = signal
        if signal != 0:
            self.labels.setdefault("".join(label.split()), symbol)
        return symbol

    def shares(self, symbol: sp.Symbol) -> Formulas:
        """The multiple of this input that each one is: `Se:F` and `Se:-F` are one cause."""
        signal = self.signals[symbol]
        if not signal.free_symbols - {t}:
            return {symbol: sp.S.One}
        ratios = {other: value / signal for other, value in self.signals.items() if value != 0}
        return {x: ratio for x, ratio in ratios.items() if not ratio.has(t, *signal.free_symbols)}

    def named(self, name: str) -> Formulas:
        """The shares of an input: given by its label, by its amplitude, or by the name of one element."""
        compact = "".join(name.split())
        if compact in self.labels:
            return self.shares(self.labels[compact])
        if len(self.sources.get(compact, ())) == 1:
            return {self.sources[compact][0]: sp.S.One}
        amplitudes = {x: self.signals[x].as_independent(t, as_Add=False)[0] for x in self.labels.values()}
        if len(found := [x for x, size in amplitudes.items() if size == sp.Symbol(compact)]) == 1:
            return self.shares(found[0])
        raise ValueError(french.unknown("Entrée du graphe", name, self.labels))


def driven(graph: Structure, strokes: Mapping[Bond, bool]) -> Driven:
    """A ValueError names the element whose law is not linear, or changes with time."""
    laws = laws_of(graph, strokes)
    model = Driven(laws, {*laws.explicit, *laws.implicit, *laws.derivative, *laws.rates})
    for variable, node in laws.sources.items():
        if model.unknowns.isdisjoint(node.value.free_symbols):
            laws.explicit[variable] = model.add(node.value, node.label)
            model.sources.setdefault(node.written.name, []).append(laws.explicit[variable])
    forms = [
        (table, y, _form(graph, model, y, law))
        for table in (laws.rates, laws.explicit, laws.implicit, laws.derivative)
        for y, law in table.items()
        if law not in model.signals
    ]
    gains = {x for *_, (slopes, _) in forms for slope in slopes.values() for x in slope.free_symbols}
    setpoints: dict[sp.Expr, tuple[sp.Symbol, sp.Expr]] = {}
    for table, y, (slopes, rest) in forms:
        if rest != 0:
            terms = (_setpoint(model, term, gains, setpoints) for term in _terms(rest))
            table[y] = sp.Add(*(slope * x for x, slope in slopes.items()), *terms)
    return model


def _form(graph: Structure, model: Driven, y: sp.Symbol, law: sp.Expr) -> Form:
    form = linear_form(law, model.unknowns)
    if form and not any(slope.has(t) for slope in form[0].values()):
        return form
    owners = [f"{each.name} = integral(…)" for each in graph.integrals if y in each.symbols]
    for bond in graph.bonds:
        if y in (model.laws.effort[bond], model.laws.flow[bond]):
            ends = (bond.tail, bond.head)
            owners += [str(end) for end in ends if end.modulated or (end.law and not end.law.linear)]
    fault = "a un coefficient qui dépend du temps" if form else "est non linéaire"
    raise ValueError(
        f"La loi de {' ou de '.join(owners)} {fault} : ce graphe n'a ni matrices, ni fonction de transfert, "
        "ni pôles. Simulez-le, ou remplacez cette loi par une loi linéaire à coefficients constants."
    )


def _terms(rest: sp.Expr) -> list[sp.Expr]:
    """Kp*(a + b) has two. A sum that is multiplied by another stays whole."""
    if rest.is_Add:
        return [term for part in rest.args for term in _terms(part)]
    if rest.is_Mul and len(sums := [factor for factor in rest.args if factor.is_Add]) == 1:
        return [rest / sums[0] * term for term in _terms(sums[0])]
    return [rest]


def _setpoint(
    model: Driven, term: sp.Expr, gains: set[sp.Symbol], known: dict[sp.Expr, tuple[sp.Symbol, sp.Expr]]
) -> sp.Expr:
    """The term as a multiple of an input. In Kp*(c - v), Kp is a gain since it multiplies v, and c is not."""
    gain, shape = term.as_independent(*(term.free_symbols - gains), t, as_Add=False)
    if shape not in known:
        # A setpoint that has no letter keeps its number. Integrals come first, where it stands alone.
        size = sp.S.One if shape.free_symbols - {t} else abs(gain.as_coeff_Mul()[0])
        label = re.sub(r"Heaviside\((.*?), 1\)", r"step(\1)", str(size * shape))
        known[shape] = model.add(size * shape, label), size
    symbol, size = known[shape]
    return gain / size * symbol
