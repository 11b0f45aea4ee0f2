"""The « graphe de structure », and the « figures de changement de base »."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice, permutations
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from ...mechanisms.parts import Drive, Load, Reducer, Rolling, Spring
from ...scene.diagram import Diagram
from ..graphs._sheet import Text
from ._actions import action_tex
from ._page import AROUND, DASHES, Page, circle, dotted, heading, words
from ._skeleton import GROUND, Skeleton, letter_of, name_of, tex_of

NODE, EDGE, BOW, LEADING = 17, 135, 34, 15  # pixels
MOST_ORDERS = 720


class Edge(NamedTuple):
    """`detail` is LaTeX. An action is not a joint: an actuator, a spring."""

    first: str
    second: str
    name: str
    detail: str
    is_action: bool = False


@dataclass(frozen=True, repr=False)
class Graph(Diagram):
    """docs/mechanisms.md describes `layout`."""

    layout: dict[str, Any] = field(default_factory=dict)


def structure(skeleton: Skeleton, actions: bool) -> Graph:
    page, edges = Page(), [*_joints(skeleton), *(_inner_actions(skeleton) if actions else ())]
    places = _places(skeleton.mechanism.solids, [edge for edge in edges if not edge.is_action])
    curves = [_curve(edge, edges, places) for edge in edges]
    for edge, curve in zip(edges, curves, strict=True):
        page.line(
            curve, *(("force", 1.2) if edge.is_action else ("ink", 1.5)), dashes=DASHES * edge.is_action
        )
    foot = (
        places[GROUND]
        + min(
            (1j, -1, -1j),
            key=lambda way: page.crossing(places[GROUND] + way * np.array([NODE + 6 - 14j, NODE + 6 + 14j])),
        )
        * NODE
    )
    way = heading(foot - places[GROUND])
    page.hatch(foot - 16j * way, foot + 16j * way, way)
    for solid, place in places.items():
        page.shape(circle(place, NODE), skeleton.colors[solid], tint=0.13)
        text = Text(rf"\mathbf{{{solid}}}", 16, skeleton.colors[solid])
        page.write(Text(text.tex, min(16, 16 * 14 / text.half.real), text.color), place)
    middle = np.mean(list(places.values()))
    for edge, curve in zip(edges, curves, strict=True):
        dots = dotted(curve)
        anchors = [dots[int(share * len(dots))] for share in (0.5, 0.42, 0.58, 0.34, 0.66)]
        normal = 1j * heading(curve[-1] - curve[0])
        outward = ((anchors[0] - middle - 0.1j) / normal).real
        _caption(
            page,
            edge.name,
            edge.detail,
            "force" if edge.is_action else "ink",
            anchors,
            normal * np.sign(outward),
        )
    outer = list(_outer_actions(skeleton)) if actions else []
    arrows = [_outer_action(page, places[solid], name, detail) for solid, name, detail in outer]
    layout = {
        "box": list(page.box),
        "radius": NODE,
        "solids": [
            {"name": s, "at": _pair(place), "color": skeleton.colors[s]} for s, place in places.items()
        ],
        "edges": [
            edge._asdict() | {"points": list(map(_pair, c))} for edge, c in zip(edges, curves, strict=True)
        ],
        "actions": [
            {"solid": solid, "name": name, "detail": detail, "points": list(map(_pair, arrow))}
            for (solid, name, detail), arrow in zip(outer, arrows, strict=True)
        ],
    }
    told = [f"{edge.name} entre {edge.first} et {edge.second}" for edge in edges]
    told += [f"{name} sur {solid}" for solid, name, _ in outer]
    return Graph(
        page.lines, page.formulas, page.box, f"Graphe de structure : {' ; '.join(told)}.", layout=layout
    )


def basis_change(
    angle: str, old: Sequence[str], new: Sequence[str], axis: str, color: str = "solid1"
) -> Diagram:
    """The « figure de changement de base »: `old` turns into `new` about `axis`, seen end on.

    Names are LaTeX. It is a panel to give to `figure`.
    """
    page, tilt = Page(), np.radians(25)
    for names, turn, ink in ((old, 1, "muted"), (new, np.exp(-1j * tilt), color)):
        for name, way in zip(names, (turn, -1j * turn), strict=True):
            page.arrow([0, 84 * way], ink, 1.4)
            page.label(Text(name, 16, ink), [84 * way], way)
    for way in (1, -1j):
        arc = 58 * way * np.exp(-1j * np.linspace(0, tilt, 7))
        page.arrow(arc, "ink", 0.9)
        page.label(Text(angle, 16), [arc[3]], arc[3])
    page.shape(circle(0, 6), "ink", 1.3)
    page.dot(0, radius=1.6)
    page.label(Text(axis, 16), [0], 1j, clear=6)
    return page.diagram("Figure de changement de base.")


def changes_of_basis(skeleton: Skeleton) -> Iterator[Diagram]:
    """A slanting axis has none."""
    for solid, joint in skeleton.placing.items():
        if joint.turns and joint.by != 0 and (axis := letter_of(joint.axis)) is not None:
            others = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if joint.axis[axis] > 0 else -1]
            old, new = ([skeleton.unit_tex(each, i) for i in others] for each in (joint.first, solid))
            own = "-" * bool(joint.axis[axis] < 0) + rf"\vec{{{'xyz'[axis]}}}_{{{solid}}}"
            drawn = basis_change(
                tex_of(joint.by), old, new, f"{skeleton.axis_tex(joint)} = {own}", skeleton.colors[solid]
            )
            told = f"De la base {joint.first} à la base {solid} : une rotation autour de {'xyz'[axis]}."
            yield Diagram(drawn.lines, drawn.formulas, drawn.box, told)


def _joints(skeleton: Skeleton) -> Iterator[Edge]:
    for joint in skeleton.joints:
        ends, axis = (joint.first, joint.second), skeleton.axis_tex(joint)
        if joint.contact:
            yield Edge(*ends, "roulement", f"{words('en ')}{name_of(joint.contact)}")
        else:
            yield Edge(
                *ends,
                joint.kind,
                rf"({name_of(joint.point)}, {axis})" if joint.turns and joint.moves else axis * joint.moves,
            )
    for part in skeleton.parts:
        if isinstance(part, Drive | Rolling):
            name = part.kind if isinstance(part, Drive) else "roulement"
            yield Edge(part.first, part.second, name, part.point and f"{words('en ')}{name_of(part.point)}")
        elif isinstance(part, Reducer):
            driver, driven = (skeleton.moved_by[q].second for q in (part.driver, part.driven))
            yield Edge(driver, driven, "réducteur", action_tex(part.ratio, "r", driver + driven))


def _inner_actions(skeleton: Skeleton) -> Iterator[Edge]:
    for joint in (joint for joint in skeleton.joints if joint.effort != 0):
        name, letter = joint.actuator, "C" if joint.turns else "F"
        yield Edge(joint.first, joint.second, name, action_tex(joint.effort, letter, joint.second), True)
    for part in (part for part in skeleton.parts if isinstance(part, Spring)):
        if isinstance(part.on, sp.Symbol):
            joint = skeleton.moved_by[part.on]
            ends = [joint.first, joint.second]
        else:
            ends = [skeleton.mechanism.carriers[point] for point in part.on]
        name = (
            "ressort"
            if part.damping == 0
            else "frottement"
            if isinstance(part.on, sp.Symbol)
            else "amortisseur"
        )
        if ends[0] != ends[1]:
            yield Edge(ends[0], ends[1], name, "", True)


def _outer_actions(skeleton: Skeleton) -> Iterator[tuple[str, str, str]]:
    if any(skeleton.mechanism.gravity):
        yield from ((body.solid, "pesanteur", "") for body in skeleton.bodies if body.mass != 0)
    for part in (part for part in skeleton.parts if isinstance(part, Load)):
        yield part.solid, "charge", f"{words('en ')}{name_of(part.point)}" * any(part.force)


def _places(solids: Sequence[str], edges: Sequence[Edge]) -> dict[str, complex]:
    """A short chain lies on a line. Any other goes around a polygon, in the order that crosses least."""
    pairs = {frozenset(edge[:2]) for edge in edges}
    count = len(solids)

    def cost(order: Sequence[str]) -> int:
        chords = [sorted(map(order.index, pair)) for pair in pairs if len(pair) == 2]
        crossings = sum(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(chords, 2))
        return 10 * crossings + sum(min(b - a, count - b + a) for a, b in chords)

    order = min(([GROUND, *others] for others in islice(permutations(solids[1:]), MOST_ORDERS)), key=cost)
    if count <= 3 and len(pairs) < count:
        if frozenset(order[1:]) not in pairs and count == 3:
            order = [order[1], GROUND, order[2]]
        return {solid: complex(EDGE * (i - 1)) for i, solid in enumerate(order)}
    has_chord = cost(order) > len(pairs)
    radius = EDGE * (1.3 if has_chord else 1) / (2 * np.sin(np.pi / count))
    angles = np.pi / 2 + np.pi / count * (1 + 2 * np.arange(count))
    return {
        solid: complex(1.15 * np.cos(a), 0.9 * np.sin(a)) * radius
        for solid, a in zip(order, angles, strict=True)
    }


def _curve(edge: Edge, edges: Sequence[Edge], places: dict[str, complex]) -> np.ndarray:
    """The first between two solids is straight, and the others bow."""
    rank = [other is edge for other in edges if set(other[:2]) == set(edge[:2])].index(True)
    start, end = places[edge.first], places[edge.second]
    if not rank:
        return np.array([start, end])
    normal, middle = 1j * heading(end - start), np.mean(list(places.values()))
    outward = normal * np.sign((((start + end) / 2 - middle + 0.1j) / normal).real)
    share = np.linspace(0, 1, 17)
    bow = BOW * (0.9, 1.9, -1.7, 2.9)[(rank - 1) % 4]
    return start + (end - start) * share + 4 * share * (1 - share) * bow * outward * 1.5


def _caption(
    page: Page, name: str, detail: str, color: str, anchors: Sequence[complex], toward: complex
) -> None:
    texts = [Text(words(name), 13.5, color), *[Text(detail, 14, color)] * bool(detail)]
    if color == "force" and detail:
        texts = [Text(rf"{words(name)}\ {detail}", 13.5, color)]
    heights = [max(LEADING, 2 * text.half.imag + 1.5) for text in texts]
    half = complex(max(text.half.real for text in texts), sum(heights) / 2)
    center, anchor, gap = page.spot(half, anchors, toward)
    if gap > 20:
        page.line([anchor, anchor + heading(center - anchor) * (gap - 2)], color, 0.6)
    for i, text in enumerate(texts):
        page.write(text, center + 1j * (sum(heights[:i]) + heights[i] / 2 - half.imag))


def _outer_action(page: Page, place: complex, name: str, detail: str) -> list[complex]:
    half = Text(words(name) + detail, 13.5).half

    def cost(way: complex) -> float:
        tail = place + way * (NODE + 28)
        spot = tail + way.real * (half.real + 3) + 1j * way.imag * (half.imag + 3)
        return (
            page.crossing([place + way * (NODE + 7), tail])
            + page.crowding(spot, half)
            + 0.5 * way.imag
            + abs(way.real)
        )

    way = min(AROUND, key=cost)
    arrow = [place + way * (NODE + 28), place + way * (NODE + 3)]
    page.arrow(arrow, "force", 1.5)
    _caption(page, name, detail, "force", arrow[:1], way)
    return arrow


def _pair(point: complex) -> list[float]:
    return [round(float(point.real), 1), round(float(point.imag), 1)]
