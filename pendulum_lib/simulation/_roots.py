"""Solve the equations of an `Implicit` in numbers, to round-off and at any scale.

Newton's method sets out from the latest root, which is enough along a motion. Where it fails, the last
unknown is bracketed, and the others are solved anew for each value that is tried. That holds wherever each
residual rises with its unknown, however flat or steep it is.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from . import tuning
from .codegen import Array, solve

SOLVED, NO_ROOT, SEVERAL_ROOTS = 0, 1, 2
STRICTLY = 2
# Of the unknowns and of what is given: the residuals, their sizes, then their slopes row by row.
Equations = Callable[[Array, Array], Sequence[Any]]

_latest: dict[int, Array] = {}  # only ever a place to start from


def root(key: int, count: int, equations: Equations, given: Sequence[Any]) -> Array:
    """The `count` unknowns, NaN unless there is just one root, then the verdict.

    `key` stands for the equations, or is 0 to start from zero. What is `given` starts with `rising`.
    """
    if any(getattr(each, "ndim", 0) for each in given):
        columns = np.array(np.broadcast_arrays(*given), dtype=float)
        roots = [root(key, count, equations, each) for each in columns.reshape(len(given), -1).T]
        return np.transpose(roots).reshape(count + 1, *columns.shape[1:])
    answer = np.full(count + 1, np.nan)
    answer[count] = SOLVED
    if all(map(math.isfinite, given)):
        search = _Search(equations, np.array(given, dtype=float), _latest.get(key, np.zeros(count)).copy())
        answer[count] = search.verdict(rising=given[0])
        if answer[count] == SOLVED:
            answer[:count] = search.x
            if key:
                _latest[key] = search.x if search.is_sharp() else np.zeros(count)
    return answer


class _Search:
    """It moves the unknowns `x`. A range of `rows` is so many residuals, with their own unknowns."""

    def __init__(self, equations: Equations, given: Array, x: Array) -> None:
        self.equations, self.given, self.x = equations, given, x
        self.all, self.looks_left = range(len(x)), tuning.ROOT_LOOKS
        self.values: Sequence[Any] = ()

    def verdict(self, rising: float) -> int:
        latest, rest = self.x.copy(), np.zeros(len(self.x))
        found = self._newton(self.all) or self._from(latest) or (latest.any() and self._from(rest))
        if not (found or (not rising and any(self._others(rest)))):
            return NO_ROOT
        if rising == STRICTLY:
            return SOLVED
        x, values, blur = self.x, self.values, self._blur()
        blur = np.where(blur < np.inf, blur, 0) + tuning.ROOT_APART * abs(x) + tuning.ROOT_NUDGE
        several = self._is_flat_at(x - blur) or self._is_flat_at(x + blur)
        several = several or (not rising and any((abs(self.x - x) > blur).any() for _ in self._others(x)))
        self.x, self.values = x, values
        return SEVERAL_ROOTS if several else SOLVED

    def is_sharp(self) -> bool:
        """A step far too long leads to absurd roots, where round-off would hide any change of the data."""
        size = max(map(abs, self.x))
        return size < tuning.ROOT_WIDEST and (
            len(self.x) == 1 or self._blur().max() <= tuning.ROOT_BESIDE * size
        )

    def _blur(self) -> Array:
        """How far the root moves if the terms of the residuals do by the integrator's tolerance."""
        n = len(self.x)
        return tuning.TOLERANCE * np.abs(self._solved(self.all, self.values[n : 2 * n]))

    def _solved(self, rows: range, vector: Sequence[Any]) -> list[float]:
        n = len(self.x)
        if len(rows) == 1:
            return [vector[0] / np.float64(self.values[(2 + rows[0]) * n + rows[0]])]
        return list(solve([self.values[(2 + i) * n + j] for i in rows for j in rows], vector))

    def _step(self, rows: range) -> list[float] | None:
        """Newton's, or None if nothing but round-off is left in the residuals."""
        self.looks_left -= 1
        self.values = values = self.equations(self.x, self.given)
        for i in rows:
            if not abs(values[i]) <= tuning.ROOT_NOISE * values[len(self.x) + i] < math.inf:
                return self._solved(rows, values[rows.start : rows.stop])
        return None

    def _newton(self, rows: range, iterations: int = tuning.ROOT_ITERATIONS) -> bool:
        """If it fails, nothing has moved."""
        start = self.x.copy()
        for _ in range(iterations):
            if (step := self._step(rows)) is None:
                return True
            if not math.isfinite(sum(step)):
                break
            for i, move in zip(rows, step, strict=True):
                self.x[i] = _moved(self.x[i], move)
        self.x = start
        return False

    def _from(self, start: Array) -> bool:
        # Newton's method only creeps toward the rest of a flat law, and cannot leave it.
        self.x, self.looks_left = np.zeros(len(start)), tuning.ROOT_LOOKS
        if self._step(self.all) is None:
            return True
        self.x = np.where(start == 0, tuning.ROOT_NUDGE, start)
        return (len(start) > 1 and self._by_stages()) or self._bracket(self.all)

    def _by_stages(self) -> bool:
        """Take away what the residuals hold here a part at a time, as if the sources rose slowly."""
        equations, n, start = self.equations, len(self.x), self.x.copy()
        first, left, part = equations(start, self.given)[:n], 1.0, 1.0

        def eased(x: Array, given: Array) -> list[Any]:
            values = equations(x, given)
            return [*(values[i] - max(left - part, 0) * first[i] for i in range(n)), *values[n:]]

        self.equations = eased
        for _ in range(tuning.ROOT_STAGES):
            before = self.x.copy()
            if self._newton(self.all) or self._swept():
                left, part = max(left - part, 0), 2 * part
            else:
                self.x, part = before, min(part, left) / 4
            if not left:
                break
        self.equations, self.x = equations, start if left else self.x
        return not left

    def _swept(self) -> bool:
        """Each unknown in turn, then all together."""
        for i in self.all:
            self._settle(range(i, i + 1))
        return self._newton(self.all, 2 * tuning.ROOT_ITERATIONS)

    def _settle(self, rows: range) -> bool:
        return self._newton(rows) or self._bracket(rows)

    def _tried(self, rows: range, value: float) -> tuple[float, float]:
        """The last residual and Newton's step on its unknown, at this value and with the others solved."""
        if self.looks_left < 0:
            return 0, 0
        self.x[rows[-1]] = value
        if len(rows) > 1:
            self._settle(rows[:-1])
        step = self._step(rows)
        return (0, 0) if step is None else (self.values[rows[-1]], step[-1])

    def _bracket(self, rows: range) -> bool:
        """Stride out until the last residual changes sign. If it never does, stay where it should have."""
        start, other = self.x[rows[-1]], tuning.ROOT_FIRST_START
        error, step = self._tried(rows, start)
        while math.isnan(error) and abs(other) < tuning.ROOT_LAST_START:
            (error, step), start, other = self._tried(rows, other), other, -4 * other
        side, ends = math.copysign(1, error), []
        longest = 1 + 2 * abs(start)
        stride = max(abs(step) if 0 < abs(step) < longest else longest, tuning.ROUNDING * abs(start))
        for way in (-side, side):
            near, far, reach, growth, there = start, start, stride, 2.0, (error, step)
            while there[0] * side > 0 and reach < tuning.ROOT_FARTHEST:
                near, far, reach, growth = far, start + way * reach, reach * growth, growth * growth
                there = self._tried(rows, far)
            if not there[0] * side > 0:
                self._narrow(rows, near, far, side, there)
                if self._newton(rows):
                    return True
            ends.append(self.x.copy())
        self.x = ends[0]
        return False

    def _narrow(self, rows: range, near: float, far: float, side: float, there: tuple[float, float]) -> None:
        """The residual has the sign `side` at `near`, and not at `far`, where it may be undefined."""
        value, (error, step), last = far, there, math.inf
        while error != 0:
            low, high = sorted((near, far))
            if low < value - step < high and abs(step) < tuning.ROOT_PROGRESS * last:
                value, last = value - step, abs(step)
            else:
                value, last = _middle(low, high), math.inf
            if not low < value < high:
                self._tried(rows, near)
                return
            error, step = self._tried(rows, value)
            near, far = (value, far) if error * side > 0 else (near, value)

    def _is_flat_at(self, x: Array) -> bool:
        """Whether the unknowns can move there and leave the residuals as they are."""
        self.values = self.equations(x, self.given)
        if len(x) == 1:
            return bool(self.values[2] == 0)
        return bool(np.linalg.slogdet(np.reshape(self.values[2 * len(x) :], (len(x), -1)))[0] == 0)

    def _others(self, center: Array) -> Iterator[bool]:
        """Go to each root that shows on the axes through `center`, as a residual changes sign or turns."""
        n = len(center)
        for k in self.all:
            least = max(tuning.ROOT_NEAREST, tuning.ROOT_BESIDE * abs(center[k]))
            offsets = least * 2.0 ** np.arange(math.log2(max(tuning.ROOT_WIDEST / least, 2)))
            points = np.repeat(center[:, None], 2 * len(offsets), axis=1)
            points[k] += np.concatenate([-offsets[::-1], offsets])
            values = np.array(np.broadcast_arrays(points[0], *self.equations(points, self.given))[1:])
            slopes = values[2 * n :].T.reshape(-1, n, n)
            cramer = np.where(np.arange(n) == k, values[:n].T[:, :, None], slopes)
            matrices = np.array([slopes, cramer])
            signs = np.sign(matrices[..., 0, 0]) if n == 1 else np.linalg.slogdet(matrices)[0]
            turned_twice = np.diff(values[k]) * slopes[1:, k, k] < 0
            for i in np.flatnonzero((signs[:, 1:] * signs[:, :-1] < 0).any(axis=0) | turned_twice):
                for j in (i, i + 1):
                    self.x = points[:, j].copy()
                    if self.looks_left > 0 and self._newton(self.all, 2 * tuning.ROOT_ITERATIONS):
                        yield True


def _moved(x: float, step: float) -> float:
    """On √x, Newton's method would swing from x to −x for ever. Such a step is made on √x instead."""
    if not tuning.ROOT_SWING < step / x < tuning.ROOT_LEAP:
        return x - step
    share = 1 - step / x / 2
    return x * share * abs(share) if abs(share) > tuning.ROUNDING else 0.0


def _middle(low: float, high: float) -> float:
    """In orders of magnitude first, since the scale of the root is not known."""
    if low < 0 < high:
        return 0.0
    small, large = sorted((abs(low), abs(high)))
    if large < 4 * small:
        return (low + high) / 2
    return math.copysign(math.sqrt(max(small, tuning.JUST_OVER_ZERO)) * math.sqrt(large), low + high)
