"""The winch and its circuit, beside their bond graph."""

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..systems.dc_motor_model import i, m, omega, omega_end, r, z


def _scene() -> sc.Scene:
    radius, turn = 0.06 + 2 * r, z / r
    # Drawn to the scale of its whole travel, which the sliders change tenfold.
    top = -0.62 + 0.3 * z / sp.Max(0.3, abs(0.6 * r * omega_end))
    side = 0.09 * m ** sp.Rational(1, 3)
    return sc.Scene(
        [
            sc.voltage_source((-0.72, -0.42), (-0.72, 0.1), 0.16, "U"),
            sc.coil((-0.72, 0.1), (-0.3, 0.1), 0.22, "L"),
            sc.resistor((-0.32, -0.42), (-0.72, -0.42), 0.2, "R"),
            sc.wire((-0.3, 0.1), (-0.2, 0.1)),
            sc.wire((-0.32, -0.42), (-0.32, -0.1), (-0.2, -0.1)),
            sc.current((-0.39, 0.1), (-0.3, 0.1), "i"),
            sc.Path([(-0.13, 0.33), (0.13, 0.33), (0.09, 0.2), (-0.09, 0.2)], fill=0.2, color="muted"),
            sc.ground((0.3, 0.33), (-0.3, 0.33), 10),
            sc.Disc((0, 0), 0.25, fill=0.15, width=2, color="muted"),
            sc.Path([(radius, 0), (radius, top)], color="solid3", width=2),
            sc.pulley((0, 0), radius, turn),
            sc.angle((0, 0), -0.3, 0.7, 0.31, r"\omega", "motion"),
            sc.block((radius, top - 0.65 * side), 2 * side, 1.3 * side, "m", "solid2"),
        ],
        "Une source de tension alimente, à travers une résistance et une bobine, un moteur dont le tambour "
        "enroule un câble auquel pend une charge.",
        size=(1.5, 1.6),
        center=(-0.26, -0.4),
    )


def view(graph: BondGraph) -> sc.View:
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


def positions() -> str:
    """Where the nodes of the bond graph are drawn."""
    return """
        .    Se:U  .     I:J      .
        I:L  1:i   GY:k  1:omega  R:b
        .    R:R   .     TF:r     .
        .    .     I:m   1:v      Se:m*g
    """
