"""What a stage shows, as plain data. js/study/blocks.js makes elements of it, and keeps `text` text."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ... import french
from ..model import Model

Answer = dict[str, Any]
Block = dict[str, Any]
MOST_NAMED = 8
LONGEST_PIECE = 75  # characters of LaTeX: about what a phone holds
TOKENS = re.compile(r"([{}]|\\left|\\right|\\quad| [-+] )")


def paragraph(text: str, tone: str = "plain", title: str = "") -> Block:
    """The tones are "plain", "quiet", "alert", "derivative" and "loop"."""
    return {"kind": "paragraph", "text": french.typeset(text), "tone": tone, "title": french.typeset(title)}


def heading(text: str) -> Block:
    return {"kind": "heading", "text": french.typeset(text)}


def formula(tex: str) -> Block:
    r"""In pieces, between which a narrow screen may break the line: MathJax breaks none itself.

    >>> formula("y = " + "a" * 60 + r" - \frac{b + c}{d} + e")["pieces"][1]
    ' - \\frac{b + c}{d} + e'
    """
    terms, depth = [""], 0
    for token in TOKENS.split(tex):
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        if not depth and token in (" + ", " - ", r"\quad") and not terms[-1].endswith("="):
            terms.append("")
        terms[-1] += token
    pieces = terms[:1]
    for term in terms[1:]:
        pieces[-1:] = [pieces[-1] + term] if len(pieces[-1] + term) <= LONGEST_PIECE else [pieces[-1], term]
    return {"kind": "formula", "pieces": pieces}


def legend(entries: Iterable[tuple[str, str]]) -> Block:
    """Each entry is a formula, and what it stands for."""
    return {
        "kind": "legend",
        "entries": [{"tex": tex, "text": french.typeset(text)} for tex, text in entries],
    }


def fold(text: str, blocks: Sequence[Block], asks: str = "") -> Block:
    """While it is open, the stage gets the keyword that it `asks`, and need only fill it then."""
    return {"kind": "fold", "text": french.typeset(text), "blocks": list(blocks), "asks": asks}


def unvalued(model: Model, among: Collection[str] | None = None) -> list[Block]:
    """For a result in numbers: which of them the reader did not give."""
    if not (names := [name for name in model.unvalued if among is None or name in among]):
        return []
    verb = "valent" if len(names) > 1 else "vaut"
    return [paragraph(f"Faute de valeur, {french.listed(names, MOST_NAMED)} {verb} 1.", "quiet")]


def choice(name: str, label: str, options: Mapping[str, str], chosen: str) -> dict[str, Any]:
    """A list among the stage's `fields`. What the reader picks comes back as the keyword `name`."""
    return {"name": name, "label": label, "options": list(options.items()), "value": chosen}
