"""The systems of the course. Each function takes parameter values in SI units and returns a `System`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .. import french

if TYPE_CHECKING:
    from ._abs_wheel import abs_wheel
    from ._bead_on_sphere import bead_on_sphere
    from ._braking_car import braking_car
    from ._capstan import capstan
    from ._double_pendulum import double_pendulum
    from ._driven_disc import driven_disc
    from ._forklift import forklift
    from ._free_top import free_top
    from ._gyroscope import gyroscope
    from ._ladder import ladder
    from ._radar_antenna import radar_antenna
    from ._rolling_cylinder import rolling_cylinder
    from ._simple_pendulum import simple_pendulum
    from ._stewart_platform import stewart_platform
    from ._unbalanced_shaft import unbalanced_shaft
    from ._wheelset import wheelset

__all__ = [
    "abs_wheel",
    "bead_on_sphere",
    "braking_car",
    "capstan",
    "double_pendulum",
    "driven_disc",
    "forklift",
    "free_top",
    "gyroscope",
    "ladder",
    "radar_antenna",
    "rolling_cylinder",
    "simple_pendulum",
    "stewart_platform",
    "unbalanced_shaft",
    "wheelset",
]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that a page pays only for its own system.
    if name not in __all__:
        raise AttributeError(french.unknown("Système", name, __all__))
    return getattr(import_module(f"._{name}", __name__), name)


def __dir__() -> list[str]:
    return __all__
