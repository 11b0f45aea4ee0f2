"""Inside a student's process: what IPython's magics become."""

import importlib
import json
from collections.abc import Callable
from pathlib import Path

PYLAB = "import numpy, numpy as np, matplotlib, matplotlib.pyplot as plt\nfrom matplotlib import pyplot\n"
# What `from pylab import *` takes from NumPy, so that it needs no Matplotlib. It leaves Python's max alone.
NUMERICAL = """
from numpy import *
from numpy.fft import *
from numpy.linalg import *
from numpy.random import *
from builtins import abs, bool, bytes, max, min, pow, round
import numpy as np
"""


class Shell:
    """Those that bring or wrap code run it; the others, `!pip` among them, do nothing."""

    def __init__(self, execute: Callable[[str], None]) -> None:
        self.execute = execute

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture"):
            self.execute(cell)
        elif name in ("writefile", "file"):
            *options, path = line.split()
            with Path(path).open("a" if options else "w", encoding="utf-8") as file:
                file.write(cell)
            importlib.invalidate_caches()

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "pylab":
            self.execute(PYLAB if "--no-import-all" in line else f"{PYLAB}from pylab import *")
        elif name == "run":
            self.execute(_script(line.removeprefix("-i").strip(" '\"")))
        elif name == "time":
            self.execute(line)

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *_, **__: None


def _script(name: str) -> str:
    path = Path(name if Path(name).suffix else f"{name}.py")
    if not path.is_file():
        return f"from {path.stem} import *"  # fails, and says what is missing
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return text
    return "\n".join("".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "code")
