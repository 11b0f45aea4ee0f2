"""The solids and the joints of a kinematic diagram."""

from collections import defaultdict

import numpy as np

from ...mechanisms.parts import Joint, Spring
from ...mechanisms.placing import Placement
from . import _symbols as symbols
from ._lens import lens_for
from ._page import AXIS_DASHES, Page, circle, heading
from ._skeleton import Road, Skeleton, Wheel, axis_of
from ._symbols import Seat, across, ring
from ._wiring import Terminal, Wire, fork, seats, wires

FLYWHEEL = 34  # pixels: the radius of a solid that has only a pivot


class Schematic:
    """`outlines` gives each solid the lines on the page near which its number may go."""

    def __init__(self, skeleton: Skeleton, placed: Placement) -> None:
        self.skeleton, self.placed, self.page = skeleton, placed, Page()
        self.lens = lens = lens_for(skeleton, placed)
        self.outlines: dict[str, list[np.ndarray]] = defaultdict(list)
        self.seats = seats(skeleton, placed, lens)
        self.down = -skeleton.screen(None if not lens.is_flat else int(abs(lens.screen[2]).argmax()))[1]
        self._terminals: dict[str, list[Terminal]] = defaultdict(list)
        self.wheels = self._distinct_wheels()
        for seat in self.seats:
            self.page.reserve(lens(np.array(seat.ends)))
        self._transmissions()
        for solid in skeleton.placing:
            if solid not in skeleton.still:
                self._solid(solid)
        for part in skeleton.parts:
            if isinstance(part, Spring) and isinstance(part.on, tuple | list):
                self.page.reserve([lens.at(placed.points[name]) for name in part.on], 0.3)
        grounded = {np.round(lens(seat.center)): seat for seat in self.seats if seat.outer in skeleton.still}
        for seat in grounded.values():
            self._ground(seat)
        for seat in sorted(
            self.seats, key=lambda s: (lens.is_end_on(s.axis), -s.radius, s.center @ lens.screen[2])
        ):
            symbols.draw(self.page, lens, seat, skeleton.colors[seat.outer], skeleton.colors[seat.inner])

    def stroke(self, solid: str, wire: Wire | np.ndarray, width: float = 2.2, **style: object) -> None:
        line = self.lens(np.array(wire))
        self.page.line(line, self.skeleton.colors[solid], width, **style)  # type: ignore[arg-type]
        self.outlines[solid].append(line)

    def rim(self, wheel: Wheel) -> tuple[np.ndarray, np.ndarray, float]:
        """Its centre, its plane and its radius, in pixels."""
        placed, lens = self.placed, self.lens
        plane = across(axis_of(wheel.shaft, placed), placed.axes[wheel.solid])
        return lens.pixels(wheel.center(placed)), plane, placed.value(wheel.radius) * lens.scale

    def _distinct_wheels(self) -> list[Wheel]:
        def key(wheel: Wheel) -> tuple[object, ...]:
            return wheel.solid, wheel.radius, *np.round(self.lens.pixels(wheel.center(self.placed)))

        return list({key(wheel): wheel for wheel in self.skeleton.wheels}.values())

    def _transmissions(self) -> None:
        toothed = {w.solid for drive, pair in self.skeleton.drives.items() if drive.point for w in pair}
        toothed |= {road.wheel.solid for road in self.skeleton.roads if self._is_rack(road)}
        for wheel in self.wheels:
            self._wheel(wheel, wheel.solid in toothed)
        for drive, (first, second) in self.skeleton.drives.items():
            if not drive.point:
                self._belt(first, second)
        for road in self.skeleton.roads:
            self._road(road)

    def _is_rack(self, road: Road) -> bool:
        return road.solid not in self.skeleton.still and road.wheel.shaft.first in self.skeleton.still

    def _wheel(self, wheel: Wheel, is_toothed: bool) -> None:
        (center, plane, radius), lens, solid = self.rim(wheel), self.lens, wheel.solid
        axis, color = np.cross(*plane), self.skeleton.colors[solid]
        self._terminals[solid].append(Terminal(center))
        if lens.is_flat and not lens.is_end_on(axis):
            way = np.cross(axis, lens.screen[2]) * radius
            self.stroke(solid, [center - way, center + way])
            for end in (center - way, center + way):
                self.stroke(solid, [end - 7 * axis, end + 7 * axis])
            return
        is_ring = any(
            own[:2] == wheel[:2] and np.linalg.norm(self.rim(mate)[0] - center) < radius - 1e-6
            for drive, pair in self.skeleton.drives.items()
            for own, mate in (pair, pair[::-1])
            if drive.point
        )
        outline = ring(center, plane, radius)
        self.stroke(
            solid,
            outline,
            *((1.6,) if is_toothed else ()),
            dashes=AXIS_DASHES if is_toothed and lens.is_flat else (),
        )
        if solid in self.skeleton.still:
            turn = np.linspace(0, 2 * np.pi, int(radius * 0.7))
            feet, tips = (
                ring(center, plane, radius, turn),
                ring(center, plane, radius + (7 if is_ring else -7), turn + 6 / radius),
            )
            for foot, tip in zip(lens(feet), lens(tips), strict=True) if radius > 14 else ():
                self.page.line([foot, tip], color, 0.9)
        elif is_ring:
            self.stroke(solid, ring(center, plane, radius + 6))
            self.stroke(solid, [center, center - plane[1] * (radius + 6)])
        else:
            self.page.wash(lens(outline), color, 0.08, under=True)

    def _belt(self, first: Wheel, second: Wheel) -> None:
        (a, plane, r), (b, _, s) = self.rim(first), self.rim(second)
        distance = float(np.linalg.norm(b - a))
        along = (b - a) / distance
        cosine = np.clip((r - s) / distance, -1, 1)
        for sign in (1, -1):
            outward = along * cosine + sign * np.cross(np.cross(*plane), along) * np.sqrt(1 - cosine**2)
            self.page.line(self.lens(np.array([a + r * outward, b + s * outward])), "ink", 1.6)

    def _road(self, road: Road) -> None:
        lens, placed, (_, plane, radius) = self.lens, self.placed, self.rim(road.wheel)
        contact, normal = lens.pixels(placed.points[road.contact]), placed.vector(road.solid, road.normal)
        along = np.cross(normal, np.cross(*plane))
        origin = (lens.pixels(placed.origins[road.solid]) - contact) @ along
        ends = [contact + along * reach for reach in (min(-radius - 25, origin), max(radius + 25, origin))]
        if road.solid in self.skeleton.still:
            self.page.hatch(*lens(np.array(ends)), -complex(lens(normal)))
            self.outlines[road.solid].append(lens(np.array(ends) - 8 * normal))
            return
        self.stroke(road.solid, ends)
        self._terminals[road.solid].append(Terminal(contact + along * origin))
        if self._is_rack(road):
            teeth = np.linspace(
                contact - along * (radius + 20), contact + along * (radius + 20), 2 * int(radius / 5 + 4) + 1
            )
            teeth[1::2] -= 5 * normal
            self.stroke(road.solid, teeth, 1.2)

    def _solid(self, solid: str) -> None:
        lens, placed, basis = self.lens, self.placed, self.placed.axes[solid]
        joint, origin = self.skeleton.placing[solid], lens.pixels(placed.origins[solid])
        root = next((seat for seat in self.seats if seat.joint is joint), None)
        terminals = [*self._terminals[solid], *self._reached(solid, root)]
        start, sleeve = [[origin, origin]], None
        if root and root.inner == solid and not lens.is_end_on(root.axis):
            stubs = [
                [end, root.center + root.axis * np.sign((end - root.center) @ root.axis) * 26]
                for end in root.ends
            ]
            start = stubs
            self.outlines[solid] += [lens(np.array(stub)) for stub in stubs]
            terminals = [
                each
                for each in terminals
                if each.axis is not None or np.linalg.norm(each.at - root.center) > 20
            ]
            if yoke := fork(root, basis, terminals):
                self.stroke(solid, yoke)
                start.append(yoke)
        elif root and not lens.is_end_on(root.axis):
            sleeve = root.axis
            terminals = [each for each in terminals if np.linalg.norm(each.at - root.center) > 1]
            self.outlines[solid].append(lens(np.array([origin - 19 * root.axis, origin + 19 * root.axis])))
        for wire in wires(
            self.page, lens, basis, start, terminals, Terminal(root.center if root else origin, sleeve)
        ):
            self.stroke(solid, wire)
        if not joint.moves:
            self.page.shape(
                lens(origin) + 4.5 * np.array([1, 1j, -1, -1j]), self.skeleton.colors[solid], tint=1
            )
        if not self.outlines[solid]:
            outline = circle(complex(lens(origin)), FLYWHEEL)
            self.page.wash(outline, self.skeleton.colors[solid], 0.08, under=True)
            self.page.line(outline, self.skeleton.colors[solid])
            self.outlines[solid].append(outline)

    def _reached(self, solid: str, root: Seat | None) -> list[Terminal]:
        lens, placed = self.lens, self.placed
        found = [
            Terminal(lens.pixels(placed.place(solid, arm.at)))
            for arm in self.skeleton.arms
            if arm.solid == solid and not (isinstance(arm.part, Joint) and arm.part.moves)
        ]
        origin = lens.pixels(placed.origins[solid])
        for seat in (seat for seat in self.seats if seat is not root):
            if seat.outer == solid:
                found.append(Terminal(seat.center, None if lens.is_end_on(seat.axis) else seat.axis))
            elif seat.inner == solid:
                found.append(Terminal(min(seat.ends, key=lambda end: float(np.linalg.norm(end - origin)))))
                if not lens.is_end_on(seat.axis):
                    self.outlines[solid].append(lens(np.array(seat.ends)))
                    held = [
                        each for each in found[:-1] if each.axis is None and _is_between(each.at, *seat.ends)
                    ]
                    found = [each for each in found if not any(each is other for other in held)]
        return found

    def _ground(self, seat: Seat) -> None:
        """A stem to a hatched line: downward, unless something is in the way."""
        lens, center = self.lens, complex(self.lens(seat.center))
        ways = [way for way in (*seat.across, *-seat.across) if abs(lens(way)) > 0.3]

        def stem(way: np.ndarray) -> tuple[complex, complex, complex]:
            foot = center + heading(complex(lens(way))) * (seat.radius + 17)
            flat = lens.is_flat or way @ self.down > 0.9
            side = 14 * (1j * heading(foot - center) if flat else heading(complex(lens(seat.axis))))
            return foot, foot - side, foot + side

        def cost(way: np.ndarray) -> float:
            foot, start, end = stem(way)
            clutter = self.page.crossing([(center + 2 * foot) / 3, foot, start, end])
            return clutter - 6 * float(way @ self.down) + 3 * (abs(way @ self.down) < 0.5)

        foot, start, end = stem(min(ways, key=cost))
        self.page.line([center, foot])
        self.page.hatch(start, end, foot - center)
        self.outlines[seat.outer].append(np.array([start, end]) + 4 * heading(foot - center))


def _is_between(point: np.ndarray, start: np.ndarray, end: np.ndarray) -> bool:
    return bool(
        np.linalg.norm(point - start) + np.linalg.norm(end - point) - np.linalg.norm(end - start) < 0.01
    )
