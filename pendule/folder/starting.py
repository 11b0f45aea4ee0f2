"""`pendule start`: lay out the book and the subjects in a folder, or refresh those that nobody changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from ..errors import CommandError
from ..files import files_in, replace_file
from ._originals import SOURCE, originals
from ._writing import cause_of, is_linked, is_read_only, way_to
from .ledger import RECORD, Ledger, digest

CONTENTS_PAGE = Path("_toc.yml")
FORMER_SUBJECTS = RECORD.with_name("anciens-sujets")
# Where a teacher's folder has the source of a subject, or copies of it.
TEACHING = ("solutions/{}", "submitted/*/{}", "autograded/*/{}", "classes/*/autograded/*/{}")


@dataclass
class Outcome:
    """Paths within the folder.

    `kept` differ from the course's, which has a newer version of those in `outdated`. `taught` are subjects
    that differ too, and belong to a teacher. `unlisted` are new pages that the user's own contents lack.
    `begun` are the user's own files that keep the subject beside them from being refreshed.
    """

    added: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    taught: list[Path] = field(default_factory=list)
    unlisted: list[Path] = field(default_factory=list)
    begun: list[Path] = field(default_factory=list)


def start(folder: Path) -> Outcome:
    """Whatever stands in the way is reported before anything is written."""
    course = originals()
    try:
        _check_folder(folder)
        ledger = Ledger(folder)
        outcome = _plan(ledger, course)
        for name in outcome.added if (folder / RECORD).is_file() else (*outcome.added, RECORD):
            _check_way(folder, name)
        _apply(outcome, ledger, course)
    except OSError as error:
        raise CommandError(
            f"Impossible d'écrire « {error.filename or folder} » : {cause_of(error)}, puis relancez."
        ) from error
    return outcome


def _plan(ledger: Ledger, course: dict[Path, bytes]) -> Outcome:
    folder, outcome = ledger.folder, Outcome()
    listed = _own_contents(ledger, course)
    for name, content in course.items():
        if _holds(folder / name, content):
            continue
        subject = _subject_of(name)
        if subject and _is_taught(folder, subject):
            if subject not in outcome.taught:
                outcome.taught.append(subject)
        elif not (folder / name).is_file():
            if name.suffix != ".md" or subject or any(fnmatch(name.as_posix(), page) for page in listed):
                outcome.added.append(name)
            elif name not in ledger.digests:  # otherwise, the user removed the page from the book
                outcome.added.append(name)
                outcome.unlisted.append(name)
        elif _may_refresh(ledger, name, course):
            outcome.refreshed.append(name)
        else:
            outcome.kept.append(name)
            if name in ledger.digests and not ledger.gave(name, content):
                outcome.outdated.append(name)
                beside = [file.relative_to(folder) for file in files_in(folder / subject)] if subject else []
                outcome.begun += [file for file in beside if file not in (*course, *outcome.begun)]
    return outcome


def _apply(outcome: Outcome, ledger: Ledger, course: dict[Path, bytes]) -> None:
    """The record comes last: after a run cut short, each file is either the course's or as recorded."""
    folder = ledger.folder
    for name in outcome.added:
        replace_file(folder / name, course[name])
    for name in outcome.refreshed:
        former, content = (folder / name).read_bytes(), course[name]
        if _subject_of(name):  # a class may have been given it
            replace_file(folder / FORMER_SUBJECTS / digest(former)[:8] / Path(*name.parts[1:]), former)
        is_windows_text = b"\r\n" in former and b"\r" not in content and b"\0" not in content
        replace_file(folder / name, content.replace(b"\n", b"\r\n") if is_windows_text else content)
    for name, content in course.items():
        if _holds(folder / name, content):
            ledger.note(name, content)
    if not folder.samefile(SOURCE):
        ledger.save()


def _holds(path: Path, content: bytes) -> bool:
    try:
        return digest(path.read_bytes()) == digest(content)
    except OSError:
        return False


def _subject_of(name: Path) -> Path | None:
    return Path(*name.parts[:2]) if name.parts[0] == "exercises" else None


def _is_taught(folder: Path, subject: Path) -> bool:
    """Then only `pendule assign` changes it, which keeps track of the version that each class was given."""
    return any(any(folder.glob(place.format(subject.name))) for place in TEACHING)


def _may_refresh(ledger: Ledger, name: Path, course: dict[Path, bytes]) -> bool:
    """A subject goes as a whole: its data must not change under a notebook that a student has begun."""
    folder, together = ledger.folder, [name]
    if subject := _subject_of(name):
        together = [file.relative_to(folder) for file in files_in(folder / subject)]
    pending = (each for each in together if not (each in course and _holds(folder / each, course[each])))
    return all(
        ledger.is_untouched(each) and not is_linked(folder, each) and not is_read_only(folder / each)
        for each in pending
    )


def _own_contents(ledger: Ledger, course: dict[Path, bytes]) -> list[str]:
    """Patterns for the pages that the folder's table of contents will list."""
    path = ledger.folder / CONTENTS_PAGE
    if (
        not path.is_file()
        or _holds(path, course[CONTENTS_PAGE])
        or _may_refresh(ledger, CONTENTS_PAGE, course)
    ):
        return ["*"]
    import yaml

    try:
        return [f"{text.removesuffix('.md')}.md" for text in _texts(yaml.safe_load(path.read_bytes()))]
    except (yaml.YAMLError, OSError):
        return ["*"]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _check_folder(folder: Path) -> None:
    """The user named it, so a link to a folder is followed."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise CommandError(
            f"« {nearest} » est {_kind(nearest)} : donnez le nom d'un dossier, nouveau ou non."
        )


def _check_way(folder: Path, name: Path) -> None:
    for path in way_to(folder, name):
        if path.is_symlink() or (path.exists() and (path == folder / name or not path.is_dir())):
            raise CommandError(
                f"« {path} » est {_kind(path)}, et empêche d'écrire {name} : "
                "renommez-le ou choisissez un autre dossier, puis relancez. Rien n'a été modifié."
            )


def _kind(path: Path) -> str:
    if path.is_symlink():
        return "un lien symbolique" if path.exists() else "un lien symbolique qui ne mène nulle part"
    return "un dossier" if path.is_dir() else "un fichier"
