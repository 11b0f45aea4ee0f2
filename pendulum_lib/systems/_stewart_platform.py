"""A flight simulator's cabin on six massless jacks: their forces, for one pose and one manoeuvre.

z is up, and the attitude is Rz(yaw) Ry(pitch) Rx(roll). The position and the acceleration of G are in fixed
axes; the rotation (p, q, r) and its rate are in the cabin's. A force is positive when the jack pushes.
J gives the jacks' rates from (V(G), Ω), both in fixed axes.
"""

from functools import cache
from itertools import combinations
from math import pi, radians

import sympy as sp

from ..mechanics import Galilean, Solid, dot, inertia
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Domain, Linear, Parameter, Result, System

g, M, Ix, Iy, Iz, Rb, Rp, beta_b, beta_p, hG = sp.symbols("g M Ix Iy Iz Rb Rp beta_b beta_p hG")
x, y, z, yaw, pitch, roll, ax, ay, az, p, q, r = sp.symbols("x y z yaw pitch roll ax ay az p q r")
lengths, forces, det_J, f_max, l_max, raw_det = sp.symbols("lengths forces det_J f_max l_max raw_det")

# Named entries keep every formula short.
ATTITUDE = sp.Matrix(3, 3, sp.symbols("A:3:3"))
ARMS = sp.Matrix(6, 3, sp.symbols("arm:6:3"))  # from G to each cabin joint
JACOBIAN = sp.Matrix(6, 6, sp.symbols("J:6:6"))
LENGTHS, FORCES = sp.symbols("l1:7"), sp.symbols("f1:7")

# At a singular pose, rounding leaves a determinant of about 1e-15 Rp³, and forces that mean nothing.
ROUNDING = 1e-11 * Rp**3
REGULAR = abs(det_J) > ROUNDING


def stewart_platform(**values: float) -> System:
    """The flight simulator of problem 3.2. It has no state.

    Parameters: g, M, Ix, Iy, Iz; the geometry Rb, Rp, beta_b, beta_p, hG; the pose x, y, z, yaw, pitch,
    roll; the manoeuvre ax, ay, az, p, q, r, p_dot, q_dot, r_dot.
    Results: six lengths, six forces (NaN at a singular pose), det_J, and the largest sizes f_max and l_max.

    >>> round(stewart_platform().results["f_max"])
    13862
    """
    return _declaration().with_values(**values)


def base_joint(i: int) -> sp.Matrix:
    """The foot of jack i, from 0 to 5, in fixed axes."""
    azimuth = 2 * sp.pi * (i // 2) / 3 - (-1) ** i * beta_b
    return sp.Matrix([Rb * sp.cos(azimuth), Rb * sp.sin(azimuth), 0])


def _cabin_joint(i: int) -> sp.Matrix:
    azimuth = 2 * sp.pi * (i // 2) / 3 - (-1) ** i * (sp.pi / 3 - beta_p)
    return sp.Matrix([Rp * sp.cos(azimuth), Rp * sp.sin(azimuth), -hG])


def _geometry() -> dict[sp.Symbol, sp.Expr]:
    named = {}
    for i, length in enumerate(LENGTHS):
        arm, direction = ARMS[i, :].T, JACOBIAN[i, :3].T
        leg = sp.Matrix([x, y, z]) + arm - base_joint(i)
        named[length] = sp.sqrt(leg.dot(leg))
        named |= zip(arm, ATTITUDE * _cabin_joint(i), strict=True)
        named |= zip(JACOBIAN[i, :], [*leg / length, *arm.cross(direction)], strict=True)
    return named


def _dynamics() -> tuple[sp.Matrix, sp.Matrix]:
    """The attitude matrix, and the resultant and the moment at G that the jacks must supply."""
    R0 = Galilean(x, y, z, p, q, r)
    basis = R0.turned("1", roll, R0.turned("b", pitch, R0.turned("a", yaw, R0.z).y).x)
    # The manoeuvre gives the rotation itself, not the rates of the three angles.
    basis.set_ang_vel(R0.basis, p * basis.x + q * basis.y + r * basis.z)
    G = R0.O.locatenew("G", x * R0.x + y * R0.y + z * R0.z)
    cabin = Solid("1", basis, G, M, inertia(Ix, Iy, Iz))
    balance = R0.pfd([cabin], [cabin.weight(-g * R0.z)])
    resultant = sp.Matrix([e.lhs - e.rhs for e in map(balance.resultant, R0.basis)])
    moment = sp.Matrix([e.lhs - e.rhs for e in (balance.moment(G, axis) for axis in basis)])
    accelerations = {dot(dot(x)): ax, dot(dot(y)): ay, dot(dot(z)): az}
    return R0.basis.dcm(basis), resultant.subs(accelerations).col_join(ATTITUDE * moment)


def _determinant() -> sp.Expr:
    """Laplace's expansion along the first three columns: 20 products, where the full formula has 720."""

    def minor(rows: tuple[int, ...], columns: slice) -> sp.Expr:
        a, b, c = (JACOBIAN[i, columns] for i in rows)
        return a.dot(b.cross(c))

    return sum(
        (-1) ** (sum(rows) + 1)
        * minor(rows, slice(3))
        * minor(tuple(i for i in range(6) if i not in rows), slice(3, 6))
        for rows in combinations(range(6), 3)
    )


def _angle(
    symbol: sp.Symbol, label: str, value: float, degrees: tuple[int, int], tex: str, domain: Domain
) -> Parameter:
    slider = (radians(degrees[0]), radians(degrees[1]))
    return Parameter(symbol, label, "rad", value, slider, domain, pi / 180, shown_in="°", tex=tex)


def _machine() -> list[Parameter]:
    moments = [(Ix, "roulis", 3000, "A"), (Iy, "tangage", 4000, "B"), (Iz, "lacet", 4500, "C")]
    spread = Domain(0, pi / 3)
    return [
        Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), NON_NEGATIVE, increment=0.01),
        Parameter(M, "masse de la cabine", "kg", 2500, (1000, 5000), POSITIVE, increment=100),
        *(
            Parameter(symbol, f"inertie de {name}", "kg·m²", value, (2500, 5000), POSITIVE, tex=tex)
            for symbol, name, value, tex in moments
        ),
        Parameter(Rb, "rayon de la base", "m", 2.5, (2, 3), POSITIVE, tex="R_b"),
        Parameter(Rp, "rayon du plateau", "m", 1.8, (1.4, 2.2), POSITIVE, tex="R_p"),
        _angle(beta_b, "demi-écart des pieds", pi / 18, (3, 28), r"\beta_b", spread),
        _angle(beta_p, "demi-écart des têtes", pi / 18, (3, 28), r"\beta_p", spread),
        Parameter(hG, "hauteur de G sur le plateau", "m", 1, (0.2, 1.4), increment=0.05, tex="h"),
    ]


def _flight() -> list[Parameter]:
    accelerations = [(ax, "longitudinale", 3), (ay, "latérale", -1), (az, "verticale", 2)]
    rotations = [(p, "roulis", 0.2, 1), (q, "tangage", -0.3, 0.5), (r, "lacet", 0.25, -0.8)]
    return [
        Parameter(x, "avance de G", "m", 0.2, (-0.8, 0.8), increment=0.05),
        Parameter(y, "déport de G", "m", -0.1, (-0.8, 0.8), increment=0.05),
        Parameter(z, "altitude de G", "m", 3.3, (2.6, 3.8), increment=0.05),
        _angle(yaw, "lacet", 0.2, (-89, 89), r"\psi", Domain()),
        _angle(pitch, "tangage", 0.1, (-25, 25), r"\theta", Domain()),
        _angle(roll, "roulis", -0.15, (-25, 25), r"\varphi", Domain()),
        *(
            Parameter(a, f"accélération {name}", "m/s²", value, (-10, 10), tex=f"a_{a.name[1]}")
            for a, name, value in accelerations
        ),
        *(Parameter(w, f"vitesse de {name}", "rad/s", value, (-1, 1)) for w, name, value, _ in rotations),
        *(
            Parameter(dot(w), f"accélération de {name}", "rad/s²", value, (-4, 4), increment=0.1)
            for w, name, _, value in rotations
        ),
    ]


@cache
def _declaration() -> System:
    from ._stewart_platform_view import view  # which needs the symbols above

    attitude, needed = _dynamics()
    *each, largest = (sp.Piecewise((f, REGULAR), (sp.nan, True)) for f in (*FORCES, _largest(FORCES)))
    cleaned = sp.Piecewise((raw_det, abs(raw_det) > ROUNDING), (0, True))
    return System(
        name="stewart_platform",
        title="Simulateur de vol sur six vérins",
        parameters=[*_machine(), *_flight()],
        conditions=[Condition(z > hG, "Le plateau n'est plus au-dessus de la base : remontez-le.")],
        definitions=_geometry() | dict(zip(ATTITUDE, attitude, strict=True)) | {raw_det: _determinant()},
        solves=[Linear(FORCES, JACOBIAN.T, needed)],
        declared_results=[
            Result(lengths, "longueurs des vérins", "m", LENGTHS, tex=r"\ell_i"),
            Result(forces, "efforts des vérins", "N", tuple(each), shown_in="kN", tex="f_i"),
            Result(det_J, "déterminant", "m³", cleaned, tex=r"\det J"),
            Result(f_max, "plus grand effort", "N", largest, shown_in="kN", tex=r"\max |f_i|"),
            Result(l_max, "plus grande longueur", "m", _largest(LENGTHS), tex=r"\max\,\ell_i"),
        ],
        view=view(),
    )


def _largest(values: tuple[sp.Symbol, ...]) -> sp.Expr:
    return sp.Max(*map(abs, values), evaluate=False)
