"""States that a mechanism can take, in numbers: two formulas that agree in them are equal for it."""

import random
from collections.abc import Iterator

from ._loops import assembled, nearest
from ._mechanism import Mechanism
from ._probing import value_of
from ._tree import MechanismError

MOST_DRAWS = 3000


def states(mechanism: Mechanism, count: int) -> list[dict[str, float]]:
    """The value of each of its `quantities`. Loops are closed, with sliders furthest out, and the ties hold.

    Data are positive. Free coordinates, their rates and their accelerations take both signs.
    """
    model, found = mechanism._model, []
    ties = model.ties
    assembly = assembled(model.tree, ties, nearest(model.tree, model.sample if model.loops else {}, {}))
    # An angle that only the history of a rolling fixes comes out as 0, and is left free.
    positions = {q: value for q, value in assembly.positions.items() if value != 0 or q in ties.positions}
    rules = {s: rule.xreplace(ties.meanings) for s, rule in ties.named_rules.items()}
    for values in _draws(mechanism):
        for q, position in positions.items():
            values[q.name] = value_of(position, values).real
        if all(value_of(margin, values).real > 0 for margin in assembly.margins.values()):
            found.append(values | {s.name: value_of(rule, values).real for s, rule in rules.items()})
        if len(found) == count:
            return found
    raise MechanismError(f"« {mechanism.title} » ne se ferme presque jamais : revoyez ses longueurs.")


def _draws(mechanism: Mechanism) -> Iterator[dict[str, float]]:
    """With few digits, so that they are short to write."""
    generator, links = random.Random(0), mechanism._model.tree.moved_by
    moving = {q.name + dots for q in links for dots in ("", "_dot", "_ddot")}
    # Where lengths are numbers, a loop may close only within a few millimetres or several metres.
    slides = {q.name for q, link in links.items() if mechanism._model.loops and not link.joint.turns}
    for attempt in range(MOST_DRAWS):
        values = {}
        for name, quantity in mechanism.quantities.items():
            is_slope = quantity.unit == "rad" and name not in moving
            size = generator.uniform(0.2, 1.4 if is_slope else 3)
            if name in slides and attempt > 100:
                size *= 10 ** generator.randint(-3, 1)
            sign = generator.choice((1, -1)) if attempt > 1 else (1, -1)[attempt]
            values[name] = float(f"{size:.4g}") * (sign if name in moving else 1)
        yield values
