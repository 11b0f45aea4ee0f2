"""Many motions of one system at once, each with its own values of some parameters."""

import math
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from ... import french
from .._adaptive import is_stiff
from .._modes import Event, Mode
from .._regime import Regime, scattered
from .._request import checked_times
from .._run import Ensemble, Named, SimulationError
from .._stepping import Sizes
from ..codegen import Array
from ..margins import margin, margins
from ..methods import MAX_STEPS
from ..quantities import State
from ..tuning import LOOSE_ERROR, SMALLEST, TOLERANCE
from .fitting import LANES, WORTH_A_TRY, Kernel
from .kernels import AIM, FIRST_STATE, GOAL, SLOPES, STEP, STEPS_A_ROUND, STOP, TIME
from .request import check_ensemble_options, checked_members

if TYPE_CHECKING:
    from .._system import System

Indices = NDArray[np.intp]

BATCH = 8192  # motions that a thread follows together
PACE_CHECK = {False: 10, True: 50}  # rounds between two estimates of the work left, by whether compiled
PATIENCE = 200  # rounds before a slow motion is given up
CRAWL = 1e-4  # of the time, gained between two estimates: the motion has met something
BAR_DELAY = 1  # second
TICKS = 1000  # of the progress bar, for one motion
BAR = "Simulation : {percentage:3.0f} % |{bar}| encore {remaining}"


class Members:
    """The motions of an ensemble, while they are computed."""

    def __init__(
        self, system: "System", times: Any, values: Any, until: Any, tolerance: Any, threads: Any
    ) -> None:
        check_ensemble_options(system, tolerance, threads)
        times = checked_times(times)
        self.system, self.times, self.until, self.tolerance = system, times, until, float(tolerance)
        self.blocks = system.program._blocks
        self.threads = int(threads or os.cpu_count() or 1)
        self.names = [quantity.name for quantity in (*system.states, *system.outputs)]
        self.shape, self.given = checked_members(system, values, len(times) * len(self.names))
        if until is not None:
            margin(until)  # refuses what is not a condition
        count = math.prod(self.shape)
        self.motions = np.full((len(self.names), count, len(times)), np.nan)
        self.stopped_at = np.full(count, np.inf)
        self.scale = np.array([[state.scale] for state in system.states], dtype=float)
        self.abandoned = threading.Event()

    def run(self, progress: bool) -> Ensemble:
        threads, count = self.threads, len(self.stopped_at)
        # Every other motion rather than the first half: neighbours take about as long.
        parts = min(threads * math.ceil(count / (threads * BATCH)), math.ceil(count / LANES))
        batches = [each for part in range(parts) for each in self._by_mode(np.arange(part, count, parts))]
        with _progress(count * TICKS, shown=progress) as report, ThreadPoolExecutor(threads) as pool:
            each_of: Any = map if sys.platform == "emscripten" else pool.map  # a browser has no threads
            try:
                list(each_of(partial(self._follow, report=report), *zip(*batches, strict=True)))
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

    def _start(self, members: Indices) -> tuple[Array, list[Array]]:
        """The parameters, with one row at least like the kernel's; then what `Blocks.start` gives."""
        p = np.zeros((len(self.system.parameters) or 1, len(members)))
        for row, parameter in enumerate(self.system.parameters):
            p[row] = self.given[parameter.name][members] if parameter.name in self.given else parameter.value
        start = self.blocks.start(np.zeros(len(members)), None, p)
        return p, np.split(start, np.cumsum([len(self.system.states), len(self.system.modes)]))

    def _by_mode(self, members: Indices) -> list[tuple[Indices, int, Kernel]]:
        with np.errstate(all="ignore"):
            _, (_, starts, holds) = self._start(members)
        for member in members[~holds.all(axis=0) | ~starts.any(axis=0)][:1]:
            self.system.with_values(**self._values(member)).simulate(0)  # raises, and says why
        modes = starts.argmax(axis=0)
        return [
            (members[modes == m], m, self.blocks.dormand_prince(m, self.until))
            for m in np.unique(modes).tolist()
        ]

    def _table(self, members: Indices, mode: int) -> Array:
        """The kernel's table at t = 0."""
        p, (y, _, _) = self._start(members)
        sizes = np.clip(abs(y), SMALLEST * self.scale, self.scale)
        table = np.vstack([np.zeros((FIRST_STATE, len(members))), y, sizes, p])
        table[STEP], table[GOAL], table[[AIM, STOP]] = self.times[-1] / 1000, self.times[0], np.inf
        if self.until is not None:
            holds = self.blocks.function(mode, *margins(self.until, exact=True))
            table[STOP, (holds(table[TIME], y, p) >= 0).any(axis=0)] = 0
        table[STOP, ~np.isfinite(y).all(axis=0)] = np.nan
        return table

    @np.errstate(all="ignore")
    def _follow(self, members: Indices, mode: int, kernel: Kernel, report: Callable[[int], Any]) -> None:
        times, duration, states = self.times, float(self.times[-1]), len(self.system.states)
        table = padded = self._table(members, mode)
        p = table[FIRST_STATE + 2 * states :]
        following, recorded, last_check = members, np.zeros(len(members), int), np.zeros(len(members))
        jumps = _jumps(self.system.modes[mode])
        stops: list[tuple[Indices, Array]] = []
        rounds, reported, check, handed_over = 0, 0, PACE_CHECK[kernel.compiled], []
        while not self.abandoned.is_set():
            landed = np.flatnonzero((table[TIME] == table[GOAL]) & (table[STOP] > table[TIME]))
            self.motions[:states, following[landed], recorded[landed]] = table[FIRST_STATE:][:states, landed]
            recorded[landed] += 1
            table[GOAL], last_check[landed] = times[np.minimum(recorded, len(times) - 1)], -np.inf
            ended = (recorded == len(times)) | (table[STOP] != np.inf)
            stuck = (table[TIME] + table[STEP] == table[TIME]) & (table[TIME] < table[GOAL]) & ~ended
            beyond, crawling = ~ended & jumps, stuck.copy()
            if (rounds := rounds + 1) % check == 0:
                needed = (duration - table[TIME]) * check * STEPS_A_ROUND / (table[TIME] - last_check)
                slow = ~ended & (needed > WORTH_A_TRY[kernel.compiled])
                if (rounds // check).bit_count() == 1:
                    beyond[slow] = [self._is_stiff(mode, column) for column in table.T[slow]]
                hopeless = ~ended & (needed > MAX_STEPS)
                crawling |= hopeless & (table[TIME] - last_check < CRAWL * table[TIME])
                stuck |= crawling | (hopeless & (kernel.switches or rounds >= PATIENCE))
                last_check = table[TIME].copy()
            # The kernel cannot reset, turn implicit, slide along a surface or land on the edge of a domain.
            if stuck.any():
                bounded = (abs(table[FIRST_STATE:][:states, stuck]) < 1e6 * self.scale).all(axis=0)
                beyond[stuck] |= kernel.switches | (bounded & crawling[stuck])
            stopped = np.flatnonzero((table[STOP] > 0) & (table[STOP] < np.inf))
            stops.append((following[stopped], padded.take(stopped, axis=1)))
            handed_over += following[beyond].tolist()
            self.stopped_at[following] = np.where(stuck, np.nan, table[STOP])
            kept = np.flatnonzero(~(ended | stuck | beyond))
            following, recorded, last_check = following[kept], recorded[kept], last_check[kept]
            done = len(members) - len(handed_over) - len(kept) + table[TIME, kept].sum() / (duration or 1)
            report(round(TICKS * done) - reported)
            reported = round(TICKS * done)
            if not kept.size:
                break
            # `take` would first copy the whole of a table that is not contiguous.
            padded = _after_a_round(kernel, padded, kept, self.scale, self.tolerance)
            table = padded[:, : len(kept)]
        self._add_outputs(members, mode, p)
        if any(len(some) for some, _ in stops):
            stopped, columns = map(np.hstack, zip(*stops, strict=True))
            for member in stopped[self._crept(mode, columns)].tolist():
                self._simulate(member)
        for member in handed_over:
            if not self.abandoned.is_set():
                self._simulate(member)
                report(TICKS)

    def _crept(self, mode: int, columns: Array) -> NDArray[np.bool_]:
        """Which motions stopped on a guard so slow that their error alone may have crossed it."""
        declared, states = self.system.modes[mode], len(self.system.states)
        ends = [event.guard for event in declared.events if event.stops]
        guards = self.blocks.function(mode, *ends, *([] if self.until is None else margins(self.until)))
        rates = self.blocks.function(mode, *self.system.program.modes[mode].declared_rates)
        t, (y, size, p) = columns[TIME], np.split(columns[FIRST_STATE:], [states, 2 * states])
        here = guards(t, y, p)
        doubt = LOOSE_ERROR * self.tolerance * (size + abs(y)) * scattered(states, 0)[:, None]
        blur = abs(guards(t, y + doubt, p) - here)
        travel = abs(guards(1.001 * t, y + 0.001 * t * rates(t, y, p), p) - here) / 0.001
        # A loose tolerance must not make an ordinary crossing look slow.
        slow = travel < blur * min(1, 1e-6 / self.tolerance)
        return np.count_nonzero(slow & (abs(here) < blur), axis=0) > 0

    def _is_stiff(self, mode: int, column: Array) -> bool:
        code, states = self.system.program.modes[mode], len(self.system.states)
        y, size, p = np.split(column[FIRST_STATE:], [states, 2 * states])
        regime = Regime(code, np.append(p, np.zeros(len(code.norms))))
        sizes = Sizes(size * (self.tolerance / TOLERANCE), self.scale[:, 0], TOLERANCE)
        return is_stiff(regime, column[TIME], y, sizes, column[STEP])

    @cached_property
    def _stopping(self) -> "System":
        """The system, which stops as one more state leaves zero: the time for which `until` has held."""
        if self.until is None:
            return self.system
        held = sp.Symbol(" until")
        stop, rate = Event(held.name, held, 1, stops=True), sp.Piecewise((1, self.until), (0, True))
        modes = [
            replace(m, rates={**m.rates, held: rate}, events=[*m.events, stop]) for m in self.system.modes
        ]
        return replace(self.system, states=[*self.system.states, State(held, "durée", "s", 0)], modes=modes)

    def _simulate(self, member: int) -> None:
        self.motions[:, member] = np.nan
        try:
            run = self._stopping.with_values(**self._values(member)).simulate(self.times)
        except SimulationError:
            self.stopped_at[member] = np.nan
        else:
            self.motions[:, member, : len(run.t)] = [run[name] for name in self.names]
            self.stopped_at[member] = run.events[run.stopped_by][-1] if run.stopped_by else np.inf

    def _add_outputs(self, members: Indices, mode: int, p: Array) -> None:
        states = len(self.system.states)
        outputs = self.blocks.function(mode, *(output.symbol for output in self.system.outputs))
        member, instant = np.nonzero(~np.isnan(self.motions[0, members]))
        for first in range(0, len(member), BATCH):
            some, when = member[first : first + BATCH], instant[first : first + BATCH]
            y = self.motions[:states, members[some], when]
            self.motions[states:, members[some], when] = outputs(self.times[when], y, p[:, some])


@contextmanager
def _progress(total: int, shown: bool) -> Iterator[Callable[[int], Any]]:
    """Gives the function that moves a progress bar on. Python in a browser has no tqdm."""
    if shown and find_spec("tqdm"):
        from tqdm.auto import tqdm

        with tqdm(total=total, bar_format=BAR, delay=BAR_DELAY) as bar:
            yield bar.update
    else:
        yield lambda _: None


def _jumps(mode: Mode) -> bool:
    """Whether an event resets the state, changes the mode, or has a guard that may land on zero by a jump."""
    return any(
        sp.sympify(event.guard).has(sp.Mod, sp.frac, sp.floor)
        if event.stops
        else event.reset or event.then not in (None, mode.name)
        for event in mode.events
    )


def _after_a_round(kernel: Kernel, table: Array, kept: Indices, scale: Array, tolerance: float) -> Array:
    width = LANES if kernel.compiled else len(kept)
    # The last motion pads the lanes left over.
    table = table.take(np.append(kept, kept[-1:].repeat(-len(kept) % width)), axis=1)
    # A register that straddles two cache lines is slow to write and read back.
    room = np.empty(SLOPES * len(scale) * width + 8)
    slopes = room[-room.ctypes.data % 64 // 8 :][: room.size - 8].reshape(-1, width)
    kernel.run(table, slopes, scale.repeat(width, axis=1), tolerance)
    return table
