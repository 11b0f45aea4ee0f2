"""What the rigid bodies in space have in common."""

from collections.abc import Sequence

import sympy as sp

from ._signature import Described, parameter


def components(pattern: str) -> sp.Matrix:
    """The column of the three symbols that x, y and z make of `pattern`, such as "V_{}0"."""
    return sp.ImmutableMatrix([sp.Symbol(pattern.format(axis)) for axis in "xyz"])


def vector(
    symbols: sp.Matrix, label: str, unit: str, reach: Sequence[float], increment: float, tex: str
) -> list[Described]:
    """Three parameters, whose sliders go from −reach to reach. The axis fills {} in `label` and `tex`."""
    return [
        parameter(x, label.format(axis), unit, (-most, most), increment=increment, tex=tex.format(axis))
        for x, axis, most in zip(symbols, "xyz", reach, strict=True)
    ]


def is_possible(moment: sp.Expr, second: sp.Expr, third: sp.Expr) -> sp.Basic:
    """No principal moment of inertia exceeds the sum of the two others."""
    # The margin lets a flat plate through, whichever way its sum rounds.
    return (second + third) * (1 + 1e-12) >= moment
