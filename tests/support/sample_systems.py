"""Small systems, each of which exercises one feature of the simulation. None has a view."""

from functools import cache
from math import pi

import sympy as sp

from pendulum_lib.simulation import (
    NON_NEGATIVE,
    POSITIVE,
    Condition,
    Domain,
    Event,
    Linear,
    Mode,
    Output,
    Parameter,
    Result,
    State,
    System,
)


@cache
def ladder():
    """A uniform rod released between a smooth wall (x = 0) and a smooth floor, θ from the floor."""
    g, m, L, theta0, theta, theta_dot, theta_ddot = sp.symbols("g m L theta0 theta theta_dot theta_ddot")
    x, vx, N_wall, N_floor, theta_leave = sp.symbols("x vx N_wall N_floor theta_leave")
    a, J, s, c = L / 2, m * L**2 / 12, sp.sin(theta), sp.cos(theta)
    rates = {theta: theta_dot, theta_dot: theta_ddot, x: vx, vx: N_wall / m}
    # Newton along x and y, then moments about G = a (cos θ, sin θ).
    newton_euler = Linear(
        [theta_ddot, N_wall, N_floor],
        sp.Matrix([[m * a * s, 1, 0], [-m * a * c, 0, 1], [J, -a * s, a * c]]),
        sp.Matrix([-m * a * c * theta_dot**2, m * (g - a * s * theta_dot**2), 0]),
    )
    on_both = Mode(
        rates,
        name="against_wall",
        label="Contre le mur",
        solves=[newton_euler],
        events=[Event("leaves_wall", N_wall, -1, then="sliding", label="Quitte le mur")],
    )
    on_floor = Mode(
        rates,
        name="sliding",
        label="Décollée du mur",
        definitions={
            N_wall: 0,
            N_floor: m * (g - a * s * theta_dot**2) / (1 + 3 * c**2),
            theta_ddot: -a * c * N_floor / J,
        },
        events=[Event("hits_floor", theta, -1, stops=True, label="Touche le sol")],
    )
    return System(
        name="ladder",
        title="Échelle",
        parameters=[
            Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), POSITIVE),
            Parameter(m, "masse", "kg", 10, (1, 30), POSITIVE),
            Parameter(L, "longueur", "m", 3, (1, 6), POSITIVE),
            Parameter(theta0, "angle initial", "rad", pi / 3, (0.1, 1.5), Domain(0, pi / 2, strict=True)),
        ],
        states=[
            State(theta, "angle", "rad", theta0, shown_in="°"),
            State(theta_dot, "vitesse angulaire", "rad/s", 0),
            State(x, "abscisse de G", "m", a * sp.cos(theta0)),
            State(vx, "vitesse horizontale de G", "m/s", 0),
        ],
        modes=[on_both, on_floor],
        outputs=[Output(N_wall, "réaction du mur", "N"), Output(N_floor, "réaction du sol", "N")],
        declared_results=[
            Result(theta_leave, "angle de décollement", "rad", sp.asin(2 * sp.sin(theta0) / 3))
        ],
    )


@cache
def bouncing_ball():
    """A ball dropped from the height h. Each bounce multiplies its speed by e."""
    g, h, e, y, v = sp.symbols("g h e y v")
    return System(
        name="bouncing_ball",
        title="Balle qui rebondit",
        parameters=[
            Parameter(g, "pesanteur", "m/s²", 9.81, (1, 25), POSITIVE),
            Parameter(h, "hauteur de chute", "m", 1, (0.1, 5), POSITIVE),
            Parameter(e, "coefficient de restitution", "", 0.8, (0, 1), Domain(0, 1)),
        ],
        states=[State(y, "hauteur", "m", h), State(v, "vitesse", "m/s", 0)],
        modes=[Mode({y: v, v: -g}, events=[Event("bounce", y, -1, reset={v: -e * v}, label="Rebond")])],
    )


@cache
def capstan():
    """A cable slipping on a drum, T1 on the slack side. There is nothing to integrate."""
    T1, T2, f, alpha, linear_mass, speed = sp.symbols("T1 T2 f alpha linear_mass speed")
    centrifugal = linear_mass * speed**2
    return System(
        name="capstan",
        title="Cabestan",
        parameters=[
            Parameter(T1, "tension du brin mou", "N", 100, (10, 500), POSITIVE),
            Parameter(f, "coefficient de frottement", "", 0.3, (0, 1), NON_NEGATIVE),
            Parameter(alpha, "angle d'enroulement", "rad", 4 * pi, (0, 8 * pi), NON_NEGATIVE, shown_in="tr"),
            Parameter(linear_mass, "masse linéique", "kg/m", 0.4, (0, 2), NON_NEGATIVE),
            Parameter(speed, "vitesse du câble", "m/s", 10, (0, 30), NON_NEGATIVE),
        ],
        declared_results=[
            Result(T2, "tension du brin tendu", "N", centrifugal + (T1 - centrifugal) * sp.exp(f * alpha))
        ],
        conditions=[Condition(centrifugal <= T1, "Le câble décolle du tambour : tendez-le ou ralentissez.")],
    )


@cache
def blow_up():
    """ẏ = y², whose solution y0/(1 − y0 t) is infinite at t = 1/y0."""
    y, y0 = sp.symbols("y y0")
    return System(
        name="blow_up",
        title="Explosion en temps fini",
        parameters=[Parameter(y0, "valeur initiale", "", 1, (-2, 2))],
        states=[State(y, "inconnue", "", y0)],
        modes=[Mode({y: y**2})],
    )


@cache
def oscillator():
    """A mass on a spring, released from rest: x = x0 cos ωt."""
    m, k, x0, x, p, energy, omega = sp.symbols("m k x0 x p energy omega")
    return System(
        name="oscillator",
        title="Oscillateur harmonique",
        parameters=[
            Parameter(m, "masse", "kg", 1, (0.1, 5), POSITIVE),
            Parameter(k, "raideur", "N/m", 4, (0.1, 20), POSITIVE),
            Parameter(x0, "position initiale", "m", 1, (-2, 2)),
        ],
        states=[State(x, "position", "m", x0), State(p, "quantité de mouvement", "kg·m/s", 0)],
        modes=[Mode({x: p / m, p: -k * x})],
        outputs=[Output(energy, "énergie mécanique", "J", p**2 / (2 * m) + k * x**2 / 2)],
        declared_results=[Result(omega, "pulsation propre", "rad/s", sp.sqrt(k / m))],
    )
