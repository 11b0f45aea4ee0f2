"""Runs inside WebAssembly: `prepare` before the snapshot is taken, and `run` each time it is restored."""

import gc
import json
import signal
import sys
import time
import zipimport
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

# Whatever else is imported is compiled from its source, by each process.
PRELOADED = """
    ast base64 cmath copy dataclasses decimal fractions functools itertools pkgutil random statistics
    struct traceback typing encodings.cp1252 encodings.latin_1 encodings.utf_8_sig
    numpy numpy.fft numpy.linalg numpy.ma numpy.polynomial numpy.random numpy.testing
    sympy sympy.abc sympy.codegen.ast sympy.physics.mechanics sympy.physics.units sympy.printing.numpy
"""


class _Extensions:
    """Finds the compiled modules that the host has linked: a wheel cannot serve them."""

    def __init__(self, files: list[str]) -> None:
        self.files = {file.removesuffix(".so"): f"/lib/{file}" for file in files}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return spec_from_file_location(name, self.files[name]) if name in self.files else None


class _Archive(zipimport.zipimporter):
    def get_filename(self, fullname: str) -> str:
        """The inherited method compiles the whole module to learn this."""
        stem = f"{self.archive}/{self.prefix}{fullname.rpartition('.')[2]}"
        return f"{stem}/__init__.py" if self.is_package(fullname) else f"{stem}.py"


def _sleep(seconds: float) -> None:
    """Unlike Pyodide's, an alarm interrupts it."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def prepare(wheels: list[str], extensions: list[str]) -> None:
    sys.path.remove("/lib")
    sys.path += [f"/lib/{wheel}" for wheel in wheels]
    sys.meta_path.append(_Extensions(extensions))
    sys.path_hooks.insert(0, _Archive)
    sys.path_importer_cache.clear()
    time.sleep = _sleep  # type: ignore[assignment]
    gc.disable()
    for module in PRELOADED.split():
        import_module(module)
    # What `from numpy import *` and a first use of SymPy would import.
    exec("from numpy import *; from sympy import *; x = Symbol('x'); integrate(x * sin(simplify(x + x)))", {})
    gc.collect()
    gc.freeze()
    gc.enable()


def run(set_timer: Callable[[int, float], None]) -> None:
    """The host sends a line that lists files and their sizes, then their bytes. /program is then run."""
    vars(signal).update(setitimer=set_timer, ITIMER_REAL=0, ITIMER_PROF=2)
    with Path("/dev/host").open("rb") as reader, Path("/dev/host").open("wb") as writer:
        for name, size in json.loads(reader.readline()).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(reader.read(size))
        sys.path.append("/program")
        import_module("_program").main(reader, writer)
