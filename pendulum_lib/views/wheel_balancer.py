"""The wheel on its machine, with the rotating forces, and the unbalance that is left in each plane."""

import sympy as sp

from .. import scene as sc
from ..simulation import t
from ..systems.wheel_balancer_model import F_A, F_B, WEIGHTS, X_A, X_B, Y_A, Y_B, F, L, a, h, omega, r
from ._common import COS, SIN

TOLERANCE = 0.002  # kg on the rim: what a workshop's machine shows as zero
COLORS = ("solid2", "energy")
BEARINGS = (("A", -a, X_A, Y_A), ("B", -a - L, X_B, Y_B))


def _at(z: sp.Expr, x: sp.Expr = 0, y: sp.Expr = 0) -> sp.Matrix:
    """A point given in basis 1, in the scene, whose axes are (y0, z0, x0)."""
    up, across, _ = sp.rot_ccw_axis3(omega * t) * sc.point(x, y)
    return sc.point(across, z, up)


def _left_in(plane: sp.Expr) -> sp.Matrix:
    """The mass on this edge of the rim, as a vector, that the bearings still feel: the lever rule."""
    moment = sum(((z + plane) * sc.point(x, y) for _, z, x, y in BEARINGS), sp.zeros(3, 1))
    return -moment / (2 * plane * r * omega**2)


def _wheel() -> sc.Drawing:
    tyre = [(0, 1), (-0.06, 1.2), (0.02, 1.42), (0.16, 1.5), (0.5, 1.52), (0.84, 1.5), (0.98, 1.42)]
    tyre += [(1.06, 1.2), (1, 1)]
    spokes = [_at(0, r * sp.cos(k * 2 * sp.pi / 5), r * sp.sin(k * 2 * sp.pi / 5)) for k in range(5)]
    # The tyre is see-through, so that the weight behind it shows.
    return [
        sc.revolved(_at(-h), (0, 2 * h, 0), [(z, k * r) for z, k in tyre], color="muted", opacity=0.3),
        [sc.Path([_at(0), end], width=5, color="solid1") for end in spokes],
        sc.Path([_at(0, r * COS, r * SIN)], 41, width=3, color="solid1"),
        sc.vector(_at(0, r), _at(0, 0.8 * r), r"\vec{x}_1", "solid1"),
    ]


def _weight(rank: int) -> sc.Drawing:
    (mass, angle, z), color = WEIGHTS[rank], COLORS[rank]
    center = _at(z, r * sp.cos(angle), r * sp.sin(angle))
    outward = sc.point(0, (-1, 1)[rank], 0)
    size = 0.024 * (mass / 0.04) ** sp.Rational(1, 3)
    return [
        sc.Path([_at(z, r * COS, r * SIN)], 41, width=2, color=color),
        sc.Disc(center, pixels=4, fill=0, color=color, when=mass <= 0),  # where it would go
        sc.Disc(center, size, fill=0.8, color=color, when=mass > 0),
        sc.Label(center + size * outward, f"$m_{rank + 1}$", outward, color=color),
    ]


def _bearing(name: str, z: sp.Expr, x: sp.Expr, y: sp.Expr) -> sc.Drawing:
    # Arrows grow with the load until they would leave the frame.
    arrow = _at(0, x, y) * 0.32 / sp.Max(250, F_A, F_B)
    housing = [(0, 0.018), (0, 0.042), (1, 0.042), (1, 0.018)]
    return [
        sc.revolved(_at(z - 0.02), (0, 0.04, 0), housing, color="muted"),
        sc.box((0, z, -0.18), (0.05, 0.036, 0.28), color="muted"),
        sc.box((0, z, -0.33), (0.2, 0.1, 0.02), color="muted"),
        sc.Label((0, z, -0.37), f"${name}$", (0, 0, -1)),
        sc.group(sc.vector(_at(z), arrow, rf"\vec{{F}}_{name}"), when=x**2 + y**2 > 4, layer="forces"),
    ]


def _scene() -> sc.Scene:
    shaft = [(0, 0), *((sp.Rational(i, 12), 0.016) for i in range(13)), (1, 0)]
    return sc.Scene(
        [
            sc.revolved(_at(-a - L - 0.06), (0, a + L + 0.08, 0), shaft),
            [_bearing(*bearing) for bearing in BEARINGS],
            _wheel(),
            [_weight(rank) for rank in range(2)],
        ],
        "Une roue au bout d'un arbre tenu par deux paliers, ses deux masselottes et les actions tournantes.",
        size=(a + L + 0.4, 0.92),
        center=(0, (0.17 - a - L) / 2, -0.02),
        camera=sc.Camera(0.42, 0.2),
    )


def _unbalances() -> sc.Plot:
    """In each plane, the wheel's own unbalance, then the weight's. Balanced, the two lead back to zero."""
    shapes: list[sc.Shape] = []
    sizes = []
    for rank, (mass, angle, z) in enumerate(WEIGHTS):
        left, color = 1000 * _left_in(z), COLORS[rank]
        own = left - 1000 * sc.polar(mass, angle)
        shapes.append(sc.Path([(0, 0), own], width=1.5, dashed=True, color=color, legend=f"plan {rank + 1}"))
        shapes.append(sc.Path([own, left], width=2.5, head=True, color=color, when=mass > 0))
        shapes.append(sc.Disc(left, pixels=4, color=color))
        sizes += [abs(left[0]), abs(left[1]), abs(own[0]), abs(own[1])]
    reach = sp.Symbol("reach")
    return sc.Plot(
        [sc.Disc((0, 0), pixels=7, fill=None), shapes],
        "Le balourd qui reste dans chaque plan, vu de la roue : les deux points doivent rejoindre l'origine.",
        sc.Axis("Selon x₁", "g", (-reach, reach)),
        sc.Axis("Balourd selon y₁", "g", (-0.7 * reach, 0.7 * reach)),
        definitions={reach: 1.6 * sp.Max(37.5, *sizes, evaluate=False)},
    )


def view() -> sc.View:
    inner, outer = (_left_in(z).dot(_left_in(z)) <= TOLERANCE**2 for _, _, z in WEIGHTS)
    top = 1.1 * sp.Max(250, F_A, F_B)
    sensors = sc.time_plot(
        sc.Axis("Part verticale", "N", (-top, top)),
        "Les composantes verticales des deux actions tournantes, sinusoïdales.",
        (_at(0, X_A, Y_A)[2], "en A", "force"),
        (_at(0, X_B, Y_B)[2], "en B", "ink"),
    )
    return sc.View(
        scene=_scene(),
        plots=[_unbalances(), sensors],
        duration=4 * sp.pi / omega,
        speed=0.01,
        loop=True,
        sliders=["m1", "phi1", "m2", "phi2"],
        more_sliders=["omega", "e", "D", "E"],
        readouts=["F_A", "F_B", "F"],
        regimes=[
            (inner & outer, "Roue équilibrée : il reste moins de 2 g dans chaque plan."),
            (TOLERANCE * r * omega**2 >= F, "Équilibrage statique seul : il reste un couple tournant."),
            (inner, "Le plan 1 est corrigé. Il reste le plan 2."),
            (outer, "Le plan 2 est corrigé. Il reste le plan 1."),
            (sp.true, "Roue déséquilibrée : il reste un balourd dans chaque plan."),
        ],
        layers=[sc.Layer("forces", "Actions des paliers")],
        still_time=0.004,
    )
