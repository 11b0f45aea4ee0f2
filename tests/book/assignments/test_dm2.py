"""The assignment dm2-hamilton: its physics, and the answers that test_assignments.py tries on it."""

import re
from functools import cache, partial

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp

DM = Notebooks("dm2-hamilton")

# Lists, `math`, another origin for Ep, a warning, arguments modified in place, and recursion.
OTHER_RIGHT_ANSWER = """
import math, warnings
def lagrangien_atwood(r, a, v, w, M, m, g):
    warnings.warn("brouillon")
    return M * v * v / 2 + m * math.hypot(v, r * w) ** 2 / 2 + m * g * r * math.cos(a) - M * g * (r - 3)
def moments_atwood(r, a, v, w, M, m):
    return M * v + m * v, m * r * r * w
def hamiltonien_atwood(y, M, m, g):
    v, w, _, _ = champ_atwood(y, M, m, g)
    return y[2] * v + y[3] * w - lagrangien_atwood(y[0], y[1], v, w, M, m, g)
def champ_atwood(y, M, m, g):
    r, a, w = y[0], y[1], y[3] / m / y[0] ** 2
    return [y[2] / (m + M), w, m * (r * w * w + g * math.cos(a)) - M * g, m * g * r * math.sin(-a)]
def pas_heun(F, y, h):
    y += h / 2 * (F(y + h * F(y)) + F(y))
    return y
def integrer_schema(pas, F, y, T, N):
    return integrer_schema(pas, F, pas(F, y, T / N), T - T / N, N - 1) if N else list(y)
def ordre_observe(pas, F, y, T, N):
    Y = [integrer_schema(pas, F, y, T, N * 2**k) for k in range(3)]
    return math.log(math.dist(Y[1], Y[2]) / math.dist(Y[0], Y[1]), 0.5)
def flot_pesanteur(y, h, M, m, g):
    y += h * np.array(champ_atwood([y[0], y[1], 0, 0], M, m, g))
    return y
def flot_radial(y, h, M, m, g):
    return [y[0] + y[2] * h / (M + m), *y[1:]]
def flot_angulaire(y, h, M, m, g):
    return y + h * np.array(champ_atwood([y[0], y[1], 0, y[3]], M, m, 0))
def pas_strang(flots, y, h):
    if not flots:
        return y
    first = flots.pop(0)
    return first(pas_strang(flots, first(y, h / 2), h), h / 2)
"""


# Physics: the solution against Newton's laws in Cartesian coordinates.

RIGHT = DM.load(DM.answers)
MACHINE = M, m, G = RIGHT["MACHINE"]
START = np.array(RIGHT["LACHER"])
TEXT = {cell.id: cell.source for cell in DM.solution.cells}
FIELD = partial(RIGHT["champ_atwood"], M=M, m=m, g=G)
FLOWS = [partial(RIGHT[f"flot_{name}"], M=M, m=m, g=G) for name in ("pesanteur", "radial", "angulaire")]
SCHEMES = {"Heun": RIGHT["pas_heun"], "Strang": lambda _, y, h: RIGHT["pas_strang"](FLOWS, y, h)}


def newton(t, state):
    """The ball at (X, Y) and the counterweight at the height Z. The tension keeps the wire's length."""
    X, Y, _, VX, VY, _ = state
    r = np.hypot(X, Y)
    tension = ((X * VY - Y * VX) ** 2 / r**3 - G * Y / r + G) / (1 / m + 1 / M)
    return [*state[3:], -tension * X / (m * r), -tension * Y / (m * r) - G, tension / M - G]


@cache
def true_motion(duration):
    r, theta, _, _ = START
    start = [r * np.sin(theta), -r * np.cos(theta), r, 0, 0, 0]
    times = np.linspace(0, duration, 2001)
    return solve_ivp(newton, (0, duration), start, "DOP853", times, rtol=1e-11, atol=1e-12).y


def true_states(duration):
    X, Y, Z, VX, VY, VZ = true_motion(duration)
    return np.array([Z, np.arctan2(X, -Y), (M + m) * VZ, m * (X * VY - Y * VX)])


@cache
def energy_errors(scheme, h):
    """The greatest error so far, in millijoules, at each step of two minutes."""
    states = [START]
    for _ in range(round(120 / h)):
        states.append(SCHEMES[scheme](FIELD, states[-1], h))
    energy = RIGHT["hamiltonien_atwood"](np.transpose(states), *MACHINE)
    return 1000 * np.maximum.accumulate(abs(energy - energy[0]))


def french(text):
    return text.replace(".", ",")


def test_energies_and_momenta_follow_newton():
    _, Y, Z, VX, VY, VZ = true_motion(3)
    states = true_states(3)
    kinetic, potential = (m * (VX**2 + VY**2) + M * VZ**2) / 2, G * (m * Y + M * Z)
    motion = (Z, states[1], VZ, (VX * np.cos(states[1]) + VY * np.sin(states[1])) / Z)
    np.testing.assert_allclose(RIGHT["lagrangien_atwood"](*motion, *MACHINE), kinetic - potential, atol=1e-8)
    np.testing.assert_allclose(RIGHT["moments_atwood"](*motion, M, m), states[2:], atol=1e-8)
    np.testing.assert_allclose(RIGHT["hamiltonien_atwood"](states, *MACHINE), kinetic + potential, atol=1e-8)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_both_schemes_converge_to_newton_at_order_two(scheme):
    coarse, fine = (
        np.linalg.norm(RIGHT["integrer_schema"](SCHEMES[scheme], FIELD, START, 1, N) - true_states(1)[:, -1])
        for N in (1000, 2000)
    )
    assert fine < 1e-3
    assert np.log2(coarse / fine) == pytest.approx(2, abs=0.05)
    assert RIGHT["ordre_observe"](SCHEMES[scheme], FIELD, START, 1, 100) == pytest.approx(2, abs=0.1)


def test_only_strang_is_symplectic():
    omega, y = np.kron([[0, 1], [-1, 0]], np.eye(2)), np.array([0.4, 0.7, 0.1, 0.08])

    def defect(step):
        J = (
            np.transpose([step(FIELD, y + d, 0.05) - step(FIELD, y - d, 0.05) for d in 1e-6 * np.eye(4)])
            / 2e-6
        )
        return abs(J.T @ omega @ J - omega).max()

    assert defect(SCHEMES["Strang"]) < 1e-8 < 1e-4 < defect(SCHEMES["Heun"])


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("h", [0.02, 0.01])
def test_the_table_of_energy_errors(scheme, h):
    [row] = re.findall(rf"\| {scheme} \| {french(str(h))} s \|(.*)\|", TEXT["q9-enonce"])
    measured = [float(f"{energy_errors(scheme, h)[round(T / h)]:.2g}") for T in (30, 60, 120)]
    assert [float(cell.replace(",", ".")) for cell in row.split("|")] == measured


def test_the_written_solution_on_schemes():
    hour, band = 30 * energy_errors("Heun", 0.01)[-1], energy_errors("Strang", 0.01)[-1]
    for words in (f"{round(hour, -1):.0f} mJ", f"{10 / hour ** (1 / 3):.1f} ms", f"{10 / band**0.5:.0f} ms"):
        assert f" {french(words)}" in TEXT["q9-reponse"]
    after = RIGHT["pas_heun"](lambda y: 3 * np.array([y[1], -y[0]]), np.array([0.6, 0.8]), 0.2)
    assert after @ after == pytest.approx(1 + (3 * 0.2) ** 4 / 4)


def test_the_written_solution_on_the_machine():
    _, Y, Z, *_ = true_motion(15)
    bound = (m * Y[0] + M * Z[0]) / (M - m)
    assert french(f"soit {bound:.2f} m") in TEXT["q10-reponse"]
    assert french(f"pas {Z.max():.2f} m") in TEXT["q10-reponse"]


# Marking, in process.

RADIAL_ENERGY = ("(M + m) * r_point**2", "m * r_point**2")
LAGRANGIAN_SIGN = ("cinetique - potentielle", "cinetique + potentielle")
CENTRIFUGAL = "centrifuge = p_theta**2 / (m * r**3)"
HAMILTONIAN = "H_r + H_theta + g"
ORDER = "np.log2(np.linalg.norm(a - b) / np.linalg.norm(b - c))"


MISTAKES = {
    "still-counterweight": ([RADIAL_ENERGY], {"q1-cinetique": "contrepoids bouge"}),
    "lagrangian-sign": ([LAGRANGIAN_SIGN], {"q1-potentielle": "signe"}),
    "counterweight-falls": (
        [("potentielle = g * r * (M", "potentielle = g * r * (-M")],
        {"q1-potentielle": "s'équilibrent"},
    ),
    "ball-momentum": ([("[(M + m) * r_point", "[m * r_point")], {"q2-radial": "bille seule"}),
    "linear-momentum": ([("m * r**2 * theta_point", "m * r * theta_point")], {"q2-angulaire": "kg·m²/s"}),
    "no-half": ([(HAMILTONIAN, "2 * H_r + 2 * H_theta + g")], {"q3-cinetique": "deux fois trop grand"}),
    "potential-sign": ([(HAMILTONIAN, "H_r + H_theta - g")], {"q3-potentielle": "signe"}),
    "momenta-as-velocities": (
        [("[p_r / (M + m), p_theta / (m * r**2),", "[p_r, p_theta,")],
        {"q4-vitesses": "pas une vitesse"},
    ),
    "no-centrifugal": ([("centrifuge + poids", "poids")], {"q4-centrifuge": "il manque"}),
    "frozen-velocities": ([("centrifuge + poids", "poids - centrifuge")], {"q4-centrifuge": "moments fixés"}),
    "weightless-ball": ([("centrifuge + poids", "centrifuge - M * g")], {"q4-poids": "poids de la bille"}),
    "no-lever": ([("poids, rappel]", "poids, rappel / r]")], {"q4-rappel": "bras de levier"}),
    "explicit-midpoint": (
        [("F(y + h * k1)", "F(y + h * k1 / 2)"), ("(k1 + k2) / 2", "k2")],
        {"q5-general": "milieu"},
    ),
    "euler": ([("(k1 + k2) / 2", "k1")], {"q5-lineaire": "chute libre", "q5-general": "faux"}),
    "inverted-ratio": ([(ORDER, f"-{ORDER}")], {"q6-ordre": "inversé"}),
    "natural-logarithm": ([("np.log2", "np.log")], {"q6-ordre": "base"}),
    "logarithm-and-first-component": (
        [(ORDER, "np.log(abs((a - b)[0] / (b - c)[0]))")],
        {"q6-ordre": "base", "q6-vecteur": "composantes"},
    ),
    "first-component": ([(ORDER, "np.log2(abs((a - b)[0] / (b - c)[0]))")], {"q6-vecteur": "composantes"}),
    "kick-sign": (
        [("p_r + h * poids, p_theta + h", "p_r - h * poids, p_theta - h")],
        {"q7-pesanteur": "signe"},
    ),
    "massless-drift": ([("h * p_r / (M + m)", "h * p_r")], {"q7-radial": "pas une vitesse"}),
    "massless-turn": ([("h * p_theta / (m * r**2)", "h * p_theta")], {"q7-coordonnees": "pas une vitesse"}),
    "separable-turn": ([("p_r + h * centrifuge", "p_r")], {"q7-moments": "quatre équations"}),
    "same-way-back": ([("reversed(aller)", "aller")], {"q8-general": "symétrique"}),
    "first-in-the-middle": ([("milieu = flots", "milieu = flots[::-1]")], {"q8-deux": "dernier"}),
    # Carried through every later question, and charged once.
    "carried-still-counterweight": ([("(M + m)", "(m)")], {"q1-cinetique": "contrepoids bouge"}),
    "carried-lagrangian-sign": (
        [LAGRANGIAN_SIGN, (HAMILTONIAN, "H_r + H_theta - g"), ("poids = g", "poids = -g"), ("= -m", "= m")],
        {"q1-potentielle": "signe"},
    ),
    "carried-linear-momentum": (
        [("m * r**2", "m * r"), (CENTRIFUGAL, "centrifuge = p_theta**2 / (2 * m * r**2)")],
        {"q2-angulaire": "kg·m²/s"},
    ),
    "carried-no-centrifugal": ([(CENTRIFUGAL, "centrifuge = 0")], {"q4-centrifuge": "il manque"}),
    "carried-missing-step": ([("range(N)", "range(N - 1)")], {"q6-boucle": "exactement N fois"}),
    "second-mistake-still-counts": (
        [("(M + m)", "(m)"), ("h * p_r", "2 * h * p_r")],
        {"q1-cinetique": "contrepoids bouge", "q7-radial": "faux"},
    ),
}


def test_later_questions_count_when_earlier_ones_are_skipped():
    skipped = "lagrangien_atwood, moments_atwood, hamiltonien_atwood, champ_atwood, pas_heun"
    assert {name[:2] for name in DM.failures(f"{DM.answers}\ndel {skipped}")} == {
        f"q{n}" for n in range(1, 6)
    }
