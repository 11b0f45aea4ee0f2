"""A counterbalance forklift, and the load that tips it forward.

It moves towards +x, with y up. From the front contact A, the truck's centre is `b` behind and `h` high, the
load's `d` ahead and `hc` high. gamma > 0 brakes, and lift > 0 accelerates the load upward. The axle loads
are those of a truck that stays level: a negative N_rear means that it tips.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Result, System
from ._signature import parameter, parameters_of, takes

g, M, L, b, d, h, hc, mc, gamma, lift = sp.symbols("g M L b d h hc mc gamma lift")
N_front, N_rear, T = sp.symbols("N_front N_rear T")
mc_max, mc_static, mc_braking = sp.symbols("mc_max mc_static mc_braking")
REACH, HEIGHT = (0.7, 1.6), (0.6, 4)  # of the sliders and of the charts


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
    parameter(M, "masse du chariot", "kg", (2000, 5000), POSITIVE, increment=100),
    parameter(L, "empattement", "m", (1.3, 2), POSITIVE, increment=0.05),
    parameter(b, "recul de G", "m", (0.5, 1.2), POSITIVE, increment=0.05),
    parameter(h, "hauteur de G", "m", (0.4, 1.1), POSITIVE, increment=0.05),
    parameter(mc, "charge", "kg", (0, 4000), NON_NEGATIVE, increment=50, tex="m_c"),
    parameter(d, "portée", "m", REACH, POSITIVE, increment=0.05),
    parameter(hc, "hauteur de la charge", "m", HEIGHT, NON_NEGATIVE, increment=0.1, tex="h_c"),
    parameter(gamma, "décélération", "m/s²", (0, 4), increment=0.1),
    parameter(lift, "accélération de levage", "m/s²", (-2, 2), increment=0.1, tex="a_c"),
)
def forklift(
    *,
    g: float = 9.81,
    M: float = 3500,
    L: float = 1.6,
    b: float = 0.8,
    h: float = 0.7,
    mc: float = 1200,
    d: float = 0.9,
    hc: float = 3,
    gamma: float = 2,
    lift: float = 0.5,
) -> System:
    """The forklift of exercise 3.9.

    Results: N_front, N_rear, T, and the tipping load: mc_max, mc_braking (with no lift), mc_static (at
    rest). It is negative when braking would tip even the empty truck.

    >>> round(forklift(lift=0).results["mc_max"])
    1522
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    floor = _floor_actions()
    limit = solve([floor[N_rear]], [mc])[mc]
    braking, static = limit.subs(lift, 0), limit.subs({lift: 0, gamma: 0})
    return System(
        name="forklift",
        title="Chariot élévateur",
        parameters=parameters_of(forklift),
        conditions=[
            Condition(b < L, "Le centre d'inertie du chariot n'est plus entre ses essieux : avancez-le."),
            Condition(
                lift > -g, "Les fourches descendent plus vite que la charge ne tombe : ralentissez-les."
            ),
            Condition(
                (g + lift) * d + gamma * hc > 0,
                "La charge ne tend plus à basculer le chariot en avant : accélérez moins.",
            ),
        ],
        declared_results=[
            Result(N_front, "appui avant", "N", floor[N_front], shown_in="kN", tex=r"N_{\mathrm{av}}"),
            Result(N_rear, "appui arrière", "N", floor[N_rear], shown_in="kN", tex=r"N_{\mathrm{ar}}"),
            Result(T, "effort de freinage", "N", floor[T], shown_in="kN"),
            Result(mc_static, "limite statique", "kg", static, tex=r"m_{c,\mathrm{stat}}"),
            Result(mc_braking, "limite au freinage seul", "kg", braking, tex=r"m_{c,\mathrm{fr}}"),
            Result(mc_max, "limite dynamique", "kg", limit, tex=r"m_{c,\mathrm{max}}"),
        ],
        view=partial(by_view, "forklift:view", limit),
    )


def _floor_actions() -> dict[sp.Symbol, sp.Expr]:
    x, y = sp.symbols("x y")
    R0 = Galilean(x, y)
    A = R0.O.locatenew("A", x * R0.x)
    solids = [
        Solid("1", R0.basis, A.locatenew("G", -b * R0.x + h * R0.y), M),
        Solid("2", R0.basis, A.locatenew("C", d * R0.x + y * R0.y), mc),
    ]
    floor = [force(A, N_front * R0.y - T * R0.x), force(A.locatenew("B", -L * R0.x), N_rear * R0.y)]
    balance = R0.pfd(solids, [*(solid.weight(-g * R0.y) for solid in solids), *floor])
    pfd = [balance.resultant(R0.x), balance.resultant(R0.y), balance.moment(A, R0.z)]
    motion = {dot(dot(x)): -gamma, dot(dot(y)): lift, y: hc}
    return solve([equation.subs(motion) for equation in pfd], [N_front, N_rear, T])
