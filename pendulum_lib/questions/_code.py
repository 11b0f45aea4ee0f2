"""A function to complete, which then drives a widget."""

import ast
import html
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from textwrap import dedent
from typing import Any

from ..live.driving import drive as driven
from ..live.judging import judge
from ..live.task import Task
from ..simulation import System
from ..widgets.bundle import notebook_module, style_sheet
from ..widgets.formulas import formulas_of
from ._code_checks import check_motion, check_verdicts, constants_of
from ._code_widget import driven_widget
from ._entry import templates
from ._kernel import KernelQuestion
from ._question import Body, Question, Text

HERE = Path(__file__).parent
INSTRUCTION = "Complétez la fonction. NumPy est déjà importé, sous le nom np."


class CodeQuestion(KernelQuestion):
    _esm = notebook_module(HERE / "js/code_notebook.js")
    _css = style_sheet(HERE / "questions.css", HERE.parent / "live/live.css", HERE / "code.css")
    _targets = (judge, driven)


def code(
    id: str,
    title: str,
    statement: str,
    *,
    answer: str,
    cases: str,
    system: System,
    drive: str,
    stub: str = "",
    mistakes: Mapping[tuple[str, ...], str] | None = None,
    given: str = "",
    moves: str = "",
    step: float = 0.01,
    approximate: bool = False,
    curves: str = "",
    layers: str = "",
    view: Mapping[str, Any] | None = None,
    skill: str = "",
    hints: Sequence[str] = (),
    solution: str = "",
) -> Question:
    """A function to write, judged by its values on `cases`. The script `drive` then gives it to the widget.

    >>> from pendulum_lib import systems
    >>> code("tension", "Tension", "Calculez $N$.", system=systems.simple_pendulum(),
    ...      answer="def tension(m, g, L, a, w):\\n    return m*g*np.cos(a) + m*L*w**2",
    ...      cases="2, 9.81, draw(1, 3), draw(-1, 1), draw(-3, 3)",
    ...      drive="N = tension(m, g, L, theta, theta_dot)", curves="N")
    <Question : Tension>
    """
    text, mistakes = Text(id, title, statement, skill, hints, solution), mistakes or {}
    answer, stub, given, drive = (dedent(source).strip() for source in (answer, stub, given, drive))
    stub = stub or _stub_of(id, answer)
    slots = list(formulas_of(system, repr).slots)
    reads, writes = _quantities_in(id, drive, moves.split(), system, slots)
    task = Task(
        function=_function_in(id, stub).name,
        stub=stub,
        answer=answer,
        mistakes=[rewritten(id, answer, edits) for edits in mistakes],
        given=given,
        cases=cases.strip().rstrip(","),
        drive=drive,
        moves=moves.split(),
        reads=reads,
        writes=writes,
        step=step,
        constants=constants_of(system),
    )
    widget = driven_widget(id, system, curves.split(), layers.split(), view or {})
    check_verdicts(id, task)
    check_motion(id, task, system, widget.view.duration, approximate)
    body = Body(
        spec={"kind": "code", "task": asdict(task), "slots": slots, "approximate": approximate},
        asked=f'<p class="pl-note">{INSTRUCTION}</p>{listing(stub)}{templates([], mistakes.values())}'
        f'<div class="pl-driven" hidden>{widget.script}</div>',
        answer=listing(answer),
        asked_markdown=f"*{INSTRUCTION}*\n\n```python\n{stub}\n```",
        answer_markdown=f"Par exemple :\n\n```python\n{answer}\n```",
    )
    return CodeQuestion(text, body)


def listing(source: str) -> str:
    return f'<code class="pl-listing" tabindex="0">{html.escape(source)}</code>'


def _function_in(id: str, source: str) -> ast.FunctionDef:
    """The last one: those before it help."""
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    if not functions:
        raise ValueError(f"Le code de {id} ne définit aucune fonction : commencez-le par def.")
    return functions[-1]


def _stub_of(id: str, answer: str) -> str:
    """Its heading, and the lines that unpack its arguments, if it starts with some."""
    function = _function_in(id, answer)
    work = next(s for s in function.body if not (isinstance(s, ast.Assign) and isinstance(s.value, ast.Name)))
    kept = answer.splitlines()[function.lineno - 1 : work.lineno - 1]
    return "\n".join([*(line for line in kept if not line.lstrip().startswith("#")), "    return ..."])


def rewritten(id: str, answer: str, edits: tuple[str, ...]) -> str:
    if not isinstance(edits, tuple) or len(edits) % 2:
        raise TypeError(f"Une erreur de {id} vaut {edits!r} : donnez (texte juste, texte faux).")
    for right, wrong in zip(edits[::2], edits[1::2], strict=True):
        if right not in answer:
            raise ValueError(f"Une erreur de {id} remplace « {right} », que sa réponse ne contient pas.")
        answer = answer.replace(right, wrong)
    return answer


def _quantities_in(
    id: str, script: str, moves: list[str], system: System, slots: list[str]
) -> tuple[list[str], list[str]]:
    """Those of the true motion that the driver needs, and those to which its script gives a value."""
    states = [state.name for state in system.states]
    if strangers := [name for name in moves if name not in states]:
        raise ValueError(
            f"{id} fait avancer {strangers[0]} : choisissez parmi les états, {' '.join(states)}."
        )
    names = [node for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name)]
    stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    writes = [name for name in slots if name in stored]
    if not moves and not writes:
        raise ValueError(f"Le script de {id} ne calcule aucune grandeur du système : affectez-en une.")
    varying, used = [*states, *(output.name for output in system.outputs)], {node.id for node in names}
    return moves or [name for name in varying if name in used - stored], writes
