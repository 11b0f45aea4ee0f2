"""The figure of a graph question, and the widget that plays the reader's graph beside the true one."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

import sympy as sp

from ..authoring import draw, figure
from ..authoring.prose import markdown
from ..paper import pdf_directive, takes_vectors
from ..scene import Scene
from ..simulation import Output, Parameter, SimulationError, System
from ..views.graphs import speed_for
from ..widgets import Animation, animation
from ..widgets.style import STYLE
from ..workshop.judging.truth import Truth
from ._code_widget import driven_plot

MAIN_SLIDERS = 3


def response_widget(
    id: str,
    truth: Truth,
    letters: Sequence[Parameter],
    observed: Sequence[Output],
    shown: Any,
    curves: Sequence[str],
    view: Mapping[str, Any],
) -> Animation:
    true, task = truth.behaviour, truth.task
    system = true.observing({name: true.formulas[variable] for name, variable in true.measured.items()})
    wording = {y.name: {x: getattr(y, x) for x in ("label", "unit", "shown_in", "tex")} for y in observed}
    try:
        system = replace(
            system,
            title="Réponse de votre graphe",
            parameters=letters,
            states=[replace(x, **wording.get(x.name, {})) for x in system.states],
            outputs=[replace(y, **wording[y.name]) for y in system.outputs],
        )
        system.simulate([task.duration])
    except (ValueError, SimulationError) as error:
        raise ValueError(f"La réponse de {id} ne se simule pas aux valeurs de data. {error}") from None
    if len(curves) > 2:
        raise ValueError(f"Les courbes {', '.join(curves)} seraient illisibles : gardez-en deux.")
    moves = isinstance(shown, Scene) and _names_in(shown) & wording.keys()
    acting = [p.name for p in letters if p.name in _names_in([*task.start_formulas.values()]) | truth.letters]
    sliders = list(view.get("sliders", acting[:MAIN_SLIDERS]))
    defaults: dict[str, Any] = {
        "scene": replace(shown, handles=()) if moves else None,
        "plots": [driven_plot(system, [name], "votre graphe") for name in curves],
        "duration": task.duration,
        "speed": speed_for(task.duration),
        "sliders": sliders,
        "more_sliders": [name for name in acting if name not in sliders],
        "readouts": [],
    }
    return animation(system, name=id, **defaults | dict(view))


def _names_in(drawing: Any) -> set[str]:
    if isinstance(drawing, sp.Basic | sp.MatrixBase):
        return set(map(str, drawing.free_symbols))
    if is_dataclass(drawing):
        drawing = [getattr(drawing, field.name) for field in fields(drawing)]
    if isinstance(drawing, Mapping):
        drawing = list(drawing.values())
    return set().union(*map(_names_in, drawing)) if isinstance(drawing, list | tuple) else set()


def pictured(shown: Any, system: System, title: str) -> tuple[str, str]:
    """In HTML, and in Markdown for print."""
    import matplotlib as mpl

    panel: Any = draw(shown, system) if isinstance(shown, Scene) else shown
    if not hasattr(panel, "figure"):
        raise TypeError(f"La figure de « {title} » vaut {shown!r:.60} : donnez une Scene, ou draw(…).")
    picture = figure(panel, caption="", alt=getattr(shown, "description", title))
    if takes_vectors():
        with mpl.rc_context(STYLE):
            return picture._repr_html_(), pdf_directive([panel.figure], alt="Le système")
    png = base64.b64encode(picture._repr_png_() or b"").decode()
    return picture._repr_html_(), f"![{markdown(picture.alt)}](data:image/png;base64,{png})"
