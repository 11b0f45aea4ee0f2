"""A coned railway wheelset, tied by springs to a frame that runs straight at the speed V.

x is forward, y to the left and z up; psi is the yaw about z. The contacts are 2e apart, and the left wheel
rolls on the radius r0 + conicity·y. Kalker's coefficients f11 and f22 are for one wheel, the stiffnesses for
the whole wheelset. The model is linear, and has no flange.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, dot, force, inertia, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Result, State, System, t
from ._signature import parameter, parameters_of, takes

m, J, e, r0, conicity, f11, f22, ky, kpsi, V, y0 = sp.symbols("m J e r0 conicity f11 f22 ky kpsi V y0")
y, psi, Tx, Ty = sp.symbols("y psi Tx Ty")
klingel_omega, growth_rate = sp.symbols("klingel_omega growth_rate")
y_dot, psi_dot = dot(y), dot(psi)

SPEEDS = (5, 100)  # the lateral mode decays at 2 f22/(m V), which makes slower runs stiff
LATERAL, YAW = 2 * f22, 2 * f11 * e**2  # over V, the damping that creep gives to each motion
KAPPA = sp.sqrt(conicity / (e * r0))


@takes(
    parameter(m, "masse de l'essieu", "kg", (800, 2500), POSITIVE, increment=50),
    parameter(J, "moment d'inertie en lacet", "kg·m²", (400, 1500), POSITIVE, increment=50),
    parameter(e, "demi-écartement des contacts", "m", (0.5, 0.9), POSITIVE),
    parameter(r0, "rayon de roulement", "m", (0.3, 0.6), POSITIVE),
    parameter(conicity, "conicité", "", (0.03, 0.3), POSITIVE, increment=0.01, tex=r"\gamma_0"),
    parameter(f11, "coefficient de Kalker longitudinal", "N", (2e6, 2e7), POSITIVE, shown_in="MN"),
    parameter(f22, "coefficient de Kalker latéral", "N", (2e6, 2e7), POSITIVE, shown_in="MN"),
    parameter(ky, "raideur latérale", "N/m", (0, 3e6), NON_NEGATIVE, 5e4, shown_in="MN/m", tex="k_y"),
    parameter(
        kpsi, "raideur en lacet", "N·m/rad", (0, 3e6), NON_NEGATIVE, 5e4, shown_in="MN·m/rad", tex=r"k_\psi"
    ),
    parameter(V, "vitesse du train", "m/s", SPEEDS, POSITIVE, increment=1 / 3.6, shown_in="km/h"),
    parameter(y0, "écart initial", "m", (0.0005, 0.005), increment=0.0001, shown_in="mm"),
)
def wheelset(
    *,
    m: float = 1500,
    J: float = 800,
    e: float = 0.75,
    r0: float = 0.46,
    conicity: float = 0.1,
    f11: float = 1e7,
    f22: float = 9e6,
    ky: float = 1e6,
    kpsi: float = 1.5e6,
    V: float = 40,
    y0: float = 0.002,
) -> System:
    """The wheelset of problem 3.3.

    In a run: y, psi, y_dot, psi_dot, and the creep forces Tx and Ty on the left wheel.
    Results: klingel_wavelength, klingel_omega, critical_speed (NaN if it is stable at every speed),
    critical_omega, growth_rate (the largest real part of a pole), poles_real and poles_imag.

    >>> round(wheelset().results["critical_speed"], 2)
    65.2
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    accelerations, forces = _motion()
    return System(
        name="wheelset",
        title="Lacet d'un essieu ferroviaire",
        parameters=parameters_of(wheelset),
        states=[
            State(y, "déplacement latéral", "m", y0, 1e-3, shown_in="mm"),
            State(psi, "angle de lacet", "rad", 0, 1e-3, shown_in="mrad"),
            State(y_dot, "vitesse latérale", "m/s", 0, 0.1),
            State(psi_dot, "vitesse de lacet", "rad/s", 0, 0.1),
        ],
        modes=[Mode({y: y_dot, psi: psi_dot, y_dot: accelerations[0], psi_dot: accelerations[1]})],
        outputs=[
            Output(Tx, "effort longitudinal sur la roue gauche", "N", forces[0], tex="T_x"),
            Output(Ty, "effort latéral sur chaque roue", "N", forces[1], tex="T_y"),
        ],
        definitions=poles(V, "now"),
        declared_results=_results(),
        view=partial(by_view, "wheelset:view"),
    )


def _motion() -> tuple[list[sp.Expr], list[sp.Expr]]:
    """The accelerations of y and psi, and the two creep forces on the left wheel."""
    R0 = Galilean(y, psi)
    B1 = R0.turned("1", psi, R0.z)
    G = R0.O.locatenew("G", V * t * R0.x + y * R0.y)
    axle = Solid("1", R0.turned("spin", V * t / r0, B1.y), G, m, inertia(J, sp.Symbol("J_axle"), J), B1)
    actions, creep = [force(G, -ky * y * R0.y), couple(G, -kpsi * psi * R0.z)], {}
    for side in (1, -1):
        contact = G.locatenew("I", side * e * B1.y - (r0 + side * conicity * y) * B1.z)
        sliding = R0.kinematic(axle).at(contact).moment
        creep[side] = [_linearised(-f * sliding.dot(axis) / V) for f, axis in ((f11, B1.x), (f22, B1.y))]
        actions.append(force(contact, creep[side][0] * B1.x + creep[side][1] * B1.y))
    balance = R0.pfd([axle], actions)
    pfd = [sp.Eq(q.lhs, _linearised(q.rhs)) for q in (balance.resultant(R0.y), balance.moment(G, R0.z))]
    return list(solve(pfd, [dot(y_dot), dot(psi_dot)]).values()), creep[1]


def _linearised(expression: sp.Expr) -> sp.Expr:
    """To first order about centred running, where the expression vanishes."""
    centred = dict.fromkeys((y, psi, y_dot, psi_dot), 0)
    return sum(expression.diff(small).subs(centred) * small for small in centred)


def poles(speed: sp.Expr, tag: str) -> dict[sp.Symbol, sp.Expr]:
    """Definitions of the poles re0_tag + i im0_tag to re3_tag + i im3_tag, the slow pair first.

    Ferrari's method splits the characteristic polynomial into (s² + p s + q)(s² + P s + Q).
    """
    steps: dict[sp.Symbol, sp.Expr] = {}

    def named(name: str, value: sp.Expr) -> sp.Symbol:
        steps[symbol := sp.Symbol(f"{name}_{tag}")] = value
        return symbol

    a, b = named("a", LATERAL / (m * speed)), named("b", YAW / (J * speed))
    c3, c2 = named("c3", a + b), named("c2", a * b + ky / m + kpsi / J)
    c1, c0 = (
        named("c1", a * kpsi / J + b * ky / m),
        named("c0", (ky * kpsi + LATERAL * YAW * KAPPA**2) / (m * J)),
    )
    # q + Q is the largest root of the resolvent cubic, which a shift turns into z³ − 3 h z − 2 k.
    linear, constant = c1 * c3 - 4 * c0, c1**2 + c0 * c3**2 - 4 * c0 * c2
    h, k = named("h", c2**2 / 9 - linear / 3), named("k", c2**3 / 27 - c2 * linear / 6 + constant / 2)
    gap = named("gap", k**2 - h**3)
    root = named("root", sp.sqrt(abs(gap)))
    cardano = named("cardano", sp.Piecewise((1, k >= 0), (-1, True)) * (abs(k) + root) ** sp.Rational(1, 3))
    viete = 2 * sp.sqrt(abs(h)) * sp.cos(sp.atan2(root, k) / 3)
    total = named("total", c2 / 3 + sp.Piecewise((cardano + h / cardano, gap > 0), (viete, True)))
    Q = named("Q", total / 2 + sp.sqrt(total**2 / 4 - c0))
    q = named("q", c0 / Q)
    p = named("p", (c1 - c3 * q) / (Q - q))
    for pair, (half, product) in enumerate([(p / 2, q), ((c3 - p) / 2, Q)]):
        spread = named(f"spread{pair}", half**2 - product)
        for i, sign in enumerate((1, -1), start=2 * pair):
            named(f"re{i}", -half + sign * sp.sqrt((abs(spread) + spread) / 2))
            named(f"im{i}", sign * sp.sqrt((abs(spread) - spread) / 2))
    return steps


def _results() -> list[Result]:
    wavelength, V_c, omega_c = sp.symbols("klingel_wavelength critical_speed critical_omega")
    real, imaginary = sp.symbols("re:4_now"), sp.symbols("im:4_now")
    weight = LATERAL * J + YAW * m
    threshold = omega_c / sp.sqrt(KAPPA**2 - ((J * ky - m * kpsi) / weight) ** 2)
    pulsation = sp.sqrt((LATERAL * kpsi + YAW * ky) / weight)
    return [
        Result(wavelength, "longueur d'onde de Klingel", "m", 2 * sp.pi / KAPPA, tex="L_K"),
        Result(klingel_omega, "pulsation de Klingel", "rad/s", KAPPA * V, tex=r"\omega_K"),
        Result(V_c, "vitesse critique", "m/s", threshold, shown_in="km/h", tex="V_c"),
        Result(omega_c, "pulsation critique", "rad/s", pulsation, tex=r"\omega_c"),
        Result(growth_rate, "taux de croissance", "1/s", sp.Max(*real[::2]), tex=r"\mathrm{Re}\,p"),
        Result(sp.Symbol("poles_real"), "parties réelles des pôles", "1/s", real),
        Result(sp.Symbol("poles_imag"), "parties imaginaires des pôles", "rad/s", imaginary),
    ]
