"""Questions that check themselves in the page. docs/questions.md shows how to write one."""

from ._causality import causality
from ._choice import choice, right, wrong
from ._formula import formula
from ._number import number

__all__ = ["causality", "choice", "formula", "number", "right", "wrong"]
