"""The `{entrainement}` directive, and its bank of exercises, which is made while the pages run."""

import html
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from pendulum_lib.widgets.bundle import json_script

NAME, FOLDER, CATALOGUE = "entrainement", "_static/practice", "catalogue.json"
MOUNT = '<div class="pl-practice" data-practice>'
COMMAND = (sys.executable, "-m", "pendulum_lib.practice")
# A menu's name, its label, its options in the catalogue, and the option that takes them all.
MENUS = (
    ("skill", "Compétence", "skills", "Toutes"),
    ("level", "Niveau", "levels", "Tous"),
    ("family", "Mécanisme", "families", "Tous"),
)


def setup_practice(app: Sphinx) -> None:
    bank = _Bank()
    app.add_directive(NAME, Practice)
    app.connect("env-before-read-docs", bank.anticipate)
    app.connect("env-updated", bank.publish)
    app.connect("build-finished", bank.stop)
    app.connect("html-page-context", _fill, priority=300)


class Practice(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.metadata[self.env.docname] |= {"shows_practice": True, "site_only": True}
        notice = "<noscript>Activez JavaScript pour vous entraîner.</noscript>"
        return [nodes.raw("", f"{MOUNT}{notice}</div>", format="html")]


def skills_practised(app: Sphinx, page: str) -> list[dict[str, Any]]:
    """For « Ma progression » on this `page`: each skill of the bank, with its address and its ids."""
    homes = _pages(app.env)
    if not homes:
        return []
    catalogue, address = _catalogue(app), app.builder.get_relative_uri(page, homes[0])
    ids: dict[str, list[str]] = {code: [] for code in catalogue["skills"]}
    for sheet in catalogue["sheets"]:
        for end, skill, _ in sheet["exercises"]:
            ids[skill].append(f"{sheet['name']}-{end}")
    return [
        {"label": label, "address": f"{address}#competence-{code}", "ids": ids[code]}
        for code, label in catalogue["skills"].items()
        if ids[code]
    ]


class _Bank:
    """It is kept with the outputs of the pages, and so made again only when they all run again."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def anticipate(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        sources = (Path(env.doc2path(page)).read_bytes() for page in pages)
        if app.builder.format == "html" and any(f"{{{NAME}}}".encode() in source for source in sources):
            self._start(_cache(app))

    def publish(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        """Also has the page written again, with the catalogue of now."""
        if app.builder.format != "html":
            return []
        cache, published = _cache(app), Path(app.outdir) / FOLDER
        if not _pages(env):
            shutil.rmtree(published, ignore_errors=True)
            return []
        self._start(cache)
        if self._process and self._process.wait():
            said = cache.with_suffix(".log").read_text(encoding="utf-8", errors="replace")
            raise ExtensionError(f"Les exercices de « S'entraîner » n'ont pas pu être créés :\n{said}")
        if _files(published) != _files(cache):
            shutil.rmtree(published, ignore_errors=True)
            shutil.copytree(cache, published)
        return _pages(env)

    def stop(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def _start(self, cache: Path) -> None:
        if self._process is None and not (cache / CATALOGUE).is_file():
            cache.parent.mkdir(parents=True, exist_ok=True)
            with cache.with_suffix(".log").open("wb") as log:
                self._process = subprocess.Popen([*COMMAND, str(cache)], stdout=log, stderr=log)


def _cache(app: Sphinx) -> Path:
    return Path(app.config.nb_execution_cache_path) / "practice"


def _files(folder: Path) -> set[tuple[str, int, int]]:
    return {(file.name, file.stat().st_size, int(file.stat().st_mtime)) for file in folder.glob("*")}


def _pages(env: BuildEnvironment) -> list[str]:
    return sorted(page for page in env.found_docs if env.metadata[page].get("shows_practice"))


def _catalogue(app: Sphinx) -> dict[str, Any]:
    return dict(json.loads((_cache(app) / CATALOGUE).read_bytes()))


def _fill(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if MOUNT not in context.get("body", ""):
        return
    catalogue = _catalogue(app) | {"folder": relative_uri(page, FOLDER)}
    context["body"] = context["body"].replace(MOUNT, MOUNT + json_script(catalogue) + _form(catalogue), 1)
    app.env.get_domain("math").data["has_equations"][page] = True  # the exercises will need MathJax


def _form(catalogue: dict[str, Any]) -> str:
    """A skill's option has an id, which a link can name."""
    menus = []
    for name, label, key, everything in MENUS:
        opening = '<option value="{0}" id="competence-{0}">' if name == "skill" else '<option value="{0}">'
        options = [
            f"{opening.format(value)}{html.escape(text)}</option>" for value, text in catalogue[key].items()
        ]
        options.insert(0 if name == "family" else len(options), f'<option value="">{everything}</option>')
        menus.append(f'<label>{label}<select name="{name}">{"".join(options)}</select></label>')
    start = '<button class="pl-check">Tirer un exercice</button><span class="pl-note" role="status"></span>'
    return f'<form class="pl-chooser" hidden>{"".join(menus)}<div class="pl-actions">{start}</div></form>'
