"""A homogeneous disc on a perfect pivot, driven by a constant torque against viscous friction.

The axis z points at the reader: the angle theta, its rate omega and the torque Cm count anticlockwise.
"""

from functools import cache

import sympy as sp

from .. import scene as sc
from ..mechanics import Galilean, Solid, couple, dot, inertia, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Parameter, Result, State, System, t

m, R, Cm, f, omega0 = sp.symbols("m R Cm f omega0")
theta, omega, omega_dot, Cf, J, tau, omega_final = sp.symbols("theta omega omega_dot Cf J tau omega_final")

DAMPED = f > 0
DURATION = sp.Piecewise((sp.Min(sp.Max(8, 5 * tau), 40), DAMPED), (8, True))
FLOOR, SIDE_VIEW = -0.44, -0.62  # where the drawing puts the ground, and the disc seen edge on


def driven_disc(**values: float) -> System:
    """The disc of exercise 3.2.

    Parameters: m, R, Cm (motor torque), f (viscous friction), omega0 (initial speed).
    In a run: theta, omega, omega_dot, Cf. Results: J, and tau and omega_final, both NaN if f = 0.

    >>> round(driven_disc().results["tau"], 6)
    1.6
    """
    return _declaration().with_values(**values)


def _acceleration() -> sp.Expr:
    R0 = Galilean(theta)
    disc = Solid("1", R0.turned("1", theta, R0.z), R0.O, m, inertia(J / 2, J / 2, J))
    # The weight acts at O, so it has no moment there.
    actions = [joint("pivot", "01", R0.O, R0.basis, "z"), couple(R0.O, Cm * R0.z), couple(R0.O, Cf * R0.z)]
    return solve([R0.pfd([disc], actions).moment(R0.O, R0.z)], [dot(dot(theta))])[dot(dot(theta))]


@cache
def _declaration() -> System:
    def if_damped(value: sp.Expr) -> sp.Expr:
        return sp.Piecewise((value, DAMPED), (sp.nan, True))

    return System(
        name="driven_disc",
        title="Disque entraîné par un couple moteur",
        parameters=[
            Parameter(m, "masse", "kg", 4, (1, 10), POSITIVE, increment=0.5),
            Parameter(R, "rayon", "m", 0.2, (0.1, 0.3), POSITIVE, shown_in="cm", increment=0.01),
            Parameter(Cm, "couple moteur", "N·m", 2, (0, 4), increment=0.1, tex="C_m"),
            Parameter(f, "frottement visqueux", "N·m·s", 0.05, (0.025, 0.2), NON_NEGATIVE, increment=0.005),
            Parameter(omega0, "vitesse initiale", "rad/s", 0, (0, 80), increment=1),
        ],
        states=[State(theta, "angle", "rad", 0), State(omega, "vitesse de rotation", "rad/s", omega0)],
        modes=[Mode({theta: omega, omega: omega_dot})],
        outputs=[
            Output(omega_dot, "accélération angulaire", "rad/s²", _acceleration()),
            Output(Cf, "couple de frottement", "N·m", -f * omega, tex="C_f"),
        ],
        declared_results=[
            Result(J, "moment d'inertie", "kg·m²", m * R**2 / 2),
            Result(tau, "constante de temps", "s", if_damped(J / f)),
            Result(omega_final, "vitesse limite", "rad/s", if_damped(Cm / f), tex=r"\omega_\infty"),
        ],
        view=_view(),
    )


def _block(left: sp.Expr, right: sp.Expr, half_height: sp.Expr, color: str) -> sc.Drawing:
    corners = [(left, -half_height), (right, -half_height), (right, half_height), (left, half_height)]
    return sc.body(corners, color=color)


def _stand(x: float, top: float, base: float) -> sc.Drawing:
    corners = [(x - top, 0), (x + top, 0), (x + base, FLOOR), (x - base, FLOOR)]
    return sc.Path(corners, fill=0.15, color="muted")


def _side_view() -> sc.Drawing:
    """The motor, its shaft in a bearing, and the disc, drawn thicker when it is heavier."""
    motor, bearing, half = SIDE_VIEW - 0.33, SIDE_VIEW - 0.12, 0.008 + 0.003 * m
    mark = (SIDE_VIEW, 0.78 * R * sp.sin(theta))
    return [
        _stand(motor, 0.06, 0.09),
        _stand(bearing, 0.02, 0.045),
        _block(motor, SIDE_VIEW, 0.013, "solid1"),
        _block(bearing - 0.035, bearing + 0.035, 0.04, "muted"),
        _block(motor - 0.11, motor + 0.11, 0.085, "solid3"),
        [sc.Path([(motor - 0.08, y), (motor + 0.08, y)], color="solid3") for y in (-0.05, 0, 0.05)],
        _block(SIDE_VIEW - half, SIDE_VIEW + half, R, "solid1"),
        sc.Disc(mark, pixels=3, color="solid2", when=sp.cos(theta) < 0),
        sc.Label((motor, 0.09), "moteur", (0, 1), color="solid3"),
    ]


def _torque(value: sp.Expr, middle: sp.Expr, name: str) -> sc.Drawing:
    """An arc whose opening is proportional to the torque."""
    half = sp.Max(-1.4, sp.Min(1.4, 0.3 * value))
    arc = sc.polar(R + 0.055, middle + half * (2 * sc.u - 1))
    label = sc.Label(sc.polar(R + 0.065, middle), name, sc.polar(1, middle))
    shapes = [sc.Path([arc], 33, width=2.5, head=True), label]
    return sc.group(shapes, color="force", layer="forces", when=sp.Abs(value) > 0.09)


def _scene() -> sc.Scene:
    origin = (0, 0)
    return sc.Scene(
        [
            _side_view(),
            _stand(0, 0.04, 0.15),
            sc.ground((-1.1, FLOOR), (0.42, FLOOR), 36),
            sc.Disc(origin, R, fill=0.3, width=2, color="solid1"),
            sc.Disc(origin, 0.92 * R, fill=None, width=0.8, color="solid1"),
            sc.Trace(sc.polar(0.78 * R, theta), seconds=0.04, color="solid2", width=4),
            sc.Path([origin, sc.polar(0.78 * R, theta)], width=2, color="solid1"),
            sc.Disc(sc.polar(0.78 * R, theta), pixels=4, color="solid2"),
            sc.Disc(origin, 0.035, fill=0.6, color="solid1"),
            sc.pivot(origin),
            _torque(Cm, 0, "$C_m$"),
            _torque(Cf, sp.pi, "$C_f$"),
            [
                sc.Label((x, FLOOR - 0.05), text, (0, -1), color="muted")
                for x, text in ((SIDE_VIEW - 0.2, "de profil"), (0, "de face"))
            ],
        ],
        "Un disque au bout de l'arbre d'un moteur, de profil et de face, avec les deux couples qu'il subit.",
        size=(1.66, 1.06),
        center=(-0.31, -0.1),
        handles=[sc.Handle((0, R), {R: sp.Max(0.1, sp.Min(0.3, sc.pointer[1]))})],
    )


def _response() -> sc.Plot:
    reached = sp.Piecewise((omega_final, DAMPED), (omega0 + Cm * DURATION / J, True))
    # A floor on the scale, so that a slider moves the curve rather than the graduations.
    top = sp.Max(60, 1.25 * reached, 1.1 * omega0)
    at_tau = omega_final + (omega0 - omega_final) * sp.exp(-1)
    construction = [
        sc.Path([(0, omega_final), (DURATION, omega_final)], width=1, dashed=True),
        sc.Path([(0, omega0), (tau, omega_final), (tau, 0)], width=1),
        sc.Disc((tau, at_tau), pixels=3),
        sc.Label((tau, 0.09 * top), r"$\tau$", (1, 0)),
        sc.Label((0.92 * DURATION, omega_final), r"$\omega_\infty$", (0, 1)),
    ]
    return sc.Plot(
        [
            sc.group(construction, color="muted", when=DAMPED),
            sc.Trace((t, omega), color="motion", width=2.5),
        ],
        "La vitesse tend vers sa limite, que la tangente à l'origine coupe à l'instant tau.",
        sc.Axis("$t$", "s", (0, DURATION)),
        sc.Axis(r"$\omega$", "rad/s", (sp.Min(0, reached, omega0), top)),
    )


def _view() -> sc.View:
    torques = sc.time_plot(
        sc.Axis("Couples", "N·m"),
        "Le frottement rejoint le couple moteur ; leur écart accélère le disque.",
        (-Cf, r"$f\omega$", "force"),
        (Cm, "$C_m$", "solid3"),
    )
    settled = sp.Abs(Cm + Cf) <= 0.05 * sp.Abs(Cm - f * omega0) + 1e-12
    return sc.View(
        scene=_scene(),
        plots=[_response(), torques],
        duration=DURATION,
        sliders=["Cm", "f", "m", "R"],
        more_sliders=["omega0"],
        readouts=["omega", "omega_final", "tau", "J"],
        regimes=[
            (settled, "Régime établi : la limite est atteinte à 5 % près."),
            (omega_dot > 0, "Il accélère : le moteur l'emporte sur le frottement."),
            (sp.true, "Il ralentit : le frottement l'emporte sur le moteur."),
        ],
        layers=[sc.Layer("forces", "Couples")],
        presets={
            "Disque lourd": {"m": 8},
            "Frottement fort": {"f": 0.1},
            "Moteur coupé": {"Cm": 0, "omega0": 40},
        },
        still_time=4,
    )
