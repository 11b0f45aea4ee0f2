"""The standard perfect joints: each transmits an action along every motion that it forbids."""

from dataclasses import dataclass

import sympy as sp
from sympy.physics.vector import Point, ReferenceFrame

from .. import french
from ._torsors import ZERO, Torsor

# The translations and the rotations allowed, for a joint whose axis or normal is x.
FREEDOMS = {
    "encastrement": ("", ""),
    "pivot": ("", "x"),
    "glissière": ("x", ""),
    "hélicoïdale": ("", "x"),
    "pivot glissant": ("x", "x"),
    "rotule à doigt": ("", "yz"),
    "rotule": ("", "xyz"),
    "appui plan": ("yz", "x"),
    "sphère-cylindre": ("x", "xyz"),
    "cylindre-plan": ("yz", "xy"),
    "sphère-plan": ("yz", "xyz"),
}


@dataclass(frozen=True)
class Joint(Torsor):
    """The action of a joint, and its unknown components."""

    unknowns: tuple[sp.Symbol, ...] = ()


def joint(
    kind: str, name: str, point: Point, basis: ReferenceFrame, axis: str = "x", pitch: sp.Expr = 0
) -> Joint:
    """The action of solid 0 on solid 1, if `name` is "01": forces X01, Y01, Z01, moments L01, M01, N01.

    `axis` is the joint's axis or normal in `basis`, or the rotation that a "rotule à doigt" forbids. The line
    of a "cylindre-plan" follows the next axis. A right-handed "hélicoïdale" advances by `pitch` a turn.
    """
    if kind not in FREEDOMS:
        raise ValueError(french.unknown("Liaison", kind, FREEDOMS))
    if not isinstance(name, str):
        raise TypeError(f'Le nom de la liaison vaut {name!r} : donnez un texte, comme "01".')
    if axis not in ("x", "y", "z"):
        raise ValueError(french.unknown("Axe", axis, "xyz"))
    if (kind == "hélicoïdale") == (pitch == 0):
        raise ValueError(
            f"Le pas d'une liaison {kind} vaut {pitch} : donnez pitch pour l'hélicoïdale seulement."
        )
    first = "xyz".index(axis)
    vectors, unknowns = [ZERO, ZERO], []
    for row, (letters, free) in enumerate(zip(("XYZ", "LMN"), FREEDOMS[kind], strict=True)):
        for i, unit in enumerate((basis.x, basis.y, basis.z)):
            if "xyz"[i - first] not in free:
                unknowns.append(sp.Symbol(letters[i] + name))
                vectors[row] += unknowns[-1] * unit
    along = getattr(basis, axis)
    moment = vectors[1] - pitch / (2 * sp.pi) * vectors[0].dot(along) * along
    label = rf"{name[0]} \to {name[1]}" if len(name) == 2 and name.isalnum() else name.lstrip("_")
    return Joint(vectors[0], moment, point, rf"\mathcal{{T}}({label})", tuple(unknowns))
