"""The files that a student hands in beside a copy, for it to import or read."""

import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from .._python import plain
from .._text import decoded

MATERIAL = (".py", ".csv", ".tsv", ".dat", ".json", ".npy", ".npz")
# These may hold a written answer, even if a cell displays them.
DOCUMENTS = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".webp", ".svg", ".pdf")
LONGEST_MODULE = 2_000_000
MOODLE_PREFIX = re.compile(r"^.*_assignsubmission_file(?:_?/|_)")
# What would leave the folder, or name a device, on some system.
UNSAFE = re.compile(r"(?i)\.{0,2}|.*[\\:\0].*|.*[. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.DOTALL)


def is_material(name: str, is_named: bool = False) -> bool:
    """Whether it is there for the code, rather than for the teacher to read."""
    return name.lower().endswith(MATERIAL) or (is_named and not name.lower().endswith(DOCUMENTS))


def hides_python(name: str) -> bool:
    """As `code.py` does, which a library may import."""
    return name.endswith(".py") and _parts(name)[-1].removesuffix(".py") in sys.stdlib_module_names


def _parts(name: str) -> list[str]:
    return MOODLE_PREFIX.sub("", name).split("/")


def named_in(sources: Sequence[str], files: Mapping[str, bytes]) -> set[str]:
    """The files that this code names or imports, and those that they name in turn."""
    found, code = set[str](), "\n".join(sources)
    while code and files:
        imports = " ".join(re.findall(r"(?m)^[ \t]*(?:from|import) [^#\n]*|run_line_magic\('run'.*", code))
        imported, new = set(re.findall(r"\w+", imports)), []
        for name in files.keys() - found:
            *folders, file = _parts(name)
            module = folders[-1] if folders and file == "__init__.py" else file.removesuffix(".py")
            if module in imported if file.endswith(".py") else file in code:
                new.append(name)
        found.update(new)
        code = "\n".join(modules_of({name: files[name] for name in new}).values())
    return found


def beside(copy: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """By their paths from the copy. One from another folder goes beside it too, unless the name is taken."""
    folder, inside, outside = _parts(copy)[:-1], dict[str, bytes](), dict[str, bytes]()
    for name, content in files.items():
        parts = _parts(name)
        shared = max(count for count in range(len(parts)) if parts[:count] == folder[:count])
        (inside if shared == len(folder) else outside)["/".join(parts[shared:])] = content
        if shared < len(folder):
            outside.setdefault(parts[-1], content)
    return {
        path: content
        for path, content in (outside | inside).items()
        if not any(map(UNSAFE.fullmatch, path.split("/")))
    }


def modules_of(helpers: Mapping[str, bytes]) -> dict[str, str]:
    return {
        path: plain(decoded(content).replace("\r\n", "\n"))
        for path, content in helpers.items()
        if path.endswith(".py") and len(content) <= LONGEST_MODULE
    }


def write_helpers(folder: Path, helpers: Mapping[str, bytes]) -> None:
    """What the folder already has stays, and no package hides one of its modules."""
    taken = {path.name.casefold().removesuffix(".py") for path in folder.iterdir() if path.is_file()}
    taken |= {path.parent.name.casefold() for path in folder.glob("*/__init__.py")}
    modules = {path: source.encode(errors="replace") for path, source in modules_of(helpers).items()}
    for path, content in {**helpers, **modules}.items():
        if PurePosixPath(path).parts[0].casefold().removesuffix(".py") not in taken:
            with suppress(OSError, ValueError):  # it exists, or this system refuses its name
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("xb") as file:
                    file.write(content)
