"""Print a routine as a NumPy function, in which an undefined value is NaN."""

import functools
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray
from sympy.printing.codeprinter import CodePrinter, PrintMethodNotImplementedError
from sympy.printing.numpy import SciPyPrinter

if TYPE_CHECKING:
    from .routine import Routine

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Function = Callable[..., Array]


class NumPyPrinter(SciPyPrinter):
    def _print_Float(self, value: sp.Expr) -> str:
        return repr(float(value))

    _print_GoldenRatio = _print_Float

    def _print_Pi(self, _: sp.Expr) -> str:
        return "numpy.pi"  # not SciPy's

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


def to_numpy(routine: "Routine") -> Function:
    """Compile `routine`. Its array arguments must be NumPy arrays, for which 1/0 is not an exception."""
    printer = _Scalars if "c" in routine.arguments else NumPyPrinter
    return _function(routine, printer({"strict": True}), solve=solve, real=_real)


def to_columns(routine: "Routine") -> Function:
    """Compile a routine of (t, y, p) for many times at once: y and the result have a column for each."""
    function = _function(routine, NumPyPrinter({"strict": True}), solve=_solve_columns, real=list)

    def columns(t: Array, y: Array, p: Array) -> Array:
        values = function(t, y, np.broadcast_to(p[:, None], (len(p), len(t))))
        return _real([np.broadcast_to(value, len(t)) for value in values])

    return columns


def _function(routine: "Routine", printer: CodePrinter, **helpers: Any) -> Function:
    steps, returns = statements(routine, printer, "NumPy")
    lines = [f"{symbol} = float64({source})" for symbol, source in routine.reads.items()]
    lines += [*(f"{left} = {right}" for left, right in steps), f"return real({returns})"]
    body = "".join(f"\n    {line}" for line in lines)
    return defined("function", routine.arguments, body, float64=np.float64, **helpers)


def defined(name: str, arguments: Iterable[str], body: str, /, **helpers: Any) -> Function:
    """The function with this printed body. SciPy is loaded only if it calls a special function."""
    from . import _roots

    scope: dict[str, Any] = {"numpy": np, "functools": functools, "roots": _roots, **helpers}
    if special := re.search(r"scipy\.[\w.]+", body):
        try:
            import scipy.special
        except ImportError:
            raise ValueError(
                f"Une formule appelle {special[0]}, et SciPy est absent : "
                "installez-le, ou récrivez-la avec des fonctions élémentaires."
            ) from None
        scope["scipy"] = scipy
    exec(f"def {name}({', '.join(arguments)}):{body}", scope)
    return scope[name]


def printed(value: sp.Expr, printer: CodePrinter, language: str) -> str:
    try:
        return printer.doprint(value)
    except PrintMethodNotImplementedError:
        names = ", ".join(sorted({type(call).__name__ for call in value.atoms(sp.Function)})) or value
        raise ValueError(
            f"Une formule ne se traduit pas en {language} ({names}) : "
            "récrivez-la avec des fonctions élémentaires."
        ) from None


def statements(routine: "Routine", printer: CodePrinter, language: str) -> tuple[list[tuple[str, str]], str]:
    """The two sides of each step, then the list returned. A linear system calls `solve`."""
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


def _real(values: list[Any]) -> Array:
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


def _solve_columns(matrix: Any, vector: Any) -> list[Array]:
    """Gauss and Jordan's elimination, with partial pivoting. NumPy's solver is slow on many small systems."""
    n, entries = len(vector), np.broadcast_arrays(*matrix, *vector)
    rows = [np.array([*entries[i * n : i * n + n], entries[n * n + i]], dtype=float) for i in range(n)]
    for k in range(n):
        for i in range(k + 1, n):
            swap = abs(rows[i][k]) > abs(rows[k][k])
            rows[k], rows[i] = np.where(swap, rows[i], rows[k]), np.where(swap, rows[k], rows[i])
        pivot = rows[k] / rows[k][k]
        rows = [pivot if i == k else row - row[k] * pivot for i, row in enumerate(rows)]
    return [row[n] for row in rows]
