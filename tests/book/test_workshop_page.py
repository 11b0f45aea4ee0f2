"""What the page « Atelier » says is so: its examples, its table of the notation, and its answers."""

import re

import numpy as np
import pytest
from book_files import source, workshop_examples

from pendulum_lib.bondgraph import CausalityError
from pendulum_lib.workshop.model import read

EXAMPLES = workshop_examples()
ROWS = re.findall(r"^\| (`.*`) \|", source("book/bond-graphs/atelier"), re.MULTILINE)


def run(text, *seconds):
    model = read(text)
    return model.graph.system(**model.numbers).simulate(seconds)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_has_all_its_values_and_no_other(name):
    model = read(EXAMPLES[name])
    assert not model.unvalued and not model.unused


@pytest.mark.parametrize("row", ROWS)
def test_each_line_of_the_notation_is_read_and_simulated(row):
    text = "\n".join(["Se:F > 1:v > I:m", *re.findall("`([^`]*)`", row)])
    assert not read(text).unused
    assert np.isfinite(run(text, 0.5)["v"]).all()


def test_the_filter_charges_then_empties():
    half = 1 - np.exp(-5)
    np.testing.assert_allclose(run(EXAMPLES["Filtre"], 0.005, 0.01)["u"], [5 * half, 5 * half * np.exp(-5)])


def test_the_motor_reaches_its_steady_speed():
    np.testing.assert_allclose(run(EXAMPLES["Moteur"], 5)["omega"], 12 * 0.5 / (0.5**2 + 2 * 0.01))


def test_the_pendulum_keeps_its_energy_without_friction():
    motion = run(EXAMPLES["Pendule"].replace("b = 0,3", "b = 0"), 0, 1, 2)
    energy = motion["omega"] ** 2 / 2 - 9.81 * np.cos(motion["theta"])
    assert motion["omega"][1] < -1
    np.testing.assert_allclose(energy, -9.81 * np.cos(np.radians(150)))


def test_the_poles_meet_at_twenty():
    model = read(EXAMPLES["Masse"].replace("b = 2 ", "b = 20 "))
    np.testing.assert_allclose(model.graph.poles(**model.values), [-5, -5], rtol=1e-6)


def test_a_parachute_divides_the_speed_by_ten():
    falling, held = (run(EXAMPLES["Parachutiste"].replace("0,25", c), 100)["v"] for c in ("0,25", "25"))
    np.testing.assert_allclose([falling, 10 * held], np.sqrt(80 * 9.81 / 0.25))


def test_an_inner_resistance_ends_the_conflict():
    with pytest.raises(CausalityError):
        read(EXAMPLES["Deux"]).graph.causality()
    mended = EXAMPLES["Deux"].replace("Se:U2 > 0:u", "Se:U2 > 1:i > 0:u \n 1:i > R:r")
    np.testing.assert_allclose(run(mended, 1)["i"], -1)


def test_an_elastic_shaft_gives_three_states():
    rigid = read(EXAMPLES["Engrenage"]).graph
    elastic = read(EXAMPLES["Engrenage"].replace("TF:r >", "TF:r > 0:c >") + "\n0:c > C:s").graph
    assert (len(rigid.equations()), rigid.causality().derivative) == (1, ("I:J2",))
    assert (len(elastic.equations()), elastic.causality().derivative) == (3, ())
