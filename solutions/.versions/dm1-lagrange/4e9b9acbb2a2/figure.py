"""Redraw the statement's figure and store it in the notebook: python solutions/dm1-lagrange/figure.py

It is a PNG because JupyterLab shows no SVG attachment, on white so that it reads in a dark theme too.
"""

import base64
import io
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Circle, FancyArrowPatch, FancyBboxPatch, Rectangle

Point = tuple[float, float]

INK, GREY, STEEL, LOAD, FORCE, COORDINATE = "#1f2933", "#66727f", "#d3dfec", "#f0c063", "#c23b22", "#0b63a8"
X, LENGTH, ANGLE, RAIL = 4.0, 3.7, 27.0, -0.62


def draw() -> Figure:
    figure = Figure(figsize=(6.4, 4.2), facecolor="white")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-1.1, 8.5), ylim=(-4.3, 2.0), aspect="equal")
    ax.set_axis_off()

    def arrow(start: Point, end: Point, color: str = INK, width: float = 1.3) -> None:
        style: Any = {"arrowstyle": "-|>", "mutation_scale": 11 + 3 * width, "shrinkA": 0, "shrinkB": 0}
        ax.add_patch(FancyArrowPatch(start, end, color=color, lw=width, zorder=6, **style))

    def label(x: float, y: float, text: str, color: str = INK, size: float = 16) -> None:
        ax.text(x, y, text, color=color, size=size, ha="center", va="center", zorder=9)

    # Rail and trolley
    ax.add_patch(Rectangle((-0.7, RAIL - 0.22), 8.8, 0.22, fc="none", ec=GREY, hatch="////", lw=0))
    ax.plot([-0.7, 8.1], [RAIL, RAIL], color=INK, lw=1.8)
    ax.add_patch(FancyBboxPatch((X - 1.05, -0.2), 2.1, 0.6, "round,pad=0.08", fc=STEEL, ec=INK, lw=1.5))
    for x in (X - 0.72, X + 0.72):
        ax.add_patch(Circle((x, RAIL + 0.26), 0.24, fc="white", ec=INK, lw=1.5, zorder=3))
        ax.add_patch(Circle((x, RAIL + 0.26), 0.045, color=INK, zorder=4))
    label(X + 1.3, 0.8, r"chariot ($M$)", size=13)
    label(7.6, RAIL + 0.25, "rail", size=13)

    # Cable and load
    along = np.array([np.sin(np.radians(ANGLE)), -np.cos(np.radians(ANGLE))])
    px, py = np.array([X, 0]) + LENGTH * along
    ax.plot([X, px], [0, py], color=INK, lw=1.8, zorder=5)
    ax.add_patch(Circle((px, py), 0.32, fc=LOAD, ec=INK, lw=1.5, zorder=6))
    ax.add_patch(Circle((px, py), 0.04, color=INK, zorder=7))
    ax.add_patch(Circle((X, 0), 0.085, fc="white", ec=INK, lw=1.5, zorder=7))
    label(X + 0.3, 0.16, "$A$")
    label(px + 0.55, py + 0.2, "$P$")
    label(px + 0.1, py - 0.62, r"charge ($m$)", size=13)
    label(X + 1.3, -1.8, r"$\ell$")

    # Frame and coordinates
    dashes: Any = {"color": GREY, "lw": 0.9, "dashes": (7, 3, 1, 3), "zorder": 2}
    ax.plot([0, X], [0, 0], **dashes)
    ax.plot([X, X], [1.65, -3.7], **dashes)
    ax.plot([0, 0], [0, 1.65], **dashes)
    arrow((0, 0), (1, 0))
    arrow((0, 0), (0, 1))
    ax.add_patch(Circle((0, 0), 0.11, fc="white", ec=INK, lw=1.2, zorder=7))
    ax.add_patch(Circle((0, 0), 0.025, color=INK, zorder=8))
    label(0.28, -0.3, "$O$")
    label(0.95, 0.33, r"$\vec{e}_x$")
    label(-0.35, 0.85, r"$\vec{e}_y$")
    label(-0.42, -0.05, r"$\vec{e}_z$")
    arrow((0, 1.4), (X, 1.4), COORDINATE)
    label(X / 2, 1.65, "$x$", COORDINATE)
    ax.add_patch(Arc((X, 0), 4.6, 4.6, theta1=-90, theta2=ANGLE - 93, color=COORDINATE, lw=1.3))
    tail, tip = [(X + 2.3 * np.sin(a), -2.3 * np.cos(a)) for a in np.radians([ANGLE - 5, ANGLE - 0.4])]
    arrow(tail, tip, COORDINATE)
    label(X + 0.6, -2.55, r"$\theta$", COORDINATE)

    # Loads
    arrow((X + 1.13, 0), (X + 2.7, 0), FORCE, 2.4)
    label(X + 2.95, 0.15, r"$\vec{F}$", FORCE)
    arrow((1, -1.9), (1, -3.1), width=1.8)
    label(1.33, -2.45, r"$\vec{g}$")
    return figure


if __name__ == "__main__":
    picture = io.BytesIO()
    with rc_context({"mathtext.fontset": "cm", "font.family": "STIXGeneral", "hatch.linewidth": 0.7}):
        draw().savefig(picture, format="png", dpi=110, metadata={"Software": None})
    path = Path(__file__).with_name("dm1-lagrange.ipynb")
    notebook = nbformat.read(path, as_version=4)
    [cell] = [cell for cell in notebook.cells if cell.id == "systeme"]
    cell.attachments = {"pont-roulant.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    nbformat.write(notebook, path)
