"""Two integrators that work on several states at once, one to a column.

They are NumPy code, and run as such without numba. With it, a row is a vector register (`_lanes.py`).
`_compiled.py` makes a copy of them for each system, in which the names just below have a value.
"""

import math
from typing import Any

import numpy as np
from numpy.polynomial import legendre
from scipy.integrate import DOP853

from ._codegen import Array

Block = Any  # an array of a few rows, or its counterpart in registers

rates: Any = None
guards: Any = None
STATES = PARAMETERS = WIDTH = 0


def load(array: Array, row: int, column: int, height: int, width: int) -> Block:
    return array[row : row + height, column : column + width].copy()


def store(array: Array, row: int, column: int, block: Block) -> None:
    array[row : row + len(block), column : column + block.shape[1]] = block


def stack(like: Block, entries: tuple[Any, ...]) -> Block:
    """A block of these rows. A number fills its row, to the width of `like`."""
    block = np.empty((len(entries), like.shape[-1]))
    for i, entry in enumerate(entries):
        block[i] = entry
    return block


def rows(block: Block) -> Any:
    return block


def total(block: Block) -> Block:
    return block.sum(axis=0)


def least(block: Block) -> Block:
    return block.min(axis=0)


def anywhere(condition: Block) -> bool:
    return bool(condition.any())


STAGES = 8
MOST_ITERATIONS = 25
SETTLED = 2e-17
# The last terms of a step's polynomial must be this small. The step's error is about their square.
ROUGHNESS = np.array([[0, 0, 0, 0, 0, 0, 1 / 2e-5, 1 / 2e-6]])
FINISHED, TIRED, NEAR_EVENT, SINGULAR = range(4)


def _gauss_tables() -> tuple[Array, Array, Array]:
    """Nodes and weights, the ratios aᵢⱼ/bⱼ transposed, and the matrix that fits a polynomial on [−1, 1]."""
    x, w = legendre.leggauss(STAGES)
    bases = np.linalg.inv(legendre.legvander(x, STAGES - 1))
    ratios = legendre.legval(x, legendre.legint(bases, lbnd=-1)).T / w
    # With μᵢⱼ + μⱼᵢ = 1 to the last bit, rounding the table does not make the energy drift.
    ratios = np.tril(ratios, -1) + np.triu(1 - ratios.T, 1) + np.eye(STAGES) / 2
    fit = np.linalg.inv(np.vander(x, increasing=True))
    return np.array([(x + 1) / 2, w / 2]), ratios.T.copy(), np.array(fit.T, float, order="C")


QUADRATURE, RATIOS, FIT = _gauss_tables()
ONES = np.ones((STAGES, STAGES))


def gauss(
    work: Array, clock: Array, times: Array, motion: Array, recorded: int, longest: float, budget: int
) -> tuple[int, int]:
    """One motion by the Gauss-Legendre method of order 16, a stage to a column. Steps land on `times`.

    `work` holds the state, what rounding took from it, its scale, then the parameters; `clock` holds the time
    and the step. Both are updated. Returns why it stopped, and how many columns of `motion` are filled.
    """
    y, carry = load(work, 0, 0, STATES, STAGES), load(work, STATES, 0, STATES, STAGES)
    scale, p = load(work, 2 * STATES, 0, STATES, STAGES), load(work, 3 * STATES, 0, PARAMETERS, STAGES)
    nodes, weights = rows(load(QUADRATURE, 0, 0, 2, STAGES))
    t, wanted, previous, outcome = clock[0], clock[1], np.inf, TIRED
    polynomial, sides = 0.0 * y, np.sign(guards(t + 0.0 * nodes, y, p))
    while budget:
        if recorded == len(times):
            outcome = FINISHED
            break
        left = times[recorded] - t
        if left <= 0:
            store(work, 0, 0, y)
            for i in range(STATES):
                motion[i, recorded] = work[i, 0]
            recorded += 1
            continue
        if t + wanted == t:
            outcome = SINGULAR
            break
        budget -= 1
        h = left / np.ceil(left / wanted)

        # The last step's polynomial, carried on, is the first guess.
        x = 1.0 + 2.0 * min(h / previous, 3.0) * nodes
        x2, x4 = x * x, (x * x) * (x * x)
        k = polynomial @ stack(x, (1.0, x, x2, x * x2, x4, x * x4, x2 * x4, x * x2 * x4))
        shares, size, stages, settled = h * weights, scale + np.abs(y), y, False
        gains = shares * k
        for _ in range(MOST_ITERATIONS):
            stages = y + (carry + gains @ load(RATIOS, 0, 0, STAGES, STAGES))
            k = rates(t + h * nodes, stages, p)
            before, gains = gains, shares * k
            settled = not anywhere(~(np.abs(gains - before) <= SETTLED * (size + 50.0 * np.abs(before))))
            if settled:
                break
        fitted = k @ load(FIT, 0, 0, STAGES, STAGES)
        roughness = np.abs(fitted) * (h * load(ROUGHNESS, 0, 0, 1, STAGES))
        if not settled or anywhere(roughness > size):
            wanted = 0.7 * h
            continue

        gain = gains @ load(ONES, 0, 0, STAGES, STAGES) + carry
        reached = y + gain
        on_the_way = np.sign(guards(t + h * nodes, stages, p)) - sides
        at_the_end = np.sign(guards(t + h + 0.0 * nodes, reached, p))
        if anywhere(np.abs(on_the_way) + np.abs(at_the_end - sides) > 0.0):
            wanted, outcome = h, NEAR_EVENT
            break
        sides = at_the_end  # a guard that was NaN may now have a side
        y, carry = reached, (y - reached) + gain  # Kahan's summation
        t, polynomial, previous = times[recorded] if h == left else t + h, fitted, h
        if not anywhere(300.0 * roughness > size):
            wanted = min(max(wanted, 2.001 * h), longest)
    store(work, 0, 0, y)
    store(work, STATES, 0, carry)
    clock[0], clock[1] = t, wanted
    return outcome, recorded


# The thirteenth slope is taken at the end of the step, and is the first of the next.
SLOPES = 13
TABLEAU = np.vstack([DOP853.A, DOP853.B])
FRACTIONS = np.append(DOP853.C, 1.0)
ESTIMATES = np.array([DOP853.E3, DOP853.E5])
STEPS_A_ROUND = 24
SAFETY = 0.7  # lower than usual: fewer steps are refused, and the same work is more accurate
LOOKS = 8  # at the guards, in each step
TIME, STEP, GOAL, AIM, STOP, FIRST_STATE = range(6)


def dormand_prince(table: Array, slopes: Array, scales: Array, tolerance: float, duration: float) -> None:
    """A round of steps of order 8, for a motion to a column, each at its own pace.

    The rows of `table` are the time, the step, the time to land on, the time at which a guard is expected to
    rise through zero and that at which one did (or infinity), then the states and the parameters.
    """
    scale = load(scales, 0, 0, STATES, WIDTH)
    brief = math.sqrt(tolerance) * duration  # over so short a step, a guard is a straight line
    for first in range(0, table.shape[1], WIDTH):
        t, wanted, goal, aim, stop = rows(load(table, TIME, first, FIRST_STATE, WIDTH))
        y = load(table, FIRST_STATE, first, STATES, WIDTH)
        p = load(table, FIRST_STATE + STATES, first, PARAMETERS, WIDTH)
        for step in range(STEPS_A_ROUND):
            active = (t < goal) & (stop == np.inf)
            if not anywhere(active):
                break
            gap = aim - t
            approach = np.where(gap >= 0.0, np.where(gap < brief / 2, brief, gap - brief / 4), np.inf)
            h = np.minimum(np.minimum(wanted, goal - t), approach)
            reached = y
            for i in range(1 if step else 0, SLOPES):
                slope = 0.0 * scale
                for j in range(i):
                    if TABLEAU[i, j]:
                        slope = slope + TABLEAU[i, j] * load(slopes, j * STATES, 0, STATES, WIDTH)
                reached = y + h * slope
                store(slopes, i * STATES, 0, rates(t + FRACTIONS[i] * h, reached, p))
            k0, k1 = load(slopes, 0, 0, STATES, WIDTH), load(slopes, (SLOPES - 1) * STATES, 0, STATES, WIDTH)

            third, fifth = 0.0 * scale, 0.0 * scale
            for j in range(SLOPES - 1):
                k = load(slopes, j * STATES, 0, STATES, WIDTH)
                third, fifth = third + ESTIMATES[0, j] * k, fifth + ESTIMATES[1, j] * k
            unit = 1.0 / (tolerance * (scale + np.abs(y)))
            coarse, fine = total(np.square(third * unit)), total(np.square(fifth * unit))
            error = h * fine / np.sqrt((fine + 0.01 * coarse + 1e-300) * STATES)
            sound = active & (error < 1.0) & (total(np.abs(k1)) < np.inf)
            proposed = h * np.minimum(SAFETY / np.sqrt(np.sqrt(np.sqrt(error))), 6.0)
            retry = np.where((proposed > 0.2 * h) & (proposed < h), proposed, 0.2 * h)
            onward = np.where(h < wanted, np.maximum(wanted, proposed), proposed)
            wanted = np.where(active, np.where(sound, np.minimum(onward, duration / 25), retry), wanted)

            # Guards are looked at along Hermite's cubic, or one that rises and falls back would go unseen.
            cubic = h * (k0 + k1) - 2.0 * (reached - y)
            square = reached - y - h * k0 - cubic
            before, crossing = guards(t, y, p), np.inf + 0.0 * t
            for j in range(1, LOOKS + 1):
                x = j / LOOKS
                after = guards(
                    t + x * h, reached if x == 1 else y + x * (h * k0 + x * (square + x * cubic)), p
                )
                rises = (before < 0.0) & (after >= 0.0)
                if anywhere(rises):
                    at = np.where(rises, x - after / (after - before) / LOOKS, np.inf)
                    crossing = np.minimum(crossing, t + h * least(at))
                before = after
            crosses = sound & (crossing < np.inf)
            aim, stop = np.where(crosses, crossing, aim), np.where(crosses & (h <= brief), crossing, stop)
            moves = sound & ~crosses
            t, y = np.where(moves, np.where(h == goal - t, goal, t + h), t), np.where(moves, reached, y)
            store(slopes, 0, 0, np.where(moves, k1, k0))
        store(table, TIME, first, stack(t, (t, wanted, goal, aim, stop)))
        store(table, FIRST_STATE, first, y)
