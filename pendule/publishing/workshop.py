"""The `{atelier}` directive, the script of the graph editors, and the links from the book's graphs."""

import html
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from pendulum_lib import workshop
from pendulum_lib.widgets.bundle import json_script, shared_script

from .widgets import SITE_SCRIPT

SCRIPT = Path(__file__).with_name("workshop.js")
EDITOR = re.compile(r'<\w[^<>]* (?:data-workshop|data-kind="graph")')
# See `openings`, in pendulum_lib/scene/diagram.py.
OPENINGS = re.compile(r"<template data-opening>(.*?)</template>", re.DOTALL)
WITHOUT_SCRIPT = "L’atelier demande JavaScript. Voici le texte de son premier graphe."
ON_PAPER = "L’atelier s’utilise sur le site du cours. Ces pages en donnent le mode d’emploi."


def setup_workshop(app: Sphinx) -> None:
    app.add_directive("atelier", Workshop)
    app.connect("builder-inited", _write_assets)
    app.connect("html-page-context", _load_assets, priority=300)
    app.connect("html-page-context", _link_graphs, priority=300)


class Workshop(SphinxDirective):
    """Its content is the examples, parted by `---`. Each starts with a comment, which is its title."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        examples = [each.strip() for each in re.split(r"(?m)^---+$", "\n".join(self.content))]
        if untitled := [each for each in examples if not each.startswith("#")]:
            raise self.error(
                f"L'exemple « {untitled[0][:40]} » n'a pas de titre : commencez par « # titre »."
            )
        self.env.metadata[self.env.docname]["is_workshop"] = True
        plain = f"<p>{WITHOUT_SCRIPT}</p><pre>{html.escape(examples[0])}</pre>"
        mount = f'<div id="graphe" data-workshop>{json_script(examples)}<noscript>{plain}</noscript></div>'
        return [
            nodes.raw("", mount, format="html"),
            nodes.raw("", rf"\par\emph{{{ON_PAPER}}}\par", format="latex"),
        ]


def workshop_script() -> str:
    return shared_script(SCRIPT, after=SITE_SCRIPT)


def workshop_styles() -> str:
    sheets = sorted(Path(workshop.__file__).parent.glob("*.css"))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def _write_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        (static := Path(app.outdir, "_static")).mkdir(parents=True, exist_ok=True)
        (static / "atelier.js").write_text(workshop_script(), encoding="utf-8")
        (static / "atelier.css").write_text(workshop_styles(), encoding="utf-8")
        (static / "atelier-page.css").write_bytes(SCRIPT.with_suffix(".css").read_bytes())


def _load_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if EDITOR.search(context.get("body", "")):
        app.add_js_file("atelier.js", priority=600, loading_method="defer")
        app.add_css_file("atelier.css", priority=901)
        app.env.get_domain("math").data["has_equations"][page] = True
    if app.env.metadata.get(page, {}).get("is_workshop"):
        app.add_css_file("atelier-page.css", priority=902)


def _link_graphs(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """An edition may lack the workshop. An assignment does not lead to it, for it would give the answers."""
    if "body" not in context:
        return
    metadata = app.env.metadata
    home = min((each for each in app.env.found_docs if metadata[each].get("is_workshop")), default=None)
    if home is None or "subjects" in metadata.get(page, {}):
        context["body"] = OPENINGS.sub("", context["body"])
        return
    # Its own name even on its own page, where a bare fragment would be taken for a player's.
    address = html.escape(
        app.builder.get_relative_uri(page, home) or Path(app.builder.get_target_uri(home)).name
    )
    context["body"] = OPENINGS.sub(
        lambda links: links[1].replace('href="', f'href="{address}'), context["body"]
    )
    if page != home:
        context["metatags"] = f'{context.get("metatags", "")}<meta name="workshop" content="{address}">'
