"""One motion by Gauss's kernel wherever it is smooth, and by the default method elsewhere."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from .._adaptive import is_stiff
from .._integrate import PACE_CHECK, Integration
from ..codegen import Array, Function
from ..methods import ADAPTIVE, MAX_STEPS
from ..tuning import FIRST_STEP, JOLT
from .fitting import WORTH_A_TRY
from .kernels import FINISHED, STAGES, TIRED

if TYPE_CHECKING:
    from .._system import System

MAX_COMPILED_STEPS = 200_000_000


class Leaps(Integration):
    def __init__(self, system: "System", times: Array) -> None:
        super().__init__(system, times, ADAPTIVE, None)
        self.blocks = system.program._blocks
        self.handed_over = 0.0  # the last span that the kernel left to the default method
        self.resume = 0.0  # the time at which it takes over again

    def _advance(self) -> None:
        walk = self.walk
        smooth = not (walk.regime.clings or walk.steps.stiff)
        if self.system.states and smooth and self.resume <= walk.t < self.last:
            self.resume = self._leap()
        else:
            super()._advance()

    def _outputs(self, mode: int) -> Function:
        return self.blocks.function(mode, *(output.symbol for output in self.system.outputs))

    def _leap(self) -> float:
        """Go on by the kernel of order 16. Returns the time up to which the default method takes over."""
        walk, states = self.walk, len(self.system.states)
        kernel, origin = self.blocks.gauss(walk.mode), walk.t
        work = np.concatenate([walk.y, 0 * walk.y, walk.size, walk.regime.p, [0]])[:, None].repeat(
            STAGES, axis=1
        )
        clock = np.array([walk.t, max(self.handed_over, FIRST_STEP)])
        for budget in itertools.chain([40, 400], itertools.repeat(2 * PACE_CHECK)):
            # A state that is still near zero takes its size from what the terms of its rate add in a step.
            terms = walk.noise() / JOLT
            size = np.minimum(walk.size + clock[1] * terms, walk.scale)
            work[2 * states : 3 * states], first = size[:, None], self.recorded
            outcome, self.recorded = kernel.run(work, clock, self.times, self.motion, first, budget)
            self.modes[first : self.recorded] = walk.mode
            walk.reach(float(clock[0]), work[:states, 0].copy())
            if outcome != TIRED:
                break
            # Times that crowd together slow the run only for a while.
            if self.recorded - first < budget / 2:
                slow = self.last - walk.t > WORTH_A_TRY[kernel.compiled] * clock[1]
                if slow and is_stiff(walk.regime, walk.t, walk.y, walk.sizes, 5 * clock[1]):
                    return walk.t + 1000 * clock[1]
                self._check_pace(budget, MAX_COMPILED_STEPS if kernel.compiled else MAX_STEPS)
        # Round-off about a corner stops the kernel again and again, so the span grows while it gains little.
        stalled = walk.t - origin < self.handed_over
        self.handed_over = max(clock[1], 2 * self.handed_over * stalled, np.spacing(walk.t))
        return walk.end if outcome == FINISHED else walk.t + self.handed_over
