"""Routines made from another: its derivative along a direction, and a copy that shows its round-off."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from ._overflow import Shift, exp
from ._switches import Cusp, Fold, Held, Plan
from .implicit import Root
from .loops import Item
from .routine import Routine
from .tables import PATTERNS


def shaken(routine: Routine) -> Routine:
    """Multiply each term of a sum by a factor very near 1, read from a further argument w.

    The result moves by what rounding leaves uncertain in it, in whatever units. No step can do better.
    """
    factors = sp.symbols(f"w:{PATTERNS.shape[1]}")
    reads = routine.reads | {symbol: f"w[{i}]" for i, symbol in enumerate(factors)}
    return replace(shaken_by(routine, factors), arguments=(*routine.arguments, "w"), reads=reads)


def shaken_by(routine: Routine, factors: Sequence[sp.Expr]) -> Routine:
    moving = routine.depending_on("t", "y")
    jolts: Iterator[sp.Expr] = itertools.cycle(factors)

    def shake(part: sp.Basic) -> sp.Basic:
        if part.is_Atom or isinstance(part, sp.Rel) or not part.free_symbols & moving:
            return part
        arguments = list(map(shake, part.args))
        if part.is_Add:
            return sp.Add(*(sp.Mul(next(jolts), term, evaluate=False) for term in arguments), evaluate=False)
        if part.is_Mul or part.is_Pow:
            return part.func(*arguments, evaluate=False)
        return part if arguments == list(part.args) else part.func(*arguments)

    steps = [(symbols, list(map(shake, values))) for symbols, values in routine.steps]
    returns = [sp.Mul(next(jolts), shake(value), evaluate=False) for value in routine.returns]
    return replace(routine, steps=steps, returns=returns)


def slopes(plan: Plan) -> Routine:
    """How fast the guards and the surfaces change when (t, y) moves at the velocity d, a further argument.

    Then the same for the speed of each surface, or 0 if a branch acts on that speed: a force that jumps with
    a position is felt only by the position's second derivative. Then for the rates, if they divide by a norm.
    """
    whole, moving = plan.routine, {}
    for symbol, source in whole.reads.items():
        if source[0] in "ty":
            moving[symbol] = 0 if source == "t" else int(source[2:-1]) + 1
    surfaces = whole.returning(switch.surface for switch in plan.switches)
    velocity = [sp.S.One, *plan.rates]
    speeds = _derived(surfaces, {symbol: velocity[i] for symbol, i in moving.items()}, "e")
    whole = replace(whole, steps=whole.steps + speeds.steps[len(surfaces.steps) :])
    branched = whole.depending_on("c")
    # A branch that comes with a root of the surface, as in √|x| sign(x), is nothing on that surface.
    smooth = [
        sp.S.Zero if speed.free_symbols & branched and not _has_cusp(whole.returning([speed])) else speed
        for speed in speeds.returns
    ]
    direction = {symbol: sp.Symbol(f"d{symbol}") for symbol in moving}
    reads = whole.reads | {direction[symbol]: f"d[{i}]" for symbol, i in moving.items()}
    rates = plan.rates if plan.norms else []
    changes = _derived(whole.returning([*plan.crossable, *smooth, *rates]), direction, "d")
    return Routine((*whole.arguments, "d"), reads, changes.steps, []).returning(changes.returns)


def _has_cusp(routine: Routine) -> bool:
    return any(isinstance(part, Cusp) for part in routine.parts())


def _derived(routine: Routine, given: dict[sp.Symbol, sp.Expr], prefix: str) -> Routine:
    """Its steps, then those of the change of its results, for `given` changes of what it reads."""
    changes, steps = dict(given), list(routine.steps)
    for symbols, values in routine.steps:
        if isinstance(root := values[0], Root):
            varied = [_change(argument, changes) for argument in root.args]
            if any(change != 0 for change in varied[1:]):
                moves = sp.symbols(f"{prefix}{symbols[0]}_:{len(root.unknowns)}")
                changes[symbols[0]] = sp.Tuple(*moves, 0)
                steps.append((moves, root.tangent(symbols[0], varied)))
            continue
        varied, n = [_change(value, changes) for value in values], len(symbols)
        if any(change != 0 for change in varied):
            if len(values) > 1:  # A dx = db − dA x
                right = sp.Matrix(varied[-n:]) - sp.Matrix(n, n, varied[:-n]) * sp.Matrix(symbols)
                varied = [*values[:-n], *right]
            changes |= {symbol: sp.Symbol(f"{prefix}{symbol}") for symbol in symbols}
            steps.append((tuple(changes[symbol] for symbol in symbols), varied))
    return replace(routine, steps=steps, returns=[_change(value, changes) for value in routine.returns])


def _change(part: sp.Basic, changes: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    constant = isinstance(part, Held | Shift | sp.sign | sp.Heaviside | sp.floor | sp.ceiling)
    if constant or not isinstance(part, sp.Expr) or not part.free_symbols & changes.keys():
        return sp.S.Zero
    if part.is_Symbol:
        return changes[part]
    if isinstance(part, Item):
        return changes[part.args[0]][part.args[1]]
    if isinstance(part, Cusp):
        return Cusp(part.args[0], _change(part.args[1], changes))
    if isinstance(part, sp.Piecewise):
        return sp.Piecewise(*((_change(branch, changes), test) for branch, test in part.args))
    inner = [_change(argument, changes) for argument in part.args]
    return sp.Add(*(_partial(part, i) * change for i, change in enumerate(inner) if change != 0))


def _partial(part: sp.Expr, index: int) -> sp.Expr:
    if isinstance(part, Fold):
        return sp.sign(part.args[0])
    if isinstance(part, exp):
        return part
    before, argument, after, x = part.args[:index], part.args[index], part.args[index + 1 :], sp.Dummy()
    if part.is_Add:
        return sp.S.One
    if part.is_Mul:
        return sp.Mul(*before, *after)
    if part.is_Pow and index == 0:
        return part.exp * part.base ** (part.exp - 1)
    derivative = part.func(*before, x, *after).diff(x)
    return sp.nan if derivative.has(sp.Derivative) else derivative.xreplace({x: argument})
