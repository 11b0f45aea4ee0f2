"""The shaft in its bearings, with its eccentric mass, its flanges and the rotating forces."""

import sympy as sp

from .. import scene as sc
from ..simulation import t
from ..systems.unbalanced_shaft_model import FLANGES, R_A, R_B, X_A, X_B, F, L, e, m, m1, m2, omega, z


def _at(along: sp.Expr, radius: sp.Expr = 0, angle: sp.Expr = omega * t) -> sp.Matrix:
    """A point of the shaft in the scene, whose axes are (y0, z0, x0)."""
    return sc.point(radius * sp.sin(angle), along, radius * sp.cos(angle))


def _bearing(along: sp.Expr, name: str) -> sc.Drawing:
    housing = [(0, 0.013), (0, 0.034), (1, 0.034), (1, 0.013)]
    return [
        sc.revolved(_at(along - 0.016), (0, 0.032, 0), housing, color="muted"),
        sc.box((0, along, -0.09), (0.045, 0.03, 0.115), color="muted"),
        sc.box((0, along, -0.156), (0.15, 0.06, 0.016), color="muted"),
        sc.Label((0, along, -0.185), f"${name}$", (0, 0, -1)),
    ]


def _ball(center: sp.Matrix, mass: sp.Expr, name: str, color: str) -> sc.Drawing:
    radius = 0.02 * (mass / 0.05) ** sp.Rational(1, 3)
    return [
        sc.Disc(center, radius, fill=0.7, color=color),
        sc.Label(center + sc.point(0, radius, 0), f"${name}$", (0, 1, 0), color=color),
    ]


def _flange(mass: sp.Expr, along: sp.Expr, name: str) -> sc.Drawing:
    rim = [_at(along, e, 2 * sp.pi * sc.u)]
    spokes = [[_at(along, r, omega * t + k * sp.pi / 2) for r in (0.012, e)] for k in range(4)]
    return [
        sc.Path(rim, 41, fill=1, opacity=0.12, color="solid1"),
        sc.Path(rim, 41, width=2, color="solid1"),
        [sc.Path(spoke, width=1.5, color="solid1") for spoke in spokes],
        sc.group(_ball(_at(along, -e), mass, name, "energy"), when=mass > 0),
    ]


def _scene() -> sc.Scene:
    # Arrows grow with the load until they would leave the frame.
    scale = 0.19 / sp.Max(330, sp.Abs(R_A), sp.Abs(R_B))
    forces = [
        sc.group(sc.vector(_at(along), _at(0, load * scale), name), when=sp.Abs(load) > 0)
        for along, load, name in ((0, R_A, r"\vec{R}_A"), (L, R_B, r"\vec{R}_B"))
    ]
    shaft = [(0, 0), *((sp.Rational(i, 12), 0.011) for i in range(13)), (1, 0)]
    return sc.Scene(
        [
            sc.revolved(_at(-0.05), (0, L + 0.1, 0), shaft),
            _bearing(0, "A"),
            _bearing(L, "B"),
            [_flange(mass, along, f"m_{i}") for i, (mass, along) in enumerate(FLANGES, 1)],
            sc.Path([_at(z, e, 2 * sp.pi * sc.u)], 41, width=1, dashed=True, color="solid2"),
            sc.Path([_at(z, 0.011), _at(z, 0.9 * e)], width=4, color="solid2"),
            _ball(_at(z, e), m, "m", "solid2"),
            sc.group(forces, layer="forces"),
        ],
        "Un arbre sur deux paliers, avec un balourd, deux flasques d'équilibrage et les actions tournantes.",
        size=(L + 0.18, 0.6),
        center=(0, L / 2, -0.015),
        camera=sc.Camera(0.55, 0.25),
    )


def _plots(in_A: sp.Expr, in_B: sp.Expr) -> list[sc.Plot]:
    top = 1.1 * sp.Max(F, sp.Abs(R_A), sp.Abs(R_B), 1e-3)
    history = sc.time_plot(
        sc.Axis("Part verticale", "N", (-top, top)),
        "Les composantes verticales des deux actions tournantes, sinusoïdales.",
        (X_A, "en A", "force"),
        (X_B, "en B", "ink"),
    )
    lines = [
        [
            sc.Path(
                [(100 * end, load.subs(z, end)) for end in (0, L)],
                width=2,
                dashed=now == R_B,
                color=color,
                legend=f"${now}$",
            ),
            sc.Disc((100 * z, now), pixels=4, color=color),
        ]
        for load, now, color in ((in_A, R_A, "force"), (in_B, R_B, "ink"))
    ]
    sharing = sc.Plot(
        lines,
        "Les deux actions varient linéairement, en sens contraires, avec la position du balourd.",
        sc.Axis("$z$", "cm", (0, 100 * L)),
        sc.Axis("Actions", "N", (-1.1 * F - 1e-3, (0.1 + (m1 + m2) / m) * F + 1e-3)),
    )
    return [history, sharing]


def view(in_A: sp.Expr, in_B: sp.Expr) -> sc.View:
    tiny = 1e-6 * F
    return sc.View(
        scene=_scene(),
        plots=_plots(in_A, in_B),
        duration=4 * sp.pi / sp.Max(sp.Abs(omega), 1),
        speed=0.005,
        loop=True,
        sliders=["z", "omega", "m1", "m2"],
        more_sliders=["m", "e", "L"],
        readouts=["R_A", "R_B", "F"],
        regimes=[
            (sp.Abs(R_A) + sp.Abs(R_B) <= tiny, "Équilibrage dynamique : plus aucune charge tournante."),
            (sp.Abs(R_A + R_B) <= tiny, "Équilibrage statique seul : il reste un couple tournant."),
            (sp.Abs(R_A - R_B) <= tiny, "Arbre déséquilibré : les deux paliers sont également chargés."),
            (sp.Abs(R_A) > sp.Abs(R_B), "Arbre déséquilibré : le palier A est le plus chargé."),
            (sp.true, "Arbre déséquilibré : le palier B est le plus chargé."),
        ],
        layers=[sc.Layer("forces", "Actions des paliers")],
        presets={
            "Balourd près de A": {"z": 0.16},
            "Équilibrage statique": {"m1": 0.05},
            "Équilibrage dynamique": {"m1": 0.025, "m2": 0.025},
        },
        still_time=0.022,
    )
