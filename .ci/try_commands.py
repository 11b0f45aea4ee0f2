"""Run a teacher's first commands with the `pendule` of the PATH, and check what they give.

It runs under Wine (tests/pendule/test_windows.py), and on GitHub's Windows and macOS.
"""

import csv
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

# The three tested questions are worth 2, 2 and 4, and a classic mistake in the last keeps 1.
MARKS = {
    "8": {"Alix", "Dorian", "Gaëlle", "Inès", "Jules", "Katell", "Léonce"},
    "6": {"Basile", "Éloïse"},
    "5": {"Honoré"},
    "4": {"Maëlys"},  # an endless loop
    "3": {"Céleste", "Firmin"},
    "": {"Noé", "Odile", "Pacôme"},  # a truncated file, a PDF, and nothing
}


def pendule(*arguments: str, folder: Path) -> None:
    print("> pendule", *arguments, flush=True)
    subprocess.run(["pendule", *arguments], cwd=folder, check=True)


def check_subject(course: Path) -> None:
    subject = (course / "exercises/essai/essai.ipynb").read_text(encoding="utf-8")
    assert "Question à traiter" in subject and "BEGIN SOLUTION" not in subject


def check_marks(results: Path) -> None:
    with (results / "notes.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table, delimiter=";"))
    marks = {row["Élève"].split()[-1]: row["Points automatiques"] for row in rows}
    assert marks == {name: mark for mark, names in MARKS.items() for name in names}, rows


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        (course := Path(scratch, "cours d'été")).mkdir()
        pendule("start", ".", folder=course)
        pendule("assign", "--new", "essai", folder=course)
        pendule("assign", folder=course)
        check_subject(course)
        pendule("grade", "--demo", folder=course)
        check_marks(course / "resultats/demo")
    print("The marks are right.")
