"""An aircraft in three nested rings: an attitude given by three angles, and the change of frame it makes.

The sequence PQR means A = R_P(q1) R_Q(q2) R_R(q3), each turn being about an axis that the earlier ones have
moved. A takes components in the body to components in the fixed frame. The aircraft has x towards its nose,
y towards its left wing and z up, so a positive turn about y lowers the nose. Widgets show the angles
as ψ, θ and φ, like the book.
"""

from collections.abc import Sequence
from functools import cache, partial
from math import pi

import sympy as sp

from ..bondgraph import BondGraph
from ..drawn import by_view
from ..simulation import Result, System
from ._signature import parameter, parameters_of, takes

SEQUENCES = ("ZXZ", "ZYX", "XYZ", "ZXY", "XZY")
TURNS = {"X": sp.rot_ccw_axis1, "Y": sp.rot_ccw_axis2, "Z": sp.rot_ccw_axis3}
ANGLES, RATES = sp.symbols("q1:4"), sp.symbols("q1_dot q2_dot q3_dot")
ATTITUDE = sp.ImmutableMatrix(3, 3, sp.symbols("A_1:4(1:4)"))
# Its columns are the axes of the three hinges, in the fixed frame.
HINGES = sp.ImmutableMatrix(3, 3, sp.symbols("u_1:4(1:4)"))
sequence, A, V_fixed, F_body, omega_body, D = sp.symbols("sequence A V_fixed F_body omega_body D")
RANKS = {"premier": r"\psi", "deuxième": r"\theta", "troisième": r"\varphi"}

# The system gives the nine states A_11… their values from the angles, and so integrates nothing.
GRAPH = """
    A = attitude([omega_x, omega_y, omega_z])
    V = [V_x, V_y, V_z]
    F = [F_x, F_y, F_z]
    Sf:V > 1:V_body[3] > MTF:A > 1:V_fixed[3] > Se:F
"""
TEX = {"A": "A_{12}", "V": "V^2", "F": "F^1", "V_body": "V^2", "V_fixed": "V^1"}


@takes(
    parameter(sequence, "séquence", "", (0, 4), options=SEQUENCES, tex=r"\mathrm{axes}"),
    *(
        parameter(q, f"{rank} angle", "rad", (-pi, pi), increment=pi / 180, shown_in="°", tex=tex)
        for q, (rank, tex) in zip(ANGLES, RANKS.items(), strict=True)
    ),
    *(
        parameter(rate, f"dérivée du {rank} angle", "rad/s", (-2, 2), increment=0.1, tex=rf"\dot{tex}")
        for rate, (rank, tex) in zip(RATES, RANKS.items(), strict=True)
    ),
    *(parameter(sp.Symbol(f"V_{k}"), f"vitesse selon l'axe {k} du solide", "m/s", (-5, 5)) for k in "xyz"),
    *(parameter(sp.Symbol(f"F_{k}"), f"force selon l'axe {k} fixe", "N", (-20, 20)) for k in "xyz"),
)
def gimbal(
    *,
    sequence: float = 1,
    q1: float = 0.5,
    q2: float = 0.8,
    q3: float = -0.3,
    q1_dot: float = 0.2,
    q2_dot: float = -0.4,
    q3_dot: float = 1.1,
    V_x: float = 1,
    V_y: float = 2,
    V_z: float = 3,
    F_x: float = 0,
    F_y: float = 0,
    F_z: float = -9.81,
) -> System:
    """Three angles and their rates. `graphs["frame"]` is the MTF that takes a velocity and a force across.

    Results: A (nine terms, row by row), V_fixed, F_body, omega_body; D, the absolute determinant of the
    matrix that takes the three rates to omega_body, which is zero at gimbal lock.

    >>> round(gimbal(sequence=1, q2=pi / 3).results["D"], 6)
    0.5
    """
    return _declaration().with_values(**locals())


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, partial(by_view, "gimbal:positions"), TEX)
    definitions: dict[sp.Symbol, sp.Expr] = {}
    for names, cases in zip((ATTITUDE, HINGES), zip(*map(_kinematics, SEQUENCES), strict=True), strict=True):
        definitions |= {name: _chosen([case[k] for case in cases]) for k, name in enumerate(names)}
    volume = volume_of(ANGLES[1])
    return System(
        name="gimbal",
        title="Avion dans une suspension de Cardan",
        graphs={"frame": graph},
        parameters=parameters_of(gimbal),
        definitions=definitions,
        declared_results=[
            Result(A, "matrice de passage", "", ATTITUDE),
            Result(V_fixed, "vitesse dans les axes fixes", "m/s", graph.flow(4)),
            Result(F_body, "force dans les axes du solide", "N", graph.effort(1)),
            Result(
                omega_body,
                "rotation dans les axes du solide",
                "rad/s",
                ATTITUDE.T * HINGES * sp.Matrix(RATES),
            ),
            # The cosine of the float nearest to pi/2 would read 6e-17.
            Result(
                D, "déterminant, en valeur absolue", "", sp.Piecewise((volume, volume > 1e-12), (0, True))
            ),
        ],
        view=partial(by_view, "gimbal:view"),
    )


def _kinematics(axes: str) -> tuple[sp.Matrix, sp.Matrix]:
    """The attitude and the hinges of one sequence."""
    attitude, hinges = sp.eye(3), []
    for axis, angle in zip(axes, ANGLES, strict=True):
        hinges.append(attitude[:, "XYZ".index(axis)])
        attitude *= TURNS[axis](angle)
    return attitude, sp.Matrix.hstack(*hinges)


def _chosen(values: Sequence[sp.Expr]) -> sp.Expr:
    """The value that goes with the current sequence."""
    *first, last = values
    return sp.Piecewise(*((value, sequence < rank + 0.5) for rank, value in enumerate(first)), (last, True))


def volume_of(q2: sp.Expr) -> sp.Expr:
    """D: the volume that the three hinges span."""
    return abs(_chosen([sp.sin(q2) if axes[0] == axes[2] else sp.cos(q2) for axes in SEQUENCES]))
