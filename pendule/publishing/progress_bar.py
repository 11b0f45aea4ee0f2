"""Show how far the build is: a bar in a terminal, and a line for each page in a log."""

import logging
import multiprocessing
import sys

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from tqdm import tqdm

LAYOUT = "Pages {n}/{total} |{bar}| {elapsed} {desc:<36.36}"  # of one width, so that each hides the last


def setup_progress_bar(app: Sphinx) -> None:
    progress = _Progress()
    app.connect("env-before-read-docs", progress.begin, priority=900)
    app.connect("doctree-read", progress.advance, priority=900)
    app.connect("env-updated", progress.end, priority=100)
    app.connect("build-finished", progress.end, priority=100)
    for handler in logging.getLogger("sphinx").handlers:
        if handler.level >= logging.WARNING:
            handler.addFilter(progress.make_way)


class _Bar(tqdm):
    monitor_interval = 0  # no thread, in a process that forks


class _Progress:
    """Pages are read in forked processes. Each draws its copy of the bar, from a shared count."""

    def __init__(self) -> None:
        self._count, self._total = multiprocessing.Value("i", 0), 0
        self._bar: _Bar | None = None

    def begin(self, app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        self._total = len(pages)
        if pages and sys.stdout.isatty():
            self._bar = _Bar(total=len(pages), file=sys.stdout, bar_format=LAYOUT, dynamic_ncols=True)

    def advance(self, app: Sphinx, doctree: nodes.document) -> None:
        with self._count.get_lock():
            self._count.value += 1
            if self._bar is None:
                print(f"[{self._count.value}/{self._total}] {app.env.docname}", flush=True)
            else:
                self._bar.n = self._count.value
                self._bar.set_description_str(app.env.docname.removeprefix("book/"))

    def end(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.n = self._count.value
            self._bar.close()
            self._bar = None

    def make_way(self, record: logging.LogRecord) -> bool:
        """A warning starts on a line of its own. Sphinx holds them back until it stops reading."""
        self.end()
        return True
