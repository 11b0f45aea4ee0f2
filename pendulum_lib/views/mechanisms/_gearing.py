"""The wheels of a live mechanism, with teeth that mesh; its belts, racks and roads."""

import math

import numpy as np
import sympy as sp

from ... import scene as sc
from ...mechanisms.placing import Placement
from ._kits import Teeth
from ._skeleton import Road, Wheel, axis_of, frame_of
from ._stage import Stage, least_of, most_of

FEWEST_TEETH, MOST_TEETH = 10, 90
RACK_SAMPLES = 600


class Gearing:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.skeleton, self.placed = stage, stage.skeleton, stage.placed
        self.start = stage.trial.start
        self._teeth: dict[tuple[str, sp.Expr], Teeth] = {}

    def shapes(self) -> sc.Drawing:
        drives = self.skeleton.drives
        for drive, pair in drives.items():
            if drive.point:
                self._mesh(pair, drive.point)
        roads = [self._road(road) for road in self.skeleton.roads]
        wheels = sorted(self.skeleton.distinct_wheels(self.start), key=lambda w: -self.start.value(w.radius))
        belts = [self._belt(*pair) for drive, pair in drives.items() if not drive.point]
        return [self._wheel(wheel) for wheel in wheels], belts, roads

    def _wheel(self, wheel: Wheel) -> sc.Drawing:
        stage, center = self.stage, self.stage.named(wheel.center(self.placed))
        color = "muted" if wheel.solid in self.skeleton.still else self.skeleton.colors[wheel.solid]
        frame = stage.frame(wheel.shaft, wheel.solid)
        drawn = stage.kit.wheel(center, frame, wheel.radius, color, self._teeth.get(wheel[:2]))
        if stage.is_flat or wheel.solid in self.skeleton.still:
            return drawn
        return drawn, stage.kit.bars([[self.placed.origins[wheel.solid], center]], color)

    def _pitch(self) -> sp.Expr:
        """Per radian: the one that best divides every radius. It follows the smallest."""
        radii = np.array([self.start.value(wheel.radius) for wheel in self.skeleton.wheels])
        counts = np.arange(FEWEST_TEETH, 2 * FEWEST_TEETH)
        pitches = np.maximum(radii.min() / counts, radii.max() / MOST_TEETH)[:, None]
        misfits = abs(radii / pitches - np.round(radii / pitches)).max(axis=1).round(2)
        return self.skeleton.wheels[radii.argmin()].radius * float(pitches[misfits.argmin(), 0] / radii.min())

    def _mesh(self, pair: tuple[Wheel, Wheel], contact: str) -> None:
        first, second = pair[::-1] if pair[1][:2] in self._teeth else pair
        phase = self._cut(first, contact, 0)
        # A ring's outline follows its pinion's; two pinions put a tooth in a gap.
        has_ring = any(self.skeleton.is_ring(wheel, self.start) for wheel in pair)
        self._cut(second, contact, phase if has_ring else math.pi - phase)

    def _cut(self, wheel: Wheel, contact: str, phase: float) -> float:
        """Teeth with this `phase` at the contact, unless the wheel has some. Returns their phase there."""
        start, pitch, name = self.start, self._pitch(), self.stage.name
        x, y, _ = (start.points[contact] - wheel.center(start)) @ frame_of(wheel.shaft, wheel.solid, start)
        usual = round(start.value(wheel.radius / pitch))
        at_contact, count = usual * math.atan2(y, x), name(sp.floor(wheel.radius / pitch + 0.5))
        teeth = Teeth(
            count, usual, at_contact - phase, name(1.15 * pitch), self.skeleton.is_ring(wheel, start)
        )
        return at_contact - self._teeth.setdefault(wheel[:2], teeth).phase

    def _belt(self, first: Wheel, second: Wheel) -> sc.Drawing:
        a, b = (self.stage.named(wheel.center(self.placed)) for wheel in (first, second))
        distance = self.stage.name(sp.sqrt((b - a) @ (b - a)))
        along, cosine = (b - a) / distance, (first.radius - second.radius) / distance
        side = np.cross(axis_of(first.shaft, self.placed), along) * sp.sqrt(most_of([0, 1 - cosine**2]))
        ways = along * cosine + side, along * cosine - side
        return [sc.Path([a + first.radius * way, b + second.radius * way], width=3) for way in ways]

    def _road(self, road: Road) -> sc.Drawing:
        wheel, placed, stage = road.wheel, self.placed, self.stage

        def along(placed: Placement) -> np.ndarray:
            return np.cross(placed.vector(road.solid, road.normal), axis_of(wheel.shaft, placed))

        def reached(placed: Placement) -> sp.Expr:
            return (placed.points[road.contact] - placed.origins[road.solid]) @ along(placed)

        (least, most), normal, way = (
            stage.span(reached),
            placed.vector(road.solid, road.normal),
            along(placed),
        )
        least, most = (
            stage.name(least_of([least - wheel.radius, 0])),
            stage.name(most_of([most + wheel.radius, 0])),
        )
        start = stage.named(placed.points[road.contact] + (least - reached(placed)) * way)
        if not self.skeleton.is_rack(road):
            return stage.kit.road(start, start + (most - least) * way, normal)
        phase, teeth = self._cut(wheel, road.contact, 0), self._teeth[wheel[:2]]
        rolled = (least + (most - least) * sc.u - reached(self.start)) * teeth.count / wheel.radius
        # The first and last samples come down to the rack's back, to close it.
        height = sp.Piecewise(
            (-teeth.profile(rolled + phase), abs(sc.u - 0.5) < 0.4999), (-3 * teeth.height, True)
        )
        outline = start + way * (most - least) * sc.u + normal * height
        return sc.Path([outline], RACK_SAMPLES, fill=0.4, color=self.skeleton.colors[road.solid])
