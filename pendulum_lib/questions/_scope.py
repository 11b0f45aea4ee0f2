"""What the names in a typed answer mean: the symbols, the unknown, and the rest of the model."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import french
from ..authoring.formulas import terms
from ..simulation.codegen import Array
from ..simulation.quantities import Quantity
from ._cases import Model
from ._entry import tex_of


def scope(
    id: str,
    members: Sequence[ast.expr],
    *,
    symbols: Sequence[Quantity],
    others: Sequence[Quantity],
    expected: Array,
    axis: str | None,
    of: str | None,
    positive: bool,
) -> dict[str, Any]:
    """The `Scope` of js/questions/types.js, for the answer `members[0] = … = members[-1]`."""
    if axis is not None and not re.fullmatch(r"[a-z]\d?", axis):
        raise ValueError(f"axis vaut « {axis} » dans {id} : donnez le nom d'un vecteur, comme z0.")
    if of is not None and not re.fullmatch(r"[A-Z], ?[^()=]+", of):
        raise ValueError(f"of vaut « {of} » dans {id} : donnez un point et ce qui le suit, comme A, 1/0.")
    if positive and np.min(expected) <= 0:
        raise ValueError(f"La réponse de {id} n'est pas toujours positive : retirez positive=True.")
    spec: dict[str, Any] = {
        "symbols": [_letter(quantity) for quantity in symbols],
        "others": [_letter(quantity) for quantity in others],
        "positive": positive or bool(_is_root(members[-1]) and axis is None and np.min(expected) > 0),
    }
    if isinstance(asked := members[0], ast.Name):
        spec["unknown"] = _unknown(asked, of)
    return spec | ({"axis": axis} if axis else {})


def others_of(source: Model, asked: ast.expr, symbols: Sequence[Quantity]) -> list[Quantity]:
    """The quantities that the steps of a chain may name, such as J in « τ = J/f = mR²/(2f) »."""
    named = {ast.unparse(asked), *source.bindings, *(quantity.name for quantity in symbols)}
    return [quantity for quantity in source.scalars() if quantity.name not in named]


def defined(others: Sequence[Quantity], values: Array) -> tuple[list[Quantity], Array]:
    """Leaves out those that have no value somewhere. `values` has a row for each."""
    kept = np.flatnonzero(np.isfinite(values).all(axis=1)).tolist()
    return [others[rank] for rank in kept], values[kept]


def _letter(quantity: Quantity) -> dict[str, str]:
    label = french.typeset(quantity.label)
    return {"name": quantity.name, "label": label, "unit": quantity.unit, "tex": tex_of(quantity)}


def _unknown(asked: ast.Name, of: str | None) -> dict[str, str]:
    [tex] = terms(asked)
    letter = {"name": asked.id, "label": "l’inconnue", "unit": "", "tex": tex}
    return letter | ({"of": of.replace(" ", "")} if of else {})


def _is_root(node: ast.expr) -> bool:
    """Whether a square root is a factor of it, as in a pulsation. Its author has then chosen a sign."""
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Div(), right):
            return _is_root(left) or _is_root(right)
        case ast.Call(ast.Name("sqrt"), [argument]):
            return any(isinstance(part, ast.Name) for part in ast.walk(argument))
    return False
