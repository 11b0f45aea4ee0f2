"""The order of the teacher's list, averages, and the progress files."""

import json
import random

import pytest
from course_folder import ROOT
from hand_ins import write_zip
from made_up_classes import subject

from pendule.grading.records.classes import Student
from pendule.grading.records.deposits import Record
from pendule.grading.records.gradebook import Marks
from pendule.grading.records.roll import Roll
from pendule.grading.reports.results import Result, _in_list_order
from pendule.grading.subjects.textbook import Textbook
from pendule.grading.term import progress_files
from pendule.grading.term.ledger import Choices, Ledger
from pendule.grading.term.practice import BANK, ELSEWHERE, Practice, skill_of_exercise
from pendule.grading.term.progress_files import read_progress
from pendulum_lib.practice import FAMILIES
from pendulum_lib.practice._asks import asks_of

BOOK, ONE, SIX = Textbook(ROOT), "dm1-lagrange", "dm6-pfd"


def ledger_of(roster, marks, choices=None, unsure=()):
    """`marks` has, by assignment, a mark for each "name" or "name/rank"; None while it is being marked."""
    choices = choices or Choices()
    ids = {id for its in marks.values() for id in its}
    roll, graded = Roll(roster, [Student(id, id.partition("/")[0]) for id in ids]), []
    for name, its in marks.items():
        claims = []
        for id, mark in its.items():
            scores = {c.name: None if mark is None else c.points * mark / 20 for c in subject(name).cells}
            given = Marks(scores=scores, automatic={}, comments={}, flagged=False, excessive=[])
            line = Result(
                id, "", Record(id, id), given, None if mark is None else mark / 20, is_homonym=id in unsure
            )
            claims.append((line, roll.rows_named(roll.students[id].name)))
        graded.append((subject(name), _in_list_order(roster, claims, roll.ranks(choices.seats))))
    return Ledger(graded, roll, choices, BOOK)


def column(ledger, name=ONE, style="pronote"):
    return [text for _, text in ledger.column(name, style)]


@pytest.mark.parametrize("seed", range(30))
def test_no_copy_shifts_the_list_or_lands_on_another_row(seed):
    dice = random.Random(seed)
    roster = dice.choices([f"Fictif {letter * 3}" for letter in "abcdefghijkl"], k=9)
    marks = {
        f"{name}/{i}": i + 1
        for i, name in enumerate([*roster, "Intrus Un", "Zintrus"])
        if dice.random() < 0.7
    }
    unsure = [id for id in marks if roster.count(id.partition("/")[0]) > 1 and dice.random() < 0.5]
    expected = [
        str(i + 1) if f"{name}/{i}" in marks and roster.count(name) == 1 else ""
        for i, name in enumerate(roster)
    ]
    ledger = ledger_of(roster, {ONE: marks}, unsure=unsure)
    assert column(ledger, style="plain") == expected
    assert sorted(row.average for row in ledger.rows if row.average) == pytest.approx(sorted(marks.values()))
    seats = {id: ledger.roll.listed[marks[id] - 1].key for id in ledger.namesakes}
    seated = ledger_of(roster, {ONE: marks}, Choices(seats=seats), unsure)
    assert column(seated) == [str(i + 1) if f"{name}/{i}" in marks else "R" for i, name in enumerate(roster)]


def test_only_marks_and_the_zeros_that_the_teacher_gives_enter_an_average():
    roster = ["Zoé", "Yann", "Xavier", "Wanda", "Victor", "Ursule"]
    marks = {ONE: dict.fromkeys(roster, 12), SIX: {"Zoé": 16.5, "Victor": None, "Ursule": 4}}
    said = {"zoe.1": "zero", "yann.1": "absent", "xavier.1": "zero", "ursule.1": "excused"}
    choices = Choices({SIX: 2}, standings={SIX: said})
    ledger = ledger_of(roster, marks, choices)
    assert [row.average for row in ledger.rows] == [15, 12, 4, 12, 12, 12]
    assert column(ledger, SIX) == ["16,5", "A", "W", "R", "N", "D"]
    assert column(ledger, SIX, "plain") == ["16,5", "", "0", "", "", ""]
    assert (ledger.mean(SIX), ledger.waiting(SIX)) == (8.25, 1)
    # « interpret » is worth 7 points of dm1 and 2 of dm6, which counts twice.
    assert ledger.rows[0].skills["interpret"] == pytest.approx((7 * 12 + 4 * 16.5) / 11 / 20)
    assert "C2-08" not in ledger.rows[5].skills
    choices.zeros = [SIX]
    assert column(ledger_of(roster, marks, choices), "") == ["15", "12", "4", "4", "12", "12"]
    assert column(ledger_of(roster[::-1], marks, choices), SIX) == ["D", "N", "W", "W", "A", "16,5"]


def export(statuses, version=1, **more):
    records = {
        id: {"version": 1, "status": each, "updated": "2026-11-05T10:00:00Z"} for id, each in statuses.items()
    }
    content = {"format": "pendule-progression", "version": version, "questions": records, "unreadable": {}}
    return json.dumps(content | more, indent=2, ensure_ascii=False).encode()


def test_progress_files_are_merged_by_student_chapter_and_skill(tmp_path, monkeypatch):
    monkeypatch.setattr(progress_files, "LARGEST_FILE", 5000)
    monkeypatch.setattr("pendule.grading.intake.hand_ins.LARGEST_FILE", 5000)
    chapter = BOOK.questions["methode-porte"].chapter
    catalogue = {
        "neuve": {"chapter": f"3.3 {chapter}", "skill": "verify"},
        "autre": {"chapter": "<b>", "skill": 3},
    }
    folder = "{}_assignsubmission_file/progression-2026-11-05.json".format
    files = {
        folder("Zoé Fictive_1"): export(
            {"methode-porte": "solved", "ex-rt-grue-loi-2": "tried", "neuve": "tried"}
        ),
        folder("Alix Double_2"): export({"methode-porte": "tried"}),
        folder("Noé Exemple_3"): b"{",
    }
    found, refused = read_progress(write_zip(tmp_path / "rendus.zip", files))
    assert len(refused) == 1 and "Noé Exemple" in refused[0]
    later = export(
        {"methode-porte": "tried", "neuve": "helped", "autre": "solved", "x": "?"},
        2,
        catalogue=catalogue,
        work=["p" * 9000],
    )
    zipped, _ = read_progress(
        write_zip(tmp_path / "export.zip", {"fictive_zoe.json": later, "rapport.txt": b""})
    )
    (tmp_path / "progression-2026-12-01 (1).json").write_bytes(later)
    loose, notes = read_progress(tmp_path / "progression-2026-12-01 (1).json")
    assert loose[0].statuses == zipped[0].statuses and "illisibles" in notes[0]
    practice = Practice(
        [*found, *zipped, *loose], Roll(["DOUBLE Alix", "FICTIVE Zoé", "DOUBLE Alix"], []), BOOK
    )
    assert [each.name for each in practice.strays] == ["Alix Double", ""]
    assert practice.table("chapter") == [
        ["Élève", "Tentées", "Réussies", "Dont avec aide", chapter, BANK, ELSEWHERE],
        ["DOUBLE Alix", *[None] * 6],
        ["FICTIVE Zoé", 4, 3, 1, 2, 0, 1],
        ["DOUBLE Alix", *[None] * 6],
    ]
    assert {code: each.tried for code, each in practice.records[1].by["skill"].items()} == {
        "C1-05": 1,
        "C2-09": 1,
        "verify": 1,
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", export({}, 3), "plus récente"),
        ("a.json", b"[" * 100_000, "pas une progression"),
        ("a.json", export({}, questions=[]), "pas une progression"),
        ("a.pdf", b"%PDF\xff\x00", "pas une progression"),
        ("a.zip", b"PK", "« a.zip » n'est pas un ZIP"),
    ],
    ids=range(5),
)
def test_what_is_no_progress_is_refused_by_name(name, content, message, tmp_path):
    (tmp_path / "envoi").write_bytes(content)
    found, [refusal] = read_progress(tmp_path / "envoi", name)
    assert not found and message in refusal and name in refusal


def test_the_skill_of_an_exercise_follows_from_its_id():
    for family in ("rt", "train", "solide"):
        variant = FAMILIES[family].variants[0]
        for ask in asks_of(variant.mechanism()):
            assert skill_of_exercise(f"ex-{family}-{variant.key}-{ask.key.lower()}") == ask.skill
