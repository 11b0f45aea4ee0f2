"""Matrices of inertia by Huygens' theorem, and the centre of several solids."""

from collections.abc import Iterator

import numpy as np
import sympy as sp

from ...mechanics import huygens
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._tree import MechanismError
from .._vectors import Basis, Mixed
from ..parts import Body
from ._checks import TITLE
from ._kinetics import weighty
from ._names import arrow, basis_tex, factor_tex, matrix_name, of_solids
from ._sheet import Sheet, Solution


def inertia(mechanism: Mechanism, *solids: str, at: str, basis: str | None = None) -> Solution:
    """The matrix of these solids together, in the basis of the first unless another is named."""
    sheet = Sheet(mechanism)
    bodies = weighty(sheet, solids)
    solids = tuple(body.solid for body in bodies)
    axes = sheet.tree.solid(basis or solids[0]).basis
    total, own, expected = sp.zeros(3), sp.zeros(3), np.zeros((3, 3))
    for body in bodies:
        sheet.step(f"Solide {body.solid}")
        central, matrix, numbers = _write_matrix(sheet, body, at, axes)
        total, own, expected = total + matrix, own + central, expected + numbers
    if bodies[1:]:
        sheet.step("Ensemble", "Les matrices sont au même point et dans la même base : elles s'ajoutent.")
        sheet.line(matrix_name(at, solids), value=total, expected=expected)
    _write_trace(sheet, bodies, at, Polynomial.of((total - own).trace()))
    unturned = sum((body.inertia for body in bodies), total - own)
    return sheet.solution(
        f"Exprimez la matrice d'inertie {of_solids(solids)} au point ${name_tex(at)}$, dans la base "
        f"${basis_tex(axes)}$.",
        matrix_name(at, solids),
        total,
        "kg·m²",
        [
            f"Exprimez dans cette base le vecteur qui va de ${name_tex(at)}$ à chaque centre d'inertie.",
            "Huygens ajoute la matrice d'une masse ponctuelle placée au centre d'inertie.",
        ],
        [
            *_huygens_slips(own, total - own, at),
            (unturned, "Une matrice est donnée dans une autre base : il faut d'abord la changer de base."),
        ],
        at,
        basis_tex(axes),
    )


def center(mechanism: Mechanism, *solids: str, start: str) -> Solution:
    """The vector from `start` to the centre of inertia, G, of these solids together."""
    sheet = Sheet(mechanism)
    tree, witness = sheet.tree, sheet.witness
    bodies = [body for body in weighty(sheet, solids) if body.mass != 0]
    if len(bodies) < 2:
        raise MechanismError("Un barycentre demande deux solides au moins qui aient une masse.")
    arms = {body: tree.points[body.point] - tree.position(start) for body in bodies}
    numbers = {body: witness.center(body)(0) - witness.path(start)(0) for body in bodies}
    mass, name = sp.Add(*(body.mass for body in bodies)), arrow(start, "G")
    sheet.step("Centre de chaque solide")
    for body in bodies:
        sheet.line(arrow(start, body.point), value=arms[body], expected=numbers[body])
    moment = Mixed.sum(arm * body.mass for body, arm in arms.items())
    expected = np.average(list(numbers.values()), axis=0, weights=witness.numbers(b.mass for b in bodies))
    weighted = " + ".join(rf"{factor_tex(body.mass)}\,{arrow(start, body.point)}" for body in bodies)
    sheet.step("Barycentre", "Chaque centre compte en proportion de la masse de son solide :")
    sheet.add((rf"{factor_tex(mass)}\,{name}", weighted), "D'où")
    sheet.line(name, value=moment * (1 / mass), expected=expected)
    return sheet.solution(
        f"Soit $G$ le centre d'inertie {of_solids([body.solid for body in bodies])}. Exprimez ${name}$.",
        name,
        moment * (1 / mass),
        "m",
        ["$G$ est le barycentre des centres d'inertie, affectés de leurs masses."],
        [
            (moment, "Il reste à diviser par la masse totale."),
            (
                Mixed.sum(arms.values()) * sp.Rational(1, len(bodies)),
                "Les masses ne sont pas égales : chaque centre doit être pondéré par la sienne.",
            ),
        ],
    )


def _huygens_slips(own: sp.Matrix, added: sp.Matrix, at: str) -> Iterator[tuple[sp.Matrix, str]]:
    moments = sp.diag(*added.diagonal())
    products = added - moments
    yield (
        own,
        f"Il manque le terme de Huygens : une matrice au centre d'inertie ne vaut pas en ${name_tex(at)}$.",
    )
    yield own + moments - products, r"Un produit d'inertie entre avec un signe moins : $-m\,a\,b$."
    yield own + moments, "Le transport crée aussi des produits d'inertie, hors de la diagonale."
    yield (
        own + products + sp.eye(3) * added.trace() / 2 - moments,
        "Un moment d'inertie compte la distance à l'axe : autour de $x$, il gagne $m\\,(b^2 + c^2)$.",
    )
    yield own - added, "En quittant le centre d'inertie, on ajoute le terme de Huygens, sans le retrancher."
    yield added, "C'est le terme de Huygens seul : ajoutez la matrice au centre d'inertie."


def _write_trace(sheet: Sheet, bodies: list[Body], at: str, gain: Polynomial) -> None:
    witness = sheet.witness
    squares = [np.sum((witness.center(body)(0) - witness.path(at)(0)) ** 2) for body in bodies]
    expected = 2 * witness.numbers(body.mass for body in bodies) @ squares
    if gain:
        sheet.step(
            TITLE,
            "La matrice est symétrique. En transportant un solide, on doit ajouter à sa trace deux fois sa "
            f"masse par le carré de la distance : on trouve bien ${sheet.checked(gain, expected)}$.",
        )


def _write_matrix(sheet: Sheet, body: Body, at: str, axes: Basis) -> tuple[sp.Matrix, sp.Matrix, np.ndarray]:
    """The matrix at the centre, that at the point, and the witness's value of the second."""
    tree, witness = sheet.tree, sheet.witness
    center, attitude = tree.points[body.point], witness.matrix(axes)
    central = kinetics.inertia_matrix(tree, body, center, axes)
    numbers = attitude.T @ witness.inertia(body) @ attitude
    here, there = (matrix_name(point, [body.solid]) for point in (body.point, at))
    if any(body.inertia):
        turned = sheet.value(central) != sheet.value(body.inertia)
        if turned:
            _write_passage(sheet, body, axes)
        else:
            sheet.add(f"Au centre d'inertie, dans la base ${basis_tex(axes)}$ :")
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
    sheet.add(f"Dans cette base, ${arrow(at, body.point)} = {sheet.checked(arm, attitude @ offset)}$.")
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


def _write_passage(sheet: Sheet, body: Body, axes: Basis) -> None:
    own = sheet.tree.solids[body.solid].basis
    passage = sp.Matrix([[u.dot(v).expr for v in axes.axes] for u in own.axes])
    sheet.add(
        f"Sa matrice est donnée dans la base ${basis_tex(own)}$. On y exprime, en colonnes, la base voulue :"
    )
    sheet.line("P", value=passage, expected=sheet.witness.matrix(own).T @ sheet.witness.matrix(axes))
    sheet.add(r"Dans la base voulue, la matrice devient $P^{\mathsf{T}}\,[I]\,P$, soit")
