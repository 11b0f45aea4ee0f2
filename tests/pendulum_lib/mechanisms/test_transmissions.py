"""Gears, belts, screws and rolling, against the formulas of the course and the balance of each wheel."""

import numpy as np
import pytest
import sympy as sp

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanisms import Mechanism, belt, body, gear, load, pivot, reducer, rolling, screw, slider

q1, q2, q3, q4, x, Cm, Cr, g, R1, R2, L, p, m, M = sp.symbols("q1 q2 q3 q4 x Cm Cr g R1 R2 L p m M")
J1, J2, J3 = sp.symbols("J1 J2 J3")
MOTOR = pivot("0", "1", "A", by=q1, effort=Cm)


def rotor(solid, moment, mass=0):
    return body(solid, mass, inertia=inertia(0, 0, moment))


def assert_equal(found, expected):
    assert sp.simplify(found - expected) == 0


@pytest.mark.parametrize(
    ("distance", "drive", "ratio"),
    [
        (R1 + R2, gear("1", "2", "I", (R1, R2)), -R1 / R2),
        (R2 - R1, gear("1", "2", "I", (R1, R2)), R1 / R2),
        (R1 + R2, gear("2", "1", "I", (R2, R1)), -R1 / R2),
        (L, belt("1", "2", (R1, R2)), R1 / R2),
        (L, reducer(q1, q2, p), p),
    ],
)
def test_two_shafts(distance, drive, ratio):
    shafts = MOTOR, pivot("0", "2", "B", at=(0, distance, 0), by=q2), rotor("1", J1), rotor("2", J2)
    pair = Mechanism("Réducteur", *shafts, drive, load("2", "B", torque=(0, 0, -Cr)))
    assert pair.coordinates == (q1,)
    assert_equal(pair.ties()[dot(q2)], ratio * dot(q1))
    assert_equal(pair.equivalent_inertia(), J1 + J2 * ratio**2)
    assert_equal(pair.equivalent_inertia(q2), J1 / ratio**2 + J2)
    assert_equal(pair.equations()[q1].rhs, Cm - ratio * Cr)
    (strategy,) = pair.strategy(q1)
    assert (strategy.solids, strategy.theorem, pair.unknowns(strategy)) == (("1", "2"), "TEC", [])


@pytest.mark.parametrize(("radii", "distance", "outward"), [((1, 3), 4, 1), ((1, 3), -2, 1), ((3, 1), 2, -1)])
def test_the_bearings_take_the_forces_of_the_teeth(radii, distance, outward):
    """The teeth meet on the positive x axis, and push the second wheel along it, or back."""
    shafts = MOTOR, pivot("0", "2", "B", at=(distance, 0, 0), by=q2), load("2", "B", torque=(0, 0, 6))
    pair = Mechanism("Engrenage", *shafts, gear("1", "2", "I", radii, pressure_angle=sp.pi / 9))
    tangential = -sp.Integer(6) / (radii[0] - distance)
    bearing = pair.action("0", "2").resultant.to_matrix(pair.basis("0"))
    assert bearing == sp.Matrix([-outward * abs(tangential) * sp.tan(sp.pi / 9), -tangential, 0])
    assert pair.action("0", "1").resultant.to_matrix(pair.basis("0")) == -bearing


def test_the_geared_turbine():
    turbine = Mechanism(
        "Turbine",
        MOTOR,
        pivot("0", "2", "A", by=q2),
        reducer(q1, q2, 0.1),
        rotor("1", 3.5 + 3.4),
        rotor("2", 12.6 + 217.2),
    )
    assert turbine.equivalent_inertia() == pytest.approx(9.198, rel=1e-14)


def train(ring, *more):
    return Mechanism(
        "Train épicycloïdal",
        MOTOR,
        pivot("0", "3", "A", by=q3),
        pivot("3", "2", "B", at=(R1 + R2, 0, 0), by=q2),
        *more,
        gear("1", "2", "I", (R1, R2)),
        gear("2", ring, "J", (R2, R1 + 2 * R2)),
        rotor("1", J1),
        rotor("2", J2, m),
        rotor("3", J3),
    )


def test_an_epicyclic_train_with_a_fixed_ring():
    k = R1 / (2 * (R1 + R2))
    by_hand = J1 + (J3 + m * (R1 + R2) ** 2) * k**2 + J2 * (R1 / (2 * R2)) ** 2
    assert_equal(train("0").ties()[dot(q3)], k * dot(q1))
    assert_equal(train("0").equivalent_inertia(), by_hand)


def test_a_free_ring_leaves_two_freedoms_that_obey_willis():
    differential = train("4", pivot("0", "4", "A", by=q4, effort=Cr), rotor("4", M))
    assert differential.coordinates == (q1, q4)
    carrier = differential.ties()[dot(q3)]
    assert_equal((dot(q4) - carrier) / (dot(q1) - carrier), -R1 / (R1 + 2 * R2))
    energy = differential.reduced(differential.kinetic_energy())
    for q, effort in ((q1, Cm), (q4, Cr)):
        momentum = energy.diff(dot(q)).xreplace({dot(s): dot(dot(s)) for s in (q1, q4)})
        assert_equal(differential.equations()[q].lhs, momentum)
        assert differential.equations()[q].rhs == effort


def test_a_right_handed_screw_draws_its_nut_back():
    jack = Mechanism(
        "Vis et écrou",
        MOTOR,
        slider("0", "2", "B", axis="z", by=x),
        screw("1", "2", "B", at=(0, 0, L), axis="z", pitch=p),
        rotor("1", J1),
        body("2", M),
        gravity=(0, 0, -g),
    )
    assert_equal(jack.reduced(x), L - p * q1 / (2 * sp.pi))
    assert_equal(jack.equivalent_inertia(x), M + J1 * (2 * sp.pi / p) ** 2)
    assert_equal(jack.equations()[q1].rhs, Cm + M * g * p / (2 * sp.pi))
    thread = jack.action("1", "2")
    assert_equal(thread.resultant.dot(jack.basis("0").z), M * (dot(dot(x)) + g))
    assert_equal(thread.moment.dot(jack.basis("0").z), -p / (2 * sp.pi) * M * (dot(dot(x)) + g))


def test_a_driving_wheel_pushes_its_cart():
    parts = slider("0", "1", "A", at=(0, R1, 0), by=x), pivot("1", "2", "A", axis="-z", by=q2, effort=Cm)
    cart = Mechanism("Chariot", *parts, rolling("0", "2", "I", R1), body("1", M), rotor("2", J2, m))
    assert cart.ties() == {dot(x): R1 * dot(q2)}
    run = cart.system(R1=0.3, Cm=6, M=10, m=2, J2=0.12).simulate([2])
    acceleration = 6 / 0.3 / (12 + 0.12 / 0.09)
    assert run["x"] == pytest.approx(2 * acceleration)
    assert abs(run["T02"]) == pytest.approx(12 * acceleration)


@pytest.mark.parametrize("seed", range(5))
def test_random_trains_multiply_their_ratios(seed):
    random, angles = np.random.default_rng(seed), (q1, q2, q3, q4)
    parts, place, ratio, total = [MOTOR, rotor("1", 1e-5)], np.zeros(3), 1, 1e-5
    for i in range(2, 5):
        small, large, moment = random.uniform(0.01, 0.02), random.uniform(0.1, 2), random.uniform(0.1, 9)
        kind, way = random.choice(["outer", "ring", "belt"]), random.uniform(0, 6)
        distance = {"outer": large + small, "ring": large - small, "belt": 3}[kind]
        place = place + distance * np.array([np.cos(way), np.sin(way), random.random()])
        wheels = str(i - 1), str(i)
        parts += [pivot("0", str(i), f"P{i}", at=place, by=angles[i - 1]), rotor(str(i), moment)]
        parts.append(
            belt(*wheels, (small, large)) if kind == "belt" else gear(*wheels, f"I{i}", (small, large))
        )
        ratio *= small / large * (-1 if kind == "outer" else 1)
        total += moment * ratio**2
    gears = Mechanism("Train", *parts)
    assert float(gears.equivalent_inertia()) == pytest.approx(total, rel=1e-10)
    assert gears.system(Cm=total).simulate([1])["q4"] == pytest.approx(ratio / 2, rel=1e-8)
