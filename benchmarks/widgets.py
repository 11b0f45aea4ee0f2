"""From a slider to the picture, for every widget of the built book, and for `ipywidgets.interact`.

A move is timed in Chromium, from the input event to the end of the frame that shows it, canvases rasterised.
Moves are made at the start of a frame, as the browser delivers a real one. Curves that are not finished by
then grow over the next frames: the time to the whole motion is given too.
"""

import io
import os
import re
import shutil
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from pendulum_lib import systems

SITE = Path(__file__).parents[1] / "_build" / "html"
FRAME = 1000 / 60
MOVES = 40
COMPARED = "lagrangien"
MEASURE = """async (player, moves) => {
    const app = player.querySelector(".pl-app");
    const sliders = [...player.querySelectorAll('input[type="range"][name]:enabled')];
    const frame = () => new Promise(requestAnimationFrame);
    const painted = () => new Promise((done) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = done;
        port2.postMessage(0);
    });
    // The player's own request is taken, and run in the very frame of the move.
    const request = window.requestAnimationFrame;
    const times = [];
    for (let i = 0; i < moves; i++) {
        await frame();
        const slider = sliders[i % sliders.length];
        const [min, max, step] = [slider.min, slider.max, slider.step || 1].map(Number);
        const home = slider.valueAsNumber;
        const shift = Math.max(step, (max - min) * 0.02 * (1 + (i % 5))) * (home - min < max - home ? 1 : -1);
        let redraw;
        window.requestAnimationFrame = (callback) => (redraw = callback);
        const start = performance.now();
        slider.value = home + shift;
        slider.dispatchEvent(new Event("input"));
        window.requestAnimationFrame = request;
        redraw?.(start);
        await painted();
        const shown = performance.now() - start;
        while (app.ariaBusy === "true") await frame().then(painted);
        if (redraw) times.push([shown, performance.now() - start]);
        slider.value = home;
        slider.dispatchEvent(new Event("input"));
        do await frame().then(painted);
        while (app.ariaBusy === "true");
    }
    return times;
}"""


def in_browser() -> dict[str, Any]:
    """For each widget, the milliseconds of each move: to the redraw, and to the whole motion."""
    times = {}
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium"))), None)
        page = playwright.chromium.launch(executable_path=program).new_page(reduced_motion="reduce")
        for file in sorted(SITE.glob("book/**/*.html")):
            if names := re.findall(r'data-player="([\w-]+)"', file.read_text(encoding="utf-8")):
                page.goto(file.as_uri())
                page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
            for name in names:
                player = page.locator(f'css:light=[data-player="{name}"]')
                player.locator(".pl-stage").scroll_into_view_if_needed()
                page.wait_for_timeout(300)
                times[f"{file.stem}#{name}"] = np.array(player.evaluate(MEASURE, MOVES))
    return times


def with_interact() -> float:
    """The kernel's share alone, for the same drawings: the trip to the browser and back is left out."""
    os.environ["MPLBACKEND"] = "agg"
    import ipywidgets
    from matplotlib import pyplot as plt
    from scipy.integrate import solve_ivp
    from simulation import rates

    values = dict(systems.double_pendulum().values)
    times = np.linspace(0, 20, 2001)

    def draw(theta1_0: float) -> None:
        start = [theta1_0, values["theta2_0"], values["p1_0"], values["p2_0"]]
        options: dict[str, Any] = {"t_eval": times, "rtol": 1e-11, "atol": 1e-11}
        y = solve_ivp(lambda _, y: rates(values, y.tolist()), (0, 20), start, "DOP853", **options).y
        w1, w2, _, _ = rates(values, y, np)
        figure, axes = plt.subplot_mosaic("ab;ac", figsize=(8, 4))
        arms = np.array([0, values["r1"], values["r2"]]) * np.exp(1j * np.array([0, *start[:2]]))
        axes["a"].plot(arms.cumsum().imag, -arms.cumsum().real, "o-")
        axes["b"].plot(times, y[0], times, y[1])
        kinetic = (y[2] * w1 + y[3] * w2) / 2
        axes["c"].plot(times, kinetic, times, kinetic[0] - kinetic)
        figure.savefig(io.BytesIO(), format="png")
        plt.close(figure)

    slider, seconds = ipywidgets.interactive(draw, theta1_0=(1.0, 2.0, 0.01)).children[0], []
    # Outside a notebook, `interact` clears the terminal's line.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        for value in np.linspace(1.6, 2, MOVES):
            start = time.perf_counter()
            slider.value = value
            seconds.append(time.perf_counter() - start)
    return 1000 * float(np.median(seconds))


if __name__ == "__main__":
    widgets = in_browser()
    print(f"{'Milliseconds':50} median    95 %   whole motion")
    figures = {name: (*np.percentile(t[:, 0], [50, 95]), np.median(t[:, 1])) for name, t in widgets.items()}
    for name, (median, late, whole) in sorted(figures.items(), key=lambda item: item[1]):
        verdict = "" if median <= FRAME and late <= 2 * FRAME else "  too slow"
        print(f"{name:50}{median:7.1f} {late:7.1f} {whole:10.0f}{verdict}")
    peer, (median, _, whole) = with_interact(), next(v for k, v in figures.items() if k.startswith(COMPARED))
    ratios = f"×{peer / median:.1f} the redraw, ×{peer / whole:.1f} the whole motion"
    print(f"ipywidgets.interact: {peer:.0f} ms, {ratios}")
