"""Formulas as a textbook sets them. A name holds only letters, digits and underscores, and so no command."""

import re
from collections.abc import Collection

import sympy as sp
from sympy.printing.latex import LatexPrinter

from ...mechanics.printing import symbol_tex

DIGITS = 4
PLAIN_NAME = re.compile(r"[^\W\d_]+\d*(_[^\W_]+)*")


def name_tex(name: str, dotted: bool = False) -> str:
    if PLAIN_NAME.fullmatch(name) and not (dotted and re.search("_d?dot|_0$", name)):
        # The state of 1:v2 is written with the junction's own v₂.
        return re.sub(r"\\mathrm\{([a-zA-Z])(\d+)\}", r"\1_{\2}", symbol_tex(name + "_dot" * dotted))
    bare = name_tex(name) if dotted else r"\mathrm{" + re.sub(r"\W", "", name).replace("_", r"\_") + "}"
    return rf"\dot{{{bare}}}" if dotted else bare


def number_tex(value: float) -> str:
    mantissa, power = f"{value:.{DIGITS - 1}e}".split("e")
    if value == 0 or -3 <= int(power) <= 4:
        return f"{float(f'{value:.{DIGITS}g}') + 0:g}".replace(".", "{,}")
    digits = f"{float(mantissa):g}".replace(".", "{,}")
    return re.sub(r"^(-?)1\\times ", r"\1", rf"{digits}\times 10^{{{int(power)}}}")


def tex(value: sp.Basic, varying: Collection[sp.Symbol] = ()) -> str:
    r"""Each term has its coefficient first, then what it holds of `varying`.

    >>> F, b, m, p = sp.symbols("F b m p")
    >>> print(tex(F - b * p / m, [p]))
    F - \frac{b}{m}\,p
    """
    return _Textbook(set(varying)).doprint(value)


def in_decimals(value: sp.Basic) -> sp.Basic:
    """Fractions give way to decimals, except as exponents."""
    if value.is_Rational:
        return value if value.is_Integer and abs(value) < 1000 else sp.Float(value)
    if value.is_Pow:
        return in_decimals(value.base) ** value.exp
    return value.func(*map(in_decimals, value.args)) if value.args else value


def size_of(value: sp.Basic, most: int) -> int:
    """Its letters and numbers, counted no further than just past `most`."""
    count, waiting = 0, [value]
    while waiting and count <= most:
        waiting += (part := waiting.pop()).args
        count += not part.args
    return count


class _Textbook(LatexPrinter):
    def __init__(self, varying: set[sp.Symbol]) -> None:
        style = {"ln_notation": True, "inv_trig_style": "full", "mat_delim": "(", "mul_symbol": r"\,"}
        super().__init__(style)
        self.varying = varying

    def _print_Symbol(self, symbol: sp.Symbol, style: str = "plain") -> str:
        return name_tex(symbol.name)

    _print_Dummy = _print_Symbol

    def _print_Float(self, number: sp.Float) -> str:
        return number_tex(float(number))

    def _print_Rational(self, number: sp.Rational) -> str:
        """What was typed as 9.81 was read as 981/100."""
        return self._print_Float(number) if _is_decimal(number) else super()._print_Rational(number)

    def _print_Heaviside(self, step: sp.Heaviside, exp: str | None = None) -> str:
        return rf"\operatorname{{step}}\left({self._print(step.args[0])}\right)"  # its own square

    def _as_ordered_terms(self, total: sp.Add, order: str | None = None) -> list[sp.Expr]:
        return sorted(super()._as_ordered_terms(total, order), key=lambda x: x.could_extract_minus_sign())

    def _print_Mul(self, product: sp.Mul) -> str:
        number, rest = product.as_coeff_Mul()
        if _is_decimal(number) and (roots := [x for x in product.args if x.is_Pow and x.is_number]):
            number, rest = (number * sp.Mul(*roots)).evalf(), rest / sp.Mul(*roots)  # √9.81 is 0.3·√109
        if number.is_negative:
            return f"- {self._factor(-number * rest if number != -1 else rest)}"
        if _is_decimal(number) or number.is_Float:
            return rf"{self._print(number)}\,{self._factor(rest)}"
        constant, variable = product.as_independent(*self.varying, as_Add=False)
        if 1 in (constant, variable, sp.numer(constant)) or sp.denom(variable) != 1:
            return super()._print_Mul(product)
        return rf"{self._factor(constant)}\,{self._factor(variable)}"

    def _factor(self, value: sp.Expr) -> str:
        return rf"\left({self._print(value)}\right)" if value.is_Add else self._print(value)


def _is_decimal(number: sp.Expr) -> bool:
    """Whether it reads better so. No digit is lost by it."""
    is_unwieldy = number.is_Rational and (number.q % 10 == 0 or number.q > 16 or abs(number.p) >= 1e5)
    return bool(is_unwieldy) and number == sp.Rational(f"{float(number):.{DIGITS}g}")
