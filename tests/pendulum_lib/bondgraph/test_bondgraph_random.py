"""Random graphs against routes that know nothing of causality."""

import itertools

import numpy as np
import pytest
import sympy as sp
from random_graphs import all_laws, lines_of, ports, random_bonds

from pendulum_lib.bondgraph import BondGraph, CausalityError

SEEDS = range(150)


def parsed(bonds, values=None):
    return BondGraph.parse("\n".join(lines_of(bonds, values)))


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
