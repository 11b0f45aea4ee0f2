"""A transfer function in canonical form, with its poles, its zeros and its response to a sine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from .. import french
from ..drawn import by_view
from ._zeros import Roots, roots

p = sp.Symbol("p")
RENAMED_P = sp.Symbol("p'")  # a parameter named p, such as the pitch of a screw
DIGITS = 30


def rational(number: sp.Expr) -> sp.Rational:
    return number if number.is_Rational else sp.Rational(str(number.evalf(DIGITS)))


def missing_values(names: Sequence[str]) -> TypeError:
    return TypeError(f"Il manque la valeur de {french.listed(names)} : ajoutez {names[0]}=… dans l'appel.")


@dataclass(frozen=True, repr=False)
class Transfer:
    """H(p) = gain / p**integrators · (1 + n1 p + …) / (1 + d1 p + …), with no common factor left.

    `numerator` and `denominator` hold the coefficients, from the 1 up. `integrators` is the class, which is
    negative if H differentiates. Poles, zeros and pictures need a value for each letter.
    """

    output: str
    input: str
    gain: sp.Expr
    integrators: int
    numerator: tuple[sp.Expr, ...]
    denominator: tuple[sp.Expr, ...]

    @property
    def expression(self) -> sp.Expr:
        """In the symbol p."""
        top, bottom = (
            sp.Add(*(coefficient * p**power for power, coefficient in enumerate(side)))
            for side in (self.numerator, self.denominator)
        )
        return sp.Mul(self.gain, p**-self.integrators, top, 1 / bottom)

    @property
    def order(self) -> int:
        return len(self.denominator) - 1 + max(0, self.integrators)

    @cached_property
    def letters(self) -> set[sp.Symbol]:
        """The parameters that have no value."""
        return sp.Tuple(self.gain, *self.numerator, *self.denominator).free_symbols

    @property
    def constants(self) -> dict[str, sp.Expr]:
        """`tau` for a denominator 1 + τp; `omega0` and `xi` for 1 + 2ξp/ω0 + p²/ω0²; else nothing."""
        if len(self.denominator) == 2:
            return {"tau": self.denominator[1]}
        if len(self.denominator) != 3 or _looks_negative(self.denominator[2]):
            return {}
        _, first, second = self.denominator
        (damping, stiffness), (inertia, same) = sp.fraction(first), sp.fraction(second)
        omega0 = sp.sqrt(1 / second)
        if stiffness == same and not any(map(_looks_negative, sp.Add.make_args(same))):
            return {"omega0": omega0, "xi": damping / sp.sqrt(stiffness * inertia) / 2}
        return {"omega0": omega0, "xi": first * omega0 / 2}

    @cached_property
    def poles(self) -> Roots:
        """In rad/s, the slowest first. A multiple one is repeated."""
        return self._roots(self.denominator, self.integrators)

    @cached_property
    def zeros(self) -> Roots:
        """Likewise."""
        return self._roots(self.numerator, -self.integrators)

    def response(self, omega: Any) -> tuple[Any, Any]:
        """The gain in dB and the phase in degrees, at angular frequencies in rad/s.

        The phase is continuous. It starts from −90° for each integrator, and −180° more if the gain is
        negative. At an undamped resonance it jumps the way that a slight damping would turn it.
        """
        omega, poles, zeros = np.asarray(omega, float), self.poles, self.zeros
        if not (np.isfinite(omega) & (omega > 0)).all():
            raise ValueError(f"La pulsation vaut {omega!s:.50} : donnez des nombres strictement positifs.")
        decades = float(sp.log(abs(self.gain), 10)) if self.gain != 0 else -np.inf
        decibels = 20 * (decades - self.integrators * np.log10(omega))
        degrees = np.full_like(omega, -90.0 * self.integrators - (180 if self.gain < 0 else 0))
        for sign, side in ((1, zeros), (-1, poles)):
            for root in side[side != 0]:
                # 1 − jω/root runs along a straight line from 1, so its angle never wraps round.
                way = root / abs(root)
                real, imaginary = 1 - omega / abs(root) * way.imag, 0.0 - omega / abs(root) * way.real
                with np.errstate(divide="ignore"):
                    decibels = decibels + sign * 20 * np.log10(np.hypot(real, imaginary))
                degrees = degrees + sign * np.degrees(np.arctan2(imaginary, real))
        return decibels, degrees

    def formulas(self) -> list[str]:
        """Lines of LaTeX: the canonical form, in ascending powers, then its constants."""
        return by_view("transfers:formulas", self)

    def bode(self, omega: tuple[float, float] | None = None) -> Any:
        """Gain and phase, with their asymptotes. `omega` sets the ends of the axis, in rad/s."""
        return by_view("transfers:bode", self, omega)

    def pole_map(self) -> Any:
        """Its poles and zeros in the complex plane."""
        return by_view("transfers:pole_map", self.poles, self.zeros)

    def _roots(self, coefficients: Sequence[sp.Expr], at_zero: int) -> Roots:
        if self.letters:
            raise missing_values(sorted(letter.name.rstrip("'") for letter in self.letters))
        return roots([sp.S.Zero] * at_zero + [rational(each) for each in coefficients])

    def __repr__(self) -> str:
        return f"<Fonction de transfert de {self.input} à {self.output}, d'ordre {self.order}>"

    def _repr_latex_(self) -> str:
        return r"$$\begin{gathered}" + r" \\[1ex] ".join(self.formulas()) + r"\end{gathered}$$"


def _looks_negative(value: sp.Expr) -> bool:
    """If its letters are positive."""
    return bool(value.xreplace({x: sp.Dummy(positive=True) for x in value.free_symbols}).is_negative)
