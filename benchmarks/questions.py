"""The cost of a question's markup, against that of the worked solution from which it is made. CPU time."""

import gzip
import sys
import time
from pathlib import Path
from statistics import mean, median

from pendulum_lib.mechanisms import MechanismError
from pendulum_lib.questions import markup

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from sample_solutions import ASKS, PARTS, solved


def main() -> None:
    rows = []
    for id in (f"{name}-{what}" for name in PARTS for what in ASKS):
        start = time.process_time()
        try:
            solution = solved(id)
        except MechanismError:  # no equivalent inertia with two freedoms
            continue
        middle = time.process_time()
        html = markup(id, id, solution).encode()
        spent = (middle - start, time.process_time() - middle)
        rows.append([1e3 * spent[0], 1e3 * spent[1], len(html) / 1e3, len(gzip.compress(html)) / 1e3])
    print(f"{len(rows)} questions on {len(PARTS)} mechanisms")
    names = ("solution, ms", "markup, ms", "size, kB", "gzipped, kB")
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        print(f"{name:14} median {median(column):5.1f}  mean {mean(column):5.1f}  most {max(column):6.1f}")


if __name__ == "__main__":
    main()
