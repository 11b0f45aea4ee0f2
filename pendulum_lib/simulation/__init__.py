"""Declare a physical system once, in SymPy, and simulate it."""

from ._modes import Event, Linear, Mode
from ._run import Ensemble, Run, SimulationError
from ._system import System
from .implicit import Implicit
from .quantities import NON_NEGATIVE, POSITIVE, Condition, Domain, Output, Parameter, Result, State, t

__all__ = [
    "NON_NEGATIVE",
    "POSITIVE",
    "Condition",
    "Domain",
    "Ensemble",
    "Event",
    "Implicit",
    "Linear",
    "Mode",
    "Output",
    "Parameter",
    "Result",
    "Run",
    "SimulationError",
    "State",
    "System",
    "t",
]
