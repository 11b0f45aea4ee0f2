"""Worked solutions: their results, their wording, and the witness that checks their formulas."""

import re

import numpy as np
import pytest
import sympy as sp
from random_trees import RandomTree

from pendulum_lib.mechanics import dot, inertia
from pendulum_lib.mechanics.writing import written
from pendulum_lib.mechanisms import (
    Mechanism,
    MechanismError,
    body,
    damper,
    fixed,
    gear,
    pivot,
    rolling,
    screw,
    slider,
    solutions,
)
from pendulum_lib.mechanisms.solutions import _sheet

theta, phi, psi, lam, Cm, Fv, g = sp.symbols("theta phi psi lambda Cm Fv g")
m1, m2, m3, H, L, R, R1, R2, A2, B2, C2, J1, J2, J3 = sp.symbols("m1 m2 m3 H L R R1 R2 A2 B2 C2 J1 J2 J3")


def turret():
    return Mechanism(
        "Tourelle",
        pivot("0", "1", "A", axis="y", by=theta, effort=Cm),
        pivot("1", "2", "B", at=(R, H, 0), by=phi),
        body("1", inertia=inertia(0, J1, 0)),
        body("2", m2, (L, 0, 0), inertia(A2, B2, C2)),
        gravity=(0, -g, 0),
    )


def epicyclic():
    return Mechanism(
        "Train",
        pivot("0", "1", "A", by=theta, effort=Cm),
        pivot("0", "3", "A", by=psi),
        pivot("3", "2", "B", at=(R1 + R2, 0, 0), by=phi),
        gear("1", "2", "I", (R1, R2)),
        gear("0", "2", "J", (R1 + 2 * R2, R2)),
        body("1", inertia=inertia(0, 0, J1)),
        body("2", m2, inertia=inertia(0, 0, J2)),
        body("3", inertia=inertia(0, 0, J3)),
    )


def crank():
    return Mechanism(
        "Bielle-manivelle",
        pivot("0", "1", "O", by=theta, effort=Cm),
        slider("0", "3", "B", by=lam),
        pivot("3", "2", "B", by=phi),
        pivot("1", "2", "A", at=(R, 0, 0), to=(-L, 0, 0)),
        body("1", inertia=inertia(0, 0, J1)),
        body("2", m2, (-L / 2, 0, 0), inertia(0, 0, J2)),
        body("3", m3),
    )


WRITERS = {
    "rotation": lambda: solutions.rotation(turret(), "2"),
    "acceleration": lambda: solutions.acceleration(turret(), "G2"),
    "kinematic": lambda: solutions.kinematic(turret(), "2", "G2"),
    "inertia": lambda: solutions.inertia(turret(), "2", at="B", basis="1"),
    "kinetic": lambda: solutions.kinetic(turret(), "2", at="B"),
    "action": lambda: solutions.action(turret(), "1", "2"),
    "energy": lambda: solutions.kinetic_energy(turret()),
    "power": lambda: solutions.power(turret()),
    "moment": lambda: solutions.equation(turret(), phi),
    "train": lambda: solutions.equation(epicyclic(), theta),
    "loop": lambda: solutions.equation(crank(), theta),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_any_corrupted_formula_is_caught(write, monkeypatch):
    """Every formula passes through `check`: each is made wrong in turn, and must be refused."""
    checked, caught = _sheet.Sheet.check, []

    def corrupting(sheet, draft, expected):
        if isinstance(draft, sp.MatrixBase):
            wrong = draft + sp.eye(3) / 100
        elif isinstance(draft, _sheet.Mixed):
            wrong = draft + sheet.tree.ground.basis.axes[0] * sp.Rational(1, 100)
        else:
            wrong = sheet.value(draft) * sp.Rational(101, 100) + sp.Rational(1, 100)
        with pytest.raises(ArithmeticError, match="corrigé"):
            checked(sheet, wrong, expected)
        caught.append(draft)
        return checked(sheet, draft, expected)

    monkeypatch.setattr(_sheet.Sheet, "check", corrupting)
    lines = [part for step in write().steps for part in step.body if not isinstance(part, str)]
    assert len(caught) >= len(lines) > 0


def test_a_fault_of_the_engine_stops_the_solution(monkeypatch):
    arm = turret()
    rate = arm._tree.unit_rate
    monkeypatch.setattr(arm._tree, "unit_rate", lambda unit, frame: -rate(unit, frame))
    with pytest.raises(ArithmeticError, match="Tourelle"):
        solutions.velocity(arm, "G2")


@pytest.mark.parametrize("seed", range(6))
def test_on_random_trees_the_results_are_those_of_newton_and_euler(seed):
    tree = RandomTree(seed, 2 + seed % 2, kinds=("pivot", "pivot", "slider", "wheel"))
    mechanism, solids = tree.mechanism(), tree.newton_euler()
    last, ground = str(len(solids)), mechanism.basis("0")
    for name, solution in {
        "rotation": solutions.rotation(mechanism, last),
        "velocity": solutions.velocity(mechanism, f"G{last}"),
        "acceleration": solutions.acceleration(mechanism, f"G{last}"),
    }.items():
        assert tree.number(solution.value.to_matrix(ground)) == pytest.approx(solids[-1][name], abs=1e-9)
    energy = tree.number(solutions.kinetic_energy(mechanism).value)
    assert energy == pytest.approx(sum(solid["energy"] for solid in solids))
    # With its joint's effort taken off, the last solid has the acceleration that the solution gives.
    tree.a[-1] = tree.number(solutions.equation(mechanism, tree.coordinates[-1]).value)
    assert tree.newton_euler()[-1]["effort"] == pytest.approx(0, abs=1e-9)
    for solution in (
        solutions.kinematic(mechanism, last, "P1"),
        solutions.kinetic(mechanism, at="P1"),
        solutions.inertia(mechanism, last, at=f"P{last}"),
        solutions.action(mechanism, str(tree.pieces[-1].parent), last),
        solutions.power(mechanism),
    ):
        assert solution.markdown().count("$") % 2 == 0
    assert solutions.statement(mechanism)


def test_the_steps_come_in_the_order_of_a_marking_scheme():
    titles = [step.title.split()[0] for step in solutions.equation(turret(), phi).steps]
    assert titles == [
        *("Isolement", "Bilan", "Choix", "Accélération", "Moment", "Moments", "Résultat", "Vérification")
    ]


def test_a_vector_keeps_one_name():
    arm = turret()
    text = solutions.equation(arm, theta).markdown() + repr(solutions.statement(arm)).replace("\\\\", "\\")
    assert set(re.findall(r"\\vec\{(\w)\}_\{(\d)\}", text)).isdisjoint({("z", "2"), ("y", "1")})


def test_a_rotation_about_a_fixed_axis_takes_one_line():
    steps = {step.title: step.body for step in solutions.equation(turret(), theta).steps}
    assert len(steps["Moment dynamique de 1"]) == 2


def test_an_acceleration_is_one_fraction():
    last = solutions.equation(turret(), phi).steps[-2].body[-1]
    assert re.fullmatch(r"- \\frac\{.*\}\{C_\{2\} \+ m_\{2\}\\,L\^\{2\}\}", last[-1])


def test_a_train_is_solved_by_willis():
    solution = solutions.transmission(epicyclic(), psi)
    assert "relation de Willis" in solution.markdown()
    assert sp.simplify(solution.value / dot(theta) - R1 / (R1 + (R1 + 2 * R2))) == 0


def test_a_loop_names_its_ratios_and_the_slope_of_its_inertia():
    text = solutions.equation(crank(), theta).markdown()
    assert r"k_{1}(\theta)" in text and r"\frac{\mathrm{d}J_{\mathrm{eq}}}{\mathrm{d}\theta}" in text
    assert max(map(len, text.splitlines())) < 400


def test_an_equation_is_solved_for_the_effort_or_the_acceleration():
    train = epicyclic()
    torque, acceleration = (solutions.equation(train, theta, each).value for each in (Cm, dot(dot(theta))))
    assert sp.simplify(torque.subs(dot(dot(theta)), acceleration) - Cm) == 0
    with pytest.raises(MechanismError, match=r"Fv.*Cm, theta_ddot"):
        solutions.equation(train, theta, Fv)


def test_the_checks_claim_nothing_of_units_that_are_not_known():
    arm = Mechanism("Bras", pivot("0", "1", "A", by=theta), body("1", 2, (3, 0, 0)), gravity=(0, -10, 0))
    assert "N·m" not in solutions.equation(arm, theta).markdown()
    assert "est bien en N·m" in solutions.equation(turret(), phi).markdown()


def test_the_mistakes_are_those_that_their_hints_name():
    arm = Mechanism(
        "Bras polaire", pivot("0", "1", "A", by=theta), slider("1", "2", "B", by=lam), body("2", m2)
    )
    solution, y1 = solutions.acceleration(arm, "B"), arm.basis("1").y
    gaps = {hint[:22]: (solution.value - wrong).dot(y1).expand() for wrong, hint in solution.mistakes}
    assert gaps["Il manque le terme de "] == 2 * dot(lam) * dot(theta)
    assert gaps["Le terme de Coriolis, "] == dot(lam) * dot(theta)
    upside_down = next(
        v for v, hint in solutions.equivalent_inertia(epicyclic()).mistakes if "envers" in hint
    )
    assert sp.simplify(upside_down.diff(J3) - (2 * (R1 + R2) / R1) ** 2) == 0
    assert sp.simplify(upside_down.diff(m2) - R1**2 / 4) == 0


def test_a_centre_is_a_weighted_mean():
    parts = pivot("0", "1", "A", by=theta), fixed("1", "2", "B", (L, H, 0)), body("1", m1), body("2", m2)
    hammer = Mechanism("Marteau", *parts)
    found = solutions.center(hammer, start="A").value.to_matrix(hammer.basis("1"))
    assert np.allclose(np.array(found.subs({m1: 1, m2: 3, L: 4, H: 8}), float).T, [3, 6, 0])
    with pytest.raises(MechanismError, match="deux solides"):
        solutions.center(hammer, "1", start="A")


def test_a_sum_over_a_sum_is_written_on_one_bar():
    assert written((-Cm - L * dot(theta)) / (J1 + J2)) == r"- \frac{L\,\dot{\theta} + C_{m}}{J_{1} + J_{2}}"


def test_a_rolling_contact_is_listed_whole():
    joints = slider("0", "1", "A", at=(0, R, 0), by=lam), pivot("1", "2", "A", by=psi)
    wheel = pivot("2", "3", "A", by=theta, effort=Cm), rolling("0", "3", "I", radius=R), body("3", m3)
    scooter = Mechanism("Gyropode", *joints, *wheel, body("2", m2, (0, H, 0)), gravity=(0, -g, 0))
    text = solutions.equation(scooter, theta).markdown()
    assert r"T_{03}\,\vec{x}_{0} + N_{03}\,\vec{y}_{0}" in text
    assert "ne coupe qu'une liaison" not in text


def test_dry_friction_gets_no_check_at_rest():
    def solved(friction):
        sledge = Mechanism("Luge", slider("0", "1", "A", by=lam, effort=Fv - friction), body("1", m1))
        return solutions.equation(sledge, lam, Fv)

    assert "À l'arrêt" in solved(R * dot(lam)).markdown()
    dry = solved(R * sp.sign(dot(lam)))
    assert "À l'arrêt" not in dry.markdown()
    assert sp.expand(dry.value) == m1 * dot(dot(lam)) + R * sp.sign(dot(lam))
    told = solutions.statement(dry.mechanism)._repr_markdown_()
    assert "Le bâti" in told and "vérin" not in told


def jack(*more):
    joints = pivot("0", "1", "A", axis="x", by=theta, effort=Cm), slider("0", "2", "B", by=lam)
    return Mechanism("Vérin", *joints, screw("1", "2", "B", pitch=H), body("2", m2), *more)


def test_only_wheels_are_said_not_to_slip():
    assert "gliss" not in solutions.power(jack()).markdown()
    assert "sans glissement" in solutions.power(epicyclic()).markdown()


def test_joints_are_not_called_perfect_beside_their_friction():
    assert "sont parfaites" in solutions.statement(jack()).markdown()
    rubbing = jack(damper(theta, sp.Symbol("f")))
    assert "sont par ailleurs parfaites" in solutions.statement(rubbing).markdown()
    assert "Frottement mis à part" in solutions.power(rubbing).markdown()


@pytest.mark.parametrize("normal", ["y", "-y"])
def test_a_torque_that_drives_backward_is_announced(normal):
    joints = slider("0", "1", "A", by=lam), pivot("1", "2", "A", by=theta, effort=Cm)
    cart = Mechanism("Chariot", *joints, rolling("0", "2", "I", R, normal), body("1", m1))
    assert ("C_{m} < 0" in solutions.statement(cart).markdown()) == (normal == "y")


def test_a_closure_names_its_axes_and_only_the_ratios_that_serve():
    text = solutions.transmission(crank(), lam).markdown()
    assert all(rf"En projection sur $\vec{{{axis}}}_{{0}}$" in text for axis in "xy")
    assert "On note" not in text and "On note" not in solutions.power(crank()).markdown()
    text = solutions.equivalent_inertia(crank()).markdown()
    assert text.count("On note") == 2 and text.count("k_{1}") > 1 and text.count("k_{2}") > 1


def test_a_negative_bracket_gives_its_sign_to_its_product():
    assert written(Fv - m2 * (-H - L)) == written(Fv + m2 * (H + L))
    assert written(m2 * (-H - L) ** 2 / (-R1 - R2)) == written(-m2 * (H + L) ** 2 / (R1 + R2))


def test_the_velocity_of_the_pivot_gets_the_hint_of_the_transport():
    joints = slider("0", "1", "A", by=lam), pivot("1", "2", "A", by=theta)
    crane = Mechanism("Pont", *joints, body("2", m2, (0, -L, 0)))
    at_pivot = solutions.velocity(crane, "A").value
    mistakes = solutions.kinematic(crane, "2", "G2").mistakes
    [hint] = [hint for wrong, hint in mistakes if wrong.moment == at_pivot]
    assert "transportez" in hint
