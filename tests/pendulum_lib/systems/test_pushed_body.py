"""Euler's junction structures, against reference values and an integration in the fixed frame."""

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from pendulum_lib import systems

# Taylor integration in the fixed frame, where no gyroscopic term exists, then projection. One row a time.
TIMES = [0.5, 1, 2]
REFERENCE = {
    "V": [
        [0.802808591216489, 0.7186623186072314, 0.5931271572192994],
        [-0.14256776191001913, 1.208987428516715, 0.05092088159511915],
        [-0.3090579252831706, 0.08914411299333032, 0.8919578996717963],
    ],
    "omega": [
        [1.8890026317230955, 1.1333295466676885, -1.6878994846819002],
        [2.3503467707699937, -0.19954751964544457, -1.7144326777563674],
        [2.0032999841527372, -2.347469391854289, -0.7353692711420661],
    ],
}
# What each structure draws from its junction at t = 0.
EFFORTS = {"omega": [-0.3, 0.3, 0.2], "V": [-2.0, -2.0, -4.0]}
TOLERANCE = {"rtol": 1e-8, "atol": 1e-12}
START = {"h_x": 0.2, "h_y": 0.6, "h_z": -0.6, "p_x": 2, "p_y": 0, "p_z": -1}
OTHER = {
    "J_{}": (1.3, 0.6, 0.9),
    "F_{}": (-3, 0.7, 1.1),
    "Gamma_{}": (0.4, 0.3, -0.6),
    "V_{}0": (0.2, -1.4, 0.8),
    "omega_{}0": (-2.1, 0.5, 1.7),
}


def columns(run, name):
    return np.transpose([run[f"{name}_{axis}"] for axis in "xyz"])


def by_axis(vectors):
    return {name.format(k): x for name, vector in vectors.items() for k, x in zip("xyz", vector, strict=True)}


def at_start(expression):
    values = dict(systems.pushed_body().values) | START
    return np.array(expression.subs({sp.Symbol(name): x for name, x in values.items()}), dtype=float)


def simulated_alone(graph, names):
    body = systems.pushed_body()
    used = {x.name for x in sp.Tuple(*graph.equations().values(), graph.energy()).free_symbols}
    values = {name: x for name, x in body.values.items() if name in used}
    return graph.system(**values, **{f"{name}_0": x for name, x in START.items() if name[0] in names})


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_motion_in_vector_bonds(name):
    run = systems.pushed_body().simulate(TIMES)
    np.testing.assert_allclose(columns(run, name), REFERENCE[name], **TOLERANCE)


@pytest.mark.parametrize(
    ("graph", "states", "names"), [("rings", "hp", REFERENCE), ("rotation", "h", ["omega"])]
)
def test_reference_motion_in_rings(graph, states, names):
    run = simulated_alone(systems.pushed_body().graphs[graph], states).simulate(TIMES)
    for name in names:
        np.testing.assert_allclose(columns(run, name), REFERENCE[name], **TOLERANCE)


@pytest.mark.parametrize("name", EFFORTS)
def test_reference_efforts_in_vector_bonds(name):
    graph = systems.pushed_body().graphs["body"]
    (bond,) = (n for n, (tail, head) in graph.bonds.items() if tail == f"1:{name}" and head.startswith("EJS"))
    np.testing.assert_allclose(at_start(graph.effort(bond)).ravel(), EFFORTS[name], **TOLERANCE)
    assert sp.expand(graph.power(bond)) == 0


@pytest.mark.parametrize("name", EFFORTS)
def test_reference_efforts_in_rings(name):
    graph = systems.pushed_body().graphs["rings"]
    ring = {n: ends for n, ends in graph.bonds.items() if any(end.startswith("MGY") for end in ends)}
    drawn = [
        sum(graph.effort(n) * ((tail == junction) - (head == junction)) for n, (tail, head) in ring.items())
        for junction in (f"1:{name}_{axis}" for axis in "xyz")
    ]
    np.testing.assert_allclose([at_start(effort) for effort in drawn], EFFORTS[name], **TOLERANCE)


def test_the_rings_turn_in_opposite_directions():
    bonds = set(systems.pushed_body().graphs["rings"].bonds.values())
    assert {("1:omega_x", "MGY:J_z*omega_z"), ("MGY:J_z*omega_z", "1:omega_y")} <= bonds
    assert {("1:V_y", "MGY:m*omega_z"), ("MGY:m*omega_z", "1:V_x")} <= bonds


def test_agrees_with_newton_in_the_fixed_frame():
    m, (J, F, torque, V0, omega0) = 3.5, map(np.array, OTHER.values())

    def rates(_, state):
        velocity, momentum, (*vector, scalar) = state[3:6], state[6:9], state[9:]
        turn = Rotation.from_quat(state[9:])
        spin = turn.apply(turn.inv().apply(momentum) / J)
        turning = [*(scalar * spin + np.cross(spin, vector)) / 2, -spin @ vector / 2]
        return [*velocity, *turn.apply(F) / m, *turn.apply(torque), *turning]

    start = [0, 0, 0, *V0, *J * omega0, 0, 0, 0, 1]
    end = solve_ivp(rates, (0, 4), start, "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
    Q = Rotation.from_quat(end[9:]).as_matrix()
    V, omega = Q.T @ end[3:6], Q.T @ end[6:9] / J
    run = systems.pushed_body(m=m, **by_axis(OTHER)).simulate([4])
    for name, expected in {"G": end[:3], "V": V, "omega": omega, "E": J * omega**2 / 2}.items():
        np.testing.assert_allclose(columns(run, name)[0], expected, **TOLERANCE)
    np.testing.assert_allclose([[run[f"Q_{i}{j}"][0] for j in "123"] for i in "123"], Q, **TOLERANCE)
    assert run["rotation_energy"][0] == pytest.approx(J @ omega**2 / 2, rel=1e-8)
    assert run["energy"][0] == pytest.approx((m * V @ V + J @ omega**2) / 2, rel=1e-8)


@pytest.mark.parametrize("name", ["J_x", "J_y", "J_z"])
def test_no_moment_exceeds_the_sum_of_the_others(name):
    plate = dict.fromkeys(["J_x", "J_y", "J_z"], 0.35) | {name: 0.7}
    systems.pushed_body(**plate)
    with pytest.raises(ValueError, match="somme des deux autres"):
        systems.pushed_body(**plate | {name: 0.71})
