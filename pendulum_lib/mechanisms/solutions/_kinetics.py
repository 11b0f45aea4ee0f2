"""Kinetic torsors, through the centre of each solid."""

from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ...mechanics.writing import name_tex
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._tree import MechanismError, Tree
from .._vectors import Mixed, Screw, reduced_at
from ..parts import Body
from ._checks import write_units
from ._motion import write_rotation, write_velocity
from ._names import (
    SIGMA,
    arrow,
    basis_tex,
    factor_tex,
    matrix_name,
    moment_name,
    of_point,
    of_solids,
    omega,
    torsor_name,
)
from ._sheet import Sheet, Solution


def kinetic(mechanism: Mechanism, *solids: str, at: str) -> Solution:
    """The kinetic torsor of these solids together."""
    sheet = Sheet(mechanism)
    witness, bodies, place = sheet.witness, weighty(sheet, solids), sheet.tree.position(at)
    solids, screws = tuple(body.solid for body in bodies), []
    for body in bodies:
        if body.mass != 0:
            sheet.step(f"Vitesse de ${name_tex(body.point)}$")
            write_velocity(sheet, body.point)
        sheet.step(f"Moment cinétique de {body.solid}")
        write_spin_momentum(sheet, body)
        screws.append(kinetics.kinetic(sheet.tree, body))
        expected = witness.angular_momentum([body], witness.vector(place))(0)
        write_transport(sheet, body, at, screws[-1], (SIGMA, "V"), expected)
    name, value = torsor_name("C", f"{'+'.join(solids)}/0"), reduced_at(place, screws)
    numbers = witness.momentum(bodies)(0), witness.angular_momentum(bodies, witness.vector(place))(0)
    sheet.step("Résultat", *summing(bodies), (name, sheet.braces(value, at, *numbers)))
    write_units(sheet, value.moment, "kg·m²/s", " du moment")
    return sheet.solution(
        f"Exprimez le torseur cinétique {of_solids(solids)} par rapport au bâti, au point ${name_tex(at)}$.",
        name,
        value,
        ("kg·m/s", "kg·m²/s"),
        [
            r"Au centre d'inertie, $\vec{\sigma} = [I]\,\vec{\Omega}$, avec $\vec{\Omega}$ dans la base de "
            r"la matrice.",
            "Transportez ensuite le moment, avec la résultante cinétique.",
        ],
        [*transport_slips(screws, value, at), *_spin_slips(sheet.tree, bodies, value)],
        at,
    )


def weighty(sheet: Sheet, solids: Sequence[str]) -> list[Body]:
    bodies = [body for body in sheet.model.bodies(solids) if body.mass != 0 or any(body.inertia)]
    if not bodies:
        raise MechanismError(f"Les solides {', '.join(solids)} n'ont ni masse ni inertie : ajoutez body(…).")
    return sorted(bodies, key=lambda body: (len(body.solid), body.solid))


def summing(bodies: Sequence[Body]) -> list[str]:
    return ["Les torseurs sont réduits au même point : on les additionne."] if bodies[1:] else []


def spins_simply(tree: Tree, body: Body) -> bool:
    """Whether it turns about a fixed direction that is a principal axis of its matrix."""
    spin, momentum = tree.rotation(tree.solids[body.solid].basis), kinetics.kinetic(tree, body).moment
    is_still = not any(tree.unit_rate(unit, tree.ground.basis) for unit in spin.terms)
    return len(spin) == 1 and is_still and spin.terms.keys() == momentum.terms.keys()


def write_spin_momentum(sheet: Sheet, body: Body) -> Mixed:
    """σ at the centre."""
    tree, witness, name = sheet.tree, sheet.witness, moment_name(SIGMA, body.point, [body.solid])
    value, link = kinetics.kinetic(tree, body).moment, tree.solids[body.solid]
    expected, spin = witness.angular_momentum([body], witness.center(body)(0))(0), tree.rotation(link.basis)
    if not any(body.inertia) or not spin:
        cause = "est une masse ponctuelle" if spin else "ne tourne pas"
        sheet.add(f"Le solide {body.solid} {cause} : ${name} = {sheet.checked(value, expected)}$.")
    elif spins_simply(tree, body):
        sheet.add(
            f"Le vecteur rotation ${omega(body.solid)} = {sheet.checked(spin, witness.spin(link, 0))}$ suit "
            "un axe principal d'inertie, de direction fixe :"
        )
        sheet.line(name, value=value, expected=expected)
    else:
        _write_rotation_for_matrix(sheet, body)
        sheet.add("Au centre d'inertie, le moment cinétique est donc")
        product = rf"{matrix_name(body.point, [body.solid])}\,{omega(body.solid)}"
        sheet.line(name, product, value=value, expected=expected)
    return value


def _write_rotation_for_matrix(sheet: Sheet, body: Body) -> None:
    link, basis = sheet.tree.solids[body.solid], kinetics.inertia_basis(sheet.tree, body)
    if basis is not link.basis:
        sheet.add(
            f"Le solide {body.solid} a la même inertie autour de toute perpendiculaire à son axe : sa "
            f"matrice vaut aussi dans la base ${basis_tex(basis)}$."
        )
    sheet.add("Le vecteur rotation vaut")
    spin = write_rotation(sheet, body.solid)
    if any(unit not in basis.units for unit in spin.terms):
        sheet.add(f"soit, dans la base ${basis_tex(basis)}$ de la matrice d'inertie,")
        sheet.line(omega(body.solid), value=spin.expressed(basis), expected=sheet.witness.spin(link, 0))


def write_transport(
    sheet: Sheet, body: Body, at: str, screw: Screw, letters: tuple[str, str], expected: np.ndarray
) -> None:
    """`letters` are σ and V, or δ and Γ."""
    arm, place = screw.position - sheet.tree.points[at], sheet.tree.points[at]
    there, here = (moment_name(letters[0], point, [body.solid]) for point in (at, body.point))
    if at == body.point:
        return
    if not (arm and screw.resultant):
        cause = (
            f"${name_tex(body.point)}$ est en ${name_tex(at)}$"
            if screw.resultant
            else "La résultante est nulle"
        )
        sheet.add(f"{cause} : le moment est le même en ${name_tex(at)}$.")
        return
    sheet.add(
        f"On transporte ce moment en ${name_tex(at)}$, avec ${arrow(at, body.point)} = {sheet.tex(arm)}$ :"
    )
    resultant = rf"{factor_tex(body.mass)}\,{of_point(letters[1], body.point)}"
    formula = rf"{here} + {arrow(at, body.point)} \wedge {resultant}"
    sheet.line(there, formula, value=screw.moment_at(place), expected=expected)


def transport_slips(screws: Sequence[Screw], value: Screw, at: str) -> Iterator[tuple[Screw, str]]:
    central = Mixed.sum(screw.moment for screw in screws)
    moments = [
        (
            central,
            f"Un moment calculé au centre d'inertie doit encore être transporté en ${name_tex(at)}$.",
        ),
        (
            central * 2 - value.moment,
            rf"Dans le transport, le vecteur va de ${name_tex(at)}$ vers le centre d'inertie, et précède la "
            rf"résultante.",
        ),
        (
            value.moment - central,
            "Il manque le moment au centre d'inertie : le solide tourne aussi sur lui-même.",
        ),
    ]
    yield from ((Screw(value.resultant, moment, value.position), hint) for moment, hint in moments)


def _spin_slips(tree: Tree, bodies: Sequence[Body], value: Screw) -> Iterator[tuple[Screw, str]]:
    body = bodies[-1]
    link, right = tree.solids[body.solid], kinetics.kinetic(tree, body).moment
    spin = tree.rotation(link.basis)

    def giving(rotation: Mixed, matrix: sp.Matrix) -> Screw:
        columns = (link.basis.vector(matrix.col(i)) * rotation.dot(u) for i, u in enumerate(link.basis.axes))
        return Screw(value.resultant, value.moment - right + Mixed.sum(columns), value.position)

    if own := spin - tree.rotation(link.ancestors[-1].basis):
        yield (
            giving(own, body.inertia),
            f"La matrice multiplie ${omega(body.solid)}$, la rotation par rapport au bâti, et non celle de "
            "la seule liaison.",
        )
    moments = sp.diag(*body.inertia.diagonal())
    yield giving(spin, moments), "L'axe de rotation n'est pas principal : il manque les produits d'inertie."
    yield (
        giving(spin, 2 * moments - body.inertia),
        "La matrice contient $-D$, $-E$ et $-F$ : revoyez ces signes.",
    )
