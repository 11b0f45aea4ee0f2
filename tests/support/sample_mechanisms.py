"""One mechanism of each kind, in symbols, and values with which each runs."""

from functools import cache

import sympy as sp

from pendulum_lib.mechanics import inertia
from pendulum_lib.mechanisms import (
    Mechanism,
    belt,
    body,
    damper,
    fixed,
    gear,
    load,
    pivot,
    point,
    reducer,
    rolling,
    screw,
    slider,
    spring,
    wheel,
)

VALUES = {"Cm": 0.4, "F": 2, "g": 9.81, "m": 1.5, "J": 0.02, "k": 40, "mu": 0.5, "p": 0.05, "alpha": 0.3}
VALUES |= {"R": 0.1, "r": 0.15, "L": 0.4, "H": 0.35, "D": 0.45}
Cm, F, g, m, J, k, mu, p, alpha, R, r, L, H, D = sp.symbols(list(VALUES))
theta, phi, psi, x = sp.symbols("theta phi psi x")
ROUND = inertia(J, J, J)
DRIVEN = pivot("0", "1", "A", by=theta, effort=Cm), body("1", inertia=ROUND)

PARTS = {
    "arm": (*DRIVEN, slider("1", "2", "B", by=x, effort=F), body("2", m)),
    "turret": (
        pivot("0", "1", "A", axis="y", by=theta, effort=Cm),
        pivot("1", "2", "B", (R, H, 0), by=phi),
        body("1", m, inertia=ROUND),
        body("2", m, (L, 0, 0), ROUND),
    ),
    "top": (
        pivot("0", "1", "O", axis="y", by=psi),
        pivot("1", "2", "O", axis="-x", by=theta),
        body("1", inertia=ROUND),
        body("2", m, (0, 0, L), ROUND),
    ),
    "slanted": (pivot("0", "1", "A", axis=(1, 2, 2), by=theta), body("1", m, (L, 0, 0))),
    "pendulum": (
        pivot("0", "1", "A", by=theta),
        body("1", m, (0, -L, 0)),
        spring(theta, k),
        damper(theta, mu),
    ),
    "oscillator": (
        slider("0", "1", "B", by=x),
        body("1", m),
        spring(x, k, L),
        damper(x, mu),
        load("1", "B", force=(F, 0, 0)),
    ),
    "sprung bar": (
        pivot("0", "1", "A", by=theta),
        body("1", m, (L / 2, 0, 0), ROUND),
        point("1", "B", (L, 0, 0)),
        point("0", "C", (L, H, 0)),
        spring(("B", "C"), k, r),
        load("1", "B", force=(0, 0, F), torque=(0, 0, -Cm)),
    ),
    "slope": (
        fixed("0", "p", "O", angle=alpha),
        wheel("p", "1", "A", (0, R, 0), by=theta, radius=R),
        body("1", m, inertia=ROUND),
    ),
    "gears": (*DRIVEN, pivot("0", "2", "B", (R + r, 0, 0), by=phi), gear("1", "2", "I", (R, r))),
    "epicyclic": (
        *DRIVEN,
        pivot("0", "3", "A", by=psi),
        pivot("3", "2", "B", (R + r, 0, 0), by=phi),
        gear("1", "2", "I", (R, r)),
        gear("0", "2", "K", (R + 2 * r, r)),
    ),
    "belt": (*DRIVEN, pivot("0", "2", "B", (L, 0, 0), by=phi), belt("1", "2", (R, r))),
    "reducer": (
        *DRIVEN,
        pivot("0", "2", "B", (0, 0, L), by=phi),
        reducer(theta, phi, alpha),
        body("2", m, (R, 0, 0)),
    ),
    "rack": (*DRIVEN, slider("0", "2", "B", (0, -R, 0), by=x), rolling("2", "1", "I", R), body("2", m)),
    "screw": (
        pivot("0", "1", "A", axis="y", by=theta, effort=Cm),
        slider("0", "2", "B", axis="y", by=x),
        screw("1", "2", "B", axis="y", pitch=p),
        body("1", inertia=ROUND),
        body("2", m),
    ),
    "crank": (
        *DRIVEN,
        pivot("1", "2", "B", (R, 0, 0), by=phi),
        slider("0", "3", "C", by=x),
        pivot("2", "3", "C", (L, 0, 0)),
        body("3", m),
    ),
    "four bars": (
        *DRIVEN,
        pivot("1", "2", "B", (R, 0, 0), by=phi),
        pivot("0", "3", "E", (D, 0, 0), by=psi),
        pivot("2", "3", "C", (L, 0, 0), to=(H, 0, 0)),
    ),
    "slotted lever": (
        *DRIVEN,
        pivot("0", "2", "C", (0, -H, 0), by=phi),
        slider("2", "3", "B", by=x),
        pivot("1", "3", "B", (R, 0, 0)),
    ),
}


@cache
def sample(name):
    return Mechanism(name.capitalize(), *PARTS[name], gravity=(0, -g, 0))


def sample_system(name):
    mechanism = sample(name)
    values = {key: value for key, value in VALUES.items() if key in mechanism.quantities}
    return mechanism.system(**values, **{f"{mechanism.coordinates[0]}_0": 0.5})
