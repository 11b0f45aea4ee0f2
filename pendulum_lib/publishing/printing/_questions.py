"""Questions stay where they are asked. Their hints and answers go to the end of the chapter."""

from collections.abc import Iterator

from docutils import nodes

from ._nodes import command, environment, replace, wrapped
from ._outputs import QUESTION


def part_answers(page: nodes.Element, numbers: Iterator[int]) -> None:
    """Reads the Markdown of `questions/_question.py`: title, statement, hints, then the answer."""
    hints, answers = [], []
    for question in [node for node in page.findall(nodes.container) if QUESTION in node["classes"]]:
        number = str(next(numbers))
        for options in list(question.findall(nodes.bullet_list)):  # their letters stand for bullets
            replace(options, environment("pdoptions", [], [options.deepcopy()]))
        title, *rest = question.children
        *tips, answer = (node for node in rest if isinstance(node, nodes.block_quote))
        asked = [node for node in rest if not isinstance(node, nodes.block_quote)]
        name = title.next_node(nodes.strong).children
        replace(question, environment("pdquestion", [number, name], asked))
        if tips:
            words = [node for tip in tips for node in (*tip[0].children, nodes.Text(" "))]
            hints.append(environment("pdhint", [number], words))
        answer[0].remove(answer[0].next_node(nodes.emphasis))  # « Réponse. », which the heading now says
        heading = [node.deepcopy() for node in name]
        answers.append(
            environment("pdanswer", [number, heading], [*answer[0].children, wrapped("\n"), *answer[1:]])
        )
    for heading_text, entries in (("Indices", hints), ("Réponses aux questions", answers)):
        if entries:
            page += [command("pdendmatter", heading_text), *entries]
