"""A bond graph that a student gives as text. It is read by the library, and never run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, wraps
from math import prod
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ._messages import NO_EQUATIONS, UNKNOWN_NAME, WrongAnswer

if TYPE_CHECKING:
    from pendulum_lib.bondgraph import BondGraph

Result = TypeVar("Result")


def reads_graph(function: Callable[[BondGraph], Result]) -> Callable[[str], Result]:
    """Turn a function of a `BondGraph` into a function of its text, which reads each text once.

    What the library refuses, in the text or in `function`, becomes a `WrongAnswer` that gives its reason.
    """
    # Not at the top: the other assignments have no use for SymPy, which is slow to load.
    from pendulum_lib.bondgraph import BondGraph

    @cache
    def outcome(text: str) -> Result | WrongAnswer:
        try:
            return function(BondGraph.parse(text))
        except ValueError as error:
            return WrongAnswer(f"{NO_EQUATIONS} {error}")

    @wraps(function)
    def read(text: str) -> Result:
        if isinstance(result := outcome(text), WrongAnswer):
            raise result.with_traceback(None)
        return result

    return read


def value_of(expression: Any, values: Mapping[str, Any]) -> Any:
    """A SymPy expression at these values, by name. It is far quicker than `subs`, and compiles nothing.

    The values may be arrays if the expression has no other function than powers and `exp`.

    >>> import sympy
    >>> value_of(sympy.sympify("k*x**2/2"), {"k": 4.0, "x": 3.0})
    18.0
    """
    if expression.is_Symbol:
        if expression.name not in values:
            raise WrongAnswer(f" {expression.name} ".join(UNKNOWN_NAME))
        return values[expression.name]
    if expression.is_Rational:
        return expression.p / expression.q
    if operation := _OPERATIONS.get(expression.func.__name__):
        return operation([value_of(term, values) for term in expression.args])
    number = complex(expression.xreplace({name: value_of(name, values) for name in expression.free_symbols}))
    return number if number.imag else number.real


_OPERATIONS: dict[str, Callable[[list[Any]], Any]] = {
    "Add": sum,
    "Mul": prod,
    "Pow": lambda terms: terms[0] ** terms[1],
    "exp": lambda terms: np.exp(terms[0]),
}
