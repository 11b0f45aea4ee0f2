"""A build tells how far it is, and its kernels have nothing to warn of."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from book_files import HEADER, code_cell, one_page_book, pendule

# With fewer than six, Sphinx would read them in one process.
PAGES = ("page", *"abcde")


def book(folder, code, text=""):
    one_page_book(folder, f"{HEADER}# Titre\n\n{text}\n\n{code_cell(code)}")
    for name in PAGES[1:]:
        (folder / "book" / f"{name}.md").write_text(f"# Page {name}\n")
    with (folder / "_toc.yml").open("a") as contents:
        contents.write("chapters:\n" + "".join(f"  - file: book/{name}\n" for name in PAGES[1:]))


def test_a_log_has_a_line_a_page_and_what_a_kernel_itself_says(tmp_path):
    book(tmp_path, "get_ipython().kernel.log.warning('Un vrai souci')")
    built = pendule("build", cwd=tmp_path)
    assert built.returncode == 0
    counts, pages = zip(*re.findall(r"(?m)^\[(\d)/6\] book/(\w+)$", built.stdout), strict=True)
    assert "".join(counts) == "123456" and sorted(pages) == sorted(PAGES)
    (warning,) = built.stderr.splitlines()
    assert "Un vrai souci" in warning


def test_a_terminal_has_one_bar_and_a_warning_on_a_line_of_its_own(tmp_path):
    termios = pytest.importorskip("termios")
    book(tmp_path, "pass", text="{inconnu}`rôle`")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [shutil.which("pendule", path=Path(sys.executable).parent), "build"]
    with (
        subprocess.Popen(command, cwd=tmp_path, stdout=terminal, stderr=terminal),
        os.fdopen(screen, "rb", 0) as reader,
    ):
        os.close(terminal)
        output = b""
        with suppress(OSError):  # how Linux ends a terminal
            while chunk := reader.read(4096):
                output += chunk
    _, bar, warning, *_ = output.decode().split("\r\n")
    assert sorted(set(re.findall(r"\rPages (\d)/6", bar))) == list("0123456")
    assert "inconnu" in warning and "Pages" not in warning
