"""All that the browser needs to know about a system and its view. js/player/types.js gives the layout."""

import math
from collections.abc import Mapping
from dataclasses import asdict

import sympy as sp

from .. import french
from ..mechanics.printing import symbol_tex
from ..scene import Once, View
from ..scene.glyphs import typeset
from ..simulation import Parameter, System
from ..simulation.margins import margin
from ..simulation.methods import SCHEMES
from ..simulation.quantities import Quantity
from ._drawings import Data, diagram_data, plot_data, scene_data
from ._motion import javascript, motion_data
from ._surveys import survey_data
from .formulas import Formulas, formulas_of
from .links import query


def specification(system: System, view: View) -> Data:
    """JSON data in which each formula is {"js": its source}."""
    of_parameters = Formulas(javascript, ["t", *system.values])
    formulas = formulas_of(system, javascript)
    showing = _only_showing(system, view)
    spec: Data = {
        "title": system.title,
        "parameters": [_parameter(each) | {"onlyShows": each.name in showing} for each in system.parameters],
        **motion_data(system),
        "schemes": {name: asdict(scheme) for name, scheme in SCHEMES.items()},
        "scene": scene_data(view.scene, formulas) if view.scene else None,
        "diagrams": [diagram_data(diagram, formulas, system) for diagram in view.drawn_diagrams],
        "duration": formulas([view.duration]),
        "speed": view.speed,
        "loop": view.loop,
        "waits": view.waits,
        "sliders": list(system.values if view.sliders is None else view.sliders),
        "moreSliders": list(view.more_sliders),
        "readouts": [_readout(system, name, formulas) for name in view.readouts],
        "regimes": formulas(view.regime_conditions),
        "regimeMargins": formulas(_margin(holds) for holds, _ in view.regimes),
        "regimeSentences": [
            {"text": french.typeset(text), "lasts": isinstance(holds, Once)} for holds, text in view.regimes
        ],
        "followers": [
            {"name": str(symbol), "value": of_parameters([value])} for symbol, value in view.followers.items()
        ],
        "layers": [asdict(layer) | _label(layer.label) for layer in view.layers],
    }
    spec["plots"] = [
        plot_data(plot, formulas) | {"survey": survey_data(system, plot, formulas)} for plot in view.plots
    ]
    spec["presets"] = [_label(label) | {"query": query(spec, state)} for label, state in view.presets.items()]
    _check_references(spec, system.values)
    return spec | {"typeset": typeset(_texts(spec))}


def _only_showing(system: System, view: View) -> set[str]:
    """The parameters that leave the motion as it is: options that choose a graph, and what no law reads."""
    program = system.program
    routines = [program.initial, program.starts]
    routines += [each for m in program.modes for each in (m.rates, m.outputs, m.watched, *m.resets)]
    read = {source for each in routines for source in each.returning(each.returns).reads.values()}
    timing = {str(symbol) for symbol in sp.sympify(view.duration).free_symbols}
    choosing = {str(symbol) for each in view.drawn_diagrams for symbol in sp.sympify(each.when).free_symbols}
    # With no state, the scene's own formulas make the motion.
    unread = {name for i, name in enumerate(system.values) if system.states and f"p[{i}]" not in read}
    return (unread - timing) | {
        each.name for each in system.parameters if each.options and each.name in choosing
    }


def _margin(holds: sp.Basic | Once) -> sp.Expr:
    try:
        return margin(holds.condition) if isinstance(holds, Once) else sp.S.Zero
    except TypeError:  # an equality has no margin, and is read at the samples only
        return sp.S.Zero


def _label(text: str) -> Data:
    return {"label": french.typeset(text)}


def _quantity(quantity: Quantity) -> Data:
    return {
        "name": quantity.name,
        **_label(quantity.label),
        "symbol": f"${quantity.tex or symbol_tex(quantity.name)}$",
        "unit": quantity.shown_in or quantity.unit,
        "factor": quantity.shown_factor(),
    }


def _parameter(parameter: Parameter) -> Data:
    shown = _quantity(parameter)
    low, high = map(float, parameter.slider)
    domain = parameter.domain
    return shown | {
        "value": parameter.value,
        "slider": [low, high],
        "increment": float(
            parameter.increment or _round((high - low) * shown["factor"] / 200) / shown["factor"]
        ),
        # JSON has no infinity.
        "domain": [float(bound) if math.isfinite(bound) else None for bound in (domain.low, domain.high)],
        "strict": domain.strict,
        "options": list(parameter.options),
        "remedy": domain.remedy(shown["unit"], shown["factor"]),
    }


def _round(value: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that does not exceed `value`."""
    power = 10.0 ** math.floor(math.log10(value) + 1e-9)
    return max(digit * power for digit in (1, 2, 5) if digit * power <= value * (1 + 1e-8))


def _readout(system: System, name: str, formulas: Formulas) -> Data:
    known = {
        q.name: q for q in (*system.parameters, *system.states, *system.outputs, *system.declared_results)
    }
    if name not in known:
        raise ValueError(french.unknown("Grandeur à afficher", name, known))
    slots = [i for i, slot in enumerate(formulas.slots) if slot.partition("[")[0] == name]
    return _quantity(known[name]) | {"slots": slots}


def _shapes(spec: Data) -> list[Data]:
    return [shape for drawing in (spec["scene"], *spec["plots"]) if drawing for shape in drawing["shapes"]]


def _texts(spec: Data) -> list[str]:
    sliders = {*spec["sliders"], *spec["moreSliders"]}
    return [
        "$h$",  # the step
        *(parameter["symbol"] for parameter in spec["parameters"] if parameter["name"] in sliders),
        *(option for parameter in spec["parameters"] for option in parameter["options"]),
        *(readout["symbol"] for readout in spec["readouts"]),
        *(plot[axis]["name"] for plot in spec["plots"] for axis in "xy"),
        *(shape.get("text") or shape.get("legend", "") for shape in _shapes(spec)),
    ]


def _check_references(spec: Data, parameters: Mapping[str, float]) -> None:
    dragged = [name for handle in (spec["scene"] or {}).get("handles", []) for name in handle["names"]]
    following = [follower["name"] for follower in spec["followers"]]
    for name in (*spec["sliders"], *spec["moreSliders"], *dragged, *following):
        if name not in parameters:
            raise ValueError(french.unknown("Paramètre à régler", name, parameters))
    layers = [layer["name"] for layer in spec["layers"]]
    for shape in _shapes(spec):
        if shape["layer"] not in (None, *layers):
            raise ValueError(french.unknown("Calque", shape["layer"], layers))
