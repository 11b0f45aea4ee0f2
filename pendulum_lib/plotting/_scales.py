"""An axis: its ends, its graduations, and where a value falls on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import french
from ._curves import Array, numbers

HUGE = 1e300  # beyond it, a difference could overflow
FLAT = 1e-13  # a relative range below which values differ by round-off alone
ROOM = {"x": 44, "y": 1000}  # characters of graduations, on a phone
MOST_TICKS = 7
MOST_RULES = 54


@dataclass(frozen=True)
class Scale:
    """On a logarithmic axis, `low` and `high` are powers of ten."""

    axis: str
    low: float
    high: float
    log: bool
    chosen_ticks: Array | None = None

    def share(self, values: Any) -> Array:
        """0 at `low`, 1 at `high`, and NaN for what cannot be drawn."""
        with np.errstate(over="ignore"):
            return np.clip((drawable(values, self.log) - self.low) / (self.high - self.low), -1e9, 1e9)

    def widened(self, length: float) -> "Scale":
        more = math.copysign(max(0, length - self.length) / 2, self.high - self.low)
        return replace(self, low=self.low - more, high=self.high + more)

    @property
    def length(self) -> float:
        return abs(self.high - self.low)

    def ticks(self, most: int = MOST_TICKS) -> list[tuple[float, str]]:
        """The share and the text of each graduation."""
        low, high = sorted((self.low, self.high))
        if self.chosen_ticks is not None:
            values, texts = list(self.chosen_ticks), [french.number(x) for x in self.chosen_ticks]
        elif self.log and high - low >= 1:
            values, texts = _decades(low, high, most)
        else:
            values, texts = _steps(*((10**low, 10**high) if self.log else (low, high)), most)
        ticks = [(x, text) for x, text in zip(self.share(values), texts, strict=True) if abs(x - 0.5) < 0.501]
        crowded = len(ticks) * max((len(text) + 1 for _, text in ticks), default=0) > ROOM[self.axis]
        return self.ticks(most - 1) if crowded and most > 2 else ticks

    def rules(self) -> list[float]:
        """The shares of 1, 2… 9 times each power of ten, as on semi-log paper, or of the powers alone."""
        if not self.log or not 1 <= self.length <= MOST_RULES:
            return []
        low, high = sorted((self.low, self.high))
        digits = range(1, 10) if self.length * 9 <= MOST_RULES else [1]
        shares = self.share([d * 10.0**n for n in range(math.floor(low), math.ceil(high)) for d in digits])
        return [float(share) for share in shares if 0 < share < 1]


def drawable(values: Any, log: bool) -> Array:
    values = np.asarray(values, float)
    with np.errstate(all="ignore"):
        kept = np.where(abs(values) < HUGE, np.log10(values) if log else values, np.nan)
    return np.where(np.isfinite(kept), kept, np.nan)


def fitted(axis: str, data: Sequence[Any], log: bool, limits: Any, ticks: Any, margin: float) -> Scale:
    """The scale that shows all of `data`, but for the `limits` that are given."""
    first, last = _limits(axis, limits, log)
    values = np.concatenate([np.empty(0), *(drawable(each, log) for each in data)])
    values = values[~np.isnan(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    low = first if first is not None else low if last is None else min(low, last)
    high = last if last is not None else max(high, low)
    if abs(high - low) > FLAT * max(abs(low), abs(high), 1 if log else 1 / HUGE):
        spare = margin * (high - low)
    elif first is None or last is None:
        spare = abs(low) / 10 if abs(low) > 1 / HUGE and not log else 1
    else:
        raise ValueError(f"{axis}lim vaut {limits} : donnez deux bornes différentes.")
    return Scale(
        axis,
        low - spare if first is None else low,
        high + spare if last is None else high,
        log,
        None if ticks is None else numbers(ticks, f"Les valeurs de {axis}ticks").ravel(),
    )


def _limits(axis: str, limits: Any, log: bool) -> list[float | None]:
    try:
        ends = [None if end is None else float(drawable(end, log)) for end in limits]
    except (TypeError, ValueError):
        ends = []
    if len(ends) != 2 or any(end is not None and math.isnan(end) for end in ends):
        bounds = "strictement positives, comme (1, 100)" if log else "finies, comme (0, 5) ou (0, None)"
        raise ValueError(f"{axis}lim vaut {limits!r:.50} : donnez deux bornes {bounds}.")
    return ends


def _steps(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    """Multiples of 1, 2 or 5 times a power of ten, all written with the same decimals."""
    power = math.floor(math.log10((high - low) / most))
    digit = next(d for d in (1, 2, 5, 10, 20) if d * 10.0**power * most >= (high - low) * (1 - 1e-9))
    step = digit * 10.0**power
    values = [k * step for k in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]
    size = math.floor(math.log10(max(step, *map(abs, [0, *values]))) + 1e-9)
    shift = 0 if -3 <= size <= 5 else size
    decimals = max(0, shift - power - (digit >= 10))
    suffix = f"×{_power(shift)}" if shift else ""
    texts = [f"{x / 10.0**shift:.{decimals}f}{suffix}" if x else "0" for x in values]
    return values, [text.replace(".", ",").replace("-", "−") for text in texts]


def _decades(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    stride = math.ceil((high - low) / most)
    digits = (1, 2, 5) if 3 * (high - low) <= most else (1,)
    powers = [n for n in range(math.floor(low), min(math.ceil(high), 300) + 1) if n % stride == 0]
    pairs = [(digit, n) for n in powers for digit in digits]
    values = [digit * 10.0**n for digit, n in pairs]
    if low > -3.5 and high < 4.5:
        return values, [french.number(x) for x in values]
    return values, [_power(n) if digit == 1 else f"{digit}×{_power(n)}" for digit, n in pairs]


def _power(exponent: int) -> str:
    return "10" + str(exponent).translate(french.RAISED)
