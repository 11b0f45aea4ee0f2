"""The Python side of the player: its traits, its still figure, and an author's mistakes."""

import base64
import io
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
import sample_scenes
import sample_systems
import sympy as sp
from matplotlib.colors import to_rgb
from PIL import Image

from pendulum_lib import play, systems
from pendulum_lib import scene as sc
from pendulum_lib.authoring import COLORS
from pendulum_lib.scene import Once
from pendulum_lib.simulation import Parameter
from pendulum_lib.simulation.codegen import to_numpy
from pendulum_lib.widgets._still import _status
from pendulum_lib.widgets.formulas import formulas_of, history


def pixels_of(widget, role):
    """Where the still figure has exactly that colour, as (rows, columns)."""
    png = base64.b64decode(widget._repr_mimebundle_()[0]["image/png"])
    image = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    return np.nonzero((image == np.round(255 * np.array(to_rgb(COLORS[role])))).all(axis=2))


def test_traits_follow_the_domain_and_belong_to_one_player():
    first, second = play(systems.double_pendulum()), play(sample_systems.oscillator())
    first.m1 = np.float32(7)
    assert first.system.values["m1"] == 7
    assert not second.has_trait("m1")
    for name, value, message in [
        ("m1", -1, "strictement positive"),
        ("method", "eler", "euler"),
        ("step", 0, "0"),
    ]:
        with pytest.raises(ValueError, match=message):
            setattr(first, name, value)
    assert (first.m1, first.method) == (7, "adaptive")


def test_the_still_draws_the_pendulum_where_it_is():
    level = systems.double_pendulum(theta1_0=np.pi / 2, theta2_0=0)
    widget = play(level, plots=[], still_time=0, layers=[replace(x, shown=False) for x in level.view.layers])
    (rows1, columns1), (rows2, columns2) = pixels_of(widget, "solid1"), pixels_of(widget, "solid2")
    assert np.ptp(columns1) > 2 * np.ptp(rows1)
    assert np.ptp(rows2) > 4 * np.ptp(columns2)
    assert rows2.mean() > rows1.mean() and columns2.mean() > columns1.mean()


@pytest.mark.parametrize(
    ("widget", "role"),
    [(sample_scenes.ladder, "force"), (sample_scenes.car, "solid1"), (sample_scenes.platform, "muted")],
)
def test_other_mechanisms_have_a_still(widget, role):
    assert len(pixels_of(widget(), role)[0]) > 100


def test_a_run_that_diverges_still_displays():
    assert "data-player" in play(sample_systems.blow_up())._repr_mimebundle_()[0]["text/html"]


def test_the_text_output_holds_no_address():
    assert (
        play(systems.double_pendulum())._repr_mimebundle_()[0]["text/plain"] == "<Animation : Double pendule>"
    )


def test_an_authors_text_stays_text():
    text = '</script><b onload="x">'
    system = replace(sample_systems.oscillator(), title=text)
    mount = play(system, scene=sc.Scene([], text, size=(1, 1)))._repr_mimebundle_()[0]["text/html"]
    assert "<b " not in mount
    assert json.loads(re.search(r'json">(.*?)</script>', mount)[1])["title"] == text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slider": ["m"]}, "Vouliez-vous dire « sliders »"),
        ({"m": 2}, "with_values"),
        ({"sliders": ["mass"]}, "« mass » n'existe pas"),
        ({"readouts": ["E"]}, "« E » n'existe pas"),
        ({"method": "euler"}, "step=0.01"),
        ({"name": "a b"}, "« a b »"),
        ({"presets": {"Léger": {"m": -1}}}, "strictement positive"),
        ({"presets": {"Forces": {"show": ["forces"]}}}, "« forces » n'existe pas"),
        ({"scene": sc.Scene(sc.Disc((sp.Symbol("z"), 0)), "", (1, 1))}, "« z » n'existe pas"),
        ({"scene": sc.Scene(sc.Disc((0, 0), layer="rien"), "", (1, 1))}, "« rien » n'existe pas"),
        ({"scene": sc.Scene(sc.Label((0, 0), r"$\vec{$"), "", (1, 1))}, "vérifiez son LaTeX"),
    ],
)
def test_a_mistake_in_a_view_is_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        play(sample_systems.oscillator(), **options)


def test_a_parameter_cannot_take_a_name_of_the_widget():
    system = sample_systems.oscillator()
    clashing = replace(
        system, parameters=[*system.parameters, Parameter(sp.Symbol("step"), "pas", "m", 1, (0, 2))]
    )
    with pytest.raises(ValueError, match="« step »"):
        play(clashing)


def test_play_wants_a_system_not_its_function():
    with pytest.raises(TypeError, match=r"systems\.double_pendulum\(\)"):
        play(systems.double_pendulum)


def test_the_still_keeps_a_tiny_value_and_drops_round_off():
    def status(system, **view):
        view = replace(system.view, **view)
        return " ".join(_status(system, view, formulas_of(system, to_numpy), history(system, [0, 1])))

    assert r"$\delta$ = 0 N·m" in status(systems.gyroscope(theta=math.pi))
    assert re.search(r"\$\\delta\$ = 2,403\s×\s10⁻¹¹", status(systems.gyroscope(theta=1e-12)))
    first_instant = sp.Symbol("t") < 0.5
    regimes = [(first_instant, "Maintenant."), (Once(first_instant), "Autrefois.")]
    assert status(systems.gyroscope(), regimes=regimes, readouts=[]).startswith("Autrefois.")
