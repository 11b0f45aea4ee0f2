"""Two point masses on massless rods, with no friction.

The y axis points down from the pivot, where the potential energy is zero. Both angles are counted
from the downward vertical and are not wrapped. The state is (θ1, θ2, p1, p2).
"""

from functools import cache
from math import pi

import sympy as sp

from .. import scene as sc
from ..mechanics import dot, hamilton, lagrange, legendre, time_derivative
from ..simulation import NON_NEGATIVE, POSITIVE, Linear, Mode, Output, Parameter, Result, State, System

g, m1, m2, r1, r2 = sp.symbols("g m1 m2 r1 r2")
theta1, theta2, p1, p2 = sp.symbols("theta1 theta2 p1 p2")
theta1_0, theta2_0, p1_0, p2_0 = sp.symbols("theta1_0 theta2_0 p1_0 p2_0")
energy, kinetic, potential, T1, T2 = sp.symbols("energy kinetic potential T1 T2")
initial_energy, normal_mode_omega = sp.symbols("initial_energy normal_mode_omega")

MOMENTUM = "kg·m²/s"


def double_pendulum(**values: float) -> System:
    """The double pendulum of Part I.

    Parameters: g, m1, m2, r1, r2, theta1_0, theta2_0, p1_0, p2_0.
    In a run: theta1, theta2, p1, p2, theta1_dot, theta2_dot, energy, kinetic, potential, and the
    tensions T1 and T2 of the rods. Results: initial_energy, normal_mode_omega.

    >>> double_pendulum(m2=1).simulate([0, 20])["energy"].round(6)
    array([-13.409293, -13.409293])
    """
    return _declaration().with_values(**values)


@cache
def _declaration() -> System:
    angles, momenta = [theta1, theta2], [p1, p2]
    u1, u2 = (sp.Matrix([sp.sin(angle), sp.cos(angle)]) for angle in angles)
    A, B = r1 * u1, r1 * u1 + r2 * u2
    V_A, V_B = time_derivative(A, angles), time_derivative(B, angles)
    E_p = -g * (m1 * A[1] + m2 * B[1])
    L = (m1 * V_A.dot(V_A) + m2 * V_B.dot(V_B)) / 2 - E_p
    H = legendre(L, angles, momenta)
    rates = hamilton(H, angles, momenta)
    M, forcing = lagrange(L, angles)

    # What each rod must add to the weight to give the masses below it their acceleration.
    gravity = sp.Matrix([0, g])
    load_B = m2 * (gravity - time_derivative(V_B, angles))
    load_A = m1 * (gravity - time_derivative(V_A, angles)) + load_B
    start = {theta1: theta1_0, theta2: theta2_0, p1: p1_0, p2: p2_0}

    return System(
        name="double_pendulum",
        title="Double pendule",
        parameters=_parameters(),
        states=[
            State(theta1, "angle de la tige 1", "rad", theta1_0, shown_in="°"),
            State(theta2, "angle de la tige 2", "rad", theta2_0, shown_in="°"),
            State(p1, "moment conjugué 1", MOMENTUM, p1_0),
            State(p2, "moment conjugué 2", MOMENTUM, p2_0),
        ],
        modes=[Mode(rates)],
        solves=[Linear([dot(dot(angle)) for angle in angles], M, forcing)],
        outputs=[
            Output(dot(theta1), "vitesse angulaire 1", "rad/s", rates[theta1]),
            Output(dot(theta2), "vitesse angulaire 2", "rad/s", rates[theta2]),
            Output(energy, "énergie mécanique", "J", H, tex="H"),
            Output(kinetic, "énergie cinétique", "J", H - E_p, tex="E_c"),
            Output(potential, "énergie potentielle", "J", E_p, tex="E_p"),
            Output(T1, "tension de la tige 1", "N", load_A.dot(u1)),
            Output(T2, "tension de la tige 2", "N", load_B.dot(u2)),
        ],
        declared_results=[
            Result(initial_energy, "énergie initiale", "J", H.xreplace(start), tex="H(0)"),
            Result(normal_mode_omega, "pulsations propres", "rad/s", _normal_modes(M, E_p), tex=r"\omega"),
        ],
        view=_view(),
    )


def _parameters() -> list[Parameter]:
    return [
        Parameter(g, "pesanteur", "m/s²", 9.8, (0, 25), NON_NEGATIVE),
        Parameter(m1, "masse en A", "kg", 2, (0.1, 5), POSITIVE, increment=0.1),
        Parameter(m2, "masse en B", "kg", 1, (0.1, 5), POSITIVE, increment=0.1),
        Parameter(r1, "longueur de la tige 1", "m", 1, (0.5, 2.5), POSITIVE),
        Parameter(r2, "longueur de la tige 2", "m", 2, (0.5, 2.5), POSITIVE),
        Parameter(theta1_0, "angle initial 1", "rad", pi / 2, (-pi, pi), shown_in="°", increment=pi / 180),
        Parameter(theta2_0, "angle initial 2", "rad", pi / 4, (-pi, pi), shown_in="°", increment=pi / 180),
        Parameter(p1_0, "moment initial 1", MOMENTUM, 1.5, (-15, 15), increment=0.1),
        Parameter(p2_0, "moment initial 2", MOMENTUM, 0, (-15, 15), increment=0.1),
    ]


def _normal_modes(M: sp.Matrix, E_p: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The roots of det(K − ω² M) = 0 at the lower equilibrium, the slow one first."""
    hanging = {theta1: 0, theta2: 0}
    dynamics = M.subs(hanging).inv() * sp.hessian(E_p, [theta1, theta2]).subs(hanging)
    mean = sp.factor(dynamics.trace() / 2)
    spread = sp.sqrt(sp.factor(mean**2 - dynamics.det()))
    return sp.sqrt(mean - spread), sp.sqrt(mean + spread)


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


def _view() -> sc.View:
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
