"""What the theme's templates get wrong for this book: English labels, and scripts that no page needs."""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.jinja2glue import BuiltinTemplateLoader

# The icons come from a font (assets.py), and the search is the book's own (search.py).
UNUSED_SCRIPT = re.compile(
    r"<script[^>]*(?:fontawesome|searchtools|language_data|searchindex|sphinx_highlight)\.js[^>]*></script>"
)
LABELS = {
    'title="Toggle primary sidebar"': 'title="Sommaire du cours" aria-label="Sommaire du cours"',
    'title="Toggle secondary sidebar"': 'title="Plan de la page" aria-label="Plan de la page"',
    'aria-label="Main"': 'aria-label="Sommaire du cours"',
    'aria-label="Page"': 'aria-label="Plan de la page"',
    'title="Paramètres système"': 'title="Automatique"',
    'title="Lien vers cette rubrique"': 'title="Lien vers cette section"',
}


def setup_theme(app: Sphinx) -> None:
    app.connect("config-inited", _configure)


def _configure(app: Sphinx, config: Config) -> None:
    config.template_bridge = f"{__name__}.{MendedTemplates.__name__}"


class MendedTemplates(BuiltinTemplateLoader):
    """Mends the finished page: copies of the theme's templates would hold for one version of it only."""

    def render(self, template: str, context: dict[str, Any]) -> str:  # type: ignore[override]
        page = UNUSED_SCRIPT.sub("", super().render(template, context))
        for label, french in LABELS.items():
            page = page.replace(label, french)
        return page
