"""What can be asked of a mechanism."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import sympy as sp

from ..mechanics import dot
from ..mechanisms import Mechanism, solutions
from ..mechanisms.parts import Body, Joint, Mark
from ..mechanisms.solutions import Solution

# By the codes of the course's skills, in the order in which they are learnt.
SKILLS = {
    "B2-13": "Vitesses et accélérations",
    "C2-06": "Lois entrée-sortie",
    "B2-10": "Matrices et centres d'inertie",
    "energy": "Énergies, puissances, inerties équivalentes",
    "C1-05": "Choix de l'isolement et du théorème",
    "C2-08": "Torseurs et actions, à mouvement imposé",
    "C2-09": "Lois du mouvement",
}
# How much of the statement a question needs.
GEOMETRY, MASSES, ACTIONS = range(3)


@dataclass(frozen=True)
class Ask:
    """`key` ends the id. `shift` is added to the level of the mechanism.

    With a `strategy`, what is asked is only how to get that coordinate's equation.
    """

    key: str
    title: str
    skill: str
    needs: int
    shift: int
    solve: Callable[[], Solution]
    strategy: sp.Symbol | None = None


def asks_of(mechanism: Mechanism) -> Iterator[Ask]:
    joints = [part for part in mechanism.parts if isinstance(part, Joint)]
    bodies = [part for part in mechanism.parts if isinstance(part, Body)]
    if mechanism.tied or any(joint.pitch != 0 for joint in joints):
        yield from _of_transmission(mechanism, joints)
    elif len(mechanism.coordinates) == 1 and bodies[1:]:
        yield from _of_composite(mechanism, joints, bodies)
    else:
        yield from _kinematics(mechanism, joints, bodies)
        yield from _kinetics(mechanism, joints, bodies)
        yield from _laws(mechanism, joints)


def _kinematics(mechanism: Mechanism, joints: list[Joint], bodies: list[Body]) -> Iterator[Ask]:
    ask = partial(Ask, skill="B2-13", needs=GEOMETRY)
    last = joints[-1].second
    points = [joints[-1].point, *(body.point for body in bodies if body.solid == last and any(body.center))]
    points += [part.point for part in mechanism.parts if isinstance(part, Mark)]
    if sum(joint.turns and joint.moves for joint in joints) > 1:
        solve = partial(solutions.rotation, mechanism, last)
        yield ask("rotation", "Vecteur rotation", shift=-2, solve=solve)
    for point in points:
        easier = -1 if point != points[-1] else 0
        for key, title, shift, solve in (
            ("vitesse", "Vitesse", -1, partial(solutions.velocity, mechanism, point)),
            ("acceleration", "Accélération", 0, partial(solutions.acceleration, mechanism, point)),
        ):
            yield ask(f"{key}-{point}", title, shift=shift + easier, solve=solve)
    solve = partial(solutions.kinematic, mechanism, last, points[-1])
    yield ask(f"cinematique-{points[-1]}", "Torseur cinématique", shift=0, solve=solve)


def _kinetics(mechanism: Mechanism, joints: list[Joint], bodies: list[Body]) -> Iterator[Ask]:
    origins = {joint.second: joint.point for joint in joints}
    solid, first = bodies[-1].solid, joints[0]
    at = joints[-1].contact or origins[solid]
    for body in bodies:
        if any(body.center) and sum(moment != 0 for moment in body.inertia.diagonal()) > 1:
            solve = partial(solutions.inertia, mechanism, body.solid, at=origins[body.solid])
            shift = -2 if sum(map(bool, body.center)) == 1 else 0
            yield Ask(f"matrice-{body.solid}", "Matrice d'inertie", "B2-10", MASSES, shift, solve)
    for key, title, shift, solve in (
        (f"cinetique-{at}", "Torseur cinétique", -1, partial(solutions.kinetic, mechanism, solid, at=at)),
        (f"dynamique-{at}", "Torseur dynamique", 0, partial(solutions.dynamic, mechanism, solid, at=at)),
    ):
        yield Ask(key, title, "C2-08", MASSES, shift, solve)
    if len(mechanism.coordinates) < 3:
        carrying = joints[-1] if joints[-1].moves else first
        solve = partial(solutions.action, mechanism, carrying.first, carrying.second)
        yield Ask(f"liaison-{carrying.second}", "Action de liaison", "C2-08", ACTIONS, 1, solve)
    solve = partial(solutions.kinetic_energy, mechanism)
    yield Ask("energie", "Énergie cinétique", "energy", MASSES, 0, solve)
    yield Ask("puissance", "Puissances", "energy", ACTIONS, -1, partial(solutions.power, mechanism))


def _laws(mechanism: Mechanism, joints: list[Joint]) -> Iterator[Ask]:
    for joint in (joint for joint in joints if joint.by in mechanism.coordinates):
        q, solid = joint.by, joint.second
        law = cache(partial(solutions.equation, mechanism, q, dot(dot(q))))
        yield Ask(f"loi-{solid}", "Loi du mouvement", "C2-09", ACTIONS, 0, law)
        if joint.effort != 0:
            solve = partial(solutions.equation, mechanism, q, joint.effort)
            title = "Couple moteur" if joint.turns else "Effort du vérin"
            yield Ask(f"actionneur-{solid}", title, "C2-08", ACTIONS, 0, solve)
        if len(joints) > 1:
            yield Ask(f"demarche-{solid}", "Démarche", "C1-05", ACTIONS, 0, law, strategy=q)


def _of_transmission(mechanism: Mechanism, joints: list[Joint]) -> Iterator[Ask]:
    placing = list({joint.second: joint for joint in joints[::-1]}.values())[::-1]
    for joint in placing:
        if joint.by not in mechanism.coordinates:
            solve = partial(solutions.transmission, mechanism, joint.by)
            yield Ask(f"rapport-{joint.second}", "Loi entrée-sortie", "C2-06", GEOMETRY, 0, solve)
    if mechanism.coordinates[1:]:
        return
    on_the_ground = [joint for joint in placing if joint.first == "0"]
    for joint in (j for j in placing if j.by in mechanism.coordinates or j is on_the_ground[-1]):
        solve = partial(solutions.equivalent_inertia, mechanism, joint.by)
        title = "Inertie équivalente" if joint.turns else "Masse équivalente"
        yield Ask(f"inertie-{joint.second}", title, "energy", MASSES, 0, solve)
    yield Ask("puissance", "Puissances", "energy", ACTIONS, 0, partial(solutions.power, mechanism))
    # Where the inertia depends on the angles within a loop, nobody expands its derivative.
    if not mechanism.equivalent_inertia().has(*mechanism.tied):
        yield from _laws(mechanism, joints)


def _of_composite(mechanism: Mechanism, joints: list[Joint], bodies: list[Body]) -> Iterator[Ask]:
    ask = partial(Ask, skill="B2-10", needs=MASSES)
    first, second = joints[0].point, joints[1].point
    for key, solids, at, shift in (
        ("2", ["2"], first, -1),
        ("ensemble", [], first, 0),
        ("ensemble", [], second, 1),
    ):
        solve = partial(solutions.inertia, mechanism, *solids, at=at, basis="1")
        yield ask(f"matrice-{key}-{at}", "Matrice d'inertie", shift=shift, solve=solve)
    yield ask("centre", "Centre d'inertie", shift=-1, solve=partial(solutions.center, mechanism, start=first))
    solve = partial(solutions.kinetic_energy, mechanism)
    yield Ask("energie", "Énergie cinétique", "energy", MASSES, 0, solve)
    solve = partial(solutions.kinetic, mechanism, at=first)
    yield Ask(f"cinetique-{first}", "Torseur cinétique", "C2-08", MASSES, 1, solve)
