"""The plane suspension: every version against reference values and Lagrange, and its causalities."""

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import eigh, expm

from pendulum_lib import systems
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.mechanics import dot, lagrange

# Lagrange: Hessians of the energies and of the dissipation function, matrix exponential.
TOLERANCE = {"rel": 1e-8, "abs": 1e-12}
TIMES = [0.1, 0.3, 1, 2]
MOTION = {
    "Y": [0.03873072202720678, 0.1601557454576313, 0.12678172636452745, 0.12568220501909513],
    "theta": [-0.0006246228180392402, -0.01055170142293645, -0.008479939405281467, -0.009960542657351149],
    "Vy": [0.6622635455515764, 0.29758457565370316, 0.06607087045435639, -0.003771129302586131],
    "omega": [-0.01836467683524857, -0.0641102347870161, -0.024607026875695506, 0.0011739398258060355],
    "x1": [0.039417807127049946, 0.1717626170228614, 0.13610965971033706, 0.1366388019421814],
    "x2": [0.03779378780014792, 0.14432819332322663, 0.11406181725660526, 0.11074139103306842],
}
STATIC_X = [0.13583076923076923, 0.11067692307692308]
UNDAMPED_OMEGA = [8.629453009989119, 9.724213002920468]
POLES = [-2.6014416895321704 + 8.228724158758551j, -3.158280532690052 + 9.196217822607087j]
MASS_MATRIX = [[665.6804733727811, 26.62721893491124], [26.62721893491124, 481.06508875739644]]
LOOP_GAINS = {"TF:b/L": -0.7333333333333333, "1:V1": -1.3636363636363635}  # by the stroke of bond 8

OTHER = {"g": 3.7, "M": 830, "J": 2900, "a": 1.9, "b": 0.7, "K1": 21e3, "K2": 64e3, "b1": 900, "b2": 5200}
VERSIONS = range(6)
TRANSFORMERS = {"TF:b/L", "TF:a/L", "TF:-1/L", "TF:1/L"}


def graph(name):
    return systems.suspension().graphs[name]


def jacobian(rates, of, by):
    """Of the rates of the states `of`, at the default values."""
    values = {sp.Symbol(name): value for name, value in systems.suspension().values.items()}
    return np.array(sp.Matrix([rates[state] for state in of]).jacobian(by).xreplace(values), dtype=float)


@pytest.mark.parametrize("version", VERSIONS)
def test_reference_motion(version):
    run = systems.suspension(version=version).simulate(TIMES)
    for name, expected in MOTION.items():
        assert run[name] == pytest.approx(expected, **TOLERANCE), name
    assert set(run.modes) == {f"version_{version}"}


@pytest.mark.parametrize("version", VERSIONS)
def test_reference_poles_so_the_order_is_four(version):
    rates = systems.suspension().modes[version].rates
    states = [state for state, rate in rates.items() if rate != 0]
    poles = np.linalg.eigvals(jacobian(rates, states, states))
    assert len(poles) == 4
    assert sorted(poles[poles.imag > 0], key=abs) == pytest.approx(POLES, **TOLERANCE)


def test_reference_results_and_mass_matrix():
    results = systems.suspension().results
    assert results["static_x"] == pytest.approx(STATIC_X, **TOLERANCE)
    assert results["undamped_omega"] == pytest.approx(UNDAMPED_OMEGA, **TOLERANCE)
    mobility = jacobian(graph("multiport_I").equations(), sp.symbols("x1 x2"), sp.symbols("p1 p2"))
    assert np.linalg.inv(mobility) == pytest.approx(np.array(MASS_MATRIX), **TOLERANCE)


@pytest.mark.parametrize("start", range(3))
def test_every_version_agrees_with_lagrange(start):
    (g, M, J, a, b, K1, K2, b1, b2), (Y, theta) = OTHER.values(), sp.symbols("Y theta")
    q, q_dot = [Y, theta], [dot(Y), dot(theta)]
    kinetic = (M * dot(Y) ** 2 + J * dot(theta) ** 2) / 2
    potential = (K1 * (Y - a * theta) ** 2 + K2 * (Y + b * theta) ** 2) / 2 - M * g * Y
    dissipation = (b1 * (dot(Y) - a * dot(theta)) ** 2 + b2 * (dot(Y) + b * dot(theta)) ** 2) / 2
    mass, forcing = lagrange(kinetic - potential, q)
    mass, stiffness, damping = (
        np.array(each, dtype=float) for each in (mass, -forcing.jacobian(q), sp.hessian(dissipation, q_dot))
    )
    A = np.block([[np.zeros((2, 2)), np.eye(2)], [-np.linalg.solve(mass, np.hstack([stiffness, damping]))]])
    rest, T = np.linalg.solve(stiffness, [M * g, 0]), np.array([[1, -a], [1, b]])
    offset = np.linalg.solve(T, 0.1 * np.eye(2)[start - 1]) if start else -rest
    expected = expm(0.7 * A) @ [*offset, 0, 0] + [*rest, 0, 0]
    forces = [K1, K2] * (T @ expected[:2]) + [b1, b2] * (T @ expected[2:])

    car = systems.suspension(**OTHER, start=start)
    assert car.results["static_x"] == pytest.approx(T @ rest, **TOLERANCE)
    assert car.results["undamped_omega"] ** 2 == pytest.approx(eigh(stiffness, mass)[0], **TOLERANCE)
    for version in VERSIONS:
        run = car.with_values(version=version).simulate([0.7])
        found = [run[name][0] for name in ("Y", "theta", "Vy", "omega", "F1", "F2")]
        assert found == pytest.approx([*expected, *forces], **TOLERANCE), version


@pytest.mark.parametrize("name", ["multiport_TF", "expanded", "multiport_I"])
def test_one_integral_causality_and_no_loop(name):
    (causality,) = graph(name).causalities()
    assert not causality.derivative and not causality.loops


def test_the_inverse_relations_have_two_causalities_each_looped_through_the_transformers():
    causalities = graph("inverse").causalities()
    assert sorted(each.strokes[8] for each in causalities) == sorted(LOOP_GAINS)
    for causality in causalities:
        (loop,) = causality.loops
        assert not causality.derivative and set(loop) >= TRANSFORMERS


@pytest.mark.parametrize("stroke", LOOP_GAINS)
def test_reference_loop_gains(stroke):
    """Cut the ring at 1:V1, send a flow in the direction of the strokes, and read the one that comes back."""
    inverse = graph("inverse")
    strokes = inverse.causality(strokes={8: stroke}).strokes
    sent_to = next(inverse.bonds[bond][1] for bond in (8, 13) if strokes[bond] == "1:V1")
    cut = BondGraph.parse(inverse.text.replace(f"1:V1 > {sent_to}", f"Sf:sent > {sent_to}"))
    V1, sent = sp.symbols("V1 sent")
    assert jacobian(cut.variables(), [V1], [sent]).item() == pytest.approx(LOOP_GAINS[stroke], **TOLERANCE)


def test_derivative_causality_moves_the_loop_to_the_dampers():
    causalities = graph("inverse").causalities(derivative=["I:J"])
    inverted = [{"R:b1", "R:b2"} & set(each.strokes.values()) for each in causalities]
    assert sorted(map(sorted, inverted)) == [["R:b1"], ["R:b2"]]
    for causality in causalities:
        (loop,) = causality.loops
        assert {"R:b1", "R:b2"} <= set(loop) and not set(loop) >= TRANSFORMERS
        assert causality.derivative == ("I:J",) and len(causality.equations()) == 4


def test_only_derivative_causality_needs_a_damper():
    with pytest.raises(ValueError, match="b2 > 0"):
        systems.suspension(version=4, b2=0)
    for version in (0, 1, 2, 3, 5):
        run = systems.suspension(version=version, b1=0, b2=0).simulate([1.3])
        stored = (
            1200 * run["Vy"] ** 2 + 1800 * run["omega"] ** 2 + 50e3 * run["x1"] ** 2 + 45e3 * run["x2"] ** 2
        )
        assert stored / 2 == pytest.approx(1200 * 9.81 * run["Y"], **TOLERANCE)
