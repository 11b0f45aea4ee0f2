"""A car that brakes in a straight line, and the load that passes from its rear axle to its front one.

It moves towards +x, with y up, and gamma > 0 slows it. G is at `a` behind the front contact A and at `h`
above the road. Loads are per axle. They are those that the deceleration would need, even past `gamma_max`:
a negative N_rear means that the rear lifts. Pitch, the inertia of the wheels and the air are neglected.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Result, System
from ._signature import parameter, parameters_of, takes

g, M, L, a, h, gamma, f = sp.symbols("g M L a h gamma f")
N_front, N_rear, T, transfer, front_share = sp.symbols("N_front N_rear T transfer front_share")
gamma_grip, gamma_rear_lift, gamma_max = sp.symbols("gamma_grip gamma_rear_lift gamma_max")
HARDEST = 14  # m/s², the end of the slider and of the plots


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
    parameter(M, "masse", "kg", (600, 3000), POSITIVE, increment=50),
    parameter(L, "empattement", "m", (2.2, 3.4), POSITIVE, increment=0.05),
    parameter(a, "recul de G", "m", (0.6, 2), POSITIVE, increment=0.05),
    parameter(h, "hauteur de G", "m", (0.35, 1.2), POSITIVE, increment=0.05),
    parameter(gamma, "décélération", "m/s²", (0, HARDEST), NON_NEGATIVE, increment=0.1),
    parameter(f, "coefficient d'adhérence", "", (0.1, 1.3), NON_NEGATIVE, increment=0.05),
)
def braking_car(
    *,
    g: float = 9.81,
    M: float = 1400,
    L: float = 2.7,
    a: float = 1.15,
    h: float = 0.55,
    gamma: float = 8,
    f: float = 0.9,
) -> System:
    """The car of exercise 3.6.

    Results: N_front, N_rear, T (braking force), transfer, front_share, gamma_grip, gamma_rear_lift,
    gamma_max.

    >>> round(braking_car().results["transfer"])
    2281
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    road = _road_actions()
    shifted = sp.expand(road[N_front] - road[N_front].subs(gamma, 0))
    lift_off = solve([road[N_rear]], [gamma])[gamma]
    return System(
        name="braking_car",
        title="Voiture au freinage",
        parameters=parameters_of(braking_car),
        conditions=[Condition(a < L, "Le centre d'inertie n'est plus entre les deux essieux : avancez-le.")],
        declared_results=[
            Result(N_front, "charge avant", "N", road[N_front], shown_in="kN", tex=r"N_{\mathrm{av}}"),
            Result(N_rear, "charge arrière", "N", road[N_rear], shown_in="kN", tex=r"N_{\mathrm{ar}}"),
            Result(T, "effort de freinage", "N", road[T], shown_in="kN"),
            Result(transfer, "transfert de charge", "N", shifted, shown_in="kN", tex=r"\Delta N"),
            Result(front_share, "part de l'avant", "", N_front / (M * g), shown_in="%", tex="k"),
            Result(gamma_grip, "limite d'adhérence", "m/s²", f * g, tex=r"\gamma_{\mathrm{adh}}"),
            Result(gamma_rear_lift, "limite de soulèvement", "m/s²", lift_off, tex=r"\gamma_{\mathrm{soul}}"),
            Result(
                gamma_max,
                "décélération maximale",
                "m/s²",
                sp.Min(gamma_grip, gamma_rear_lift),
                tex=r"\gamma_{\mathrm{max}}",
            ),
        ],
        view=partial(by_view, "braking_car:view", road),
    )


def _road_actions() -> dict[sp.Symbol, sp.Expr]:
    x = sp.Symbol("x")
    R0 = Galilean(x)
    A = R0.O.locatenew("A", x * R0.x)
    car = Solid("1", R0.basis, A.locatenew("G", -a * R0.x + h * R0.y), M)
    # Both braking forces lie along the road, so only their sum T enters the equations.
    road = [force(A, N_front * R0.y - T * R0.x), force(A.locatenew("B", -L * R0.x), N_rear * R0.y)]
    balance = R0.pfd([car], [car.weight(-g * R0.y), *road])
    pfd = [balance.resultant(R0.x), balance.resultant(R0.y), balance.moment(A, R0.z)]
    return solve([equation.subs(dot(dot(x)), -gamma) for equation in pfd], [N_front, N_rear, T])
