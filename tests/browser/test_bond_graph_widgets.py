"""The two widgets of Part II: placing causal strokes, and the power on each bond."""

import itertools
import json

import numpy as np
import pytest
import sample_graphs
from book_files import static_page
from driving import player, question, scrub, settled
from playwright.sync_api import expect

from pendulum_lib import play
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.questions import causality

# Bonds: 1 Se>1:i, 2 1:i>GY, 3 GY>1:w, 4 1:w>TF, 5 TF>0:F, 6 0:F>Sf, 7 1:w>I, 8 0:F>C, 9 1:i>R.
EVERY_KIND = BondGraph.parse(
    "Se:U > 1:i > GY:k > 1:w > TF:r > 0:F > Sf:V \n 1:w > I:J \n 0:F > C:c \n 1:i > R:R",
    "Se:U 1:i R:R \n . GY:k . \n I:J 1:w . \n . TF:r . \n C:c 0:F Sf:V",
)
WELDED = BondGraph.parse("Se:F > 1:v > I:a \n 1:v > I:b \n 1:v > R:c \n 1:v > 0:u > R:d \n 0:u > R:e")
JUDGE_ALL = """async ([spec, tries]) => {
    const { judgeStrokes } = await import("./questions/js/causality.js");
    return tries.map((strokes) => judgeStrokes(spec, strokes));
}"""

# Across the middle of each bond, how much the forward band covers, less how much the backward one does.
BAND_WIDTHS = """(graph) => [...graph.querySelectorAll(".pl-target")].map((bond) => {
    const [forward, backward] = graph.querySelectorAll(".pl-band");
    const { matrix } = bond.transform.baseVal.consolidate();
    let width = 0;
    for (let across = -11.995; across < 12; across += 0.01) {
        const point = new DOMPoint(bond.width.baseVal.value / 2, across).matrixTransform(matrix);
        width += 0.01 * (forward.isPointInFill(point) - backward.isPointInFill(point));
    }
    return width;
})"""


def spec_of(graph, **options):
    return json.loads(
        causality("q", "Q", "Placez.", graph, **options)._html.split(">", 2)[2].split("</script")[0]
    )


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    oscillator = BondGraph.parse(sample_graphs.OSCILLATOR).system(F=3, m=1, K=4, b=0)
    widgets = [causality("traits", "Traits", "Placez-les.", EVERY_KIND)]
    widgets.append(play(oscillator, name="graphe", duration=10))
    widgets.append(play(oscillator.with_values(F=0, q_v_0=1), name="libre"))
    return static_page(tmp_path_factory.mktemp("graphs"), *widgets)


@pytest.mark.parametrize(("graph", "derivative"), [(EVERY_KIND, []), (WELDED, []), (WELDED, ["I:a", "I:b"])])
def test_the_browser_accepts_exactly_the_causalities_of_python(visit, modules_url, graph, derivative):
    tries = list(itertools.product([0, 1], repeat=len(graph.bonds)))
    verdicts = visit(modules_url).evaluate(JUDGE_ALL, [spec_of(graph, derivative=derivative), tries])
    accepted = [
        [ends[stroke] for ends, stroke in zip(graph.bonds.values(), strokes, strict=True)]
        for strokes, verdict in zip(tries, verdicts, strict=True)
        if verdict["outcome"] == "right"
    ]
    assert sorted(accepted) == sorted(list(each.strokes.values()) for each in graph.causalities(derivative))


def test_each_wrong_stroke_is_told_its_rule(visit, modules_url):
    told = {
        "sources\u00a0: Se:U": {1: 0},
        "sources\u00a0: Sf:V": {6: 0},
        "gyrateur\u00a0: GY:k": {2: 1, 3: 1},
        "transformateur\u00a0: TF:r": {4: 1, 5: 0},
        "jonctions\u00a0: la jonction 1:i reçoit son flux par les liens 2 et 9": {2: 1, 9: 1},
        "jonctions\u00a0: aucun lien n’apporte son flux à la jonction 1:i": {1: 1, 2: 0, 9: 0},
        "jonctions\u00a0: la jonction 0:F reçoit son effort par les liens 5 et 8": {5: 1, 8: 0},
        "stockages\u00a0: I:J est en causalité dérivée": {7: 0},
    }
    tries = [[placed.get(number) for number in EVERY_KIND.bonds] for placed in told.values()]
    verdicts = visit(modules_url).evaluate(JUDGE_ALL, [spec_of(EVERY_KIND), tries])
    for (words, placed), verdict in zip(told.items(), verdicts, strict=True):
        assert words in verdict["message"]
        assert (verdict["outcome"], verdict["faulty"]) == ("wrong", [number - 1 for number in placed])


def test_strokes_by_touch_then_by_keyboard(visit, address):
    page = visit(address, width=390, has_touch=True)
    asked = question(page, "traits")
    bonds, check = asked.locator("[data-bond]"), asked.get_by_role("button", name="Vérifier")
    box = bonds.first.bounding_box()
    assert min(box["width"], box["height"]) >= 44
    for expected in ("du côté de Se:U", "du côté de 1:i", "pas de trait", "du côté de Se:U"):
        page.touchscreen.tap(box["x"] + 8, box["y"] + box["height"] / 2)
        assert expected in bonds.first.get_attribute("aria-label")
    check.click()
    expect(asked.locator(".pl-verdict")).to_contain_text("Règle des sources")
    expect(asked.locator(".pl-wrong")).to_have_count(1)

    placed = bonds.first.get_attribute("aria-label")
    page.reload()
    expect(bonds.first).to_have_attribute("aria-label", placed)
    expect(asked.locator("[data-bond]:not(.pl-empty)")).to_have_count(1)

    bonds.first.focus()
    for key in ("Right", "Up", "Down", "Up", "Up", "Right", "Left", "Right", "Right"):
        page.keyboard.press(f"Arrow{key}")
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(asked.locator(".pl-verdict")).to_have_attribute("data-outcome", "right")
    expect(asked.locator(".pl-badge")).to_have_attribute("data-status", "solved")


def test_the_bands_show_the_power_of_the_closed_form(visit, address):
    widget = player(visit(address), "graphe")
    scrub(widget, 0.1)
    settled(widget)
    x, v = 0.75 * (1 - np.cos(2)), 1.5 * np.sin(2)
    powers = np.array([3 * v, (3 - 4 * x) * v, 4 * x * v, 0])
    for bond, power in enumerate(powers):
        widget.locator(".pl-target").nth(bond).click()
        shown = widget.get_by_label("Puissance sur ce lien").inner_text()
        assert float(shown.split()[0].replace(",", ".").replace("−", "-")) == pytest.approx(power, abs=0.005)
    widths = np.array(widget.locator(".pl-flowing").evaluate(BAND_WIDTHS))
    np.testing.assert_allclose(widths * abs(widths) / widths[0] ** 2, powers / abs(powers[0]), rtol=5e-3)


@pytest.mark.parametrize(("name", "bond"), [("graphe", "0"), ("libre", "1")])
def test_the_meter_opens_on_the_first_bond_that_carries_power(visit, address, name, bond):
    widget = player(visit(address), name)
    widget.scroll_into_view_if_needed()
    settled(widget)
    expect(widget.get_by_label("Lien dont on lit la puissance")).to_have_value(bond)
