"""A loop within a formula. SymPy then plans and prints one turn of it, rather than each."""

from collections.abc import Mapping, Sequence

import sympy as sp
from sympy.printing.codeprinter import CodePrinter

from .routine import Routine, routine


def assignments(inner: Routine, printer: CodePrinter, read: str, sign: str) -> str:
    """A routine within a formula, as one list of assignments. The last gives `b` what it returns."""
    lines = [f"{symbol}{sign}{read}({source})" for symbol, source in inner.reads.items()]
    lines += [f"{symbol}{sign}{printer._print(value)}" for (symbol,), (value,) in inner.steps]
    return ",".join([*lines, f"b{sign}[{printer.stringify(inner.returns, ',')}]"])


class Loop(sp.Function):
    """The list of its arguments, after `turn` has replaced the first of them `turns` times.

    With `until_one`, it stops as soon as the very first is no longer below 1, in any member of an ensemble.
    """

    turn: Routine
    turns: int
    until_one: bool
    is_number = False

    def _numpycode(self, printer: CodePrinter) -> str:
        turn = f"{assignments(self.turn, printer, 'numpy.float64', ':=')},a:=b+a[len(b):]"
        start = printer.stringify(self.args, ",")
        going = " if numpy.any(a[0]<1)" if self.until_one else ""
        return f"(lambda a:[({turn}) for _ in range({self.turns}){going}][-1][-1])([{start}])"

    def _javascript(self, printer: CodePrinter) -> str:
        stop = "if(!(a[0]<1))return a;" if self.until_one else ""
        turn = f"{stop}const {assignments(self.turn, printer, '', '=')};return Object.assign(a,b)"
        return f"Array({self.turns}).fill().reduce(a=>{{{turn}}},[{printer.stringify(self.args, ',')}])"


class Item(sp.Function):
    """`Item(loop, i)` is one entry of its list."""

    def _numpycode(self, printer: CodePrinter) -> str:
        return f"{printer._print(self.args[0])}[{int(self.args[1])}]"

    _javascript = _numpycode


def loop(
    turns: int,
    start: Mapping[sp.Symbol, sp.Expr],
    following: Sequence[sp.Expr],
    definitions: Mapping[sp.Symbol, sp.Expr],
    until_one: bool,
) -> Loop:
    """The symbols of `start` take the values `following`, whose `definitions` hold within a turn."""
    used = sp.Tuple(*following, *definitions.values()).free_symbols
    given = sorted(used - {*start, *definitions}, key=str)
    names = [symbol.name for symbol in (*start, *given)]
    turn = routine({"a": names}, following, {symbol.name: value for symbol, value in definitions.items()})
    kind = type("Loop", (Loop,), {"turn": turn, "turns": turns, "until_one": until_one})
    return kind(*start.values(), *given, evaluate=False)
