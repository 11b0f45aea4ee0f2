"""The assignment dm7-actionneurs: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

DM = Notebooks("dm7-actionneurs")

# Powers, complex numbers, lists, a search on whole arrays, and an argument modified in place.
OTHER_RIGHT_ANSWER = """
import cmath, math
def couple_roue_robot(a, alpha, M, Jr, R, g):
    return R * ((M + Jr / R**2) * a + M * g * math.sin(alpha))
def couple_moteur_robot(Cs, a, R, r, eta, Jm):
    return r * max(Cs / eta, Cs * eta) + a / R / r * Jm
def rapport_optimal_robot(Cs, a, R, eta, Jm):
    return (Cs * R / eta / Jm / a) ** -0.5
def rapport_retenu_robot(r, V, w, R):
    return r if r * R * w >= V else V / R / w
def chaine_ramenee_roue(Jr, Jm, r, eta):
    return eta * Jm / r / r + Jr, eta / r
def couple_maintien_patinage(s, T, M, Je, R):
    return T / M / R * (M * R * R * (1 - s) + Je) / (1 - s)
def glissement_atteint(s, C, grille, psi):
    psi -= C
    zeros = grille[1:][psi[1:] * psi[:-1] <= 0]
    return zeros[zeros > s][0] if np.interp(s, grille, psi) < 0 else zeros[zeros < s][-1]
def jacobienne_benne(OD, theta, pieds, tetes):
    pieds -= OD
    DB = pieds @ [1, 1j]
    u = np.exp(1j * np.angle(tetes @ [1, 1j] * cmath.exp(1j * theta) - DB))
    return np.transpose([u.real, u.imag, (DB.conj() * u).imag]).tolist()
def chargement_benne(DG, m, a, g):
    return [m * a, m * g, np.cross([*DG, 0], [m * a, m * g, 0])[2]]
def efforts_benne(J, w):
    return w @ np.linalg.inv(J)
"""

RIGHT = DM.load(DM.answers)
JR, JM, R, ETA, G = RIGHT["ROBOT"].values()
FEET, HEADS, GRIP = RIGHT["PIEDS"], RIGHT["TETES"], RIGHT["adherence"]
RATIO, EMPTY, LOADED = 1 / 15, 100.0, 250.0
GRID = np.linspace(0, 0.99, 9901)


def written(cell_id, text):
    [source] = [cell.source for cell in DM.solution.cells if cell.id == cell_id]
    return text.replace(".", ",") in source.replace("\u00a0", " ").replace("−", "-")


# The drive, against a balance of powers.


@pytest.mark.parametrize(("a", "slope"), [(0.8, 0.09), (-0.3, 0.09), (0.3, -0.09), (-0.8, 0.0)])
def test_the_motor_pays_for_the_energy_and_the_losses(a, slope):
    def energies(t):
        speed = 1 + a * t
        height = (t + a * t**2 / 2) * np.sin(slope)
        robot = LOADED * (speed**2 / 2 + G * height) + JR * (speed / R) ** 2 / 2
        return np.array([robot, JM * (speed / R / RATIO) ** 2 / 2])

    robot, rotor = (energies(0.01) - energies(-0.01)) / 0.02
    wheel = RIGHT["couple_roue_robot"](a, slope, LOADED, JR, R, G)
    assert wheel / R == pytest.approx(robot)
    supplied = RIGHT["couple_moteur_robot"](wheel, a, R, RATIO, ETA, JM) / R / RATIO - rotor
    assert supplied - robot == pytest.approx((1 - ETA) * max(abs(supplied), abs(robot)))


@pytest.mark.parametrize("top_speed", [0.2, 2.0])
def test_the_ratio_is_the_best_allowed(top_speed):
    wheel = RIGHT["couple_roue_robot"](0.8, np.radians(5), LOADED, JR, R, G)
    ratios = np.geomspace(1e-3, 1, 100_000)
    ratios = ratios[top_speed / R / ratios <= 314]
    best = ratios[RIGHT["couple_moteur_robot"](wheel, 0.8, R, ratios, ETA, JM).argmin()]
    free = RIGHT["rapport_optimal_robot"](wheel, 0.8, R, ETA, JM)
    assert RIGHT["rapport_retenu_robot"](free, top_speed, 314, R) == pytest.approx(best, rel=1e-4)
    assert 3.5 < RIGHT["couple_moteur_robot"](wheel, 0.8, R, RATIO, ETA, JM) < 3.6


# Wheel spin, against the equations of the three separate solids.


def holding(mass, slip=GRID):
    inertia, _ = RIGHT["chaine_ramenee_roue"](JR, JM, RATIO, ETA)
    return RIGHT["couple_maintien_patinage"](slip, GRIP(slip) * 0.6 * mass * G, mass, inertia, R)


def settled(mass, motor, slip):
    def rates(t, state):
        pull = GRIP(1 - state[0] / (R * state[1])) * 0.6 * mass * G
        # Unknowns: the wheel's acceleration, and the torques out of and into the reducer.
        system = [[JR, -1, 0], [JM / RATIO, 0, 1], [0, RATIO, -ETA]]
        return [pull / mass, np.linalg.solve(system, [-R * pull, motor, 0])[0]]

    speed, spin = solve_ivp(rates, (0, 1e6), [(1 - slip) * R, 1], "LSODA", rtol=1e-8).y[:, -1]
    return 1 - speed / (R * spin)


@pytest.mark.parametrize(
    ("mass", "motor", "start", "cell", "words"),
    [
        (LOADED, 3.6, 0, "q7-reponse", "montante, à {:.0f} %"),
        (EMPTY, 3.6, 0, "q7-enonce", "atteint $\\lambda$ = {:.0f} %"),
        (EMPTY, 26 / 12, 0.94, "q7-reponse", "rencontre, à {:.0f} %"),
    ],
)
def test_the_slip_reached_follows_newton(mass, motor, start, cell, words):
    slip = settled(mass, motor, start)
    torque = RIGHT["chaine_ramenee_roue"](JR, JM, RATIO, ETA)[1] * motor
    assert holding(mass, slip) == pytest.approx(torque, rel=1e-5)
    assert RIGHT["glissement_atteint"](start, torque, GRID, holding(mass)) == pytest.approx(slip, abs=2e-4)
    assert written(cell, words.format(100 * slip))


def test_the_figures_of_the_traction_control():
    for mass in (EMPTY, LOADED):
        curve = holding(mass)
        peak, trough = np.flatnonzero(np.diff(np.sign(np.diff(curve)))) + 1
        for i in (peak, trough):
            assert written("q7-enonce", f"{curve[i]:.1f} N·m, vers $\\lambda$ = {100 * GRID[i]:.0f} %")
            assert mass == LOADED or written("q7-reponse", f"< {np.floor(10 * curve[i] / 12) / 10} N·m")
    spinning, best = 0.6 * G * GRIP(0.94), 0.6 * G * GRIP(GRID).max()
    assert written("q7-reponse", f"{spinning:.2f} m·s⁻², contre {best:.2f}")
    assert settled(EMPTY, 1.7, 0.94) < 0.2 < settled(EMPTY, 1.75, 0.94)


# The skip, against virtual work with numerical derivatives.


def gradient(function, pose):
    return np.transpose([(function(pose + h) - function(pose - h)) / 2e-6 for h in 1e-6 * np.eye(3)])


def placed(pose, points):
    return pose[0] + 1j * pose[1] + np.exp(1j * pose[2]) * (points @ np.array([1, 1j]))


def jacobian(pose, feet=FEET, heads=HEADS):
    return gradient(lambda q: abs(placed(q, heads) - feet @ [1, 1j]), np.array(pose))


def forces(pose, a=0.0):
    def potential(q):
        centre = placed(q, np.array([0, 0.18]))
        return 170 * (a * centre.real + G * centre.imag)

    return np.linalg.solve(jacobian(pose).T, gradient(potential, np.array(pose)))


def test_the_jacks_follow_virtual_work():
    pose, shift = np.array([0.1, 0.45, 0.3]), np.array([[0, 0.1], [0.1, -0.05], [0, 0.02]])
    general = RIGHT["jacobienne_benne"](pose[:2], pose[2], FEET - shift, HEADS + shift)
    np.testing.assert_allclose(general, jacobian(pose, FEET - shift, HEADS + shift), atol=1e-8)
    load = RIGHT["chargement_benne"](0.18 * np.array([-np.sin(0.3), np.cos(0.3)]), 170, 2.0, G)
    matrix = RIGHT["jacobienne_benne"](pose[:2], pose[2], FEET, HEADS)
    np.testing.assert_allclose(RIGHT["efforts_benne"](matrix, load), forces(pose, 2.0), rtol=1e-6)


def test_the_figures_of_the_singularity():
    def determinant(angle, height):
        return np.linalg.det(jacobian([0, height, np.radians(angle)]))

    assert written("q10-enonce", f"environ {brentq(determinant, -50, 0, (0.4,)):.0f}°")
    assert written("q10-reponse", f"recule à {brentq(determinant, -50, 0, (0.6,)):.0f}°")
    assert len({np.sign(determinant(angle, 0.4)) for angle in range(-30, 61, 5)}) == 1
    front, back, raised = (
        abs(forces([0, height, np.radians(angle)])).max() / 1000
        for height, angle in [(0.4, -30), (0.4, 30), (0.6, -30)]
    )
    assert written("q10-reponse", f"{front:.1f} kN, contre {back:.1f} kN")
    assert written("q10-reponse", f"tombe à {raised:.1f} kN")
    for height in (0.4, 0.6):
        assert np.linalg.matrix_rank(jacobian([0, height, 0], FEET * [[1], [0], [1]]), tol=1e-8) == 2


# Marking, in process.

WHEEL = "M * R * (a + g * np.sin(alpha)) + Jr * a / R"
INPUT = "r * Cs / eta if Cs >= 0 else eta * r * Cs"
ROTOR = "Jm * a / (r * R)"
OPTIMUM = "np.sqrt(eta * Jm * a / (R * Cs))"
HOLDING = "R * T + Je * T / (M * R * (1 - s))"
START = "i = np.argmin(abs(grille - s_initial))"
CROSSINGS = "grille[1:][(psi[1:] - C) * (psi[:-1] - C) <= 0]"
ARM = "DP[0] * u[1] - DP[1] * u[0]"

MISTAKES = {
    "massless-wheel": ([(" + Jr * a / R", "")], {"q1-inertie": "en rotation"}),
    "tangent": ([("np.sin(alpha)", "np.tan(alpha)")], {"q1-pente": "projection"}),
    "one-way-efficiency": ([(INPUT, "r * Cs / eta")], {"q2-retenue": "change de côté"}),
    "side-from-acceleration": ([("if Cs >= 0", "if a >= 0")], {"q2-retenue": "signe de a"}),
    "rotor-through-losses": ([(ROTOR, f"{ROTOR} / eta ** np.sign(Cs)")], {"q2-rotor": "ne traverse pas"}),
    "no-rotor": ([(ROTOR, "0")], {"q2-rotor": "a une inertie"}),
    "inverse-optimum": ([(OPTIMUM, f"1 / {OPTIMUM}")], {"q3-optimum": "inverse"}),
    "bound-on-wrong-side": ([("max(r_opt", "min(r_opt")], {"q3-vitesse": "rien n'interdit"}),
    "bound-without-radius": ([("(R * omega_max)", "omega_max")], {"q3-vitesse": "vitesse angulaire"}),
    "inertia-from-energy": ([("Jr + eta * Jm", "Jr + Jm")], {"q4-inertie": "en amont"}),
    "gain-inverted": ([("eta / r])", "eta * r])")], {"q4-gain": "augmente le couple"}),
    "braking-slip": ([(HOLDING, "R * T + Je * T * (1 - s) / (M * R)")], {"q5-inertie": "freinage"}),
    "constant-speed": ([(HOLDING, "R * T")], {"q5-inertie": "accélère avec le robot"}),
    "first-equilibrium": ([(START, "i = 0")], {"q6-multiple": "point de départ"}),
    "nearest-equilibrium": (
        [(START, f"return min({CROSSINGS}, key=lambda s: abs(s - s_initial))")],
        {"q6-multiple": "instable"},
    ),
    "arm-sign": ([(ARM, f"-({ARM})")], {"q8-rotation": "signe"}),
    "clockwise": ([("Q @ tetes[i]", "tetes[i] @ Q")], {"q8-inclinee": "mauvais sens"}),
    "mixed-bases": ([(ARM, ARM.replace("DP", "tetes[i]"))], {"q8-inclinee": "deux bases"}),
    "static-moment": ([(" - DG[1] * X", "")], {"q9-moment": "moment dynamique"}),
    "no-transpose": ([("solve(J.T", "solve(J")], {"q9-efforts": "puissance"}),
    # Carried through every later cell, and charged once.
    "carried-force-for-torque": ([(WHEEL, f"({WHEEL}) / R")], {"q1-pente": "bras de levier"}),
    "carried-swapped-efficiency": (
        [
            ("if Cs >= 0", "if Cs < 0"),
            (OPTIMUM, "np.sqrt(Jm * a / (eta * R * Cs))"),
            ("eta * Jm / r**2, eta / r", "Jm / eta / r**2, 1 / eta / r"),
        ],
        {"q2-traction": "mauvais côté"},
    ),
    "carried-inverse-ratio": (
        [
            (INPUT, "Cs / r / eta if Cs >= 0 else eta * Cs / r"),
            (ROTOR, "Jm * a * r / R"),
            (OPTIMUM, f"1 / {OPTIMUM}"),
            ("Jm / r**2, eta / r", "Jm * r**2, eta * r"),
        ],
        {"q2-traction": "inversé"},
    ),
    "carried-lossless-chain": ([("eta * Jm / r**2, eta / r", "Jm / r**2, 1 / r")], {"q4-gain": "rendement"}),
    "carried-force-for-psi": ([(HOLDING, f"({HOLDING}) / R")], {"q5-sol": "bras de levier"}),
    "carried-long-axes": ([("BP / np.linalg.norm(BP)", "BP")], {"q8-translation": "unitaire"}),
    "carried-transpose": ([("    return J\n", "    return J.T\n")], {"q8-translation": "unitaire"}),
    "carried-inertial-sign": ([("X, Y = m * a", "X, Y = -m * a")], {"q9-resultante": "vers l'avant"}),
}


def test_later_questions_count_when_earlier_ones_are_skipped():
    failed = DM.failures(f"{DM.answers}\ndel couple_roue_robot, couple_moteur_robot, jacobienne_benne")
    assert {name[:2] for name in failed} == {"q1", "q2", "q8"}
