"""The solids and the joints of a kinematic diagram."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...mechanisms.parts import Joint, Spring
from ...mechanisms.placing import Placement
from . import _symbols as symbols
from ._lens import lens_for
from ._page import AXIS_DASHES, Page, circle, heading
from ._skeleton import Road, Skeleton, Wheel, axis_of, letter_of
from ._symbols import HALF, Seat, across, ring
from ._wiring import SHAFT, Terminal, Wire, fork, seats, wires

FLYWHEEL = 34  # pixels: the radius of a solid that has only a pivot


class Schematic:
    """`outlines` gives each solid the lines on the page near which its number may go."""

    def __init__(self, skeleton: Skeleton, placed: Placement) -> None:
        self.skeleton, self.placed, self.page = skeleton, placed, Page()
        self.lens = lens = lens_for(skeleton, placed)
        self.outlines: dict[str, list[np.ndarray]] = defaultdict(list)
        self.seats = seats(skeleton, placed, lens)
        self.down = -(lens.screen if lens.is_flat else skeleton.screen(None))[1]
        self._terminals: dict[str, list[Terminal]] = defaultdict(list)
        self.wheels = skeleton.distinct_wheels(placed)
        for seat in self.seats:
            self.page.reserve(lens(np.array(seat.ends)))
        self._transmissions()
        for solid in skeleton.placing:
            if solid not in skeleton.still:
                self._solid(solid)
        for part in skeleton.parts:
            if isinstance(part, Spring) and part.on not in skeleton.moved_by:
                self.page.reserve([lens.at(placed.points[name]) for name in part.on], 0.3)
        grounded = {np.round(lens(seat.center)): seat for seat in self.seats if seat.outer in skeleton.still}
        for seat in grounded.values():
            self._ground(seat)
        for seat in sorted(
            self.seats, key=lambda s: (lens.is_end_on(s.axis), -s.radius, s.center @ lens.screen[2])
        ):
            symbols.draw(self.page, lens, seat, skeleton.colors[seat.outer], skeleton.colors[seat.inner])

    def stroke(
        self, solid: str, wire: Wire | np.ndarray, width: float = 2.2, dashes: Sequence[float] = ()
    ) -> None:
        line = self.lens(np.array(wire))
        self.page.line(line, self.skeleton.colors[solid], width, dashes=dashes)
        self.outlines[solid].append(line)

    def rim(self, wheel: Wheel) -> tuple[np.ndarray, np.ndarray, float]:
        """Its centre, its plane and its radius, in pixels."""
        placed, lens = self.placed, self.lens
        plane = across(axis_of(wheel.shaft, placed), placed.axes[wheel.solid])
        return lens.pixels(wheel.center(placed)), plane, placed.value(wheel.radius) * lens.scale

    def _transmissions(self) -> None:
        toothed = {w.solid for drive, pair in self.skeleton.drives.items() if drive.point for w in pair}
        toothed |= {road.wheel.solid for road in self.skeleton.roads if self.skeleton.is_rack(road)}
        for wheel in self.wheels:
            self._wheel(wheel, wheel.solid in toothed)
        for drive, (first, second) in self.skeleton.drives.items():
            if not drive.point:
                self._belt(first, second)
        for road in self.skeleton.roads:
            self._road(road)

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
        is_ring, outline = self.skeleton.is_ring(wheel, self.placed), ring(center, plane, radius)
        if is_toothed:
            self.stroke(solid, outline, 1.6, AXIS_DASHES if lens.is_flat else ())
        else:
            self.stroke(solid, outline)
        if solid in self.skeleton.still:
            turn = np.linspace(0, 2 * np.pi, 8 + int(radius * 0.6))
            feet = lens(ring(center, plane, radius, turn))
            tips = lens(ring(center, plane, radius + (7 if is_ring else -7), turn + 6 / radius))
            self.page.line(np.column_stack([feet, tips, feet]).ravel(), color, 0.6)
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
            start, end = lens(np.array(ends))
            self.page.hatch(start, end, -complex(lens(normal)))
            self.outlines[road.solid].append(lens(np.array(ends) - 8 * normal))
            return
        self.stroke(road.solid, ends)
        self._terminals[road.solid].append(Terminal(contact + along * origin))
        if self.skeleton.is_rack(road):
            teeth = np.linspace(
                contact - along * (radius + 20), contact + along * (radius + 20), 2 * int(radius / 5 + 4) + 1
            )
            teeth[1::2] -= 5 * normal
            self.stroke(road.solid, teeth, 1.2)

    def _solid(self, solid: str) -> None:
        lens, color = self.lens, self.skeleton.colors[solid]
        joint, origin = self.skeleton.placing[solid], lens.pixels(self.placed.origins[solid])
        root = next((seat for seat in self.seats if seat.joint is joint), None)
        terminals = [*self._terminals[solid], *self._reached(solid, root)]
        if root and not lens.is_end_on(root.axis):
            drawn = self._from_seat(solid, root, terminals)
        else:
            drawn = wires(
                self.page, lens, self.placed.axes[solid], [[origin, origin]], terminals, Terminal(origin)
            )
        for wire in drawn:
            self.stroke(solid, wire)
        if not joint.moves:
            self.page.shape(lens(origin) + 4.5 * np.array([1, 1j, -1, -1j]), color, tint=1)
        if not self.outlines[solid]:
            outline = circle(complex(lens(origin)), FLYWHEEL)
            self.page.wash(outline, color, 0.08, under=True)
            self.page.line(outline, color)
            self.outlines[solid].append(outline)

    def _from_seat(self, solid: str, seat: Seat, terminals: list[Terminal]) -> list[Wire]:
        """A sleeve is left by its side, and a shaft by its ends."""
        page, lens, basis, center = self.page, self.lens, self.placed.axes[solid], seat.center
        if seat.outer == solid:
            self.outlines[solid].append(
                lens(np.array([center - HALF * seat.axis, center + HALF * seat.axis]))
            )
            outside = [each for each in terminals if np.linalg.norm(each.at - center) > 1]
            return wires(page, lens, basis, [[center, center]], outside, Terminal(center, seat.axis))
        stubs = [[seat.ends[0], center - SHAFT * seat.axis], [seat.ends[1], center + SHAFT * seat.axis]]
        self.outlines[solid] += [lens(np.array(stub)) for stub in stubs]
        outside = [t for t in terminals if t.axis is not None or not _is_between(t.at, *seat.ends)]
        if letter_of(seat.joint.axis) is None and outside:  # lines then follow the shaft, and its radius
            radius = np.cross(np.cross(seat.axis, outside[0].at - center), seat.axis)
            radius = radius / np.linalg.norm(radius) if radius.any() else seat.across[0]
            basis = np.column_stack([seat.axis, radius, np.cross(seat.axis, radius)])
        yoke = fork(seat, basis, outside)
        return [*yoke, *wires(page, lens, basis, [*stubs, *yoke], outside, Terminal(center))]

    def _reached(self, solid: str, root: Seat | None) -> list[Terminal]:
        """Its named points, and the symbols of its joints but for the one that places it."""
        lens, placed = self.lens, self.placed
        arms = [arm for arm in self.skeleton.arms if arm.solid == solid]
        points = [
            lens.pixels(placed.place(solid, arm.at))
            for arm in arms
            if not (isinstance(arm.part, Joint) and arm.part.moves)
        ]
        origin, found = lens.pixels(placed.origins[solid]), []
        for seat in (seat for seat in self.seats if seat is not root):
            if seat.outer == solid:
                found.append(Terminal(seat.center, None if lens.is_end_on(seat.axis) else seat.axis))
            elif seat.inner == solid:
                found.append(Terminal(min(seat.ends, key=lambda end: float(np.linalg.norm(end - origin)))))
                if not lens.is_end_on(seat.axis):
                    self.outlines[solid].append(lens(np.array(seat.ends)))
                    points = [point for point in points if not _is_between(point, *seat.ends)]
        return [*map(Terminal, points), *found]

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
            # The unit vectors and the angle will lie on the positive side.
            return clutter - 6 * float(way @ self.down) + 3 * (abs(way @ self.down) < 0.5) + 2 * way.sum()

        foot, start, end = stem(min(ways, key=cost))
        self.page.line([center, foot])
        self.page.hatch(start, end, foot - center)
        self.outlines[seat.outer].append(np.array([start, end]) + 4 * heading(foot - center))


def _is_between(point: np.ndarray, start: np.ndarray, end: np.ndarray) -> bool:
    return bool(
        np.linalg.norm(point - start) + np.linalg.norm(end - point) - np.linalg.norm(end - start) < 0.01
    )
