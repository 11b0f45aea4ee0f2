"""Find in a routine the jumps and the corners that a step could pass over unawares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp

from ._gauges import Gauge, gauges_of
from .loops import Item
from .routine import Max, Min, Routine, Step

ARCS = (sp.asin, sp.acos, sp.atanh, sp.acosh)  # defined on one side of ±1 only


class Held(sp.Function):
    """`Held(cell, surface)` is the cell, or the surface itself where the cell is NaN."""


class Cusp(sp.Function):
    """`Cusp(zero, root)` is the root of a surface, or `zero` if that is not NaN: on it, or held past it."""


class Fold(sp.Function):
    """An absolute value whose corner hides nothing."""


class Steep(Item):
    """An unknown that may go as a root of the state, and so reach zero in a finite time: it gets a `Cusp`."""


class Switch(NamedTuple):
    """A formula changes where `surface` passes zero or, if `periodic`, any integer.

    Its branch is chosen by the switch's cell: a level, or a level ± ½ for the space on either side. Holding
    the cell through a step keeps the equations smooth.
    """

    surface: sp.Expr
    periodic: bool


@dataclass(frozen=True)
class Plan:
    """The steps of `routine`, which also reads the cells c, and what they yield."""

    routine: Routine
    rates: list[sp.Expr]
    guards: list[sp.Expr]
    outputs: list[sp.Expr]
    switches: list[Switch]
    gauges: list[Gauge]
    norms: list[int]  # the switches that watch a norm, see `_norms.py`

    @property
    def crossable(self) -> list[sp.Expr]:
        return [*self.guards, *(switch.surface for switch in self.switches)]

    @property
    def watched(self) -> list[sp.Expr]:
        return [*self.crossable, *(gauge.value for gauge in self.gauges)]


def planned(routine: Routine, rates: int, guards: int, hidden: int, widths: int | None = None) -> Plan:
    """`routine` returns so many rates, so many guards, so many formulas `hidden` in a solve, then outputs.

    The hidden ones only give their switches and their gauges. Inner switches come first.
    `widths` is the place in p from which each norm reads its width. Without it, norms stay as written.
    """
    shown = rates + guards
    driving, outputs = routine.returns[: shown + hidden], routine.returns[shown + hidden :]
    rewriter = _Rewriter(routine, routine.returning(routine.returns[rates:shown]), widths)
    needed = {symbols for symbols, _ in routine.returning(driving).steps}
    for symbols, values in routine.steps:
        values = list(map(rewriter.rewritten, values)) if symbols in needed else values
        rewriter.steps.append((symbols, values))
    driving = list(map(rewriter.rewritten, driving))
    whole = Routine((*routine.arguments, "c"), rewriter.reads, rewriter.steps, [])
    norms = [i for i, switch in enumerate(rewriter.cells) if switch in rewriter.norms]
    plan = Plan(whole, driving[:rates], driving[rates:shown], outputs, list(rewriter.cells), [], norms)
    return replace(plan, gauges=gauges_of(whole, plan.rates + driving[shown:], plan.crossable))


class _Rewriter:
    """Makes every branch depend on a cell, and on nothing else that moves."""

    def __init__(self, routine: Routine, guards: Routine, widths: int | None) -> None:
        self.reads, self.moving = dict(routine.reads), routine.depending_on("t", "y")
        self.steps: list[Step] = []
        self.cells: dict[Switch, sp.Symbol] = {}
        self.in_guards, self.widths = set(guards.parts()), widths
        self.norms: list[Switch] = []
        self.recipes = routine.recipes

    def cell(self, surface: sp.Expr, periodic: bool = False) -> sp.Expr:
        if not surface.free_symbols & self.moving:
            return surface
        if not periodic and surface.could_extract_minus_sign():
            return -self.cell(-surface)
        if isinstance(unknown := self._recipe(surface), Steep):
            surface = Item(*unknown.args)
        if (switch := Switch(surface, periodic)) not in self.cells:
            held, cell = sp.symbols(f"h{len(self.cells)} s{len(self.cells)}")
            self.reads[held] = f"c[{len(self.cells)}]"
            self.steps.append(((cell,), [Held(held, surface)]))
            self.cells[switch] = cell
            self.moving.add(cell)
        return self.cells[switch]

    def rewritten(self, part: Any) -> sp.Basic:
        if part.is_Atom or not part.free_symbols & self.moving:
            return part
        if isinstance(part, Steep):
            self.cell(unknown := Item(*part.args))
            return _cusp(list(self.cells).index(Switch(unknown, False)), unknown, unknown)
        for _, test in part.args if isinstance(part, sp.Piecewise) else ():
            self.rewritten(test)  # a branch may hold a root of its surface
        arguments = list(map(self.rewritten, part.args))
        if isinstance(part, sp.asin | sp.acos | sp.atan | sp.acot):
            arc = _arc(self.cell, part.func, self._spelled_out(arguments[0]))
            if arc is not None:
                return arc
        if part in self.in_guards:
            self._mark_edge(part, arguments)
        for kinds, rule in _RULES:
            if isinstance(part, kinds):
                return rule(self.cell, part.func, *arguments)
        base = arguments[0]
        if part.is_Pow and part.exp.is_Rational and part.exp.q == 2 and base.is_Pow and base.exp == 2:
            return (sp.sign(self.cell(base.base)) * base.base) ** part.exp.p  # √u² is |u|
        if part.is_Pow and part.exp.is_Number and (power := self._power(part, base)) is not None:
            return power
        return part if arguments == list(part.args) else part.func(*arguments)

    def _power(self, part: sp.Pow, base: sp.Expr) -> sp.Expr | None:
        """The root of a surface, or the inverse of a norm. `base` is the rewritten one."""
        inner, exponent = self._recipe(part.base), part.exp
        is_root = 0 < exponent < 1 and part not in self.in_guards
        for factor in map(self._recipe, sp.Mul.make_args(inner)) if is_root else ():
            u = factor.args[0] if isinstance(factor, sp.Abs) else factor
            for index, (surface, periodic) in enumerate(self.cells):
                if self._recipe(surface) in (self._recipe(u), -self._recipe(u)) and not periodic:
                    return _cusp(index, surface, base**exponent)
        if inner.is_Pow:
            inner, exponent = self._recipe(inner.base), exponent * inner.exp
        is_norm = (2 * exponent + 1).is_zero and inner.is_Add and self._is_squares(inner)
        return 1 / self.divisor(base**-part.exp) if is_norm and self.widths is not None else None

    def divisor(self, norm: sp.Expr) -> sp.Expr:
        """The norm, or its width w while it is within it (see `_norms.py`).

        The surface is positive until the norm has to go out, at w, or in, at half of that.
        """
        width, divisor = sp.symbols(f"r{len(self.norms)} n{len(self.norms)}")
        self.reads[width] = f"p[{(self.widths or 0) + len(self.norms)}]"
        surface = sp.Piecewise((width - norm, width > 0), (norm + width / 2, True))
        self.cell(surface)
        self.norms.append(Switch(surface, False))
        self.steps.append(((divisor,), [sp.Piecewise((width, width > 0), (norm, True))]))
        self.moving.add(divisor)
        return divisor

    def _recipe(self, value: sp.Expr) -> sp.Expr:
        return self._recipe(self.recipes[value]) if value in self.recipes else value

    def _is_squares(self, value: sp.Expr) -> bool:
        """Whether it is a sum of squares that all move."""
        value = self._recipe(value)
        moving = [part for part in value.args if part.free_symbols & self.moving]
        if value.is_Add:
            return len(moving) == len(value.args) and all(map(self._is_squares, moving))
        if value.is_Mul:
            return not value.could_extract_minus_sign() and all(map(self._is_squares, moving))
        return bool(value.is_Pow and (value.exp - 2).is_zero)

    def _spelled_out(self, value: sp.Expr) -> sp.Expr:
        """With the variables among its factors replaced by their formulas, down to sines and cosines."""
        for symbols, values in self.steps:
            is_factor = not (values[0].is_Add or isinstance(values[0], Held))
            if symbols == (value,) and value in self.moving and is_factor:
                return self._spelled_out(values[0])
        if value.is_Mul or value.is_Pow:
            return value.func(*map(self._spelled_out, value.args))
        if isinstance(value, sp.tan | sp.cot):
            return (sp.sin(*value.args) / sp.cos(*value.args)) ** (1 if isinstance(value, sp.tan) else -1)
        return value

    def _mark_edge(self, part: sp.Basic, arguments: list[sp.Expr]) -> None:
        """A guard may be defined for less than a step."""
        if isinstance(part, sp.log) or (part.is_Pow and not part.exp.is_integer):
            self.cell(arguments[0])
        elif isinstance(part, ARCS):
            self.cell(arguments[0] ** 2 - 1)


Cell = Callable[..., sp.Expr]


def _cusp(index: int, surface: sp.Expr, root: sp.Expr) -> sp.Expr:
    held = sp.Symbol(f"h{index}")
    on_or_past = (held**2 < 0.1) | (held * surface <= 0)
    return Cusp(sp.Piecewise((0, on_or_past), (sp.nan, True)), root)


def _extreme(cell: Cell, kind: type, *values: sp.Expr) -> sp.Expr:
    def of_two(a: sp.Expr, b: sp.Expr) -> sp.Expr:
        lead = cell(a - b if kind is Max else b - a)
        return sp.Piecewise((a, lead > 0), (b, lead <= 0))

    return reduce(of_two, values)


def _angle(cell: Cell, _: type, y: sp.Expr, x: sp.Expr) -> sp.Expr:
    """Past its cut, the angle goes on beyond ±π."""
    side = sp.sign(cell(y))
    return sp.atan2(y, x) + sp.Piecewise((2 * sp.pi * side, (x < 0) & (side * y < 0)), (0, True))


def _arc(cell: Cell, kind: type, value: sp.Expr) -> sp.Expr | None:
    """The arc of a sine is a triangular wave, and that of a quotient jumps at its pole."""
    if kind in (sp.atan, sp.acot):
        above, below = sp.fraction(value if kind is sp.atan else 1 / value)
        if (side := cell(below)) is below:
            return None
        way = sp.Piecewise((-1, side < 0), (1, True))
        return sp.atan2(way * above, way * below, evaluate=False)
    factor, wave = value.as_coeff_Mul()
    if abs(factor) != 1 or not isinstance(wave, sp.sin | sp.cos):
        return None
    angle = wave.args[0] + (sp.pi / 2 if isinstance(wave, sp.cos) else 0)
    turns = sp.floor(cell(angle / sp.pi + sp.S.Half, periodic=True))
    arcsine = factor * (1 - 2 * turns + 4 * sp.floor(turns / 2)) * (angle - sp.pi * turns)
    return arcsine if kind is sp.asin else sp.pi / 2 - arcsine


_RULES: list[tuple[Any, Callable[..., sp.Basic]]] = [
    ((sp.Rel,), lambda cell, kind, a, b: kind(cell(a - b), 0)),
    ((sp.sign, sp.Heaviside), lambda cell, kind, u, *rest: kind(cell(u), *rest)),
    ((sp.Abs,), lambda cell, _, u: sp.sign(cell(u)) * u),
    ((sp.floor, sp.ceiling), lambda cell, kind, u: kind(cell(u, periodic=True))),
    ((sp.frac,), lambda cell, _, u: u - sp.floor(cell(u, periodic=True))),
    ((sp.Mod,), lambda cell, _, a, b: a - b * sp.floor(cell(a / b, periodic=True))),
    ((Max, Min), _extreme),
    ((sp.atan2,), _angle),
]
