"""Jumps that no formula carries the states through, as events that solve for their new values.

Each step is held in a state of its own, so that the equations change only when its event fires.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import sympy as sp

from ..simulation import Event, t
from ._gears import Formulas, kept_by
from ._impulses import Motion
from ._paths import followed
from ._roots import Roots, off_rest


def holding(motion: Motion) -> dict[sp.Expr, sp.Expr]:
    """What stands for each step in the formulas of the system."""
    signs = {step: held for step, held in motion.held.items() if isinstance(step, sp.sign)}
    return motion.held | {abs(step.args[0]): step.args[0] * held for step, held in signs.items()}


def events(motion: Motion, roots: Roots) -> Iterator[Event]:
    for step, held in motion.held.items():
        reset_at = (_following if step in motion.pushes else _conserving)(motion, step, roots)
        for rank, (guard, direction, level) in enumerate(_crossings(step, held)):
            # Short of zero at t = 0, so that a step which leaves its edge at once is seen to.
            guard = direction * sp.Min(direction * guard, t, evaluate=False)
            yield Event(
                f"{held}_{rank}", guard, direction, reset=reset_at(roots.named(level)) | {held: level}
            )


def _following(motion: Motion, step: sp.Expr, roots: Roots) -> Callable[[sp.Expr], Formulas]:
    holds, tied = holding(motion), sp.Tuple(*motion.named.ties.values()).free_symbols & motion.rates.keys()
    pushes = {x: off_rest(push, tied).xreplace(holds) for x, push in motion.pushes[step].items()}
    return lambda level: followed(pushes, motion.held[step], level, roots, start={})


def _conserving(motion: Motion, step: sp.Expr, roots: Roots) -> Callable[[sp.Expr], Formulas]:
    holds, held, gears = holding(motion), motion.held[step], motion.gears[step]
    ties = [tie.xreplace(holds) for tie in motion.named.ties.values()]
    invariants = [value.xreplace(holds) for value in motion.invariants[step]]
    residuals = [*(value - roots.named(value) for value in invariants), *ties]
    momenta, energies = kept_by(gears, residuals, motion.solved, holds, held, roots)
    # The energy has two roots. Newton's method sets out from the side on which the gear turns.
    kept = [momenta, energies] if gears else [[]]
    stages = [[*residuals, *(value - roots.named(value) for value in values)] for values in kept]

    def reset_at(level: sp.Expr) -> Formulas:
        # From elsewhere, Newton's method only creeps toward the rest of a flat store.
        reset = {x: sp.S.Zero if motion.flat and not gears else x for x in motion.solved}
        for stage in stages:
            reset = roots.solve([residual.xreplace({held: level}) for residual in stage], reset)
        return reset

    return reset_at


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
