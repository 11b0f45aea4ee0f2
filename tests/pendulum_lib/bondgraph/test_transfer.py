"""Transfer functions and poles, against closed forms, nodal analysis and simulations."""

import random

import numpy as np
import pytest
import sympy as sp

from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.simulation import t

parse = BondGraph.parse
p = sp.Symbol("p")

CART = "Se:F > 1:v > I(p):m \n 1:v > C(x):1/K \n 1:v > R:b"
WINCH = """
    Se:U*step(t - 1) > 1:i > I:L
    1:i > R:R
    1:i > GY:k > 1:w > I:J
    1:w > TF:r > 1:v > I:m
    1:v > Se:m*g
    z = integral(v)
"""
DIVIDER = "Se:U > 1:i > C:a \n 1:i > 0:u > C:b \n 0:u > R:R"
PI = "MSe:Kp*({0} - v) + Ki*x > 1:v > I:m \n 1:v > R:b \n Se:F > 1:v \n x = integral({0} - v)"
PAIR = "Se:F > 1:v > I:m \n 1:v > 0:T > 1:w > I:M \n 0:T > C:1/K \n Se:F > 1:w"
MOTOR = "((R + L*p)*(J + m*r**2)*p + k**2)"


def formula(text):
    return sp.sympify(text, {name: sp.Symbol(name) for name in "CEIS"})


def ladder(cells):
    lines = [f"1:i{k} > I:L{k} \n 1:i{k} > R:R{k} \n 1:i{k} > 0:u{k} > C:C{k}" for k in range(cells)]
    return "\n".join(["Se:U > 1:i0", *lines, *(f"0:u{k - 1} > 1:i{k}" for k in range(1, cells))])


def with_roots(zeros="1", poles="1"):
    """A graph whose y/u is a quotient of polynomials, built from integrators."""
    top, bottom = (sp.Poly(formula(side), p).all_coeffs()[::-1] for side in (zeros, poles))
    order = len(bottom) - 1
    feedback = " + ".join(f"({c})*x{k}" for k, c in enumerate(bottom[:-1]))
    lines = [f"x{k} = integral(x{k + 1})" for k in range(order)]
    lines += [f"x{order} = (u - ({feedback}))/({bottom[-1]})"]
    lines += ["MSe:" + " + ".join(f"({c})*x{k}" for k, c in enumerate(top)) + " > 0:y > R:1"]
    return parse("\n".join(lines)).transfer("y", "u")


@pytest.mark.parametrize(
    ("text", "output", "input", "expected"),
    [
        (CART, "x", None, "1/(m*p**2 + b*p + K)"),
        (CART, "p", "Se:F", "m*p/(m*p**2 + b*p + K)"),
        (WINCH, "1:w", "U", f"k/{MOTOR}"),
        (WINCH, "z", "m * g", f"-r**2*(R + L*p)/(p*{MOTOR})"),
        ("Sf:V > 0:F > I:m", "F", "V", "m*p"),
        (DIVIDER, "u", "U", "R*a*p/(1 + R*(a + b)*p)"),
        ("Se:U > 1:i > R:a \n 1:i > 0:U > R:b", "U", "U", "b/(a + b)"),
        (PI.format("c"), "v", "c", "(Kp*p + Ki)/(m*p**2 + (b + Kp)*p + Ki)"),
        (PI.format("c*step(t)"), "v", "c", "(Kp*p + Ki)/(m*p**2 + (b + Kp)*p + Ki)"),
        (PI.format("10"), "v", "10", "(Kp*p + Ki)/(m*p**2 + (b + Kp)*p + Ki)"),
        (PI.format("c"), "v", "F", "p/(m*p**2 + (b + Kp)*p + Ki)"),
        ("MSe:Kp*(c - v) + b*c + G*c > 1:v > R:b", "v", "c", "(Kp + b + G)/(Kp + b)"),
        ("Sf:V > 1:v \n 1:v > 0:F > I:m \n MSe:k*F > 0:u > C:c \n 0:u > 1:i > C:d", "i", "V", "k*m*d*p**2"),
        (PAIR, "T", "F", "K*(M - m)/(m*M*p**2 + K*(m + M))"),
        (PAIR, "T", "Se:F#2", "-K*m/(m*M*p**2 + K*(m + M))"),
        ("Sf:0 > 0:F > C:1/K \n 0:F > 1:v > I:m", "v", "Sf:0", "K/(K + m*p**2)"),
        ("Se:[F, 0] > 1:V[2] > I:[[a, c], [c, b]]", "V_2", "F", "-c/((a*b - c**2)*p)"),
        ("Se:F > 1:v > R:b*cos(a)**2 \n 1:v > R:sqrt(2)", "v", "F", "1/(b*cos(a)**2 + sqrt(2))"),
        ("Se:F > 1:v > I:m \n Se:G > 1:w > I:M", "w", "F", "0"),
    ],
)
def test_closed_forms(text, output, input, expected):
    assert sp.cancel(parse(text).transfer_function(output, input) - formula(expected)) == 0


def test_the_canonical_form():
    H = parse(CART + "\n z = integral(x)").transfer("z")
    assert (H.gain, H.integrators, H.order, H.numerator) == (formula("1/K"), 1, 3, (1,))
    assert H.denominator == formula("1, b/K, m/K")
    assert H.constants == {"omega0": formula("sqrt(K/m)"), "xi": formula("b/(2*sqrt(K*m))")}
    assert parse(DIVIDER).transfer("u").constants == {"tau": formula("R*(a + b)")}
    assert parse(CART).transfer("x", m=2, K=50, b=2).constants == {"omega0": 5, "xi": sp.Rational(1, 10)}
    assert parse(CART).transfer("x", K=-1, m=1).constants == {}


def test_common_factors_cancel():
    twins = parse("Se:U > 0:u > 1:i > R:R \n 1:i > C:C \n 0:u > 1:j > R:R \n 1:j > C:C \n Se:0 > 1:j")
    assert twins.transfer("i").denominator == (1, formula("R*C"))
    assert list(twins.poles(R=2, C=0.25)) == [-2, -2]
    probe = parse("Se:U > 1:i > 0:a > R:R1 \n 0:a > C:C1 \n 1:i > 0:u > R:R2 \n 0:u > C:C2")
    assert probe.transfer_function("u", R1=0.9, C1=0.1, R2=0.1, C2=0.9) == sp.Rational(1, 10)
    tuned = parse(PI.format("c").replace("Ki", "Kp*b/m")).transfer("v", "c")
    assert (tuned.numerator, tuned.denominator) == ((1,), (1, formula("m/Kp")))


def test_a_parameter_named_p_is_not_the_laplace_variable():
    screw = parse("Se:C > 1:w > TF:p/(2*pi) > 1:v > I:m")
    assert screw.transfer_function("v") == 2 * sp.pi / (sp.Symbol("p'") * sp.Symbol("m") * p)
    assert float(screw.transfer("v", p=0.01, m=2).gain) == pytest.approx(100 * np.pi)
    with pytest.raises(TypeError, match="valeur de p :"):
        screw.bode("v", m=2)


def network(seed):
    """A connected circuit, as a graph and as branches (from, to, kind, letter). Some letters serve twice."""
    rng = random.Random(seed)
    nodes = rng.randint(2, 4)
    ends = [(k, rng.randrange(k)) for k in range(1, nodes + 1)]
    ends += [(k, (k + rng.randint(1, nodes)) % (nodes + 1)) for k in range(1, nodes + 1)]
    branches = [(a, b, kind := rng.choice("RIC"), f"{kind.lower()}{rng.randrange(3)}") for a, b in ends]
    lines = [f"{'Se' if seed % 2 else 'Sf'}:S > 0:u1"]
    for k, (a, b, kind, letter) in enumerate(branches):
        lines += [f"0:u{a} > 1:f{k}"] * bool(a) + [f"1:f{k} > 0:u{b}"] * bool(b)
        lines.append(f"1:f{k} > {kind}:{letter}")
    rng.shuffle(lines)
    values = {letter: sp.Rational(rng.randint(1, 99), 10) for *_, letter in branches}
    return parse("\n".join(lines)), nodes, branches, values


def potentials(nodes, branches, values, at):
    """For a unit current into node 1, by Kirchhoff's law of the nodes."""
    admittances = np.zeros((nodes + 1, nodes + 1), complex)
    for a, b, kind, letter in branches:
        size = float(values[letter])
        admittance = {"R": 1 / size, "I": 1 / (size * at), "C": size * at}[kind]
        admittances[np.ix_([a, b], [a, b])] += admittance * np.array([[1, -1], [-1, 1]])
    return np.linalg.solve(admittances[1:, 1:], np.eye(nodes)[0])


@pytest.mark.parametrize("seed", range(40))
def test_generated_circuits_agree_with_nodal_analysis(seed):
    graph, nodes, branches, values = network(seed)
    omega = np.array([0.013, 0.71, 23])
    solutions = np.array([potentials(nodes, branches, values, 1j * each) for each in omega])
    expected = solutions[:, -1] / (solutions[:, 0] if seed % 2 else 1)
    numeric, symbolic = graph.transfer(f"u{nodes}", **values), graph.transfer(f"u{nodes}")
    gain, phase = numeric.response(omega)
    found = 10 ** (gain / 20) * np.exp(1j * np.radians(phase))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-13)
    point = {sp.Symbol(name): value for name, value in values.items()} | {p: sp.Rational(3, 7)}
    assert symbolic.expression.xreplace(point) == numeric.expression.xreplace(point)
    assert symbolic.order == numeric.order  # no common factor is left among the letters

    model = graph.state_space()
    A = np.array(model.A.xreplace(point), float).reshape(model.A.shape)
    from_poles, from_matrix = np.poly(graph.poles(**values)), np.poly(np.linalg.eigvals(A))
    np.testing.assert_allclose(from_poles, from_matrix, rtol=1e-8, atol=1e-10, strict=True)
    if seed % 2 == 0 and (y := sp.Symbol(f"u{nodes}")) in model.outputs:
        B, C, D = (np.array(m.xreplace(point), float).reshape(m.shape) for m in (model.B, model.C, model.D))
        u = np.array([0.71j ** int(getattr(each, "derivative_count", 0)) for each in model.inputs])
        outputs = C @ np.linalg.solve(0.71j * np.eye(len(A)) - A, B @ u) + D @ u
        assert outputs[model.outputs.index(y)] == pytest.approx(expected[1], rel=1e-9)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (PI.format("c*sin(3*t)"), {"Kp": 4, "Ki": 9, "m": 1, "b": 2, "F": 0, "c": 1}),
        (DIVIDER.replace("U", "c*sin(3*t)").replace("0:u", "0:v"), {"a": 1, "b": 2, "R": 0.1, "c": 1}),
    ],
)
def test_the_response_is_that_of_a_simulation(text, values):
    graph, times = parse(text), np.linspace(12, 14, 9)
    gain, phase = graph.transfer("v", "c", **values).response(3)
    expected = 10 ** (gain / 20) * np.sin(3 * times + np.radians(phase))
    np.testing.assert_allclose(graph.system(**values).simulate(times)["v"], expected, atol=1e-9)


def test_matrices_with_a_setpoint_or_the_derivative_of_a_source():
    loop = parse(PI.format("c")).state_space()
    assert (loop.inputs, loop.B) == (formula("F, c"), sp.Matrix(formula("[[1, Kp], [0, 1]]")))
    divider = parse(DIVIDER).state_space()
    U = sp.Symbol("U")
    assert divider.inputs == (U, sp.Derivative(U, t))
    H = (divider.C * divider.B / (p - divider.A[0]) + divider.D)[1, :].dot([1, p])
    assert sp.cancel(H - formula("R*a*p/(1 + R*(a + b)*p)")) == 0


@pytest.mark.parametrize(
    ("poles", "expected"),
    [
        ("p**3*(p + 1)**4", [0] * 3 + [-1] * 4),
        ("(p + 1/10**6)*(p + 1)*(p**2 + p/1000 + 10**12)", [-1e-6, -1, -5e-4 + 1e6j, -5e-4 - 1e6j]),
        ("(p**2 + 4)**2*(p - 3)", [2j, 2j, -2j, -2j, 3]),
        ("(p + 1)*(p + 1 + 1/10**9)", [-1, -1 - 1e-9]),
        ("*".join(f"(p + {k})" for k in range(1, 21)), range(-1, -21, -1)),  # Wilkinson's
    ],
)
def test_each_pole_is_right_to_round_off(poles, expected):
    found, expected = with_roots(poles=poles).poles, np.array(expected, complex)
    np.testing.assert_allclose([found.real, found.imag], [expected.real, expected.imag], rtol=1e-14)


def test_poles_of_special_graphs():
    assert list(parse(WINCH).poles(R=0, L=1, k=2, J=0.5, m=0.5, r=1)) == [0, 2j, -2j]
    assert len(parse("Sf:V > 0:F > I:m").poles(m=1)) == 0
    assert list(parse("Se:U > 1:i > C:1 \n 1:i > R:R").poles(R=0)) == []
    two_paths = "Se:F > 1:v > I:1 \n 1:v > 0:a > 1:w > R:2 \n 1:v > 0:b > 1:w"
    assert list(parse(two_paths).poles()) == [-2]
    with pytest.raises(ValueError, match="ne détermine pas a"):
        parse(two_paths).transfer("a")


@pytest.mark.parametrize(
    ("zeros", "poles", "low", "high"),
    [
        ("1", "p**3*(1 + p)", -270, -360),
        ("-2", "1 + p", -180, -270),
        ("p**2", "(1 + p)**2", 180, 0),
        ("1 - p", "(1 + p)**2", 0, -270),
        ("1 - p + p**2", "1 + p + p**2", 0, -360),
        ("1", "(1 + p**2)*(4 + p**2)", 0, -360),
        ("1 + p**2", "(1 + p)**2", 0, 0),
        ("1", "p - 1", -180, -90),
    ],
)
def test_the_phase_takes_the_right_branch(zeros, poles, low, high):
    np.testing.assert_allclose(with_roots(zeros, poles).response([1e-7, 1e7])[1], [low, high], atol=1e-4)


def test_a_large_graph_is_refused_in_letters_and_solved_in_numbers():
    graph = parse(ladder(12))
    with pytest.raises(ValueError, match="500 termes : donnez leurs valeurs"):
        graph.transfer("u11")
    # With no loss, the modes of a line that is open at its end are known.
    poles = graph.poles(**{name: int(name[0] != "R") for name in graph.linear.parameters})
    np.testing.assert_allclose(poles[::2], 2j * np.sin(np.arange(1, 24, 2) * np.pi / 50), rtol=1e-14)


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("Se:F > 1:v > R:d \n d(f) = f*abs(f)", {}, r"R:d \(ligne 1\) est non linéaire"),
        ("Se:F > 1:v > MR:1 + t", {}, "MR:1\\+t .* dépend du temps"),
        ("Se:F > 1:v > I:m \n x = integral(sin(v))", {}, "x = integral.* non linéaire"),
        ("1:v > I:m \n 1:v > R:b", {}, "pas d'entrée"),
        (CART, {"input": "f"}, "Vouliez-vous dire « F »"),
        (CART.replace("1:v", "1:V"), {}, "Vouliez-vous dire « V »"),
        (CART, {"k": 2}, "Vouliez-vous dire « K »"),
        (CART, {"m": float("nan")}, "m vaut nan"),
        ("Se:F > 1:v > R:sqrt(b)", {"b": -1}, "pas un nombre réel"),
        ("Se:F > 1:v > R:b", {"b": 0}, "empêche F de varier"),
    ],
)
def test_refusals_name_the_cause(text, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        parse(text).transfer("v", **arguments)


def test_no_matrices_for_a_nonlinear_graph():
    with pytest.raises(ValueError, match="non linéaire"):
        parse("Se:F > 1:v > I:m \n 1:v > R:d \n d(f) = f**3").state_space()


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        (CART, {}, r"\frac{1}{K}\,\frac{1}{1 + \frac{b}{K}\,p + \frac{m}{K}\,p^{2}}"),
        (CART, {"m": 2, "K": 50, "b": 2}, r"\frac{0{,}02}{1 + 0{,}04\,p + 0{,}04\,p^{2}}"),
        (CART, {"m": 1, "K": 4, "b": 4}, r"\frac{0{,}25}{(1 + 0{,}5\,p)^{2}}"),
        (CART, {"m": 1e-5, "K": 1, "b": 0}, r"\frac{1}{1 + 1 \times 10^{-5}\,p^{2}}"),
        (CART, {"m": 0, "K": -1, "b": 2}, r"-\frac{1}{1 - 2\,p}"),
        (CART, {"m": 1, "K": 0, "b": 2}, r"\frac{0{,}5}{p\,\left(1 + 0{,}5\,p\right)}"),
        ("Sf:V > 0:x > I:m \n 0:x > 1:w > I:M", {}, r"\frac{M m}{M + m}\,p"),
        ("Sf:V > 1:v > I:m \n Se:0 > 0:x > R:1", {}, "0"),
    ],
)
def test_how_it_is_written(text, values, expected):
    assert parse(text).transfer("x", **values).formulas()[0] == f"H(p) = {expected}"


def drawn(layout, stroke=-1):
    """The points of a curve, read back from its graduations."""
    shares, values = zip(*((at, float(text.replace("−", "-"))) for at, text in layout.ticks[1]), strict=True)
    return np.polyval(np.polyfit(shares, values, 1), layout.strokes[stroke].line[1:, 1])


def test_the_bode_plot_shows_a_sharp_peak_and_its_asymptotes():
    chart = parse(CART).bode("x", m=1, K=2, b=1e-6)
    assert drawn(chart.layout).max() == pytest.approx(-20 * np.log10(1e-6 * np.sqrt(2)), abs=0.01)
    assert drawn(chart.layout, 0)[[0, -1]] == pytest.approx([-20 * np.log10(2), -80], abs=1e-6)
    assert drawn(chart.below[0], 0)[[0, -1]] == pytest.approx([0, -180], abs=1e-6)
    assert [text for _, text in chart.layout.ticks[0]] == ["0,1", "1", "10", "100"]
    assert chart.png().startswith(b"\x89PNG")


@pytest.mark.parametrize("poles", ["p", "1 + p**2", "(1 + p**2)**2*(1 + p)", "(p + 10**5)*(p + 1/10**5)"])
def test_pictures_have_no_gap_to_report(poles):
    H = with_roots("1", poles)
    bode, plane = H.bode(), H.pole_map()
    assert not any(layout.notes for layout in (bode.layout, *bode.below, plane.layout))
    assert len(plane.layout.strokes[-1].dots) == H.order
    assert len(plane.below) == ("10**5" in poles)


def test_a_third_is_exact_too():
    transfer = parse(CART).transfer("x", m=1 / 3, K=3, b=2)
    assert transfer.constants == {"omega0": 3, "xi": 1} and list(transfer.poles) == [-3, -3]


def test_too_many_poles_are_refused_at_once():
    chain = "".join(f"\n x{k + 1} = integral(x{k} - x{k + 1})" for k in range(121))
    with pytest.raises(ValueError, match=r"121 pôles.*120"):
        parse("Se:U > 0:x0 > R:1" + chain).poles()


def test_a_long_denominator_gets_lines_of_its_own():
    chain = "".join(f"\n x{k + 1} = integral((x{k} - x{k + 1})/{k + 2})" for k in range(6))
    assert [
        line.replace(r"\left", "").replace(r"\right", "").replace(r"\,", "")
        for line in parse("Se:U > 0:x0 > R:1" + chain).transfer("x6").formulas()[:3]
    ] == [
        r"H(p) = \frac{1}{D(p)}",
        "D(p) = (1 + 7p) (1 + 6p) (1 + 5p) (1 + 4p)",
        r"{}\times (1 + 3p) (1 + 2p)",
    ]
