"""Search a step for the first instant at which a watched quantity leaves its band."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import tuning
from .codegen import Array, Mask
from .tables import SCAN

Sampler = Callable[[Array], tuple[Array, Array]]  # a row of state, and one of watched values, for each time


class Exit(NamedTuple):
    """The first float past a band, and there the state and the watched values."""

    t: float
    y: Array
    values: Array


class Bands:
    """Each quantity should stay from its `floor` to its `ceiling`, and defined if it was.

    One that starts on an edge, to within its `noise`, is given that much room until it has moved off.
    The last ones are gauges, with a row of `limits` each.
    """

    def __init__(self, floor: Array, ceiling: Array, values: Array, noise: Array, limits: Array) -> None:
        self.floor, self.ceiling, self.noise, self.limits = floor, ceiling, noise, limits
        self.count, self.undefined = len(floor), np.isnan(values)
        self.low, self.high = np.fmin(floor, values - noise), np.fmax(ceiling, values + noise)

    def left(self, values: Array) -> Mask:
        values = values[..., : self.count]
        return (values < self.low) | (values > self.high) | (np.isnan(values) != self.undefined)

    def tighten(self, values: Array) -> None:
        self.low = np.fmax(self.low, np.minimum(self.floor, values[: self.count] - self.noise))
        self.high = np.fmin(self.high, np.maximum(self.ceiling, values[: self.count] + self.noise))

    def judge(self, samples: Array) -> tuple[bool, bool]:
        """Whether the gauges allow a piece with these samples, and whether nothing can hide between them."""
        terms, n = SCAN.fit @ samples, self.count
        mean, (stray, bend) = terms[0], SCAN.bounds @ abs(terms)
        if (stray[n:] > self.limits[:, 0] + self.limits[:, 1] * abs(mean[n:])).any():
            return False, False
        mean, stray = mean[:n], stray[:n]
        inside = (mean - stray >= self.low) & (mean + stray <= self.high)
        plain = inside | (abs(terms[1, :n]) >= bend[:n]) | (stray <= self.noise)
        return True, bool(plain.all() or (plain | np.isnan(samples[:, :n]).all(axis=0)).all())


def first_exit(
    sample: Sampler, start: float, end: float, bands: Bands, gives_up: Callable[[], bool]
) -> Exit | None:
    """Halve the span until its samples tell all. `gives_up` is asked if the gauges refuse it whole."""
    finest, ends = tuning.FINEST_PIECE * (end - start), [end]
    budget = tuning.MOST_PIECES
    while ends:
        times = start + (ends[-1] - start) * SCAN.nodes
        times[-1] = ends[-1]
        states, samples = sample(times)
        allowed, plain = bands.judge(samples)
        if not allowed and budget == tuning.MOST_PIECES and gives_up():
            return None
        budget -= 1
        if not plain and budget > 0 and ends[-1] - start > max(finest, tuning.ROUNDING * ends[-1]):
            ends.append((start + ends[-1]) / 2)
            continue
        points = list(map(Exit, times, states, samples))
        for i in range(1, len(times)) if bands.left(samples[1:]).any() else ():
            if bands.left(samples[i]).any():
                return _narrowed(sample, points[i - 1], points[i], bands, finest)
            bands.tighten(samples[i])
        bands.tighten(samples[-1])
        start = ends.pop()
    return None


def _narrowed(sample: Sampler, inside: Exit, outside: Exit, bands: Bands, finest: float) -> Exit:
    """By secants, which are stretched when they keep falling on one side."""
    streak = 0
    while outside.t - inside.t > finest and inside.t < (inside.t + outside.t) / 2 < outside.t:
        row = bands.left(outside.values).argmax()
        near, far = inside.values[row], outside.values[row]
        share = ((bands.low if far < near else bands.high)[row] - near) / (far - near)
        if abs(streak) > 1:
            stretch = 2.0 ** (abs(streak) - 1)
            share = min(stretch * share, 0.5) if streak > 0 else max(1 - stretch * (1 - share), 0.5)
        if not 0 <= share <= 1 or abs(streak) > 4:
            share = 0.5
        time = inside.t + share * (outside.t - inside.t)
        time = min(max(time, np.nextafter(inside.t, np.inf)), np.nextafter(outside.t, 0))
        states, samples = sample(np.array([time]))
        if bands.left(samples[0]).any():
            outside, streak = Exit(time, states[0], samples[0]), min(streak, 0) - 1
        else:
            inside, streak = Exit(time, states[0], samples[0]), max(streak, 0) + 1
    return outside
