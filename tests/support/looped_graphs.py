"""Graphs with nonlinear algebraic loops: made-up circuits, and the player's own run of a system, in Node."""

import json
import random
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from pendulum_lib import widgets
from pendulum_lib.scene import View
from pendulum_lib.widgets._spec import specification

PLAYER = (Path(widgets.__file__).parent / "js/player").as_uri()
RUNS = f"""
import {{ readFileSync }} from "node:fs";
import {{ compile }} from "{PLAYER}/compile.js";
import {{ Trajectory }} from "{PLAYER}/trajectory.js";
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(([described, times]) => {{
    const spec = compile(described);
    const motion = new Trajectory(spec, spec.parameters.map(({{ value }}) => value), "adaptive", 0);
    motion.work(Infinity);
    const rows = times.map((time) => motion.at(time).values.slice(1 + spec.parameters.length));
    const sound = motion.samples.flat().every(Number.isFinite);
    return {{ rows, ending: motion.ending, end: motion.end, sound }};
}})));
"""

# The argument of each law, its text, and the same in NumPy. All rise, through the origin.
LAWS = {
    "linear": ("f", "f", lambda f: f),
    "orifice": ("f", "f*abs(f)", lambda f: f * abs(f)),
    "nozzle": ("e", "sign(e)*sqrt(abs(e))", lambda e: np.sign(e) * np.sqrt(abs(e))),
    "diode": ("e", "1e-12*(exp(40*e) - 1)", lambda e: 1e-12 * np.expm1(40 * e)),
    "cubic": ("f", "f**3", lambda f: f**3),
    "varistor": ("e", "e**3", lambda e: e**3),
    "friction": ("f", "tanh(100*f) + f/10", lambda f: np.tanh(100 * f) + f / 10),
    "valve": ("e", "max(e - 1, 0) + e/1000", lambda e: np.maximum(e - 1, 0) + e / 1000),
}


class Branch(NamedTuple):
    start: int
    end: int
    law: str
    gain: float


def circuit(seed, most_nodes=3):
    """Branches between nodes, of which 0 is the ground. They make a ring, with a few chords."""
    dice = random.Random(seed)
    count = dice.randint(2, most_nodes) + 1
    pairs = [(i, (i + 1) % count) for i in range(count)]
    pairs += [tuple(dice.sample(range(count), 2)) for _ in range(dice.randint(0, count - 1))]
    return [
        Branch(*dice.sample(pair, 2), dice.choice(list(LAWS)), round(10 ** dice.uniform(-1, 1), 2))
        for pair in pairs
    ]


def text_of(branches, source, order=0, volt=1, ampere=1):
    """The source feeds node 1 through a unit resistor. Efforts are counted in `volt`, flows in `ampere`."""
    lines = [f"Se:({source})/{volt} > 1:i > 0:u1", f"1:i > R:{ampere}/{volt}"]
    for k, (start, end, law, gain) in enumerate(branches):
        x, formula, _ = LAWS[law]
        unit, other = (volt, ampere) if x == "e" else (ampere, volt)
        formula = formula.replace(f"({x})", f"( {x} )").replace("1e-", "1E-").replace("exp", "EXP")
        formula = formula.replace(x, f"({x}*{unit})").replace("EXP", "exp")
        lines += [f"law{k}({x}) = {gain}*({formula})/{other}", f"1:i{k} > R:law{k}"]
        lines += [f"0:u{start} > 1:i{k}"] * bool(start) + [f"1:i{k} > 0:u{end}"] * bool(end)
    random.Random(order).shuffle(lines)
    return "\n".join(lines)


def assert_kirchhoff(branches, source, run, volt=1, ampere=1):
    """The flows balance at each node, and each branch is within 1e-9 of the source's size from its law."""
    slack = 1e-9 * abs(source) + 1e-15
    potentials = {0: 0} | {k: volt * run[f"u{k}"] for branch in branches for k in branch[:2] if k}
    balance = dict.fromkeys(potentials, 0) | {0: -ampere * run["i"], 1: ampere * run["i"]}
    assert (abs(source - potentials[1] - balance[1]) <= slack).all()
    for k, (start, end, law, gain) in enumerate(branches):
        e, f = potentials[start] - potentials[end], ampere * run[f"i{k}"]
        (x, y), function = (e, f) if LAWS[law][0] == "e" else (f, e), LAWS[law][2]
        assert (gain * function(x - slack) - slack <= y).all() and (
            y <= gain * function(x + slack) + slack
        ).all()
        balance[start], balance[end] = balance[start] - f, balance[end] + f
    assert all((abs(total) <= slack).all() for total in balance.values())


def in_player(*runs):
    """For each system and its times: the `values` by name, the `ending`, its time, and if all is `sound`."""
    if not shutil.which("node"):
        pytest.skip("Node is missing.")
    jobs = [[specification(system, View(duration=times[-1])), list(times)] for system, times in runs]
    node = ["node", "--input-type=module", "--eval", RUNS]
    motions = json.loads(
        subprocess.run(node, input=json.dumps(jobs), text=True, stdout=-1, check=True).stdout
    )
    for motion, (system, _) in zip(motions, runs, strict=True):
        names = [each.name for each in (*system.states, *system.outputs)]
        motion["values"] = dict(zip(names, np.array(motion["rows"], dtype=float).T, strict=True))
    return motions
