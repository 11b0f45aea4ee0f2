"""The data of a mechanism, in the sentences of an examination paper."""

from collections.abc import Iterator
from itertools import permutations
from math import isclose

import sympy as sp

from ... import french
from ...mechanics import dot
from ...mechanics.writing import name_tex, written
from .._contacts import shaft
from .._mechanism import Mechanism
from .._strategy import in_order
from .._tree import GROUND, Link
from .._vectors import Mixed
from ..parts import Body, Drive, Joint, Load, Mark, Part, Reducer, Rolling, Spring
from ._names import arrow, basis_tex, matrix_name, the, unit_tex
from ._sheet import Line, Sheet, Step, Steps
from ._witness import cross


def statement(mechanism: Mechanism, masses: bool = True, actions: bool = True) -> Steps:
    """The joints and the geometry, then the masses and the actions, where a question needs them."""
    sheet = Sheet(mechanism)
    tree, parts = sheet.tree, mechanism.parts
    geometry = [f"- {_joint(sheet, link)}" for link in tree.links]
    geometry += [f"- {text}" for part in parts for text in _geometry(sheet, part)]
    if not masses:
        geometry += [f"- {text}" for body in sheet.model.bodies() for text in _marked(sheet, body)]
    steps = [Step("Liaisons et paramétrage", tuple(geometry))]
    if masses:
        steps.append(Step("Masses et inerties", tuple(_masses(sheet))))
    if actions:
        steps.append(Step("Actions", tuple(f"- {text}" for text in _actions(sheet))))
    return Steps(step for step in steps if step.body)


def joint_words(sheet: Sheet, link: Link) -> str:
    """« la liaison pivot d'axe (A, z0) »."""
    joint, basis = link.joint, link.ancestors[-1].basis
    axis = sheet.tex(basis.vector(joint.axis))
    if joint.contact:
        return f"le contact en ${name_tex(joint.contact)}$"
    if not joint.moves:
        return "la liaison encastrement"
    if not joint.turns:
        return f"la liaison glissière de direction ${axis}$"
    pitch = f" et de pas à droite ${written(joint.pitch)}$" if joint.pitch != 0 else ""
    return f"la {joint.label} d'axe $({name_tex(joint.point)}, {axis})${pitch}"


def has_friction(sheet: Sheet) -> bool:
    """A damper, or a joint whose effort depends on its rate."""
    dampers = (isinstance(part, Spring) and part.damping != 0 for part in sheet.mechanism.parts)
    return any(dampers) or any(link.joint.effort.has(dot(q)) for q, link in sheet.tree.moved_by.items())


def _origin(sheet: Sheet, solid: str) -> str:
    link = sheet.tree.solids[solid]
    return link.joint.point if link.ancestors else sheet.tree.origin


def _located(sheet: Sheet, point: str, solid: str, place: Mixed) -> str:
    """From the origin of `solid`; nothing if that is the point itself."""
    start, span = _origin(sheet, solid), place - sheet.tree.solids[solid].origin
    if start == point:
        return ""
    return (
        f"${arrow(start, point)} = {sheet.tex(span)}$" if span else f"${name_tex(point)} = {name_tex(start)}$"
    )


def _angle(link: Link) -> str:
    """« θ = (x0, x1) », with the vector of the first solid under both its names if it has two."""
    joint, basis, parent = link.joint, link.basis, link.ancestors[-1].basis
    if basis is parent:
        return ""
    if basis.parent is not parent:
        return f"l'angle ${written(joint.by)}$"
    turned = (basis.axis + 1) % 3
    names = dict.fromkeys([joint.first, parent.units[turned].basis.name])
    pairs = " = ".join(f"({unit_tex(turned, name)}, {unit_tex(turned, link.name)})" for name in names)
    return f"${written(basis.angle)} = {pairs}$"


def _joint(sheet: Sheet, link: Link) -> str:
    joint, first = link.joint, the([link.joint.first])
    data = [_located(sheet, joint.point, joint.first, link.origin)]
    if link not in sheet.tree.twins:
        data.append(_angle(link))
    elif joint.pitch == 0:
        data.append(
            _located(sheet, joint.point, joint.second, sheet.tree.solids[joint.second].place(joint.to))
        )
    else:
        data = []
    given = " et ".join(filter(None, data))
    if joint.contact:
        bond = (
            f", de rayon ${written(joint.radius)}$ et de centre ${name_tex(joint.point)}$, roule sans "
            f"glisser en ${name_tex(joint.contact)}$ sur {first}"
        )
    elif joint.moves:
        bond = f" est {joint_words(sheet, link).replace('la liaison', 'en liaison', 1)} avec {first}"
    else:
        axis = sheet.tex(link.ancestors[-1].basis.vector(joint.axis))
        bond = f" est fixé sur {first}" + (
            f", tourné d'un angle constant autour de ${axis}$" if joint.by != 0 else ""
        )
    return the([joint.second]).capitalize() + bond + (f". On pose {given}." if given else ".")


def _marked(sheet: Sheet, part: Mark | Body) -> Iterator[str]:
    """A centre of inertia at the origin of its solid is of no use without its mass."""
    where = _located(sheet, part.point, part.solid, sheet.tree.points[part.point])
    if where and (isinstance(part, Mark) or any(part.center)):
        yield f"Le point ${name_tex(part.point)}$ est lié à {part.solid}, avec {where}."


def _geometry(sheet: Sheet, part: Part) -> Iterator[str]:
    match part:
        case Mark():
            yield from _marked(sheet, part)
        case Drive():
            first, second = (
                f"{_wheel(name)}, de rayon ${written(radius)}$"
                for name, radius in zip((part.first, part.second), part.radii, strict=True)
            )
            if part.shift != 0:
                origin = name_tex(_origin(sheet, part.first))
                first += f" et décalée de ${written(part.shift)}$ sur son axe depuis ${origin}$"
            if part.point:
                side = "intérieur" if _is_inner(sheet, part) else "extérieur"
                yield f"En ${name_tex(part.point)}$, {first}, engrène avec {second} (contact {side})."
            else:
                yield f"Une courroie sans masse relie sans glisser {first}, à {second}."
        case Rolling():
            normal = sheet.tex(sheet.tree.solids[part.first].basis.vector(part.normal) * -part.radius)
            yield (
                f"La roue de {part.second}, de rayon ${written(part.radius)}$, roule sans glisser sur "
                f"{the([part.first])} en ${name_tex(part.point)}$, qui est à ${normal}$ de son axe."
            )
        case Reducer():
            yield (
                f"Un réducteur parfait impose ${written(part.driven)} = {written(part.ratio * part.driver)}$."
            )


def _wheel(solid: str) -> str:
    return "la denture du bâti" if solid == GROUND else f"la roue de {solid}"


def _is_inner(sheet: Sheet, gear: Drive) -> bool:
    """Whether the axes are the difference of the radii apart, rather than their sum."""
    witness = sheet.witness
    first, second = (shaft(sheet.tree, *pair) for pair in permutations((gear.first, gear.second)))
    span = cross(witness.vector(first.twist.resultant), witness.vector(second.origin - first.origin))
    return not isclose(span @ span, witness.number(sum(gear.radii)) ** 2)


def _masses(sheet: Sheet) -> Iterator[str | Line]:
    tree, bodies = sheet.tree, {body.solid: body for body in sheet.model.bodies()}
    for solid in in_order(bodies):
        yield from _body(sheet, bodies[solid])
    moving = in_order(
        name for name, link in tree.solids.items() if any(each.joint.moves for each in link.line)
    )
    if light := [name for name in moving if name not in bodies]:
        yield f"- On néglige la masse et l'inertie de {french.listed(light)}."
    massless = [bodies[name] for name in moving if name in bodies and bodies[name].mass == 0]
    if carried := [body.solid for body in massless if tree.derivative(tree.points[body.point])]:
        yield f"- Pour {french.listed(carried)}, on ne compte que l'inertie de rotation, et pas la masse."


def _body(sheet: Sheet, body: Body) -> Iterator[str | Line]:
    solid, center, basis = body.solid, name_tex(body.point), sheet.tree.solids[body.solid].basis
    origin, where = _origin(sheet, solid), _located(sheet, body.point, solid, sheet.tree.points[body.point])
    place = f", tel que {where}" if any(body.center) else f", situé en ${name_tex(origin)}$" if where else ""
    mass = f"- Le solide {solid} a une masse ${written(body.mass)}$ et un centre d'inertie ${center}${place}."
    moments = [(i, value) for i, value in enumerate(body.inertia.diagonal()) if value != 0]
    if not moments:
        yield mass + (" Sa masse y est concentrée." if sheet.tree.rotation(basis) else "")
    elif moments[1:] or not body.inertia.is_diagonal():
        opening = f"{mass} Sa matrice d'inertie" if body.mass != 0 else f"- La matrice du solide {solid}"
        yield f"{opening}, dans la base ${basis_tex(basis)}$, est"
        yield matrix_name(body.point, [solid]), written(body.inertia)
    elif body.mass != 0:
        axis = f"({center}, {sheet.tex(basis.axes[moments[0][0]])})"
        yield f"{mass} Son moment d'inertie autour de ${axis}$ est ${written(moments[0][1])}$."
    else:
        moment = written(moments[0][1])
        yield f"- Le solide {solid}, équilibré, a un moment d'inertie ${moment}$ autour de son axe."


def _actions(sheet: Sheet) -> Iterator[str]:
    tree = sheet.tree
    for link in tree.moved_by.values():
        joint, basis = link.joint, link.ancestors[-1].basis
        if joint.effort != 0:
            effort = sheet.tex(basis.vector(joint.axis) * joint.effort)
            source = (
                f"Un {joint.actuator}, fixé sur {joint.first},"
                if joint.effort.is_Symbol
                else the([joint.first]).capitalize()
            )
            yield (
                f"{source} exerce {'le couple' if joint.turns else 'la force'} ${effort}$ sur {joint.second}."
                + _reversal(sheet, joint)
            )
    for part in sheet.mechanism.parts:
        if isinstance(part, Load):
            force, torque = (
                tree.solids[part.basis].basis.vector(values) for values in (part.force, part.torque)
            )
            given = [f"la force ${sheet.tex(force)}$ en ${name_tex(part.point)}$"] if force else []
            given += [f"le couple ${sheet.tex(torque)}$"] if torque else []
            yield f"Le solide {part.solid} subit {' et '.join(given)}."
        elif isinstance(part, Spring):
            yield _spring(sheet, part)
    gravity = tree.ground.basis.vector(sheet.mechanism.gravity)
    yield rf"La pesanteur vaut $\vec{{g}} = {sheet.tex(gravity)}$." if gravity else "On néglige la pesanteur."
    perfect = "par ailleurs parfaites" if has_friction(sheet) else "parfaites"
    yield f"Les liaisons sont {perfect}, et le bâti est galiléen."


def _reversal(sheet: Sheet, motor: Joint) -> str:
    """A warning where the axes make a negative torque drive the machine forward, or lift its load."""
    ties = sheet.model.ties
    if sheet.model.loops or ties.free != [motor.by] or not (motor.turns and motor.effort.is_Symbol):
        return ""
    sliders = [link for q in ties.tied if not (link := sheet.tree.moved_by[q]).joint.turns]
    ratios = [ties.reduced(dot(link.joint.by), {dot(motor.by): 1}) for link in sliders]
    if not ratios or not all(sp.posify(ratio)[0].is_negative for ratio in ratios):
        return ""
    return (
        f" Avec ces axes, il faut ${written(motor.effort)} < 0$ pour entraîner {sliders[0].joint.second} "
        f"dans le sens de ${sheet.tex(sliders[0].twist.moment)}$."
    )


def _spring(sheet: Sheet, part: Spring) -> str:
    if isinstance(part.on, sp.Symbol):
        joint = sheet.tree.link_of(part.on).joint
        place, slack = (
            f"agit entre {joint.first} et {joint.second}, en {'rotation' if joint.turns else 'translation'}",
            f"détendu pour ${written(part.on)} = {written(part.rest)}$",
        )
    else:
        place, slack = (
            f"relie ${name_tex(part.on[0])}$ à ${name_tex(part.on[1])}$",
            f"de longueur à vide ${written(part.rest)}$",
        )
    if part.damping != 0:
        return f"Un frottement visqueux de coefficient ${written(part.damping)}$ {place}."
    return f"Un ressort de raideur ${written(part.stiffness)}$, {slack}, {place}."
