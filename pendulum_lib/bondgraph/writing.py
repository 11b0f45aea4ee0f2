"""The text of a graph that has none, such as an expanded one. Parsed, it gives the same equations."""

from collections import Counter
from itertools import count

import sympy as sp
from sympy.printing.str import StrPrinter

from ._formulas import NAME
from .structure import JUNCTIONS, TWO_PORTS, Bond, Node, Structure

SPELLED = {"Abs": "abs", "log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def written_out(graph: Structure) -> tuple[str, dict[Node, str]]:
    """The text of a graph of scalar bonds, and the name that each node has in it.

    A two-port takes both its bonds on one line, so bonds may change numbers. An attitude becomes nine
    integrals, which start at 0.

    >>> from pendulum_lib.bondgraph import BondGraph
    >>> print(written_out(BondGraph.parse("F = [a, b] \\n Se:F > 1:v[2] > I:m").expanded().written)[0])
    Se:a > 1:v_1
    Se:b > 1:v_2
    1:v_1 > I(p_v_1):m
    1:v_2 > I(p_v_2):m
    """
    writer = _Writer(graph)
    return writer.text(), writer.names


class _Notation(StrPrinter):
    def _print_Function(self, call: sp.Function) -> str:
        name = type(call).__name__
        return f"{SPELLED.get(name, name)}({self.stringify(call.args, ', ')})"

    def _print_Heaviside(self, step: sp.Heaviside) -> str:
        return f"step({self._print(step.args[0])})"

    def _print_LatticeOp(self, call: sp.Expr) -> str:
        return f"{type(call).__name__.lower()}({self.stringify(call.args, ', ')})"

    def _print_Exp1(self, _: sp.Expr) -> str:
        return "exp(1)"

    def _print_MatrixBase(self, matrix: sp.Matrix) -> str:
        return self._print(matrix.tolist())


class _Writer:
    def __init__(self, graph: Structure) -> None:
        self.graph = graph
        self.names: dict[Node, str] = {}
        self.mentions: Counter[str] = Counter()
        self.definitions: dict[str, str] = {}
        formulas = [n.value for n in graph.nodes if n.kind not in JUNCTIONS]
        read = sp.Tuple(*formulas, *(rate for each in graph.integrals for rate in each.rates)).free_symbols
        taken = {node.label for node in graph.nodes} | {symbol.name for symbol in read}
        self.fresh = (name for rank in count(1) if (name := f"j{rank}") not in taken)
        self.labels: dict[Node, str] = {}
        self.signals: dict[sp.Symbol, sp.Symbol] = {}
        for node in (node for node in graph.nodes if node.kind in JUNCTIONS):
            # A formula reads a junction by its label, and a junction with no label has a single mention.
            signal = node.value[0]
            label = signal.name if signal in read else node.label
            if not label or "#" in node.name or (signal in read and signal.is_Dummy):
                label = next(self.fresh)
            self.labels[node], self.signals[signal] = label, sp.Symbol(label)

    def text(self) -> str:
        lines = []
        ports: dict[Node, list[str]] = {}
        for bond in self.graph.bonds:
            if (end := bond.head).kind in TWO_PORTS:
                continue
            chain = [self._mention(node) for node in self._leading_to(bond)]
            if end.kind in JUNCTIONS or len(self.graph.around[end]) == 1:
                lines.append(" > ".join([*chain, self._mention(end)]))
                continue
            # Only junctions make a group.
            if bond.tail.kind not in JUNCTIONS:
                chain.append(f"1:{next(self.fresh)}")
                lines.append(" > ".join(chain))
            ports.setdefault(end, []).append(chain[-1])
            if len(ports[end]) == len(self.graph.around[end]):
                lines.append(f"({', '.join(ports[end])}) > {self._mention(end)}")
        for each in self.graph.integrals:
            for symbol, rate in zip(each.symbols, each.rates, strict=True):
                self.definitions[symbol.name] = f"integral({self._formula(rate)})"
        return "\n".join([*lines, *(f"{name} = {value}" for name, value in self.definitions.items())])

    def _leading_to(self, bond: Bond) -> list[Node]:
        nodes = [bond.tail]
        while nodes[0].kind in TWO_PORTS:
            nodes.insert(0, self.graph.sides(nodes[0])[0][0].tail)
        return nodes

    def _mention(self, node: Node) -> str:
        kind, label = "M" * node.modulated + node.kind, self.labels.get(node) or self._label(node)
        if node not in self.names:
            self.mentions[name := "".join(f"{kind}:{label}".split())] += 1
            self.names[node] = name + f"#{self.mentions[name]}" * (self.mentions[name] > 1)
        law = self.graph.stores.get(node)
        states = f"({', '.join(map(str, law.arguments))})" if law and law.linear else ""
        return f"{kind}{states}:{label}"

    def _label(self, node: Node) -> str:
        value = node.value
        if isinstance(value, sp.Lambda):
            head = f"{node.label}({', '.join(map(str, value.variables))})"
            self.definitions[head] = self._formula(value.expr)
            return node.label
        if value.is_Matrix and NAME.fullmatch(node.label):
            self.definitions[node.label] = self._formula(value)
            return node.label
        # The author's own spelling, unless it goes through a definition or a function.
        plain = not value.is_Matrix and {*map(sp.Symbol, NAME.findall(node.label))} == value.free_symbols
        return node.label if plain and not node.modulated else self._formula(value)

    def _formula(self, value: sp.Basic) -> str:
        return str(_Notation().doprint(value.xreplace(self.signals)))
