"""Seeded random graphs, with cycles, against routes that know nothing of causality."""

import itertools
import random

import numpy as np
import pytest
import sympy as sp

from pendulum_lib.bondgraph import BondGraph, CausalityError

SEEDS = range(150)


def random_bonds(seed, junctions):
    """Bonds as (tail, head). Each element has its own label, a parameter."""
    dice, count = random.Random(seed), itertools.count()
    nodes = [f"{dice.choice('01')}:j{i}" for i in range(junctions)]
    pairs = [(dice.choice(nodes[:i]), nodes[i]) for i in range(1, junctions)]
    pairs += [tuple(dice.sample(nodes, 2)) for _ in range(dice.choice([0, 0, 1, 2]) * (junctions > 1))]
    bonds = []
    for pair in pairs:
        a, b = dice.sample(pair, 2)
        middle = dice.choice(["", "TF", "GY"])
        bonds += [(a, name := f"{middle}:c{next(count)}"), (name, b)] if middle else [(a, b)]
    for node in nodes:
        for kind in dice.choices(
            ["I", "C", "R", "Se", "Sf"], [4, 4, 4, 1, 1], k=dice.choice([1, 2]) + (junctions < 2)
        ):
            name = f"{kind}:c{next(count)}"
            bonds.append((name, node) if kind[0] == "S" and dice.random() < 0.7 else (node, name))
    values = {f"c{i}": sp.Rational(dice.randint(5, 30), 10) for i in range(next(count))}
    return bonds, values


def parsed(bonds, values=None):
    def written(name):
        kind, label = name.split(":")
        return f"{kind}:{(values or {}).get(label, label)}"

    chains = []
    for tail, head in bonds:
        chains.append(f"{chains.pop() if tail[:2] in ('TF', 'GY') else written(tail)} > {written(head)}")
    return BondGraph.parse("\n".join(chains))


def ports(bonds):
    """For each node, its bonds and +1 for those that enter it."""
    around = {}
    for i, (tail, head) in enumerate(bonds):
        around.setdefault(tail, []).append((i, -1))
        around.setdefault(head, []).append((i, 1))
    return around


def all_laws(bonds, values, s):
    """Every law at once, as one linear system in all efforts and flows, in the Laplace domain."""
    n, rows = len(bonds), []
    e, f, one = np.eye(2 * n + 1)[:n], np.eye(2 * n + 1)[n:], np.eye(2 * n + 1)[-1]
    for name, around in ports(bonds).items():
        kind, label = name.split(":")
        c, i, j = float(values.get(label, 0)), around[0][0], around[-1][0]
        if kind in "01":
            common, summed = (e, f) if kind == "0" else (f, e)
            rows += [common[k] - common[i] for k, _ in around[1:]] + [
                sum(sign * summed[k] for k, sign in around)
            ]
        else:
            rows += {
                "Se": [e[i] - c * one],
                "Sf": [f[i] - c * one],
                "R": [e[i] - c * f[i]],
                "I": [e[i] - s * c * f[i]],
                "C": [f[i] - s * c * e[i]],
                "TF": [f[j] - c * f[i], e[i] - c * e[j]],
                "GY": [e[j] - c * f[i], e[i] - c * f[j]],
            }[kind]
    rows = np.array(rows)
    return rows[:, :-1], -rows[:, -1]


def lawful(around, strokes):
    for name, bonds in around.items():
        fed = [strokes[i] == (sign > 0) for i, sign in bonds]
        allowed = {"Se": [0], "Sf": [1], "0": [1], "1": [len(fed) - 1], "TF": [1], "GY": [0, 2]}
        if sum(fed) not in allowed.get(name.split(":")[0], [0, 1]):
            return False
    return True


@pytest.fixture(scope="module")
def solved():
    """The graphs whose laws have one solution. All of those must be accepted."""
    found = []
    for seed in SEEDS:
        bonds, values = random_bonds(seed, junctions=1 + seed % 6)
        if np.linalg.cond(all_laws(bonds, values, 0.7 + 1.3j)[0]) < 1e9:
            graph = parsed(bonds, values)
            found.append((bonds, values, graph, graph.equations()))
    return found


def test_the_sample_has_every_difficulty(solved):
    causalities = [graph.causality() for _, _, graph, _ in solved]
    assert len(solved) > 120
    assert sum(bool(each.derivative) for each in causalities) > 30
    assert sum(bool(each.loops) for each in causalities) > 30
    assert sum(bool(each.loops and each.derivative) for each in causalities) > 10


def test_power_balances_exactly(solved):
    for bonds, values, graph, rates in solved:
        stored = sum(graph.energy().diff(state) * rate for state, rate in rates.items())
        given = 0
        for name, ((i, sign), *_) in ports(bonds).items():
            if name[0] == "S":
                given -= sign * graph.power(i + 1)
            elif name[0] == "R":
                given -= values[name[2:]] * graph.flow(i + 1) ** 2
        assert sp.expand(stored - given) == 0, graph.text


def test_the_order_and_the_poles_are_those_of_all_the_laws_together(solved):
    for bonds, values, graph, rates in solved:
        A = np.array([[rate.diff(x) for x in rates] for rate in rates.values()], float).reshape(
            len(rates), len(rates)
        )
        ratios = [
            np.linalg.det(all_laws(bonds, values, s)[0]) / np.linalg.det(s * np.eye(len(A)) - A)
            for s in (0.7 + 1.3j, 2 - 0.4j, 0.1 + 5j)
        ]
        np.testing.assert_allclose(ratios, ratios[0], rtol=1e-8, err_msg=graph.text)


def test_every_alternative_has_the_same_poles(solved):
    def poles(rates):
        return sp.Matrix(
            len(rates), len(rates), [r.diff(x) for r in rates.values() for x in rates]
        ).charpoly()

    several = [(graph, rates) for _, _, graph, rates in solved[:60] if rates and len(graph.causalities()) > 1]
    assert len(several) > 15
    for graph, rates in several:
        assert poles(graph.causalities()[-1].equations()) == poles(rates), graph.text


def test_the_search_finds_what_trying_every_stroke_finds():
    compared = conflicts = 0
    for seed in range(250):
        bonds, _ = random_bonds(seed, junctions=1 + seed % 4)
        if len(bonds) > 11:
            continue
        around, by_count = ports(bonds), {}
        for strokes in itertools.product([False, True], repeat=len(bonds)):
            if lawful(around, strokes):
                derivative = sum(
                    head[:2] == ("C:" if at else "I:") for at, (_, head) in zip(strokes, bonds, strict=True)
                )
                by_count.setdefault(derivative, []).append(
                    tuple(bond[at] for at, bond in zip(strokes, bonds, strict=True))
                )
        if by_count:
            found = [tuple(each.strokes.values()) for each in parsed(bonds).causalities()]
            assert sorted(found) == sorted(by_count[min(by_count)]), seed
            compared += 1
        else:
            with pytest.raises(CausalityError):
                parsed(bonds).causality()
            conflicts += 1
    assert compared > 150 and conflicts > 3
