"""Questions that check themselves in the page. docs/questions.md shows how to write one."""

from ._ask import ask, markup
from ._causality import causality
from ._choice import choice, right, wrong
from ._code import code
from ._display import steps_html, steps_markdown
from ._formula import formula
from ._graph import graph
from ._isolation import isolation
from ._number import number
from ._spatial import matrix, torsor, vector

__all__ = [
    "ask",
    "causality",
    "choice",
    "code",
    "formula",
    "graph",
    "isolation",
    "markup",
    "matrix",
    "number",
    "right",
    "steps_html",
    "steps_markdown",
    "torsor",
    "vector",
    "wrong",
]
