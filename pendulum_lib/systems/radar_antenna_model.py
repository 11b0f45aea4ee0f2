"""The elevation axis of a balanced antenna, turned against the wind by a DC motor and a reducer.

theta is the elevation, from the horizontal, and r is the antenna's speed over the motor's. The wind's torque
is −C0 cos θ. The motion is the response to a step of voltage, from rest at θ = 0, without inductance.

The reducer loses the same share of the power whichever way it flows. So there is a band of voltages in which
neither the motor nor the wind can start the antenna: the state `direction` is 1, −1, or 0 while it sticks.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, dot, inertia, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Domain, Event, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

Ja, r, eta, C0, Jm, fa, k, R, L, u = sp.symbols("Ja r eta C0 Jm fa k R L u")
theta, direction, i, omega_m, Cm, Cs, Cv = sp.symbols("theta direction i omega_m Cm Cs Cv")
Je, fe, tau, Cm_no_rotor, Cm_backdriven = sp.symbols("Je fe tau Cm_no_rotor Cm_backdriven")
gain, acceleration, poles_real, poles_imag = sp.symbols("gain acceleration poles_real poles_imag")
theta_dot, theta_ddot = dot(theta), dot(dot(theta))

WIND = C0 * sp.cos(theta)
CURRENT = (u - k * theta_dot / r) / R


@takes(
    parameter(Ja, "inertie de l'antenne", "kg·m²", (10, 100), POSITIVE, increment=1, tex="J_a"),
    parameter(r, "rapport de réduction", "", (0.002, 0.025), POSITIVE, increment=0.0005),
    parameter(eta, "rendement", "", (0.55, 1), Domain(1e-3, 1), increment=0.01),
    parameter(C0, "couple du vent", "N·m", (0, 900), NON_NEGATIVE, increment=10),
    parameter(Jm, "inertie du rotor", "kg·m²", (0, 0.02), NON_NEGATIVE, increment=0.0005, tex="J_m"),
    parameter(fa, "frottement visqueux", "N·m·s", (0, 200), NON_NEGATIVE, increment=5, tex="f_a"),
    parameter(k, "constante du moteur", "N·m/A", (0.3, 1), POSITIVE, increment=0.05),
    parameter(R, "résistance de l'induit", "Ω", (0.4, 2), POSITIVE, increment=0.1),
    parameter(L, "inductance de l'induit", "H", (0.001, 0.02), POSITIVE, shown_in="mH"),
    parameter(u, "tension", "V", (0, 60), increment=1),
    parameter(theta_ddot, "accélération exigée", "rad/s²", (0, 5), NON_NEGATIVE, increment=0.1),
)
def radar_antenna(
    *,
    Ja: float = 45,
    r: float = 1 / 80,
    eta: float = 0.85,
    C0: float = 600,
    Jm: float = 0.005,
    fa: float = 20,
    k: float = 0.5,
    R: float = 0.8,
    L: float = 0.004,
    u: float = 48,
    theta_ddot: float = 2.5,
) -> System:
    """The antenna of problem 3.1.

    Two parameters leave the motion alone: theta_ddot sizes the motor, and L enters the poles.
    In a run: theta, theta_dot, direction, i, omega_m, Cs (reducer on antenna), Cv, and the event "halts".
    Results: Cm and Cm_no_rotor (sizing, at θ = 0 and zero speed), Cm_backdriven (the wind drives,
    slowly), Je, fe and tau (the motor drives), poles_real and poles_imag (no wind, the slower first).

    >>> [round(radar_antenna().results[name], 2) for name in ("Cm_no_rotor", "Cm")]
    [10.48, 11.48]
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    needed = sp.expand(solve(_pfd(), [Cm, Cs])[Cm])
    balance = needed - k * CURRENT
    results = _results(needed, balance)
    transmitted = Ja * acceleration + fa * theta_dot + Cv
    return System(
        name="radar_antenna",
        title="Axe de site d'une antenne radar",
        parameters=parameters_of(radar_antenna),
        states=[
            State(theta, "angle de site", "rad", 0, shown_in="°"),
            State(theta_dot, "vitesse de l'antenne", "rad/s", 0),
            State(direction, "sens du mouvement", "", _start(0), tex=r"\varepsilon"),
        ],
        modes=[_mode(balance)],
        outputs=[
            Output(i, "courant d'induit", "A", CURRENT),
            Output(omega_m, "vitesse du moteur", "rad/s", theta_dot / r, shown_in="tr/min", tex=r"\omega_m"),
            Output(Cv, "couple du vent", "N·m", WIND, tex="C_v"),
            Output(Cs, "couple en sortie du réducteur", "N·m", transmitted, tex="C_s"),
        ],
        declared_results=results,
        view=partial(by_view, "radar_antenna:view", sizing=results[0].value),
    )


def _pfd() -> list[sp.Eq]:
    """The antenna, then the rotor. `gain` is eta when the motor drives, and 1/eta when the load does."""
    R0 = Galilean(theta)

    def about_axis(name: str, angle: sp.Expr, moment_of_inertia: sp.Expr, torque: sp.Expr) -> sp.Eq:
        # Each centre of mass is on its own axis, so neither the mass nor the place of that axis matters.
        solid = Solid(name, R0.turned(name, angle, R0.z), R0.O, 0, inertia(0, 0, moment_of_inertia))
        actions = [joint("pivot", f"0{name}", R0.O, R0.basis, "z"), couple(R0.O, torque * R0.z)]
        return R0.pfd([solid], actions).moment(R0.O, R0.z)

    return [
        about_axis("1", theta, Ja, Cs - WIND - fa * theta_dot),
        about_axis("2", theta / r, Jm, Cm - r * Cs / gain),
    ]


def _mode(balance: sp.Expr) -> Mode:
    """`balance` is zero along the motion, and linear in theta_ddot."""
    free = -balance.subs(theta_ddot, 0) / balance.diff(theta_ddot)
    # Of the two values of the gain, the true one is that for which the reducer loses power.
    either = [free.subs(gain, value) for value in (eta, 1 / eta)]
    rising, falling = sp.Min(*either), sp.Max(*either)
    moving = sp.Piecewise((rising, direction > 0), (falling, direction < 0), (0, True))
    halts = Event("halts", direction * theta_dot, -1, reset={theta_dot: 0, direction: _start(theta)})
    return Mode(
        {theta: theta_dot, theta_dot: acceleration, direction: 0},
        definitions={acceleration: moving},
        events=[halts],
    )


def _start(angle: sp.Expr) -> sp.Expr:
    """The direction in which the antenna leaves rest at this elevation."""
    excess = [value * k * u / (r * R) - WIND.subs(theta, angle) for value in (eta, 1 / eta)]
    return sp.Piecewise((1, sp.Min(*excess) > 0), (-1, sp.Max(*excess) < 0), (0, True))


def _poles() -> list[Result]:
    """The roots of (L s + R)(Je s + fa) + η k²/r²."""
    mean = -(R / L + fa / Je) / 2
    discriminant = mean**2 - R * fe / (L * Je)
    spread, beat = (sp.sqrt(sp.Max(0, sign * discriminant)) for sign in (1, -1))
    return [
        Result(poles_real, "partie réelle des pôles", "1/s", (mean + spread, mean - spread)),
        Result(poles_imag, "partie imaginaire des pôles", "1/s", (beat, -beat)),
    ]


def _results(needed: sp.Expr, balance: sp.Expr) -> list[Result]:
    at_start = needed.subs({theta: 0, theta_dot: 0})
    sizing, held = at_start.subs(gain, eta), at_start.subs({gain: 1 / eta, theta_ddot: 0})
    on_antenna = sp.expand(balance.subs(gain, eta) * eta / r)
    return [
        Result(Cm, "couple moteur nécessaire", "N·m", sizing, tex="C_m^{*}"),
        Result(Cm_no_rotor, "couple nécessaire sans le rotor", "N·m", sizing.subs(Jm, 0), tex="C_{m0}^{*}"),
        Result(Cm_backdriven, "couple de retenue en descente", "N·m", held, tex="C_d"),
        Result(Je, "inertie équivalente", "kg·m²", on_antenna.coeff(theta_ddot), tex="J_e"),
        Result(fe, "frottement équivalent", "N·m·s", on_antenna.coeff(theta_dot), tex="f_e"),
        Result(tau, "constante de temps", "s", Je / fe, shown_in="ms"),
        *_poles(),
    ]
