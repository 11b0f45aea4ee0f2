"""A class is marked on the subject that it was given, whatever solutions/ has become."""

import base64
import json
import re
import shutil

import pytest
from assignments import NAMES
from course_folder import ROOT
from hand_ins import PERIOD, Notebook, contents, edit_source, graded, points, write_folder

from pendule.errors import CommandError
from pendule.grading import assign
from pendule.grading.marking.rehearsal import check
from pendule.grading.subjects.course import load_config
from pendule.grading.subjects.versions import Subject

pytestmark = pytest.mark.usefixtures("quick_grader")
# The versions that classes already hold. Add to this, and never take away.
HANDED_OUT = {
    "dm1-lagrange": ["4e9b9acbb2a2", "3e01fde0b89e", "1e691b9c84d9"],
    "dm2-hamilton": ["149b2b4298c5", "387a8e604ff8", "8ee55aaa4c8a", "3923f1845c81"],
    "dm3-bond-graphs": ["06eb2814de9a", "e51777e920a8", "03dc66aa5964"],
    "dm4-multibond": ["247134a4fc11", "4b31c13ab759", "2f8079fb0ba5", "dae89befd0dc"],
    "dm5-torseurs": ["41d3989ae97a", "07795d69fe52", "ce27c7904723"],
    "dm6-pfd": ["d837fb99db99", "7dfa3e0fcad2", "b3ef3d1c9609"],
    "dm7-actionneurs": ["81134cb73891", "923f425a2ac5", "9613e41ab954", "0df22a15efce"],
    "dm8-stabilite": ["c53f9410915e", "f291b605809a", "281f0f0ba55b", "3bd995d39f22"],
}


def change_the_question(course):
    """It then asks for half the period. Returns a copy that is right for that."""
    edit_source(course, "Exprimez la période", "Exprimez la demi-période")
    edit_source(course, "2 * np.pi", "1 * np.pi")
    [released] = assign(course)
    return Notebook(released).solved().period(PERIOD.replace("2 *", "1 *"))


def test_next_years_number_changes_no_mark_of_this_year(new_course, blank, capsys):
    course, old = new_course(), blank.solved()
    graded(course, write_folder(course / "a", {"Alix Fictif": old}))
    new = change_the_question(course)
    rows = graded(course, write_folder(course / "b", {"Noé Exemple": old}), regrade=[])
    assert points(rows) == {"Alix Fictif": "8", "Noé Exemple": "8"}
    assert "garde le sujet qu'elle a reçu" in capsys.readouterr().out

    copies = {"Jules Autre": new, "Odile Autre": new, "Alix Fictif": old}
    rows = graded(course, write_folder(course / "c", copies), class_name="2028")
    assert points(rows) == {"Alix Fictif": "6", "Jules Autre": "8", "Odile Autre": "8"}
    assert [name for name, row in rows.items() if "autre version" in row["Statut"]] == ["Alix Fictif"]

    shutil.rmtree(course / "solutions/.versions")
    assert points(graded(course, None, regrade=[]))["Alix Fictif"] == "8"
    assert points(graded(course, None, subject=course / "solutions/demo"))["Alix Fictif"] == "6"


@pytest.mark.parametrize("form", ["notebook", "script"])
def test_a_class_that_is_first_graded_after_the_change_is_known_by_its_copies(new_course, blank, form):
    course, old = new_course(), blank.solved()
    new = change_the_question(course)
    for name, copy in (("old", old), ("new", new)):
        copies = write_folder(
            course / name, {"Alix Fictif": {"a.py": copy.script()} if form == "script" else copy}
        )
        assert points(graded(course, copies, class_name=name)) == {"Alix Fictif": "8"}


def test_versions_that_differ_only_by_a_data_file_are_never_guessed(new_course, blank):
    course = new_course()
    for length in ("2", "3"):
        (course / "solutions/demo/longueur.txt").write_text(length)
        assign(course)
    copies = write_folder(course / "a", {"Alix Fictif": blank.solved()})
    with pytest.raises(CommandError, match="quelle version") as refusal:
        graded(course, copies)
    folders = [course / each for each in re.findall(r"--subject (\S+)", str(refusal.value))]
    [given] = [each for each in folders if contents(each).get(each / "longueur.txt") == b"2"]
    graded(course, copies, subject=given)
    graded(course, copies)
    assert (course / "autograded/.pendule/.sujets/demo/longueur.txt").read_text() == "2"


@pytest.mark.parametrize(("is_assigned", "expected"), [(False, "9"), (True, "8")])
def test_new_points_reach_the_class_unless_they_were_handed_out_anew(
    new_course, blank, is_assigned, expected
):
    course = new_course()
    graded(course, write_folder(course / "a", {"Alix Fictif": blank.solved()}))
    notebook = json.loads((source := course / "solutions/demo/demo.ipynb").read_bytes())
    notebook["cells"][5]["metadata"]["nbgrader"]["points"] = 3
    notebook["cells"][3]["source"] = "".join(notebook["cells"][3]["source"]).replace("2 points", "3 points")
    source.write_text(json.dumps(notebook))
    if is_assigned:
        assign(course)
    assert points(graded(course, None)) == {"Alix Fictif": expected}


@pytest.mark.parametrize("name", NAMES)
def test_every_version_that_was_handed_out_can_still_be_marked(name, tmp_path):
    subject = Subject(load_config(ROOT), ROOT / "solutions" / name / f"{name}.ipynb", tmp_path)
    kept = {
        folder.name: subject.version(folder) for folder in (ROOT / "solutions/.versions" / name).iterdir()
    }
    assert kept[subject.current.view] is subject.current, (
        "run `pendule assign`, and commit solutions/.versions"
    )
    assert {version.view for version in kept.values()} >= set(HANDED_OUT[name])
    for version in subject.archived:
        check(version.assignment)


def test_the_figures_are_in_the_text_where_colab_shows_them():
    def cells(folder):
        return [
            cell
            for path in sorted(ROOT.glob(f"{folder}/dm*/*.ipynb"))
            for cell in json.loads(path.read_bytes())["cells"]
        ]

    drawn = [
        each["image/png"] for cell in cells("solutions") for each in cell.get("attachments", {}).values()
    ]
    text = "".join("".join(cell["source"]) for cell in cells("exercises"))
    shown = re.findall(r"!\[[^\]]+\]\(data:image/png;base64,([\w+/=]+)\)", text)
    assert len(drawn) == 13 and "attachment:" not in text
    assert sorted(map(base64.b64decode, shown)) == sorted(base64.b64decode("".join(each)) for each in drawn)
