"""The systems of the course. Each function takes parameter values in SI units and returns a `System`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .. import french

if TYPE_CHECKING:
    from ._abs_wheel import abs_wheel
    from ._bead_on_sphere import bead_on_sphere
    from ._braking_car import braking_car
    from ._capstan import capstan
    from ._dc_motor import dc_motor
    from ._double_pendulum import double_pendulum
    from ._driven_disc import driven_disc
    from ._elastic_pendulum import elastic_pendulum
    from ._forklift import forklift
    from ._free_top import free_top
    from ._gimbal import gimbal
    from ._gyroscope import gyroscope
    from ._ladder import ladder
    from ._oscillator import oscillator
    from ._plate_capacitor import plate_capacitor
    from ._pushed_body import pushed_body
    from ._radar_antenna import radar_antenna
    from ._rolling_cylinder import rolling_cylinder
    from ._simple_pendulum import simple_pendulum
    from ._stewart_platform import stewart_platform
    from ._suspension import suspension
    from ._two_point_body import two_point_body
    from ._unbalanced_shaft import unbalanced_shaft
    from ._wheelset import wheelset

__all__ = [
    "abs_wheel",
    "bead_on_sphere",
    "braking_car",
    "capstan",
    "dc_motor",
    "double_pendulum",
    "driven_disc",
    "elastic_pendulum",
    "forklift",
    "free_top",
    "gimbal",
    "gyroscope",
    "ladder",
    "oscillator",
    "plate_capacitor",
    "pushed_body",
    "radar_antenna",
    "rolling_cylinder",
    "simple_pendulum",
    "stewart_platform",
    "suspension",
    "two_point_body",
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
