"""What all questions share. One HTML serves the notebook, the site, print and readers without JavaScript."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from .. import french
from ..authoring.prose import markdown
from ..mechanisms.solutions import Step
from ..widgets.bundle import json_script, notebook_module, style_sheet
from ._display import displayed, printed, sentence, steps_html, steps_markdown


@dataclass(frozen=True)
class Text:
    """The words of a question. Its `id` keys the reader's progress, and so never changes."""

    id: str
    title: str
    statement: str
    skill: str
    hints: Sequence[str]
    solution: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,79}", self.id):
            raise ValueError(f"L'identifiant « {self.id} » doit tenir en 80 minuscules, chiffres et tirets.")
        if not isinstance(self.skill, str):
            raise TypeError(
                f'La compétence de {self.id} vaut {self.skill!r} : donnez un code, comme "C2-08".'
            )
        if isinstance(self.hints, str):
            raise TypeError(f"Les indices de {self.id} forment un seul texte : mettez-le dans une liste.")


@dataclass(frozen=True)
class Body:
    """What one kind of question adds, for the script (`spec`), in HTML, and in Markdown for a PDF."""

    spec: dict[str, Any]
    asked: str
    answer: str
    asked_markdown: str
    answer_markdown: str
    # An answer given in LaTeX instead, and how it is found.
    result: str = ""
    steps: Sequence[Step] = ()


class Question(anywidget.AnyWidget):
    """Made by `choice`, `number`, `formula` and the other kinds."""

    _esm = notebook_module(Path(__file__).parent / "js/notebook.js")
    _css = style_sheet(*(Path(__file__).with_name(name) for name in ("questions.css", "isolation.css")))
    _html = traitlets.Unicode().tag(sync=True)

    def __init__(self, text: Text, body: Body) -> None:
        self._text, self._body = text, body
        super().__init__(_html=markup_of(text, body))

    def __repr__(self) -> str:
        return f"<Question : {self._text.title}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/html": self._html, "text/markdown": _printed(self._text, self._body)}, metadata


def _printed(text: Text, body: Body) -> str:
    """The title, what is asked, then a quotation for each hint and one for the answer. The PDF parts them."""
    hints = [f"> {markdown(hint)}" for hint in text.hints]
    worked = [body.result and printed(body.result), steps_markdown(body.steps), markdown(text.solution)]
    answer = "\n\n".join([body.answer_markdown, *filter(None, worked)]).replace("\n", "\n> ")
    asked = [f"**{markdown(text.title)}**", markdown(text.statement), body.asked_markdown]
    return "\n\n".join([*asked, *hints, f"> *Réponse.* {answer}"])


def markup_of(text: Text, body: Body) -> str:
    spec = body.spec | {"id": text.id, "title": french.typeset(text.title), "skill": text.skill}
    hints = "".join(
        f'<p class="pl-tip" hidden><b>Indice {i}.</b> {sentence(hint)}</p>'
        for i, hint in enumerate(text.hints, 1)
    )
    answer = displayed(body.result) if body.result else body.answer
    title, kind = html.escape(spec["title"]), spec["kind"].replace("strokes", "causality")
    return (
        f'<div class="pl-question mathjax_ignore" id="question-{text.id}" data-question="{text.id}" '
        f'data-kind="{kind}" role="group" aria-label="Question : {title}" lang="fr">'
        f"{json_script(spec)}"
        f'<div class="pl-heading"><b>Question. {title}</b>'
        '<span class="pl-skill"></span></div>'  # the build writes the course's label here
        f'<p>{sentence(text.statement)}</p><form class="pl-form" novalidate>{body.asked}</form>'
        f'<div class="pl-help" aria-live="polite">{hints}'
        '<details class="pl-reveal"><summary>Voir la solution</summary></details>'
        f'<div class="pl-solution"><p><b>Solution.</b> {answer}</p>{steps_html(body.steps)}'
        f"<p>{sentence(text.solution)}</p></div>"
        "</div></div>"
    )
