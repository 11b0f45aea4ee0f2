"""The double pendulum, against routes that use neither its Lagrangian nor its Hamiltonian."""

from math import pi, sqrt

import numpy as np
import pytest
from double_pendulum_motion import INITIAL_ENERGY, MOTION, TIMES
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from pendulum_lib.systems import double_pendulum

INPUTS = {"g": 9.8, "m1": 2, "m2": 1, "r1": 1, "r2": 2}
START = {"theta1_0": pi / 2, "theta2_0": pi / 4, "p1_0": 1.5, "p2_0": 0}
NORMAL_MODES = [1.996975402450144, 4.249951675255741]
# Euler steps of 0.05 s on (θ, p), with numerical gradients of an H built from the Cartesian kinetic energy.
EULER_ENERGY = [
    4.987105642884041,
    7.987837532845674,
    38.03549881739554,
    41.10268028992604,
    126.64794944548271,
]


def assert_close(found, expected, rtol):
    """The error is measured against the largest entry, since a single one may pass near zero."""
    assert_allclose(found, expected, rtol=0, atol=1e-12 + rtol * np.max(np.abs(expected)))


def drawn(seed):
    rng = np.random.default_rng(seed)
    ranges = {"g": (1, 20), "m1": (0.5, 5), "m2": (0.5, 5), "r1": (0.5, 2.5), "r2": (0.5, 2.5)}
    ranges |= {"theta1_0": (-pi, pi), "theta2_0": (-pi, pi), "p1_0": (-3, 3), "p2_0": (-3, 3)}
    return {name: rng.uniform(*bounds) for name, bounds in ranges.items()}


def newton(times, g, m1, m2, r1, r2, theta1_0, theta2_0, p1_0, p2_0):
    """Two free points in the plane, y downward, and the tensions that keep the rods' lengths."""

    def forces(A, B, V_A, V_B):
        u1, u2, weight = A / r1, (B - A) / r2, np.array([0, g])
        # Each length, differentiated twice: u · (relative acceleration) = −(relative speed)²/r.
        T1, T2 = np.linalg.solve(
            [[1 / m1, -u1 @ u2 / m1], [-u1 @ u2 / m1, 1 / m1 + 1 / m2]],
            [V_A @ V_A / r1 + weight @ u1, (V_B - V_A) @ (V_B - V_A) / r2],
        )
        return weight + (T2 * u2 - T1 * u1) / m1, weight - T2 * u2 / m2, T1, T2

    def rates(_, state):
        return np.concatenate([state[4:], *forces(*state.reshape(4, 2))[:2]])

    def turned(vector):
        return np.array([vector[1], -vector[0]])

    def momenta(A, B, V_A, V_B):
        return (m1 * V_A + m2 * V_B) @ turned(A), m2 * V_B @ turned(B - A)

    def velocities(w1, w2):
        return w1 * turned(A), w1 * turned(A) + w2 * turned(B - A)

    def observed(A, B, V_A, V_B):
        kinetic, potential = (m1 * V_A @ V_A + m2 * V_B @ V_B) / 2, -g * (m1 * A[1] + m2 * B[1])
        spins = V_A @ turned(A) / r1**2, (V_B - V_A) @ turned(B - A) / r2**2
        angles = np.arctan2(*A), np.arctan2(*(B - A))
        return *angles, *momenta(A, B, V_A, V_B), *spins, kinetic, potential, *forces(A, B, V_A, V_B)[2:]

    A = r1 * np.array([np.sin(theta1_0), np.cos(theta1_0)])
    B = A + r2 * np.array([np.sin(theta2_0), np.cos(theta2_0)])
    inertia = np.transpose([momenta(A, B, *velocities(*unit)) for unit in np.eye(2)])
    start = np.concatenate([A, B, *velocities(*np.linalg.solve(inertia, [p1_0, p2_0]))])
    states = solve_ivp(rates, (0, times[-1]), start, "DOP853", times, rtol=1e-13, atol=1e-13).y.T
    names = ["theta1", "theta2", "p1", "p2", "theta1_dot", "theta2_dot", "kinetic", "potential", "T1", "T2"]
    motion = dict(zip(names, np.transpose([observed(*state.reshape(4, 2)) for state in states]), strict=True))
    return motion | {name: np.unwrap(motion[name]) for name in ("theta1", "theta2")}


def test_the_default_motion_matches_the_taylor_integration():
    assert double_pendulum().values == INPUTS | START
    run = double_pendulum().simulate(TIMES)
    for name, expected in MOTION.items():
        assert_close(run[name], expected, rtol=1e-7)


def test_the_default_results():
    results = double_pendulum().results
    assert_close(results["initial_energy"], INITIAL_ENERGY, rtol=1e-12)
    assert_close(results["normal_mode_omega"], NORMAL_MODES, rtol=1e-12)


def test_explicit_euler_creates_140_joules():
    energy = double_pendulum().simulate([0, *TIMES], method="euler", step=0.05)["energy"]
    assert_close(energy[1:], EULER_ENERGY, rtol=1e-4)
    assert energy[[0, -1]].round(2).tolist() == [-13.41, 126.65]


@pytest.mark.parametrize("seed", range(5))
def test_motion_and_tensions_match_newtons_laws(seed):
    times = np.linspace(0, 2, 101)  # short, since the motion is chaotic
    run = double_pendulum(**drawn(seed)).simulate(times)
    for name, expected in newton(times, **drawn(seed)).items():
        assert_close(run[name], expected, rtol=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_energy_is_conserved(seed):
    pendulum = double_pendulum(**drawn(seed))
    run = pendulum.simulate(np.linspace(0, 10, 101))
    assert abs(run["energy"] - pendulum.results["initial_energy"]).max() < 1e-9 * run["kinetic"].max()


def test_at_rest_each_rod_carries_the_weight_below_it():
    run = double_pendulum(theta1_0=0, theta2_0=0, p1_0=0).simulate(1)
    assert_allclose([run["T1"][0], run["T2"][0]], [(2 + 1) * 9.8, 1 * 9.8], rtol=1e-14)


@pytest.mark.parametrize("seed", range(5))
def test_normal_modes_solve_the_linearised_equations(seed):
    values = drawn(seed)
    g, m1, m2, r1, r2 = (values[name] for name in INPUTS)
    # det(K − ω² M) = 0, expanded by hand as a polynomial in ω².
    squares = np.roots([m1 * r1 * r2, -(m1 + m2) * g * (r1 + r2), (m1 + m2) * g**2])
    assert_close(double_pendulum(**values).results["normal_mode_omega"], np.sqrt(np.sort(squares)), 1e-12)


@pytest.mark.parametrize(("mode", "sign"), [(0, 1), (1, -1)])
def test_equal_pendulums_swing_in_their_textbook_modes(mode, sign):
    """ω² = (2 ∓ √2) g/r with θ2 = ±√2 θ1, up to terms of the order of the amplitude squared."""
    amplitude, omega, times = 1e-4, sqrt((2 - sign * sqrt(2)) * 9.8), np.linspace(0, 3, 31)
    pendulum = double_pendulum(m1=1, r2=1, p1_0=0, theta1_0=amplitude, theta2_0=sign * sqrt(2) * amplitude)
    assert_close(pendulum.results["normal_mode_omega"][mode], omega, rtol=1e-12)
    assert_close(pendulum.simulate(times)["theta1"], amplitude * np.cos(omega * times), rtol=1e-5)


SENTENCES = {
    (False, False): "Trop peu d'énergie",
    (False, True): "la tige 2 se retourne, mais pas la tige 1",
    (True, False): "la tige 1 se retourne, mais pas la tige 2",
    (True, True): "chacune des deux tiges",
}


def regime(pendulum):
    known = {**pendulum.values, "energy": pendulum.results["initial_energy"]}
    return next(sentence for holds, sentence in pendulum.view.regimes if holds.subs(known))


def test_the_regime_names_the_rods_that_have_the_energy_to_flip():
    other = np.cos(np.linspace(-pi, pi, 361))
    seen = set()
    for seed in range(60):
        pendulum = double_pendulum(**drawn(seed))
        g, m1, m2, r1, r2 = (pendulum.values[name] for name in INPUTS)
        # The least potential energy with one rod upright, searched over the angle of the other.
        depths = [(-r1, -r1 + r2 * other), (r1 * other, r1 * other - r2)]
        passes = [np.min(-g * (m1 * y_A + m2 * y_B)) for y_A, y_B in depths]
        can_flip = tuple(bool(pendulum.results["initial_energy"] > height) for height in passes)
        assert SENTENCES[can_flip] in regime(pendulum)
        seen.add(can_flip)
    assert seen == set(SENTENCES)


@pytest.mark.parametrize(
    ("values", "flips"),
    [
        ({}, (False, False)),
        ({"theta1_0": pi / 2, "theta2_0": pi / 2, "r2": 1}, (False, True)),
        ({"theta1_0": 3, "theta2_0": 0, "m1": 1, "m2": 2, "r1": 0.5}, (True, False)),
        ({"theta1_0": 3, "theta2_0": 3}, (True, True)),
    ],
)
def test_the_rods_that_flip_are_those_announced(values, flips):
    pendulum = double_pendulum(**values)
    run = pendulum.simulate(np.linspace(0, 10, 501))
    assert tuple(abs(run[angle]).max() > pi for angle in ("theta1", "theta2")) == flips
    assert SENTENCES[flips] in regime(pendulum)
