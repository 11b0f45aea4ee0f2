"""A free rigid body under a force and a torque that are constant in its own axes: a satellite with thrusters.

x, y and z are its principal axes at its centre of mass G. The velocity V of G, the rotation omega, the
force F and the torque Gamma about G all have their components on those axes. There is no gravity. Only the
position G is in the fixed axes. The columns of Q are the body's axes in the fixed ones, at first the same.
"""

from functools import cache, partial

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import POSITIVE, Condition, Mode, Output, State, System
from ._signature import parameter, parameters_of, takes
from ._solids import components, is_possible, vector

m, energy, rotation_energy = sp.symbols("m energy rotation_energy")
MOMENTS, FORCE, TORQUE, V0, OMEGA0 = map(components, ("J_{}", "F_{}", "Gamma_{}", "V_{}0", "omega_{}0"))
MOMENTUM, ANGULAR_MOMENTUM, POSITION = map(components, ("p_{}", "h_{}", "G_{}"))
VELOCITY, OMEGA, ENERGIES = map(components, ("V_{}", "omega_{}", "E_{}"))
ATTITUDE = sp.ImmutableMatrix(3, 3, sp.symbols("Q_1:4(1:4)"))

ROTATION = """
    J = diag(J_x, J_y, J_z)
    Gamma = [Gamma_x, Gamma_y, Gamma_z]
    Se:Gamma > 1:omega[3] > I(h):J
    1:omega > EJS-C
"""
TRANSLATION = """
    F = [F_x, F_y, F_z]
    Se:F > 1:V[3] > I(p):m
    1:V > EJS-F:omega
"""
POSE = """
    Q = attitude(omega)
    G = integral(Q*V)
"""


@takes(
    parameter(m, "masse", "kg", (0.5, 5), POSITIVE, increment=0.1),
    # With the two others at their defaults, each slider stops where the body becomes a flat plate, or before.
    parameter(MOMENTS[0], "inertie, axe x", "kg·m²", (0.1, 0.5), POSITIVE, 0.01),
    parameter(MOMENTS[1], "inertie, axe y", "kg·m²", (0.2, 0.5), POSITIVE, 0.01),
    parameter(MOMENTS[2], "inertie, axe z", "kg·m²", (0.1, 0.5), POSITIVE, 0.01),
    *vector(OMEGA0, "rotation initiale, axe {}", "rad/s", (8, 8, 8), 0.1, r"\omega_{}(0)"),
    *vector(V0, "vitesse initiale, axe {}", "m/s", (3, 3, 3), 0.1, "V_{}(0)"),
    *vector(TORQUE, "couple, axe {}", "N·m", (0.2, 0.2, 0.2), 0.01, r"\Gamma_{}"),
    *vector(FORCE, "force, axe {}", "N", (3, 3, 3), 0.1, "F_{}"),
)
def pushed_body(
    *,
    m: float = 2,
    J_x: float = 0.2,
    J_y: float = 0.3,
    J_z: float = 0.4,
    omega_x0: float = 1,
    omega_y0: float = 2,
    omega_z0: float = -1.5,
    V_x0: float = 1,
    V_y0: float = 0,
    V_z0: float = -0.5,
    Gamma_x: float = 0.1,
    Gamma_y: float = -0.05,
    Gamma_z: float = 0.08,
    F_x: float = 0.5,
    F_y: float = -1,
    F_z: float = 2,
) -> System:
    """The body of the chapter on Euler's junction structures.

    In a run: energy, rotation_energy, Q_11 to Q_33 and, for each axis, p_x, h_x, V_x, omega_x, G_x, E_x
    (the energy in I:J_x).
    Graphs: "body", in vector bonds; "rings", its expansion; "rotation", the ring of the torques alone.

    >>> spun = pushed_body(omega_x0=0, omega_y0=0, omega_z0=0, Gamma_x=0, Gamma_y=0, Gamma_z=0.2, J_z=0.4)
    >>> round(float(spun.simulate([3])["omega_z"][0]), 9)
    1.5
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graphs = _graphs()
    return System(
        name="pushed_body",
        title="Satellite et anneau de gyrateurs",
        graphs=graphs,
        parameters=parameters_of(pushed_body),
        conditions=[
            Condition(
                is_possible(MOMENTS[i], MOMENTS[i - 1], MOMENTS[i - 2]),
                f"Ce solide n'existe pas : son inertie d'axe {axis} dépasse la somme des deux autres. "
                "Diminuez-la.",
            )
            for i, axis in enumerate("xyz")
        ],
        states=_states(),
        modes=[Mode(graphs["body"].equations())],
        definitions=graphs["body"].variables(),
        outputs=_outputs(graphs),
        view=partial(by_view, "pushed_body:view", graphs["rotation"]),
    )


def _graphs() -> dict[str, BondGraph]:
    body, rings, rotation = (
        partial(by_view, "pushed_body:positions", name) for name in ("body", "rings", "rotation")
    )
    return {
        "body": BondGraph.parse(ROTATION + TRANSLATION + POSE, body),
        "rings": BondGraph.parse(ROTATION + TRANSLATION).expanded(rings),
        "rotation": BondGraph.parse(ROTATION).expanded(rotation),
    }


def _states() -> list[State]:
    vectors = [
        (ANGULAR_MOMENTUM, "moment cinétique", "kg·m²/s", sp.diag(*MOMENTS) * OMEGA0),
        (MOMENTUM, "quantité de mouvement", "kg·m/s", m * V0),
        (POSITION, "position dans le repère fixe", "m", [0, 0, 0]),
    ]
    return [
        *(
            State(x, f"{label}, axe {axis}", unit, start)
            for symbols, label, unit, starts in vectors
            for x, axis, start in zip(symbols, "xyz", starts, strict=True)
        ),
        *(State(q, f"attitude, terme {q.name[2:]}", "", x) for q, x in zip(ATTITUDE, sp.eye(3), strict=True)),
    ]


def _outputs(graphs: dict[str, BondGraph]) -> list[Output]:
    outputs = [
        Output(energy, "énergie cinétique", "J", graphs["body"].energy(), tex="E_c"),
        Output(rotation_energy, "énergie de rotation", "J", graphs["rotation"].energy(), tex="E"),
    ]
    for axis, V, omega, J, E in zip("xyz", VELOCITY, OMEGA, MOMENTS, ENERGIES, strict=True):
        outputs += [
            Output(V, f"vitesse, axe {axis}", "m/s"),
            Output(omega, f"rotation, axe {axis}", "rad/s"),
            Output(E, f"énergie de rotation, axe {axis}", "J", J * omega**2 / 2),
        ]
    return outputs
