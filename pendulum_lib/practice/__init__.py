"""A bank of exercises, derived from families of mechanisms. docs/practice.md is the manual."""

from ._bank import write_bank
from ._exercises import Exercise, exercises
from .families import FAMILIES

__all__ = ["FAMILIES", "Exercise", "exercises", "write_bank"]
