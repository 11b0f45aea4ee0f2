"""The steps of kinematics that every solution shares, and the ways to get them wrong."""

from collections.abc import Iterator
from functools import partial

import sympy as sp

from ...mechanics import dot
from ...mechanics.polynomials import Polynomial, rank_of
from ...mechanics.writing import name_tex
from .._tree import Link, Tree
from .._vectors import ONE, Mixed
from ._names import GAMMA, arrow, derived, maths, of_point, omega
from ._sheet import Sheet

BOUR = r"\left[\frac{\mathrm{d}\vec{u}}{\mathrm{d}t}\right]_0 = \vec{\Omega}(i/0) \wedge \vec{u}"
STILL_BASIS = (
    f"Vous avez dérivé les composantes, mais pas les vecteurs de base. Pour un vecteur de la base $i$, "
    f"${BOUR}$."
)
SWAPPED = (
    r"La dérivée d'un vecteur de base est $\vec{\Omega} \wedge \vec{u}$, dans cet ordre : revoyez son signe."
)


def fixed_axis(link: Link) -> Link | None:
    """The pivot about which this solid turns, if that is its only motion."""
    moving = [each for each in link.line if each.joint.moves]
    return moving[0] if len(moving) == 1 and moving[0].joint.kind == "pivot" else None


def axis_tex(sheet: Sheet, pivot: Link) -> str:
    return f"({name_tex(pivot.joint.point)}, {sheet.tex(pivot.twist.resultant)})"


def write_rotation(sheet: Sheet, solid: str) -> Mixed:
    link = sheet.tree.solid(solid)
    value = sheet.tree.rotation(link.basis)
    chain = " + ".join(omega(each.name, each.joint.first) for each in link.line[::-1])
    sheet.line(omega(solid), chain or omega(solid), value=value, expected=sheet.witness.spin(link, 0))
    return value


def write_velocity(sheet: Sheet, point: str) -> Mixed:
    tree, witness = sheet.tree, sheet.witness
    value, name = tree.derivative(tree.position(point)), of_point("V", point)
    if not sheet.is_new("velocity", point):
        return value
    expected, pivot = witness.rate(witness.path(point))(0), _circling(tree, point)
    if not value:
        sheet.add(f"Le point ${name_tex(point)}$ est fixe : ${name} = {sheet.checked(value, expected)}$.")
        return value
    start = pivot.joint.point if pivot else _nearest_fixed_point(tree, point)
    span, position = tree.points[point] - tree.points[start], arrow(start, point)
    given = f"${position} = {sheet.checked(span, witness.path(point)(0) - witness.path(start)(0))}$"
    if pivot:
        sheet.add(
            f"Le point ${name_tex(point)}$ tourne avec {pivot.name} autour de l'axe fixe "
            f"${axis_tex(sheet, pivot)}$. Avec {given} :"
        )
        sheet.line(name, rf"{omega(pivot.name)} \wedge {position}", value=value, expected=expected)
        return value
    sheet.add(f"Le point ${name_tex(start)}$ est fixe, et {given}.")
    write_unit_rates(sheet, span)
    sheet.line(name, derived(position), value=value, expected=expected)
    return value


def write_acceleration(sheet: Sheet, point: str) -> Mixed:
    witness, speed = sheet.witness, write_velocity(sheet, point)
    value = sheet.tree.derivative(speed)
    if speed and sheet.is_new("acceleration", point):
        if _circling(sheet.tree, point):
            sheet.add("Sur ce cercle, l'accélération a un terme centripète et un terme tangentiel :")
        else:
            sheet.add("On dérive la vitesse, terme à terme.")
            write_unit_rates(sheet, speed)
        expected = witness.rate(witness.rate(witness.path(point)))(0)
        sheet.line(of_point(GAMMA, point), derived(of_point("V", point)), value=value, expected=expected)
    return value


def write_unit_rates(sheet: Sheet, vector: Mixed) -> None:
    """The derivatives of the unit vectors of `vector` that are not yet known."""
    tree, witness = sheet.tree, sheet.witness
    turning = [unit for unit in vector.terms if tree.unit_rate(unit, tree.ground.basis)]
    new = sorted((u for u in turning if sheet.is_new("unit", u)), key=lambda u: (u.basis.name, u.axis))
    if not turning and sheet.is_new("fixed units"):
        sheet.add("Aucun de ses vecteurs de base ne tourne : seules les composantes se dérivent.")
    if not new:
        return
    which = "les vecteurs qui tournent" if new[1:] else "le vecteur qui tourne"
    sheet.add(f"Pour {which}, la formule de Bour donne")
    for unit in new:
        alone = Mixed([(unit, ONE)])
        name, expected = sheet.tex(alone), witness.rate(partial(witness.moved, alone))(0)
        wedge = rf"{omega(unit.basis.name)} \wedge {name}"
        sheet.line(derived(name), wedge, value=tree.derivative(alone), expected=expected)
    sheet.add("D'où")


def _circling(tree: Tree, point: str) -> Link | None:
    """The pivot on a fixed axis that alone moves this point."""
    line = tree.solids[tree.carriers[point] or "0"].line
    pivot = next((link for link in line if fixed_axis(link)), None)
    return pivot if pivot and not tree.derivative(tree.points[point] - pivot.origin, pivot.basis) else None


def _nearest_fixed_point(tree: Tree, point: str) -> str:
    fixed = [name for name, place in tree.points.items() if not tree.derivative(place)]
    return min(fixed, key=lambda name: ((tree.points[point] - tree.points[name]).size, name != tree.origin))


def write_one_joint_check(sheet: Sheet, point: str, value: Mixed, order: int) -> None:
    """With the other joints held, the first moves the point along a circle or a line."""
    tree = sheet.tree
    moving = [link.joint for link in tree.solids[tree.carriers[point] or "0"].line if link.joint.moves]
    if len(moving) < 2 or sheet.model.ties.tied or moving[0].kind not in ("pivot", "glissière"):
        return
    held = tuple(joint.by for joint in moving[1:])
    rates = {rank_of(rate) for q in held for rate in (dot(q), dot(dot(q)))}
    left = Mixed(
        (unit, Polynomial(term for term in part if not rates & set(term[0]))) for unit, part in value
    )
    simpler = Sheet(sheet.mechanism, held)
    history = simpler.witness.path(point)
    for _ in range(order):
        history = simpler.witness.rate(history)
    motion = "d'une rotation autour d'un axe fixe" if moving[0].turns else "d'une translation"
    sheet.add(
        f"Si l'on bloque {maths(name_tex(q.name) for q in held)}, il reste "
        f"${simpler.checked(left, history(0))}$ : c'est le résultat {motion}."
    )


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


def relative_slips(sheet: Sheet, point: str, value: Mixed) -> Iterator[tuple[Mixed, str]]:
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


def uncomposed(sheet: Sheet, point: str, order: int) -> Iterator[tuple[Mixed, str]]:
    """The motion on the solid before, taken for that on the ground."""
    line = sheet.tree.solids[sheet.tree.carriers[point] or "0"].line
    if line[1:]:
        frame = line[-2]
        vector = sheet.tree.points[point] - frame.origin
        for _ in range(order):
            vector = sheet.tree.derivative(vector, frame.basis)
        yield vector, f"C'est le mouvement par rapport à {frame.name}, qui se déplace lui-même."
