"""Multiport TF, GY, R and C, as written and once expanded, against reference values."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib.bondgraph import BondGraph

DATA = """
    K = [[1, 2, -1], [0.5, -3, 4]]
    R = [[4, 1], [-2, 3]]
    first = [1, -2, 0.5]
    second = [3, -1]
"""
TRANSFORMER = "Sf:first > 1:f1[3] > TF:K > 0:e2[2] > Se:second"
GYRATOR = "Sf:first > 1:f1[3] > GY:K > 1:f2[2] > Sf:second"
# The entering efforts are the gradient of the transmitted power, found with no transposition.
ENTERING, LEAVING, POWER = [2.5, 9.0, -7.0], [-3.5, 8.5], -19.0


def assert_close(found, expected):
    np.testing.assert_allclose(np.array(found, dtype=float).ravel(), expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(("text", "leaving"), [(TRANSFORMER, BondGraph.flow), (GYRATOR, BondGraph.effort)])
def test_reference_two_ports(text, leaving):
    graph = BondGraph.parse(DATA + text)
    assert_close(leaving(graph, 3), LEAVING)
    assert_close(graph.effort(2), ENTERING)
    assert_close([graph.power(2), graph.power(3)], POWER)


@pytest.mark.parametrize(("text", "leaving"), [(TRANSFORMER, BondGraph.flow), (GYRATOR, BondGraph.effort)])
def test_their_expansions_give_the_same_values(text, leaving):
    graph = BondGraph.parse(DATA + text).expanded()
    inputs = [n for n, (tail, _) in graph.bonds.items() if tail.startswith("S")]
    outputs = [n for n, (_, head) in graph.bonds.items() if head.startswith("S")]
    assert_close([graph.effort(n) for n in inputs], ENTERING)
    assert_close([leaving(graph, n) for n in outputs], LEAVING)


def test_reference_resistor():
    graph = BondGraph.parse(DATA + "Sf:second > 1:f[2] > R:R")
    assert_close(graph.effort(2), [11.0, -9.0])
    assert_close(graph.power(2), 42.0)


def test_only_the_symmetric_part_of_a_resistor_takes_power():
    graph = BondGraph.parse("R = [[a, c + w], [c - w, d]] \n V = [f, g] \n Sf:V > 1:v[2] > R:R")
    assert graph.effort(2).has(sp.Symbol("w"))
    assert sp.expand(graph.power(2)) == sp.sympify("a*f**2 + 2*c*f*g + d*g**2")


@pytest.mark.parametrize("kind", ["MTF", "MGY"])
def test_a_modulated_matrix_keeps_the_energy(kind):
    store = "C" if kind == "MTF" else "I"
    graph = BondGraph.parse(f"""
        x = integral(u)
        K = [[cos(x), x], [2, sin(x)]]
        1:u > I:2
        1:v > I:3
        (1:u, 1:v) > {kind}:K > 1:w[2] > {store}:0.5
    """)
    run = graph.system(p_u_0=2, p_v_0=-3).simulate([0.7, 3])
    kept = run["p_u"] ** 2 / 4 + run["p_v"] ** 2 / 6
    passed = sum(run[f"{'q' if store == 'C' else 'p'}_w_{n}"] ** 2 for n in (1, 2))
    assert passed.max() > 0.1
    assert_close(kept + passed, 2.5)


@pytest.mark.parametrize("store", ["I", "C"])
def test_a_store_must_be_symmetric(store):
    with pytest.raises(ValueError, match="pas symétrique"):
        BondGraph.parse(f"K = [[2, 1], [0, 2]] \n 1:v[2] > {store}:K \n 1:v > R:b")
