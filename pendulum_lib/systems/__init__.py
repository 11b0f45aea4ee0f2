"""The systems of the course. Each function takes parameter values in SI units and returns a `System`.

The physics of `ladder` is in ladder_model.py, and its drawing in views/ladder.py. A module cannot bear
its function's name: once imported, it would take the function's place in this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .. import french

if TYPE_CHECKING:
    from .abs_wheel_model import abs_wheel
    from .bead_on_sphere_model import bead_on_sphere
    from .braking_car_model import braking_car
    from .capstan_model import capstan
    from .dc_motor_model import dc_motor
    from .double_pendulum_model import double_pendulum
    from .driven_disc_model import driven_disc
    from .elastic_pendulum_model import elastic_pendulum
    from .forklift_model import forklift
    from .four_bar_model import four_bar
    from .free_top_model import free_top
    from .gimbal_model import gimbal
    from .gyroscope_model import gyroscope
    from .ladder_model import ladder
    from .oscillator_model import oscillator
    from .plate_capacitor_model import plate_capacitor
    from .pushed_body_model import pushed_body
    from .radar_antenna_model import radar_antenna
    from .rolling_cylinder_model import rolling_cylinder
    from .simple_pendulum_model import simple_pendulum
    from .slider_crank_model import slider_crank
    from .stewart_platform_model import stewart_platform
    from .suspension_model import suspension
    from .two_point_body_model import two_point_body
    from .unbalanced_shaft_model import unbalanced_shaft
    from .wheel_balancer_model import wheel_balancer
    from .wheelset_model import wheelset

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
    "four_bar",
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
    "slider_crank",
    "stewart_platform",
    "suspension",
    "two_point_body",
    "unbalanced_shaft",
    "wheel_balancer",
    "wheelset",
]


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that a page pays only for its own system.
    if name not in __all__:
        raise AttributeError(french.unknown("Système", name, __all__))
    return getattr(import_module(f".{name}_model", __name__), name)


def __dir__() -> list[str]:
    return __all__
