"""What a student's process is given when it runs in WebAssembly, where it can read none of our files."""

import re
from functools import cache
from pathlib import Path

from ..guest import wasm

# Python runs up to this many times slower there, so a copy gets as much more time.
SLOWNESS = 5


def program(scratch: Path) -> dict[str, bytes]:
    files = [file for file in scratch.rglob("*") if file.is_file()]
    return _modules() | {
        f"{wasm.HOME}/{file.relative_to(scratch).as_posix()}": file.read_bytes() for file in files
    }


@cache
def _modules() -> dict[str, bytes]:
    """`guest.wasm` and what it imports. Under this package's name, they would pass for the library."""
    sources, waiting = dict[str, bytes](), ["wasm"]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = Path(wasm.__file__).with_name(f"{name}.py").read_bytes()
            waiting += re.findall(r"(?m)^ *from \.(\w+) import", sources[name].decode())
    return {"/program/_program.py": b"from _grader.wasm import main"} | {
        f"/program/_grader/{name}.py": source for name, source in sources.items()
    }
