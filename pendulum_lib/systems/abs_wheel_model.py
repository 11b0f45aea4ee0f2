"""A braked wheel that carries the mass M, on a Pacejka tyre, with or without an anti-lock relay.

x is forward and y up, so the wheel turns about −z: theta and omega count positive when it rolls forward.
The load is M g, with no lift or drag. The slip 1 − R omega/V has no meaning at rest: a run stops at V_end.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, couple, dot, force, inertia, solve
from ..simulation import (
    NON_NEGATIVE,
    POSITIVE,
    Condition,
    Domain,
    Event,
    Mode,
    Output,
    Result,
    State,
    System,
)
from ._signature import parameter, parameters_of, takes

g, M, J, R, B, C, D, E, V0, V_end = sp.symbols("g M J R B C D E V0 V_end")
C_max, tau, slip_low, slip_high, regulated, Cf0, slip0 = sp.symbols(
    "C_max tau slip_low slip_high regulated Cf0 slip0"
)
x, V, theta, omega, Cf, slip, mu, holding_torque = sp.symbols("x V theta omega Cf slip mu holding_torque")
slip_optimum, slip_critical, mu_locked = sp.symbols("slip_optimum slip_critical mu_locked")
torque_critical, torque_unlock = sp.symbols("torque_critical torque_unlock")
distance_at_peak_mu, distance_locked = sp.symbols("distance_at_peak_mu distance_locked")

ITERATIONS = 8
torque_parameter = partial(parameter, domain=NON_NEGATIVE, increment=1000, shown_in="kN·m")
slip_parameter = partial(parameter, domain=Domain(0, 1, strict=True), increment=0.01, shown_in="%")


@takes(
    parameter(g, "pesanteur", "m/s²", (1, 25), POSITIVE),
    parameter(M, "masse portée par la roue", "kg", (8000, 20000), POSITIVE, increment=500),
    parameter(J, "moment d'inertie de la roue", "kg·m²", (15, 60), POSITIVE, increment=1),
    parameter(R, "rayon de la roue", "m", (0.4, 0.7), POSITIVE),
    parameter(B, "facteur de raideur du pneu", "", (6, 20), POSITIVE),
    parameter(C, "facteur de forme du pneu", "", (1.3, 1.9), Domain(1, 2, strict=True)),
    parameter(D, "adhérence maximale", "", (0.2, 0.9), POSITIVE, increment=0.05),
    parameter(E, "facteur de courbure du pneu", "", (0, 0.6), Domain(-2, 0.9)),
    parameter(V0, "vitesse initiale", "m/s", (30, 80), POSITIVE, increment=1),
    parameter(V_end, "vitesse finale", "m/s", (5, 25), POSITIVE, increment=1, tex="V_1"),
    torque_parameter(C_max, "couple demandé", "N·m", (20000, 90000), tex=r"C_{\max}"),
    parameter(tau, "temps de réponse du frein", "s", (0.02, 0.2), POSITIVE, 0.005, shown_in="ms"),
    slip_parameter(slip_low, "seuil de resserrage", "", (0.06, 0.15), tex=r"\lambda_b"),
    slip_parameter(slip_high, "seuil de desserrage", "", (0.16, 0.6), tex=r"\lambda_h"),
    parameter(regulated, "freinage", "", (0, 1), options=("Sans ABS", "Avec ABS"), tex=r"\mathrm{ABS}"),
    torque_parameter(Cf0, "couple initial", "N·m", (0, 90000), tex="C_f(0)"),
    slip_parameter(slip0, "glissement initial", "", (0, 0.95), domain=Domain(0, 0.99), tex=r"\lambda(0)"),
)
def abs_wheel(
    *,
    g: float = 9.81,
    M: float = 15000,
    J: float = 30,
    R: float = 0.58,
    B: float = 11.5,
    C: float = 1.6,
    D: float = 0.6,
    E: float = 0.35,
    V0: float = 70,
    V_end: float = 10,
    C_max: float = 70000,
    tau: float = 0.05,
    slip_low: float = 0.1,
    slip_high: float = 0.2,
    regulated: float = 1,
    Cf0: float = 0,
    slip0: float = 0,
) -> System:
    """The braked wheel of problem 3.4.

    B, C, D and E are Pacejka's factors.
    In a run: x, V, theta, omega, Cf, slip, mu, holding_torque (which would keep the slip constant).
    Events: release, apply, lock, unlock, and slowed, which ends the run at V_end.
    Results: slip_optimum, slip_critical, torque_critical, mu_locked, torque_unlock, distance_at_peak_mu,
    distance_locked.

    >>> round(abs_wheel().results["slip_optimum"], 4)
    0.1511
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    return System(
        name="abs_wheel",
        title="Roue freinée et ABS",
        parameters=parameters_of(abs_wheel),
        conditions=[
            Condition(V_end < V0, "La vitesse initiale ne dépasse pas la vitesse finale : augmentez-la."),
            Condition(
                slip_low < slip_high, "Le seuil de resserrage atteint celui de desserrage : diminuez-le."
            ),
            Condition(slip_optimum < 1, "Ce pneu n'atteint pas son adhérence maximale : augmentez B ou C."),
        ],
        states=[
            State(x, "distance parcourue", "m", 0, 100),
            State(V, "vitesse de l'avion", "m/s", V0, 10),
            State(theta, "angle de la roue", "rad", 0, 100),
            State(omega, "vitesse de la roue", "rad/s", (1 - slip0) * V0 / R, 10),
            State(Cf, "couple de freinage", "N·m", Cf0, 1e4, shown_in="kN·m", tex="C_f"),
        ],
        modes=_modes(),
        outputs=[
            Output(slip, "taux de glissement", "", 1 - R * omega / V, shown_in="%", tex=r"\lambda"),
            Output(mu, "coefficient de frottement", "", pacejka(slip)),
            Output(holding_torque, "couple d'équilibre", "N·m", _holding(slip), tex=r"\Psi"),
        ],
        definitions=_peak("optimum", sp.tan(sp.pi / (2 * C)), of_friction=True)
        | _peak("critical", B * slip_optimum),
        declared_results=_results(),
        view=partial(by_view, "abs_wheel:view"),
    )


def _argument(z: sp.Expr) -> sp.Expr:
    """The inner function of Pacejka's formula, at z = B·slip."""
    return z - E * (z - sp.atan(z))


def pacejka(at: sp.Expr) -> sp.Expr:
    """The coefficient of friction at this slip."""
    return D * sp.sin(C * sp.atan(_argument(B * at)))


def _holding(at: sp.Expr) -> sp.Expr:
    return g * pacejka(at) * (M * R + J * (1 - at) / R)


def _accelerations() -> list[sp.Expr]:
    """Of the aircraft and of its turning wheel. M includes the wheel, whose own mass then drops out."""
    R0 = Galilean(x, theta)
    A = R0.O.locatenew("A", x * R0.x + R * R0.y)
    aircraft = Solid("1", R0.basis, A, M)
    wheel = Solid("2", R0.turned("2", -theta, R0.z), A, 0, inertia(0, 0, J))
    runway = force(A.locatenew("I", -R * R0.y), M * g * (R0.y - mu * R0.x))
    pfd = [
        R0.pfd([aircraft, wheel], [runway, aircraft.weight(-g * R0.y)]).resultant(R0.x),
        R0.pfd([wheel], [runway, couple(A, Cf * R0.z)]).moment(A, R0.z),
    ]
    return list(solve(pfd, [dot(dot(x)), dot(dot(theta))]).values())


def _modes() -> list[Mode]:
    V_dot, omega_dot = _accelerations()
    slowed = Event("slowed", V - V_end, -1, stops=True, label="Vitesse de roulage atteinte.")

    def mode(
        name: str, command: sp.Expr, events: list[Event], starts_if: sp.Basic, spin: sp.Expr = omega_dot
    ) -> Mode:
        rates = {x: V, V: V_dot, theta: omega, omega: spin, Cf: (command - Cf) / tau}
        return Mode(rates, name, events=[*events, slowed], starts_if=starts_if)

    def lockable(name: str, command: sp.Expr, events: list[Event], starts_if: sp.Basic) -> list[Mode]:
        lock = Event("lock", omega, -1, then=f"{name}_locked", reset={omega: 0})
        unlock = Event("unlock", Cf - torque_unlock, -1, then=name)
        return [
            mode(name, command, [*events, lock], starts_if),
            mode(f"{name}_locked", command, [unlock], sp.false, spin=0),
        ]

    return [
        *lockable("braking", C_max, [], regulated < 1),
        mode("applying", C_max, [Event("release", slip - slip_high, 1, then="releasing")], slip < slip_high),
        *lockable("releasing", 0, [Event("apply", slip - slip_low, -1, then="applying")], sp.true),
    ]


def _peak(name: str, start: sp.Expr, of_friction: bool = False) -> dict[sp.Symbol, sp.Expr]:
    """Newton's steps towards B·slip at the peak of friction, or else at that of the holding torque.

    At the first, the sine's angle is a right angle. At the second, μ′ (M R²/J + 1 − slip) = μ gives its
    tangent, which is large and so hardly moves from one step to the next.
    """
    z = sp.Symbol("z")
    inner, slope = _argument(z), 1 - E + E / (1 + z**2)
    tangent = C * slope * (B * (M * R**2 / J + 1) - z) / (1 + inner**2)
    angle = sp.pi / 2 if of_friction else sp.atan(tangent)
    step = z + (sp.tan(angle / C) - inner) / slope
    guesses = sp.symbols(f"{name}:{ITERATIONS + 1}")
    return dict(zip(guesses, [start, *(step.xreplace({z: guess}) for guess in guesses[:-1])], strict=True))


def _results() -> list[Result]:
    optimum, critical = (sp.Symbol(f"{name}{ITERATIONS}") / B for name in ("optimum", "critical"))
    reach = (V0**2 - V_end**2) / (2 * g)
    percent, torque = {"shown_in": "%"}, {"shown_in": "kN·m"}
    return [
        Result(slip_optimum, "glissement optimal", "", optimum, tex=r"\lambda_{\mathrm{opt}}", **percent),
        Result(slip_critical, "glissement critique", "", critical, tex=r"\lambda_c", **percent),
        Result(
            torque_critical, "couple critique", "N·m", _holding(slip_critical), tex=r"\Psi_{\max}", **torque
        ),
        Result(mu_locked, "frottement de la roue bloquée", "", pacejka(1), tex=r"\mu_1"),
        Result(torque_unlock, "couple de déblocage", "N·m", _holding(1), tex=r"\Psi(1)", **torque),
        Result(distance_at_peak_mu, "distance à l'adhérence maximale", "m", reach / D, tex=r"d_{\min}"),
        Result(distance_locked, "distance, roue bloquée", "m", reach / mu_locked, tex=r"d_{\mathrm{bloc}}"),
    ]
