"""Motions that a plain integrator gets wrong, each with its closed form, for Python and the browser."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from math import atan, cos, exp, log, pi, sin, sqrt, tan

import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.linalg import expm
from scipy.optimize import brentq

from pendulum_lib.simulation import Event, Linear, Mode, Output, Parameter, State, System, t

x, y, v, w, a, F = sp.symbols("x y v w a F")


@dataclass
class Case:
    """At the time `end`, the quantities `expected`; or else the time of the stop. The parameter a is 1."""

    rates: dict
    end: float
    expected: dict = field(default_factory=dict)
    start: dict = field(default_factory=dict)
    guard: sp.Expr | None = None
    direction: int = 0
    stop: float | None = None
    more: dict = field(default_factory=dict)

    @cached_property
    def system(self):
        events = [] if self.guard is None else [Event("stop", self.guard, self.direction, stops=True)]
        return system_of(self.rates, self.start, events, **self.more)


def system_of(rates, start=None, events=(), **more):
    return System(
        name="hard",
        title="Essai",
        parameters=[Parameter(a, "réglage", "", 1, (0, 2))],
        states=[State(state, "état", "", (start or {}).get(state, 0)) for state in rates],
        modes=[Mode(rates, events=events)],
        **more,
    )


def struck(force, expected):
    """x'' + x = force, from rest."""
    return Case({x: v, v: force - x}, 10, {"x": expected})


def convolved(force, centre, width):
    """Duhamel's integral, for a pulse that is nothing beyond `width`."""
    pulse = sp.lambdify(t, force)
    span = (centre - width, centre + width)
    return struck(force, quad(lambda s: sin(10 - s) * pulse(s), *span, epsabs=0, epsrel=1e-12, limit=200)[0])


def gaussian(sigma):
    force = sp.exp(-((t - 5) ** 2) / (2 * sigma**2)) / (sigma * sqrt(2 * pi))
    return struck(force, sin(5) * exp(-(sigma**2) / 2))


def chopped(wave):
    """v' = U − v for twenty periods of 0.1 s, U being 1 in the first tenth of each."""
    return Case({v: wave - v}, 2, {"v": (exp(-0.09) - exp(-0.1)) * (1 - exp(-2)) / (1 - exp(-0.1))})


def motor(inductance):
    """12 V on 1 Ω, with k = 0.05 N·m/A, J = 1e-3 kg·m² and f = 1e-4 N·m·s."""
    matrix = sp.Matrix([[-1 / inductance, -0.05 / inductance], [50, -0.1]])
    rates = matrix * sp.Matrix([x, w]) + sp.Matrix([12 / inductance, 0])
    steady = np.array([1.2, 600]) / 2.6
    # The slow root, taken from the product of the two so that nothing cancels.
    half, product = (1 / inductance + 0.1) / 2, 2.6 / inductance
    fast = -half - sqrt(half**2 - product)
    slow = product / fast
    speed = steady[1] * (1 - fast * exp(slow) / (fast - slow))
    return Case(dict(zip((x, w), rates, strict=True)), 1, {"w": speed})


def on_a_plane(push, end, expected, start=None, slip=(v, w)):
    """Dry friction of 2 m/s², against the speed of slip."""
    rubs = [-2 * each / sp.sqrt(slip[0] ** 2 + slip[1] ** 2) for each in slip]
    rates = {x: v, y: w, v: push[0] + F, w: push[1] + rubs[1]}
    return Case(rates, end, expected, start or {}, more={"outputs": [Output(F, "frottement", "N", rubs[0])]})


def stops(rates, guard, stop, **more):
    return Case(rates, 10, guard=guard, stop=stop, **more)


BOX = cos(4) - cos(5)
# ∫ x dt over one swing from 1, which ends at −1/3; the next is −1/3 as large and √3 as quick.
TWISTED = (4 / 3 - 4 / 27) / (1 + 3**-1.5)
FRICTION = -0.15 * sp.sign(v)
PWM_MATRIX = np.array([[-1e6, -5e4, 1.2e7], [50, -0.1, 0], [0, 0, 0]])
PWM_PERIOD = expm(PWM_MATRIX * [1, 1, 0] * 0.007) @ expm(PWM_MATRIX * 0.003)

CASES = {
    "pulse by Piecewise": struck(sp.Piecewise((1, (t > 5) & (t < 6)), (0, True)), BOX),
    "pulse by Heaviside": struck(sp.Heaviside(t - 5) - sp.Heaviside(t - 6), BOX),
    "pulse by sign": struck((sp.sign(t - 5) - sp.sign(t - 6)) / 2, BOX),
    "pulse by Abs": struck(sp.Piecewise((1, abs(t - 5.5) < 0.5), (0, True)), BOX),
    "pulse by a parabola": struck(sp.Heaviside(1e-6 - (t - 5) ** 2), 2 * sin(5) * sin(1e-3)),
    "triangular pulse": struck(sp.Max(0, 1 - 100 * abs(t - 5)), 400 * sin(5) * sin(0.005) ** 2),
    "Gaussian": gaussian(0.1),
    "narrow Gaussian": gaussian(1e-4),
    "pulse by tanh": convolved(sp.tanh(500 * (t - 5)) - sp.tanh(500 * (t - 5.02)), 5, 0.1),
    "pulse by cosh": convolved(1 / sp.cosh(50 * (t - 5)) ** 2, 5, 0.5),
    "pulse by a power of two": convolved(2 ** (-1e4 * (t - 5) ** 2), 5, 0.1),
    "flat-topped pulse": convolved(1 / (1 + (100 * (t - 5)) ** 20), 5, 0.1),
    "train of Gaussians": Case(
        {x: sp.exp(-1e4 * sp.cos(t) ** 2)},
        3 * pi,
        {"x": 3 * quad(lambda s: exp(-1e4 * sin(s) ** 2), -0.1, 0.1)[0]},
    ),
    "high power of a sine": Case(
        {x: sp.sin(t) ** 2000}, pi, {"x": float(sp.pi * sp.binomial(2000, 1000) / 4**1000)}
    ),
    "square wave by Mod": chopped(sp.Piecewise((1, sp.Mod(t, 0.1) < 0.01), (0, True))),
    "square wave by floor": chopped(sp.floor(10 * t) - sp.floor(10 * t - 0.1)),
    "square wave by a cosine": chopped(sp.Heaviside(sp.cos(20 * sp.pi * (t - 0.005)) - cos(pi / 10))),
    "square wave always on": Case({x: sp.Piecewise((1, sp.Mod(t, 0.1) < a / 10), (0, True))}, 2, {"x": 2}),
    "sawtooth by atan2": Case({x: sp.atan2(sp.sin(t), sp.cos(t))}, 4 * pi + 1, {"x": 0.5}),
    "chopper on a sawtooth by atan": Case(
        {x: sp.Heaviside(-0.45 * pi - sp.atan(sp.tan(50 * sp.pi * t)))}, 0.2, {"x": 0.01}
    ),
    "chopper on a triangle by acos": Case(
        {x: sp.Heaviside(0.02 * pi - sp.acos(sp.cos(100 * sp.pi * t)))}, 0.2, {"x": 0.004}
    ),
    "triangle by asin": Case({x: sp.asin(sp.sin(t))}, 5 * pi, {"x": pi**2 / 4}),
    "angle of a quotient": Case({x: sp.atan(a / (t - 1))}, 3, {"x": 2 * atan(0.5) - pi / 4 + log(2.5) / 2}),
    "slope of a sigmoid": Case({x: (1 / (1 + sp.exp((1 - t) / 0.001))).diff(t)}, 2, {"x": 1}),
    "rebound on a thin barrier": Case(
        {x: v, v: -(sp.cosh(20 * (x - 50)) ** -2).diff(x)}, 60, {"v": -1}, {v: 1}
    ),
    "sine over its angle": Case({x: sp.sin(t) / t}, 1, {"x": float(sp.Si(1))}),
    "block at the limit of friction": Case(
        {v: 9.81 * (sin(0.3) - tan(0.3) * a * cos(0.3) * sp.sign(v)), x: 1 + v}, 5, {"x": 5}
    ),
    "block just at 45 degrees": Case(
        {v: 9.81 * (sin(pi / 4) - a * cos(pi / 4) * sp.sign(v)), x: 1 + v}, 5, {"x": 5}
    ),
    "steep smooth friction": Case({v: -sp.tanh(v / 1e-9), x: v}, 3, {"x": 0.5}, {v: 1}),
    "bump on the road": Case({x: 20, y: sp.exp(-((100 * (x - 50)) ** 2))}, 10, {"y": sqrt(pi) / 2000}),
    "strip on the road": Case(
        {x: 20, y: sp.Piecewise((1, (x > 50) & (x < 50.1)), (0, True))}, 10, {"y": 0.005}
    ),
    "output at the instant of an inner jump": Case(
        {x: F}, 2, {"x": 1, "F": 1}, more={"outputs": [Output(F, "marche", "", sp.Min(1, sp.floor(t)))]}
    ),
    "relay": Case({x: v, v: -sp.sign(x)}, 41.5, {"x": 0.375, "v": -0.5}, {v: 1}),
    "stiff end stop": Case({x: v, v: 1e6 * sp.Max(0, -x)}, 3, {"x": 2 - pi / 1000, "v": 1}, {x: 1, v: -1}),
    "Hertz contact": Case({x: v, v: 1e6 * sp.Max(0, -x) ** 1.5}, 3, {"v": 1}, {x: 1, v: -1}),
    "tank that runs dry": Case({x: -sp.sqrt(sp.Max(x, 0)), y: x}, 3, {"y": 2 / 3}, {x: 1}),
    "saturation": Case({x: sp.Piecewise((1, x < 1), (0, True))}, 3, {"x": 1}),
    "integrator with a limit": Case(
        {x: sp.Piecewise((0, (x >= 0.5) & (sp.cos(t) > 0)), (sp.cos(t), True))}, pi, {"x": -0.5}
    ),
    # Each half period takes 0.3 from the amplitude, and the spring cannot pull the mass from 0.1.
    "dry friction sticks": Case(
        {x: v, v: F - x},
        20,
        {"x": -0.1, "F": -0.1},
        {x: 1},
        more={"outputs": [Output(F, "frottement", "N", FRICTION)]},
    ),
    "dry friction lets go": Case({v: t - sp.sign(v)}, 3, {"v": 2}),
    "friction written twice": Case(
        {v: t - sp.sign(v) / 4 - 0.75 * sp.sign(3 * a * v) + 0 * abs(v)}, 3, {"v": 2}
    ),
    "static friction above kinetic": Case(
        {v: sp.Piecewise((0, sp.Eq(v, 0) & (t <= 2)), (t - sp.sign(v), True))}, 3, {"v": 1.5}
    ),
    # The upper block slips until both go at 1, at t = 1; then the floor stops them together.
    "two blocks": Case(
        {v: -2 * sp.sign(v - w), w: 2 * sp.sign(v - w) - sp.sign(w), x: w}, 5, {"x": 1.5}, {v: 3}
    ),
    "friction behind a mass matrix": Case(
        {v: x, w: y},
        3,
        {"w": 4.5},
        {v: 1},
        more={"solves": [Linear([x, y], [[2, 1], [1, 1]], [-3 * sp.sign(v), 7 / 6])]},
    ),
    "thermostat": Case({x: sp.Piecewise((2, x < 1), (0, True)) - x, y: x}, 3, {"x": 1, "y": 2 + log(2)}),
    "sliding on a moving surface": Case({x: 2 * sp.sign(sp.sin(t) - x)}, 10, {"x": sin(10)}, {x: 1}),
    # The relay holds the load until it exceeds 1.
    "relay that holds a position": Case({x: v, v: t - sp.sign(x)}, 3, {"x": 4 / 3}),
    "twisting to rest": Case(
        {x: v, v: -sp.sign(x) - sp.sign(v) / 2, y: x + 1}, 9, {"y": 9 + TWISTED}, {x: 1}
    ),
    "twisting with twice the gain": Case(
        {x: v, v: -2 * sp.sign(x) - sp.sign(v), y: x + 1}, 9, {"y": 9 + TWISTED / sqrt(2)}, {x: 1}
    ),
    # Once x stays at zero, so does its rate.
    "super-twisting": Case(
        {x: -1.5 * sp.sqrt(abs(x)) * sp.sign(x) + y + 0.3 * sp.sin(t), y: -1.1 * sp.sign(x)},
        10,
        {"y": -0.3 * sin(10)},
        {x: 1},
    ),
    "super-twisting onto a moving target": Case(
        {x: y - 3 * abs(x - sp.sin(t)) ** 0.5 * sp.sign(x - sp.sin(t)), y: -4 * sp.sign(x - sp.sin(t))},
        10,
        {"x": sin(10), "y": cos(10)},
        {x: 1},
    ),
    # The relay holds x at zero until t = 11, when the load grows faster than y can.
    "super-twisting by a quotient, then overrun": Case(
        {x: y + t**2 / 20 - 1.5 * x / sp.sqrt(abs(x)), y: -1.1 * sp.sign(x)}, 13, {"y": -6.05 - 2.2}, {x: 1}
    ),
    "twisting onto a moving target": Case(
        {x: v, v: -5 * sp.sign(x - sp.sin(t)) - 2 * sp.sign(v - sp.cos(t))}, 10, {"v": cos(10)}, {x: 1}
    ),
    # v + 100 x + y keeps its value, and the motion ends at x = v = 0.
    "damped relay servo": Case({x: v, v: -sp.sign(x) - 100 * v, y: sp.sign(x)}, 120, {"y": 100}, {x: 1}),
    "puck that comes to rest": on_a_plane((0, 0), 10, {"x": 3.75, "y": 5}, {v: 3, w: 4}),
    # Thrown at u across a pull g, with a friction f: x = g u²/(4 f² − 4 g²), and y = 2 f u²/(4 f² − g²).
    "puck thrown across a slope": on_a_plane((1, 0), 20, {"x": 0.75, "y": 2.4, "F": -1}, {w: 3}),
    "puck held on a slope": on_a_plane((1, 1), 5, {"F": -1}),
    "puck that slips from rest": on_a_plane((3, 4), 2, {"x": 3.6, "y": 4.8}),
    "puck pushed harder and harder": on_a_plane((0.6 * t, 0.8 * t), 5, {"v": 2.7, "y": 3.6}),
    "puck that stops, then is pushed away": on_a_plane(
        (0, sp.Max(0, t - 3)), 8, {"x": 3.75, "y": 9.5}, {v: 3, w: 4}
    ),
    "puck struck at rest": on_a_plane([k * sp.Heaviside(t - 1) for k in (3, 4)], 3, {"x": 3.6, "y": 4.8}),
    # Friction keeps the angular momentum about the contact, and the ball ends up rolling.
    "ball that skids, then rolls": Case(
        {
            state: gain * slip / sp.sqrt((v - x) ** 2 + (w - y) ** 2)
            for state, gain, slip in [(v, -1, v - x), (w, -1, w - y), (x, 2.5, v - x), (y, 2.5, w - y)]
        },
        10,
        {"v": 15 / 7, "w": 22 / 7, "y": 22 / 7},
        {v: 3, w: 4, y: 1},
    ),
    "puck dropped on a belt": on_a_plane((0, 0), 10, {"x": 26.25, "y": 35}, slip=(v - 3, w - 4)),
    "puck on a belt that runs away": on_a_plane(
        (0, 0), 5, {"v": 1 + 0.6 * 8, "w": 0.8 * 8}, {v: 1}, slip=(v - 1 - 0.3 * t**2, w - 0.4 * t**2)
    ),
    # The puck and its tray go together until t = 12, when each needs all the friction.
    "puck on a tray that is pulled after a wait": Case(
        {
            state: pull * sp.Max(0, t - 10) + way * slip / sp.sqrt((v - x) ** 2 + (w - y) ** 2)
            for state, pull, way, slip in [
                (v, 0, -1, v - x),
                (w, 0, -1, w - y),
                (x, 0.6, 1, v - x),
                (y, 0.8, 1, w - y),
            ]
        },
        15,
        {"v": 0.6 * 4, "y": 0.8 * 8.5},
    ),
    "Torricelli's tank": Case({x: -sp.sqrt(x), y: x}, 3, {"y": 2 / 3}, {x: 1}),
    "pulse by two sigmoids": Case(
        {x: 1 / (1 + sp.exp(1e3 * (5 - t))) - 1 / (1 + sp.exp(1e3 * (5.1 - t)))}, 10, {"x": 0.1}
    ),
    "pulse that blows up outside": convolved(
        sp.Piecewise((sp.exp(-1 / (1 - (t - 5) ** 2)), abs(t - 5) < 1), (0, True)), 5, 1
    ),
    "transient shorter than a tick": Case({x: 1e17 * (sp.Heaviside(t - 1) - x), y: x}, 3, {"y": 2}),
    "picofarad": Case({x: (1 - x / 1e-12) / 1e3}, 2e-9, {"x": 1e-12 * (1 - exp(-2))}),
    "picofarad for a second": Case({x: (1 - x / 1e-12) / 1e3}, 1, {"x": 1e-12}),
    "tiny oscillator": Case({x: v, v: -x}, 10, {"x": 1e-18 * sin(10)}, {v: 1e-18}),
    "atomic units, struck from rest": struck(
        1e-47 * (sp.Heaviside(t - 5) - sp.Heaviside(t - 6)), 1e-47 * BOX
    ),
    "threshold that is only approached": Case({x: 1 - x}, 1000, {"x": 1}, guard=x - 1),
    "huge pulse": Case({x: 1e20 * sp.Heaviside(t - 1)}, 2, {"x": 1e20}),
    "growth": Case({x: x}, 60, {"x": exp(60)}, {x: 1}),
    "state that is only round-off": Case(
        {x: v, v: -x, y: sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1}, 10, {"x": sin(10)}, {v: 1}
    ),
    "diode from rest": Case({x: t, y: sp.exp(x) - 1}, 1, {"y": quad(lambda s: exp(s * s / 2) - 1, 0, 1)[0]}),
    "motor of 1 µH": motor(1e-6),
    "motor of 1 nH": motor(1e-9),
    "chopped motor": Case(
        {x: 1.2e7 * sp.Heaviside(0.003 - sp.Mod(t, 0.01)) - 1e6 * x - 5e4 * w, w: 50 * x - 0.1 * w},
        0.05,
        {"w": np.linalg.matrix_power(PWM_PERIOD, 5)[1, 2]},
    ),
    "stiff and forced": Case({x: -1e8 * (x - sp.sin(t)) + sp.cos(t)}, 10, {"x": sin(10)}),
    "stiff and nonlinear": Case(
        {x: -1e7 * (x**3 - (2 + sp.sin(t)) ** 3) + sp.cos(t)}, 5, {"x": 2 + sin(5)}, {x: 5}
    ),
    "narrow gate": stops({x: 20}, (x - 5.23) ** 2 - 0.01, 0.2565),
    "gate by Abs": stops({x: 20}, abs(x - 5.23) - 1e-4, 0.261495),
    "gate by a Gaussian": stops({x: 20}, sp.exp(-1e4 * (x - 50) ** 2) - 0.5, (50 - sqrt(log(2)) / 100) / 20),
    "gate behind a plateau": stops({x: 20}, sp.Min(0.001, (x - 50) ** 2 - 0.01), 2.495),
    "gate on a wave": stops(
        {x: 1}, sp.sin(100 * sp.pi * x) + x - 6, brentq(lambda s: sin(100 * pi * s) + s - 6, 5, 5.005)
    ),
    "guard that jumps": stops({x: 1}, sp.floor(x) - 2.5, 3),
    "guard defined for a moment": stops({x: 20}, sp.sqrt(0.01 - (x - 50) ** 2) - 0.06, 2.496),
    "ball in a bowl": stops(
        {x: 10, y: v, v: -9.81},
        y + sp.sqrt(1 - x**2),
        brentq(lambda s: (4.905 * s * s) ** 2 + 100 * s * s - 1, 0, 0.1),
    ),
    "sawtooth that lands on zero": stops({x: 3}, sp.Mod(x, 0.7), 0.2, start={x: 0.1}),
    "conical tank": stops({x: -(x**-1.5)}, x, 0.4, start={x: 1}),
    "ball that starts on the floor": stops({y: v, v: -9.81}, y, 0, direction=-1),
    "stop as a puck sticks": stops(
        {v: 1 - 2 * v / sp.sqrt(v**2 + w**2), w: -2 * w / sp.sqrt(v**2 + w**2)},
        sp.sqrt(v**2 + w**2),
        2,
        start={w: 3},
    ),
    "stop as the friction sticks": stops({v: -sp.sign(2 * a * v)}, v, 1, start={v: 1}),
}


@cache
def machine():
    """A damped mass, struck by a rectangular pulse, in units of the caller's choice."""
    m, b, k, force, on, off, level = sp.symbols("m b k force on off level")
    push = force * (sp.Heaviside(t - on) - sp.Heaviside(t - off))
    return System(
        name="machine",
        title="Essai",
        parameters=[Parameter(each, "", "", 1, (0, 2)) for each in (m, b, k, force, on, off, level)],
        states=[State(x, "", "", 0), State(v, "", "", 0)],
        modes=[Mode({x: v, v: (push - b * v - k * x) / m}, events=[Event("passes", x - level)])],
    )


def drawn_machine(random, metre=1.0, second=1.0):
    """The system in other units, and its position at t = 10 by the exponential of its matrix."""
    m, b, k = 10 ** random.uniform([-7, -0.5, -0.5], [0.5, 0, 0.5])
    on, width = random.uniform(1, 6), 10 ** random.uniform(-4, 0)
    free = np.array([[0, 1], [-k / m, -b / m]])
    rest = np.array([1 / (width * k), 0])
    exact = (expm(free * (10 - on - width)) @ (rest - expm(free * width) @ rest))[0]
    values = {"m": m * second**2, "b": b * second, "k": k, "force": metre / width, "level": 0.1 * metre}
    return machine().with_values(on=on * second, off=(on + width) * second, **values), exact


# These motions are parabolas, on which a fixed step of rk4 is exact.
CROSSINGS = [name for name in CASES if "gate" in name or "guard" in name or "bowl" in name]
POLES = [1 / (t - 1), sp.tan(t), 1 / (t - 1) ** 2]


def relay():
    """Two modes that hand the motion back and forth, from t = 1."""
    modes = [
        Mode({x: 1}, "heats", events=[Event("off", x - 1, 1, then="cools")]),
        Mode({x: -1}, "cools", events=[Event("on", x - 1, -1, then="heats")]),
    ]
    return System(name="relay", title="", states=[State(x, "", "", 0)], modes=modes)


def left_open():
    """On both surfaces, from t = 2, sign(x) sign(y) may average anything from −1 to 1."""
    return system_of({x: -sp.sign(x), y: -sp.sign(y), w: sp.sign(x) * sp.sign(y)}, {x: 1, y: 2})


CONTACTS = np.array([[1, 0, 0], [-1, 1, 0], [0, -1, 1], [0, 0, 1]])  # a hyperstatic loop


@cache
def stacked_blocks():
    speeds, masses, frictions, pulls = (
        sp.symbols(f"{name}:{n}") for name, n in zip("vmfp", (3, 3, 4, 3), strict=True)
    )
    slips = CONTACTS @ speeds
    forces = -CONTACTS.T @ [f * sp.sign(slip) for f, slip in zip(frictions, slips, strict=True)]
    rates = {speeds[i]: (forces[i] + pulls[i] * sp.sin((i + 1) * t)) / masses[i] for i in range(3)}
    return System(
        name="blocks",
        title="Essai",
        parameters=[Parameter(each, "", "", 1, (0, 2)) for each in (*masses, *frictions, *pulls)],
        states=[State(speed, "", "", 0) for speed in speeds],
        modes=[Mode(rates)],
    )
