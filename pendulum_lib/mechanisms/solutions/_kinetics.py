"""Matrices of inertia by Huygens' theorem, and kinetic torsors through the centre of each solid."""

from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ...mechanics import huygens
from ...mechanics.writing import name_tex, written
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._tree import MechanismError
from .._vectors import Basis, Mixed, Screw, reduced_at
from ..parts import Body
from ._kinematics import write_rotation, write_velocity
from ._sheet import Sheet, Solution, arrow, moment_name, of_point, of_solids, omega

SIGMA = r"\sigma"


def inertia(mechanism: Mechanism, *solids: str, at: str, basis: str | None = None) -> Solution:
    """The matrix of these solids together, in the basis of the first unless another is named."""
    sheet = Sheet(mechanism)
    bodies = weighty(sheet, solids)
    solids = tuple(body.solid for body in bodies)
    basis = basis or solids[0]
    axes = sheet.tree.solid(basis).basis
    total, own, expected = sp.zeros(3), sp.zeros(3), np.zeros((3, 3))
    for body in bodies:
        sheet.step(f"Solide {body.solid}")
        central, matrix, numbers = _write_matrix(sheet, body, at, axes)
        total, own, expected = total + matrix, own + central, expected + numbers
    if bodies[1:]:
        sheet.step("Ensemble", "Les matrices sont au même point et dans la même base : elles s'ajoutent.")
        sheet.line(_matrix_name(at, solids), value=total, expected=expected)
    mistakes = [
        (
            own,
            f"Il manque le terme de Huygens : la matrice donnée est au centre d'inertie, pas en "
            f"${name_tex(at)}$.",
        ),
        (
            2 * sp.diag(*total.diagonal()) - total,
            "Revoyez le signe des produits d'inertie : la matrice contient $-D$, $-E$ et $-F$.",
        ),
        (
            own + 2 * sp.diag(*(total - own).diagonal()) - (total - own),
            "Les produits d'inertie de Huygens entrent avec un signe moins : $-m\\,a\\,b$.",
        ),
        (sp.diag(*total.diagonal()), "Le transport crée aussi des produits d'inertie, hors de la diagonale."),
        (
            2 * own - total,
            "En s'éloignant du centre d'inertie, on ajoute le terme de Huygens : on ne le retranche pas.",
        ),
        (total - own, "C'est le terme de Huygens seul : ajoutez la matrice au centre d'inertie."),
    ]
    return sheet.solution(
        f"Exprimez la matrice d'inertie {of_solids(solids)} au point ${name_tex(at)}$, dans la base "
        f"${basis_tex(basis)}$.",
        _matrix_name(at, solids),
        total,
        "kg·m²",
        [
            f"Exprimez dans la base {basis} le vecteur qui va de ${name_tex(at)}$ à chaque centre d'inertie.",
            "Huygens ajoute la matrice d'une masse ponctuelle placée au centre d'inertie.",
        ],
        mistakes,
    )


def kinetic(mechanism: Mechanism, *solids: str, at: str) -> Solution:
    """The kinetic torsor of these solids together."""
    sheet = Sheet(mechanism)
    witness, bodies, place = sheet.witness, weighty(sheet, solids), sheet.tree.position(at)
    solids, screws = tuple(body.solid for body in bodies), []
    for body in bodies:
        sheet.step(f"Solide {body.solid}")
        write_velocity(sheet, body.point)
        write_spin_momentum(sheet, body)
        screws.append(kinetics.kinetic(sheet.tree, body))
        expected = witness.angular_momentum([body], witness.vector(place))(0)
        write_transport(sheet, body, at, screws[-1], (SIGMA, "V"), expected)
    name, value = rf"\left\{{\mathcal{{C}}({'+'.join(solids)}/0)\right\}}", reduced_at(place, screws)
    numbers = witness.momentum(bodies)(0), witness.angular_momentum(bodies, witness.vector(place))(0)
    sheet.step("Résultat", *summing(bodies), (name, sheet.braces(value, at, *numbers)))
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
        transport_slips(screws, value, at),
        at,
    )


def weighty(sheet: Sheet, solids: Sequence[str]) -> list[Body]:
    bodies = [body for body in sheet.model.bodies(solids) if body.mass != 0 or any(body.inertia)]
    if not bodies:
        raise MechanismError(f"Les solides {', '.join(solids)} n'ont ni masse ni inertie : ajoutez body(…).")
    return sorted(bodies, key=lambda body: (len(body.solid), body.solid))


def summing(bodies: Sequence[Body]) -> list[str]:
    return ["Les torseurs sont réduits au même point : on les additionne."] if bodies[1:] else []


def basis_tex(name: str) -> str:
    return "(" + ", ".join(rf"\vec{{{axis}}}_{{{name}}}" for axis in "xyz") + ")"


def write_spin_momentum(sheet: Sheet, body: Body) -> Mixed:
    """σ at the centre."""
    tree, witness, name = sheet.tree, sheet.witness, moment_name(SIGMA, body.point, [body.solid])
    value, basis = kinetics.kinetic(tree, body).moment, kinetics.inertia_basis(tree, body)
    link = tree.solids[body.solid]
    expected = witness.angular_momentum([body], witness.center(body)(0))(0)
    if not sheet.is_new("spin", body.solid):
        return value
    if not any(body.inertia) or not tree.rotation(link.basis):
        cause = (
            "ne tourne pas"
            if any(body.inertia) or not tree.rotation(link.basis)
            else "est une masse ponctuelle"
        )
        sheet.add(f"Le solide {body.solid} {cause} : ${name} = {sheet.checked(value, expected)}$.")
        return value
    if basis is not link.basis and basis.parent:
        sheet.add(
            f"Le solide {body.solid} est de révolution : sa matrice est la même dans la base {basis.name}."
        )
    if sheet.is_new("rotation told", body.solid):
        sheet.add("Le vecteur rotation vaut")
    spin = write_rotation(sheet, body.solid)
    if any(unit not in basis.units for unit in spin.terms):
        sheet.add("soit, dans la base de la matrice d'inertie,")
        sheet.line(
            omega(body.solid), value=spin.expressed(basis), expected=witness.spin(link, 0), basis=[basis]
        )
    sheet.add("Au centre d'inertie, le moment cinétique est donc")
    product = rf"{_matrix_name(body.point, [body.solid])}\,{omega(body.solid)}"
    sheet.line(name, product, value=value, expected=expected, basis=[basis] if len(value) > 1 else [])
    return value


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


def factor_tex(value: sp.Expr) -> str:
    return rf"\left({written(value)}\right)" if value.is_Add else written(value)


def transport_slips(screws: Sequence[Screw], value: Screw, at: str) -> Iterator[tuple[Screw, str]]:
    central = Mixed.sum(screw.moment for screw in screws)
    moments = [
        (
            central,
            f"Ce moment est celui du centre d'inertie : il reste à le transporter en ${name_tex(at)}$.",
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


def _matrix_name(point: str, solids: Sequence[str]) -> str:
    return f"[I({name_tex(point)}, {'+'.join(solids)})]"


def _write_matrix(sheet: Sheet, body: Body, at: str, axes: Basis) -> tuple[sp.Matrix, sp.Matrix, np.ndarray]:
    """The matrix at the centre, that at the point, and the witness's value of the second."""
    tree, witness = sheet.tree, sheet.witness
    center, attitude = tree.points[body.point], witness.matrix(axes)
    central = kinetics.inertia_matrix(tree, body, center, axes)
    numbers = attitude.T @ witness.inertia(body) @ attitude
    here, there = (_matrix_name(point, [body.solid]) for point in (body.point, at))
    if any(body.inertia):
        turned = sheet.value(central) != sheet.value(body.inertia)
        sheet.add(
            rf"On change de base par $P^{{\mathsf{{T}}}}\,[I]\,P$, où les colonnes de $P$ sont les vecteurs "
            rf"de la base {axes.name} dans la base {body.solid} :"
            if turned
            else "Au centre d'inertie,"
        )
        sheet.line(here, value=central, expected=numbers)
    offset = attitude.T @ (witness.center(body)(0) - witness.vector(tree.position(at)))
    shift = witness.number(body.mass) * (offset @ offset * np.eye(3) - np.outer(offset, offset))
    arm = (center - tree.position(at)).expressed(axes)
    added = huygens(body.mass, [arm.dot(u).expr for u in axes.axes])
    if not any(added):
        sheet.add(
            f"Le terme de Huygens est nul : ${there} = {here}$."
            if any(body.inertia)
            else "Sa matrice est nulle."
        )
        return central, central, numbers + shift
    sheet.add(f"Dans cette base, ${arrow(at, body.point)} = {sheet.checked(arm, attitude @ offset, axes)}$.")
    if any(body.inertia):
        sheet.add(
            f"Le théorème de Huygens ajoute la matrice d'une masse ${factor_tex(body.mass)}$ placée en "
            f"${name_tex(body.point)}$ :"
        )
        sheet.add((there, f"{here} + {sheet.checked(added, shift)}"))
    else:
        sheet.add("La masse est ponctuelle, donc")
    sheet.line(there, value=central + added, expected=numbers + shift)
    return central, central + added, numbers + shift
