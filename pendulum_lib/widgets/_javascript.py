"""Print a routine as a JavaScript function, in which an undefined value is NaN."""

import sympy as sp
from sympy.printing.jscode import JavascriptCodePrinter

from ..simulation.codegen import printed, statements
from ..simulation.routine import Routine


class _JavaScript(JavascriptCodePrinter):
    def _print_Float(self, value: sp.Float) -> str:
        return repr(float(value))

    def _print_NaN(self, _: sp.Expr) -> str:
        return "NaN"

    _print_ComplexInfinity = _print_NaN

    def _print_BooleanTrue(self, _: sp.Basic) -> str:
        return "true"

    def _print_BooleanFalse(self, _: sp.Basic) -> str:
        return "false"

    def _print_Piecewise(self, value: sp.Piecewise) -> str:
        branches = "".join(f"({self._print(test)})?({self._print(branch)}):" for branch, test in value.args)
        return f"({branches}NaN)"

    def _print_Held(self, value: sp.Function) -> str:
        cell, surface = map(self._print, value.args)
        return f"({cell}==={cell}?{cell}:{surface})"

    _print_Cusp = _print_Held

    def _print_Shift(self, value: sp.Function) -> str:
        return f"Math.max({self.stringify(value.args, ', ')})"

    def _print_Fold(self, value: sp.Function) -> str:
        return f"Math.abs({self._print(value.args[0])})"


def to_javascript(routine: Routine) -> str:
    """The source of an arrow function, which expects `solve` and `root` in its scope."""
    declarations, returns = _body(routine)
    return f"({','.join(routine.arguments)})=>{{{declarations}return {returns}}}"


def in_place(routine: Routine) -> str:
    """For a law with no switch: a function that writes in a buffer, from an offset, and so makes no array."""
    printer = _JavaScript({"strict": True})
    writes = (f"k[o+{i}]={printed(value, printer, 'JavaScript')};" for i, value in enumerate(routine.returns))
    return f"(t,y,p,k,o)=>{{{_body(routine)[0]}{''.join(writes)}}}"


def _body(routine: Routine) -> tuple[str, str]:
    steps, returns = statements(routine, _JavaScript({"strict": True}), "JavaScript")
    assignments = ",".join(f"{left}={right}" for left, right in [*routine.reads.items(), *steps])
    return f"const {assignments};" if assignments else "", returns
