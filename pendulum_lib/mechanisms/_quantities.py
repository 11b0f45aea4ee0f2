"""The name and the unit of each symbol, from the place that it has in the declaration."""

from collections.abc import Iterator

import sympy as sp

from ..mechanics import dot
from ..mechanics.writing import name_tex
from ..simulation.quantities import Quantity
from ._model import Model
from .parts import Body, Drive, Joint, Load, Mark, Part, Reducer, Rolling, Spring

Use = tuple[sp.Expr, str, str]
SHOWN_IN = {"rad": "°"}


def quantities(model: Model) -> dict[str, Quantity]:
    """A symbol found only inside a formula has no unit, unless it is an angle, or the L of m L²."""
    uses = [use for joint in _joints(model) if joint.moves for use in _coordinate(joint)]
    uses += [use for part in model.parts for use in _uses(model, part)]
    uses += [(g, "pesanteur", "m/s²") for g in model.gravity]
    found: dict[str, Quantity] = {}
    angles = [
        (f.args[0], "angle", "rad") for value in model.values for f in value.atoms(sp.sin, sp.cos, sp.tan)
    ]
    for value, label, unit in (*uses, *angles):
        for term in sp.Add.make_args(value):
            bare = [f for f in sp.Mul.make_args(term) if not (f.is_number or f.func in (sp.sin, sp.cos))]
            if len(bare) == 1 and bare[0].is_Symbol:
                found.setdefault(bare[0].name, _quantity(bare[0], label, unit))
    for value, _, unit in uses:
        for power in value.atoms(sp.Pow) if unit == "kg·m²" else ():
            if power.base.is_Symbol and power.exp == 2:
                found.setdefault(power.base.name, _quantity(power.base, "longueur", "m"))
    for symbol in sorted({s for value in model.values for s in value.free_symbols}, key=str):
        found.setdefault(symbol.name, _quantity(symbol, "paramètre", ""))
    return {name: quantity for name, quantity in found.items() if name != "t"}


def _quantity(symbol: sp.Symbol, label: str, unit: str) -> Quantity:
    return Quantity(symbol, label, unit, shown_in=SHOWN_IN.get(unit), tex=name_tex(symbol.name))


def _joints(model: Model) -> list[Joint]:
    return [part for part in model.parts if isinstance(part, Joint)]


def _coordinate(joint: Joint) -> Iterator[Use]:
    pair, unit = f"de {joint.second} par rapport à {joint.first}", "rad" if joint.turns else "m"
    yield joint.by, f"{'angle' if joint.turns else 'position'} {pair}", unit
    yield dot(joint.by), f"vitesse {pair}", f"{unit}/s"
    yield dot(dot(joint.by)), f"accélération {pair}", f"{unit}/s²"


def _uses(model: Model, part: Part) -> Iterator[Use]:
    match part:
        case Joint():
            yield from ((value, f"distance, sur {part.first}", "m") for value in part.at)
            yield from ((value, f"distance, sur {part.second}", "m") for value in part.to)
            label = {"moteur": "couple moteur", "vérin": "effort du vérin"}.get(part.actuator, part.actuator)
            yield part.effort, f"{label}, sur {part.second}", "N·m" if part.turns else "N"
            yield from [
                (part.by, "inclinaison", "rad"),
                (part.pitch, "pas", "m"),
                (part.radius, "rayon", "m"),
            ]
        case Body():
            yield part.mass, f"masse de {part.solid}", "kg"
            yield from ((value, f"position de {part.point}", "m") for value in part.center)
            yield from (
                (value, f"moment d'inertie de {part.solid}", "kg·m²") for value in part.inertia.diagonal()
            )
            yield from ((value, f"produit d'inertie de {part.solid}", "kg·m²") for value in part.inertia)
        case Mark():
            yield from ((value, f"position de {part.point}", "m") for value in part.at)
        case Drive():
            yield from [
                (part.radii[0], f"rayon de {part.first}", "m"),
                (part.radii[1], f"rayon de {part.second}", "m"),
            ]
            yield from [(part.shift, "distance", "m"), (part.pressure_angle, "angle de pression", "rad")]
        case Rolling():
            yield from [(part.radius, f"rayon de {part.second}", "m"), (part.shift, "distance", "m")]
        case Reducer():
            turns = model.tree.link_of(part.driver).joint.turns, model.tree.link_of(part.driven).joint.turns
            yield (
                part.ratio,
                "rapport de transmission",
                {(True, False): "m", (False, True): "1/m"}.get(turns, ""),
            )
        case Spring():
            twists = isinstance(part.on, sp.Symbol) and model.tree.link_of(part.on).joint.turns
            yield part.stiffness, "raideur", "N·m/rad" if twists else "N/m"
            yield part.damping, "frottement visqueux", "N·m·s/rad" if twists else "N·s/m"
            yield part.rest, *(("angle au repos", "rad") if twists else ("longueur à vide", "m"))
        case Load():
            yield from ((value, f"force en {part.point}", "N") for value in part.force)
            yield from ((value, f"couple sur {part.solid}", "N·m") for value in part.torque)
