"""What the pages of the book are written with: results that check themselves, and figures."""

from ..views.mechanisms import basis_change
from ..widgets import draw
from ..widgets.style import COLORS
from ._checks import WrongResult, boxed, check_condition, check_formulas, check_numbers, checked
from ._diagrams import mechanism_figure, structure_graph
from ._figures import chart, figure
from ._graph_checks import check_graph

__all__ = [
    "COLORS",
    "WrongResult",
    "basis_change",
    "boxed",
    "chart",
    "check_condition",
    "check_formulas",
    "check_graph",
    "check_numbers",
    "checked",
    "draw",
    "figure",
    "mechanism_figure",
    "structure_graph",
]
