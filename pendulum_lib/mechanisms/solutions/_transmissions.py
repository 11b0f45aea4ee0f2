"""The relations between rates: gears and Willis's relation, rolling, screws and closed chains."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import sympy as sp

from ...mechanics import dot
from ...mechanics.arranging import arranged
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex, written
from .._contacts import Contact
from .._mechanism import Mechanism
from .._probing import vanishes
from .._ties import Ties
from .._tree import GROUND, Link, MechanismError, Tree
from ..parts import Drive
from ._checks import PURE, dimension, write_units
from ._names import factor_tex, maths, of_point, omega
from ._sheet import Sheet, Solution


class Mesh(NamedTuple):
    """On `carrier`, the second wheel of `drive` turns `ratio` times as fast as the first."""

    drive: Drive
    carrier: str
    sign: int

    @property
    def ratio(self) -> sp.Expr:
        return self.sign * self.drive.radii[0] / self.drive.radii[1]


def transmission(mechanism: Mechanism, coordinate: sp.Symbol) -> Solution:
    """The rate of a tied coordinate, from those that are free."""
    sheet = Sheet(mechanism)
    ties, joint = sheet.model.ties, sheet.tree.link_of(coordinate).joint
    if joint.by not in ties.tied:
        raise MechanismError(f"La coordonnée {coordinate} est libre : prenez-en une que les contacts lient.")
    write_ties(sheet, ties)
    rate, inputs = dot(joint.by), [dot(q) for q in ties.free]
    value, unit = ties.reduced(rate), "rad/s" if joint.turns else "m/s"
    write_units(sheet, value, unit)
    mistakes = [(-value, "La valeur est la bonne, mais pas le sens : revoyez le signe de chaque relation.")]
    if not inputs[1:] and is_pure(sheet, value / inputs[0]) and not sheet.model.loops:
        mistakes.append(
            (inputs[0] ** 2 / value, "Le rapport est à l'envers : la petite roue est la plus rapide.")
        )
    return sheet.solution(
        f"Exprimez la vitesse ${written(rate)}$ de {joint.second} par rapport à {joint.first}, en fonction "
        f"de {maths(map(written, inputs))}.",
        written(rate),
        value,
        unit,
        [
            "Écrivez la fermeture géométrique, dérivez-la, puis projetez."
            if sheet.model.loops
            else "Écrivez une relation par contact. Si un axe se déplace, placez-vous sur ce qui le porte."
        ],
        [*mistakes, *pitch_slips(value)],
    )


def is_pure(sheet: Sheet, value: sp.Expr) -> bool:
    return dimension(value, {name: each.unit for name, each in sheet.mechanism.quantities.items()}) == PURE


def explicit(sheet: Sheet, value: sp.Expr) -> sp.Expr | None:
    """In a loop, its shortest form if it holds no tied coordinate. Otherwise, a marker keeps the names."""
    if not sheet.model.loops:
        return value
    return None if value.has(*sheet.model.ties.tied) else min(value, arranged(value), key=sp.count_ops)


def pitch_slips(value: sp.Expr) -> Iterator[tuple[sp.Expr, str]]:
    if value.has(sp.pi):
        yield (
            value.xreplace({sp.pi: sp.S.Half}),
            r"Le pas est l'avance pour un tour, soit pour $2\pi$ radians.",
        )


def in_free_rates(sheet: Sheet, value: Polynomial, ties: Ties | None = None) -> sp.Expr:
    """With one freedom, a ratio that varies gets a letter, which the sheet defines at its first use."""
    ties, expression = ties or sheet.model.ties, value.expr
    varying = _varying(sheet, ties)
    if not varying:
        return ties.reduced(expression)
    rates = {dot(q): ties.reduced(dot(q)) for q in ties.tied}
    for q in (q for q in varying if expression.has(dot(q))):
        rates[dot(q)] = _ratio_name(sheet, ties, q) * dot(ties.free[0])
    return arranged(expression.xreplace(rates))


def write_ties(sheet: Sheet, ties: Ties) -> None:
    rates, closing = [dot(q) for q in ties.coordinates], _closing(sheet.tree)
    rows = _without(ties.matrix, [ties.coordinates.index(q) for q in closing])
    drives = [part for part in sheet.mechanism.parts if isinstance(part, Drive)]
    meshes = [mesh for drive in drives if (mesh := _mesh(sheet, drive))]
    sheet.step("Relations entre les vitesses")
    for mesh in meshes:
        _write_mesh(sheet, mesh)
    _write_willis(sheet, meshes)
    done = {(mesh.drive.kind, mesh.drive.first, mesh.drive.second) for mesh in meshes}
    for i, row in rows.items():
        contact = ties.working[i]
        if (contact.action.label, *contact.action.pushes[0][:2]) not in done:
            if sheet.is_new("tie", contact.twin or i):
                _write_reason(sheet, contact)
            if contact.twin and contact.twin.joint.pitch == 0:
                is_combined = any(ties.matrix[i, ties.coordinates.index(q)] != 0 for q in closing)
                sheet.add(_projection(sheet, contact, is_combined))
            relation = sp.Add(*(ratio * rate for ratio, rate in zip(row, rates, strict=True)))
            sheet.add((sheet.checked(min(relation, -relation, key=lambda r: written(r).count("-")), 0), "0"))
    tied = [q for q in ties.coordinates if q in ties.tied and q not in closing]
    if tied:
        sheet.add("On en tire")
    for q in tied:
        sheet.line(written(dot(q)), value=ties.reduced(dot(q)), expected=sheet.witness.number(dot(q)))


def _closing(tree: Tree) -> list[sp.Symbol]:
    """The angles that close a loop, and that nobody has named."""
    joints = [twin.joint for twin in tree.twins if twin.joint.moves]
    return [joint.by for joint in joints if joint.by.name.endswith(joint.second + joint.first)]


def _varying(sheet: Sheet, ties: Ties) -> list[sp.Symbol]:
    """With one freedom, the coordinates whose ratio to it depends on the position."""
    if ties.free[1:]:
        return []
    return [
        q
        for i, q in enumerate(ties.coordinates)
        if ties.ratios.row(i).has(*ties.coordinates) and q not in _closing(sheet.tree)
    ]


def _ratio_name(sheet: Sheet, ties: Ties, q: sp.Symbol) -> sp.Symbol:
    lead, names = ties.free[0], sheet.ratio_names
    if (q, lead) not in names:
        taken = {name[0] for name in sheet.mechanism.quantities}
        letter = next((letter for letter in "krn" if letter not in taken), "kappa")
        is_one_of_many = names or _varying(sheet, ties)[1:]
        name = names[q, lead] = sp.Symbol(f"{letter}_{len(names) + 1}" if is_one_of_many else letter)
        sheet.meanings[name] = ties.reduced(dot(q), {dot(lead): 1})
        form = rf"{written(dot(q))} = {written(name)}({written(lead)})\,{written(dot(lead))}"
        sheet.add(
            f"On note de même ${form}$."
            if len(names) > 1
            else f"On note ${form}$ : ce rapport dépend de la position."
        )
    return names[q, lead]


def _without(matrix: sp.Matrix, columns: Sequence[int]) -> dict[int, sp.Matrix]:
    """The rows once these columns are eliminated: a marker does not name the angle that closes a loop."""
    rows = {i: matrix.row(i) for i in range(matrix.rows)}
    for j in columns:
        used = min((i for i in rows if rows[i][j] != 0), key=lambda i: sp.count_ops(rows[i][j]), default=None)
        if used is not None:
            pivot = rows.pop(used)
            rows = {i: (row - pivot * row[j] / pivot[j]).applyfunc(arranged) for i, row in rows.items()}
    return rows


def _speed(sheet: Sheet, drive: Drive, solid: str, frame: str) -> tuple[sp.Expr, float]:
    """About the axis of these wheels, and the witness's value of it."""
    tree, witness = sheet.tree, sheet.witness
    wheel = tree.solids[drive.first if drive.second == GROUND else drive.second]
    axis = next(link.twist.resultant for link in wheel.line[::-1] if link.joint.kind == "pivot")
    links = tree.solids[solid], tree.solids[frame]
    spin = tree.rotation(links[0].basis) - tree.rotation(links[1].basis)
    numbers = witness.spin(links[0], 0) - witness.spin(links[1], 0)
    return spin.dot(axis).expr, float(numbers @ witness.vector(axis))


def _mesh(sheet: Sheet, drive: Drive) -> Mesh | None:
    """None if no solid holds both axes, or if a wheel does not turn on it."""
    tree, wheels = sheet.tree, (drive.first, drive.second)
    held = [tree.points[drive.point]] if drive.point else [tree.solids[name].origin for name in wheels]
    for name, link in tree.solids.items():
        if name not in wheels and not any(tree.derivative(place - link.origin, link.basis) for place in held):
            first, second = (sheet.model.reduced(_speed(sheet, drive, wheel, name)[0]) for wheel in wheels)
            ratio = drive.radii[0] / drive.radii[1]
            sign = next((sign for sign in (1, -1) if vanishes(second - sign * ratio * first, second)), None)
            return Mesh(drive, name, sign) if sign and first != 0 else None
    return None


def _write_mesh(sheet: Sheet, mesh: Mesh) -> None:
    drive, carrier = mesh.drive, mesh.carrier
    if carrier != GROUND and sheet.is_new("carrier", carrier):
        turns = sheet.tree.rotation(sheet.tree.solids[carrier].basis)
        opening = (
            "Le train est épicycloïdal : on se place sur le porte-satellites" if turns else "On se place sur"
        )
        sheet.add(f"{opening} {carrier}, où les axes sont fixes.")
    if drive.point:
        way = "extérieur, inverse" if mesh.sign < 0 else "intérieur, conserve"
        sheet.add(f"En ${name_tex(drive.point)}$, rien ne glisse, et le contact, {way} le sens :")
    else:
        sheet.add("La courroie ne glisse pas : les deux jantes défilent à la même vitesse.")
    (below, first), (above, second) = (
        _speed(sheet, drive, wheel, carrier) for wheel in (drive.first, drive.second)
    )
    rates = rf"\frac{{{sheet.checked(above, second)}}}{{{sheet.checked(below, first)}}}"
    named = rf"\frac{{\omega_{{{drive.second}/{carrier}}}}}{{\omega_{{{drive.first}/{carrier}}}}}"
    sheet.line(named, rates, value=mesh.ratio, expected=second / first)


def _write_willis(sheet: Sheet, meshes: Sequence[Mesh]) -> None:
    """For two wheels that mesh with one satellite."""
    for pair in combinations(meshes, 2):
        wheels, carrier = [{mesh.drive.first, mesh.drive.second} for mesh in pair], pair[0].carrier
        if carrier == GROUND or pair[1].carrier != carrier or len(wheels[0] & wheels[1]) != 1:
            continue
        (satellite,) = wheels[0] & wheels[1]
        (start,), (end,) = (each - {satellite} for each in wheels)
        ratios = [mesh.ratio if mesh.drive.second == satellite else 1 / mesh.ratio for mesh in pair]
        below, above = (_speed(sheet, pair[0].drive, wheel, carrier)[1] for wheel in (start, end))
        rows = (rf"{{\omega_{{{wheel}/0}} - \omega_{{{carrier}/0}}}}" for wheel in (end, start))
        sheet.add("En éliminant le satellite, on obtient la relation de Willis :")
        sheet.line(r"\frac" + "".join(rows), value=ratios[0] / ratios[1], expected=above / below)


def _write_reason(sheet: Sheet, contact: Contact) -> None:
    action, twin = contact.action, contact.twin
    first, second = action.pushes[0][:2]
    if twin and twin.joint.pitch != 0:
        joint, axis = twin.joint, factor_tex(twin.twist.resultant)
        speed = of_point("V", joint.point, joint.second, joint.first)
        lead = written(joint.pitch / (2 * sp.pi))
        sheet.add(
            f"La liaison hélicoïdale avance d'un pas par tour relatif : "
            rf"${speed} \cdot {axis} = {lead}\,{omega(joint.second, joint.first)} \cdot {axis}$, soit"
        )
    elif twin:
        _write_closure(sheet, twin)
    elif action.label == "réducteur":
        sheet.add("Le réducteur impose son rapport :")
    elif action.label == "courroie":
        sheet.add(f"La courroie ne glisse ni sur {first} ni sur {second} :")
    else:
        speed = of_point("V", action.point, second, first)
        sheet.add(
            rf"En ${name_tex(action.point)}$, {second} roule sans glisser sur {first} : ${speed} = "
            rf"\vec{{0}}$, soit"
        )


def _write_closure(sheet: Sheet, twin: Link) -> None:
    gap, zero = twin.origin - sheet.tree.solids[twin.joint.second].place(twin.joint.to), r"\vec{0}"
    sheet.add(f"La chaîne se referme en ${name_tex(twin.joint.point)}$. La fermeture géométrique s'écrit")
    sheet.add((sheet.checked(gap, np.zeros(3)), zero), "On la dérive :")
    sheet.add((sheet.checked(sheet.tree.derivative(gap), np.zeros(3)), zero))


def _projection(sheet: Sheet, contact: Contact, is_combined: bool) -> str:
    """What introduces one scalar equation of a closure."""
    screw = contact.action.pushes[0].screw
    if is_combined:
        return "On élimine, entre les équations de fermeture, le mouvement de la dernière liaison :"
    if screw.resultant:
        return f"En projection sur ${sheet.tex(screw.resultant)}$ :"
    return f"La fermeture angulaire, autour de ${sheet.tex(screw.moment)}$, donne"
