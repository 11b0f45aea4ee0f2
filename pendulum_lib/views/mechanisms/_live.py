"""The widget of any mechanism: its scene with bases, vectors and isolated sets; its plots and controls."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from ... import scene as sc
from ...mechanics import dot, time_derivative
from ...mechanisms import Isolation, Mechanism
from ...mechanisms.parts import Load
from ...simulation import System
from ._actions import action_tex
from ._machine import Machine
from ._skeleton import GROUND, Skeleton, axis_of, described, name_of, seat_of, tex_of
from ._stage import ARROW, Stage, most_of
from ._trial import Trial

IN_SIGHT = 6  # sliders; the others are folded
WATCHED = 5  # seconds: a shorter motion is slowed down to about this


def view(mechanism: Mechanism, fields: Mapping[str, Any]) -> sc.View:
    """`fields` are those of its `System`."""
    skeleton, system = Skeleton(mechanism), System(name="trial", title=mechanism.title, **fields)
    trial = Trial(skeleton, system)
    machine = Machine(Stage(skeleton, trial))
    isolations = list(dict.fromkeys(each for q in mechanism.coordinates for each in mechanism.strategy(q)))
    layers = {
        sc.Layer("bases", "Bases", False): list(_bases(machine)),
        sc.Layer("velocities", "Vitesses"): _motions(machine, 1),
        sc.Layer("accelerations", "Accélérations", False): _motions(machine, 2),
        sc.Layer("forces", "Actions"): list(_actions(machine)),
    }
    halos = {
        sc.Layer(f"isolation{rank}", _isolation_label(each), False): _isolated(machine, each)
        for rank, each in enumerate(isolations, 1)
    }
    shapes = [
        [sc.group(drawing, layer=layer.name) for layer, drawing in halos.items()],
        machine.shapes(),
        _points(machine),
        [sc.group(drawing, layer=layer.name) for layer, drawing in layers.items()],
    ]
    sliders = _by_interest(system)
    return sc.View(
        scene=machine.stage.scene(shapes, f"{mechanism.title}. {described(skeleton)}", _handles(machine)),
        plots=list(_plots(trial)),
        duration=trial.duration,
        speed=1 if trial.duration > WATCHED / 2 else float(f"{trial.duration / WATCHED:.1g}"),
        sliders=sliders[:IN_SIGHT],
        more_sliders=sliders[IN_SIGHT:],
        readouts=[
            *(s.name for q in mechanism.coordinates[:3] for s in (q, dot(q))),
            *_motors(trial),
            "energy",
        ],
        layers=[layer for layer, drawing in (layers | halos).items() if sc.group(drawing)],
        still_time=0.08 * trial.duration,
    )


def _points(machine: Machine) -> sc.Drawing:
    """Those of the joints, and the centres of mass. Points that stay together share a label."""
    placed, trial = machine.placed, machine.stage.trial
    centers = [body for body in machine.skeleton.bodies if body.mass != 0 and any(body.center)]
    names = [body.point for body in centers] + [joint.point for joint in machine.skeleton.joints]
    places = {tuple(np.round([trial.start.points[n], trial.last.points[n]], 9).flat): n for n in names}
    side = (-0.6, 1) if machine.stage.is_flat else (0, -0.6, 1)
    lift = sc.point(side) * machine.size * (0.5 if machine.stage.is_flat else 1)
    return (
        [sc.Disc(placed.points[body.point], pixels=2) for body in centers],
        [sc.Label(sc.point(placed.points[n]) + lift, f"${name_of(n)}$", side) for n in places.values()],
    )


def _bases(machine: Machine) -> Iterator[sc.Drawing]:
    """Each basis shows the vectors that are new in it, and the angle that gives it."""
    skeleton, placed, length = machine.skeleton, machine.placed, ARROW * machine.size
    turned = [solid for solid, joint in skeleton.placing.items() if joint.turns and joint.by != 0]
    for solid in (GROUND, *turned):
        color = "muted" if solid in skeleton.still else skeleton.colors[solid]
        for axis in (i for i in range(3) if i != skeleton.normal):
            if skeleton.owner(solid, axis) == solid:
                name = skeleton.unit_tex(solid, axis)
                yield sc.vector(placed.origins[solid], length * placed.axes[solid][:, axis], name, color)
    for solid in turned:
        joint, at = skeleton.placing[solid], placed.origins[solid]
        first, second, _ = machine.stage.frame(joint).T
        angle = machine.stage.name(sp.atan2(sp.sin(joint.by), sp.cos(joint.by)))
        way = first * sp.cos(angle * sc.u) + second * sp.sin(angle * sc.u)
        middle = sc.point(way).subs(sc.u, sp.S.Half)
        yield sc.Path([at, at + 0.85 * length * first], width=1, dashed=True, color="muted")
        yield sc.Path([at + 0.7 * length * way], 25, width=1.3, head=True)
        yield sc.Label(sc.point(at) + 0.7 * length * middle, f"${tex_of(joint.by)}$", middle)


def _motions(machine: Machine, order: int) -> sc.Drawing:
    """The velocities or the accelerations of the centres, at one scale."""
    stage, coordinates = machine.stage, [joint.by for joint in machine.skeleton.joints if joint.moves]
    exact, vectors = machine.skeleton.mechanism.placed(), {}
    for body in (body for body in machine.skeleton.bodies if body.mass != 0):
        vector = sp.Matrix(stage.turn @ exact.points[body.point])
        for _ in range(order):
            vector = time_derivative(vector, coordinates)
        if any(vector):
            vectors[body.point] = np.array(list(vector))
    letter, color = (("V", "motion"), (r"\Gamma", "energy"))[order - 1]
    return _arrows(
        machine, [(point, v, rf"\vec{{{letter}}}({name_of(point)})") for point, v in vectors.items()], color
    )


def _arrows(machine: Machine, vectors: Sequence[tuple[str, np.ndarray, str]], color: str) -> sc.Drawing:
    """The longest of the first run fills the margin. Past that, all shrink together."""
    if not vectors:
        return []
    stage, usual = machine.stage, machine.stage.trial.peak([vector for _, vector, _ in vectors]) or 1e-9
    named = [(point, stage.named(vector), name) for point, vector, name in vectors]
    longest = stage.name(sp.sqrt(most_of([usual**2, *(vector @ vector for _, vector, _ in named)])))
    shapes = []
    for point, vector, name in named:
        shaft, label = sc.group(
            sc.vector(machine.placed.points[point], vector * ARROW * stage.size / longest, name, color)
        )
        # A short arrow's name would hide its point.
        square = stage.name(vector @ vector / longest**2)
        shapes += [sc.group(shaft, when=square > 0.03**2), sc.group(label, when=square > 0.2**2)]
    return shapes


def _actions(machine: Machine) -> Iterator[sc.Drawing]:
    skeleton, turn, exact = machine.skeleton, machine.stage.turn, machine.skeleton.mechanism.placed()
    gravity = turn @ exact.vector(GROUND, skeleton.mechanism.gravity)
    forces = [(body.point, gravity * body.mass, rf"\vec{{P}}_{{{body.solid}}}") for body in skeleton.bodies]
    for joint in (joint for joint in skeleton.joints if joint.effort != 0):
        name = action_tex(joint.effort, "C" if joint.turns else "F", joint.second)
        if joint.turns:
            yield _torque(
                machine, seat_of(joint, machine.placed), machine.stage.frame(joint), joint.effort, name
            )
        else:
            forces.append((joint.point, turn @ axis_of(joint, exact) * joint.effort, name))
    for load in (part for part in skeleton.parts if isinstance(part, Load)):
        forces.append((load.point, turn @ exact.vector(load.basis, load.force), r"\vec{F}"))
        for axis in (i for i in range(3) if load.torque[i] != 0):
            frame = machine.placed.axes[load.basis][:, [(axis + 1) % 3, (axis + 2) % 3, axis]]
            torque = load.torque[axis]
            name = action_tex(-torque if torque.could_extract_minus_sign() else torque, "C", load.solid)
            yield _torque(machine, machine.placed.points[load.point], frame, torque, name)
    yield _arrows(machine, [force for force in forces if any(force[1])], "force")


def _torque(machine: Machine, at: np.ndarray, frame: np.ndarray, value: sp.Expr, name: str) -> sc.Drawing:
    """An arc that turns as the torque does."""
    angle = 2.4 + sp.sign(value) * (1.8 * sc.u - 0.9)
    way = frame[:, 0] * sp.cos(angle) + frame[:, 1] * sp.sin(angle)
    middle, radius = sc.point(way).subs(sc.u, sp.S.Half), 3.2 * machine.size
    arc = sc.Path([at + radius * way], 17, width=2, head=True)
    return sc.group(
        arc, sc.Label(sc.point(at) + radius * middle, f"${name}$", middle), color="force", when=abs(value) > 0
    )


def _isolation_label(isolation: Isolation) -> str:
    where = f" en {isolation.point}" if isolation.theorem == "TMD" else ""
    return f"Isoler {' + '.join(isolation.solids)} : {isolation.theorem}{where}"


def _isolated(machine: Machine, isolation: Isolation) -> sc.Drawing:
    """A halo on the solids, and the axis on which the theorem is projected."""
    placed = machine.placed
    shapes: list[sc.Shape] = []
    for solid in isolation.solids:
        origin = placed.origins[solid]
        slides = [
            [placed.place(solid, j.at), seat_of(j, placed)]
            for j in machine.skeleton.joints
            if j.first == solid and not j.turns
        ]
        for line in (*machine.arms(solid), *slides):
            shapes.append(sc.Path(line, width=30, color="grid"))
        radii = [wheel.radius for wheel in machine.skeleton.wheels if wheel.solid == solid]
        shapes.append(sc.Disc(origin, most_of([2.4 * machine.size, *radii]), pixels=10, color="grid"))
    if isolation.axis is not None:
        mechanism = machine.skeleton.mechanism
        axis = machine.stage.turn @ np.array(list(isolation.axis.to_matrix(mechanism.basis(GROUND))))
        at, way = (
            placed.points[isolation.point] if isolation.point else placed.origins[isolation.solids[0]],
            axis * ARROW * machine.size,
        )
        shapes.append(sc.Path([at - way, at + way], dashed=True, color="energy"))
        shapes.append(sc.Disc(at, pixels=10, fill=None, width=2, color="energy"))
    return shapes


def _handles(machine: Machine) -> Iterator[sc.Handle]:
    """Dragging the end of an arm, or a block, sets where its coordinate starts."""
    placed, known = machine.placed, {p.name: p.symbol for p in machine.stage.trial.system.parameters}
    for solid, joint in machine.skeleton.placing.items():
        if not (start := known.get(f"{joint.by}_0")) or joint.contact:
            continue
        pointer = np.array(list(sc.pointer)) - placed.place(joint.first, joint.at)
        if not joint.turns:
            yield sc.Handle(placed.origins[solid], {start: pointer @ axis_of(joint, placed)})
        elif arms := [arm.at for arm in machine.skeleton.arms if arm.solid == solid and any(arm.at)]:
            at = max(arms, key=lambda at: np.linalg.norm(machine.stage.trial.start.vector(solid, at)))
            rest = placed.vector(joint.first, at)
            angle = sp.atan2(np.cross(rest, pointer) @ axis_of(joint, placed), rest @ pointer)
            yield sc.Handle(placed.place(solid, at), {start: angle})


def _by_interest(system: System) -> list[str]:
    """What drives the mechanism, then its start, its lengths, its masses."""
    starts = {symbol.name for state in system.states for symbol in sp.sympify(state.initial).free_symbols}
    units = ("N·m", "N", "rad", "rad/s", "m/s", "m", "N/m", "N·m/rad", "kg")

    def rank(parameter: Any) -> tuple[bool, int]:
        leads = parameter.unit in units[:2] or (parameter.name in starts and parameter.name.endswith("0"))
        return not leads, units.index(parameter.unit) if parameter.unit in units else len(units)

    return [parameter.name for parameter in sorted(system.parameters, key=rank)]


def _motors(trial: Trial) -> list[str]:
    """The efforts that an imposed motion needs."""
    efforts = {str(joint.effort) for joint in trial.moving}
    return [output.name for output in trial.system.outputs if output.name in efforts]


def _plots(trial: Trial) -> Iterator[sc.Plot]:
    """A coordinate that keeps turning says less than its rate. Those with one unit share a plot."""
    skeleton, system = trial.skeleton, trial.system
    known = {quantity.name: quantity for quantity in (*system.states, *system.outputs)}
    curves: dict[str, list[tuple[Any, str]]] = {}
    for joint in trial.moving:
        if joint.by in skeleton.mechanism.coordinates or not (joint.turns or joint in skeleton.closing):
            spins = joint.turns and np.ptp(trial.run[joint.by.name]) > 1.5 * math.tau
            quantity = known[str(dot(joint.by) if spins else joint.by)]
            curves.setdefault(quantity.unit, []).append((quantity, skeleton.colors[joint.second]))
    motors = [[(known[name], "force")] for name in _motors(trial)]
    for group in [*list(curves.values())[:2], *motors[:1]]:
        first, is_alone = group[0][0], len(group) == 1
        name = (
            f"${first.tex}$" if is_alone else {"rad": "Angles", "m": "Positions"}.get(first.unit, "Vitesses")
        )
        yield sc.time_plot(
            sc.Axis(name, first.shown_in or first.unit),
            f"Au cours du temps : {' ; '.join(quantity.label for quantity, _ in group)}.",
            *((q.symbol * q.shown_factor(), "" if is_alone else f"${q.tex}$", color) for q, color in group),
        )
    if not motors and len(curves) < 2:
        energies = [("kinetic", "motion"), ("potential", "force"), ("energy", "energy")]
        yield sc.time_plot(
            sc.Axis("Énergies", "J"),
            "Les énergies du mécanisme au cours du temps.",
            *(
                (known[n].symbol, f"${known[n].tex}$", c)
                for n, c in energies[: 3 if skeleton.mechanism.potential_energy() != 0 else 1]
            ),
        )
