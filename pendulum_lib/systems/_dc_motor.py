"""A permanent-magnet DC motor that lifts a load on a drum, switched on at t = 0.

The current i, the speed omega and the height z count positive when the load rises. The rope stays taut, so
the load's mass depends on the rotor's inertia: its store is in derivative causality.
"""

from functools import cache

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Parameter, Result, State, System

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
POSITIONS = """
    .    Se:U  .     I:J      .
    I:L  1:i   GY:k  1:omega  R:b
    .    R:R   .     TF:r     .
    .    .     I:m   1:v      Se:m*g
"""


def dc_motor(**values: float) -> System:
    """The winch of the first chapter on bond graphs, whose graph is `graphs["winch"]`.

    Parameters: U, R, L, k, J, b, r (the drum's radius), m, g.
    In a run: phi (L i), h (J omega), z, i, omega, v. Results: omega_end and i_end, in the steady state.

    >>> round(dc_motor(m=1e-9, b=0, U=12, k=0.5).results["omega_end"], 6)
    24.0
    """
    return _declaration().with_values(**values)


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, POSITIONS)
    rates, signals = graph.equations(), graph.variables()
    steady = sp.solve([rates[phi], rates[h]], [phi, h])
    return System(
        name="dc_motor",
        title="Treuil à moteur à courant continu",
        graphs={"winch": graph},
        parameters=[
            Parameter(U, "tension", "V", 12, (0, 24), increment=0.5),
            Parameter(m, "masse de la charge", "kg", 4, (0.5, 12), POSITIVE, increment=0.5),
            Parameter(R, "résistance", "Ω", 2, (1, 4), POSITIVE, increment=0.1),
            Parameter(L, "inductance", "H", 0.05, (0.01, 0.2), POSITIVE, shown_in="mH", increment=0.01),
            Parameter(k, "constante de couple", "N·m/A", 0.5, (0.3, 1), POSITIVE, increment=0.05),
            Parameter(J, "inertie du rotor", "kg·m²", 0.01, (0.002, 0.04), POSITIVE, increment=0.002),
            Parameter(b, "frottement", "N·m·s", 0.01, (0, 0.1), NON_NEGATIVE, increment=0.005),
            Parameter(
                r, "rayon du tambour", "m", 0.04, (0.02, 0.06), POSITIVE, shown_in="cm", increment=0.005
            ),
            Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), POSITIVE, increment=0.01),
        ],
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
        view=_view(graph),
    )


def _scene() -> sc.Scene:
    radius, turn = 0.06 + 2 * r, z / r
    # Drawn to the scale of its whole travel, which the sliders change tenfold.
    top = -0.62 + 0.3 * z / sp.Max(0.3, abs(0.6 * r * omega_end))
    side = 0.09 * m ** sp.Rational(1, 3)
    coil = (-0.62 + 0.22 * sc.u, 0.1 + 0.045 * abs(sp.sin(4 * sp.pi * sc.u)))
    return sc.Scene(
        [
            sc.Path([(-0.62, 0.1), (-0.72, 0.1), (-0.72, -0.08)]),
            sc.Path([coil], 49),
            sc.Path([(-0.4, 0.1), (-0.2, 0.1)]),
            sc.Path([(-0.72, -0.08), (-0.72, -0.42), (-0.32, -0.42), (-0.32, -0.1), (-0.2, -0.1)]),
            sc.Path([(-0.62, -0.45), (-0.42, -0.45), (-0.42, -0.39), (-0.62, -0.39)], fill=0),
            sc.Disc((-0.72, -0.16), 0.08, fill=0),
            sc.Path([(-0.72, -0.08), (-0.72, -0.24)]),
            sc.vector((-0.85, -0.27), (0, 0.22), "U", side=(-1, -0.4)),
            sc.Path([(-0.39, 0.1), (-0.3, 0.1)], head=True, width=2, color="motion"),
            sc.Label((-0.33, 0.12), "$i$", (0, 1), color="motion"),
            sc.Label((-0.51, 0.15), "$L$", (0, 1)),
            sc.Label((-0.52, -0.45), "$R$", (0, -1)),
            sc.Path([(-0.13, 0.33), (0.13, 0.33), (0.09, 0.2), (-0.09, 0.2)], fill=0.2, color="muted"),
            sc.ground((0.3, 0.33), (-0.3, 0.33), 10),
            sc.Disc((0, 0), 0.25, fill=0.15, width=2, color="muted"),
            sc.Path([(radius, 0), (radius, top)], color="solid3", width=2),
            sc.Disc((0, 0), radius, fill=0.35, width=2, color="solid1"),
            sc.Path(
                [(0, 0), sc.polar(radius, turn + 4 * sp.pi / 3 * sc.u), (0, 0)], 3, width=2, color="solid1"
            ),
            sc.pivot((0, 0)),
            sc.angle((0, 0), -0.3, 0.7, 0.31, r"\omega", "motion"),
            sc.body(
                [(-side, 0), (side, 0), (side, -1.3 * side), (-side, -1.3 * side)],
                (radius, top),
                color="solid2",
            ),
            sc.Label((radius, top - 0.65 * side), "$m$", color="solid2"),
        ],
        "Une source de tension alimente, à travers une résistance et une bobine, un moteur dont le tambour "
        "enroule un câble auquel pend une charge.",
        size=(1.5, 1.6),
        center=(-0.26, -0.4),
    )


def _view(graph: BondGraph) -> sc.View:
    return sc.View(
        scene=_scene(),
        diagrams=[graph.causality().draw_power],
        plots=[
            sc.time_plot(
                sc.Axis("$i$", "A"), "Le courant monte en pointe, puis se stabilise.", (i, "", "solid1")
            ),
            sc.time_plot(
                sc.Axis(r"$\omega$", "rad/s"), "La vitesse rejoint sa limite.", (omega, "", "motion")
            ),
        ],
        duration=0.6,
        speed=0.1,
        sliders=["U", "m"],
        more_sliders=["R", "L", "k", "J", "b", "r", "g"],
        readouts=["i", "omega", "z"],
        regimes=[
            (
                i * omega > 0,
                "Moteur : le gyrateur convertit de la puissance électrique en puissance mécanique.",
            ),
            (i * omega < 0, "Génératrice : le rotor est freiné, et la puissance remonte vers le circuit."),
            (sp.true, "Sans courant ou sans rotation, aucune puissance ne traverse le gyrateur."),
        ],
        presets={"Charge légère": {"m": 0.5}, "Surcharge": {"m": 12}, "Court-circuit": {"U": 0}},
        still_time=0.08,
    )
