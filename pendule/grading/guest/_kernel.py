"""Inside a student's process: run code statement by statement, and remember why a name is missing."""

import __future__

import ast
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from ._magics import NUMERICAL, Shell

DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Kernel:
    """`lost` has, for each name that a statement failed to bind, the first cause. "*" is a star import's."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__", "display": print, "exit": sys.exit}
        shell = Shell(lambda source: self.execute(source, "<magie>", self.namespace))
        self.namespace |= {"quit": sys.exit, "get_ipython": lambda: shell}
        self.lost: dict[str, BaseException] = {}
        self._folder = Path()

    def execute(
        self,
        source: str,
        filename: str,
        namespace: dict[str, Any],
        after: Callable[[], None] = lambda: None,
        is_careful: bool = False,
    ) -> None:
        """Raises the first error. A failed import stops nothing; after any other, only new names are bound.

        If it `is_careful`, as after an endless loop, it runs only what calls nothing.
        """
        try:
            tree = ast.parse(source, filename)
        except SyntaxError as error:
            self.lost |= dict.fromkeys(re.findall(r"(?m)^ ?(?:[a-zA-Z]+ +)?(\w+) *[(=]", source), error)
            raise
        errors: list[BaseException] = []
        for statement in _separated(tree.body):
            new = _bound(statement) - namespace.keys()
            if (errors or is_careful) and not (new and _only_binds(statement, is_careful)):
                self.lost |= {name: self.cause(errors[0]) for name in new if errors}
                continue
            try:
                exec(_compiled(statement, filename), namespace)
            except BaseException as error:
                traceback.clear_frames(error.__traceback__)  # they may hold huge arrays
                self.lost |= dict.fromkeys(new, self.cause(error))
                if isinstance(statement, ast.Raise):
                    raise
                if not (isinstance(error, ImportError) or isinstance(self._lost(error), ImportError)):
                    errors.append(error)
                is_careful |= not isinstance(error, Exception)
            after()
        if errors:
            raise errors[0]

    def _lost(self, error: BaseException) -> BaseException | None:
        return self.lost.get(missing_name(error))

    def cause(self, error: BaseException) -> BaseException:
        """A name is often unknown because what should have bound it failed."""
        return self._lost(error) or (type(error) is NameError and self.lost.get("*")) or error

    def lacks_a_name(self, error: BaseException) -> bool:
        """Whether a later cell might mend it."""
        return isinstance(error, NameError) and not isinstance(self._lost(error), ImportError)

    # The student's own modules run like cells: there too, an import that nothing needs costs nothing.
    def import_helpers(self) -> None:
        if self not in sys.meta_path:
            self._folder = Path.cwd()
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        folders = [each for each in path or [str(self._folder)] if each.startswith(str(self._folder))]
        spec = PathFinder.find_spec(name, folders) if folders else None
        if not (spec and spec.origin and spec.origin.endswith(".py")):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = Path(module.__file__ or "")
        filename = f"<fichier {path.relative_to(self._folder).as_posix()}>"
        self.execute(path.read_text(encoding="utf-8-sig", errors="replace"), filename, vars(module))


def missing_name(error: BaseException) -> str:
    """The name that Python did not find, in a namespace or in a module."""
    if type(error) is NameError or (type(error) is AttributeError and isinstance(error.obj, ModuleType)):
        return error.name or ""
    found = re.match(r"cannot import name '(\w+)'", error.msg or "") if type(error) is ImportError else None
    return found[1] if found else ""


def _separated(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """One import a statement, so that `import scipy, numpy` still gives NumPy."""
    for statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            yield statement
            continue
        if _is_pylab(statement) and not _has_matplotlib():
            yield from ast.parse(NUMERICAL).body
            continue
        for alias in statement.names:
            single = copy(statement)
            single.names = [alias]
            yield single


def _is_pylab(statement: ast.stmt) -> bool:
    return getattr(statement, "module", "") in ("pylab", "matplotlib.pylab") and _bound(statement) == {"*"}


def _has_matplotlib() -> bool:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        return False
    return True


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.asname or n.name.partition(".")[0] for n in nodes if isinstance(n, ast.alias)}


def _only_binds(statement: ast.stmt, is_careful: bool) -> bool:
    if isinstance(statement, ast.Assign):
        is_function = isinstance(statement.value, ast.Lambda)
        return is_function or not (is_careful and any(isinstance(n, ast.Call) for n in ast.walk(statement)))
    return isinstance(statement, DECLARATIONS)


def _compiled(statement: ast.stmt, filename: str) -> Any:
    flags = 0
    if isinstance(statement, ast.FunctionDef):
        flags = __future__.annotations.compiler_flag  # they are not evaluated since Python 3.14
        statement.body = [kept for each in statement.body for kept in _if_needed(each, statement)]
    return compile(ast.Module([statement], []), filename, "exec", flags)


def _if_needed(statement: ast.stmt, function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """A function may import a missing module, and not use it."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        yield statement
        return
    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    for single in _separated([statement]):
        if _bound(single) & used:
            yield single
        else:
            handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
            yield ast.fix_missing_locations(ast.copy_location(ast.Try([single], [handler], [], []), single))
