"""The named quantities of a system. Values are in SI units; symbols are told apart by name alone."""

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp

from .. import french

t = sp.Symbol("t")

# (SI unit, unit on screen): how many of the second make one of the first.
CONVERSIONS = {
    ("rad", "°"): 180 / math.pi,
    ("rad/s", "°/s"): 180 / math.pi,
    ("rad/s", "tr/min"): 30 / math.pi,
    ("rad", "tr"): 1 / math.tau,
    ("m/s", "km/h"): 3.6,
    ("kg", "g"): 1e3,
    ("kg", "t"): 1e-3,
    ("m²", "cm²"): 1e4,
    ("m³", "L"): 1e3,
    ("m³/s", "L/min"): 6e4,
    ("Pa", "bar"): 1e-5,
    ("", "%"): 100.0,
}
PREFIXES = {"M": 1e-6, "k": 1e-3, "c": 1e2, "m": 1e3, "µ": 1e6, "n": 1e9}


def as_real(value: Any) -> float | None:
    """A real number of Python, NumPy or SymPy as a float, and None for anything else."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    exact = isinstance(value, sp.Expr) and value.is_number and value.is_extended_real
    if isinstance(value, bool) or not (isinstance(value, Real) or exact):
        return None
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


@dataclass(frozen=True)
class Domain:
    """The values that make physical sense. The bounds belong to it unless `strict`."""

    low: float = -math.inf
    high: float = math.inf
    strict: bool = False

    def __contains__(self, value: float) -> bool:
        return self.low < value < self.high if self.strict else self.low <= value <= self.high

    def remedy(self, unit: str, factor: float = 1.0) -> str:
        """What to give instead, with the bounds multiplied by `factor` and written in `unit`."""
        low, high = french.number(self.low * factor, unit), french.number(self.high * factor, unit)
        strictly, or_equal = ("strictement ", "") if self.strict else ("", " ou égale")
        if self.high == math.inf and self.low == 0:
            return "donnez une valeur " + ("strictement positive" if self.strict else "positive ou nulle")
        if self.high == math.inf:
            return f"donnez une valeur {strictly}supérieure{or_equal} à {low}"
        if self.low == -math.inf:
            return f"donnez une valeur {strictly}inférieure{or_equal} à {high}"
        return f"donnez une valeur {strictly}comprise entre {low} et {high}"


POSITIVE = Domain(0, strict=True)
NON_NEGATIVE = Domain(0)


@dataclass(frozen=True)
class Quantity:
    """A symbol with its French label (« longueur de la tige 1 ») and its SI unit.

    Widgets show it in `shown_in` (« ° », « tr/min », « kN »…) and typeset it as `tex`, if given.
    """

    symbol: sp.Symbol
    label: str
    unit: str
    _: KW_ONLY
    shown_in: str | None = None
    tex: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.symbol, sp.Symbol):
            raise TypeError(f"« {self.symbol} » n'est pas un symbole : créez-le avec sympy.symbols.")
        self.shown_factor()

    @property
    def name(self) -> str:
        return self.symbol.name

    def shown_factor(self) -> float:
        """What to multiply an SI value by to show it."""
        if self.shown_in in (None, self.unit):
            return 1.0
        factors = {shown: factor for (unit, shown), factor in CONVERSIONS.items() if unit == self.unit}
        # A prefix would have to be raised to the power in « cm² », and « kg » has one already.
        if self.unit and self.unit[1:2] not in ("²", "³") and not self.unit.startswith("kg"):
            factors |= {prefix + self.unit: factor for prefix, factor in PREFIXES.items()}
        if self.shown_in not in factors:
            raise ValueError(french.unknown(f"Unité d'affichage de {self.name}", self.shown_in, factors))
        return factors[self.shown_in]


@dataclass(frozen=True)
class Parameter(Quantity):
    """A constant or an initial condition.

    A value outside `slider` is accepted, one outside `domain` refused. The slider moves by
    `increment`, by default a round two-hundredth of its range. With `options`, the value is the rank of
    one of these labels, and the widget shows them as buttons.
    """

    value: float
    slider: tuple[float, float]
    domain: Domain = Domain()
    increment: float | None = None
    options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "value", self.checked(self.value))
        low, high = self.slider
        if not (low < high and low in self.domain and high in self.domain):
            raise ValueError(
                f"Le curseur de {self.name} va de {french.number(low)} à {french.number(high)} : "
                "donnez deux bornes croissantes, prises dans son domaine."
            )

    def checked(self, value: Any) -> float:
        """Return `value` as a float, or say why this parameter cannot take it."""
        subject = f"Le paramètre {self.name} ({self.label})"
        if as_real(value) is None:
            raise TypeError(f"{subject} vaut {value!r} : donnez un nombre réel, en unités SI, comme 1.5.")
        value = as_real(value)
        if not math.isfinite(value):
            raise ValueError(f"{subject} vaut {french.number(value)} : donnez un nombre fini.")
        if self.options and value not in range(len(self.options)):
            raise ValueError(
                f"{subject} vaut {french.number(value)} : donnez un rang, de 0 à {len(self.options) - 1}."
            )
        if value not in self.domain:
            raise ValueError(
                f"{subject} vaut {french.number(value, self.unit)} : {self.domain.remedy(self.unit)}."
            )
        return value


@dataclass(frozen=True)
class State(Quantity):
    """An integrated variable. `initial` depends on the parameters.

    Its error is measured against the greatest size that it has had, or `scale` if that is less.
    """

    initial: sp.Expr
    scale: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < (as_real(self.scale) or 0) < math.inf:
            raise ValueError(
                f"L'échelle de {self.name} vaut {self.scale} : donnez un nombre strictement positif."
            )


@dataclass(frozen=True)
class Output(Quantity):
    """A function of time, state and parameters. With no `value`, each mode defines its symbol."""

    value: sp.Expr | None = None


@dataclass(frozen=True)
class Result(Quantity):
    """A function of the parameters alone: one expression, or a tuple of them for a vector."""

    value: sp.Expr | tuple[sp.Expr, ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.value, list | sp.MatrixBase):
            object.__setattr__(self, "value", tuple(self.value))

    @property
    def components(self) -> tuple[sp.Expr, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)


@dataclass(frozen=True)
class Condition:
    """A relation that the parameters must satisfy together, and the French sentence that asks for it."""

    holds: sp.Basic
    message: str
