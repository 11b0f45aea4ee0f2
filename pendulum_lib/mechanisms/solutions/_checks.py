"""The checks that end a solution: its units, and a case whose result is known beforehand."""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np
import sympy as sp

from ... import french
from ...mechanics.polynomials import Polynomial, product
from ...mechanics.writing import written
from .._vectors import Mixed
from ._sheet import Sheet

TITLE = "Vérification"
BASE_UNITS = ("kg", "m", "s")
# In powers of the base units.
UNITS = {"kg": (1, 0, 0), "m": (0, 1, 0), "s": (0, 0, 1), "N": (1, 1, -2), "J": (1, 2, -2), "W": (1, 2, -3)}
Dimension = tuple[float, ...]
PURE: Dimension = (0, 0, 0)


def write_units(sheet: Sheet, value: Mixed | Polynomial | sp.Expr, unit: str, what: str = "") -> None:
    """Opens the step. Says nothing if the formula holds numbers or symbols whose units are not known."""
    sheet.step(TITLE)
    parts = list(value.terms.values()) if isinstance(value, Mixed) else [value]
    sums = [part if isinstance(part, Polynomial) else Polynomial.of(part) for part in parts]
    units = {name: quantity.unit for name, quantity in sheet.mechanism.quantities.items()}
    terms = [product(monomial) for part in sums for monomial, _ in part]
    if not terms or any(dimension(term, units) != _parsed(unit) for term in terms):
        return
    factors = {
        term: [size for factor in sp.Mul.make_args(term) if (size := dimension(factor, units)) and any(size)]
        for term in terms
    }
    example = max(terms, key=lambda term: (len(factors[term]), written(term)))
    sizes = " × ".join(map(_unit_text, sorted(factors[example], reverse=True)))
    detail = f" : ${written(example)}$ est en {sizes}" if factors[example][1:] else ""
    if detail or terms[1:]:
        sheet.add(f"{'Chaque terme' if terms[1:] else 'Le terme'}{what} est bien en {unit}{detail}.")


def dimension(value: sp.Expr, units: Mapping[str, str]) -> Dimension | None:
    """None if it is not homogeneous."""
    if value.is_Symbol:
        return _parsed(units.get(value.name, ""))
    if not (value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Rational)):
        return PURE
    sizes = [dimension(part, units) for part in (value.args[:1] if value.is_Pow else value.args)]
    known = [size for size in sizes if size is not None]
    if len(known) < len(sizes) or (value.is_Add and len(set(known)) > 1):
        return None
    if value.is_Pow:
        return tuple(power * float(value.exp) for power in known[0])
    return known[0] if value.is_Add else tuple(map(sum, zip(*known, strict=True)))


@cache
def _parsed(unit: str) -> Dimension:
    total = np.zeros(3)
    for divides, name, squared in re.findall(r"(/?)([A-Za-z]+)(²?)", unit):
        total += np.array(UNITS.get(name, PURE)) * (-1 if divides else 1) * (2 if squared else 1)
    return tuple(total.tolist())


def _unit_text(size: Dimension) -> str:
    powers = [(name, power) for name, power in zip(BASE_UNITS, size, strict=True) if power]
    return "·".join(
        name + ("" if power == 1 else f"{power:g}".translate(french.RAISED)) for name, power in powers
    )
