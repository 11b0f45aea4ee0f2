"""A shaft that turns at constant speed in two bearings, with an eccentric mass and two counterweights.

z0 runs from bearing A to bearing B, x0 points up, and x1 turns with the shaft and points at the mass.
The counterweights m1 and m2 sit opposite the mass, at the same radius, on flanges at L/6 and 5L/6.
R_A and R_B are the rotating forces of the bearings ON the shaft, along x1. Weight, which only adds
fixed forces, is left out.
"""

from functools import cache
from math import pi

import sympy as sp

from .. import scene as sc
from ..mechanics import Galilean, Solid, couple, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Output, Parameter, Result, System, t

m, e, omega, L, z, m1, m2 = sp.symbols("m e omega L z m1 m2")
R_A, R_B, X_A, X_B, F = sp.symbols("R_A R_B X_A X_B F")

FLANGES = ((m1, L / 6), (m2, 5 * L / 6))
RPM = pi / 30


def unbalanced_shaft(**values: float) -> System:
    """The shaft of exercise 3.5.

    Parameters: m, e, omega, L, z (from A to the mass), m1 and m2 (counterweights).
    Results: R_A, R_B, and F = m e omega². In a run: X_A and X_B, the vertical parts of R_A and R_B.

    >>> round(unbalanced_shaft().results["R_A"], 2)
    -246.74
    """
    return _declaration().with_values(**values)


def _reactions() -> tuple[sp.Expr, sp.Expr]:
    R0, torque = Galilean(), sp.Symbol("Cm")
    B1 = R0.turned("1", omega * t, R0.z)
    # The bare shaft is balanced and turns steadily, so its dynamic torsor is zero.
    places = [(m, e, z), *((mass, -e, along) for mass, along in FLANGES)]
    masses = [
        Solid(f"P{i}", B1, R0.O.locatenew(f"P{i}", radius * B1.x + along * B1.z), mass)
        for i, (mass, radius, along) in enumerate(places)
    ]
    at_A = joint("rotule", "A", R0.O, B1)
    at_B = joint("sphère-cylindre", "B", R0.O.locatenew("B", L * B1.z), B1, "z")
    balance = R0.pfd(masses, [at_A, at_B, couple(R0.O, torque * B1.z)])
    found = solve(balance.equations(R0.O, B1), [*at_A.unknowns, *at_B.unknowns, torque])
    return found[at_A.unknowns[0]], found[at_B.unknowns[0]]


@cache
def _declaration() -> System:
    in_A, in_B = _reactions()
    return System(
        name="unbalanced_shaft",
        title="Arbre à balourd",
        parameters=[
            Parameter(m, "masse excentrée", "kg", 0.05, (0.01, 0.08), POSITIVE, 0.005, shown_in="g"),
            Parameter(e, "excentricité", "m", 0.1, (0.05, 0.12), NON_NEGATIVE, 0.005, shown_in="cm"),
            Parameter(
                omega,
                "vitesse de rotation",
                "rad/s",
                100 * pi,
                (600 * RPM, 6000 * RPM),
                increment=100 * RPM,
                shown_in="tr/min",
            ),
            Parameter(L, "distance entre paliers", "m", 0.6, (0.55, 0.8), POSITIVE, 0.01, shown_in="cm"),
            Parameter(z, "position du balourd", "m", 0.3, (0.1, 0.5), NON_NEGATIVE, 0.02, shown_in="cm"),
            Parameter(m1, "masselotte côté A", "kg", 0, (0, 0.08), NON_NEGATIVE, 0.0025, shown_in="g"),
            Parameter(m2, "masselotte côté B", "kg", 0, (0, 0.08), NON_NEGATIVE, 0.0025, shown_in="g"),
        ],
        conditions=[
            Condition(z <= L, "La masse excentrée n'est plus entre les paliers : rapprochez-la de A.")
        ],
        outputs=[
            Output(X_A, "part verticale de l'action tournante en A", "N", R_A * sp.cos(omega * t)),
            Output(X_B, "part verticale de l'action tournante en B", "N", R_B * sp.cos(omega * t)),
        ],
        declared_results=[
            Result(R_A, "action tournante du palier A", "N", _without_round_off(in_A)),
            Result(R_B, "action tournante du palier B", "N", _without_round_off(in_B)),
            Result(F, "charge due au balourd seul", "N", m * e * omega**2, tex=r"m e \omega^2"),
        ],
        view=_view(in_A, in_B),
    )


def _without_round_off(reaction: sp.Expr) -> sp.Expr:
    """A balanced shaft should read 0 N, not 1e-14 N."""
    return sp.Piecewise((0, sp.Abs(reaction) <= 1e-13 * F), (reaction, True))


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


def _view(in_A: sp.Expr, in_B: sp.Expr) -> sc.View:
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
