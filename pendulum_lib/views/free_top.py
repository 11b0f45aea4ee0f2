"""The free top as a T-handle tumbling in space, above its ellipsoid of energy held still."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from .. import scene as sc
from ..systems.free_top_model import (
    I1,
    I2,
    I3,
    MOMENTS,
    NOTCH,
    OMEGA,
    QUATERNION,
    START,
    angular_momentum,
    energy,
    flip_interval,
    gap,
    m,
)
from ._common import AXIS_COLORS, COS, SIN

ATTITUDE = sp.ImmutableMatrix(3, 3, sp.symbols("A1:4(1:4)"))
FLIPS = m > 0.9

NAMES = [rf"\vec{{e}}_{i}" for i in (1, 2, 3)]
HANDLE, ELLIPSOID = sc.point(0, 0, 1.25), sc.point(0, 0, -1.55)
# The body's axes in the lower drawing: the long one across the screen, the unstable one towards the reader.
STILL = sp.ImmutableMatrix([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
TINY = 1e-30  # keeps directions finite for a body at rest


def _on_handle(point: Sequence[sp.Expr]) -> sp.Matrix:
    return HANDLE + 1.25 * ATTITUDE * sc.point(point)


def _turned(points: Sequence[Sequence[sp.Expr]], color: str) -> sc.Surface:
    return sc.Surface([_on_handle(point) for point in points], 13, color=color)


def _handle() -> sc.Drawing:
    grip = [(0, 0.13), (0.2, 0.13), (0.45, 0.15), (0.7, 0.15), (0.85, 0.11), (0.85, 0)]
    stem = [
        (-0.07, 0.085),
        (0.15, 0.085),
        (0.35, 0.085),
        (0.55, 0.085),
        (0.55, 0.13),
        (0.78, 0.13),
        (0.78, 0),
    ]
    rotation = sc.point(OMEGA)
    momentum = sp.diag(*MOMENTS) * sc.point(START) / (angular_momentum + TINY)
    # The scene has less room above the handle than beside it.
    reach = momentum * (1.9 - 0.65 * abs(momentum[2]))
    tips = [(0.85, -0.2, 0), (0, 0.78, 0), (0, 0, 0)]
    axes = [
        sc.vector(_on_handle(tip), ATTITUDE[:, i] * (0.25, 0.25, 0.8)[i], NAMES[i], AXIS_COLORS[i])
        for i, tip in enumerate(tips)
    ]
    spin = ATTITUDE * rotation / sp.sqrt(rotation.dot(rotation) + TINY)
    return [
        [_turned([(side * x, r * COS - 0.2, r * SIN) for x, r in grip], "solid1") for side in (1, -1)],
        _turned([(r * COS, y, r * SIN) for y, r in stem], "solid2"),
        sc.Path([HANDLE - reach, HANDLE + 0.85 * reach], width=1, dashed=True, color="energy"),
        sc.vector(HANDLE + 0.85 * reach, 0.3 * reach, r"\vec{\sigma}", "energy", side=(0, 1, 0)),
        sc.Trace(_on_handle(tips[1]), seconds=0.7, color="solid2", width=1.5),
        sc.group(axes, layer="axes"),
        sc.group(sc.vector(HANDLE, 1.4 * spin, r"\vec{\Omega}", "motion", side=(0, 0, -1)), layer="rotation"),
    ]


def _on_ellipsoid(*direction: sp.Expr) -> sp.Matrix:
    """The point of the drawn ellipsoid for the unit vector of components ωk √(Ik/2E)."""
    mean = sp.sqrt(MOMENTS[0] * MOMENTS[2])
    radii = [1.05 * sp.sqrt(mean / moment) for moment in MOMENTS]
    return ELLIPSOID + STILL * sc.point([radius * x for radius, x in zip(radii, direction, strict=True)])


def _polhodes() -> sc.Drawing:
    # The direction, in the plane of axes 1 and 3, through which a separatrix passes.
    c1, c3 = sp.sqrt((I3 - I2) / (I3 - I1)), sp.sqrt((I2 - I1) / (I3 - I1))
    curves = []
    for side in (1, -1):
        separatrix = _on_ellipsoid(c1 * COS, SIN, side * c3 * COS)
        curves.append(sc.Path([separatrix], 49, width=1.2, dashed=True))
        style: dict[str, Any] = {"width": 1.2, "opacity": 0.9 if side > 0 else 0.4}
        for size in (0.45, 0.8):
            x1, x2, x3 = size * c1 * COS, size * SIN, size * c3 * COS
            about_1 = _on_ellipsoid(side * sp.sqrt(1 - x2**2 - x3**2), x2, x3)
            about_3 = _on_ellipsoid(x1, x2, side * sp.sqrt(1 - x1**2 - x2**2))
            curves += [
                sc.Path([about_1], 37, color="solid1", **style),
                sc.Path([about_3], 37, color="solid3", **style),
            ]
    return curves


def _ellipsoid() -> sc.Drawing:
    latitudes = [(sp.cos(sp.pi * i / 12).evalf(6), sp.sin(sp.pi * i / 12).evalf(6)) for i in range(13)]
    skin = [_on_ellipsoid(c, s * COS, s * SIN) for c, s in latitudes]
    now = _on_ellipsoid(
        *(omega * sp.sqrt(moment / (2 * energy + TINY)) for omega, moment in zip(OMEGA, MOMENTS, strict=True))
    )
    return [
        sc.Surface(skin, 19, color="muted", opacity=0.12),
        _polhodes(),
        [
            sc.vector(
                _on_ellipsoid(*sp.eye(3)[:, i]), STILL[:, i] * (0.3, 0.9, 0.3)[i], NAMES[i], AXIS_COLORS[i]
            )
            for i in range(3)
        ],
        sc.Trace(now, color="motion", width=2.5),
        sc.vector(ELLIPSOID, now - ELLIPSOID, color="motion"),
    ]


def view() -> sc.View:
    scene = sc.Scene(
        [_handle(), _ellipsoid()],
        "En haut, une poignée en T tourne dans l'espace. En bas, dans les axes de la poignée, la pointe du "
        "vecteur rotation décrit une polhodie sur l'ellipsoïde d'énergie.",
        size=(4.8, 5.5),
        camera=sc.Camera(-0.45, 0.3),
        definitions=dict(zip(ATTITUDE, sp.Quaternion(*QUATERNION).to_rotation_matrix(), strict=True)),
    )
    curves = [(OMEGA[i], rf"$\omega_{i + 1}$", AXIS_COLORS[i]) for i in range(3)]
    starts = {"Axe 1": (10, 0.5, 0.5), "Axe 2": (0.1, 10, 0.05), "Axe 3": (0.5, 0.5, 10)}
    return sc.View(
        scene=scene,
        plots=[
            sc.time_plot(
                sc.Axis("Rotation", "rad/s"),
                "Les trois composantes de la rotation au cours du temps.",
                *curves,
            )
        ],
        # A slow spin takes longer to show the flip that the regime announces.
        duration=sp.Piecewise((sp.Max(8, 1.2 * flip_interval), sp.Ne(gap, 0) & FLIPS), (8, True)),
        speed=0.5,
        sliders=[omega.name for omega in START],
        more_sliders=[moment.name for moment in MOMENTS],
        followers={
            I3: sp.Min(sp.Max(I3, I2 + NOTCH), I1 + I2),
            I2: sp.Min(sp.Max(I2, I3 - I1, I1 + NOTCH), I3 - NOTCH),
        },
        readouts=["flip_interval", "energy", "angular_momentum"],
        regimes=[
            (energy <= 0, "Le solide est immobile."),
            (sp.Eq(gap, 0), "Sur la séparatrice : le moindre écart déclencherait des retournements."),
            (FLIPS, "La polhodie frôle l'axe 2, instable : la poignée se retourne sans fin."),
            (gap < 0, "La polhodie entoure l'axe 1 : la rotation autour de cet axe est stable."),
            (sp.true, "La polhodie entoure l'axe 3 : la rotation autour de cet axe est stable."),
        ],
        layers=[sc.Layer("axes", "Axes de la poignée"), sc.Layer("rotation", "Vecteur rotation", False)],
        presets={label: dict(zip(map(str, START), start, strict=True)) for label, start in starts.items()},
        still_time=3.0,
    )
