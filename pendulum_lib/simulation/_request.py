"""Check what `simulate` is asked for, before any work."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import french
from ._schemes import SCHEMES
from .codegen import Array
from .quantities import as_real

if TYPE_CHECKING:
    from ._system import System

ADAPTIVE = "adaptive"
MAX_STEPS = 2_000_000
MAX_COMPILED_STEPS = 200_000_000
MAX_VALUES = 250_000_000  # in an ensemble: 2 GB
MAX_THREADS = 1024
MAX_TIMES = 2_000_000


def checked_times(times: Any) -> Array:
    """The times as a new array: finite, from zero on, and in order."""
    if (size := _length(times)) > MAX_TIMES:
        raise ValueError(
            f"{french.count(size)} instants demandés : n'en demandez pas plus de {french.count(MAX_TIMES)}."
        )
    array = np.array(_real_array(times, "Les instants valent", "[0, 0.5, 1]"), ndmin=1)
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


def _real_array(numbers: Any, subject: str, example: str) -> Array:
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


def checked_members(system: "System", values: Any, size: int) -> tuple[tuple[int, ...], dict[str, Array]]:
    """The common shape of an ensemble's values, and each of them flattened. A motion takes `size` numbers."""
    if not isinstance(values, Mapping) or not values:
        raise TypeError(
            f'Les valeurs sont {values!r:.60} : donnez un dictionnaire, comme {{"theta0": [0.1, 0.2]}}.'
        )
    parameters = {parameter.name: parameter for parameter in system.parameters}
    arrays = {
        str(name): _real_array(given, f"Les valeurs de {name} sont", "[0.1, 0.2]")
        for name, given in values.items()
    }
    for name in arrays.keys() - parameters.keys():
        raise TypeError(french.unknown(f"Paramètre de {system.name}", name, parameters))
    shapes = french.listed(f"{array.shape} pour {name}" for name, array in arrays.items())
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        raise ValueError(
            f"Les valeurs ont pour formes {shapes} : donnez-leur la même, ou croisez-les par np.meshgrid."
        ) from None
    if not 0 < (count := math.prod(shape)) * size <= MAX_VALUES:
        raise ValueError(
            f"{french.count(count)} mouvements de {french.count(size)} nombres chacun : demandez de 1 à "
            f"{french.count(MAX_VALUES)} nombres en tout, en jouant sur les valeurs ou sur les instants."
        )
    for name, array in arrays.items():
        for value in np.unique(array) if parameters[name].options else (array.min(), array.max()):
            parameters[name].checked(value)
    return shape, {name: np.broadcast_to(array, shape).ravel() for name, array in arrays.items()}


def check_ensemble_options(system: "System", tolerance: Any, threads: Any) -> None:
    if not system.states:
        raise ValueError(f"{system.name} n'a pas d'état à intégrer : lisez ses results.")
    if not 1e-14 <= (as_real(tolerance) or 0) <= 1e-3:
        raise ValueError(f"tolerance vaut {tolerance!r} : donnez un nombre entre 1e-14 et 1e-3.")
    if threads is not None and not (isinstance(threads, int | np.integer) and 1 <= threads <= MAX_THREADS):
        raise ValueError(f"threads vaut {threads!r} : donnez un entier de 1 à {MAX_THREADS}, ou retirez-le.")
