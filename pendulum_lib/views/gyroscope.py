"""The rotor in its turning hoop, with its angular momentum and its dynamic moment."""

from math import pi

import sympy as sp

from .. import scene as sc
from ..simulation import t
from ..systems.gyroscope_model import TINY, A, C, delta_gyro, delta_x, omega_z, sigma_y, sigma_z, spin, theta
from ._common import COS, SIN

radius, half_length = sp.symbols("radius half_length")

X1, Y1, Z1 = ((sp.rot_ccw_axis3(omega_z * t) * sp.rot_ccw_axis1(theta)).col(i) for i in range(3))
Z0, G = sc.point(0, 0, 1), sc.point(0, 0, 0)
# Over all theta, the most that the term in omega_z² adds to the moment.
CORRECTION = sp.Abs(C - A) * omega_z**2 / 2
# The rotor is drawn as the solid cylinder that has this ratio A/C and fits in the frame.
SLENDERNESS = sp.sqrt(sp.Max(1.5 * (A / C - 0.5), 0.004))


def _frame() -> sc.Drawing:
    """A hoop on an upright shaft, with a bearing at each end of the rotor's axle."""
    outward = Y1 * COS + Z1 * SIN
    section = [(0.97, -0.045), (1.03, -0.045), (1.03, 0.045), (0.97, 0.045), (0.97, -0.045)]
    return [
        sc.Surface([r * outward + side * X1 for r, side in section], 33, color="solid1"),
        [sc.revolved(0.88 * end, 0.2 * end, [(0, 0), (0, 0.08), (1, 0.08), (1, 0)]) for end in (Z1, -Z1)],
        sc.revolved(-1.03 * Z0, -0.27 * Z0, [(0, 0.055), (1, 0.055)]),
        sc.revolved(-1.3 * Z0, -0.22 * Z0, [(0, 0.055), (0, 0.15), (0.65, 0.2), (1, 0.55)], color="muted"),
    ]


def _rotor() -> sc.Drawing:
    profile = [(0, 0.03), (0, radius), (0.5, radius), (1, radius), (1, 0.03)]
    mark = (radius + 0.04) * (X1 * sp.cos(spin * t) + Y1 * sp.sin(spin * t))
    return [
        sc.revolved(-half_length * Z1, 2 * half_length * Z1, profile, color="solid2"),
        [sc.Path([half_length * end, 0.88 * end], width=5, color="solid2") for end in (Z1, -Z1)],
        # Any faster, the mark would only flicker.
        sc.Disc(mark, 0.045, when=sp.Abs(spin) <= 60),
    ]


def _along(y: sp.Expr, z: sp.Expr, length: float) -> sp.Matrix:
    """The arrow of a given length along y y1 + z z1."""
    return (y * Y1 + z * Z1) * (length / sp.sqrt(y**2 + z**2 + TINY**2))


def _scene() -> sc.Scene:
    rotation = _along(omega_z * sp.sin(theta), spin + omega_z * sp.cos(theta), 1.4)
    tip = _along(sigma_y, sigma_z, 1.8)
    exact, approximate = (
        value / (sp.Abs(C * spin * omega_z) + CORRECTION + TINY) for value in (delta_x, delta_gyro)
    )
    moments = [
        sc.Path([sp.rot_ccw_axis3(2 * sp.pi * sc.u) * tip], 49, width=1, dashed=True, color="energy"),
        sc.vector(G, tip, r"\vec{\sigma}", "energy", Z0),
        sc.group(
            sc.Path([tip, tip + approximate * X1], width=9, color="solid2", opacity=0.45),
            when=sp.Abs(approximate) > 1e-6,
        ),
        sc.group(sc.vector(tip, exact * X1, r"\vec{\delta}", "ink"), when=sp.Abs(exact) > 1e-6),
    ]
    push = -0.7 * exact * Y1
    forces = [sc.vector(Z1, push, r"\vec{F}"), sc.vector(-Z1, -push, r"-\vec{F}")]
    # The angle is marked between the lower halves of the two axes, which no arrow crosses.
    tilt = -1.22 * (Z0 * sp.cos(theta * sc.u) + X1.cross(Z0) * sp.sin(theta * sc.u))
    return sc.Scene(
        [
            _frame(),
            _rotor(),
            sc.vector(1.03 * Z0, 0.75 * Z0, r"\vec{z}_0", "muted"),
            sc.Path([tilt], 25, width=1, color="muted"),
            sc.Path([-1.08 * Z1, -1.35 * Z1], width=1, color="muted"),
            sc.Label(tilt.subs(sc.u, 0.5), r"$\theta$", tilt.subs(sc.u, 0.5), color="muted"),
            sc.group(moments, layer="moments"),
            sc.group(sc.vector(G, rotation, r"\vec{\Omega}", "motion", Y1), layer="rotation"),
            sc.group(forces, layer="forces", when=sp.Abs(exact) > 1e-6),
        ],
        "Un rotor incliné dans un cadre tournant, avec sa rotation, son moment cinétique et son moment "
        "dynamique.",
        size=(4.6, 4.1),
        center=(0, 0, 0.1),
        camera=sc.Camera(0.5, 0.3),
        definitions={radius: 0.72 / sp.sqrt(1 + SLENDERNESS**2), half_length: radius * SLENDERNESS},
    )


def _plot(exact: sp.Expr, approximate: sp.Expr) -> sc.Plot:
    exact_curve, approximate_curve = (
        [(180 * sc.u, f.subs(theta, sp.pi * sc.u))] for f in (exact, approximate)
    )
    peak = C * spin * omega_z
    margin = 1.1 * CORRECTION + 0.08 * sp.Abs(peak) + 0.01
    return sc.Plot(
        [
            sc.Path(approximate_curve, 61, width=6, color="solid2", opacity=0.45, legend="approché"),
            sc.Path(exact_curve, 61, width=2, legend="exact"),
            sc.Disc((sp.deg(theta), delta_x), pixels=4),
        ],
        "Le moment dynamique exact et son approximation gyroscopique, en fonction de l'inclinaison.",
        sc.Axis(r"$\theta$", "°", (0, 180)),
        sc.Axis(r"$\delta$", "N·m", (sp.Min(peak, 0) - margin, sp.Max(peak, 0) + margin)),
    )


def view(exact: sp.Expr, approximate: sp.Expr) -> sc.View:
    error = sp.Abs(delta_x - delta_gyro)
    return sc.View(
        scene=_scene(),
        plots=[_plot(exact, approximate)],
        duration=2 * sp.pi / sp.Max(sp.Abs(omega_z), 0.5),
        speed=0.25,
        loop=True,
        sliders=["spin", "omega_z", "theta", "A"],
        more_sliders=["C"],
        followers={C: 2 * A, A: C / 2},
        readouts=["delta_x", "delta_gyro", "gap"],
        regimes=[
            (
                sp.Abs(delta_x) + sp.Abs(delta_gyro) < TINY,
                "Le moment cinétique est constant : aucun moment n'est nécessaire.",
            ),
            (error < TINY, "Le terme négligé est nul : l'approximation gyroscopique est exacte."),
            (error <= 0.01 * sp.Abs(delta_gyro), "L'approximation gyroscopique est juste à 1 % près."),
            (delta_x * delta_gyro < 0, "L'approximation gyroscopique se trompe même de sens."),
            (sp.true, "Le rotor est trop lent : l'approximation gyroscopique s'écarte de plus de 1 %."),
        ],
        layers=[
            sc.Layer("rotation", "Rotation"),
            sc.Layer("moments", "Moments cinétique et dynamique"),
            sc.Layer("forces", "Actions des paliers", shown=False),
        ],
        presets={
            "Rotor lent": {"spin": 5, "omega_z": 8},
            "Rotor bloqué": {"spin": 0, "omega_z": 8},
            "Rotor allongé": {"spin": 3, "omega_z": 8, "A": 0.05},
            "Axes perpendiculaires": {"theta": pi / 2},
        },
    )
