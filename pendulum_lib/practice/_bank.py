"""The bank as files: a catalogue, and for each variant a script, which a page opened from disk may load."""

import hashlib
import html
import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from .. import french
from ..authoring.prose import prose
from ..mechanisms import solutions
from ..questions import markup, steps_html
from ._asks import ACTIONS, MASSES, SKILLS
from ._exercises import LEVELS, Exercise, exercises
from ._strategies import strategy_markup
from .families import FAMILIES

CATALOGUE = "catalogue.json"


def write_bank(folder: Path, families: Iterable[str] = FAMILIES) -> None:
    """The catalogue comes last: a folder that has one is whole. js/types.js describes both kinds of file."""
    folder.mkdir(parents=True, exist_ok=True)
    digest, sheets, titles = hashlib.sha256(), [], {}
    for family in families:
        titles[family] = french.typeset(FAMILIES[family].title)
        for name, group in groupby(exercises(family), lambda exercise: exercise.sheet):
            its = list(group)
            data = _json(_sheet(its))
            script = f'document.currentScript.dispatchEvent(new CustomEvent("pl-sheet",{{detail:{data}}}));\n'
            (folder / f"{name}.js").write_text(script, encoding="ascii")
            digest.update(script.encode())
            rows = [(each.id.removeprefix(f"{name}-"), each.ask.skill, each.level) for each in its]
            sheets.append({"name": name, "family": family, "exercises": rows})
    skills = {code: french.typeset(label) for code, label in SKILLS.items()}
    labels = {"skills": skills, "levels": LEVELS, "families": titles}
    (folder / CATALOGUE).write_text(_json(labels | {"version": digest.hexdigest()[:12], "sheets": sheets}))


def _json(data: Any) -> str:
    """In ASCII, since a host may not say how a script is encoded."""
    return json.dumps(data, separators=(",", ":"))


def _sheet(its: Sequence[Exercise]) -> dict[str, Any]:
    """As in an examination paper, one set of figures serves all the questions."""
    variant, mechanism = its[0].variant, its[0].mechanism
    needs = sorted({exercise.ask.needs for exercise in its})
    changes = [drawing.svg() for drawing in mechanism.basis_changes()]
    aids = _figure("pl-graph", [mechanism.graph(ACTIONS in needs).svg()], "Graphe de structure")
    aids += _figure("pl-bases", changes, "Changements de base" if changes[1:] else "Changement de base")
    diagram = _figure(
        "pl-schematic",
        [mechanism.diagram(variant.sizes, actions=ACTIONS in needs).svg()],
        "Schéma cinématique",
    )
    return {
        "title": french.typeset(variant.title),
        "story": prose(variant.story),
        "figures": f'<div class="pl-aids">{aids}</div>{diagram}',
        "statements": {
            need: steps_html(solutions.statement(mechanism, masses=need >= MASSES, actions=need == ACTIONS))
            for need in needs
        },
        "exercises": {each.id: {"statement": each.ask.needs, "question": _question(each)} for each in its},
    }


def _figure(kind: str, drawings: Sequence[str], caption: str) -> str:
    caption = f"<figcaption>{html.escape(caption)}</figcaption>"
    return f'<figure class="{kind}"><div>{"".join(drawings)}</div>{caption}</figure>' if drawings else ""


def _question(exercise: Exercise) -> str:
    ask = exercise.ask
    if ask.strategy is not None:
        return strategy_markup(exercise, ask.strategy)
    return markup(exercise.id, ask.title, exercise.solution, skill=ask.skill)
