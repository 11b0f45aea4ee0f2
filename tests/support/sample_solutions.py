"""A few mechanisms, and the worked solutions from which the tests make questions."""

from functools import cache

import sympy as sp

from pendulum_lib.mechanics import inertia
from pendulum_lib.mechanisms import Mechanism, body, gear, pivot, screw, slider, solutions, wheel
from pendulum_lib.questions import ask

theta, phi, psi, x, lam, Cm, g, p = sp.symbols("theta phi psi x lambda Cm g p")
m1, m2, m3, H, L, R, L0, L1, L2, L3, R1, R2 = sp.symbols("m1 m2 m3 H L R L0 L1 L2 L3 R1 R2")
A2, B2, C2, J1, J2, J3, theta1, theta2, theta3 = sp.symbols("A2 B2 C2 J1 J2 J3 theta1 theta2 theta3")
PARTS = {
    "arm": [
        pivot("0", "1", "A", by=theta, effort=Cm),
        slider("1", "2", "B", by=lam),
        body("2", m2, (L, 0, 0), inertia(A2, B2, C2)),
    ],
    "cart": [
        slider("0", "1", "A", by=x),
        pivot("1", "2", "A", by=phi),
        body("1", m1),
        body("2", m2, (R, 0, 0)),
    ],
    "turret": [
        pivot("0", "1", "A", axis="y", by=theta, effort=Cm),
        pivot("1", "2", "B", (R, H, 0), by=phi),
        body("2", m2, (L, 0, 0), inertia(A2, B2, C2)),
    ],
    "wheel": [
        wheel("0", "1", "A", (0, R, 0), by=theta, radius=R),
        body("1", m1, (-L, 0, 0), inertia(0, 0, J1)),
    ],
    "train": [
        pivot("0", "1", "A", by=theta1, effort=Cm),
        pivot("0", "3", "A", by=theta3),
        pivot("3", "2", "B", (R1 + R2, 0, 0), by=theta2),
        gear("1", "2", "I", (R1, R2)),
        gear("0", "2", "J", (R1 + 2 * R2, R2)),
        body("1", 0, inertia=inertia(0, 0, J1)),
        body("2", m2, inertia=inertia(0, 0, J2)),
    ],
    "jack": [
        pivot("0", "1", "A", axis="y", by=theta, effort=Cm),
        slider("0", "2", "B", axis="y", by=lam),
        screw("1", "2", "B", axis="y", pitch=p),
        body("1", 0, inertia=inertia(0, J1, 0)),
        body("2", m2),
    ],
    "crank": [
        pivot("0", "1", "A", by=theta, effort=Cm),
        slider("0", "3", "B", by=x),
        pivot("3", "2", "B", by=phi),
        pivot("1", "2", "C", (R, 0, 0), to=(-L, 0, 0)),
        body("1", 0, inertia=inertia(0, 0, J1)),
        body("2", m2, (-L / 2, 0, 0)),
    ],
    "linkage": [
        pivot("0", "1", "A", by=theta, effort=Cm),
        pivot("1", "2", "B", (L1, 0, 0), by=phi),
        pivot("0", "3", "D", (L0, 0, 0), by=psi),
        pivot("2", "3", "C", (L2, 0, 0), to=(L3, 0, 0)),
        body("3", m3, (L3, 0, 0)),
    ],
    "measured": [pivot("0", "1", "A", by=theta), slider("1", "2", "B", (0, 0.5, 0), by=x), body("2", 2)],
}
ASKS = {
    "rotation": lambda m: solutions.rotation(m, m.solids[-1]),
    "velocity": lambda m: solutions.velocity(m, _center(m)),
    "acceleration": lambda m: solutions.acceleration(m, _center(m)),
    "kinematic": lambda m: solutions.kinematic(m, m.solids[-1], _center(m)),
    "inertia": lambda m: solutions.inertia(m, at="A"),
    "dynamic": lambda m: solutions.dynamic(m, at="A"),
    "energy": solutions.kinetic_energy,
    "equation": lambda m: solutions.equation(m, m.coordinates[0]),
    "equivalent": solutions.equivalent_inertia,
}


def _center(mechanism):
    return max(point for point in mechanism.points if point.startswith("G"))


@cache
def mechanism(name):
    return Mechanism(name, *PARTS[name], gravity=(0, -g, 0))


@cache
def solved(id):
    """The solution of "arm-velocity"."""
    name, asked = id.split("-")
    return ASKS[asked](mechanism(name))


@cache
def asked(id):
    return ask(id, id.capitalize(), solved(id))
