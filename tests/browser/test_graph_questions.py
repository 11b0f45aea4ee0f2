"""A graph question as a student meets it, and the judge on all those of the book."""

import json
import re

import numpy as np
import pytest
from answering import specs_in
from auditing import faults
from book_files import PAGES
from coding import checked, press
from driving import question, saved_table, settled, type_value
from graph_questions import check_mutants, check_rewritings
from playwright.sync_api import expect

PAGE, ID = "book/bond-graphs/construire", "construire-portail"
MUTANTS = 4


@pytest.fixture(scope="module")
def tasks(site):
    specs = (spec for page in PAGES for spec in specs_in(site, page))
    found = {spec["id"]: spec["task"] for spec in specs if spec["kind"] == "graph"}
    assert len(found) >= 12
    return found


def test_every_question_passes_rewritings_and_names_mutations(tasks):
    counts = []
    for id, task in tasks.items():
        check_rewritings(task, id)
        counts.append(check_mutants(task, id, MUTANTS))
    wrong, exact = map(sum, zip(*counts, strict=True))
    assert wrong >= 2 * len(tasks) and exact >= 0.9 * wrong


def add(asked, kind, *letters):
    asked.locator(f'[data-add="{kind}"]').click()
    for letter in letters:
        press(asked, f"Lettre {letter}")


def test_a_graph_is_built_by_clicks_on_a_phone_wrong_then_right(visit, site_url, tasks, axe):
    page = visit(f"{site_url}/{PAGE}.html", width=390)
    asked = question(page, ID)
    press(asked, "Construire le graphe")
    assert not page.workers
    page.keyboard.press("1")
    add(asked, "Se", "Γ")
    add(asked, "I")
    expect(checked(asked)).to_contain_text(re.compile("non comptée.*Il reste des"))
    press(asked, "Lettre J")
    add(asked, "TF", "r")
    press(asked, "1/□, prendre l’inverse")
    add(asked, "1")
    add(asked, "I", "m")
    add(asked, "R", "b")

    expect(checked(asked)).to_contain_text("Pas encore")
    ratio, widget = asked.locator('[data-node="TF:1/r"]'), asked.locator(".pl-player")
    expect(ratio).to_have_accessible_name(re.compile("en défaut"))
    expect(asked.locator(".pl-badge")).to_have_text("À reprendre")
    type_value(widget, "masse du portail", "300")
    settled(widget)
    columns = list(saved_table(widget).values())
    Gamma, J, r, b = (tasks[ID]["letters"][name][1] for name in ("Gamma", "J", "r", "b"))
    for t, v, n in ((*columns[:2], 1 / r), (columns[0], columns[-1], r)):
        assert v == pytest.approx(Gamma / (n * b) * (1 - np.exp(-b * t / (300 + J / n**2))), rel=1e-4)
    assert faults(page, axe) == [] and page.evaluate("document.documentElement.scrollWidth") <= 390

    ratio.click()
    press(asked, "Lettre r")
    expect(checked(asked)).to_contain_text("Juste")
    expect(asked).not_to_contain_text("Un nom trompe")
    expect(asked.locator(".pl-solution .pl-diagram")).to_be_visible()

    text = asked.get_by_label("Texte du graphe").input_value()
    expect(asked.locator(".pl-kept")).to_contain_text("Enregistré")
    page.reload()
    expect(question(page, ID).get_by_label("Texte du graphe")).to_have_value(text)
    page.goto(f"{site_url}/book/progression.html")
    with page.expect_download() as download:
        press(page, "Exporter")
    exported = json.loads(download.value.path().read_bytes())
    assert exported["questions"][ID]["status"] == "solved"
    assert max(exported["work"], key=lambda version: version["updated"])["text"].startswith(text)
