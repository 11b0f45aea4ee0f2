"""Give each hand-in the id of its student, the same all year. Homonyms are never guessed."""

from collections.abc import Iterator, Sequence
from itertools import count

from pendulum_lib import french

from ...errors import CommandError
from ..intake.hand_ins import NAMELESS, HandIn
from ..intake.names import Directory, is_blind, is_within, slug
from ..intake.tables import Worksheet
from .classes import Class, Student
from .deposits import Deposit, Record

# For the digest of a hand-in, or the number that it bore: each student who has one, with that hand-in.
Origins = dict[str, list[tuple[str, Deposit]]]


class Students:
    """The students of a class, as one assignment sees them."""

    def __init__(self, group: Class, worksheet: Worksheet | None) -> None:
        self.all, self.roster = group.students, group.roster
        self._listed = Directory(group.roster)
        self._lists = [self._listed, *(Directory(sheet.names) for sheet in group.worksheets)]
        self._participants = worksheet.participants if worksheet else {}
        self._index()

    def _index(self) -> None:
        self._spellings = [(each, name) for each in self.all.values() for name in (each.name, *each.aliases)]
        self._directory = Directory(name for _, name in self._spellings)

    def named(self, name: str) -> list[Student]:
        found = (self._spellings[rank][0] for rank in self._directory.matches(name))
        return list({student.id: student for student in found}.values())

    def is_shared(self, name: str) -> bool:
        """Whether several students bear this name, even if the list adds a word to tell them apart."""
        if len(self.named(name)) > 1 or any(len(each.matches(name)) > 1 for each in self._lists):
            return True
        return not self._listed.matches(name) and sum(is_within(name, each) for each in self.roster) > 1

    def row(self, name: str) -> str:
        """The one name of the list that has these words in this order."""
        rows = [
            self.roster[rank] for rank in self._listed.matches(name) if slug(self.roster[rank]) == slug(name)
        ]
        return rows[0] if len(rows) == 1 else ""

    def email(self, origin: HandIn | Record | Deposit) -> str:
        """The name must agree too: a team has a number of its own, which may be some student's."""
        name, email = self._participants.get(origin.mark, ("", "")) if origin.moodle else ("", "")
        return email if _may_be(origin.name, name) else ""

    def _with_email(self, email: str) -> Student | None:
        return next((each for each in self.all.values() if email and each.email == email), None)

    def _new(self, name: str, email: str = "") -> Student:
        in_list = self._listed.matches(name)
        stem = slug(self.roster[in_list[0]] if len(in_list) == 1 else name)
        taken = {id.casefold() for id in self.all}
        id = next(id for rank in count(1) if (id := f"{stem}-{rank}" if rank > 1 else stem) not in taken)
        self.all[id] = Student(id, name, email)
        return self.all[id]

    def identify(self, found: Sequence[HandIn], records: Sequence[Record]) -> list[str]:
        """First those that something tells for sure, then the others by their name."""
        for hand_in in found:
            if hand_in.id:
                self.all.setdefault(hand_in.id, Student(hand_in.id, hand_in.name))
        origins: Origins = {}
        for record in records:
            for deposit in record.received:
                for key in (deposit.files, deposit.mark):
                    origins.setdefault(key, []).append((record.id, deposit))
        ids = [hand_in.id or self._for_sure(hand_in, origins) for hand_in in found]
        for rank, hand_in in enumerate(found):  # a homonym's rank changes when another hands in
            same = {id for id, _ in _same_files(hand_in, origins)} - set(ids)
            ids[rank] = ids[rank] or (same.pop() if len(same) == 1 else "")
        now, here = Directory(hand_in.name for hand_in in found), {record.id: record for record in records}
        for rank, hand_in in enumerate(found):
            if not ids[rank]:
                student = self._by_name(hand_in, here, ids, len(now.matches(hand_in.name)))
                ids[rank] = (student or self._new(hand_in.name)).id
            self.all[ids[rank]].email = self.email(hand_in) or self.all[ids[rank]].email
        self._index()
        return ids

    def _for_sure(self, hand_in: HandIn, origins: Origins) -> str:
        for id, deposit in origins.get(hand_in.mark, ()) if hand_in.moodle else ():
            if deposit.moodle and _may_be(deposit.name, hand_in.name):
                return id
        if student := self._with_email(self.email(hand_in)):
            return student.id
        owners = {id for id, deposit in _same_files(hand_in, origins) if deposit.mark == hand_in.mark}
        return owners.pop() if len(owners) == 1 else ""

    def _by_name(
        self, hand_in: HandIn, here: dict[str, Record], taken: Sequence[str], present: int
    ) -> Student | None:
        """`present` is how many hand-ins of this batch bear the name."""
        namesakes = self.named(hand_in.name) if hand_in.name != NAMELESS else []
        if namesakes and present == 1 and not self.is_shared(hand_in.name):
            # Two of Moodle's numbers are two students. So is « (1) », unless a list knows only one.
            is_numbered = hand_in.moodle and namesakes[0].id in here and here[namesakes[0].id].moodle
            is_ranked = hand_in.mark[:1] == "(" and not any(
                each.matches(hand_in.name) for each in self._lists
            )
            return None if is_numbered or is_ranked else namesakes[0]
        # Capytale ranks homonyms alike in each export of one activity, once all have handed in.
        before = [each for each in namesakes if each.id in here]
        same = [each for each in before if each.id not in taken and here[each.id].mark == hand_in.mark]
        is_whole = present >= max(2, len(before)) and not hand_in.moodle
        return same[0] if is_whole and len(same) == 1 else None

    def recognised(self, found: Sequence[HandIn], records: Sequence[Record]) -> Iterator[tuple[str, str]]:
        """(id, true id), where an address or the end of blind marking has told whose a copy is."""
        named = {each.mark: each.name for each in found if each.moodle}
        named |= {number: name for number, (name, _) in self._participants.items() if name}
        for record in (record for record in records if record.moodle):
            own, email, name = self.all[record.id], self.email(record), named.get(record.mark, record.name)
            student = self._with_email(email)
            if not student and is_blind(own.name) and not is_blind(name):
                same = [] if self.is_shared(name) else self.named(name)
                student = same[0] if same else self._new(name)
            student = student or own
            student.email = email or student.email
            if student is not own:
                yield record.id, student.id

    def designated(self, words: str, among: Sequence[str]) -> str:
        """The id that the teacher means by an id or a name, `among` some."""
        ids = [words] if words in among else [each.id for each in self.named(words) if each.id in among]
        if len(ids) > 1:
            raise CommandError(f"Plusieurs élèves s'appellent « {words} » : écrivez {' ou '.join(ids)}.")
        if not ids:
            raise CommandError(french.unknown("Élève", words, sorted(among)))
        return ids[0]

    def meant(self, words: str, source: Student) -> Student:
        """The student to whom the teacher gives a copy of `source`: a known one, or one of the list."""
        row = self.row(words)
        if row and words not in self.all and len(self._listed.matches(words)) > 1:
            # « MARTIN Simon » and « SIMON Martin »: only the teacher's spelling tells them apart.
            words = row
            if known := [each for each in self.all.values() if each.name == row]:
                return known[0]
        elif words in self.all or self.named(words):
            return self.all[self.designated(words, list(self.all))]
        if self.roster and not self._listed.matches(words):
            raise CommandError(french.unknown("Élève", words, self.roster))
        is_off_list = bool(self.roster) and not self._listed.matches(source.name)
        if not (is_off_list or self.is_shared(source.name)):
            return self._new(words)
        source.aliases += [source.name] * (source.name != NAMELESS)
        source.name = words
        self._index()
        return source

    def hand_over(self, deposit: Deposit, source: Student, target: Student) -> None:
        """The address or the other name that led a hand-in to `source` leads to `target` from now on."""
        if source.email and source.email == self.email(deposit):
            target.email, source.email = source.email, ""
        if deposit.name in source.aliases and not self.is_shared(deposit.name):
            source.aliases.remove(deposit.name)
            target.aliases.append(deposit.name)
        self._index()

    def merge(self, source: Student, target: Student) -> None:
        """Forget an id that stood for `target` and has no copy left."""
        is_listed = self._listed.matches(source.name) and not self.is_shared(source.name)
        if not (is_listed or is_blind(source.name) or source.name == NAMELESS):
            target.aliases += [source.name, *source.aliases]
        self.forget(source.id)

    def forget(self, id: str) -> None:
        del self.all[id]
        self._index()


def _same_files(hand_in: HandIn, origins: Origins) -> list[tuple[str, Deposit]]:
    found = () if hand_in.moodle else origins.get(hand_in.digest, ())
    return [(id, deposit) for id, deposit in found if Directory([deposit.name]).matches(hand_in.name)]


def _may_be(first: str, second: str) -> bool:
    return is_blind(first) or is_blind(second) or bool(Directory([first]).matches(second))
