"""What the browser needs to compute the motion of a system. js/motion/types.js gives the layout."""

from types import SimpleNamespace

import numpy as np

from .. import french
from ..simulation import Mode, System, tables, tuning
from ..simulation.codegen import Array
from ..simulation.program import ModeProgram
from ..simulation.routine import Routine
from ._drawings import Data
from ._javascript import to_javascript

# What only the browser needs, beside `tuning`.
BROWSER_TUNING = {
    "MAX_STEPS": 200_000,
    # The loose tolerance of a map takes longer steps, which are not stiff for that.
    "STIFF_POWER": 1 / 6,
    "MOST_STIFF": 4,
    # sprint.js gives a motion up after this many stiff steps, and searches a step in this many pieces.
    "SPRINT_STIFF_STEPS": 30,
    "SPRINT_LOOKS": 16,
    "SPRINT_FIRST_SHARE": 1e-3,  # of the duration: the first step that it tries
}
# A map looks at its guards at these shares of a step, and searches the step only if they come near zero.
GLANCES = [0.23, 0.52, 0.79, 1]


def javascript(routine: Routine) -> Data:
    return {"js": to_javascript(routine)}


def motion_data(system: System) -> Data:
    program = system.program
    return {
        "tables": _tables(),
        "states": [{"label": state.label, "scale": float(state.scale)} for state in system.states],
        "initial": javascript(program.initial),
        "starts": javascript(program.starts),
        "conditions": javascript(program.conditions),
        "conditionTexts": [french.typeset(condition.message) for condition in system.conditions],
        "results": javascript(program.results),
        "modes": list(map(_mode_data, system.modes, program.modes)),
    }


def _tables() -> Data:
    """The constants of the integrator."""
    implicit = tables.IMPLICIT
    return {
        "tuning": {name: value for name, value in vars(tuning).items() if name.isupper()} | BROWSER_TUNING,
        "explicit": _lists(tables.EXPLICIT, a=[row.tolist() for row in tables.EXPLICIT.a]),
        "implicit": _lists(
            implicit,
            eigenvalues=_pairs(implicit.eigenvalues, axis=1),
            into=_pairs(implicit.into, axis=1),
            back=_pairs(implicit.back.conj(), axis=2).reshape(len(implicit.nodes), -1),
        ),
        "scan": _lists(tables.SCAN),
        "patterns": tables.PATTERNS.tolist(),
        "glances": GLANCES,
    }


def _lists(table: SimpleNamespace, **instead: object) -> Data:
    entries = vars(table) | instead
    return {name: each.tolist() if isinstance(each, np.ndarray) else each for name, each in entries.items()}


def _pairs(array: Array, axis: int) -> Array:
    """JavaScript has no complex numbers."""
    return np.stack([array.real, array.imag], axis)


def _mode_data(mode: Mode, program: ModeProgram) -> Data:
    events = [
        {
            "name": event.name,
            "label": french.typeset(event.label),
            "direction": event.direction,
            "stops": event.stops,
            "resets": bool(event.reset),
            "reset": javascript(reset),
            "next": index,
        }
        for event, reset, index in zip(mode.events, program.resets, program.next_modes, strict=True)
    ]
    return {
        "label": french.typeset(mode.label),
        "rates": javascript(program.rates),
        "outputs": javascript(program.outputs),
        "watched": javascript(program.watched),
        "slopes": javascript(program.slopes),
        "shakenRates": javascript(program.shaken_rates),
        "shakenWatched": javascript(program.shaken_watched),
        "verdicts": javascript(program.verdicts),
        "faults": [list(map(french.typeset, solve.faults)) for solve in program.implicit],
        "periodic": program.periodic.tolist(),
        "norms": program.norms,
        "limits": program.limits.tolist(),
        "events": events,
    }
