"""The Sphinx extension: live players with no kernel, and a site that asks nothing of a third party."""

import html
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from pendulum_lib.authoring.sheets import refuse_unchecked

from .assets import setup_assets
from .cache import setup_cache
from .cells import setup_cells
from .folding import FoldSolutions
from .given_pages import setup_given_pages
from .glyphs import share_glyphs
from .handouts import setup_handouts
from .notebooks import setup_notebooks
from .players import PlayerLinks, publish_players
from .practice import setup_practice
from .progress import setup_progress
from .progress_bar import setup_progress_bar
from .pruning import setup_pruning
from .python import setup_python
from .search import setup_search
from .theme import setup_theme
from .typography import BreakDisplayedMaths, FrenchSpacing, FrenchTitles
from .workshop import setup_workshop

WIDGET_STATE = re.compile(
    r'<script type="application/vnd\.jupyter\.widget-state\+json">.*?</script>', re.DOTALL
)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure)
    app.connect("source-read", refuse_unchecked)
    app.connect("html-page-context", _finish_page, priority=900)
    app.connect("build-finished", _write_entrance, priority=900)
    app.setup_extension("sphinx.ext.githubpages")  # its .nojekyll keeps GitHub from dropping _static/
    setup_cache(app)
    setup_progress_bar(app)
    setup_given_pages(app)
    setup_assets(app)
    setup_theme(app)
    setup_pruning(app)
    setup_search(app)
    setup_practice(app)
    setup_progress(app)
    setup_notebooks(app)
    setup_cells(app)
    setup_python(app)
    setup_handouts(app)
    setup_workshop(app)
    app.add_transform(PlayerLinks)
    app.add_transform(FrenchTitles)
    app.add_post_transform(FoldSolutions)
    app.add_post_transform(FrenchSpacing)
    app.add_post_transform(BreakDisplayedMaths)
    return {"parallel_read_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    # It acts only once all pages are read. Since it does not say so, Sphinx would run them one by one.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    config.nb_ipywidgets_js = {}
    config.nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
    config.nb_render_markdown_format = "myst"  # a question's formulas, in a PDF


def _finish_page(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    def needs_kernel(asset: Any) -> bool:
        described = f"{asset.filename} {asset.attributes}".lower()
        return "thebe" in described or "widget-state" in described

    for assets in ("script_files", "css_files"):
        context[assets][:] = [asset for asset in context[assets] if not needs_kernel(asset)]
    # Only the meta tags come before the theme's first script.
    guard = context["pathto"]("_static/storage-guard.js", resource=True)
    context["metatags"] = f'{context.get("metatags", "")}<script src="{guard}"></script>'
    if "body" in context:
        body = re.sub(
            r'<script type="text/x-thebe-config">.*?</script>', "", context["body"], flags=re.DOTALL
        )
        context["body"] = share_glyphs(publish_players(app, page, WIDGET_STATE.sub("", body)))


def _write_entrance(app: Sphinx, error: Exception | None) -> None:
    """Jupyter Book's own redirection names no icon, so browsers ask the host for one that is not there."""
    if error or app.builder.format != "html" or "index" in app.env.found_docs:
        return
    home, title = (
        html.escape(app.builder.get_target_uri(app.config.root_doc)),
        html.escape(app.config.html_title),
    )
    (Path(app.outdir) / "index.html").write_text(
        f'<!doctype html><html lang="fr"><meta charset="utf-8"><title>{title}</title>'
        f'<link rel="icon" href="data:,"><meta http-equiv="refresh" content="0; url={home}">'
        f'<a href="{home}">Ouvrir le cours</a></html>\n',
        encoding="utf-8",
    )
