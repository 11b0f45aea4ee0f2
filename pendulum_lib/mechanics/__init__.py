"""Mechanics on SymPy: from a Lagrangian, or from solids and their actions, to the equations of motion."""

from ._hamilton import hamilton, legendre
from ._joints import joint
from ._lagrange import lagrange
from ._pfd import Galilean, solve
from ._solids import Solid, huygens, inertia
from ._torsors import Torsor, couple, force
from .printing import latex
from .symbols import dot, time_derivative
from .writing import show

__all__ = [
    "Galilean",
    "Solid",
    "Torsor",
    "couple",
    "dot",
    "force",
    "hamilton",
    "huygens",
    "inertia",
    "joint",
    "lagrange",
    "latex",
    "legendre",
    "show",
    "solve",
    "time_derivative",
]
