"""A chart as HTML around SVG. The curves stretch with the page, while texts and pens keep their size.

Styles are inline, since a notebook has no style sheet of ours.
"""

import html
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from .. import french
from ..palette import PALETTE
from ._curves import Array, Pen
from ._layout import FILL_OPACITY, NOTHING, Layout, Stroke

SIDE = 2000  # of the square in which curves are written, as whole numbers
FORMULA = re.compile(r"\$([^$]+)\$")
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789")
EXPONENT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
SHAPES = {"cross": '<path d="M-5-5 5 5M-5 5 5-5"/>', "ring": '<circle r="5.5"/>'}
GAP = '<div style="height:8px"></div>'
DIGIT = 7.4  # pixels
LAYER = "position:absolute;inset:0;width:100%;height:100%;max-width:none;margin:0;overflow:visible"


def markup(*layouts: Layout) -> str:
    """One under the other, with the same margins."""
    across, up = (
        max((len(text) for layout in layouts for _, text in layout.ticks[axis]), default=0) * DIGIT
        for axis in (0, 1)
    )
    left, right = round(max(up + 8, across / 2)), round(max(8, across / 2))
    ratio = layouts[0].ratio
    widest = min(600, left + right + 16 + 340 * ratio) if ratio else 600
    free = "aspect-ratio:2.1;min-height:190px" if len(layouts) == 1 else "aspect-ratio:3;min-height:150px"
    return (
        '<div class="pl-chart tex2jax_ignore mathjax_ignore" style="box-sizing:border-box;flex:1 1 300px;'
        f"min-width:0;max-width:{widest:.0f}px;margin:0 auto;padding:8px;font-size:14px;line-height:1.4;"
        f'overflow-wrap:anywhere;color:{_color("ink")};background:{_color("paper")}">'
        f"{GAP.join(_panel(layout, left, right, free) for layout in layouts)}</div>"
    )


def _panel(layout: Layout, left: int, right: int, free_shape: str) -> str:
    shape = f"aspect-ratio:{layout.ratio:.4f}" if layout.ratio else free_shape
    curves = "".join(map(_stroke, layout.strokes))
    parts = [
        _block(_text(layout.title), "text-align:center;font-weight:600;font-size:15px;margin-bottom:2px"),
        _block(
            "".join(_key(name, pen) for name, pen in layout.legend),
            "display:flex;flex-wrap:wrap;justify-content:center;gap:0 16px;margin-bottom:2px",
        ),
        _block(_text(layout.names[1]), "text-align:left"),
        f'<div style="padding:10px {right}px 22px {left}px">'
        f'<div role="img" aria-label="{html.escape(layout.description)}" '
        f'style="position:relative;width:100%;{shape}">'
        f'<svg aria-hidden="true" style="{LAYER}">{_grid(layout)}</svg>'
        f"{_square(curves, f'{LAYER};clip-path:inset(-5px)')}"
        f"{_shapes(layout.strokes, LAYER)}</div></div>",
        _block(_text(layout.names[0]), f"text-align:center;padding:0 {right}px 0 {left}px"),
        *(_block(_text(note), f"text-align:center;color:{_color('force')}") for note in layout.notes),
    ]
    return "".join(parts)


def spoken(text: str) -> str:
    r"""With its formulas in plain letters.

    >>> spoken(r"Vitesse $\dot{\theta}_1$ (rad/s)")
    'Vitesse θ point 1 (rad/s)'
    """

    def command(found: re.Match[str]) -> str:
        case = "CAPITAL" if found[1][0].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {found[1].upper().replace('LAMB', 'LAM')}")
        except KeyError:
            return "" if found[1].startswith(("math", "text", "left", "right")) else f" {found[1]} "

    def formula(found: re.Match[str]) -> str:
        tex = re.sub(
            r"\\(d?)dot\s*\{?(\\[a-zA-Z]+|\w)", lambda m: m[2] + " point" * (1 + len(m[1])), found[1]
        )
        return " ".join(re.sub(r"\\.|[{}_]", " ", re.sub(r"\\([a-zA-Z]+)", command, tex)).split())

    return FORMULA.sub(formula, text)


def _text(text: str) -> str:
    pieces = FORMULA.split(text)
    pieces[::2] = [html.escape(french.typeset(words)) for words in pieces[::2]]
    pieces[1::2] = map(_formula, pieces[1::2])
    return "".join(pieces)


def _formula(tex: str) -> str:
    from ..mathml import mathml

    try:
        return f'<span style="font-size:1.15em">{mathml(tex)}</span>'
    except Exception:  # the converter's errors have no common class
        raise ValueError(f"La formule ${tex}$ ne se compose pas : vérifiez son LaTeX.") from None


def _color(role: str) -> str:
    return f"var(--pl-{role},{PALETTE[role][0]})"


def _block(content: str, style: str) -> str:
    return f'<div style="{style}">{content}</div>' if content else ""


def _grid(layout: Layout) -> str:
    lines = [f'<line x1="{at:.2%}" x2="{at:.2%}" y2="100%" opacity="0.5"/>' for at in layout.rules]
    texts = []
    for share, text in layout.ticks[0]:
        at = f"{share:.2%}"
        lines.append(f'<line x1="{at}" x2="{at}" y2="100%"/>')
        texts.append(f'<text x="{at}" y="100%" dy="17" text-anchor="middle">{_raised(text)}</text>')
    for share, text in layout.ticks[1]:
        at = f"{1 - share:.2%}"
        lines.append(f'<line y1="{at}" y2="{at}" x2="100%"/>')
        texts.append(f'<text x="-6" y="{at}" dy="4" text-anchor="end">{_raised(text)}</text>')
    return (
        f'<g shape-rendering="crispEdges" style="stroke:{_color("grid")}">{"".join(lines)}'
        f'<g style="stroke:{_color("muted")}"><line y2="100%"/><line y1="100%" y2="100%" x2="100%"/></g></g>'
        f'<g style="font-size:12.5px;fill:{_color("muted")}">{"".join(texts)}</g>'
    )


def _raised(text: str) -> str:
    """Few fonts have all of Unicode's exponents."""
    return EXPONENT.sub(r'<tspan dy="-5" font-size="10">\g<0></tspan>', text).translate(LOWERED)


def _key(name: str, pen: Pen) -> str:
    box = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    line = np.array([(np.nan, np.nan), (0, 0.5), (1, 0.5)]) if pen.width and not pen.filled else NOTHING
    sample = Stroke(pen, line, np.full((1, 2), 0.5) if pen.dot else NOTHING, box if pen.filled else NOTHING)
    size = "display:inline-block;width:22px;height:10px;margin:0 6px 0 0;overflow:visible"
    return f"<span>{_shapes([sample], size) or _square(_stroke(sample), size)}{_text(name)}</span>"


def _square(content: str, style: str) -> str:
    return (
        f'<svg aria-hidden="true" viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none" fill="none" '
        f'stroke-linecap="round" stroke-linejoin="round" style="{style}">{content}</svg>'
    )


def _stroke(stroke: Stroke) -> str:
    pen, color, paths = stroke.pen, _color(stroke.pen.color), ""
    if len(stroke.area):
        outline = " ".join(_written(stroke.area.clip(-1000, 1000)))
        paths += f'<path d="M{outline}Z" style="fill:{color}" fill-opacity="{FILL_OPACITY}"/>'
    if len(stroke.line):
        dashes = [length * max(1, pen.width / 2) for length in pen.dashes]
        paths += _path(" ".join(_written(stroke.line)).replace("M ", "M"), color, pen.width, dashes)
    if len(stroke.dots) and pen.shape not in SHAPES:
        # A circle would stretch with the square: a round cap does not.
        paths += _path("".join(f"M{point}h.1" for point in _written(stroke.dots)), color, pen.dot)
    return paths


def _shapes(strokes: Sequence[Stroke], style: str) -> str:
    """Crosses and rings have a layer of their own, which does not stretch."""
    shapes = "".join(
        f'<svg x="{x:.2%}" y="{1 - y:.2%}" style="overflow:visible;stroke:{_color(stroke.pen.color)}">'
        f"{SHAPES[stroke.pen.shape]}</svg>"
        for stroke in strokes
        if stroke.pen.shape in SHAPES
        for x, y in stroke.dots
    )
    return shapes and f'<svg aria-hidden="true" fill="none" stroke-width="2" style="{style}">{shapes}</svg>'


def _written(points: Array) -> list[str]:
    scaled = (points * (SIDE, -SIDE) + (0, SIDE)).tolist()
    return [f"{round(x)},{round(y)}" if x == x else "M" for x, y in scaled]


def _path(outline: str, color: str, width: float, dashes: Sequence[float] = ()) -> str:
    dashed = f' stroke-dasharray="{" ".join(f"{length:g}" for length in dashes)}"' if dashes else ""
    return (
        f'<path d="{outline}" style="stroke:{color}" stroke-width="{width:g}"{dashed} '
        'vector-effect="non-scaling-stroke"/>'
    )
