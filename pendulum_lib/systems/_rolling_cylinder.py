"""A solid cylinder released from rest on a slope, where it rolls or slips.

x runs down the slope and y along its outward normal, so the cylinder turns about −z: its angle phi and
its rate omega count positive when it rolls downhill. The friction T counts positive uphill.
"""

from functools import cache
from math import pi

import sympy as sp

from .. import scene as sc
from ..mechanics import Galilean, Solid, dot, force, inertia, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Domain, Mode, Parameter, Result, State, System

g, m, R, fs, fk, alpha = sp.symbols("g m R fs fk alpha")
x, phi, omega, omega_dot, T, N, alpha_limit = sp.symbols("x phi omega omega_dot T N alpha_limit")
x_dot, x_ddot = dot(x), dot(dot(x))

ROLLS = alpha <= alpha_limit


def rolling_cylinder(**values: float) -> System:
    """The cylinder of exercise 3.3.

    Parameters: g, m, R, fs and fk (static and kinetic friction), alpha.
    In a run: x, x_dot, phi, omega. Results: x_ddot, omega_dot, T, N, alpha_limit.

    >>> round(rolling_cylinder().results["x_ddot"], 6)
    3.27
    """
    return _declaration().with_values(**values)


@cache
def _declaration() -> System:
    R0 = Galilean(x, phi)
    G = R0.O.locatenew("G", x * R0.x + R * R0.y)
    contact = G.locatenew("I", -R * R0.y)
    J = m * R**2 / 2
    cylinder = Solid("1", R0.turned("1", -phi, R0.z), G, m, inertia(0, 0, J))
    weight = cylinder.weight(g * (sp.sin(alpha) * R0.x - sp.cos(alpha) * R0.y))
    balance = R0.pfd([cylinder], [weight, force(contact, -T * R0.x + N * R0.y)])
    pfd = [balance.resultant(R0.x), balance.resultant(R0.y), balance.moment(G, R0.z)]
    sliding_rate = R0.derivative(R0.kinematic(cylinder).at(contact).moment).dot(R0.x)
    unknowns = [x_ddot, dot(dot(phi)), T, N]
    rolling, slipping = (solve([*pfd, law], unknowns) for law in (sliding_rate, T - fk * N))
    either = {name: sp.Piecewise((rolling[name], ROLLS), (slipping[name], True)) for name in unknowns}
    # Rolling needs T/N, which is proportional to tan α, to stay under fs.
    limit = sp.atan(fs * sp.simplify(sp.tan(alpha) * rolling[N] / rolling[T]))

    return System(
        name="rolling_cylinder",
        title="Cylindre sur un plan incliné",
        parameters=[
            Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), POSITIVE, increment=0.01),
            Parameter(m, "masse", "kg", 2, (0.5, 10), POSITIVE, increment=0.5),
            Parameter(R, "rayon", "m", 0.1, (0.05, 0.3), POSITIVE, shown_in="cm", increment=0.01),
            Parameter(
                fs, "coefficient d'adhérence", "", 0.3, (0, 0.8), NON_NEGATIVE, increment=0.01, tex="f_s"
            ),
            Parameter(
                fk, "coefficient de glissement", "", 0.25, (0, 0.8), NON_NEGATIVE, increment=0.01, tex="f_k"
            ),
            Parameter(
                alpha,
                "pente",
                "rad",
                pi / 6,
                (pi / 36, 7 * pi / 18),
                Domain(0, pi / 2),
                pi / 180,
                shown_in="°",
            ),
        ],
        conditions=[
            Condition(fk <= fs, "Le coefficient de glissement dépasse celui d'adhérence : diminuez-le.")
        ],
        states=[
            State(x, "distance parcourue", "m", 0),
            State(x_dot, "vitesse de G", "m/s", 0),
            State(phi, "angle de rotation", "rad", 0),
            State(omega, "vitesse de rotation", "rad/s", 0),
        ],
        modes=[Mode({x: x_dot, x_dot: x_ddot, phi: omega, omega: omega_dot})],
        declared_results=[
            Result(x_ddot, "accélération de G", "m/s²", either[x_ddot]),
            Result(omega_dot, "accélération angulaire", "rad/s²", either[dot(dot(phi))]),
            Result(T, "effort tangentiel", "N", either[T]),
            Result(N, "effort normal", "N", either[N]),
            Result(alpha_limit, "pente limite", "rad", limit, shown_in="°", tex=r"\alpha_{\mathrm{lim}}"),
        ],
        view=_view(sp.simplify(rolling[T] / rolling[N])),
    )


def _scene() -> sc.Scene:
    down, normal = sc.polar(1, -alpha), sc.polar(1, sp.pi / 2 - alpha)
    contact = x * down
    G = contact + R * normal
    start, end = -1.5 * R * down, 9.5 * R * down
    corner = sc.point(start[0], end[1])
    scale = 3.6 * R / (m * g)
    reaction = (N * normal - T * down) * scale
    edges = [contact + sc.polar(4 * R, sp.pi / 2 - alpha + side * sp.atan(fs)) for side in (1, -1)]
    forces = [
        sc.Path([contact, *edges], fill=1, width=1, color="force", opacity=0.16),
        sc.vector(G, (0, -m * g * scale), r"m\vec{g}"),
        sc.vector(contact, reaction, r"\vec{F}_{0 \to 1}"),
    ]
    return sc.Scene(
        [
            sc.Path([start, end, corner], fill=0.12, width=2, color="muted"),
            sc.ground(corner - sc.point(0.6 * R, 0), end + sc.point(0.6 * R, 0), 22),
            sc.angle(end, sp.pi, sp.pi - alpha, sp.Min(3.2, 9 * sp.cos(alpha)) * R, r"\alpha"),
            sc.Trace(G + sc.polar(R, -sp.pi / 2 - alpha - phi), color="solid2", width=1.5),
            sc.ball(G, R),
            sc.Path([G, G + sc.polar(R, -sp.pi / 2 - alpha - phi)], width=2, color="solid1"),
            sc.Disc(G + sc.polar(R, -sp.pi / 2 - alpha - phi), pixels=3, color="solid2"),
            sc.group(forces, layer="forces"),
            sc.Disc(G, pixels=2),
        ],
        "Un cylindre sur un plan incliné, avec son poids, l'action du plan et son cône.",
        size=(14.5 * R, sp.Max(11.5, 9.5 * sp.sin(alpha) + 5.5) * R),
        center=4.4 * R * down + sc.point(0.6 * R, 1.3 * R),
    )


def _view(needed: sp.Expr) -> sc.View:
    """`needed` is the ratio T/N that rolling takes."""
    return sc.View(
        scene=_scene(),
        plots=[
            sc.time_plot(
                sc.Axis("Vitesses", "m/s"),
                "La vitesse du centre et celle de la jante autour de lui, égales tant qu'il roule.",
                (x_dot, r"$\dot{x}$", "motion"),
                (R * omega, r"$R\omega$", "solid2"),
            ),
            sc.Plot(
                [
                    sc.Path([(0, fs), (70, fs)], dashed=True, color="muted", legend="$f_s$"),
                    sc.Path(
                        [(sp.deg(sc.u * alpha_limit), needed.subs(alpha, sc.u * alpha_limit))],
                        40,
                        width=2,
                        color="force",
                    ),
                    sc.Path([(sp.deg(alpha_limit), fk), (70, fk)], width=2, color="force"),
                    sc.Disc((sp.deg(alpha), T / N), pixels=4),
                ],
                "Le rapport T sur N croît avec la pente jusqu'à sa limite, puis retombe.",
                sc.Axis(r"$\alpha$", "°", (0, 70)),
                sc.Axis("$T/N$", "", (0, 1.2 * fs + 0.02)),
            ),
        ],
        duration=sp.sqrt(16 * R / sp.Max(x_ddot, 0.05)),
        speed=0.2,
        sliders=["alpha", "fs"],
        more_sliders=["fk", "m", "R", "g"],
        followers={fk: fs, fs: fk},
        readouts=["x_ddot", "T", "N", "alpha_limit"],
        regimes=[
            (sp.Eq(alpha, 0), "Le plan est horizontal : le cylindre reste immobile."),
            (sp.Eq(fk, 0) & ~ROLLS, "Sans frottement de glissement, il descend sans tourner."),
            (ROLLS, "Il roule sans glisser : l'action du plan est dans le cône."),
            (sp.true, "Il dérape : rouler demanderait une action hors du cône."),
        ],
        layers=[sc.Layer("forces", "Forces")],
        presets={
            "Pente douce": {"alpha": pi / 12},
            "Pente raide": {"alpha": pi / 3},
            "Verglas": {"fs": 0.05, "fk": 0.03},
        },
        still_time=0.5,
    )
