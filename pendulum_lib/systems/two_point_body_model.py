"""A rigid body hung at A from a spring fixed at O, and pulled at B by a constant force.

The fixed axis z0 points up. The columns of the attitude Q are the body's principal axes, in fixed axes; it
starts at Rz(yaw0) Ry(pitch0) Rx(roll0). The spring has no free length: it pulls A with the force -K OA.
GA, GB, omega, V_G, V_A, V_B, p and h are in body axes; G, OA, OB, the force and the velocities whose names
end in 0 are in fixed axes. Bonds point from the body to its loads, so the effort of the junction 0:A is minus
the force on the body at A, in body axes; likewise at B. The modulus X_A turns omega into omega ∧ GA.
"""

from collections.abc import Mapping
from functools import cache, partial
from math import pi

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Mode, Output, State, System, t
from ._signature import parameter, parameters_of, takes
from ._solids import components, is_possible, vector

g, m, K, Jx, Jy, Jz, yaw0, pitch0, roll0 = sp.symbols("g m K Jx Jy Jz yaw0 pitch0 roll0")
kinetic, potential, energy, work, power = sp.symbols("kinetic potential energy work power")
GA, GB, F, G, OA, OB = map(components, ("{}A", "{}B", "F{}", "G_{}", "OA_{}", "OB_{}"))
G_START, V_START, OMEGA_START = map(components, ("{}0", "V{}0", "omega_{}0"))
MOMENTUM, ANGULAR_MOMENTUM = components("p_{}"), components("h_{}")
Q = sp.ImmutableMatrix(3, 3, sp.symbols("Q_1:4(1:4)"))

# Half the edges of a crate that is large enough to have the default inertias, with B on its bottom.
HALF = (0.4, 0.3, 0.25)
angle_parameter = partial(parameter, unit="rad", slider=(-pi / 2, pi / 2), increment=pi / 180, shown_in="°")

GRAPH = """
    J = diag(Jx, Jy, Jz)
    X_A = -cross([xA, yA, zA])
    X_B = -cross([xB, yB, zB])
    P0 = [0, 0, -m*g]
    F_B0 = [Fx, Fy, Fz]
    Q = attitude(omega)
    G = integral(V_G0)

    1:V_G[3] > 0:A[3] > 1:V_A[3]
    1:omega[3] > TF:X_A > 0:A
    1:V_G > 0:B[3] > 1:V_B[3]
    1:omega > TF:X_B > 0:B
    1:V_A > MTF:Q > 1:V_A0[3]
    1:V_G > MTF:Q > 1:V_G0[3]
    1:V_B > MTF:Q > 1:V_B0[3]

    1:V_G > I(p):m
    1:V_G > EJS-F:omega
    1:omega > I(h):J
    1:omega > EJS-C
    1:V_A0 > C(OA):1/K
    Se:P0 > 1:V_G0
    Se:F_B0 > 1:V_B0
"""
TEX = {
    **{f"V_{point}0": f"V_{point}^0" for point in "AGB"},
    **{"A": "-F_A", "B": "-F_B", "P0": "P^0", "F_B0": "F_B^0", "G": "OG"},
}
VELOCITIES = {
    "omega": ("rotation", "rad/s"),
    **{f"V_{point}": (f"vitesse de {point} dans les axes du solide", "m/s") for point in "GAB"},
    **{f"V_{point}0": (f"vitesse de {point} dans les axes fixes", "m/s") for point in "GAB"},
}


@takes(
    parameter(g, "pesanteur", "m/s²", (8, 12), NON_NEGATIVE, 0.01),
    parameter(m, "masse", "kg", (1.8, 3), POSITIVE, 0.1),
    parameter(K, "raideur du ressort", "N/m", (20, 36), POSITIVE, 1),
    parameter(Jx, "inertie, axe x", "kg·m²", (0.11, 0.5), POSITIVE, 0.01, tex="J_x"),
    parameter(Jy, "inertie, axe y", "kg·m²", (0.21, 0.5), POSITIVE, 0.01, tex="J_y"),
    parameter(Jz, "inertie, axe z", "kg·m²", (0.11, 0.5), POSITIVE, 0.01, tex="J_z"),
    parameter(GA[0], "position de A, axe x", "m", (-0.3, 0.3), increment=0.01, tex="x_A"),
    parameter(GA[1], "position de A, axe y", "m", (-0.2, 0.2), increment=0.01, tex="y_A"),
    parameter(GA[2], "position de A, axe z", "m", (0, 0.35), increment=0.01, tex="z_A"),
    *vector(GB, "position de B, axe {}", "m", HALF, 0.01, "{}_B"),
    *vector(F, "force en B, axe {} fixe", "N", (6, 6, 2), 0.5, "F_{}"),
    *vector(G_START, "départ de G, axe {} fixe", "m", (0.5, 0.5, 1.5), 0.01, "{}_0"),
    angle_parameter(yaw0, "lacet initial", tex=r"\psi(0)"),
    angle_parameter(pitch0, "tangage initial", tex=r"\theta(0)"),
    angle_parameter(roll0, "roulis initial", tex=r"\varphi(0)"),
    *vector(V_START, "vitesse initiale, axe {}", "m/s", (1, 1, 1), 0.01, "V_{}(0)"),
    *vector(OMEGA_START, "rotation initiale, axe {}", "rad/s", (8, 8, 8), 0.5, r"\omega_{}(0)"),
)
def two_point_body(
    *,
    g: float = 9.81,
    m: float = 2,
    K: float = 30,
    Jx: float = 0.2,
    Jy: float = 0.3,
    Jz: float = 0.4,
    xA: float = 0.1,
    yA: float = -0.05,
    zA: float = 0.3,
    xB: float = -0.2,
    yB: float = 0.1,
    zB: float = -0.25,
    Fx: float = 1,
    Fy: float = 0.5,
    Fz: float = 0,
    x0: float = 0.1,
    y0: float = 0,
    z0: float = -0.9,
    yaw0: float = 0.3,
    pitch0: float = -0.2,
    roll0: float = 0.4,
    Vx0: float = 0.2,
    Vy0: float = 0,
    Vz0: float = 0.1,
    omega_x0: float = 0.5,
    omega_y0: float = -1,
    omega_z0: float = 2,
) -> System:
    """The hanging crate of the last chapter on bond graphs, whose graph is `graphs["body"]`.

    xA, yA, zA and xB, yB, zB are the components of GA and GB; Vx0, Vy0, Vz0 those of V_G at the start.
    In a run: Q_11 to Q_33; with the endings _x, _y, _z, the vectors G, OA, OB, p, h, omega, V_G, V_A, V_B,
    V_G0, V_A0, V_B0; kinetic, potential (of the spring and the weight), their sum energy, and the power and
    the work of the force at B.

    >>> two_point_body().simulate([1])["G_z"].round(4)
    array([-0.9813])
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "two_point_body:positions"), tex=TEX)
    states = _states()
    start = {state.symbol: state.initial for state in states}
    outputs = _outputs(graph, start)
    at_start = {o.symbol: sp.S(o.value).xreplace(start) for o in outputs if o.symbol in (kinetic, potential)}
    return System(
        name="two_point_body",
        title="Caisse suspendue à un ressort",
        graphs={"body": graph},
        parameters=parameters_of(two_point_body),
        conditions=[
            Condition(is_possible(a, b, c), f"Ce solide n'existe pas : {a} dépasse {b} + {c}. Diminuez {a}.")
            for a, b, c in ((Jx, Jy, Jz), (Jy, Jz, Jx), (Jz, Jx, Jy))
        ],
        states=states,
        modes=[Mode(graph.equations())],
        definitions=graph.variables(),
        outputs=outputs,
        view=partial(by_view, "two_point_body:view", graph, start | at_start),
    )


def _states() -> list[State]:
    attitude = sp.rot_ccw_axis3(yaw0) * sp.rot_ccw_axis2(pitch0) * sp.rot_ccw_axis1(roll0)
    starts = [
        (MOMENTUM, "quantité de mouvement", "kg·m/s", m * V_START),
        (ANGULAR_MOMENTUM, "moment cinétique", "kg·m²/s", sp.diag(Jx, Jy, Jz) * OMEGA_START),
        # The spring's state repeats what G and Q already say, so it has to start in agreement with them.
        (OA, "allongement du ressort", "m", G_START + attitude * GA),
        (G, "position de G", "m", G_START),
        (Q, "cosinus directeur", "", attitude),
    ]
    return [
        State(x, label, unit, start)
        for symbols, label, unit, initial in starts
        for x, start in zip(symbols, initial, strict=True)
    ]


def _outputs(graph: BondGraph, start: Mapping[sp.Symbol, sp.Expr]) -> list[Output]:
    stored = graph.energy()
    elastic = stored.xreplace(dict.fromkeys([*MOMENTUM, *ANGULAR_MOMENTUM], 0))
    at_B = G + Q * GB
    done = F.dot(at_B - at_B.xreplace(start))
    return [
        *(
            Output(x, label, unit)
            for name, (label, unit) in VELOCITIES.items()
            for x in components(name + "_{}")
        ),
        *(Output(x, "position de B", "m", value) for x, value in zip(OB, at_B, strict=True)),
        Output(kinetic, "énergie cinétique", "J", stored - elastic, tex="E_c"),
        Output(potential, "énergie potentielle", "J", elastic + m * g * G[2], tex="E_p"),
        Output(energy, "énergie mécanique", "J", stored + m * g * G[2], tex="E_m"),
        Output(power, "puissance de la force en B", "W", F.dot(components("V_B0_{}")), tex="P_B"),
        # At the start, rounding would make it read 1e-17.
        Output(work, "travail de la force en B", "J", sp.Piecewise((done, t > 0), (0, True)), tex="W_B"),
    ]
