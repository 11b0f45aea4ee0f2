"""The assignment dm4-multibond: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
from assignments import Notebooks
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

DM = Notebooks("dm4-multibond")

# Closed forms, lists, arguments changed in place; a graph with scalar thrusts, other state names and no MTF.
OTHER_RIGHT_ANSWER = '''
import math, warnings
from scipy.spatial.transform import Rotation
def matrice_helices(a, b, c):
    warnings.warn("brouillon")
    return [[0, 0, 1, y * b, -x * a, -x * y * c] for x, y in [(1, 1), (-1, 1), (-1, -1), (1, -1)]]
def torseur_helices(f, a, b, c):
    p, q, r, s = f
    return 0, 0, p + q + r + s, b * (p + q - r - s), a * (q + r - p - s), c * (q + s - p - r)
def mixage_helices(F, Gamma, a, b, c):
    Gamma /= [b, a, c]
    return np.array(matrice_helices(1, 1, 1))[:, 2:] @ [F, *Gamma] / 4
def attitude_drone(*angles):
    return Rotation.from_euler("ZYX", angles).as_matrix()
def force_poids_trainee(Q, V, W0, m, k, g):
    W0 -= Q @ V
    return np.linalg.solve(Q, k * W0 - [0, 0, m * g])
def efforts_euler_drone(V, w, m, J):
    return -m * np.cross(V, w), [(J[i - 1] - J[i - 2]) * w[i - 1] * w[i - 2] for i in range(3)]
def graphe_drone():
    places = ["b, -a, -c", "b, a, c", "-b, a, -c", "-b, -a, c"]
    rotors = "".join(
        f"T{i} = [[0, 0, 1, {place}]] \\n (1:V, 1:omega) > TF:T{i} > 1:u{i} \\n Se:f_{i} > 1:u{i} \\n"
        for i, place in enumerate(places, 1)
    )
    return rotors + """
        1:omega[3] > I(h):diag(J_x, J_y, J_z)
        1:omega > EJS-C
        1:V[3] > 1:copie[3] > R:k  # la traînée en air calme
        1:V > EJS-F:omega
        1:V > I(quantite):m
        A = attitude(omega)
        OG = integral(V)
        reste = transpose(A)*[k*W_x, k*W_y, k*W_z - m*g]
        MSe:reste > 1:V
    """
def derivee_drone(t, y, f, W0, m, J, a, b, c, k, g):
    Q, V, w = y[3:12].reshape(3, 3), y[12:15], y[15:]
    efforts = np.reshape(torseur_helices(f, a, b, c), (2, 3)) - efforts_euler_drone(V, w, m, J)
    force = efforts[0] + force_poids_trainee(Q, V, W0.copy(), m, k, g)
    return [*Q @ V, *np.cross(Q, w).ravel(), *force / m, *efforts[1] / J]
def stationnaire_drone(W, m, k, g):
    theta = math.atan2(-k * W, m * g)
    return theta, m * g / 4 / math.cos(theta)
def reglage_salto(axe, f, tau, J, a, b):
    alpha = 2 * f * {"x": b / J[0], "y": a / J[1]}[axe]
    return alpha * tau, (math.tau - alpha * tau**2) / (alpha * tau)
'''

# Physics: the solution against Newton's laws in the fixed frame, which have no gyroscopic term.

RIGHT = DM.load(DM.answers)
DRONE = m, J, a, b, c, k, g = RIGHT["DRONE"]
HUBS, SENSES = np.array([[a, b, 0], [-a, b, 0], [-a, -b, 0], [a, -b, 0]]), np.array([1, -1, 1, -1])
CALM = np.zeros(3)


def newton(t, state, thrusts, wind):
    """The position, the three body axes, the velocity and the angular momentum, all in the fixed frame."""
    axes, velocity, momentum = state[3:12].reshape(3, 3), state[12:15], state[15:]
    forces = np.outer(thrusts, axes[2])
    moment = np.cross(HUBS @ axes, forces).sum(axis=0) - c * SENSES @ forces
    force = forces.sum(axis=0) - [0, 0, m * g] - k * (velocity - wind)
    return [*velocity, *np.cross((axes @ momentum / J) @ axes, axes).ravel(), *force / m, *moment]


def integrate(rates, start, duration, *args):
    return solve_ivp(rates, (0, duration), start, "DOP853", args=args, rtol=1e-10, atol=1e-12).y[:, -1]


def fly(state, phases, wind=CALM):
    """Takes and returns a state of the statement."""
    Q = state[3:12].reshape(3, 3)
    fixed = np.concatenate([state[:3], Q.T.ravel(), Q @ state[12:15], Q @ (J * state[15:])])
    for thrusts, duration in phases:
        fixed = integrate(newton, fixed, duration, thrusts, wind)
    axes = fixed[3:12].reshape(3, 3)
    return np.concatenate([fixed[:3], axes.T.ravel(), axes @ fixed[12:15], axes @ fixed[15:] / J])


def level(*omega):
    return np.array([0, 0, 0, *np.eye(3).ravel(), 0, 0, 0, *omega])


def flip(axis, yaw_rate):
    launch = 5.0 * np.array([1, 1, 0, 0] if axis == "x" else [0, 1, 1, 0])
    coast = RIGHT["reglage_salto"](axis, 5.0, 0.04, J, a, b)[1]
    return fly(level(0, 0, yaw_rate), [(launch, 0.04), (0 * launch, coast), (5 - launch, 0.04)])


def test_a_tumbling_flight_follows_newton():
    angles, thrusts, wind = (0.5, 0.8, -0.3), np.array([1.2, 1.6, 1.1, 1.9]), np.array([3.0, -2, 1])
    Q = RIGHT["attitude_drone"](*angles)
    np.testing.assert_allclose(Q, Rotation.from_euler("ZYX", angles).as_matrix(), atol=1e-14)
    start = np.array([1, 2, 3, *Q.ravel(), 1, -2, 0.5, 3, -1, 2])
    end = integrate(RIGHT["derivee_drone"], start, 0.6, thrusts, wind, *DRONE)
    np.testing.assert_allclose(end, fly(start, [(thrusts, 0.6)], wind), atol=1e-7)


def test_the_mixer_gives_the_wrench_that_it_is_asked_for():
    thrusts = RIGHT["mixage_helices"](7.0, np.array([0.1, -0.2, 0.03]), a, b, c)
    rates = newton(0, level(0, 0, 0), thrusts, CALM)
    np.testing.assert_allclose(rates[14:], [7 / m - g, 0.1, -0.2, 0.03])


def test_the_drone_hovers_in_the_wind():
    pitch, thrust = RIGHT["stationnaire_drone"](12.0, m, k, g)
    start = level(0, 0, 0)
    start[3:12] = Rotation.from_euler("y", pitch).as_matrix().ravel()
    np.testing.assert_allclose(fly(start, [([thrust] * 4, 1)], [12, 0, 0]), start, atol=1e-9)


@pytest.mark.parametrize("axis", "xy")
def test_a_perfect_flip_ends_level_and_only_the_forward_one_magnifies_a_flaw(axis):
    end = flip(axis, 0)
    np.testing.assert_allclose([*end[3:12], *end[15:]], [*np.eye(3).ravel(), 0, 0, 0], atol=1e-7)
    spin = np.linalg.norm(flip(axis, 0.2)[15:])
    assert spin < 0.3 if axis == "x" else spin > 3


@pytest.mark.parametrize("rate", [10, 30])
def test_the_written_growth_in_one_turn_follows_newton(rate):
    end = fly(level(0, rate, 1e-4), [(np.zeros(4), 2 * np.pi / rate)])
    growth = np.exp(np.arccosh(end[17] / 1e-4))
    [answer] = [cell.source for cell in DM.solution.cells if cell.id == "q9-reponse"]
    assert f"environ {growth:.0f}," in answer
    assert end[15] * end[17] < 0 and end[16] < rate


# Marking, in process.

ROWS = "[[0, 0, 1, b, -a, -c], [0, 0, 1, b, a, c], [0, 0, 1, -b, a, -c], [0, 0, 1, -b, -a, c]]"
MATRIX, MTF, WIND = f"np.array({ROWS})", "1:V > MTF:Q > 1:V0[3]", "1:V0 > 0:air[3] > Sf:W0"
ANGLE = "-np.arctan(k * W / (m * g))"


def whole_graph(words):
    return dict.fromkeys(["q5-solide", "q5-helices", "q5-poids", "q5-air"], words)


MISTAKES = {
    "thrust-downwards": ([(MATRIX, f"{MATRIX} * [1, 1, -1, 1, 1, 1]")], {"q1-translation": "signe"}),
    "pitch-sign": ([(MATRIX, f"{MATRIX} * [1, 1, 1, 1, -1, 1]")], {"q1-bras": "tangage"}),
    "inverse-for-transpose": (
        [("matrice_helices(a, b, c).T @ f", "np.linalg.pinv(matrice_helices(a, b, c)) @ f")],
        {"q2-torseur": "inversion"},
    ),
    "mixer-on-flows": ([(".T[2:]", "[:, 2:]")], {"q2-mixage": "loi des flux"}),
    "rotations-reversed": (
        [("lacet @ tangage @ roulis", "roulis @ tangage @ lacet")],
        {"q3-attitude": "ordre"},
    ),
    "constant-weight": ([("poids = Q.T @", "poids =")], {"q3-poids": "Sur le dos"}),
    "wind-not-turned": ([("Q.T @ W0", "W0")], {"q3-trainee": "base fixe"}),
    "massless-ring": ([("omega, m * V", "omega, V")], {"q4-forces": "masse"}),
    "inertia-outside": (
        [("np.cross(omega, J * omega)", "J * np.cross(omega, omega)")],
        {"q4-couples": "parallèle"},
    ),
    "no-force-ring": ([("1:V > EJS-F:omega", "")], {"q5-solide": "EJS-F"}),
    "inverse-mass": ([("I:m", "I:1/m")], {"q5-solide": "Inerties"}),
    "thrust-as-load": ([("Se:f > 1:u", "1:u > Se:f")], {"q5-helices": "signe"}),
    "weight-on-body": ([("Se:P0 > 1:V0", "Se:P0 > 1:V")], {"q5-poids": "tourne avec"}),
    "transposed-mtf": ([("MTF:Q", "MTF:transpose(Q)")], {"q5-poids": "mauvais sens"}),
    "wind-reversed": ([(WIND, "1:V0 > 0:air[3] \n Sf:W0 > 0:air")], {"q5-air": "à l'envers"}),
    "wind-on-body": ([("1:V0 > 0:air", "1:V > 0:air")], {"q5-air": "même base"}),
    "unknown-name": ([("R:k", "R:K")], whole_graph("ni définis")),
    "no-dimension": ([("0:air[3]", "0:air")], whole_graph("même dimension")),
    "bond-out-of-an-inertia": ([("1:V > I:m", "I:m > 1:V")], whole_graph("un lien sort")),
    "no-drag": ([(WIND, ""), ("0:air > R:k", "")], {"q5-air": "employer k"}),
    "wrong-matrix": ([("TF:T", "TF:transpose(T)")], whole_graph("mis en équations. Ligne")),
    "no-rotational-inertia": (
        [("1:omega > I:J", "1:omega > R:J"), ("1:omega > EJS-C", "")],
        whole_graph("un I manque"),
    ),
    "long-text": ([(MTF, f"{MTF} #{'.' * 2000}")], whole_graph("2 000")),
    "many-bonds": ([(MTF, MTF + "\n 1:V > R:k" * 30)], whole_graph("40 liens")),
    "position-in-body-axes": ([("[Q @ V,", "[V,")], {"q6-cinematique": "base fixe"}),
    "omega-in-fixed-axes": ([("Q @ produit", "produit @ Q")], {"q6-cinematique": "ordre"}),
    "rings-added": ([("- e_F", "+ e_F"), ("- e_C", "+ e_C")], {"q6-dynamique": "mauvais signe"}),
    "leans-downwind": ([(ANGLE, ANGLE[1:])], {"q7-tangage": "signe"}),
    "small-angle": ([(ANGLE, "-k * W / (m * g)")], {"q7-tangage": "petit"}),
    "total-thrust": ([("k * W) / 4", "k * W)")], {"q7-poussee": "totale"}),
    "one-rotor": ([("2 * f * ", "f * ")], {"q8-vitesse": "deux hélices"}),
    "coast-is-the-whole-turn": ([("Omega - tau", "Omega")], {"q8-duree": "tourne aussi"}),
    # Carried through every later question, and charged once.
    "carried-yaw-sign": (
        [(ROWS, ROWS.replace("-c", "C").replace("c", "-c").replace("C", "c"))],
        {"q1-lacet": "sens"},
    ),
    "carried-arms": (
        [
            (ROWS, ROWS.translate(str.maketrans("ab", "ba"))),
            ("f * b / J[0]", "f * a / J[0]"),
            ("f * a / J[1]", "f * b / J[1]"),
        ],
        {"q1-bras": "échangés"},
    ),
    "carried-transpose": (
        [("Q.T @", "Q @"), ("MTF:Q", "MTF:transpose(Q)"), (ANGLE, ANGLE[1:])],
        {"q3-poids": "mauvais sens"},
    ),
    "carried-ring-sign": ([("np.array([np.cross", "-np.array([np.cross")], {"q4-forces": "signe"}),
}


def test_the_mass_may_sit_in_the_fixed_frame():
    assert (
        DM.failures(
            DM.edited(
                ("1:V > I:m", ""),
                ("1:V > EJS-F:omega", "1:V0 > I:m"),
                (MTF, "1:V0[3] > MTF:transpose(Q) > 1:V"),
            )
        )
        == {}
    )


def test_later_questions_count_when_the_graph_is_skipped():
    assert DM.failures(f"{DM.answers}\ndel graphe_drone").keys() == whole_graph("").keys()
