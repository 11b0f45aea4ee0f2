"""The systems of the course. Each function takes parameter values in SI units and returns a `System`."""

from ._double_pendulum import double_pendulum

__all__ = ["double_pendulum"]
