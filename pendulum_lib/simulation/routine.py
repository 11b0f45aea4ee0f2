"""Turn SymPy expressions into a straight-line program, ready to print in any language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Protocol

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from .. import french
from ._overflow import without_overflow
from .codegen import Array, Function, to_numpy

Step = tuple[tuple[sp.Symbol, ...], list[sp.Expr]]
Recipes = dict[str, tuple[tuple[str, ...], list[sp.Expr]]]  # for each name, the step that gives it


class Solve(Protocol):
    """Unknowns that equations define: a `Linear`, or an `Implicit`."""

    @property
    def unknowns(self) -> Sequence[sp.Symbol]: ...

    @property
    def recipes(self) -> Recipes: ...


@dataclass(frozen=True)
class Routine:
    """A function of numbers and arrays that returns a list of numbers.

    `reads` copies arguments into variables. A step with one expression is an assignment; a longer
    one is a linear system, its matrix row by row and then its right-hand side. Every variable is
    renamed, so no name chosen by a user reaches the generated code.
    """

    arguments: tuple[str, ...]
    reads: dict[sp.Symbol, str]
    steps: list[Step]
    returns: list[sp.Expr]

    @cached_property
    def function(self) -> Function:
        return to_numpy(self)

    def __call__(self, *arguments: Any) -> Array:
        return self.function(*arguments)

    def returning(self, returns: Iterable[sp.Expr]) -> "Routine":
        """The routine for other formulas of the same variables, with only the steps that they need."""
        returns, steps = list(returns), []
        needed = {symbol for value in returns for symbol in value.free_symbols}
        for symbols, values in reversed(self.steps):
            if needed.intersection(symbols):
                steps.append((symbols, values))
                needed.update(*(value.free_symbols for value in values))
        reads = {symbol: source for symbol, source in self.reads.items() if symbol in needed}
        return Routine(self.arguments, reads, steps[::-1], returns)

    @property
    def recipes(self) -> dict[sp.Symbol, sp.Expr]:
        """The formula of each variable that an assignment gives."""
        return {symbols[0]: values[0] for symbols, values in self.steps if len(values) == 1}

    def parts(self) -> list[sp.Basic]:
        """Every formula, and every part of one."""
        values = [*(value for _, values in self.steps for value in values), *self.returns]
        return [part for value in values for part in sp.preorder_traversal(value)]

    def depending_on(self, *arguments: str) -> set[sp.Symbol]:
        """The variables that change with these arguments."""
        found = {symbol for symbol, source in self.reads.items() if source.partition("[")[0] in arguments}
        for symbols, values in self.steps:
            if any(value.free_symbols & found for value in values):
                found.update(symbols)
        return found


class Max(sp.Function):
    """Prints as SymPy's own, which compares its arguments at length each time that a formula is rebuilt."""


class Min(sp.Function):
    """As `Max`."""


def routine(
    arguments: Mapping[str, str | Sequence[str]],
    targets: Iterable[sp.Expr],
    definitions: Mapping[str, sp.Expr] | None = None,
    solves: Sequence[Solve] = (),
) -> Routine:
    """Plan the evaluation of `targets`, with only the definitions and the solves that they need.

    `arguments` maps each argument to the name that it holds, or to the names of its entries.
    """
    sources: dict[str, str] = {}
    for argument, names in arguments.items():
        entries = {names: argument} if isinstance(names, str) else {}
        sources |= entries or {name: f"{argument}[{i}]" for i, name in enumerate(names)}
    recipes: Recipes = {name: ((name,), [value]) for name, value in (definitions or {}).items()}
    for solve in solves:
        recipes |= solve.recipes
    variables: dict[str, sp.Symbol] = {}
    steps: list[Step] = []

    def renamed(value: sp.Expr, needed_by: tuple[str, ...]) -> sp.Expr:
        value = as_number(value)
        symbols = sorted(value.free_symbols, key=lambda symbol: symbol.name)
        return _rebuilt(value, tuple((symbol, variable(symbol.name, needed_by)) for symbol in symbols))

    def variable(name: str, needed_by: tuple[str, ...]) -> sp.Symbol:
        if name in needed_by:
            raise ValueError(f"Définition circulaire : {' → '.join((*needed_by, name))}. Utilisez Linear.")
        if name not in variables:
            if name not in sources and name not in recipes:
                raise ValueError(french.unknown("Symbole", name, [*sources, *recipes]))
            names, values = ((name,), []) if name in sources else recipes[name]
            values = [renamed(value, (*needed_by, name)) for value in values]
            for each in names:
                variables[each] = sp.Symbol(f"v{len(variables)}")
            if values:
                steps.append((tuple(variables[each] for each in names), values))
        return variables[name]

    returns = [renamed(target, ()) for target in targets]
    reads = {symbol: sources[name] for name, symbol in variables.items() if name in sources}
    return Routine(tuple(arguments), reads, *_share_subexpressions(steps, returns))


def as_number(value: sp.Expr) -> sp.Expr:
    """A SymPy expression for `value`, a condition counting as 1 or 0. Text is refused, never evaluated."""
    try:
        value = sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(
            f"{value!r} n'est pas une expression : donnez un nombre ou une formule SymPy."
        ) from None
    if functions := value.atoms(AppliedUndef):
        raise TypeError(f"{min(functions, key=str)} est une fonction inconnue : remplacez-la par un symbole.")
    is_condition = isinstance(value, Boolean) and not isinstance(value, sp.Symbol)
    return sp.Piecewise((1, value), (0, True)) if is_condition else value


# These two are cached because a view is planned twice: for JavaScript, then for its still figure.
@lru_cache(maxsize=4096)
def _rebuilt(value: sp.Expr, renaming: tuple[tuple[sp.Symbol, sp.Symbol], ...]) -> sp.Expr:
    if value.has(sp.Max, sp.Min):
        value = value.replace(
            lambda part: isinstance(part, sp.Max | sp.Min),
            lambda part: (Max if isinstance(part, sp.Max) else Min)(*part.args),
        )
    return without_overflow(with_signs(value)).xreplace(dict(renaming))


def with_signs(value: sp.Expr) -> sp.Expr:
    """u/√(k|u|) is 0/0 at zero, unlike √|u| sign(u)/√k."""
    return value.replace(lambda part: part.is_Mul, _signed) if value.has(sp.Abs) else value


def _signed(product: sp.Mul) -> sp.Expr:
    for base, exponent in (factor.as_base_exp() for factor in product.args):
        for size in sp.Mul.make_args(base) if exponent.is_number and -1 <= exponent < 0 else ():
            for way in (1, -1) if isinstance(size, sp.Abs) else ():
                if (u := way * size.args[0]) in product.args:
                    others = product / u / base**exponent * (base / size) ** exponent
                    return others * size ** (exponent + 1) * sp.sign(u)
    return product


@lru_cache(maxsize=1024)
def _cse(*values: sp.Expr) -> tuple[list[tuple[sp.Symbol, sp.Expr]], list[sp.Expr]]:
    return sp.cse(list(values), symbols=sp.numbered_symbols("c"))


def _share_subexpressions(steps: list[Step], returns: list[sp.Expr]) -> tuple[list[Step], list[sp.Expr]]:
    everything = [value for _, values in steps for value in values] + returns
    shared, reduced = _cse(*everything)
    waiting, remaining = dict(shared), iter(reduced)
    ordered: list[Step] = []

    def prepared(values: list[sp.Expr]) -> list[sp.Expr]:
        # A shared term may use a solved unknown, so it is placed just before its first use.
        for symbol in sorted({s for value in values for s in value.free_symbols}, key=str):
            if symbol in waiting:
                ordered.append(((symbol,), prepared([waiting.pop(symbol)])))
        return values

    for symbols, values in steps:
        ordered.append((symbols, prepared([next(remaining) for _ in values])))
    return ordered, prepared(list(remaining))
