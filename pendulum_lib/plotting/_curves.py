"""Read what `plot` is given: curves, their styles, and marks across the chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from .. import french

Array = np.ndarray[Any, np.dtype[np.float64]]

COLORS = {
    "bleu": "solid1",
    "orange": "solid2",
    "vert": "motion",
    "violet": "energy",
    "rouge": "force",
    "brun": "solid3",
    "noir": "ink",
    "gris": "muted",
}
IN_TURN = list(COLORS.values())[:6]
DASHES = {"-": (), "--": (6, 5), ":": (0.5, 4), "-.": (8, 4, 0.5, 4)}  # pixels
STYLES: dict[str, dict[str, Any]] = {
    **{word: {"dashes": dashes} for word, dashes in DASHES.items()},
    "o": {"width": 0, "dot": 7},
    ".": {"width": 0, "dot": 3},
    "o-": {"dot": 7},
    "croix": {"width": 0, "dot": 10, "shape": "cross"},
    "rond": {"width": 0, "dot": 11, "shape": "ring"},
    "fin": {"width": 0.7},
    "épais": {"width": 3.5},
    "plein": {"filled": True},
    **{word: {"color": role} for word, role in COLORS.items()},
    **{str(rank): {"color": role} for rank, role in enumerate(IN_TURN, 1)},
}
MOST_CURVES = 200
USAGE = 'écrivez plot(t, x), ou plot((t, x, "Euler"), (t, y, "RK4")) pour plusieurs courbes'


@dataclass(frozen=True)
class Pen:
    """`width` is that of the line, and `dot` the diameter of the points, in pixels. Either may be 0."""

    color: str
    width: float = 2
    dashes: Sequence[float] = ()
    dot: float = 0
    filled: bool = False
    shape: str = "disc"


@dataclass(frozen=True, eq=False)
class Curve:
    x: Array
    y: Array
    name: str
    pen: Pen


@dataclass(frozen=True)
class Mark:
    """A line across the chart, at a value of the `axis` "x" or "y"; a band if `low` and `high` differ."""

    axis: str
    low: float
    high: float
    name: str
    pen: Pen


def read_curves(given: Sequence[Any]) -> list[Curve]:
    if len(given) == 1 and isinstance(given[0], list) and all(map(_is_curve, given[0])):
        given = given[0]
    elif given and not _is_curve(given[0]) and not all(isinstance(each, tuple) for each in given):
        given = [given]
    elif len(given) == 2 and not any(map(_is_curve, given)):
        given = [given]  # two tuples of numbers
    rows = [row for each in given for row in _rows(each)]
    if len(rows) > MOST_CURVES:
        raise ValueError(f"plot a reçu {len(rows)} courbes : donnez-en {MOST_CURVES} au plus.")
    colors = cycle(IN_TURN)
    return [
        Curve(x, y, name, Pen(**style) if "color" in style else Pen(next(colors), **style))
        for x, y, name, style in rows
    ]


def _is_curve(given: Any) -> bool:
    """As opposed to a sequence of numbers."""
    return isinstance(given, tuple | list) and any(hasattr(item, "__len__") for item in given[:4])


def _rows(given: Any) -> list[tuple[Array, Array, str, dict[str, Any]]]:
    """One curve, or one for each column of a table of ordinates."""
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= 4:
        raise TypeError(f"Une courbe demande des abscisses et des ordonnées : {USAGE}.")
    names, style = (*given[2:], "", "")[:2]
    if not isinstance(style, str) or not (
        isinstance(names, str) or (isinstance(names, tuple | list) and all(isinstance(n, str) for n in names))
    ):
        raise TypeError(f"Après les ordonnées viennent le nom et le style, entre guillemets : {USAGE}.")
    if isinstance(names, str) and not style and names in (*DASHES, "o", ".", "o-"):
        names, style = "", names
    of = f" de « {names} »" if names and isinstance(names, str) else ""
    x, y = numbers(given[0], f"Les abscisses{of}"), numbers(given[1], f"Les ordonnées{of}")
    x, columns = _paired(x, y, of)
    if isinstance(names, str):
        several = names and len(columns) > 1
        names = [f"{names} [{rank}]" if several else names for rank in range(len(columns))]
    if len(names) != len(columns):
        raise ValueError(f"Il y a {len(names)} noms pour {len(columns)} courbes : donnez un nom par courbe.")
    look = _style(style)
    look |= STYLES["o"] if len(x) == 1 and "shape" not in look else {}
    return [(x, column, name, look) for column, name in zip(columns, names, strict=True)]


def _paired(x: Array, y: Array, of: str) -> tuple[Array, Array]:
    """The abscissae, and a row of ordinates for each curve."""
    shapes = f"Les abscisses{of} ont la forme {x.shape} et les ordonnées {y.shape}"
    x = np.atleast_1d(x.squeeze())
    if x.ndim == 1 and y.ndim == 0:
        return x, np.full((1, len(x)), y)
    if x.ndim == 1 and y.ndim <= 2 and len(x) in y.shape:
        return x, np.atleast_2d(y.T if len(y) == len(x) else y)
    raise ValueError(f"{shapes} : donnez une liste d'abscisses, et une ordonnée pour chacune.")


def _style(words: str) -> dict[str, Any]:
    style: dict[str, Any] = {}
    for word in words.split():
        if word not in STYLES:
            raise ValueError(french.unknown("Style de courbe", word, STYLES))
        style |= STYLES[word]
    return style


def numbers(given: Any, what: str) -> Array:
    """A copy, so that a chart does not change with the array that it was made from."""
    try:
        array = np.asanyarray(given)
        if array.dtype.kind == "c":
            remedy = "tracez la partie réelle (z.real) ou le module (abs(z)) de ces complexes"
        elif array.dtype.kind == "O" and any(item is None for item in array.flat):
            remedy = "None vient souvent d'une fonction à laquelle manque son return"
        elif array.dtype.kind in "biufO":
            return np.array(array.astype(float).filled(np.nan) if hasattr(array, "mask") else array, float)
        else:
            remedy = "donnez des nombres, sans guillemets"
    except (TypeError, ValueError, OverflowError):
        remedy = "donnez un tableau de nombres, après avoir remplacé chaque symbole par sa valeur"
    raise TypeError(f"{what} ne sont pas des nombres réels ({given!r:.50}) : {remedy}.")


def read_marks(**options: Any) -> list[Mark]:
    """From `horizontal` and `vertical`: a value, a list of values, or a value or a band by name."""
    marks, dashes = [], cycle(list(DASHES.values())[1:])
    for option, given in options.items():
        what, axis = f"Les valeurs de {option}", "y" if option == "horizontal" else "x"
        if isinstance(given, Mapping):
            named = [(str(name), numbers(value, what).ravel()) for name, value in given.items()]
        else:
            named = [("", value) for value in numbers(given, what).reshape(-1, 1)]
        for name, ends in named:
            if len(ends) not in (1, 2):
                raise ValueError(f"{option} a {len(ends)} valeurs pour « {name} » : donnez-en une ou deux.")
            if len(ends) == 2:
                pen = Pen("muted", 0, filled=True)
            else:
                pen = Pen("ink", 1.3, next(dashes)) if name else Pen("muted", 1.2)
            marks.append(Mark(axis, ends.min(), ends.max(), name, pen))
    return marks
