"""Mark copies one by one, with no gradebook."""

import json
from pathlib import Path

from course_folder import ROOT
from hand_ins import files_of

from pendule.grading.intake.copies import File, choose
from pendule.grading.marking._examiner import Examiner
from pendule.grading.marking._plan import plan
from pendule.grading.subjects.assignment import load


def examiner_of(name, course=ROOT, seconds=10, sandbox="auto"):
    paths = (Path(course, part, name, f"{name}.ipynb") for part in ("solutions", "exercises"))
    return Examiner(load(*paths), seconds, sandbox)


def outcome(examiner, hand_in):
    files = [File(name, content) for name, content in files_of(hand_in).items()]
    return examiner.examine(plan(choose(files, examiner.assignment)[0], examiner.assignment))


def lost(found):
    return {name for name, verdict in found.verdicts.items() if not verdict.passed}


def told(found):
    """All that the student reads."""
    return "\n".join(f"{verdict.message} {verdict.notes}" for verdict in found.verdicts.values())


def notebook(cells):
    """From (id, source) for an answer, and (id, source, points) for a test."""

    def cell(id, source, points=None):
        flags = {"grade_id": id, "grade": points is not None, "solution": points is None, "points": points}
        return {"cell_type": "code", "id": id, "source": source, "metadata": {"nbgrader": flags}}

    return json.dumps({"cells": [cell(*each) for each in cells], "metadata": {}}).encode()


def made_up(folder, cells, stubs, metadata=None):
    """The examiner of a small assignment, whose student version has these `stubs` by id."""
    released = json.loads(notebook([(id, stubs.get(id, source), *rest) for id, source, *rest in cells]))
    contents = {
        "solutions": notebook(cells),
        "exercises": json.dumps(released | {"metadata": metadata or {}}).encode(),
    }
    for part, content in contents.items():
        (folder / part / "essai").mkdir(parents=True)
        (folder / part / "essai" / "essai.ipynb").write_bytes(content)
    return examiner_of("essai", folder)
