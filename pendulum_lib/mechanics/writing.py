"""LaTeX in the order of a French marking scheme: masses, lengths, rates, then sines."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import sympy as sp
from sympy.physics.vector import Vector

from .arranging import ACCELERATION, FUNCTION, INERTIA, RATE, VARIABLE, arranged, role, signed
from .printing import latex, symbol_tex
from .symbols import formula

FUNCTIONS = {sp.sin: r"\sin", sp.cos: r"\cos", sp.tan: r"\tan"}


@cache
def name_tex(name: str) -> str:
    """As `symbol_tex`, with the small letters after a capital as its index: Cm, Jeq."""
    is_greek = sp.latex(sp.Symbol(name)).startswith("\\")
    indexed = name if is_greek else re.sub(r"^([A-Z])(?=[a-z]{1,3}\d*$)", r"\1_", name)
    return symbol_tex(indexed).replace(r"\phi", r"\varphi")


def written(value: sp.Expr | sp.Eq | sp.Matrix | Vector) -> str:
    r"""A number, a formula, an equation, a matrix or a vector, factored as it is.

    >>> m, R, theta, rate = sp.symbols("m R theta theta_dot")
    >>> print(written(sp.sin(theta) * rate**2 * R * m / 2))
    \frac{1}{2}\,m\,R\,\dot{\theta}^{2}\,\sin\theta
    """
    if isinstance(value, Vector):
        return combination(terms_of(value))
    value = formula(value)
    if isinstance(value, sp.MatrixBase):
        rows = r" \\ ".join(" & ".join(map(written, row)) for row in value.tolist())
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if isinstance(value, sp.Eq):
        return f"{written(value.lhs)} = {written(value.rhs)}"
    if not isinstance(value, sp.Expr):
        return latex(value)
    return _sum(value)


def combination(terms: Iterable[tuple[sp.Expr, str]]) -> str:
    """A vector, from its components, each with the LaTeX of its unit vector."""
    return _joined(_along(component, unit) for component, unit in terms) or r"\vec{0}"


@dataclass(frozen=True)
class Typeset:
    """LaTeX that a notebook displays as a formula."""

    data: str

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.data}$"


def show(value: sp.Expr | sp.Eq | sp.Matrix | Vector) -> Typeset:
    """Display a formula, an equation, a matrix or a vector in a notebook."""
    return Typeset(written(value))


def terms_of(vector: Vector) -> list[tuple[sp.Expr, str]]:
    """Each component that is not zero with the LaTeX of its unit vector, basis after basis."""
    return [
        (component, unit)
        for components, basis in sorted(vector.args, key=lambda part: part[1].name)
        for component, unit in zip(map(arranged, components), basis.latex_vecs, strict=True)
        if component != 0
    ]


@lru_cache(maxsize=4096, typed=True)
def _sum(value: sp.Expr) -> str:
    terms = sorted(map(signed, sp.Add.make_args(value)), key=_term_order)
    opening = next((i for i, term in enumerate(terms) if not _is_negative(term)), 0)  # to spare a sign
    return _joined(map(_term, [terms.pop(opening), *terms]))


def _along(component: sp.Expr, unit: str) -> str:
    if not component.is_Add:
        term = _term(signed(component))
        return term.removesuffix("1") + unit if term in ("1", "-1") else rf"{term}\,{unit}"
    sign = "-" if all(map(_is_negative, component.args)) else ""
    return rf"{sign}\left({written(-component if sign else component)}\right){unit}"


def _joined(terms: Iterable[str]) -> str:
    return " ".join(f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in terms).removeprefix("+ ")


def _is_negative(term: sp.Expr) -> bool:
    return bool(term.as_coeff_Mul()[0] < 0)


def _motion(expression: sp.Expr) -> int:
    """2 with an acceleration, 1 with a rate, else 0."""
    roles = {role(symbol) for symbol in expression.free_symbols}
    return 2 if ACCELERATION in roles else int(RATE in roles)


def _term_order(term: sp.Expr) -> tuple[object, ...]:
    factors = sp.Mul.make_args(term.as_coeff_Mul()[1])
    # Solid 1 before solid 2, theta before phi.
    names = sorted(re.sub(r"^(theta|psi)", r"a\1", symbol.name) for symbol in term.free_symbols)
    numbers = re.findall(r"\d+", " ".join(names))
    has_function = any(role(factor) == FUNCTION for factor in factors)
    return -_motion(term), _is_negative(term), has_function, len(factors) > 1, max(numbers, default=""), names


def _factor_order(factor: sp.Expr) -> tuple[object, ...]:
    base = factor.as_base_exp()[0]
    if base.is_Add:
        weighs = any(role(symbol) <= INERTIA for symbol in base.free_symbols)
        return (ACCELERATION + 0.5 if _motion(base) else -1 if weighs else VARIABLE + 0.5), written(base)
    return role(factor), base.func is sp.cos, _sorting_name(base)


@lru_cache(maxsize=1024)
def _sorting_name(base: sp.Expr) -> str:
    return re.sub(r"^(theta|psi|g$)", r"0\1", str(base))


@lru_cache(maxsize=8192, typed=True)
def _term(term: sp.Expr) -> str:
    number, rest = term.as_coeff_Mul()
    sign, number = ("-", -number) if number < 0 else ("", number)
    factors = sorted(() if rest == 1 else sp.Mul.make_args(rest), key=_factor_order)
    below = [1 / factor for factor in factors if factor.as_base_exp()[1].is_negative]
    above = [factor for factor in factors if not factor.as_base_exp()[1].is_negative]
    if not below:
        return sign + _product([number, *above])
    # Only constants go over the bar, as in (R1/R2) θ̇, unless the divisor varies too.
    steady = all(role(factor) != FUNCTION for factor in below)
    after = [f for f in above if steady and (_motion(f) or role(f) == FUNCTION)]
    if len(after) == len(above) and any(factor.is_Add for factor in after):
        after = []  # rather than 1 over the bar, and a long bracket behind it
    top, bottom = number.as_numer_denom()
    rows = [top, *(factor for factor in above if factor not in after)], [bottom, *below]
    bar = r"\frac" + "".join(f"{{{_product(row, bare=True)}}}" for row in rows)
    return sign + r"\,".join([bar, *map(_factor, after)])


def _product(factors: list[sp.Expr], bare: bool = False) -> str:
    kept = [factor for factor in factors if factor != 1] or [sp.S.One]
    return written(kept[0]) if bare and len(kept) == 1 else r"\,".join(map(_factor, kept))


def _factor(factor: sp.Expr) -> str:
    base, power = factor.as_base_exp()
    if factor.is_Number or not power.is_Rational or power < 0:
        return latex(factor)
    if power == sp.S.Half:
        return rf"\sqrt{{{written(base)}}}"
    raised = "" if power == 1 else f"^{{{power}}}"
    if base.func in FUNCTIONS:
        angle = written(base.args[0])
        spaced = angle if angle.startswith("\\") else f" {angle}"
        return FUNCTIONS[base.func] + raised + (spaced if base.args[0].is_Symbol else f"({angle})")
    if base.is_Symbol:
        return name_tex(base.name) + raised
    return rf"\left({written(base)}\right){raised}" if base.is_Add else latex(factor)
