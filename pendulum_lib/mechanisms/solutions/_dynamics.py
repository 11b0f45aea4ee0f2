"""Dynamic torsors, and the actions of the joints that follow from them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...mechanics.writing import name_tex
from .. import _kinetics as kinetics
from .._mechanism import Mechanism
from .._strategy import in_order
from .._tree import Link, MechanismError
from .._vectors import Mixed, Screw, reduced_at
from ..parts import Body
from ._checks import write_units
from ._isolation import write_actions, write_isolation
from ._kinetics import spins_simply, summing, transport_slips, weighty, write_spin_momentum, write_transport
from ._motion import STILL_BASIS, coriolis_slips, write_acceleration, write_unit_rates
from ._names import DELTA, GAMMA, SIGMA, derived, moment_name, of_point, of_solids, the, torsor_name
from ._sheet import Sheet, Solution
from ._witness import Array


def dynamic(mechanism: Mechanism, *solids: str, at: str) -> Solution:
    """The dynamic torsor of these solids together."""
    sheet = Sheet(mechanism)
    bodies = weighty(sheet, solids)
    name, screws = _write_dynamic(sheet, bodies, at, "Résultat")
    value = reduced_at(sheet.tree.points[at], screws)
    write_units(sheet, value.moment, "N·m", " du moment")
    return sheet.solution(
        f"Exprimez le torseur dynamique {of_solids([b.solid for b in bodies])} par rapport au bâti, au point "
        f"${name_tex(at)}$.",
        name,
        value,
        ("N", "N·m"),
        [
            r"Au centre d'inertie, $\vec{\delta}$ est la dérivée de $\vec{\sigma}$.",
            r"Transportez-le ensuite, avec la résultante $m\,\vec{\Gamma}$.",
        ],
        [*_dynamic_slips(sheet, bodies, at, value), *transport_slips(screws, value, at)],
        at,
    )


def action(mechanism: Mechanism, first: str, second: str) -> Solution:
    """The action of the joint of `first` on `second`, which it carries, in an open chain."""
    sheet, link = Sheet(mechanism), mechanism._joint_between(first, second)
    tree, witness, solids = sheet.tree, sheet.witness, in_order(sheet.tree.beyond(link))
    contacts = (*sheet.model.ties.working, *sheet.model.ties.idle)
    if link.joint.first != first or any(contact.action.entering(solids) for contact in contacts):
        raise MechanismError(
            f"Le corrigé de l'action de {first} sur {second} n'est rédigé que si {second} et ce qu'il porte "
            f"ne "
            "touchent rien d'autre : ni boucle, ni engrenage, ni roulement. Dans tous les cas, "
            f'mécanisme.action("{first}", "{second}") donne le résultat.'
        )
    at, bodies = link.joint.contact or link.joint.point, weighty(sheet, solids)
    write_isolation(sheet, link, solids)
    pushes = [push for _, push in write_actions(sheet, link, solids)]
    inertial, screws = _write_dynamic(sheet, bodies, at, "Torseur dynamique")
    position, place = tree.points[at], witness.vector(tree.points[at])
    outer, rates = reduced_at(position, (push.screw for push in pushes)), reduced_at(position, screws)
    name, known = torsor_name("T", rf"{first} \to {second}"), r"\left\{\mathcal{T}_{\mathrm{connu}}\right\}"
    numbers = witness.resultant(pushes), witness.moment(pushes, place)
    sheet.step("Principe fondamental", f"Les actions connues ont pour somme, en ${name_tex(at)}$,")
    sheet.add((known, sheet.braces(outer, at, *numbers)), f"Le PFD s'écrit ${name} + {known} = {inertial}$.")
    if link.joint.moves:
        sheet.add(
            "La liaison n'a pas de composante selon son mouvement : cette projection donne la loi du "
            "mouvement. Les cinq autres donnent"
        )
    value = sheet.model.transmitted(link)
    resultant = witness.rate(witness.momentum(bodies))(0) - numbers[0]
    moment = witness.rate(witness.angular_momentum(bodies, place))(0) - numbers[1]
    sheet.add((name, sheet.braces(value, at, *_across(sheet, link, resultant, moment))))
    write_units(sheet, value.resultant, "N", " de la résultante")
    return sheet.solution(
        f"En fonction du mouvement, exprimez au point ${name_tex(at)}$ le torseur de l'action de {first} "
        f"sur "
        f"{second} dans leur liaison" + (", actionneur non compris." if link.joint.effort != 0 else "."),
        name,
        value,
        ("N", "N·m"),
        [
            f"Isolez {the(solids)}, et écrivez le PFD en ${name_tex(at)}$.",
            "Une liaison parfaite ne transmet rien selon son mouvement : cette composante s'écrit 0.",
        ],
        [
            (value * -1, f"C'est l'action de {second} sur {first}."),
            (
                reduced_at(position, [rates, outer * -1]),
                "La liaison ne transmet rien selon son mouvement : écrivez 0 pour cette composante. "
                "L'annuler donne la loi du mouvement.",
            ),
            (rates, "C'est le torseur dynamique : il reste à en retrancher les actions connues."),
        ],
        at,
    )


def _across(sheet: Sheet, link: Link, resultant: Array, moment: Array) -> tuple[Array, Array]:
    """The witness obeys no equation of motion: the component that this cancels is taken off its numbers."""
    axis = sheet.witness.vector(link.ancestors[-1].basis.vector(link.joint.axis))
    if not link.joint.moves:
        return resultant, moment
    if not link.joint.turns:
        return resultant - axis * (resultant @ axis), moment
    thread = resultant @ axis * sheet.witness.number(link.joint.pitch) / (2 * np.pi)
    return resultant, moment - axis * (moment @ axis + thread)


def _write_dynamic(sheet: Sheet, bodies: Sequence[Body], at: str, title: str) -> tuple[str, list[Screw]]:
    tree, witness = sheet.tree, sheet.witness
    place, screws = witness.vector(tree.position(at)), []
    for body in bodies:
        screws.append(kinetics.dynamic(tree, body))
        if body.mass != 0:
            sheet.step(f"Accélération de ${name_tex(body.point)}$")
            write_acceleration(sheet, body.point)
        sheet.step(f"Moment dynamique de {body.solid}")
        if spin := write_spin_momentum(sheet, body):
            sheet.add("En ce point, le moment dynamique est sa dérivée.")
            if not spins_simply(tree, body):
                write_unit_rates(sheet, spin)
            expected = witness.rate(witness.angular_momentum([body], witness.center(body)(0)))(0)
            names = (moment_name(letter, body.point, [body.solid]) for letter in (DELTA, SIGMA))
            sheet.line(next(names), derived(next(names)), value=screws[-1].moment, expected=expected)
        else:
            sheet.add(f"Sa dérivée ${moment_name(DELTA, body.point, [body.solid])}$ est nulle aussi.")
        write_transport(
            sheet,
            body,
            at,
            screws[-1],
            (DELTA, GAMMA),
            witness.rate(witness.angular_momentum([body], place))(0),
        )
    name = torsor_name("D", f"{'+'.join(body.solid for body in bodies)}/0")
    numbers = (
        witness.rate(witness.momentum(bodies))(0),
        witness.rate(witness.angular_momentum(bodies, place))(0),
    )
    sheet.step(
        title, *summing(bodies), (name, sheet.braces(reduced_at(tree.points[at], screws), at, *numbers))
    )
    return name, screws


def _dynamic_slips(
    sheet: Sheet, bodies: Sequence[Body], at: str, value: Screw
) -> Iterator[tuple[Screw, str]]:
    tree, place = sheet.tree, value.position
    momenta = [kinetics.kinetic(tree, body) for body in bodies]
    moving = (
        f"Le point ${name_tex(at)}$ est mobile : à la dérivée du moment cinétique s'ajoute "
        f"${of_point('V', at)} \\wedge m\\,\\vec{{V}}(G/0)$."
    )
    yield Screw(value.resultant, tree.derivative(reduced_at(place, momenta).moment), place), moving
    turning = Mixed.sum(
        tree.unit_rate(unit, tree.ground.basis) * part for each in momenta for unit, part in each.moment
    )
    yield (
        Screw(value.resultant, value.moment - turning, place),
        f"Revoyez la dérivée de $\\vec{{{SIGMA}}}$. {STILL_BASIS}",
    )
    right = kinetics.dynamic(tree, bodies[-1])
    center = tree.derivative(tree.derivative(right.position))
    for wrong, hint in coriolis_slips(sheet, bodies[-1].point, center):
        yield (
            reduced_at(place, [value, Screw((wrong - center) * bodies[-1].mass, Mixed(), right.position)]),
            hint,
        )
