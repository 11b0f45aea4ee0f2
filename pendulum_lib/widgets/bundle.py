"""Link the modules of js/ into one script, and complete the style sheet. Neither needs Node.

The modules keep to two forms: `import { a, b } from "./path.js";` and `export` before a declaration.
"""

import json
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import Any

from ..scene._palette import PALETTE

HERE = Path(__file__).parent
IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[\w./]+\.js)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
COMMENT = re.compile(r"^ *(?:/\*\*.*?\*/|// [^\n]*)", re.MULTILINE | re.DOTALL)
DARK = 'html[data-theme="dark"], body[data-jp-theme-light="false"], body.vscode-dark'


@cache
def notebook_module(component: str) -> str:
    """The ES module that anywidget loads for the "player" or for the "questions"."""
    linked = _linked(f"{component}/notebook.js")
    return f"{linked}\nexport default {{ render: ${component}_notebook.render }};\n"


def site_script() -> str:
    """A classic script, since a page opened from a file may not load modules."""
    return f'(() => {{\n"use strict";\n{_linked("site.js")}\n}})();\n'


@cache
def worker_script() -> str:
    """What a map or a section runs off the main thread."""
    return f"{_linked('player/worker.js')}\n$player_worker.serve();\n"


@cache
def style_sheet() -> str:
    light, dark = ("".join(f"--pl-{role}:{pair[i]};" for role, pair in PALETTE.items()) for i in (0, 1))
    sheets = ("player.css", "questions.css", "diagrams.css", "outputs.css", "surveys.css")
    rules = "".join((HERE / name).read_text(encoding="utf-8") for name in sheets)
    return f":root {{{light}}}\n@media screen {{ {DARK} {{{dark}}} }}\n{rules}"


def json_script(data: Any) -> str:
    """The element from which these scripts read their data. No text within can close it."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return '<script type="application/json">' + text.replace("<", r"\u003c") + "</script>"


def _linked(entry: str) -> str:
    linked: dict[str, str] = {}

    def link(path: str) -> str:
        """Link a module after those that it imports, and return the variable that holds its exports."""
        variable = "$" + path.removesuffix(".js").replace("/", "_")
        if variable not in linked:
            source = COMMENT.sub("", (HERE / "js" / path).read_text(encoding="utf-8"))
            exported = ", ".join(symbol for _, symbol in EXPORT.findall(source))
            body = IMPORT.sub(
                lambda line: f"const {line[1]} = {link(posixpath.normpath(f'{path}/../{line[2]}'))};",
                EXPORT.sub(r"\1", source),
            )
            if stray := re.search(r"^(?:import|export)\b.*", body, re.MULTILINE):
                raise ValueError(f"{path}: cannot link `{stray[0]}`; use named imports and exports.")
            linked[variable] = (
                f"const {variable} = (() => {{\n{body.strip()}\nreturn {{ {exported} }};\n}})();"
            )
        return variable

    link(entry)
    return "\n".join(linked.values())
