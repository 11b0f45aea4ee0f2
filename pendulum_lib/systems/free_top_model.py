"""A rigid body on which nothing acts, seen from the frame where its centre is at rest.

I1 < I2 < I3 are its principal moments, and omega1 to omega3 the components of its rotation on their axes.
Its attitude is the unit quaternion (q0, q1, q2, q3); its axes start along those of the frame.
"""

from functools import cache, partial

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, dot, force, inertia, solve
from ..simulation import POSITIVE, Condition, Event, Mode, Result, State, System
from ._signature import parameter, parameters_of, takes
from ._solids import is_possible
from .elliptic import elliptic_k

I1, I2, I3 = MOMENTS = sp.symbols("I1:4")
OMEGA, START = sp.symbols("omega1:4"), sp.symbols("omega1_0 omega2_0 omega3_0")
QUATERNION = sp.symbols("q0:4")
energy, angular_momentum, gap, m, flip_interval = sp.symbols("energy angular_momentum gap m flip_interval")
growth_rate, linear_rates, K, larger = sp.symbols("growth_rate linear_rates K larger")

NOTCH = 1e-4  # kg·m², of the sliders


@takes(
    parameter(I1, "moment d'inertie, axe 1", "kg·m²", (0.0012, 0.006), POSITIVE, NOTCH),
    parameter(I2, "moment d'inertie, axe 2", "kg·m²", (0.0061, 0.0079), POSITIVE, NOTCH),
    parameter(I3, "moment d'inertie, axe 3", "kg·m²", (0.0071, 0.0089), POSITIVE, NOTCH),
    *(
        parameter(START[i], f"rotation initiale, axe {i + 1}", "rad/s", (0, 12), increment=0.05)
        for i in range(3)
    ),
)
def free_top(
    *,
    I1: float = 0.002,
    I2: float = 0.007,
    I3: float = 0.008,
    omega1_0: float = 0.1,
    omega2_0: float = 10,
    omega3_0: float = 0.05,
) -> System:
    """The free asymmetric top of problem 3.5.

    In a run: omega1, omega2, omega3, q0 to q3, and the event flip, a zero of omega2.
    Results: energy, angular_momentum, flip_interval (NaN on the separatrix), its elliptic parameter m, and
    linear_rates for a steady spin omega2_0 about each axis: two angular frequencies, on either side of
    growth_rate.

    >>> round(free_top().results["flip_interval"], 4)
    2.087
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    rates = _euler_equations()
    turning = (sp.Quaternion(*QUATERNION) * sp.Quaternion(0, *OMEGA)).to_Matrix() / 2
    return System(
        name="free_top",
        title="Solide libre : l'effet Dzhanibekov",
        parameters=parameters_of(free_top),
        conditions=[
            Condition(
                (I1 < I2) & (I2 < I3), "Les moments d'inertie ne sont pas croissants : donnez I1 < I2 < I3."
            ),
            Condition(
                is_possible(I3, I1, I2),
                "Ce solide n'existe pas : I3 dépasse la somme des deux autres moments. Diminuez-le.",
            ),
        ],
        states=[
            *(State(OMEGA[i], f"rotation, axe {i + 1}", "rad/s", START[i]) for i in range(3)),
            *(
                State(q, f"quaternion d'attitude, terme {i}", "", int(i == 0))
                for i, q in enumerate(QUATERNION)
            ),
        ],
        modes=[
            Mode(
                dict(zip((*OMEGA, *QUATERNION), (*rates, *turning), strict=True)),
                events=[Event("flip", OMEGA[1])],
            )
        ],
        definitions=_elliptic_definitions(),
        declared_results=_results(rates),
        view=partial(by_view, "free_top:view"),
    )


def _euler_equations() -> sp.Matrix:
    """The rates of omega. Any frame will do, so take the one along the body's axes at this instant."""
    R0 = Galilean(*OMEGA)
    B1 = R0.turned("1", 0, R0.z)
    axes = (B1.x, B1.y, B1.z)
    B1.set_ang_vel(R0.basis, OMEGA[0] * B1.x + OMEGA[1] * B1.y + OMEGA[2] * B1.z)
    balance = R0.pfd([Solid("1", B1, R0.O, 1, inertia(*MOMENTS))], [force(R0.O, 0)])
    rates = solve([balance.moment(R0.O, axis) for axis in axes], [dot(omega) for omega in OMEGA])
    return sp.Matrix(list(rates.values()))


def _linear_rates(rates: sp.Matrix) -> list[sp.Expr]:
    """About each axis, the modulus of the two opposite eigenvalues."""
    jacobian = rates.jacobian(OMEGA)
    squares = [jacobian[i - 1, i - 2] * jacobian[i - 2, i - 1] for i in range(3)]
    return [sp.sqrt(abs(square.subs(dict.fromkeys(OMEGA, START[1])))) for square in squares]


def _elliptic_definitions() -> dict[sp.Symbol, sp.Expr]:
    w1, w2, w3 = (omega**2 for omega in START)
    P = I1 * (I3 - I1) * w1 + I2 * (I3 - I2) * w2
    Q = I2 * (I2 - I1) * w2 + I3 * (I3 - I1) * w3
    return {
        # σ² − 2 E I2 without its large terms, which cancel. Its sign tells which axis the polhode circles.
        gap: I3 * (I3 - I2) * w3 - I1 * (I2 - I1) * w1,
        larger: sp.Max((I2 - I1) * P, (I3 - I2) * Q),
        **elliptic_k(K, sp.sqrt((I3 - I1) * abs(gap) / larger)),
    }


def _results(rates: sp.Matrix) -> list[Result]:
    start = sp.Matrix(START)
    momentum, linear = sp.diag(*MOMENTS) * start, _linear_rates(rates)
    interval = 2 * K * sp.sqrt(I1 * I2 * I3 / larger)
    return [
        Result(energy, "énergie cinétique", "J", momentum.dot(start) / 2, tex="E_c"),
        Result(
            angular_momentum, "moment cinétique", "kg·m²/s", sp.sqrt(momentum.dot(momentum)), tex=r"\sigma"
        ),
        Result(m, "paramètre elliptique", "", 1 - (I3 - I1) * abs(gap) / larger, tex="k^2"),
        Result(flip_interval, "durée entre deux zéros de ω₂", "s", interval, tex=r"\tau"),
        Result(growth_rate, "taux de croissance", "1/s", linear[1], tex=r"\lambda"),
        Result(linear_rates, "taux des équations linéarisées", "1/s", tuple(linear), tex=r"|s|"),
    ]
