"""Fit the kernels to a system: by numba if it is installed."""

import functools
import hashlib
import math
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import sympy as sp

from .._calculus import shaken_by
from .._regime import FACTORS
from .._switches import Held, Plan
from ..codegen import Function
from ..margins import margins
from ..routine import Routine
from ..tuning import JOLT
from . import kernels
from .block_code import body_of, of_blocks, to_blocks

if TYPE_CHECKING:
    from .._system import System

LANES = 8  # with more, the state no longer fits the registers
# Steps still to make, by whether the kernel is compiled, from which an implicit method may be quicker.
WORTH_A_TRY = {False: 1_000, True: 100_000}
NUMPY_COLUMNS = 1 << 30  # NumPy takes a whole table at once


class Kernel(NamedTuple):
    run: Callable[..., Any]
    compiled: bool
    switches: bool


class _Row(NamedTuple):
    """A quantity that a kernel watches. The other fields make the tuples of the same names in `kernels`."""

    value: sp.Expr
    stops: bool = False
    armed: bool = False
    surfaces: bool = False
    slacks: float = 0
    shares: float = 0.9  # for Gauss's kernel, a guard or a surface is a gauge that must keep away from zero


def _watched_rows(plan: Plan, armed: list[bool]) -> list[_Row]:
    rows = [_Row(guard, True, each) for guard, each in zip(plan.guards, armed, strict=True)]
    for surface, periodic in plan.switches:
        rows.append(_Row(sp.sin(sp.pi * surface) if periodic else surface, surfaces=True))
        rows += [_Row(surface, slacks=0.5, shares=0)] * periodic
    rows += [_Row(value, slacks=slack, shares=share) for value, slack, share in plan.gauges]
    return rows or [_Row(sp.S.One, slacks=math.inf)]


def fitted(kernel: Any, plan: Plan, armed: list[bool], parameters: int) -> Kernel:
    """A copy of a function of `kernels` for one mode. Its table of parameters needs one row at least."""
    rates, rows = plan.routine.returning(plan.rates), _watched_rows(plan, armed)
    values, *columns = zip(*rows, strict=True)
    routines = {"rates": rates, "watched": plan.routine.returning(values)}
    if kernel is kernels.dormand_prince:
        routines["shaken"] = _shaken_in_place(rates)
    bodies = {name: body_of(routine) for name, routine in routines.items()}
    sizes: dict[str, Any] = {"STATES": len(plan.rates), "PARAMETERS": max(parameters, 1)}
    for name, column in zip(_Row._fields[1:], columns, strict=True):
        sizes[name.upper()] = tuple(map(float, column))
    lanes = _vector_support()
    called = re.findall(r"\b(\w+)\.([\w.]+)\(", "".join(bodies.values()))
    if not (lanes and all(module == "numpy" and getattr(np, name) in lanes.KNOWN for module, name in called)):
        names = {name: of_blocks(body) for name, body in bodies.items()} | sizes | {"WIDTH": NUMPY_COLUMNS}
        return Kernel(_copied(kernel, names, lambda helper: helper), False, bool(plan.switches))

    from numba import njit

    # numba files its cache under a function's name, and watches only the file that defines it.
    sources = [bodies, sizes, LANES, Path(str(lanes.__file__)).read_bytes()]
    digest = hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
    options: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
    inner: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    inlined = njit(**inner, **options)
    names = {name: inlined(of_blocks(body, f"{name}_{digest}")) for name, body in bodies.items()}
    copy = _copied(kernel, names | sizes | {"WIDTH": LANES}, inlined)
    copy.__qualname__ = f"{kernel.__name__}_{digest}"
    try:
        return Kernel(njit(cache=True, nogil=True, **options)(copy), True, bool(plan.switches))
    except RuntimeError:  # no folder to write the cache in
        return Kernel(njit(nogil=True, **options)(copy), True, bool(plan.switches))


def _shaken_in_place(routine: Routine) -> Routine:
    """As `shaken`, for a kernel, which holds no cells: branches are chosen first, then time is shaken too."""
    cells = [symbols[0] for symbols, values in routine.steps if isinstance(values[0], Held)]
    jolted = shaken_by(routine, FACTORS[0].tolist())
    steps = routine.returning(cells).steps
    steps += [((symbol,), [symbol * (1 + JOLT)]) for symbol, source in routine.reads.items() if source == "t"]
    return replace(jolted, steps=steps + [step for step in jolted.steps if step[0][0] not in cells])


def _copied(kernel: Any, names: dict[str, Any], prepared: Callable[[Any], Any]) -> Any:
    """The kernel and its helpers, in a module where `names` have their values."""
    scope = vars(kernels) | names
    for helper in (kernels._any_row, kernels._look):
        scope[helper.__name__] = prepared(FunctionType(helper.__code__, scope))
    return FunctionType(kernel.__code__, scope)


def _vector_support() -> ModuleType | None:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return None
    try:
        from . import lanes
    except ImportError:  # numba is absent, or does not go with this NumPy
        return None
    return lanes


class Blocks:
    """A system's functions on blocks, each made when first needed. Copies with other values share them."""

    def __init__(self, system: "System") -> None:
        self._system = system
        self._made: dict[Any, Any] = {}

    @functools.cached_property
    def start(self) -> Function:
        """The states, whether each mode may start, then whether each condition holds."""
        system = self._system
        targets = [state.symbol for state in system.states] + [mode.starts_if for mode in system.modes]
        return to_blocks(system.program.at_start(targets + [each.holds for each in system.conditions]))

    def gauss(self, mode: int) -> Kernel:
        return self._kernel(kernels.gauss, mode, *((e.guard, False) for e in self._system.modes[mode].events))

    def dormand_prince(self, mode: int, until: Any) -> Kernel:
        """Its guards rise through zero where `until` comes true, and where an event stops the motion."""
        guards = [
            (sign * event.guard, event.direction != 0)
            for event in self._system.modes[mode].events
            for sign in (1, -1)
            if event.stops and event.direction != -sign
        ]
        guards += [] if until is None else [(margin, False) for margin in margins(until, exact=True)]
        return self._kernel(kernels.dormand_prince, mode, *guards)

    def function(self, mode: int, *targets: sp.Expr) -> Function:
        if (mode, targets) not in self._made:
            self._made[mode, targets] = to_blocks(self._system.program.modes[mode].routine(targets))
        return self._made[mode, targets]

    def _kernel(self, kernel: Any, mode: int, *guards: tuple[sp.Expr, bool]) -> Kernel:
        """Each guard comes with whether it may cross from zero."""
        system, key = self._system, (kernel, mode, *guards)
        if key not in self._made:
            plan = system.program.modes[mode].plan([guard for guard, _ in guards])
            self._made[key] = fitted(kernel, plan, [armed for _, armed in guards], len(system.parameters))
        return self._made[key]
