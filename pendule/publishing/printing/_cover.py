"""The picture of the cover: a double pendulum under a stroboscope, and the path of its end."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pendulum_lib import systems
from pendulum_lib.widgets.style import COLORS

SECONDS = 11.0
FLASHES = 26


def draw_cover(file: Path) -> None:
    pendulum = systems.double_pendulum(m1=1.5, r1=1, r2=1, theta1_0=2.0, theta2_0=2.6, p1_0=0, p2_0=0)
    run = pendulum.simulate(np.linspace(0, SECONDS, 2200))
    elbow = -1j * np.exp(1j * run["theta1"])
    end = elbow - 1j * np.exp(1j * run["theta2"])

    ax = Figure(figsize=(6, 5.4)).add_axes((0, 0, 1, 1), xlim=(-2.15, 2.15), ylim=(-2.15, 1.72))
    ax.set_axis_off()
    ax.plot(end.real, end.imag, color=COLORS["solid2"], linewidth=0.6, alpha=0.55)
    for flash in reversed(range(FLASHES)):
        a, b = elbow[6 * flash], end[6 * flash]
        alpha, width = (0.3 * (1 - flash / FLASHES) + 0.06, 1.5) if flash else (1, 4)
        for start, tip, color in ((a, b, COLORS["solid2"]), (0j, a, COLORS["solid1"])):
            ax.plot([start.real, tip.real], [start.imag, tip.imag], color=color, alpha=alpha, lw=width)
            ax.plot(tip.real, tip.imag, "o", color=color, alpha=alpha, ms=5 * width, mew=0)
    ax.plot(0, 0, "o", color=COLORS["ink"], mfc=COLORS["paper"], ms=11, mew=2)
    ax.figure.savefig(file)  # type: ignore[union-attr]
