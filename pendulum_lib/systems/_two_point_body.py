"""A rigid body hung at A from a spring fixed at O, and pulled at B by a constant force.

The fixed axis z0 points up. The columns of the attitude Q are the body's principal axes, in fixed axes; it
starts at Rz(yaw0) Ry(pitch0) Rx(roll0). The spring has no free length: it pulls A with the force -K OA.
GA, GB, omega, V_G, V_A, V_B, p and h are in body axes; G, OA, OB, the force and the velocities whose names
end in 0 are in fixed axes. Bonds point from the body to its loads, so the effort of the junction 0:A is minus
the force on the body at A, in body axes; likewise at B. The modulus X_A turns omega into omega ∧ GA.
"""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from math import pi

import sympy as sp

from ..bondgraph import BondGraph
from ..simulation import NON_NEGATIVE, POSITIVE, Condition, Mode, Output, Parameter, State, System, t
from ._two_point_body_view import GA, GB, HALF, OA, OB, F, G, Q, components, framing, view

g, m, K, Jx, Jy, Jz, yaw0, pitch0, roll0 = sp.symbols("g m K Jx Jy Jz yaw0 pitch0 roll0")
kinetic, potential, energy, work, power = sp.symbols("kinetic potential energy work power")
G_START, V_START, OMEGA_START = (components(name) for name in ("{}0", "V{}0", "omega_{}0"))
MOMENTUM, ANGULAR_MOMENTUM = components("p_{}"), components("h_{}")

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
# A on the left, G in the middle and B on the right; body axes above the row of MTF, fixed axes below.
POSITIONS = {
    **{"I:J": (-0.72, 1), "EJS-C": (0.72, 1)},
    **{"TF:X_A": (-1.8, 0), "1:omega": (0, 0), "TF:X_B": (1.8, 0)},
    **{"I:m": (-0.72, -1), "EJS-F:omega": (0.72, -1)},
    **{"0:A": (-1.8, -2), "1:V_G": (0, -2), "0:B": (1.8, -2)},
    **{"1:V_A": (-1.8, -2.9), "1:V_B": (1.8, -2.9)},
    **{"MTF:Q": (-1.8, -3.8), "MTF:Q#2": (0, -3.8), "MTF:Q#3": (1.8, -3.8)},
    **{"1:V_A0": (-1.8, -4.7), "1:V_G0": (0, -4.7), "1:V_B0": (1.8, -4.7)},
    **{"C:1/K": (-1.8, -5.6), "Se:P0": (0, -5.6), "Se:F_B0": (1.8, -5.6)},
}
TEX = {
    **{f"V_{point}0": f"V_{point}^0" for point in "AGB"},
    **{"A": "-F_A", "B": "-F_B", "P0": "P^0", "F_B0": "F_B^0", "G": "OG"},
}
VELOCITIES = {
    "omega": ("rotation", "rad/s"),
    **{f"V_{point}": (f"vitesse de {point} dans les axes du solide", "m/s") for point in "GAB"},
    **{f"V_{point}0": (f"vitesse de {point} dans les axes fixes", "m/s") for point in "GAB"},
}


def two_point_body(**values: float) -> System:
    """The hanging crate of the last chapter on bond graphs, whose graph is `graphs["body"]`.

    Parameters: g, m, K, Jx, Jy, Jz; xA, yA, zA and xB, yB, zB (GA and GB); Fx, Fy, Fz (the force at B); at
    the start, x0, y0, z0 (G), yaw0, pitch0, roll0, Vx0, Vy0, Vz0 (V_G) and omega_x0, omega_y0, omega_z0.
    In a run: Q_11 to Q_33; with the endings _x, _y, _z, the vectors G, OA, OB, p, h, omega, V_G, V_A, V_B,
    V_G0, V_A0, V_B0; kinetic, potential (of the spring and the weight), their sum energy, and the power and
    the work of the force at B.

    >>> two_point_body().simulate([1])["G_z"].round(4)
    array([-0.9813])
    """
    return _declaration().with_values(**values)


def _vector(
    pattern: str, label: str, unit: str, values: Sequence[float], reach: Sequence[float], tex: str
) -> list[Parameter]:
    """Three parameters, whose sliders go from -reach to reach."""
    step = 0.01 if unit in ("m", "m/s") else 0.5
    return [
        Parameter(x, label.format(axis), unit, value, (-most, most), increment=step, tex=tex % axis)
        for x, axis, value, most in zip(components(pattern), "xyz", values, reach, strict=True)
    ]


def _parameters() -> list[Parameter]:
    angle = partial(Parameter, slider=(-pi / 2, pi / 2), increment=pi / 180, shown_in="°")
    return [
        Parameter(g, "pesanteur", "m/s²", 9.81, (8, 12), NON_NEGATIVE, 0.01),
        Parameter(m, "masse", "kg", 2, (1.8, 3), POSITIVE, 0.1),
        Parameter(K, "raideur du ressort", "N/m", 30, (20, 36), POSITIVE, 1),
        Parameter(Jx, "inertie, axe x", "kg·m²", 0.2, (0.11, 0.5), POSITIVE, 0.01, tex="J_x"),
        Parameter(Jy, "inertie, axe y", "kg·m²", 0.3, (0.21, 0.5), POSITIVE, 0.01, tex="J_y"),
        Parameter(Jz, "inertie, axe z", "kg·m²", 0.4, (0.11, 0.5), POSITIVE, 0.01, tex="J_z"),
        Parameter(GA[0], "position de A, axe x", "m", 0.1, (-0.3, 0.3), increment=0.01, tex="x_A"),
        Parameter(GA[1], "position de A, axe y", "m", -0.05, (-0.2, 0.2), increment=0.01, tex="y_A"),
        Parameter(GA[2], "position de A, axe z", "m", 0.3, (0, 0.35), increment=0.01, tex="z_A"),
        *_vector("{}B", "position de B, axe {}", "m", (-0.2, 0.1, -0.25), HALF, "%s_B"),
        *_vector("F{}", "force en B, axe {} fixe", "N", (1, 0.5, 0), (6, 6, 2), "F_%s"),
        *_vector("{}0", "départ de G, axe {} fixe", "m", (0.1, 0, -0.9), (0.5, 0.5, 1.5), "%s_0"),
        angle(yaw0, "lacet initial", "rad", 0.3, tex=r"\psi(0)"),
        angle(pitch0, "tangage initial", "rad", -0.2, tex=r"\theta(0)"),
        angle(roll0, "roulis initial", "rad", 0.4, tex=r"\varphi(0)"),
        *_vector("V{}0", "vitesse initiale, axe {}", "m/s", (0.2, 0, 0.1), (1, 1, 1), "V_%s(0)"),
        *_vector("omega_{}0", "rotation initiale, axe {}", "rad/s", (0.5, -1, 2), (8, 8, 8), r"\omega_%s(0)"),
    ]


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


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, POSITIONS, tex=TEX)
    states = _states()
    start = {state.symbol: state.initial for state in states}
    outputs = _outputs(graph, start)
    at_start = {o.symbol: sp.S(o.value).xreplace(start) for o in outputs if o.symbol in (kinetic, potential)}
    return System(
        name="two_point_body",
        title="Caisse suspendue à un ressort",
        graphs={"body": graph},
        parameters=_parameters(),
        conditions=[
            # The margin lets a flat plate through, whatever the rounding of the sum.
            Condition(
                a <= (b + c) * (1 + 1e-12), f"Ce solide n'existe pas : {a} dépasse {b} + {c}. Diminuez {a}."
            )
            for a, b, c in ((Jx, Jy, Jz), (Jy, Jz, Jx), (Jz, Jx, Jy))
        ],
        states=states,
        modes=[Mode(graph.equations())],
        definitions=graph.variables() | framing(start),
        outputs=outputs,
        view=view(graph, start | at_start),
    )
