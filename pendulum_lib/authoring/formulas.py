"""One text, read twice: as LaTeX, in the author's order, and as a SymPy value."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from ..mechanics.printing import symbol_tex

FUNCTIONS = {"sin": sp.sin, "cos": sp.cos, "tan": sp.tan, "exp": sp.exp, "ln": sp.log, "det": sp.det}
FUNCTIONS |= {"arcsin": sp.asin, "arccos": sp.acos, "arctan": sp.atan, "abs": sp.Abs}
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def expression(text: str) -> ast.expr:
    """A formula in Python's syntax. It is parsed, never run."""
    try:
        return ast.parse(f"({text})", mode="eval").body
    except SyntaxError:
        raise ValueError(
            f"« {text.strip()} » est illisible : écrivez-le comme en Python, m*x_dot**2."
        ) from None


def sides(equation: str) -> list[ast.expr]:
    """The members of `a = b = …`."""
    if "=" not in equation:
        raise ValueError(f"« {equation} » n'est pas une égalité : écrivez par exemple p = m*x_dot.")
    return [expression(side) for side in equation.split("=")]


def spelled(node: ast.expr, tex: Mapping[str, str | None]) -> ast.expr:
    """Have some names of the formula typeset as given."""
    for name in ast.walk(node):
        if isinstance(name, ast.Name):
            vars(name)["tex"] = tex.get(name.id)
    return node


def by_name(given: Any) -> Any:
    """The same value in plain symbols: to SymPy, `m` and `m` declared positive are strangers."""
    given = sp.sympify(given, strict=not isinstance(given, sp.MatrixBase))
    return given.xreplace({symbol: sp.Symbol(symbol.name) for symbol in given.free_symbols})


def value(node: ast.expr, bindings: Mapping[str, Any]) -> Any:
    """A name stands for its binding, or else for the symbol of that name."""
    match node:
        case ast.Constant(int() | float() as number):
            return sp.Rational(str(number))
        case ast.Name("pi"):
            return sp.pi
        case ast.Name(name):
            return bindings.get(name, sp.Symbol(name))
        case ast.UnaryOp(ast.USub(), operand):
            return -value(operand, bindings)
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](value(left, bindings), value(right, bindings))
        case ast.Call(ast.Name("diff"), [function, ast.Name(variable)]):
            return sp.diff(value(function, bindings), sp.Symbol(variable))
        case ast.Call(ast.Name("sqrt"), [argument]):
            return sp.sqrt(value(argument, bindings))
        case ast.Call(ast.Name(name), [argument]) if name in FUNCTIONS:
            return FUNCTIONS[name](value(argument, bindings))
        case ast.Attribute(matrix, "T"):
            return value(matrix, bindings).T
        case ast.List(rows):
            return sp.Matrix([[value(entry, bindings) for entry in _entries(row)] for row in rows])
    raise ValueError(
        f"« {ast.unparse(node)} » ne s'écrit pas dans un résultat : utilisez + - * / **, des matrices [[…]], "
        f".T, diff, sqrt, {', '.join(FUNCTIONS)}."
    )


def terms(node: ast.expr) -> list[str]:
    """The LaTeX of each term of a sum, with its sign: a line may break between them."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            sign = "+" if isinstance(op, ast.Add) else "-"
            return [*terms(left), f"{{}} {sign} {_factor(right)}"]
    return [_tex(node)]


def _tex(node: ast.expr) -> str:
    match node:
        case ast.Constant(number):
            return str(number).replace(".", "{,}")
        case ast.Name(name):
            return getattr(node, "tex", None) or symbol_tex(name)
        case ast.UnaryOp(_, operand):
            return f"-{_factor(operand)}"
        case ast.BinOp(_, ast.Add() | ast.Sub(), _):
            return " ".join(terms(node))
        case ast.BinOp(left, ast.Mult(), right):
            return _product(left, right)
        case ast.BinOp(left, ast.Div(), right):
            sign, numerator = ("-", _tex(left)[1:]) if _negative(left) else ("", _tex(left))
            return rf"{sign}\frac{{{numerator}}}{{{_tex(right)}}}"
        case ast.BinOp(ast.Call(ast.Name(name), [argument]), _, ast.Constant(int(power))) if (
            name in FUNCTIONS
        ):
            return _call(rf"\{name}^{{{power}}}", argument)
        case ast.BinOp(base, _, power):
            return f"{_atom(base)}^{{{_tex(power)}}}"
        case ast.Call(ast.Name("diff"), [function, variable]):
            return rf"\frac{{\partial {_atom(function)}}}{{\partial {_tex(variable)}}}"
        case ast.Call(ast.Name("sqrt"), [argument]):
            return rf"\sqrt{{{_tex(argument)}}}"
        case ast.Call(ast.Name("abs"), [argument]):
            return rf"\left|{_tex(argument)}\right|"
        case ast.Call(ast.Name(name), [argument]):
            return _call(rf"\{name}", argument)
        case ast.Attribute(matrix, _):
            return rf"{_atom(matrix)}^{{\mathsf{{T}}}}"
        case ast.List(rows):
            body = r" \\[3pt] ".join(" & ".join(map(_tex, _entries(row))) for row in rows)
            if r"\frac" in body:
                body = body.replace(r"\frac", r"\dfrac").replace("[3pt]", "[8pt]")
            return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    raise ValueError(f"« {ast.unparse(node)} » ne se compose pas.")


def _entries(row: ast.expr) -> list[ast.expr]:
    return row.elts if isinstance(row, ast.List) else [row]


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _negative(node: ast.expr) -> bool:
    """Whether the node is a single term written with a leading minus."""
    return not _is_sum(node) and _tex(node).startswith("-")


def _product(left: ast.expr, right: ast.expr) -> str:
    first, second = _parenthesised(left) if _is_sum(left) else _tex(left), _factor(right)
    # Side by side, 2*3 would read 23, and sin(x)*y would read sin(xy).
    ends_in_call = isinstance(last := _last_factor(left), ast.Call) and ast.unparse(last.func) in FUNCTIONS
    open_ended = ends_in_call and not first.endswith(")") and not second.startswith((r"\sin", r"\cos"))
    if second[0].isdigit() or open_ended or (first[-1].isdigit() and second.startswith(r"\frac")):
        return rf"{first} \cdot {second}"
    return rf"{first}\,{second}" if first.endswith(")") or first[-1].isalpha() else f"{first} {second}"


def _last_factor(node: ast.expr) -> ast.expr:
    match node:
        case ast.BinOp(_, ast.Mult(), last) | ast.BinOp(last, ast.Pow(), _) | ast.UnaryOp(_, last):
            return _last_factor(last)
    return node


def _factor(node: ast.expr) -> str:
    return _parenthesised(node) if _is_sum(node) or _negative(node) else _tex(node)


def _atom(node: ast.expr) -> str:
    return _tex(node) if isinstance(node, ast.Name | ast.Constant | ast.List) else _parenthesised(node)


def _call(command: str, argument: ast.expr) -> str:
    return f"{command} {_atom(argument)}"


def _parenthesised(node: ast.expr) -> str:
    inner = _tex(node)
    return (
        rf"\left({inner}\right)"
        if any(tall in inner for tall in (r"\frac", r"\begin", "^"))
        else f"({inner})"
    )
