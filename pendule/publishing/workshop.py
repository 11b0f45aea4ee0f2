"""The bond-graph workshop: its script and its styles, which only the pages with a graph editor load."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from pendulum_lib import workshop
from pendulum_lib.widgets.bundle import shared_script

from .widgets import SITE_SCRIPT

SCRIPT = Path(__file__).with_name("workshop.js")
EDITOR = re.compile(r'<\w[^<>]* (?:data-workshop|data-kind="graph")')


def setup_workshop(app: Sphinx) -> None:
    app.connect("builder-inited", _write_assets)
    app.connect("html-page-context", _load_assets, priority=300)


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


def _load_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if EDITOR.search(context.get("body", "")):
        app.add_js_file("atelier.js", priority=600, loading_method="defer")
        app.add_css_file("atelier.css", priority=901)
        app.env.get_domain("math").data["has_equations"][page] = True
