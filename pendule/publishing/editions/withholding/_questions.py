"""A question's HTML with no solution. It keeps what its judge needs, unless that is the solution."""

import json
import re
from pathlib import Path

from sphinx.application import Sphinx

from pendulum_lib.widgets.bundle import json_script

from ...practice import FOLDER

# These judge against a result. Any other kind loses its data: `code` and `graph` hold their solution's text.
SELF_CHECKING = ("choice", "number", "formula", "causality", "vector", "torsor", "matrix", "isolation")
SOLUTION = '<details class="pl-reveal">'
DATA = re.compile(r'<script type="application/json">(.*?)</script>', re.DOTALL)
REASON = re.compile(r'<p class="pl-why".*?</p>', re.DOTALL)
FOR_THE_JUDGE = re.compile(r' data-(?:question|kind)="[^"]*"|<(script|template)\b.*?</\1>', re.DOTALL)
UNCHECKED = "Cette question n’est pas vérifiée dans cette édition, car il y faudrait sa solution."
SHEET = re.compile(r"(?<=\{detail:).*(?=\}\)\);)")


def without_solution(markup: str) -> str:
    asked = REASON.sub("", markup[: markup.index(SOLUTION)])
    if not any(f'data-kind="{kind}"' in asked for kind in SELF_CHECKING):
        stated = FOR_THE_JUDGE.sub("", asked).replace('"pl-tip" hidden', '"pl-tip"')
        return f'{stated}<p class="pl-note">{UNCHECKED}</p></div></div>'
    return DATA.sub(_without_shown_answers, asked, count=1) + "</div></div>"


def _without_shown_answers(data: re.Match[str]) -> str:
    """Those that are only there to be displayed."""
    spec = json.loads(data[1])
    for variant in spec.get("variants", []):
        variant["answer"] = ""
    if spec["kind"] == "strokes":
        del spec["answer"]
    return json_script(spec)


def withhold_in_bank(app: Sphinx, error: Exception | None) -> None:
    def withheld(found: re.Match[str]) -> str:
        sheet = json.loads(found[0])
        for exercise in sheet["exercises"].values():
            exercise["question"] = without_solution(exercise["question"])
        return json.dumps(sheet, separators=(",", ":"))

    for script in Path(app.outdir, FOLDER).glob("*.js"):
        text, count = SHEET.subn(withheld, script.read_text(encoding="ascii"))
        if not count:
            raise ValueError(f"{script} n'a pas la forme attendue : ses corrigés n'ont pas pu être retirés.")
        script.write_text(text, encoding="ascii")
