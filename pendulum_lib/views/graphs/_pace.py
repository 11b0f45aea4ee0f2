"""For how long a graph is worth watching, from its poles and from the dates and periods of its sources."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import sympy as sp

from ...bondgraph.structure import JUNCTIONS, Structure
from ...simulation import System, t
from ...simulation.codegen import Array, to_columns

USUAL_DURATION, REAL_TIME, WATCHED = 10.0, (2, 20), 8  # seconds
TIME_CONSTANTS, PERIODS, GROWTH = 5, 8, 5
MOST_PERIODS = 100  # more would be a blur
MOST_TURNS = 30  # of a crank
SHORTEST, LONGEST = 1e-12, 1e10
MOST_STARTS = 4
NEAR = 10  # the end is in sight within this many times the time elapsed
# Two widths for the differences of a Jacobian. What round-off or a corner makes of them does not agree.
WIDTHS, AGREEMENT = (0.01, 0.0137), 0.01

Rates = Callable[[float, Array], Array]


@dataclass(frozen=True)
class Pace:
    """`sizes` is the order of magnitude that each state reaches, by name."""

    duration: float
    sizes: dict[str, float]


def pace(system: System, graph: Structure) -> Pace:
    dates, periods, delays = _calendar(graph, system)
    is_linear = not any(node.modulated or (node.law and not node.law.linear) for node in graph.nodes)
    with np.errstate(all="ignore"):
        poles, settling, sizes = _transient(system, [0.0, *dates][:MOST_STARTS], is_linear)
    duration = max([settling, *delays, *(PERIODS / 2 * period for period in periods)])
    duration = min([duration, *(MOST_PERIODS * period for period in (*periods, *_lasting(poles)))])
    named = {state.name: float(size) for state, size in zip(system.states, sizes, strict=True)}
    if (turns := _turns(graph, system, named)) > MOST_TURNS:
        duration = min(duration or USUAL_DURATION, (settling or USUAL_DURATION) * MOST_TURNS / turns)
    if dates:
        duration = dates[-1] + max(duration, dates[-1] / 2)
    return Pace(_round_duration(duration) if 0 < duration < LONGEST else USUAL_DURATION, named)


def speed_for(duration: float) -> float:
    """Real time if that is pleasant. Otherwise the motion plays in a few seconds."""
    if REAL_TIME[0] <= duration <= REAL_TIME[1]:
        return 1.0
    unit = 3600 if duration >= 3 * 3600 else 60 if duration >= 30 * 60 else 1  # as the player's clock
    return unit * _round_up(duration / unit / WATCHED, (1, 2, 5))


def _round_duration(seconds: float) -> float:
    unit = 3600 if seconds > 9000 else 60 if seconds > 1500 else 1
    return unit * _round_up(seconds / unit, (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8))


def _round_up(value: float, digits: Iterable[float]) -> float:
    rounded = (float(f"{digit}e{math.floor(math.log10(value))}") for digit in (*digits, 10))
    return next(each for each in rounded if each >= value * (1 - 1e-6))


def _turns(graph: Structure, system: System, sizes: dict[str, float]) -> float:
    """The most that an angle makes during the transient, if a label reads its sine or its cosine."""
    values = {sp.Symbol(name): sp.Float(value) for name, value in (sizes | dict(system.values)).items()}
    waves = sp.Tuple(*(node.value for node in graph.nodes if node.modulated)).atoms(sp.sin, sp.cos)
    angles = (wave.args[0].xreplace(values) for wave in waves)
    return max((abs(float(angle)) / math.tau for angle in angles if angle.is_Float), default=0)


def _calendar(graph: Structure, system: System) -> tuple[list[float], list[float], list[float]]:
    """The dates at which a label turns, its periods, and the times that its exponentials take."""
    values = {sp.Symbol(name): sp.Float(value) for name, value in system.values.items()}
    labels = [node.value for node in graph.nodes if node.kind not in JUNCTIONS and node.label]
    labels += [rate for integral in graph.integrals for rate in integral.rates]
    dates, periods, delays = set(), [], []
    for call in {
        call for label in labels if label.has(t) for call in label.atoms(sp.Function, sp.Pow, sp.Min, sp.Max)
    }:
        for slope, root in _lines(call, values):
            if isinstance(call, sp.sin | sp.cos | sp.tan | sp.floor):
                periods.append((1 if isinstance(call, sp.floor) else math.tau) / slope)
                continue
            dates.add(root)
            delays += [TIME_CONSTANTS / slope] * isinstance(call, sp.exp | sp.tanh | sp.atan)
    return sorted(date for date in dates if 0 < date < LONGEST), periods, delays


def _lines(call: sp.Expr, values: dict[sp.Symbol, sp.Float]) -> Iterator[tuple[float, float]]:
    """If what it takes is affine in time: the size of its slope, and its root."""
    first, *others = call.args
    for argument in [first - other for other in others] if isinstance(call, sp.Min | sp.Max) else [first]:
        line = argument.xreplace(values)
        if line.free_symbols == {t} and line.is_polynomial(t) and (slope := line.diff(t)).is_real:
            root = -line.xreplace({t: sp.S.Zero}) / slope
            if root.is_real and 1 / LONGEST < abs(slope) < 1 / SHORTEST:
                yield abs(float(slope)), float(root)


def _transient(system: System, starts: list[float], is_linear: bool) -> tuple[Array, float, Array]:
    """Poles, the time that they take, and the sizes of the states, from the first date that moves it."""
    mode, p = system.program.modes[0], np.array(list(system.values.values()), float)
    y = system.program.initial.function(p)
    if not len(y) or not np.isfinite(y).all():
        return np.zeros(0), 0, np.zeros(len(y))
    columns = to_columns(mode.routine(mode.declared_rates))

    def rates(time: float, states: Array) -> Array:
        return columns(np.full(states.shape[1], time), states, p)

    for start, end in zip_longest(starts, starts[1:]):
        if end and not any(
            rates(start + share * (end - start), y[:, None]).any() for share in (0, 0.37, 0.99)
        ):
            continue  # at rest until the next date
        if (found := _explored(rates, start, y, is_linear))[2].any():
            return found
    # Nothing moves yet, but a slider may change that.
    poles = _poles(_jacobians(rates, 0, y, np.ones_like(y)))
    return poles, _settling(poles, is_linear), np.zeros(len(y))


def _explored(rates: Rates, start: float, y: Array, is_linear: bool) -> tuple[Array, float, Array]:
    """Implicit steps, each twice the last, until the poles met say that the transient is over.

    The poles at rest would not do: a quadratic drag has none there, and a tank's orifice an infinite one.
    """
    sizes, elapsed, poles, settling = abs(y), SHORTEST, np.zeros(0), 0.0
    early = sizes
    while elapsed < LONGEST:
        time = start + elapsed + 1e-15 * start
        jacobians, scales = _jacobians(rates, time, y, sizes), np.where(sizes > 0, sizes, 1)
        before, poles = settling, _poles(jacobians)
        # A tank that has just run dry has no pole left.
        nearly = before if before < NEAR * elapsed else 0
        settling = _settling(poles, is_linear) or nearly
        if 0 < settling <= elapsed:
            return poles, max(settling, min(nearly, elapsed), elapsed / 2), sizes
        try:
            rate = rates(time, y[:, None])[:, 0] / scales
            y = y + scales * np.linalg.solve(np.eye(len(y)) / elapsed - jacobians[0], rate)
        except np.linalg.LinAlgError:
            y = y + np.nan
        if not np.isfinite(y).all():  # past the edge of a law
            return poles, 2 * elapsed if 0 < settling < NEAR * elapsed else settling, sizes
        sizes, elapsed = np.maximum(sizes, abs(y)), 2 * elapsed
        early = sizes if elapsed < USUAL_DURATION else early
    return np.zeros(0), 0, early


def _jacobians(rates: Rates, time: float, y: Array, sizes: Array) -> list[Array]:
    """One for each width, with each state counted in its size. A state that never moved has no part in it."""
    jacobians = []
    for width in WIDTHS:
        shifts = np.diag(width * sizes)
        above, below = np.split(rates(time, y[:, None] + np.hstack([shifts, -shifts])), 2, axis=1)
        slopes = (above - below) / (2 * width * sizes[:, None])
        jacobians.append(np.where(np.isfinite(slopes), slopes, 0))
    return jacobians


def _poles(jacobians: list[Array]) -> Array:
    first, second = map(np.linalg.eigvals, jacobians)
    agreed = abs(first[:, None] - second).min(axis=1) < AGREEMENT * abs(first)
    return first[agreed & (abs(first) > 1e-12 * abs(first).max())]


def _settling(poles: Array, is_linear: bool) -> float:
    """That of the slowest. A linear graph is stopped before it blows up; another may well swing back."""
    is_growing = poles.real > 1e-6 * abs(poles)
    decay = np.where(is_growing, np.inf, TIME_CONSTANTS / abs(poles.real))
    swings = PERIODS * math.tau / np.where(is_growing, abs(poles), abs(poles.imag))
    blowing = GROWTH / poles.real[is_growing & is_linear]
    # Far past a lasting swing, a nonlinear motion has nothing to do with the steps that explore it.
    blurred = (MOST_PERIODS if is_linear else 2 * PERIODS) * _lasting(poles)
    return float(min([np.minimum(decay, swings).max(initial=0), *blowing, *blurred]))


def _lasting(poles: Array) -> Array:
    """The periods of the swings that hardly die down."""
    return math.tau / poles.imag[poles.imag > np.maximum(0, -poles.real * MOST_PERIODS)]
