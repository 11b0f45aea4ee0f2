"""How a solution names vectors, torsors and sets of solids."""

from collections.abc import Iterable, Sequence

import sympy as sp

from ... import french
from ...mechanics.arranging import arranged
from ...mechanics.writing import combination, name_tex, written
from .._tree import GROUND
from .._vectors import Basis, Mixed, Unit

SIGMA, DELTA, GAMMA, HALF = r"\sigma", r"\delta", r"\Gamma", r"\frac{1}{2}"


def unit_tex(axis: int, basis: str) -> str:
    return rf"\vec{{{'xyz'[axis]}}}_{{{basis}}}"


def vector_tex(vector: Mixed) -> str:
    """In the order x, y, z within one basis, and else from the ground outward."""
    in_one = any(all(other in unit.basis.units for other in vector.terms) for unit in vector.terms)

    def order(unit: Unit) -> tuple[object, ...]:
        return (unit.axis,) if in_one else (len(unit.basis.line), unit.basis.name, unit.axis)

    units = sorted(vector.terms, key=order)
    return combination((arranged(vector.terms[u]), unit_tex(u.axis, u.basis.name)) for u in units)


def basis_tex(basis: Basis) -> str:
    return f"({', '.join(unit_tex(unit.axis, unit.basis.name) for unit in basis.units)})"


def factor_tex(value: sp.Expr | Mixed) -> str:
    """In parentheses if a product needs them."""
    tex = vector_tex(value) if isinstance(value, Mixed) else written(value)
    is_sum = len(value) > 1 if isinstance(value, Mixed) else value.is_Add
    return rf"\left({tex}\right)" if is_sum or tex.startswith("-") else tex


def braces(resultant: str, moment: str, point: str) -> str:
    return rf"\begin{{Bmatrix}} {resultant} \\[4pt] {moment} \end{{Bmatrix}}_{{{name_tex(point)}}}"


def arrow(start: str, end: str) -> str:
    return rf"\overrightarrow{{{name_tex(start)} {name_tex(end)}}}"


def derived(tex: str) -> str:
    return rf"\left[\frac{{\mathrm{{d}}\,{tex}}}{{\mathrm{{d}}t}}\right]_0"


def omega(solid: str, frame: str = GROUND) -> str:
    return rf"\vec{{\Omega}}({solid}/{frame})"


def of_point(letter: str, point: str, solid: str = "", frame: str = GROUND) -> str:
    """V(G/0) or Γ(G/0); with a solid, V(A∈1/0)."""
    within = rf" \in {solid}" if solid else ""
    return rf"\vec{{{letter}}}({name_tex(point)}{within}/{frame})"


def moment_name(letter: str, point: str, solids: Sequence[str]) -> str:
    return rf"\vec{{{letter}}}({name_tex(point)}, {'+'.join(solids)}/0)"


def matrix_name(point: str, solids: Sequence[str]) -> str:
    return f"[I({name_tex(point)}, {'+'.join(solids)})]"


def torsor_name(letter: str, of: str) -> str:
    return rf"\left\{{\mathcal{{{letter}}}({of})\right\}}"


def the(solids: Sequence[str]) -> str:
    if solids[1:]:
        return f"l'ensemble {{{', '.join(solids)}}}"
    return "le bâti 0" if solids[0] == GROUND else f"le solide {solids[0]}"


def of_solids(solids: Sequence[str]) -> str:
    return f"de {the(solids)}".replace("de le ", "du ")


def maths(items: Iterable[str]) -> str:
    return french.listed(f"${item}$" for item in items)
