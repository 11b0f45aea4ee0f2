"""All that Python says of the reader's graph. js/study/ calls `load`, then `report`, for one stage at a time.

A stage is a module with a function `answer(model, **choices)`. Each is imported when it is first shown.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from typing import Any

from ... import french
from ...bondgraph.structure import TooLarge
from ...live.shell import Emit, Stopped, fault
from ..model import Model, Unfinished, marks_of, read
from ._blocks import Answer, paragraph

Places = Mapping[str, Sequence[float]]

STAGES = ("causality", "equations", "simulation", "linear")


def load(_: Emit, stage: str) -> Answer:
    """Apart from `report`, so that the time of imports is not laid to the graph's charge."""
    _stage(stage)
    return {}


def report(
    _: Emit, stage: str, text: str, places: Places | None = None, numeric: bool = False, **choices: Any
) -> Answer:
    """With `numeric`, each parameter gives way to its value: the page asks for it after a `late` answer."""
    try:
        model = _model(text, json.dumps(places))
        with suppress(TooLarge):
            if not numeric:
                return _stage(stage).answer(model, **choices)
        return _stage(stage).answer(model.numeric, **choices)
    except Stopped:
        return {"late": True}
    except Unfinished as error:
        return {
            "state": "unfinished",
            "summary": "Graphe en construction.",
            "blocks": [paragraph(str(error))],
        }
    except Exception as error:
        return _refusal(error)


def _refusal(error: Exception) -> Answer:
    """The library's own messages are for the reader. Python's are not."""
    foreign = fault(error)["python"]
    summary = "Le calcul n'a pas abouti." if foreign else "Il y a quelque chose à corriger."
    text = (
        f"L'atelier n'a pas su faire ce calcul : simplifiez vos formules. ({foreign:.200})"
        if foreign
        else str(error)
    )
    marks = {"faulty": marks_of(error)}
    return {
        "state": "faulty",
        "summary": french.typeset(summary),
        "marks": marks,
        "blocks": [paragraph(text, "alert")],
    }


def _stage(name: str) -> Any:
    return import_module(f".{STAGES[STAGES.index(name)]}", __name__)


@lru_cache(maxsize=8)
def _model(text: str, places: str) -> Model:
    """The stages share its causality and its equations."""
    return read(text, json.loads(places))
