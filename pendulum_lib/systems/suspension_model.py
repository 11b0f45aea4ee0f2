"""A car body on two springs and dampers, seen from the side, by several bond graphs that give one motion.

Y points down. Support 1, the front, is at `a` from G, and support 2 at `b` on the other side; theta > 0
lowers support 2. The compressions x1 = Y − a theta and x2 = Y + b theta are counted from the free lengths.
Angles are small, the wheels have no mass, and they stay on a fixed road even where F1 or F2 is negative.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph, Causality
from ..drawn import by_view
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

g, M, J, a, b, K1, K2, b1, b2, version, start = sp.symbols("g M J a b K1 K2 b1 b2 version start")
p, h, x1, x2, p1, p2 = STATES = sp.symbols("p h x1 x2 p1 p2")
Y, theta, Vy, omega, V1, V2, F1, F2 = sp.symbols("Y theta Vy omega V1 V2 F1 F2")
static_x, undamped_omega = sp.symbols("static_x undamped_omega")

STARTS = ("Ressorts détendus", "Avant enfoncé", "Arrière enfoncé")
PUSH = 0.1  # m, below the position of rest

BODY = """
    Se:M*g > 1:Vy > I(p):M
    1:omega > I(h):J"""
SUPPORTS = """
    1:V1 > C(x1):1/K1
    1:V1 > R:b1
    1:V2 > C(x2):1/K2
    1:V2 > R:b2"""
GRAPHS = {
    "multiport_TF": f"""{BODY}{SUPPORTS}
    T = [[1, -a], [1, b]]
    (1:Vy, 1:omega) > TF:T > (1:V1, 1:V2)
    """,
    "expanded": f"""{BODY}{SUPPORTS}
    1:Vy > 0:F1 > 1:V1
    0:F1 > TF:1/a > 1:omega
    1:Vy > 0:F2 > 1:V2
    1:omega > TF:b > 0:F2
    """,
    "inverse": f"""{BODY}{SUPPORTS}
    L = a + b
    1:V1 > TF:b/L > 0:F > 1:Vy
    1:V2 > TF:a/L > 0:F
    1:V1 > TF:-1/L > 0:Gamma > 1:omega
    1:V2 > TF:1/L > 0:Gamma
    """,
    "multiport_I": f"""{SUPPORTS}
    L = a + b
    T = [[1, -a], [1, b]]
    Mx = transpose(inverse(T))*diag(M, J)*inverse(T)
    Se:M*g*b/L > 1:V1
    Se:M*g*a/L > 1:V2
    (1:V1, 1:V2) > I(p1, p2):Mx
    """,
}
VERSIONS = {
    "TF multiport": "Première traduction : aucune boucle.",
    "TF simples": "Première traduction, développée : aucune boucle.",
    "Boucle A": "Seconde traduction : une boucle de gain −a/b.",
    "Boucle B": "Seconde traduction : une boucle de gain −b/a.",
    "Dérivée": "Seconde traduction, J en causalité dérivée : la boucle passe par les amortisseurs.",
    "I multiport": "Toute la caisse dans un seul élément I : aucune boucle.",
}


@takes(
    parameter(version, "graphe", "", (0, 5), options=tuple(VERSIONS)),
    parameter(start, "départ", "", (0, 2), options=STARTS),
    parameter(g, "pesanteur", "m/s²", (5, 12), POSITIVE, increment=0.01),
    parameter(M, "masse", "kg", (900, 1600), POSITIVE, increment=50),
    parameter(J, "inertie de tangage", "kg·m²", (600, 4000), POSITIVE, increment=20),
    parameter(a, "de G à l'avant", "m", (0.9, 1.5), POSITIVE, increment=0.05),
    parameter(b, "de G à l'arrière", "m", (1.1, 1.7), POSITIVE, increment=0.05),
    parameter(K1, "raideur avant", "N/m", (35e3, 80e3), POSITIVE, 1e3, shown_in="kN/m"),
    parameter(K2, "raideur arrière", "N/m", (35e3, 80e3), POSITIVE, 1e3, shown_in="kN/m"),
    parameter(b1, "amortisseur avant", "N·s/m", (500, 8000), NON_NEGATIVE, 100),
    parameter(b2, "amortisseur arrière", "N·s/m", (500, 8000), NON_NEGATIVE, 100),
)
def suspension(
    *,
    version: float = 0,
    start: float = 0,
    g: float = 9.81,
    M: float = 1200,
    J: float = 1800,
    a: float = 1.1,
    b: float = 1.5,
    K1: float = 50e3,
    K2: float = 45e3,
    b1: float = 3500,
    b2: float = 3000,
) -> System:
    """The plane suspension, whose `graphs` are "multiport_TF", "expanded", "inverse" and "multiport_I".

    The body starts still: on unloaded springs if `start` is 0; if it is 1 or 2, with that support 10 cm
    below its position of rest and the other at rest.

    `version` chooses the graph and the strokes that give the equations: 0 the multiport TF, 1 its single
    transformers, 2 and 3 the inverse relations with Vy fixing V1 or V2, 4 the same with I:J in derivative
    causality, 5 the multiport I.

    In a run: Y, theta, Vy, omega, x1, x2, V1, V2, F1, F2 (the supports' upward forces), and the momenta p, h
    (versions 0 to 4) or p1, p2 (version 5); the unused pair stays at zero. Results: static_x, undamped_omega.

    >>> suspension().results["static_x"].round(3)
    array([0.136, 0.111])
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    tex = {"Vy": "V_y", "Mx": "M_x"}
    graphs = {
        name: BondGraph.parse(text, partial(by_view, "suspension:positions", name), tex)
        for name, text in GRAPHS.items()
    }
    causalities = _causalities(graphs)
    rates = causalities[0].equations()
    rest = sp.solve([rates[each].subs({p: 0, h: 0}) for each in (p, h)], [x1, x2])

    def initial(x: sp.Symbol, support: int) -> sp.Expr:
        return sp.Piecewise((0, sp.Eq(start, 0)), (rest[x] + PUSH, sp.Eq(start, support)), (rest[x], True))

    return System(
        name="suspension",
        title="Suspension plane",
        graphs=graphs,
        parameters=parameters_of(suspension),
        conditions=[
            Condition(
                sp.Ne(version, 4) | (b2 > 0),
                "En causalité dérivée, l'amortisseur arrière calcule sa vitesse en divisant par b2 : "
                "donnez b2 > 0, ou changez de graphe.",
            )
        ],
        states=[
            State(p, "quantité de mouvement", "kg·m/s", 0, 1e3),
            State(h, "moment cinétique", "kg·m²/s", 0, 1e3),
            State(x1, "écrasement avant", "m", initial(x1, 1), shown_in="cm"),
            State(x2, "écrasement arrière", "m", initial(x2, 2), shown_in="cm"),
            State(p1, "moment de l'appui avant", "kg·m/s", 0, 1e3),
            State(p2, "moment de l'appui arrière", "kg·m/s", 0, 1e3),
        ],
        modes=[_mode(rank, causality) for rank, causality in enumerate(causalities)],
        # A graph that has a junction for one of these outputs replaces its formula.
        outputs=[
            Output(Y, "descente de G", "m", (b * x1 + a * x2) / (a + b), shown_in="cm"),
            Output(theta, "tangage", "rad", (x2 - x1) / (a + b), shown_in="°"),
            Output(Vy, "vitesse de G", "m/s", (b * V1 + a * V2) / (a + b), tex="V_y"),
            Output(omega, "vitesse de tangage", "rad/s", (V2 - V1) / (a + b)),
            Output(V1, "vitesse d'écrasement avant", "m/s"),
            Output(V2, "vitesse d'écrasement arrière", "m/s"),
            Output(F1, "effort avant", "N", K1 * x1 + b1 * V1, shown_in="kN"),
            Output(F2, "effort arrière", "N", K2 * x2 + b2 * V2, shown_in="kN"),
        ],
        declared_results=[
            Result(static_x, "écrasements au repos", "m", (rest[x1], rest[x2]), shown_in="cm"),
            Result(undamped_omega, "pulsations propres", "rad/s", _undamped_frequencies(rates)),
        ],
        view=partial(by_view, "suspension:view", causalities, (rest[x1], rest[x2])),
    )


def _causalities(graphs: dict[str, BondGraph]) -> list[Causality]:
    """One for each version. With the stroke of bond 8 beside its TF, 1:V1 gets its flow from Vy."""
    inverse = graphs["inverse"]
    return [
        graphs["multiport_TF"].causality(),
        graphs["expanded"].causality(),
        inverse.causality(strokes={8: "TF:b/L"}),
        inverse.causality(strokes={8: "1:V1"}),
        inverse.causality(derivative=["I:J"], strokes={8: "TF:b/L"}),
        graphs["multiport_I"].causality(),
    ]


def _mode(rank: int, causality: Causality) -> Mode:
    return Mode(
        dict.fromkeys(STATES, sp.S.Zero) | causality.equations(),
        name=f"version_{rank}",
        label=list(VERSIONS.values())[rank],
        definitions=causality.variables(),
        starts_if=sp.Eq(version, rank),
    )


def _undamped_frequencies(rates: dict[sp.Symbol, sp.Expr]) -> tuple[sp.Expr, ...]:
    """Without dampers, ẍ = −W x, and they are the square roots of the eigenvalues of W."""
    speeds, forces = sp.Matrix([rates[x1], rates[x2]]), sp.Matrix([rates[p], rates[h]])
    W = (-speeds.jacobian([p, h]) * forces.jacobian([x1, x2])).applyfunc(sp.factor)
    spread = sp.sqrt((W[0, 0] - W[1, 1]) ** 2 + 4 * W[0, 1] * W[1, 0])
    return tuple(sp.sqrt((W.trace() + sign * spread) / 2) for sign in (-1, 1))
