"""What a system's function says of its parameters: each default is in its signature, the rest in `takes`."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, ParamSpec

import sympy as sp

from .. import french
from ..simulation import Parameter, System

Keywords = ParamSpec("Keywords")
Described = partial[Parameter]


def parameter(
    symbol: sp.Symbol, label: str, unit: str, slider: tuple[float, float], *more: Any, **named: Any
) -> Described:
    """A `Parameter` that waits for its value. The other arguments are the same, in the same order."""
    named |= dict(zip(("domain", "increment"), more, strict=False))
    return partial(Parameter, symbol, label, unit, slider=slider, **named)


def takes(*described: Described) -> Callable[[Callable[Keywords, System]], Callable[Keywords, System]]:
    """Describe the keywords of a system's function, in their order, for `help` and for `parameters_of`."""

    def decorate(function: Callable[Keywords, System]) -> Callable[Keywords, System]:
        name, defaults = function.__name__, function.__kwdefaults__ or {}
        if (names := [each.args[0].name for each in described]) != list(defaults):
            raise TypeError(f"{name} prend {list(defaults)} mais décrit {names} : accordez les deux listes.")
        parameters = [each(value) for each, value in zip(described, defaults.values(), strict=True)]

        @wraps(function)
        def checked(*unnamed: Keywords.args, **values: Keywords.kwargs) -> System:
            if unnamed:
                raise TypeError(
                    f"{name} a reçu {unnamed[0]!r:.60} sans nom : nommez chaque paramètre, "
                    f"comme dans {name}({names[0]}={parameters[0].value:g})."
                )
            for keyword in values:
                if keyword not in defaults:
                    raise TypeError(french.unknown(f"Paramètre de {name}", keyword, defaults))
            return function(*unnamed, **values)

        vars(checked).update(parameters=parameters)
        checked.__doc__ = _help(function, parameters)
        return checked

    return decorate


def parameters_of(function: Callable[..., System]) -> Sequence[Parameter]:
    """Those that `takes` describes, each at its default."""
    return vars(function)["parameters"]


def _help(function: Callable[..., System], parameters: Sequence[Parameter]) -> str:
    """The function's summary, its module's conventions, a line a parameter, then the rest of its text."""
    summary, _, rest = (inspect.getdoc(function) or "").partition("\n\n")
    conventions = inspect.getdoc(sys.modules[function.__module__]) or ""
    settings = [f"{p.name} = {p.value:g} {p.unit}" for p in parameters]
    width = max(map(len, settings))
    lines = [f"    {setting:{width}}  {_meaning(p)}" for setting, p in zip(settings, parameters, strict=True)]
    return "\n\n".join([summary, conventions, "\n".join(["Parameters, with their defaults:", *lines]), rest])


def _meaning(described: Parameter) -> str:
    options = ", ".join(f"{rank} = {label}" for rank, label in enumerate(described.options))
    return f"{described.label} ({options})" if options else described.label
