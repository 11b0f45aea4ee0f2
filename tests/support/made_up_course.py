"""A small course. Each word of `SECRETS` is in a solution, and nowhere else."""

import shutil
import subprocess
import sys

from book_files import HEADER, ROOT, code_cell

SECRETS = (
    "Abricot",  # the text of a solution
    "Brugnon",  # its subsection
    "Cerise",  # its figure
    "2718281",  # its boxed result
    'data-player="grenadille"',  # its player
    "Figue",  # its footnote
    "Goyave",  # a fold
    "Kumquat",  # what an exercise's animation shows
    "Litchi",  # the solution of a question
    "Mangue",  # the reason for an option
    "nefle",  # the source of a code question's solution
    "quetsche",  # the text of a graph question's solution
    "pasteque",  # the hidden model
)
TOC = """
format: jb-book
root: book/index
parts:
  - caption: Partie I. Les bases
    chapters: [{file: book/bases/masse}]
  - caption: Partie II. La suite
    chapters: [{file: book/suite/quiz}]
  - caption: 2.1 Exercices
    chapters: [{file: book/suite/frein}]
  - caption: Annexes
    chapters: [{file: book/entrainement}, {file: book/progression}, {file: book/glossaire}]
"""
NUMBER = """number("{id}", "La charge", "Que porte l'arrière ?", system=systems.braking_car(), unit="N",
    answer="N_rear = M*(g*a - gamma*h)/L", hints=["Prenez les moments."], solution="{solution}",
    data=dict(M=(900, 2000, 100), L=None, a=(1, 1.25, 0.05), h=None, gamma=(4, 8, 0.5), g=None))"""


def hidden(code, tag="remove-input"):
    return code_cell(f":tags: [{tag}]\n{code}")


PAGES = {
    "index": "# Accueil\n\nCommencez par [la masse](bases/masse.md).\n",
    "bases/masse": "(inertie)=\n# La masse\n\nUn tournesol.\n",
    "suite/quiz": f"{HEADER}# Le quiz\n\n"
    + hidden(
        "from pendulum_lib import systems\nfrom pendulum_lib.questions import choice, number, right, wrong"
    )
    + hidden(NUMBER.format(id="quiz-charge", solution="Litchi."))
    + hidden(
        'choice("quiz-choix", "Un choix", "Lequel ?", right("Oui", "Mangue."), wrong("Non", "Mangue."))'
    ),
    "suite/frein": f"{HEADER}# Exercice 2.6 Le frein\n\n"
    + hidden(
        """from pendulum_lib import play, scene, systems
from pendulum_lib.authoring import boxed, chart, figure
from pendulum_lib.questions import code, graph, number
with open("../../runs.txt", "a") as runs:
    runs.write("run ")
masse = 1400
pasteque = masse * 8""",
        "remove-cell",
    )
    + """## Énoncé

Une voiture freine. Revoyez [la *masse*](../bases/masse.md), [](../bases/masse.md), [son inertie](inertie),
[la réponse](#reponse), [un essai](#grenadille?gamma=3) et [le quiz](quiz.md).

::::{admonition} À essayer
Pariez.

:::{dropdown} Ce qu'il fallait voir
Kumquat.
:::
::::

## Pas à pas

"""
    + hidden(NUMBER.format(id="frein-charge", solution="Litchi."), "hide-input")
    + hidden(
        """code("frein-code", "Tension", "Calculez $N$.", system=systems.simple_pendulum(),
    answer="def tension(m, g, L, a, w):\\n    nefle = m*g*np.cos(a)\\n    return nefle + m*L*w**2",
    cases="2, 9.81, draw(1, 3), draw(-1, 1), draw(-3, 3)",
    drive="N = tension(m, g, L, theta, theta_dot)", curves="N")"""
    )
    + hidden(
        """graph("frein-graphe", "Traînée", "Construisez son graphe.",
    "Se:F > 1:v > I:m \\n 1:v > R:quetsche \\n quetsche(f) = c*f*abs(f)",
    figure=scene.Scene([scene.block((0, 0), 1, 0.5, "m")], "Un bloc.", size=(3, 1)),
    data=dict(F=("poussée", "N", 9), m=("masse", "kg", 2), c=("traînée", "kg/m", 1)),
    observed=dict(v=("vitesse", "m/s")), duration=3)"""
    )
    + ":::{dropdown} Solution\nGoyave.\n:::\n\n"
    + "(reponse)=\n## Corrigé\n\nAbricot[^note].\n\n[^note]: Figue.\n\n"
    + hidden("roues = 4\nboxed('y = 2718281*2', y=5436562)")
    + hidden('with chart("x", "y") as ax: ax.plot([0, 1])\nfigure(ax, caption="Cerise.", alt="Cerise.")')
    + hidden('play(systems.braking_car(), name="grenadille", plots=[])')
    + "### Limites\n\nBrugnon.\n\n## Et ensuite\n\nUn calcul.\n\n"
    + code_cell("print(masse // roues)"),
    "entrainement": "# S'entraîner\n\n```{entrainement}\n```\n",
    "progression": "# Ma progression\n\n```{progression}\n```\n",
    "glossaire": "# Glossaire\n\nInertie : voyez [la masse](bases/masse.md) et [le frein](suite/frein.md).\n",
}
# One process for all the commands, and a bank of the first mechanism alone.
RUNNER = """
import logging, shlex, sys
from pendule.cli import main
from pendule.publishing import practice
logging.getLogger("fontTools").setLevel("WARNING")  # a first build leaves the root logger talkative
small = "from pendulum_lib.practice import *; t = FAMILIES['t']; "
small += "FAMILIES['t'] = t._replace(variants=t.variants[:{}])"
exec(small.format(3))
writer = "; import pathlib, sys; write_bank(pathlib.Path(sys.argv[1]), ['t'])"
practice.COMMAND = (sys.executable, "-c", small.format(1) + writer)
sys.exit(any(main(shlex.split(command)) for command in sys.argv[1:]))
"""


def write_course(folder):
    for name, text in PAGES.items():
        (file := folder / "book" / f"{name}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "_config.yml", folder)
    shutil.copy(ROOT / "book" / "logo.svg", folder / "book")
    (folder / "_toc.yml").write_text(TOC, encoding="utf-8")
    return folder


def run(course, *commands):
    done = subprocess.run(
        [sys.executable, "-c", RUNNER, *commands], cwd=course, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
