"""Search a step for the first instant at which a watched quantity leaves its band."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import tuning
from ._stepping import Step
from .codegen import Array, Function, Mask
from .tables import SCAN


class Sample(NamedTuple):
    """The state and the watched values at a time."""

    t: float
    y: Array
    values: Array


class Retaken(Exception):
    """The step was given up for a shorter one."""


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


def first_exit(step: Step, watched: Function, bands: Bands, retakes: Callable[[Step], bool]) -> Sample | None:
    """The first float past a band, if any. The step is halved until its samples tell all.

    If the gauges refuse it whole, `retakes` is asked for a shorter one.
    """

    def sample(times: Array) -> list[Sample]:
        return [Sample(t, y, watched(t, y)) for t, y in zip(times, step.at(times), strict=True)]

    start, ends, finest = step.start, [step.end], tuning.FINEST_PIECE * (step.end - step.start)
    budget = tuning.MOST_PIECES
    while ends:
        times = start + (ends[-1] - start) * SCAN.nodes
        times[-1] = ends[-1]
        points = sample(times)
        samples = np.array([point.values for point in points])
        allowed, plain = bands.judge(samples)
        if not allowed and budget == tuning.MOST_PIECES and retakes(step):
            raise Retaken
        budget -= 1
        if not plain and budget > 0 and ends[-1] - start > max(finest, tuning.ROUNDING * ends[-1]):
            ends.append((start + ends[-1]) / 2)
            continue
        for i in range(1, len(times)) if bands.left(samples[1:]).any() else ():
            if bands.left(samples[i]).any():
                return _narrowed(sample, points[i - 1], points[i], bands, finest)
            bands.tighten(samples[i])
        bands.tighten(samples[-1])
        start = ends.pop()
    return None


def _narrowed(
    sample: Callable[[Array], list[Sample]], inside: Sample, outside: Sample, bands: Bands, finest: float
) -> Sample:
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
        (point,) = sample(np.array([time]))
        if bands.left(point.values).any():
            outside, streak = point, min(streak, 0) - 1
        else:
            inside, streak = point, max(streak, 0) + 1
    return outside
