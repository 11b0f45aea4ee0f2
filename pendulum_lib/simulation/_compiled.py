"""Fit the kernels to a system: by numba if it is installed."""

import functools
import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import sympy as sp

from . import _kernels
from ._block_code import body_of, defined, to_blocks
from ._codegen import Function
from ._equations import Equations, equations, moving, rates_of
from ._guards import corners, margin
from ._routine import Routine

if TYPE_CHECKING:
    from ._system import System

LANES = 8  # with more, the state no longer fits the registers
NUMPY_COLUMNS = 1 << 30  # NumPy takes a whole table at once


class Kernel(NamedTuple):
    run: Callable[..., Any]
    compiled: bool


def fitted(kernel: Any, rates: Routine, guards: Routine, parameters: int) -> Kernel:
    """A copy of a function of `_kernels` for one mode. Its table of parameters needs one row at least."""
    bodies = {"rates": body_of(rates), "guards": body_of(guards, returns_nothing="1.0,")}
    sizes = {"STATES": len(rates.returns), "PARAMETERS": max(parameters, 1)}
    lanes = _vector_support()
    called = re.findall(r"\b(\w+)\.([\w.]+)\(", "".join(bodies.values()))
    if not (lanes and all(module == "numpy" and getattr(np, name) in lanes.KNOWN for module, name in called)):
        names = {name: defined(body) for name, body in bodies.items()} | sizes | {"WIDTH": NUMPY_COLUMNS}
        return Kernel(FunctionType(kernel.__code__, vars(_kernels) | names), compiled=False)

    from numba import njit

    # numba files its cache under a function's name, and watches only the file that defines it.
    sources = [bodies, sizes, LANES, Path(str(lanes.__file__)).read_bytes()]
    digest = hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
    options: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
    inner: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    inlined = njit(**inner, **options)
    names = {name: inlined(defined(body, f"{name}_{digest}")) for name, body in bodies.items()}
    copy = FunctionType(kernel.__code__, vars(_kernels) | names | sizes | {"WIDTH": LANES})
    copy.__qualname__ = f"{kernel.__name__}_{digest}"
    try:
        return Kernel(njit(cache=True, nogil=True, **options)(copy), compiled=True)
    except RuntimeError:  # no folder to write the cache in
        return Kernel(njit(nogil=True, **options)(copy), compiled=True)


def _vector_support() -> ModuleType | None:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return None
    try:
        from . import _lanes
    except ImportError:  # numba is absent, or does not go with this NumPy
        return None
    return _lanes


class Blocks:
    """A system's functions on blocks, each made when first needed. Copies with other values share them."""

    def __init__(self, system: "System") -> None:
        self._system = system
        self._made: dict[Any, Any] = {}

    @functools.cached_property
    def equations(self) -> Equations[Function]:
        return equations(self._system, to_blocks)

    def gauss(self, mode: int) -> Kernel:
        """A corner counts as an event: no stage would feel one that lies near the end of a step."""
        guards = [event.guard for event in self._system.modes[mode].events]
        return self._kernel(_kernels.gauss, mode, guards, minds_corners=True)

    def dormand_prince(self, mode: int, until: Any) -> Kernel:
        """Its guards rise through zero where `until` comes true, and where an event stops the motion."""
        stopping = [event for event in self._system.modes[mode].events if event.stops]
        guards = [sign * event.guard for event in stopping for sign in (1, -1) if event.direction != -sign]
        guards += [] if until is None else [margin(until, exact=True)]
        return self._kernel(_kernels.dormand_prince, mode, guards)

    def function(self, mode: int, *targets: sp.Expr) -> Function:
        if (mode, targets) not in self._made:
            self._made[mode, targets] = to_blocks(moving(self._system, self._system.modes[mode], targets))
        return self._made[mode, targets]

    def _kernel(self, kernel: Any, index: int, guards: list[sp.Expr], minds_corners: bool = False) -> Kernel:
        system, mode, key = self._system, self._system.modes[index], (kernel, index, *guards)
        if key not in self._made:
            rates, watched = moving(system, mode, rates_of(system, mode)), moving(system, mode, guards)
            if minds_corners and corners(rates):
                both = moving(system, mode, [*guards, *rates_of(system, mode)])
                watched = replace(both, returns=[*both.returns[: len(guards)], *corners(both)])
            self._made[key] = fitted(kernel, rates, watched, len(system.parameters))
        return self._made[key]
