"""The law of motion of a coordinate, by the PFD or by the energy theorem, solved for what is asked."""

from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ... import french
from ...mechanics import dot
from ...mechanics.arranging import signed
from ...mechanics.polynomials import Polynomial, rank_of
from ...mechanics.writing import name_tex, written
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._strategy import in_order, involved
from .._tree import Link, MechanismError
from ._checks import write_units
from ._energetics import inertia_slips, write_inertia
from ._isolation import write_joint_equation
from ._motion import crossed
from ._names import maths, the
from ._powers import write_powers
from ._sheet import Sheet, Solution
from ._transmissions import explicit

# The two sides of a wrong equation, and its hint.
Slip = tuple[sp.Expr, sp.Expr, str]


def equation(mechanism: Mechanism, coordinate: sp.Symbol, unknown: sp.Symbol | None = None) -> Solution:
    """A free coordinate's law of motion, solved for `unknown`: its joint's effort, or its acceleration.

    By default, that is the effort if it is a symbol.
    """
    sheet = Sheet(mechanism)
    model, link = sheet.model, sheet.tree.link_of(coordinate)
    q, links = link.joint.by, involved(model, coordinate)
    if q not in model.ties.free:
        raise MechanismError(
            f"La coordonnée {q} dépend de {french.listed(model.ties.free)} : prenez celle-là, ou déclarez "
            f"coordinates=[{q}]."
        )
    strategy, law = mechanism.strategy(q), model.equation(q)
    law = sp.Eq(*(explicit(sheet, side) or side for side in law.args), evaluate=False)
    unknown = _unknown(link, law, unknown)
    value = _isolated(unknown, law.lhs, law.rhs)
    if value is None:
        raise MechanismError(
            f"Aucune inertie ne s'oppose au mouvement de {q} : donnez une masse aux solides."
        )
    if strategy[0].theorem == "TEC":
        _write_energy_theorem(sheet, q, law, unknown, value)
        slips = list(_energy_slips(sheet, q, law))
    else:
        sides = [write_joint_equation(sheet, each, "Équation" if links[1:] else "Résultat") for each in links]
        if links[1:]:
            _write_elimination(sheet, q, links, sides, law)
        sheet.add("soit", (name_tex(unknown.name), _checked_root(sheet, law, unknown, value)))
        slips = list(_dynamic_slips(sheet, link, law))
    _write_checks(sheet, link, law)
    wrong = ((_isolated(unknown, *sides), hint) for *sides, hint in (*slips, *_action_slips(sheet, q, law)))
    question, unit = _asking(link, unknown, value)
    return sheet.solution(
        question,
        name_tex(unknown.name),
        value,
        unit,
        ["Cherchez une équation où n'entre aucune action de liaison.", *map(str, strategy)],
        [(slip, hint) for slip, hint in wrong if slip is not None],
    )


def _unknown(link: Link, law: sp.Eq, wanted: sp.Symbol | None) -> sp.Symbol:
    effort, possible = link.joint.effort, [dot(dot(link.joint.by))]
    for term in sp.Add.make_args(effort):
        symbol = term.as_coeff_Mul()[1]
        if symbol.is_Symbol and not law.lhs.has(symbol) and not law.rhs.diff(symbol).has(symbol):
            possible.insert(0 if symbol == effort else len(possible), symbol)
    by_name = {symbol.name: symbol for symbol in possible}
    if wanted is not None and str(wanted) not in by_name:
        raise MechanismError(
            french.unknown("Inconnue de cette équation", wanted, by_name)
            + " Pour l'accélération d'une autre coordonnée, déclarez-la dans coordinates=[…]."
        )
    return possible[0] if wanted is None else by_name[str(wanted)]


def _asking(link: Link, unknown: sp.Symbol, value: sp.Expr) -> tuple[str, str]:
    name, turns = name_tex(unknown.name), link.joint.turns
    if unknown == dot(dot(link.joint.by)):
        others = sorted(written(symbol) for symbol in value.free_symbols if symbol.name.endswith("_ddot"))
        kept = f", sans éliminer {maths(others)}" if others else ""
        question = (
            f"Établissez la loi du mouvement en ${written(link.joint.by)}$, et tirez-en ${name}${kept}."
        )
        return question, "rad/s²" if turns else "m/s²"
    effort = f"le couple ${name}$ que doit fournir le moteur" if turns else f"l'effort ${name}$ du vérin"
    if unknown != link.joint.effort:
        effort = f"${name}$"
    return f"Le mouvement est imposé. Exprimez {effort}.", "N·m" if turns else "N"


def _isolated(unknown: sp.Symbol, left: sp.Expr, right: sp.Expr) -> sp.Expr | None:
    """The unknown of a linear equation, with each side left as it was arranged."""
    if not left.has(unknown) and unknown.name.endswith("_ddot"):
        return None
    factor = _factor_of(unknown, left - right)
    return None if factor == 0 else signed((right - left).xreplace({unknown: 0}) / factor)


def _factor_of(unknown: sp.Symbol, linear: sp.Expr) -> sp.Expr:
    """What `diff` would give, much sooner."""
    if not linear.has(unknown):
        return sp.S.Zero
    if linear.is_Add:
        return sp.Add(*(_factor_of(unknown, term) for term in linear.args))
    if linear.is_Mul:
        return sp.Mul(*(_factor_of(unknown, part) if part.has(unknown) else part for part in linear.args))
    return linear.diff(unknown)


def _checked_root(sheet: Sheet, law: sp.Eq, unknown: sp.Symbol, value: sp.Expr) -> str:
    """The law has been checked, and is linear: two of its values give its root."""
    at_zero, at_one = (
        sheet.witness.number((law.lhs - law.rhs).xreplace({unknown: n})) for n in sp.Tuple(0, 1)
    )
    return sheet.checked(value, at_zero / (at_zero - at_one))


def _write_energy_theorem(sheet: Sheet, q: sp.Symbol, law: sp.Eq, unknown: sp.Symbol, value: sp.Expr) -> None:
    witness, rate, acceleration = sheet.witness, dot(q), dot(dot(q))
    sheet.step(
        "Isolement",
        f"Le mécanisme a une seule mobilité. On isole {the(in_order(sheet.mechanism.solids[1:]))} pour "
        "appliquer le théorème de l'énergie cinétique (TEC) : il donne une seule équation, sans les actions "
        "de liaison que le PFD demanderait d'éliminer.",
    )
    inertia = write_inertia(sheet, q)
    power, total = write_powers(sheet)
    # No formula holds this name: it stands for the derivative until that is typeset.
    slope, varies = sp.Symbol(f"{inertia.name}_slope"), sheet.meanings[inertia].has(*sheet.tree.coordinates)
    sheet.meanings[slope] = 2 * law.lhs.xreplace({acceleration: 0, rate: 1})
    left = inertia * acceleration + (slope * rate**2 / 2 if varies else 0)
    right = sheet.value(Polynomial.of(power / rate).simplified()) if varies else law.rhs
    derivative = rf"\frac{{\mathrm{{d}}{written(inertia)}}}{{\mathrm{{d}}{written(q)}}}"
    speed, change = witness.number(rate), witness.rate(witness.energy(sheet.model.bodies()))(0)
    sheet.check(law.lhs, change / speed)
    sheet.check(law.rhs, total / speed)
    sides = [sheet.checked(left, change / speed), sheet.checked(right, total / speed)]
    forms = [_isolated(unknown, left, right)]
    forms += [] if explicit(sheet, value) is None else [value]
    solved = [written(unknown), *(_checked_root(sheet, law, unknown, form) for form in forms)]
    first, last = (tuple(tex.replace(written(slope), derivative) for tex in line) for line in (sides, solved))
    sheet.step("Résultat", "La dérivée de l'énergie cinétique est égale à la somme des puissances.")
    if varies:
        sheet.add(f"Comme ${written(inertia)}$ varie avec ${written(q)}$, cette dérivée a deux termes.")
    sheet.add(f"On simplifie par ${written(rate)}$ :", first)
    if varies and (known := explicit(sheet, sheet.meanings[slope])) is not None:
        sheet.add("avec", (derivative, sheet.checked(known, witness.number(sheet.meanings[slope]))))
    sheet.add("soit", last)


def _write_elimination(
    sheet: Sheet, q: sp.Symbol, links: Sequence[Link], sides: Sequence[tuple[float, float]], law: sp.Eq
) -> None:
    ties, witness = sheet.model.ties, sheet.witness
    ratios = [ties.ratios[ties.coordinates.index(link.joint.by), ties.free.index(q)] for link in links]
    left, right = witness.numbers(ratios) @ np.array(sides)
    tied = (
        f"{written(rate)} = {sheet.checked(value, witness.number(rate))}"
        for rate, value in sheet.mechanism.ties().items()
    )
    sheet.step(
        "Résultat",
        f"Les contacts imposent {maths(tied)}. On élimine leurs actions en ajoutant ces équations, "
        f"multipliées dans l'ordre par {maths(map(written, ratios))} :",
    )
    sheet.add((sheet.checked(law.lhs, left), sheet.checked(law.rhs, right)))


def _write_checks(sheet: Sheet, link: Link, law: sp.Eq) -> None:
    """The units, then the mechanism at rest, where statics alone gives the result."""
    tree, joint = sheet.tree, link.joint
    if explicit(sheet, law.lhs) is None:
        write_units(sheet, law.rhs, "N·m" if joint.turns else "N", " du second membre")
    else:
        write_units(sheet, law.lhs - law.rhs, "N·m" if joint.turns else "N", " de l'équation")
    rest = {rate: sp.S.Zero for q in tree.coordinates for rate in (dot(q), dot(dot(q)))}
    if not law.rhs.is_polynomial(*rest):  # dry friction has no single value at rest
        return
    static = sp.Eq(sp.S.Zero, law.rhs.xreplace(rest), evaluate=False)
    holding = _isolated(joint.effort, *static.args) if joint.effort.is_Symbol else None
    if holding is not None:
        meaning = "c'est le résultat de la statique" if holding != 0 else "l'actionneur n'a rien à retenir"
        tex = _checked_root(sheet, static, joint.effort, holding)
        sheet.add(f"À l'arrêt, il reste ${written(joint.effort)} = {tex}$ : {meaning}.")
    elif static.rhs != 0:
        tex = sheet.checked(
            static.rhs, Sheet(sheet.mechanism, tuple(tree.coordinates)).witness.number(law.rhs)
        )
        sheet.add(f"À l'arrêt, il reste ${tex} = 0$ : c'est la condition d'équilibre que donne la statique.")


def _energy_slips(sheet: Sheet, q: sp.Symbol, law: sp.Eq) -> Iterator[Slip]:
    inertia, acceleration = sheet.mechanism.equivalent_inertia(q), dot(dot(q))
    if inertia.has(*sheet.tree.coordinates):
        varies = "L'inertie équivalente varie avec la position : la dérivée de l'énergie a un second terme"
        yield inertia * acceleration, law.rhs, f"{varies}."
        yield 2 * law.lhs - inertia * acceleration, law.rhs, f"{varies}, avec un facteur $1/2$."
        return
    yield from ((wrong * acceleration, law.rhs, hint) for wrong, hint in inertia_slips(sheet, q))


def _dynamic_slips(sheet: Sheet, link: Link, law: sp.Eq) -> Iterator[Slip]:
    tree, left = sheet.tree, Polynomial.of(law.lhs)
    rates = [rank_of(dot(q)) for q in tree.coordinates]
    mixed = "les termes où se multiplient deux vitesses différentes, comme celui de Coriolis"
    yield (left - crossed(left, rates)).expr, law.rhs, f"Il manque {mixed}."
    steady = Polynomial((monomial, n) for monomial, n in left if not set(rates) & set(monomial))
    yield steady.expr, law.rhs, "Il manque les termes du second degré en vitesses : les bases tournent."
    if sheet.model.ties.tied:
        return
    screws = {body.solid: kinetics.dynamic(tree, body) for body in sheet.model.bodies(tree.beyond(link))}
    if link.joint.turns:
        central = Polynomial.sum(screw.moment.dot(link.twist.resultant) for screw in screws.values())
        at = name_tex(link.joint.contact or link.joint.point)
        yield (
            central.expr,
            law.rhs,
            f"Un moment dynamique est resté au centre d'inertie : transportez-le en ${at}$.",
        )
    if link.name in screws and len(screws) > 1:
        alone = screws[link.name].comoment(link.twist).expr
        yield alone, law.rhs, f"Le solide {link.name} entraîne ce qu'il porte : il manque cette inertie."


def _action_slips(sheet: Sheet, q: sp.Symbol, law: sp.Eq) -> Iterator[Slip]:
    model = sheet.model
    for label in dict.fromkeys(action.label for action in model.actions):
        actions = [action for action in model.actions if action.label == label]
        efforts = {
            p: Polynomial.sum(action.effort(sheet.tree, link) for action in actions)
            for p, link in sheet.tree.moved_by.items()
        }
        if label in ("moteur", "vérin") or not any(efforts.values()):
            continue
        share = model.gathered(efforts, q)
        yield law.lhs, law.rhs - share, f"Il manque une action dans le bilan : {label}."
        yield law.lhs, law.rhs - 2 * share, f"Revoyez le signe d'une action : {label}."
        if label == "pesanteur" and len(angles := share.atoms(sp.sin, sp.cos)) == 1:
            swapped = {f: (sp.cos if f.func is sp.sin else sp.sin)(*f.args) for f in angles}
            hint = "Revoyez la projection du poids : sinus et cosinus sont échangés."
            yield law.lhs, law.rhs - share + share.xreplace(swapped), hint
