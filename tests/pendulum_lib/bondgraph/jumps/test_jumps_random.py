"""Random graphs with tied stores, against all their laws integrated at once."""

import math
import random
import re

import numpy as np
import pytest
import sympy as sp
from random_graphs import all_laws, lines_of, random_bonds

from pendulum_lib.bondgraph import BondGraph

SHAPES = {
    "1": lambda t: 1,
    "step(t - 0.5)": lambda t: t >= 0.5,
    "sign(t - 0.75)": lambda t: np.sign(t - 0.75),
    "min(t, 1)": lambda t: min(t, 1),
    "(step(t - 0.25) - step(t - 1))": lambda t: 0.25 <= t < 1,
    "step(0.25 - mod(t, 0.5))": lambda t: t % 0.5 < 0.25,
    "cos(2*t)*floor(2*t + 1)": lambda t: math.cos(2 * t) * math.floor(2 * t + 1),
}
END, STEPS = 1.375, 550


def acausal(bonds, values, shapes, before):
    """The states at END, by Radau's method on all the laws at once: E·ż + A·z = b(t), for every e and f."""
    A, _ = all_laws(bonds, values, 0)
    E = all_laws(bonds, values, 1)[0] - A
    drives = {
        label: all_laws(bonds, values | {other: 0 for other in shapes if other != label}, 0)[1]
        for label in shapes
    }
    nodes = np.array([(4 - 6**0.5) / 10, (4 + 6**0.5) / 10, 1])
    powers = nodes[:, None] ** np.arange(1, 4)
    slopes = (np.arange(1, 4) * powers / nodes[:, None]) @ np.linalg.inv(powers) * STEPS / END
    inverse = np.linalg.inv(np.kron(slopes, E) + np.kron(np.eye(3), A))
    # The state of a store is its label times the effort of a C, or the flow of an I.
    stores = {
        head[2:]: i + len(bonds) * (head[0] == "I") for i, (_, head) in enumerate(bonds) if head[0] in "IC"
    }
    z = np.zeros(len(A))
    for label, value in before.items():
        z[stores[label]] = value / float(values[label])
    inverse, memory = inverse[-len(z) :], np.kron(slopes.sum(axis=1)[:, None], E)
    columns = np.reshape([drives[c] for c in shapes], (len(shapes), len(z)))
    for step in range(STEPS):
        times = (step + nodes) * END / STEPS - 1e-13
        levels = np.array([[SHAPES[shapes[c]](time) for c in shapes] for time in times], dtype=float)
        z = inverse @ (np.ravel(levels @ columns) + memory @ z)
    return {label: z[i] * float(values[label]) for label, i in stores.items()}


def random_tied(seeds):
    """Those that have one solution, and a derivative store. Each state is named after its label."""
    for seed in seeds:
        bonds, values = random_bonds(seed, junctions=2 + seed % 4)
        dice = random.Random(seed)
        # Chance seldom ties a source to two stores.
        junctions = sorted({end for bond in bonds for end in bond if end[0] in "01"})
        for k, junction in enumerate(dice.sample(junctions, dice.choice([1, 1, 2]))):
            source, series, store = ("Se", f"1:k{k}", "C") if junction[0] == "0" else ("Sf", f"0:k{k}", "I")
            labels = [f"c{len(values) + i}" for i in range(3)]
            values |= {label: sp.Rational(dice.randint(5, 30), 10) for label in labels}
            bonds += [(f"{source}:{labels[0]}", series), (series, junction)]
            bonds += [(series, f"{store}:{labels[1]}"), (junction, f"{store}:{labels[2]}")]
        if np.linalg.cond(all_laws(bonds, values, 0.7 + 1.3j)[0]) > 1e9:
            continue
        shapes = {end[3:]: dice.choice(list(SHAPES)) for bond in bonds for end in bond if end[0] == "S"}
        labels = values | {label: f"{values[label]}*{shape}" for label, shape in shapes.items()}
        lines = lines_of(bonds)
        lines = [re.sub(r"\b([IC]):(c\d+)", r"\1(x_\2):\2", line) for line in lines]
        lines = [re.sub(r"(?<=:)c\d+", lambda c, of=labels: str(of[c[0]]), line) for line in lines]
        graphs = [
            BondGraph.parse("\n".join(order))
            for order in (lines, lines[::-1], dice.sample(lines, len(lines)))
        ]
        if graphs[0].causality().derivative:
            yield bonds, values, shapes, graphs


@pytest.fixture(scope="module")
def tied():
    """Shared, since a graph keeps what it has derived."""
    return list(random_tied(range(24)))


def test_random_graphs_move_as_all_their_laws_say_in_any_order(tied):
    tried = jumping = 0
    dice = random.Random(0)
    for bonds, values, shapes, graphs in tied:
        stores = [head[2:] for _, head in bonds if head[0] in "IC"]
        before = {label: dice.uniform(-1, 1) for label in stores * (tried % 2)}
        expected = acausal(bonds, values, shapes, before)
        for graph in graphs:
            run = graph.system(**{f"x_{label}_0": x for label, x in before.items()}).simulate([END])
            found = [run[f"x_{label}"][0] for label in expected]
            np.testing.assert_allclose(
                found, list(expected.values()), rtol=1e-7, atol=1e-8, err_msg=graph.text
            )
        tried += 1
        jumping += any(state.name.endswith("_c") for state in graphs[0].equations())
    assert tried > 15 and jumping > 8


def test_a_few_given_values_start_random_graphs_alike_in_any_order(tied):
    held, dice = 0, random.Random(0)
    for rank, (bonds, _, _, graphs) in enumerate(tied):
        stores = [f"x_{head[2:]}" for _, head in bonds if head[0] in "IC"]
        independent = [{state.name.removesuffix("_c") for state in graph.equations()} for graph in graphs]
        # Chance seldom picks values that can all hold.
        pool = stores if rank % 2 else sorted(independent[-1]) or stores
        given = {x: dice.uniform(-1, 1) for x in dice.sample(pool, dice.randint(1, min(len(pool), 3)))}
        runs = [
            graph.system(**{f"{x}_0": value for x, value in given.items()}).simulate([0]) for graph in graphs
        ]
        starts = [[run[x][0] for x in stores] for run in runs]
        np.testing.assert_allclose(starts[1:], [starts[0]] * 2, atol=1e-11, err_msg=graphs[0].text)
        if any(given.keys() <= states for states in independent):
            assert {x: runs[0][x][0] for x in given} == pytest.approx(given, abs=1e-12), graphs[0].text
            held += 1
    assert held > 10
