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
