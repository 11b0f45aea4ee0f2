"""The book's player for the reader's graph, with the units, the curves and the duration that they chose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp

from ... import french
from ...scene import Plot
from ...simulation import Parameter, System
from ...views.graphs import Curve, label_tex, readable, readable_name, speed_for
from ...widgets import animation
from ..model import Model, parameters_of
from ..values import quantity, worth
from ._blocks import Answer, choice, paragraph, unvalued

TIME_UNITS = ("", "ns", "µs", "us", "ms", "s", "min", "mn", "h")
SHORTEST, LONGEST = 1e-12, 1e10  # seconds
IN_NUMBERS = "Avec des lettres, ce graphe serait trop long à résoudre : ses paramètres n'ont pas de curseur."
NO_UNIT = (
    "Une courbe sans unité est en unités SI. Elle prend la sienne quand vos valeurs en fixent une (kg, Ω…)."
)
PSEUDO = "Dans ce pseudo bond graph, le flux est déjà une puissance : effort × flux n'en est pas une."


@dataclass(frozen=True)
class _Typed(Parameter):
    """Shown in the unit that the reader typed, whatever it is."""

    def shown_factor(self) -> float:
        return 1 / worth(self.shown_in or "")


def answer(model: Model, first: str = "", second: str = "", duration: str = "") -> Answer:
    """`first` and `second` are keys of curves. One that the graph no longer has gives way to the default."""
    system, push = played(model)
    view, notes = system.view, [*unvalued(model)]
    curves = _curves(model, view.curves)
    defaults = [*view.chosen, "none", "none"][:2]
    keys = [
        key if key in (*curves, "none") else usual
        for key, usual in zip((first, second), defaults, strict=True)
    ]
    try:
        seconds = _seconds(duration) if duration.strip() else view.duration
    except ValueError as error:
        seconds, notes = view.duration, [paragraph(str(error), "alert"), *notes]
    is_pseudo = model.domains.is_pseudo
    shown = animation(
        system.with_parameters(partial(_as_typed, model, view.sizes)),
        name="simulation",
        plots=[curves[key] for key in dict.fromkeys(keys) if key != "none"],
        sliders=sorted(view.sliders, key=[*parameters_of(model.graph), *view.sliders].index),
        duration=seconds,
        speed=speed_for(seconds),
        diagrams=[replace(diagram, opening=None) for diagram in view.drawn_diagrams if not is_pseudo],
    )
    is_bare = any(key != "none" and not curves[key].y.unit for key in keys)
    said = (_pushed(push), IN_NUMBERS * model.is_numeric, PSEUDO * is_pseudo, NO_UNIT * is_bare)
    notes += [paragraph(text, "quiet") for text in said if text]
    options = {key: _option(key, _caption(model, key, view.curves[key])) for key in curves}
    fields = [
        choice("first", "Courbe 1", options, keys[0]),
        choice("second", "Courbe 2", options | {"none": "aucune"}, keys[1]),
        {"name": "duration", "label": "Durée", "placeholder": _written(view.duration)},
    ]
    return {"fields": fields, "blocks": [{"kind": "player", "spec": shown.spec}, *notes]}


def played(model: Model) -> tuple[System, dict[str, float]]:
    """The system, and the start that it was given if nothing else would set it moving."""
    system, written = model.graph.system(**model.numbers), model.graph.written
    is_driven = any(node.kind in ("Se", "Sf") and node.value != 0 for node in model.graph.scalar.nodes)
    if is_driven or not written.stores or any(system.view.sizes.values()):
        return system, {}
    store = min(written.stores, key=lambda node: node.kind)
    # So that its effort, or its flow, is 1.
    size = store.value.subs({sp.Symbol(name): value for name, value in model.numbers.items()})
    start = f"{written.stores[store].arguments[0]}_0"
    push = {start: float(f"{float(size):.3g}") if isinstance(size, sp.Number) else 1.0}
    return (system, {}) if start in model.values else (model.graph.system(**model.numbers | push), push)


def _curves(model: Model, offered: Mapping[str, Curve]) -> dict[str, Plot]:
    """Each with its unit, where the values settle it."""
    plots = {}
    for key, curve in offered.items():
        if not (key == "energy" and model.domains.is_pseudo):
            plot = replace(curve, caption=_caption(model, key, curve)).plot
            measure = model.domains.measures.get(key)
            plots[key] = replace(plot, y=replace(plot.y, unit=measure.unit)) if measure else plot
    return plots


def _caption(model: Model, key: str, curve: Curve) -> str:
    measure = model.domains.measures.get(key)
    return f"{measure.word} {curve.caption.partition(' ')[2]}" if measure and measure.word else curve.caption


def _pushed(push: dict[str, float]) -> str:
    starts = [f"{name} = {french.number(value)}" for name, value in push.items()]
    return "".join(
        f"Sans source ni valeur initiale, rien ne bougerait : on part de {each}." for each in starts
    )


def _as_typed(model: Model, sizes: dict[str, float], parameter: Parameter) -> Parameter:
    name, unit, slider = parameter.name, model.units.get(parameter.name, ""), parameter.slider
    if name.endswith("_0") and (measure := model.domains.measures.get(name.removesuffix("_0"))):
        unit = unit or measure.unit
    if not parameter.value:
        size = sizes.get(name.removesuffix("_0")) if name.endswith("_0") else None
        reach = float(f"{size / worth(unit):.0e}") if size and 1e-30 < size < 1e30 else 1
        slider = (-reach * worth(unit), reach * worth(unit))
    label, tex = readable(model.meanings.get(name, parameter.label)), label_tex(name, {})
    return _Typed(parameter.symbol, label, "", parameter.value, slider, shown_in=unit, tex=tex)


def _seconds(typed: str) -> float:
    found = quantity(typed[:40])
    if not found or found[1] not in TIME_UNITS or not SHORTEST <= found[0] <= LONGEST:
        raise ValueError(f"La durée « {typed:.40} » ne convient pas : écrivez par exemple 5 s, 20 ms ou 2 h.")
    return found[0]


def _written(seconds: float) -> str:
    units: Sequence[str] = ("h", "min") if seconds >= 1800 else ("s", "ms", "µs", "ns")
    unit = next((unit for unit in units if seconds >= worth(unit) * (3 if unit == "h" else 1)), "ns")
    return french.number(seconds / worth(unit), unit)


def _option(key: str, caption: str) -> str:
    return caption if key == "energy" or "(" in key else f"{readable_name(key)}, {caption}"
