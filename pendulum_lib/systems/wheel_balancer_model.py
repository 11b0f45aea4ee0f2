"""A car wheel that turns at constant speed on a balancing machine, with a weight on each rim edge.

z0 is the axis, from the machine outwards, and x0 points up. The bare wheel's centre of inertia is at e x1
from the point O of the axis, where its products of inertia are D and E. Weight i is at the radius r and
the angle phi_i from x1, in the plane z = −h for the first and z = h for the second. The bearings A and B are
at z = −a and z = −a − L. Their forces are those ON the shaft, in basis 1. Gravity, which only adds fixed
forces, is left out.
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, inertia, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Result, System, t
from ._signature import parameter, parameters_of, takes

m1, phi1, m2, phi2, omega, M, e, D, E, r, h, a, L = sp.symbols("m1 phi1 m2 phi2 omega M e D E r h a L")
X_A, Y_A, X_B, Y_B, F_A, F_B, F = sp.symbols("X_A Y_A X_B Y_B F_A F_B F")

WEIGHTS = ((m1, phi1, -h), (m2, phi2, h))
ANGLES = (0, 359 * pi / 180)  # a full turn would come back to 0


@takes(
    parameter(m1, "masselotte intérieure", "kg", (0, 0.08), NON_NEGATIVE, 0.001, shown_in="g"),
    parameter(phi1, "son angle", "rad", ANGLES, increment=pi / 180, shown_in="°", tex=r"\varphi_1"),
    parameter(m2, "masselotte extérieure", "kg", (0, 0.08), NON_NEGATIVE, 0.001, shown_in="g"),
    parameter(phi2, "son angle", "rad", ANGLES, increment=pi / 180, shown_in="°", tex=r"\varphi_2"),
    parameter(omega, "vitesse de rotation", "rad/s", (20, 150), POSITIVE, 5),
    parameter(M, "masse de la roue", "kg", (10, 25), POSITIVE, 1),
    parameter(e, "excentricité", "m", (0, 0.0008), NON_NEGATIVE, 0.00005, shown_in="mm"),
    parameter(D, "produit d'inertie en yz", "kg·m²", (-0.0015, 0.0015), increment=0.00002),
    parameter(E, "produit d'inertie en xz", "kg·m²", (-0.0015, 0.0015), increment=0.00002),
    parameter(r, "rayon de la jante", "m", (0.17, 0.23), POSITIVE, 0.01, shown_in="cm"),
    parameter(h, "demi-largeur de la jante", "m", (0.06, 0.12), POSITIVE, 0.01, shown_in="cm"),
    parameter(a, "porte-à-faux", "m", (0.3, 0.5), POSITIVE, 0.01, shown_in="cm"),
    parameter(L, "distance entre paliers", "m", (0.2, 0.4), POSITIVE, 0.01, shown_in="cm"),
)
def wheel_balancer(
    *,
    m1: float = 0,
    phi1: float = 0,
    m2: float = 0,
    phi2: float = 0,
    omega: float = 100,
    M: float = 20,
    e: float = 0.0005,
    D: float = 0.00096,
    E: float = 0.00028,
    r: float = 0.2,
    h: float = 0.1,
    a: float = 0.4,
    L: float = 0.3,
) -> System:
    """The wheel of the chapter on balancing in two planes.

    Results: X_A, Y_A, X_B, Y_B; the norms F_A and F_B; and F, the norm of the sum of both forces.

    >>> round(wheel_balancer().results["F"], 6)
    100.0
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    return System(
        name="wheel_balancer",
        title="Équilibrer une roue",
        parameters=parameters_of(wheel_balancer),
        declared_results=[
            *(
                Result(name, f"action tournante du palier {name.name[-1]}, composante", "N", value)
                for name, value in zip((X_A, Y_A, X_B, Y_B), _reactions(), strict=True)
            ),
            Result(F_A, "action tournante du palier A", "N", sp.sqrt(X_A**2 + Y_A**2)),
            Result(F_B, "action tournante du palier B", "N", sp.sqrt(X_B**2 + Y_B**2)),
            Result(
                F,
                "norme de leur somme",
                "N",
                sp.sqrt((X_A + X_B) ** 2 + (Y_A + Y_B) ** 2),
                tex=r"\|\vec{F}_A + \vec{F}_B\|",
            ),
        ],
        view=partial(by_view, "wheel_balancer:view"),
    )


def _reactions() -> list[sp.Expr]:
    R0, torque = Galilean(), sp.Symbol("Cm")
    B1 = R0.turned("1", omega * t, R0.z)
    # G is in the plane z = 0, so D and E are the same there as at O. The other terms load no bearing.
    solids = [Solid("1", B1, R0.O.locatenew("G", e * B1.x), M, inertia(0, 0, 0, D=D, E=E))]
    for i, (mass, angle, along) in enumerate(WEIGHTS, 1):
        place = r * sp.cos(angle) * B1.x + r * sp.sin(angle) * B1.y + along * B1.z
        solids.append(Solid(f"P{i}", B1, R0.O.locatenew(f"P{i}", place), mass))
    at_A = joint("rotule", "A", R0.O.locatenew("A", -a * B1.z), B1)
    at_B = joint("sphère-cylindre", "B", R0.O.locatenew("B", -(a + L) * B1.z), B1, "z")
    balance = R0.pfd(solids, [at_A, at_B, couple(R0.O, torque * B1.z)])
    found = solve(balance.equations(R0.O, B1), [*at_A.unknowns, *at_B.unknowns, torque])
    return [found[unknown] for unknown in (*at_A.unknowns[:2], *at_B.unknowns)]
