"""The exported notebook is valid, and running it gives what the workshop gave."""

import nbformat
import numpy as np
import pytest
from book_files import workshop_examples

from pendulum_lib.workshop.model import read
from pendulum_lib.workshop.notebook import export
from pendulum_lib.workshop.study.simulation import played

EXAMPLES = workshop_examples()
AWKWARD = '# """ + print("run") + """ \\N{x} \'\'\' \\\n# $a$ <b> \t \0 é \\'


def executed(text, places=None):
    """The variables that its cells leave."""
    notebook = nbformat.reads(export(print, text, places)["notebook"], as_version=4)
    nbformat.validate(notebook)
    names = {}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        exec(cell.source, names)
    return names


def test_a_linear_graph_keeps_its_text_its_places_and_its_results():
    text = f"{AWKWARD}\n{EXAMPLES['Moteur']}\nh_0 = 5 g·m²/s\n# positions: 1:i 7 7"
    model, names = read(text), executed(text, {"1:i": [2, -1.5]})
    assert names["texte"].startswith(f"\n{AWKWARD}\n") and "positions" not in names["texte"]
    assert names["positions"] == {"1:i": (2, -1.5)}
    assert names["valeurs"] == {"U": 12, "L": 0.05, "R": 2, "k": 0.5, "J": 0.01, "b": 0.01, "h_0": 0.005}
    assert names["equations"] == model.graph.equations()
    assert (names["mouvement"]["omega"] == played(model)[0].simulate(names["temps"])["omega"]).all()
    denominator = np.polyadd(np.polymul([0.05, 2], [0.01, 0.01]), [0.5**2])
    np.testing.assert_allclose(np.sort_complex(names["poles"]), np.sort_complex(np.roots(denominator)))
    assert float(names["H"].subs("p", 3)) == pytest.approx(0.5 / np.polyval(denominator, 3))


def test_a_nonlinear_graph_has_no_linear_study():
    names = executed(EXAMPLES["Parachutiste"].replace("c*f", "lambda*f").replace("c = ", "lambda = "))
    limit = np.sqrt(80 * 9.81 / 0.25)
    np.testing.assert_allclose(names["mouvement"]["v"], limit * np.tanh(9.81 * names["temps"] / limit))
    assert "poles" not in names


def test_a_nonlinear_loop_gives_its_equation_and_its_motion():
    names = executed("d(f) = k*f**3 \n Se:P > 1:Q > R:d \n 1:Q > R:b \n P = 10 \n k = 1 \n b = 1")
    assert len(names["implicites"].constraints) == 1
    np.testing.assert_allclose(names["mouvement"]["Q"], 2)


@pytest.mark.parametrize(
    ("text", "said"), [(EXAMPLES["Deux"], "Se:U2"), ("Se:F > 1:v > I:m \n m = -1", "positive")]
)
def test_a_graph_that_cannot_run_says_why_and_stops(text, said, capsys):
    assert "systeme" not in executed(text)
    assert said in capsys.readouterr().out.splitlines()[-1]


def test_an_unfinished_graph_is_refused_with_what_it_lacks():
    assert "R:b" in export(print, "Se:F > 1:v > I:m \n R:b")["fault"]["advice"]


def test_a_thermal_graph_shows_no_power_on_its_bonds():
    text = "Sf:P > 0:T > C:c \n 0:T > R:r \n P = 50 W \n c = 900 J/K \n r = 2 K/W"
    assert "diagrams=[]" in export(print, text)["notebook"]
    assert "diagrams=[]" not in export(print, EXAMPLES["Masse"])["notebook"]
    assert "energy" not in export(print, "Sf:P > C:c \n P = 50 W \n c = 900 J/K")["notebook"]
    names = executed(text)
    np.testing.assert_allclose(names["mouvement"]["T"], 100 * (1 - np.exp(-names["temps"] / 1800)), atol=1e-7)
