"""The letters of a formula that no system and no `Parameter` declares."""

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from .. import french
from ..authoring.formulas import by_name, expression, value
from ..simulation import Parameter, Result, System

RANGE = (0.2, 3.0)  # wide enough for any letter to exceed another, and for an angle to be obtuse


@dataclass(frozen=True)
class Letters:
    """What a question's author left unsaid."""

    allowed: list[str]
    added: list[Parameter]  # one for each letter that nothing declares
    bindings: Mapping[str, Any]  # the author's model, or else the answer itself
    unitless: bool


def letters_of(
    id: str,
    answer: str,
    *,
    symbols: str,
    units: Mapping[str, str],
    ranges: Mapping[str, tuple[float, float]],
    system: System | None,
    given: Sequence[Parameter | Result],
    model: Mapping[str, Any] | None,
) -> Letters:
    asked, written = (expression(answer.split("=")[rank]) for rank in (0, -1))
    unit_of = {name: unit for names, unit in units.items() for name in names.split()}
    declared = {quantity.name for quantity in given} | (_names_of(system) if system else set())
    for name in sorted(unit_of.keys() & declared):
        raise ValueError(f"Dans {id}, {name} a déjà son unité : retirez cette lettre de units.")
    used = sorted(names_in(written) - {"pi"}, key=lambda name: (name.lower(), name))
    allowed = symbols.split() or list(dict.fromkeys([*unit_of, *used]))
    if not allowed:
        raise ValueError(f"« {answer} » n'a aucune lettre : donnez celles de l'énoncé, symbols=\"m g\".")
    if "=" not in answer or names_in(asked) <= set(allowed):
        raise ValueError(f"Rien ne relie « {answer} » au modèle : écrivez « grandeur = formule ».")

    if system:  # any other letter is a slip, which the system will name
        return Letters(allowed, _parameters(id, unit_of, unit_of, ranges), model or {}, unitless=False)
    if model is None and isinstance(asked, ast.Name) and not any(isinstance(q, Result) for q in given):
        model = {asked.id: value(written, {})}
    bound = [by_name(formula) for name, formula in (model or {}).items() if name in names_in(asked)]
    hidden = sorted(symbol.name for formula in bound for symbol in formula.free_symbols)
    timeless = [name for name in allowed if name != "t"]
    lacking = [name for name in timeless if name not in declared and name not in unit_of]
    if lacking and lacking != timeless:
        raise ValueError(
            f"Dans {id}, il manque l'unité de {french.listed(lacking)} : complétez units, "
            'avec "" pour un nombre sans dimension.'
        )
    names = [name for name in dict.fromkeys([*allowed, *unit_of, *hidden]) if name not in declared]
    return Letters(allowed, _parameters(id, names, unit_of, ranges), model or {}, unitless=bool(lacking))


def of_either_sign(answer: ast.expr, unranged: Collection[str], positive: bool) -> set[str]:
    """The letters whose sign a right answer may not assume. A positive result is made of positive data."""
    if not positive:
        return set(unranged)
    formula = value(answer, {name: sp.Symbol(name, real=True) for name in unranged})
    return {symbol.name for bars in formula.atoms(sp.Abs) for symbol in bars.free_symbols} & set(unranged)


def names_in(node: ast.expr) -> set[str]:
    called = {id(call.func) for call in ast.walk(node) if isinstance(call, ast.Call)}
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and id(name) not in called}


def _names_of(system: System) -> set[str]:
    return {q.name for q in (*system.parameters, *system.states, *system.outputs, *system.declared_results)}


def _parameters(
    id: str, names: Iterable[str], units: Mapping[str, str], ranges: Mapping[str, tuple[float, float]]
) -> list[Parameter]:
    parameters = []
    for name in names:
        if name == "t":  # every model has its time
            continue
        bounds = ranges.get(name, RANGE)
        if len(bounds) != 2 or not bounds[0] < bounds[1]:
            raise ValueError(f"La plage de {name} vaut {bounds} dans {id} : donnez (minimum, maximum).")
        parameters.append(Parameter(sp.Symbol(name), "", units.get(name, ""), sum(bounds) / 2, bounds))
    return parameters
