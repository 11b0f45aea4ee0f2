"""What a teacher types, read against the real table of contents and the real bank."""

import pytest
import yaml
from book_files import ROOT

from pendule.cli import main
from pendule.errors import CommandError
from pendule.publishing.editions.contents import Contents, file_name, words_of
from pendule.publishing.editions.drills import drills_of, parted

BRAKING = "book/pfd/exercice-06-freinage"


@pytest.fixture(scope="module")
def contents():
    return Contents(ROOT)


def names(contents, *arguments):
    return [page.name for page in contents.chosen(words_of(arguments))]


@pytest.mark.parametrize(
    "typed",
    [
        [BRAKING],
        [f"./{BRAKING}.md"],
        [f"{ROOT / BRAKING}.md"],
        ["book\\pfd\\exercice-06-freinage.md"],
        ["pfd/exercice-06-freinage"],
        ["exercice-06,"],
        ["exercice-06*", "exercice-06"],
        ["Exercice", "3.6"],
        ["« exercice\u00a03.6 »"],
        ["exercice-3.6"],
        ["une voiture au freinage"],
        [f"https://lycee.example/cours/{BRAKING}.html#enonce"],
    ],
)
def test_a_page_has_many_names(contents, typed):
    assert names(contents, *typed) == [BRAKING]


@pytest.mark.parametrize("typed", [["book/pfd/"], ["pfd/"], ["III"], ["3"], ["Partie", "III"], ["partie-3"]])
def test_a_part_takes_its_exercises_and_its_problems(contents, typed):
    folder = {f"book/pfd/{file.stem}" for file in (ROOT / "book/pfd").glob("*.md")}
    assert set(names(contents, *typed)) == folder


def test_every_page_is_found_by_its_title_and_every_part_by_its_caption(contents):
    for page in contents.pages:
        assert page.name in names(contents, page.title) and page.name in names(contents, page.caption)
        assert names(contents, page.name) == [page.name]
    assert {name.split("/")[1] for name in names(contents, "partie I")} == {"double-pendule"}
    assert len(names(contents, "Problèmes")) == 6 and len(names(contents, "dm1,dm2")) == 2


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("3.6", r"(?s)plusieurs choses.*exercice-06-freinage.*probleme-6"),
        ("exercice-06-frenage", "Vouliez-vous dire exercice-06-freinage"),
        ("partie IX", "« partie IX » ne désigne rien"),
        ("../..", "ne désigne rien"),
        ("README.md", "n'est pas dans _toc.yml"),
        (" ", "est vide"),
    ],
)
def test_any_other_word_is_refused_with_a_remedy(contents, typed, message):
    with pytest.raises(CommandError, match=message):
        names(contents, typed)


def test_sections_and_patterns_of_a_table_of_contents_are_pages_too(tmp_path):
    (tmp_path / "_config.yml").touch()
    (tmp_path / "c1.md").write_bytes("\ufeff# Été\r\n".encode())
    toc = "format: jb-book\nroot: r\nchapters: [{file: a.md, sections: [{file: b}]}, {glob: 'c*'}]"
    (tmp_path / "_toc.yml").write_text(toc)
    contents = Contents(tmp_path)
    kept = yaml.safe_load(contents.toc_of(names(contents, "b", "ete")))
    assert kept == {"format": "jb-book", "root": "r", "chapters": [{"file": "b"}, {"file": "c1"}]}


def test_exercises_stay_under_their_own_part(contents):
    toc = yaml.safe_load(contents.toc_of(names(contents, "chaos", "exercice-06", "probleme-1")))
    assert [part["caption"][:10] for part in toc["parts"]] == ["Partie I. ", "Partie III", "6 problème"]


def test_a_long_choice_has_a_short_name_of_its_own():
    words = [f"exercice-{n}" for n in range(40)]
    assert len(file_name(words)) <= 60 and file_name(words) != file_name(words[:-1])


def test_drills_are_told_from_pages(contents):
    words = words_of(["exercice-06", "RT", "c2-09", "niveau", "2", "a.html#ex-rt-grue-vitesse-b"])
    assert parted(words, contents) == (["exercice-06"], ["rt", "c2-09", "niveau 2", "ex-rt-grue-vitesse-b"])
    with pytest.raises(CommandError, match="book/bond-graphs/solide ou ex-solide"):
        parted(["solide"], contents)


def test_each_student_is_dealt_as_many_drills_of_the_skill_and_always_the_same():
    drills = drills_of(["t", "b2-13"], 4)
    hands = [[each for its in drills.hand(student) for each in its] for student in (*range(30), 0)]
    ids = [frozenset(each.id for each in hand) for hand in hands]
    assert {len(hand) for hand in ids} == {4} and len(set(ids)) > 10 and ids[0] == ids[-1]
    assert {(each.sheet[:5], each.ask.skill) for hand in hands for each in hand} == {("ex-t-", "B2-13")}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sheet exercice-06 --variants 0", "de 1 à 200"),
        ("sheet glossaire", "ni section « Énoncé » ni question"),
        ("scorm rt --count 0", "de 1 à 60"),
        ("scorm exercice-06 --count 3", "--count sert à un tirage"),
        ("scorm progression", "n'a pas sa place"),
        ("scorm t C2-06", "Aucun exercice"),
        ("scorm C2-99", "une compétence (B2-13"),
    ],
)
def test_a_command_refuses_before_it_builds(command, message, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    assert main(command.split()) == 1 and message in capsys.readouterr().err
