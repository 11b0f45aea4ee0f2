"""Moodle's and Capytale's archives, class lists and worksheets. All names are made up."""

import csv
import io
import zipfile

import openpyxl
import pytest
from book_files import pendule
from hand_ins import graded, notes, write_folder, write_zip

from pendulum_lib.errors import CommandError
from pendulum_lib.grading import _intake
from pendulum_lib.grading._names import Directory
from pendulum_lib.grading._students import Known, identify
from pendulum_lib.grading._tables import read_roster, read_worksheet

NAMES = ["D'EXEMPLE Zoé-Anne", "LE FICTIF Noé"]


def owners(tmp_path, *paths):
    with _intake.hand_ins(
        write_zip(tmp_path / "export.zip", dict.fromkeys(paths, b"x")), "dm1-lagrange", ["dm2"]
    ) as found:
        return found


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["Zoé A_12_assignsubmission_file/a.ipynb", "Zoé A_12_assignsubmission_onlinetext/b.html"],
            ["Zoé A 12"],
        ),
        (
            ["Zoé A_12_assignsubmission_file_/a.ipynb", "Zoé A_7_assignsubmission_file_/a.ipynb"],
            ["Zoé A 7", "Zoé A 12"],
        ),
        (
            ["Zoé A_12_assignsubmission_file_dm_1.ipynb", "Noé B_3_assignsubmission_file_a.py"],
            ["Noé B 3", "Zoé A 12"],
        ),
        (["PSI-DM1-88/Participant_5_assignsubmission_file/a.ipynb"], ["Participant 5 5"]),
        (["a_zoe.ipynb", "a_zoe(1).ipynb", "b_noe/x.ipynb", "rapport.txt"], ["a zoe", "a zoe (1)", "b noe"]),
        (["classe/a_zoe.ipynb", "classe/b_noe.ipynb", "__MACOSX/classe/._a_zoe.ipynb"], ["a zoe", "b noe"]),
        (["Zoé A/premier essai.ipynb", "Zoé A/version finale.ipynb"], ["Zoé A"]),
        (["dm1-lagrange.ipynb", "b_noe.ipynb"], ["b noe", "Sans nom dm1-lagrange"]),
        (["Zoé A/brouillon.ipynb", "Zoé A/final.ipynb"], ["Zoé A"]),
        (["DM1_Zoé_A.ipynb", "Noé B - dm1-lagrange.ipynb", "Noé B.pdf"], ["Noé B", "Zoé A"]),
        (["submitted/z_a/dm1-lagrange/a.ipynb", "submitted/n_b/dm2/a.ipynb"], ["z_a"]),
        (["../../evil/a.ipynb", "/tmp/a.ipynb", "C:\\x\\a.ipynb"], ["C:", "evil", "tmp"]),
    ],
)
def test_who_handed_in_what(tmp_path, paths, expected):
    assert [f"{each.name} {each.mark}".strip() for each in owners(tmp_path, *paths)] == expected


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("MOST_FILES", 2, "2 fichiers"), ("MOST_BYTES", 2, "Mo permis"), ("MOST_STUDENTS", 2, "3 élèves")],
)
def test_an_archive_past_a_limit_is_refused_unread(tmp_path, monkeypatch, limit, value, words):
    monkeypatch.setattr(_intake, limit, value)
    monkeypatch.setattr(zipfile.ZipExtFile, "read", None)
    with pytest.raises(CommandError, match=words):
        owners(tmp_path, "a.ipynb", "b.ipynb", "c.ipynb")


def test_one_huge_file_costs_only_its_owner(tmp_path):
    archive = write_zip(tmp_path / "a.zip", {"a.ipynb": bytes(50_000_001), "b.ipynb": b"x"})
    with _intake.hand_ins(archive, "dm", []) as found:
        assert [(file.trouble, file.content) for each in found for file in each.files()] == [
            ("dépasse 50 Mo", b""),
            ("", b"x"),
        ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Élèves;Né(e) le\r\nD'EXEMPLE Zoé-Anne;01/02/2006\r\nLE FICTIF Noé;\r\n", "cp1252"),
        (
            "Lycée, PSI\n\nÉlèves\n\nNOM,prenom,classe\nD'EXEMPLE,Zoé-Anne,a\n,,\nLE FICTIF, Noé,a\n",
            "utf-8-sig",
        ),
        ("N°\tPrénom\tNom\n1\tZoé-Anne\tD'EXEMPLE\n2\tNoé\tLE  FICTIF\n", "utf-16"),
        (
            "sep=;\nNom;Prénom\nD'EXEMPLE;Zoé-Anne\nNom;Prénom\nLE FICTIF;Noé\nMoyenne de la classe;\n",
            "utf-8",
        ),
        ("eleve\nD'EXEMPLE Zoé-Anne\nLE FICTIF Noé", "utf-8"),
    ],
)
def test_class_lists(tmp_path, text, encoding):
    (tmp_path / "liste.csv").write_bytes(text.encode(encoding))
    assert read_roster(tmp_path / "liste.csv") == NAMES


def test_a_class_list_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notice"])
    sheet = book.create_sheet()
    for row in (["PSI"], [], [None, "Élèves", "Moyenne"], *([None, name, 12] for name in NAMES)):
        sheet.append(row)
    book.save(tmp_path / "liste.xlsx")
    assert read_roster(tmp_path / "liste.xlsx") == NAMES


@pytest.mark.parametrize(
    ("read", "content", "words"),
    [
        (read_roster, b"a;b\n1;2", "colonne de noms"),
        (read_roster, b"Nom;Prenom\n", "aucun élève"),
        (read_roster, b"\xd0\xcf\x11\xe0", r"\.xlsx ou \.csv"),
        (read_roster, b"Nom\n" + b"a\n" * 20_001, "20000 lignes"),
        (read_worksheet, b"Nom;Note\n", "Identifiant"),
        (read_worksheet, b"Identifiant,Note,Note maximale\nParticipant1,,Acquis", "Participant1.*Acquis"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_used(tmp_path, read, content, words):
    (tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(CommandError, match=words):
        read(tmp_path / "table.csv")


def test_names_match_across_spellings_but_no_further():
    listed = Directory([*NAMES, "MARTIN Thomas", "THOMAS Martin"])
    found = map(
        listed.matches, ["zoe anne dexemple", "Noe Le-Fictif", "lefictif_noe", "Noé Fictif", "Thomas Martin"]
    )
    assert list(found) == [[0], [1], [1], [], [2, 3]]


def test_ids_come_from_names_and_stay_with_their_homonym():
    def moodle(name, number):
        return _intake.HandIn(name, str(number), "prefix")

    assert identify([moodle("Noé Le Fictif", 4)], [], NAMES) == ["le-fictif-noe"]
    assert identify([moodle("Noé Le Fictif", 9)], [Known("noe-le-fictif", "noe-le-fictif")], NAMES) == [
        "noe-le-fictif"
    ]
    assert identify([moodle("Zoé A", 3), moodle("Zoé A", 8)], [Known("zoe-a", "Zoé A", "8")], []) == [
        "zoe-a-2",
        "zoe-a",
    ]
    assert identify([moodle("Zoé A", 3)], [Known("zoe-a", "Zoé A", "8")], []) == ["zoe-a-2"]


def test_a_late_copy_never_replaces_a_homonyms():
    def late(name, content=b"new"):
        return [_intake.HandIn(name, entries=[_intake.Entry(("a.ipynb",), 3, 0, lambda: content)])]

    twins = [
        Known("lea-a", "Léa A", "", _intake.digest_of(late("", b"old")[0].files())[0]),
        Known("lea-a-2", "Léa A", "(1)"),
    ]
    assert identify(late("Léa A"), twins, []) == ["lea-a-3"]
    assert identify(late("Léa A", b"old"), twins, []) == ["lea-a"]
    assert identify(late("Jean Paul"), [Known("paul-jean", "Paul Jean")], ["JEAN Paul", "PAUL Jean"]) == [
        "jean-paul"
    ]
    assert identify(late("Sans nom"), [Known("sans-nom", "Sans nom")], []) == ["sans-nom-2"]


def test_one_students_folder_may_be_given_by_itself(tmp_path):
    write_folder(tmp_path, {"Zoé Fictive": b"x"})
    with _intake.hand_ins(tmp_path / "Zoé Fictive", "demo", []) as found:
        assert [each.name for each in found] == ["Zoé Fictive"]


def test_a_moodle_class_from_its_zip_back_to_moodle(new_course, blank):
    course, done = new_course(), blank.solved().with_cell("q4-reponse", blank.cell("q4-reponse")["source"])
    formula = "=1+<b>2"
    archive = write_zip(
        course / "moodle.zip",
        {
            "Zoé-Anne D'Exemple_11_assignsubmission_file/a.ipynb": done,
            "Noé Le Fictif_12_assignsubmission_file_a.ipynb": blank.solved(),
            "Alix Double_13_assignsubmission_file_/../../../a.ipynb": done,
            "Alix Double_14_assignsubmission_file_/a.ipynb": blank,
            f"{formula}_15_assignsubmission_file/a.pdf": b"%PDF",
            "Groupe A_12_assignsubmission_file/a.ipynb": done,
        },
    )
    (course / "liste.csv").write_text(
        "\n".join(["Élèves", *NAMES, "DOUBLE Alix", "DOUBLE Alix", "ABSENT Basile"]), "utf-8"
    )
    people = {
        11: "Zoé-Anne D'Exemple",
        12: "Noé Le Fictif",
        13: "Alix Double",
        14: "Alix Double",
        15: formula,
        16: "Jules Équipe",
    }
    sheet = [["Identifiant", "Nom complet", "Groupe", "Note", "Note maximale", "Feedback par commentaires"]]
    sheet += [
        [f"Participant{n}", name, "Groupe A" * (n == 16), "", "100,00", "déjà, écrit"]
        for n, name in people.items()
    ]
    with (course / "feuille.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(sheet)
    before = set(course.parent.parent.glob("*.ipynb"))

    rows = graded(course, archive, roster=course / "liste.csv", worksheet=course / "feuille.csv")

    assert set(course.parent.parent.glob("*.ipynb")) == before and not list(course.glob("*.ipynb"))
    assert (
        (course / "out/notes.csv")
        .read_bytes()
        .startswith("\ufeffÉlève;Statut;Points automatiques;Maximum automatique;Note sur 20;".encode())
    )
    assert (rows[NAMES[0]]["Note sur 20"], rows[NAMES[0]]["Identifiant"]) == ("16", "d-exemple-zoe-anne")
    assert (rows["ABSENT Basile"]["Statut"], rows["ABSENT Basile"]["Points automatiques"]) == (
        "Non rendu",
        "",
    )
    assert [rows[f"Alix Double {n}"]["Note sur 20"] for n in (13, 14)] == ["16", "0"]
    assert "homonyme" in rows["Alix Double 13"]["Statut"] and "attribuez" in rows["DOUBLE Alix"]["Statut"]
    assert "absent de la liste" in rows[f"'{formula}"]["Statut"]
    cells = {row[0].value: row for row in openpyxl.load_workbook(course / "out/notes.xlsx").active}
    assert (cells[formula][0].data_type, cells[NAMES[0]][4].value) == ("s", 16)
    report = (course / "out/rapport.html").read_text(encoding="utf-8")
    assert "<b>2" not in report.replace("<b>2</b>", "") and "ABSENT Basile." in report

    filled = list(csv.reader(io.StringIO((course / "out/moodle.csv").read_text(encoding="utf-8-sig"))))
    assert [row[3] for row in filled[1:]] == ["80,00", "", "80,00", "0,00", "", "80,00"]
    assert [row[:3] + row[4:] for row in filled] == [row[:3] + row[4:] for row in sheet]
    assert {
        "Zoé-Anne D'Exemple_11_assignsubmission_file/retour-demo.html",
        "Noé Le Fictif_12_assignsubmission_file_retour-demo.html",
        "Alix Double_13_assignsubmission_file_/retour-demo.html",
    } < set(zipfile.ZipFile(course / "out/retours.zip").namelist())


@pytest.mark.parametrize(
    ("name", "copies", "options", "words"),
    [
        ("demos", "a.zip", {}, "Vouliez-vous dire « demo »"),
        ("demo", "absent.zip", {}, "n'existe pas"),
        ("demo", "nbgrader_config.py", {}, "pas un ZIP"),
        ("demo", ".", {}, "parmi les copies"),
        ("demo", "a.zip", {"roster": "out/notes.csv"}, "serait remplacé"),
        ("demo", "a.zip", {"roster": "absente.csv"}, "introuvable"),
    ],
)
def test_a_wrong_argument_writes_nothing(new_course, name, copies, options, words):
    course = new_course()
    write_zip(course / "a.zip", {"a.ipynb": b"x"})
    with pytest.raises(CommandError, match=words):
        graded(course, course / copies, name, **{key: course / path for key, path in options.items()})
    assert not (course / "out").exists() and not (course / "autograded").exists()


def test_the_demonstration_runs_in_an_empty_folder(tmp_path):
    done = pendule("grade", "--demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rows = notes(tmp_path / "resultats/demo")
    assert "noms inventés" in done.stdout and [path.name for path in tmp_path.iterdir()] == ["resultats"]
    assert sorted(row["Points automatiques"] for row in rows.values()) == [""] * 3 + list("3345668888888")
