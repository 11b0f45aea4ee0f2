"""Many motions of one system at once, each with its own values of some parameters."""

import math
import os
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import french
from ._codegen import Array
from ._compiled import LANES, Kernel
from ._guards import margin
from ._kernels import AIM, FIRST_STATE, GOAL, SLOPES, STEP, STEPS_A_ROUND, STOP, TIME
from ._request import MAX_STEPS, checked_members
from ._run import Named
from ._stepping import FIRST_STEP

if TYPE_CHECKING:
    from ._system import System

Indices = NDArray[np.intp]

BATCH = 8192  # motions that a thread follows together
PACE_CHECK = 200  # rounds between two estimates of the work left
BAR_DELAY = 1  # second
TICKS = 1000  # of the progress bar, for one motion
BAR = "Simulation : {percentage:3.0f} % |{bar}| encore {remaining}"


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble:
    """Motions side by side: `ensemble["theta"]` has the shape of the values given, then an axis for `t`.

    `stopped_at` is the time at which each was stopped, or infinity. `failed` marks those that diverged or
    needed too many steps; their `stopped_at` is NaN. Past either, the values of a motion are NaN.
    """

    t: Array
    values: Mapping[str, Array]
    stopped_at: Array
    failed: NDArray[np.bool_]

    def __getitem__(self, name: str) -> Array:
        return self.values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __repr__(self) -> str:
        return f"<{self.failed.size} mouvement(s) en {len(self.t)} instant(s) : {', '.join(self.values)}>"


class Members:
    """The motions of an ensemble, while they are computed."""

    def __init__(self, system: "System", times: Array, values: Any, until: Any, tolerance: float) -> None:
        self.system, self.times, self.until, self.tolerance = system, times, until, float(tolerance)
        self.names = [quantity.name for quantity in (*system.states, *system.outputs)]
        self.shape, self.given = checked_members(system, values, len(times) * len(self.names))
        count = math.prod(self.shape)
        self.motions = np.full((len(self.names), count, len(times)), np.nan)
        self.stopped_at = np.full(count, np.inf)
        self.abandoned = threading.Event()

    def run(self, threads: int | None, progress: bool) -> Ensemble:
        from tqdm.auto import tqdm

        threads, count = int(threads or os.cpu_count() or 1), len(self.stopped_at)
        # Every other motion rather than the first half: neighbours take about as long.
        parts = min(threads * math.ceil(count / (threads * BATCH)), math.ceil(count / LANES))
        batches = [each for part in range(parts) for each in self._by_mode(np.arange(part, count, parts))]
        with (
            tqdm(total=count * TICKS, bar_format=BAR, delay=BAR_DELAY, disable=not progress) as bar,
            ThreadPoolExecutor(threads) as pool,
        ):
            try:
                list(pool.map(partial(self._follow, report=bar.update), *zip(*batches, strict=True)))
            finally:
                self.abandoned.set()
        failed = np.isnan(self.stopped_at)
        if failed.any():
            warnings.warn(self._failures(failed), RuntimeWarning, stacklevel=3)
        motions = self.motions.reshape(len(self.names), *self.shape, len(self.times))
        values = Named("Grandeur", dict(zip(self.names, motions, strict=True)))
        return Ensemble(self.times, values, self.stopped_at.reshape(self.shape), failed.reshape(self.shape))

    def _values(self, member: int) -> dict[str, float]:
        return {name: float(values[member]) for name, values in self.given.items()}

    def _failures(self, failed: NDArray[np.bool_]) -> str:
        first = " ; ".join(
            f"{name} = {french.number(x)}" for name, x in self._values(int(failed.argmax())).items()
        )
        return (
            f"{french.count(failed.sum())} mouvement(s) sur {french.count(failed.size)} n'ont pas abouti, à "
            f"commencer par {first}. « failed » les désigne ; simulez celui-ci seul pour en savoir la cause."
        )

    def _start(self, members: Indices) -> tuple[Array, Array, Array]:
        """The time, the states and the parameters. Like the kernel's, the last have one row at least."""
        p = np.zeros((len(self.system.parameters) or 1, len(members)))
        for row, parameter in enumerate(self.system.parameters):
            p[row] = self.given[parameter.name][members] if parameter.name in self.given else parameter.value
        t = np.zeros(len(members))
        return t, self.system._blocks.equations.initial(t, None, p), p

    def _by_mode(self, members: Indices) -> list[tuple[Indices, int, Kernel]]:
        blocks = self.system._blocks
        with np.errstate(all="ignore"):
            start = self._start(members)
            holds, starts = blocks.equations.conditions(*start), blocks.equations.starts(*start)
        for member in members[~holds.all(axis=0) | ~starts.any(axis=0)][:1]:
            self.system.with_values(**self._values(member)).simulate(0)  # raises, and says why
        modes = starts.argmax(axis=0)
        return [
            (members[modes == m], m, blocks.dormand_prince(m, self.until)) for m in np.unique(modes).tolist()
        ]

    def _table(self, members: Indices, mode: int) -> Array:
        """The kernel's table at t = 0."""
        t, y, p = self._start(members)
        table = np.vstack([np.zeros((FIRST_STATE, len(members))), y, p])
        table[STEP], table[GOAL], table[[AIM, STOP]] = self.times[-1] / 1000, self.times[0], np.inf
        if any(event.stops for event in self.system.modes[mode].events):
            table[STEP] = np.minimum(table[STEP], FIRST_STEP)
        if self.until is not None:
            holds = self.system._blocks.function(mode, margin(self.until, exact=True))
            table[STOP, holds(t, y, p)[0] >= 0] = 0
        table[STOP, ~np.isfinite(y).all(axis=0)] = np.nan
        return table

    @np.errstate(all="ignore")
    def _follow(self, members: Indices, mode: int, kernel: Kernel, report: Callable[[int], Any]) -> None:
        times, duration, states = self.times, float(self.times[-1]), len(self.system.states)
        table = self._table(members, mode)
        p = table[FIRST_STATE + states :]
        following, recorded, last_check = members, np.zeros(len(members), int), np.zeros(len(members))
        scale = np.array([[state.scale] for state in self.system.states], dtype=float)
        rounds = reported = 0
        while not self.abandoned.is_set():
            landed = np.flatnonzero((table[TIME] == table[GOAL]) & (table[STOP] > table[TIME]))
            self.motions[:states, following[landed], recorded[landed]] = table[FIRST_STATE:][:states, landed]
            recorded[landed] += 1
            table[GOAL], last_check[landed] = times[np.minimum(recorded, len(times) - 1)], -np.inf
            stuck = (table[TIME] + table[STEP] == table[TIME]) & (table[TIME] < table[GOAL])
            if (rounds := rounds + 1) % PACE_CHECK == 0:
                stuck |= (table[TIME] - last_check) * MAX_STEPS < duration * PACE_CHECK * STEPS_A_ROUND
                last_check = table[TIME].copy()
            over = (recorded == len(times)) | (table[STOP] != np.inf) | stuck
            self.stopped_at[following[over]] = np.where(stuck, np.nan, table[STOP])[over]
            kept = np.flatnonzero(~over)
            following, recorded, last_check = following[kept], recorded[kept], last_check[kept]
            done = round(TICKS * (len(members) - len(kept) + table[TIME, kept].sum() / (duration or 1)))
            report(done - reported)
            reported = done
            if not kept.size:
                return self._add_outputs(members, mode, p)
            table = _after_a_round(kernel, table, kept, scale, self.tolerance, duration)
        return None

    def _add_outputs(self, members: Indices, mode: int, p: Array) -> None:
        states, outputs = len(self.system.states), self.system._blocks.equations.modes[mode].outputs
        member, instant = np.nonzero(~np.isnan(self.motions[0, members]))
        for first in range(0, len(member), BATCH):
            some, when = member[first : first + BATCH], instant[first : first + BATCH]
            y = self.motions[:states, members[some], when]
            self.motions[states:, members[some], when] = outputs(self.times[when], y, p[:, some])


def _after_a_round(
    kernel: Kernel, table: Array, kept: Indices, scale: Array, tolerance: float, duration: float
) -> Array:
    width = LANES if kernel.compiled else len(kept)
    # The last motion fills the lanes left over.
    table = table.take(np.append(kept, [kept[-1]] * (-len(kept) % width)).astype(int), axis=1)
    # A register that straddles two cache lines is slow to write and read back.
    room = np.empty(SLOPES * len(scale) * width + 8)
    slopes = room[-room.ctypes.data % 64 // 8 :][: room.size - 8].reshape(-1, width)
    kernel.run(table, slopes, scale.repeat(width, axis=1), tolerance, duration)
    return table[:, : len(kept)]
