"""Rotations by composition, velocities and accelerations by Bour's formula, torsors by Varignon's."""

from collections.abc import Iterator
from functools import partial

import sympy as sp

from ...mechanics import dot
from ...mechanics.polynomials import Polynomial, rank_of
from ...mechanics.writing import name_tex
from .._mechanism import Mechanism
from .._vectors import ONE, Mixed, Screw
from ._sheet import Sheet, Solution, arrow, derived, of_point, omega

BOUR = r"\left[\frac{\mathrm{d}\vec{u}}{\mathrm{d}t}\right]_0 = \vec{\Omega}(i/0) \wedge \vec{u}"
STILL_BASIS = (
    f"Vous avez dérivé les composantes, mais pas les vecteurs de base. Pour un vecteur de la base $i$, "
    f"${BOUR}$."
)
SWAPPED = (
    r"La dérivée d'un vecteur de base est $\vec{\Omega} \wedge \vec{u}$, dans cet ordre : revoyez son signe."
)


def rotation(mechanism: Mechanism, solid: str) -> Solution:
    """Ω(solid/0)."""
    sheet = Sheet(mechanism)
    sheet.step("Composition des rotations", "Chaque pivot apporte sa vitesse angulaire, portée par son axe.")
    value, link = write_rotation(sheet, solid), sheet.tree.solid(solid)
    own = (
        sheet.tree.rotation(link.basis) - sheet.tree.rotation(link.ancestors[-1].basis)
        if link.ancestors
        else value
    )
    return sheet.solution(
        f"Exprimez le vecteur rotation du solide {solid} par rapport au bâti.",
        omega(solid),
        value,
        "rad/s",
        ["Lisez chaque rotation sur sa figure de changement de base, puis additionnez."],
        [
            (
                own,
                f"C'est la rotation de {solid} par rapport au solide qui le porte : ajoutez celle de ce "
                f"solide.",
            )
        ]
        if own
        else [],
    )


def velocity(mechanism: Mechanism, point: str) -> Solution:
    """V(point/0)."""
    sheet = Sheet(mechanism)
    sheet.step("Position et vitesse")
    value = write_velocity(sheet, point)
    mistakes = [*slips(sheet, sheet.tree.points[point]), *_relative_only(sheet, point, value)]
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
    return sheet.solution(
        f"Exprimez l'accélération du point ${name_tex(point)}$ par rapport au bâti.",
        of_point(r"\Gamma", point),
        value,
        "m/s²",
        [
            f"Commencez par ${of_point('V', point)}$, sans la projeter.",
            "Chaque terme est un produit : tous ses facteurs varient.",
        ],
        [*coriolis_slips(sheet, point, value), *slips(sheet, speed)],
    )


def kinematic(mechanism: Mechanism, solid: str, at: str) -> Solution:
    """The kinematic torsor of a solid."""
    sheet, name = Sheet(mechanism), rf"\left\{{\mathcal{{V}}({solid}/0)\right\}}"
    tree, witness = sheet.tree, sheet.witness
    link, place = tree.solid(solid), tree.position(at)
    start = at if tree.carriers[at] == solid else link.joint.point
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
    mistakes = [
        (
            known - arm.cross(spin),
            f"Dans le transport, le vecteur va du nouveau point à l'ancien : ${arrow(at, start)}$.",
        ),
        (known, f"C'est la vitesse en ${name_tex(start)}$ : transportez-la en ${name_tex(at)}$."),
        *(slips(sheet, place) if start == at else ()),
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
        [(Screw(spin, moment, place), hint) for moment, hint in mistakes],
        at,
    )


def write_rotation(sheet: Sheet, solid: str) -> Mixed:
    link = sheet.tree.solid(solid)
    value = sheet.tree.rotation(link.basis)
    if sheet.is_new("rotation", solid):
        chain = " + ".join(omega(each.name, each.joint.first) for each in link.line[::-1])
        sheet.line(omega(solid), chain or omega(solid), value=value, expected=sheet.witness.spin(link, 0))
    return value


def write_velocity(sheet: Sheet, point: str) -> Mixed:
    tree, witness = sheet.tree, sheet.witness
    value = tree.derivative(tree.position(point))
    if not sheet.is_new("velocity", point):
        return value
    expected = witness.rate(witness.path(point))(0)
    if not value:
        sheet.add(
            f"Le point ${name_tex(point)}$ est fixe : "
            f"${of_point('V', point)} = {sheet.checked(value, expected)}$."
        )
        return value
    spans = {
        name: tree.points[point] - place for name, place in tree.points.items() if not tree.derivative(place)
    }
    start = min(spans, key=lambda name: (spans[name].size, name != tree.origin))
    place = sheet.checked(spans[start], witness.path(point)(0) - witness.path(start)(0))
    sheet.add(f"Depuis le point fixe ${name_tex(start)}$ :", (arrow(start, point), place))
    write_unit_rates(sheet, spans[start])
    sheet.line(of_point("V", point), derived(arrow(start, point)), value=value, expected=expected)
    return value


def write_acceleration(sheet: Sheet, point: str) -> Mixed:
    witness, speed = sheet.witness, write_velocity(sheet, point)
    value = sheet.tree.derivative(speed)
    if speed and sheet.is_new("acceleration", point):
        write_unit_rates(sheet, speed, f"On dérive ${of_point('V', point)}$")
        expected = witness.rate(witness.rate(witness.path(point)))(0)
        sheet.line(of_point(r"\Gamma", point), derived(of_point("V", point)), value=value, expected=expected)
    return value


def write_unit_rates(sheet: Sheet, vector: Mixed, opening: str = "On dérive") -> None:
    """The derivatives of the unit vectors of `vector` that are not yet known."""
    tree, witness = sheet.tree, sheet.witness
    turning = [unit for unit in vector.terms if tree.unit_rate(unit, tree.ground.basis)]
    new = sorted((u for u in turning if sheet.is_new("unit", u)), key=lambda u: (u.basis.name, u.axis))
    if not new:
        sheet.add(
            f"{opening} terme à terme :"
            if turning
            else f"{opening} ; les vecteurs de base en jeu sont fixes :"
        )
        return
    sheet.add(
        f"{opening} terme à terme. Pour "
        f"{'les vecteurs qui tournent' if new[1:] else 'le vecteur qui tourne'}, la formule de Bour donne"
    )
    for unit in new:
        alone = Mixed([(unit, ONE)])
        name = sheet.tex(alone, unit.basis)
        expected = witness.rate(partial(witness.moved, alone))(0)
        sheet.line(
            derived(name),
            rf"{omega(unit.basis.name)} \wedge {name}",
            value=tree.derivative(alone),
            expected=expected,
        )
    sheet.add("D'où")


def slips(sheet: Sheet, vector: Mixed) -> Iterator[tuple[Mixed, str]]:
    """Wrong derivatives of a vector."""
    stretching = Mixed((unit, sheet.tree.rate(component)) for unit, component in vector)
    turning = sheet.tree.derivative(vector) - stretching
    if stretching:
        yield stretching, STILL_BASIS
    if turning:
        yield turning, "Vous avez dérivé les vecteurs de base, mais pas leurs composantes, qui varient aussi."
    yield stretching - turning, SWAPPED


def coriolis_slips(sheet: Sheet, point: str, value: Mixed) -> Iterator[tuple[Mixed, str]]:
    """Coriolis's terms are those in which the rate of the last joint meets that of another."""
    line = sheet.tree.solids[sheet.tree.carriers[point] or "0"].line
    rates = [rank_of(dot(link.joint.by)) for link in line if link.joint.moves]
    coriolis = Mixed((unit, crossed(component, rates)) for unit, component in value)
    name = r"$2\,\vec{\Omega} \wedge \vec{V}_{\mathrm{rel}}$"
    yield (
        value - coriolis,
        f"Il manque le terme de Coriolis, {name}, où se multiplient deux vitesses différentes.",
    )
    yield (
        value - coriolis * sp.S.Half,
        f"Le terme de Coriolis, {name}, apparaît deux fois dans la dérivation : il a un facteur 2.",
    )


def crossed(value: Polynomial, rates: list[int]) -> Polynomial:
    """The terms that hold the last of these rates and another."""
    return Polynomial((m, n) for m, n in value if rates and rates[-1] in m and set(rates[:-1]) & set(m))


def _relative_only(sheet: Sheet, point: str, value: Mixed) -> Iterator[tuple[Mixed, str]]:
    """Each unit vector derived with the rotation of its own joint alone."""
    wrong = value
    for unit, component in sheet.tree.points[point]:
        if unit.basis.parent:
            wrong -= sheet.tree.rotation(unit.basis.parent).cross(Mixed([(unit, component)]))
    yield (
        wrong,
        "Un vecteur se dérive avec la rotation de sa base par rapport au bâti, et non celle de sa seule "
        "liaison.",
    )
