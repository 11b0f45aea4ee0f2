"""The disc and its motor, from the side and from the front, beside the step response."""

import sympy as sp

from .. import scene as sc
from ..simulation import t
from ..systems.driven_disc_model import (
    DAMPED,
    Cf,
    Cm,
    J,
    R,
    f,
    m,
    omega,
    omega0,
    omega_dot,
    omega_final,
    tau,
    theta,
)
from ._common import block

DURATION = sp.Piecewise((sp.Min(sp.Max(8, 5 * tau), 40), DAMPED), (8, True))
FLOOR, SIDE_VIEW = -0.44, -0.62  # where the drawing puts the ground, and the disc seen edge on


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
        block(motor, SIDE_VIEW, 0.013, "solid1"),
        block(bearing - 0.035, bearing + 0.035, 0.04, "muted"),
        block(motor - 0.11, motor + 0.11, 0.085, "solid3"),
        [sc.Path([(motor - 0.08, y), (motor + 0.08, y)], color="solid3") for y in (-0.05, 0, 0.05)],
        block(SIDE_VIEW - half, SIDE_VIEW + half, R, "solid1"),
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


def view() -> sc.View:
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
