"""What a cell of Python defines and uses, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache

from ._newer import older

WORD = re.compile(r"[^\W\d]\w*")
MOST_PIECES, LONGEST_RUN = 200, 12


@lru_cache(maxsize=512)
def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def plain(source: str) -> str:
    """Magics become calls to `get_ipython()`, as in a kernel, and newer syntax older. No line moves."""
    if parsed(source) is not None:
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    if wrapped := re.match(r"\s*%%(?:time|capture)\b.*", source):
        source = "\n" * wrapped[0].count("\n") + source[wrapped.end() :]
    if parsed(rewritten := older(source)) is not None:
        return rewritten
    blank = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        source = "\n" * blank + TransformerManager().transform_cell(source)
    except (SyntaxError, RuntimeError):
        return source
    return rewritten if parsed(source) is None and parsed(rewritten := older(source)) else source


def unknown_magics(source: str) -> list[str]:
    """Those that IPython does not define, with their % or %%."""
    if not (used := re.findall(r"get_ipython\(\)\.run_(line|cell)_magic\('([^']*)'", plain(source))):
        return []
    from ipykernel.zmqshell import KernelMagics
    from IPython.core import alias, magics

    known = {
        "line": {name for name, _ in alias.default_aliases()},
        "cell": set(magics.ScriptMagics.script_magics.default()),
    }
    for family in (KernelMagics, *(getattr(magics, name) for name in dir(magics) if name.endswith("Magics"))):
        for kind, names in getattr(family, "magics", {}).items():
            known[kind].update(names)
    return [f"{'%' if kind == 'line' else '%%'}{name}" for kind, name in used if name not in known[kind]]


def statements(source: str) -> list[str]:
    """A script cut before each top-level statement, or, if it does not parse, each unindented paragraph."""
    if (tree := parsed(source)) is None:
        return re.split(r"\n\s*\n(?=\S)", source)
    lines = source.split("\n")
    starts = sorted(
        {min(n.lineno for n in (each, *getattr(each, "decorator_list", ()))) - 1 for each in tree.body}
    )
    return [
        "\n".join(lines[a:b]).strip("\n") for a, b in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]


def readable_parts(source: str) -> list[str]:
    """A cell, cut around what does not parse, so that a slip in one function spares the others."""
    if parsed(source) is not None:
        return [source]
    pieces, parts = re.split(r"(?m)(?<=\n\n)(?=\w)|^(?=@|(?:def|class|import|from) )", source), []
    if len(pieces) > MOST_PIECES:
        return [source]
    while pieces:
        # A cut may have fallen within a long string, or after a decorator.
        runs = ("".join(pieces[:count]) for count in range(1, min(len(pieces), LONGEST_RUN) + 1))
        count = next((count for count, run in enumerate(runs, start=1) if parsed(older(run))), 1)
        part, pieces = "".join(pieces[:count]), pieces[count:]
        parts.append(older(part) if parsed(part) is None and parsed(older(part)) else part)
    return parts


@lru_cache(maxsize=512)
def fingerprint(statement: str) -> str:
    """The same whatever its comments and spacing."""
    return ast.dump(tree) if (tree := parsed(statement)) else statement


def unwrapped(script: str) -> str:
    """Exports hide the code of a `%%time` cell: nbconvert in a string, Colab in comments."""

    def from_string(call: re.Match[str]) -> str:
        match parsed(call[1]):
            case ast.Module([ast.Expr(ast.Constant(str(code)))]):
                return code
        return call[0]

    script = re.sub(
        r"(?m)^get_ipython\(\)\.run_cell_magic\('(?:time|capture)', '[^']*', (.*)\)$", from_string, script
    )
    script = (
        re.sub(r"(?m)^# (%(?:pylab|run)\b)", r"\1", script) if "# Commented out IPython" in script else script
    )
    commented = r"(?m)^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n?)*)"
    return re.sub(commented, lambda block: re.sub(r"(?m)^# ?", "", block[1]), script)


def definitions(source: str) -> dict[str, str]:
    """Each name bound at the top level, as a "function", a "stub" that awaits its body, or a "value".

    If the source does not parse, what it seems to assign is "unread".
    """
    if (tree := parsed(source)) is None:
        unread = dict.fromkeys(re.findall(r"^(\w+) *=", source, re.MULTILINE), "unread")
        return unread | dict.fromkeys(re.findall(r"^ ?def\s+(\w+)", source, re.MULTILINE), "function")
    found: dict[str, str] = {}
    waiting: list[ast.AST] = list(reversed(tree.body))
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name=name):
                found[name] = "stub" if all(map(_does_nothing, node.body)) else "function"
            case ast.Assign(targets=[ast.Name(name)], value=ast.Lambda()):
                found[name] = "function"
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("lambdify") | ast.Attribute(attr="lambdify"))
            ):
                found[name] = "function"
            case ast.Name(name, ast.Store()) | ast.ClassDef(name=name):
                found[name] = "function" if found.get(name) == "function" else "value"
            case ast.alias(name, asname):
                found[asname or name.partition(".")[0]] = "value"
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp() | ast.Lambda():
                pass
            case _:
                waiting += reversed(list(ast.iter_child_nodes(node)))
    return found


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def words(*sources: str) -> set[str]:
    """More than the names that are used, never fewer. A star import counts as one that always is."""
    return {"*", *(word for source in sources for word in WORD.findall(source))}


def _nodes(source: str) -> Iterable[ast.AST]:
    return ast.walk(tree) if (tree := parsed(source)) else ()


def used_names(source: str) -> set[str]:
    return {node.id for node in _nodes(source) if isinstance(node, ast.Name)}


@lru_cache(maxsize=4)
def bound_names(*sources: str) -> set[str]:
    """Variables, arguments and functions, at any depth."""
    nodes = [node for source in sources for node in _nodes(source)]
    return (
        {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        | {node.arg for node in nodes if isinstance(node, ast.arg)}
        | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    )


def uses(sources: Iterable[str]) -> dict[str, set[str]]:
    """For each top-level name, those that it is computed from."""
    found: dict[str, set[str]] = {}
    for statement in (each for source in sources for each in statements(source)):
        filled = re.findall(r"(?m)^[ \t]*(\w+)[.[]", statement)  # as by `values.append(…)`
        for name in (*definitions(statement), *filled * (not statement.startswith("def "))):
            found.setdefault(name, set()).update(used_names(statement))
    return found


def reached(names: Iterable[str], uses: dict[str, set[str]]) -> set[str]:
    """These names, and all that they are computed from."""
    found, waiting = set[str](), set(names)
    while waiting:
        found.add(name := waiting.pop())
        waiting |= uses.get(name, set()) - found
    return found


def function_of(source: str, name: str) -> ast.FunctionDef | None:
    found = [node for node in _nodes(source) if isinstance(node, ast.FunctionDef) and node.name == name]
    return found[-1] if found else None


def returns_a_value(source: str, name: str) -> bool:
    function = function_of(source, name)
    return not function or any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
