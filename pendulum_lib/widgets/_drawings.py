"""Scenes and plots as plain data around compiled formulas. js/player/types.js gives the layout."""

from dataclasses import asdict, fields
from typing import Any

from ..scene import Axis, Disc, Label, Path, Plot, Scene, Shape, Surface, Trace, group, point, pointer, u
from ..scene.diagram import Diagram
from ..simulation import System
from .formulas import Formulas

Data = dict[str, Any]
GEOMETRY = {"when", "points", "center", "radius", "at", "side", "of", "profile"}


def scene_data(scene: Scene, formulas: Formulas) -> Data:
    formulas = formulas.knowing(scene.definitions)
    pointer_names = [str(coordinate) for coordinate in pointer[:2]]
    return {
        "description": scene.description,
        "frame": formulas([*scene.size, *point(scene.center)]),
        "camera": asdict(scene.camera) if scene.camera else None,
        "shapes": [_shape_data(shape, formulas) for shape in group(scene.shapes)],
        "handles": [
            {
                "at": formulas(point(handle.at)),
                "names": [str(symbol) for symbol in handle.sets],
                "values": formulas(handle.sets.values(), pointer=pointer_names),
            }
            for handle in scene.handles
        ],
    }


def diagram_data(diagram: Diagram, formulas: Formulas, system: System) -> Data:
    return {
        "svg": diagram.svg(),
        "opening": _opening(diagram.opening(system), system) if diagram.opening else None,
        "when": formulas([diagram.when]),
        "powers": formulas(channel.power for channel in diagram.channels),
        "channels": [{"start": each.start, "end": each.end, "name": each.name} for each in diagram.channels],
    }


def _opening(text: str, system: System) -> Data:
    """With the place of each parameter and of each start in the first sample of a motion."""
    starts = {f"{state.name}_0": slot for slot, state in enumerate(system.states, 1 + len(system.values))}
    slots = starts | {name: slot for slot, name in enumerate(system.values, 1)}
    return {"text": text, "slots": {name: slot for name, slot in slots.items() if f"\n{name} = " in text}}


def plot_data(plot: Plot, formulas: Formulas) -> Data:
    formulas = formulas.knowing(plot.definitions)

    def axis_data(axis: Axis) -> Data:
        return {
            "name": axis.name,
            "unit": axis.unit,
            "limits": formulas(axis.limits) if axis.limits else None,
        }

    shapes = group(plot.shapes)
    traces = [shape for shape in shapes if isinstance(shape, Trace)]
    return {
        "description": plot.description,
        "x": axis_data(plot.x),
        "y": axis_data(plot.y),
        "againstTime": bool(traces) and all(str(point(trace.of)[0]) == "t" for trace in traces),
        "shapes": [_shape_data(shape, formulas) for shape in shapes],
    }


def _shape_data(shape: Shape, formulas: Formulas) -> Data:
    """The shape's style, and `at(v, u)`, which returns [visible, radius, x, y, z, x, y, z…]."""
    match shape:
        case Path():
            points = shape.points
        case Disc():
            points = [shape.center]
        case Label():
            points = [shape.at, shape.side]
        case Trace():
            points = [shape.of]
        case Surface():
            points = shape.profile
    coordinates = [coordinate for each in points for coordinate in point(each)]
    style = {f.name: getattr(shape, f.name) for f in fields(shape) if f.name not in GEOMETRY}
    at = formulas([shape.when, getattr(shape, "radius", 0), *coordinates], u=u.name)
    return {"kind": type(shape).__name__.lower(), **style, "at": at}
