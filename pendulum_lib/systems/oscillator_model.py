"""A mass on a spring and a damper, pulled by a constant force from t = 0.

x is the stretch of the spring, counted in the direction of the force.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

F, m, K, b, x0, x, p, v, energy, omega0, xi = sp.symbols("F m K b x0 x p v energy omega0 xi")

GRAPH = """
    Se:F > 1:v > I(p):m
    1:v > C(x):1/K
    1:v > R:b
"""


@takes(
    parameter(F, "force", "N", (0, 15), increment=0.5),
    parameter(m, "masse", "kg", (0.5, 5), POSITIVE, increment=0.1),
    parameter(K, "raideur", "N/m", (30, 150), POSITIVE, increment=5),
    parameter(b, "amortissement", "N·s/m", (0, 30), NON_NEGATIVE, increment=0.5),
    parameter(x0, "allongement initial", "m", (-0.2, 0.5), shown_in="cm", increment=0.01),
)
def oscillator(*, F: float = 10, m: float = 2, K: float = 50, b: float = 2, x0: float = 0) -> System:
    """The mass, spring and damper of the first chapter on bond graphs, whose graph is `graphs["oscillator"]`.

    In a run: p, x, v, energy. Results: omega0, xi (the damping ratio).

    >>> oscillator(m=1, K=4).results["omega0"]
    2.0
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "oscillator:positions"))
    A = graph.state_space().A
    return System(
        name="oscillator",
        title="Masse, ressort et amortisseur",
        graphs={"oscillator": graph},
        parameters=parameters_of(oscillator),
        states=[
            State(p, "quantité de mouvement", "kg·m/s", 0),
            State(x, "allongement", "m", x0, shown_in="cm"),
        ],
        modes=[Mode(graph.equations())],
        definitions=graph.variables(),
        outputs=[
            Output(v, "vitesse", "m/s"),
            Output(energy, "énergie stockée", "J", graph.energy(), tex="E"),
        ],
        declared_results=[
            Result(omega0, "pulsation propre", "rad/s", sp.sqrt(A.det())),
            Result(xi, "taux d'amortissement", "", -A.trace() / (2 * omega0)),
        ],
        view=partial(by_view, "oscillator:view", graph),
    )
