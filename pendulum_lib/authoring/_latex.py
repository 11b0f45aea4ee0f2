"""The value of a formula of the prose, read from its LaTeX."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
SPACING = {r"\,", r"\;", r"\!", r"\ ", r"\left", r"\right"}
RELATIONS = {"=": "==", r"\simeq": "==", r"\neq": "!=", "<": "<", ">": ">", r"\leq": "<=", r"\geq": ">="}
FUNCTIONS = {r"\sin": sp.sin, r"\cos": sp.cos, r"\tan": sp.tan, r"\ln": sp.log}
# They bind less tightly than factors set side by side. A torsor is a column: resultant, then moment.
PRODUCTS: dict[str, Callable[[Any, Any], Any]] = {
    "/": operator.truediv,
    r"\wedge": lambda a, b: a.cross(b),
    r"\cdot": lambda a, b: a.dot(b),
    r"\otimes": lambda a, b: a[:3, 0].dot(b[3:, 0]) + a[3:, 0].dot(b[:3, 0]),
}
BRACKETS = {"(": ")", "{": "}", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
ENDS_A_PRODUCT = {"", "+", "-", ",", "&", r"\\", r"\end{pmatrix}", *RELATIONS, *PRODUCTS, *BRACKETS.values()}


def tokens(tex: str) -> tuple[str, ...]:
    return tuple(token for token in TOKEN.findall(tex) if token not in SPACING)


def read(tex: str, names: Mapping[str, Any]) -> tuple[Any, str, Any]:
    r"""The two members of a relation, around its operator. `names` gives values to pieces of the text.

    >>> read(r"\vec F \leq m_1 g/2", {r"\vec F": 3})
    (3, '<=', g*m1/2)
    """
    reader = _Reader(tex, names)
    left = reader.sum()
    relation = RELATIONS[reader.take(*RELATIONS)]
    right = reader.sum()
    reader.take("")
    if not reader.uses_model:
        raise ValueError(f"Rien ne relie « {tex} » au modèle : donnez la valeur d'un de ses noms.")
    return left, relation, right


class _Reader:
    def __init__(self, tex: str, names: Mapping[str, Any]) -> None:
        self.tex, self.rest, self.uses_model = tex, (*tokens(tex), ""), False
        self.names = {tokens(name): given for name, given in names.items()}

    def skip(self, *expected: str) -> bool:
        found = self.rest[: len(expected)] == expected
        if found:
            self.rest = self.rest[len(expected) :]
        return found

    def take(self, *allowed: str) -> str:
        token = self.rest[0]
        if token not in allowed:
            raise self.unreadable()
        self.rest = self.rest[1:]
        return token

    def unreadable(self) -> ValueError:
        place = f"à partir de « {' '.join(self.rest).strip()} »" if self.rest[0] else "à la fin"
        return ValueError(
            f"« {self.tex} » est illisible {place} : donnez une valeur à ce nom, ou corrigez-le."
        )

    def sum(self) -> Any:
        total = -self.term() if self.skip("-") else self.term()
        while self.rest[0] in ("+", "-"):
            total = total + self.term() if self.take("+", "-") == "+" else total - self.term()
        return total

    def term(self) -> Any:
        total = self.product()
        while self.rest[0] in PRODUCTS:
            total = PRODUCTS[self.take(*PRODUCTS)](total, self.product())
        return total

    def product(self) -> Any:
        total = self.power()
        while self.rest[0] not in ENDS_A_PRODUCT:
            total = total * self.power()
        return total[0] if isinstance(total, sp.MatrixBase) and total.shape == (1, 1) else total

    def power(self) -> Any:
        base = self.atom()
        if self.skip(*tokens(r"^{\mathsf T}")):
            return base.T
        return base ** self.argument() if self.skip("^") else base

    def argument(self) -> Any:
        r"""As TeX reads it: `\frac12` has two."""
        return sp.Integer(self.take(self.rest[0])) if self.rest[0].isdigit() else self.atom()

    def separated(self, item: Callable[[], Any], separator: str) -> list[Any]:
        items = [item()]
        while self.skip(separator):
            items.append(item())
        return items

    def digits(self) -> str:
        return self.take(self.rest[0]) + self.digits() if self.rest[0].isdigit() else ""

    def atom(self) -> Any:
        for name in sorted(self.names, key=len, reverse=True):
            if self.skip(*name):
                self.uses_model = True
                return self.names[name]
        if number := self.digits():
            return sp.Integer(number)
        if self.rest[0] in BRACKETS:
            return self.bracketed()
        if self.rest[0] in FUNCTIONS:
            return FUNCTIONS[self.take(*FUNCTIONS)](self.power())
        if self.skip(r"\frac"):
            return self.argument() / self.argument()
        if self.skip(r"\partial"):
            function = self.atom()
            self.take("/")
            self.take(r"\partial")
            return sp.diff(function, self.atom())
        if self.skip(r"\begin{pmatrix}"):
            rows = self.separated(lambda: self.separated(self.sum, "&"), r"\\")
            self.take(r"\end{pmatrix}")
            return sp.Matrix(rows)
        return self.symbol()

    def bracketed(self) -> Any:
        opening = self.take(*BRACKETS)
        items = self.separated(self.sum, ",")
        self.take(BRACKETS[opening])
        inside = items[0] if len(items) == 1 else sp.Matrix(items)
        if opening in ("(", "{"):
            return inside
        return inside.norm() if isinstance(inside, sp.MatrixBase) else abs(inside)

    def symbol(self) -> sp.Symbol:
        r"""A Latin or Greek letter that the model leaves free: `\theta_1` is `theta1`."""
        letter = self.rest[0].removeprefix("\\")
        if not (letter.isalpha() and sp.latex(sp.Symbol(letter)) == self.rest[0]):
            raise self.unreadable()
        self.take(self.rest[0])
        return sp.Symbol(letter + (self.take(*"0123456789") if self.skip("_") else ""))
