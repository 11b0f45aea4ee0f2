"""From pages to a book: cover, parts, chapters under the site's numbers, and revision sheets."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from ._nodes import Wrapped, command, environment, escaped, wrapped
from ._questions import AnswerKey
from ._tex import PAGE_MARK

NUMBERED = re.compile(r"((?:(?:Partie|Exercice|Problème|Devoir)\s)?(?:\d+(?:\.\d+)*|[IVX]+(?=\.)))\.?\s+")
HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
SHEET = "Fiche"
SHORT = 1500  # characters: pages shorter than this share a sheet of paper


@dataclass
class Group:
    """The pages under one caption of the table of contents. « 10 exercices » goes on with its part."""

    caption: str
    pages: list[addnodes.start_of_file] = field(default_factory=list)

    @property
    def opens_part(self) -> bool:
        return bool(self.caption) and not self.caption[0].isdigit()


class BindChapters(SphinxPostTransform):
    default_priority = 860
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        groups, key = self._groups(), AnswerKey()
        parts = r"\\".join(
            escaped(split_title(g.caption)[1]) for g in groups if g.opens_part and split_title(g.caption)[0]
        )
        subtitle = self.env.titles[self.config.root_doc].astext()
        book: list[nodes.Node] = []
        for index, group in enumerate(groups):
            if group.caption:
                book.append(self._opening(groups[index:]))
            after_short = False
            for page in group.pages:
                short = len(page.astext()) < SHORT and not page.next_node(_is_picture)
                key.collect(page, wrapped(self._mark(page), [command("pdkeyheading", *self._heading(page))]))
                self._chapter(page, runs_on=short and after_short)
                book.append(page)
                after_short = short
        names = map(escaped, (self.config.html_title, subtitle, self.config.author))
        front = command("pdfront", *names, parts, " et leurs réponses" if key.answers else "")
        self.document[:] = [front, *book, *key.chapters()]

    def _groups(self) -> list[Group]:
        """Takes the pages out of one another. Progress and practice mean nothing on paper."""
        pages = list(self.document.findall(addnodes.start_of_file))
        for page in pages:
            page.parent.remove(page)
        root = self.config.root_doc
        trees = self.env.get_doctree(root).findall(addnodes.toctree)
        captions = {
            tree["includefiles"][0]: tree.get("caption") or "" for tree in trees if tree["includefiles"]
        }
        groups = [Group("")]
        for page in (addnodes.start_of_file("", *self.document.children, docname=root), *pages):
            if page["docname"] in captions:
                groups.append(Group(captions[page["docname"]]))
            if not self.env.metadata[page["docname"]].get("site_only"):
                groups[-1].pages.append(page)
        return [group for group in groups if group.pages]

    def _opening(self, groups: list[Group]) -> nodes.Element:
        """The page that opens the first group's part, with its contents."""
        first, *others = groups
        label, title = map(escaped, split_title(first.caption))
        if not first.opens_part:
            return command("pdgroup", label, title)
        lines = [self._line(page, detailed=True) for page in first.pages]
        for group in others:
            if group.opens_part:
                break
            lines.append(command("pdpartgroup", escaped(group.caption)))
            lines += [self._line(page, detailed=False) for page in group.pages]
        return environment("pdpart", [label, title], lines)

    def _line(self, page: addnodes.start_of_file, detailed: bool) -> nodes.Element:
        label, title = self._heading(page)
        sections = subsections(page.next_node(nodes.section)) if detailed else []
        sections = [each for each in sections if len(each[0].astext()) > 1]  # not a glossary's letters
        summary = [node.deepcopy() for each in sections for node in (wrapped(r"\pddot "), *each[0].children)]
        target = rf"\detokenize{{{page['docname']}::doc}}"
        return wrapped("", [command("pdpartline", target, label, title, summary[1:])], "\n")

    def _heading(self, page: addnodes.start_of_file) -> tuple[str, list[nodes.Node]]:
        """The number that the site gives the page, or else the one in its title; and the rest."""
        title = [node.deepcopy() for node in page.next_node(nodes.title).children]
        if number := self.env.toc_secnumbers.get(page["docname"], {}).get(""):
            return f"Chapitre {'.'.join(map(str, number))}", title
        if isinstance(title[0], nodes.Text):
            label, rest = split_title(str(title[0]))
            return label, [nodes.Text(rest), *title[1:]]
        return "", title

    def _chapter(self, page: addnodes.start_of_file, runs_on: bool) -> None:
        chapter, (label, title) = page.next_node(nodes.section), self._heading(page)
        sheet = next((each for each in subsections(chapter) if each[0].astext() == SHEET), None)
        for section in list(page.findall(nodes.section)):
            if section is not chapter:
                _retitle(section, command(HEADINGS[min(max(_depth(section), 1), 4) - 1], section[0].children))
        kind = "pdsheetchapter" if sheet else "pdshortchapter" if runs_on else "pdchapter"
        _retitle(chapter, command(kind, label, title))
        if sheet:
            sheet[0][:] = [wrapped(r"\phantomsection")]
            sheet[1:] = [command("pdsheet", sheet[1:])]
        page.insert(0, wrapped(self._mark(page)))

    def _mark(self, page: addnodes.start_of_file) -> str:
        """A comment, from which a LaTeX error is traced to its page."""
        return f"\n{PAGE_MARK}{Path(self.env.doc2path(page['docname'], base=False)).as_posix()}\n"


def split_title(title: str) -> tuple[str, str]:
    """« Exercice 3.3 Le cylindre » gives (« Exercice 3.3 », « Le cylindre »)."""
    number = NUMBERED.match(title)
    return (number[1], title[number.end() :]) if number else ("", title)


def subsections(section: nodes.section) -> list[nodes.section]:
    return [child for child in section.children if isinstance(child, nodes.section)]


def _is_picture(node: nodes.Node) -> bool:
    return isinstance(node, nodes.image) or (isinstance(node, Wrapped) and node["before"] == r"\pdpanels")


def _depth(section: nodes.Element) -> int:
    return 1 + _depth(section.parent) if isinstance(section.parent, nodes.section) else 0


def _retitle(section: nodes.section, heading: nodes.Element) -> None:
    section[0] = wrapped("", [heading])
    section[0]["ids"], section["ids"] = section["ids"], []
