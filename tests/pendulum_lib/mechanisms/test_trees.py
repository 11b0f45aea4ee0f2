"""Open chains, against hand derivations, a numerical recursion of Newton and Euler, and MuJoCo."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from random_trees import RandomTree

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanisms import (
    Isolation,
    Mechanism,
    body,
    damper,
    fixed,
    load,
    pivot,
    point,
    slider,
    spring,
    wheel,
)

theta, phi, lam, Cm, Fv, g, R, L, H, L1, ell = sp.symbols("theta phi lambda Cm Fv g R L H L1 ell")
m1, m2, A1, B1, C1, A2, B2, C2, k, c, alpha = sp.symbols("m1 m2 A1 B1 C1 A2 B2 C2 k c alpha")
I1, I2, DOWN = inertia(A1, B1, C1), inertia(A2, B2, C2), (0, -g, 0)
theta_dot, theta_ddot, lam_dot, lam_ddot = dot(theta), dot(dot(theta)), dot(lam), dot(dot(lam))
sin, cos = sp.sin, sp.cos

RT = [pivot("0", "1", "A", by=theta, effort=Cm), slider("1", "2", "B", by=lam, effort=Fv)]
RT += [body("1", m1, (L1, 0, 0), I1), body("2", m2, inertia=I2)]


def assert_as_short(found, by_hand):
    assert sp.expand(found - by_hand) == 0
    assert sp.count_ops(found) <= sp.count_ops(by_hand)


def test_the_polar_arm():
    equations = Mechanism("RT", *RT, gravity=DOWN).equations()
    assert_as_short(equations[lam].lhs, m2 * (lam_ddot - lam * theta_dot**2))
    assert_as_short(equations[lam].rhs, Fv - m2 * g * sin(theta))
    J = C1 + m1 * L1**2 + C2 + m2 * lam**2
    assert_as_short(equations[theta].lhs, J * theta_ddot + 2 * m2 * lam * lam_dot * theta_dot)
    assert_as_short(equations[theta].rhs, Cm - (m1 * L1 + m2 * lam) * g * cos(theta))


def test_the_pendulum_on_a_cart():
    joints = slider("0", "1", "B", by=lam), pivot("1", "2", "B", by=theta)
    cart = Mechanism("TR", *joints, body("1", m1), body("2", m2, (R, 0, 0), I2))
    moment = cart.dynamic("2", at="B").moment.dot(cart.basis("0").z)
    assert_as_short(moment, (C2 + m2 * R**2) * theta_ddot - m2 * R * lam_ddot * sin(theta))
    by_hand = (m1 + m2) * lam_ddot - m2 * R * (theta_ddot * sin(theta) + theta_dot**2 * cos(theta))
    assert_as_short(cart.equations()[lam].lhs, by_hand)


def test_the_turret_stays_in_mixed_bases():
    joints = pivot("0", "1", "A", axis="y", by=theta), pivot("1", "2", "B", at=(R, H, 0), by=phi)
    turret = Mechanism("Tourelle", *joints, body("2", m2, (L, 0, 0), I2))
    one, two = turret.basis("1"), turret.basis("2")
    velocity = -(R + L * cos(phi)) * theta_dot * one.z + L * dot(phi) * two.y
    assert (turret.velocity("G2") - velocity).express(two).simplify() == 0
    assert sum(np.count_nonzero(components) for components, _ in turret.velocity("G2").args) == 2
    spin = A2 * theta_dot * sin(phi) * two.x + B2 * theta_dot * cos(phi) * two.y + C2 * dot(phi) * two.z
    assert turret.kinetic("2", at="G2").moment.args == spin.args
    assert turret.velocity("G2", frame="1") == L * dot(phi) * two.y
    assert turret.rotation("2", frame="1") == dot(phi) * one.z


def test_the_unbalanced_wheel():
    rolling = wheel("0", "1", "A", at=(0, R, 0), by=theta, radius=R)
    unbalanced = Mechanism("Roue", rolling, body("1", m1, (-ell, 0, 0), I1), gravity=DOWN)
    J = C1 + m1 * (R**2 + ell**2 - 2 * R * ell * sin(theta))
    assert_as_short(
        unbalanced.equations()[theta].lhs, J * theta_ddot - m1 * R * ell * theta_dot**2 * cos(theta)
    )
    assert unbalanced.kinematic("1", at="I").moment == 0
    assert [(s.solids, s.theorem, s.point) for s in unbalanced.strategy(theta)] == [(("1",), "TMD", "I")]


def test_a_cylinder_on_a_slope():
    slope = fixed("0", "p", "O", angle=-alpha), wheel("p", "1", "A", at=(0, R, 0), by=theta, radius=R)
    cylinder = Mechanism("Pente", *slope, body("1", m1, inertia=inertia(0, 0, m1 * R**2 / 2)), gravity=DOWN)
    (acceleration,) = sp.solve(cylinder.equations()[theta], theta_ddot)
    assert sp.simplify(-R * acceleration - 2 * g * sin(alpha) / 3) == 0
    assert (
        sp.simplify(cylinder.action("p", "1").resultant.dot(cylinder.basis("p").y) - m1 * g * cos(alpha)) == 0
    )


def test_huygens_gives_the_products_their_sign():
    plate = Mechanism("Plaque", pivot("0", "1", "A", by=theta), body("1", m1, (L, H, 0), I1))
    by_hand = inertia(A1 + m1 * H**2, B1 + m1 * L**2, C1 + m1 * (L**2 + H**2), F=m1 * L * H)
    assert (plate.inertia("1", at="A") - by_hand).expand().is_zero_matrix
    turn = sp.rot_ccw_axis3(theta)
    assert sp.simplify(plate.inertia("1", at="A", basis="0") - turn * by_hand * turn.T).is_zero_matrix


def test_springs_dampers_and_loads_have_their_potentials_and_powers():
    ends = point("0", "P", (0, H, 0)), point("1", "Q", (L, 0, 0))
    actions = spring(("P", "Q"), k, ell), damper(("P", "Q"), c), load("1", "Q", force=(0, Fv, 0), basis="1")
    lever = Mechanism("Levier", pivot("0", "1", "A", by=theta), *ends, *actions, spring(theta, Cm, alpha))
    length = sp.sqrt(L**2 + H**2 - 2 * L * H * sin(theta))
    stored = k * (length - ell) ** 2 / 2 + Cm * (theta - alpha) ** 2 / 2
    torque = -stored.diff(theta) - c * length.diff(theta) ** 2 * theta_dot + Fv * L
    values = {s: 0.3 + i / 7 for i, s in enumerate(sorted(torque.free_symbols, key=str))}
    found = lever.equations()[theta].rhs, lever.potential_energy(), sum(lever.powers().values())
    for value, expected in zip(found, (torque, stored, torque * theta_dot), strict=True):
        assert float(value.subs(values)) == pytest.approx(float(expected.subs(values)), rel=1e-12)


def test_symbols_are_told_apart_by_name():
    real = sp.Symbol("theta", real=True)
    arm = Mechanism("Bras", pivot("0", "1", "A", by=real, effort=-k * theta), body("1", m1, (L, 0, 0)))
    assert arm.equations()[real] == sp.Eq(m1 * L**2 * theta_ddot, -k * real)


def test_the_unknowns_that_an_equation_keeps():
    arm = Mechanism("RT", *RT, gravity=DOWN)

    def left(*isolation):
        return " ".join(map(str, arm.unknowns(Isolation(*isolation))))

    assert left(("2",), "TRD", None, arm.basis("1").y) == "Y12"
    assert left(("2",), "TMD", "A", arm.basis("0").z) == "Y12 N12"
    assert left(("1",), "TRD", None, arm.basis("2").x) == "X01 Y01"
    assert left(("1", "2"), "TMD", "G1", arm.basis("0").z) == "X01 Y01"
    assert left(("2",), "TEC") == "Y12 N12"
    assert left(("1", "2"), "TEC") == ""


@pytest.mark.parametrize("seed", range(12))
def test_random_trees_against_newton_and_euler(seed):
    tree = RandomTree(seed, 2 + seed % 3, slanting=seed % 6 == 0)
    mechanism, solids = tree.mechanism(), tree.newton_euler()
    for q, solid in zip(tree.coordinates, solids, strict=True):
        equation = mechanism.equations()[q]
        assert tree.number(equation.lhs - equation.rhs) == pytest.approx(solid["effort"], rel=1e-10)
        strategy = mechanism.strategy(q)
        assert len(strategy) == 2 or mechanism.unknowns(strategy[0]) == []
    assert tree.number(mechanism.kinetic_energy()) == pytest.approx(
        sum(s["energy"] for s in solids), rel=1e-10
    )

    def numbers(vector):
        parts = [(tree.number(frame.dcm(mechanism.basis("0"))).T, tree.number(c)) for c, frame in vector.args]
        return sum((attitude @ components for attitude, components in parts), np.zeros(3))

    last, solid, piece = str(len(solids)), solids[-1], tree.pieces[-1]
    assert_allclose(numbers(mechanism.rotation(last)), solid["rotation"], atol=1e-10)
    assert_allclose(numbers(mechanism.velocity(f"G{last}")), solid["velocity"], atol=1e-10)
    assert_allclose(numbers(mechanism.acceleration(f"G{last}")), solid["acceleration"], atol=1e-10)
    # The joint carries all but the effort, which an actuator gives along its axis.
    action = mechanism.action(str(piece.parent), last).at(mechanism.point(f"P{last}"))
    spin, slide = solid["twist"]
    assert_allclose(numbers(action.moment) + solid["effort"] * spin, solid["moment"], atol=1e-9)
    pushed = solid["effort"] * slide * (piece.kind == "slider")
    assert_allclose(numbers(action.resultant) + pushed, solid["force"], atol=1e-9)


def test_the_order_of_the_parts_does_not_matter():
    tree = RandomTree(3, 3)
    forward, backward = tree.mechanism(), Mechanism("Arbre", *list(tree.parts())[::-1], gravity=tree.gravity)
    for q in tree.coordinates:
        assert tree.number(backward.equations()[q].lhs) == pytest.approx(
            tree.number(forward.equations()[q].lhs)
        )


@pytest.mark.parametrize("seed", range(3))
def test_random_trees_move_as_in_mujoco(seed):
    mujoco = pytest.importorskip("mujoco", reason="MuJoCo has no build for Intel Macs")
    tree = RandomTree(100 + seed, 3, kinds=("pivot", "pivot", "slider"))
    spec = mujoco.MjSpec()
    spec.option.gravity, spec.option.timestep = tree.gravity, 1e-3
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_RK4
    solids = [spec.worldbody]
    for i, piece in enumerate(tree.pieces):
        solid = solids[piece.parent].add_body(
            pos=piece.at, mass=piece.mass, ipos=piece.center, explicitinertial=True
        )
        solid.fullinertia = [*piece.inertia.diagonal(), *piece.inertia[np.triu_indices(3, 1)]]
        kind = mujoco.mjtJoint.mjJNT_SLIDE if piece.kind == "slider" else mujoco.mjtJoint.mjJNT_HINGE
        solid.add_joint(name=f"q{i + 1}", type=kind, axis=piece.direction)
        solids.append(solid)
    model = spec.compile()
    data, start = mujoco.MjData(model), {}
    for q, position, rate in zip(tree.coordinates, tree.q, tree.v, strict=True):
        data.joint(q.name).qpos, data.joint(q.name).qvel = position, rate
        start |= {f"{q}_0": position, f"{q}_dot_0": rate}
    mujoco.mj_step(model, data, 500)
    run = tree.mechanism().system(**start).simulate([0.5])
    for q in tree.coordinates:
        # MuJoCo diagonalises each matrix of inertia, to about six digits.
        assert run[q.name] == pytest.approx(data.joint(q.name).qpos, abs=1e-5)
