"""Several classes in one course folder, and one student through a year. All names are made up."""

import csv
import shutil
import zipfile

import pytest
from course_folder import nbgrader
from hand_ins import WRONG, contents, graded, mark_by_hand, notes, points, write_folder, write_zip

from pendule.cli import main
from pendule.errors import CommandError

pytestmark = pytest.mark.usefixtures("quick_grader")
FIRST = ["Léa Double", "Alix Fictif", "Noé Exemple", "Inès Inventé"]
SECOND = ["Léa Double", "Jules Autre", "Katell Autre", "Odile Autre"]


def roster(course, names):
    (course / "liste.csv").write_text("\n".join(["Élèves", *names]), encoding="utf-8")
    return course / "liste.csv"


def worksheet(course, people):
    """`people` has a name and an address for each number."""
    rows = [f"Participant{number},{name},{email},,20" for number, (name, email) in people.items()]
    text = "\n".join(["Identifiant,Nom complet,Adresse de courriel,Note,Note maximale", *rows])
    (course / "feuille.csv").write_text(text, encoding="utf-8")
    return course / "feuille.csv"


def from_moodle(course, copies):
    files = {
        f"{name}_{number}_assignsubmission_file/a.ipynb": copy for (name, number), copy in copies.items()
    }
    return write_zip(course / "moodle.zip", files)


def by_hand(course, copies):
    shutil.rmtree(course / "retards", ignore_errors=True)
    return write_folder(course / "retards", copies)


def uploaded(out):
    with (out / "moodle.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["Identifiant"]: row["Note"] for row in csv.DictReader(file)}


def by_id(rows):
    return {row["Identifiant"]: row["Points automatiques"] for row in rows.values() if row["Identifiant"]}


@pytest.fixture(scope="module")
def right(blank):
    """With no written answer, so that its mark is final: 16 out of 20."""
    return blank.solved().with_cell("q4-reponse", blank.cell("q4-reponse")["source"])


@pytest.fixture(scope="module")
def wrong(right):
    return right.period(WRONG)


@pytest.fixture(scope="module")
def one_class(new_course, right, quick_grader):
    """Inès has handed nothing in."""
    course = new_course()
    shutil.copytree(course / "solutions/demo", course / "solutions/suite")
    (course / "solutions/suite/demo.ipynb").rename(course / "solutions/suite/suite.ipynb")
    people = {number: (name, "") for number, name in enumerate(FIRST, 1)}
    copies = from_moodle(course, {(name, number): right for number, name in enumerate(FIRST[:3], 1)})
    graded(course, copies, roster=roster(course, FIRST), worksheet=worksheet(course, people))
    mark_by_hand(course, "lea-double", 2)
    return course


@pytest.fixture
def course(one_class, tmp_path):
    return shutil.copytree(one_class, tmp_path / "cours")


def test_a_second_class_has_its_own_marks_and_feedback(course, wrong, monkeypatch):
    people = {number: (name, "") for number, name in enumerate([*SECOND, "Alix Fictif"], 11)}
    copies = by_hand(course, dict.fromkeys(SECOND[:2], wrong))
    rows = graded(course, copies, class_name="PSI* 2027", worksheet=worksheet(course, people))
    assert {name: row["Note sur 20"] for name, row in rows.items()} == dict.fromkeys(SECOND[:2], "12")
    assert list(uploaded(course / "out").values()) == ["12,00", "12,00", "", "", ""]
    assert sorted(page.stem for page in course.glob("out/retours/*")) == ["jules-autre", "lea-double"]
    assert len(zipfile.ZipFile(course / "out/retours.zip").namelist()) == 2
    assert graded(course, None)["Léa Double"]["Note sur 20"] == "20"

    monkeypatch.chdir(course)
    assert main(["grade", "demo", "--class", "psi* 2027"]) == 0
    assert points(notes(course / "resultats/psi-etoile-2027/demo")) == dict.fromkeys(SECOND[:2], "6")
    assert main(["grade", "demo", "--class", "PSI 2027"]) == 1

    nbgrader(folder := course / "classes/psi-etoile-2027", "export")
    with (folder / "grades.csv").open() as file:
        assert {r["student_id"]: r["score"] for r in csv.DictReader(file)} == dict.fromkeys(
            ["jules-autre", "lea-double"], "6.0"
        )


@pytest.mark.parametrize("name", ["demo", "suite"])
@pytest.mark.parametrize("sign", ["list", "worksheet", "names", "a homonym and two names"])
def test_another_class_is_refused_before_anything_changes(course, wrong, name, sign):
    names = {"names": SECOND[1:], "a homonym and two names": SECOND[:3]}.get(sign, SECOND[:1])
    options = {"roster": roster(course, SECOND)} if sign == "list" else {}
    if sign == "worksheet":
        options = {"worksheet": worksheet(course, {n: (each, "") for n, each in enumerate(SECOND, 11)})}
    copies = by_hand(course, dict.fromkeys(names, wrong))
    before = contents(course)
    with pytest.raises(CommandError, match=f"pendule grade {name} .*retards.* --class NOM"):
        graded(course, copies, name, **options)
    assert contents(course) == before
    assert names[-1] in " ".join(graded(course, copies, name, same_class=True, **options))


def test_newcomers_and_a_corrected_list_are_the_same_class(course, right):
    rows = graded(course, by_hand(course, dict.fromkeys(["Jules Autre", "Odile Autre"], right)))
    assert "absent de la liste" in rows["Jules Autre"]["Statut"]
    rows = graded(course, None, roster=roster(course, [*FIRST[1:], "AUTRE Jules", "AUTRE Katell"]))
    assert (rows["AUTRE Jules"]["Statut"], rows["AUTRE Katell"]["Statut"]) == ("Corrigé", "Non rendu")


def test_a_forgotten_option_names_the_class(course, right):
    graded(course, by_hand(course, {"Jules Autre": right}), class_name="PSI2", roster=roster(course, SECOND))
    with pytest.raises(CommandError, match=r"retards.* --class psi2"):
        graded(course, by_hand(course, {"Odile Autre": right}))


def test_a_class_remembers_its_list_its_worksheet_and_its_folder(course, wrong, monkeypatch):
    for given in ("liste.csv", "feuille.csv"):
        (course / given).unlink()
    assert graded(course, by_hand(course, {"exemple_noe": wrong}))["Inès Inventé"]["Statut"] == "Non rendu"
    monkeypatch.chdir(course)
    assert main(["grade", "demo", str(by_hand(course, {"INVENTÉ Inès": wrong}))]) == 0
    for out in (course / "out", course / "resultats/demo"):
        assert list(uploaded(out).values()) == ["20,00", "16,00", "12,00", "12,00"]
        assert sorted(zipfile.ZipFile(out / "retours.zip").namelist()) == sorted(
            f"{name}_{n}_assignsubmission_file/retour-demo.html" for n, name in enumerate(FIRST, 1)
        )
    assert graded(course, course / "retards", "suite")["Alix Fictif"]["Statut"] == "Non rendu"
    assert not (course / "out/moodle.csv").exists()


def test_an_id_lasts_whatever_the_spelling_and_even_without_a_mark(new_course, right):
    course = new_course()
    graded(course, by_hand(course, {"Noé Le Fictif": b"%PDF"}), roster=roster(course, ["LE FICTIF Noé"]))
    shutil.copytree(course / "solutions/demo", course / "solutions/suite")
    assert by_id(graded(course, by_hand(course, {"lefictif_noe": right}), "suite")) == {"le-fictif-noe": "8"}


@pytest.fixture
def twins(course, right, wrong):
    """A class in which two students share a name, graded once."""
    people = {1: ("Zoé Pareil", "z1@lycee.invalid"), 2: ("Zoé Pareil", "z2@lycee.invalid")}
    copies = from_moodle(course, {("Zoé Pareil", 1): right, ("Zoé Pareil", 2): wrong})
    rows = graded(course, copies, class_name="B", worksheet=worksheet(course, people))
    assert by_id(rows) == {"zoe-pareil": "8", "zoe-pareil-2": "6"}
    return course


@pytest.mark.parametrize("is_worksheet_late", [False, True])
def test_homonyms_keep_their_ids_by_their_addresses(twins, right, wrong, is_worksheet_late):
    sheet = worksheet(twins, {5: ("Zoé Pareil", "Z2@lycee.invalid"), 6: ("Zoé Pareil", "z1@lycee.invalid")})
    copies = from_moodle(twins, {("Zoé Pareil", 5): right, ("Zoé Pareil", 6): wrong})
    if is_worksheet_late:
        assert not by_id(graded(twins, copies, "suite", class_name="B")).keys() & {
            "zoe-pareil",
            "zoe-pareil-2",
        }
        mark_by_hand(twins / "classes/b", "zoe-pareil-3", 1, "suite")
    rows = graded(twins, copies, "suite", class_name="B", worksheet=sheet)
    assert by_id(rows) == {"zoe-pareil": "6", "zoe-pareil-2": "8"}
    assert list(uploaded(twins / "out").values()) == ["18,00" if is_worksheet_late else "16,00", "12,00"]
    assert not any("--who" in row["Statut"] for row in rows.values())


def test_a_homonyms_late_copy_waits_for_the_teacher(twins, right):
    late = by_hand(twins, {"Zoé Pareil": right.plus("# refait", after="donnees")})
    assert by_id(graded(twins, late, class_name="B")) == {
        "zoe-pareil": "8",
        "zoe-pareil-2": "6",
        "zoe-pareil-3": "8",
    }
    assert list(uploaded(twins / "out").values()) == ["16,00", "12,00"]
    with pytest.raises(CommandError, match="zoe-pareil ou zoe-pareil-2"):
        graded(twins, None, class_name="B", who=[("zoe-pareil-3", "Zoé Pareil")])
    graded(twins, None, class_name="B", who=[("zoe-pareil-3", "zoe-pareil-2")])
    assert by_id(graded(twins, late, class_name="B")) == {"zoe-pareil": "8", "zoe-pareil-2": "8"}
    assert list(uploaded(twins / "out").values()) == ["16,00", "16,00"]


def test_capytales_homonyms_follow_their_files_when_their_ranks_change(new_course, right, wrong):
    course = new_course()
    graded(course, write_zip(course / "a.zip", {"pareil_zoe.ipynb": right}))
    both = write_zip(course / "b.zip", {"pareil_zoe.ipynb": wrong, "pareil_zoe(1).ipynb": right})
    assert by_id(graded(course, both)) == {"pareil-zoe": "8", "pareil-zoe-2": "6"}


def test_a_misspelt_name_is_put_right_once_and_a_wrong_guess_can_be_taken_back(course, wrong):
    late = by_hand(course, {"Alex Fictiv": wrong})
    graded(course, late)
    mark_by_hand(course, "alex-fictiv", 0.5)
    rows = graded(course, late, who=[("Alex Fictiv", "Léa Double")])
    assert (rows["Léa Double"]["Note sur 20"], len(rows)) == ("13", 4)
    rows = graded(course, late, who=[("Léa Double", "Alix Fictif")])
    assert [rows[name]["Note sur 20"] for name in FIRST] == ["20", "13", "16", ""]
    assert by_id(graded(course, late, "suite")) == {"alix-fictif": "6"}


def test_the_end_of_blind_marking_gives_each_copy_to_its_student(course, wrong):
    graded(course, from_moodle(course, {("Participant", n): wrong for n in (7, 8, 9)}), "suite")
    mark_by_hand(course, "participant-8", 1, "suite")
    named = from_moodle(course, {(name, n): wrong for n, name in enumerate(FIRST[:3], 7)})
    rows = graded(course, named, "suite")
    assert [rows[name]["Note sur 20"] for name in FIRST] == ["12", "14", "12", ""]
    assert by_id(rows).keys() == {"lea-double", "alix-fictif", "noe-exemple"}


def test_a_named_class_does_not_take_anothers_list(course, right, capsys):
    graded(course, by_hand(course, {"Jules Autre": right}), class_name="PSI2", roster=roster(course, SECOND))
    with pytest.raises(CommandError, match="ceux de la classe sans nom"):
        graded(course, None, class_name="PSI2", roster=roster(course, FIRST))
    graded(course, course / "retards", class_name="PSI 2")
    assert "aussi ceux de la classe « PSI2 »" in capsys.readouterr().out
    graded(course, by_hand(course, {"Léa Double": right}))
    assert "Léa Double va dans la classe sans nom, et non dans la classe « PSI2 »" in capsys.readouterr().out


def test_the_worksheet_of_another_assignment_is_refused(course, right):
    copies = from_moodle(course, {("Alix Fictif", 22): right})
    with pytest.raises(CommandError, match="Alix Fictif y a le numéro 2, et sa copie le numéro 22"):
        graded(course, copies, "suite", worksheet=course / "feuille.csv")


def test_two_names_of_the_same_words_are_told_apart_by_the_lists_spelling(new_course, right, wrong):
    course, names = new_course(), ["FICTIF Noé", "NOÉ Fictif"]
    graded(course, by_hand(course, {"fictif_noe": wrong}), roster=roster(course, names))
    rows = graded(course, None, who=[("fictif-noe", "noé fictif")])
    assert [rows[name]["Statut"] for name in names] == ["Non rendu", "Corrigé"]
    graded(course, by_hand(course, {"noe_fictif": right}))
    rows = graded(course, None, who=[("noe-fictif", "FICTIF Noé")])
    assert points(rows) == {"FICTIF Noé": "8", "NOÉ Fictif": "6"}
