"""What each system's function shows of itself: to Python, to `help`, and to an editor."""

import inspect
import math
import pydoc
import random
import re
from importlib import import_module
from pathlib import Path

import jedi
import pytest
import sympy as sp

import pendulum_lib
from pendulum_lib import systems
from pendulum_lib.systems._signature import parameter, takes

every_system = pytest.mark.parametrize("name", systems.__all__)


@every_system
def test_the_signature_has_the_parameters_and_their_defaults(name):
    function = getattr(systems, name)
    keywords = inspect.signature(function).parameters.values()
    assert [(each.name, each.default) for each in keywords] == list(function().values.items())
    assert {each.kind for each in keywords} == {inspect.Parameter.KEYWORD_ONLY}


@every_system
def test_each_keyword_sets_its_own_parameter_and_derives_nothing_again(name):
    function, rng = getattr(systems, name), random.Random(name)
    usual = function()
    for p in usual.parameters:
        # Towards the middle of the slider, by too little to break a condition.
        low, high = p.slider
        nudged = p.value + math.copysign(high - low, (low + high) / 2 - p.value) * rng.uniform(1e-4, 1e-3)
        value = (p.value + 1) % len(p.options) if p.options else nudged
        changed = function(**{p.name: value})
        assert dict(changed.values) == {**usual.values, p.name: value} != dict(usual.values)
        assert changed.modes is usual.modes


@every_system
def test_help_gives_the_conventions_and_the_meaning_and_unit_of_each_parameter(name):
    function = getattr(systems, name)
    text = pydoc.render_doc(function, renderer=pydoc.plaintext)
    assert inspect.getdoc(inspect.getmodule(function)).splitlines()[-1] in text
    for p in function().parameters:
        line = re.search(rf"^ +{p.name} = (\S+) {re.escape(p.unit)} +{re.escape(p.label)}(.*)", text, re.M)
        assert float(line[1]) == pytest.approx(p.value, rel=1e-5, abs=0)
        assert all(f"{rank} = {option}" in line[2] for rank, option in enumerate(p.options))


@every_system
def test_an_editor_finds_the_keywords_without_running_anything(name):
    project = jedi.Project(Path(pendulum_lib.__file__).parents[1])
    code = f"from pendulum_lib import systems\nsystems.{name}("
    script = jedi.Script(code, project=project, environment=jedi.InterpreterEnvironment())
    (signature,) = script.get_signatures()
    assert [each.name for each in signature.params] == list(getattr(systems, name)().values)
    assert all("=" in each.to_string() for each in signature.params)


@every_system
def test_importing_a_model_leaves_its_function_in_place(name):
    model = import_module(f"pendulum_lib.systems.{name}_model")
    assert getattr(systems, name) is getattr(model, name)


def test_an_unknown_keyword_is_refused_in_french_with_a_suggestion():
    with pytest.raises(TypeError, match=r"Paramètre de ladder.*theta_0.*« theta0 »"):
        systems.ladder(theta_0=1)


def test_a_value_without_a_name_is_refused_in_french():
    with pytest.raises(TypeError, match=r"ladder a reçu 1.6 sans nom.*ladder\(g=9.81\)"):
        systems.ladder(1.6)


def test_a_signature_must_list_what_is_described():
    with pytest.raises(TypeError, match=r"\['k'\] mais décrit \['m'\]"):
        takes(parameter(sp.Symbol("m"), "masse", "kg", (1, 2)))(lambda *, k=1: None)
