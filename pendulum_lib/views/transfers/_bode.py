"""The Bode plot: gain above phase, each with its asymptotes."""

import math
from typing import Any

import numpy as np

from ... import french
from ...bondgraph.transfer import Transfer
from ...mechanics.printing import symbol_tex
from ...plotting import Chart, plot, stacked

POINTS = 400
MOST_CORNERS = 6  # beyond, the asymptotes are a staircase that says nothing
NEAR = 0.01  # the axis of the gain ignores what comes this close to an undamped root


def bode(transfer: Transfer, ends: tuple[float, float] | None = None) -> Chart:
    roots = np.concatenate([transfer.zeros, transfer.poles])
    if transfer.gain == 0:
        raise ValueError(
            f"{transfer.output} ne dépend pas de {transfer.input} : la fonction de transfert est nulle, "
            "et n'a pas de diagramme de Bode. Choisissez une autre entrée ou une autre sortie."
        )
    low, high = _range(transfer, abs(roots[roots != 0])) if ends is None else _checked(ends)
    omega = _samples(roots[roots.imag > 0], low, high)
    gain, phase = transfer.response(omega)
    gains: list[Any] = [(omega, gain, "courbe réelle", "bleu")]
    phases: list[Any] = [(omega, phase, "", "bleu")]
    if 0 < len(corners := np.unique(abs(roots[roots != 0]))) <= MOST_CORNERS:
        sides = np.sort([low, high, *np.outer(corners, (1 - 1e-9, 1 + 1e-9)).ravel().clip(low, high)])
        straight, steps = _asymptotes(transfer, sides)
        gains.insert(0, (sides, straight, "asymptotes", "-- orange"))
        phases.insert(0, (sides, steps, "", "-- orange"))
    undamped = roots.imag[(roots.real == 0) & (roots.imag > 0)]
    finite = gain[(abs(omega[:, None] / undamped - 1) >= NEAR).all(axis=1)]
    decibels = _ticks(np.r_[finite, gains[0][1] if len(gains) > 1 else []], (5, 10, 20, 40), 20)
    degrees = _ticks(np.concatenate([curve[1] for curve in phases]), (45, 90), 90)
    axis: dict[str, Any] = {"log": "x", "xlim": (low, high)}
    return stacked(
        plot(gains, y="Gain (dB)", title=_title(transfer), **axis, **decibels),
        plot(phases, y="Phase (°)", x=r"Pulsation $\omega$ (rad/s)", **axis, **degrees),
    )


def _title(transfer: Transfer) -> str:
    source, result = (
        f"${symbol_tex(name)}$" if name.isidentifier() and name.isascii() and name[0] != "_" else name
        for name in (transfer.input, transfer.output)
    )
    return f"Diagramme de Bode, de {source} à {result}"


def _range(transfer: Transfer, corners: Any) -> tuple[float, float]:
    """Whole decades, one at least on each side of the corners. With none, around the gain of 0 dB."""
    if not len(corners):
        crossing = transfer.response(1)[0] / 20 / transfer.integrators if transfer.integrators else 0
        corners = 10.0 ** np.clip([crossing - 1, crossing + 1], -100, 100)
    low, high = np.log10([corners.min(), corners.max()]).round(9)
    return 10.0 ** math.floor(low - 1), 10.0 ** math.ceil(high + 1)


def _checked(ends: Any) -> tuple[float, float]:
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not 0 < low < high < math.inf:
        given = french.typeset(f"{ends!r:.50}")
        raise ValueError(f"omega vaut {given} : donnez deux pulsations croissantes, comme (0.1, 1000).")
    return low, high


def _samples(resonances: Any, low: float, high: float) -> Any:
    """Evenly spread, and ever closer around each resonance, down to a small part of its width."""
    omega = [np.geomspace(low, high, POINTS)]
    for root in resonances:
        width = abs(root.real / root.imag)
        offsets = np.geomspace(min(width / 20 or 1e-9, 0.2), 0.2, 30)
        omega += [root.imag * (1 + offsets), root.imag * (1 - offsets), np.full(int(width > 0), root.imag)]
    merged = np.unique(np.concatenate(omega))
    undamped = resonances.imag[resonances.real == 0]
    is_finite = (abs(merged[:, None] / undamped - 1) > 1e-10).all(axis=1)
    return merged[is_finite & (low <= merged) & (merged <= high)]


def _asymptotes(transfer: Transfer, omega: Any) -> tuple[Any, Any]:
    """Each root counts for nothing below its corner, and for 20 dB a decade and 90° above."""
    bare = Transfer(
        "", "", transfer.gain, transfer.integrators, transfer.numerator[:1], transfer.numerator[:1]
    )
    gain, phase = bare.response(omega)
    for sign, side in ((1, transfer.zeros), (-1, transfer.poles)):
        for root in side[side != 0]:
            gain = gain + sign * 20 * np.log10(np.maximum(1, omega / abs(root)))
            phase = phase + sign * (-90 if root.real > 0 else 90) * (omega > abs(root))
    return gain, phase


def _ticks(values: Any, steps: tuple[int, ...], least: float) -> dict[str, Any]:
    """Limits and graduations on multiples of 20 dB or of 90°, or of a simple part of them."""
    low, high = values.min(), values.max()
    spare = max(0, least - (high - low)) / 2
    low, high = low - spare, high + spare
    step = next((step for step in steps if high - low <= 6 * step), 0)
    step = step or steps[-1] * math.ceil((high - low) / steps[-1] / 6)
    margin = (high - low) / 15
    ticks = step * np.arange(math.floor(low / step), math.ceil(high / step) + 1)
    return {"ylim": (low - margin, high + margin), "yticks": ticks}
