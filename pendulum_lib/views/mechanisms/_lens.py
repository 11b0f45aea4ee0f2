"""From space to the page: the direction from which a mechanism is seen, and its scale."""

from dataclasses import dataclass

import numpy as np

from ...mechanisms.placing import Placement
from ._skeleton import Skeleton, axis_of

WIDTH, HEIGHT = 250, 190  # pixels, for the named points and the wheels
LARGEST_UNIT = 140  # pixels for the longest arm, so that a single pendulum does not fill the page
# A drawing grows, up to a point, until labels fit in a wheel's radius and between two points.
SMALLEST_WHEEL, SMALLEST_GAP, MOST_ZOOM = 46, 56, 1.45
WIDEST = 275  # with its labels, it then still reads on a phone
ELEVATION = 0.5
AZIMUTHS = (0.55, 0.4, 0.75, 1.0, 1.2, -0.4, -0.65, -1.0, 0.25, -1.25, 2.1)


@dataclass(frozen=True)
class Lens:
    """`screen` has the right, the top and the way to the reader as its rows. `scale` is in pixels a metre."""

    screen: np.ndarray
    scale: float
    middle: np.ndarray
    is_flat: bool

    def pixels(self, position: np.ndarray) -> np.ndarray:
        """Still in space."""
        return (position - self.middle) * self.scale

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """A point, a vector, or rows of them, on the page."""
        return np.asarray(pixels) @ (self.screen[0] - 1j * self.screen[1])

    def at(self, position: np.ndarray) -> complex:
        return complex(self(self.pixels(position)))

    def is_end_on(self, axis: np.ndarray) -> bool:
        return bool(abs(self(axis)) < 1e-6)


def lens_for(skeleton: Skeleton, placed: Placement) -> Lens:
    normal = skeleton.side if skeleton.normal is None else skeleton.normal
    points = np.array([*placed.points.values(), *(placed.place(arm.solid, arm.at) for arm in skeleton.arms)])
    screen = skeleton.screen(normal)
    if normal is None:
        screen = turned(screen, azimuth_for(skeleton, placed))
    rims = [
        w.center(placed) + placed.value(w.radius) * way
        for w in skeleton.wheels
        for way in (*screen[:2], *-screen[:2])
    ]
    seen = np.array([*points, *rims]) @ screen.T
    (width, height, _), longest = np.ptp(seen, axis=0), float(np.ptp(seen, axis=0).max())
    room = LARGEST_UNIT * len(skeleton.placing) ** 0.8 * (1.2 if skeleton.wheels else 1)
    grown = max(1, len(skeleton.placing) / 3) ** 0.5 * (1 if normal is not None else 1.1)
    scale = grown / max(width / WIDTH, height / HEIGHT, longest / room) if longest else 1
    smallest = min((placed.value(wheel.radius) for wheel in skeleton.wheels), default=np.inf) * scale
    gaps = np.linalg.norm(seen[: len(points), None, :2] - seen[: len(points), :2], axis=2) * scale
    wanted = max(SMALLEST_WHEEL / smallest, SMALLEST_GAP / gaps[gaps > 1].min(initial=np.inf))
    scale *= max(1, min(wanted, MOST_ZOOM, WIDEST / max(1, width * scale)))
    return Lens(screen, scale, (seen.max(axis=0) + seen.min(axis=0)) / 2 @ screen, normal is not None)


def azimuth_for(skeleton: Skeleton, placed: Placement) -> float:
    screen, points = skeleton.screen(None), np.array(list(placed.points.values()))
    return min(AZIMUTHS, key=lambda azimuth: _confusion(skeleton, placed, points, turned(screen, azimuth)))


def turned(screen: np.ndarray, azimuth: float) -> np.ndarray:
    """The screen of a reader who steps to the right, and up."""
    right, up, toward = screen
    level = toward * np.cos(azimuth) + right * np.sin(azimuth)
    toward = level * np.cos(ELEVATION) + up * np.sin(ELEVATION)
    right = np.cross(up, level)
    return np.array([right, np.cross(toward, right), toward])


def _confusion(skeleton: Skeleton, placed: Placement, points: np.ndarray, screen: np.ndarray) -> float:
    """Lengths that are foreshortened, directions that look alike, axes end on and angles edge on."""
    flat = screen[0] + 1j * screen[1]
    spans = (points[:, None] - points).reshape(-1, 3)
    lengths = np.linalg.norm(spans, axis=1)
    kept = abs(spans @ flat)[lengths > 1e-9] / lengths[lengths > 1e-9]
    arms = (placed.axes[arm.solid][:, i] for arm in skeleton.arms for i in range(3) if arm.at[i] != 0)
    ways = np.array([*np.eye(3), *arms, *(axis_of(joint, placed) for joint in skeleton.joints)])
    seen = ways @ flat
    sines = abs((seen[:, None] * seen.conjugate()).imag)
    end_on = 3 * np.sum(np.maximum(0, 0.75 - abs(seen[-len(skeleton.joints) :])))
    turning = [axis_of(joint, placed) for joint in skeleton.joints if joint.turns and joint.by != 0]
    edge_on = 5 * sum(max(0, 0.4 - abs(axis @ screen[2])) for axis in turning)
    distinct = abs(ways @ ways.T) < 0.98
    alike = np.sum(np.maximum(0, 1 - sines[distinct] / 0.35) ** 2) * 2 / len(ways)
    shortened = 4 * (np.sum((1 - kept) ** 2) / max(1, len(kept)) + np.mean((1 - abs(seen)) ** 2))
    return float(shortened + alike + end_on + edge_on)
