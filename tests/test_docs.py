"""The examples of the documentation run, and it lists the public names."""

import re
from importlib import import_module

import pytest
from book_files import ROOT

DOCS = [
    ROOT / "README.md",
    *(
        ROOT / "docs" / f"{name}.md"
        for name in ("library", "simulation", "authoring", "questions", "bondgraph", "mechanisms", "practice")
    ),
]


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize(
    "module",
    [
        "",
        ".systems",
        ".mechanics",
        ".simulation",
        ".scene",
        ".authoring",
        ".questions",
        ".bondgraph",
        ".mechanisms",
    ],
)
def test_every_public_name_is_documented(module):
    text = " ".join(page.read_text(encoding="utf-8") for page in DOCS)
    assert [name for name in import_module(f"pendulum_lib{module}").__all__ if f"`{name}`" not in text] == []
