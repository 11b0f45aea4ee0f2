"""A solid cylinder released from rest on a slope, where it rolls or slips.

x runs down the slope and y along its outward normal, so the cylinder turns about −z: its angle phi and
its rate omega count positive when it rolls downhill. The friction T counts positive uphill.
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, inertia, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Domain, Mode, Result, State, System
from ._signature import parameter, parameters_of, takes

g, m, R, fs, fk, alpha = sp.symbols("g m R fs fk alpha")
x, phi, omega, omega_dot, T, N, alpha_limit = sp.symbols("x phi omega omega_dot T N alpha_limit")
x_dot, x_ddot = dot(x), dot(dot(x))

ROLLS = alpha <= alpha_limit


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
    parameter(m, "masse", "kg", (0.5, 10), POSITIVE, increment=0.5),
    parameter(R, "rayon", "m", (0.05, 0.3), POSITIVE, shown_in="cm", increment=0.01),
    parameter(fs, "coefficient d'adhérence", "", (0, 0.8), NON_NEGATIVE, increment=0.01, tex="f_s"),
    parameter(fk, "coefficient de glissement", "", (0, 0.8), NON_NEGATIVE, increment=0.01, tex="f_k"),
    parameter(alpha, "pente", "rad", (pi / 36, 7 * pi / 18), Domain(0, pi / 2), pi / 180, shown_in="°"),
)
def rolling_cylinder(
    *, g: float = 9.81, m: float = 2, R: float = 0.1, fs: float = 0.3, fk: float = 0.25, alpha: float = pi / 6
) -> System:
    """The cylinder of exercise 3.3.

    In a run: x, x_dot, phi, omega. Results: x_ddot, omega_dot, T, N, alpha_limit.

    >>> round(rolling_cylinder().results["x_ddot"], 6)
    3.27
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    R0 = Galilean(x, phi)
    G = R0.O.locatenew("G", x * R0.x + R * R0.y)
    contact = G.locatenew("I", -R * R0.y)
    J = m * R**2 / 2
    cylinder = Solid("1", R0.turned("1", -phi, R0.z), G, m, inertia(0, 0, J))
    weight = cylinder.weight(g * (sp.sin(alpha) * R0.x - sp.cos(alpha) * R0.y))
    balance = R0.pfd([cylinder], [weight, force(contact, -T * R0.x + N * R0.y)])
    pfd = [balance.resultant(R0.x), balance.resultant(R0.y), balance.moment(G, R0.z)]
    sliding_rate = R0.derivative(R0.kinematic(cylinder).at(contact).moment).dot(R0.x)
    unknowns = [x_ddot, dot(dot(phi)), T, N]
    rolling, slipping = (solve([*pfd, law], unknowns) for law in (sliding_rate, T - fk * N))
    either = {name: sp.Piecewise((rolling[name], ROLLS), (slipping[name], True)) for name in unknowns}
    # Rolling needs T/N, which is proportional to tan α, to stay under fs.
    limit = sp.atan(fs * sp.simplify(sp.tan(alpha) * rolling[N] / rolling[T]))

    return System(
        name="rolling_cylinder",
        title="Cylindre sur un plan incliné",
        parameters=parameters_of(rolling_cylinder),
        conditions=[
            Condition(fk <= fs, "Le coefficient de glissement dépasse celui d'adhérence : diminuez-le.")
        ],
        states=[
            State(x, "distance parcourue", "m", 0),
            State(x_dot, "vitesse de G", "m/s", 0),
            State(phi, "angle de rotation", "rad", 0),
            State(omega, "vitesse de rotation", "rad/s", 0),
        ],
        modes=[Mode({x: x_dot, x_dot: x_ddot, phi: omega, omega: omega_dot})],
        declared_results=[
            Result(x_ddot, "accélération de G", "m/s²", either[x_ddot]),
            Result(omega_dot, "accélération angulaire", "rad/s²", either[dot(dot(phi))]),
            Result(T, "effort tangentiel", "N", either[T]),
            Result(N, "effort normal", "N", either[N]),
            Result(alpha_limit, "pente limite", "rad", limit, shown_in="°", tex=r"\alpha_{\mathrm{lim}}"),
        ],
        view=partial(by_view, "rolling_cylinder:view", sp.simplify(rolling[T] / rolling[N])),
    )
