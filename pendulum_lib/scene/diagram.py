"""A fixed drawing whose text scales with it, such as a bond graph. Lengths are pixels, and y points down."""

import hashlib
import html
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import sympy as sp

from ..palette import PALETTE
from ..paper import Printable
from .glyphs import typeset

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.path import Path

Pixel = tuple[float, float]
PIXELS_PER_INCH = 96


@dataclass(frozen=True)
class Line:
    points: Sequence[Pixel]
    color: str = "ink"
    width: float = 1.4
    opacity: float = 1.0
    filled: bool = False
    dashes: Sequence[float] = ()


@dataclass(frozen=True)
class Formula:
    """LaTeX of `size` pixels, whose baseline starts `at`."""

    at: Pixel
    tex: str
    size: float
    color: str = "ink"
    opacity: float = 1.0


@dataclass(frozen=True)
class Channel:
    """A segment along which the player shows `power`, counted from `start` to `end`."""

    start: Pixel
    end: Pixel
    name: str
    power: sp.Expr = sp.S.Zero


@lru_cache(maxsize=4096)
def outlined(tex: str) -> dict[str, Any]:
    """The box and the marks of one formula, with their outlines."""
    laid_out = typeset([f"${tex}$"])
    return laid_out["formulas"][f"${tex}$"] | {"outlines": laid_out["outlines"]}


@dataclass(frozen=True, repr=False)
class Diagram(Printable):
    """`box` is (left, top, width, height). In a widget, the first diagram whose `when` holds is shown.

    The `opening` of a bond graph gives its text for the workshop, from the system that plays it or None.
    """

    lines: Sequence[Line]
    formulas: Sequence[Formula]
    box: tuple[float, float, float, float]
    description: str
    channels: Sequence[Channel] = ()
    when: sp.Basic = sp.true
    opening: Callable[[Any], str] | None = field(default=None, compare=False)

    def svg(self) -> str:
        """A file of its own, or markup that follows the theme of the page."""
        glyphs: dict[str, str] = {}
        body = [_svg_line(line) for line in self.lines] + [_svg_formula(f, glyphs) for f in self.formulas]
        box = " ".join(f"{x:.0f}" for x in self.box)
        definitions = "".join(f'<path id="{name}" d="{outline}"/>' for name, outline in glyphs.items())
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="pl-diagram" role="img" '
            f'aria-label="{html.escape(self.description)}" viewBox="{box}" '
            f'width="{self.box[2]:.0f}" height="{self.box[3]:.0f}" stroke-linejoin="round" '
            f'stroke-linecap="round"><defs>{definitions}</defs>{"".join(body)}</svg>'
        )

    def paint(self, ax: "Axes") -> None:
        """Draw on Matplotlib axes, whose size sets the scale."""
        from matplotlib.patches import PathPatch, Polygon
        from matplotlib.transforms import Affine2D

        left, top, width, height = self.box
        scale = 72 / ax.figure.dpi * min(ax.bbox.width / width, ax.bbox.height / height)
        for line in self.lines:
            style: dict[str, Any] = {"color": PALETTE[line.color][0], "alpha": line.opacity}
            style |= {"linewidth": line.width * scale, "capstyle": "round", "joinstyle": "round"}
            if line.dashes:
                style["linestyle"] = (0, [length / line.width for length in line.dashes])
            # `add_patch` would measure every curve, to widen limits that are set below.
            closed = line.filled or line.points[0] == line.points[-1]
            ax.add_artist(Polygon(line.points, closed=closed, fill=line.filled, snap=False, **style))
        for formula in self.formulas:
            size = formula.size / 1000
            placed = _formula_path(formula.tex).transformed(
                Affine2D().scale(size, -size).translate(*formula.at)
            )
            ax.add_artist(PathPatch(placed, color=PALETTE[formula.color][0], alpha=formula.opacity, lw=0))
        ax.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
        ax.set_axis_off()

    @property
    def figure(self) -> "Figure":
        """As a Matplotlib figure, whose `savefig` writes PDF and PNG."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(self.box[2] / PIXELS_PER_INCH, self.box[3] / PIXELS_PER_INCH))
        self.paint(figure.add_axes((0, 0, 1, 1)))
        return figure

    def __repr__(self) -> str:
        return f"<{self.description}>"

    def _repr_html_(self) -> str:
        panel = f'<div class="pl-figure pl-panels" style="background:var(--pl-paper,#fff)">{self.svg()}</div>'
        return panel + openings(self)


def openings(*panels: object) -> str:
    """The links that open these bond graphs in the workshop. They show only in a site that has it."""
    drawn = [each.opening for each in panels if isinstance(each, Diagram) and each.opening]
    targets = list(dict.fromkeys(html.escape(_fragment(opening(None))) for opening in drawn))
    if not targets:
        return ""
    links = f'<a href="{targets[0]}">Ouvrir dans l’atelier</a>'
    if len(targets) > 1:
        ranked = (f'<a href="{target}">graphe\u00a0{rank}</a>' for rank, target in enumerate(targets, 1))
        links = f"Ouvrir dans l’atelier\u00a0: {', '.join(ranked)}"
    return f'<template data-opening><span class="pl-opening">{links}</span></template>'


def _fragment(document: str) -> str:
    """As widgets/js/graph_link.js writes it."""
    return f"#graphe?somme={zlib.adler32(document.encode()):x}&texte={quote(document, safe='')}"


@lru_cache(maxsize=4096)
def _formula_path(tex: str) -> "Path":
    from matplotlib.path import Path
    from matplotlib.transforms import Affine2D

    laid_out = outlined(tex)
    return Path.make_compound_path(
        *(
            _outline_path(laid_out["outlines"][index]).transformed(Affine2D().scale(scale).translate(x, y))
            for index, x, y, scale in laid_out["marks"]
        )
    )


@lru_cache(maxsize=4096)
def _outline_path(outline: str) -> "Path":
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path
    from matplotlib.path import Path

    codes = {
        "moveTo": Path.MOVETO,
        "lineTo": Path.LINETO,
        "qCurveTo": Path.CURVE3,
        "closePath": Path.CLOSEPOLY,
    }
    parse_path(outline, pen := RecordingPen())
    steps = [(point, codes[verb]) for verb, points in pen.value for point in points or [(0, 0)]]
    return Path([point for point, _ in steps], [code for _, code in steps])


def _painted(attribute: str, role: str, opacity: float) -> str:
    # The plain attribute is for programs that know no CSS variables.
    light = PALETTE[role][0]
    faded = f' opacity="{opacity:g}"' * (opacity < 1)
    return f'color="{light}" style="color:var(--pl-{role},{light})" {attribute}="currentColor"{faded}'


def _svg_line(line: Line) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in line.points)
    shape = 'polygon fill="currentColor"' if line.filled else 'polyline fill="none"'
    paint = _painted("stroke", line.color, line.opacity)
    if line.dashes:
        paint += f' stroke-dasharray="{" ".join(f"{length:g}" for length in line.dashes)}"'
    return f'<{shape} points="{points}" stroke-width="{line.width:g}" {paint}/>'


def _svg_formula(formula: Formula, glyphs: dict[str, str]) -> str:
    laid_out, uses = outlined(formula.tex), ""
    for index, x, y, scale in laid_out["marks"]:
        outline = laid_out["outlines"][index]
        # Named after its shape, so that the drawings of one page cannot disagree on a name.
        glyphs[name := f"g{hashlib.sha256(outline.encode()).hexdigest()[:8]}"] = outline
        uses += f'<use href="#{name}" transform="translate({x} {y})scale({scale:g})"/>'
    (x, y), k = formula.at, formula.size / 1000
    paint = _painted("fill", formula.color, formula.opacity)
    return f'<g transform="matrix({k:g} 0 0 {-k:g} {x:.1f} {y:.1f})" {paint}>{uses}</g>'
