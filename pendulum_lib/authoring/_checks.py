"""Results and numbers of the prose, checked against the model each time the page runs."""

import ast
import html
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import sympy as sp

from .. import french
from ._latex import read
from .formulas import by_name, sides, spelled, terms, value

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


def check_formulas(*equations: str, where: Mapping[str, Any]) -> None:
    r"""Check equations of the prose, in the LaTeX that it writes them in.

    `where` says what the model gives for some pieces of the text; the other letters are free symbols.

    >>> m, v = sp.symbols("m v")
    >>> check_formulas(r"E_c = \frac12 m v^2", where={"E_c": sp.integrate(m * v, v)})
    """
    for equation in equations:
        left, relation, right = _members(equation, where)
        if relation != "==":
            raise ValueError(f"« {equation} » n'est pas une égalité : donnez-la à check_condition.")
        _compare(left, right, equation)


def check_condition(condition: str, cases: Iterable[tuple[Mapping[str, Any], Any]]) -> None:
    r"""Check that a condition of the prose holds when the model says so, and only then.

    Each case gives values as `where` does, then the model's verdict. Both verdicts must occur.

    >>> check_condition(r"\lvert k \rvert < 1", [({"k": k}, abs(k**99) < 1e-9) for k in (-2, -0.5, 1)])
    """
    verdicts = set()
    for where, verdict in cases:
        left, relation, right = _members(condition, where)
        if relation in ("==", "!="):
            holds = (_disagreement(left, right) is None) == (relation == "==")
        else:
            holds = bool(sp.Rel(left[0], right[0], relation))
        if holds != bool(verdict):
            raise WrongResult(f"Résultat faux : le modèle contredit « {condition} » pour {dict(where)}.")
        verdicts.add(holds)
    if len(verdicts) < 2:
        raise ValueError(f"Donnez un cas où « {condition} » est vraie, et un cas où elle est fausse.")


def _members(tex: str, where: Mapping[str, Any]) -> tuple[sp.Matrix, str, sp.Matrix]:
    left, relation, right = read(tex, {name: by_name(given) for name, given in where.items()})
    left = _as_matrix(left)
    return left, relation, sp.zeros(*left.shape) if right == 0 else _as_matrix(right)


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
    if disagreement := _disagreement(left, right):
        raise WrongResult(f"Résultat faux : « {written} ». {disagreement}")


def _disagreement(left: sp.Matrix, right: sp.Matrix) -> str | None:
    symbols = sorted(left.free_symbols | right.free_symbols, key=str)
    generator = random.Random(0)
    for _ in range(TRIALS):
        point = {symbol: sp.Float(round(generator.uniform(0.2, 3), 3), 40) for symbol in symbols}
        for a, b in zip(
            *(map(complex, side.xreplace(point).evalf(30)) for side in (left, right)), strict=True
        ):
            if not abs(a - b) <= TOLERANCE * min(abs(a), abs(b)) + 1e-25:
                where = " ; ".join(f"{symbol} = {french.number(float(x))}" for symbol, x in point.items())
                values = f"{french.number(a.real)} et l'autre {french.number(b.real)}"
                return f"Pour {where}, un membre vaut {values}." if where else f"Un membre vaut {values}."
    return None
