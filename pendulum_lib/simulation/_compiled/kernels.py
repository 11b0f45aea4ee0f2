"""Two integrators that work on several states at once, one to a column.

They are NumPy code, and run as such without numba. With it, a row is a vector register (`lanes.py`).
`fitting.py` makes a copy of them for each system, in which the names just below have a value.
"""

import math
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from ..codegen import Array
from ..tables import EXPLICIT
from ..tuning import NOISIEST

Block = Any  # an array of a few rows, or its counterpart in registers

rates: Any = None
shaken: Any = None  # the rates, moved by their round-off
watched: Any = None  # guards, surfaces of switches, then gauges
STATES = PARAMETERS = WIDTH = 0
# For each watched row: whether it stops the motion as it rises, even from zero; whether it is a surface; and
# a gauge's limits.
STOPS = ARMED = SURFACES = SLACKS = SHARES = (0.0,)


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
FINISHED, TIRED, UNSURE = range(3)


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
# From values at the nodes to Legendre's terms, of which the first is the mean and none exceeds its factor.
TERMS = np.array(np.linalg.inv(legendre.legvander(2 * QUADRATURE[0] - 1, STAGES - 1)).T, order="C")
MEAN = TERMS[:, :1].repeat(STAGES, axis=1)


def gauss(
    work: Array, clock: Array, times: Array, motion: Array, recorded: int, budget: int
) -> tuple[int, int]:
    """One motion by the Gauss-Legendre method of order 16, a stage to a column. Steps land on `times`.

    `work` holds the state, what rounding took from it, its scale, then the parameters; `clock` holds the time
    and the step. Both are updated. Returns why it stopped, and how many columns of `motion` are filled.
    It is UNSURE of a step in which a guard or a surface may reach zero, or that a gauge refuses.
    """
    y, carry = load(work, 0, 0, STATES, STAGES), load(work, STATES, 0, STATES, STAGES)
    scale, p = load(work, 2 * STATES, 0, STATES, STAGES), load(work, 3 * STATES, 0, PARAMETERS, STAGES)
    nodes, weights = rows(load(QUADRATURE, 0, 0, 2, STAGES))
    t, wanted, previous, outcome = clock[0], clock[1], np.inf, TIRED
    polynomial = 0.0 * y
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
            outcome = UNSURE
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

        if min(SLACKS) < np.inf:
            values = watched(t + h * nodes, stages, p)
            mean = np.abs(values @ load(MEAN, 0, 0, STAGES, STAGES))
            terms = np.abs(values @ load(TERMS, 0, 0, STAGES, STAGES)) @ load(ONES, 0, 0, STAGES, STAGES)
            if anywhere(terms - mean > stack(nodes, SLACKS) + stack(nodes, SHARES) * mean):
                wanted, outcome = h, UNSURE
                break
        gain = gains @ load(ONES, 0, 0, STAGES, STAGES) + carry
        reached = y + gain
        y, carry = reached, (y - reached) + gain  # Kahan's summation
        t, polynomial, previous = times[recorded] if h == left else t + h, fitted, h
        if not anywhere(300.0 * roughness > size):
            wanted = max(wanted, 2.001 * h)
    store(work, 0, 0, y)
    store(work, STATES, 0, carry)
    clock[0], clock[1] = t, wanted
    return outcome, recorded


# The thirteenth slope is taken at the end of the step, and is the first of the next.
SLOPES = 13
TABLEAU = np.array([np.pad(row, (0, SLOPES - 1 - len(row))) for row in EXPLICIT.a[:SLOPES]])
FIRST_USED = 1 + (TABLEAU[:, 1:] != 0).argmax(axis=1)  # by each row, after the very first slope
FRACTIONS = np.array(EXPLICIT.c[:SLOPES])
ESTIMATES = EXPLICIT.estimates
STEPS_A_ROUND = 24
SAFETY = 0.7  # lower than usual: fewer steps are refused, and the same work is more accurate
LOOKS = 4  # at the watched rows, in each step
INSTANT = 1e-13  # of the time: a step so short may hold a jump
NARROWEST = 1e-8  # of the time: a guard that grazes zero is searched down to such steps
TIME, STEP, GOAL, AIM, STOP, FIRST_STATE = range(6)


def dormand_prince(table: Array, slopes: Array, scales: Array, tolerance: float) -> None:
    """A round of steps of order 8, for a motion to a column, each at its own pace.

    The rows of `table` are the time, the step, the time to land on, the time at which a watched row is
    expected to cross zero and that at which a guard did (or infinity), then the states, their sizes and the
    parameters.
    """
    scale, switches = load(scales, 0, 0, STATES, WIDTH), max(SURFACES) > 0
    # Over so short a share of a step, a guard is a straight line.
    briefness = INSTANT if switches else math.sqrt(tolerance)
    for first in range(0, table.shape[1], WIDTH):
        t, wanted, goal, aim, stop = rows(load(table, TIME, first, FIRST_STATE, WIDTH))
        y, size = (
            load(table, FIRST_STATE, first, STATES, WIDTH),
            load(table, FIRST_STATE + STATES, first, STATES, WIDTH),
        )
        p = load(table, FIRST_STATE + 2 * STATES, first, PARAMETERS, WIDTH)
        noise, troubled = 0.0 * scale, t == t
        for step in range(STEPS_A_ROUND):
            active = (t < goal) & (stop == np.inf)
            if not anywhere(active):
                break
            gap = aim - t
            brief = np.maximum(briefness * np.minimum(wanted, aim + 1e-3 * wanted), INSTANT * t)
            approach = np.where(gap >= 0.0, np.where(gap < brief / 2, brief, gap - brief / 4), np.inf)
            h = np.minimum(np.minimum(wanted, goal - t), approach)
            reached = y
            for i in range(1 if step else 0, SLOPES):
                if i:
                    slope = TABLEAU[i, 0] * load(slopes, 0, 0, STATES, WIDTH)
                    for j in range(FIRST_USED[i], i):
                        slope = slope + TABLEAU[i, j] * load(slopes, j * STATES, 0, STATES, WIDTH)
                    reached = y + h * slope
                store(slopes, i * STATES, 0, rates(t + FRACTIONS[i] * h, reached, p))
            k0, k1 = load(slopes, 0, 0, STATES, WIDTH), load(slopes, (SLOPES - 1) * STATES, 0, STATES, WIDTH)

            if anywhere(troubled):
                shift = np.abs(shaken(t, y, p) - k0)
                noise = np.where(troubled & (shift < np.inf), shift, noise)

            third, fifth = ESTIMATES[0, 0] * k0, ESTIMATES[1, 0] * k0
            for j in range(FIRST_USED[-1], SLOPES - 1):
                k = load(slopes, j * STATES, 0, STATES, WIDTH)
                third, fifth = third + ESTIMATES[0, j] * k, fifth + ESTIMATES[1, j] * k
            grown = np.maximum(size, np.minimum(np.abs(reached), scale))
            unit = 1.0 / (
                tolerance * (grown + np.abs(y)) + np.minimum(h * noise, NOISIEST * (scale + np.abs(y)))
            )
            coarse, fine = total(np.square(third * unit)), total(np.square(fifth * unit))
            error = h * fine / np.sqrt((fine + 0.01 * coarse + 1e-300) * STATES)
            finite, troubled = active & (total(np.abs(k1)) < np.inf), active & (error > 1e3)

            crossing, ends, coarse = _look(t, h, y, reached, k0, k1, p)
            sound = finite & (error < 1.0) & ~coarse
            proposed = h * np.minimum(SAFETY / np.sqrt(np.sqrt(np.sqrt(error))), 6.0)
            retry = np.where(proposed > 0.2 * h, np.minimum(proposed, np.where(coarse, 0.5 * h, h)), 0.2 * h)
            onward = np.where(h < wanted, np.maximum(wanted, proposed), proposed)
            # A step that holds a jump has a large error, but still tells about where the jump is.
            crosses = (finite if switches else sound) & (crossing < np.inf)
            passes = crosses & (h <= brief)
            wanted = np.where(active & ~passes, np.where(sound, onward, retry), wanted)
            aim, stop = np.where(crosses, crossing, aim), np.where(passes & ends, crossing, stop)
            moves = (sound & ~crosses) | (passes & ~ends)
            t, y = np.where(moves, np.where(h == goal - t, goal, t + h), t), np.where(moves, reached, y)
            size = np.where(moves, grown, size)
            store(slopes, 0, 0, np.where(moves, k1, k0))
        store(table, TIME, first, stack(t, (t, wanted, goal, aim, stop)))
        store(table, FIRST_STATE, first, y)
        store(table, FIRST_STATE + STATES, first, size)


def _look(t: Block, h: Block, y: Block, reached: Block, k0: Block, k1: Block, p: Block) -> tuple[Block, ...]:
    """Follow the watched rows along Hermite's cubic.

    Returns the time of the first crossing, whether it stops the motion, and whether the step is too long.
    """
    cubic = h * (k0 + k1) - 2.0 * (reached - y)
    square = reached - y - h * k0 - cubic
    stops, armed, surfaces = stack(t, STOPS) > 0.0, stack(t, ARMED) > 0.0, stack(t, SURFACES) > 0.0
    start = watched(t, y, p)
    before, lowest, highest, change = start, start, start, 0.0 * start
    crossing, rose, grazes = np.inf + 0.0 * t, t < t, start < start
    for j in range(1, LOOKS + 1):
        x = j / LOOKS
        after = watched(t + x * h, reached if x == 1 else y + x * (h * k0 + x * (square + x * cubic)), p)
        bend = np.abs(after - before - change) if j > 1 else change
        if anywhere(before * after <= 8.0 * np.square(bend)):
            rises = (before < 0.0) & (after >= 0.0)
            stopping = (stops & rises) | (armed & (before == 0.0) & (after > 0.0))
            crosses = stopping | (surfaces & (rises | ((before > 0.0) & (after <= 0.0))))
            at = np.where(crosses, x - after / (after - before) / LOOKS, np.inf)
            crossing, rose = np.minimum(crossing, t + h * least(at)), rose | _any_row(stopping)
            # A row that turns back near zero may reach it between two looks.
            turns = np.abs(after - before + change) < 3.0 * bend
            grazes = grazes | (turns & (np.abs(before) < 2.0 * bend))
        before, change = after, after - before
        lowest, highest = np.minimum(lowest, after), np.maximum(highest, after)
    grazes = grazes & (stops | surfaces) & (start != 0.0) & (h > NARROWEST * t)
    limit = 2.0 * stack(t, SLACKS) + stack(t, SHARES) * np.abs(highest + lowest)
    wild = ~(stops | surfaces) & (highest - lowest > limit) & (h > INSTANT * t + 1e-30)
    return crossing, rose, _any_row(grazes | wild)


def _any_row(condition: Block) -> Block:
    return total(np.where(condition, 1.0, 0.0)) > 0.0
