"""A chart as a Matplotlib figure, for the PDF and for feedback."""

import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon

from ..palette import PALETTE
from ._curves import Pen
from ._html import spoken
from ._layout import FILL_OPACITY, Layout

LIGHT = {role: light for role, (light, _) in PALETTE.items()}
POINTS = 0.75  # in a pixel
WIDTH, HEIGHT, LINE = 5.2, 3.0, 0.22  # inches
TEXT: dict[str, Any] = {"color": LIGHT["ink"], "math_fontfamily": "cm"}


def printed(*layouts: Layout) -> Figure:
    """One under the other."""
    notes = [line for each in layouts for note in each.notes for line in textwrap.wrap(spoken(note), 70)]
    lines = sum(-(-len(layout.legend) // _columns(layout)) for layout in layouts) + len(notes)
    height = HEIGHT * (1 + len(layouts)) / 2 + LINE * lines
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    for rank, layout in enumerate(layouts, 1):
        aspect = layout.ratio and 1 / layout.ratio
        _draw(
            ax := figure.add_subplot(len(layouts), 1, rank, xlim=(0, 1), ylim=(0, 1), box_aspect=aspect),
            layout,
        )
        if rank > 1 and layout.title:
            ax.set_title(layout.title, fontsize=11, pad=30 if layout.legend else 6, **TEXT)
    if layouts[0].title:
        figure.suptitle(layouts[0].title, fontsize=11, wrap=True, **TEXT)
    if notes:
        figure.supxlabel("\n".join(notes), fontsize=9, color=LIGHT["force"])
    return figure


def _columns(layout: Layout) -> int:
    return max(1, 54 // max((len(spoken(name)) + 7 for name, _ in layout.legend), default=1))


def _draw(ax: Axes, layout: Layout) -> None:
    _frame(ax, layout)
    for stroke in layout.strokes:
        style = _style(stroke.pen)
        if len(stroke.area):
            ax.add_artist(Polygon(stroke.area, color=style["color"], alpha=FILL_OPACITY, linewidth=0))
        ax.plot(*stroke.line.T, clip_on=False, **style)[0].set_marker("")
        ax.plot(*stroke.dots.T, clip_on=False, **style)[0].set_linestyle("")
    if layout.legend:
        keys = [_key(pen) for _, pen in layout.legend]
        legend = ax.legend(
            keys,
            ["."] * len(keys),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=_columns(layout),
            frameon=False,
        )
        for text, (name, _) in zip(legend.get_texts(), layout.legend, strict=True):
            text.set(text=name, **TEXT)


def _frame(ax: Axes, layout: Layout) -> None:
    for axis, name, ticks in zip((ax.xaxis, ax.yaxis), layout.names, layout.ticks, strict=True):
        axis.set_label_text(name, **TEXT)
        axis.set_ticks([min(max(share, 0), 1) for share, _ in ticks], [text for _, text in ticks])
    ax.grid(color=LIGHT["grid"])
    ax.vlines(layout.rules, 0, 1, color=LIGHT["grid"], linewidth=0.4, zorder=0)
    ax.set_axisbelow(True)
    ax.tick_params(colors=LIGHT["muted"])
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(LIGHT["muted"])


def _style(pen: Pen) -> dict[str, Any]:
    dashes = [length / min(2, pen.width or 1) for length in pen.dashes]
    return {
        "color": LIGHT[pen.color],
        "linewidth": pen.width * POINTS,
        "linestyle": (0, dashes) if dashes and pen.width else "-",
        "dash_capstyle": "round",
        "solid_capstyle": "round",
        "marker": "" if not pen.dot else "x" if pen.shape == "cross" else "o",
        "markersize": pen.dot * POINTS,
        "markeredgewidth": 0 if pen.shape == "disc" else 2 * POINTS,
        "fillstyle": "none" if pen.shape == "ring" else "full",
    }


def _key(pen: Pen) -> Patch | Line2D:
    if pen.filled:
        return Patch(color=LIGHT[pen.color], alpha=FILL_OPACITY, linewidth=0)
    return Line2D([], [], **_style(pen))
