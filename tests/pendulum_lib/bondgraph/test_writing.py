"""An expanded graph, written out and read again, is the same model."""

import pytest
import sympy as sp

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.bondgraph.writing import written_out

GRAPHS = {
    "rings": "J = diag(A, B, C) \n Se:0 > 1:omega[3] > I(h):J \n 1:omega > EJS-C",
    "unnamed": "T = [[a, b], [c, d]] \n F = [u, v] \n Se:F > TF:T > GY:T > C:k",
    "coupled": "M = [[a, b], [b, c]] \n T = [[1, -r], [0, 2]] \n F = [u, v] \n Se:F > 1:V[2] > TF:T > I:M",
    "laws": """E(q, x) = q**2*x/(2*c)
        drag(f) = b*f*abs(f) + max(f, 0)
        Se:U*step(T/2 - mod(t, T)) > 1:i > R:R
        1:i > C:E
        1:v > C:E
        1:v > I:m
        1:v > R:drag
        Se:exp(1)*ln(a)*arctan(t) > 1:v""",
    "signals": """V = [a, b]
        L = c + d
        Se:V > 1:V[2] > I:m/L
        1:V > MTF:transpose(G) > 1:w > C:1/K
        G = integral(f_V)""",
    "attitude": "Se:0 > 1:w[3] > I:J \n Q = attitude(w) \n P = [0, 0, g] \n 1:w > MTF:Q > Se:P",
    "twins": "Se:F > 1:V_1 > I:m \n 1:V_1 > TF:n > 1:V[2] > I:M \n n = [[a], [b]]",
}


@pytest.mark.parametrize("name", GRAPHS)
def test_it_has_the_equations_and_the_names_of_the_graph(name):
    expanded = BondGraph.parse(GRAPHS[name]).expanded()
    text, names = written_out(expanded.written)
    again = BondGraph.parse(text)
    expected, found = expanded.equations(), again.equations()
    assert found.keys() == expected.keys()
    assert all(sp.simplify(found[state] - expected[state]) == 0 for state in expected)
    assert all(again.written.named(names[node]).kind == node.kind for node in expanded.written.nodes)
    assert len(set(names.values())) == len(expanded.written.nodes)
