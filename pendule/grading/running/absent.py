"""Do without SciPy and Matplotlib in WebAssembly: skip what only draws, and know what needs them."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module

from .._python import parsed, words
from ..guest.wide_integers import widened_source
from .faults import Code

DRAWING = ("matplotlib", "mpl_toolkits")
ABSENT = ("scipy", *DRAWING)
# Only these are imported here, to list their names.
STAR = re.compile(r"\bfrom +(scipy|scipy\.[a-z]+|matplotlib|matplotlib\.pyplot) +import +\*")
Function = ast.FunctionDef


def adapted(cells: Sequence[Code]) -> tuple[list[Code], dict[str, str]]:
    """The cells, line for line, and the module that each name still depends on."""
    used = words(*(cell.source for cell in cells))
    sources = [STAR.sub(lambda star: _spelt_out(star, used), cell.source) for cell in cells]
    sources = [widened_source(source) for source in sources]
    drawing: set[str] = set()
    sources = [_without_drawing(source, drawing) for source in sources]
    changed = [replace(cell, source=source) for cell, source in zip(cells, sources, strict=True)]
    return changed, _needs([each for source in sources for each in _body(source)])


def _body(source: str) -> list[ast.stmt]:
    return tree.body if (tree := parsed(source)) else []


def _spelt_out(star: re.Match[str], used: set[str]) -> str:
    """Otherwise any mistyped name could be one of the module's."""
    try:
        module = import_module(star[1])
    except ImportError:
        return star[0]
    names = used.intersection(getattr(module, "__all__", dir(module)))
    return f"from {star[1]} import {', '.join(sorted(names))}" if names else "pass"


def _names(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _imports(statement: ast.AST) -> dict[str, str]:
    """The package that each name comes from."""
    return {
        alias.asname or alias.name.partition(".")[0]: (getattr(node, "module", "") or alias.name).split(".")[
            0
        ]
        for node in ast.walk(statement)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def _root(node: ast.AST) -> str:
    """`axes` in `axes[0].plot(x)`."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _locals(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement)) if isinstance(statement, Function) else []
    return _names(nodes, ast.Store) | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _without_drawing(source: str, drawing: set[str]) -> str:
    """`drawing` gathers the names that hold Matplotlib's objects."""
    skipped: list[ast.stmt] = []
    for statement in _body(source):
        own = drawing - _locals(statement) if isinstance(statement, Function) else drawing
        own |= {name for name, package in _imports(statement).items() if package in DRAWING}
        # A name that the top level fails to bind is remembered with its cause, so that statement stays.
        found = [each for each in _drawing(statement, own) if each is not statement or _is_passed(each)]
        kept = {*ast.walk(statement)} - {
            node for each in found for part in _head(each) for node in ast.walk(part)
        }
        is_needed = isinstance(statement, Function) and own & _names(kept, ast.Load)
        skipped += [each for each in found if not is_needed or isinstance(each, ast.Expr)]
    lines = [line.encode() for line in re.split(r"\r\n?|\n", source)]
    for each in sorted(skipped, key=lambda each: (each.lineno, each.col_offset), reverse=True):
        last = _head(each)[-1]
        top, bottom = each.lineno - 1, (last.end_lineno or 1) - 1
        nothing = (b"if " if isinstance(each, ast.With) else b"") + b"(1" + b"\n" * (bottom - top) + b")"
        whole = lines[top][: each.col_offset] + nothing + lines[bottom][last.end_col_offset :]
        lines[top : bottom + 1] = whole.split(b"\n")
    pruned = b"\n".join(lines).decode()
    return pruned if skipped and parsed(pruned) else source


def _is_passed(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr | ast.With)


def _head(statement: ast.stmt) -> list[ast.stmt | ast.expr]:
    """What goes when it is skipped: the body of a `with` stays."""
    if not isinstance(statement, ast.With):
        return [statement]
    return [part for item in statement.items for part in (item.context_expr, item.optional_vars) if part]


def _drawing(node: ast.AST, names: set[str]) -> Iterator[ast.stmt]:
    """The statements that only draw, in order. What they bind joins `names`."""
    match node:
        case ast.Expr(value) | ast.Assign(_, value) if _root(value) in names:
            names |= _names(ast.walk(node), ast.Store)
            yield node
        case ast.Assign(targets):
            names -= {target.id for target in targets if isinstance(target, ast.Name)}
        case ast.Import() | ast.ImportFrom() if set(_imports(node).values()) <= set(DRAWING):
            yield node
        case ast.With(items) if all(_root(item.context_expr) in names for item in items):
            names |= _names((each for part in _head(node) for each in ast.walk(part)), ast.Store)
            yield node
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from _drawing(child, names)


def _needs(statements: list[ast.stmt]) -> dict[str, str]:
    needs: dict[str, str] = {}
    modules = {name for statement in statements for name in _imports(statement)}
    # A function finds its names when it is called, so those defined further down count too.
    for statement in (*statements, *(each for each in statements if isinstance(each, Function))):
        nodes = list(ast.walk(statement))
        imported = {name: package for name, package in _imports(statement).items() if package in ABSENT}
        known = {name: needs[name] for name in needs.keys() - _locals(statement)} | imported
        module = next((known[name] for name in sorted(_names(nodes, ast.Load) & known.keys())), "")
        if isinstance(statement, Function):
            bound, changed = {statement.name}, set[str]()
        else:
            bound = _names(nodes, ast.Store) | _imports(statement).keys()
            changed = {_root(node.value) for node in nodes if isinstance(node, ast.Expr)}
            changed |= {_root(node) for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)}
            needs |= imported
        for name in bound - imported.keys():
            needs.pop(name, None)
        needs |= dict.fromkeys(bound | (changed - modules - {"print", ""}), module) if module else {}
    return needs
