"""The markup that questions with a typed answer share."""

import ast
from collections.abc import Mapping, Sequence

from ..authoring.formulas import terms
from ..authoring.prose import mathml, prose
from ..mechanics.printing import symbol_tex
from ..simulation.quantities import Quantity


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
    hints = "".join(f'<template class="pl-mistake">{prose(hint)}</template>' for hint in mistakes.values())
    return f'<div class="pl-field"><span>{mathml(" ".join(terms(asked)) + " =")}</span></div>{hints}'
