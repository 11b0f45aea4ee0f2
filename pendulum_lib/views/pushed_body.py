"""The pushed body as a satellite, followed by a camera that does not turn, beside its ring of gyrators."""

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..systems.pushed_body_model import (
    ANGULAR_MOMENTUM,
    ATTITUDE,
    ENERGIES,
    FORCE,
    MOMENTS,
    OMEGA,
    TORQUE,
    VELOCITY,
    rotation_energy,
)
from ._common import AXIS_COLORS

CENTRE = sc.point(0, 0, 0)


def _satellite() -> sc.Drawing:
    """The hull has the proportions of the uniform block with these moments of inertia."""
    total = sum(MOMENTS)
    size = [1.25 * sp.sqrt(sp.Max(1 - 2 * J / total, 0.002)) for J in MOMENTS]
    root = size[0] / 2
    shapes: list[sc.Drawing] = [sc.box(CENTRE, size, ATTITUDE, color="muted")]
    for side in (1, -1):
        shapes.append(sc.Path([ATTITUDE * sc.point(side * x, 0, 0) for x in (root, root + 0.14)], width=3))
        for near in (0.14, 0.38, 0.62):
            cell = [(near, -0.25), (near + 0.22, -0.25), (near + 0.22, 0.25), (near, 0.25)]
            corners = [ATTITUDE * sc.point(side * (root + x), y, 0) for x, y in cell]
            shapes.append(sc.Path(corners, width=1, fill=0.4, color="solid1"))
    feet = [root + 0.84, size[1] / 2, size[2] / 2]
    axes = [
        sc.vector(ATTITUDE[:, i] * feet[i], ATTITUDE[:, i] * length, rf"\vec{{{'xyz'[i]}}}", AXIS_COLORS[i])
        for i, length in enumerate((0.3, 0.7, 0.8))
    ]
    return [shapes, sc.group(axes, layer="axes")]


def _scaled(components: sp.Matrix, longest: float, typical: float) -> sp.Matrix:
    """In the fixed axes, with a length that grows with the vector's but stays within the scene."""
    vector = sc.point(components)
    return ATTITUDE * vector * longest / sp.sqrt(vector.dot(vector) + typical**2)


def _arrow(components: sp.Matrix, longest: float, typical: float, name: str, color: str) -> sc.Drawing:
    tip = _scaled(components, longest, typical)
    # In pieces, so that the hull hides only what is inside or behind it.
    pieces = [sc.Path([tip * i / 6, tip * (i + 1) / 6], width=2, color=color) for i in range(5)]
    head = sc.vector(tip * 5 / 6, tip / 6, rf"\vec{{{name}}}", color)
    return sc.group(pieces, head, when=sum(x**2 for x in components) > 1e-12)


def _scene() -> sc.Scene:
    return sc.Scene(
        [
            _satellite(),
            _arrow(ANGULAR_MOMENTUM, 2.15, 0.25, r"\sigma", "energy"),
            _arrow(OMEGA, 1.8, 1, r"\Omega", "motion"),
            sc.Trace(_scaled(OMEGA, 1.8, 1), seconds=3, width=1, color="motion"),
            _arrow(TORQUE, 1.6, 0.05, r"\Gamma", "force"),
            _arrow(FORCE, 1.6, 1, "F", "force"),
            _arrow(VELOCITY, 1.8, 0.7, "V", "motion"),
        ],
        "Un satellite à deux panneaux solaires tourne dans l'espace, avec ses trois axes principaux, "
        "son vecteur rotation et son moment cinétique.",
        size=(4.5, 4.5),
        camera=sc.Camera(-0.6, 0.3),
    )


def _regimes() -> list[tuple[sp.Basic, str]]:
    J_x, J_y, J_z = MOMENTS
    product = sp.prod(OMEGA)
    return [
        (
            sum(x**2 for x in TORQUE) > 0,
            "Les propulseurs exercent un couple : eux seuls font varier le total.",
        ),
        (abs(product) < 1e-9, "Une composante de la rotation est nulle : aucune puissance dans l'anneau."),
        (
            abs(J_x - J_y) + abs(J_y - J_z) < 1e-9,
            "La puissance fait le tour de l'anneau : aucun axe n'en garde.",
        ),
        (product > 0, "La puissance parcourt l'anneau dans le sens des demi-flèches."),
        (sp.true, "La puissance parcourt l'anneau à rebours des demi-flèches."),
    ]


def view(ring: BondGraph) -> sc.View:
    curves = [(E, f"${E}$", color) for E, color in zip(ENERGIES, AXIS_COLORS, strict=True)]
    spin = ["omega_x0", "omega_y0", "omega_z0"]
    starts = {"Près de x": (4, 0.3, 0.3), "Près de y": (0.3, 4, 0.3), "Près de z": (0.3, 0.3, 4)}
    return sc.View(
        scene=_scene(),
        diagrams=[ring.causality().draw_power],
        plots=[
            sc.time_plot(
                sc.Axis("Énergies", "J"),
                "L'énergie de rotation passe d'un axe à l'autre. Sans couple, le total est constant.",
                *curves,
                (rotation_energy, "total", "ink"),
            )
        ],
        duration=12,
        speed=0.5,
        sliders=spin,
        more_sliders=[x.name for x in (*MOMENTS, *TORQUE)],
        readouts=["rotation_energy"],
        regimes=_regimes(),
        layers=[sc.Layer("axes", "Axes principaux")],
        presets={label: dict(zip(spin, start, strict=True)) for label, start in starts.items()},
        still_time=6,
    )


def _ring(
    flow: str, source: str, inertias: list[str], modulus: str, top: float
) -> dict[str, tuple[float, float]]:
    """An equilateral triangle with x at its apex and y on its left. Each gyrator faces its modulus's axis."""
    base = top - 2.6
    # For each axis: its junction, source, inertia and gyrator.
    spots = {
        "x": [(0, top), (-1.7, top), (1.7, top), (0, base)],
        "y": [(-1.7, base), (-2.7, base - 1), (-1.7, base - 1), (0.85, top - 1.3)],
        "z": [(1.7, base), (2.7, base - 1), (1.7, base - 1), (-0.85, top - 1.3)],
    }
    places: dict[str, tuple[float, float]] = {}
    for axis, inertia in zip("xyz", inertias, strict=True):
        names = [f"1:{flow}_{axis}", f"Se:{source}_{axis}", f"I:{inertia}", f"MGY:{modulus.format(axis)}"]
        places.update(zip(names, spots[axis], strict=True))
    return places


def positions(graph: str) -> dict[str, tuple[float, float]]:
    """Where the nodes of the bond graph of this name are drawn."""
    torques = _ring("omega", "Gamma", ["J_x", "J_y", "J_z"], "J_{0}*omega_{0}", 0)
    forces = _ring("V", "F", ["m", "m#2", "m#3"], "m*omega_{0}", -4.6)
    body = {
        **{"Se:Gamma": (-1.6, 0), "1:omega": (0, 0), "I:J": (1.6, 0), "EJS-C": (0, 1.1)},
        **{"Se:F": (-1.6, -1.8), "1:V": (0, -1.8), "I:m": (1.6, -1.8), "EJS-F:omega": (0, -2.9)},
    }
    return {"body": body, "rings": torques | forces, "rotation": torques}[graph]
