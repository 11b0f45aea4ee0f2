"""What the browser needs to compute the motion of a system."""

from typing import Any

import numpy as np

from .. import french
from ..simulation import Mode, System, _adaptive, _calculus, _radau, _scan
from ..simulation._equations import ModeEquations, equations
from ..simulation.codegen import to_javascript
from ..simulation.routine import Routine
from ._drawings import Data


def javascript(routine: Routine) -> Data:
    return {"js": to_javascript(routine)}


def _tables() -> Data:
    """The constants of the default method. A complex number is a pair."""

    def pairs(array: Any, axis: int) -> Any:
        return np.stack([array.real, array.imag], axis)

    return {
        "explicit": {
            "a": [row.tolist() for row in _adaptive.ROWS],
            "c": _adaptive.FRACTIONS,
            "d": _adaptive.INTERPOLANT.tolist(),
            "estimates": _adaptive.ESTIMATES.tolist(),
        },
        "implicit": {
            **{name: getattr(_radau, name.upper()).tolist() for name in ("nodes", "fit", "table", "probes")},
            "eigenvalues": pairs(_radau.EIGENVALUES, 1).tolist(),
            "into": pairs(_radau.INTO, 1).tolist(),
            "back": pairs(_radau.BACK.conj(), 2).reshape(_radau.STAGES, -1).tolist(),
            "probedGains": _radau.PROBED_GAINS.tolist(),
            "probedSlopes": _radau.PROBED_SLOPES.tolist(),
        },
        "scan": {name: getattr(_scan, name.upper()).tolist() for name in ("nodes", "fit", "bounds")},
        "patterns": _calculus.PATTERNS.tolist(),
    }


def motion_data(system: System) -> Data:
    code = equations(system, javascript)
    modes = [_mode_data(mode, functions) for mode, functions in zip(system.modes, code.modes, strict=True)]
    return {
        "tables": _tables(),
        "states": [{"label": state.label, "scale": float(state.scale)} for state in system.states],
        "initial": code.initial,
        "starts": code.starts,
        "conditions": code.conditions,
        "conditionTexts": [french.typeset(condition.message) for condition in system.conditions],
        "results": code.results,
        "modes": modes,
    }


def _mode_data(mode: Mode, code: ModeEquations[Data]) -> Data:
    events = [
        {
            "name": event.name,
            "label": french.typeset(event.label),
            "direction": event.direction,
            "stops": event.stops,
            "resets": bool(event.reset),
            "reset": reset,
            "next": index,
        }
        for event, reset, index in zip(mode.events, code.resets, code.next_modes, strict=True)
    ]
    return {
        "label": french.typeset(mode.label),
        **{
            name: getattr(code, name)
            for name in ("rates", "outputs", "watched", "slopes", "periodic", "norms", "limits")
        },
        "shakenRates": code.shaken_rates,
        "shakenWatched": code.shaken_watched,
        "events": events,
    }
