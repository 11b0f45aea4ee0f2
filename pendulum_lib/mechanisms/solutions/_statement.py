"""The data of a mechanism, in the sentences of an examination paper."""

from collections.abc import Iterator

import sympy as sp

from ...mechanics.writing import name_tex, written
from .._mechanism import Mechanism
from .._tree import GROUND, Link
from .._vectors import Mixed
from ..parts import Body, Drive, Load, Mark, Part, Reducer, Rolling, Spring
from ._kinetics import basis_tex
from ._sheet import Line, Sheet, Step, arrow


def statement(mechanism: Mechanism, masses: bool = True, actions: bool = True) -> tuple[Step, ...]:
    """The joints and the geometry, then the masses and the actions, where a question needs them."""
    sheet = Sheet(mechanism)
    tree, parts = sheet.tree, mechanism.parts
    geometry = [f"- {_joint(sheet, link)}" for link in tree.links]
    geometry += [f"- {text}" for part in parts for text in _geometry(sheet, part)]
    steps = [Step("Liaisons et paramétrage", tuple(geometry))]
    if masses:
        steps.append(
            Step(
                "Masses et inerties",
                tuple(item for body in sheet.model.bodies() for item in _body(sheet, body)),
            )
        )
    if actions:
        steps.append(Step("Actions", tuple(f"- {text}" for text in _actions(sheet))))
    return tuple(step for step in steps if step.body)


def joint_words(sheet: Sheet, link: Link) -> str:
    """« la liaison pivot d'axe (A, z0) »."""
    joint, basis = link.joint, link.ancestors[-1].basis
    axis = sheet.tex(basis.vector(joint.axis), basis)
    if joint.contact:
        return f"le contact en ${name_tex(joint.contact)}$"
    if not joint.moves:
        return "la liaison encastrement"
    if not joint.turns:
        return f"la liaison glissière de direction ${axis}$"
    pitch = f" et de pas à droite ${written(joint.pitch)}$" if joint.pitch != 0 else ""
    return f"la {joint.label} d'axe $({name_tex(joint.point)}, {axis})${pitch}"


def _called(solid: str) -> str:
    return "le bâti 0" if solid == GROUND else f"le solide {solid}"


def _located(sheet: Sheet, point: str, solid: str, place: Mixed) -> str:
    """From the origin of `solid`; nothing if that is the point itself."""
    link = sheet.tree.solids[solid]
    start = link.joint.point if link.ancestors else sheet.tree.origin
    if start == point:
        return ""
    span = place - link.origin
    return (
        f"${arrow(start, point)} = {sheet.tex(span, link.basis)}$"
        if span
        else f"${name_tex(point)}$ confondu avec ${name_tex(start)}$"
    )


def _joint(sheet: Sheet, link: Link) -> str:
    joint, parent = link.joint, link.ancestors[-1]
    data = [_located(sheet, joint.point, joint.first, link.origin)]
    if link in sheet.tree.twins:
        second = sheet.tree.solids[joint.second]
        data = (
            []
            if joint.pitch != 0
            else [*data, _located(sheet, joint.point, joint.second, second.place(joint.to))]
        )
    elif link.basis is not parent.basis and link.basis.parent is parent.basis:
        letter = "xyz"[(link.basis.axis + 1) % 3]
        pair = ", ".join(rf"\vec{{{letter}}}_{{{name}}}" for name in (parent.basis.name, link.name))
        data.append(f"$({pair}) = {written(link.basis.angle)}$")
    elif joint.turns and joint.by != 0:
        data.append(f"l'angle ${written(joint.by)}$")
    given = " et ".join(filter(None, data))
    if joint.contact:
        bond = (
            f"de rayon ${written(joint.radius)}$ et de centre ${name_tex(joint.point)}$, roule sans glisser "
            f"en ${name_tex(joint.contact)}$ sur {_called(joint.first)}"
        )
        return f"Le solide {joint.second}, {bond}, avec {given}."
    bond = joint_words(sheet, link).replace("la liaison", "en liaison", 1)
    return f"{_called(joint.second).capitalize()} est {bond} avec {_called(joint.first)}" + (
        f" ; on a {given}." if given else "."
    )


def _geometry(sheet: Sheet, part: Part) -> Iterator[str]:
    match part:
        case Mark() | Body():
            if isinstance(part, Mark) or (part.mass != 0 and part.solid != GROUND):
                where = _located(sheet, part.point, part.solid, sheet.tree.points[part.point])
                role = "Le point" if isinstance(part, Mark) else "Le centre d'inertie"
                if isinstance(part, Mark) or where:
                    yield f"{role} ${name_tex(part.point)}$ appartient à {part.solid}" + (
                        f", avec {where}." if where else "."
                    )
        case Drive():
            radii = f"de rayons ${written(part.radii[0])}$ et ${written(part.radii[1])}$"
            bond = (
                f"engrènent en ${name_tex(part.point)}$"
                if part.point
                else "sont reliées par une courroie sans masse, qui ne glisse pas"
            )
            yield f"Les roues {part.first} et {part.second}, {radii}, {bond}."
        case Rolling():
            yield (
                f"La roue {part.second}, de rayon ${written(part.radius)}$, roule sans glisser sur "
                f"{_called(part.first)}, en ${name_tex(part.point)}$."
            )
        case Reducer():
            yield (
                f"Un réducteur parfait impose ${written(part.driven)} = {written(part.ratio * part.driver)}$."
            )


def _body(sheet: Sheet, body: Body) -> Iterator[str | Line]:
    solid, center = body.solid, name_tex(body.point)
    mass = f"a une masse ${written(body.mass)}$, un centre d'inertie ${center}$ et" if body.mass != 0 else "a"
    moments = [(i, value) for i, value in enumerate(body.inertia.diagonal()) if value != 0]
    if not any(body.inertia):
        turns = sheet.tree.rotation(sheet.tree.solids[solid].basis)
        yield f"- Le solide {solid} " + (
            f"se réduit à une masse ${written(body.mass)}$, placée en ${center}$."
            if turns
            else f"a une masse ${written(body.mass)}$."
        )
    elif len(moments) == 1 and body.inertia.is_diagonal():
        axis = rf"$({center}, \vec{{{'xyz'[moments[0][0]]}}}_{{{solid}}})$" if body.mass != 0 else "son axe"
        yield f"- Le solide {solid} {mass} un moment d'inertie ${written(moments[0][1])}$ autour de {axis}."
    else:
        yield f"- Le solide {solid} {mass} la matrice d'inertie"
        yield f"[I({center}, {solid})]", f"{written(body.inertia)}_{{{basis_tex(solid)}}}"


def _actions(sheet: Sheet) -> Iterator[str]:
    tree = sheet.tree
    for link in tree.moved_by.values():
        joint, basis = link.joint, link.ancestors[-1].basis
        if joint.effort != 0:
            source = "Un moteur exerce le couple" if joint.turns else "Un vérin exerce la force"
            yield (
                f"{source} ${sheet.tex(basis.vector(joint.axis) * joint.effort, basis)}$ de {joint.first} "
                f"sur {joint.second}."
            )
    for part in sheet.mechanism.parts:
        if isinstance(part, Load):
            force, torque = (
                tree.solids[part.basis].basis.vector(values) for values in (part.force, part.torque)
            )
            given = [f"la force ${sheet.tex(force)}$ en ${name_tex(part.point)}$"] * bool(force) + [
                f"le couple ${sheet.tex(torque)}$"
            ] * bool(torque)
            yield f"Le solide {part.solid} subit {' et '.join(given)}."
        elif isinstance(part, Spring):
            yield _spring(part)
    gravity = tree.ground.basis.vector(sheet.mechanism.gravity)
    yield rf"La pesanteur vaut $\vec{{g}} = {sheet.tex(gravity)}$." if gravity else "On néglige la pesanteur."
    yield "Les liaisons sont parfaites, et le bâti est galiléen."


def _spring(part: Spring) -> str:
    if isinstance(part.on, sp.Symbol):
        place, slack = (
            f"s'oppose aux variations de ${written(part.on)}$",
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
