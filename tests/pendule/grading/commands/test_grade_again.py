"""Grading is run many times: after marking by hand, a late copy, a corrected test, a crash."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from hand_ins import PERIOD, WRONG, edit_source, gradebook, graded, notes, points, write_folder

from pendule.errors import CommandError
from pendule.grading import assign


@pytest.fixture(scope="module")
def marked_once(new_course, blank):
    course = new_course()
    copies = {
        "Alix Fictif": blank.solved().period(WRONG),
        "Noé Exemple": blank.solved().period(f"{PERIOD} * 1.001"),
    }
    rows = graded(course, write_folder(course / "copies", copies))
    assert [(row["Points automatiques"], row["Note sur 20"]) for row in rows.values()] == [("6", "")] * 2
    with gradebook(course) as book:
        book.find_grade("q4-reponse", "demo", "demo", "alix-fictif").manual_score = 1.5
        book.find_comment("q4-reponse", "demo", "demo", "alix-fictif").manual_comment = "Bien <vu>."
        book.db.commit()
    return course


@pytest.fixture
def course(marked_once, tmp_path):
    return shutil.copytree(marked_once, tmp_path / "cours")


def test_a_manual_mark_completes_the_grade_and_no_copy_runs_again(course, capsys):
    notebook = course / "autograded/alix-fictif/demo/demo.ipynb"
    before = notebook.stat()
    rows = graded(course, course / "copies")
    assert (rows["Alix Fictif"]["Statut"], rows["Alix Fictif"]["Note sur 20"]) == ("Corrigé", "15")
    assert "inchangées, déjà corrigées : 2" in capsys.readouterr().out and notebook.stat() == before
    assert "Bien &lt;vu&gt;." in (course / "out/retours/alix-fictif.html").read_text(encoding="utf-8")


def test_a_second_hand_in_counts_and_flags_the_manual_mark(course, blank):
    late = write_folder(course / "retard", {"FICTIF_Alix": blank.solved()})
    for copies in (late, course / "copies"):
        alix, noe = sorted(graded(course, copies).values(), key=lambda row: row["Identifiant"])
        assert (alix["Identifiant"], alix["Points automatiques"], alix["Note sur 20"]) == (
            "alix-fictif",
            "8",
            "19",
        )
        assert "à revoir" in alix["Statut"] and noe["Points automatiques"] == "6"


def test_a_flagged_mark_is_kept_from_moodle_and_a_new_download_undoes_no_late_copy(course, blank):
    (course / "feuille.csv").write_text(
        "Identifiant,Nom complet,Note,Note maximale\nParticipant7,Alix Fictif,,20"
    )
    moodle = write_folder(
        course / "moodle", {"Alix Fictif_7_assignsubmission_file": blank.solved().period("return 1")}
    )
    graded(course, moodle)
    graded(course, write_folder(course / "retard", {"Alix Fictif": blank.solved()}))
    os.utime(next(moodle.rglob("*.ipynb")), (4e9, 4e9))
    assert graded(course, moodle, worksheet=course / "feuille.csv")["Alix Fictif"]["Note sur 20"] == "19"
    assert "Alix Fictif,,20" in (course / "out/moodle.csv").read_text(encoding="utf-8")


def test_a_manual_mark_above_its_maximum_is_not_a_grade(course):
    with gradebook(course) as book:
        book.find_grade("q4-reponse", "demo", "demo", "alix-fictif").manual_score = 15
        book.db.commit()
    row = graded(course, course / "copies")["Alix Fictif"]
    assert row["Note sur 20"] == "" and "q4-reponse sort du barème" in row["Statut"]


def test_a_corrected_test_reaches_every_copy(course):
    edit_source(course, "(c.L / c.g) ** 0.5)", "(c.L / c.g) ** 0.5, tolerance=1e-2)")
    shutil.rmtree(course / "copies/Noé Exemple")
    rows = graded(course, course / "copies")
    assert rows["Noé Exemple"]["Points automatiques"] == "8"
    assert (rows["Alix Fictif"]["Statut"], rows["Alix Fictif"]["Note sur 20"]) == ("Corrigé", "15")
    with gradebook(course) as book:
        assert "1e-2" in book.find_source_cell("q1-periode", "demo", "demo").source


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"q3-repos"', '"q3-calme"', "ajouté q3-calme, puis retiré q3-repos"),
        ("(3 - 2 * np.cos(c.theta0))", "(3 - 2 * np.cos(c.theta0)", "syntaxe dans q3-mouvement"),
        ("c: 2 * (c.g * c.L)", "c: 3 * (c.g * c.L)", "le corrigé échoue au test q2-vitesse"),
    ],
)
def test_a_change_that_would_spoil_the_marks_is_refused(course, old, new, words):
    edit_source(course, old, new)
    with pytest.raises(CommandError, match=words):
        graded(course, course / "copies")
    with gradebook(course) as book:
        assert book.find_submission("demo", "alix-fictif").score == 7.5


def test_assign_still_runs_after_grading(course):
    assert assign(course) == [course / "exercises/demo/demo.ipynb"]


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_run_that_is_killed_then_repeated_gives_the_same_marks(new_course, blank):
    course = new_course()
    slow = blank.solved().plus("import time; time.sleep(0.3)", after="donnees")
    write_folder(
        course / "submitted",
        {f"eleve_{i}": {"demo/demo.ipynb": slow.period(WRONG) if i % 2 else slow} for i in range(10)},
    )
    command = [Path(sys.executable).with_name("pendule"), "grade", "demo", "--out", "out"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.DEVNULL) as running:
        while not list(course.glob("autograded/.pendule/demo/e*.json")):
            assert running.poll() is None
            time.sleep(0.02)
        children = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(signal.SIGKILL)
    assert children and not (course / "out").exists()

    done = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "Correction : " in done.stdout, done.stderr
    marks = {row["Identifiant"]: row["Points automatiques"] for row in notes(course / "out").values()}
    assert marks == {f"eleve_{i}": "6" if i % 2 else "8" for i in range(10)}
    assert [
        child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE
    ] == []


def test_two_runs_at_once_lose_nothing(new_course, blank):
    course, runs = new_course(), []
    for name, copy in (("Alix Fictif", blank.solved()), ("Noé Exemple", blank.solved().period(WRONG))):
        command = [Path(sys.executable).with_name("pendule"), "grade", "demo"]
        runs.append(subprocess.Popen([*command, write_folder(course / name, {name: copy})], cwd=course))
    assert [run.wait() for run in runs] == [0, 0]
    assert points(notes(course / "resultats/demo")) == {"Alix Fictif": "8", "Noé Exemple": "6"}
