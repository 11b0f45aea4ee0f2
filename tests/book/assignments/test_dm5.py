"""The assignment dm5-torseurs: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.spatial.transform import Rotation

DM = Notebooks("dm5-torseurs")

# Lists, `math`, closed forms, Huygens for the change of point, and Euler's equations in the rotor's basis.
OTHER_RIGHT_ANSWER = """
from math import cos, sin
def pale_effilee(m, L):
    return L / 3, m * L * L / 18
def inertie_pale(beta, m, b, J):
    u = [0, -sin(beta), cos(beta)]
    return (J + m * b * b) * (np.eye(3) - np.outer(u, u))
def inertie_rotor_eolien(n, m, b, J):
    return (J + m * b * b) * np.diag([2, 2, 0] if n == 2 else [n, n / 2, n / 2])
def cinematique_rotor(a, w, r, d):
    return [[r, w * sin(a), w * cos(a)], [0, d * w * cos(a), -d * w * sin(a)]]
def cinetique_rotor(a, w, r, A, B, C, M, d):
    (p, q, r), v = cinematique_rotor(a, w, r, d)
    return [M * x for x in v], [A * p, (B + M * d * d) * q, (C + M * d * d) * r]
def energie_rotor_eolien(a, w, r, A, B, C, M, d):
    return 0.5 * (A * r * r + (B * sin(a) ** 2 + C * cos(a) ** 2 + M * d * d) * w * w)
def moment_dynamique_rotor(a, w, p, dw, A, B, C):
    q, r = w * sin(a), w * cos(a)
    y = B * (dw * sin(a) + p * r) + (A - C) * r * p
    z = C * (dw * cos(a) - p * q) + (B - A) * p * q
    return (C - B) * q * r, y * cos(a) - z * sin(a), y * sin(a) + z * cos(a)
def dynamique_au_pied(a, w, r, dw, A, B, C, M, d, h):
    x, y, z = moment_dynamique_rotor(a, w, r, dw, A, B, C)
    return [-M * d * w * w, M * d * dw, 0], [x - M * d * h * dw, y - M * d * h * w * w, z + M * d * d * dw]
"""


# Physics: the solution against sums over point masses, whose positions are differentiated in the fixed frame.

RIGHT = DM.load(DM.answers)
BLADE, LENGTH, ROOT, HUB, OFFSET, HEIGHT = 2000.0, 27.0, 1.5, 6000.0, 3.0, 50.0
NODES, WEIGHTS = np.polynomial.legendre.leggauss(3)  # exact up to degree 5
SPAN = LENGTH * (NODES + 1) / 2
SHARES = WEIGHTS * (LENGTH - SPAN) / (WEIGHTS @ (LENGTH - SPAN))


def cloud(blades):
    """Masses, and positions from G in the rotor's basis. The hub comes first."""
    line = np.outer(ROOT + SPAN, [0, 0, 1])
    points = [Rotation.from_euler("x", angle).apply(line) for angle in blades]
    return np.concatenate([[HUB], *[BLADE * SHARES] * len(blades)]), np.vstack([np.zeros(3), *points])


def inertia(masses, points):
    return masses @ np.sum(points**2, axis=1) * np.eye(3) - (masses * points.T) @ points


def motion(points, theta, yaw_rate, spin, yaw_acceleration=0.0, dt=1e-3):
    """Positions from O, velocities and accelerations, at the instant when the bases 0 and 1 coincide."""
    a, b, c, d, e = (
        Rotation.from_euler("ZX", [yaw_rate * t + yaw_acceleration * t**2 / 2, theta + spin * t]).apply(
            points + np.array([OFFSET, 0, 0])
        )
        for t in dt * np.arange(-2, 3)
    )
    return c, (a - 8 * b + 8 * d - e) / (12 * dt), (16 * (b + d) - a - e - 30 * c) / (12 * dt**2)


def same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-7 * np.abs(expected).max())


def test_one_blade_follows_the_definitions():
    a, J = RIGHT["pale_effilee"](BLADE, LENGTH)
    assert (a, J) == pytest.approx((SHARES @ SPAN, BLADE * SHARES @ (SPAN - SHARES @ SPAN) ** 2))
    same(RIGHT["inertie_pale"](0.7, BLADE, ROOT + a, J), inertia(*cloud([0.7])))


@pytest.mark.parametrize("n", [2, 3, 4])
def test_the_torsors_follow_their_definitions(n):
    masses, points = cloud(2 * np.pi * np.arange(n) / n)
    a, J = RIGHT["pale_effilee"](BLADE, LENGTH)
    matrix = RIGHT["inertie_rotor_eolien"](n, BLADE, ROOT + a, J)
    same(matrix, inertia(masses, points))
    state, yaw_acceleration, moments = (0.8, 0.9, -1.7), 0.6, np.diag(matrix)
    rotor = (*moments, masses.sum(), OFFSET)
    position, velocity, acceleration = motion(points, *state, yaw_acceleration)
    to_fixed = Rotation.from_euler("x", state[0]).apply

    def torsor(field, point):
        return np.array([masses @ field, masses @ np.cross(position - point, field)])

    omega, speed = to_fixed(RIGHT["cinematique_rotor"](*state, OFFSET))
    same(speed + np.cross(omega, position - position[0]), velocity)
    same(to_fixed(RIGHT["cinetique_rotor"](*state, *rotor)), torsor(velocity, 0))
    same(RIGHT["energie_rotor_eolien"](*state, *rotor), masses @ np.sum(velocity**2, axis=1) / 2)
    at_center = RIGHT["moment_dynamique_rotor"](*state, yaw_acceleration, *moments)
    same(at_center, torsor(acceleration, position[0])[1])
    at_foot = RIGHT["dynamique_au_pied"](*state, yaw_acceleration, *rotor, HEIGHT)
    same(at_foot, torsor(acceleration, [0, 0, -HEIGHT]))


def test_the_written_solution_follows_the_definitions():
    yaw, spin, angles = np.radians(1), 25 * np.pi / 30, np.arange(24) * np.pi / 12
    moment, power = {}, {}
    for n in (2, 3):
        masses, points = cloud(2 * np.pi * np.arange(n) / n)
        states = [motion(points, theta, yaw, spin, dt=3e-3) for theta in angles]
        moment[n] = np.array([masses @ np.cross(p - p[0], a) for p, _, a in states])
        power[n] = np.array([masses @ np.sum(v * a, axis=1) for _, v, a in states])
    blade = inertia(*cloud([0]))[0, 0]
    sin, cos = np.sin(2 * angles), np.cos(2 * angles)
    same(moment[2].T, blade * yaw * np.array([-yaw * sin, 2 * spin * (1 + cos), 2 * spin * sin]))
    same(moment[3], np.tile([0, 3 * blade * spin * yaw, 0], (24, 1)))
    np.testing.assert_allclose(power[2], blade * yaw**2 * spin * sin, atol=0.01)  # of 240 W
    per_turn = np.abs(np.fft.rfft(moment[2][:, 1]))[1:].argmax() + 1
    [answer] = [cell.source for cell in DM.solution.cells if cell.id == "q9-reponse"]
    for text in [
        f"{blade:_.0f} kg".replace("_", " "),
        *(f"{moment[n][:, 1].max() / 1000:.1f} kN" for n in (2, 3)),
        f"{per_turn * spin / (2 * np.pi):.2f} Hz",
        f"{0.7 * 60 / per_turn:.0f} tr/min",
    ]:
        assert text.replace(".", ",") in answer


# Marking, in process.

TURNED_BACK = [
    ("np.cos(theta), -np.sin(theta)]", "np.cos(theta), np.sin(theta)]"),
    ("[0, np.sin(theta),", "[0, -np.sin(theta),"),
]
TRANSPORT = "np.cross([d, 0, 0], M * vitesse)"
ENERGY = "rotation @ sigma_O / 2"
TURNING = "np.cross([0, 0, psi_point], sigma_1)"
DELTA = f"psi_seconde * np.array([0, Jyz, Jz]) + pulsant + {TURNING}"
TO_ROTOR = "np.array([[1, 0, 0], [0, np.cos(theta), np.sin(theta)], [0, -np.sin(theta), np.cos(theta)]])"

# The solution's functions call one another, so most of these mistakes are carried into later questions.
MISTAKES = {
    "from-the-tip": ([("a = L / 3", "a = 2 * L / 3")], {"q1-centre": "depuis la racine"}),
    "wrong-density": ([("a = L / 3", "a = L / 6"), ("L**2 / 6", "L**2 / 12")], {"q1-centre": "λ0"}),
    "at-the-root": ([(" - m * a**2", "")], {"q1-moment": "à la racine"}),
    "huygens-backwards": ([(" - m * a**2", " + m * a**2")], {"q1-moment": "à l'envers"}),
    "no-huygens": ([("J + m * b**2", "J")], {"q2-huygens": "changer de point"}),
    "product-sign": ([("D = -sb", "D = sb")], {"q2-produits": "signe"}),
    "no-product": ([("D = -sb * cb", "D = 0")], {"q2-produits": "principale"}),
    "from-y": ([("np.cos(beta), np.sin(beta)", "np.sin(beta), -np.cos(beta)")], {"q2-diagonale": "échangés"}),
    "parallel-blades": ([("2 * np.pi * k / n", "0")], {"q3-tripale": "même direction"}),
    "degrees": ([("2 * np.pi * k", "360 * k")], {"q3-bipale": "radians"}),
    "missing-blade": ([("range(n)", "range(1, n)")], {"q3-bipale": "manque une pale"}),
    "projection-sign": (TURNED_BACK, {"q4-rotation": "signe du sinus"}),
    "velocity-sign": ([("d * psi_point * y1", "-d * psi_point * y1")], {"q4-vitesse": "signe"}),
    "left-at-g": ([(TRANSPORT, "0")], {"q5-transport": "resté en G"}),
    "lever-backwards": ([("[d, 0, 0]", "[-d, 0, 0]")], {"q5-transport": "à l'envers"}),
    "swapped-moments": ([("np.diag([A, B, C])", "np.diag([A, C, B])")], {"q5-centre": "échangés"}),
    "no-half": ([(ENERGY, "rotation @ sigma_O")], {"q6-rotation": "double"}),
    "two-points": ([(ENERGY, f"{ENERGY} + M * (d * psi_point) ** 2 / 2")], {"q6-deport": "même point"}),
    "fixed-basis": ([(TURNING, "0")], {"q7-revolution": "tourne avec la nacelle"}),
    "rotor-rotation": (
        [("[0, 0, psi_point]", "[theta_point, 0, psi_point]")],
        {"q7-revolution": "de la nacelle"},
    ),
    "frozen-angle": ([(" + pulsant", "")], {"q7-general": "dépend du temps"}),
    "rotor-basis": ([(DELTA, f"{TO_ROTOR} @ ({DELTA})")], {"q7-demarrage": "base 1"}),
    "swapped-in-delta": ([("    Jyz = (B", "    B, C = C, B\n    Jyz = (B")], {"q7-demarrage": "échangés"}),
    "centrifugal": ([("-(psi_point**2)", "psi_point**2")], {"q8-resultante": "vers l'axe"}),
    "lever-to-o": ([("[d, 0, h]", "[0, 0, h]")], {"q8-moment": "jusqu'à G"}),
    "carried-projection-sign": (
        [
            *TURNED_BACK,
            ("Jyz = (B - C)", "Jyz = (C - B)"),
            ("[0, np.cos(2 * theta)", "[0, -np.cos(2 * theta)"),
        ],
        {"q4-rotation": "signe du sinus"},
    ),
    "carried-velocity-sign": (
        [("d * psi_point * y1", "-d * psi_point * y1"), ("resultante = M", "resultante = -M")],
        {"q4-vitesse": "signe"},
    ),
    "carried-swap": (
        [("[A, B, C]", "[A, C, B]"), ("    Jyz = (B", "    B, C = C, B\n    Jyz = (B")],
        {"q5-centre": "échangés"},
    ),
    "second-mistake-still-counts": (
        [(TURNING, "0"), (" + pulsant", " + 3 * pulsant")],
        {"q7-revolution": "tourne avec la nacelle", "q7-general": "faux"},
    ),
}


def test_later_questions_count_when_earlier_ones_are_skipped():
    failed = DM.failures(f"{OTHER_RIGHT_ANSWER}\ndel pale_effilee, inertie_pale, cinetique_rotor")
    assert {name[:2] for name in failed} == {"q1", "q2", "q5"}
