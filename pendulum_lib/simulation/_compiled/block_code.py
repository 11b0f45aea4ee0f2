"""Print a routine as a NumPy function of blocks, which hold several states side by side, one to a column."""

import functools
import sys
from typing import Any

import numpy as np
import sympy as sp

from .._switches import Held
from ..codegen import Function, NumPyPrinter, defined, printed
from ..margins import Strict
from ..routine import Routine
from .kernels import rows, stack


class _Blocks(NumPyPrinter):
    """No branches, no held cells, and only functions that act column by column."""

    def __init__(self, routine: Routine) -> None:
        super().__init__({"strict": True})
        self.constants = {symbol for symbol, source in routine.reads.items() if source.startswith("p")}
        for symbols, values in routine.steps:
            if all(value.free_symbols <= self.constants for value in values):
                self.constants.update(symbols)

    def _print(self, value: Any, **options: Any) -> str:
        if isinstance(value, sp.Expr) and value.is_number:
            number = float(value) if value.is_extended_real else np.nan
            return f"({repr(number).replace('inf', 'numpy.inf').replace('nan', 'numpy.nan')})"
        return super()._print(value, **options)

    def _print_Mul(self, product: sp.Mul) -> str:
        """Constants first, which the compiler then takes out of the loop."""
        factors = sorted(
            product.as_ordered_factors(), key=lambda factor: not factor.free_symbols <= self.constants
        )
        return "(" + "*".join(f"({self._print(factor)})" for factor in factors) + ")"

    def _print_Pow(self, power: sp.Pow, rational: bool = False) -> str:
        base, exponent = power.args
        if exponent == -1:
            return f"(1.0/({self._print(base)}))"
        if exponent.is_Rational and exponent.q <= 2 and exponent < 0:  # one division serves every power
            return self._print_Pow(
                sp.Pow(sp.Symbol(self._print(sp.Pow(base, -1, evaluate=False))), -exponent, evaluate=False)
            )
        if exponent.is_Rational and exponent.q <= 2 and exponent <= 16:
            whole = sp.floor(exponent / 2)
            factors = [f"numpy.square({self._print(sp.Pow(base, whole, evaluate=False))})"] if whole else []
            factors += [f"({self._print(base)})"] * int(exponent - 2 * whole)
            factors += [f"numpy.sqrt({self._print(base)})"] * (not exponent.is_Integer)
            return f"({'*'.join(factors)})"
        return f"numpy.power({self._print(base)}, {self._print(exponent)})"

    def _print_Piecewise(self, value: sp.Piecewise) -> str:
        code = "numpy.nan"
        for branch, test in reversed(value.args):
            code = self._print(branch) if test == sp.true else self._call("where", test, branch, code)
        return code

    def _call(self, name: str, *arguments: Any) -> str:
        return f"numpy.{name}({', '.join(a if isinstance(a, str) else self._print(a) for a in arguments)})"

    def _joined(self, value: sp.Basic, sign: str) -> str:
        return "(" + sign.join(f"({self._print(argument)})" for argument in value.args) + ")"

    def _print_Relational(self, value: sp.Rel) -> str:
        return self._joined(value, value.rel_op)

    def _print_And(self, value: sp.And) -> str:
        return self._joined(value, "&")

    def _print_Or(self, value: sp.Or) -> str:
        return self._joined(value, "|")

    def _print_Not(self, value: sp.Not) -> str:
        return f"(~{self._joined(value, '')})"

    def _print_ITE(self, value: sp.Basic) -> str:
        return self._print(value.to_nnf())

    def _print_Abs(self, value: sp.Abs) -> str:
        return self._call("abs", *value.args)

    def _print_Min(self, value: sp.Min) -> str:
        return functools.reduce(functools.partial(self._call, "minimum"), value.args)

    def _print_Max(self, value: sp.Max) -> str:
        return functools.reduce(functools.partial(self._call, "maximum"), value.args)

    def _print_Held(self, value: Held) -> str:
        return f"({self._print(value.args[1])})"

    _print_Cusp = _print_Held

    def _print_Strict(self, value: Strict) -> str:
        return f"({self._joined(value, '')} - {sys.float_info.min!r})"


def body_of(routine: Routine) -> str:
    """The body of a function of the row t and of the blocks y and p."""
    code = functools.partial(printed, printer=_Blocks(routine), language="NumPy")
    reads = (f"{name} = {source}" for name, source in routine.reads.items() if source[0] != "c")
    lines = ["y, p = rows(y), rows(p)", *reads]
    for unknowns, values in routine.steps:
        entries = [code(value) + " + 0.0*t" * bool(value.is_number) for value in values]
        lines += [f"{unknowns[0]} = {entries[0]}"] if len(values) == 1 else _elimination(unknowns, entries)
    returned = "".join(f"{code(value)}, " for value in routine.returns)
    return "".join(f"\n    {line}" for line in [*lines, f"return stack(t, ({returned}))"])


def _elimination(unknowns: tuple[sp.Symbol, ...], entries: list[str]) -> list[str]:
    """Gauss's elimination with partial pivoting, on a block for each equation."""
    n = len(unknowns)
    lines = [
        f"e{i} = stack(t, ({', '.join(entries[i * n : i * n + n])}, {entries[n * n + i]}))" for i in range(n)
    ]
    for k in range(n):
        for i in range(k + 1, n):
            lines.append(f"swap = numpy.abs(rows(e{i})[{k}]) > numpy.abs(rows(e{k})[{k}])")
            lines.append(f"e{k}, e{i} = numpy.where(swap, e{i}, e{k}), numpy.where(swap, e{k}, e{i})")
        lines += [f"e{i} = e{i} - rows(e{i})[{k}] / rows(e{k})[{k}] * e{k}" for i in range(k + 1, n)]
    for i in reversed(range(n)):
        known = "".join(f" - rows(e{i})[{j}] * {unknowns[j]}" for j in range(i + 1, n))
        lines.append(f"{unknowns[i]} = (rows(e{i})[{n}]{known}) / rows(e{i})[{i}]")
    return lines


def of_blocks(body: str, name: str = "function") -> Any:
    return defined(name, ("t", "y", "p"), body, rows=rows, stack=stack, __name__=__name__)


def to_blocks(routine: Routine) -> Function:
    """A NumPy function of (t, y, p) with a column for each time, whichever of them the routine reads."""
    return of_blocks(body_of(routine))
