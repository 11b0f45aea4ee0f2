"""Walk along one smooth piece of a motion, step by step."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from scipy.integrate import DOP853

from .. import french
from ._codegen import Array
from ._run import SimulationError
from ._schemes import Rates, Scheme

TOLERANCE = 1e-12
# A piece starts with so short a step that a guard which leaves zero is seen before it comes back.
FIRST_STEP = 1e-9


class Step(NamedTuple):
    """The state `y` at the time `end`; `at` gives it at any time of the step, until the next is taken."""

    start: float
    end: float
    y: Array
    at: Callable[[float], Array]


def adaptive_steps(f: Rates, t: float, y: Array, end: float, scale: Array, longest: float) -> Iterator[Step]:
    """Dormand and Prince's method of order 8, which chooses its own steps."""
    solver = DOP853(
        f,
        t,
        y,
        end,
        max_step=longest,
        rtol=TOLERANCE,
        atol=TOLERANCE * scale,
        first_step=min(FIRST_STEP, end - t),
    )
    while solver.status == "running":
        solver.step()
        if solver.status == "failed":
            raise singularity(solver.t)
        interpolant = cache(solver.dense_output)  # three more evaluations, made only if needed
        yield Step(solver.t_old, solver.t, solver.y, partial(_interpolated, interpolant))


def singularity(time: float) -> SimulationError:
    return SimulationError(
        f"Le calcul diverge à t = {french.number(time, 's')} : les équations y deviennent "
        "singulières. Arrêtez-vous avant cet instant, ou changez les paramètres."
    )


def _interpolated(interpolant: Callable[[], Callable[[float], Array]], time: float) -> Array:
    return interpolant()(time)


def fixed_steps(
    f: Rates, t: float, y: Array, end: float, scale: Array, scheme: Scheme, h: float
) -> Iterator[Step]:
    """Steps on the grid t + n h. A time between two points is reached by a side step from the first."""

    def side_step(start: float, y_start: Array, time: float) -> Array:
        return scheme.advance(f, start, y_start, time - start, scale)

    for n in itertools.count():
        start, stop = t + n * h, min(t + (n + 1) * h, end)
        if start >= end:
            return
        at = partial(side_step, start, y)
        if n == 0 and (early := start + FIRST_STEP) < stop:
            # Only a look on the way: the step itself still spans the whole of h.
            yield Step(start, early, at(early), at)
            start = early
        y = at(stop)
        yield Step(start, stop, y, at)
