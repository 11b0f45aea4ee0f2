"""`plot`, and the chart that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import french
from ..paper import Printable
from ._curves import USAGE, Curve, Mark, read_curves, read_marks
from ._html import markup, spoken
from ._layout import Layout, curve_stroke, mark_stroke, note, summary
from ._scales import Scale, fitted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OPTIONS = ("x", "y", "title", "log", "equal", "xlim", "ylim", "xticks", "yticks", "horizontal", "vertical")
MISTAKEN = {"xlabel": 'x="…"', "ylabel": 'y="…"', "label": 'plot(t, x, "nom")', "titre": 'title="…"'}
MARGIN = 0.05
FLATTEST, TALLEST = 3.0, 0.8  # width over height, with equal scales
MOST_DESCRIBED = 8


def plot(
    *curves: Any,
    x: str = "",
    y: str = "",
    title: str = "",
    log: str = "",
    equal: bool = False,
    xlim: Any = (None, None),
    ylim: Any = (None, None),
    xticks: Any = None,
    yticks: Any = None,
    horizontal: Any = (),
    vertical: Any = (),
    **unknown: Any,
) -> "Chart":
    """A chart, which shows when it ends a cell or is given to `display`.

    A curve is (abscissae, ordinates, name, style), of which the last two may be left out; a single curve
    needs no brackets. A style is made of words, such as "-- rouge" or "o". docs/library.md lists the options.

    >>> t = np.linspace(0, 1, 50)
    >>> plot((t, t**2, "exacte"), (t[::7], t[::7] ** 2, "mesures", "o"), x="Temps (s)", title="Chute")
    <Graphique : Chute>
    """
    _check_options(unknown, log, x=x, y=y, title=title)
    lines, marks = read_curves(curves), read_marks(horizontal=horizontal, vertical=vertical)
    tight = not equal and all(not line.pen.dot and _goes_one_way(line) for line in lines)
    across = fitted("x", _values("x", lines, marks), "x" in log, xlim, xticks, 0 if tight else MARGIN)
    up = fitted("y", _values("y", lines, marks, across), "y" in log, ylim, yticks, MARGIN)
    if equal:
        across, up = across.widened(TALLEST * up.length), up.widened(across.length / FLATTEST)
    notes = list(dict.fromkeys(filter(None, (note(line, across, up) for line in lines))))[:MOST_DESCRIBED]
    heading = [title or "Graphique", x and f"En abscisse : {x}", y and f"En ordonnée : {y}"]
    sentences = [*(f"{text}." for text in heading if text), *map(summary, lines[:MOST_DESCRIBED])]
    named: list[Curve | Mark] = [*lines, *marks]
    layout = Layout(
        title=title,
        names=(x, y),
        ticks=(across.ticks(), up.ticks(4 if equal and across.length > 2 * up.length else 7)),
        ratio=across.length / up.length if equal else None,
        strokes=[*(mark_stroke(m, across, up) for m in marks), *(curve_stroke(c, across, up) for c in lines)],
        legend=[(each.name, each.pen) for each in named if each.name],
        notes=notes,
        description=" ".join(map(spoken, filter(None, sentences))),
        rules=across.rules(),
    )
    return Chart(layout, markup(layout))


def stacked(first: "Chart", *others: "Chart") -> "Chart":
    """One chart under the other, with their frames in line. The first one's legend is not repeated."""
    below = [
        replace(each.layout, legend=[key for key in each.layout.legend if key not in first.layout.legend])
        for each in others
    ]
    return Chart(first.layout, markup(first.layout, *below), below)


@dataclass(frozen=True, repr=False)
class Chart(Printable):
    layout: Layout
    html: str
    below: Sequence[Layout] = ()

    @property
    def figure(self) -> "Figure":
        """As a Matplotlib figure, whose `savefig` writes PDF and PNG."""
        from ._printed import printed

        return printed(self.layout, *self.below)

    def __repr__(self) -> str:
        return f"<Graphique : {self.layout.title}>" if self.layout.title else "<Graphique>"

    def _repr_html_(self) -> str:
        return self.html


def _check_options(unknown: dict[str, Any], log: Any, **texts: Any) -> None:
    for option in unknown:
        if option in MISTAKEN:
            raise TypeError(f"plot n'a pas d'option {option} : écrivez {MISTAKEN[option]}.")
        raise TypeError(french.unknown("Option de plot", option, OPTIONS))
    for option, text in texts.items():
        if not isinstance(text, str):
            raise TypeError(f'{option} attend un texte, comme "Temps (s)". Pour les valeurs, {USAGE}.')
    if log not in ("", "x", "y", "xy"):
        raise ValueError(f'log vaut {log!r} : nommez les axes logarithmiques, par "x", "y" ou "xy".')


def _goes_one_way(curve: Curve) -> bool:
    return not (curve.x[1:] < curve.x[:-1]).any()


def _values(axis: str, curves: Sequence[Curve], marks: Sequence[Mark], x: Scale | None = None) -> list[Any]:
    """What an axis must show. Ordinates count only where their abscissa is in view."""
    values: list[Any] = [(mark.low, mark.high) for mark in marks if mark.axis == axis]
    for curve in curves:
        if x is None:
            values.append(curve.x)
            continue
        share = x.share(curve.x)
        seen = abs(share - 0.5) <= 0.5 + 1e-9
        # A segment that enters the view must fit too.
        entering = (np.minimum(share[1:], share[:-1]) < 1) & (np.maximum(share[1:], share[:-1]) > 0)
        seen[1:] |= entering
        seen[:-1] |= entering
        values.append(curve.y[seen])
    return values
