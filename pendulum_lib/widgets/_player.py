"""The player as a Jupyter widget, and as the HTML that the site brings to life."""

import base64
import html
import re
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .. import french
from ..scene import Axis, View, time_plot
from ..simulation import System
from ..simulation.methods import ADAPTIVE, check_method
from ._spec import specification
from ._still import still
from .bundle import json_script, notebook_module, style_sheet
from .links import KEYS

DEFAULT_STEP = 0.01


def play(
    system: System,
    *,
    name: str | None = None,
    method: str | None = None,
    step: float | None = None,
    **view: Any,
) -> "Player":
    """The widget of a system.

    Giving `method` (and its `step`) lets the reader choose the scheme, beside the true motion.
    `name` is what links call the widget in its page. Other keywords replace fields of the system's `View`.

    >>> from pendulum_lib import systems
    >>> player = play(systems.double_pendulum(), duration=5, sliders=["m2"])
    >>> player.m2 = 3
    >>> player.system.values["m2"]
    3.0
    """
    if not isinstance(system, System):
        raise TypeError(f"play a reçu {system!r:.60} : donnez un système, comme systems.double_pendulum().")
    options = [field.name for field in fields(View)]
    for option in view:
        if option in system.values:
            raise TypeError(f"{option} est un paramètre : écrivez play(système.with_values({option}=…)).")
        if option not in options:
            raise TypeError(french.unknown("Option de play", option, ["name", "method", "step", *options]))
    check_method(ADAPTIVE if method is None else method, step, duration=0)
    name = system.name if name is None else name
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise ValueError(
            f"Le nom « {name} » va dans une adresse : gardez lettres sans accent, chiffres et tirets."
        )
    return Player(system, replace(system.view or _default_view(system), **view), name, method, step)


class Player(anywidget.AnyWidget):
    """Made by `play`. Each parameter is a trait, in SI units, and so are `method`, `step` and `time`.

    The browser reports `time` when playback stops, not at every frame.
    """

    _esm = notebook_module(Path(__file__).parent / "js/player/notebook.js")
    _css = style_sheet()
    _spec = traitlets.Dict().tag(sync=True)
    method = traitlets.Unicode(ADAPTIVE).tag(sync=True)
    step = traitlets.Float(DEFAULT_STEP).tag(sync=True)
    time = traitlets.Float(0.0).tag(sync=True)

    def __init__(self, system: System, view: View, name: str, method: str | None, step: float | None) -> None:
        for parameter in system.values:
            if parameter in KEYS or hasattr(Player, parameter):
                raise ValueError(f"Le widget se réserve le nom « {parameter} » : renommez ce paramètre.")
        self._declared, self._view = system, view
        scheme = {"method": method or ADAPTIVE, "step": float(step or DEFAULT_STEP)}
        spec = specification(system, view) | scheme | {"name": name, "offersSchemes": method is not None}
        # Before the widget opens, so that the browser gets these traits with the rest.
        traits = {p.name: _Value(p.checked, p.value).tag(sync=True) for p in system.parameters}
        self.__class__ = type(Player.__name__, (Player,), {"__module__": __name__, **traits})
        super().__init__(_spec=spec, **scheme)

    @property
    def system(self) -> System:
        """The system with the values now on the sliders."""
        return self._declared.with_values(**{name: getattr(self, name) for name in self._declared.values})

    @traitlets.validate("method")
    def _known_method(self, proposal: Any) -> str:
        check_method(proposal.value, None if proposal.value == ADAPTIVE else DEFAULT_STEP, duration=0)
        return proposal.value

    @traitlets.validate("step", "time")
    def _duration(self, proposal: Any) -> float:
        name, value = proposal.trait.name, proposal.value
        if not 0 <= value < float("inf") or (name == "step" and value == 0):
            raise ValueError(f"{name} vaut {french.number(value)} : donnez une durée positive, en secondes.")
        return value

    def __repr__(self) -> str:
        return f"<Animation : {self._declared.title}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        png, (width, height) = still(self._declared, self._view, self._spec["method"], self._spec["step"])
        image = base64.b64encode(png).decode()
        shown = (self._view.scene, *self._view.drawn_diagrams[:1], *self._view.plots)
        drawings = [drawing.description for drawing in shown if drawing]
        name = self._spec["name"]
        mount = (
            f'<div class="pl-player" id="{name}" data-player="{name}">'
            f"{json_script(self._spec)}"
            f'<img class="pl-still" loading="lazy" width="{width}" height="{height}" '
            f'alt="{html.escape(" ".join(drawings))}" src="data:image/png;base64,{image}"></div>'
        )
        return data | {"text/html": mount, "image/png": image}, metadata


class _Value(traitlets.Float):
    """A parameter, refused with the system's own message."""

    def __init__(self, checked: Any, value: float) -> None:
        super().__init__(value)
        self._checked = checked

    def validate(self, obj: Any, value: Any) -> float:
        return self._checked(value)


def _default_view(system: System) -> View:
    """With no scene: a curve for each state, and the other quantities as numbers."""
    plotted, others = system.states[:4], system.states[4:]
    plots = [
        time_plot(
            Axis(state.label[:1].upper() + state.label[1:], state.shown_in or state.unit),
            f"Évolution au cours du temps : {state.label}.",
            (state.symbol * state.shown_factor(), "", "solid1"),
        )
        for state in plotted
    ]
    readouts = [quantity.name for quantity in (*others, *system.outputs, *system.declared_results)]
    return View(plots=plots, readouts=readouts, duration=10 if system.states else 0)
