"""Every hand-in is kept, and no sequence of hand-ins loses a mark or gives it to another student."""

import os
import shutil
import zipfile
from dataclasses import dataclass, field
from itertools import count

import pytest
from course_folder import RELEASE, ROOT
from hand_ins import WRONG, edit_source, gradebook, graded, mark_by_hand, points, write_folder
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from pendule.errors import CommandError
from pendule.grading import assign
from pendule.grading.records.deposits import Records
from pendule.grading.records.gradebook import Book

pytestmark = pytest.mark.usefixtures("quick_grader")
ALIX = "Alix Fictif"


@pytest.fixture(scope="module")
def marked(new_course, blank, quick_grader):
    course = new_course()
    graded(course, write_folder(course / "copies", {ALIX: blank.solved()}))
    mark_by_hand(course, "alix-fictif", 1.5)
    return course


@pytest.fixture
def course(marked, tmp_path):
    return shutil.copytree(marked, tmp_path / "cours")


def state(rows):
    return rows[ALIX]["Note sur 20"], "à revoir" in rows[ALIX]["Statut"]


@pytest.mark.parametrize("kind", ["pdf", "other assignment", "truncated", "empty", "blank"])
def test_what_cannot_be_marked_displaces_nothing_and_is_kept(course, blank, kind, capsys):
    content = {
        "pdf": b"%PDF-1.7",
        "other assignment": (ROOT / RELEASE).read_bytes(),
        "truncated": blank.saved()[:999],
        "empty": b"",
        "blank": blank.saved(),
    }[kind]
    late = write_folder(course / "retards", {ALIX: content})
    for copies in (late, course / "copies"):
        rows = graded(course, copies, history=[ALIX])
        assert state(rows) == ("19", False) and "dernier dépôt écarté" in rows[ALIX]["Statut"]
    kept = [line.strip() for line in capsys.readouterr().out.splitlines() if line.endswith(".zip")]
    assert zipfile.ZipFile(kept[-1]).read(f"{ALIX}/demo.ipynb") == content


def test_each_copy_comes_back_with_its_own_manual_marks(course, blank, capsys):
    late = write_folder(course / "retards", {ALIX: blank.solved().period(WRONG)})
    assert state(graded(course, late)) == ("15", True)
    assert "6 points aux tests contre 8. Pour annuler : pendule grade demo --undo" in capsys.readouterr().out
    mark_by_hand(course, "alix-fictif", 0.5)
    with gradebook(course) as book:
        book.find_grade("q2-vitesse", "demo", "demo", "alix-fictif").manual_score = 0
        book.db.commit()
    assert state(graded(course, None, undo=[ALIX])) == ("19", False)
    assert state(graded(course, late)) == ("19", False)
    assert WRONG not in (course / "autograded/alix-fictif/demo/demo.ipynb").read_text(encoding="utf-8")
    with pytest.raises(CommandError, match="n'en a remplacé aucune"):
        graded(course, None, undo=[ALIX])
    with pytest.raises(CommandError, match="Numéros possibles : 1, 2"):
        graded(course, None, keep=[(ALIX, "3")])
    assert state(graded(course, None, keep=[(ALIX, "2")])) == ("9", True)


@pytest.mark.parametrize("step", [(Book, "save", 0), (Records, "put", 1)])
def test_a_replacement_cut_short_is_finished_by_any_later_run(course, blank, monkeypatch, step):
    owner, name, allowed = step
    calls, original = count(), getattr(owner, name)

    def dying(*arguments):
        if next(calls) >= allowed:
            raise KeyboardInterrupt
        return original(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, name, dying)
        graded(course, write_folder(course / "retards", {ALIX: blank.solved().period(WRONG)}))
    assert state(graded(course, None)) == ("15", True)
    assert state(graded(course, None, undo=[ALIX])) == ("19", False)


def test_a_longer_time_limit_is_remembered(course, capsys):
    graded(course, None, seconds=30)
    graded(course, course / "copies")
    assert "inchangées, déjà corrigées : 1" in capsys.readouterr().out


def test_a_copy_that_is_removed_comes_back_with_its_marks(course, blank):
    graded(course, write_folder(course / "retards", {"Noé Exemple": blank.solved()}))
    for options in ({"remove": [ALIX]}, {"regrade": []}):
        assert list(graded(course, None, **options)) == ["Noé Exemple"]
    assert zipfile.ZipFile(course / "out/retours.zip").namelist() == ["noe-exemple.html"]
    assert state(graded(course, course / "copies")) == ("19", False)


@pytest.fixture
def stored(tmp_path):
    """A course graded with records of format 1, from its copies.zip and two late files.

    Alix's second copy replaced her first, Noe's PDF blanked his mark, and Inès's name was misread.
    """
    shutil.unpack_archive(ROOT / "tests/stored/course-with-records-1.zip", tmp_path / "cours")
    return tmp_path / "cours"


STORED = {"EXEMPLE Noe": "20", "FICTIF Alix": "19", "FICTIÈRE Inès": "17"}


def test_records_of_format_1_open_whole_and_get_back_what_they_had_lost(stored):
    for copies in (None, stored / "copies.zip"):
        assert {name: row["Note sur 20"] for name, row in graded(stored, copies).items()} == STORED
    assert {name: row["Note sur 20"] for name, row in graded(stored, None, regrade=[]).items()} == STORED
    assert points(graded(stored, None, keep=[("FICTIF Alix", "1")]))["FICTIF Alix"] == "6"


@pytest.mark.parametrize("is_assigned", [True, False])
def test_they_keep_a_subject_that_was_changed_before_it_was_ever_archived(stored, is_assigned):
    edit_source(stored, "Renvoie la période", "Renvoie la demi-période")
    edit_source(stored, "2 * np.pi", "1 * np.pi")
    if is_assigned:
        assign(stored)
    assert {name: row["Note sur 20"] for name, row in graded(stored, None, regrade=[]).items()} == STORED


@dataclass
class Expected:
    """What one student should have: the copies that counted, and the manual mark last given to each."""

    counted: list = field(default_factory=list)
    marks: dict = field(default_factory=dict)
    shown: float | None = None

    def turn_to(self, counted):
        if self.counted:
            self.marks[self.counted[-1]] = self.shown
        self.counted, self.shown = counted, self.marks.get(counted[-1], self.shown)


def test_no_sequence_loses_a_mark_or_gives_it_to_another(new_course, blank):
    right, serial = blank.solved(), count(1)
    copies = {"8": right, "6": right.period(WRONG), "": None}
    students = st.sampled_from(["Alix Fictif", "Léa Double", "Noé Exemple"])
    classes = st.sampled_from(["", "B"])

    class Year(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.course, self.batches, self.expected = new_course(), [], {"": {}, "B": {}}

        def check(self, group, batch=None, **options):
            rows = graded(self.course, batch, class_name=group, same_class=True, **options)
            assert rows.keys() == self.expected[group].keys()
            for name, own in self.expected[group].items():
                automatic = own.counted[-1][0] if own.counted else ""
                final = "" if own.shown is None else f"{2 * (int(automatic) + own.shown):g}".replace(".", ",")
                assert (rows[name]["Points automatiques"], rows[name]["Note sur 20"]) == (automatic, final)
                if own.counted:
                    page = self.course / "out/retours" / f"{rows[name]['Identifiant']}.html"
                    assert own.counted[-1][1] in page.read_text(encoding="utf-8")

        def having(self, least):
            everyone = ((g, name, own) for g, each in self.expected.items() for name, own in each.items())
            return [(group, name, own) for group, name, own in everyone if len(own.counted) >= least]

        @rule(group=classes, batch=st.dictionaries(students, st.sampled_from(list(copies)), min_size=1))
        def hand_in(self, group, batch):
            folder = self.course / f"lot{next(serial)}"
            for name, score in batch.items():
                own, words = self.expected[group].setdefault(name, Expected()), f"Copie{next(serial)}fin"
                copy = copies[score].with_cell("q4-reponse", words) if score else f"%PDF {words}".encode()
                write_folder(folder, {name: copy})
                os.utime(folder / name / "demo.ipynb", (10**9, 10**9))
                if score:
                    own.turn_to([*own.counted, (score, words)])
            self.batches.append((group, folder))
            self.check(group, folder)

        @precondition(lambda self: self.batches)
        @rule(data=st.data(), regrade=st.sampled_from([None, []]))
        def grade_an_old_batch(self, data, regrade):
            self.check(*data.draw(st.sampled_from(self.batches)), regrade=regrade)

        @precondition(lambda self: self.having(1))
        @rule(data=st.data())
        def mark(self, data):
            group, name, own = data.draw(st.sampled_from(self.having(1)))
            own.shown = next(serial) % 200 / 100
            folder = self.course / "classes/b" if group else self.course
            mark_by_hand(folder, name.lower().replace("é", "e").replace(" ", "-"), own.shown)

        @precondition(lambda self: self.having(2))
        @rule(data=st.data())
        def undo(self, data):
            group, name, own = data.draw(st.sampled_from(self.having(2)))
            own.turn_to(own.counted[:-1])
            self.check(group, undo=[name])

        def teardown(self):
            for group in (group for group, each in self.expected.items() if each):
                self.check(group)
                with gradebook(self.course / "classes/b" if group else self.course) as book:
                    marked = sum(bool(own.counted) for own in self.expected[group].values())
                    assert len(book.assignment_submissions("demo")) == marked

    quick = settings(max_examples=4, stateful_step_count=14, derandomize=True, deadline=None, database=None)
    run_state_machine_as_test(Year, settings=settings(quick, suppress_health_check=list(HealthCheck)))
