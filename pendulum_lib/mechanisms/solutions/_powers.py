"""The powers of outer actions, and of those between two solids."""

from collections.abc import Iterator

import sympy as sp

from ...mechanics.polynomials import Polynomial
from .._actions import Action
from .._mechanism import Mechanism
from .._strategy import in_order
from .._tree import GROUND
from ..parts import Drive, Reducer, Rolling
from ._checks import write_units
from ._motion import write_velocity
from ._names import factor_tex, of_point, omega, the
from ._sheet import Sheet, Solution
from ._statement import has_friction
from ._transmissions import in_free_rates, write_ties


def power(mechanism: Mechanism) -> Solution:
    """The sum of the powers, outer and inner, that the energy theorem takes for all the moving solids."""
    sheet = Sheet(mechanism)
    tree, model, name = sheet.tree, sheet.model, r"\mathcal{P}"
    write_ties(sheet, model.ties)
    sheet.step("Vitesses des points d'application")
    for action in model.actions:
        if _pushes_a_point(sheet, action) and action.power(tree):
            write_velocity(sheet, action.point)
    named, expected = write_powers(sheet)
    value = model.reduced(Polynomial.sum(action.power(tree) for action in model.actions).expr)
    sheet.step("Résultat", "Les puissances s'ajoutent :")
    sheet.line(
        name, *([sheet.checked(named, expected)] if model.loops else []), value=value, expected=expected
    )
    write_units(sheet, value, "W")
    return sheet.solution(
        f"On isole {the(in_order(mechanism.solids[1:]))}. Exprimez la somme ${name}$ des puissances "
        "galiléennes des actions extérieures et des puissances des inter-efforts.",
        name,
        value,
        "W",
        ["Les liaisons parfaites n'en ont pas. Pour le reste : force par vitesse, couple par rotation."],
        [(value + model.reduced(error.expr), hint) for error, hint in _errors(sheet) if error],
    )


def _errors(sheet: Sheet) -> Iterator[tuple[Polynomial, str]]:
    """What each classic mistake adds to the sum."""
    tree, model = sheet.tree, sheet.model
    weights = Polynomial.sum(each.power(tree) for each in model.actions if each.label == "pesanteur")
    inner = [action for action in model.actions if _is_inner(action)]
    between = Polynomial.sum(action.power(tree) for action in inner)
    one_sided = Polynomial.sum(
        screw.comoment(tree.motion(tree.solids[target], screw.position))
        for _, target, screw in (action.pushes[0] for action in inner)
        if target in tree.solids
    )
    yield from [
        (weights * -1, "Il manque la puissance de la pesanteur."),
        (weights * -2, "Revoyez le signe de la pesanteur : elle fournit de la puissance à ce qui descend."),
        (between * -1, "Il manque les inter-efforts : entre deux solides isolés, ils ont une puissance."),
        (one_sided - between, "La puissance d'un inter-effort se calcule avec le mouvement relatif."),
    ]
    for label in ("charge", "ressort", "frottement visqueux"):
        share = Polynomial.sum(action.power(tree) for action in model.actions if action.label == label)
        yield share * -1, f"Il manque la puissance d'une action : {label}."
        yield share * -2, f"Revoyez le signe d'une puissance : {label}."


def write_powers(sheet: Sheet) -> tuple[sp.Expr, float]:
    """Their sum in the free rates, and the witness's value of it."""
    model, total, numbers = sheet.model, Polynomial(), 0.0
    sheet.step("Puissances", *_powerless(sheet))
    for action in model.actions:
        value, expected = action.power(sheet.tree), sheet.witness.power(action.pushes)
        forms = [sheet.checked(form, expected) for form in (value, in_free_rates(sheet, value))]
        where, formula = _described(sheet, action)
        sheet.add(f"- {action.label.capitalize()} {where} :")
        sheet.add(tuple(dict.fromkeys([r"\mathcal{P}", *formula, *forms])))
        total, numbers = total + value, numbers + expected
    return in_free_rates(sheet, total), numbers


def _powerless(sheet: Sheet) -> Iterator[str]:
    """Why the unknown actions do no work: a screw or a slider slides, but without friction."""
    parts = sheet.mechanism.parts
    opening = "Frottement mis à part, les" if has_friction(sheet) else "Les"
    yield (
        f"{opening} liaisons sont parfaites : leurs actions, extérieures ou intérieures, ont une puissance "
        "nulle."
    )
    rolls = any(link.joint.contact for link in sheet.tree.links)
    if rolls or any(isinstance(part, Drive | Rolling) for part in parts):
        yield "Il en va de même aux contacts des roues, qui se font sans glissement."
    if any(isinstance(part, Reducer) for part in parts):
        yield "Un réducteur parfait ne dissipe rien."


def _is_inner(action: Action) -> bool:
    return all(push.source not in ("", GROUND) and push.target != GROUND for push in action.pushes)


def _pushes_a_point(sheet: Sheet, action: Action) -> bool:
    """Whether it is an outer force on a point that its solid carries."""
    source, target, screw = action.pushes[0]
    return not source and bool(screw.resultant) and sheet.tree.carriers[action.point] == target


def _described(sheet: Sheet, action: Action) -> tuple[str, list[str]]:
    """On what it acts, and its power as a product, where that is one."""
    source, target, screw = action.pushes[0]
    target = target.partition("'")[0]
    if _is_inner(action):
        return f"entre {source} et {target} (inter-effort), dans leur mouvement relatif", []
    where = f"sur {source if target == GROUND else target}"
    if _pushes_a_point(sheet, action) and not screw.moment:
        return where, [rf"{factor_tex(screw.resultant)} \cdot {of_point('V', action.point)}"]
    if not screw.resultant and target != GROUND:
        return where, [rf"{factor_tex(screw.moment)} \cdot {omega(target)}"]
    return where, []
