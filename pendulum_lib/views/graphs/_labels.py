"""The words of a drawing: labels in LaTeX, the signals that each node reads or sends, a description."""

import re
import unicodedata
from collections.abc import Mapping

import sympy as sp
from sympy.core.alphabets import greeks

from ...bondgraph.structure import EULER, JUNCTIONS, Node, Structure
from ...mechanics.printing import symbol_tex
from ...scene.diagram import outlined

TOKEN = re.compile(r"(?:\*\*|\^)\s*(\w+)|\d+\.?\d*(?:e-?\d+)?|[^\W\d]\w*(?:\s*\()?|\S")
SIGNS = {"*": r"\,", "−": "-", "-": "{-}", "·": r"\cdot ", ",": r"\,;"}


def label_tex(label: str, spelled: Mapping[str, str]) -> str:
    """The label as it was typed, in the author's order and on one line."""

    def token(found: re.Match[str]) -> str:
        word, exponent = found[0], found[1]
        name = word.rstrip("( ")
        if exponent:
            return f"^{{{label_tex(exponent, spelled)}}}"
        if word.endswith("(") and word[0].isalpha():
            return rf"\mathrm{{{name}}}("
        if word[0].isdigit():
            return word.replace(".", "{,}")
        if word[0].isalpha():
            return f"{{{spelled.get(name) or symbol_tex(name)}}}{word[len(name) :]}"
        return SIGNS.get(word, word if word in "()[]+/'" else "?")

    tex = spelled.get(label) or TOKEN.sub(token, re.sub(r"(?<!\*)\*\s*(?=\d)", "·", label))
    try:
        outlined(tex)
    except ValueError:
        if any(name in label for name in spelled):
            raise
        return rf"\mathrm{{{re.sub(r'[^a-zA-Z0-9()+*/-]', '?', label)}}}"
    return tex


def kind_tex(node: Node) -> str:
    if node.kind in JUNCTIONS:
        return rf"\mathbf{{{node.kind}}}"
    return rf"\mathrm{{{'M' * node.modulated}{node.kind}}}".replace("-", "{-}")


def signals(graph: Structure) -> tuple[dict[Node, dict[str, bool]], dict[Node, dict[str, bool]]]:
    """The signals that each modulated element reads, and the integrals that each junction feeds.

    Each comes with whether it has several components.
    """
    junctions = {symbol: node for node in graph.nodes if node.kind in JUNCTIONS for symbol in node.value}
    names: dict[sp.Symbol, tuple[str, bool]] = {
        x: (node.label, node.size > 1) for x, node in junctions.items()
    }
    for node in graph.nodes:
        if node.law and node.law.energy is not None:
            names |= {state: (state.name, False) for state in node.law.arguments}
    fed: dict[Node, dict[str, bool]] = {}
    for integral in graph.integrals:
        is_vector = len(integral.symbols) > 1
        names |= dict.fromkeys(integral.symbols, (integral.name, is_vector))
        used = sp.Tuple(*integral.rates).free_symbols
        if source := next((node for symbol, node in junctions.items() if symbol in used), None):
            fed.setdefault(source, {})[integral.name] = is_vector
    read = {}
    for node in graph.nodes:
        if node.modulated or (node.kind in EULER and node.label):
            used = node.value.free_symbols
            read[node] = dict(name for symbol, name in names.items() if symbol in used)
    return {node: each for node, each in read.items() if each}, fed


def readable(text: str) -> str:
    """The names of nodes in a sentence, closer to how they are drawn.

    >>> readable("MGY:J_z*omega_z et I:m#2")
    'MGY:Jz·ωz et I:m (2)'
    """

    def letter(word: re.Match[str]) -> str:
        name = word[0].upper().replace("LAMBDA", "LAMDA")
        case = "CAPITAL" if word[0][0].isupper() else "SMALL"
        return unicodedata.lookup(f"GREEK {case} LETTER {name}") if word[0].lower() in greeks else word[0]

    def spelled(name: re.Match[str]) -> str:
        greek = re.sub(r"[A-Za-z]+", letter, name[0])
        return re.sub(r"#(\d+)", r" (\1)", greek).replace("**", "^").replace("*", "·").replace("_", "")

    return re.sub(r"(?<=\w):\S+", spelled, text)


def readable_name(name: str) -> str:
    """The same for a letter or a label on its own."""
    return readable(f"1:{name}")[2:]


def description(graph: Structure) -> str:
    bonds = " ; ".join(f"{bond.tail.name} vers {bond.head.name}" for bond in graph.bonds)
    return readable(f"Bond graph. Liens : {bonds}.")
