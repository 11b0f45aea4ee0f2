"""A loop within a formula. SymPy then plans and prints one turn of it, rather than each."""

from collections.abc import Mapping, Sequence

import sympy as sp
from sympy.printing.codeprinter import CodePrinter

from ..simulation._routine import Routine, routine


class Loop(sp.Function):
    """The list of its arguments, after `turn` has replaced the first of them `turns` times."""

    turn: Routine
    turns: int
    is_number = False

    def _turn(self, printer: CodePrinter, read: str, sign: str) -> str:
        lines = [f"{symbol}{sign}{read}({source})" for symbol, source in self.turn.reads.items()]
        lines += [f"{symbol}{sign}{printer._print(value)}" for (symbol,), (value,) in self.turn.steps]
        return ",".join([*lines, f"b{sign}[{printer.stringify(self.turn.returns, ',')}]"])

    def _numpycode(self, printer: CodePrinter) -> str:
        turn = f"{self._turn(printer, 'numpy.float64', ':=')},a:=b+a[len(b):]"
        start = printer.stringify(self.args, ",")
        return f"(lambda a:[({turn}) for _ in range({self.turns})][-1][-1])([{start}])"

    def _javascript(self, printer: CodePrinter) -> str:
        turn = f"const {self._turn(printer, '', '=')};return Object.assign(a,b)"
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
) -> Loop:
    """The symbols of `start` take the values `following`, whose `definitions` hold within a turn."""
    used = sp.Tuple(*following, *definitions.values()).free_symbols
    given = sorted(used - {*start, *definitions}, key=str)
    names = [symbol.name for symbol in (*start, *given)]
    turn = routine({"a": names}, following, {symbol.name: value for symbol, value in definitions.items()})
    return type("Loop", (Loop,), {"turn": turn, "turns": turns})(*start.values(), *given, evaluate=False)
