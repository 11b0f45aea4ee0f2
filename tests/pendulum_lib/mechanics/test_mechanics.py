"""Lagrange, Legendre and Hamilton, against equations derived by hand and against SymPy's own."""

import pytest
import sympy as sp
from sympy.physics.mechanics import LagrangesMethod, Point, ReferenceFrame, dynamicsymbols

from pendulum_lib.mechanics import dot, hamilton, lagrange, latex, legendre, show, time_derivative

m, M, k, b, g, r, a, F, B, Omega, t = sp.symbols("m M k b g r a F B Omega t")
x, y, theta, p, p_x, p_y = sp.symbols("x y theta p p_x p_y")
x_dot, y_dot, theta_dot, x_ddot = dot(x), dot(y), dot(theta), dot(dot(x))
s, c = sp.sin(theta), sp.cos(theta)

SPRING = m * x_dot**2 / 2 - k * x**2 / 2
CART = (M + m) * x_dot**2 / 2 + m * r * c * x_dot * theta_dot + m * r**2 * theta_dot**2 / 2 + m * g * r * c
# A pendulum whose pivot is shaken along the horizontal, at a sin Ωt.
SHAKEN = m * (r**2 * theta_dot**2 / 2 + r * c * theta_dot * a * Omega * sp.cos(Omega * t) + g * r * c)
# A unit charge in a uniform magnetic field: L is partly linear in the rates.
CHARGE = m * (x_dot**2 + y_dot**2) / 2 + B * (x * y_dot - y * x_dot) / 2
# Caldirola and Kanai's damped oscillator: the mass depends on time.
DAMPED = sp.exp(b * t / m) * SPRING
RELATIVISTIC = -m * sp.sqrt(1 - x_dot**2) + F * x


def assert_same(found, expected):
    difference = sp.Matrix([found]) - sp.Matrix([expected])
    assert sp.simplify(difference).is_zero_matrix, difference


def test_the_cart_and_pendulum_has_the_equations_derived_by_hand():
    mass_matrix, forcing = lagrange(CART, [x, theta], forces=[F, -b * theta_dot])
    assert_same(mass_matrix, sp.Matrix([[M + m, m * r * c], [m * r * c, m * r**2]]))
    assert_same(forcing, sp.Matrix([F + m * r * s * theta_dot**2, -m * g * r * s - b * theta_dot]))


@pytest.mark.parametrize(
    ("L", "coordinates", "newton"),
    [
        (SHAKEN, [theta], [(a * Omega**2 * sp.sin(Omega * t) * c - g * s) / r]),
        (CHARGE, [x, y], [B * y_dot / m, -B * x_dot / m]),
        (DAMPED, [x], [(-k * x - b * x_dot) / m]),
        (m * x_dot**2 / 2 - F * abs(x), [x], [-F * sp.sign(x) / m]),
    ],
    ids=["inertial force", "Lorentz force", "viscous force", "V-shaped well"],
)
def test_lagrange_gives_newtons_accelerations(L, coordinates, newton):
    mass_matrix, forcing = lagrange(L, coordinates)
    assert_same(mass_matrix.solve(forcing), sp.Matrix(newton))


@pytest.mark.parametrize(
    ("L", "coordinates"),
    [(CART, [x, theta]), (SHAKEN, [theta]), (CHARGE, [x, y]), (DAMPED, [x]), (RELATIVISTIC, [x])],
    ids=["cart", "shaken", "charge", "damped", "relativistic"],
)
def test_lagrange_agrees_with_sympy(L, coordinates):
    functions = [dynamicsymbols(q.name) for q in coordinates]
    in_time = dict(zip(coordinates, functions, strict=True))
    in_time |= {dot(q): function.diff(t) for q, function in in_time.items()}
    theirs = LagrangesMethod(L.xreplace(in_time), functions)
    theirs.form_lagranges_equations()
    ours = lagrange(L, coordinates)
    assert_same(ours.mass_matrix.xreplace(in_time), theirs.mass_matrix)
    assert_same(ours.forcing.xreplace(in_time), theirs.forcing)


def test_generalised_forces_agree_with_sympys_projection_of_a_load():
    X, Theta = dynamicsymbols("x theta")
    in_time = {x: X, theta: Theta, x_dot: X.diff(t), theta_dot: Theta.diff(t)}
    ground, bob = ReferenceFrame("N"), Point("bob")
    bob.set_vel(ground, ((X + r * sp.sin(Theta)) * ground.x - r * sp.cos(Theta) * ground.y).dt(ground))
    theirs = LagrangesMethod(CART.xreplace(in_time), [X, Theta], [(bob, F * ground.x)], frame=ground)
    theirs.form_lagranges_equations()
    ours = lagrange(CART, [x, theta], forces=[F, F * r * c])
    assert_same(ours.forcing.xreplace(in_time), theirs.forcing)


def test_a_kinetic_energy_may_be_written_with_a_norm():
    velocity = time_derivative(sp.Matrix([r * s, r * c]), [theta])
    L = m * velocity.norm() ** 2 / 2 + m * g * r * c
    assert lagrange(L, [theta]) == (sp.Matrix([m * r**2]), sp.Matrix([-m * g * r * s]))
    assert_same(legendre(L, [theta], [p]), p**2 / (2 * m * r**2) - m * g * r * c)


def test_symbols_are_recognised_by_name_whatever_their_assumptions():
    real = {symbol: sp.Symbol(symbol.name, real=True) for symbol in (x, x_dot, t)}
    mass_matrix, forcing = lagrange(DAMPED.xreplace(real), [x])
    assert_same(forcing[0] / mass_matrix[0], (-k * x - b * x_dot) / m)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (x**2 * sp.sin(t), 2 * x * x_dot * sp.sin(t) + x**2 * sp.cos(t)),
        (x * x_dot, x_dot**2 + x * x_ddot),
        (x_ddot, dot(x_ddot)),
        (y, 0),
        (3, 0),
        (sp.Matrix([r * s, x]), sp.Matrix([r * c * theta_dot, x_dot])),
        ([r * s, x], sp.Matrix([r * c * theta_dot, x_dot])),
    ],
)
def test_time_derivative_follows_the_chain_rule(expression, expected):
    assert time_derivative(expression, [x, theta]) == expected


def test_a_rate_listed_among_the_coordinates_counts_once():
    assert time_derivative(x_dot**2, [x, x_dot]) == 2 * x_dot * x_ddot


@pytest.mark.parametrize(
    ("L", "coordinates", "momenta", "by_hand"),
    [
        (SPRING, [x], [p], p**2 / (2 * m) + k * x**2 / 2),
        (DAMPED, [x], [p], sp.exp(-b * t / m) * p**2 / (2 * m) + sp.exp(b * t / m) * k * x**2 / 2),
        (CHARGE, [x, y], [p_x, p_y], ((p_x + B * y / 2) ** 2 + (p_y - B * x / 2) ** 2) / (2 * m)),
    ],
    ids=["spring", "damped", "charge"],
)
def test_legendre_gives_the_known_hamiltonian(L, coordinates, momenta, by_hand):
    assert_same(legendre(L, coordinates, momenta), by_hand)


@pytest.mark.parametrize(
    ("L", "coordinates", "momenta"),
    [(CART, [x, theta], [p_x, p]), (SHAKEN, [theta], [p])],
    ids=["cart", "shaken"],
)
def test_hamiltons_equations_are_lagranges(L, coordinates, momenta):
    """With p = ∂L/∂q̇, they must read q̇ = q̇ and ṗ = ∂L/∂q."""
    rates = hamilton(legendre(L, coordinates, momenta), coordinates, momenta)
    assert list(rates) == [*coordinates, *momenta]
    defined = {momentum: L.diff(dot(q)) for q, momentum in zip(coordinates, momenta, strict=True)}
    expected = [*map(dot, coordinates), *map(L.diff, coordinates)]
    assert_same(sp.Matrix(list(rates.values())).xreplace(defined), sp.Matrix(expected))


@pytest.mark.parametrize(
    ("name", "tex"),
    [
        ("x_dot", r"\dot{x}"),
        ("theta2_ddot", r"\ddot{\theta}_{2}"),
        ("x_G_dot", r"\dot{x}_{G}"),
        ("theta0", r"\theta_{0}"),
        ("p1_0", "p_{1}(0)"),
        ("x_dot_0", r"\dot{x}_{0}"),
        ("theta1_dot_0", r"\dot{\theta}_{1}(0)"),
        ("N_wall", r"N_{\mathrm{wall}}"),
        ("p_theta", r"p_{\theta}"),
        ("x_{G}", "x_{G}"),
        (r"\varphi_dot", r"\dot{\varphi}"),
    ],
)
def test_names_are_typeset_as_in_the_book(name, tex):
    assert latex(sp.Symbol(name)) == tex


def test_latex_writes_decimal_commas_and_round_matrices():
    expected = r"\left(\begin{matrix}1{,}5\\\dot{x}^{2}\end{matrix}\right)"
    assert latex(sp.Matrix([1.5, x_dot**2])) == latex([1.5, x_dot**2]) == expected
    assert show(sp.Eq(x_ddot, -x)).data == r"\ddot{x} = - x"


@pytest.mark.parametrize(
    ("function", "arguments", "error", "message"),
    [
        (dot, [2 * x], TypeError, r"« 2\*x » n'est pas un symbole"),
        (lagrange, [SPRING, [dynamicsymbols("x")]], TypeError, r"« x\(t\) » n'est pas un symbole"),
        (lagrange, ["x_dot**2", [x]], TypeError, "n'est pas une expression"),
        (lagrange, [SPRING, x], TypeError, r"coordonnées dans une liste, comme \[x\]"),
        (lagrange, [SPRING, [x], F], TypeError, r"efforts dans une liste, comme \[F\]"),
        (lagrange, [SPRING, []], ValueError, "un ou plusieurs symboles"),
        (lagrange, [SPRING, [x, x]], ValueError, "tous différents"),
        (lagrange, [CART, [x, theta], [F]], ValueError, r"1 effort\(s\) pour 2 coordonnée"),
        (lagrange, [SPRING, [x, y]], ValueError, "aucune inertie à la coordonnée y"),
        (lagrange, [SPRING + x * x_ddot, [x]], ValueError, "contient l'accélération x_ddot"),
        (time_derivative, [x, x], TypeError, "coordonnées dans une liste"),
        (legendre, [RELATIVISTIC, [x], [p]], ValueError, "degré 2 en les vitesses"),
        (legendre, [(x_dot + y_dot) ** 2, [x, y], [p_x, p_y]], ValueError, "n'est pas inversible"),
        (legendre, [CART, [x, theta], [p]], ValueError, r"1 moment\(s\) pour 2 coordonnée"),
        (legendre, [CART, [x, theta], [p, p]], ValueError, "tous différents"),
        (hamilton, [p**2, [x], p], TypeError, "moments dans une liste"),
        (hamilton, [p * x_dot - SPRING, [x], [p]], ValueError, "contient la vitesse x_dot"),
        (latex, ["x"], TypeError, "n'est pas une expression"),
    ],
)
def test_a_slip_is_explained_in_french(function, arguments, error, message):
    with pytest.raises(error, match=message):
        function(*arguments)
