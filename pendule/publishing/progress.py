"""The `{progression}` directive, and the list of the book's questions that it is filled from."""

import json
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from pendulum_lib import french
from pendulum_lib.questions._skills import SKILLS
from pendulum_lib.widgets.bundle import json_script

QUESTION = re.compile(r'data-question="[^>]*><script type="application/json">(.*?)</script>', re.DOTALL)
MOUNT = '<div class="pl-progress" data-progress>'

logger = logging.getLogger(__name__)


def setup_progress(app: Sphinx) -> None:
    app.add_directive("progression", Progress)
    app.connect("doctree-read", _note_questions)
    app.connect("env-updated", _check_ids)
    app.connect("html-page-context", _fill)


class Progress(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        # A page's metadata is forgotten when the page is read again, so nothing stale remains.
        self.env.metadata[self.env.docname]["shows_progress"] = True
        notice = "<noscript>Activez JavaScript pour voir votre progression.</noscript>"
        return [nodes.raw("", f"{MOUNT}{notice}</div>", format="html")]


def _note_questions(app: Sphinx, doctree: nodes.document) -> None:
    specs = [
        json.loads(spec) for raw in doctree.findall(nodes.raw) for spec in QUESTION.findall(raw.astext())
    ]
    questions = [{key: spec[key] for key in ("id", "title", "skill")} for spec in specs]
    app.env.metadata[app.env.docname]["questions"] = questions


def _check_ids(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Also has the progress page written again, since any page may have gained a question."""
    homes: dict[str, str] = {}
    for page in sorted(env.found_docs):
        for question in env.metadata[page].get("questions", []):
            if (id := question["id"]) in homes:
                logger.warning(
                    f"La question « {id} » existe déjà dans {homes[id]} : renommez-la.", location=page
                )
            homes[id] = page
    return [page for page in env.found_docs if env.metadata[page].get("shows_progress")]


def _fill(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if MOUNT not in context.get("body", ""):
        return
    chapters = [
        {
            "title": french.typeset(app.env.titles[chapter].astext()),
            "address": app.builder.get_relative_uri(page, chapter),
            "questions": questions,
        }
        for chapter in app.env.collect_relations()  # in reading order
        if (questions := app.env.metadata[chapter].get("questions"))
    ]
    data = json_script({"chapters": chapters, "skills": SKILLS})
    context["body"] = context["body"].replace(MOUNT, MOUNT + data)
