"""A plane capacitor whose upper plate hangs from a spring and a damper, fed through a resistor from t = 0.

x is the gap, and x0 its value at rest with no charge; s = x − x0 and v count positive when it opens. F is the
effort on the capacitor's mechanical port: the force that would hold the plate, attracted by −F. The field
is uniform, and the weight is part of x0. The run ends if the plate reaches the stop, at a fifth of x0.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import NON_NEGATIVE, POSITIVE, Event, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

epsilon, S, x0, m, k, b, R, U, charged = sp.symbols("epsilon S x0 m k b R U charged")
q, x, p, s, i, v, u, F, energy = sp.symbols("q x p s i v u F energy")
pull_in_gap, pull_in_voltage, equilibrium_gap = sp.symbols("pull_in_gap pull_in_voltage equilibrium_gap")

GRAPH = """
    E(q, x) = q**2*x/(2*epsilon*S)
    Se:U > 1:i > R:R
    1:i > C:E
    1:v > C:E
    1:v > I(p):m
    1:v > C(s):1/k
    1:v > R:b
"""
ELECTRICAL_PORT, MECHANICAL_PORT = 3, 4
STOP = sp.Rational(1, 5)


@takes(
    parameter(U, "tension", "V", (0, 350), NON_NEGATIVE, increment=1),
    parameter(b, "amortissement", "N·s/m", (0, 3), NON_NEGATIVE, increment=0.1),
    parameter(k, "raideur", "N/m", (100, 400), POSITIVE, increment=10),
    parameter(m, "masse de l'armature", "kg", (0.002, 0.02), POSITIVE, 0.001, shown_in="g"),
    # Below a megohm, the circuit is so much faster than the plate that the equations become stiff.
    parameter(R, "résistance", "Ω", (1e6, 1e8), POSITIVE, 1e6, shown_in="MΩ"),
    parameter(x0, "écart au repos", "m", (4e-4, 7e-4), POSITIVE, 1e-5, shown_in="µm"),
    parameter(S, "aire des armatures", "m²", (0.005, 0.02), POSITIVE, 0.001),
    parameter(epsilon, "permittivité", "F/m", (8e-12, 3e-11), POSITIVE, tex=r"\varepsilon"),
    parameter(charged, "condensateur au départ", "", (0, 1), options=("Vide", "Chargé"), tex="q_0"),
)
def plate_capacitor(
    *,
    U: float = 200,
    b: float = 0.4,
    k: float = 200,
    m: float = 0.005,
    R: float = 1e7,
    x0: float = 5e-4,
    S: float = 0.01,
    epsilon: float = 8.854e-12,
    charged: float = 0,
) -> System:
    """The moving-plate capacitor of the chapter on multiports, whose graph is `graphs["capacitor"]`.

    With charged = 1, the plate was held until u reached U.
    In a run: q, x, p, s, i, v, u, F, energy (of all the stores), and the event hits_stop.
    Results: pull_in_voltage, pull_in_gap, and equilibrium_gap (the stop's, past pull-in).

    >>> round(plate_capacitor().results["pull_in_voltage"])
    289
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "plate_capacitor:positions"), {"epsilon": r"\varepsilon"})
    contact = "Collage : l'armature a heurté la butée, qui évite le court-circuit."
    # The largest root of x²(x0 − x) = εS U²/2k, in Viète's trigonometric form.
    stable = x0 / 3 * (1 + 2 * sp.cos(2 * sp.asin(sp.Min(U / pull_in_voltage, 1)) / 3))
    return System(
        name="plate_capacitor",
        title="Condensateur à armature mobile",
        graphs={"capacitor": graph},
        parameters=parameters_of(plate_capacitor),
        states=[
            State(q, "charge", "C", charged * epsilon * S * U / x0, scale=1e-8, shown_in="nC"),
            State(x, "écart des armatures", "m", x0, scale=1e-4, shown_in="µm"),
            State(p, "quantité de mouvement", "kg·m/s", 0, scale=1e-5),
            State(s, "écrasement du ressort", "m", 0, scale=1e-4, shown_in="µm"),
        ],
        modes=[
            Mode(graph.equations(), events=[Event("hits_stop", x / x0 - STOP, -1, stops=True, label=contact)])
        ],
        definitions=graph.variables(),
        outputs=[
            Output(i, "courant", "A", shown_in="µA"),
            Output(v, "vitesse de l'armature", "m/s", shown_in="mm/s"),
            Output(u, "tension du condensateur", "V", graph.effort(ELECTRICAL_PORT)),
            Output(F, "force d'attraction", "N", graph.effort(MECHANICAL_PORT), shown_in="mN"),
            Output(energy, "énergie stockée", "J", graph.energy(), shown_in="µJ", tex=r"E_\mathrm{tot}"),
        ],
        declared_results=[
            Result(pull_in_gap, "écart au seuil", "m", 2 * x0 / 3, shown_in="µm", tex="x_c"),
            Result(pull_in_voltage, "tension de collage", "V", holding_voltage(pull_in_gap), tex="U_c"),
            Result(
                equilibrium_gap,
                "écart à l'équilibre",
                "m",
                sp.Piecewise((stable, pull_in_voltage >= U), (STOP * x0, True)),
                shown_in="µm",
                tex="x_e",
            ),
        ],
        view=partial(by_view, "plate_capacitor:view", graph),
    )


def holding_voltage(gap: sp.Expr) -> sp.Expr:
    """The voltage at which the attraction balances the spring across this gap."""
    return gap * sp.sqrt(2 * k * (x0 - gap) / (epsilon * S))
