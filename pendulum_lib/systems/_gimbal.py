"""An aircraft in three nested rings: an attitude given by three angles, and the change of frame it makes.

The sequence PQR means A = R_P(q1) R_Q(q2) R_R(q3), each turn being about an axis that the earlier ones have
moved. A takes components in the body to components in the fixed frame. The aircraft has x towards its nose,
y towards its left wing and z up, so a positive turn about y lowers the nose. Widgets show the angles
as ψ, θ and φ, like the book.
"""

from collections.abc import Sequence
from functools import cache
from math import pi

import sympy as sp

from ..bondgraph import BondGraph
from ..simulation import Parameter, Result, System
from ._gimbal_view import ANGLES, ATTITUDE, HINGES, D, view

SEQUENCES = ("ZXZ", "ZYX", "XYZ", "ZXY", "XZY")
TURNS = {"X": sp.rot_ccw_axis1, "Y": sp.rot_ccw_axis2, "Z": sp.rot_ccw_axis3}
RATES = sp.symbols("q1_dot q2_dot q3_dot")
sequence, A, V_fixed, F_body, omega_body = sp.symbols("sequence A V_fixed F_body omega_body")

# The system gives the nine states A_11… their values from the angles, and so integrates nothing.
GRAPH = """
    A = attitude([omega_x, omega_y, omega_z])
    V = [V_x, V_y, V_z]
    F = [F_x, F_y, F_z]
    Sf:V > 1:V_body[3] > MTF:A > 1:V_fixed[3] > Se:F
"""
POSITIONS = """
    Sf:V      .      Se:F
    1:V_body  MTF:A  1:V_fixed
"""
TEX = {"A": "A_{12}", "V": "V^2", "F": "F^1", "V_body": "V^2", "V_fixed": "V^1"}


def gimbal(**values: float) -> System:
    """Three angles and their rates. `graphs["frame"]` is the MTF that takes a velocity and a force across.

    Parameters: sequence (0 to 4 for ZXZ, ZYX, XYZ, ZXY, XZY); q1, q2, q3 and q1_dot, q2_dot, q3_dot;
    V_x, V_y, V_z (a velocity in the body's axes); F_x, F_y, F_z (a force in the fixed axes).
    Results: A (nine terms, row by row), V_fixed, F_body, omega_body; D, the absolute determinant of the
    matrix that takes the three rates to omega_body, which is zero at gimbal lock.

    >>> round(gimbal(sequence=1, q2=pi / 3).results["D"], 6)
    0.5
    """
    return _declaration().with_values(**values)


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


def _volume(q2: sp.Expr) -> sp.Expr:
    """D: the volume that the three hinges span."""
    return abs(_chosen([sp.sin(q2) if axes[0] == axes[2] else sp.cos(q2) for axes in SEQUENCES]))


def _parameters() -> list[Parameter]:
    ranks = ("premier", "deuxième", "troisième")
    letters = (r"\psi", r"\theta", r"\varphi")
    return [
        Parameter(sequence, "séquence", "", 1, (0, 4), options=SEQUENCES, tex=r"\mathrm{axes}"),
        *(
            Parameter(q, f"{rank} angle", "rad", value, (-pi, pi), increment=pi / 180, shown_in="°", tex=tex)
            for q, rank, value, tex in zip(ANGLES, ranks, (0.5, 0.8, -0.3), letters, strict=True)
        ),
        *(
            Parameter(
                rate, f"dérivée du {rank} angle", "rad/s", value, (-2, 2), increment=0.1, tex=rf"\dot{tex}"
            )
            for rate, rank, value, tex in zip(RATES, ranks, (0.2, -0.4, 1.1), letters, strict=True)
        ),
        *(
            Parameter(sp.Symbol(f"V_{axis}"), f"vitesse selon l'axe {axis} du solide", "m/s", value, (-5, 5))
            for axis, value in zip("xyz", (1, 2, 3), strict=True)
        ),
        *(
            Parameter(sp.Symbol(f"F_{axis}"), f"force selon l'axe {axis} fixe", "N", value, (-20, 20))
            for axis, value in zip("xyz", (0, 0, -9.81), strict=True)
        ),
    ]


@cache
def _declaration() -> System:
    graph = BondGraph.parse(GRAPH, POSITIONS, TEX)
    definitions: dict[sp.Symbol, sp.Expr] = {}
    for names, cases in zip((ATTITUDE, HINGES), zip(*map(_kinematics, SEQUENCES), strict=True), strict=True):
        definitions |= {name: _chosen([case[k] for case in cases]) for k, name in enumerate(names)}
    volume = _volume(ANGLES[1])
    return System(
        name="gimbal",
        title="Avion dans une suspension de Cardan",
        graphs={"frame": graph},
        parameters=_parameters(),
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
        view=view(_volume),
    )
