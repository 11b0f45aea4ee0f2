"""`pendule start` completes a folder, and loses nothing of what is there."""

import errno
from functools import partial
from pathlib import Path

import pytest
from book_files import PAGES, ROOT
from course_upgrades import said_by, state

SUBJECT = Path("exercises/dm1-lagrange/dm1-lagrange.ipynb")


@pytest.fixture
def run(tmp_path):
    return partial(said_by, cwd=tmp_path)


@pytest.fixture
def course(run, tmp_path):
    run("start", "cours")
    return tmp_path / "cours"


def test_it_lays_out_the_course_and_says_what_comes_next(run, tmp_path):
    said = run("start", "lycée/mon cours")
    course = tmp_path / "lycée" / "mon cours"
    settings = {"_config.yml", "_toc.yml", "nbgrader_config.py", ".gitignore"}
    assert {path.name for path in course.iterdir()} == {"book", "exercises", ".pendule", *settings}
    for name in (SUBJECT, *settings, *(f"{page}.md" for page in PAGES)):
        assert (course / name).read_bytes() == (ROOT / name).read_bytes()
    assert f'cd "{Path("lycée/mon cours")}"' in said and "pendule serve" in said


def test_a_second_run_touches_nothing(run, course):
    before = state(course)
    said = run("start", ".", cwd=course)
    assert "il n'y manque rien" in said and "diffèrent" not in said and "cd " not in said
    assert state(course) == before


def test_work_is_kept_and_listed_and_what_is_missing_comes_back(run, course):
    work = (course / SUBJECT).read_bytes().replace(b"Remplacez", b"remplacez")
    (course / SUBJECT).write_bytes(work)
    (course / "book/notes.md").write_text("à moi", encoding="utf-8")
    (course / "_toc.yml").unlink()
    said = run("start", "cours")
    assert "_toc.yml ajouté" in said and f"pas remplacés :\n  {SUBJECT}\nPour" in said
    assert (course / SUBJECT).read_bytes() == work
    assert (course / "book/notes.md").is_file() and (course / "_toc.yml").is_file()


def test_links_that_need_no_writing_through_are_accepted(run, course, tmp_path):
    (mine := tmp_path / "mien.yml").write_text("title: Mien")
    (course / "_config.yml").unlink()
    (course / "_config.yml").symlink_to(mine)
    (tmp_path / "raccourci").symlink_to(course)
    assert "  _config.yml\n" in run("start", "raccourci")
    assert mine.read_text() == "title: Mien"


@pytest.mark.parametrize(
    ("place", "make", "kind"),
    [
        ("a", Path.touch, "un fichier"),
        ("a/cours", Path.touch, "un fichier"),
        ("a/cours", lambda path: path.symlink_to("absent"), "un lien symbolique qui ne mène nulle part"),
        ("a/cours", lambda path: path.symlink_to("cours"), "un lien symbolique qui ne mène nulle part"),
        ("a/cours/exercises", Path.touch, "un fichier"),
        ("a/cours/exercises", lambda path: path.symlink_to(".."), "un lien symbolique,"),
        ("a/cours/.pendule", Path.touch, "un fichier"),
        ("a/cours/_toc.yml", Path.mkdir, "un dossier"),
        ("a/cours/_toc.yml", lambda path: path.symlink_to("../dehors"), "un lien symbolique qui ne mène"),
    ],
)
def test_an_obstacle_is_named_before_anything_is_written(run, tmp_path, place, make, kind):
    (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
    make(tmp_path / place)
    before = state(tmp_path)
    assert f"« {Path(place)} » est {kind}" in run("start", "a/cours", status=1)
    assert state(tmp_path) == before


def test_an_unwritable_place_is_reported(run, monkeypatch):
    # Root, who may run these tests, writes whatever a folder's mode.
    def refuse(path, **_):
        raise PermissionError(errno.EACCES, "Permission denied", "cours")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "« cours » : vous n'en avez pas le droit" in run("start", "cours", status=1)


def test_a_write_cut_short_leaves_no_half_file(run):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        said = run("start", "cours", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Impossible d'écrire" in said
    assert "diffèrent" not in run("start", "cours")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["assign"], "pendule assign --new NOM"),
        (["grade", "dm9", "copies.zip"], "copiez ici le dossier solutions/ du dépôt privé"),
        (["grade", "dm2-hamilton"], "copiez ici le dossier solutions/dm2-hamilton"),
        (["assign", "--new", "dm1-lagrange"], "dm1-lagrange » existe déjà"),
    ],
)
def test_without_solutions_the_teacher_is_told_where_they_are(run, course, arguments, message):
    before = state(course)
    assert message in run(*arguments, cwd=course, status=1)
    assert state(course) == before
