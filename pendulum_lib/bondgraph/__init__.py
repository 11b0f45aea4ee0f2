"""Bond graphs that assign their causality, write their equations, draw themselves and run.

docs/bondgraph.md gives the notation and the sign conventions.
"""

from ._graph import BondGraph, Causality
from .structure import CausalityError

__all__ = ["BondGraph", "Causality", "CausalityError"]
