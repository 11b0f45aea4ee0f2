"""The assignment dm3-bond-graphs: its physics, and the answers that test_assignments.py tries on it."""

import numpy as np
import pytest
import sympy as sp
from assignments import Notebooks

from pendulum_lib.bondgraph import BondGraph

DM = Notebooks("dm3-bond-graphs")

# Other names and orientations, spare junctions, definitions, a lumped spring, a multiport TF, and lists.
OTHER_RIGHT_ANSWER = '''
import math, warnings
def graphe_haut_parleur():
    warnings.warn("brouillon")
    return """
        souplesse = 1/K  # en m/N
        1:membrane > 1:suspension > C(x):souplesse
        1:suspension > R:b
        1:membrane > I(p) : m
        1:membrane > GY:-Bl > 1:courant > 0 > I:L
        1:courant > R:R
        1:courant > 0:U > Se:-U
    """
def matrice_haut_parleur(R, L, Bl, m, K, b):
    return (np.array([[-R, -Bl, 0], [Bl, -b, -1], [0, 1, 0]]) @ np.diag([1 / L, 1 / m, K])).tolist()
def graphe_enceinte_close():
    return graphe_haut_parleur() + "1:membrane > C:V/rho/(c*S)^2"
def pulsation_enceinte_close(m, K, S, V, rho, c):
    return math.hypot(math.sqrt(K / m), c * S * math.sqrt(rho / V / m))
def amortissement_enceinte_close(R, Bl, m, K, b, S, V, rho, c):
    return (R * b + Bl * Bl) / R / 2 / math.sqrt(m * K + m * rho * (c * S) ** 2 / V)
def graphe_enceinte_event():
    return graphe_haut_parleur() + """
        T = [[S, -1]]
        (1:membrane, 1:Q) > TF:T > C:V/(rho*c*c)
        1:Q > I:rho*h/sigma
    """
def matrice_enceinte_event(A, m, S, V, sigma, h, rho, c):
    k = rho * c * c / V
    air = [[0, S / m, 0, 0, -sigma / (rho * sigma * h)], [0, 0, 0, k * sigma, 0]]
    return [[*A[0], 0, 0], [*A[1], -k * S, 0], [*A[2], 0, 0], *air]
def longueur_event(f, V, sigma, rho, c):
    return sigma / V * (c / f / math.tau) ** 2
def impedance_enceinte(omega, A, L):
    A *= -1
    M = A + np.diag([omega * 1j] * len(A))
    return L * abs(np.linalg.det(M) / np.linalg.det(M[1:, 1:]))
'''


# Physics: the solution against Kirchhoff's and Newton's laws, written with phasors.

RIGHT = DM.load(DM.answers)
DRIVER = R, L, BL, M, K, B = RIGHT["HAUT_PARLEUR"]
(S, V), (RHO, C), SIGMA = RIGHT["CAISSE"], RIGHT["AIR"], RIGHT["SECTION_EVENT"]
H = RIGHT["longueur_event"](40, V, SIGMA, RHO, C)
VALUES = dict(
    zip(sp.symbols("R L Bl m K b S V rho c sigma h"), (*DRIVER, S, V, RHO, C, SIGMA, H), strict=True)
)
BARE = RIGHT["matrice_haut_parleur"](*DRIVER)
VENTED = RIGHT["matrice_enceinte_event"](BARE, M, S, V, SIGMA, H, RHO, C)
BOXES = {
    "graphe_haut_parleur": (BARE, 0, 0),
    "graphe_enceinte_close": (VENTED[:4, :4], S, 0),
    "graphe_enceinte_event": (VENTED, S, SIGMA),
}


def phasors(frequency, area=S, vent=SIGMA, inductance=L):
    """Current, speed of the cone, pressure and speed in the vent, under one volt."""
    s = 2j * np.pi * frequency
    laws = [
        [R + inductance * s, BL, 0, 0],
        [-BL, M * s + B + K / s, area, 0],
        [0, -area, s * V / (RHO * C**2), vent],
        [0, 0, -1, RHO * H * s],
    ]
    return np.linalg.solve(laws, [1, 0, 0, 0])


def level(frequency, vent):
    _, v, _, w = phasors(frequency, vent=vent)
    return 20 * np.log10(frequency * abs(vent * w - S * v))


def written(cell_id):
    return next(cell.source for cell in DM.solution.cells if cell.id == cell_id).replace(",", ".")


def poles(text):
    found = np.linalg.eigvals(np.array(BondGraph.parse(text).state_space().A.subs(VALUES), float))
    return found[abs(found) > 1e-6]


@pytest.mark.parametrize("name", BOXES)
def test_graphs_and_matrices_follow_the_laws(name):
    matrix, area, vent = BOXES[name]
    model = BondGraph.parse(RIGHT[name]()).state_space()
    a, b, c = (np.array(each.subs(VALUES), float) for each in (model.A, model.B, model.C))
    for frequency in (12, 37, 65, 900):
        i, v, pressure, w = phasors(frequency, area, vent)
        s, one = 2j * np.pi * frequency, np.eye(len(matrix))
        outputs = dict(zip(map(str, model.outputs), c @ np.linalg.solve(s * one - a, b[:, 0]), strict=True))
        expected = {"i": i, "v": v, "P": pressure, "w": w}
        assert outputs == pytest.approx({key: expected[key] for key in outputs}, rel=1e-9)
        states = [L * i, M * v, v / s, pressure * V / (RHO * C**2), RHO * SIGMA * H * w]
        np.testing.assert_allclose(np.linalg.solve(s * one - matrix, one[0]), states[: len(one)], rtol=1e-9)
        assert RIGHT["impedance_enceinte"](s.imag, matrix, L) == pytest.approx(1 / abs(i))


def test_the_closed_box_is_a_second_order_filter():
    natural = RIGHT["pulsation_enceinte_close"](M, K, S, V, RHO, C)
    damping = RIGHT["amortissement_enceinte_close"](R, BL, M, K, B, S, V, RHO, C)
    for frequency in (15, 60, 200):
        s = 2j * np.pi * frequency
        x = phasors(frequency, vent=0, inductance=0)[1] / s
        assert (s**2 + 2 * damping * natural * s + natural**2) * x == pytest.approx(BL / (M * R))


def test_written_answer_on_causality():
    closed, answer = RIGHT["graphe_enceinte_close"](), written("q5-reponse")
    graph = BondGraph.parse(closed)
    rates = {str(state): rate for state, rate in graph.equations().items()}
    assert len(rates) == 4 and not graph.causality().derivative and not graph.causality().loops
    assert rates["q_P"] == sp.Symbol("S") * rates["q_v"]

    loaded = closed.replace("TF:S > 0:P", "TF:S > 1:Q > 0:P") + "\n 1:Q > I:5"
    assert BondGraph.parse(loaded).causality().derivative == ("I:5",)
    added = M * (poles(closed).prod() / poles(loaded).prod() - 1).real
    assert f"soit {1000 * added:.2f} g" in answer

    plain, cable = closed.replace("1:i > I:L", ""), closed.replace("I:L", "R:1")
    assert [len(BondGraph.parse(text).causality().loops) for text in (plain, cable)] == [0, 1]
    before, after = (-poles(text)[0].real / abs(poles(text)[0]) for text in (plain, cable))
    assert f"de {before:.2f} à {after:.2f}" in answer


def test_written_answer_on_the_vent():
    answer = written("q10-reponse")
    i, v, pressure, w = phasors(40)
    assert abs(v) < 1e-12 * abs(w) and BL * i == pytest.approx(S * pressure)
    assert f"voisin de {1 / abs(i):.1f} Ω" in answer
    assert f"soit {abs(phasors(0.01)[1] / phasors(0.01, vent=0)[1]):.2f}" in answer
    assert f"gagne {level(40, SIGMA) - level(40, 0):.0f} dB" in answer
    vented, closed = (level(2, vent) - level(1, vent) for vent in (SIGMA, 0))
    assert f"({vented:.0f} dB par octave au lieu de {closed:.0f})" in answer


# Marking, in process.

AIR, VENT = "C:V/(rho*c**2)", "0:P > TF:1/sigma > 1:w > I:rho*sigma*h"
STIFFNESS, LENGTH = "rho * c**2 * S**2 / V", "c**2 * sigma / (V * (2 * np.pi * f) ** 2)"
ALL_GRAPHS = [name for name in DM.points if name[:3] in ("q1-", "q3-", "q6-")]


def lost_by_the_last_graph(words):
    return {"q6-jonction": words, "q6-inertie": words}


MISTAKES = {
    "transformer-as-motor": ([("GY:Bl", "TF:Bl")], {"q1-moteur": "un TF"}),
    "inverse-motor": ([("GY:Bl", "GY:1/Bl")], {"q1-moteur": "inversé"}),
    "stiffness-as-compliance": ([("C:1/K", "C:K")], {"q1-membrane": "souplesse"}),
    "parallel-coil": ([("1:i", "0:u")], {"q1-bobine": "le courant"}),
    "common-force": ([("1:v", "0:F")], {"q1-membrane": "la vitesse"}),
    "coil-as-capacitor": ([("I:L", "C:L")], {"q1-bobine": "élément C"}),
    "no-friction": ([("1:v > R:b", "")], {"q1-membrane": "b ne figure pas"}),
    "inverse-friction": ([("R:b", "R:1/b")], {"q1-membrane": "frottement est inversé"}),
    "mass-twice": ([("1:v > I:m", "1:v > I:m\n1:v > I:m")], {"q1-membrane": "deux fois"}),
    "unknown-name": ([("GY:Bl", "GY:BL")], dict.fromkeys(ALL_GRAPHS, "BL est inconnu")),
    "emf-sign": ([("-Bl / m", "Bl / m")], {"q2-electrique": "s'oppose"}),
    "momentum-as-speed": ([("[0, 1 / m, 0]", "[0, 1, 0]")], {"q2-mecanique": "une vitesse"}),
    "other-states": (
        [("-Bl / m, 0], [Bl / L, -b / m, -K], [0, 1 / m", "-Bl / L, 0], [Bl / m, -b / m, -K / m], [0, 1")],
        {"q2-electrique": "pas i et v"},
    ),
    "inverse-piston": ([("TF:S", "TF:1/S")], {"q3-piston": "inversé"}),
    "gyrator-as-piston": ([("TF:S", "GY:S")], {"q3-piston": "un GY"}),
    "air-stiffness": ([(AIR, "C:rho*c**2/V")], {"q3-air": "souplesse"}),
    "area-once": ([("S**2 / V", "S / V")], {"q4-pulsation": "deux fois"}),
    "no-motor-damping": ([("(b + Bl**2 / R)", "b")], {"q4-amortissement": "dissipe aussi"}),
    "force-factor-once": ([("Bl**2 / R", "Bl / R")], {"q4-amortissement": "deux fois"}),
    "vent-in-series": (
        [(' + "\\n 0:P > TF:1/sigma', ".replace('0:P', '1:Q') + \"\\n 1:Q > TF:1/sigma")],
        {"q6-jonction": "même débit"},
    ),
    "mass-on-a-flow": ([("TF:1/sigma > ", "")], {"q6-inertie": "avec un débit"}),
    "converted-twice": ([("I:rho*sigma*h", "I:rho*h/sigma")], {"q6-inertie": "deux fois"}),
    "vent-without-density": ([("I:rho*sigma*h", "I:sigma*h")], {"q6-inertie": "comportement"}),
    "dangling-junction": ([(VENT, VENT.replace("0:P", "0:p"))], lost_by_the_last_graph("qu'un lien")),
    "dangling-port": ([(VENT, "0:P > TF:h/sigma")], lost_by_the_last_graph("deux liens")),
    "refused-by-the-library": ([("rho*sigma*h", "2rho*sigma*h")], lost_by_the_last_graph("illisible")),
    "code-as-label": ([("rho*sigma*h", "rho*sigma*h.h")], lost_by_the_last_graph("illisible")),
    "too-long": ([(VENT, VENT + " " * 2000)], lost_by_the_last_graph("2 000")),
    "too-many-bonds": ([("> 1:w >", "> 1 " * 40 + ">")], lost_by_the_last_graph("40 liens")),
    "axis-outwards": ([("-S * raideur, S / m", "S * raideur, -S / m")], {"q7-caisse": "l'intérieur"}),
    "speed-as-flow": ([("-1 / (rho * h)", "-1 / (rho * sigma * h)")], {"q7-event": "un débit"}),
    "inverse-stiffness": (
        [("raideur = rho * c**2 / V", "raideur = V / rho / c**2")],
        {"q7-caisse": "souplesse"},
    ),
    "frequency-as-pulsation": ([("(2 * np.pi * f)", "f")], {"q8-longueur": "fréquence"}),
    "density-left": ([(LENGTH, f"rho * {LENGTH}")], {"q8-longueur": "masse volumique"}),
    "admittance": ([("L / amplitudes[0]", "amplitudes[0] / L")], {"q9-impedance": "circuit RL"}),
    "coil-alone": ([("amplitudes[0])", "(1 / (1j * omega - A[0, 0])))")], {"q9-impedance": "bobine seule"}),
    # Carried through every later question, and charged once.
    "carried-compliance": (
        [("C:1/K", "C:K"), ("-b / m, -K]", "-b / m, -1 / K]"), ("(K + rho", "(1 / K + rho")],
        {"q1-membrane": "souplesse"},
    ),
    "carried-emf-sign": ([("-Bl / m", "Bl / m"), ("b + Bl**2", "b - Bl**2")], {"q2-electrique": "s'oppose"}),
    "carried-air-stiffness": (
        [
            (AIR, "C:rho*c**2/V"),
            (STIFFNESS, "S**2 * V / (rho * c**2)"),
            ("raideur = rho * c**2 / V", "raideur = V / (rho * c**2)"),
            (LENGTH, "V * sigma / (rho * c * 2 * np.pi * f) ** 2"),
        ],
        {"q3-air": "souplesse"},
    ),
    "carried-mass-on-a-flow": (
        [
            ("TF:1/sigma > ", ""),
            ("sigma * raideur, -1 / (rho * h)", "raideur, -1 / (rho * sigma * h)"),
            (LENGTH, f"{LENGTH} / sigma**2"),
        ],
        {"q6-inertie": "avec un débit"},
    ),
    "second-mistake-still-counts": (
        [("C:1/K", "C:K"), ("TF:S", "TF:1/S"), ("TF:1/sigma", "TF:sigma")],
        {"q1-membrane": "souplesse", "q3-piston": "inversé", "q6-inertie": "inversé"},
    ),
}


def test_the_numbers_count_when_the_graphs_are_skipped():
    assert list(DM.failures(f"{DM.answers}\ndel {', '.join(BOXES)}")) == ALL_GRAPHS
