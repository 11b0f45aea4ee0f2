"""Print a routine as a NumPy function or as a JavaScript one. In both, an undefined value is NaN."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.printing.codeprinter import CodePrinter, PrintMethodNotImplementedError
from sympy.printing.jscode import JavascriptCodePrinter
from sympy.printing.numpy import SciPyPrinter

from .routine import Routine

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Function = Callable[..., Array]


class NumPyPrinter(SciPyPrinter):
    def _print_Float(self, value: sp.Float) -> str:
        return repr(float(value))

    def _print_ComplexInfinity(self, _: sp.Expr) -> str:
        return "numpy.nan"

    def _print_Shift(self, value: sp.Function) -> str:
        return f"numpy.maximum({self.stringify(value.args, ', ')})"

    def _print_Fold(self, value: sp.Function) -> str:
        return f"numpy.abs({self._print(value.args[0])})"


class _Scalars(NumPyPrinter):
    """On single numbers, Python's own branches are fifty times as fast as NumPy's."""

    def _print_Held(self, value: sp.Function) -> str:
        cell, surface = map(self._print, value.args)
        return f"({cell} if {cell} == {cell} else {surface})"

    _print_Cusp = _print_Held

    def _print_Piecewise(self, value: sp.Piecewise) -> str:
        branches = (
            f"float64({self._print(branch)}) if {self._print(test)} else " for branch, test in value.args
        )
        return f"({''.join(branches)}numpy.nan)"

    def _print_Relational(self, value: sp.Rel) -> str:
        return f"({self._print(value.lhs)} {value.rel_op} {self._print(value.rhs)})"


class _JavaScript(JavascriptCodePrinter):
    def _print_Float(self, value: sp.Float) -> str:
        return repr(float(value))

    def _print_NaN(self, _: sp.Expr) -> str:
        return "NaN"

    _print_ComplexInfinity = _print_NaN

    def _print_BooleanTrue(self, _: sp.Basic) -> str:
        return "true"

    def _print_BooleanFalse(self, _: sp.Basic) -> str:
        return "false"

    def _print_Piecewise(self, value: sp.Piecewise) -> str:
        branches = "".join(f"({self._print(test)})?({self._print(branch)}):" for branch, test in value.args)
        return f"({branches}NaN)"

    def _print_Held(self, value: sp.Function) -> str:
        cell, surface = map(self._print, value.args)
        return f"({cell}==={cell}?{cell}:{surface})"

    _print_Cusp = _print_Held

    def _print_Shift(self, value: sp.Function) -> str:
        return f"Math.max({self.stringify(value.args, ', ')})"

    def _print_Fold(self, value: sp.Function) -> str:
        return f"Math.abs({self._print(value.args[0])})"


def to_numpy(routine: Routine) -> Function:
    """Compile `routine`. Its array arguments must be NumPy arrays, for which 1/0 is not an exception."""
    import scipy.special

    lines = [f"{symbol} = float64({source})" for symbol, source in routine.reads.items()]
    printer = _Scalars if "c" in routine.arguments else NumPyPrinter
    steps, returns = _printed(routine, printer({"strict": True}), "NumPy")
    lines += [f"{left} = {right}" for left, right in steps]
    body = "".join(f"\n    {line}" for line in [*lines, f"return real({returns})"])
    scope: dict[str, Any] = {"numpy": np, "scipy": scipy, "functools": functools}
    scope |= {"float64": np.float64, "solve": solve, "real": _real}
    exec(f"def function({', '.join(routine.arguments)}):{body}", scope)
    return scope["function"]


def to_javascript(routine: Routine) -> str:
    """The source of an arrow function, which expects `solve` in its scope."""
    steps, returns = _printed(routine, _JavaScript({"strict": True}), "JavaScript")
    assignments = ",".join(f"{left}={right}" for left, right in [*routine.reads.items(), *steps])
    declarations = f"const {assignments};" if assignments else ""
    return f"({','.join(routine.arguments)})=>{{{declarations}return {returns}}}"


def printed(value: sp.Expr, printer: CodePrinter, language: str) -> str:
    try:
        return printer.doprint(value)
    except PrintMethodNotImplementedError:
        names = ", ".join(sorted({type(call).__name__ for call in value.atoms(sp.Function)})) or value
        raise ValueError(
            f"Une formule ne se traduit pas en {language} ({names}) : "
            "récrivez-la avec des fonctions élémentaires."
        ) from None


def _printed(routine: Routine, printer: CodePrinter, language: str) -> tuple[list[tuple[str, str]], str]:
    code = functools.partial(printed, printer=printer, language=language)

    def listed(values: Any) -> str:
        return f"[{','.join(map(code, values))}]"

    steps = [
        (str(symbols[0]), code(values[0]))
        if len(values) == 1
        else (listed(symbols), f"solve({listed(values[: -len(symbols)])},{listed(values[-len(symbols) :])})")
        for symbols, values in routine.steps
    ]
    return steps, listed(routine.returns)


def _real(values: list[complex]) -> Array:
    array = np.array(values)
    if array.dtype.kind == "c":
        array = np.where(array.imag == 0, array.real, np.nan)
    return array.astype(float, copy=False)


def solve(matrix: Any, vector: Any) -> Array:
    n = len(vector)
    try:
        return np.linalg.solve(np.array(matrix, dtype=float).reshape(n, n), np.array(vector, dtype=float))
    except np.linalg.LinAlgError:
        return np.full(n, np.nan)
