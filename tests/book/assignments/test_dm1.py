"""The assignment dm1-lagrange: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp

DM = Notebooks("dm1-lagrange")

# Lists, `math`, another origin for Ep, a print, a warning, and an argument modified in place.
OTHER_RIGHT_ANSWER = """
import math, warnings
def vitesse_charge(a, v, w, l):
    warnings.warn("brouillon")
    return v + l * w * math.cos(a), l * w * math.sin(a)
def energie_cinetique(a, v, w, M, m, l):
    return 0.5 * M * v * v + 0.5 * m * math.hypot(*vitesse_charge(a, v, w, l)) ** 2
def energie_potentielle(a, m, l, g):
    print(a)
    return 2 * m * g * l * math.sin(a / 2) ** 2 + 12
def matrice_masse(a, M, m, l):
    return [[m + M, m * l * math.cos(a)], [m * l * math.cos(a), m * l * l]]
def second_membre(a, v, w, F, M, m, l, g):
    return [F + m * w * vitesse_charge(a, v, w, l)[1], m * g * l * math.sin(-a)]
def derivee_etat(t, y, F, M, m, l, g):
    y[:] = [*y[2:], *np.linalg.inv(matrice_masse(y[1], M, m, l)) @ second_membre(*y[1:], F, M, m, l, g)]
    return y.copy()
def pulsation(M, m, l, g):
    return (g / l * (1 + m / M)) ** 0.5
def amplitude_residuelle(F, tau, M, m, l, g):
    return F / g / (M + m) * math.sqrt(2 - 2 * math.cos(pulsation(M, m, l, g) * tau))
"""


# Physics: the solution against Newton's laws in Cartesian coordinates.

RIGHT = DM.load(DM.answers)
CRANE = M, m, L, G = 1000.0, 2000.0, 8.0, 9.81


def newton(t, state, force):
    """State (x, X, Y) and its rate. The cable's tension keeps the load (X, Y) at a fixed distance."""
    x, X, Y, vx, VX, VY = state
    dx = X - x
    pull = ((VX - vx) ** 2 + VY**2 - G * Y - dx * force / M) / ((dx**2 + Y**2) / m + dx**2 / M)
    return [vx, VX, VY, (force + pull * dx) / M, -pull * dx / m, -pull * Y / m - G]


def integrate(rates, start, duration, *args):
    times = np.linspace(0, duration, 2001)
    return solve_ivp(rates, (0, duration), start, "DOP853", times, args=args, rtol=1e-11, atol=1e-12)


def released(angle):
    return [0, L * np.sin(angle), -L * np.cos(angle), 0, 0, 0]


def test_large_motion_follows_newton():
    force, start = 5000.0, 1.2
    x, X, Y, vx, VX, VY = integrate(newton, released(start), 6, force).y
    position, theta, speed, rate = integrate(RIGHT["derivee_etat"], [0, start, 0, 0], 6, force, *CRANE).y
    np.testing.assert_allclose([position, theta], [x, np.arctan2(X - x, -Y)], atol=1e-6)
    np.testing.assert_allclose(RIGHT["vitesse_charge"](theta, speed, rate, L), [VX, VY], atol=1e-6)
    kinetic = RIGHT["energie_cinetique"](theta, speed, rate, M, m, L)
    np.testing.assert_allclose(kinetic, (M * vx**2 + m * (VX**2 + VY**2)) / 2, atol=0.01)
    np.testing.assert_allclose(RIGHT["energie_potentielle"](theta, m, L, G), m * G * Y, atol=0.01)
    # The motion alone leaves the scale of each equation free; the energy fixes it.
    rates = np.array([speed[700], rate[700]])
    assert rates @ RIGHT["matrice_masse"](theta[700], M, m, L) @ rates / 2 == pytest.approx(kinetic[700])


def test_pulsation_follows_newton():
    run = integrate(newton, released(1e-3), 10, 0.0)
    angle = (run.y[1] - run.y[0]) / L
    np.testing.assert_allclose(angle, 1e-3 * np.cos(RIGHT["pulsation"](*CRANE) * run.t), atol=2e-8)


@pytest.mark.parametrize("tau", [0.5, 1.64, 3.276, 4.4])
def test_residual_swing_follows_newton(tau):
    pushed = integrate(newton, released(0), tau, 10.0).y[:, -1]
    x, X, *_ = integrate(newton, pushed, 4, 0.0).y
    expected = RIGHT["amplitude_residuelle"](10.0, tau, *CRANE)
    assert abs(X - x).max() / L == pytest.approx(expected, abs=1e-8)


def test_written_solution_follows_newton():
    start = np.radians(10)
    x, X, _, vx, VX, _ = integrate(newton, released(start), 4, 0.0).y
    np.testing.assert_allclose(M * vx + m * VX, 0, atol=1e-5)
    np.testing.assert_allclose(x, m * L / (M + m) * (np.sin(start) - (X - x) / L), atol=1e-8)
    [answer] = [cell.source for cell in DM.solution.cells if cell.id == "q8-reponse"]
    assert f"soit {np.ptp(x):.2f}".replace(".", ",") in answer


# Marking, in process.

SIGN_ERROR = ("[F + m * l", "[F - m * l")
COUPLING = "couplage = m * l * np.cos(theta)"
CROSS_TERM = "couplage = m * l * x_point * theta_point * np.cos(theta)"
GRAVITY = "-m * g * l * np.sin(theta)"
OMEGA = "np.sqrt((M + m) * g / (M * l))"

MISTAKES = {
    "velocity-sign": ([("[x_point + l", "[x_point - l")], {"q1-horizontale": "vers la droite"}),
    "axis-downwards": (
        [(", l * theta_point * np.sin", ", -l * theta_point * np.sin")],
        {"q1-verticale": "signe"},
    ),
    "no-cross-term": ([(CROSS_TERM, "couplage = 0")], {"q2-couplage": "double produit"}),
    "potential-sign": ([("-m * g * l * np.cos", "m * g * l * np.cos")], {"q2-potentielle": "minimale"}),
    "trolley-alone": ([("[[M + m,", "[[M,")], {"q3-chariot": "aussi la charge"}),
    "double-coupling": ([(COUPLING, f"{COUPLING} * 2")], {"q3-couplage": "deux fois trop grand"}),
    "inertia-unit": ([("m * l**2]]", "m * l]]")], {"q3-charge": "kg·m²"}),
    "inertial-sign": ([SIGN_ERROR], {"q4-chariot": "signe"}),
    "frozen-cosine": ([("F + m * l * theta_point**2 * np.sin(theta)", "F")], {"q4-chariot": "dériver"}),
    "force-on-load": ([(GRAVITY, f"{GRAVITY} + F * l * np.cos(theta)")], {"q4-force": "au chariot"}),
    "gravity-sign": ([(GRAVITY, f"-({GRAVITY})")], {"q4-pesanteur": "signe"}),
    "leftover-term": (
        [(GRAVITY, f"{GRAVITY} + m * l * x_point * theta_point * np.sin(theta)")],
        {"q4-charge": "∂L/∂θ"},
    ),
    "product-for-solve": ([("np.linalg.solve", "np.dot")], {"q5-etat": "résoudre"}),
    "forcing-as-acceleration": (
        [("np.linalg.solve(matrice_masse(theta, M, m, l), f)", "f")],
        {"q5-etat": "pas le vecteur des accélérations"},
    ),
    "fixed-pivot": ([(OMEGA, "np.sqrt(g / l)")], {"q6-pulsation": "point fixe"}),
    "frequency": ([(OMEGA, f"{OMEGA} / 2 / np.pi")], {"q6-limite": "fréquence", "q6-pulsation": "fréquence"}),
    "half-amplitude": ([("return 2 * F", "return F")], {"q7-maximum": "facteur 2"}),
    "no-absolute-value": ([("abs(np.sin", "(np.sin")], {"q7-duree": "négative"}),
    "no-half-angle": ([("tau / 2", "tau")], {"q7-duree": "angle moitié"}),
    # Carried through every later question, and charged once.
    "carried-velocity-sign": (
        [("[x_point + l", "[x_point - l"), ("couplage = m", "couplage = -m"), SIGN_ERROR],
        {"q1-horizontale": "signe"},
    ),
    "carried-potential-sign": (
        [("-m * g * l", "m * g * l")],
        {"q2-potentielle": "minimale"},
    ),
    "carried-half-coupling": (
        [
            ("couplage = m", "couplage = 0.5 * m"),
            ("[F + m * l", "[F + 0.5 * m * l"),
            (OMEGA, "np.sqrt((M + m) * g / ((M + 0.75 * m) * l))"),
            ("return 2 * F", "return F"),
        ],
        {"q2-couplage": "trop petit"},
    ),
    "carried-division": (
        [("[couplage, m * l**2]", "[np.cos(theta), l]"), (GRAVITY, "-g * np.sin(theta)")],
        {"q3-couplage": "symétrique", "q3-charge": "simplifiée"},
    ),
    "second-mistake-still-counts": (
        [("[x_point + l", "[x_point - l"), (CROSS_TERM, f"{CROSS_TERM} * -2")],
        {"q1-horizontale": "signe", "q2-couplage": "faux"},
    ),
}


def test_later_questions_count_when_earlier_ones_are_skipped():
    failed = DM.failures(f"{DM.answers}\ndel vitesse_charge, energie_cinetique, energie_potentielle")
    assert {name[:2] for name in failed} == {"q1", "q2"}
