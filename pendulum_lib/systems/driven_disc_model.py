"""A homogeneous disc on a perfect pivot, driven by a constant torque against viscous friction.

The axis z points at the reader: the angle theta, its rate omega and the torque Cm count anticlockwise.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, dot, inertia, joint, solve
from ..simulation import NON_NEGATIVE, POSITIVE, Mode, Output, Result, State, System
from ._signature import parameter, parameters_of, takes

m, R, Cm, f, omega0 = sp.symbols("m R Cm f omega0")
theta, omega, omega_dot, Cf, J, tau, omega_final = sp.symbols("theta omega omega_dot Cf J tau omega_final")

DAMPED = f > 0


@takes(
    parameter(m, "masse", "kg", (1, 10), POSITIVE, increment=0.5),
    parameter(R, "rayon", "m", (0.1, 0.3), POSITIVE, shown_in="cm", increment=0.01),
    parameter(Cm, "couple moteur", "N·m", (0, 4), increment=0.1, tex="C_m"),
    parameter(f, "frottement visqueux", "N·m·s", (0.025, 0.2), NON_NEGATIVE, increment=0.005),
    parameter(omega0, "vitesse initiale", "rad/s", (0, 80), increment=1),
)
def driven_disc(*, m: float = 4, R: float = 0.2, Cm: float = 2, f: float = 0.05, omega0: float = 0) -> System:
    """The disc of exercise 3.2.

    In a run: theta, omega, omega_dot, Cf. Results: J, and tau and omega_final, both NaN if f = 0.

    >>> round(driven_disc().results["tau"], 6)
    1.6
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    def if_damped(value: sp.Expr) -> sp.Expr:
        return sp.Piecewise((value, DAMPED), (sp.nan, True))

    return System(
        name="driven_disc",
        title="Disque entraîné par un couple moteur",
        parameters=parameters_of(driven_disc),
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
        view=partial(by_view, "driven_disc:view"),
    )


def _acceleration() -> sp.Expr:
    R0 = Galilean(theta)
    disc = Solid("1", R0.turned("1", theta, R0.z), R0.O, m, inertia(J / 2, J / 2, J))
    # The weight acts at O, so it has no moment there.
    actions = [joint("pivot", "01", R0.O, R0.basis, "z"), couple(R0.O, Cm * R0.z), couple(R0.O, Cf * R0.z)]
    return solve([R0.pfd([disc], actions).moment(R0.O, R0.z)], [dot(dot(theta))])[dot(dot(theta))]
