"""`pendule grade`, from the hand-ins to the exports."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from tqdm import tqdm

from .. import french
from ..errors import CommandError
from ._assignment import Assignment, load
from ._confinement import readable_folders
from ._copies import File
from ._exports import WORKSHEET, export
from ._gradebook import Book
from ._intake import HandIn, digest_of, hand_ins
from ._marking import mark_all
from ._records import Record, Records, write_whole
from ._results import results
from ._students import identify, known_students
from ._tables import read_roster, read_worksheet
from .release import generate, load_config, open_gradebook, sources_of

UNGUARDED = {
    "files": "lire et modifier vos fichiers (corrigés, notes, autres copies)",
    "network": "accéder au réseau",
    "processes": "lancer ou arrêter des programmes, et changer les droits de vos fichiers",
}
NEVER = 1e18
PROGRESS = "Correction : {n}/{total} |{bar}| reste {remaining}"


@dataclass(frozen=True)
class Request:
    """With no `copies`, nbgrader's own submitted/ is graded. `seconds` is allowed to one call or one cell."""

    course: Path
    name: str
    copies: Path | None
    out: Path
    roster: Path | None = None
    worksheet: Path | None = None
    seconds: float = 10
    sandbox: str = "auto"


def grade(request: Request) -> None:
    """Every input is checked before any mark is written."""
    source, *more = sources_of(request.course, [request.name])
    if more:
        raise CommandError(
            f"« {source.parent} » contient plusieurs notebooks : n'y gardez que {source.name}."
        )
    config = load_config(request.course)
    layout = CourseDirectory(config=config)
    copies = request.copies or request.course / layout.submitted_directory
    _check_out(request, copies)
    roster = read_roster(request.roster) if request.roster else []
    worksheet = read_worksheet(request.worksheet) if request.worksheet else None
    name = source.parent.name
    others = [folder.name for folder in source.parents[1].iterdir() if folder.name != name]
    with (
        hand_ins(copies, name, others) as found,
        TemporaryDirectory() as scratch,
        open_gradebook(layout) as gradebook,
    ):
        generate(config, name, Path(scratch), record=False)
        assignment = load(source, Path(scratch, name, source.name))
        if not any(cell.points for cell in assignment.cells):
            raise CommandError(f"« {source} » ne rapporte aucun point : donnez-en à ses cellules de test.")
        book = Book(gradebook, assignment)
        try:
            if not book.is_current():
                gradebook.db.rollback()
                generate(config, name, Path(scratch), record=True)
            autograded = request.course / layout.autograded_directory
            grading = _Grading(request, assignment, book, autograded)
            warnings = _unguarded(grading.run(found, roster), [request.course, copies])
            lines = results(assignment, book, grading.records, roster)
        except OperationalError as error:
            raise CommandError(
                f"Le carnet de notes est occupé ou protégé ({error.orig}) : attendez la fin de l'autre "
                "correction, ou vérifiez les droits de gradebook.db, puis relancez."
            ) from None
    for line in export(request.out, assignment, lines, grading.records, worksheet, bool(roster), warnings):
        print(_printable(line))
    for warning in warnings:
        print(f"Attention. {warning}", file=sys.stderr)


def _printable(text: str) -> str:
    """A student's file name must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _check_out(request: Request, copies: Path) -> None:
    out = request.out.resolve()
    if out.is_file():
        raise CommandError(f"« {request.out} » est un fichier : donnez un dossier à --out.")
    if out.is_relative_to(copies.resolve()):
        raise CommandError(f"« {request.out} » est parmi les copies : donnez un autre dossier à --out.")
    for given in filter(None, (request.roster, request.worksheet)):
        if given.resolve() in (out / "notes.csv", out / "notes.xlsx", out / WORKSHEET):
            raise CommandError(
                f"« {given} » serait remplacé : renommez-le, ou donnez un autre dossier à --out."
            )


def _unguarded(guarded: set[str], private: Sequence[Path]) -> list[str]:
    if any(
        path.resolve().is_relative_to(folder.resolve()) for path in private for folder in readable_folders()
    ):
        guarded = guarded - {"files"}
    if not (exposed := [text for guard, text in UNGUARDED.items() if guard not in guarded]):
        return []
    return [
        f"Sur cet ordinateur, le code des élèves peut {french.listed(exposed)}. "
        "Il tourne tout de même à part des tests, en temps limité. "
        "Pour tout protéger, corrigez sous un Linux récent ou dans un compte jetable."
    ]


class _Grading:
    def __init__(self, request: Request, assignment: Assignment, book: Book, autograded: Path) -> None:
        self.request, self.assignment, self.book, self.autograded = request, assignment, book, autograded
        self.records, self.submitted = (
            Records(autograded, assignment.name, assignment.notebook),
            book.submissions(),
        )
        self.tests = f"{assignment.digest} {request.seconds:g}"

    def run(self, found: list[HandIn], roster: Sequence[str]) -> set[str]:
        """Mark what has changed. Returns what was guarded for every copy."""
        ids = identify(found, known_students(self.book.student_ids(), self.records), roster)
        todo = {id: each for id, each in zip(ids, found, strict=True) if self._is_new(id, each)}
        # A corrected test also reaches those who are not among today's hand-ins.
        stale = [r.id for r in self.records if r.id not in todo and not (r.failure or self._is_done(r))]
        stale = [id for id in stale if self.records.copy_path(id).is_file()]
        if unchanged := len(set(ids) - todo.keys() - set(stale)):
            print(f"Copies inchangées, déjà corrigées : {unchanged}.")
        guarded, count = set(UNGUARDED), len(todo) + len(stale)
        if not count:
            return guarded
        marking = mark_all(
            self.assignment, self._jobs(todo, stale), count, self.request.seconds, self.request.sandbox
        )
        pace = 0.1 if sys.stdout.isatty() else 10
        for marked in tqdm(marking, total=count, bar_format=PROGRESS, file=sys.stdout, mininterval=pace):
            record, before = marked.record, self.records.get(marked.record.id)
            if marked.notebook:
                guarded &= set(marked.guarded)
                write_whole(self.records.notebook(record.id), marked.notebook)
                self.book.save(record, is_new_copy=bool(before and before.copy not in ("", record.copy)))
                write_whole(self.records.copy_path(record.id), marked.handed_in)
            self.records.put(record)
        return guarded

    def _is_done(self, record: Record) -> bool:
        return (
            record.tests == self.tests
            and record.id in self.submitted
            and self.records.notebook(record.id).is_file()
        )

    def _is_new(self, id: str, hand_in: HandIn) -> bool:
        if not (record := self.records.get(id)):
            return True
        digest, time = digest_of(hand_in.files())
        if digest == record.files:
            return bool(record.failure) or not self.records.copy_path(id).is_file()
        # The first ZIP, graded again after a late copy, does not undo that copy.
        return not time <= record.replaced.get(digest, -1)

    def _jobs(self, todo: dict[str, HandIn], stale: list[str]) -> Iterator[tuple[Record, list[File]]]:
        for id, hand_in in todo.items():
            files, before = hand_in.files(), self.records.get(id) or Record(id, hand_in.name)
            digest, time = digest_of(files)
            replaced = dict(before.replaced)
            if before.files not in ("", digest):
                # Moodle knows nothing of a copy that came another way, and dates each download anew.
                replaced[before.files] = NEVER if before.moodle and not hand_in.moodle else before.time
            mark, moodle = hand_in.mark or before.mark, hand_in.moodle or before.moodle
            name = before.name if before.moodle else hand_in.name
            yield Record(id, name, mark, moodle, "", time, digest, self.tests, before.copy, replaced), files
        for record in filter(None, map(self.records.get, stale)):
            yield (
                replace(record, tests=self.tests),
                [File(record.file, self.records.copy_path(record.id).read_bytes())],
            )
