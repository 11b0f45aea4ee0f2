"""The double pendulum with its angles and forces, beside its energies."""

from math import pi

import sympy as sp

from .. import scene as sc
from ..systems.double_pendulum_model import (
    T1,
    T2,
    energy,
    g,
    kinetic,
    m1,
    m2,
    p1_0,
    p2_0,
    potential,
    r1,
    r2,
    theta1,
    theta1_0,
    theta2,
    theta2_0,
)


def _scene() -> sc.Scene:
    down, reach = -sp.pi / 2, r1 + r2
    origin = sc.point(0, 0)
    u1, u2 = sc.polar(1, down + theta1), sc.polar(1, down + theta2)
    A, B = r1 * u1, r1 * u1 + r2 * u2
    radius1, radius2 = (0.075 * reach * sp.cbrt(m / (m1 + m2)) for m in (m1, m2))
    per_newton = 0.03 * reach / (m1 + m2)

    def wrapped(angle: sp.Expr) -> sp.Expr:
        return sp.atan2(sp.sin(angle), sp.cos(angle))

    def marked_angle(at: sp.Matrix, angle: sp.Expr, length: sp.Expr, name: str, color: str) -> sc.Drawing:
        radius = sp.Min(0.65 * length, 0.25 * reach)
        plumb = sc.Path([at, at + sc.polar(1.35 * radius, down)], width=1, dashed=True, color="muted")
        return sc.group(plumb, sc.angle(at, down, down + wrapped(angle), radius, name, color), layer="angles")

    def aimed_from(at: sp.Matrix) -> sp.Expr:
        return sp.atan2((sc.pointer - at)[0], (at - sc.pointer)[1])

    def tension(at: sp.Matrix, along: sp.Matrix, size: sp.Expr, clearance: sp.Expr, name: str) -> sc.Drawing:
        # Beside its mass, so that the two ends of one rod do not overlap and a short arrow shows.
        side = sc.point(-along[1], along[0])
        start = at + 1.4 * clearance * side
        return sc.vector(start, size * per_newton * along), sc.Label(start, f"${name}$", side, color="force")

    at_rest = {p1_0: 0, p2_0: 0}
    forces = [
        sc.vector(A, (0, -m1 * g * per_newton), r"m_1\vec{g}"),
        sc.vector(B, (0, -m2 * g * per_newton), r"m_2\vec{g}"),
        tension(A, -u1, T1, radius1, r"\vec{T}_1"),
        tension(A, u2, T2, radius1, r"-\vec{T}_2"),
        tension(B, -u2, T2, radius2, r"\vec{T}_2"),
        sc.Label((A + B) / 2, "comprimée", (0, 1), color="force", when=T2 < 0),
    ]
    return sc.Scene(
        [
            sc.Disc(origin, reach, fill=None, width=1, color="grid"),
            sc.fixed_pivot(origin, 0.085 * reach),
            sc.Trace(B, seconds=5, color="solid2", layer="trail"),
            marked_angle(origin, theta1, r1, r"\theta_1", "solid1"),
            marked_angle(A, theta2, r2, r"\theta_2", "solid2"),
            sc.rod(origin, A, "solid1"),
            sc.rod(A, B, "solid2"),
            sc.pivot(origin),
            sc.ball(A, radius1, "solid1"),
            sc.ball(B, radius2, "solid2"),
            sc.Disc(A, pixels=2, color="solid2"),
            sc.group(forces, layer="forces"),
        ],
        "Double pendule : une tige bleue pivote sur le bâti et porte la masse A ; "
        "une tige orange pivote en A et porte la masse B.",
        size=(2.2 * reach, 2.3 * reach),
        center=(0, -0.07 * reach),
        handles=[
            sc.Handle(A, {theta1_0: aimed_from(origin), theta2_0: wrapped(theta2), **at_rest}),
            sc.Handle(B, {theta1_0: wrapped(theta1), theta2_0: aimed_from(A), **at_rest}),
        ],
    )


def view() -> sc.View:
    # The least energy with one rod pointing up is ± this, the other rod hanging.
    barrier = g * ((m1 + m2) * r1 - m2 * r2)
    degrees = 180 / sp.pi
    at_rest = {"p1_0": 0, "p2_0": 0}
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis("Angles", "°"),
                "Les deux angles au cours du temps.",
                (theta1 * degrees, r"$\theta_1$", "solid1"),
                (theta2 * degrees, r"$\theta_2$", "solid2"),
            ),
            sc.time_plot(
                sc.Axis("Énergies", "J"),
                "Les énergies cinétique et potentielle au cours du temps, et leur somme.",
                (kinetic, "$E_c$", "motion"),
                (potential, "$E_p$", "force"),
                (energy, "$E_c + E_p$", "energy"),
            ),
        ],
        duration=20,
        sliders=["theta1_0", "theta2_0", "m1", "m2"],
        more_sliders=["r1", "r2", "p1_0", "p2_0", "g"],
        readouts=["energy"],
        regimes=[
            (energy <= -abs(barrier), "Trop peu d'énergie pour qu'une tige passe par-dessus son pivot."),
            (energy <= barrier, "Assez d'énergie pour que la tige 2 se retourne, mais pas la tige 1."),
            (energy <= -barrier, "Assez d'énergie pour que la tige 1 se retourne, mais pas la tige 2."),
            (sp.true, "Assez d'énergie pour que chacune des deux tiges se retourne."),
        ],
        layers=[
            sc.Layer("angles", "Angles"),
            sc.Layer("forces", "Forces", False),
            sc.Layer("trail", "Trace"),
        ],
        presets={
            "Petites oscillations": {"theta1_0": pi / 18, "theta2_0": pi / 12, **at_rest},
            "À l'horizontale": {"theta1_0": pi / 2, "theta2_0": pi / 2, **at_rest},
            "Presque debout": {"theta1_0": 17 * pi / 18, "theta2_0": 35 * pi / 36, **at_rest},
        },
        still_time=3.4,
    )
