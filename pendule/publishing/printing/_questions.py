"""Questions stay where they are asked. Their hints and their answers go to the end of the book."""

import re
from dataclasses import dataclass, field

from docutils import nodes

from ._nodes import command, environment, replace, wrapped
from ._outputs import QUESTION, equations


@dataclass
class AnswerKey:
    """Numbers the questions through the book, and keeps what it takes from them."""

    count: int = 0
    hints: list[nodes.Node] = field(default_factory=list)
    answers: list[nodes.Node] = field(default_factory=list)

    def collect(self, page: nodes.Element, heading: nodes.Element) -> None:
        questions = [node for node in page.findall(nodes.container) if QUESTION in node["classes"]]
        entries = [self._take(question) for question in questions]
        if hints := [hint for hint, _ in entries if hint]:
            self.hints += [heading.deepcopy(), *hints]
        if entries:
            self.answers += [heading.deepcopy(), *(answer for _, answer in entries)]

    def chapters(self) -> list[nodes.Element]:
        titled = (("Indices", self.hints), ("Réponses aux questions", self.answers))
        return [environment("pdkey", [title], entries) for title, entries in titled if entries]

    def _take(self, question: nodes.container) -> tuple[nodes.Element | None, nodes.Element]:
        """Reads the Markdown of `questions/_question.py`: title, statement, hints, then the answer."""
        self.count += 1
        number = str(self.count)
        for options in list(question.findall(_is_lettered)):
            replace(options, environment("pdoptions", [], [options.deepcopy()]))
        title, *rest = question.children
        *hints, answer = (node for node in rest if isinstance(node, nodes.block_quote))
        asked = [node for node in rest if not isinstance(node, nodes.block_quote)]
        name = title.next_node(nodes.strong).children
        hinted = rf"\pdhinted{{{number}}}" if hints else ""
        replace(question, environment("pdquestion", [number, name, hinted], asked))

        words = [node for hint in hints for node in (*hint[0].children, nodes.Text(" "))]
        answer[0].remove(answer[0].next_node(nodes.emphasis))  # « Réponse. », which the heading now says
        for line in filter(_is_formula, answer[1:]):
            replace(line, equations([[piece.astext() for piece in line.findall(nodes.math)]]))
        lead = command("pdlead", [node.deepcopy() for node in name])
        solution = [lead, wrapped(r"\enspace"), *answer[0].children, wrapped("\n"), *answer[1:]]
        return (
            environment("pdentry", ["hint", number], words) if hints else None,
            environment("pdentry", ["answer", number], solution),
        )


def _is_lettered(node: nodes.Node) -> bool:
    """Whether it lists the options of a choice, whose letters stand for bullets."""
    return isinstance(node, nodes.bullet_list) and bool(re.match(r"A\.\s", node.astext()))


def _is_formula(block: nodes.Element) -> bool:
    """Whether it is a line of a worked solution, whose pieces are parted by spaces."""
    return isinstance(block, nodes.paragraph) and all(
        isinstance(node, nodes.math) or node.astext() == " " for node in block.children
    )
