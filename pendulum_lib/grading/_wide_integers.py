"""In WebAssembly, NumPy's default integer has 32 bits: `np.arange(10**5) ** 2` would overflow in silence."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

# Each with the rank of its argument `dtype`.
MAKERS = {"array": 1, "asarray": 1, "arange": 3, "full": 2}


def widen_integers() -> None:
    """The arrays that a copy makes from Python's integers get 64 bits, as on its student's computer."""
    for name, rank in MAKERS.items():
        setattr(np, name, _widened(getattr(np, name), rank))


def _widened(make: Callable[..., Any], rank: int) -> Callable[..., Any]:
    @wraps(make)
    def widened(*arguments: Any, **keywords: Any) -> Any:
        array = make(*arguments, **keywords)
        if array.dtype.type is not np.int_:
            return array
        dtype = arguments[rank] if len(arguments) > rank else keywords.get("dtype")
        is_asked = not (dtype is None or dtype is int) or any(each is array for each in arguments)
        # NumPy's own code needs indices of the machine's size.
        if is_asked or sys._getframe(1).f_globals.get("__name__", "").startswith("numpy."):
            return array
        return array.astype(np.int64)

    return widened
