"""In a course folder, the pages that the course gave must build whatever the user's table of contents lists.

An upgrade may bring a page that it lacks, and link other pages to it. The user wrote none of these, and is
not asked to mend them. In the user's own pages, and in a clone, a broken link still fails the build.
"""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from ..folder.ledger import RECORD, Ledger


def setup_given_pages(app: Sphinx) -> None:
    app.connect("env-updated", _note_given_pages)
    app.add_post_transform(LinksToAbsentPages)


def _note_given_pages(app: Sphinx, env: BuildEnvironment) -> None:
    course = Path(app.srcdir)
    if not (course / RECORD).is_file():
        return
    ledger = Ledger(course)
    for page in env.found_docs:
        is_given = env.metadata[page]["given"] = ledger.is_untouched(Path(env.doc2path(page, base=False)))
        if is_given:
            env.metadata[page]["orphan"] = True  # Sphinx's word for a page that no contents need list


class LinksToAbsentPages(SphinxPostTransform):
    """They become plain text."""

    default_priority = 8  # before MyST resolves them

    def run(self, **kwargs: Any) -> None:
        for link in list(self.document.findall(addnodes.pending_xref)):
            page = link.get("refdoc", self.env.docname)
            if link["reftype"] == "myst" and self.env.metadata[page].get("given") and self._is_absent(link):
                link.replace_self(link[0])

    def _is_absent(self, link: nodes.Element) -> bool:
        """MyST has found the file of a "doc" link. Any other has its address as it was written."""
        if link["refdomain"] == "doc":
            return link["reftarget"] not in self.env.all_docs
        return link["reftarget"].endswith(".md")
