"""The still figure of a widget, for print and for readers without JavaScript."""

import io
from collections.abc import Collection, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..scene import View
from ..simulation import SimulationError, System
from ..simulation._codegen import Array, to_numpy
from ..simulation._request import ADAPTIVE
from ._drawings import Data, plot_data, scene_data
from ._painter import Painter, camera_axes
from ._spec import formulas_of
from .style import STYLE, use_decimal_commas

SAMPLES = 801
DPI = 150


def still(system: System, view: View, method: str, step: float) -> tuple[bytes, tuple[int, int]]:
    """A PNG of the scene at the view's `still_time` beside the whole plots, and its size in pixels."""
    formulas = formulas_of(system, to_numpy)
    layers = [layer.name for layer in view.layers if layer.shown]
    with mpl.rc_context(STYLE), np.errstate(all="ignore"):
        duration = formulas([view.duration])(history(system, [0])[0])[0]
        try:
            scheme: Data = {} if method == ADAPTIVE else {"method": method, "step": step}
            rows = history(system, np.linspace(0, duration, SAMPLES if duration else 1), **scheme)
        except (SimulationError, ValueError):
            # The live widget shows such a run as far as it goes, and says why it stops.
            rows = history(system, [0])
        past = rows[rows[:, 0] <= view.still_time + 1e-9]

        diagrams = [each for each in view.drawn_diagrams if formulas([each.when])(past[-1])[0]][:1]
        columns = max(1, bool(view.scene) + len(diagrams) + bool(view.plots))
        figure = Figure(
            figsize=(max(4.6 + 3.8 * bool(view.plots), 4 * columns), max(3.8, 1.9 * len(view.plots))),
            layout="constrained",
        )
        grid = figure.add_gridspec(max(1, len(view.plots)), columns)
        if view.scene:
            paint_scene(figure.add_subplot(grid[:, 0]), scene_data(view.scene, formulas), past, layers)
        for diagram in diagrams:
            diagram.paint(figure.add_subplot(grid[:, int(bool(view.scene))]))
        for row, plot in enumerate(view.plots):
            paint_plot(figure.add_subplot(grid[row, -1]), plot_data(plot, formulas), past[-1], rows, layers)
        if not (view.scene or diagrams or view.plots):
            figure.set_figheight(0.5)
            figure.text(0.5, 0.5, system.title, ha="center", va="center", parse_math=False)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    width, height = figure.get_size_inches() * DPI
    return png.getvalue(), (round(width), round(height))


def history(system: System, times: Sequence[float] | Array, **scheme: Any) -> Array:
    """At each time, the vector that a view's formulas read."""
    run = system.simulate(times, **scheme)
    results = [x for value in system.results.values() for x in np.atleast_1d(value)]
    columns: list[Any] = [run.t, *system.values.values(), *run.values.values(), *results]
    return np.column_stack(np.broadcast_arrays(*columns))


def paint_scene(ax: Axes, scene: Data, past: Array, layers: Collection[str]) -> None:
    """Draw the scene at the last instant of `past`."""
    width, height, *center = scene["frame"](past[-1])
    x, y, _ = camera_axes(scene["camera"]) @ center
    Painter(ax, past[-1], list(past), layers, scene["camera"]).paint(scene["shapes"])
    ax.set(xlim=(x - width / 2, x + width / 2), ylim=(y - height / 2, y + height / 2), aspect="equal")
    ax.set_axis_off()


def paint_plot(ax: Axes, plot: Data, now: Array, rows: Array, layers: Collection[str]) -> None:
    Painter(ax, now, list(rows), layers).paint(plot["shapes"])
    for name in "xy":
        axis = plot[name]
        ax.set(**{f"{name}label": axis["name"] + (f" ({axis['unit']})" if axis["unit"] else "")})
        if axis["limits"]:
            ax.set(**{f"{name}lim": axis["limits"](now)})
    if named := len(ax.get_legend_handles_labels()[1]):
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=named, borderpad=0, borderaxespad=0.2)
    use_decimal_commas(ax)
