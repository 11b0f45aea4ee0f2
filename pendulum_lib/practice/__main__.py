"""`python -m pendulum_lib.practice FOLDER` writes the bank there. The build runs it beside the pages."""

import gc
import sys
from pathlib import Path

from ._bank import write_bank

if __name__ == "__main__":
    # SymPy makes many objects and few cycles: looking for those would take a tenth of the time.
    gc.set_threshold(100_000)
    write_bank(Path(sys.argv[1]))
