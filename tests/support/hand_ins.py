"""Copies of the demonstration assignment, as students hand them in, and a course to grade them in."""

import csv
import json
import re
import shutil
import zipfile
from copy import deepcopy

from course_folder import ROOT
from nbgrader.api import Gradebook

from pendule.grading.commands.demo import TEMPLATE, new_assignment
from pendule.grading.commands.grade import grade
from pendule.grading.commands.request import Request

SOURCE = {cell["id"]: "".join(cell["source"]) for cell in json.loads(TEMPLATE.read_bytes())["cells"]}
PERIOD = "return 2 * np.pi * np.sqrt(L / g)"
WRONG = "return np.sqrt(g / L)"
WRITTEN = "La masse se simplifie."


def make_course(folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    new_assignment(folder, "demo")
    return folder


class Notebook:
    """Starts as the student version. Each method returns a changed copy."""

    def __init__(self, path):
        self.content = json.loads(path.read_bytes())
        for cell in self.content["cells"]:
            cell["source"] = "".join(cell["source"])

    def changed(self, change):
        other = deepcopy(self)
        other.content["cells"] = change(other.content["cells"])
        return other

    def cell(self, id):
        return deepcopy(next(cell for cell in self.content["cells"] if cell.get("id") == id))

    def with_cell(self, id, source):
        return self.changed(lambda cells: [c | {"source": source} if c["id"] == id else c for c in cells])

    def solved(self):
        solved = self.with_cell("q4-reponse", WRITTEN)
        for id in ("q1-reponse", "q2-reponse", "q3-reponse"):
            solved = solved.with_cell(id, re.sub(r" *###.*\n?", "", SOURCE[id]))
        return solved

    def period(self, body):
        """With another body for the answer to question 1, which is worth 2 of the 8 automatic points."""
        return self.with_cell(
            "q1-reponse", self.cell("q1-reponse")["source"].replace(PERIOD, body.replace("\n", "\n    "))
        )

    def plus(self, cell, after=None):
        """With a cell, or a scratch cell of this source, after the one named or at the end."""
        if isinstance(cell, str):
            cell = {
                "cell_type": "code",
                "metadata": {},
                "source": cell,
                "outputs": [],
                "execution_count": None,
            }
            cell["id"] = f"brouillon-{len(self.content['cells'])}"
        ids = [each.get("id") for each in self.content["cells"]]
        place = ids.index(after) + 1 if after else len(ids)
        return self.changed(lambda cells: [*cells[:place], cell, *cells[place:]])

    def without(self, *ids):
        return self.changed(lambda cells: [cell for cell in cells if cell["id"] not in ids])

    def resaved(self):
        return self.changed(lambda cells: [c | {"id": f"x{i}", "metadata": {}} for i, c in enumerate(cells)])

    def script(self):
        """As Jupyter exports it."""
        return "\n\n".join(
            f"# In[ ]:\n\n\n{c['source']}" if c["cell_type"] == "code" else re.sub("(?m)^", "# ", c["source"])
            for c in self.content["cells"]
        ).encode()

    def saved(self, encoding="utf-8"):
        return json.dumps(self.content, ensure_ascii=False, indent=1).encode(encoding)


def files_of(hand_in):
    files = hand_in if isinstance(hand_in, dict) else {"demo.ipynb": hand_in}
    return {name: each.saved() if isinstance(each, Notebook) else each for name, each in files.items()}


def write_folder(folder, students):
    for student, hand_in in students.items():
        (folder / student).mkdir(parents=True, exist_ok=True)
        for name, content in files_of(hand_in).items():
            (folder / student / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / student / name).write_bytes(content)
    return folder


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files_of(files).items():
            archive.writestr(name, content)
    return path


def notes(out):
    with (out / "notes.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["Élève"]: row for row in csv.DictReader(file, delimiter=";")}


def graded(course, copies, name="demo", **options):
    grade(Request(course, name, copies, **{"out": course / "out"} | options))
    return notes(options.get("out", course / "out"))


def points(rows):
    return {name: row["Points automatiques"] for name, row in rows.items()}


def gradebook(folder):
    return Gradebook(f"sqlite:///{folder / 'gradebook.db'}")


def mark_by_hand(folder, student, score, name="demo"):
    with gradebook(folder) as book:
        book.find_grade("q4-reponse", name, name, student).manual_score = score
        book.db.commit()


def edit_source(course, old, new):
    source = course / "solutions/demo/demo.ipynb"
    assert old in source.read_text(encoding="utf-8")
    source.write_text(source.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }
