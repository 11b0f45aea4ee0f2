"""The course's table of contents, and the pages that a teacher's words name in it."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import yaml

from ...errors import CommandError
from ..build import require_course

ROMAN = {"1": "i", "2": "ii", "3": "iii", "4": "iv", "5": "v", "6": "vi", "7": "vii", "8": "viii", "9": "ix"}
# Typed without quotes, « partie III » comes as two words.
KINDS = ("partie", "chapitre", "exercice", "probleme", "devoir", "niveau")
NUMBER = re.compile(r"\d+(\.\d+)*\.?|[ivx]+\.?")
TITLE = re.compile(r"\A(?:---\n.*?\n---\n)?(?:(?!```).)*?^# ([^\n]+)", re.DOTALL | re.MULTILINE)
LONGEST_NAME = 60
EXAMPLES = "une page (exercice-06, « exercice 3.6 »), un dossier (book/pfd) ou une partie (« partie III »)"


@dataclass(frozen=True)
class Page:
    """`part` is the caption above it, or that of the part which « 10 exercices » goes on with."""

    name: str
    title: str
    caption: str = ""
    part: str = ""


class Contents:
    def __init__(self, course: Path) -> None:
        require_course(course)
        self._course = course
        try:
            self._toc = yaml.safe_load((course / "_toc.yml").read_bytes())
            self.root = self._page(self._toc["root"])
            self.pages, part = [], ""
            for group in self._toc.get("parts", [self._toc]):
                caption = str(group.get("caption", ""))
                part = part if caption[:1].isdigit() else caption
                self.pages += [self._page(file, caption, part) for file in self._files(group)]
        except (yaml.YAMLError, KeyError, TypeError, AttributeError) as error:
            raise CommandError(
                f"_toc.yml est illisible : corrigez-le, puis relancez. Cause : {error}"
            ) from None

    def named(self, word: str) -> list[Page]:
        """None, if it is no name of the course."""
        every, text = [self.root, *self.pages], plain(word).rstrip(".")
        path = self._path(word)
        # « pfd » is the folder book/pfd rather than the page book/revisions/pfd.
        for pattern in [f"*/{path}/*"] * (word == _stem(word)) + [f"*/{path}"]:
            if exact := [page for page in every if fnmatch(f"/{plain(page.name)}", pattern)]:
                return exact
        if (part := re.fullmatch(r"(?:partie[ -]?)?(\d|[ivx]+)", text)) and (
            pages := self._under(f"partie {ROMAN.get(part[1], part[1])}")
        ):
            return pages
        starts = re.compile(rf"{re.escape(path)}(?![a-z0-9])")
        found = {page.title: [page] for page in every if starts.match(page.name.rpartition("/")[2].lower())}
        if not found:
            text = re.sub(r"^([a-z]+)-?(?=\d)", r"\1 ", text).removeprefix("chapitre ")
            captions = dict.fromkeys(page.caption for page in self.pages)
            found = {caption: self._under(caption) for caption in captions if _names(text, caption)}
            if not found or NUMBER.fullmatch(text):
                found |= {page.title: [page] for page in every if _names(text, page.title)}
        if len(found) > 1:
            listed = "".join(f"\n  {pages[0].name:<40} {title}" for title, pages in found.items())
            raise CommandError(f"« {word} » désigne plusieurs choses. Précisez :{listed}")
        return next(iter(found.values()), [])

    def chosen(self, words: Sequence[str], also: str = "") -> list[Page]:
        """In the order of the words. `also` says what else a word could have been."""
        pages = []
        for word in words:
            if not (named := self.named(word)):
                raise CommandError(self._unknown(word, also))
            pages += named
        return list(dict.fromkeys(pages))

    def source(self, page: Page) -> str:
        return "".join(_text_of(self._course / f"{page.name}{suffix}") for suffix in (".md", ".ipynb"))

    def toc_of(self, names: Collection[str]) -> str:
        """The table of contents of these pages alone."""
        toc = {key: value for key, value in self._toc.items() if key not in ("parts", "chapters")}
        groups, unopened = [], ""
        for group in self._toc.get("parts", [self._toc]):
            caption = str(group.get("caption", ""))
            unopened = unopened if caption[:1].isdigit() else caption
            if kept := self._kept(group.get("chapters", []), names):
                # Or « 10 exercices » would seem to go on with the part before its own.
                groups.append(group | {"chapters": kept} | ({"caption": unopened} if unopened else {}))
                unopened = ""
        if groups:
            toc |= {"parts": groups} if "parts" in self._toc else groups[0]
        return str(yaml.safe_dump(toc))

    def _kept(self, entries: list[dict[str, Any]], names: Collection[str]) -> list[dict[str, Any]]:
        """The sections of a chapter that is left out take its place."""
        kept = []
        for entry in entries:
            sections = self._kept(entry.get("sections", []), names)
            if "file" in entry and _stem(entry["file"]) in names:
                own = {key: value for key, value in entry.items() if key != "sections"}
                kept.append(own | {"sections": sections} if sections else own)
            else:
                kept += sections or [{"file": name} for name in self._globbed(entry) if name in names]
        return kept

    def _files(self, parent: dict[str, Any]) -> list[str]:
        files: list[str] = []
        for entry in parent.get("chapters", parent.get("sections", [])):
            files += [entry["file"], *self._files(entry)] if "file" in entry else self._globbed(entry)
        return files

    def _globbed(self, entry: dict[str, Any]) -> list[str]:
        files = sorted(self._course.glob(f"{entry['glob']}.md")) if "glob" in entry else []
        return [_stem(file.relative_to(self._course).as_posix()) for file in files]

    def _page(self, file: str, caption: str = "", part: str = "") -> Page:
        name = _stem(file)
        return Page(name, title_of(self._course / f"{name}.md") or name, caption, part)

    def _under(self, caption: str) -> list[Page]:
        start = re.compile(rf"{re.escape(plain(caption))}(?!\w)")
        return [p for p in self.pages if start.match(plain(p.part)) or start.match(plain(p.caption))]

    def _path(self, word: str) -> str:
        """From a file as a shell completes it, or from the address of a page."""
        path = word.replace("\\", "/").removeprefix(f"{self._course.as_posix()}/").partition("#")[0]
        path = re.sub(r"^(\./)+|^\w+://.*?/(?=book/)", "", path)
        return plain(_stem(path.rstrip("/")))

    def _unknown(self, word: str, also: str) -> str:
        if (self._course / f"{_stem(word)}.md").is_file():
            return f"{word} n'est pas dans _toc.yml : ajoutez-y cette page, puis relancez."
        stems = {page.name.rpartition("/")[2] for page in self.pages}
        folders = {page.name.rpartition("/")[0] for page in self.pages}
        near = get_close_matches(
            self._path(word), sorted({*stems, *folders, *(p.name for p in self.pages)}), 1
        )
        guess = f" Vouliez-vous dire {near[0]} ?" if near else ""
        return f"« {word} » ne désigne rien dans ce cours.{guess}\n  Donnez {EXAMPLES}.{also}"


def words_of(arguments: Sequence[str]) -> list[str]:
    """
    >>> words_of(["Partie", "III,", "dm1,dm2", " exercice 3.6 "])
    ['Partie III', 'dm1', 'dm2', 'exercice 3.6']
    """
    words: list[str] = []
    # A comma that a space follows may be that of a title.
    pieces = (piece.strip(" «»\u00a0") for each in arguments for piece in re.split(r",(?! )", each))
    for word in filter(None, pieces):
        if words and plain(words[-1]) in KINDS and NUMBER.fullmatch(plain(word)):
            words[-1] += f" {word}"
        else:
            words.append(word)
    if arguments and not words:
        raise CommandError(f"Le choix des pages est vide : donnez {EXAMPLES}.")
    return words


def file_name(words: Sequence[str]) -> str:
    """
    >>> file_name(["book/pfd/", "Partie II", "book/pfd/exercice-06-freinage.md"])
    'pfd_partie-ii_exercice-06-freinage'
    """
    ends = (re.split(r"[/\\#]", _stem(word.rstrip("/\\")))[-1] for word in words)
    name = "_".join(re.sub(r"[^a-z0-9]+", "-", plain(end)).strip("-") or "choix" for end in ends)
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME - 7]}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def title_of(file: Path) -> str:
    title = TITLE.match(_text_of(file))
    return title[1].strip() if title else ""


def plain(text: str) -> str:
    """With no capital, accent or curled apostrophe."""
    letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).lower().split())


def _text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""


def _stem(file: str) -> str:
    return re.sub(r"\.(md|ipynb|html)$", "", file)


def _names(text: str, title: str) -> bool:
    """Whether it is the title, with or without its number, or that number, with or without its kind."""
    title = plain(title)
    numbered = re.match(r"((?:\w+ )?(\d+(?:\.\d+)*|[ivx]+(?=\.)))\.? (.*)", title)
    return text in (title, *(numbered.groups() if numbered else ()))
