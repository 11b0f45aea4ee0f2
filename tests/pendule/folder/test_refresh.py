"""After an upgrade, `pendule start` refreshes the files that nobody changed, and only those."""

import json
import random
import shutil
from pathlib import Path

import pytest
from book_files import ROOT, pendule
from course_upgrades import ANTENNA, released_folder, said_by, state

from pendule.folder import starting
from pendule.folder.ledger import RECORD
from pendule.folder.migration import migrate

CONTENTS = "format: jb-book\nroot: book/index\nchapters:\n  - file: book/un\n  - file: book/deux\n"
SUBJECT, DATA = "exercises/dm/dm.ipynb", "exercises/dm/mesures.csv"
FIRST = {
    "_toc.yml": CONTENTS,
    "book/index.md": "# Accueil\n",
    "book/un.md": "# Un\n",
    "book/deux.md": "# Deux\n",
    SUBJECT: "sujet\n",
    DATA: "1\n",
}
SECOND = {name: f"{text}\n" for name, text in FIRST.items()} | {
    "_toc.yml": f"{CONTENTS}  - file: book/trois\n",
    "book/index.md": "# Accueil\n\nVoir [le un](un.md), [le deux](deux.md) et [le trois](trois.md).\n",
    "book/trois.md": "# Trois\n",
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Run the command of the version that has these files."""

    def start(version, status=0):
        files = {Path(name): text.encode() for name, text in version.items()}
        monkeypatch.setattr(starting, "originals", lambda: files)
        return said_by("start", ".", cwd=tmp_path, status=status)

    start(FIRST)
    return start


def texts(folder, names):
    return {name: (folder / name).read_bytes().decode() for name in names if (folder / name).exists()}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("was_built", [False, True])
def test_a_released_folder_becomes_todays(tmp_path, newline, was_built):
    names = [file.relative_to(tmp_path) for file in released_folder(tmp_path).rglob("*") if file.is_file()]
    for name in names:
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"\n", newline))
    if was_built:
        assert len(list(migrate(tmp_path))) == 2
    said = said_by("start", ".", cwd=tmp_path)
    assert "mis à jour" in said and "diffèrent" not in said and ANTENNA in names
    for name in names:
        assert (tmp_path / name).read_bytes() == (ROOT / name).read_bytes().replace(b"\n", newline)


def test_an_edited_file_is_listed_and_is_refreshed_once_the_edit_is_undone(start, tmp_path):
    (tmp_path / "book/un.md").write_bytes(b"# Le mien\n")
    assert f"  {Path('book/un.md')}\n" in start(FIRST)
    assert f"  {Path('book/un.md')} (le cours en a une nouvelle version)\n" in start(SECOND)
    assert texts(tmp_path, SECOND) == SECOND | {"book/un.md": "# Le mien\n"}
    (tmp_path / "book/un.md").write_bytes(b"# Un\n")
    start(SECOND)
    assert texts(tmp_path, SECOND) == SECOND


def test_a_replaced_subject_can_be_put_back_for_good(start, tmp_path):
    assert f"Ces sujets ont changé :\n  {Path(SUBJECT)}\n" in start(SECOND)
    (former,) = (tmp_path / starting.FORMER_SUBJECTS).rglob("dm.ipynb")
    shutil.copy(former, tmp_path / SUBJECT)
    start(SECOND)
    assert texts(tmp_path, [SUBJECT]) == {SUBJECT: FIRST[SUBJECT]}


@pytest.mark.parametrize("work", [SUBJECT, "exercises/dm/dm-Copy1.ipynb"])
def test_a_subject_that_a_student_has_begun_keeps_its_data(start, tmp_path, work):
    (tmp_path / work).write_text("ma réponse", encoding="utf-8")
    before = state(tmp_path / "exercises")
    said = start(SECOND)
    assert f"  {Path(DATA)} (" in said and f"  {Path(work)}" in said
    assert state(tmp_path / "exercises") == before


@pytest.mark.parametrize(
    "sign",
    ["solutions/dm", "submitted/zoe/dm", "autograded/.pendule/dm", "classes/psi/autograded/.pendule/dm"],
)
def test_a_teachers_subject_is_left_to_pendule_assign(start, tmp_path, sign):
    (tmp_path / sign).mkdir(parents=True)
    (tmp_path / DATA).unlink()
    before = state(tmp_path / "exercises")
    assert f"ou des copies, restent tels quels :\n  {Path('exercises/dm')}\nPour" in start(SECOND)
    assert state(tmp_path / "exercises") == before
    assert texts(tmp_path, ["book/un.md"]) == {"book/un.md": SECOND["book/un.md"]}


def test_a_linked_file_is_not_refreshed(start, tmp_path):
    (tmp_path / "book/un.md").rename(tmp_path / "commun.md")
    (tmp_path / "book/un.md").symlink_to("../commun.md")
    start(SECOND)
    assert (tmp_path / "book/un.md").is_symlink() and (tmp_path / "commun.md").read_text() == "# Un\n"


def test_a_deleted_page_comes_back_only_if_the_contents_list_it(start, tmp_path):
    (tmp_path / "_toc.yml").write_text(CONTENTS.replace("  - file: book/deux", "# - file: book/deux"))
    for name in ("book/un.md", "book/deux.md"):
        (tmp_path / name).unlink()
    assert f"votre _toc.yml :\n  {Path('book/trois.md')}\nAjoutez" in start(SECOND)
    assert "il n'y manque rien" in start(SECOND)
    assert {page.stem for page in (tmp_path / "book").iterdir()} == {"index", "un", "trois"}


@pytest.mark.parametrize("only_listed", ["true", "false"])
def test_given_pages_build_with_the_users_contents_but_a_broken_link_of_theirs_fails(
    start, tmp_path, only_listed
):
    settings = (ROOT / "_config.yml").read_text(encoding="utf-8")
    settings = settings.replace("only_build_toc_files: true", f"only_build_toc_files: {only_listed}")
    settings = settings.replace("exclude_patterns: [", "exclude_patterns: [exercises, ")
    (tmp_path / "_config.yml").write_text(settings, encoding="utf-8")
    shutil.copy(ROOT / "book/logo.svg", tmp_path / "book")
    (tmp_path / "_toc.yml").write_text(CONTENTS.replace("  - file: book/deux\n", ""))
    (tmp_path / "book/deux.md").unlink()
    start(SECOND)
    built = pendule("build", cwd=tmp_path)
    assert (built.returncode, built.stderr) == (0, "")
    page = (tmp_path / "_build/html/book/index.html").read_text(encoding="utf-8")
    assert 'href="un.html"' in page and "le deux" in page and "deux.md" not in page
    assert ('href="trois.html"' in page) == (only_listed == "false")

    (tmp_path / "book/un.md").write_text("# Un\n\nVoir [le deux](deux.md).\n")
    refused = pendule("build", cwd=tmp_path)
    assert refused.returncode == 1 and "un.md:3" in refused.stderr


@pytest.mark.parametrize("record", ["", "[]", '{"format": 1, "files": 3}', "<<<<<<< HEAD"])
def test_with_a_damaged_record_no_file_is_replaced(start, tmp_path, record):
    (tmp_path / RECORD).write_text(record)
    start(SECOND)
    assert texts(tmp_path, FIRST) == FIRST


def test_a_record_from_a_later_version_is_left_alone(start, tmp_path):
    (tmp_path / RECORD).write_text(json.dumps({"format": 2}))
    before = state(tmp_path)
    assert "version plus récente" in start(SECOND, status=1)
    assert state(tmp_path) == before


@pytest.mark.parametrize("seed", range(5))
def test_no_sequence_of_edits_and_upgrades_loses_an_edit_or_a_correction(start, tmp_path, seed):
    chance, version, edits = random.Random(seed), dict(FIRST), {}
    names = sorted(FIRST.keys() - {"_toc.yml"})
    for step in range(40):
        name, event = chance.choice(names), chance.choice(["edit", "delete", "git", "upgrade", "upgrade"])
        if event == "edit":
            edits[name] = f"travail {step}\n"
            (tmp_path / name).write_text(edits[name])
        elif event == "delete":
            edits.pop(name, None)
            (tmp_path / name).unlink()
        elif event == "git":
            (tmp_path / name).write_text((tmp_path / name).read_text(), newline="\r\n")
        else:
            version[name] = f"version {step}\n"
        start(version)
        found = {name: (tmp_path / name).read_text() for name in names}
        waiting = {SUBJECT, DATA} - edits.keys() if edits.keys() & {SUBJECT, DATA} else set()
        assert all(found[name] == (version | edits)[name] for name in found.keys() - waiting)
