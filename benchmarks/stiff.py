"""Stiff systems by the default method, beside SciPy's LSODA on equations written by hand.

LSODA takes the loosest tolerance that is as accurate as we are, or else its tightest. The reference is
SciPy's Radau at 1e-13. Times are of the processor, the best of several runs. Then the player follows the
motor, in Chromium.
"""

import shutil
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from playwright.sync_api import sync_playwright
from scipy.integrate import solve_ivp

from pendulum_lib import play, systems
from pendulum_lib.simulation import Mode, State, System
from pendulum_lib.widgets.bundle import HERE, linked

MOTOR = systems.dc_motor(L=1e-6)
VALUES = dict(MOTOR.values)
PLAY = """([described, duration]) => {
    const spec = $player_compile.compile(described);
    const start = performance.now();
    const parameters = spec.parameters.map(({ value }) => value);
    const motion = new $player_trajectory.Trajectory(spec, parameters, "adaptive");
    motion.work(Infinity);
    if (motion.end < duration) throw new Error(motion.ending);
    return performance.now() - start;
}"""


def motor(_: float, y: Any) -> list[float]:
    v = VALUES
    current, speed = y[0] / v["L"], y[1] / v["J"]
    torque = v["k"] * current - v["b"] * speed - v["m"] * v["g"] * v["r"]
    share = v["J"] / (v["J"] + v["m"] * v["r"] ** 2)
    return [v["U"] - v["R"] * current - v["k"] * speed, share * torque, v["r"] * speed]


def van_der_pol(_: float, y: Any) -> list[Any]:
    return [y[1], 1000 * (1 - y[0] ** 2) * y[1] - y[0]]


def robertson(_: float, y: Any) -> list[Any]:
    slow, back, fast = 0.04 * y[0], 1e4 * y[1] * y[2], 3e7 * y[1] ** 2
    return [back - slow, slow - back - fast, fast]


def declared(rates: Callable[[float, Any], list[Any]], start: list[float]) -> System:
    y = sp.symbols(f"y:{len(start)}")
    states = [State(symbol, "état", "", value) for symbol, value in zip(y, start, strict=True)]
    return System(name="stiff", title="", states=states, modes=[Mode(dict(zip(y, rates(0, y), strict=True)))])


def best(work: Callable[[], Any], runs: int = 7) -> float:
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def compare(name: str, system: System, rates: Callable[[float, Any], list[Any]], duration: float) -> None:
    times, names = np.linspace(0, duration, 1001), [state.name for state in system.states]

    def ours() -> Any:
        run = system.simulate(times)
        return np.array([run[each] for each in names])

    motion = ours()
    sizes = abs(motion).max(axis=1)

    def scipy(method: Any, tolerance: float) -> Any:
        options: dict[str, Any] = {"t_eval": times, "rtol": tolerance, "atol": tolerance * sizes}
        return solve_ivp(rates, (0, duration), motion[:, 0], method, **options).y

    reference = scipy("Radau", 1e-13)

    def error(y: Any) -> float:
        return float((abs(y - reference).max(axis=1) / sizes).max())

    tolerances = 10.0 ** -np.arange(9, 14, 0.5)
    tolerance = next(
        (each for each in tolerances if error(scipy("LSODA", each)) <= error(motion)), tolerances[-1]
    )
    seconds, peer = best(ours), best(lambda: scipy("LSODA", tolerance))
    print(
        f"{name:20}{seconds:8.4f} s, error {error(motion):.0e};  LSODA at {tolerance:.0e}: {peer:.4f} s, "
        f"error {error(scipy('LSODA', tolerance)):.0e};  ours takes ×{seconds / peer:.2f}"
    )


def in_the_player(duration: float = 10) -> None:
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium"))), None)
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.add_script_tag(content=linked(HERE / "js/player/player.js"))
        milliseconds = page.evaluate(PLAY, [play(MOTOR, duration=duration)._spec, duration])
    print(f"The player computes {duration:g} s of the motor in {milliseconds:.0f} ms, at its first run")


if __name__ == "__main__":
    compare("Motor, L = 1 µH", MOTOR, motor, 1)
    compare("Van der Pol, 1000", declared(van_der_pol, [2, 0]), van_der_pol, 2000)
    compare("Robertson", declared(robertson, [1, 0, 0]), robertson, 1e4)
    in_the_player()
