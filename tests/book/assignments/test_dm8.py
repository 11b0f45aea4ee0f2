"""The assignment dm8-stabilite: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

DM = Notebooks("dm8-stabilite")

# The moment at the hitch, a mass matrix, the whole Routh table, the poles themselves, lists.
OTHER_RIGHT_ANSWER = """
from scipy.optimize import brentq
def angle_derive(psi, v, w, V, L):
    return (v - V * psi - w * L) / V
def accelerations_remorque(A, B, m, J, a, L):
    return list(np.linalg.solve([[m, -m * a], [-m * a, J + m * a * a]], [A + B, -L * B]))
def matrice_remorque(V, m, J, a, L, C, k, c):
    forces = [[-k, C, -c - C / V, C * L / V], [0, -C * L, C * L / V, -C * L * L / V]]
    return [[0, 0, 1, 0], [0, 0, 0, 1], *np.linalg.solve([[m, -m * a], [-m * a, J + m * a * a]], forces)]
def colonne_routh(alpha):
    T = [list(alpha[::2]), [*alpha[1::2], 0]]
    for _ in range(3):
        T.append([T[-2][j] - T[-2][0] / T[-1][0] * T[-1][j] for j in (1, 2)] + [0])
    return [row[0] for row in T]
def seuil_stabilite(matrice, low, high):
    return brentq(lambda V: np.linalg.eigvals(matrice(V)).real.max(), low, high)
def euler_gyrostat(w, h, A, B, C):
    w[:] = ((B - C) * w[1] + h) * w[2] / A, (C - A) * w[2] * w[0] / B, ((A - B) * w[1] - h) * w[0] / C
    return tuple(w)
def carre_pole_gyrostat(W, h, A, B, C):
    low, high = bande_instable(W, A, B, C)
    return (h - low) * (high - h) / A / C
def bande_instable(W, A, B, C):
    return -W * (B - A), W * (C - B)
"""

RIGHT = DM.load(DM.answers)
L, C, K, DAMPING = LINKS = RIGHT["LIAISONS"]
INERTIAS, SPIN = np.array(RIGHT["SATELLITE"]), RIGHT["OMEGA0"]
WRITTEN = {cell.id: cell.source for cell in DM.solution.cells}


def loaded(name):
    """Mass, inertia and centre, by way of the moments about the hitch."""
    m, J, a = RIGHT["A_VIDE"]
    mass, first, second = (sum(w * d**n for w, d in [(m, a), *RIGHT["CHARGEMENTS"][name]]) for n in range(3))
    return mass, J + second - first**2 / mass, first / mass


def exact_rates(state, V, m, J, a):
    """Newton's laws at any angle, with the towing force as a third unknown."""
    y, psi, v, w = state
    along, across = np.array([np.cos(psi), np.sin(psi)]), np.array([-np.sin(psi), np.cos(psi)])
    axle = np.array([V, v]) - L * w * across
    tyre, hitch = -C * np.arctan2(axle @ across, axle @ along), -K * y - DAMPING * v
    unknowns = [[0, -m * a * across[0], -1], [m, -m * a * across[1], 0], [0, J, -a * across[0]]]
    known = [*(tyre * across + [0, hitch] - m * a * w**2 * along), a * hitch * across[1] - (L - a) * tyre]
    return np.array([v, w, *np.linalg.solve(unknowns, known)[:2]])


def linearised(V, *caravan):
    return np.transpose([exact_rates(1e-6 * e, V, *caravan) / 1e-6 for e in np.eye(4)])


def growth(V, *caravan):
    return np.linalg.eigvals(linearised(V, *caravan)).real.max()


@pytest.mark.parametrize("name", RIGHT["CHARGEMENTS"])
def test_state_matrix_and_loading_rule_follow_newton(name):
    m, J, a = caravan = loaded(name)
    matrix = RIGHT["matrice_remorque"](25.0, *caravan, *LINKS)
    np.testing.assert_allclose(matrix, linearised(25.0, *caravan), rtol=1e-8)
    b, at_hitch = L - a, J + m * a**2
    stated = [m * J, DAMPING * at_hitch, K * at_hitch + m * b * C, DAMPING * C * L, K * C * L]
    np.testing.assert_allclose(m * J * np.poly(linearised(1e12, *caravan)), stated, rtol=1e-6)
    assert (growth(1e6, *caravan) < 0) == (m * a * b > J) == (name == "à l'avant")


@pytest.mark.parametrize("name", ["aux deux bouts", "à l'arrière"])
def test_critical_speed_follows_the_poles(name):
    caravan = loaded(name)
    found = RIGHT["seuil_stabilite"](lambda V: RIGHT["matrice_remorque"](V, *caravan, *LINKS), 3, 45)
    assert found == pytest.approx(brentq(growth, 3, 45, caravan), abs=1e-3)
    assert f" {3.6 * found:.0f} km/h" in WRITTEN["q6-reponse"]
    assert 0 < growth(120 / 3.6, *caravan) < growth(130 / 3.6, *caravan)


def test_written_inertias():
    m, J, a = loaded("au milieu")
    for value in (m * a * (L - a), J, loaded("aux deux bouts")[1]):
        assert f" {value:.0f} kg·m²" in WRITTEN["q6-reponse"]
    assert growth(160 / 3.6, m, J, a) < 0


def test_routh_counts_the_unstable_roots():
    for polynomial in np.random.default_rng(8).uniform(-1, 5, (200, 5)):
        changes = np.count_nonzero(np.diff(np.sign(RIGHT["colonne_routh"](polynomial))))
        assert changes == np.count_nonzero(np.roots(polynomial).real > 0)


@pytest.mark.parametrize("h", [-150.0, -40.0, 30.0, 80.0])
def test_gyrostat_follows_a_momentum_fixed_in_space(h):
    """The reference integrates the attitude alone, and never uses Euler's equations."""
    start, rotor, times = np.array([0.1, SPIN, -0.05]), np.array([0, h, 0]), np.linspace(0, 20, 21)

    def spin(q):
        return (Rotation.from_quat(q).inv().apply(INERTIAS * start + rotor) - rotor) / INERTIAS

    def attitude(t, q):
        w = spin(q)
        return np.array([*(q[3] * w + np.cross(q[:3], w)), -q[:3] @ w]) / 2

    def run(rates, first):
        return solve_ivp(rates, (0, 20), first, "DOP853", times, rtol=1e-10, atol=1e-12).y.T

    omega = run(lambda t, w: RIGHT["euler_gyrostat"](w, h, *INERTIAS), start)
    np.testing.assert_allclose(omega, spin(run(attitude, [0, 0, 0, 1])), atol=1e-8)

    steady = np.array([0, SPIN, 0])
    jacobian = [RIGHT["euler_gyrostat"](steady + 1e-6 * e, h, *INERTIAS) / 1e-6 for e in np.eye(3)]
    square = max(np.linalg.eigvals(jacobian) ** 2, key=abs)
    assert RIGHT["carre_pole_gyrostat"](SPIN, h, *INERTIAS) == pytest.approx(square)
    low, high = RIGHT["bande_instable"](SPIN, *INERTIAS)
    assert (square.real > 0) == (low < h < high)
    assert np.ptp((omega - steady) ** 2 @ (INERTIAS * [h - low, h, h - high])) < 1e-4


def test_written_rotor_speeds():
    for h in abs(RIGHT["bande_instable"](SPIN, *INERTIAS)):
        assert f"{h:.0f} N·m·s, soit {h / 0.2 * 30 / np.pi:.0f} tr/min" in WRITTEN["q9-reponse"]


STABLE = "np.all(colonne_routh(np.poly(matrice(V))) > 0)"
BAND = "[(I1 - I2) * Omega0, (I3 - I2) * Omega0]"
MIRRORED_BAND = (BAND, "[(I2 - I3) * Omega0, (I2 - I1) * Omega0]")
MIRRORED_POLE = ("Omega0 + h)", "Omega0 - h)")

# The solution's functions call each other, so the mistakes of questions 1, 2 and 4 are all carried.
MISTAKES = {
    "slip-at-hitch": ([("y_point - L * psi_point", "y_point")], {"q1-derive": "dérive en A"}),
    "axle-ahead": ([("y_point - L * psi_point", "y_point + L * psi_point")], {"q1-derive": "derrière A"}),
    "no-heading": ([("/ V - psi", "/ V")], {"q1-derive": "axe de ses roues"}),
    "tyre-moment-sign": ([("Y_A - (L - a)", "Y_A + (L - a)")], {"q2-lacet": "moment des pneus"}),
    "tyre-lever": ([("(L - a) * Y_B", "L * Y_B")], {"q2-lacet": "appliquée en G"}),
    "centre-for-hitch": ([(" + a * lacet", "")], {"q2-attelage": "celle de G"}),
    "no-damper": ([(" - c * y_point", "")], {"q3-attelage": "amortisseur"}),
    "tyre-sign": ([("Y_B = -C", "Y_B = C")], {"q3-pneus": "signe"}),
    "transposed": ([("(colonnes).T", "(colonnes)")], {"q3-attelage": "lignes", "q3-pneus": "transposée"}),
    "monic": ([("a2 - a4 * a1 / a3", "a2 - a1 / a3")], {"q4-debut": "Tripler"}),
    "inverted-quotient": ([("a4 * a1 / a3", "a3 * a1 / a4")], {"q4-debut": "inversé"}),
    "wrong-pivot": ([("a0 / t3", "a0 / a2")], {"q4-fin": "pas par α2"}),
    "last-term-ignored": (
        [(STABLE, STABLE.replace(" > 0", "[:4] > 0"))],
        {"q5-divergence": "toute la colonne"},
    ),
    "positive-coefficients": ([(STABLE, "np.all(np.poly(matrice(V)) > 0)")], {"q5-oscillante": "faux"}),
    "coarse": ([("> 1e-3", "> 0.3")], {"q5-oscillante": "précision", "q5-divergence": "précision"}),
    "euler-sign": ([("-np.cross", "np.cross")], {"q7-bloque": "signe"}),
    "undivided": ([("sigma) / inerties", "sigma)")], {"q7-bloque": "diviser"}),
    "no-rotor": ([("[0, h, 0]", "[0, 0, 0]")], {"q7-volant": "axe du volant tourne"}),
    "pole-sign": ([("return -((I2", "return ((I2")], {"q8-pole": "signe"}),
    "mirrored-band": ([MIRRORED_BAND], {"q8-bande": "changé de signe"}),
    "carried-pole": ([MIRRORED_POLE, MIRRORED_BAND], {"q8-pole": "mauvais sens"}),
    "carried-rotor-sign": (
        [("[0, h, 0]", "[0, -h, 0]"), MIRRORED_POLE, MIRRORED_BAND],
        {"q7-volant": "signe"},
    ),
}
