"""The letters and the solids that the families are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sympy as sp

from ...mechanics import inertia
from ...mechanisms import Mechanism, body
from ...mechanisms.parts import ORIGIN, Body, Part, Values

theta, phi, psi, lam, mu, alpha = sp.symbols("theta phi psi lambda mu alpha")
theta1, theta2, theta3, theta4 = sp.symbols("theta1:5")
a, b, d, h, p, H, L, L1, L2, L3, R, R1, R2, R3, R4 = sp.symbols("a b d h p H L L1 L2 L3 R R1 R2 R3 R4")
g, k, l0, f, F, Fa, Fb, Fr, Fv, Ca, Cb, Cc, Cm, Cr = sp.symbols("g k l0 f F Fa Fb Fr Fv Ca Cb Cc Cm Cr")
Y_UP, Z_UP = (0, -g, 0), (0, 0, -g)
# x0 climbs a slope of angle α.
UPHILL = (-g * sp.sin(alpha), -g * sp.cos(alpha), 0)
# The entries A, B, C, D, E and F of the matrix that each symmetry leaves.
SYMMETRIES = {
    "point": "000",
    "two planes": "ABC",
    "axis x": "ABB",
    "axis y": "ABA",
    "axis z": "AAC",
    "rod x": "0BB",
    "rod y": "A0A",
    "plane xy": "ABC00F",
    "plane xz": "ABC0E0",
    "plane yz": "ABCD00",
}


@dataclass(frozen=True)
class Variant:
    """`key` enters the ids of its exercises, and never changes. `level` is that of the mechanism, 1 to 3.

    `sizes` are for the diagram, where those that it would choose belie the `story`.
    """

    key: str
    level: int
    title: str
    story: str
    parts: Sequence[Part]
    gravity: Values | None = None
    sizes: Mapping[sp.Symbol, float] = field(default_factory=dict)

    def mechanism(self) -> Mechanism:
        return Mechanism(self.title, *self.parts, gravity=self.gravity)


def solid(name: str, center: Values = ORIGIN, symmetry: str = "two planes") -> Body:
    """Of mass m1 if it is solid 1, with the matrix that its symmetry gives."""
    entries = (0 if letter == "0" else sp.Symbol(letter + name) for letter in SYMMETRIES[symmetry])
    return body(name, sp.Symbol(f"m{name}"), center, inertia(*entries))


def mass(name: str, center: Values = ORIGIN) -> Body:
    """A solid that does not turn, or a point mass."""
    return solid(name, center, "point")


def rotor(name: str, axis: str = "z", center: Values | None = None) -> Body:
    """Known by its moment J about this axis alone. With a `center`, it has a mass as well."""
    moments = inertia(*(sp.Symbol(f"J{name}") if letter == axis else 0 for letter in "xyz"))
    return body(name, 0 if center is None else sp.Symbol(f"m{name}"), center or ORIGIN, moments)
