"""The widget that a reader's function drives: the system's own, cut down to stay in sight of the editor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .. import french
from .. import scene as sc
from ..simulation import System
from ..simulation.quantities import t
from ..widgets import Animation, animation
from ._entry import tex_of

# Regimes would speak of the true motion, and the rest push the reader's out of sight.
LEFT_OUT: dict[str, Any] = dict.fromkeys(("diagrams", "regimes", "more_sliders", "readouts", "layers"), ())


def driven_widget(
    name: str, system: System, curves: Sequence[str], layers: Sequence[str], fields: Mapping[str, Any]
) -> Animation:
    """The shapes of these `layers` are always shown, and those of the others never."""
    view = system.view or sc.View()
    for layer in set(layers) - set(known := [each.name for each in view.layers]):
        raise ValueError(french.unknown("Calque", layer, known))

    def flattened(drawing: Any, **more: Any) -> Any:
        shapes = [replace(shape, layer=None) for shape in drawing.shapes if shape.layer in (None, *layers)]
        return replace(drawing, shapes=shapes, **more)

    shown = {
        "scene": view.scene,
        "plots": [driven_plot(system, curves, "votre code")] if curves else [],
        "presets": {},
        **fields,
    }
    shown["scene"] = shown["scene"] and flattened(shown["scene"], handles=())
    shown["plots"] = [flattened(plot) for plot in shown["plots"]]
    return animation(system, name=name, **LEFT_OUT | shown)


def driven_plot(system: System, names: Sequence[str], driver: str) -> sc.Plot:
    known = {each.name: each for each in (*system.states, *system.outputs)}
    for name in set(names) - known.keys():
        raise ValueError(french.unknown("Courbe", name, known))
    shown = [known[name] for name in names]
    if len(shown) > 2:
        raise ValueError(f"Les courbes {', '.join(names)} seraient illisibles : gardez-en deux.")
    symbols = [f"${tex_of(each)}$" for each in shown]
    title, legends = (driver.capitalize(), symbols) if len(shown) > 1 else (symbols[0], [driver])
    traces = [
        sc.Trace((t, each.symbol * each.shown_factor()), color=color, legend=legend)
        for each, legend, color in zip(shown, legends, ("solid1", "solid2"), strict=False)
    ]
    labels = " et ".join(each.label for each in shown)
    description = f"Au cours du temps, selon {driver} et selon le modèle exact : {labels}."
    return sc.Plot(
        traces, description, sc.Axis("$t$", "s"), sc.Axis(title, shown[0].shown_in or shown[0].unit)
    )
