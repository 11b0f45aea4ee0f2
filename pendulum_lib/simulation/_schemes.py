"""The fixed-step schemes: each is a Runge-Kutta table. The browser reads the same tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from .. import french
from ._run import SimulationError
from .codegen import Array

Rates = Callable[[float, Array], Array]

MAX_ITERATIONS = 200
ROUND_OFF = 1e-14


@dataclass(frozen=True)
class Scheme:
    """y ← y + h Σ bᵢ kᵢ, where kᵢ = f(t + cᵢ h, y + h Σ aᵢⱼ kⱼ) and cᵢ = Σ aᵢⱼ."""

    label: str
    order: int
    a: list[list[float]]
    b: list[float]

    @cached_property
    def _table(self) -> tuple[Array, Array, Array, bool]:
        a = np.array(self.a, dtype=float)
        return a, np.array(self.b), a.sum(axis=1), bool(np.triu(a).any())

    def advance(self, f: Rates, t: float, y: Array, h: float, scale: Array) -> Array:
        """One step. Implicit stages are iterated to round-off, which symplecticity needs."""
        a, b, c, implicit = self._table
        k = np.zeros((len(b), len(y)))
        for _ in range(MAX_ITERATIONS):
            before = k.copy()
            for i in range(len(b)):
                k[i] = f(t + c[i] * h, y + h * (a[i] @ k))
            if not implicit or (h * abs(k - before) <= ROUND_OFF * (scale + abs(y))).all():
                return y + h * (b @ k)
        raise SimulationError(
            f"À t = {french.number(t, 's')}, l'équation implicite du schéma « {self.label} » ne converge pas "
            f"avec un pas de {french.number(h, 's')} : réduisez step."
        )


SCHEMES = {
    "euler": Scheme("Euler explicite", 1, a=[[0]], b=[1]),
    "rk4": Scheme(
        "Runge-Kutta 4",
        4,
        a=[[0, 0, 0, 0], [1 / 2, 0, 0, 0], [0, 1 / 2, 0, 0], [0, 0, 1, 0]],
        b=[1 / 6, 1 / 3, 1 / 3, 1 / 6],
    ),
    "midpoint": Scheme("Point milieu", 2, a=[[1 / 2]], b=[1]),
    "gauss": Scheme(
        "Gauss-Legendre", 4, a=[[1 / 4, 1 / 4 - sqrt(3) / 6], [1 / 4 + sqrt(3) / 6, 1 / 4]], b=[1 / 2, 1 / 2]
    ),
}
