"""A ratio that jumps between tied stores keeps their energy, as ever steeper smooth steps do."""

import math
import random
import re

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from tied_graphs import A, B, C, assert_always, in_orders, reset_in_node

from pendulum_lib.bondgraph import BondGraph

DIFFERENTIAL = "1:a > MTF:1 + 2*S1 > 0:F > 1:b ; 0:F > 1:c"


def test_a_change_of_gear_leaves_a_nonlinear_store_at_rest():
    text = "E(p) = p**2/2 + p**4/4 ; 1:a > I:E ; 1:a > MTF:1 + step(t - 1) > 1:b > I:3"
    assert_always(text, [2], {"a": [0], "b": [0]}, most=2)


def test_a_change_of_gear_keeps_the_energy():
    """(J1 + n²·J2)·ω² is constant, even from n = 0, where ω2 says nothing of ω1."""
    text = "1:a > I:2 ; 1:a > MTF:n*step(t - 1) > TF:k > 1:b ; 1:b > I:3"
    speed = math.sqrt(2 / (2 + 9 * 3))
    assert_always(text, [0.5, 2], {"a": [1, speed], "b": [0, 3 * speed]}, n=1.5, k=2, p_a_0=2)


def test_a_crank_passes_its_dead_centres():
    text = "x = integral(w) ; 1:w > I:1 ; 1:w > MTF:sin(x) > 1:v ; 1:v > I:3"
    angle = solve_ivp(lambda _, x: 2 / np.sqrt(1 + 3 * np.sin(x) ** 2), (0, 5), [0], rtol=1e-12, atol=1e-13)
    assert_always(text, [5], {"x": angle.y[:, -1]}, p_w_0=2)


@pytest.mark.parametrize(
    "text",
    [
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2 ; Sf:2 + t > 0:F ; 1:c > C:1",
        "1:a > I:1 ; 1:a > MGY:1 - 3*S1 > 0:b > C:3 ; 0:b > R:2 ; 1:a > MTF:2*S2 > 1:c > I:1",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2 ; Sf:2*S2 > 0:F",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 0:F > 1:b > I:3 ; 1:c > MTF:1 - 3*S2 > 0:F ; 1:c > I:2",
        "1:a > I:E ; 1:a > MTF:1 + 2*S1 > 1:b > I:3 ; 1:b > 1:c > R:1 ; E(p_a) = p_a**2/2 + p_a**4/4",
        "x = integral(a) ; 1:a > I:1 ; 1:a > MTF:1 + SX > 1:b > I:3 ; Se:2 > 1:a ; 1:b > 1:c > C:9",
        # One ratio, beside nonlinear stores with several freedoms.
        f"{DIFFERENTIAL} ; 1:a > I(p_a):1 ; 1:b > I:B ; 1:c > I:2 ; Sf:2 + t > 0:F ; {B}",
        f"1:a > I:A ; 1:a > MTF:1 - 4*S1 > 0:F > 1:b > I:B ; 0:F > 1:c > I:C ; Se:1 > 1:c ; {A} ; {B} ; {C}",
        # Changes at one instant, whose order is of no account.
        "1:a > I:1 ; 1:a > MTF:1 + S1 > 1:b > I:3 ; 1:a > MTF:1 - 3*S1 > 1:c > I:2",
        "1:a > I:1 ; 1:a > MTF:1 + S1 > MTF:2 - 3*S1 > 0:F > 1:b > I:3 ; 0:F > 1:c > I:2",
        # Flat at rest.
        f"{DIFFERENTIAL} ; 1:a > I:A ; 1:b > I:B ; 1:c > I:2 ; A(p_a) = p_a**4/4 ; B(p_b) = p_b**4",
    ],
)
def test_a_jump_is_the_limit_of_steeper_and_steeper_steps(text):
    def written(step):
        edges = {"S1": "t - 1", "S2": "t - 1.5", "SX": "x - 1"}
        return re.sub("S[12X]", lambda edge: step.format(edges[edge[0]]), text)

    ramped = in_orders(written("(1 + tanh(({})/width))/2"), most=1)[0].system(p_a_0=1, width=1)

    def smooth(width):
        run = ramped.with_values(width=width).simulate([2])
        return np.array([run[name][-1] for name in "abc"])

    # The error is linear in the width, then quadratic.
    limit = (8 * smooth(0.005) - 6 * smooth(0.01) + smooth(0.02)) / 3
    for graph in in_orders(written("step({})"), most=2):
        run = graph.system(p_a_0=1).simulate([2])
        np.testing.assert_allclose([run[name][0] for name in "abc"], limit, atol=1e-5, err_msg=graph.text)


# The energy of a store, and its slope.
LAWS = {
    "a": ("a**2/2 + a**4/4", lambda a: a + a**3),
    "b": ("exp(b) - b", lambda b: np.exp(b) - 1),
    "c": ("c**2 + c**4", lambda c: 2 * c + 4 * c**3),
    "d": ("d**2/4", lambda d: d / 2),
}


def along_a_ramp(ties, names, start):
    """By Lagrange's multipliers, as S goes from 0 to 1. The `ties` hold the flows of I, the efforts of C."""
    nudges = 1e-30j * np.eye(len(start))  # derivatives by a complex step

    def slopes(x):
        return np.array([LAWS[name][1](each) for name, each in zip(names, x, strict=True)])

    def rates(S, x):
        pushes = np.imag([ties(S, *(slopes(x) + nudge)) for nudge in nudges]) * 1e30
        gains = np.imag([ties(S, *slopes(x + nudge)) for nudge in nudges]).T
        return -pushes @ np.linalg.solve(gains @ pushes, np.imag(ties(S + 1e-30j, *slopes(x))))

    return solve_ivp(rates, (0, 1), start, method="DOP853", rtol=1e-12, atol=1e-13).y[:, -1]


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        # The effort of B is above −1: it cannot follow the flow that A had before.
        ("1:u > I:A ; 1:u > MGY:1 - 3*S > C:B", lambda S, a, b: [(1 - 3 * S) * a - b]),
        (
            "1:u > I:A ; 1:u > MTF:1 + S > I:B ; 1:u > MTF:1 - 3*S > I:D",
            lambda S, a, b, d: [(1 + S) * a - b, (1 - 3 * S) * a - d],
        ),
        (
            "1:u > I:A ; 1:u > MTF:1 + S > MTF:2 - 3*S > 0:F > I:B ; 0:F > I:C",
            lambda S, a, b, c: [(1 + S) * (2 - 3 * S) * a - b - c],
        ),
        (
            "1:v > MTF:1 - 4*S > I:C ; 1:u > MTF:1 - 3*S > 1:v > I:D ; 1:u > I:A",
            lambda S, a, c, d: [(1 - 3 * S) * a - d, (1 - 4 * S) * d - c],
        ),
        (
            "1:u > I:A ; 1:u > MTF:1 - 3*S > I:B ; Sf:1 + S > 0:F > I:C ; 0:F > I:D",
            lambda S, a, b, c, d: [(1 - 3 * S) * a - b, 1 + S - c - d],
        ),
    ],
)
def test_nonlinear_stores_jump_as_along_a_ramp(text, ties):
    names = [name for name in LAWS if f":{name.upper()}" in text]
    laws = "".join(f" ; {name.upper()}({name}) = {LAWS[name][0]}" for name in names)
    graph = BondGraph.parse((re.sub(r"S\b", "step(t - 1)", text) + laws).replace(";", "\n"))
    run = graph.system(a_0=0.5).simulate([0, 2])
    before, after = np.transpose([run[name] for name in names])
    np.testing.assert_allclose(after, along_a_ramp(ties, names, before), rtol=1e-9)


@pytest.mark.parametrize("n", [-100, 0])
def test_a_large_change_of_gear_keeps_the_energy_and_the_direction(n):
    def energy(p, n):
        return p**2 / 2 + p**4 / 4 + 3 * (n * (p + p**3)) ** 2 / 2

    p = brentq(lambda p: energy(p, n) - energy(-1, 1), -9, 0, xtol=1e-15)
    text = f"{A} ; 1:a > I:A ; 1:a > MTF:1 + (n - 1)*step(t - 1) > 1:b > I:3"
    assert_always(text, [2], {"p_a": [p]}, most=2, n=n, p_a_0=-1)


def test_a_reverse_gear_turns_back_the_store_that_it_drives():
    def energy(p, n):
        return p**2 / 2 + p**4 / 4 + ((p + p**3) / n) ** 2 / 2

    p = brentq(lambda p: energy(p, -3) - energy(1, 1), -9, 0, xtol=1e-15)
    text = "E(p) = p**2/2 + p**4/4 ; 1:a > I:1 ; 1:a > MTF:1 - 4*step(t - 1) > 1:b ; 1:b > I:E"
    assert_always(text, [2], {"p": [p]}, most=2, p_0=1)


@pytest.mark.parametrize(("i", "k"), [(2, 4), (4, 4), (4, 2), (2, 3), (2, 6)])
def test_a_gear_takes_flat_stores_to_rest_and_through_it(i, k):
    """The energies are |a|^i/i and |b|^k/k. Their sum is kept, and the driving store keeps its direction."""

    def driven(a, n):
        return np.sign(n * a) * (abs(n) * abs(a) ** (i - 1)) ** (1 / (k - 1))

    def energy(a, n):
        return abs(a) ** i / i + abs(driven(a, n)) ** k / k

    laws = f"A(a) = abs(a)**{i}/{i} \n B(b) = abs(b)**{k}/{k}"
    graph = BondGraph.parse(f"{laws} \n 1:u > I:A \n 1:u > MTF:n0 + (n1 - n0)*step(t - 1) > I:B")
    system, dice = graph.system(n0=1, n1=1, a_0=1), random.Random(i * k)
    chance = [[dice.uniform(-3, 3) for _ in range(3)] for _ in range(3)]
    for n0, n1, a0 in [(1, -3, 0.5), (1, -30, 0.5), (1, 0, 0.5), (0, 2, -0.5), (0.001, -2, 0.5), *chance]:
        run = system.with_values(n0=n0, n1=n1, a_0=a0).simulate([2])
        total = energy(a0, n0)
        a = np.sign(a0) * brentq(lambda a, n, E: energy(a, n) - E, 0, 99, args=(n1, total), xtol=1e-15)
        found = [run["a"][0], run["b"][0]]
        assert found == pytest.approx([a, driven(a, n1)], rel=1e-9, abs=1e-12), (n0, n1, a0)


@pytest.mark.parametrize("rest", ["0.3", "c"])
def test_a_store_may_be_flat_away_from_zero(rest):
    """(b − c)³ = n·a, and a²/2 + (b − c)⁴/4 is kept."""
    text = f"B(b) = (b - {rest})**4/4 \n 1:u > I(a):1 \n 1:u > MTF:n0 + (n1 - n0)*step(t - 1) > I:B"
    system = BondGraph.parse(text).system(n0=1, n1=1, a_0=1, **({"c": 0.3} if rest == "c" else {}))
    for n0, n1, a0, a in [(1, 0, 1, 1.5**0.5), (0, 1, 1.5**0.5, 1), (1, -1, 1, 1)]:
        run = system.with_values(n0=n0, n1=n1, a_0=a0).simulate([2])
        assert [run["a"][0], run["b"][0]] == pytest.approx([a, 0.3 + n1], rel=1e-9), (n0, n1)


def test_a_gear_keeps_an_energy_that_is_small_beside_the_constant_of_its_law():
    """Near rest both inertias are 1, so (1 + n²)·a² is kept."""
    text = "B(b) = sqrt(1 + b**2) \n 1:u > I(a):1 \n 1:u > MTF:1 - 3*step(t - 1) > I:B"
    run = BondGraph.parse(text).system(a_0=1e-6).simulate([2])
    np.testing.assert_allclose(run["a"], 1e-6 * math.sqrt(2 / 5), rtol=1e-9)


def test_an_ensemble_and_the_browser_take_a_flat_store_through_rest():
    """b³ = n·a, and a²/2 + b⁴/4 is kept."""
    text = "B(b) = b**4/4 \n 1:u > I(a):1 \n 1:u > MTF:1 + (n - 1)*step(t - 1) > I:B"
    system = BondGraph.parse(text).system(n=-1, a_0=1)
    runs = system.ensemble([2], {"n": [-1, 0]}, progress=False)
    np.testing.assert_allclose([runs["a"].ravel(), runs["b"].ravel()], [[1, 1.5**0.5], [-1, 0]], atol=1e-10)
    assert reset_in_node(system) == pytest.approx({"a": 1, "b": -1, "palier1": 1}, rel=1e-10)


@pytest.mark.parametrize("n", [-1, -3, 0])
def test_a_gear_reverses_a_store_whose_law_has_a_corner(n):
    """b goes from 0.5 away from the corner, so (1 + n²)·a² is kept."""
    text = "B(b) = b**2/2 + 4*max(b - 0.6, 0)**2 ; 1:u > I(a):1 ; 1:u > MTF:1 + (n - 1)*step(t - 1) > I:B"
    a = math.sqrt(0.5 / (1 + n**2))
    assert_always(text, [2], {"a": [a], "b": [n * a]}, most=2, n=n, a_0=0.5)


@pytest.mark.parametrize(
    ("stores", "energy"),
    [
        ("B(b) = max(b, 0)**2.5 ; 1:v > I:B", 0.2 ** (5 / 3)),
        ("B(b) = b**4/4 ; C(c) = c**6 ; 1:v > I:C ; 1:v > I:B", 0.5 ** (4 / 3) / 4 + (0.5 / 6) ** (6 / 5)),
    ],
)
def test_a_gear_that_stops_flat_stores_takes_all_their_energy(stores, energy):
    text = f"1:u > I(a):1 ; 1:u > MTF:1 - step(t - 1) > 1:v ; {stores}"
    at_rest = {name: [0] for name in "bc" if f"({name})" in stores}
    assert_always(text, [2], {"a": [math.sqrt(0.25 + 2 * energy)], **at_rest}, most=1, a_0=0.5)
