"""Typeset formulas as outlines, so that a canvas can draw them with no font and no MathJax."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

EM = 1000
COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


def is_formula(text: str) -> bool:
    whole = len(text) > 2 and text[0] == text[-1] == "$"
    if not whole and text.count("$") > 1:
        raise ValueError(f"« {text} » mêle texte et formule : écrivez tout entre dollars, ou rien.")
    return whole


def typeset(texts: Iterable[str]) -> dict[str, Any]:
    """Lay out the formulas among `texts`, in thousandths of an em, y pointing up.

    Each formula has its box (left, bottom, right, top) and its marks (outline, x, y, scale).
    """
    font = FontProperties(family="serif", math_fontfamily="cm")
    factor = EM / text_to_path.FONT_SCALE
    outlines: dict[str, int] = {}
    formulas = {}
    for text in sorted(set(filter(is_formula, texts))):
        try:
            placed, glyphs, rules = text_to_path.get_glyphs_mathtext(font, text)
        except ValueError:
            raise ValueError(f"La formule {text} ne se compose pas : vérifiez son LaTeX.") from None
        pieces: list[Any] = [(glyphs[name], x, y, scale) for name, x, y, scale in placed]
        pieces += [(rule, 0, 0, 1) for rule in rules]
        marks, corners = [], [np.zeros((1, 2))]
        for (vertices, codes), x, y, scale in pieces:
            if len(vertices):
                outline = Path(np.array(vertices) * factor, codes)
                index = outlines.setdefault(_svg_path(outline), len(outlines))
                marks.append([index, round(x * factor), round(y * factor), round(scale, 3)])
                inked = factor * np.array(vertices)[np.array(codes) != Path.CLOSEPOLY]
                corners.append(inked * scale + (x * factor, y * factor))
        points = np.concatenate(corners)
        formulas[text] = {"box": [round(c) for c in (*points.min(0), *points.max(0))], "marks": marks}
    return {"outlines": list(outlines), "formulas": formulas}


def _svg_path(outline: Path) -> str:
    return "".join(
        COMMANDS[code] + " ".join(str(round(c)) for c in points) if code in COMMANDS else "Z"
        for points, code in outline.iter_segments(simplify=False)
    )
