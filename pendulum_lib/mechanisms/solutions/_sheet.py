"""A solution, and the sheet on which it is written. The sheet takes no formula without checking it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
import sympy as sp
from sympy.physics.vector import Vector

from ... import french
from ...mechanics import Torsor
from ...mechanics.arranging import arranged
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex, written
from .._mechanism import Mechanism
from .._vectors import Basis, Mixed, Screw
from ._witness import Array, Witness

Value: TypeAlias = Vector | Torsor | sp.Matrix | sp.Expr
Draft: TypeAlias = Mixed | Screw | sp.Matrix | Polynomial | sp.Expr
# The members of an equality, in LaTeX.
Line = tuple[str, ...]
TOLERANCE = 1e-6
_WITNESSES: "WeakKeyDictionary[Mechanism, Witness]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Step:
    """Its body holds sentences with $maths$, list items that start with "- ", and displayed lines."""

    title: str
    body: tuple[str | Line, ...]


@dataclass(frozen=True)
class Solution:
    """`value` answers `question`, and `name` is its LaTeX. Each mistake is a wrong value with its hint."""

    question: str
    name: str
    value: Value
    unit: str | tuple[str, str]
    steps: tuple[Step, ...]
    hints: tuple[str, ...]
    mistakes: tuple[tuple[Value, str], ...]

    def markdown(self) -> str:
        blocks = []
        for step in self.steps:
            parts = [part if isinstance(part, str) else f"$$\n{' = '.join(part)}\n$$" for part in step.body]
            opens_with_text = isinstance(step.body[0], str) and not step.body[0].startswith("- ")
            blocks += [f"**{step.title}.** {parts.pop(0) if opens_with_text else ''}".strip(), *parts]
        return "\n\n".join(blocks)

    def _repr_markdown_(self) -> str:
        return self.markdown()


class Sheet:
    def __init__(self, mechanism: Mechanism) -> None:
        if not isinstance(mechanism, Mechanism):
            raise TypeError(f"Reçu {mechanism!r:.60} : donnez d'abord le Mechanism.")
        self.mechanism, self.model, self.tree = mechanism, mechanism._model, mechanism._tree
        if mechanism not in _WITNESSES:
            _WITNESSES[mechanism] = Witness(self.model)
        self.witness = _WITNESSES[mechanism]
        self._steps: list[tuple[str, list[str | Line]]] = []
        self._known: set[object] = set()

    def step(self, title: str, *body: str | Line) -> None:
        self._steps.append((title, list(body)))

    def add(self, *body: str | Line) -> None:
        self._steps[-1][1].extend(body)

    def is_new(self, *fact: object) -> bool:
        """True only the first time, so that nothing is derived twice."""
        new = fact not in self._known
        self._known.add(fact)
        return new

    def tex(self, draft: Draft, *preferred: Basis) -> str:
        return written(self.value(draft, preferred=preferred))

    def value(self, draft: Draft, point: str = "", preferred: Sequence[Basis] = ()) -> Any:
        if isinstance(draft, Screw):
            return self.mechanism._frames.torsor(draft, point)
        if isinstance(draft, Mixed):
            return self.mechanism._frames.vector(draft, *preferred)
        if isinstance(draft, sp.MatrixBase):
            return sp.ImmutableMatrix(draft.applyfunc(arranged))
        return arranged(draft) if isinstance(draft, Polynomial) else draft

    def checked(self, draft: Draft, expected: Array | float, *preferred: Basis) -> str:
        """Its LaTeX, once what is printed has been compared with the witness's own value."""
        if not _agree(found := self._numbers(draft), expected):
            raise ArithmeticError(f"Le corrigé de « {self.mechanism.title} » trouve {found} pour {expected}.")
        return self.tex(draft, *preferred)

    def line(self, *members: str, value: Draft, expected: Array | float, basis: Sequence[Basis] = ()) -> None:
        self.add(tuple(dict.fromkeys([*members, self.checked(value, expected, *basis)])))

    def braces(self, screw: Screw, point: str, resultant: Array, moment: Array) -> str:
        rows = (
            self.checked(screw.resultant, resultant),
            self.checked(screw.moment_at(self.tree.points[point]), moment),
        )
        return rf"\begin{{Bmatrix}} {rows[0]} \\[4pt] {rows[1]} \end{{Bmatrix}}_{{{name_tex(point)}}}"

    def solution(
        self,
        question: str,
        name: str,
        draft: Draft,
        unit: str | tuple[str, str],
        hints: Iterable[str],
        mistakes: Iterable[tuple[Draft, str]],
        point: str = "",
    ) -> Solution:
        """Mistakes that happen to give the answer, or an earlier mistake, are left out."""
        seen, kept = [self._numbers(draft)], []
        for wrong, hint in mistakes:
            numbers = self._numbers(wrong)
            if not any(_agree(numbers, other) for other in seen):
                seen.append(numbers)
                kept.append((self.value(wrong, point), hint))
        steps = tuple(Step(title, tuple(body)) for title, body in self._steps if body)
        return Solution(question, name, self.value(draft, point), unit, steps, tuple(hints), tuple(kept))

    def _numbers(self, draft: Draft) -> Array:
        witness = self.witness
        if isinstance(draft, Screw):
            return np.concatenate([self._numbers(draft.resultant), self._numbers(draft.moment)])
        if isinstance(draft, Mixed):
            return witness.vector(draft, lambda component: witness.number(arranged(component)))
        if isinstance(draft, sp.MatrixBase):
            return witness.numbers(self.value(draft)).reshape(draft.shape)
        return np.array(witness.number(self.value(draft)))


def _agree(found: Array, expected: Array | float) -> bool:
    return bool(np.linalg.norm(found - expected) <= TOLERANCE * (1 + np.linalg.norm(expected)))


def arrow(start: str, end: str) -> str:
    return rf"\overrightarrow{{{name_tex(start)} {name_tex(end)}}}"


def derived(tex: str) -> str:
    return rf"\left[\frac{{\mathrm{{d}}\,{tex}}}{{\mathrm{{d}}t}}\right]_0"


def omega(solid: str, frame: str = "0") -> str:
    return rf"\vec{{\Omega}}({solid}/{frame})"


def of_point(letter: str, point: str, solid: str = "") -> str:
    """V(G/0) or Γ(G/0); with a solid, V(A∈1/0)."""
    within = rf" \in {solid}" if solid else ""
    return rf"\vec{{{letter}}}({name_tex(point)}{within}/0)"


def moment_name(letter: str, point: str, solids: Sequence[str]) -> str:
    return rf"\vec{{{letter}}}({name_tex(point)}, {'+'.join(solids)}/0)"


def of_solids(solids: Sequence[str]) -> str:
    return f"de l'ensemble {{{', '.join(solids)}}}" if solids[1:] else f"du solide {solids[0]}"


def maths(items: Iterable[str]) -> str:
    return french.listed(f"${item}$" for item in items)
