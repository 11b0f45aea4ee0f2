"""The assignment dm6-pfd: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

DM = Notebooks("dm6-pfd")

# Vectors and Euler's equations, lists, a warning, and forces in which the law of motion replaces θ''.
OTHER_RIGHT_ANSWER = """
import warnings
from math import cos, sin, sqrt, tan
def spin(q):
    a, da, dda, w, dw = q
    rate = [dda, dw * sin(a) + w * da * cos(a), dw * cos(a) - w * da * sin(a)]
    return np.array([da, w * sin(a), w * cos(a)]), np.array(rate)
def acceleration_sur_le_bras(q, R, a):
    W, dW = spin(q)
    hinge = R * np.array([-q[4], -q[3] ** 2 * cos(q[0]), q[3] ** 2 * sin(q[0])])
    skew = lambda v: np.array([[0, -v[2], v[1]], [v[2], 0, -v[0]], [-v[1], v[0], 0]])
    return list(hinge + (skew(dW) + skew(W) @ skew(W)) @ [0, 0, -a])
def moment_dynamique_nacelle(q, p):
    m, R, L, A, B, C = p
    return (A + m * L * L) * q[2] - q[3] ** 2 * cos(q[0]) * (m * L * R + (B + m * L * L - C) * sin(q[0]))
def vitesse_de_regime(a, p, g):
    warnings.warn("brouillon")
    m, R, L, A, B, C = p
    return sqrt(g * tan(a) / (R + (L + (B - C) / m / L) * sin(a)))
def effort_de_butee(w, a, d, p, g):
    ratio = abs(w) / vitesse_de_regime(a, p, g)
    return 0 if ratio > 1 else p[0] * g * p[2] * sin(a) / d * (1 - ratio**2)
def acceleration_angulaire_du_bras(a, da, w, dw, p, g):
    m, R, L, A, B, C = p
    return (w * w * cos(a) * (m * L * R + (B + m * L * L - C) * sin(a)) - m * g * L * sin(a)) / (A + m * L**2)
def moment_du_pivot(q, p):
    m, R, L, A, B, C = p
    W, dW = spin(q)
    return (B + m * L * L) * dW[1] + (A + m * L * L - C) * W[0] * W[2] + m * L * R * q[4]
def couple_du_manege(q, p, J, n):
    m, R, L, A, B, C = p
    W, dW = spin(q)
    moment = moment_du_pivot(q, p) * sin(q[0]) + (C * dW[2] + (B - A) * W[0] * W[1]) * cos(q[0])
    return J * q[4] + n * (moment - R * m * acceleration_sur_le_bras(q, R, L)[0])
def resultante_du_pivot(q, p, g):
    a, da, _, w, dw = q
    q = a, da, acceleration_angulaire_du_bras(a, da, w, dw, p, g), w, dw
    x, y, z = acceleration_sur_le_bras(q, p[1], p[2])
    return p[0] * x, p[0] * (y + g * sin(a)), p[0] * (z + g * cos(a))
def adherence_du_passager(q, R, l, g):
    x, y, z = acceleration_sur_le_bras(q, R, l)
    return sqrt(x**2 + (y + g * sin(q[0])) ** 2) / abs(z + g * cos(q[0]))
"""


# Physics: the gondola as six point masses, whose positions in the ground's axes are differentiated twice.

RIGHT = DM.load(DM.answers)
GONDOLA = M, R, L, A, B, C = RIGHT["NACELLE"]
(J, COUNT), (REST, D), (SEAT, FRICTION) = RIGHT["ROTOR"], RIGHT["BUTEE"], RIGHT["SIEGE"]
G, CRUISE, UP = RIGHT["PESANTEUR"], RIGHT["THETA_0"], np.array([0, 0, 1])
SPREAD = np.diag(np.sqrt(3 * ((A + B + C) / 2 - np.array([A, B, C])) / M))
CLOUD = np.vstack([SPREAD, -SPREAD]) - L * UP


def pose(motion, t=0.0):
    """The hinge, and the gondola's axes as columns."""
    theta = motion[0] + motion[1] * t + motion[2] * t**2 / 2
    psi = motion[3] * t + motion[4] * t**2 / 2
    turn = np.array([[np.cos(psi), -np.sin(psi), 0], [np.sin(psi), np.cos(psi), 0], UP])
    tilt = np.array([[1, 0, 0], [0, np.cos(theta), -np.sin(theta)], [0, np.sin(theta), np.cos(theta)]])
    return R * turn[:, 1], turn @ tilt


def accelerations(motion, points, h=2e-3):
    places = [hinge + points @ axes.T for hinge, axes in (pose(motion, k * h) for k in range(-2, 3))]
    return np.tensordot([-1, 16, -30, 16, -1], places, 1) / (12 * h**2)


def needed(motion):
    """What the rotor must exert: force and moment at K in the gondola's axes, and moment about the mast."""
    hinge, axes = pose(motion)
    forces = M / 6 * (accelerations(motion, CLOUD) + G * UP)
    total, moment = forces.sum(0), np.cross(CLOUD @ axes.T, forces).sum(0)
    return total @ axes, moment @ axes, (moment + np.cross(hinge, total))[2]


def swing(theta, rate, omega, omega_rate):
    still, pushed = (needed((theta, rate, second, omega, omega_rate))[1][0] for second in (0, 1))
    return still / (still - pushed)


def seat_force(motion):
    return (accelerations(motion, -SEAT * UP) + G * UP) @ pose(motion)[1]


def friction(motion):
    x, y, z = seat_force(motion)
    return np.hypot(x, y) / z


def steady_speed(theta):
    return brentq(lambda omega: needed((theta, 0, 0, omega, 0))[1][0], 0, 5)


@pytest.mark.parametrize("state", [(0.3, 0.8, 1.1, -0.6), (1.2, -0.5, -1.7, 0.4), (0.8, -1.1, 0.9, -0.9)])
def test_the_flight_follows_newton(state):
    second = swing(*state)
    motion = (*state[:2], second, *state[2:])
    force, moment, about_mast = needed(motion)
    assert RIGHT["acceleration_angulaire_du_bras"](*state, GONDOLA, G) == pytest.approx(second)
    assert RIGHT["acceleration_sur_le_bras"](motion, R, SEAT) == pytest.approx(
        accelerations(motion, -SEAT * UP) @ pose(motion)[1]
    )
    assert RIGHT["moment_dynamique_nacelle"](motion, GONDOLA) == pytest.approx(-M * G * L * np.sin(state[0]))
    assert RIGHT["resultante_du_pivot"](motion, GONDOLA, G) == pytest.approx(force)
    assert RIGHT["moment_du_pivot"](motion, GONDOLA) == pytest.approx(moment[1])
    torque = J * state[3] + COUNT * about_mast
    assert RIGHT["couple_du_manege"](motion, GONDOLA, J, COUNT) == pytest.approx(torque)
    assert RIGHT["adherence_du_passager"](motion, R, SEAT, G) == pytest.approx(friction(motion))


def test_the_stop_follows_newton():
    lift, cruise = steady_speed(REST), steady_speed(CRUISE)
    assert [RIGHT["vitesse_de_regime"](a, GONDOLA, G) for a in (REST, CRUISE)] == pytest.approx(
        [lift, cruise]
    )
    for omega in (0, 0.9 * lift):
        push = needed((REST, 0, 0, omega, 0))[1][0] / D
        assert RIGHT["effort_de_butee"](omega, REST, D, GONDOLA, G) == pytest.approx(push)
    assert RIGHT["effort_de_butee"](1.01 * lift, REST, D, GONDOLA, G) == 0
    speeds = f"à {lift * 30 / np.pi:.1f} tr/min, croisière à {cruise * 30 / np.pi:.1f} tr/min"
    assert speeds.replace(".", ",") in DM.answers


def worst_moment(omega, tau):
    """The motion that asks most of the seat, from the start of the braking until the arm lands."""

    def motion(t, state):
        rotor = omega * (1 - t / tau), -omega / tau
        return (*state, swing(*state, *rotor), *rotor)

    def landing(t, state):
        return state[0] - REST

    landing.terminal = True
    run = solve_ivp(
        lambda t, y: motion(t, y)[1:3], (0, tau), [CRUISE, 0], events=landing, dense_output=True, rtol=1e-6
    )
    assert run.status == 1
    return max((motion(t, run.sol(t)) for t in np.linspace(0, run.t[-1], 60)), key=friction)


def test_written_solution_follows_newton():
    [answer] = [cell.source for cell in DM.solution.cells if cell.id == "q9-reponse"]
    omega = steady_speed(CRUISE)
    forward, _, normal = seat_force((CRUISE, 0, 0, omega, -omega))  # a stop in one second
    assert forward > 0
    figures = f"{omega:.2f} rad/s", f"{forward / omega:.2f} m", f"{forward / normal / FRICTION:.2f} s"
    for text in (*figures, "au moins 5.6 s"):
        assert text.replace(".", ",") in answer
    worst = theta, _, second, speed, braking = worst_moment(omega, 5.6)
    assert friction(worst) < FRICTION < friction(worst_moment(omega, 5.5))
    assert seat_force(worst)[2] < normal
    assert seat_force(worst)[0] > 2 * seat_force((theta, 0, second, speed, braking))[0] > 0  # Coriolis leads


# Marking, in process.

CORIOLIS = " - 2 * a * theta_point * omega * np.cos(theta)"
GYROSCOPIC = " + (C - B) * omega**2 * np.sin(theta) * np.cos(theta)"
CONTACT = "max((delta + m * g * L * np.sin(theta_b)) / d, 0)"
STEADY = "np.sqrt(-m * g * L * np.sin(theta) / moment_dynamique_nacelle((theta, 0, 0, 1, 0), nacelle))"
NORM = "np.hypot(t_x, t_y)"

# Later answers call the earlier ones, so most of these mistakes are carried, and must be charged once.
MISTAKES = {
    "no-coriolis": ([(CORIOLIS, "")], {"q2-orthoradiale": "Coriolis"}),
    "half-coriolis": ([(CORIOLIS, f"{CORIOLIS} / 2")], {"q2-orthoradiale": "deux origines"}),
    "hinge-on-the-axis": ([("r = R + a", "r = a")], {"q2-rotation": "pas sur l'axe"}),
    "centrifugal-swing": ([("= a * theta_point**2", "= -a * theta_point**2")], {"q2-balancement": "vers K"}),
    "projected-too-early": ([(GYROSCOPIC, "")], {"q3-inertie": "x1 tourne"}),
    "gyroscopic-sign": ([("(C - B)", "(B - C)")], {"q3-inertie": "signe"}),
    "point-mass": (
        [("A * theta_seconde +", "0 +"), ("(A + m * L**2)", "(m * L**2)")],
        {"q3-balancement": "ponctuelle"},
    ),
    "fixed-hinge": (
        [("(mouvement, R, L)[1]", "(mouvement, 0, L)[1]")],
        {"q3-masse": "point fixe"},
    ),
    "stop-that-pulls": ([(CONTACT, CONTACT[4:-4])], {"q4-rupture": "ne tire pas"}),
    "absolute-value": ([(CONTACT, f"abs({CONTACT[4:-4]})")], {"q4-rupture": "valeur absolue"}),
    "lever-arm": ([("np.sin(theta_b)", "np.cos(theta_b)")], {"q4-appui": "bras de levier"}),
    "carried-lever-arm": ([("g * L * np.sin", "g * L * np.cos")], {"q4-appui": "bras de levier"}),
    "conical-pendulum": (
        [(STEADY, "np.sqrt(g * np.tan(theta) / (nacelle[1] + L * np.sin(theta)))")],
        {"q4-regime": "un solide"},
    ),
    "no-huygens": ([("(A + m * L**2)", "A")], {"q5-loi": "pas en K"}),
    "weight-lifts": ([("return (-m * g", "return (m * g")], {"q5-loi": "vers le bas"}),
    "frozen-inertia": ([(" + n * pente * theta_point * omega", "")], {"q6-envol": "dépend de θ"}),
    "carried-swapped-inertias": (
        [("B * sin**2 + C * cos**2", "C * sin**2 + B * cos**2"), ("2 * (B - C)", "2 * (C - B)")],
        {"q6-inertie": "échangés"},
    ),
    "weight-sign": ([("+ g * verticale", "- g * verticale")], {"q7-resultante": "mauvais signe"}),
    "carried-unprojected-weight": (
        [
            ("[0, np.sin(theta), np.cos(theta)]", "[0, 0, 1]"),
            (" + g * np.sin(mouvement[0])", ""),
            ("g * np.cos(mouvement[0])", "g"),
        ],
        {"q7-resultante": "projeter"},
    ),
    "frozen-basis": ([("(A + B - C)", "B")], {"q7-moment": "base 2 tourne"}),
    "square-cone": ([(NORM, "max(abs(t_x), abs(t_y))")], {"q8-cone": "la norme"}),
    "added-components": ([(NORM, "(abs(t_x) + abs(t_y))")], {"q8-cone": "perpendiculaires"}),
    "static-normal": ([("normal = gamma[2] + g", "normal = g")], {"q8-plan": "au poids"}),
    "seat-weight-sign": ([("gamma[1] + g", "gamma[1] - g")], {"q8-plan": "projection du poids"}),
    "second-mistake-still-counts": (
        [(CORIOLIS, ""), ("propre - m * L", "propre + m * L")],
        {"q2-orthoradiale": "Coriolis", "q7-moment": "faux"},
    ),
}


def test_the_last_questions_count_without_the_law_of_motion():
    skipped = "moment_dynamique_nacelle, effort_de_butee, vitesse_de_regime, acceleration_angulaire_du_bras"
    assert {name[:2] for name in DM.failures(f"{DM.answers}\ndel {skipped}")} == {"q3", "q4", "q5"}
