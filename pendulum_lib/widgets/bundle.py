"""Link the modules of js/ into one script, and complete the style sheet. Neither needs Node.

The modules keep to two forms: `import { a, b } from "./module.js";` and `export` before a declaration.
"""

import re
from functools import cache
from pathlib import Path

from ..scene._palette import PALETTE

HERE = Path(__file__).parent
IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
COMMENT = re.compile(r"^ *(?:/\*\*.*?\*/|// [^\n]*)", re.MULTILINE | re.DOTALL)
DARK = 'html[data-theme="dark"], body[data-jp-theme-light="false"], body.vscode-dark'


@cache
def notebook_module() -> str:
    """The ES module that anywidget loads."""
    return f"{_linked('notebook')}\nexport default {{ render: $notebook.render }};\n"


def site_script() -> str:
    """A classic script, since a page opened from a file may not load modules."""
    return f'(() => {{\n"use strict";\n{_linked("site")}\n}})();\n'


@cache
def style_sheet() -> str:
    light, dark = ("".join(f"--pl-{role}:{pair[i]};" for role, pair in PALETTE.items()) for i in (0, 1))
    rules = (HERE / "player.css").read_text(encoding="utf-8")
    return f":root {{{light}}}\n@media screen {{ {DARK} {{{dark}}} }}\n{rules}"


def _linked(entry: str) -> str:
    linked: dict[str, str] = {}

    def link(name: str) -> None:
        source = COMMENT.sub("", (HERE / "js" / f"{name}.js").read_text(encoding="utf-8"))
        for _, dependency in IMPORT.findall(source):
            if dependency not in linked:
                link(dependency)
        exported = ", ".join(symbol for _, symbol in EXPORT.findall(source))
        body = EXPORT.sub(r"\1", IMPORT.sub(r"const \1 = $\2;", source))
        if stray := re.search(r"^(?:import|export)\b.*", body, re.MULTILINE):
            raise ValueError(f"{name}.js: cannot link `{stray[0]}`; use named imports and exports.")
        linked[name] = f"const ${name} = (() => {{\n{body.strip()}\nreturn {{ {exported} }};\n}})();"

    link(entry)
    return "\n".join(linked.values())
