"""Check what `ensemble` is asked for, before any work."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import french
from .._request import MAX_VALUES, real_array
from ..codegen import Array
from ..quantities import as_real

if TYPE_CHECKING:
    from .._system import System

MAX_THREADS = 1024


def checked_members(system: "System", values: Any, size: int) -> tuple[tuple[int, ...], dict[str, Array]]:
    """The common shape of an ensemble's values, and each of them flattened. A motion takes `size` numbers."""
    if not isinstance(values, Mapping) or not values:
        raise TypeError(
            f'Les valeurs sont {values!r:.60} : donnez un dictionnaire, comme {{"theta0": [0.1, 0.2]}}.'
        )
    parameters = {parameter.name: parameter for parameter in system.parameters}
    arrays = {
        str(name): real_array(given, f"Les valeurs de {name} sont", "[0.1, 0.2]")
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
