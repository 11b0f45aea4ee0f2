"""Graphs whose stores are tied together. No order of their lines may matter."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pendulum_lib import widgets
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.widgets._javascript import to_javascript
from pendulum_lib.widgets._motion import motion_data

MOTION = (Path(widgets.__file__).parent / "js/motion").as_uri()
DIVIDER = "Se:{} > 1:i > C(q1):1 ; 1:i > 0:u > C(q2):3 ; 0:u > R:1"
READING = "Se:{} > 1:i > C(q):1 ; 1:i > 0:u > C:2 ; 0:u > MTF:1 + q**2 > 0:w > C:3"
A, B, C = "A(p_a) = p_a**2/2 + p_a**4/4", "B(p_b) = exp(p_b) - p_b", "C(p_c) = p_c**2 + p_c**4"


def in_orders(text, most=3):
    """The graph with its lines, which semicolons separate, in several orders."""
    lines, dice = tuple(text.split(";")), random.Random(0)
    orders = dict.fromkeys([lines, lines[::-1], *(tuple(dice.sample(lines, len(lines))) for _ in range(50))])
    return [BondGraph.parse("\n".join(order)) for order in list(orders)[:most]]


def assert_always(text, times, expected, most=3, **values):
    for graph in in_orders(text, most):
        run = graph.system(**values).simulate(times)
        for name, value in expected.items():
            np.testing.assert_allclose(run[name], value, rtol=1e-8, atol=1e-9, err_msg=graph.text)


def reset_in_node(system):
    """The states after the first event, at t = 1, if nothing has moved until then."""
    if not shutil.which("node"):
        pytest.skip("Node is missing.")
    reset, initial = map(to_javascript, (system.program.modes[0].resets[0], system.program.initial))
    p = list(system.values.values())
    script = (
        f'import {{ solve }} from "{MOTION}/linear.js"; import {{ rootFinder }} from "{MOTION}/roots.js";'
    )
    script += f"const root = rootFinder({json.dumps(motion_data(system)['tables']['tuning'])});"
    script += f"console.log(JSON.stringify(({reset})(1, ({initial})({p}), {p})))"
    node = ["node", "--input-type=module"]
    after = subprocess.run(node, input=script, text=True, capture_output=True, check=True).stdout
    return dict(zip((state.name for state in system.states), json.loads(after), strict=True))
