"""A landing gear seen from the side, above a ruler of braking distances. The wheel's radius is 1."""

import sympy as sp

from .. import scene as sc
from ..systems.abs_wheel_model import (
    V0,
    C_max,
    Cf,
    D,
    J,
    M,
    R,
    V,
    V_end,
    distance_at_peak_mu,
    distance_locked,
    g,
    holding_torque,
    mu,
    mu_locked,
    omega,
    pacejka,
    regulated,
    slip,
    slip_critical,
    slip_high,
    slip_low,
    tau,
    theta,
    torque_critical,
    x,
)

SLOWED = 20  # at their true rate, the spokes and the runway's marks would only flicker
LOCKED = omega <= 0
# The weaker of a locked wheel and of the brake itself bounds the length of the run.
WEAKEST = sp.Min(g * mu_locked, sp.Max(C_max, 1000) / (M * R + J / R))
LONGEST = (V0**2 - V_end**2) / (2 * WEAKEST)
LEFT, RIGHT = -3, 3


def _runway() -> sc.Drawing:
    travelled = x / (R * SLOWED * 1.5)
    starts = [RIGHT - 1.5 * (i + travelled - sp.floor(travelled)) for i in range(-1, 4)]
    marks = [[(sp.Max(LEFT, sp.Min(RIGHT, at - back)), -0.2) for back in (0, 0.7)] for at in starts]
    smoke = [(-0.95, 0.22, 0.2), (-1.35, 0.36, 0.3), (-1.85, 0.5, 0.4), (-2.45, 0.66, 0.5)]
    return [
        sc.Path([(LEFT, 0), (RIGHT, 0), (RIGHT, -0.4), (LEFT, -0.4)], fill=0.25, width=1, color="muted"),
        [sc.Path(mark, width=3, color="paper") for mark in marks],
        sc.Path([(LEFT, 0), (0, 0)], width=4, when=LOCKED),
        [sc.Disc((a, b), r, width=1, color="muted", opacity=0.25, when=slip > 0.5) for a, b, r in smoke],
    ]


def _gear() -> sc.Drawing:
    hub, chord = sc.point(0, 1), sc.u * 2 * sp.pi
    wing = (2.5 * sp.cos(chord) - 0.3, 3.45 + 0.2 * sp.sin(chord) * (1.15 + sp.cos(chord)))
    heat = 0.62 * sp.sqrt(sp.Min(1, abs(Cf) / 90000))
    return [
        sc.wheel(hub, 1, -theta / SLOWED),
        sc.Disc(hub, heat, color="solid2", opacity=0.6),
        sc.rod((0, 2.45), (1.3, 3.3), width=4),
        sc.Path([(0, 2.5), (-0.45, 2.15), (0, 1.8)], width=3, color="solid1"),
        sc.rod(hub, (0, 2.4), width=7),
        sc.body([(-0.15, 2.3), (0.15, 2.3), (0.15, 3.4), (-0.15, 3.4)]),
        sc.Path([wing], 49, fill=0.3, width=2, color="solid1"),
        [sc.pivot(at, "solid1") for at in (hub, (-0.45, 2.15))],
        sc.vector((1.3, 2.3), (V / 60, 0), r"\vec{V}", "motion", (0, 1)),
    ]


def _forces() -> sc.Drawing:
    sweep = sp.Min(Cf, 90000) / 60000
    return sc.group(
        sc.vector((0, 0), (-2.6 * mu, 0)),
        sc.Label((-2.6 * mu, -0.4), r"$T = \mu M g$", (0, -1), color="force", when=mu > 0.02),
        sc.group(sc.angle((0, 1), -0.6, sweep - 0.6, 1.2, "C_f", "solid2"), when=sweep > 0.05),
        layer="forces",
    )


def _distances() -> sc.Drawing:
    scale = (RIGHT - LEFT - 0.6) / LONGEST
    bars = [
        (distance_at_peak_mu, "distance à l'adhérence maximale", "motion"),
        (x, "distance parcourue", "solid1"),
        (distance_locked, "distance roue bloquée", "force"),
    ]
    half = [(0.25, 0), (0.18, 0.04), (0.05, 0.04), (-0.1, 0.26), (-0.08, 0.04), (-0.2, 0.03), (-0.28, 0.11)]
    aircraft = [*half, (-0.26, 0), *((a, -b) for a, b in reversed(half))]
    shapes: list[sc.Drawing] = []
    for row, (length, text, color) in enumerate(bars):
        level = -1.45 - 0.75 * row
        shapes += [
            sc.Path([(LEFT, level), (LEFT + scale * length, level)], width=6, color=color),
            sc.Label((LEFT - 0.05, level + 0.3), text, (1, 0), color=color),
        ]
    return [shapes, sc.body(aircraft, (LEFT + scale * x - 0.2, -2.2))]


def _friction_plot() -> sc.Plot:
    top, low, high = 1.2 * D, 100 * slip_low, 100 * slip_high
    rising, falling = slip_critical * sc.u, slip_critical + (1 - slip_critical) * sc.u
    band = [(low, 0), (high, 0), (high, top), (low, top)]
    return sc.Plot(
        [
            sc.Path(band, fill=1, width=1, color="solid2", opacity=0.2, when=regulated > 0),
            sc.Path([(100 * rising, pacejka(rising))], 25, width=2, color="motion", legend="stable"),
            sc.Path([(100 * falling, pacejka(falling))], 40, width=2, color="force", legend="instable"),
            sc.Disc((100 * slip, mu), pixels=5),
        ],
        "La courbe de Pacejka, le point de fonctionnement et les deux seuils de l'ABS.",
        sc.Axis(r"$\lambda$", "%", (0, 103)),
        sc.Axis(r"$\mu$", "", (0, top)),
    )


def view() -> sc.View:
    # Against time, each of the relay's two hundred switches would be marked across the plot.
    speeds = [
        sc.Trace((x, R * omega), width=1, color="solid2", legend=r"$R\omega$"),
        sc.Trace((x, V), color="motion", legend="$V$"),
    ]
    cycling = sp.And(regulated > 0, C_max > torque_critical)
    return sc.View(
        scene=sc.Scene(
            [_runway(), _gear(), _forces(), _distances()],
            "Un train d'atterrissage freine sur la piste. Dessous, la distance parcourue est comparée à "
            "celles de l'adhérence maximale et de la roue bloquée.",
            size=(7, 7.3),
            center=(0, 0.35),
        ),
        plots=[
            _friction_plot(),
            sc.Plot(
                speeds,
                "La vitesse de l'avion, et celle de la bande de roulement autour de l'axe.",
                sc.Axis("$x$", "m", (0, 1.03 * LONGEST)),
                sc.Axis("Vitesses", "m/s", (0, 1.05 * V0)),
            ),
        ],
        # An upper bound, since an event ends the run. A slow ABS leaves the brake loose much of the time.
        duration=(1.05 + regulated) * (V0 - V_end) / WEAKEST + 2 * tau,
        sliders=["regulated", "C_max", "D", "tau"],
        more_sliders=["slip_low", "slip_high", "V0", "M", "Cf0", "slip0"],
        readouts=["x", "distance_at_peak_mu", "distance_locked", "Cf", "torque_critical"],
        regimes=[
            (sc.Once(LOCKED & (regulated > 0)), "L'ABS a desserré trop tard pour éviter un blocage."),
            (LOCKED, "La roue est bloquée : le pneu glisse, et freine moins."),
            (cycling, "L'ABS serre et desserre : le glissement oscille autour du sommet."),
            (sp.And(C_max <= torque_critical, slip < slip_critical), "La roue tourne, à glissement stable."),
            (sp.And(slip >= slip_critical, Cf < holding_torque), "La piste l'emporte : la roue se relance."),
            (sp.true, "Le frein l'emporte : la roue va vers le blocage."),
        ],
        layers=[sc.Layer("forces", "Forces")],
        presets={
            "Roue bloquée": {"regulated": 0},
            "Freinage dosé": {"regulated": 0, "C_max": 50000},
            "Piste mouillée": {"D": 0.35},
            "Frein lent": {"tau": 0.2},
        },
        still_time=6,
    )
