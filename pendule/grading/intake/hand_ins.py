"""Find who handed in which files, in a ZIP or a folder. Nothing is ever unpacked to disk."""

import calendar
import hashlib
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from pendulum_lib import french

from ...errors import CommandError
from .._text import ZIP_NAMES, decoded
from .copies import File
from .names import slug

MOST_FILES, MOST_BYTES, MOST_STUDENTS = 20_000, 4_000_000_000, 2000
LARGEST_FILE, MOST_FILES_EACH, MOST_BYTES_EACH = 50_000_000, 200, 150_000_000
MOODLE = re.compile(r"(.*?)(?:_(\d+))?_+assignsubmission_[a-z]+(?:_|$)")
HOMONYM = re.compile(r"[ _-]*\((\d{1,3})\)$")
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*")
SAYS_UTF8 = 0x800
NAMELESS = "Sans nom"
USABLE = (".py", ".csv", ".txt", ".dat", ".npy", ".npz")
WRAPPERS = ("export", "copies", "rendus", "submitted", "devoirs")
UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    NotImplementedError,
    ValueError,
)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    time: float
    read: Callable[[], bytes]


@dataclass
class HandIn:
    """`mark` tells homonyms apart: Moodle's number, or Capytale's « (1) ». `id` is nbgrader's.

    `shared` are the files of the activity, which belong to nobody.
    """

    name: str
    mark: str = ""
    moodle: str = ""
    id: str = ""
    entries: list[Entry] = field(default_factory=list)
    shared: list[Entry] = field(default_factory=list)
    is_from_capytale: bool = False

    @property
    def digest(self) -> str:
        """Of all that the student handed in."""
        return self._summary[0]

    @property
    def time(self) -> float:
        return self._summary[1]

    @cached_property
    def _summary(self) -> tuple[str, float]:
        digest, files = hashlib.sha256(), self.files()
        for file in files:
            digest.update(hashlib.sha256(file.content).digest() + file.trouble.encode())
        return digest.hexdigest(), max((file.time for file in files), default=0)

    def shared_files(self) -> list[File]:
        """Those of the activity's modules and data that the student's files mention."""
        usable = [entry for entry in self.shared if entry.parts[0].lower().endswith(USABLE)]
        own = self.files() if usable else []
        stems = ((entry, Path(entry.parts[0]).stem.encode(errors="replace")) for entry in usable)
        return HandIn(
            "", entries=[e for e, stem in stems if any(stem in file.content for file in own)]
        ).files()

    def files(self) -> list[File]:
        """Read now. A ZIP, such as the one that was handed out, is opened too."""
        files: list[File] = []
        waiting, budget = sorted(self.entries, key=_likeliest_first), MOST_BYTES_EACH
        while waiting and len(files) < MOST_FILES_EACH:
            entry = waiting.pop(0)
            file = File("/".join(entry.parts), b"", entry.time)
            if entry.size > min(LARGEST_FILE, budget):
                files.append(replace(file, trouble=f"dépasse {LARGEST_FILE // 10**6} Mo"))
                continue
            budget -= entry.size
            try:
                content = entry.read()
                if file.name.lower().endswith(".zip") and entry in self.entries:
                    inner = _zip_entries(zipfile.ZipFile(io.BytesIO(content)))
                    waiting = sorted([*waiting, *inner], key=_likeliest_first)
                else:
                    files.append(replace(file, content=content))
            except (*UNREADABLE, CommandError):
                files.append(replace(file, trouble="est illisible (fichier abîmé, ou protégé)"))
        return files


def _likeliest_first(entry: Entry) -> tuple[bool, tuple[str, ...]]:
    return not entry.parts[-1].lower().endswith((".ipynb", ".zip")), entry.parts


@contextmanager
def hand_ins(path: Path, assignment: str, others: Collection[str]) -> Iterator[list[HandIn]]:
    """`others` are the course's other assignments, whose folders are passed over."""
    if path.is_dir():
        yield _grouped(_folder_entries(path), path, assignment, others)
        return
    if not path.exists():
        raise CommandError(f"« {path} » n'existe pas : donnez le ZIP ou le dossier des copies.")
    try:
        archive = zipfile.ZipFile(path)
    except UNREADABLE:
        raise CommandError(
            f"« {path} » n'est pas un ZIP lisible : téléchargez-le de nouveau, ou donnez un dossier."
        ) from None
    with archive:
        yield _grouped(_zip_entries(archive), path, assignment, others)


def _zip_entries(archive: zipfile.ZipFile) -> list[Entry]:
    members = archive.infolist()
    _check_count(len(members))
    if (size := sum(member.file_size for member in members)) > MOST_BYTES:
        raise CommandError(
            f"Le ZIP contient {french.count(size / 1e6)} Mo, "
            f"pour {french.count(MOST_BYTES / 1e6)} Mo permis : "
            "retirez-en les gros fichiers, ou corrigez-le en plusieurs fois."
        )

    def content(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as stream:
            return stream.read(LARGEST_FILE)  # whatever size the ZIP claims

    entries = []
    for member in members:
        name, time = member.filename, 0
        if not (member.flag_bits & SAYS_UTF8 or name.isascii()):
            name = decoded(name.encode("cp437"), ZIP_NAMES)
        with suppress(ValueError):
            time = calendar.timegm(member.date_time)
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
        if parts and not member.is_dir() and not any(map(LITTER.fullmatch, parts)):
            entries.append(Entry(parts, member.file_size, time, partial(content, member)))
    return entries


def _folder_entries(root: Path) -> list[Entry]:
    """An empty folder is an empty hand-in. Links are not followed: one could point to the solution."""
    entries = []
    for folder, children, names in os.walk(root):
        children[:] = [child for child in children if not LITTER.fullmatch(child)]
        paths = [Path(folder, name) for name in names if not LITTER.fullmatch(name)]
        for path in (path for path in paths if path.is_file() and not path.is_symlink()):
            status = path.stat()
            entries.append(
                Entry(path.relative_to(root).parts, status.st_size, status.st_mtime, path.read_bytes)
            )
        if not (children or (entries and entries[-1].parts[:-1] == Path(folder).relative_to(root).parts)):
            entries += [Entry((*Path(folder).relative_to(root).parts, ""), 0, 0, bytes)] * (
                Path(folder) != root
            )
        _check_count(len(entries))
    return entries


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise CommandError(
            f"Les copies comptent plus de {french.count(MOST_FILES)} fichiers : est-ce le bon dossier ? "
            "Si oui, corrigez-le en plusieurs fois."
        )


def _grouped(entries: list[Entry], path: Path, assignment: str, others: Collection[str]) -> list[HandIn]:
    while _is_wrapped(entries, {*WRAPPERS, slug(path.stem), slug(assignment)}, assignment):
        entries = [replace(entry, parts=entry.parts[1:]) for entry in entries]
    # One student's own folder, given by itself.
    if _is_person(_person(path.stem, assignment)) and not any(
        _person(e.parts[0], assignment) for e in entries
    ):
        entries = [replace(entry, parts=(path.stem, *entry.parts)) for entry in entries]
    is_nbgrader = all(
        len(e.parts) > 2 and e.parts[1] in (assignment, *others) for e in entries if e.parts[-1]
    )
    is_from_capytale = any(entry.parts == ("rapport.txt",) for entry in entries)
    found: dict[tuple[str, str], HandIn] = {}
    for entry in entries:
        if (is_nbgrader and entry.parts[1] != assignment) or entry.parts == ("rapport.txt",):
            continue
        hand_in = replace(_owner(entry, assignment, is_nbgrader), is_from_capytale=is_from_capytale)
        hand_in = found.setdefault((hand_in.id or slug(hand_in.name), hand_in.mark), hand_in)
        if entry.parts[-1] not in ("", "timestamp.txt"):
            hand_in.entries.append(entry)
    if not found:
        raise CommandError(f"Aucune copie de {assignment} dans « {path} » : vérifiez ce ZIP ou ce dossier.")
    if len(found) > MOST_STUDENTS:
        raise CommandError(f"Il y a {len(found)} élèves : corrigez-en au plus {MOST_STUDENTS} à la fois.")
    return [found[key] for key in sorted(found, key=lambda key: (key[0], len(key[1]), key[1]))]


def _is_wrapped(entries: list[Entry], usual_names: set[str], assignment: str) -> bool:
    """Whether all lies in one folder that is the class's, and not one student's."""
    if len({entry.parts[0] for entry in entries}) != 1 or any(len(entry.parts) < 2 for entry in entries):
        return False
    if MOODLE.match(entries[0].parts[0]) or not all(entry.parts[1] for entry in entries):
        return False
    inside = {entry.parts[1] for entry in entries}
    with_copies = {e.parts[1] for e in entries if e.parts[-1].lower().endswith((".ipynb", ".py"))}
    people = {slug(_person(name, assignment)) for name in with_copies if _person(name, assignment)}
    if assignment in inside or not (people or any(map(MOODLE.match, inside))):
        return False
    is_export = "rapport.txt" in inside or any(map(MOODLE.match, inside))
    if is_export or slug(entries[0].parts[0]) in usual_names:
        return True
    return len(people) > (3 if _is_person(entries[0].parts[0]) else 1) and any("-" in name for name in people)


def _is_person(name: str) -> bool:
    words = slug(name).split("-")
    return bool(name) and len(words) > 1 and all(word.isalpha() and word not in WRAPPERS for word in words)


def _owner(entry: Entry, assignment: str, is_nbgrader: bool) -> HandIn:
    first = unicodedata.normalize("NFC", entry.parts[0]).encode(errors="replace").decode()
    for part in (first, *entry.parts[1:2]):
        if moodle := MOODLE.match(part):
            is_blind = moodle[1].casefold() == "participant"
            prefix = f"{part}/" if moodle.end() == len(part) else moodle[0]
            return HandIn(f"{moodle[1]} {moodle[2]}" if is_blind else moodle[1], moodle[2] or "", prefix)
    if is_nbgrader:
        return HandIn(first, id=first if re.fullmatch(r"\w[\w .@+-]{0,99}", first) else "")
    stem = first if len(entry.parts) > 1 else Path(first).stem
    rank = HOMONYM.search(stem)
    if not (name := _person(stem, assignment)):
        return HandIn(NAMELESS, stem)
    return HandIn(name, f"({rank[1]})" if rank else "")


def _person(name: str, assignment: str) -> str:
    """What is left of a file's name without the assignment's."""
    titles = "|".join(
        re.escape(title).replace(r"\-", "[-_ ]") for title in (assignment, assignment.split("-")[0])
    )
    bare = HOMONYM.sub("", re.sub(r"\.(ipynb|py)$", "", name, flags=re.IGNORECASE))
    bare = re.sub(rf"(?<![^\W_])(?:{titles})(?![^\W_])", " ", bare, flags=re.IGNORECASE)
    return " ".join(bare.replace("_", " ").split()).strip("- ")
