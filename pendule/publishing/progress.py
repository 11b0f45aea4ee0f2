"""The `{progression}` directive, and what fills it: the book's questions and the course's skills."""

import html
import json
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from pendulum_lib import french
from pendulum_lib.widgets.bundle import json_script

from .practice import skills_practised

QUESTION = re.compile(r'data-question="[^>]*><script type="application/json">(.*?)</script>', re.DOTALL)
SKILL = '<span class="pl-skill">'
SKILLS_PLACE = "dans _config.yml, sous sphinx: config: skills:"
MOUNT = '<div class="pl-progress" data-progress>'

logger = logging.getLogger(__name__)


def setup_progress(app: Sphinx) -> None:
    app.add_directive("progression", Progress)
    app.add_config_value("skills", {}, "env")
    app.connect("config-inited", _read_skills)
    app.connect("doctree-read", _note_questions)
    app.connect("env-updated", _check_skills)
    app.connect("env-updated", _check_ids)
    app.connect("html-page-context", _fill)


class Progress(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        # A page's metadata is forgotten when the page is read again, so nothing stale remains.
        self.env.metadata[self.env.docname] |= {"shows_progress": True, "site_only": True}
        notice = "<noscript>Activez JavaScript pour voir votre progression.</noscript>"
        return [nodes.raw("", f"{MOUNT}{notice}</div>", format="html")]


def _read_skills(app: Sphinx, config: Config) -> None:
    skills = config.skills or {}
    if not isinstance(skills, dict) or not all(isinstance(label, str) for label in skills.values()):
        raise ConfigError(
            f"Les compétences valent {skills} : écrivez des lignes « code: libellé » {SKILLS_PLACE}"
        )
    config.skills = {str(code): french.typeset(label) for code, label in skills.items()}


def _note_questions(app: Sphinx, doctree: nodes.document) -> None:
    """List the page's questions, and write in each the label of its skill, which a kernel does not know."""
    questions = []
    for raw in doctree.findall(nodes.raw):
        markup = raw.astext()
        for spec in map(json.loads, QUESTION.findall(markup)):
            questions.append({key: spec[key] for key in ("id", "title", "skill")})
            label = html.escape(app.config.skills.get(spec["skill"], ""))
            raw[:] = [nodes.Text(markup.replace(SKILL, SKILL + label))]
    app.env.metadata[app.env.docname]["questions"] = questions


def _check_skills(app: Sphinx, env: BuildEnvironment) -> None:
    for page in sorted(env.found_docs):
        for question in env.metadata[page].get("questions", []):
            if (code := question["skill"]) and code not in app.config.skills:
                fault = french.unknown(f"Compétence de la question {question['id']}", code, app.config.skills)
                remedy = f"Corrigez ce code, ou ajoutez la ligne « {code}: son libellé » {SKILLS_PLACE}"
                logger.warning(f"{fault} {remedy}", location=page)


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
    data = json_script(
        {"chapters": chapters, "skills": app.config.skills, "practice": skills_practised(app, page)}
    )
    context["body"] = context["body"].replace(MOUNT, MOUNT + data)
