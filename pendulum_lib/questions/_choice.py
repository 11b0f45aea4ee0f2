"""Multiple choice."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from ..authoring.prose import markdown, prose
from ._question import Body, Question, Text


class Option(NamedTuple):
    text: str
    why: str
    correct: bool


def right(text: str, why: str) -> Option:
    """An option to tick, and the reason."""
    return Option(text, why, True)


def wrong(text: str, why: str) -> Option:
    """An option to leave, and what misleads whoever ticks it."""
    return Option(text, why, False)


def choice(
    id: str,
    title: str,
    statement: str,
    *options: Option,
    skill: str = "",
    several: bool = False,
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """A question with one right option, or with `several` boxes to tick.

    >>> choice("unite", "Unité", "Un moment se mesure en…", right("N·m", "Une force par un bras."),
    ...        wrong("N", "C'est une force."), skill="verify")
    <Question : Unité>
    """
    text = Text(id, title, statement, skill, hints, solution)
    if not 2 <= len(options) <= len(ascii_uppercase) or not all(
        isinstance(o, Option) and o.why for o in options
    ):
        raise ValueError(f"Donnez à {id} de 2 à 26 propositions right(…) ou wrong(…), chacune expliquée.")
    lettered = dict(zip(ascii_uppercase, options, strict=False))
    letters = [letter for letter, option in lettered.items() if option.correct]
    if not letters or (len(letters) > 1 and not several):
        raise ValueError(
            f"{id} a {len(letters)} bonnes réponses : il en faut une, ou plus avec several=True."
        )

    instruction = "Cochez toutes les bonnes réponses." if several else "Une seule bonne réponse."
    rows = "".join(
        f'<div class="pl-option"><label><input type="{"checkbox" if several else "radio"}" name="option">'
        f"<span><b>{letter}.</b> {prose(option.text)}</span></label>"
        f'<p class="pl-why" hidden><b>{"Oui" if option.correct else "Non"}.</b> '
        f"{prose(option.why)}</p></div>"
        for letter, option in lettered.items()
    )
    answer = f"Il fallait cocher {', '.join(letters[:-1])}{' et ' * (len(letters) > 1)}{letters[-1]}."
    reasons = "\n".join(f"- **{letter}.** {markdown(option.why)}" for letter, option in lettered.items())
    listed = "\n".join(f"- **{letter}.** {markdown(option.text)}" for letter, option in lettered.items())
    body = Body(
        spec={"kind": "choice", "correct": [option.correct for option in options], "several": several},
        asked=f"<fieldset><legend>{instruction}</legend>{rows}</fieldset>",
        answer=answer,
        asked_markdown=f"*{instruction}*\n\n{listed}",
        answer_markdown=f"{answer}\n\n{reasons}",
    )
    return Question(text, body)
