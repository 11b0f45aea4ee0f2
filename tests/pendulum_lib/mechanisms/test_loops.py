"""Closed chains, against their geometry, the conservation of energy and the balance of the whole."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanisms import Mechanism, MechanismError, body, fixed, pivot, point, slider

theta, phi, psi, x, y, Cm, R, L, L0, L3, alpha = sp.symbols("theta phi psi x y Cm R L L0 L3 alpha")
TIMES = np.linspace(0, 1, 6)
DOWN = (0, -9.81, 0)
CRANK = pivot("0", "1", "O", by=theta, effort=Cm)


def masses(*solids):
    return [body(s, 1 + i, (0.1, 0.05 * i, 0), inertia(0, 0, 0.3)) for i, s in enumerate(solids)]


def slider_crank(**options):
    chain = CRANK, pivot("1", "2", "A", at=(R, 0, 0), by=phi), slider("0", "3", "B", by=x)
    return Mechanism("Bielle", *chain, pivot("2", "3", "B", at=(L, 0, 0)), *masses(*"123"), **options)


def four_bar():
    chain = CRANK, pivot("1", "2", "A", at=(R, 0, 0), by=phi), pivot("0", "3", "D", at=(L0, 0, 0), by=psi)
    closing = pivot("2", "3", "C", at=(L, 0, 0), to=(L3, 0, 0))
    return Mechanism("Quatre barres", *chain, closing, *masses(*"123"), gravity=DOWN)


def assert_obeys_its_equation(mechanism, system, run):
    """The system solves all its joints together; the equation has eliminated the contacts."""
    values = {**system.values, **{name: run[name][-1] for name in run}}
    for equation in mechanism.equations().values():
        sides = [
            float(side.xreplace({s: values[s.name] for s in side.free_symbols})) for side in equation.args
        ]
        assert sides[0] == pytest.approx(sides[1], rel=1e-8, abs=1e-8)


def test_the_piston_follows_the_crank_through_its_dead_points():
    crank = slider_crank(gravity=DOWN)
    system = crank.system(R=0.3, L=0.8, Cm=2, theta_dot_0=9)
    run = system.simulate(TIMES)
    angle = run["theta"]
    assert angle[-1] > 2 * np.pi
    assert_allclose(run["x"], 0.3 * np.cos(angle) + np.sqrt(0.64 - (0.3 * np.sin(angle)) ** 2), atol=1e-9)
    assert_allclose(run["energy"] - run["energy"][0], 2 * angle, atol=1e-8)
    assert_obeys_its_equation(crank, system, run)


def test_the_piston_may_lead():
    crank = slider_crank(coordinates=[x])
    for guess in (1, -1):
        system = crank.system(R=0.3, L=0.8, Cm=1, x_0=0.9, x_dot_0=3, start={theta: guess})
        run = system.simulate(TIMES)
        assert run["theta"][0] == pytest.approx(guess * np.arccos((0.81 + 0.09 - 0.64) / 0.54))
        assert abs(run["theta"][-1]) > np.pi
        assert_obeys_its_equation(crank, system, run)


def test_the_joints_balance_each_solid():
    crank = slider_crank(gravity=DOWN)
    system = crank.system(R=0.3, L=0.8, Cm=2, theta_0=1, theta_dot_0=3)
    run, ground = system.simulate([0.2]), crank.basis("0")
    values = {**system.values, **{name: run[name][0] for name in run}}
    for solid, mass, neighbours in (("2", 2, "13"), ("3", 3, "02")):
        inertial = crank.dynamic(solid)
        gap = sum((crank.action(other, solid) for other in neighbours), -inertial)
        vectors = gap.resultant - mass * 9.81 * ground.y, gap.moment
        balance = sp.Matrix([vector.to_matrix(ground) for vector in vectors])
        # Whatever the hyperstatic unknowns are.
        numbers = balance.xreplace({s: values.get(s.name, 7) for s in balance.free_symbols})
        assert_allclose(np.array(numbers, dtype=float), 0, atol=1e-8)
    assert sp.Symbol("Z23") in crank.action("0", "1").resultant.free_symbols(ground)


@pytest.mark.parametrize("seed", range(4))
def test_random_four_bars_stay_closed_on_the_side_asked(seed):
    random, side = np.random.default_rng(seed), (-1) ** seed
    lengths = dict(zip(("L", "L0", "L3"), random.uniform(2.5, 3.5, 3), strict=True)) | {"R": 1}
    start = {"theta_0": random.uniform(-3, 3), "theta_dot_0": 8}
    system = four_bar().system(Cm=0, **lengths, **start, start={psi: side * 2})
    run = system.simulate(TIMES)
    out = np.exp(1j * run["theta"]) * (1 + lengths["L"] * np.exp(1j * run["phi"]))
    assert_allclose(out, lengths["L0"] + lengths["L3"] * np.exp(1j * run["psi"]), atol=1e-8)
    assert (side * out.imag > 0).all()
    assert_allclose(run["energy"], run["energy"][0], rtol=1e-9)
    assert_obeys_its_equation(four_bar(), system, run)


def test_a_slotted_lever_closes_on_its_slider():
    chain = CRANK, pivot("1", "2", "A", at=(R, 0, 0), by=phi), pivot("0", "3", "D", at=(0, -L, 0), by=psi)
    lever = Mechanism("Retour rapide", *chain, slider("3", "2", "A", by=x), *masses(*"123"))
    run = lever.system(R=0.3, L=0.8, Cm=1, theta_dot_0=9).simulate(TIMES)
    assert_allclose(run["x"] * np.exp(1j * run["psi"]), 0.3 * np.exp(1j * run["theta"]) + 0.8j, atol=1e-9)
    assert (run["x"] > 0).all()


def test_a_scotch_yoke_has_two_sliders():
    chain = CRANK, slider("0", "3", "B", by=x), slider("3", "2", "A", axis="y", by=y)
    closing = pivot("1", "2", "A", at=(R, 0, 0))
    yoke = Mechanism("Coulisse", *chain, closing, body("1", inertia=inertia(0, 0, L)), body("3", 2))
    assert sp.expand(yoke.equivalent_inertia() - L - 2 * (R * sp.sin(theta)) ** 2) == 0
    run = yoke.system(R=0.3, L=0.1, Cm=1, theta_0=1).simulate(TIMES)
    assert_allclose(run["x"] + 1j * run["y"], 0.3 * np.exp(1j * run["theta"]), atol=1e-9)


def test_a_wedge_has_a_constant_ratio():
    slides = slider("0", "1", "A", by=x), slider("0", "2", "B", axis="y", by=y)
    wedge = Mechanism("Coin", *slides, slider("1", "2", "B", axis=(sp.cos(alpha), sp.sin(alpha), 0)))
    assert sp.simplify(wedge.ties()[dot(y)] + sp.tan(alpha) * dot(x)) == 0


def test_two_loops_in_another_plane_on_a_turning_table():
    table = pivot("0", "t", "O", axis="z", by=alpha), fixed("t", "s", "O", axis="y", angle=0.3)
    first = pivot("s", "1", "O", axis="y", by=theta), pivot("1", "2", "A", (0.3, 0, 0), "-y", by=phi)
    first += slider("s", "3", "B", by=x), pivot("2", "3", "B", (0.8, 0, 0), "y")
    second = pivot("3", "4", "B", axis="y", by=psi), slider("s", "5", "C", axis="z", by=y)
    second += pivot("4", "5", "C", (1.5, 0, 0), "y"), point("4", "E", (1.5, 0, 0))
    flywheel = body("t", inertia=inertia(0, 0, 2))
    machine = Mechanism("Table", *table, *first, *second, *masses(*"12345"), flywheel, gravity=(0, 0, -9.81))
    assert machine.coordinates == (alpha, theta)
    run = machine.system(alpha_dot_0=1, theta_dot_0=5).simulate(TIMES / 2)
    assert_allclose(np.hypot(run["x"], run["y"]), 1.5, atol=1e-9)
    assert_allclose(run["energy"], run["energy"][0], rtol=1e-9)


def test_an_imposed_motion_gives_the_torque():
    system = slider_crank().system(R=0.3, L=0.8, theta_dot_0=5, imposed={dot(dot(theta)): 0})
    run = system.simulate([0.2 - 1e-5, 0.2, 0.2 + 1e-5])
    assert run["theta"][1] == pytest.approx(1)
    assert 5 * run["Cm"][1] == pytest.approx((run["kinetic"][2] - run["kinetic"][0]) / 2e-5, rel=1e-5)


def test_a_parallelogram_stops_when_it_is_flat():
    system = four_bar().system(R=1, L=3, L0=3, L3=1, Cm=0, theta_0=1, theta_dot_0=-5, start={psi: 1})
    run = system.simulate(np.linspace(0, 1, 1001))
    assert run.stopped_by == "singular"
    assert 0 < run["theta"][-1] < 0.01


def test_a_crank_that_is_forced_past_its_reach_stops_there():
    system = slider_crank().system(R=1, L=0.5, theta_dot_0=1, imposed={dot(dot(theta)): 0})
    assert system.simulate([1]).events["singular"] == pytest.approx([np.pi / 6], abs=1e-5)


@pytest.mark.parametrize("length", [0.2, 0.3])
def test_a_loop_that_cannot_close_is_refused(length):
    with pytest.raises(MechanismError, match="ne se ferme pas en B"):
        slider_crank().system(R=0.3, L=length, Cm=0, theta_0=np.pi / 2)
    with pytest.raises(ValueError, match=r"ne se ferme pas en B.*L = 0,[23] m"):
        slider_crank().system(R=0.3, L=0.8, Cm=0, theta_0=np.pi / 2).with_values(L=length)


def test_a_tipper_starts_above_the_ground():
    jack = pivot("0", "2", "A", at=(2, 0, 0), by=phi), slider("2", "3", "B", by=x, effort=Cm)
    chain = pivot("0", "1", "O", by=theta), *jack, pivot("1", "3", "B", at=(1.5, 0, 0))
    tipper = Mechanism("Benne à vérin", *chain, *masses("1"))
    with pytest.raises(MechanismError, match="Départ reçu : x_0 = 0"):
        tipper.system(Cm=0)
    system = tipper.system(Cm=0, x_0=1.5)
    assert system.simulate([0])["theta"] == pytest.approx(np.arccos(2 / 3))
    assert system.name == "benne_a_verin"
