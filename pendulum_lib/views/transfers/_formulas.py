"""A transfer function as it is written in class: constant terms of 1, and ascending powers of p."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from ... import french
from ...bondgraph.transfer import RENAMED_P, Transfer
from ...mechanics.printing import latex, symbol_tex

DIGITS = 4
LONGEST_INLINE = 12  # letters in all the coefficients: more would not fit a phone
WIDEST = 28  # characters of a line that a phone shows whole
UNSEEN = re.compile(r"\\(left|right|[,;])|[{}^_ ]")
TERM_END = re.compile(r"(?:(?<=\\,p)|(?<=[+-] p)|(?<=p\^\{\d\})|(?<=p\^\{\d\d\})) (?=[+-] )")
UNITS = {"tau": "s", "omega0": "rad/s", "xi": ""}
EXPONENT = re.compile("\u00a0×\u00a010(.+)")
LOWERED = {raised: plain for plain, raised in french.RAISED.items()}


def formulas(transfer: Transfer) -> list[str]:
    if not transfer.letters:
        return _in_numbers(transfer)
    sides, gain, lines = [transfer.numerator, transfer.denominator], transfer.gain, []
    if sum(each.count(sp.Symbol) for each in (gain, *sides[0], *sides[1])) > LONGEST_INLINE:
        taken = {symbol_tex(letter.name) for letter in transfer.letters}

        def named(name: str, value: sp.Expr) -> sp.Expr:
            while symbol_tex(name) in taken:
                name = name[0] + name
            lines.extend([] if value.is_Atom else [f"{symbol_tex(name)} = {latex(value)}"])
            return value if value.is_Atom else sp.Symbol(name)

        gain = named("H0", gain)
        sides = [
            tuple(named(f"{letter}{power}", each) for power, each in enumerate(side))
            for letter, side in zip("nd", sides, strict=True)
        ]
    top, bottom = ([_polynomial(side)] * (len(side) > 1) for side in sides)
    lines += [f"{symbol_tex(name)} = {latex(value)}" for name, value in transfer.constants.items()]
    if RENAMED_P in transfer.letters:
        lines.append(r"p' = p \text{ du graphe}")
    return [*_fitted(gain, transfer.integrators, top, bottom), *lines]


def root_formulas(roots: Iterable[complex]) -> list[str]:
    """A line for each real root, with its time constant, and for each pair, with ω0 and ξ."""
    lines = []
    for root, count in Counter(root for root in roots if root.imag >= 0).items():
        if root.imag:
            real = _number(root.real) if root.real else ""
            constants = {"omega0": abs(root), "xi": -root.real / abs(root)}
            line = rf"{real} \pm {_number(root.imag)}\,\mathrm{{j}}"
        else:
            line, constants = _number(root.real), {"tau": 1 / abs(root)} if root else {}
        line += rf" \text{{ ({count} fois)}}" * (count > 1)
        lines.append(line + (rf" \quad ({_constants(constants)})" if constants else ""))
    return lines


def _in_numbers(transfer: Transfer) -> list[str]:
    """Factored into first and second orders."""
    top, bottom = (
        [
            _polynomial(_factor(root)) if count == 1 else f"({_polynomial(_factor(root))})^{{{count}}}"
            for root, count in Counter(root for root in roots if root and root.imag >= 0).items()
        ]
        for roots in (transfer.zeros, transfer.poles)
    )
    lines = _fitted(transfer.gain, transfer.integrators, top, bottom)
    if transfer.constants:
        lines.append(_constants(transfer.constants))
    if len(transfer.denominator) > 3 or len(bottom) > 1:
        lines += [f"p_{{{rank}}} = {line}" for rank, line in enumerate(root_formulas(transfer.poles), 1)]
    return lines


def _factor(root: complex) -> list[sp.Expr]:
    inverse = 1 / root
    coefficients = (-2 * inverse.real, abs(inverse) ** 2) if root.imag else (-inverse.real,)
    return [sp.S.One, *(sp.Float(each) if each else sp.S.Zero for each in coefficients)]


def _fitted(gain: sp.Expr, integrators: int, top: list[str], bottom: list[str]) -> list[str]:
    """The quotient. A side that is too wide for a phone gets a name, and lines of its own."""
    sides, lines = [], []
    for name, factors in (("N(p)", top), ("D(p)", bottom)):
        if len(factors) == 1 and not factors[0].startswith("("):
            parts, joint = TERM_END.split(factors[0]), ""
        else:
            parts, joint = list(map(_bracketed, factors)), r"\times "
        if len(parts) < 2 or _width("".join(parts)) <= WIDEST:
            sides.append(factors)
            continue
        sides.append([name])
        lines.append(f"{name} = {parts[0]}")
        for part in parts[1:]:
            if _width(lines[-1] + part) <= WIDEST + len(name):
                lines[-1] += f" {part}"
            else:
                lines.append(f"{{}}{joint}{part}")
    return [_quotient(gain, integrators, *sides), *lines]


def _width(tex: str) -> int:
    """Roughly, in characters."""
    return len(re.sub(r"\\[a-zA-Z]+", "x", UNSEEN.sub("", tex)))


def _bracketed(factor: str) -> str:
    return factor if factor.startswith(("(", "N(p)", "D(p)")) else rf"\left({factor}\right)"


def _quotient(gain: sp.Expr, integrators: int, top: list[str], bottom: list[str]) -> str:
    """`top` and `bottom` are factors."""
    sign, size = _signed(gain)
    above, below = [_power(-integrators)], [_power(integrators)]
    front = ""
    if gain.is_number or sp.denom(gain) == 1:
        above.insert(0, "" if size == "1" else size)
    else:
        front = size + r"\,"
    numerator, denominator = _product(above, top), _product(below, bottom)
    if denominator == "1":
        return "H(p) = " + sign + _product(["" if size == "1" else size, _power(-integrators)], top)
    return rf"H(p) = {sign}{front}\frac{{{numerator}}}{{{denominator}}}"


def _product(monomials: list[str], sums: list[str]) -> str:
    monomials = [each for each in monomials if each]
    if monomials or len(sums) > 1:
        sums = list(map(_bracketed, sums))
    return r"\,".join(monomials + sums) or "1"


def _polynomial(coefficients: Sequence[sp.Expr]) -> str:
    text = "1"
    for power, coefficient in enumerate(coefficients):
        if power and coefficient != 0:
            sign, size = _signed(coefficient)
            text += f" {sign or '+'} {_product(['' if size == '1' else size, _power(power)], [])}"
    return text


def _signed(value: sp.Expr) -> tuple[str, str]:
    """Its sign, and the rest as a factor."""
    is_negative = bool(value < 0) if value.is_number else value.could_extract_minus_sign()
    size = -value if is_negative else value
    text = _number(size) if size.is_number else latex(size)
    return "-" * is_negative, rf"\left({text}\right)" if size.is_Add and not size.is_number else text


def _power(exponent: int) -> str:
    return "" if exponent < 1 else "p" if exponent == 1 else f"p^{{{exponent}}}"


def _constants(values: dict[str, Any]) -> str:
    return r" \;;\; ".join(
        f"{symbol_tex(name)} = {_number(value)}" + rf"\ \text{{{UNITS[name]}}}" * bool(UNITS[name])
        for name, value in values.items()
    )


def _number(value: Any) -> str:
    text = french.number(float(value), digits=DIGITS).replace(",", "{,}").replace("−", "-")
    return EXPONENT.sub(lambda power: rf" \times 10^{{{power[1].translate(LOWERED)}}}", text)
