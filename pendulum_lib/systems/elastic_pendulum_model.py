"""A point mass on a massless spring that turns freely about a pivot, in a vertical plane.

x points to the right and y down, from the pivot, where the potential of gravity is zero. q is the stretch
of the spring, and F_r its tension. The graph integrates five states for an order of four: q − r is
constant, and the free length l0 enters only through q(0) = r(0) − l0 + q_error.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import POSITIVE, Condition, Event, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

g, m, K, l0, x0, y0, vx0, vy0, q_error = sp.symbols("g m K l0 x0 y0 vx0 vy0 q_error")
p_x, p_y, q, x, y, r, F_r, v_r = sp.symbols("p_x p_y q x y r F_r v_r")
energy, gap, length, omega_r, omega_theta, ratio = sp.symbols("energy gap length omega_r omega_theta ratio")

GRAPH = """
    1:v_x > I(p_x):m
    Se:m*g > 1:v_y > I(p_y):m
    1:v_x > MTF:x/r > 0:F_r
    1:v_y > MTF:y/r > 0:F_r
    0:F_r > 1:v_r > C(q):1/K
    x = integral(v_x)
    y = integral(v_y)
    r = sqrt(x**2 + y**2)
"""

r0 = sp.sqrt(x0**2 + y0**2)
# The moduli x/r and y/r have no limit at the pivot: the run ends this close to it.
NEAREST = l0 / 1000


@takes(
    parameter(g, "pesanteur", "m/s²", (5, 15), POSITIVE, increment=0.01),
    parameter(m, "masse", "kg", (0.5, 2), POSITIVE, increment=0.05),
    parameter(K, "raideur", "N/m", (15, 80), POSITIVE, increment=0.5),
    parameter(l0, "longueur à vide", "m", (0.7, 1.4), POSITIVE, increment=0.01),
    parameter(x0, "abscisse initiale", "m", (-0.9, 0.9), increment=0.01),
    parameter(y0, "profondeur initiale", "m", (0.6, 1.9), increment=0.01),
    parameter(vx0, "vitesse horizontale initiale", "m/s", (-2, 2), increment=0.1, tex="v_{x0}"),
    parameter(vy0, "vitesse verticale initiale", "m/s", (-2, 2), increment=0.1, tex="v_{y0}"),
    parameter(
        q_error,
        "erreur sur l'allongement initial",
        "m",
        (-0.3, 0.3),
        shown_in="cm",
        increment=0.01,
        tex=r"\delta",
    ),
)
def elastic_pendulum(
    *,
    g: float = 9.81,
    m: float = 1,
    K: float = 40,
    l0: float = 1,
    x0: float = 0.6,
    y0: float = 1.1,
    vx0: float = 0,
    vy0: float = 0,
    q_error: float = 0,
) -> System:
    """The pendulum of variable length, whose graph is `graphs["pendulum"]`.

    A q_error other than 0 makes the initial stretch inconsistent.
    In a run: p_x, p_y, q, x, y, r, F_r, energy, gap (q − r + l0), and the event reaches_pivot, which ends it.
    Results, for the consistent spring: length (at equilibrium), omega_r and omega_theta (small bounces and
    swings), and their ratio.

    >>> round(elastic_pendulum(m=1, g=10, K=30, l0=1).results["ratio"], 9)
    2.0
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "elastic_pendulum:positions"))
    return System(
        name="elastic_pendulum",
        title="Pendule de longueur variable",
        graphs={"pendulum": graph},
        parameters=parameters_of(elastic_pendulum),
        conditions=[Condition(r0 > NEAREST, "La masse ne peut pas partir du pivot : changez x0 ou y0.")],
        states=[
            State(p_x, "quantité de mouvement horizontale", "kg·m/s", m * vx0),
            State(p_y, "quantité de mouvement verticale", "kg·m/s", m * vy0),
            State(q, "allongement", "m", r0 - l0 + q_error, shown_in="cm"),
            State(x, "abscisse", "m", x0),
            State(y, "profondeur", "m", y0),
        ],
        modes=[
            Mode(
                graph.equations(),
                events=[
                    Event(
                        "reaches_pivot",
                        r - NEAREST,
                        direction=-1,
                        stops=True,
                        label="La masse atteint le pivot : le ressort n'a plus de direction.",
                    )
                ],
            )
        ],
        definitions=graph.variables(),
        outputs=[
            Output(r, "longueur du ressort", "m", sp.sqrt(x**2 + y**2)),
            Output(F_r, "tension du ressort", "N"),
            Output(energy, "énergie mécanique", "J", graph.energy() - m * g * y, tex="E"),
            Output(gap, "écart entre les deux allongements", "m", q - r + l0, shown_in="cm", tex="q-(r-l_0)"),
        ],
        declared_results=[
            Result(length, "longueur à l'équilibre", "m", l0 + m * g / K, tex="l_e"),
            Result(omega_r, "pulsation du rebond", "rad/s", sp.sqrt(K / m)),
            Result(omega_theta, "pulsation du balancement", "rad/s", sp.sqrt(g / length)),
            Result(ratio, "rapport des pulsations", "", omega_r / omega_theta, tex=r"\omega_r/\omega_\theta"),
        ],
        view=partial(by_view, "elastic_pendulum:view", graph),
    )
