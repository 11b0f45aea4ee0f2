"""Graphs solved by hand, or by Lagrange. The systems of Part II have their own tests."""

import subprocess
import sys

import numpy as np
import pytest
import sample_graphs
import sympy as sp

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.mechanics import dot, lagrange

parse = BondGraph.parse


def named(formulas):
    return {str(symbol): value for symbol, value in formulas.items()}


def assert_equations(found, expected):
    found = named(found)
    assert list(found) == list(expected)
    for name, text in expected.items():
        names = {word: sp.Symbol(word) for word in ("C", "E", "I", "S", "gamma")}
        gap = found[name] - sp.sympify(text, names)
        for sign in (1, -1):
            point = {x: sign * sp.prime(i + 1) for i, x in enumerate(sorted(gap.free_symbols, key=str))}
            assert sp.expand(gap.xreplace(point)) == 0, (name, found[name])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (sample_graphs.OSCILLATOR, {"p_v": "F - K*q_v - b*p_v/m", "q_v": "p_v/m"}),
        (sample_graphs.MOTOR, {"p_omega": "k*p_i/L - b*p_omega/J", "p_i": "U - R*p_i/L - k*p_omega/J"}),
        (
            "Se:E > 1:i > I:I \n 1:i > C:S \n 1:i > R:gamma",
            {"p_i": "E - q_i/S - gamma*p_i/I", "q_i": "p_i/I"},
        ),
        ("Se:F > I:m", {"p": "F"}),
        ("1:v > I:m \n 1:v > Se:F", {"p_v": "-F"}),
        ("Se:F > TF:n > GY:k > C:c", {"q": "F/(n*k)"}),
        ("Se:F*sin(w*t) > 1 > I:m", {"p": "F*sin(w*t)"}),
        (
            "Se:F > 1:a > I:m \n Se:G > 1:b > I:m \n Se:H > I:m \n Se:F > I:m",
            {"p_a": "F", "p_b": "G", "p": "H", "p2": "F"},
        ),
        ("Se:p_v > 1:v > I:m", {"p2_v": "p_v"}),
        ("\ufeff Se:−2.5e-1*a^2 > 1:v > I:m  # poids\r\n\r\n", {"p_v": "-a**2/4"}),
        (
            "V(x) = K*x**2/2 + c*abs(x)**3/3 \n 1:v > C:V \n 1:v > I(p):m",
            {"x": "p/m", "p": "-K*x - c*x**2*sign(x)"},
        ),
        ("drag(f) = c*f*abs(f) \n Se:f > 1:v > R:drag \n 1:v > I(p):1", {"p": "f - c*p*Abs(p)"}),
        ("hole(e) = k*sqrt(e) \n Sf:Q0 > 0:P > C(V):c \n 0:P > R:hole", {"V": "Q0 - k*sqrt(V/c)"}),
        (
            "x = integral(v) \n MSe:-K*x > 1:v > I(p):m \n 1:v > MR:x**2 - 1",
            {"p": "-K*x - (x**2 - 1)*p/m", "x": "p/m"},
        ),
        (
            "Se:[F, G] > 1:V[2] > I:diag(m, n) \n 1:V > R:b",
            {"p_V_1": "F - b*p_V_1/m", "p_V_2": "G - b*p_V_2/n"},
        ),
        ("Se:U > 1:i > R:0 \n 1:i > R:R \n 1:i > C(q):C", {"q": "(U - q/C)/R"}),
    ],
)
def test_equations(text, expected):
    assert_equations(parse(text).equations(), expected)


def test_a_keyword_of_python_is_an_ordinary_name():
    assert parse("Se:lambda > I:in").flow(1) == sp.Symbol("p") / sp.Symbol("in")


def test_a_junction_may_share_its_name_with_a_parameter():
    variables = parse("Se:U > 0:U > 1:m > I(p):m").variables()
    assert_equations(variables, {"e_U": "U", "f_m": "p/m"})


def test_two_masses_on_one_junction_give_one_state():
    graph = parse("Se:F > 1:v > I:m \n 1:v > I:m \n 1:v > R:b")
    assert (graph.causality().derivative, graph.causality().loops) == (("I:m#2",), ())
    assert_equations(graph.equations(), {"p_v": "(F - b*p_v/m)/2"})
    assert_equations(graph.variables(), {"v": "p_v/m", "p2_v": "p_v"})
    assert list(named(graph.causality(derivative=["I:m"]).equations())) == ["p2_v"]


def test_two_resistors_in_series_are_solved():
    graph = parse("Se:U > 1:i > R:R1 \n 1:i > R:R2 \n 1:i > C(q):C")
    assert [set(loop) for loop in graph.causality().loops] == [{"1:i", "R:R1", "R:R2"}]
    for causality in graph.causalities():
        assert_equations(causality.equations(), {"q": "(U - q/C)/(R1 + R2)"})


def test_a_dragged_mass_needs_the_derivative_of_its_source():
    graph = parse("Sf:V*sin(w*t) > 1:v > I:m")
    assert graph.equations() == {}
    assert graph.effort(1) == sp.sympify("m*V*w*cos(w*t)")


def test_a_derivative_store_that_depends_on_no_state_keeps_its_own():
    graph = parse("Se:F > 1:v > I(p):m \n 1:v > R:b")
    imposed = graph.causality(derivative=["I:m"])
    assert imposed.derivative == ("I:m",)
    assert_equations(imposed.equations(), {"p": "F - b*p/m"})


def test_a_singular_matrix_hides_a_dependent_mass_from_the_procedure():
    singular = parse("""
        Se:F > 1:a > I(p):m
        1:b > I:n
        Se:0 > 1:u[2] > TF:[[1, 1], [k, k]] > (1:a, 1:b)
    """)
    assert singular.causality().derivative == ()
    assert_equations(singular.equations(), {"p": "F*m/(m + k**2*n)"})
    assert singular.variables()[sp.Symbol("u_1")] is sp.nan


def test_a_double_pendulum_with_dependent_masses_moves_as_lagrange_says():
    graph = parse("""
        a1 = integral(w1)
        a2 = integral(w2)
        T1 = [[cos(a1)], [-sin(a1)]]
        T2 = 2*[[cos(a2)], [-sin(a2)]]
        1:w1 > I(h1):0.1
        1:w2 > I(h2):0.2
        1:w1 > MTF:T1 > 1:A[2] > I:3
        1:A > 0:F[2] > 1:B[2] > I:1
        1:w2 > MTF:T2 > 0:F
        Se:[0, 30] > 1:A
        Se:[0, 10] > 1:B
    """)
    assert graph.causality().derivative == ("I:3", "I:1")
    a1, a2, h1, h2 = sp.symbols("a1 a2 h1 h2")
    w1, w2 = dot(a1), dot(a2)
    L = (4.1 * w1**2 + 4.2 * w2**2) / 2 + 2 * w1 * w2 * sp.cos(a1 - a2) + 40 * sp.cos(a1) + 20 * sp.cos(a2)
    model, rates = lagrange(L, [a1, a2]), graph.equations()
    point = {a1: 0.7, a2: -1.9, w1: 1.3, w2: -0.4, h1: 0.13, h2: -0.08}
    expected = model.mass_matrix.subs(point).solve(model.forcing.subs(point))
    found = [rates[h1].subs(point) / 0.1, rates[h2].subs(point) / 0.2]
    np.testing.assert_allclose(np.array(found, float), np.array(expected, float).ravel(), rtol=1e-12)


def test_an_inverted_rotation_divides_by_none_of_its_entries():
    graph = parse("Se:[1, 2, 3] > MTF:Rz(a) > 1:V[3] > I(p):m \n a = integral(1)")
    quarter_turn = [rate.subs("a", sp.pi / 2) for rate in graph.equations().values()]
    assert quarter_turn == [-2, 1, 3, 1]


def test_a_late_conflict_does_not_retry_the_choices_that_have_no_part_in_it():
    """C is chosen first, and proves wrong only in the cycle, after the eighty stores of the chain."""
    cycle = "1:x > 1:y \n 1:x > GY:k > 1:y \n Se:E > 1:x \n 1:y > C:c"
    assert parse(f"{cycle}\n{sample_graphs.chain(40)}").causality().derivative == ("C:c",)


def test_long_graphs():
    assert len(parse(sample_graphs.chain(200)).equations()) == 400
    assert_equations(parse("Se:F > " + "TF:-1 > 1 > " * 1500 + "I:m").equations(), {"p": "F"})
    welded = parse("Se:F > 1:v\n" + "".join(f"1:v > I:{i}\n" for i in range(1, 101)))
    assert_equations(welded.equations(), {"p_v": "F/5050"})


def test_the_explanation_follows_the_procedure():
    assert parse("Se:F > 1:v > I:m \n 1:v > GY:k > C:c").causality().explain().splitlines() == [
        "1. Se:F impose l'effort (lien 1).",
        "2. I:m prend la causalité intégrale et impose le flux (lien 2).",
        "3. La jonction 1:v a reçu le flux commun : elle le transmet (lien 3).",
        "4. GY:k reçoit le flux d'un côté, et donne donc l'effort de l'autre (lien 4). "
        "C:c est donc en causalité dérivée.",
    ]


def test_a_stroke_can_be_imposed():
    graph = parse("Se:U > 1:i > R:R1 \n 1:i > R:R2")
    assert graph.causality().strokes == {1: "1:i", 2: "1:i", 3: "R:R2"}
    assert graph.causality(strokes={2: "R:R1"}).strokes == {1: "1:i", 2: "R:R1", 3: "1:i"}


def test_the_components_of_a_vector_bond_may_differ_in_causality():
    graph = parse("Se:[F, G] > 1:V[2] > I(p):m \n 1:V > TF:[[0, 1]] > Sf:0")
    assert graph.causality().strokes[2] is None
    assert_equations(graph.equations(), {"p_1": "F"})


@pytest.mark.parametrize(
    "name", ["MULTIPORT_TF", "MULTIPORT_I", "CAPACITOR", "PUSHED_BODY", "TWO_POINT_BODY"]
)
def test_the_expansion_has_the_same_equations(name):
    graph = parse(getattr(sample_graphs, name))
    scalar = graph.expanded()
    assert not any(scalar.effort(number).is_Matrix for number in scalar.bonds)
    assert {
        x: sp.expand(rate - graph.equations()[x]) for x, rate in scalar.equations().items()
    } == dict.fromkeys(graph.equations(), 0)


def test_the_rings_of_euler_turn_in_opposite_directions():
    bonds = set(parse(sample_graphs.PUSHED_BODY).expanded().bonds.values())
    assert {("1:omega_x", "MGY:Jz*omega_z"), ("MGY:Jz*omega_z", "1:omega_y")} < bonds
    assert {("1:V_y", "MGY:m*omega_z"), ("MGY:m*omega_z", "1:V_x")} < bonds


def test_state_space():
    model = parse("Se:U > 1:i > R:R \n 1:i > 0:u > C(q):C \n Sf:2*J > 0:u").state_space()
    R, C, U, J = sp.symbols("R C U J")
    assert (model.inputs, list(map(str, model.outputs))) == ((U, 2 * J), ["i", "u"])
    assert (sp.Matrix([[-1 / (R * C)]]), sp.Matrix([[1 / R, 1]])) == (model.A, model.B)
    assert (sp.Matrix([-1 / (R * C), 1 / C]), sp.Matrix([[1 / R, 0], [0, 0]])) == (model.C, model.D)


def test_a_graph_runs_as_a_system():
    system = parse(sample_graphs.OSCILLATOR).system(F=3, m=2, K=8, b=0, q_v_0=1)
    times = np.linspace(0, 5, 11)
    run = system.simulate(times)
    np.testing.assert_allclose(run["q_v"], 3 / 8 + 5 / 8 * np.cos(2 * times), atol=1e-10)
    np.testing.assert_allclose(run["v"], -5 / 4 * np.sin(2 * times), atol=1e-10)
    np.testing.assert_allclose(run["energy"] - 3 * run["q_v"], 1, atol=1e-10)


def test_an_attitude_starts_at_the_identity():
    run = parse("Sf:[0, 0, 2] > 1:w[3] > R:1 \n Q = attitude(w)").system().simulate([0.3])
    np.testing.assert_allclose([run["Q_11"], run["Q_21"]], [[np.cos(0.6)], [np.sin(0.6)]], rtol=1e-10)


def test_a_loop_of_any_length_is_found():
    graph = parse("Se:U > 1:i > R:a \n 1:i > " + "TF:2 > " * 1500 + "R:b")
    assert [len(loop) for loop in graph.causality().loops] == [1503]


WITHOUT_DRAWING = """
import sys
from pendulum_lib.bondgraph import BondGraph

for text in sys.argv[1:]:
    graph = BondGraph.parse(text, positions={"1:i": (0, 0)})
    assert graph.causality().explain() and repr(graph.causality())
    assert graph.system().simulate([2])["q"][0] > 0
heavy = ("scipy", "matplotlib", "IPython", "numba", "pendulum_lib.scene", "pendulum_lib.views")
assert not (loaded := [name for name in heavy if name in sys.modules]), loaded
"""


def test_all_but_drawing_needs_numpy_and_sympy_alone():
    texts = [
        "Se:1 > 1:i > C(q):1 \n 1:i > R:1 \n 1:i > R:2",
        "E(q) = q**2 + q**4 \n Se:step(t - 1) > 1:i > C:E \n 1:i > C:1",
        "Se:step(t - 1) > 1:i > C(q):1 \n 1:i > MTF:1 + q**2 > C:3",
    ]
    done = subprocess.run([sys.executable, "-c", WITHOUT_DRAWING, *texts], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
