"""Answers a question of the book in every way that its author foresaw.

A right answer is typed or ticked with the real keyboard and mouse. A script in the page enters the mistakes.
"""

import json
import re

from driving import answer, question, tick
from playwright.sync_api import expect

HINT = """(asked, rank) => {
    const hint = asked.querySelectorAll(".pl-mistake")[rank].content.cloneNode(true);
    const said = asked.querySelector(".pl-verdict").cloneNode(true);
    for (const part of [hint, said]) {
        part.querySelectorAll("b, math, mjx-container").forEach((element) => element.remove());
    }
    return [hint.textContent.trim(), said.textContent.trim()];
}"""
# In the page: each action of Playwright waits for frames, and a long page is slow to paint.
TYPE = """(asked, typed) => {
    const field = asked.querySelector(".pl-field input");
    field.value = typed;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    return asked.querySelector(".pl-verdict").dataset.outcome;
}"""
TICK = """(asked, [options, rank]) => {
    asked.querySelectorAll(".pl-option input").forEach((box, i) => {
        if (options.includes(i) ? !box.checked : box.checked && box.type === "checkbox") box.click();
    });
    asked.querySelector(".pl-check").click();
    const why = asked.querySelectorAll(".pl-why")[rank];
    const isShown = Boolean(why?.checkVisibility({ visibilityProperty: true }) && why.offsetHeight);
    return [asked.querySelector(".pl-verdict").dataset.outcome, isShown];
}"""
FILL = """(asked, parts) => {
    const fields = asked.querySelectorAll(".pl-field input");
    parts.forEach((part, i) => (fields[i].value = part));
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
    asked.querySelector(".pl-check").click();
    return asked.querySelector(".pl-verdict").dataset.outcome;
}"""
JUDGE_SPATIAL = """async (json) => {
    const [spec, answers] = JSON.parse(json);
    const { Unreadable, attempt } = await import("./questions/js/reading.js");
    const { judgeSpatial } = await import("./questions/js/spatial.js");
    return answers.map(([parts, at]) => {
        const verdict = attempt(() => judgeSpatial(spec, parts, at ?? undefined));
        if (verdict instanceof Unreadable) return `unclear ${verdict.message}`;
        return `${verdict.outcome} ${"mistake" in verdict ? `mistake ${verdict.mistake}` : verdict.message}`;
    }).join("\\n");
}"""
SPATIAL = ("vector", "torsor", "matrix")
PLACE_STROKES = """(asked, answer) => {
    const judged = (strokes) => {
        asked.querySelectorAll("[data-bond]").forEach((bond, i) => {
            const presses = strokes[i] === undefined ? [] : Array(2 - strokes[i]).fill("Enter");
            ["Delete", ...presses].forEach((key) => bond.dispatchEvent(new KeyboardEvent("keydown", {key})));
        });
        asked.querySelector(".pl-check").click();
        return asked.querySelector(".pl-verdict").dataset.outcome;
    };
    const flipped = answer.map((_, wrong) => answer.map((stroke, i) => (i === wrong ? 1 - stroke : stroke)));
    return [answer.slice(0, -1), ...flipped, answer].map(judged);
}"""
ISOLATE = """(asked, [mask, column, axes]) => {
    asked.querySelectorAll("[role=checkbox]").forEach((solid, i) => {
        if (solid.ariaChecked !== String(Boolean(mask >> i & 1))) solid.dispatchEvent(new Event("click"));
    });
    const point = Math.floor((column - 1) / axes) - 1;
    const ranks = { theorem: column ? Number(point >= 0) : 2, point, axis: (column - 1) % axes };
    for (const name in ranks) asked.querySelector(`[name=${name}][value="${ranks[name]}"]`)?.click();
    asked.querySelector(".pl-check").click();
    return asked.querySelector(".pl-verdict").dataset.outcome;
}"""


def specs_in(site, page):
    text = (site / f"{page}.html").read_text(encoding="utf-8")
    return [
        json.loads(spec) for spec in re.findall(r'data-question="[^>]*><script[^>]*>(.*?)</script>', text)
    ]


def spatial_verdicts(modules, spec, answers):
    """Each answer is its parts and its point. Each verdict is its outcome, a space and its message."""
    return modules.evaluate(JUDGE_SPATIAL, json.dumps([spec, answers])).replace("\u00a0", " ").split("\n")


def misjudged_parts(modules, spec, cases):
    cases = list(cases)
    verdicts = spatial_verdicts(modules, spec, [case[:2] for case in cases])
    return [
        (spec["id"], parts, at, verdict)
        for (parts, at, right), verdict in zip(cases, verdicts, strict=True)
        if verdict.startswith("right") != right or re.search("NaN|undefined|^wrong $", verdict)
    ]


def check_choice(asked, spec):
    correct = {rank for rank, right in enumerate(spec["correct"]) if right}
    for rank in range(len(spec["correct"])):
        ticked = correct ^ {rank} if spec["several"] else {rank}
        if ticked and ticked != correct:
            assert asked.evaluate(TICK, [list(ticked), rank]) == ["wrong", rank in ticked]
    expect(tick(asked, correct)).to_have_attribute("data-outcome", "right")


def check_typed(asked, right, mistakes, derived=False):
    """An author must foresee a mistake. A question `derived` from a mechanism has those that apply."""
    assert mistakes or derived
    for rank, typed in enumerate(mistakes):
        assert asked.evaluate(TYPE, typed) == "wrong"
        hint, said = asked.evaluate(HINT, rank)
        assert hint and said == hint
    expect(answer(asked, right)).to_have_attribute("data-outcome", "right")


def check_spatial(asked, spec):
    """In the page, since a matrix has six fields and as many mistakes."""
    for rank, parts in enumerate(spec["mistakes"]):
        assert asked.evaluate(FILL, parts) == "wrong"
        hint, said = asked.evaluate(HINT, rank)
        assert hint and said == hint
    assert asked.evaluate(FILL, spec["answer"]) == "right"


def check_strokes(asked, spec):
    """Each stroke in turn is put at the wrong end, by keyboard. The first press of Enter chooses the head."""
    outcomes = asked.evaluate(PLACE_STROKES, spec["answer"])
    assert outcomes == ["unclear", *["wrong"] * len(spec["answer"]), "right"]


def check_isolation(asked, spec):
    """One choice for each hint, then a right one."""
    cells = {
        spec["outcomes"][outcome]["mistake"]: [row + 1, column]
        for row, outcomes in enumerate(spec["table"])
        for column, outcome in enumerate(outcomes)
    }
    right = cells.pop(None)
    for rank, cell in cells.items():
        assert asked.evaluate(ISOLATE, [*cell, spec["axes"]]) == "wrong"
        hint, said = asked.evaluate(HINT, rank)
        assert hint and said == hint
    assert asked.evaluate(ISOLATE, [*right, spec["axes"]]) == "right"


def check_code(asked, spec):
    """What needs no Python. test_code_questions.py judges the solution and the mistakes."""
    expect(asked.get_by_role("textbox")).to_have_value(spec["task"]["stub"])
    assert asked.locator(".pl-mistake").count() == len(spec["task"]["mistakes"]) >= 2
    for _ in range(asked.locator(".pl-tip").count() + 1):
        asked.get_by_role("button", name=re.compile("^Indice|^Solution")).dispatch_event("click")
    assert asked.locator(".pl-solution code").first.text_content() == spec["task"]["answer"]


def check_graph(asked, spec):
    """What needs no Python. test_graph_questions.py judges rewritings and mutations of the answer."""
    expect(asked.locator(".pl-form figure svg")).to_be_visible()
    assert asked.locator(".pl-letters li").count() == len(spec["task"]["letters"])
    assert asked.locator(".pl-mistake").count() == len(spec["task"]["mistakes"])
    asked.get_by_role("button", name="Construire le graphe").dispatch_event("click")
    expect(asked.locator(".pl-building textarea")).to_have_value(spec["stub"])
    for _ in range(asked.locator(".pl-tip").count() + 1):
        asked.get_by_role("button", name=re.compile("^Indice|^Solution")).dispatch_event("click")
    expect(asked.locator(".pl-solution .pl-diagram")).to_be_visible()


def check_question(page, spec):
    asked = question(page, spec["id"])
    if spec["kind"] == "code":
        check_code(asked, spec)
    elif spec["kind"] == "graph":
        check_graph(asked, spec)
    elif spec["kind"] == "choice":
        check_choice(asked, spec)
    elif spec["kind"] == "strokes":
        check_strokes(asked, spec)
    elif spec["kind"] == "isolation":
        check_isolation(asked, spec)
    elif spec["kind"] in SPATIAL:
        check_spatial(asked, spec)
    elif spec["kind"] == "formula":
        check_typed(asked, spec["answer"], spec["mistakes"], derived="unit" in spec)
    else:
        mistakes = [f"{value * spec['factor']} {spec['unit']}" for value in spec["variants"][0]["mistakes"]]
        check_typed(asked, asked.locator(".pl-expected").text_content(), mistakes)
    expect(asked.locator(".pl-solution")).to_be_visible()
    assert asked.evaluate("asked => asked.scrollWidth <= asked.clientWidth"), f"{spec['id']} is too wide"
