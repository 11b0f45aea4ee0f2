"""`pendule build` on a temporary copy of the course: cold, unchanged, then with a sentence added to a page.

Times are those of the whole command. Processor time counts the kernels too, except on Windows.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
EDITED = "book/double-pendule/lagrangien.md"


def timed_build(course: Path) -> tuple[float, float]:
    """Seconds on the clock, and of processor."""
    start, before = time.perf_counter(), os.times()
    command = [str(Path(sys.executable).with_name("pendule")), "build"]
    done = subprocess.run(command, cwd=course, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, used


def main() -> None:
    with TemporaryDirectory() as scratch:
        course = Path(scratch)
        for folder in ("book", "exercises"):
            shutil.copytree(ROOT / folder, course / folder)
        for file in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / file, course)
        measured = [("Cold", *timed_build(course), "300"), ("Unchanged", *timed_build(course), "20")]
        with (course / EDITED).open("a", encoding="utf-8") as page:
            page.write("\nUne phrase de plus.\n")
        measured.append(("One sentence added", *timed_build(course), ""))
        pages = len(list((course / "book").rglob("*.md")))
    print(f"{pages} pages, {os.cpu_count()} cores\n")
    print("| Build | Seconds | Processor seconds | Target on two cores |\n" + "|---" * 4 + "|")
    for name, seconds, used, target in measured:
        print(f"| {name} | {seconds:.0f} | {used:.0f} | {target} |")


if __name__ == "__main__":
    main()
