"""How a transfer function is written and drawn. The methods of `Transfer` come here through `by_view`."""

from ._bode import bode
from ._formulas import formulas, root_formulas
from ._plane import pole_map

__all__ = ["bode", "formulas", "pole_map", "root_formulas"]
