"""The two-point body as a crate that hangs from a coil spring, beside its bond graph."""

from collections.abc import Mapping

import sympy as sp

from .. import scene as sc
from ..bondgraph import BondGraph


def components(pattern: str) -> sp.Matrix:
    """The column of the three symbols that x, y and z make of `pattern`."""
    return sc.point([sp.Symbol(pattern.format(axis)) for axis in "xyz"])


GA, GB, F, G, OA, OB = (components(name) for name in ("{}A", "{}B", "F{}", "G_{}", "OA_{}", "OB_{}"))
Q = sp.ImmutableMatrix(3, 3, sp.symbols("Q_1:4(1:4)"))
g, m, K, kinetic, potential, work, power = sp.symbols("g m K kinetic potential work power")

X0, Y0, Z0 = (sc.point(sp.eye(3)[:, i]) for i in range(3))
ORIGIN = sc.point(0, 0, 0)
# Half the edges of a crate that is large enough to have the default inertias, with B on its bottom.
HALF = (0.4, 0.3, 0.25)
COILS = 11
TINY = 1e-12  # keeps a null vector from dividing by zero
# Definitions that depend on the parameters alone.
floor = sp.Symbol("floor_depth")


def _on_crate(x: sp.Expr, y: sp.Expr, z: sp.Expr) -> sp.Matrix:
    """The point at these fractions of the half edges."""
    return G + Q * sc.point(x * HALF[0], y * HALF[1], z * HALF[2])


def _ceiling() -> sc.Drawing:
    a, b = 0.5, 0.36
    foot = sc.point(0, a * (2 * sc.u - 1), 0)
    outline = [(-b, -a, 0), (b, -a, 0), (b, a, 0), (-b, a, 0)]
    return [
        sc.Path(outline, fill=0.15, color="muted"),
        sc.Path(
            [foot - b * X0, foot - b * X0 + (0.07 * (Y0 + Z0)), foot - b * X0], 13, width=1, color="muted"
        ),
        sc.Disc(ORIGIN, pixels=4, fill=0, width=2),
        sc.Label(ORIGIN, "$O$", -Y0),
    ]


def _spring() -> sc.Drawing:
    x, y, z = OA / sp.sqrt(OA.dot(OA) + TINY)
    # The two horizontal axes, carried by the shortest rotation from -z0 to the spring.
    k = 1 / (1 + TINY - z)
    first, second = sc.point(1 - k * x**2, -k * x * y, x), sc.point(-k * x * y, 1 - k * y**2, y)
    turn = 2 * sp.pi * COILS * sc.u
    radius = 0.06 * sp.Min(1, 4 * COILS * sc.u, 4 * COILS * (1 - sc.u))
    wire = (0.12 + 0.76 * sc.u) * OA + radius * (first * sp.cos(turn) + second * sp.sin(turn))
    return [
        sc.Path([wire], 16 * COILS + 1, width=1.6),
        sc.Path([ORIGIN, 0.12 * OA], width=1.6),
        sc.Path([0.88 * OA, OA], width=1.6),
    ]


def _crate() -> sc.Drawing:
    square = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    edges = [
        [_on_crate(*start), _on_crate(*end)]
        for (a, b), (c, d) in zip(square, [*square[1:], square[0]], strict=True)
        for start, end in (((a, b, 1), (c, d, 1)), ((a, b, -1), (c, d, -1)), ((a, b, -1), (a, b, 1)))
    ]
    return [
        sc.box(G, [2 * half for half in HALF], Q, color="solid2", opacity=0.25),
        [sc.Path(edge, width=2, color="solid2") for edge in edges],
        sc.Path([OA, G, OB], width=1, dashed=True),
        sc.Disc(OA, pixels=4, fill=0, width=2),
        [sc.Disc(at, pixels=3) for at in (G, OB)],
        [sc.Label(at, f"${name}$", -Y0) for at, name in ((OA, "A"), (G, "G"), (OB, "B"))],
    ]


def view(graph: BondGraph, start: Mapping[sp.Symbol, sp.Expr]) -> sc.View:
    """`start` gives the states and the two energies at t = 0."""
    gains = [value - start[value] for value in (kinetic, potential)]
    depth = 0.95 + m * g / K + abs(start[G[2]] + 0.3 + m * g / K)
    scene = sc.Scene(
        [
            _ceiling(),
            _spring(),
            _crate(),
            sc.vector(G, -0.6 * Z0, r"\vec{P}"),
            sc.vector(OB, 0.3 * F, r"\vec{F}_B"),
            sc.basis(G, [0.6 * Q[:, i] for i in range(3)], [rf"\vec{{{k}}}" for k in "xyz"], "solid1"),
        ],
        "Une caisse pend au plafond par un ressort accroché en A. Une force constante la tire en B.",
        size=(2, depth + 0.4),
        center=(0, 0, 0.1 - depth / 2),
        camera=sc.Camera(0.5, 0.25),
    )
    return sc.View(
        scene=scene,
        diagrams=[graph.causality().draw_power],
        plots=[
            sc.time_plot(
                sc.Axis("Énergie", "J"),
                "L'énergie mécanique varie du travail de la force.",
                (sum(gains), r"$\Delta E_m$", "energy"),
                (work, "$W_B$", "ink"),
            )
        ],
        duration=10,
        sliders=["Fx", "xA", "zA", "omega_z0"],
        more_sliders=["m", "K", "Jx", "Jy", "Jz"],
        readouts=["energy", "work"],
        still_time=1,
    )
