"""Find TeX, run it, and say in a few lines what it did not like."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ...errors import CommandError

SOURCE = "cours.tex"
PAGE_MARK = "%% page: "
PROGRAMS = ("xelatex", "xdvipdfmx", "kpsewhich")
# What the book loads beyond LaTeX itself, under the Debian package that brings it.
FILES = {
    "texlive-xetex": "fontspec.sty unicode-math.sty tcolorbox.sty pgf.sty titlesec.sty enumitem.sty "
    "newunicodechar.sty tabulary.sty varwidth.sty framed.sty wrapfig.sty capt-of.sty needspace.sty "
    "upquote.sty fancyvrb.sty parskip.sty booktabs.sty microtype.sty pict2e.sty ellipse.sty",
    "texlive-lang-french": "french.ldf hyph-fr.tex",
    "texlive-fonts-recommended": "pzdr.tfm",
    "fonts-texgyre": "texgyrepagella-regular.otf texgyreheros-regular.otf",
    "fonts-texgyre-math": "texgyrepagella-math.otf",
}
MOST_PASSES = 5
OVERFLOW = 12  # points: less than this stays well within the margin
ERROR = re.compile(r"^(?:\S*?([\w-]+\.\w+):(\d+):|!) (.+)", re.MULTILINE)
TOO_WIDE = re.compile(r"^Overfull \\hbox \((\d+)\.\d+pt too wide\).* lines? (\d+)", re.MULTILINE)
TOO_HIGH = re.compile(r"^Overfull \\vbox \((\d+)\.\d+pt too high\)[^\0]*?\[(\d+)", re.MULTILINE)


def require_tex() -> None:
    """Raise at once if a program, a package or a font is missing, naming what to install."""
    packages = list(FILES)
    missing = [program for program in PROGRAMS if not shutil.which(program)]
    if not missing:
        wanted = " ".join(FILES.values()).split()
        paths = subprocess.run(["kpsewhich", *wanted], capture_output=True, text=True, errors="replace")
        found = {Path(path).name for path in paths.stdout.splitlines()}
        missing = [file for file in wanted if file not in found]
        packages = [package for package, files in FILES.items() if set(files.split()) - found]
    if missing:
        raise CommandError(
            f"Le PDF demande XeLaTeX, et il manque {', '.join(missing[:4])}{'…' if missing[4:] else '.'}\n"
            f"  Debian, Ubuntu : sudo apt install --no-install-recommends {' '.join(packages)}\n"
            "  macOS : brew install --cask mactex-no-gui, puis ouvrez un nouveau terminal\n"
            "  Windows : installez TeX Live (schéma complet), puis ouvrez un nouveau terminal\n"
            "Sans --pdf, le site se construit sans TeX."
        )


def typeset(folder: Path) -> None:
    """Run XeLaTeX until the page numbers settle, then write the PDF beside the source."""
    source = folder / SOURCE
    options = ["-no-pdf", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-file-line-error"]
    for _ in range(MOST_PASSES):
        before = _references(source)
        failed = _run(folder, "xelatex", *options, SOURCE).returncode
        if failed or _references(source) == before:
            break
    log = source.with_suffix(".log")
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    if faults := [_error(source, text)] if failed else _blemishes(source, text):
        source.with_suffix(".aux").unlink(missing_ok=True)  # cut short, it would fail the next build too
        source.with_suffix(".toc").unlink(missing_ok=True)
        raise CommandError("\n  ".join(["Le PDF n'a pas pu être composé.", *faults[:10], f"Journal : {log}"]))
    done = _run(folder, "xdvipdfmx", "-q", "-E", "-z", "6", source.with_suffix(".xdv").name)
    if done.returncode:
        raise CommandError(f"xdvipdfmx n'a pas pu écrire le PDF dans {folder} : {done.stderr.strip()[-300:]}")


def _run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"max_print_line": "10000"}  # or TeX cuts the lines of its log
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def _references(source: Path) -> list[bytes]:
    return [file.read_bytes() for file in map(source.with_suffix, (".aux", ".toc")) if file.exists()]


def _error(source: Path, log: str) -> str:
    if not (error := ERROR.search(log)):
        return "XeLaTeX s'est arrêté sans explication : vérifiez son installation."
    file, line, message = error.groups()
    if lost := re.match(r"Missing character: There is no (.+?) in font", message):
        message = f"aucune police n'a le caractère {lost[1]}, remplacez-le."
    elif message.startswith("Undefined control sequence"):
        command = re.findall(r"\\[A-Za-z]+", log[error.end() :].lstrip().partition("\n")[0])
        message = f"LaTeX ne connaît pas la commande {''.join(command[-1:])}, corrigez-la."
    message = message.removeprefix("Package pendule Error: ")
    return f"{_place(source, int(line))} : {message}" if file == SOURCE else f"{file or 'LaTeX'} : {message}"


def _blemishes(source: Path, log: str) -> list[str]:
    """What LaTeX lets pass, and a reader would not."""
    faults = [
        f"{_place(source, int(line))} : une ligne déborde de {_millimetres(excess)} mm, coupez-la."
        for excess, line in TOO_WIDE.findall(log)
        if int(excess) > OVERFLOW
    ]
    faults += [
        f"Page {page} du PDF : un bloc dépasse de {_millimetres(excess)} mm en bas, scindez-le."
        for excess, page in TOO_HIGH.findall(log)
        if int(excess) > OVERFLOW
    ]
    faults += [
        f"{_place(source, int(line))} : le renvoi vers {target} ne mène nulle part."
        for target, line in re.findall(r"Reference `(.+)' on page \w+ undefined on input line (\d+)", log)
    ]
    # Before TeX Live 2021, a missing glyph cannot be made an error.
    faults += [f"Aucune police n'a le caractère {c}." for c in re.findall(r"There is no (.+?) in font", log)]
    return list(dict.fromkeys(faults))


def _millimetres(points: str) -> int:
    return round(int(points) * 25.4 / 72.27)


def _place(source: Path, line: int) -> str:
    """The page of the course from which a line of the LaTeX comes, and that line."""
    lines = source.read_text(encoding="utf-8").split("\n")[:line]
    pages = [each.removeprefix(PAGE_MARK) for each in lines if each.startswith(PAGE_MARK)]
    excerpt = next((each for each in reversed(lines) if each.strip()), "")
    return f"{pages[-1] if pages else 'préambule'} ({SOURCE}, ligne {line}, « {excerpt[:60]} »)"
