"""Rotations by composition, velocities and accelerations by Bour's formula, torsors by Varignon's."""

from ...mechanics.writing import name_tex
from .._mechanism import Mechanism
from .._vectors import Mixed, Screw
from ._checks import write_units
from ._motion import (
    BOUR,
    coriolis_slips,
    relative_slips,
    slips,
    uncomposed,
    write_acceleration,
    write_one_joint_check,
    write_rotation,
    write_velocity,
)
from ._names import GAMMA, arrow, of_point, omega, torsor_name
from ._sheet import Sheet, Solution


def rotation(mechanism: Mechanism, solid: str) -> Solution:
    """Ω(solid/0)."""
    sheet = Sheet(mechanism)
    sheet.step(
        "Composition des rotations",
        "Chaque pivot apporte sa vitesse angulaire, portée par son axe ; une glissière n'apporte rien.",
    )
    value, link = write_rotation(sheet, solid), sheet.tree.solid(solid)
    carried = sheet.tree.rotation(link.ancestors[-1].basis) if link.ancestors else Mixed()
    relative = (
        f"C'est la rotation de {solid} par rapport au solide qui le porte : ajoutez celle de ce solide."
    )
    return sheet.solution(
        f"Exprimez le vecteur rotation du solide {solid} par rapport au bâti.",
        omega(solid),
        value,
        "rad/s",
        ["Lisez chaque rotation sur sa figure de changement de base, puis additionnez."],
        [
            (value - carried, relative),
            (carried, f"Il manque la rotation de {solid} par rapport au solide qui le porte."),
        ],
    )


def velocity(mechanism: Mechanism, point: str) -> Solution:
    """V(point/0)."""
    sheet = Sheet(mechanism)
    sheet.step("Position et vitesse")
    value = write_velocity(sheet, point)
    write_units(sheet, value, "m/s")
    write_one_joint_check(sheet, point, value, order=1)
    mistakes = [*slips(sheet, sheet.tree.points[point]), *relative_slips(sheet, point, value)]
    mistakes += uncomposed(sheet, point, order=1)
    return sheet.solution(
        f"Exprimez la vitesse du point ${name_tex(point)}$ par rapport au bâti.",
        of_point("V", point),
        value,
        "m/s",
        [
            "Écrivez le vecteur position depuis un point fixe, sans le projeter.",
            f"Dérivez chaque terme : ${BOUR}$.",
        ],
        mistakes,
    )


def acceleration(mechanism: Mechanism, point: str) -> Solution:
    """Γ(point/0)."""
    sheet = Sheet(mechanism)
    sheet.step("Vitesse")
    speed = write_velocity(sheet, point)
    sheet.step("Accélération")
    value = write_acceleration(sheet, point)
    write_units(sheet, value, "m/s²")
    write_one_joint_check(sheet, point, value, order=2)
    return sheet.solution(
        f"Exprimez l'accélération du point ${name_tex(point)}$ par rapport au bâti.",
        of_point(GAMMA, point),
        value,
        "m/s²",
        [
            f"Commencez par ${of_point('V', point)}$, sans la projeter.",
            "Chaque terme est un produit : tous ses facteurs varient.",
        ],
        [*coriolis_slips(sheet, point, value), *slips(sheet, speed), *uncomposed(sheet, point, order=2)],
    )


def kinematic(mechanism: Mechanism, solid: str, at: str) -> Solution:
    """The kinematic torsor of a solid."""
    sheet, name = Sheet(mechanism), torsor_name("V", f"{solid}/0")
    tree, witness = sheet.tree, sheet.witness
    link, place = tree.solid(solid), tree.position(at)
    base = link.joint.point
    start = at if tree.carriers[at] == solid else base
    sheet.step("Rotation")
    spin = write_rotation(sheet, solid)
    sheet.step("Vitesse")
    known = write_velocity(sheet, start)
    arm, expected = tree.points[start] - place, witness.rate(witness.carried(solid, witness.vector(place)))(0)
    if arm:
        sheet.add(
            f"On la transporte en ${name_tex(at)}$ par la formule de Varignon, avec "
            f"${arrow(at, start)} = {sheet.tex(arm)}$ :"
        )
        formula = rf"{of_point('V', start, solid)} + {arrow(at, start)} \wedge {omega(solid)}"
        sheet.line(of_point("V", at, solid), formula, value=known + arm.cross(spin), expected=expected)
    value = Screw(spin, known + arm.cross(spin), place)
    sheet.step("Résultat", (name, sheet.braces(value, at, witness.spin(link, 0), expected)))
    write_units(sheet, value.moment, "m/s", " du moment")
    mistakes = [
        (
            known - arm.cross(spin),
            f"Dans le transport, le vecteur va du nouveau point à l'ancien : ${arrow(at, start)}$.",
        ),
        (
            tree.derivative(tree.points[base]),
            f"C'est la vitesse en ${name_tex(base)}$ : transportez-la en ${name_tex(at)}$.",
        ),
        *((*slips(sheet, place), *uncomposed(sheet, at, order=1)) if start == at else ()),
    ]
    return sheet.solution(
        f"Exprimez le torseur cinématique du solide {solid} par rapport au bâti, au point ${name_tex(at)}$.",
        name,
        value,
        ("rad/s", "m/s"),
        [
            "La résultante est le vecteur rotation ; le moment, la vitesse du point considéré comme lié au "
            "solide."
        ],
        [(Screw(spin, moment, place), hint) for moment, hint in mistakes if moment or arm],
        at,
    )
