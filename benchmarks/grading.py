"""`pendule grade` beside stock autograde and feedback, on the same copies of dm1-lagrange.

Times are those of the whole commands. Memory is the peak of the summed proportional set size of their
processes, which only Linux gives. With --wasm, only stock nbgrader and the WebAssembly sandbox are timed.
"""

import csv
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from pendule import runtime

ROOT = Path(__file__).parents[1]
NAME = "dm1-lagrange"
CLASS, COHORT = 45, 450
MISTAKES = [("", ""), ("[x_point + l", "[x_point - l"), ("tau / 2", "tau"), ("[[M + m,", "[[M,")]


def run(course: Path, program: str, *arguments: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start, peak = time.perf_counter(), 0
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    process = psutil.Popen(command, cwd=course, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True)))
            )
        with suppress(psutil.TimeoutExpired):
            process.wait(0.25)
    assert process.returncode == 0, command
    return time.perf_counter() - start, peak / 1e6


def with_class(assigned: Path, folder: str, size: int) -> Path:
    """Each copy differs from the others, and three in four hold a mistake."""
    course = shutil.copytree(assigned, assigned.with_name(folder))
    solution = nbformat.read(course / "solutions" / NAME / f"{NAME}.ipynb", 4)
    notebook = nbformat.read(course / "exercises" / NAME / f"{NAME}.ipynb", 4)
    for student in range(size):
        for cell, source in zip(notebook.cells, solution.cells, strict=True):
            if cell.metadata.nbgrader.solution and cell.cell_type == "code":
                cell.source = f"# {student}\n{source.source.replace(*MISTAKES[student % len(MISTAKES)])}"
        (path := course / "submitted" / f"eleve-{student}" / NAME).mkdir(parents=True)
        nbformat.write(notebook, path / f"{NAME}.ipynb")
    return course


def marks(file: Path, student: str, score: str, delimiter: str = ",") -> dict[str, float]:
    with file.open(encoding="utf-8-sig") as lines:
        rows = csv.DictReader(lines, delimiter=delimiter)
        return {row[student]: float(row[score].replace(",", ".")) for row in rows}


def main() -> None:
    runtime.image()  # fetched and built once for a user, not once a class
    runs = (
        [("wasm", CLASS)]
        if "--wasm" in sys.argv
        else [("kernel", CLASS), ("kernel", COHORT), ("wasm", CLASS)]
    )
    with TemporaryDirectory() as scratch:
        assigned = Path(scratch, "assigned")
        shutil.copytree(ROOT / "solutions" / NAME, assigned / "solutions" / NAME)
        shutil.copy(ROOT / "nbgrader_config.py", assigned)
        run(assigned, "pendule", "assign")
        stock = with_class(assigned, "stock", CLASS)
        steps = [run(stock, "nbgrader", step, NAME) for step in ("autograde", "generate_feedback")]
        measured = {("nbgrader", CLASS): (sum(each for each, _ in steps), max(each for _, each in steps))}
        run(stock, "nbgrader", "export")
        for sandbox, size in runs:
            ours, options = with_class(assigned, f"{sandbox}-{size}", size), ("--sandbox", sandbox)
            measured[f"pendule grade --sandbox {sandbox}", size] = run(
                ours, "pendule", "grade", NAME, "--out", "out", *options
            )
            found = marks(ours / "out/notes.csv", "Identifiant", "Points automatiques", delimiter=";")
            assert marks(stock / "grades.csv", "student_id", "score").items() <= found.items()
    reference = measured["nbgrader", CLASS][0] / CLASS
    print("| Grader | Copies | Seconds | Seconds a copy | Faster than stock | Peak MB |\n" + "|---" * 6 + "|")
    for (grader, copies), (seconds, memory) in measured.items():
        each = seconds / copies
        print(
            f"| {grader} | {copies} | {seconds:.0f} | {each:.2f} | ×{reference / each:.1f} | {memory:.0f} |"
        )


if __name__ == "__main__":
    main()
