"""Fold the hint and the solution of an exercise. A dropdown could not hold the cells that check them."""

from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

FOLDED = {"Indication": "Afficher l’indication", "Corrigé": "Afficher le corrigé"}


class FoldSolutions(SphinxPostTransform):
    default_priority = 820
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for section in self.document.findall(nodes.section):
            if summary := FOLDED.get(section[0].astext()):
                opening = f'<details class="pl-folded"><summary>{summary}</summary>'
                section.insert(1, nodes.raw("", opening, format="html"))
                section.append(nodes.raw("", "</details>", format="html"))
