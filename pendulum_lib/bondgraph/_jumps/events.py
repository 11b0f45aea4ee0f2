"""Jumps that no formula carries the states through, as events that solve for their new values.

Each step is held in a state of its own, so that the equations change only when its event fires.
"""

from collections.abc import Iterator
from itertools import pairwise

import sympy as sp

from ...simulation import Event, t
from .._algebra import Formulas
from .impulses import Motion
from .ramp import followed
from .roots import Roots


def events(motion: Motion, roots: Roots) -> Iterator[Event]:
    for step, held in motion.held.items():
        for rank, (guard, direction, level) in enumerate(_crossings(step, held)):
            # Short of zero at t = 0, so that a step which leaves its edge at once is seen to.
            guard = direction * sp.Min(direction * guard, t, evaluate=False)
            reset = _reset(motion, step, roots.named(level), roots) | {held: level}
            yield Event(f"{held}_{rank}", guard, direction, reset=reset)


def _reset(motion: Motion, step: sp.Expr, level: sp.Expr, roots: Roots) -> Formulas:
    held, ties = motion.held[step], motion.named.ties
    if step in motion.pushes:
        pushes = {x: motion.written(push) for x, push in motion.pushes[step].items()}
        return followed(pushes, held, level, ties, roots, start={})
    invariants = map(motion.holding, motion.invariants[step])
    residuals = [*(value - roots.named(value) for value in invariants), *map(motion.holding, ties.values())]
    # From elsewhere, Newton's method only creeps toward the rest of a flat store.
    guesses = {x: sp.S.Zero if motion.flat else x for x in motion.solved}
    return roots.solve([residual.xreplace({held: level}) for residual in residuals], guesses)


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
