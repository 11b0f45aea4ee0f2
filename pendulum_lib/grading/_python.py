"""What a cell of Python defines and uses, found without running it."""

import ast
import re
import warnings
from functools import lru_cache

WORD = re.compile(r"[^\W\d]\w*")


@lru_cache(maxsize=512)
def _tree(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def plain(source: str) -> str:
    """Magics become calls to `get_ipython()`, as in a kernel."""
    if _tree(source) is not None:
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    if wrapped := re.match(r"\s*%%(?:time|capture)\b.*", source):
        source = source[wrapped.end() :]
    try:
        return TransformerManager().transform_cell(source)
    except (SyntaxError, RuntimeError):
        return source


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
    if (tree := _tree(source)) is None:
        return re.split(r"\n\s*\n(?=\S)", source)
    lines = source.split("\n")
    starts = sorted(
        {min(n.lineno for n in (each, *getattr(each, "decorator_list", ()))) - 1 for each in tree.body}
    )
    return [
        "\n".join(lines[a:b]).strip("\n") for a, b in zip(starts, [*starts[1:], len(lines)], strict=False)
    ]


def fingerprint(statement: str) -> str:
    """The same whatever its comments and spacing."""
    return ast.dump(tree) if (tree := _tree(statement)) else statement


def unwrapped(script: str) -> str:
    """Exports hide the code of a `%%time` cell: nbconvert in a string, Colab in comments."""

    def from_string(call: re.Match[str]) -> str:
        match _tree(call[1]):
            case ast.Module([ast.Expr(ast.Constant(str(code)))]):
                return code
        return call[0]

    script = re.sub(
        r"(?m)^get_ipython\(\)\.run_cell_magic\('(?:time|capture)', '[^']*', (.*)\)$", from_string, script
    )
    commented = r"(?m)^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n?)*)"
    return re.sub(commented, lambda block: re.sub(r"(?m)^# ?", "", block[1]), script)


def definitions(source: str) -> dict[str, str]:
    """Each name bound at the top level, as a "function", a "stub" that awaits its body, or a "value"."""
    if (tree := _tree(source)) is None:
        return dict.fromkeys(re.findall(r"^ ?def\s+(\w+)", source, re.MULTILINE), "function")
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
