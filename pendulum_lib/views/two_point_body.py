"""The two-point body as a crate that hangs from a coil spring, beside its bond graph."""

from collections.abc import Mapping

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph
from ..simulation import t
from ..systems.two_point_body_model import GA, HALF, OA, OB, F, G, K, Q, g, kinetic, m, potential, power, work

FLOOR = sc.point(sp.symbols("floor_x floor_y floor_z"))
X0, Y0, Z0 = (sc.point(sp.eye(3)[:, i]) for i in range(3))
ORIGIN, LEFT = sc.point(0, 0, 0), sc.point(-0.9, 0.4, 0)
SQUARE = [(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]
COILS = 9
TINY = 1e-12  # keeps a null vector from dividing by zero


def _on_crate(*fractions: float) -> sp.Matrix:
    """The point at these fractions of the half edges."""
    return G + Q * sc.point([x * half for x, half in zip(fractions, HALF, strict=True)])


def _ceiling() -> sc.Drawing:
    a, b = 0.45, 0.2
    foot = sc.point(a * (2 * sc.u - 1), b, 0)
    outline = [(a * x, b * y, 0) for x, y in SQUARE]
    return [
        sc.Path(outline, fill=0.4, color="muted", opacity=0.4),
        sc.Path(outline, color="muted"),
        sc.Path([foot, foot + 0.07 * (X0 + Z0), foot], 13, width=1, color="muted"),
        sc.Disc(ORIGIN, pixels=3.5, fill=0, width=2),
        sc.Label(0.04 * LEFT, "$O$", LEFT),
    ]


def _floor(middle: sp.Matrix) -> sc.Drawing:
    """A grid with the crate's shadow, which tell how far the crate is, and the fixed axes."""
    a, b, across = 0.75, 0.5, 2 * sc.u - 1
    lines = [(middle + a * across * X0, b * Y0, 7), (middle + b * across * Y0, a * X0, 5)]
    faces = [
        [_on_crate(*(x, y, side)[turn:], *(x, y, side)[:turn]) for x, y in SQUARE[:4]]
        for turn in range(3)
        for side in (1, -1)
    ]
    names = [rf"\vec{{{axis}}}_0" for axis in "xyz"]
    return [
        [sc.Path([at - half, at + half, at - half], n, width=1, color="grid") for at, half, n in lines],
        # The six faces cover each point of the shadow twice, so that it is even.
        [
            sc.Path([(x, y, middle[2]) for x, y, _ in face], fill=1, width=0.01, color="muted", opacity=0.12)
            for face in faces
        ],
        sc.group(sc.basis(middle - a * X0 - b * Y0, [0.3 * X0, 0.4 * Y0, 0.3 * Z0], names), layer="axes"),
    ]


def _spring() -> sc.Drawing:
    x, y, z = OA / sp.sqrt(OA.dot(OA) + TINY)
    # The two horizontal axes, carried by the shortest rotation from -z0 to the spring.
    k = 1 / (1 + TINY - z)
    first, second = sc.point(1 - k * x**2, -k * x * y, x), sc.point(-k * x * y, 1 - k * y**2, y)
    turn = 2 * sp.pi * COILS * sc.u
    radius = 0.07 * sp.Min(1, 4 * COILS * sc.u, 4 * COILS * (1 - sc.u))
    wire = (0.14 + 0.72 * sc.u) * OA + radius * (first * sp.cos(turn) + second * sp.sin(turn))
    return [
        sc.Path([wire], 16 * COILS + 1),
        sc.Path([ORIGIN, 0.14 * OA]),
        sc.Path([0.86 * OA, OA]),
    ]


def _crate() -> sc.Drawing:
    def ring(height: float) -> list[sp.Matrix]:
        return [_on_crate(x, y, height) for x, y in SQUARE]

    edges = [ring(1), ring(-1), *([_on_crate(x, y, -1), _on_crate(x, y, 1)] for x, y in SQUARE[:4])]
    lid = G + Q * sc.point(GA[0], GA[1], HALF[2])
    # The axes start from the faces, which leaves the inside to the three points. z avoids the spring.
    axes = [
        sc.vector(G + half * Q[:, i], 0.27 * Q[:, i], rf"\vec{{{axis}}}", "solid1", side)
        for i, (axis, half, side) in enumerate(zip("xyz", HALF, (None, None, LEFT), strict=True))
    ]
    spokes = [sc.Path([G, G + half * Q[:, i]], width=1, color="solid1") for i, half in enumerate(HALF)]
    return [
        sc.box(G, [2 * half for half in HALF], Q, color="solid2", opacity=0.4),
        [sc.Path(edge, width=2.2, color="solid2") for edge in edges],
        [sc.Path(ring(height), width=0.8, color="solid2", opacity=0.45) for height in (-1 / 3, 1 / 3)],
        sc.group(axes, spokes, layer="axes"),
        sc.Path([lid, OA], width=3, when=GA[2] > HALF[2]),
        sc.Path([OA, G, OB], width=1, dashed=True),
        sc.Disc(OA, pixels=3.5, fill=0, width=2),
        [sc.Disc(at, pixels=2.5) for at in (G, OB)],
        [sc.Label(at - 0.03 * LEFT, f"${name}$", -LEFT - Z0 / 2) for at, name in ((OA, "A"), (G, "G"))],
        sc.Label(OB + 0.03 * LEFT, "$B$", LEFT),
    ]


def _force(at: sp.Matrix, force: sp.Matrix, name: str, side: sp.Matrix) -> sc.Drawing:
    """The arrow grows as the fourth root of the force: to scale, the weight would dwarf the other."""
    square = force.dot(force)
    arrow = 0.28 * force / (square + TINY) ** 0.375
    label = sc.Label(at + arrow - 0.05 * Z0, f"${name}$", side, color="force")
    return sc.group(sc.vector(at, arrow), label, when=square > 0)


def _framing(start: Mapping[sp.Symbol, sp.Expr]) -> dict[sp.Symbol, sp.Expr]:
    """The definition of FLOOR, the middle of the floor, from the states at t = 0."""
    # The spring's length at rest, its swing about that length, the arm GA, and room for the crate.
    sag = (m * g - F[2]) / K
    depth = sp.Max(sag + abs(start[OA[2]] + sag) + sp.sqrt(GA.dot(GA)), 0.6) + 0.68
    # The force shifts the position of rest sideways, and the crate swings as far again.
    return dict(zip(FLOOR, (1.5 * F[0] / K, 1.5 * F[1] / K, -depth), strict=True))


def _scene(start: Mapping[sp.Symbol, sp.Expr]) -> sc.Scene:
    x, y, level = FLOOR
    return sc.Scene(
        [
            _floor(FLOOR),
            _ceiling(),
            _spring(),
            _crate(),
            sc.group(
                _force(G, -m * g * Z0, r"\vec{P}", -Z0),
                _force(OB, F, r"\vec{F}_B", LEFT - Z0),
                layer="forces",
            ),
            sc.Trace(OB, seconds=2, color="motion", width=1.5, layer="trace"),
        ],
        "Une caisse pend à un ressort, fixé au plafond en O et accroché à la caisse en A. Son poids "
        "s'applique en G, et une force constante la tire en B.",
        size=(2.05 + 2.3 * sp.sqrt(x**2 + y**2), 0.5 - level),
        center=(x, y, level / 2 - 0.04),
        camera=sc.Camera(-1.95, 0.28),
        definitions=_framing(start),
    )


def _plot(start: Mapping[sp.Symbol, sp.Expr]) -> sc.Plot:
    gained, stored = kinetic - start[kinetic], potential - start[potential]
    return sc.Plot(
        [
            sc.Trace((t, gained), width=1.2, color="motion", legend=r"$\Delta E_c$"),
            sc.Trace((t, stored), width=1.2, color="force", legend=r"$\Delta E_p$"),
            sc.Trace((t, gained + stored), width=5, color="energy", opacity=0.5, legend=r"$\Delta E_m$"),
            sc.Trace((t, work), width=1.5, dashed=True, legend="$W_B$"),
        ],
        "Les variations des énergies cinétique et potentielle depuis le départ. Leur somme reste égale au "
        "travail de la force en B.",
        sc.Axis("$t$", "s"),
        sc.Axis("Énergie", "J"),
    )


def view(graph: BondGraph, start: Mapping[sp.Symbol, sp.Expr]) -> sc.View:
    """`start` gives the states and the two energies at t = 0."""
    top = G[2] + sum(half * abs(Q[2, i]) for i, half in enumerate(HALF))
    free = {"Fx": 0, "Fy": 0}
    still = dict.fromkeys(["Vx0", "Vz0", "omega_x0", "omega_y0", "omega_z0"], 0)
    upright = {"xA": 0, "yA": 0, "x0": 0, "pitch0": 0, "roll0": 0}
    return sc.View(
        scene=_scene(start),
        diagrams=[graph.causality().draw_power],
        plots=[_plot(start)],
        duration=6,
        sliders=["Fx", "xA", "zA", "omega_z0"],
        more_sliders=["Fy", "Fz", "yA", "xB", "yB", "zB", "m", "K", "Jx", "Jy", "Jz"],
        readouts=["work", "power"],
        regimes=[
            (
                sc.Once(top > 0),
                "La caisse est montée plus haut que O : le modèle ignore le choc contre le plafond.",
            ),
            (
                sp.Eq(F.dot(F) + GA.dot(GA), 0),
                "Aucune force n'a de moment en G : rotation et translation n'échangent pas d'énergie.",
            ),
            (sp.Eq(F.dot(F), 0), "Aucune force en B : l'énergie mécanique circule, mais se conserve."),
            (power > 0, "La force en B est motrice : l'énergie mécanique augmente."),
            (power < 0, "La force en B est résistante : l'énergie mécanique diminue."),
            (sp.true, "La force en B ne travaille pas à cet instant."),
        ],
        layers=[
            sc.Layer("forces", "Forces"),
            sc.Layer("axes", "Axes"),
            sc.Layer("trace", "Trace de B", shown=False),
        ],
        presets={
            "Sans force en B": free,
            "Translation pure": free | still | upright | {"z0": -1.2},
            "Accrochée en G": free | {"xA": 0, "yA": 0, "zA": 0, "z0": -0.72},
            "Forte traction": still | {"Fx": 6},
        },
        still_time=1,
    )


def positions() -> dict[str, tuple[float, float]]:
    """A on the left, G in the middle and B on the right; body axes above the row of MTF, fixed axes below."""
    return {
        **{"I:J": (-0.72, 1), "EJS-C": (0.72, 1)},
        **{"TF:X_A": (-1.8, 0), "1:omega": (0, 0), "TF:X_B": (1.8, 0)},
        **{"I:m": (-0.72, -1), "EJS-F:omega": (0.72, -1)},
        **{"0:A": (-1.8, -2), "1:V_G": (0, -2), "0:B": (1.8, -2)},
        **{"1:V_A": (-1.8, -2.9), "1:V_B": (1.8, -2.9)},
        **{"MTF:Q": (-1.8, -3.8), "MTF:Q#2": (0, -3.8), "MTF:Q#3": (1.8, -3.8)},
        **{"1:V_A0": (-1.8, -4.7), "1:V_G0": (0, -4.7), "1:V_B0": (1.8, -4.7)},
        **{"C:1/K": (-1.8, -5.6), "Se:P0": (0, -5.6), "Se:F_B0": (1.8, -5.6)},
    }
