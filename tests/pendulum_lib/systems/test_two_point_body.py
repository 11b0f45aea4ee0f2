"""The hanging crate, against reference values, Newton and Euler in the fixed frame, and its invariants."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from pendulum_lib import systems

# Taylor integration in the fixed frame, with the velocity of A from the rotating arm. One row per time.
REFERENCE_TIMES = [0.5, 1, 2]
REFERENCE = {
    "G": [
        [0.10527715859405087, 0.14618902753985058, -0.9211363321212979],
        [0.1882132673839478, 0.034116543988939145, -0.9813275272164333],
        [0.1053274958048401, 0.018789903488029887, -0.897509693023219],
    ],
    "Q": [
        [
            [-0.034369414074643445, -0.6038441921814599, -0.7963610581544566],
            [0.8473898561433895, 0.40484972959357235, -0.34355076503087145],
            [0.529857693236072, -0.6866359210067089, 0.4977769951512596],
        ],
        [
            [-0.7527787342219415, -0.6345813768566425, 0.17501615196872364],
            [0.6240263862492579, -0.7725701675372766, -0.11715974349628965],
            [0.20955964918825284, 0.021019333437389293, 0.9775699161972734],
        ],
        [
            [0.20619974978016498, 0.9628064690205898, 0.17460059107202805],
            [-0.8862682105085105, 0.10813487313260672, 0.4503726326661487],
            [0.4147412714363498, -0.24760967756672853, 0.875602150147349],
        ],
    ],
    "V_G": [
        [0.0867876706132326, -0.06540056455180794, -0.38705288372296176],
        [-0.07052622714464521, 0.8692954914204377, -0.1488142532067509],
        [0.23032354998611032, 0.3428824621308737, 0.0733784614254886],
    ],
    "omega": [
        [1.8883638554060862, -0.5209063902797597, 1.7798580659756345],
        [-1.4005514527252245, 0.6689626853329832, 2.377543871489288],
        [0.02515972283782371, 2.1673429424069246, 2.925432930654054],
    ],
    "V_A0": [
        [0.6153706779351505, -0.01972555838858437, 0.10828157311876933],
        [-1.18211111047926, -1.0074054253805838, -0.058125533162506036],
        [0.7910006932602981, -0.9072531122138077, 0.14376274096903377],
    ],
}
OTHER = {
    **{"g": 3.7, "m": 5, "K": 44, "Jx": 0.7, "Jy": 0.35, "Jz": 0.5},
    **{"xA": -0.3, "yA": 0.2, "zA": 0.15, "xB": 0.25, "yB": 0.4, "zB": -0.1, "Fx": -3, "Fy": 2, "Fz": 4},
    **{"x0": -0.2, "y0": 0.3, "z0": -0.5, "yaw0": -1.1, "pitch0": 0.7, "roll0": 2.3},
    **{"Vx0": -0.4, "Vy0": 0.6, "Vz0": 0.3, "omega_x0": -2, "omega_y0": 3, "omega_z0": 1},
}
TIMES = np.linspace(0, 3, 13)


def given(pattern):
    return np.array([OTHER[pattern.format(axis)] for axis in "xyz"], float)


def vectors(run, name):
    if name == "Q":
        return np.moveaxis([[run[f"Q_{i}{j}"] for j in "123"] for i in "123"], -1, 0)
    return np.transpose([run[f"{name}_{axis}"] for axis in "xyz"])


@pytest.fixture(scope="module")
def run():
    return systems.two_point_body(**OTHER).simulate(TIMES)


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_values(name):
    found = vectors(systems.two_point_body().simulate(REFERENCE_TIMES), name)
    np.testing.assert_allclose(found, REFERENCE[name], rtol=1e-8, atol=1e-12)


def test_agrees_with_newton_and_euler_in_the_fixed_frame(run):
    """No term in omega ∧ p or omega ∧ h here, no state for the spring, and a quaternion for the attitude."""
    g, m, K = OTHER["g"], OTHER["m"], OTHER["K"]
    J, force = given("J{}"), given("F{}")

    def motion(state):
        G, V, sigma, quaternion = np.split(state, [3, 6, 9])
        turn = Rotation.from_quat(quaternion)
        omega = turn.apply(turn.inv().apply(sigma) / J)
        return G, V, turn, omega, turn.apply(given("{}A")), turn.apply(given("{}B"))

    def rates(_, state):
        G, V, _, omega, GA, GB = motion(state)
        spring, axis, scalar = -K * (G + GA), state[9:12], state[12]
        acceleration = (spring + force) / m - [0, 0, g]
        moment = np.cross(GA, spring) + np.cross(GB, force)
        return [*V, *acceleration, *moment, *(scalar * omega + np.cross(omega, axis)) / 2, -omega @ axis / 2]

    turn = Rotation.from_euler("ZYX", [OTHER["yaw0"], OTHER["pitch0"], OTHER["roll0"]])
    start = [*given("{}0"), *turn.apply(given("V{}0")), *turn.apply(J * given("omega_{}0")), *turn.as_quat()]
    solution = solve_ivp(rates, TIMES[[0, -1]], start, "DOP853", TIMES, rtol=1e-12, atol=1e-12)
    for i, state in enumerate(solution.y.T):
        G, V, turn, omega, GA, GB = motion(state)
        fixed = {"V_G": V, "V_A": V + np.cross(omega, GA), "V_B": V + np.cross(omega, GB)}
        expected = {"G": G, "OA": G + GA, "OB": G + GB, "Q": turn.as_matrix()}
        expected |= {f"{name}0": value for name, value in fixed.items()}
        expected |= {name: turn.inv().apply(value) for name, value in (fixed | {"omega": omega}).items()}
        for name, value in expected.items():
            np.testing.assert_allclose(vectors(run, name)[i], value, rtol=0, atol=1e-8, err_msg=name)
        assert run["power"][i] == pytest.approx(force @ fixed["V_B"], abs=1e-8)


def test_the_energy_grows_by_the_work_of_the_force(run):
    kinetic = (
        OTHER["m"] * (vectors(run, "V_G0") ** 2).sum(1) + vectors(run, "omega") ** 2 @ given("J{}")
    ) / 2
    potential = OTHER["K"] * (vectors(run, "OA") ** 2).sum(1) / 2 + OTHER["m"] * OTHER["g"] * run["G_z"]
    assert run["kinetic"] == pytest.approx(kinetic, abs=1e-9)
    assert run["potential"] == pytest.approx(potential, abs=1e-9)
    assert run["energy"] == pytest.approx(kinetic[0] + potential[0] + run["work"], abs=1e-9)
    assert np.ptp(run["work"]) > 1


def test_the_attitude_stays_a_rotation(run):
    Q = vectors(run, "Q")
    assert abs(Q @ Q.transpose(0, 2, 1) - np.eye(3)).max() < 1e-10
    assert np.linalg.det(Q) == pytest.approx(1, abs=1e-10)


def test_every_store_is_integral_and_there_is_no_loop():
    causality = systems.two_point_body().graphs["body"].causality()
    assert not causality.derivative
    assert not causality.loops


@pytest.mark.parametrize("name", ["Jx", "Jy", "Jz"])
def test_the_inertias_obey_the_triangle_inequalities(name):
    others = dict(zip(sorted({"Jx", "Jy", "Jz"} - {name}), (0.1, 0.7), strict=True))
    systems.two_point_body(**others, **{name: 0.8})  # a flat plate, although 0.1 + 0.7 < 0.8 in floats
    with pytest.raises(ValueError, match=f"{name} dépasse"):
        systems.two_point_body(**others, **{name: 0.81})
