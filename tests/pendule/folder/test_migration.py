"""A folder that version 0.1.0 laid out is adapted, and keeps all that its user wrote."""

import errno
import itertools
import os
from pathlib import Path

import pytest
import yaml
from book_files import ROOT, pendule
from course_upgrades import ANTENNA, released_folder, said_by, state

from pendule.errors import CommandError
from pendule.folder.migration import EXTENSION, OLD_EXTENSION, OLD_VIEW, VIEW, migrate

SKILLS = yaml.safe_load((ROOT / "_config.yml").read_bytes())["sphinx"]["config"]["skills"]
EXTENSIONS = (
    f"  extra_extensions: [{OLD_EXTENSION}]\n",
    f"  extra_extensions: [ 'sphinx.ext.todo', \"{OLD_EXTENSION}\" ]  # les miennes\n",
    f"  extra_extensions:\n    - {OLD_EXTENSION} # à garder\n    - sphinx.ext.todo\n",
    f"  # avant : {OLD_EXTENSION}\n  'extra_extensions':\n  - '{OLD_EXTENSION}'\n",
)
SETTINGS = (
    "  config:\n    language: fr\n",
    '  "config":   # réglages\n\n      # en français 🇫🇷\n      language: fr\n',
    "  config: &commun\n    language: fr\n",
    "  config: { language: fr }\n",
    "  config: {\n    language: fr,  # oui\n  }\n",
    "  config: {}\n",
    "  config:\n",
    "  config:  # rien\n",
    "",
)


@pytest.fixture
def old(tmp_path):
    return released_folder(tmp_path)


def migrated(folder, text):
    (folder / "_config.yml").write_bytes(text.encode())
    list(migrate(folder))
    return (folder / "_config.yml").read_bytes().decode()


def expected_of(text):
    settings = yaml.safe_load(text.replace(OLD_EXTENSION, EXTENSION))
    settings["sphinx"]["config"] = {"skills": SKILLS, **(settings["sphinx"].get("config") or {})}
    return settings


def is_within(before, after):
    remaining = iter(after)
    return all(character in remaining for character in before)


def test_the_released_page_builds_once_the_command_has_said_what_it_changed(old):
    (old / "_toc.yml").write_text(f"format: jb-book\nroot: {ANTENNA.as_posix()}\n")
    built = pendule("build", cwd=old)
    assert (built.returncode, built.stderr) == (0, "")
    assert f"_config.yml : {OLD_EXTENSION} devient {EXTENSION}" in built.stdout
    assert f"{ANTENNA} : {OLD_VIEW} devient {VIEW}" in built.stdout
    page = (old / "_build/html" / ANTENNA.with_suffix(".html")).read_text(encoding="utf-8")
    assert "data-player" in page and "data-question" in page


@pytest.mark.parametrize("command", [["start", "."], ["build"], ["serve", "--port", "0"]])
def test_each_command_adapts_edited_files_and_only_once(old, command, monkeypatch):
    monkeypatch.setattr("pendule.publishing.build.build", lambda course: course)
    monkeypatch.setattr("socketserver.BaseServer.serve_forever", lambda _: None)
    page = (old / ANTENNA).read_bytes().replace(b"\n", b"\r\n") + "Ajouté.\r\n".encode()
    (old / ANTENNA).write_bytes(page)
    (old / "_config.yml").write_bytes((old / "_config.yml").read_bytes().replace(b"Dynamique", b"PSI 2"))
    (old / "_config.yml").chmod(0o640)
    settings = (old / "_config.yml").read_text(encoding="utf-8")
    assert said_by(*command, cwd=old).count(" devient ") == 2
    assert (old / ANTENNA).read_bytes() == page.replace(OLD_VIEW.encode(), VIEW.encode())
    assert yaml.safe_load((old / "_config.yml").read_bytes()) == expected_of(settings)
    assert os.name != "posix" or (old / "_config.yml").stat().st_mode & 0o777 == 0o640
    before = state(old)
    assert "adapté" not in said_by(*command, cwd=old)
    assert state(old) == before


@pytest.mark.parametrize(
    ("mark", "newline", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", "\r\n# fin\r\n"), ("", "\r\n", "")]
)
def test_settings_keep_every_character_however_they_were_written(tmp_path, mark, newline, end):
    for extensions, settings, order in itertools.product(EXTENSIONS, SETTINGS, (1, -1)):
        lines = "# Mon cours d'été\ntitle: Œuvre\nsphinx:  # Sphinx\n" + "".join(
            [extensions, settings][::order]
        )
        text = mark + lines.rstrip("\n").replace("\n", newline) + end
        after = migrated(tmp_path, text)
        assert yaml.safe_load(after) == expected_of(text), text
        assert is_within(text.replace(OLD_EXTENSION, ""), after) and after.startswith(f"{mark}# Mon")
        assert after.count("\n") == after.count(newline) and ("\r" in after) == ("\r" in text)
        assert after.count(OLD_EXTENSION) == text.count(OLD_EXTENSION) - 1
        assert list(migrate(tmp_path)) == []


@pytest.mark.parametrize(
    "text",
    [
        f"sphinx: {{extra_extensions: [{OLD_EXTENSION}]}}",
        f'{{"sphinx": {{"config": {{"language": "fr"}}, "extra_extensions": ["{OLD_EXTENSION}"]}}}}',
        f"---\nsphinx:\n    config: null\n    extra_extensions: [{OLD_EXTENSION}]\n...\n",
        f"title: 'Cours #1'\nsphinx: {{config: {{a: '#'}}, extra_extensions: [{OLD_EXTENSION}]}}",
    ],
)
def test_rarer_forms_are_adapted_too(tmp_path, text):
    assert yaml.safe_load(migrated(tmp_path, text)) == expected_of(text)


def test_a_courses_own_skills_or_its_choice_of_none_stay(tmp_path):
    own = f"sphinx:\n  extra_extensions: [{OLD_EXTENSION}]\n  config:\n    skills: {{A1: Analyser}}\n"
    assert migrated(tmp_path, own) == own.replace(OLD_EXTENSION, EXTENSION)
    none = f"sphinx:\n  extra_extensions: [{EXTENSION}] # et non {OLD_EXTENSION}\n"
    assert migrated(tmp_path, none) == none


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"title: été\nsphinx:\n  extra_extensions: [{OLD_EXTENSION}]".encode("cp1252"), "pas en UTF-8"),
        (f"sphinx:\n  extra_extensions: [{OLD_EXTENSION}]".encode("utf-16"), "pas en UTF-8"),
        (f"sphinx:\n\textra_extensions: [{OLD_EXTENSION}]".encode(), "vers la ligne 2"),
        (f"sphinx:\n  extra_extensions: [{OLD_EXTENSION}]\n  config: [a]".encode(), "remplacez-y"),
        (f"a: &a {{b: c}}\nsphinx:\n  extra_extensions: [{OLD_EXTENSION}]\n  config: *a".encode(), "skills:"),
    ],
)
def test_settings_that_cannot_be_adapted_are_left_with_a_remedy(old, content, message):
    (old / "_config.yml").write_bytes(content)
    before = state(old)
    assert message in said_by("build", cwd=old, status=1)
    assert state(old) == before


def test_nothing_is_written_through_a_link_or_over_a_read_only_file(old, monkeypatch):
    (old / "_config.yml").rename(old / "commun.yml")
    (old / "_config.yml").symlink_to("commun.yml")
    before = state(old)
    with pytest.raises(CommandError, match=rf"_config\.yml.*lien symbolique : remplacez-y {OLD_EXTENSION}"):
        list(migrate(old))
    assert state(old) == before
    (old / "commun.yml").replace(old / "_config.yml")
    # Root, who may run these tests, writes whatever a file's mode.
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).suffix != ".md")
    before = state(old)
    with pytest.raises(CommandError, match=r"antenne\.md.*lecture seule : changez ses droits"):
        list(migrate(old))
    assert state(old) == before


@pytest.mark.parametrize("failing", range(4))
@pytest.mark.parametrize(("code", "cause"), [(errno.EROFS, "lecture seule"), (errno.ENOSPC, "est plein")])
def test_a_write_that_fails_loses_nothing_and_the_next_run_finishes(old, monkeypatch, failing, code, cause):
    writes, write = itertools.count(), Path.write_bytes

    def write_half(path, content):
        if next(writes) == failing:
            write(path, content[: len(content) // 2])
            raise OSError(code, os.strerror(code))
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert cause in said_by("build", cwd=old, status=1)
    assert not list(old.rglob("*.part"))
    assert "diffèrent" not in said_by("start", ".", cwd=old)
