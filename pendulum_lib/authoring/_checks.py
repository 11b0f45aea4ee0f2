"""Results and numbers of the prose, checked against the model each time the page runs."""

import ast
import html
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import sympy as sp

from .. import french
from ._formula import by_name, sides, spelled, terms, value

TRIALS = 6
TOLERANCE = 1e-12  # relative, which leaves room for a model that holds floats


class WrongResult(AssertionError):
    """The page says something that its model does not."""


@dataclass(frozen=True, repr=False)
class Equations:
    """Typeset equations, each cut into the pieces between which a narrow screen may break the line."""

    lines: Sequence[Sequence[str]]
    framed: bool

    def __repr__(self) -> str:
        return "<Résultat vérifié>"

    def _repr_html_(self) -> str:
        pieces = (
            "".join(rf"<span>\(\displaystyle {html.escape(piece)}\)</span>" for piece in line)
            for line in self.lines
        )
        lines = "".join(f'<div class="pl-equation">{line}</div>' for line in pieces)
        return f'<div class="pl-equations{" pl-boxed" * self.framed} mathjax_process">{lines}</div>'

    def _repr_latex_(self) -> str:
        lines = r" \\ ".join(" ".join(line) for line in self.lines)
        body = rf"\begin{{gathered}} {lines} \end{{gathered}}"
        return rf"$$\boxed{{{body}}}$$" if self.framed else f"$${body}$$"


def boxed(*equations: str, tex: Mapping[str, str] | None = None, **model: Any) -> Equations:
    """Check each equation, then typeset it in a box, exactly as it is written.

    Keywords say what the model gives for some names; the other names are free symbols. All members
    of an equation must agree at several seeded points, where each symbol lies between 0.2 and 3.
    `tex` gives the LaTeX of names that need their own.

    >>> m, x_dot = sp.symbols("m x_dot")
    >>> boxed("p = m*x_dot", p=sp.diff(m * x_dot**2 / 2, x_dot))
    <Résultat vérifié>
    """
    return Equations([_checked_line(equation, model, tex or {}) for equation in equations], framed=True)


def checked(*equations: str, tex: Mapping[str, str] | None = None, **model: Any) -> Equations:
    """As `boxed`, without the box: for the steps of a calculation."""
    return Equations([_checked_line(equation, model, tex or {}) for equation in equations], framed=False)


def check_numbers(claims: Mapping[str, float]) -> None:
    """Check that each number, as the prose writes it, is its computed value rounded to the digits shown.

    >>> check_numbers({"3,14": 3.14159, "−0,50": -0.499, "2e-3": 0.0021})
    """
    for written, computed in claims.items():
        try:
            claimed = Decimal(written.replace(",", ".").replace("−", "-").replace(" ", ""))
            half_unit = 0.5 * 10.0 ** int(claimed.as_tuple().exponent)
        except (InvalidOperation, ValueError):
            raise ValueError(
                f"« {written} » n'est pas un nombre : écrivez-le comme −13,41 ou 2e-3."
            ) from None
        if not abs(float(claimed) - float(computed)) <= half_unit * (1 + 1e-9):
            raise WrongResult(
                f"Le texte annonce {written}, mais le calcul donne {french.number(float(computed))}."
            )


def _checked_line(equation: str, model: Mapping[str, Any], tex: Mapping[str, str]) -> list[str]:
    members = [spelled(member, tex) for member in sides(equation)]
    names = {node.id for member in members for node in ast.walk(member) if isinstance(node, ast.Name)}
    if not names & set(model):
        raise ValueError(f"Rien ne relie « {equation} » au modèle : passez un de ses noms en argument, p=….")
    bindings = {name: by_name(given) for name, given in model.items() if name in names}
    first, *others = (_as_matrix(value(member, bindings)) for member in members)
    for other in others:
        _compare(first, other, equation)
    line = terms(members[0])
    for member in members[1:]:
        head, *tail = terms(member)
        line += [f"{{}} = {head}", *tail]
    return line


def _as_matrix(member: Any) -> sp.Matrix:
    return sp.Matrix(member if isinstance(member, sp.MatrixBase) else [member])


def _compare(left: sp.Matrix, right: sp.Matrix, equation: str) -> None:
    written = " ".join(equation.split())
    if left.shape != right.shape:
        raise WrongResult(f"Résultat faux : « {written} » égale des tailles {left.shape} et {right.shape}.")
    symbols = sorted(left.free_symbols | right.free_symbols, key=str)
    generator = random.Random(0)
    for _ in range(TRIALS):
        point = {symbol: sp.Float(round(generator.uniform(0.2, 3), 3), 40) for symbol in symbols}
        for a, b in zip(
            *(map(complex, side.xreplace(point).evalf(30)) for side in (left, right)), strict=True
        ):
            if not abs(a - b) <= TOLERANCE * min(abs(a), abs(b)) + 1e-25:
                where = " ; ".join(f"{symbol} = {french.number(float(x))}" for symbol, x in point.items())
                raise WrongResult(
                    f"Résultat faux : « {written} ». Pour {where}, un membre vaut "
                    f"{french.number(a.real)} et l'autre {french.number(b.real)}."
                )
