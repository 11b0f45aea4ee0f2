"""Full screen, links, tables, pictures and kept runs, on a page that holds two players and nothing else."""

import csv
import io
import re

import numpy as np
import pytest
import sympy as sp
from book_files import static_page
from driving import center, clock, light, player, saved_table, scrub, settled, slider, type_value, use_tool
from PIL import Image
from playwright.sync_api import expect

from pendulum_lib import System, play, systems
from pendulum_lib import scene as sc
from pendulum_lib.bondgraph import BondGraph
from pendulum_lib.palette import PALETTE
from pendulum_lib.simulation import Mode, Parameter, State

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
IPHONE = "delete Element.prototype.requestFullscreen"
CLIPBOARD = "navigator.clipboard.writeText = async (text) => { window.copied = text }"
FORMULA = '=1+1;"a"'
TYPED = {
    "°": {"45°": 45, "45 deg": 45, "−4,5º": -4.5, "45 degrés": 45, "1 rad": 180 / np.pi, "45 m": None}
    | {"π/6": 30, "-pi / 2 rad": -90, "π°": None},
    "°/s": {"pi/4": 45, "−2π/3 rad/s": -120, "1,5 * Pi": 270, "π °/s": None, "π rad": None, "pi/": None},
    "m/s²": {"9,81 m/s²": 9.81, "2m/s^2": 2, "2 m.s-2": 2, "2 m·s⁻²": 2, "2 m/s": None, "2°": None},
    "kN·m": {"3 kN.m": 3, "3kNm": 3, "3 N·m": None, "π": None},
    "µm": {"5 um": 5, "1e2 μm": 100, "5 mm": None, "µm": None},
    "tr/min": {"1 200 tr/min": 1200, "60 tr.min-1": 60},
}
READ = """async ([quantity, texts]) => {
    const { parseQuantity } = await import("./widgets/js/format.js");
    return texts.map((text) => parseQuantity(quantity, text) * quantity.factor || null);
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """x = cos(omega t), and an oscillator's bond graph."""
    x, v, omega, size = sp.symbols("x v omega size")
    parameters = [
        Parameter(omega, "pulsation", "rad/s", 1, (1, 4), increment=1),
        Parameter(size, "taille", "rad", 0.2, (0.1, 0.8), shown_in="°"),
    ]
    states = [State(x, "abscisse", "m", sp.S.One), State(v, "vitesse", "m/s", sp.S.Zero)]
    modes = [Mode({x: v, v: -(omega**2) * x})]
    spring = System(name="ressort", title="Ressort", parameters=parameters, states=states, modes=modes)
    view = {
        "scene": sc.Scene([sc.Disc((x, 0), size, color="force", fill=1)], "Une bille.", (4, 2)),
        "plots": [
            sc.time_plot(sc.Axis(r"$\theta_1$", "cm"), "L'abscisse.", (100 * x, "", "solid1")),
            sc.time_plot(sc.Axis(FORMULA), "La vitesse.", (v, r"$\dot x$", "energy")),
        ],
        "readouts": ["x"],
        "duration": 4,
    }
    graph = BondGraph.parse("Se:F > 1:v > I:m \n 1:v > C:c").system(F=1, m=1, c=1)
    widgets = [play(spring, waits=True, **view), play(graph, name="graphe")]
    return static_page(tmp_path_factory.mktemp("tools"), *widgets)


def saved(widget, label):
    with widget.page.expect_download() as download:
        use_tool(widget, label)
    return download.value.path().read_bytes()


def copied(widget, label):
    use_tool(widget, label)
    expect(widget.locator(".pl-notice")).to_contain_text("copié")
    return widget.page.evaluate("copied")


def painted(picture, role):
    """How many pixels have this colour of the light theme."""
    color = tuple(bytes.fromhex(PALETTE[role][0][1:]))
    return int((np.abs(np.asarray(picture.convert("RGB"), int) - color).max(axis=2) < 12).sum())


def test_it_waits_for_a_prediction_and_hides_what_is_to_come(visit, address):
    widget = player(visit(address, reduced_motion="no-preference"), "ressort")
    waiting = settled(widget)
    expect(widget.locator(".pl-regime")).to_contain_text("prévision")
    assert clock(widget) == 0
    widget.get_by_label("Lecture").click()
    expect(widget.locator(".pl-clock")).not_to_have_text("0,00 s")
    scrub(widget, 0)
    before, after = waiting.split(","), settled(widget).split(",")
    assert before[0] == after[0] and before[1] != after[1]  # the same scene, and now the curve


def test_a_setting_that_only_shows_keeps_the_instant_and_a_field_takes_its_unit(visit, address):
    widget = player(visit(f"{address}#ressort?t=2"), "ressort")
    type_value(widget, "taille", "45°")
    expect(widget.get_by_label("taille, valeur")).to_have_value("45")
    assert clock(widget) == 2
    type_value(widget, "pulsation", "2 kg")
    expect(widget.locator(".pl-notice")).to_contain_text("attend un nombre en rad/s")
    type_value(widget, "pulsation", "2 rad/s")
    expect(widget.locator(".pl-clock")).to_have_text("0,00 s")


def test_units_are_read_as_people_type_them(visit, modules_url):
    page = visit(modules_url)
    for unit, cases in TYPED.items():
        quantity = {"unit": unit, "factor": 180 / np.pi if "°" in unit else 1000}
        assert page.evaluate(READ, [quantity, list(cases)]) == pytest.approx(list(cases.values()))


def test_the_table_holds_the_closed_form_of_the_run_and_of_the_kept_one(visit, address):
    widget = player(visit(f"{address}#ressort?t=1"), "ressort")
    use_tool(widget, "Garder cet essai pour comparer")
    slider(widget, "omega").fill("3")
    expect(widget.locator(".pl-comparison")).to_contain_text("1 rad/s au lieu de 3 rad/s")
    settled(widget)
    content = saved(widget, "Enregistrer les courbes (CSV)")
    assert content.startswith(b"\xef\xbb\xbf") and b"." not in content
    titles, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
    assert titles[:5] == [
        "t (s)",
        "θ1 (cm)",
        f"'{FORMULA}, x\u0307",
        "t, essai gardé (s)",
        "θ1, essai gardé (cm)",
    ]
    columns = np.array([[float(cell.replace(",", ".")) for cell in row] for row in rows]).T
    for omega, (t, x, v) in zip((3, 1), (columns[:3], columns[3:]), strict=True):
        assert (t[0], t[-1]) == (0, 4)
        np.testing.assert_allclose([x / 100, v], [np.cos(omega * t), -omega * np.sin(omega * t)], atol=1e-7)


def test_the_true_motion_does_not_take_the_legend_of_the_scheme(visit, address):
    widget = player(visit(f"{address}#ressort?method=euler&step=0.1&t=1"), "ressort")
    settled(widget)
    type_value(widget, "taille", "grande")
    expect(widget.locator(".pl-notice")).to_contain_text("attend un nombre")
    table = saved_table(widget)
    expect(widget.locator(".pl-notice")).not_to_contain_text("attend un nombre")  # a success ends an alert
    t, v = table["t, mouvement exact (s)"], table[f"'{FORMULA}, mouvement exact"]
    np.testing.assert_allclose(v, -np.sin(t), atol=1e-7)


def test_the_table_of_the_cylinder_has_both_its_rolling_and_its_sliding(visit, tmp_path):
    cylinder = systems.rolling_cylinder(fs=0.3, fk=0.25)
    widget = player(visit(static_page(tmp_path, play(cylinder, name="cylindre"))), "cylindre")
    settled(widget)
    table = saved_table(widget)
    assert table["T/N, courbe 1"][[0, -1]] == pytest.approx([0, 0.3])
    assert set(table["T/N, courbe 2"]) == {0.25}
    assert table["α (°)"][[0, -1]] == pytest.approx([np.degrees(np.arctan(0.9)), 70])


def test_a_kept_run_is_drawn_until_it_is_forgotten(visit, address):
    page = visit(f"{address}#ressort?omega=3&kept.omega=3&t=1")
    same = settled(widget := player(page, "ressort")).split(",")
    page.evaluate("location.hash = 'ressort?omega=3&kept.omega=2&t=1'")
    other = settled(widget).split(",")
    assert all(same[canvas] != other[canvas] for canvas in range(3)) and same[3:] == other[3:]
    widget.get_by_label("Oublier").click()
    alone = settled(widget)
    assert alone == settled(player(visit(f"{address}#ressort?omega=3&t=1"), "ressort"))


def test_the_picture_is_opaque_and_holds_the_scene_the_graph_and_the_curves(visit, address):
    page = visit(f"{address}#ressort?t=3&graphe?t=4")
    for name, roles in [("ressort", ["force", "solid1", "energy"]), ("graphe", ["ink", "motion", "solid1"])]:
        before = settled(widget := player(page, name))
        picture = Image.open(io.BytesIO(saved(widget, "Enregistrer l’image (PNG)")))
        assert picture.width == 2000 and picture.convert("RGBA").getextrema()[3] == (255, 255)
        assert min(painted(picture, role) for role in roles) > 1000
        assert settled(widget) == before
    whole, graph = widget.bounding_box(), widget.locator(".pl-flowing").bounding_box()
    left, top, scale = graph["x"] - whole["x"], graph["y"] - whole["y"], 2000 / whole["width"]
    corners = np.array([left, top, left + graph["width"], top + graph["height"]]) * scale
    assert painted(picture.crop(tuple(corners)), "ink") > 1000


def test_a_link_gives_back_every_widget_of_the_page(visit, address):
    page = visit(address, before=CLIPBOARD)
    spring = player(page, "ressort")
    slider(spring, "omega").fill("2")
    spring.get_by_label("Ralenti").click()
    scrub(spring, 0)
    graph = player(page, "graphe")
    graph.get_by_label("Lien dont on lit la puissance").select_option("2")
    scrub(graph, 0.25)
    sent = [settled(player(page, name)) for name in ("ressort", "graphe")]
    received = visit(copied(graph, "Copier le lien"), reduced_motion="no-preference")
    assert [settled(player(received, name)) for name in ("ressort", "graphe")] == sent
    expect(player(received, "ressort").get_by_label("Ralenti")).to_have_attribute("aria-pressed", "true")


def test_a_frame_shows_the_widget_alone_with_its_settings(visit, address, tmp_path):
    widget = player(visit(f"{address}#ressort?omega=2&t=1", before=CLIPBOARD), "ressort")
    host = tmp_path / "host.html"
    host.write_text(copied(widget, "Copier le code à intégrer (iframe)"), encoding="utf-8")
    frame = visit(host.as_uri()).frame_locator("iframe")
    expect(frame.locator(".pl-player:visible output")).to_have_text("−0,4161 m")  # cos 2
    assert frame.locator(".pl-player:visible").bounding_box()["height"] == 620


def test_without_a_clipboard_the_link_is_shown(visit, address):
    widget = player(visit(address, before="delete Navigator.prototype.clipboard"), "ressort")
    use_tool(widget, "Copier le lien de l’animation seule")
    expect(widget.get_by_label("Texte à copier")).to_have_value(re.compile(r"\?animation=ressort#ressort\?"))


@pytest.mark.parametrize("browser_script", [None, IPHONE])
def test_full_screen_has_large_labels_and_escape_leaves_it(visit, address, browser_script):
    page = visit(f"{address}#ressort?t=1", viewport={"width": 1920, "height": 1080}, before=browser_script)
    before, box = settled(widget := player(page, "ressort")), widget.bounding_box()
    widget.get_by_label("Plein écran").click()
    page.wait_for_function(f"Boolean(document.fullscreenElement) === {str(not browser_script).lower()}")
    expect(widget.locator("output")).to_have_css("font-size", "31.5px")
    assert widget.bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
    page.keyboard.press("Escape")
    expect(widget.locator("output")).to_have_css("font-size", "14px")
    expect(widget.get_by_label("Plein écran")).to_be_focused()
    expect(light(page, "[inert]")).to_have_count(0)
    assert (settled(widget), widget.bounding_box()) == (before, box)


def test_a_finger_on_the_drawings_scrolls_the_page(visit, address):
    page = visit(address, **PHONE)
    settled(widget := player(page, "ressort"))
    x, y = center(widget.locator(".pl-plots"))
    touch = page.context.new_cdp_session(page)
    for kind, heights in [("Start", [y]), ("Move", [y - 60]), ("Move", [y - 160]), ("End", [])]:
        fingers = [{"x": x, "y": height} for height in heights]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    page.wait_for_function("scrollY > 100")
