"""What a student's code finds around it, in every sandbox."""

import io
import os
import random
import sys
import warnings

import numpy as np


def settle_in(folder: str) -> None:
    os.chdir(folder)
    os.environ |= dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder)
    sys.path.insert(0, folder)
    sys.stdin, sys.dont_write_bytecode = io.StringIO(), True
    warnings.simplefilter("ignore")
    # Equal copies get equal marks, even if they draw at random.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
