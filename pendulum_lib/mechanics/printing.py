"""SymPy expressions in the book's notation."""

import html
import re

import sympy as sp

from .. import french
from .symbols import formula


def symbol_tex(name: str) -> str:
    r"""Typeset a name: digits are indices, `_dot` and `_ddot` are dots, `_0` is an initial value.

    >>> [symbol_tex(name) for name in ("theta1_dot", "p2_0", "E_c", "N_wall")]
    ['\\dot{\\theta}_{1}', 'p_{2}(0)', 'E_{c}', 'N_{\\mathrm{wall}}']
    """
    dotted = re.fullmatch(r"(.+?)_(d?dot)(_0)?", name)
    bare, dots = (dotted[1] + (dotted[3] or ""), dotted[2]) if dotted else (name, None)
    match = re.fullmatch(r"([^\W\d_]+)(\d*)(\w*)", bare)
    if not match:  # already LaTeX
        tex = sp.latex(sp.Symbol(bare))
        return rf"\{dots}{{{tex}}}" if dots else tex
    stem, digits, suffix = match.groups()
    tex = sp.latex(sp.Symbol(stem))
    if dots:
        tex = rf"\{dots}{{{tex}}}"
    if digits and suffix == "_0":
        return f"{tex}_{{{digits}}}(0)"
    words = [word for word in (digits, *suffix.split("_")) if word]
    index = ",".join(map(_index_tex, words))
    return f"{tex}_{{{index}}}" if index else tex


def _index_tex(word: str) -> str:
    if len(word) == 1 or word.isdigit():
        return word
    is_greek = sp.latex(sp.Symbol(stem := word.rstrip("0123456789"))) == "\\" + stem
    return symbol_tex(word) if is_greek else rf"\mathrm{{{word}}}"


def latex(expression: sp.Expr) -> str:
    r"""LaTeX with dots for time derivatives, decimal commas and round matrices.

    >>> latex(0.5 * sp.Symbol("x_dot"))
    '0{,}5 \\dot{x}'
    >>> print(latex(sp.Symbol("Cms") * sp.Symbol("Re")))
    Cms\,Re
    """
    expression = formula(expression)
    names = {symbol: symbol_tex(symbol.name) for symbol in expression.free_symbols}
    # Side by side, Cms and Re would read as one name.
    times = r"\," if any(re.match("[a-zA-Z]{2}", tex) for tex in names.values()) else None
    return sp.latex(
        expression, symbol_names=names, decimal_separator="comma", mat_delim="(", mul_symbol=times
    )


def marked_up(text: str) -> str:
    r"""A sentence as HTML, whose $formulas$ MathJax will set.

    >>> print(marked_up("Si $x < 0$"))
    Si \(x &lt; 0\)
    """
    pieces = html.escape(text, quote=False).split("$")
    return "".join(
        rf"\({piece}\)" if rank % 2 else french.typeset(piece) for rank, piece in enumerate(pieces)
    )
