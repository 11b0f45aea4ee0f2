"""Solids, joints and actions are declared once. Their torsors, equations and solutions follow.

docs/mechanisms.md is the manual.
"""

from ._mechanism import Mechanism
from ._strategy import Isolation
from ._tree import MechanismError
from .parts import (
    belt,
    body,
    damper,
    fixed,
    gear,
    load,
    pivot,
    point,
    reducer,
    rolling,
    screw,
    slider,
    spring,
    wheel,
)

__all__ = [
    "Isolation",
    "Mechanism",
    "MechanismError",
    "belt",
    "body",
    "damper",
    "fixed",
    "gear",
    "load",
    "pivot",
    "point",
    "reducer",
    "rolling",
    "screw",
    "slider",
    "spring",
    "wheel",
]
