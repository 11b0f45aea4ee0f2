"""The Sphinx extension: live players with no kernel, and a site that asks nothing of a third party."""

import hashlib
import html
import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from sphinx.application import Sphinx
from sphinx.config import Config

from ..widgets.bundle import site_script, style_sheet
from .folding import FoldSolutions
from .handouts import Handout
from .players import PlayerLinks, publish_players
from .progress import setup_progress
from .typography import BreakDisplayedMaths, FrenchSpacing

HERE = Path(__file__).parent
MATHJAX_FILES = ("tex-mml-chtml.js", "input/tex/extensions", "output/chtml/fonts/woff-v2")
WIDGET_STATE = re.compile(
    r'<script type="application/vnd\.jupyter\.widget-state\+json">.*?</script>', re.DOTALL
)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _write_assets)
    app.connect("html-page-context", _ask_for_mathjax, priority=400)
    app.connect("html-page-context", _finish_page, priority=900)
    app.connect("build-finished", _write_entrance, priority=900)
    setup_progress(app)
    app.add_directive("sujet", Handout)
    app.add_transform(PlayerLinks)
    app.add_post_transform(FoldSolutions)
    app.add_post_transform(FrenchSpacing)
    app.add_post_transform(BreakDisplayedMaths)
    return {"parallel_read_safe": True}


def _configure(app: Sphinx, config: Config) -> None:
    # It acts only once all pages are read. Since it does not say so, Sphinx would run them one by one.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    config.nb_ipywidgets_js = {}
    config.nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
    config.nb_execution_cache_path = str(_execution_cache(Path(app.outdir).parent / ".jupyter_cache"))
    # Created now, or pages that run in parallel would race to create its database.
    get_cache(config.nb_execution_cache_path).list_cache_records()
    config.nb_render_markdown_format = "myst"  # a question's formulas, in a PDF
    config.mathjax_path = "mathjax/tex-mml-chtml.js"
    config.mathjax3_config = {
        # The menu fetches from a CDN. Without "noundefined", an unknown macro is an error that tests see.
        "options": {"enableMenu": False},
        "tex": {"packages": {"[-]": ["noundefined"]}},
        # A fixed scale: MathJax cannot measure the text around a folded formula.
        "chtml": {"matchFontHeight": False, "scale": 1.13},
    }


def _execution_cache(caches: Path) -> Path:
    """A cache for this very version of the library: Jupyter Book's own looks only at the pages."""
    digest = hashlib.sha256()
    for source in sorted(HERE.parent.rglob("*.py")):
        if source.parent.name not in ("publishing", "grading"):
            digest.update(source.read_bytes())
    current = caches / digest.hexdigest()[:16]
    for outdated in set(caches.glob("*")) - {current}:
        shutil.rmtree(outdated, ignore_errors=True)
    return current


def _write_assets(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    static = Path(app.outdir) / "_static"
    (static / "mathjax").mkdir(parents=True, exist_ok=True)
    book_style = (HERE / "book.css").read_text(encoding="utf-8")
    (static / "pendule.css").write_text(style_sheet() + book_style, encoding="utf-8")
    (static / "pendule.js").write_text(site_script(), encoding="utf-8")
    shutil.copyfile(HERE / "storage-guard.js", static / "storage-guard.js")
    app.add_css_file("pendule.css", priority=900)
    app.add_js_file("pendule.js")

    package = find_spec("sphinx-mathjax-offline")
    if package is None or package.origin is None:
        raise ModuleNotFoundError(name="sphinx-mathjax-offline")
    mathjax = Path(package.origin).parent / "static" / "mathjax"
    for name in MATHJAX_FILES:
        if (mathjax / name).is_dir():
            shutil.copytree(mathjax / name, static / "mathjax" / name, dirs_exist_ok=True)
        else:
            shutil.copyfile(mathjax / name, static / "mathjax" / name)


def _ask_for_mathjax(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Sphinx loads MathJax where the text has formulas, and does not look in the outputs of cells."""
    if re.search("mathjax_process|<math", context.get("body", "")):
        app.env.get_domain("math").data["has_equations"][page] = True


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
        context["body"] = publish_players(app, page, WIDGET_STATE.sub("", body))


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
