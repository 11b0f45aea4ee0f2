"""Backgrounds of a plot that sum up many motions. A click on one chooses the motion that the player shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from ._shapes import Point


@dataclass(frozen=True, kw_only=True)
class Survey:
    """`sets` gives parameters from `pointer`, in the units of the axes; `at` is the way back.

    Each motion is followed for `duration` seconds, and watched for `when`: inequalities joined by | and &.
    """

    sets: Mapping[sp.Symbol, sp.Expr]
    at: Point
    when: sp.Basic
    duration: float


@dataclass(frozen=True, kw_only=True)
class TimeMap(Survey):
    """Each point is coloured by the time at which `when` first holds. `name` says what happens then."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Section(Survey):
    """A dot at `of` each time that `when` comes true, for each of `seeds`: values of what `sets` gives."""

    of: Point
    seeds: Sequence[Sequence[float]]
