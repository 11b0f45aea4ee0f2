"""Worked solutions in French, as a marker expects them, with the classic mistakes.

Each function takes the mechanism first, and gives a `Solution`. Every formula in it has been checked
against a numerical motion that shares none of the algebra.
"""

from ._dynamics import action, dynamic
from ._energetics import equivalent_inertia, kinetic_energy
from ._inertia import center, inertia
from ._kinematics import acceleration, kinematic, rotation, velocity
from ._kinetics import kinetic
from ._laws import equation
from ._powers import power
from ._sheet import Line, Solution, Step
from ._statement import statement
from ._transmissions import transmission

__all__ = [
    "Line",
    "Solution",
    "Step",
    "acceleration",
    "action",
    "center",
    "dynamic",
    "equation",
    "equivalent_inertia",
    "inertia",
    "kinematic",
    "kinetic",
    "kinetic_energy",
    "power",
    "rotation",
    "statement",
    "transmission",
    "velocity",
]
