"""A flight simulator's cabin on six massless jacks: their forces, for one pose and one manoeuvre.

z is up, and the attitude is Rz(yaw) Ry(pitch) Rx(roll). The position and the acceleration of G are in fixed
axes; the rotation (p, q, r) and its rate are in the cabin's. A force is positive when the jack pushes.
J gives the jacks' rates from (V(G), Ω), both in fixed axes.
"""

from functools import cache, partial
from itertools import combinations
from math import pi, radians

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, inertia
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Domain, Linear, Result, System
from ._signature import Described, parameter, parameters_of, takes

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


def _angle(symbol: sp.Symbol, label: str, degrees: tuple[int, int], tex: str, **options: Domain) -> Described:
    slider = (radians(degrees[0]), radians(degrees[1]))
    return parameter(symbol, label, "rad", slider, increment=pi / 180, shown_in="°", tex=tex, **options)


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), NON_NEGATIVE, increment=0.01),
    parameter(M, "masse de la cabine", "kg", (1000, 5000), POSITIVE, increment=100),
    parameter(Ix, "inertie de roulis", "kg·m²", (2500, 5000), POSITIVE, tex="A"),
    parameter(Iy, "inertie de tangage", "kg·m²", (2500, 5000), POSITIVE, tex="B"),
    parameter(Iz, "inertie de lacet", "kg·m²", (2500, 5000), POSITIVE, tex="C"),
    parameter(Rb, "rayon de la base", "m", (2, 3), POSITIVE, tex="R_b"),
    parameter(Rp, "rayon du plateau", "m", (1.4, 2.2), POSITIVE, tex="R_p"),
    _angle(beta_b, "demi-écart des pieds", (3, 28), r"\beta_b", domain=Domain(0, pi / 3)),
    _angle(beta_p, "demi-écart des têtes", (3, 28), r"\beta_p", domain=Domain(0, pi / 3)),
    parameter(hG, "hauteur de G sur le plateau", "m", (0.2, 1.4), increment=0.05, tex="h"),
    parameter(x, "avance de G", "m", (-0.8, 0.8), increment=0.05),
    parameter(y, "déport de G", "m", (-0.8, 0.8), increment=0.05),
    parameter(z, "altitude de G", "m", (2.6, 3.8), increment=0.05),
    _angle(yaw, "lacet", (-89, 89), r"\psi"),
    _angle(pitch, "tangage", (-25, 25), r"\theta"),
    _angle(roll, "roulis", (-25, 25), r"\varphi"),
    parameter(ax, "accélération longitudinale", "m/s²", (-10, 10), tex="a_x"),
    parameter(ay, "accélération latérale", "m/s²", (-10, 10), tex="a_y"),
    parameter(az, "accélération verticale", "m/s²", (-10, 10), tex="a_z"),
    parameter(p, "vitesse de roulis", "rad/s", (-1, 1)),
    parameter(q, "vitesse de tangage", "rad/s", (-1, 1)),
    parameter(r, "vitesse de lacet", "rad/s", (-1, 1)),
    parameter(dot(p), "accélération de roulis", "rad/s²", (-4, 4), increment=0.1),
    parameter(dot(q), "accélération de tangage", "rad/s²", (-4, 4), increment=0.1),
    parameter(dot(r), "accélération de lacet", "rad/s²", (-4, 4), increment=0.1),
)
def stewart_platform(
    *,
    g: float = 9.81,
    M: float = 2500,
    Ix: float = 3000,
    Iy: float = 4000,
    Iz: float = 4500,
    Rb: float = 2.5,
    Rp: float = 1.8,
    beta_b: float = pi / 18,
    beta_p: float = pi / 18,
    hG: float = 1,
    x: float = 0.2,
    y: float = -0.1,
    z: float = 3.3,
    yaw: float = 0.2,
    pitch: float = 0.1,
    roll: float = -0.15,
    ax: float = 3,
    ay: float = -1,
    az: float = 2,
    p: float = 0.2,
    q: float = -0.3,
    r: float = 0.25,
    p_dot: float = 1,
    q_dot: float = 0.5,
    r_dot: float = -0.8,
) -> System:
    """The flight simulator of problem 3.2. It has no state.

    Results: six lengths, six forces (NaN at a singular pose), det_J, and the largest sizes f_max and l_max.

    >>> round(stewart_platform().results["f_max"])
    13862
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    attitude, needed = _dynamics()
    *each, largest = (sp.Piecewise((f, REGULAR), (sp.nan, True)) for f in (*FORCES, _largest(FORCES)))
    cleaned = sp.Piecewise((raw_det, abs(raw_det) > ROUNDING), (0, True))
    return System(
        name="stewart_platform",
        title="Simulateur de vol sur six vérins",
        parameters=parameters_of(stewart_platform),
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
        view=partial(by_view, "stewart_platform:view"),
    )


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


def _largest(values: tuple[sp.Symbol, ...]) -> sp.Expr:
    return sp.Max(*map(abs, values), evaluate=False)
