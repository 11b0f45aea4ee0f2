"""One equation of the PFD: what is isolated and why, the list of its actions, and the projection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from ... import french
from ...mechanics import dot
from ...mechanics.polynomials import Polynomial
from ...mechanics.writing import name_tex
from .. import _kinetics as kinetics
from .._actions import Action, Push
from .._contacts import Contact
from .._strategy import THEOREMS, in_order
from .._tree import Link, MechanismError
from .._vectors import Mixed, reduced_at
from ..parts import Body
from ._kinetics import spins_simply, write_spin_momentum
from ._motion import axis_tex, fixed_axis, write_acceleration
from ._names import (
    DELTA,
    GAMMA,
    SIGMA,
    arrow,
    braces,
    derived,
    factor_tex,
    maths,
    moment_name,
    of_point,
    the,
    torsor_name,
)
from ._sheet import Sheet
from ._statement import joint_words
from ._witness import cross

# How a torsor names what acts, where that is not a solid.
SOURCES = {"pesanteur": "pes", "frottement visqueux": "frott", "roulement sans glissement": "contact"}


def write_isolation(sheet: Sheet, link: Link, solids: Sequence[str]) -> None:
    joint, carried = link.joint, [name for name in solids if name != link.name]
    pair = f"de {joint.first} avec {joint.second}"
    cut = [
        f"l'action en ${name_tex(action.point)}$ ({action.label})"
        for action, _ in _contacts(sheet)
        if action.entering(solids)
    ]
    crossed = f"coupe {french.listed([f'la liaison {pair}', *cut])}"
    sheet.step(
        "Isolement",
        f"On isole {the(solids)} : sur le graphe, sa frontière "
        + (f"{crossed}." if cut else f"ne coupe qu'une liaison, celle {pair}."),
    )
    if carried:
        sheet.add(
            f"Isoler {joint.second} seul ferait apparaître les actions inconnues de ce qu'il porte ; avec "
            f"{french.listed(carried)}, elles sont intérieures et disparaissent."
        )
    elif link.ancestors[1:]:
        sheet.add(f"Y ajouter {joint.first} rendrait intérieur tout ce qui agit dans cette liaison.")


def write_actions(sheet: Sheet, link: Link, solids: Sequence[str]) -> list[tuple[str, Push]]:
    """The BAME. Returns what is not the joint, each with its label."""
    sheet.step("Bilan des actions mécaniques extérieures (BAME)")
    _write_joint_action(sheet, link)
    pushes = []
    for action, unknowns in (*((action, []) for action in sheet.model.actions), *_contacts(sheet)):
        for push in action.entering(solids):
            label, place = f"{action.label.capitalize()} sur {push.target}", sheet.tree.points[action.point]
            numbers = (
                sheet.witness.resultant([push]),
                sheet.witness.moment([push], sheet.witness.vector(place)),
            )
            source = SOURCES.get(action.label, action.label)
            name = torsor_name("T", rf"\text{{{source}}} \to {push.target}")
            verb = "sont inconnues" if unknowns[1:] else "est inconnue"
            unknown = f", où {maths(name_tex(each.name) for each in unknowns)} {verb}" if unknowns else ""
            sheet.add(f"- {label}{unknown} :", (name, sheet.braces(push.screw, action.point, *numbers)))
            pushes.append((label, push))
    return pushes


def _contacts(sheet: Sheet) -> Iterator[tuple[Action, list[sp.Symbol]]]:
    """Each gear, belt or rolling contact as one action, with all its unknown components."""
    groups: dict[object, list[Contact]] = {}
    for contact in (*sheet.model.ties.working, *sheet.model.ties.idle):
        action = contact.action
        groups.setdefault((action.label, action.point, action.pushes[0][:2]), []).append(contact)
    for group in groups.values():
        pushes = []
        for i, (source, target, first) in enumerate(group[0].action.pushes):
            screws = (contact.action.pushes[i].screw * contact.unknown for contact in group)
            pushes.append(Push(source, target, reduced_at(first.position, screws)))
        yield replace(group[0].action, pushes=tuple(pushes)), [contact.unknown for contact in group]


def _write_joint_action(sheet: Sheet, link: Link) -> None:
    joint = link.joint
    pair, at = rf"{joint.first} \to {joint.second}", joint.contact or joint.point
    resultant, moment = rf"\vec{{R}}({pair})", rf"\vec{{M}}({name_tex(at)}, {pair})"
    known = ""
    if joint.moves and joint.pitch == 0:
        axis = factor_tex(link.twist.resultant or link.twist.moment)
        known = rf", sinon que ${moment if joint.turns else resultant} \cdot {axis} = 0$"
    sheet.add(
        f"- Action de {joint.first} par {joint_words(sheet, link)}, dont on ne sait rien{known} :",
        (torsor_name("T", pair), braces(resultant, moment, at)),
    )


def write_joint_equation(sheet: Sheet, link: Link, title: str) -> tuple[float, float]:
    """The projection that leaves out this joint's action. Returns the witness's value of its two sides."""
    tree, joint, witness = sheet.tree, link.joint, sheet.witness
    solids, at = in_order(tree.beyond(link)), joint.contact or joint.point
    if link in tree.twins or any(twin.name in solids for twin in tree.twins) or joint.pitch != 0:
        raise MechanismError(
            "Avec plusieurs mobilités, le corrigé ne traite ni les boucles ni les vis : equations() donne "
            "leurs équations."
        )
    axis, theorem = link.twist.resultant or link.twist.moment, "TMD" if joint.turns else "TRD"
    write_isolation(sheet, link, solids)
    pushes = write_actions(sheet, link, solids)
    where = f" en ${name_tex(at)}$" if joint.turns else ""
    sheet.step(
        "Choix de l'équation",
        f"Des six équations du PFD, une seule ne contient pas l'action de cette liaison : le "
        f"{THEOREMS[theorem]} ({theorem}){where}, en projection sur ${sheet.tex(axis)}$.",
    )
    bodies = [body for body in sheet.model.bodies(solids) if body.mass != 0 or any(body.inertia)]
    for body in sorted(bodies, key=lambda body: body.solid):
        if not joint.turns:
            _write_resultant(sheet, body, axis)
        elif fixed_axis(tree.solids[body.solid]) is link:
            _write_moment_on_fixed_axis(sheet, body, link)
        else:
            _write_moment(sheet, body, at, axis)
    u, place = witness.vector(axis), witness.vector(tree.points[at])
    sheet.step(f"{'Moments' if joint.turns else 'Résultantes'} des actions{where}, sur ${sheet.tex(axis)}$")
    applied, right = Polynomial(), 0.0
    for label, push in pushes:
        share = push.screw.comoment(link.twist)
        expected = u @ (witness.moment([push], place) if joint.turns else witness.resultant([push]))
        sheet.add(f"- {label} : ${sheet.checked(share, expected)}$.")
        applied, right = applied + share, right + float(expected)
    momentum = witness.angular_momentum(bodies, place) if joint.turns else witness.momentum(bodies)
    left = float(u @ witness.rate(momentum)(0))
    sides = sheet.checked(sheet.model.inertial[joint.by], left), sheet.checked(applied, right)
    sheet.step(title, f"Le {theorem} s'écrit donc", sides)
    return left, right


def inertia_about(sheet: Sheet, body: Body, pivot: Link) -> tuple[sp.Expr, str]:
    """About the fixed axis on which it turns, and the sentence that says so."""
    tree, witness, rate = sheet.tree, sheet.witness, dot(pivot.joint.by)
    moment = sheet.value(Polynomial.of(kinetics.energy(tree, [body]).expr.xreplace({rate: 1})) * 2)
    tex = sheet.checked(moment, 2 * witness.energy([body])(0) / witness.number(rate) ** 2)
    is_off_axis = body.mass != 0 and any(body.inertia) and tree.derivative(tree.points[body.point])
    return moment, (
        f"Le solide {body.solid} tourne autour de l'axe fixe ${axis_tex(sheet, pivot)}$, avec le moment "
        f"d'inertie ${tex}${' (théorème de Huygens)' if is_off_axis else ''} :"
    )


def _write_resultant(sheet: Sheet, body: Body, axis: Mixed) -> None:
    if body.mass != 0:
        sheet.step(f"Accélération de ${name_tex(body.point)}$")
        share = write_acceleration(sheet, body.point).dot(axis) * Polynomial.of(body.mass)
        expected = sheet.witness.rate(sheet.witness.momentum([body]))(0) @ sheet.witness.vector(axis)
        sheet.add(f"En projection, la résultante dynamique de {body.solid} vaut")
        projected = rf"{factor_tex(body.mass)}\,{of_point(GAMMA, body.point)} \cdot {factor_tex(axis)}"
        sheet.line(projected, value=share, expected=expected)


def _projected(sheet: Sheet, body: Body, point: str, axis: Mixed) -> tuple[str, float]:
    """The name of δ·u at this point, and the witness's value of it."""
    witness = sheet.witness
    momentum = witness.angular_momentum([body], witness.vector(sheet.tree.points[point]))
    name = rf"{moment_name(DELTA, point, [body.solid])} \cdot {factor_tex(axis)}"
    return name, float(witness.vector(axis) @ witness.rate(momentum)(0))


def _write_moment_on_fixed_axis(sheet: Sheet, body: Body, pivot: Link) -> None:
    moment, sentence = inertia_about(sheet, body, pivot)
    name, expected = _projected(sheet, body, pivot.joint.point, pivot.twist.resultant)
    sheet.step(f"Moment dynamique de {body.solid}", sentence)
    sheet.line(name, value=moment * dot(dot(pivot.joint.by)), expected=expected)


def _write_moment(sheet: Sheet, body: Body, at: str, axis: Mixed) -> None:
    """One component only: that at the centre, then a triple product."""
    tree, witness = sheet.tree, sheet.witness
    lever = axis.cross(tree.points[body.point] - tree.points[at]) if body.mass != 0 else Mixed()
    if lever:
        sheet.step(f"Accélération de ${name_tex(body.point)}$")
        acceleration = write_acceleration(sheet, body.point)
    sheet.step(f"Moment dynamique de {body.solid}")
    own = _write_central_moment(sheet, body, axis)
    (here, _), (there, expected) = (_projected(sheet, body, point, axis) for point in (body.point, at))
    if not lever:
        cause = f"${name_tex(body.point)}$ est sur l'axe" if body.mass != 0 else "La masse est négligée"
        sheet.add(f"{cause}, donc le transport en ${name_tex(at)}$ n'ajoute rien :")
        sheet.line(there, value=own, expected=expected)
        return
    wedge = rf"{factor_tex(axis)} \wedge {arrow(at, body.point)}"
    numbers = cross(witness.vector(axis), witness.center(body)(0) - witness.path(at)(0))
    sheet.add(
        f"On transporte en ${name_tex(at)}$. En permutant le produit mixte, il suffit de connaître "
        f"${wedge} = {sheet.checked(lever, numbers)}$ :"
    )
    formula = rf"{factor_tex(body.mass)}\,{of_point(GAMMA, body.point)} \cdot \left({wedge}\right)"
    total = own + acceleration.dot(lever) * Polynomial.of(body.mass)
    sheet.line(there, f"{here} + {formula}" if own else formula, value=total, expected=expected)


def _write_central_moment(sheet: Sheet, body: Body, axis: Mixed) -> Polynomial:
    """δ·u = d(σ·u)/dt − σ·du/dt."""
    tree, witness, factor = sheet.tree, sheet.witness, factor_tex(axis)
    spin, turning = write_spin_momentum(sheet, body), tree.derivative(axis)
    if not spin:
        return Polynomial()
    sigma = moment_name(SIGMA, body.point, [body.solid])
    formula = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}t}}\left({sigma} \cdot {factor}\right)"
    if turning:
        rate = sheet.checked(turning, witness.rate(lambda k: witness.moved(axis, k))(0))
        sheet.add(
            f"Une seule composante de sa dérivée nous sert. L'axe de projection tourne, avec "
            f"${derived(factor)} = {rate}$ :"
        )
        formula += rf" - {sigma} \cdot {derived(factor)}"
    else:
        sheet.add(
            "On le dérive :" if spins_simply(tree, body) else "L'axe est fixe : on projette, puis on dérive."
        )
    own = (tree.rate(spin.dot(axis)) - spin.dot(turning)).simplified()
    name, expected = _projected(sheet, body, body.point, axis)
    sheet.line(name, formula, value=own, expected=expected)
    return own
