"""Analytical mechanics on SymPy: from a Lagrangian to the equations of motion."""

from ._hamilton import hamilton, legendre
from ._lagrange import dot, lagrange, time_derivative
from ._printing import latex, show

__all__ = ["dot", "hamilton", "lagrange", "latex", "legendre", "show", "time_derivative"]
