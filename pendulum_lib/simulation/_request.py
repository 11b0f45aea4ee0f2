"""Check the times that are asked for, before any work."""

from typing import Any

import numpy as np

from .. import french
from .codegen import Array
from .quantities import as_real

MAX_VALUES = 250_000_000  # in an ensemble: 2 GB
MAX_TIMES = 2_000_000


def checked_times(times: Any) -> Array:
    """The times as a new array: finite, from zero on, and in order."""
    if (size := _length(times)) > MAX_TIMES:
        raise ValueError(
            f"{french.count(size)} instants demandés : n'en demandez pas plus de {french.count(MAX_TIMES)}."
        )
    array = np.array(real_array(times, "Les instants valent", "[0, 0.5, 1]"), ndmin=1)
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


def real_array(numbers: Any, subject: str, example: str) -> Array:
    if _length(numbers) > MAX_VALUES:
        raise ValueError(f"{subject} trop nombreuses : n'en donnez pas plus de {french.count(MAX_VALUES)}.")
    try:
        given = np.asarray(numbers)
        if given.dtype.kind == "O":
            given = np.array([as_real(number) for number in given.flat]).reshape(given.shape)
        if given.dtype.kind not in "iuf":
            raise TypeError
        return given.astype(float, copy=False)
    except (TypeError, ValueError):
        raise TypeError(f"{subject} {numbers!r:.60} : donnez des nombres, comme {example}.") from None


def _length(times: Any) -> int:
    if isinstance(times, range):  # len() overflows on a huge one
        return -((times.start - times.stop) // times.step)
    if isinstance(times, np.ndarray):
        return times.size
    return len(times) if hasattr(times, "__len__") else 1
