"""Jumps that conserve nothing: a ratio or a signal reads what jumps, or the components are coupled."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from tied_graphs import READING, assert_always, in_orders, reset_in_node

from pendulum_lib.simulation import SimulationError


def assert_everywhere(text, name, values, expected, **given):
    """After a step at t = 1, for two `values` of a parameter. `expected` maps one to the states."""
    wanted = [expected(value) for value in values]
    first, other = (graph.system(**{name: values[0]}, **given) for graph in in_orders(text, most=2))
    runs = first.ensemble([2], {name: values}, progress=False)
    alone = [first.simulate([2], method="gauss"), other.simulate([2])]
    for x in wanted[0]:
        np.testing.assert_allclose(runs[x].ravel(), [each[x] for each in wanted], rtol=1e-10)
        np.testing.assert_allclose([run[x][0] for run in alone], wanted[0][x], rtol=1e-10)
    after = reset_in_node(first)
    assert after.pop("palier1") == 1
    assert after == pytest.approx({x: wanted[0][x] for x in after}, rel=1e-10)


def read_charge(U):
    """The q of READING. With n = 1 + q² and u = U − q, dq = 2 du + 3 d(u/n)/n."""

    def slope(u, q):
        return (2 + 3 / (1 + q**2) ** 2) / (1 + 6 * u * q / (1 + q**2) ** 3)

    def rate(source, q):
        return 1 / (1 + 1 / slope(source - q, q))

    return solve_ivp(rate, (0, U), [0], method="DOP853", rtol=1e-13, atol=1e-15).y[0, -1]


def test_a_ratio_reads_a_state_that_jumps():
    """The first step is the start, which takes its impulse by the same way."""
    text = READING.format("U*(1 + 3*step(t - 1))/4")
    assert_everywhere(text, "U", [1, -30], lambda U: {"q": read_charge(U)})


def test_a_ratio_that_reads_a_state_follows_steps_both_ways_in_any_unit():
    text = "Se:step(t - 1) > 1:i > C(q):c ; 1:i > 0:u > C:2*c ; 0:u > MTF:1 + (q/c)**2 > C:3*c"
    system = in_orders(text.replace("t - 1", "-cos(t)"), most=1)[0].system(c=1e-12)
    np.testing.assert_allclose(system.simulate([2, 5])["q"] / 1e-12, [read_charge(1), 0], rtol=0, atol=1e-11)


@pytest.mark.parametrize("given", [{}, {"q_0": 0.4}])
def test_a_start_follows_a_ratio_that_reads_a_state(given):
    assert_always(READING.format(2), [0], {"q": [given.get("q_0", read_charge(2))]}, most=2, **given)


def test_a_signal_weighs_an_impulse_by_a_state():
    """dx/dq = q² + x, up to q³ = 8. The store is flat, so q sets out at an infinite rate."""
    text = "E(q) = q**4/4 ; Se:8*step(t - 1) > 1:i > C:E ; x = integral(q**2*i + x*i)"
    x = 2 * math.exp(2) - 2**2 - 2 * 2 - 2
    assert_always(text, [2], {"q": [2], "x": [x]}, most=1)


COUPLED = "1:a[2] > I(p):[[2, 1], [1, 2]] ; 1:a > MTF:{} > 1:b[2] > I:diag(1, 3)"


def coupled_momenta(turn):
    """Those of COUPLED, from p = (1, 0). With b = T·a and T = 1 + s·turn, M·da + Tᵀ·J·db = 0."""
    M, J = np.array([[2, 1], [1, 2]]), np.diag([1, 3])

    def rates(s, a):
        T = np.eye(2) + s * turn
        return -np.linalg.solve(M + T.T @ J @ T, T.T @ J @ turn @ a)

    run = solve_ivp(rates, (0, 1), np.linalg.solve(M, [1, 0]), method="DOP853", rtol=1e-13, atol=1e-15)
    return dict(zip(["p_1", "p_2"], M @ run.y[:, -1], strict=True))


def test_a_ratio_jumps_on_coupled_components():
    text = COUPLED.format("1 + n*step(t - 1)")
    assert_everywhere(text, "n", [1, -20], lambda n: coupled_momenta(n * np.eye(2)), p_1_0=1, p_2_0=0)


def test_a_matrix_with_one_step_is_one_ratio():
    text = COUPLED.format("[[1, step(t - 1)], [-2*step(t - 1), 1]]")
    assert_always(text, [2], coupled_momenta(np.array([[0, 1], [-2, 0]])), most=1, p_1_0=1, p_2_0=0)


def test_a_state_that_diverges_within_a_jump_is_an_error():
    """x = tan(q), and q passes π/2."""
    text = "Se:2*step(t - 1) > 1:i > C(q):1 ; x = integral((1 + x**2)*i)"
    with pytest.raises(SimulationError):
        in_orders(text, most=1)[0].system().simulate([2])
