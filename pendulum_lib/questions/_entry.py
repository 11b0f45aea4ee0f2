"""The markup that questions with a typed answer share."""

import ast
from collections.abc import Iterable, Mapping, Sequence

from ..authoring.formulas import terms
from ..authoring.prose import mathml
from ..mechanics.printing import symbol_tex
from ..simulation.quantities import Quantity
from ._display import glyph, sentence

LONGEST = 300  # characters, as in js/notation.js


def tex_of(quantity: Quantity) -> str:
    return quantity.tex or symbol_tex(quantity.name)


def typeset(members: Sequence[ast.expr]) -> str:
    """One formula a term, so that a phone can break the line."""
    pieces = [
        f"{{}} = {term}" if i and not j else term
        for i, m in enumerate(members)
        for j, term in enumerate(terms(m))
    ]
    pieces[:2] = [" ".join(pieces[:2])]
    return "<wbr>".join(mathml(piece, large=True) for piece in pieces)


def field(asked: ast.expr, mistakes: Mapping[str, str]) -> str:
    hints = templates([], mistakes.values())
    return f'<div class="pl-field"><span>{mathml(" ".join(terms(asked)) + " =")}</span></div>{hints}'


def templates(symbols: Iterable[str], hints: Iterable[str]) -> str:
    """What the script copies: each symbol for its key and the preview, and each mistake's hint."""
    keys = "".join(f'<template class="pl-symbol">{glyph(tex)}</template>' for tex in symbols)
    return keys + "".join(f'<template class="pl-mistake">{sentence(hint)}</template>' for hint in hints)


def longest(answer: Sequence[str], mistakes: Iterable[str]) -> int:
    """How many characters may be typed: enough for the answer expanded or in LaTeX, and for a mistake."""
    return max(2 * LONGEST, 4 * max(map(len, answer)), *map(len, mistakes))
