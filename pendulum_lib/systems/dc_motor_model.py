"""A permanent-magnet DC motor that lifts a load on a drum, switched on at t = 0.

The current i, the speed omega and the height z count positive when the load rises. The rope stays taut, so
the load's mass depends on the rotor's inertia: its store is in derivative causality.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

U, R, L, k, J, b, r, m, g = sp.symbols("U R L k J b r m g")
phi, h, z, i, omega, v, omega_end, i_end = sp.symbols("phi h z i omega v omega_end i_end")

GRAPH = """
    Se:U > 1:i > I(phi):L
    1:i > R:R
    1:i > GY:k > 1:omega > I(h):J
    1:omega > R:b
    1:omega > TF:r > 1:v > I:m
    1:v > Se:m*g
    z = integral(v)
"""


@takes(
    parameter(U, "tension", "V", (0, 24), increment=0.5),
    parameter(m, "masse de la charge", "kg", (0.5, 12), POSITIVE, increment=0.5),
    parameter(R, "résistance", "Ω", (1, 4), POSITIVE, increment=0.1),
    parameter(L, "inductance", "H", (0.01, 0.2), POSITIVE, shown_in="mH", increment=0.01),
    parameter(k, "constante de couple", "N·m/A", (0.3, 1), POSITIVE, increment=0.05),
    parameter(J, "inertie du rotor", "kg·m²", (0.002, 0.04), POSITIVE, increment=0.002),
    parameter(b, "frottement", "N·m·s", (0, 0.1), NON_NEGATIVE, increment=0.005),
    parameter(r, "rayon du tambour", "m", (0.02, 0.06), POSITIVE, shown_in="cm", increment=0.005),
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE, increment=0.01),
)
def dc_motor(
    *,
    U: float = 12,
    m: float = 4,
    R: float = 2,
    L: float = 0.05,
    k: float = 0.5,
    J: float = 0.01,
    b: float = 0.01,
    r: float = 0.04,
    g: float = 9.81,
) -> System:
    """The winch of the first chapter on bond graphs, whose graph is `graphs["winch"]`.

    In a run: phi (L i), h (J omega), z, i, omega, v. Results: omega_end and i_end, in the steady state.

    >>> round(dc_motor(m=1e-9, b=0, U=12, k=0.5).results["omega_end"], 6)
    24.0
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "dc_motor:positions"))
    rates, signals = graph.equations(), graph.variables()
    steady = sp.solve([rates[phi], rates[h]], [phi, h])
    return System(
        name="dc_motor",
        title="Treuil à moteur à courant continu",
        graphs={"winch": graph},
        parameters=parameters_of(dc_motor),
        states=[
            State(phi, "flux magnétique", "Wb", 0),
            State(h, "moment cinétique du rotor", "kg·m²/s", 0),
            State(z, "hauteur de la charge", "m", 0, shown_in="cm"),
        ],
        modes=[Mode(rates)],
        definitions=signals,
        outputs=[
            Output(i, "courant", "A"),
            Output(omega, "vitesse de rotation", "rad/s"),
            Output(v, "vitesse de la charge", "m/s"),
        ],
        declared_results=[
            Result(
                omega_end, "vitesse finale", "rad/s", signals[omega].xreplace(steady), tex=r"\omega_\infty"
            ),
            Result(i_end, "courant final", "A", signals[i].xreplace(steady), tex=r"i_\infty"),
        ],
        view=partial(by_view, "dc_motor:view", graph),
    )
