"""Unknowns that nonlinear equations define, as steps of a routine. `_roots.py` finds their values."""

import zlib
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, reduce

import sympy as sp
from sympy.printing.codeprinter import CodePrinter

from ._overflow import Shift
from ._roots import STRICTLY
from ._switches import Fold, Steep
from .codegen import NumPyPrinter
from .loops import Item, assignments
from .routine import Recipes, Routine, routine, with_signs
from .tuning import ROOT_APART, ROOT_NUDGE, ROUNDING

TINY = sp.Float(1e-300)  # keeps the slope of a square root finite at zero


@dataclass(frozen=True)
class Implicit:
    """Symbols that cancel the `residuals`, which are continuous. They are solved for at each evaluation.

    Each residual goes with the unknown of the same rank. `rising` is 1 if each is known to rise with its own
    when the others follow, and 2 if strictly: that spares the search for a second root. A run stops with the
    first of the `faults` where there is no root, and with the second where there are several.
    """

    unknowns: Sequence[sp.Symbol]
    residuals: Sequence[sp.Expr]
    faults: tuple[str, str]
    rising: sp.Expr = sp.S.Zero

    @property
    def verdict(self) -> sp.Symbol:
        """0, or the rank of the fault from 1."""
        return sp.Symbol(f"#verdict {self.unknowns[0]}")

    @cached_property
    def recipes(self) -> Recipes:
        found, call = sp.Symbol(f"#root {self.unknowns[0]}"), root(self.unknowns, self.residuals, self.rising)
        values = {found: call, self.verdict: Item(found, len(self.unknowns))}
        for i, unknown in enumerate(self.unknowns):
            values[unknown] = (Steep if _has_flat_law(call.residuals, call.unknowns[i]) else Item)(found, i)
        return {symbol.name: ((symbol.name,), [value]) for symbol, value in values.items()}


class Root(sp.Function):
    """The list of the `unknowns`, then the verdict. Its arguments are `rising`, then what is `given`."""

    unknowns: Sequence[sp.Symbol]
    given: Sequence[sp.Symbol]
    residuals: Sequence[sp.Expr]
    equations: Routine
    remembers: bool
    is_number = False

    def tangent(self, found: sp.Symbol, changes: Sequence[sp.Expr]) -> list[sp.Expr]:
        """The linear system that the change of the unknowns obeys, for these changes of the arguments."""
        at = {x: Item(found, i) + ROOT_NUDGE for i, x in enumerate(self.unknowns)}
        at |= dict(zip(self.given, self.args[1:], strict=True))
        moves = [(a, change) for a, change in zip(self.given, changes[1:], strict=True) if change != 0]

        def slope(residual: sp.Expr, by: sp.Symbol) -> sp.Expr:
            return _slope(residual, by).replace(sp.Abs, Fold).xreplace(at)

        matrix = [slope(residual, x) for residual in self.residuals for x in self.unknowns]
        return [*matrix, *(-sp.Add(*(slope(each, a) * da for a, da in moves)) for each in self.residuals)]

    def _call(self, printer: CodePrinter, function: str) -> str:
        key = zlib.crc32(function.encode()) if self.remembers else 0
        return f"root({key},{len(self.unknowns)},{function},[{printer.stringify(self.args, ',')}])"

    def _numpycode(self, printer: CodePrinter) -> str:
        body = assignments(self.equations, _Inner({"strict": True}), "", ":=")
        return "roots." + self._call(printer, f"lambda x,a:({body},)[-1]")

    def _javascript(self, printer: CodePrinter) -> str:
        return self._call(
            printer, f"(x,a)=>{{const {assignments(self.equations, printer, '', '=')};return b}}"
        )


class _Inner(NumPyPrinter):
    def _print_Fold(self, value: sp.Function) -> str:
        return f"abs({self._print(value.args[0])})"  # on one number, NumPy's is ten times slower


def root(unknowns: Sequence[sp.Symbol], residuals: Sequence[sp.Expr], rising: sp.Expr | None = None) -> Root:
    """Without `rising`, the root is sought from zero each time, and the first one found will do."""
    x, given = sp.symbols(f"#x:{len(unknowns)}"), dict[sp.Expr, sp.Symbol]()
    renamed = (with_signs(each).xreplace(dict(zip(unknowns, x, strict=True))) for each in residuals)
    rows = [_hoisted(_spread(each, set(x)), set(x), given) for each in renamed]
    a = list(given.values())
    fields = {"unknowns": x, "given": a, "residuals": rows, "equations": _equations(rows, x, a)}
    kind = type("Root", (Root,), fields | {"remembers": rising is not None})
    return kind(STRICTLY if rising is None else rising, *given, evaluate=False)


def _spread(value: sp.Expr, unknowns: Set[sp.Symbol]) -> sp.Expr:
    """With constant factors inside the sums, so that the leaks of two blocked diodes cancel exactly."""
    if value.is_Add:
        return sp.Add(*(_spread(term, unknowns) for term in value.args))
    factor, rest = value.as_independent(*unknowns, as_Add=False)
    return sp.Add(*(_spread(factor * term, unknowns) for term in rest.args)) if rest.is_Add else value


def _hoisted(value: sp.Expr, unknowns: Set[sp.Symbol], given: dict[sp.Expr, sp.Symbol]) -> sp.Expr:
    """What holds no unknown is computed once, outside, where the integrator sees its jumps."""
    if value.is_Number or value in unknowns:
        return value
    if unknowns.isdisjoint(value.free_symbols):
        return given.setdefault(value, sp.Symbol(f"#a{len(given)}"))
    parts = value.args
    if value.is_Add or value.is_Mul:
        fixed = value.func(*(part for part in parts if unknowns.isdisjoint(part.free_symbols)))
        parts = (fixed, *(part for part in parts if not unknowns.isdisjoint(part.free_symbols)))
    hoisted = [_hoisted(part, unknowns, given) for part in parts]
    return _step(hoisted[0]) if isinstance(value, sp.Heaviside) else value.func(*hoisted)


def _equations(residuals: Sequence[sp.Expr], x: Sequence[sp.Symbol], a: Sequence[sp.Symbol]) -> Routine:
    rows, tops = [], {}
    for rank, residual in enumerate(residuals):
        # A sum of exponentials is divided by the greatest of them, or it would vanish with them all.
        terms = sp.Add.make_args(residual)
        growths = [each for term in terms for each in sp.Mul.make_args(term) if isinstance(each, sp.exp)]
        if len(terms) > 1 and all(
            sum(each in growths for each in sp.Mul.make_args(term)) == 1 for term in terms
        ):
            tops[f"top{rank}"] = reduce(Shift, (each.exp for each in growths))
            top = sp.Symbol(f"top{rank}")
            residual = residual.xreplace({each: sp.exp(each.exp - top) for each in growths})
        rows.append(residual)
    slopes = [_slope(row, each) for row in rows for each in x]
    # At zero, sign(x)·√|x| is steep, and not flat.
    squares = {sign**2: sp.S.One for sign in sp.Tuple(*slopes).atoms(sp.sign)}
    slopes = [slope.xreplace(squares) for slope in slopes]
    arguments = {"x": [each.name for each in x], "a": ["rising", *(each.name for each in a)]}
    return routine(arguments, [*rows, *map(_size, rows), *slopes], tops)


def _step(value: sp.Expr) -> sp.Expr:
    return (1 + sp.sign(value)) / 2


def _partials(value: sp.Expr, margin: Callable[[sp.Expr], sp.Expr]) -> list[sp.Expr]:
    """Its derivative by each argument, which is real. A root's is taken a `margin` away from zero."""
    parts = value.args
    if value.is_Add:
        return [sp.S.One] * len(parts)
    if value.is_Mul:
        return [sp.Mul(*parts[:i], *parts[i + 1 :]) for i in range(len(parts))]
    if value.is_Pow:
        base, exponent = parts
        away = base if exponent.is_Number and not 0 < exponent < 1 else base + margin(base)
        return [exponent * away ** (exponent - 1), value * sp.log(away)]
    if isinstance(value, sp.Abs | sp.sign):
        return [sp.sign(parts[0]) if isinstance(value, sp.Abs) else sp.S.Zero]
    if isinstance(value, sp.Max | sp.Min):
        way, rivals = (1 if isinstance(value, sp.Max) else -1), set(parts)
        return [
            sp.Mul(*(_step(way * (part - rival)) for rival in sp.ordered(rivals - {part}))) for part in parts
        ]
    return [value.fdiff(i + 1) for i in range(len(parts))]


def _slope(value: sp.Expr, by: sp.Symbol) -> sp.Expr:
    if value == by or by not in value.free_symbols:
        return sp.Integer(value == by)
    pairs = zip(_partials(value, lambda _: TINY), value.args, strict=True)
    return sp.Add(*(outer * _slope(part, by) for outer, part in pairs if by in part.free_symbols))


def _size(value: sp.Expr) -> sp.Expr:
    """Its round-off is at most in this proportion."""
    if value.is_Atom:
        return _magnitude(value)
    if value.is_Add:
        return sp.Add(*map(_size, value.args))
    pairs = zip(_partials(value, lambda base: ROUNDING * _size(base) + TINY), value.args, strict=True)
    inherited = sp.Add(*(_magnitude(outer) * _size(part) for outer, part in pairs if part.free_symbols))
    if isinstance(value, sp.exp):  # however wild its argument, it is never all round-off
        return value * (1 + 1 / (1 / _size(value.exp) + ROOT_APART))
    return inherited if value.is_Mul else _magnitude(value) + inherited


def _magnitude(value: sp.Expr) -> sp.Expr:
    return abs(value) if value.is_Number else Fold(value)


def _has_flat_law(residuals: Sequence[sp.Expr], x: sp.Symbol) -> bool:
    """As x·|x| and x³ are: x may then go as a root of the state."""
    return any(
        (part.is_Pow and part.base.has(x) and not (part.exp.is_Number and part.exp <= 1))
        or (part.is_Mul and sum(each.has(x) and not isinstance(each, sp.sign) for each in part.args) > 1)
        for residual in residuals
        for part in sp.preorder_traversal(residual)
    )
