"""Worked solutions in French, as a marker expects them, with the classic mistakes.

Each function takes the mechanism first, and gives a `Solution`. Every formula in it has been checked
against a numerical motion that shares none of the algebra.
"""

from ._dynamics import action, dynamic, equation
from ._energetics import equivalent_inertia, kinetic_energy
from ._kinematics import acceleration, kinematic, rotation, velocity
from ._kinetics import inertia, kinetic
from ._sheet import Line, Solution, Step
from ._statement import statement

__all__ = [
    "Line",
    "Solution",
    "Step",
    "acceleration",
    "action",
    "dynamic",
    "equation",
    "equivalent_inertia",
    "inertia",
    "kinematic",
    "kinetic",
    "kinetic_energy",
    "rotation",
    "statement",
    "velocity",
]
