"""The methods that `simulate` and a player offer. One with a fixed step is a Runge-Kutta table."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import Any

from .. import french
from .quantities import as_real

ADAPTIVE = "adaptive"
MAX_STEPS = 2_000_000


@dataclass(frozen=True)
class Scheme:
    """y ← y + h Σ bᵢ kᵢ, where kᵢ = f(t + cᵢ h, y + h Σ aᵢⱼ kⱼ) and cᵢ = Σ aᵢⱼ."""

    label: str
    order: int
    a: list[list[float]]
    b: list[float]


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
    elif not 0 < (as_real(step) or 0) < inf:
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
