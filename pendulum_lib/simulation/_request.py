"""Check what `simulate` is asked for, before any work."""

import math
from typing import Any

import numpy as np

from .. import french
from ._codegen import Array
from ._quantities import as_real
from ._schemes import SCHEMES

ADAPTIVE = "adaptive"
MAX_STEPS = 2_000_000
MAX_TIMES = 2_000_000


def checked_times(times: Any) -> Array:
    """The times as a new array: finite, from zero on, and in order."""
    if (size := _length(times)) > MAX_TIMES:
        raise ValueError(
            f"{french.count(size)} instants demandés : n'en demandez pas plus de {french.count(MAX_TIMES)}."
        )
    try:
        given = np.array(times, ndmin=1)
        if given.dtype.kind == "O":
            given = np.array([as_real(time) for time in given.flat]).reshape(given.shape)
        if given.dtype.kind not in "iuf":
            raise TypeError
        array = given.astype(float)
    except (TypeError, ValueError):
        raise TypeError(
            f"Les instants valent {times!r:.60} : donnez des nombres, comme [0, 0.5, 1]."
        ) from None
    if array.ndim != 1 or not array.size:
        raise ValueError(
            f"Les instants forment un tableau de forme {array.shape} : donnez une liste non vide."
        )
    for i in np.flatnonzero(~np.isfinite(array) | (array < 0))[:1]:
        raise ValueError(
            f"L'instant d'indice {i} vaut {french.number(array[i])} : le mouvement commence à t = 0, "
            "donnez des instants finis, positifs ou nuls."
        )
    for i in np.flatnonzero(np.diff(array) < 0)[:1]:
        raise ValueError(
            f"Les instants ne sont pas triés : {french.number(array[i + 1], 's')} vient après "
            f"{french.number(array[i], 's')}. Rangez-les dans l'ordre croissant."
        )
    return array


def _length(times: Any) -> int:
    if isinstance(times, range):  # len() overflows on a huge one
        return -((times.start - times.stop) // times.step)
    if isinstance(times, np.ndarray):
        return times.size
    return len(times) if hasattr(times, "__len__") else 1


def check_method(method: Any, step: Any, duration: float) -> None:
    """A known method, with a step if and only if it takes one."""
    methods = [ADAPTIVE, *SCHEMES]
    if not isinstance(method, str) or method not in methods:
        raise ValueError(french.unknown("Méthode", method, methods))
    if method == ADAPTIVE:
        if step is not None:
            raise ValueError(
                f"step vaut {step!r}, mais la méthode par défaut choisit ses pas : retirez step, "
                f"ou prenez method parmi {', '.join(SCHEMES)}."
            )
    elif not 0 < (as_real(step) or 0) < math.inf:
        raise ValueError(
            f"step vaut {step!r} : la méthode {method} demande un pas strictement positif, "
            "en secondes, comme step=0.01."
        )
    elif (steps := float(duration) / float(step)) > MAX_STEPS:
        raise ValueError(
            f"Un pas de {french.number(float(step), 's')} sur {french.number(duration, 's')} fait "
            f"{french.count(steps)} pas, pour {french.count(MAX_STEPS)} au plus : "
            "augmentez step ou réduisez la durée."
        )
