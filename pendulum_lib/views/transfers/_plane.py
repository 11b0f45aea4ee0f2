"""Poles and zeros in the complex plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...plotting import Chart, plot, stacked

BLURRED = 0.05  # of the largest root: smaller ones cannot be told from the origin
MOST_VIEWS = 3


def pole_map(poles: Any, zeros: Any = ()) -> Chart:
    """Roots that are too small to be seen beside the others get a closer view underneath."""
    poles, zeros = np.asarray(poles, complex), np.asarray(zeros, complex)
    reaches: list[float] = []
    for size in sorted(abs(np.concatenate([poles, zeros])), reverse=True):
        if size and (not reaches or size < BLURRED * reaches[-1]):
            reaches.append(size)
    # The slowest roots shape the response, so they always have their view.
    reaches = reaches[:1] + reaches[1:][1 - MOST_VIEWS :] or [1]
    titles = ["Pôles et zéros" if len(zeros) else "Pôles", *["Plus près de l'origine"] * (len(reaches) - 1)]
    views = [
        _view(poles[abs(poles) <= reach], zeros[abs(zeros) <= reach], reach, title)
        for reach, title in zip(reaches, titles, strict=True)
    ]
    return views[0] if len(views) == 1 else stacked(*views)


def _view(poles: Any, zeros: Any, reach: float, title: str) -> Chart:
    roots = np.concatenate([poles, zeros, [0]])
    top = max(1.2 * roots.imag.max(), 0.3 * reach)
    left, right = roots.real.min() - 0.15 * reach, roots.real.max() + 0.3 * reach
    spare = max(0, 4 * top - (right - left))
    left, right = left - 0.7 * spare, right + 0.3 * spare
    top = max(top, (right - left) / 5.8)
    points: Sequence[tuple[Any, str, str]] = ((zeros, "zéros", "rond vert"), (poles, "pôles", "croix rouge"))
    return plot(
        ([left, right, np.nan, 0, 0], [0, 0, np.nan, -top, top], "", "gris fin"),
        *((each.real, each.imag, name, style) for each, name, style in points if len(each)),
        x="Partie réelle (1/s)",
        y="Partie imaginaire (rad/s)",
        title=title,
        equal=True,
        xlim=(left, right),
        ylim=(-top, top),
        vertical={"instable": (0, right)},
    )
