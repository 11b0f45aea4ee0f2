"""Torsors, inertia, joints and the PFD, against sums over point masses and Lagrange's equations."""

import random

import pytest
import sympy as sp
from sympy.physics.vector import ReferenceFrame, Vector

from pendulum_lib.mechanics import (
    Galilean,
    Solid,
    Torsor,
    couple,
    dot,
    force,
    huygens,
    inertia,
    joint,
    lagrange,
    solve,
)
from pendulum_lib.mechanics._joints import FREEDOMS
from pendulum_lib.mechanics._torsors import tidied

m, g, L, x, psi, theta, phi, A, B, C = sp.symbols("m g L x psi theta phi A B C")

# (mass, position in the solid's basis), with no symmetry.
CLOUD = [(1, (1, 2, 3)), (2, (-1, 0, 2)), (3, (2, -1, 1)), (4, (0, 3, -2))]

# What each joint allows, in the order (axis, next axis, last axis): translations, then rotations.
ALLOWED = {
    "encastrement": "000 000",
    "pivot": "000 100",
    "glissière": "100 000",
    "pivot glissant": "100 100",
    "rotule à doigt": "000 011",
    "rotule": "000 111",
    "appui plan": "011 100",
    "sphère-cylindre": "100 111",
    "cylindre-plan": "011 110",
    "sphère-plan": "011 111",
}


def assert_zero(expressions):
    matrix, generator = sp.Matrix(expressions), random.Random(1)
    for _ in range(2):
        point = {s: sp.Float(generator.uniform(0.3, 2), 30) for s in sorted(matrix.free_symbols, key=str)}
        assert max(abs(value) for value in matrix.xreplace(point).evalf(30)) < 1e-20


def in_basis(basis, components):
    return sum((c * unit for c, unit in zip(components, basis, strict=True)), Vector(0))


def second_moments(cloud, origin):
    arms = [(mass, sp.Matrix(position) - sp.Matrix(origin)) for mass, position in cloud]
    return sum((mass * (r.dot(r) * sp.eye(3) - r * r.T) for mass, r in arms), sp.zeros(3))


def cloud_solid(basis, origin):
    total = sum(mass for mass, _ in CLOUD)
    center = sum((mass * sp.Matrix(position) for mass, position in CLOUD), sp.zeros(3, 1)) / total
    G = origin.locatenew("G", in_basis(basis, center))
    return Solid("1", basis, G, total, second_moments(CLOUD, center))


def assert_lagrange(equations, lagrangian, coordinates):
    M, f = lagrange(lagrangian, coordinates)
    residuals = sp.Matrix([e.lhs - e.rhs for e in equations])
    assert_zero(residuals - (M * sp.Matrix([dot(dot(q)) for q in coordinates]) - f))


def test_change_of_point_sum_and_comoment():
    R0 = Galilean()
    P, Q = R0.O.locatenew("P", 2 * R0.x), R0.O.locatenew("Q", 3 * R0.z)
    push, pull = force(P, 5 * R0.y), force(Q, 7 * R0.x)
    assert push.at(R0.O).moment == 10 * R0.z
    assert push.at(Q).at(P) == push
    assert couple(P, R0.x).at(Q).moment == R0.x
    total = sum([push, pull]).at(R0.O)
    assert (total.resultant, total.moment) == (7 * R0.x + 5 * R0.y, 21 * R0.y + 10 * R0.z)
    assert (total - pull).at(P) == push
    screw = Torsor(2 * R0.z, 3 * R0.y, R0.O)
    assert push.comoment(screw) == screw.at(Q).comoment(push) == 5 * (3 + 2 * 2)


def test_products_of_inertia_and_huygens():
    def integral(i, j):
        return sum(mass * position[i] * position[j] for mass, position in CLOUD)

    xx, yy, zz = (integral(i, i) for i in range(3))
    direct = second_moments(CLOUD, (0, 0, 0))
    assert inertia(yy + zz, xx + zz, xx + yy, integral(1, 2), integral(0, 2), integral(0, 1)) == direct
    assert huygens(2, (1, -2, 3)) == second_moments([(2, (1, -2, 3))], (0, 0, 0))
    R0 = Galilean(psi)
    assert cloud_solid(R0.turned("1", psi, R0.z), R0.O).inertia_at(R0.O) == direct


@pytest.mark.parametrize("axis", "xyz")
@pytest.mark.parametrize("kind", FREEDOMS)
def test_a_joint_has_no_power_in_exactly_the_motions_that_it_allows(kind, axis):
    R0 = Galilean()
    first = "xyz".index(axis)
    units = [getattr(R0, "xyz"[(first + k) % 3]) for k in range(3)]
    twist = sp.symbols("v:3 w:3")
    motion = Torsor(in_basis(units, twist[3:]), in_basis(units, twist[:3]), R0.O)
    if kind == "hélicoïdale":
        action, allowed = joint(kind, "01", R0.O, R0.basis, axis, L), [[L, 0, 0, 2 * sp.pi, 0, 0]]
    else:
        action = joint(kind, "01", R0.O, R0.basis, axis)
        allowed = [sp.eye(6)[i, :] for i, free in enumerate(ALLOWED[kind].replace(" ", "")) if free == "1"]
    power = action.at(R0.O.locatenew("P", R0.x + 2 * R0.y)).comoment(motion)
    constraints = sp.Matrix([power.diff(unknown) for unknown in action.unknowns]).jacobian(twist)
    assert constraints.rank() == len(action.unknowns) == 6 - len(allowed)
    assert all((constraints * sp.Matrix(list(free))).is_zero_matrix for free in allowed)


def test_momenta_and_energy_are_sums_over_the_masses():
    R0 = Galilean(x, psi, theta)
    basis = R0.turned("2", theta, R0.turned("1", psi, R0.z).x)
    origin = R0.O.locatenew("P", x * R0.x)
    solid = cloud_solid(basis, origin)
    points = [(mass, origin.locatenew("M", in_basis(basis, position))) for mass, position in CLOUD]
    for torsor, rate in [(R0.kinetic(solid), R0.velocity), (R0.dynamic(solid), R0.acceleration)]:
        gap = torsor - sum(force(point, mass * rate(point)) for mass, point in points)
        assert_zero([*gap.resultant.to_matrix(basis), *gap.moment.to_matrix(basis)])
    energy = sum(mass * R0.velocity(point).dot(R0.velocity(point)) / 2 for mass, point in points)
    assert_zero([R0.kinetic_energy(solid) - energy])


def test_dynamic_moment_at_a_moving_point():
    R0 = Galilean(x, psi)
    solid = cloud_solid(R0.turned("1", psi, R0.z), R0.O)
    P = R0.O.locatenew("P", x * R0.x + sp.Symbol("t") ** 2 * R0.z)
    sigma, delta = (torsor.at(P).moment for torsor in (R0.kinetic(solid), R0.dynamic(solid)))
    extra = R0.velocity(P).cross(solid.mass * R0.velocity(solid.center))
    assert extra != 0
    assert_zero((delta - R0.derivative(sigma) - extra).to_matrix(R0.basis))


def test_eulers_equations():
    R0 = Galilean(psi, theta, phi)
    nodes = R0.turned("2", theta, R0.turned("1", psi, R0.z).x)
    basis = R0.turned("3", phi, nodes.z)
    p, q, r = R0.rotation(basis).to_matrix(basis)
    p_dot, q_dot, r_dot = R0.derivative(R0.rotation(basis)).to_matrix(basis)
    euler = [A * p_dot + (C - B) * q * r, B * q_dot + (A - C) * r * p, C * r_dot + (B - A) * p * q]
    delta = R0.dynamic(Solid("3", basis, R0.O, m, inertia(A, B, C))).moment
    assert_zero(delta.to_matrix(basis) - sp.Matrix(euler))
    symmetric = R0.dynamic(Solid("3", basis, R0.O, m, inertia(A, A, C), nodes)).moment
    assert_zero(symmetric.to_matrix(basis) - sp.Matrix(euler).subs(B, A))


def test_a_pendulum_on_a_turntable_agrees_with_lagrange():
    R0, (J, R, E) = Galilean(psi, theta), sp.symbols("J R E")
    B1 = R0.turned("1", psi, R0.z)
    B2, P = R0.turned("2", theta, B1.x), R0.O.locatenew("P", R * B1.x)
    table = Solid("1", B1, R0.O, 3 * m, inertia(0, 0, J))
    arm = Solid("2", B2, P.locatenew("G", -L * B2.z), m, inertia(A, B, C, E=E))
    weight = arm.weight(-g * R0.z)
    both = R0.pfd([table, arm], [weight, table.weight(-g * R0.z), joint("pivot", "01", R0.O, B1, "z")])
    alone = R0.pfd([arm], [weight, joint("pivot", "12", P, B1)])
    s, c, u, w = sp.sin(theta), sp.cos(theta), dot(psi), dot(theta)
    speed2 = (L * s * u) ** 2 + (R * u + L * c * w) ** 2 + (L * s * w) ** 2
    spin = A * w**2 + B * (u * s) ** 2 + C * (u * c) ** 2 - 2 * E * w * u * c
    lagrangian = (J * u**2 + m * speed2 + spin) / 2 + m * g * L * c
    assert_lagrange([both.moment(R0.O, R0.z), alone.moment(P, B1.x)], lagrangian, [psi, theta])


def test_the_double_pendulum_agrees_with_lagrange():
    R0, (m2, L2) = Galilean(theta, phi), sp.symbols("m2 L2")
    B1, B2 = R0.turned("1", theta, R0.z), R0.turned("2", phi, R0.z)
    upper = Solid("1", B1, R0.O.locatenew("P", -L * B1.y), m)
    lower = Solid("2", B2, upper.center.locatenew("Q", -L2 * B2.y), m2)
    weights = [solid.weight(-g * R0.y) for solid in (upper, lower)]
    both = R0.pfd([upper, lower], weights).moment(R0.O, R0.z)
    alone = R0.pfd([lower], weights[1:]).moment(upper.center, R0.z)
    u, w = L * dot(theta), L2 * dot(phi)
    kinetic = (m + m2) * u**2 / 2 + m2 * w**2 / 2 + m2 * u * w * sp.cos(theta - phi)
    potential = -(m + m2) * g * L * sp.cos(theta) - m2 * g * L2 * sp.cos(phi)
    first = sp.Eq(both.lhs - alone.lhs, both.rhs - alone.rhs)
    assert_lagrange([first, alone], kinetic - potential, [theta, phi])


def test_six_equations_give_the_motion_and_the_joint():
    R0 = Galilean(theta)
    B1 = R0.turned("1", theta, R0.z)
    bob, pivot = Solid("1", B1, R0.O.locatenew("G", -L * B1.y), m), joint("pivot", "01", R0.O, B1, "z")
    actions = iter([bob.weight(-g * R0.y), pivot])  # an iterator must not be used up
    solution = solve(R0.pfd([bob], actions).equations(R0.O, B1), [dot(dot(theta)), *pivot.unknowns])
    tension = m * (g * sp.cos(theta) + L * dot(theta) ** 2)
    assert_zero(sp.Matrix(list(solution.values())) - sp.Matrix([-g * sp.sin(theta) / L, 0, tension, 0, 0, 0]))


def test_tidying_keeps_the_value():
    s, c = sp.sin(theta), sp.cos(theta)
    assert tidied(m * s**2 + m * c**2) == m
    samples = [s * sp.cos(phi) - c * sp.sin(phi), s + c, sp.sqrt(3) * s - c, m / s**2 + s**3, (s + L) ** 4]
    assert_zero([tidied(sample) - sample for sample in samples])


def test_french_notation():
    R0 = Galilean(theta)
    B1 = R0.turned("1", theta, R0.z)
    bob = Solid("1", B1, R0.O.locatenew("G", L * B1.x), 0.5)
    assert R0.kinematic(bob)._repr_latex_() == (
        r"$$\left\{\mathcal{V}(1/0)\right\} = \begin{Bmatrix} \dot{\theta}\,\vec{z}_{0} \\[4pt] "
        r"L\,\dot{\theta}\,\vec{y}_{1} \end{Bmatrix}_{G}$$"
    )
    assert r"- 0{,}5\,g\,\vec{y}_{0} \\[4pt] \vec{0}" in bob.weight(-g * R0.y)._repr_latex_()
    contact = joint("sphère-plan", "01", R0.O, R0.basis, "z")._repr_latex_()
    assert r"\mathcal{T}(0 \to 1)" in contact
    assert r"Z_{01}\,\vec{z}_{0}" in contact
    assert r"\left(L + x\right)\vec{x}_{0}" in force(R0.O, (L + x) * R0.x)._repr_latex_()


def test_a_hyperstatic_model_names_every_undetermined_unknown():
    R0 = Galilean()
    shaft = Solid("1", R0.basis, R0.O.locatenew("G", L * R0.x), m)
    ends = {"A": R0.O, "B": R0.O.locatenew("B", 3 * L * R0.x)}
    bearings = [joint("rotule", name, point, R0.basis) for name, point in ends.items()]
    equations = R0.pfd([shaft], [shaft.weight(-g * R0.z), *bearings]).equations(R0.O)
    with pytest.raises(ValueError, match=r"ne déterminent pas XA, XB : .*hyperstatique"):
        solve(equations, [unknown for bearing in bearings for unknown in bearing.unknowns])


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda R0: force(R0.O, m * g), "donnez un vecteur"),
        (lambda R0: force(R0.x, R0.x), "n'est pas un point"),
        (lambda R0: force(R0.O, R0.x) + R0.x, "ne s'ajoute pas"),
        (lambda R0: force(R0.O, R0.x).at(Galilean().O), "Rien ne situe"),
        (lambda R0: Solid("1", R0, R0.O, m), "La base du solide 1"),
        (lambda R0: Solid("1", R0.basis, R0.O, m, C), r"donnez inertia\(A, B, C\)"),
        (lambda R0: joint("pivots", "01", R0.O, R0.basis), "Vouliez-vous dire « pivot »"),
        (lambda R0: joint("pivot", 1, R0.O, R0.basis), "Le nom de la liaison"),
        (lambda R0: joint("pivot", "01", R0.O, R0.basis, "u"), "Axe : « u »"),
        (lambda R0: joint("hélicoïdale", "01", R0.O, R0.basis), "Le pas"),
        (lambda R0: R0.turned("1", theta, 2 * R0.z), "vecteur de base"),
        (lambda R0: R0.turned(1, theta, R0.z), "Le nom de la base"),
        (lambda R0: R0.rotation(ReferenceFrame("N")), "pas une base de ce référentiel"),
        (lambda R0: R0.pfd([], []), "au moins un Solid"),
        (lambda R0: R0.pfd([Solid("1", R0.basis, R0.O, m)], force(R0.O, R0.x)), "liste de torseurs"),
        (lambda R0: R0.pfd([Solid("1", R0.basis, R0.O, m)], []).resultant("x"), "L'axe de projection"),
        (lambda _: Galilean(x, x), "tous différents"),
        (lambda _: solve([x - 1], [x, x]), "tous différents"),
        (lambda _: solve(sp.Eq(x, 1), [x]), "équations dans une liste"),
        (lambda _: solve([sp.Eq(x**2, 1)], [x]), "pas linéaires"),
        (lambda _: solve([sp.Eq(x, 1), sp.Eq(x, g)], [x]), "Aucune valeur"),
        (lambda _: solve([sp.Eq(x, 1), sp.Eq(0, 1)], [x]), "Aucune valeur"),
    ],
)
def test_slips_are_explained_in_french(slip, message):
    with pytest.raises((TypeError, ValueError), match=message):
        slip(Galilean(theta))


def test_solve_takes_the_ratios_of_an_epicyclic_train():
    R0, R1, R, J1, J2, C, a = sp.symbols("R0 R1 R J1 J2 C a")
    k = R1 / (R0 + R1)
    mass = m + J1 / (k * R) ** 2 + J2 * ((R0 + R1) / (R0 - R1) / R) ** 2
    push = C / (k * R) - m * g * sp.sin(theta)
    assert sp.cancel(solve([sp.Eq(mass * a, push)], [a])[a] - push / mass) == 0
