"""A symmetric rotor that spins in a frame, which itself turns steadily about z0.

The attitude is Rz(omega_z t) Rx(theta) Rz(spin t), so `spin` is relative to the frame. Vectors are given
in the frame's basis 1, Rz(omega_z t) Rx(theta): x1 is the line of nodes and z1 the rotor's axis.
"""

from functools import cache, partial
from math import pi

import sympy as sp

from ..drawn import by_view
from ..mechanics import Galilean, Solid, inertia
from ..simulation import POSITIVE, Condition, Domain, Result, System, t
from ._signature import parameter, parameters_of, takes

A, C, spin, omega_z, theta = sp.symbols("A C spin omega_z theta")
delta, delta_x, delta_gyro, gap, sigma_y, sigma_z = sp.symbols("delta delta_x delta_gyro gap sigma_y sigma_z")
TINY = 1e-9  # keeps a null vector from dividing by zero


@takes(
    parameter(A, "inertie transversale", "kg·m²", (0.01, 0.05), POSITIVE, 0.001),
    parameter(C, "inertie axiale", "kg·m²", (0.005, 0.024), POSITIVE, 0.001),
    parameter(spin, "rotation propre", "rad/s", (0, 600), increment=1, tex=r"\Omega"),
    parameter(omega_z, "vitesse de précession", "rad/s", (-10, 10), increment=0.5),
    parameter(theta, "inclinaison", "rad", (0, pi), Domain(0, pi), pi / 180, shown_in="°"),
)
def gyroscope(
    *, A: float = 0.012, C: float = 0.02, spin: float = 600, omega_z: float = 2, theta: float = pi / 3
) -> System:
    """The gyroscope of exercise 3.7.

    Results: delta (the dynamic moment at G) and its only component delta_x; delta_gyro, its gyroscopic
    approximation; gap, their relative difference; sigma_y and sigma_z (the angular momentum).

    >>> round(gyroscope().results["delta_x"], 3)
    20.798
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    R0 = Galilean()
    B1 = R0.turned("1", theta, R0.turned("n", omega_z * t, R0.z).x)
    rotor = Solid("2", R0.turned("2", spin * t, B1.z), R0.O, sp.Symbol("m"), inertia(A, A, C), B1)
    sigma = R0.kinetic(rotor).express(B1).moment.to_matrix(B1)
    moment = R0.dynamic(rotor).express(B1).moment.to_matrix(B1)
    approximate = R0.rotation(B1).cross(C * spin * B1.z).dot(B1.x)
    ratio = sp.cancel(sp.expand_trig(moment[0] - approximate) / approximate)

    return System(
        name="gyroscope",
        title="Gyroscope en précession",
        parameters=parameters_of(gyroscope),
        conditions=[
            Condition(C <= 2 * A, "Ce rotor n'existe pas, car C dépasse 2A : diminuez C ou augmentez A.")
        ],
        declared_results=[
            Result(delta, "moment dynamique en G", "N·m", moment),
            Result(delta_x, "moment dynamique exact", "N·m", moment[0], tex=r"\delta"),
            Result(delta_gyro, "approximation gyroscopique", "N·m", approximate, tex=r"\delta_g"),
            Result(
                gap,
                "écart relatif",
                "",
                sp.Piecewise((ratio, sp.Abs(approximate) > TINY), (sp.nan, True)),
                shown_in="%",
                tex=r"\varepsilon",
            ),
            Result(sigma_y, "moment cinétique transversal", "kg·m²/s", sigma[1]),
            Result(sigma_z, "moment cinétique axial", "kg·m²/s", sigma[2]),
        ],
        view=partial(by_view, "gyroscope:view", moment[0], approximate),
    )
