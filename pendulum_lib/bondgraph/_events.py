"""Jumps that no formula carries the states through, as events that solve for their new values.

Each step is held in a state of its own, so that the equations change only when its event fires.
"""

from collections.abc import Iterator
from itertools import pairwise

import sympy as sp

from ..simulation import Event, t
from ._gears import kept_by
from ._impulses import Motion
from ._roots import Roots


def holding(motion: Motion) -> dict[sp.Expr, sp.Expr]:
    """What stands for each step in the formulas of the system."""
    signs = {step: held for step, held in motion.held.items() if isinstance(step, sp.sign)}
    return motion.held | {abs(step.args[0]): step.args[0] * held for step, held in signs.items()}


def events(motion: Motion, roots: Roots) -> Iterator[Event]:
    holds = holding(motion)
    ties = [tie.xreplace(holds) for tie in motion.named.ties.values()]
    for step, held in motion.held.items():
        invariants = [value.xreplace(holds) for value in motion.invariants[step]]
        residuals = [*(value - roots.named(value) for value in invariants), *ties]
        gears = motion.gears[step]
        momenta, energies = kept_by(gears, residuals, motion.solved, holds, held, roots)
        # The energy has two roots. Newton's method sets out from the side on which the gear turns.
        kept = [momenta, energies] if gears else [[]]
        stages = [[*residuals, *(value - roots.named(value) for value in values)] for values in kept]
        # From elsewhere, Newton's method only creeps toward the rest of a flat store.
        guesses = {x: sp.S.Zero if motion.flat and not gears else x for x in motion.solved}
        for rank, (guard, direction, level) in enumerate(_crossings(step, held)):
            reset, reached = guesses, {held: roots.named(level)}
            for stage in stages:
                reset = roots.solve([residual.xreplace(reached) for residual in stage], reset)
            # Short of zero at t = 0, so that a step which leaves its edge at once is seen to.
            guard = direction * sp.Min(direction * guard, t, evaluate=False)
            yield Event(f"{held}_{rank}", guard, direction, reset=reset | {held: level})


def _crossings(step: sp.Expr, held: sp.Symbol) -> list[tuple[sp.Expr, int, sp.Expr]]:
    """A guard, its direction, and the level reached: on the edge, the step may still read the old one."""
    half = sp.S.Half
    if isinstance(step, sp.floor):
        return [
            (step - held - half, 1, sp.Max(step, held + 1)),
            (step - held + half, -1, sp.Min(step, held - 1)),
        ]
    if isinstance(step, sp.Heaviside):
        # One event for both ways, since each reset is long to write out.
        return [((step - half) * (1 - 2 * held), 1, 1 - held)]
    stairs = list(pairwise(map(sp.Integer, (-1, 0, 1))))
    return [
        *((step - low - half, 1, high) for low, high in stairs),
        *((step - low - half, -1, low) for low, _ in reversed(stairs)),
    ]
