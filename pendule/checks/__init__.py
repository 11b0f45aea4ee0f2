"""What the hidden tests of an assignment are written with. docs/assignments.md is its manual.

Teachers' notebooks and every archived subject import these names: add to them, and never take away.
Stock nbgrader runs the tests among the student's own names, so none of them is also NumPy's or SymPy's.
"""

from ._comparing import Draws, InParts, matches
from ._formulas import Case, Formula, not_zero
from ._graphs import reads_graph, value_of
from ._messages import PHRASES, WrongAnswer

__all__ = [
    "PHRASES",
    "Case",
    "Draws",
    "Formula",
    "InParts",
    "WrongAnswer",
    "matches",
    "not_zero",
    "reads_graph",
    "value_of",
]
