"""Dynamic torsors, equations of motion by the PFD, and the actions of the joints."""

from collections.abc import Iterator, Sequence

import numpy as np
import sympy as sp

from ... import french
from ...mechanics import dot
from ...mechanics.arranging import arranged
from ...mechanics.polynomials import Polynomial, rank_of
from ...mechanics.writing import name_tex, written
from .. import _kinetics as kinetics
from .._actions import Push
from .._mechanism import Mechanism
from .._strategy import THEOREMS, in_order, involved
from .._tree import Link, MechanismError
from .._vectors import Mixed, Screw, reduced_at
from ..parts import Body
from ._energetics import weight_slips, write_energy_theorem
from ._kinematics import STILL_BASIS, coriolis_slips, crossed, write_acceleration, write_unit_rates
from ._kinetics import (
    SIGMA,
    factor_tex,
    summing,
    transport_slips,
    weighty,
    write_spin_momentum,
    write_transport,
)
from ._sheet import Sheet, Solution, arrow, derived, maths, moment_name, of_point, of_solids
from ._statement import joint_words

DELTA, GAMMA = r"\delta", r"\Gamma"


def dynamic(mechanism: Mechanism, *solids: str, at: str) -> Solution:
    """The dynamic torsor of these solids together."""
    sheet = Sheet(mechanism)
    bodies = weighty(sheet, solids)
    name, screws = _write_dynamic(sheet, bodies, at, "Résultat")
    value = reduced_at(sheet.tree.points[at], screws)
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


def equation(mechanism: Mechanism, coordinate: sp.Symbol) -> Solution:
    """A free coordinate's law of motion, solved for its effort if that is a symbol, or its acceleration."""
    sheet = Sheet(mechanism)
    model, link = sheet.model, sheet.tree.link_of(coordinate)
    q, links = link.joint.by, involved(model, coordinate)
    if q not in model.ties.free:
        raise MechanismError(
            f"La coordonnée {q} dépend de {french.listed(model.ties.free)} : prenez celle-là, ou déclarez "
            f"coordinates=[{q}]."
        )
    strategy, law = mechanism.strategy(q), model.equation(q)
    if strategy[0].theorem == "TEC":
        slips = write_energy_theorem(sheet, q, law)
    else:
        sides = [_write_joint_equation(sheet, each, alone=not links[1:]) for each in links]
        if links[1:]:
            _write_elimination(sheet, q, links, sides, law)
        slips = list(_equation_slips(sheet, q, law))
    effort = link.joint.effort
    asks_effort = effort.is_Symbol and not (law.lhs - law.rhs).diff(effort).free_symbols
    unknown = effort if asks_effort else dot(dot(q))
    units = ("N·m", "N") if asks_effort else ("rad/s²", "m/s²")
    what = ("le couple", "l'effort") if asks_effort else ("l'accélération",) * 2
    value = _isolated(unknown, law.lhs, law.rhs)
    if value is None:
        raise MechanismError(
            f"Aucune inertie ne s'oppose au mouvement de {q} : donnez une masse aux solides."
        )
    sheet.add("soit", (name_tex(unknown.name), written(value)))
    wrong = ((_isolated(unknown, *sides), hint) for *sides, hint in slips)
    return sheet.solution(
        f"Établissez la loi du mouvement de ${name_tex(q.name)}$, et exprimez {what[not link.joint.turns]} "
        f"${name_tex(unknown.name)}$.",
        name_tex(unknown.name),
        value,
        units[not link.joint.turns],
        ["Cherchez une équation où n'entre aucune action de liaison.", *map(str, strategy)],
        [(slip, hint) for slip, hint in wrong if slip is not None],
    )


def action(mechanism: Mechanism, first: str, second: str) -> Solution:
    """The action of the joint of `first` on `second`, which it carries, in an open chain."""
    sheet, link = Sheet(mechanism), mechanism._joint_between(first, second)
    tree, witness, solids = sheet.tree, sheet.witness, in_order(sheet.tree.beyond(link))
    contacts = (*sheet.model.ties.working, *sheet.model.ties.idle)
    if link.joint.first != first or any(contact.action.entering(solids) for contact in contacts):
        raise MechanismError(
            f"Le corrigé de l'action de {first} sur {second} demande que {first} porte seul {second} : "
            f"sinon, voyez action(…) du mécanisme."
        )
    at, bodies = link.joint.contact or link.joint.point, weighty(sheet, solids)
    sheet.step("Isolement", f"On isole {_the(solids)} : cette liaison est sa seule action inconnue.")
    pushes = _write_actions(sheet, link, solids)
    inertial, screws = _write_dynamic(sheet, bodies, at, "Torseur dynamique")
    place = witness.vector(tree.points[at])
    outer, rates = (
        reduced_at(tree.points[at], (push.screw for push in pushes)),
        reduced_at(tree.points[at], screws),
    )
    numbers = (
        sum((witness.vector(p.screw.resultant) for p in pushes), np.zeros(3)),
        witness.moment(pushes, place),
    )
    name, known = (
        rf"\left\{{\mathcal{{T}}({first} \to {second})\right\}}",
        r"\left\{\mathcal{T}_{\mathrm{connu}}\right\}",
    )
    sheet.step(
        "Principe fondamental",
        f"Les actions connues ont pour somme, en ${name_tex(at)}$,",
        (known, sheet.braces(outer, at, *numbers)),
    )
    # The witness follows no equation of motion: the component that this makes zero is taken from its numbers.
    value, whole = sheet.model.transmitted(link), reduced_at(outer.position, [rates, outer * -1])
    resultant = witness.rate(witness.momentum(bodies))(0) - numbers[0]
    moment = witness.rate(witness.angular_momentum(bodies, place))(0) - numbers[1]
    axis = witness.vector(link.ancestors[-1].basis.vector(link.joint.axis))
    if link.joint.moves and link.joint.turns:
        moment -= axis * (moment @ axis + resultant @ axis * witness.number(link.joint.pitch) / (2 * np.pi))
    elif link.joint.moves:
        resultant -= axis * (resultant @ axis)
    sheet.add(
        f"On les retranche de ${inertial}$."
        + (
            " La composante qui suit le mouvement de la liaison donne la loi du mouvement, et non une "
            "action : on l'écarte."
            if link.joint.moves
            else ""
        )
    )
    sheet.add((name, sheet.braces(value, at, resultant, moment)))
    return sheet.solution(
        f"Exprimez l'action de la liaison de {first} sur {second}, sans son actionneur, au point "
        f"${name_tex(at)}$.",
        name,
        value,
        ("N", "N·m"),
        [f"Isolez {_the(solids)}, et écrivez le PFD en ${name_tex(at)}$."],
        [
            (value * -1, f"C'est l'action de {second} sur {first}."),
            (
                reduced_at(whole.position, [whole]),
                "La liaison ne transmet rien selon son mouvement : cette composante est nulle, d'après la "
                "loi du mouvement.",
            ),
        ],
        at,
    )


def _the(solids: Sequence[str]) -> str:
    return f"l'ensemble {{{', '.join(solids)}}}" if solids[1:] else f"le solide {solids[0]}"


def _isolated(unknown: sp.Symbol, left: sp.Expr, right: sp.Expr) -> sp.Expr | None:
    """The unknown of a linear equation, with each side left as it was arranged."""
    if not left.has(unknown):
        return (left - right.xreplace({unknown: 0})) / right.diff(unknown) if right.has(unknown) else None
    return (right - left).xreplace({unknown: 0}) / (left - right).diff(unknown)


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
            write_unit_rates(sheet, spin, "En ce point, le moment dynamique est sa dérivée. On dérive")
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
    name = rf"\left\{{\mathcal{{D}}({'+'.join(body.solid for body in bodies)}/0)\right\}}"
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
    yield Screw(value.resultant, value.moment - turning, place), STILL_BASIS
    right = kinetics.dynamic(tree, bodies[-1])
    center = tree.derivative(tree.derivative(right.position))
    for wrong, hint in coriolis_slips(sheet, bodies[-1].point, center):
        yield (
            reduced_at(place, [value, Screw((wrong - center) * bodies[-1].mass, Mixed(), right.position)]),
            hint,
        )


def _write_actions(sheet: Sheet, link: Link, solids: Sequence[str], remark: str = "") -> list[Push]:
    """The BAME. Returns what is not the joint."""
    ties, joint = sheet.model.ties, link.joint
    sheet.step("Bilan des actions mécaniques extérieures (BAME)")
    sheet.add(
        f"- Action de {joint.first} sur {joint.second}, par {joint_words(sheet, link)}, inconnue{remark}."
    )
    pushes = []
    scaled = [(action, sp.S.One) for action in sheet.model.actions]
    for each, size in (*scaled, *((contact.action, contact.unknown) for contact in ties.working)):
        for source, target, unit in each.entering(solids):
            screw = unit * size
            pushes.append(Push(source, target, screw))
            parts = (
                [f"force ${sheet.tex(screw.resultant)}$ en ${name_tex(each.point)}$"]
                if screw.resultant
                else []
            )
            parts += [f"couple ${sheet.tex(screw.moment)}$"] if screw.moment else []
            known = "" if size == 1 else f", où ${name_tex(size.name)}$ est inconnue"
            sheet.add(
                f"- {each.label.capitalize()} sur {target.partition(chr(39))[0]} : "
                f"{' et '.join(parts)}{known}."
            )
    return pushes


def _write_joint_equation(sheet: Sheet, link: Link, alone: bool) -> tuple[float, float]:
    """The projection that leaves out this joint's action. Returns the witness's value of its two sides."""
    tree, joint, witness = sheet.tree, link.joint, sheet.witness
    solids, at = in_order(tree.beyond(link)), joint.contact or joint.point
    if link in tree.twins or any(twin.name in solids for twin in tree.twins) or joint.pitch != 0:
        raise MechanismError(
            "Avec plusieurs mobilités, le corrigé ne traite ni les boucles ni les vis : equations() donne "
            "leurs équations."
        )
    axis = link.twist.resultant or link.twist.moment
    along, point = sheet.tex(axis), name_tex(at)
    factor = rf"\left({along}\right)" if along.startswith("-") or len(axis) > 1 else along
    pair = rf"{joint.first} \to {joint.second}"
    zero = rf"\vec{{M}}({point}, {pair})" if joint.turns else rf"\vec{{R}}({pair})"
    sheet.step("Isolement", f"On isole {_the(solids)}, en mouvement par rapport au bâti galiléen.")
    pushes = _write_actions(sheet, link, solids, rf" ; mais ${zero} \cdot {factor} = 0$")
    theorem = "TMD" if joint.turns else "TRD"
    where = f" en ${point}$" if joint.turns else ""
    sheet.step(
        "Choix de l'équation",
        f"On applique le {THEOREMS[theorem]} ({theorem}){where}, en projection sur ${along}$ : l'action de "
        f"cette liaison n'y figure pas.",
    )
    bodies = [body for body in sheet.model.bodies(solids) if body.mass != 0 or any(body.inertia)]
    for body in sorted(bodies, key=lambda body: body.solid):
        (_write_moment if joint.turns else _write_resultant)(sheet, body, at, axis, factor)
    u, place = witness.vector(axis), witness.vector(tree.points[at])
    sheet.step(f"{'Moments' if joint.turns else 'Résultantes'} des actions")
    applied, right = Polynomial(), 0.0
    for each, push in zip(_labels(sheet, solids), pushes, strict=True):
        share = push.screw.comoment(link.twist)
        expected = u @ (
            witness.moment([push], place) if joint.turns else witness.vector(push.screw.resultant)
        )
        sheet.add(f"- {each} : ${sheet.checked(share, expected)}$.")
        applied, right = applied + share, right + float(expected)
    left = u @ witness.rate(
        witness.angular_momentum(bodies, place) if joint.turns else witness.momentum(bodies)
    )(0)
    sides = sheet.checked(sheet.model.inertial[joint.by], left), sheet.checked(applied, right)
    sheet.step("Résultat" if alone else "Équation", f"Le {theorem} s'écrit donc", sides)
    return float(left), right


def _labels(sheet: Sheet, solids: Sequence[str]) -> list[str]:
    actions = [*sheet.model.actions, *(contact.action for contact in sheet.model.ties.working)]
    return [
        f"{each.label.capitalize()} sur {push.target}" for each in actions for push in each.entering(solids)
    ]


def _write_resultant(sheet: Sheet, body: Body, at: str, axis: Mixed, factor: str) -> None:
    if body.mass != 0:
        sheet.step(f"Résultante dynamique de {body.solid}")
        share = write_acceleration(sheet, body.point).dot(axis) * Polynomial.of(body.mass)
        expected = sheet.witness.rate(sheet.witness.momentum([body]))(0) @ sheet.witness.vector(axis)
        sheet.add("En projection,")
        momentum = rf"{factor_tex(body.mass)}\,{of_point(GAMMA, body.point)}"
        sheet.line(
            rf"{momentum} \cdot {factor}",
            value=share,
            expected=expected,
        )


def _write_moment(sheet: Sheet, body: Body, at: str, axis: Mixed, factor: str) -> None:
    """One component only: δ·u = d(σ·u)/dt − σ·du/dt at the centre, then a triple product."""
    tree, witness = sheet.tree, sheet.witness
    u, screw = witness.vector(axis), kinetics.dynamic(tree, body)
    sigma = moment_name(SIGMA, body.point, [body.solid])
    here, there = (rf"{moment_name(DELTA, point, [body.solid])} \cdot {factor}" for point in (body.point, at))
    sheet.step(f"Moment dynamique de {body.solid}")
    spin, own = write_spin_momentum(sheet, body), screw.moment.dot(axis)
    if spin:
        turning = tree.derivative(axis)
        formula = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}t}}\left({sigma} \cdot {factor}\right)"
        if turning:
            rate = sheet.checked(turning, witness.rate(lambda k: witness.moved(axis, k))(0))
            sheet.add(
                f"Une seule composante de sa dérivée nous sert. L'axe de projection tourne, avec "
                f"${derived(factor)} = {rate}$ :"
            )
            formula += rf" - {sigma} \cdot {derived(factor)}"
        else:
            sheet.add("L'axe de projection est fixe : on peut projeter avant de dériver.")
        own = (tree.rate(spin.dot(axis)) - spin.dot(turning)).simplified()
        sheet.line(
            here,
            formula,
            value=own,
            expected=u @ witness.rate(witness.angular_momentum([body], witness.center(body)(0)))(0),
        )
    arm = screw.position - tree.points[at]
    lever = axis.cross(arm)
    expected = u @ witness.rate(witness.angular_momentum([body], witness.vector(tree.points[at])))(0)
    if not lever or body.mass == 0:
        cause = f"${name_tex(body.point)}$ est sur l'axe" if body.mass != 0 else "La masse est négligée"
        sheet.add(
            f"{cause} : le transport en ${name_tex(at)}$ n'ajoute rien, et "
            f"${there} = {sheet.checked(own, expected)}$."
        )
        return
    acceleration = write_acceleration(sheet, body.point)
    wedge = rf"{factor} \wedge {arrow(at, body.point)}"
    lever_tex = sheet.checked(lever, np.cross(u, witness.center(body)(0) - witness.path(at)(0)))
    sheet.add(
        f"On transporte en ${name_tex(at)}$. En permutant le produit mixte, il suffit de connaître "
        f"${wedge} = {lever_tex}$ :"
    )
    formula = rf"{factor_tex(body.mass)}\,{of_point(GAMMA, body.point)} \cdot \left({wedge}\right)"
    total = own + acceleration.dot(lever) * Polynomial.of(body.mass)
    sheet.line(there, f"{here} + {formula}" if spin else formula, value=total, expected=expected)


def _write_elimination(
    sheet: Sheet, q: sp.Symbol, links: Sequence[Link], sides: Sequence[tuple[float, float]], law: sp.Eq
) -> None:
    ties, witness = sheet.model.ties, sheet.witness
    ratios = [ties.ratios[ties.coordinates.index(link.joint.by), ties.free.index(q)] for link in links]
    left, right = witness.numbers(ratios) @ np.array(sides)
    tied = (f"{name_tex(rate.name)} = {written(value)}" for rate, value in sheet.mechanism.ties().items())
    sheet.step(
        "Résultat",
        f"Les contacts imposent {maths(tied)}. On élimine leurs actions en ajoutant ces équations, "
        f"multipliées dans l'ordre par {maths(map(written, ratios))} :",
    )
    sheet.add((sheet.checked(law.lhs, left), sheet.checked(law.rhs, right)))


def _equation_slips(sheet: Sheet, q: sp.Symbol, law: sp.Eq) -> Iterator[tuple[sp.Expr, sp.Expr, str]]:
    left = Polynomial.of(law.lhs)
    rates = [rank_of(dot(each)) for each in sheet.tree.coordinates]
    steady = Polynomial((m, n) for m, n in left if not set(rates) & set(m))
    masses = {body.mass: 0 for body in sheet.model.bodies() if body.mass.is_Symbol}
    yield (
        arranged(left - crossed(left, rates)),
        law.rhs,
        "Il manque les termes de Coriolis, où se multiplient deux vitesses différentes.",
    )
    yield (
        arranged(steady),
        law.rhs,
        "Il manque les termes en produit de vitesses : les bases tournent, et il faut les dériver.",
    )
    if sheet.tree.moved_by[q].joint.turns:
        yield (
            arranged(law.lhs.xreplace(masses)),
            law.rhs,
            "Le moment dynamique est resté au centre d'inertie : il manque son transport, donc les termes de "
            "Huygens.",
        )
    yield from weight_slips(sheet, law)
